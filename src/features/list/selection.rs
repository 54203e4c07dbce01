//! Which rows of a list are ticked.

use leptos::prelude::*;

use crate::features::console::Console;
use crate::route::Route;
use crate::widgets::table::{Names, Selection};

/// A selection and an open object share the one panel, so each closes the other.
pub fn selection(Console { navigation, .. }: Console) -> Selection {
    let names = RwSignal::new(Names::default());
    let has_panel = navigation.part(|route| !route.name().is_empty() || route.form.is_some());
    Effect::new(move || {
        if has_panel.get() {
            names.set(Names::default());
        }
    });
    let propose = Callback::new(move |proposed: Names| {
        if !proposed.is_empty() && !has_panel.get_untracked() {
            return names.set(proposed);
        }
        navigation.before_leaving(move |may_leave| {
            if may_leave {
                navigation.adjust(|route| *route = Route { tab: route.tab, ..route.closed() });
                names.set(proposed.clone());
            }
        });
    });
    Selection::new(names, propose)
}
