//! The name of an object that is being made.

use leptos::html;
use leptos::prelude::*;
use model::object::{Kind, Target};
use model::validate::Invalid;

use super::Editor;
use crate::features::console::Console;
use crate::platform::dom::{first_in, focus};
use crate::widgets::field::text_field;

#[derive(Clone, Copy)]
pub struct NameBox {
    /// Without the spaces that come along when it is pasted.
    pub name: Memo<String>,
    typed: RwSignal<String>,
    problem: Memo<Option<String>>,
}

impl NameBox {
    pub fn new(
        Console { store, .. }: Console,
        kind: Kind,
        validate: impl Fn(&str) -> Result<(), Invalid> + Send + Sync + 'static,
        initial: &str,
    ) -> Self {
        let typed = RwSignal::new(initial.to_owned());
        let name = Memo::new(move |_| typed.read().trim().to_owned());
        let problem = Memo::new(move |_| {
            let name = name.read();
            let taken = || {
                store
                    .get(&Target::named(kind, &name.as_str().into()))
                    .map(|_| format!("There is a {} of this name already.", kind.noun()))
            };
            validate(&name).err().filter(|_| !name.is_empty()).map(|reason| reason.0).or_else(taken)
        });
        Self { name, typed, problem }
    }

    pub fn is_good(self) -> bool {
        !self.name.read().is_empty() && self.problem.read().is_none()
    }

    pub fn view(self, editor: Editor) -> AnyView {
        // The name is taken as soon as the write lands, which is no news to its writer.
        let problem = Signal::derive(move || self.problem.get().filter(|_| !editor.review.is_running()));
        let wrapper = NodeRef::<html::Div>::new();
        wrapper.on_load(|wrapper| first_in(&wrapper, "input").iter().for_each(focus));
        let field = text_field("Name", self.typed.into(), problem, move |text| self.typed.set(text));
        view! { <div node_ref=wrapper>{field}</div> }.into_any()
    }
}
