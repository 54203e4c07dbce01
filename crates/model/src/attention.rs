//! What deserves an admin's look, worst first.

use std::sync::Arc;

use crate::admission::blocked::Blocked;
use crate::audit::{QuotaReport, Report, Verdict};
use crate::capacity::Pool;
use crate::enforcement::Enforcement;
use crate::fit::explain::Explanation;
use crate::fit::{World, message};
use crate::impact::Severity::{self, Danger, Note, Warning};
use crate::node::{Node, Readiness};
use crate::object::{Kind, Target};
use crate::placement::{Placements, Rule, is_flagged};
use crate::pod::Pod;
use crate::pod::toleration::{self, ALLOWED_KEY, DEFAULTS_KEY};
use crate::project::{Project, is_platform};
use crate::quota::{Fullness, Gauge, Quota, QuotaIndex, by_fullness};
use crate::text::{Text, counted, quoted};
use crate::{order, tally};

/// How many pairs of a pod and a node can be judged well within a frame.
const PAIRS_JUDGED: usize = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topic {
    OverLimit,
    NotEnforced,
    WrongStatus,
    Blocked,
    BadSelector,
    BadTolerations,
    NoNode,
    Pending,
    NotReady,
    FullPool,
    NearLimit,
    Inheriting,
    NoQuota,
}

impl Topic {
    pub fn heading(self) -> (Severity, &'static str) {
        match self {
            Self::OverLimit => (Danger, "Quota is over its limit"),
            Self::NotEnforced => (Danger, "Quota is not enforced"),
            Self::WrongStatus => (Danger, "Status is not true"),
            Self::Blocked => (Danger, "Rollout is blocked"),
            Self::BadSelector => (Danger, "Invalid node selector"),
            Self::BadTolerations => (Danger, "Malformed tolerations"),
            Self::NoNode => (Danger, "Matches no node"),
            Self::Pending => (Danger, "Pod is Pending"),
            Self::NotReady => (Danger, "Node is not ready"),
            Self::FullPool => (Warning, "Pool is nearly full"),
            Self::NearLimit => (Warning, "Quota is full, or nearly"),
            Self::Inheriting => (Warning, "Inherits the default"),
            Self::NoQuota => (Note, "Under no quota"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Concern {
    pub topic: Topic,
    pub target: Target,
    /// The workload in it, if the target is a blocked workload's project.
    pub workload: Option<String>,
    pub detail: String,
}

fn concern(topic: Topic, kind: Kind, name: &Text, detail: String) -> Concern {
    Concern { topic, target: Target::named(kind, name), workload: None, detail }
}

pub fn of_blocked(blocked: &Blocked) -> Concern {
    Concern {
        workload: Some(blocked.workload()),
        ..concern(Topic::Blocked, Kind::Project, &blocked.project, blocked.detail.clone())
    }
}

pub fn of_enforcement(quota: &Text, test: &Enforcement) -> Option<Concern> {
    (test.verdict == crate::enforcement::Verdict::NotEnforced)
        .then(|| concern(Topic::NotEnforced, Kind::Quota, quota, test.reason.trim_end_matches('.').into()))
}

/// Fullest first.
pub fn of_quotas(quotas: &[Arc<Quota>]) -> Vec<Concern> {
    let concern = |(quota, gauge): (&Arc<Quota>, Gauge)| {
        let topic = match gauge.fullness() {
            Fullness::Over { .. } => Topic::OverLimit,
            fullness if fullness == Fullness::Full || fullness.is_near() => Topic::NearLimit,
            _ => return None,
        };
        Some(concern(topic, Kind::Quota, &quota.meta.name, gauge.summary()))
    };
    by_fullness(quotas).into_iter().map_while(concern).collect()
}

pub fn of_audit(report: &Report) -> Vec<Concern> {
    let differing = report.quotas.iter().filter(|each| each.verdict() == Verdict::Differs);

    let concern = |report: &Arc<QuotaReport>| {
        let first = report.findings.first()?;
        let more = if report.findings.len() > 1 {
            format!(", among {}", counted(report.findings.len(), "finding"))
        } else {
            String::new()
        };
        Some(concern(Topic::WrongStatus, Kind::Quota, &report.quota.meta.name, first.title() + &more))
    };
    differing.filter_map(concern).collect()
}

pub fn of_nodes(nodes: &[Arc<Node>]) -> Vec<Concern> {
    let concern = |node: &Arc<Node>| {
        let detail = match node.state.as_ref()?.readiness {
            Readiness::Ready | Readiness::Unstated => return None,
            Readiness::NotReady => "Its kubelet reports that it is not ready",
            Readiness::Unknown => "Its kubelet is not reporting",
        };
        Some(concern(Topic::NotReady, Kind::Node, &node.meta.name, detail.into()))
    };
    nodes.iter().filter_map(concern).collect()
}

/// Those that a scheduler has tried and failed to place, longest waiting first. The first few are judged afresh, where
/// there is a `world`; the others get the scheduler's own account.
pub fn of_pods(unscheduled: &[Arc<Pod>], world: Option<&World>) -> Vec<Concern> {
    let mut waiting: Vec<&Arc<Pod>> = unscheduled.iter().filter(|pod| pod.waiting.is_some() && !pod.is_gated).collect();
    order::sort_by_key(&mut waiting, |pod| pod.waiting.as_ref().map(|waiting| waiting.since));
    let judged = world.map_or(0, |world| PAIRS_JUDGED / world.nodes.len().max(1));
    let concern = |(at, pod): (usize, &Arc<Pod>)| {
        let explanation =
            world.filter(|_| at < judged).map(|world| Explanation::new(world, pod)).filter(|it| it.passing == 0);
        let detail =
            explanation.map_or_else(|| message::in_brief(pod), |it| it.sentence().trim_end_matches('.').into());
        Concern { topic: Topic::Pending, target: Target::of(Kind::Pod, &pod.meta), workload: None, detail }
    };
    waiting.into_iter().enumerate().map(concern).collect()
}

/// Each target bears the pool's name.
pub fn of_pools(pools: &[Arc<Pool>]) -> Vec<Concern> {
    let concern = |pool: &Arc<Pool>| {
        let (resource, taken, offered) = pool.nearly_full()?;
        let detail = format!("{} {} requested", tally::share(resource, taken, offered), tally::noun(resource));
        Some(concern(Topic::FullPool, Kind::Node, &pool.name, detail))
    };
    pools.iter().filter_map(concern).collect()
}

/// What is not known is left out: `placements` needs the nodes, and `quotas` the quotas.
pub fn of_projects(
    projects: &[Arc<Project>],
    default: Option<&Text>,
    placements: Option<&Placements>,
    quotas: Option<&QuotaIndex>,
) -> Vec<Concern> {
    let mut concerns = Vec::new();
    for project in projects.iter().filter(|project| project.meta.deleted.is_none() && !project.meta.is_placeholder) {
        let mut raise = |topic, detail| concerns.push(concern(topic, Kind::Project, &project.meta.name, detail));
        match placements.and_then(|all| all.of(&project.meta)).map(|placement| (&placement.rule, placement.matching)) {
            Some((rule @ Rule::Invalid { .. }, _)) => {
                raise(Topic::BadSelector, format!("New pods are refused: {}", quoted(&rule.to_string())))
            }
            Some((rule @ Rule::Labels(_), 0)) => {
                raise(Topic::NoNode, format!("New pods stay Pending: {}", quoted(&rule.to_string())))
            }
            _ => {}
        }
        if let Some(Err(reason)) = [DEFAULTS_KEY, ALLOWED_KEY]
            .into_iter()
            .map(|key| toleration::annotated(&project.meta, key))
            .find(Result::is_err)
        {
            raise(Topic::BadTolerations, format!("New pods are refused. {reason}"));
        }
        if let Some(default) = default.filter(|_| is_flagged(&project.meta, default)) {
            raise(Topic::Inheriting, format!("Confined to {}", quoted(default)));
        }
        if !is_platform(&project.meta.name) && quotas.is_some_and(|index| !index.selects(&project.meta)) {
            raise(
                Topic::NoQuota,
                project.requester().map(|requester| format!("Requested by {}", quoted(requester))).unwrap_or_default(),
            );
        }
    }
    concerns
}
