//! Gives each row in view an element to be drawn in. A row keeps its element, and with it the focus, while it stays in
//! view; a new row takes over one that has come free, which is several times cheaper than making one.

use model::text::Text;

/// Each name, in order, with the id of its element.
pub type Slots = Vec<(usize, Text)>;

pub fn assign(before: &[(usize, Text)], names: &[Text]) -> Slots {
    let unused = before.iter().map(|(slot, _)| slot + 1).max().unwrap_or(0)..;
    let mut free = before.iter().filter(|(_, name)| !names.contains(name)).map(|(slot, _)| *slot).chain(unused);
    let kept = |name: &Text| before.iter().find(|(_, old)| old == name).map(|(slot, _)| *slot);
    names.iter().filter_map(|name| Some((kept(name).or_else(|| free.next())?, name.clone()))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_keep_their_elements_and_new_ones_reuse_those_that_came_free() {
        let before = assign(&[], &["a", "b", "c"].map(Text::from));
        let slots: Vec<usize> =
            assign(&before, &["c", "d", "a", "e"].map(Text::from)).into_iter().map(|(slot, _)| slot).collect();
        assert_eq!(slots, [2, 1, 0, 3]);
    }
}
