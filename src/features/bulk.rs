//! Editing the selected rows together.

use leptos::prelude::*;
use model::object::{Kind, Object, Target};
use model::text::counted;

use crate::features::console::Console;
use crate::features::editor::{self, ANNOTATIONS, Editor, EditorTab, LABELS, PanelParts, Purpose, TAINTS};
use crate::features::object_panel::no_actions;
use crate::features::placement::{PLACEMENT, PROJECTS};
use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice};
use crate::widgets::table::{Names, Selection, Sheet};

pub fn panel(console: Console, kind: Kind, sheet: Sheet, selection: Selection) -> AnyView {
    let Console { store, navigation, .. } = console;
    let (tabs, actions): (&[EditorTab], fn(Editor) -> AnyView) = match kind {
        Kind::Node => (&[LABELS, ANNOTATIONS, TAINTS, PROJECTS], super::drain::node_actions),
        Kind::Project => (&[LABELS, ANNOTATIONS, PLACEMENT], no_actions),
        _ => (&[LABELS, ANNOTATIONS], no_actions),
    };
    // Only rows that the filter shows are edited.
    let objects = Memo::new(move |_| {
        let selected = selection.names.read();
        sheet
            .names
            .read()
            .iter()
            .filter(|name| selected.contains(*name))
            .filter_map(|name| store.get(&Target::named(kind, name)))
            .collect::<Vec<Object>>()
    });
    let hidden = Memo::new(move |_| {
        let existing =
            selection.names.read().iter().filter(|name| store.get(&Target::named(kind, name)).is_some()).count();
        existing.saturating_sub(objects.read().len())
    });
    let clear_filter = move || navigation.adjust(|route| (route.filter, route.runs) = Default::default());
    let hidden_notice = move || {
        let title = format!("The filter hides {}", counted(hidden.get(), &format!("selected {}", kind.noun())));
        let body = view! {
            "Further edits leave them alone. "
            {button("small", "Clear the filter", clear_filter)}
        };
        (hidden.get() > 0).then(|| notice(Tone::Plain, title, body))
    };
    let editor = Editor::new(
        console,
        kind,
        objects,
        Purpose::Update { is_locked: false.into(), has_hidden: Signal::derive(move || hidden.get() > 0) },
    );
    let parts = PanelParts {
        title: Signal::derive(move || counted(objects.read().len(), kind.noun())),
        kicker: view! { <span class="bulk">"Selected"</span> }.into_any(),
        actions: actions(editor),
        top: hidden_notice.into_any(),
        tabs,
        when_empty: ViewFn::default(),
        on_close: Callback::new(move |()| selection.propose.run(Names::default())),
    };
    editor::panel(editor, parts)
}
