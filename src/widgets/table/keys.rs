//! The keyboard in a table. One row is in the tab order, and the arrows reach the rest.

use web_sys::{Element, KeyboardEvent};

use crate::platform::dom::{all_in, click, first_in, focus};

pub fn row_of(element: &Element) -> Option<(Element, usize)> {
    let row = element.closest("[data-place]").ok()??;
    let place = row.get_attribute("data-place")?.parse().ok()?;
    Some((row, place))
}

/// Acts within the row, or gives the place to go to. None for a key that is not the table's.
pub fn handle(event: &KeyboardEvent, target: &Element, places: usize, page: usize) -> Option<Option<usize>> {
    if event.key() == "a" && (event.ctrl_key() || event.meta_key()) {
        click(&first_in(&target.closest("[role=table]").ok()??, ".table-head [type=checkbox]")?, false);
        return Some(None);
    }
    let (row, place) = row_of(target).filter(|_| !(event.ctrl_key() || event.meta_key() || event.alt_key()))?;
    let (is_on_row, last) = (*target == row, places.saturating_sub(1));
    Some(Some(match &*event.key() {
        "ArrowDown" => last.min(place + 1),
        "ArrowUp" => place.saturating_sub(1),
        "PageDown" => last.min(place + page),
        "PageUp" => place.saturating_sub(page),
        "Home" => 0,
        "End" => last,
        key @ ("ArrowLeft" | "ArrowRight") => {
            let mut stops = [vec![row.clone()], all_in(&row, "a[href], button, input")].concat();
            if key == "ArrowLeft" {
                stops.reverse();
            }
            stops.iter().skip_while(|stop| *stop != target).nth(1).into_iter().for_each(focus);
            return Some(None);
        }
        " " if is_on_row || target.tag_name() == "A" => {
            click(&first_in(&row, "[type=checkbox]")?, event.shift_key());
            return Some(None);
        }
        "Enter" if is_on_row => {
            click(&first_in(&row, "a[href]").or_else(|| first_in(&row, "button"))?, false);
            return Some(None);
        }
        _ => return None,
    }))
}
