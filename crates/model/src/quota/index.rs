//! Which quotas select a project, without trying every selector on it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Quota;
use crate::meta::{Meta, Space};
use crate::order;
use crate::project::Project;
use crate::selector::{Condition, Selector, Test};
use crate::text::Text;

/// Quotas that share one selector.
#[derive(Clone, Debug, PartialEq)]
struct Group {
    selector: Arc<Selector>,
    quotas: Vec<Text>,
}

/// Each selector is filed under one value that a project must have to match it.
#[derive(Clone, Debug, Default)]
pub struct QuotaIndex {
    groups: Vec<Group>,
    by_value: FxHashMap<(Space, Text), FxHashMap<Text, Vec<usize>>>,
    unfiled: Vec<usize>,
}

/// Two indexes are equal when the selectors are, whatever the statuses say.
impl PartialEq for QuotaIndex {
    fn eq(&self, other: &Self) -> bool {
        self.groups == other.groups
    }
}

impl QuotaIndex {
    pub fn new(quotas: &[Arc<Quota>]) -> Self {
        let mut index = Self::default();
        let mut positions = FxHashMap::default();
        for quota in quotas {
            let position = *positions.entry(&quota.selector).or_insert_with(|| index.file(&quota.selector));
            if let Some(group) = index.groups.get_mut(position) {
                group.quotas.push(quota.meta.name.clone());
            }
        }
        index
    }

    fn file(&mut self, selector: &Arc<Selector>) -> usize {
        let position = self.groups.len();
        self.groups.push(Group { selector: selector.clone(), quotas: Vec::new() });
        let filed_under = |space, key: &Text, value: &Text| {
            self.by_value.get(&(space, key.clone())).and_then(|values| values.get(value)).map_or(0, Vec::len)
        };
        // The least crowded value keeps a condition that all selectors share from becoming the key.
        let anchor = (selector.conditions().iter())
            .filter(|condition| matches!(condition.test, Test::Equals(_) | Test::In(_)))
            .min_by_key(|each| {
                each.test.values().iter().map(|value| filed_under(each.space, &each.key, value) + 1).sum::<usize>()
            });
        match anchor {
            Some(anchor) => {
                let values = self.by_value.entry((anchor.space, anchor.key.clone())).or_default();
                for value in anchor.test.values() {
                    let filed = values.entry(value.clone()).or_default();
                    if filed.last() != Some(&position) {
                        filed.push(position);
                    }
                }
            }
            None => self.unfiled.push(position),
        }
        position
    }

    fn matching<'a>(&'a self, project: &'a Meta) -> impl Iterator<Item = (usize, &'a Group)> {
        let filed =
            self.by_value.iter().filter_map(|((space, key), values)| values.get(project.pairs(*space).get(key)?));
        let candidates = filed.flatten().chain(&self.unfiled);
        candidates
            .filter_map(|&at| Some((at, self.groups.get(at)?)))
            .filter(|(_, group)| group.selector.matches(project))
    }

    pub fn selects(&self, project: &Meta) -> bool {
        self.matching(project).next().is_some()
    }

    /// The names of the quotas that select the project, in order.
    pub fn selecting(&self, project: &Meta) -> Vec<Text> {
        let mut names: Vec<Text> = self.matching(project).flat_map(|(_, group)| group.quotas.iter().cloned()).collect();
        order::sort_by(&mut names, Ord::cmp);
        names
    }

    /// The first name of `selecting`, at less cost.
    pub fn first_selecting(&self, project: &Meta) -> Option<Text> {
        self.matching(project).filter_map(|(_, group)| group.quotas.first()).min().cloned()
    }

    /// The projects of each quota. Quotas with the same selector share one list.
    pub fn members(&self, projects: &[Arc<Project>]) -> FxHashMap<Text, Arc<[Arc<Project>]>> {
        let mut members = vec![Vec::new(); self.groups.len()];
        for project in projects {
            for (at, _) in self.matching(&project.meta) {
                members.get_mut(at).into_iter().for_each(|members| members.push(project.clone()));
            }
        }
        let each_quota = self.groups.iter().zip(members.into_iter().map(Arc::<[_]>::from));
        each_quota
            .flat_map(|(group, members)| group.quotas.iter().map(move |name| (name.clone(), members.clone())))
            .collect()
    }

    /// The quotas that select any of these projects, with how many of them.
    pub fn sharing<'a>(&'a self, projects: impl Iterator<Item = &'a Meta>) -> Vec<(Text, usize)> {
        let mut counts: FxHashMap<usize, usize> = FxHashMap::default();
        projects.flat_map(|project| self.matching(project)).for_each(|(at, _)| *counts.entry(at).or_default() += 1);
        let groups = self.groups.iter().enumerate().filter_map(|(at, group)| Some((group, *counts.get(&at)?)));
        groups.flat_map(|(group, count)| group.quotas.iter().map(move |name| (name.clone(), count))).collect()
    }

    /// Whether some quota asks for exactly this value.
    pub fn is_wanted(&self, space: Space, key: &Text, value: &str) -> bool {
        let asks = |each: &Condition| {
            each.space == space
                && each.key == *key
                && each.test.passes(Some(value))
                && matches!(each.test, Test::Equals(_) | Test::In(_))
        };
        self.groups.iter().any(|group| group.selector.conditions().iter().any(asks))
    }
}
