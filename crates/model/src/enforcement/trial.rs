//! One quota's test: which projects to try, with what, and what the answers prove.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::probe::{self, Setting};
use super::{Attempt, Enforcement, Outcome, Probe, Reply, Sent, Untested, Verdict, spec_in_words};
use crate::admission::{Cause, QuotaRefusal};
use crate::amount::Unit;
use crate::audit::{self, Depth, Evidence};
use crate::gap::Gap;
use crate::meta::{is_known, named};
use crate::project::Project;
use crate::quantity::{Amounts, Quantity};
use crate::quota::Quota;
use crate::text::{Text, count, counted, listed};
use crate::usage::{Counter, Need, Needs, ProjectInventory};
use crate::{clock, order};

/// As many projects as OpenShift advises for one quota.
pub const SAMPLE_LIMIT: usize = 100;

pub struct Trial<'a> {
    evidence: Evidence<'a>,
    pub sample: Vec<Arc<Project>>,
    /// The true usage of each limit that a probe can pass.
    used: Amounts,
    untested: BTreeMap<Text, String>,
    classes: BTreeSet<Text>,
}

/// Those that the status has missed come first, and the rest are taken from all over.
/// A project that is being deleted refuses everything, which tells nothing.
fn sample(quota: &Quota, members: &[Arc<Project>], size: usize) -> Vec<Arc<Project>> {
    let mut open: Vec<(usize, &Arc<Project>)> =
        members.iter().filter(|each| each.meta.deleted.is_none()).enumerate().collect();
    order::sort_by_key(&mut open, |(at, each)| {
        (!each.is_quota_enforced(), quota.counted_row(&each.meta.name).is_some(), at.reverse_bits())
    });
    open.into_iter().take(size).map(|(_, each)| each.clone()).collect()
}

impl<'a> Trial<'a> {
    pub fn add_needs(needs: &mut Needs, quota: &Quota, members: &[Arc<Project>], size: usize) {
        audit::add_needs(needs, quota, members, Depth::Full);
        needs.retain(|need, _| !matches!(need, Need::Count(kind) if !probe::PROBED_KINDS.contains(&&**kind)));
        for project in sample(quota, members, size) {
            for need in [Need::LimitRanges, Need::LocalQuotas] {
                needs.entry(need).or_default().insert(project.meta.name.clone());
            }
        }
    }

    /// `size` is how many projects to try at most.
    pub fn new(evidence: Evidence<'a>, size: usize) -> Self {
        let Evidence { quota, members, only_seen, inventory, now, .. } = evidence;
        let (mut used, mut untested) = (Amounts::default(), BTreeMap::new());
        for gauge in quota.recounted(members, inventory, now) {
            let resource = &gauge.resource;
            let rows = quota.status.iter().flat_map(|status| status.rows.iter());
            let unseen = rows.filter(|(name, _)| only_seen.is_some_and(|seen| !is_known(seen, name)));
            let unseen: Quantity = unseen.filter_map(|(_, row)| row.get(resource).copied()).sum();
            let obstacle = match (Counter::of(resource), gauge.limit.amount) {
                (None, _) => Some("Nothing that can be tried is counted under that name.".into()),
                (_, None) => Some("The limit is not a valid quantity.".into()),
                (Some(counter), Some(hard)) => match gauge.used {
                    Some(counted) => probe::obstacle(counter, resource, hard - counted - unseen),
                    None => probe::obstacle(counter, resource, Quantity::ZERO).or_else(|| {
                        Some(format!(
                            "Its true usage is not known. {}",
                            inventory.gaps.get(&counter.need()).unwrap_or(&Gap::Loading)
                        ))
                    }),
                },
            };
            match obstacle {
                Some(reason) => _ = untested.insert(resource.clone(), reason),
                None => used.set(resource, gauge.used.map(|counted| counted + unseen)),
            }
        }
        let pods = members.iter().filter_map(|each| inventory.projects.get(&each.meta.name)?.pods.as_ref()).flatten();
        let classes = pods.filter(|pod| !pod.priority_class.is_empty()).map(|pod| pod.priority_class.clone()).collect();
        Self { evidence, sample: sample(quota, members, size), used, untested, classes }
    }

    fn limit(&self, resource: &str) -> Option<(Quantity, Quantity)> {
        Some((*self.used.get(resource)?, self.evidence.quota.hard.get(resource)?.amount?))
    }

    /// One for each limit that can be passed, counts first. `selecting` are the cluster quotas over the project.
    pub fn probes(&mut self, project: &Text, selecting: &[Arc<Quota>]) -> Vec<Probe> {
        let Evidence { quota, inventory, .. } = self.evidence;
        let shared = selecting.iter().chain([quota]).flat_map(|each| each.hard.iter().map(|(name, _)| name));
        let local = inventory
            .local_quotas(project)
            .into_iter()
            .flatten()
            .flat_map(|each| each.status.hard.iter().map(|(name, _)| name));
        let demands = shared.chain(local).filter_map(|name| Counter::of(name)?.demand()).collect();
        let ranges = inventory.limit_ranges(project).unwrap_or_default();
        let (setting, mut probes) =
            (Setting { scopes: &quota.scopes, ranges, demands, classes: &self.classes }, Vec::new());
        for (resource, (used, hard)) in
            self.used.iter().filter_map(|(name, _)| Some((name, self.limit(name)?))).collect::<Vec<_>>()
        {
            match Probe::new(project, resource, hard - used, &setting) {
                Ok(probe) => probes.push(probe),
                Err(reason) => _ = self.untested.insert(resource.clone(), reason),
            }
        }
        order::sort_by_key(&mut probes, |probe| (probe.plural != "pods", Unit::of(&probe.resource) != Unit::Count));
        probes
    }

    /// `object` holds only what the server would have made, or if it refused, what was sent.
    pub fn judge(&self, probe: Probe, object: &ProjectInventory, path: String, answer: Reply) -> Attempt {
        let (Evidence { quota, members, inventory, now, .. }, Probe { project, resource, body, .. }) =
            (self.evidence, probe);
        let (name, unit, (used, hard)) =
            (&quota.meta.name, Unit::of(&resource), self.limit(&resource).unwrap_or_default());
        let charge = object.charge(&resource, &quota.scopes, now).unwrap_or_default();
        let is_exempt = named(members, &project).is_some_and(|project| !project.is_quota_enforced());
        let is_ambiguous = inventory.local_quotas(&project).map(|local| named(local, name).is_some());
        let unclear = |reason: String| (Outcome::Inconclusive, reason);
        let (outcome, reason) = match (answer.code, QuotaRefusal::parse(&answer.message)) {
            (Some(200..300), _) if is_exempt => (Outcome::Exempt, "OpenShift never enforces cluster quotas in this namespace.".into()),
            (Some(200..300), _) if !charge.is_zero() && used + charge > hard => (Outcome::Accepted, format!("The server would have made it, though {name} forbids it.")),
            (Some(200..300), _) => unclear("Once admission had changed the probe, it was outside the quota’s scope or within its limit.".into()),
            (Some(403), Some(QuotaRefusal { quota, .. })) if quota != *name => unclear(format!("Another quota, {quota}, answered first.")),
            (Some(403), Some(QuotaRefusal { cause: Cause::Exceeded(_), .. })) => match is_ambiguous {
                Some(false) => (Outcome::Refused, format!("{name} refused it.")),
                Some(true) => unclear("The project has a ResourceQuota of the same name, which refuses in the same words.".into()),
                None => unclear("The project’s ResourceQuotas could not be read, and one of the same name would refuse in the same words.".into()),
            },
            (Some(403), Some(_)) => unclear(format!("{name} refused it for another reason than its limit.")),
            _ => unclear(other_cause(&answer).into()),
        };
        let kind = body.get("kind").and_then(|kind| kind.as_str()).unwrap_or_default();
        let asked = format!(
            "A {kind} that adds {}, with {} of {} in use",
            unit.long(charge),
            unit.short(used),
            unit.long(hard)
        );
        Attempt {
            project,
            resource,
            outcome,
            asked,
            reason,
            request: Sent { method: "POST".into(), path, body },
            answer,
        }
    }

    /// An earlier test, and the usage that it went by, set against this later count. What was accepted stands only if the
    /// quota still forbids it.
    pub fn confirm(&self, test: &Enforcement, earlier: &Amounts) -> Enforcement {
        let is_forbidden = |attempt: &Attempt| {
            let is_member =
                named(self.evidence.members, &attempt.project).is_some_and(|project| project.is_quota_enforced());
            let limit = self.limit(&attempt.resource).zip(earlier.get(&attempt.resource));
            is_member
                && test.holds_for(self.evidence.quota)
                && limit.is_some_and(|((used, hard), earlier)| used >= hard.min(*earlier))
        };
        let mut probes = test.probes.clone();
        for probe in probes.iter_mut().filter(|each| each.outcome == Outcome::Accepted && !is_forbidden(each)) {
            probe.outcome = Outcome::Inconclusive;
            probe.reason = "It was accepted, but a second count did not show that the quota forbade it.".into();
        }
        Enforcement { spec: test.spec.clone(), ..self.conclude(probes) }
    }

    pub fn used(&self) -> &Amounts {
        &self.used
    }

    pub fn conclude(&self, mut probes: Vec<Attempt>) -> Enforcement {
        order::sort_by_key(&mut probes, |each| (each.outcome, each.project.clone()));
        let projects = |outcome| {
            Vec::from_iter(
                probes
                    .iter()
                    .filter(|each| each.outcome == outcome)
                    .map(|each| &*each.project)
                    .collect::<BTreeSet<&str>>(),
            )
        };
        let (accepting, refusing) = (projects(Outcome::Accepted), projects(Outcome::Refused));
        let limited: Vec<&str> =
            self.sample.iter().filter(|each| each.is_quota_enforced()).map(|each| &*each.meta.name).collect();
        let is_open = |each: &&Attempt| limited.contains(&&*each.project) && !refusing.contains(&&*each.project);
        // A probe that was accepted, and could not be confirmed, rules out an all-clear.
        let open = probes
            .iter()
            .find(|each| each.outcome == Outcome::Inconclusive && each.answer.is_success())
            .or_else(|| probes.iter().find(is_open));
        let untested: Vec<Untested> = (self.untested.iter())
            .filter(|(resource, _)| probes.iter().all(|each| each.resource != **resource))
            .map(|(resource, reason)| Untested { resource: resource.clone(), reason: reason.clone() })
            .collect();
        let unsettled = super::unsettled(&probes);
        let (verdict, reason) = match open {
            _ if !accepting.is_empty() => (
                Verdict::NotEnforced,
                format!("The server accepted what the quota forbids, in {}.", listed(&accepting)),
            ),
            _ if self.sample.is_empty() => (Verdict::Inconclusive, "It selects no project that could be tried.".into()),
            _ if limited.is_empty() => {
                (Verdict::Inconclusive, "OpenShift never enforces cluster quotas in any of its projects.".into())
            }
            Some(open) if refusing.is_empty() => {
                (Verdict::Inconclusive, format!("In {}: {}", open.project, open.reason))
            }
            Some(open) => (
                Verdict::Inconclusive,
                format!(
                    "It refused in {} of {}. In {}: {}",
                    count(refusing.len()),
                    counted(limited.len(), "project"),
                    open.project,
                    open.reason
                ),
            ),
            None if !limited.iter().all(|name| refusing.contains(name)) => {
                let why =
                    untested.iter().map(|each| format!(" {}: {}", each.resource, each.reason)).collect::<String>();
                (
                    Verdict::Inconclusive,
                    if why.is_empty() {
                        "It sets no limit.".into()
                    } else {
                        format!("No probe can pass any of its limits.{why}")
                    },
                )
            }
            None => {
                let but = if unsettled.is_empty() {
                    String::new()
                } else {
                    format!(" The probes of {} were inconclusive.", listed(&Vec::from_iter(unsettled)))
                };
                (
                    Verdict::Enforced,
                    format!(
                        "It refused the smallest thing that it forbids, in {}.{but}",
                        counted(limited.len(), "project")
                    ),
                )
            }
        };
        let (time, spec) = (clock::format(self.evidence.now).unwrap_or_default(), spec_in_words(self.evidence.quota));
        Enforcement { verdict, reason, time, spec, sample: self.sample_in_words(), probes, untested }
    }

    fn sample_in_words(&self) -> String {
        let Evidence { members, only_seen, .. } = self.evidence;
        let names = |is_meant: fn(&Project) -> bool| {
            Some(members.iter().filter(|each| is_meant(each)).map(|each| &*each.meta.name).collect::<Vec<_>>())
                .filter(|names| !names.is_empty())
        };
        let open = names(|each| each.meta.deleted.is_none()).map_or(0, |names| names.len());
        let sentences = [
            (self.sample.len() < open).then(|| format!("The sample is {} of its {}, with those first that its status has missed.", count(self.sample.len()), counted(open, "project"))),
            only_seen.map(|_| "Only the projects that can be seen were tried and counted. The others’ usage is taken from the status.".into()),
            names(|each| each.meta.deleted.is_some()).map(|names| format!("Left out, since they are Terminating: {}.", listed(&names))),
            names(|each| !each.is_quota_enforced()).map(|names| format!("OpenShift never enforces in {}, where a probe is expected to be accepted.", listed(&names))),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// Why something other than a quota refused a probe.
fn other_cause(Reply { code, message }: &Reply) -> &'static str {
    let has = |words: &[&str]| words.iter().any(|word| message.contains(word));
    match code {
        Some(403) if has(&["cannot create resource"]) => "You have no right to create it there.",
        Some(403) if has(&[" usage per ", " request ratio per "]) => "A LimitRange answered first.",
        Some(403) if has(&["violates PodSecurity", "security context constraint"]) => "Pod security answered first.",
        Some(400..500) => "Something other than a quota refused it first.",
        Some(_) => "The server failed.",
        None => "No answer came.",
    }
}
