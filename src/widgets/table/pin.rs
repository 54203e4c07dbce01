//! Holds the row under the pointer in its place, while updates move the others round it.

use model::text::Text;

#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    pub name: Text,
    /// Where it is drawn.
    pub place: usize,
}

/// A pin that is out of step with the rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Displacement {
    pub place: usize,
    /// Where its row belongs. None if it has gone, which leaves a gap.
    pub position: Option<usize>,
}

impl Pin {
    pub fn displacement(&self, names: &[Text]) -> Option<Displacement> {
        let position = names.iter().position(|name| *name == self.name);
        (position != Some(self.place)).then_some(Displacement { place: self.place, position })
    }
}

impl Displacement {
    pub fn places(self, rows: usize) -> usize {
        (rows + usize::from(self.position.is_none())).max(self.place + 1)
    }

    /// The position of the row that is drawn at this place. It may lie past the last.
    pub fn position_at(self, place: usize) -> Option<usize> {
        if place == self.place {
            return self.position;
        }
        let among_others = place - usize::from(place > self.place);
        Some(among_others + usize::from(self.position.is_some_and(|pinned| among_others >= pinned)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pinned_row_keeps_its_place_and_every_other_is_drawn_once_in_order() {
        for (rows, place) in (0..6).flat_map(|rows| (0..6).map(move |place| (rows, place))) {
            for position in (0..rows).map(Some).chain([None]) {
                let shifted = Displacement { place, position };
                let others =
                    (0..shifted.places(rows)).filter(|at| *at != place).filter_map(|at| shifted.position_at(at));
                assert_eq!(shifted.position_at(place), position);
                assert!(others.filter(|at| *at < rows).eq((0..rows).filter(|at| Some(*at) != position)));
            }
        }
    }
}
