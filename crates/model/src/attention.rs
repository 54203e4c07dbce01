//! What deserves an admin's look, worst first.

use std::sync::Arc;

use crate::audit::{QuotaReport, Report, Verdict};
use crate::impact::Severity::{self, Danger, Note, Warning};
use crate::node::{Node, Readiness};
use crate::object::{Kind, Target};
use crate::placement::{Placements, Rule, is_flagged};
use crate::project::{Project, is_platform};
use crate::quota::{Fullness, Gauge, Quota, QuotaIndex, by_fullness};
use crate::text::{Text, counted, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topic {
    OverLimit,
    WrongStatus,
    BadSelector,
    NoNode,
    NotReady,
    NearLimit,
    Inheriting,
    NoQuota,
}

impl Topic {
    pub fn heading(self) -> (Severity, &'static str) {
        match self {
            Self::OverLimit => (Danger, "Quotas over their limit"),
            Self::WrongStatus => (Danger, "Quotas whose status is not true"),
            Self::BadSelector => (Danger, "Projects with an invalid node selector"),
            Self::NoNode => (Danger, "Projects that match no node"),
            Self::NotReady => (Danger, "Nodes that are not ready"),
            Self::NearLimit => (Warning, "Quotas at or near their limit"),
            Self::Inheriting => (Warning, "Platform projects that inherit the default node selector"),
            Self::NoQuota => (Note, "Projects under no quota"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Concern {
    pub topic: Topic,
    pub target: Target,
    pub detail: String,
}

fn concern(topic: Topic, kind: Kind, name: &Text, detail: String) -> Concern {
    Concern { topic, target: Target::named(kind, name), detail }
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
        let check = &report.findings.first()?.check;
        let about =
            [&check.project, &check.resource].into_iter().flatten().map(|text| &**text).collect::<Vec<_>>().join(", ");
        let more = if report.findings.len() > 1 {
            format!(", among {}", counted(report.findings.len(), "finding"))
        } else {
            String::new()
        };
        Some(concern(
            Topic::WrongStatus,
            Kind::Quota,
            &report.quota.meta.name,
            format!("{}: {about}{more}", check.kind.title()),
        ))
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
