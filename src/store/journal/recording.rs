//! Keeps an entry true while its plan is written, so that a crash or a reload at any moment leaves no false record.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use client::{Outcome, WriteResult};
use leptos::prelude::*;
use model::change::Plan;
use model::history::{Entry, WriteState};
use model::text::Text;

use crate::platform::clock::now;
use crate::store::Journal;

/// Writes are marked as unknown in the storage before they are sent, a block at a time.
const LEAST_BLOCK: usize = 6;
const MOST_BLOCKS: usize = 20;

pub struct Recording {
    journal: Journal,
    /// Its states are those that are known for certain.
    entry: RefCell<Entry>,
    /// Where each write of the plan stands in the entry.
    pub positions: Vec<usize>,
    /// The plan's writes that have been marked, and have no result yet.
    marked: RefCell<BTreeSet<usize>>,
    /// Those that will not be sent again.
    settled: RefCell<BTreeSet<usize>>,
    /// False once the storage has refused.
    pub is_stored: Cell<bool>,
}

impl Journal {
    /// If the plan is what is left of the entry `earlier`, it goes on in that entry, so that one undo takes all back.
    pub async fn record(self, plan: &Plan, undoes: Option<Text>, earlier: Option<Text>) -> Recording {
        let earlier = match earlier.and_then(|id| untrack(|| self.summary(&id))) {
            Some(summary) => self.read_entry(&summary).await,
            None => None,
        };
        let (positions, entry) =
            earlier.and_then(|entry| Some((entry.positions_of_retry(plan)?, entry))).unwrap_or_else(|| {
                // Ids sort by time.
                let id =
                    format!("{:011x}{:04x}", js_sys::Date::now() as u64, (js_sys::Math::random() * 65_536.0) as u32);
                ((0..plan.len()).collect(), Entry::new(id.into(), now(), plan.clone(), undoes))
            });
        self.in_progress.try_update(|ids| ids.insert(entry.id.clone()));
        Recording {
            journal: self,
            entry: RefCell::new(entry),
            positions,
            marked: RefCell::default(),
            settled: RefCell::default(),
            is_stored: Cell::new(true),
        }
    }
}

impl Recording {
    pub fn id(&self) -> Text {
        self.entry.borrow().id.clone()
    }

    pub async fn before_write(&self, at: usize) {
        if !self.marked.borrow().contains(&at) {
            let end = at + LEAST_BLOCK.max(self.positions.len() / MOST_BLOCKS);
            // Evictions that were held come round again, among others that have been settled since.
            let is_open = |each: &usize| *each == at || !self.settled.borrow().contains(each);
            self.marked.borrow_mut().extend((at..end.min(self.positions.len())).filter(is_open));
            self.save(at == 0).await;
        }
    }

    pub fn after_write(&self, at: usize, result: &WriteResult) {
        self.marked.borrow_mut().remove(&at);
        self.settled.borrow_mut().extend((!matches!(result.outcome, Outcome::Held(_))).then_some(at));
        let (mut entry, state) = (self.entry.borrow_mut(), result.outcome.state());
        // A write that is not made now says nothing of an earlier try that got no answer.
        if let Some(&position) = self.positions.get(at).filter(|_| state != WriteState::NotWritten) {
            entry.states.get_mut(position).into_iter().for_each(|known| *known = state);
            entry.plan.write_mut(position).into_iter().for_each(|write| *write = result.change.clone());
        }
    }

    async fn save(&self, with_entry: bool) {
        let Some(mut summary) = self.entry.borrow().summary(now()) else { return };
        for position in self.marked.borrow().iter().filter_map(|at| self.positions.get(*at)) {
            summary.states.get_mut(*position).into_iter().for_each(|state| *state = WriteState::Unknown);
        }
        let entry = with_entry.then(|| self.entry.borrow().clone());
        let is_stored = self.journal.save(summary, entry.as_ref()).await;
        self.is_stored.update(|was| was && is_stored);
    }

    /// An entry that changed nothing is not kept.
    pub async fn finish(&self) {
        self.marked.take();
        let left_a_mark = self.entry.borrow().states.iter().any(|state| *state != WriteState::NotWritten);
        if left_a_mark {
            self.save(true).await
        } else {
            self.journal.remove(self.id()).await
        }
        self.journal.in_progress.try_update(|ids| ids.remove(&self.id()));
    }
}
