//! Gives each row in view an element. A row keeps its own, and with it the focus, while it stays in view; a new row takes
//! over one that has come free, which is several times cheaper than making one.

use std::collections::VecDeque;

use leptos::prelude::document;
use model::text::Text;
use wasm_bindgen::JsValue;
use web_sys::Node;

use crate::widgets::markup::{Drawn, Markup};

#[derive(Default)]
pub struct Body {
    rows: VecDeque<(Text, Drawn)>,
    /// Out of the document.
    spares: Vec<Drawn>,
}

impl Body {
    pub fn draw(&mut self, group: &Node, wanted: Vec<(Text, Markup)>) -> Result<(), JsValue> {
        let kept = self.worth_keeping(&wanted);
        let is_free = |(name, _): &mut (Text, Drawn)| !kept.contains(name);
        let mut old = std::mem::take(&mut self.rows);
        for (name, markup) in wanted {
            let is_kept = kept.contains(&name);
            while let Some((_, passed)) = old.pop_front_if(|row| is_kept && is_free(row)) {
                self.put_aside(group, passed)?;
            }
            let own = old.iter().position(|(each, _)| is_kept && *each == name);
            let at = own.or_else(|| old.iter_mut().position(is_free));
            let drawn = match at.and_then(|at| old.remove(at)).map(|(_, drawn)| drawn).or_else(|| self.spares.pop()) {
                Some(mut drawn) => drawn.show(markup).map(|()| drawn)?,
                None => Drawn::new(markup)?,
            };
            if at != Some(0) {
                group.insert_before(drawn.node(), old.front().map(|(_, next)| next.node()))?;
            }
            self.rows.push_back((name, drawn));
        }
        old.into_iter().try_for_each(|(_, left)| self.put_aside(group, left))
    }

    /// An element that moves is styled and laid out anew. So where few rows stay, all but the focused are drawn over.
    fn worth_keeping(&self, wanted: &[(Text, Markup)]) -> Vec<Text> {
        let mut staying: Vec<_> =
            self.rows.iter().filter(|(old, _)| wanted.iter().any(|(name, _)| name == old)).collect();
        if staying.len() * 2 < wanted.len() {
            let focused = document().active_element();
            staying.retain(|(_, drawn)| drawn.node().contains(focused.as_deref()));
        }
        staying.into_iter().map(|(name, _)| name.clone()).collect()
    }

    fn put_aside(&mut self, group: &Node, drawn: Drawn) -> Result<(), JsValue> {
        group.remove_child(drawn.node()).map(|_| self.spares.push(drawn))
    }
}
