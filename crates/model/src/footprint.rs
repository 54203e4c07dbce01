//! What each project holds and uses, and the sums over groups of projects.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::amount::Unit;
use crate::gap::Gap;
use crate::meta::{Space, names_of};
use crate::pod::{Pod, Side, Size};
use crate::project::Project;
use crate::quantity::Quantity;
use crate::quota::QuotaIndex;
use crate::tally::{self, CPU, MEMORY, PODS, Tally};
use crate::text::Text;
use crate::usage::{Claim, Inventory, Need, Needs, ProjectInventory};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    CpuRequested,
    CpuLimits,
    CpuInUse,
    MemoryRequested,
    MemoryLimits,
    MemoryInUse,
    Pods,
    Storage,
}

/// Where a measure is read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Pods,
    Claims,
    Metrics,
}

impl Measure {
    pub const ALL: [Self; 8] = [
        Self::CpuRequested,
        Self::CpuLimits,
        Self::CpuInUse,
        Self::MemoryRequested,
        Self::MemoryLimits,
        Self::MemoryInUse,
        Self::Pods,
        Self::Storage,
    ];

    fn facts(self) -> (&'static str, &'static str, Origin) {
        match self {
            Self::CpuRequested => ("CPU requested", CPU, Origin::Pods),
            Self::CpuLimits => ("CPU limits", CPU, Origin::Pods),
            Self::CpuInUse => ("CPU in use", CPU, Origin::Metrics),
            Self::MemoryRequested => ("Memory requested", MEMORY, Origin::Pods),
            Self::MemoryLimits => ("Memory limits", MEMORY, Origin::Pods),
            Self::MemoryInUse => ("Memory in use", MEMORY, Origin::Metrics),
            Self::Pods => ("Pods", PODS, Origin::Pods),
            Self::Storage => ("Storage", "storage", Origin::Claims),
        }
    }

    pub fn title(self) -> &'static str {
        self.facts().0
    }

    pub fn resource(self) -> &'static str {
        self.facts().1
    }

    pub fn origin(self) -> Origin {
        self.facts().2
    }

    /// In an address.
    pub fn id(self) -> String {
        self.title().to_ascii_lowercase().replace(' ', "-")
    }

    pub fn unit(self) -> Unit {
        Unit::of(self.resource())
    }
}

/// Each measure, in the units of a `Tally`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Footprint([i64; Measure::ALL.len()]);

impl Footprint {
    fn of(figures: &[(Measure, i64)]) -> Self {
        Self(
            Measure::ALL
                .map(|wanted| figures.iter().find(|(measure, _)| *measure == wanted).map_or(0, |(_, amount)| *amount)),
        )
    }

    pub fn get(&self, measure: Measure) -> i64 {
        self.0.get(measure as usize).copied().unwrap_or(0)
    }

    pub fn quantity(&self, measure: Measure) -> Quantity {
        tally::quantity(measure.resource(), self.get(measure))
    }

    fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, more)| *sum = sum.saturating_add(more));
    }
}

/// The measures of one origin, by project.
pub type ByProject = FxHashMap<Text, Footprint>;

/// Pods are counted as a quota counts them: Pending ones too, and finished ones not.
pub fn of_pods(pods: &[Arc<Pod>], now: i64) -> ByProject {
    let (mut all, mut by_size) = (ByProject::default(), FxHashMap::<*const Size, Footprint>::default());
    let weigh = |size: &Size| {
        let limit = |name| tally::amount(name, size.cost(Side::Limits, name));
        let (cpu, memory) =
            ((Measure::CpuRequested, size.requests.cpu), (Measure::MemoryRequested, size.requests.memory));
        Footprint::of(&[
            cpu,
            memory,
            (Measure::CpuLimits, limit(CPU)),
            (Measure::MemoryLimits, limit(MEMORY)),
            (Measure::Pods, 1),
        ])
    };
    for of_project in pods.chunk_by(|a, b| a.meta.namespace == b.meta.namespace) {
        let mut charged = of_project.iter().filter(|pod| pod.is_charged(now)).peekable();
        let Some(first) = charged.peek() else { continue };
        let sum = all.entry(first.meta.namespace.clone()).or_default();
        charged.for_each(|pod| sum.add(by_size.entry(Arc::as_ptr(&pod.size)).or_insert_with(|| weigh(&pod.size))));
    }
    all
}

pub fn of_claims(claims: &[Arc<Claim>]) -> ByProject {
    let mut all = ByProject::default();
    for claim in claims {
        all.entry(claim.meta.namespace.clone())
            .or_default()
            .add(&Footprint::of(&[(Measure::Storage, claim.cost().in_parts(1))]));
    }
    all
}

/// Of the projects whose pods and claims an inventory holds.
pub fn of_inventory(inventory: &Inventory, now: i64) -> Footprints {
    let part = |need, sum: &dyn Fn(&ProjectInventory) -> Option<ByProject>| {
        inventory
            .gaps
            .get(&need)
            .cloned()
            .map_or_else(|| Ok(Arc::new(inventory.projects.values().filter_map(sum).flatten().collect())), Err)
    };
    Footprints([
        part(Need::Pods, &|held| Some(of_pods(held.pods.as_ref()?, now))),
        part(Need::Claims, &|held| Some(of_claims(held.claims.as_ref()?))),
        Err(Gap::NotInstalled),
    ])
}

/// What `of_inventory` takes, for these projects.
pub fn needs(projects: &[Arc<Project>]) -> Needs {
    [Need::Pods, Need::Claims].map(|need| (need, names_of(projects).into_iter().collect())).into()
}

pub fn of_usage(by_project: &FxHashMap<Text, Tally>) -> ByProject {
    let footprint = |used: &Tally| Footprint::of(&[(Measure::CpuInUse, used.cpu), (Measure::MemoryInUse, used.memory)]);
    by_project.iter().map(|(project, used)| (project.clone(), footprint(used))).collect()
}

/// In the order of `Origin`: each one's measures, or why they are not known.
#[derive(Clone)]
pub struct Footprints(pub [Result<Arc<ByProject>, Gap>; 3]);

impl Default for Footprints {
    fn default() -> Self {
        Self([const { Err(Gap::Loading) }; 3])
    }
}

impl Footprints {
    pub fn part(&self, origin: Origin) -> &Result<Arc<ByProject>, Gap> {
        let Self([pods, claims, metrics]) = self;
        match origin {
            Origin::Pods => pods,
            Origin::Claims => claims,
            Origin::Metrics => metrics,
        }
    }

    pub fn gap(&self, origin: Origin) -> Option<&Gap> {
        self.part(origin).as_ref().err()
    }

    /// A measure that has a gap is 0 here.
    pub fn of(&self, project: &str) -> Footprint {
        let mut sum = Footprint::default();
        self.0.iter().flatten().filter_map(|all| all.get(project)).for_each(|part| sum.add(part));
        sum
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Grouping {
    #[default]
    Quota,
    Key(Space, String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    /// Tells it from the other groups.
    pub id: Text,
    /// Absent for the projects that have no such key, or no quota.
    pub value: Option<Text>,
    pub projects: usize,
    pub footprint: Footprint,
}

impl Group {
    fn add(&mut self, footprint: &Footprint) {
        self.projects += 1;
        self.footprint.add(footprint);
    }
}

impl Grouping {
    /// In an address: `quota`, `label:KEY` or `annotation:KEY`.
    pub fn id(&self) -> String {
        if let Self::Key(space, key) = self { format!("{}:{key}", space.noun()) } else { "quota".into() }
    }

    pub fn from_id(id: &str) -> Self {
        let key = |space: Space| Some(Self::Key(space, id.strip_prefix(space.noun())?.strip_prefix(':')?.into()));
        Space::BOTH.into_iter().find_map(key).unwrap_or_default()
    }

    /// The groups, and their total. A project under two quotas is in both of their groups, and in the total once.
    pub fn apply(
        &self,
        projects: &[Arc<Project>],
        quotas: &QuotaIndex,
        footprints: &Footprints,
    ) -> (Vec<Arc<Group>>, Group) {
        let (mut groups, mut total) = (FxHashMap::<Option<&Text>, Group>::default(), Group::default());
        // Quotas that share a selector share their figures.
        let mut by_selector = vec![Group::default(); quotas.selectors().count()];
        for project in projects {
            let footprint = footprints.of(&project.meta.name);
            total.add(&footprint);
            match self {
                Self::Key(space, key) => groups.entry(project.meta.pairs(*space).get(key)).or_default().add(&footprint),
                Self::Quota => {
                    let selecting = quotas
                        .positions(&project.meta)
                        .filter_map(|at| by_selector.get_mut(at).map(|group| group.add(&footprint)));
                    if selecting.count() == 0 {
                        groups.entry(None).or_default().add(&footprint);
                    }
                }
            }
        }
        for (names, group) in quotas.selectors().zip(by_selector).filter(|_| *self == Self::Quota) {
            groups.extend(names.iter().map(|name| (Some(name), group.clone())));
        }
        let named = |(value, group): (Option<&Text>, Group)| {
            Arc::new(Group {
                id: value.map_or("-".into(), |value| format!("={value}").into()),
                value: value.cloned(),
                ..group
            })
        };
        let mut groups: Vec<Arc<Group>> = groups.into_iter().map(named).collect();
        crate::order::sort_by(&mut groups, |a, b| a.id.cmp(&b.id));
        (groups, total)
    }
}
