//! Which quotas select a project, without trying every selector on it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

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
    /// Those that ask for no value, in order of their first quota's name.
    unfiled: Vec<usize>,
}

/// Two indexes are equal when the selectors are, whatever the statuses say.
impl PartialEq for QuotaIndex {
    fn eq(&self, other: &Self) -> bool {
        self.groups == other.groups
    }
}

/// The projects of each quota, gathered one project at a time so that the caller can pause.
pub struct Members<'a> {
    index: &'a QuotaIndex,
    by_group: Vec<Vec<Arc<Project>>>,
}

impl<'a> Members<'a> {
    pub fn new(index: &'a QuotaIndex) -> Self {
        Self { index, by_group: vec![Vec::new(); index.groups.len()] }
    }

    pub fn add(&mut self, project: &Arc<Project>) {
        for (at, _) in self.index.matching(&project.meta) {
            self.by_group.get_mut(at).into_iter().for_each(|members| members.push(project.clone()));
        }
    }

    pub fn finish(self) -> FxHashMap<Text, Arc<[Arc<Project>]>> {
        let groups = self.index.groups.iter().zip(self.by_group.into_iter().map(Arc::<[_]>::from));
        groups
            .flat_map(|(group, members)| group.quotas.iter().map(move |name| (name.clone(), members.clone())))
            .collect()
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
        order::sort_by_key(&mut index.unfiled, |&at| index.groups.get(at).and_then(|group| group.quotas.first()));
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

    fn among<'a>(
        &'a self,
        candidates: impl IntoIterator<Item = &'a usize>,
        project: &'a Meta,
    ) -> impl Iterator<Item = (usize, &'a Group)> {
        let groups = candidates.into_iter().filter_map(|&at| Some((at, self.groups.get(at)?)));
        groups.filter(|(_, group)| group.selector.matches(project))
    }

    fn filed_matching<'a>(&'a self, project: &'a Meta) -> impl Iterator<Item = (usize, &'a Group)> {
        let filed =
            self.by_value.iter().filter_map(|((space, key), values)| values.get(project.pairs(*space).get(key)?));
        self.among(filed.flatten(), project)
    }

    fn matching<'a>(&'a self, project: &'a Meta) -> impl Iterator<Item = (usize, &'a Group)> {
        self.filed_matching(project).chain(self.among(&self.unfiled, project))
    }

    /// For each distinct selector, the quotas that have it.
    pub fn selectors(&self) -> impl Iterator<Item = &[Text]> {
        self.groups.iter().map(|group| group.quotas.as_slice())
    }

    /// Where in `selectors` those are that select the project.
    pub fn positions<'a>(&'a self, project: &'a Meta) -> impl Iterator<Item = usize> {
        self.matching(project).map(|(at, _)| at)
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

    /// The first name of `selecting` other than `besides`, at less cost.
    pub fn first_selecting(&self, project: &Meta, besides: &str) -> Option<Text> {
        // The second has it if the first is `besides`.
        let groups = self.filed_matching(project).chain(self.among(&self.unfiled, project).take(2));
        groups.filter_map(|(_, group)| group.quotas.iter().find(|name| ***name != *besides)).min().cloned()
    }

    /// The projects of each quota. Quotas with the same selector share one list.
    pub fn members(&self, projects: &[Arc<Project>]) -> FxHashMap<Text, Arc<[Arc<Project>]>> {
        let mut members = Members::new(self);
        projects.iter().for_each(|project| members.add(project));
        members.finish()
    }

    /// The quotas that select any of these projects, with how many of them.
    pub fn sharing<'a>(&'a self, projects: &mut dyn Iterator<Item = &'a Meta>) -> Vec<(Text, usize)> {
        let mut counts = vec![0; self.groups.len()];
        let mut count = |at: usize, projects: usize| counts.get_mut(at).into_iter().for_each(|sum| *sum += projects);
        let unfiled = self.unfiled.iter().filter_map(|&at| self.groups.get(at));
        let keys: FxHashSet<(Space, &Text)> =
            unfiled.flat_map(|group| group.selector.conditions()).map(|each| (each.space, &each.key)).collect();
        // The unfiled selectors cannot tell apart projects that agree on their keys, so one project stands for all.
        let mut alike: FxHashMap<Vec<Option<&Text>>, (&Meta, usize)> = FxHashMap::default();
        for project in projects {
            self.filed_matching(project).for_each(|(at, _)| count(at, 1));
            let values = keys.iter().map(|(space, key)| project.pairs(*space).get(key)).collect();
            alike.entry(values).or_insert((project, 0)).1 += 1;
        }
        for (project, likes) in alike.into_values() {
            self.among(&self.unfiled, project).for_each(|(at, _)| count(at, likes));
        }
        let groups = self.groups.iter().zip(counts).filter(|(_, count)| *count > 0);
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
