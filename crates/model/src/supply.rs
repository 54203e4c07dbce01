//! What quotas allow, against what the nodes that their projects may use can supply.

use std::collections::BTreeSet;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::amount::Unit;
use crate::meta::named;
use crate::node::Node;
use crate::order;
use crate::placement::{Placement, Placements, Rule};
use crate::pod::Side;
use crate::project::Project;
use crate::quantity::Quantity;
use crate::quota::{Quota, QuotaIndex};
use crate::tally::{self, CPU, MEMORY, PODS, Tally};
use crate::text::{Text, counted, listed};
use crate::usage::Counter;

pub const COMPARED: [&str; 2] = [CPU, MEMORY];

/// The nodes that some projects may use, and the quotas whose projects can use no others.
#[derive(Clone, Debug, PartialEq)]
pub struct Supply {
    /// Its projects' node selectors.
    pub title: Text,
    pub nodes: usize,
    pub allocatable: Tally,
    pub quotas: usize,
    /// In the order of `COMPARED`.
    pub allowed: [Allowed; 2],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Allowed {
    /// The most that the quotas let their projects request together.
    pub amount: Quantity,
    /// The projects that may use these nodes, and that no quota limits in this resource.
    pub unlimited: usize,
}

impl Supply {
    pub fn allowed_of(&self, resource: &str) -> Quantity {
        COMPARED
            .into_iter()
            .zip(&self.allowed)
            .filter(|(name, _)| *name == resource)
            .map(|(_, allowed)| allowed.amount)
            .sum()
    }
}

/// The quotas that share one selector.
struct Family<'a> {
    quotas: Vec<&'a Quota>,
    members: FixedBitSet,
    placements: Vec<&'a Placement>,
    nodes: FixedBitSet,
}

fn reach<'a>(placements: impl Iterator<Item = &'a Placement>) -> FixedBitSet {
    placements.fold(FixedBitSet::new(), |all, each| &all | &each.nodes)
}

fn allocatable(set: &FixedBitSet, nodes: &[Arc<Node>]) -> Tally {
    let mut sum = Tally::default();
    set.ones().filter_map(|at| nodes.get(at)?.state.as_ref()).for_each(|state| sum.add(&state.allocatable));
    sum
}

impl Family<'_> {
    /// A quota with a scope limits only some pods, unless every pod with a request is within it.
    fn limit(&self, resource: &str) -> Option<Quantity> {
        let whole = self.quotas.iter().filter(|quota| quota.scopes.iter().all(|scope| &*scope.name == "NotBestEffort"));
        whole.filter_map(|quota| quota.gauge_of(Counter::PodCost(Side::Requests, resource))?.limit.amount).min()
    }
}

/// The limits on one resource. A family whose projects all lie in another's is its child.
struct Forest<'a> {
    /// Each family's nodes, what it allows, and its parent's nodes.
    entries: Vec<(&'a FixedBitSet, Quantity, Option<&'a FixedBitSet>)>,
    limited: FixedBitSet,
}

impl<'a> Forest<'a> {
    /// `families` come smallest first.
    fn new(families: &'a [Family<'a>], resource: &str) -> Self {
        let limited: Vec<(&Family<'_>, Quantity)> =
            families.iter().filter_map(|family| Some((family, family.limit(resource)?))).collect();
        let (mut entries, mut children) = (Vec::new(), FxHashMap::<usize, (FixedBitSet, Quantity)>::default());
        for (at, (family, limit)) in limited.iter().enumerate() {
            // Children that leave out none of its projects cap it too.
            let cap = children.remove(&at).filter(|(covered, _)| family.members.is_subset(covered));
            let allowed = cap.map_or(*limit, |(_, sum)| sum.min(*limit));
            let first = family.members.minimum().unwrap_or(0);
            let parent = limited
                .iter()
                .enumerate()
                .skip(at + 1)
                .find(|(_, (other, _))| other.members.contains(first) && family.members.is_subset(&other.members));
            if let Some((covered, sum)) = parent.map(|(parent, _)| children.entry(parent).or_default()) {
                (*covered, *sum) = (&*covered | &family.members, *sum + allowed);
            }
            entries.push((&family.nodes, allowed, parent.map(|(_, (parent, _))| &parent.nodes)));
        }
        Self { entries, limited: limited.iter().fold(FixedBitSet::new(), |all, (family, _)| &all | &family.members) }
    }

    /// Quotas that overlap in part are added in full, so this is an upper bound.
    fn allowed_on(&self, nodes: &FixedBitSet) -> Quantity {
        let roots = self
            .entries
            .iter()
            .filter(|(own, _, parent)| own.is_subset(nodes) && parent.is_none_or(|parent| !parent.is_subset(nodes)));
        roots.map(|(_, allowed, _)| *allowed).sum()
    }
}

/// One for each set of nodes that some quota's projects may use. The first is for all the nodes.
pub fn supplies(
    quotas: &[Arc<Quota>],
    index: &QuotaIndex,
    projects: &[Arc<Project>],
    placements: &Placements,
    nodes: &[Arc<Node>],
) -> Vec<Arc<Supply>> {
    let family = |names: &[Text]| {
        let quotas = names.iter().filter_map(|name| Some(&**named(quotas, name)?)).collect();
        Family {
            quotas,
            members: FixedBitSet::with_capacity(projects.len()),
            placements: Vec::new(),
            nodes: FixedBitSet::new(),
        }
    };
    let mut families: Vec<Family<'_>> = index.selectors().map(family).collect();
    let mut placed: FxHashMap<*const Placement, (&Placement, Vec<usize>)> = FxHashMap::default();
    for (at, project) in projects.iter().enumerate() {
        let Some(placement) = placements.of(&project.meta) else { continue };
        placed.entry(Arc::as_ptr(placement)).or_insert((placement, Vec::new())).1.push(at);
        for position in index.positions(&project.meta).filter(|_| project.is_quota_enforced()) {
            let Some(family) = families.get_mut(position) else { continue };
            family.members.insert(at);
            if !family.placements.iter().any(|known| std::ptr::eq(*known, &**placement)) {
                family.placements.push(placement);
            }
        }
    }
    families.retain(|family| {
        !family.members.is_clear() && COMPARED.iter().any(|resource| family.limit(resource).is_some())
    });
    families.iter_mut().for_each(|family| family.nodes = reach(family.placements.iter().copied()));
    order::sort_by_key(&mut families, |family| family.members.count_ones(..));
    let forests = COMPARED.map(|resource| Forest::new(&families, resource));
    let unlimited = forests.each_ref().map(|forest| {
        let count = |(placement, positions): &(_, Vec<usize>)| {
            (*placement, positions.iter().filter(|at| !forest.limited.contains(**at)).count())
        };
        placed.values().map(count).filter(|(_, projects)| *projects > 0).collect::<Vec<(&Placement, usize)>>()
    });
    let supply = |(title, set): (String, &FixedBitSet)| {
        let allowed = |forest: &Forest<'_>, unlimited: &[(&Placement, usize)]| Allowed {
            amount: forest.allowed_on(set),
            unlimited: unlimited
                .iter()
                .filter(|(placement, _)| !placement.nodes.is_disjoint(set))
                .map(|(_, projects)| projects)
                .sum(),
        };
        Arc::new(Supply {
            title: title.into(),
            nodes: set.count_ones(..),
            allocatable: allocatable(set, nodes),
            quotas: families
                .iter()
                .filter(|family| family.nodes.is_subset(set))
                .map(|family| family.quotas.len())
                .sum(),
            allowed: [allowed(&forests[0], &unlimited[0]), allowed(&forests[1], &unlimited[1])],
        })
    };
    let mut all = FixedBitSet::with_capacity(nodes.len());
    all.insert_range(..);
    let mut seen = FxHashSet::from_iter([&all]);
    let distinct = families
        .iter()
        .filter(|family| seen.insert(&family.nodes))
        .map(|family| (title(&family.placements), &family.nodes));
    [("All nodes".into(), &all)].into_iter().chain(distinct).map(supply).collect()
}

fn title(placements: &[&Placement]) -> String {
    let rules: BTreeSet<String> = placements.iter().map(|placement| placement.rule.to_string()).collect();
    listed(&rules.iter().map(String::as_str).collect::<Vec<_>>()).replace(", ", " or ")
}

/// A remark on each limit that is more than all the nodes open to these projects offer.
pub fn excesses(quota: &Quota, members: &[Arc<Project>], placements: &Placements, nodes: &[Arc<Node>]) -> Vec<String> {
    let mut seen = FxHashSet::default();
    let used: Vec<&Placement> = members
        .iter()
        .filter_map(|each| placements.of(&each.meta))
        .filter(|each| seen.insert(Arc::as_ptr(each)))
        .map(|each| &**each)
        .collect();
    if used.is_empty() || used.iter().any(|placement| placement.rule == Rule::Unknown) {
        return Vec::new();
    }
    let set = reach(used.into_iter());
    let (offered, count) = (allocatable(&set, nodes), set.count_ones(..));
    let remark = |(resource, limit): (&Text, &crate::quota::Limit)| {
        let name = match Counter::of(resource)? {
            Counter::PodCost(Side::Requests, name) => name,
            Counter::ChargedPods => PODS,
            _ => return None,
        };
        let (unit, hard, offered) = (Unit::of(name), limit.amount?, tally::quantity(name, offered.get(name)));
        let supply = match count {
            0 => "its projects may use no node".into(),
            _ => format!(
                "there is room for {} on the {} that its projects may use",
                unit.long(offered),
                counted(count, "node")
            ),
        };
        (hard > offered).then(|| format!("{resource} is limited to {}, but {supply}.", unit.long(hard)))
    };
    quota.hard.iter().filter_map(remark).collect()
}
