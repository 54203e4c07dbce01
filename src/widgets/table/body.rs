//! Gives each row in view an element. A row keeps its own, and with it the focus, while it stays in view; a new row takes
//! over one that has come free, which is several times cheaper than making one.

use std::collections::VecDeque;

use leptos::prelude::{document, window};
use model::text::Text;
use wasm_bindgen::JsValue;
use web_sys::Node;

use crate::platform::dom::takes_text;
use crate::widgets::markup::{DomNode, Markup};

#[derive(Default)]
pub struct Body {
    rows: VecDeque<(Text, DomNode)>,
    /// Out of the document.
    spares: Vec<DomNode>,
}

impl Body {
    pub fn draw(&mut self, group: &Node, wanted: Vec<(Text, Markup)>) -> Result<(), JsValue> {
        let kept = self.worth_keeping(&wanted);
        self.unselect_all_but(&kept)?;
        let is_free = |(name, _): &mut (Text, DomNode)| !kept.contains(name);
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
                None => DomNode::new(markup)?,
            };
            if at != Some(0) {
                group.insert_before(drawn.node(), old.front().map(|(_, next)| next.node()))?;
            }
            self.rows.push_back((name, drawn));
        }
        old.into_iter().try_for_each(|(_, left)| self.put_aside(group, left))
    }

    /// The name of the row that holds the focus.
    pub fn focused(&self) -> Option<Text> {
        let focused = document().active_element()?.closest("[data-place]").ok()??;
        self.rows.iter().find(|(_, drawn)| *drawn.node() == *focused).map(|(name, _)| name.clone())
    }

    /// An element that moves is styled and laid out anew. So where most rows go, all but the focused are drawn over.
    fn worth_keeping(&self, wanted: &[(Text, Markup)]) -> Vec<Text> {
        let is_wanted = |old: &&Text| wanted.iter().any(|(name, _)| name == *old);
        let staying: Vec<Text> = self.rows.iter().map(|(name, _)| name).filter(is_wanted).cloned().collect();
        if staying.len() * 2 < self.rows.len() {
            return self.focused().into_iter().filter(|focused| staying.contains(focused)).collect();
        }
        staying
    }

    /// Selected text would otherwise turn into another row's, and be copied as that.
    fn unselect_all_but(&self, kept: &[Text]) -> Result<(), JsValue> {
        let mut going = self.rows.iter().filter(|(name, _)| !kept.contains(name)).peekable();
        // Asking for the selection makes the browser lay the page out.
        if going.peek().is_none() || document().active_element().is_some_and(|active| takes_text(&active)) {
            return Ok(());
        }
        let Some(selection) = window().get_selection()?.filter(|it| !it.is_collapsed()) else { return Ok(()) };
        if going
            .any(|(_, drawn)| selection.contains_node_with_allow_partial_containment(drawn.node(), true) == Ok(true))
        {
            selection.remove_all_ranges()?;
        }
        Ok(())
    }

    fn put_aside(&mut self, group: &Node, drawn: DomNode) -> Result<(), JsValue> {
        group.remove_child(drawn.node()).map(|_| self.spares.push(drawn))
    }
}
