//! Finds the nodes or projects that a selector picks, without trying each of thousands against each of thousands.

use std::cell::RefCell;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::Reading;
use crate::meta::{Meta, Space};
use crate::pod::NodeTerm;
use crate::selector::Test;
use crate::text::Text;

type Holders<'a> = FxHashMap<&'a str, Vec<usize>>;

pub struct Subjects<'a> {
    pub all: Vec<&'a Meta>,
    /// For each key that has been asked about, who has each value.
    holders: RefCell<FxHashMap<(Space, Text), Rc<Holders<'a>>>>,
    selected: RefCell<FxHashMap<Vec<NodeTerm>, Rc<FixedBitSet>>>,
}

impl<'a> Subjects<'a> {
    pub fn new(all: impl Iterator<Item = &'a Meta>) -> Self {
        Self { all: all.collect(), holders: RefCell::default(), selected: RefCell::default() }
    }

    fn holders(&self, space: Space, key: &Text) -> Rc<Holders<'a>> {
        let gather = || {
            let mut holders = Holders::default();
            for (at, value) in
                self.all.iter().enumerate().filter_map(|(at, subject)| Some((at, subject.pairs(space).get(key)?)))
            {
                holders.entry(value).or_default().push(at);
            }
            Rc::new(holders)
        };
        self.holders.borrow_mut().entry((space, key.clone())).or_insert_with(gather).clone()
    }

    /// By position. Readings with the same terms get the same allocation.
    pub fn selected_by(&self, reading: &Reading) -> Rc<FixedBitSet> {
        if let Some(known) = self.selected.borrow().get(&reading.terms) {
            return known.clone();
        }
        let mut selected = FixedBitSet::with_capacity(self.all.len());
        let mut consider =
            |at: usize| selected.set(at, self.all.get(at).is_some_and(|subject| reading.selects(subject)));
        for term in &reading.terms {
            // Of the conditions that ask for a value, the one that fewest meet.
            let required =
                term.labels.conditions().iter().filter(|each| matches!(each.test, Test::Equals(_) | Test::In(_)));
            let required = required.map(|each| (each.test.values(), self.holders(each.space, &each.key)));
            let meeting = |(values, holders): &(&[Text], Rc<Holders<'a>>)| {
                values.iter().filter_map(|value| holders.get(&**value)).map(Vec::len).sum::<usize>()
            };
            match required.min_by_key(meeting) {
                Some((values, holders)) => {
                    values.iter().filter_map(|value| holders.get(&**value)).flatten().copied().for_each(&mut consider)
                }
                None => (0..self.all.len()).for_each(&mut consider),
            }
        }
        let selected = Rc::new(selected);
        self.selected.borrow_mut().insert(reading.terms.clone(), selected.clone());
        selected
    }
}
