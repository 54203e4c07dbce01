//! What a change does to pods: which could not be placed again, and which that are Pending now can be.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::focus::Focus;
use super::{Assessment, Cluster, Consequence, Impact, Severity, subject};
use crate::admission::Readmission;
use crate::fit::{Occupancy, Scene, World};
use crate::gap::Gap;
use crate::object::{Kind, Target};
use crate::pod::Pod;

use crate::text::{Text, counted, listed};
use crate::usage::{Inventory, Need, Needs};

/// Follows "the effect on".
pub const WEIGHED: &str = "running and Pending pods";

const READMITTED: &str = "the quotas over pods that would have to move";

/// One step, and the pods that it may bear on.
struct Step {
    number: Option<usize>,
    before: World,
    after: World,
    focus: Focus,
    running: Vec<Arc<Pod>>,
    pending: Vec<Arc<Pod>>,
}

/// A plan, set against the pods. It says what else must be read, and then what would become of them.
#[derive(Default)]
pub struct Weighing {
    steps: Vec<Step>,
    /// What could not be checked, and why.
    gap: Option<(&'static str, Gap)>,
    is_due: bool,
}

impl Cluster {
    pub fn world(&self, occupancy: &Arc<Occupancy>) -> Option<World> {
        let (nodes, projects, default_node_selector) =
            (self.nodes.clone()?, self.projects.clone()?, self.default_node_selector.clone());
        Some(World { nodes, projects, default_node_selector, occupancy: occupancy.clone(), inventory: Arc::default() })
    }
}

impl Impact {
    fn focuses(&self) -> impl Iterator<Item = (usize, &super::Transition, Focus)> {
        let steps = self.transitions.iter().zip(self.plan.steps()).enumerate();
        steps.filter_map(|(at, (transition, change))| Some((at, transition, Focus::of(transition, change)?)))
    }

    pub fn bears_on_pods(&self) -> bool {
        self.focuses().next().is_some()
    }

    /// The least that tells something, where all the pods are not at hand.
    pub fn nearest_pods(&self) -> Needs {
        let mut needs = Needs::new();
        self.focuses().for_each(|(.., focus)| focus.add_needs(&mut needs));
        needs
    }

    /// `nearest` is what met `nearest_pods`, and is used only without `all`.
    pub fn weigh(&self, all: &Result<Arc<Occupancy>, Gap>, nearest: &Inventory) -> Weighing {
        let (occupancy, gap) = match (all, nearest.gap()) {
            _ if !self.bears_on_pods() => return Weighing::default(),
            (Ok(all), _) => (Some(all.clone()), None),
            (Err(_), Some(gap)) => (None, Some((WEIGHED, gap))),
            (Err(gap), None) => match Occupancy::of_some(nearest) {
                Some(some) => (Some(Arc::new(some)), Some(("room for pods, and on pods elsewhere", gap.clone()))),
                None => (None, Some((WEIGHED, gap.clone()))),
            },
        };
        let step = |(at, transition, focus): (usize, &super::Transition, Focus)| {
            let (before, after) =
                (transition.before.world(occupancy.as_ref()?)?, transition.after.world(occupancy.as_ref()?)?);
            let pending = before
                .occupancy
                .unscheduled
                .iter()
                .filter(|pod| focus.may_open_a_node() || focus.projects.contains(&pod.meta.namespace));
            let pending = pending.filter(|_| before.occupancy.is_whole).cloned().collect();
            Some(Step { number: self.step_number(at), running: focus.pods(&before), pending, before, after, focus })
        };
        Weighing { steps: self.focuses().filter_map(step).collect(), gap, is_due: true }
    }
}

impl Weighing {
    pub fn needs(&self) -> Needs {
        let pods = self.steps.iter().flat_map(|step| step.running.iter().chain(&step.pending));
        Readmission::needs(pods)
    }

    /// `quotas` gives a cluster with its quotas read. It is called only if some pod would have to move.
    pub fn add_to(&self, assessment: &mut Assessment, details: &Arc<Inventory>, quotas: &dyn Fn() -> Cluster) {
        if !self.is_due {
            return;
        }
        let (what, gap) = self.gap.clone().map_or((WEIGHED, None), |(what, gap)| (what, Some(gap)));
        assessment.record(what, gap);
        if let Some((_, gap)) =
            details.gaps.iter().filter(|(need, _)| **need != Need::LocalQuotas).max_by_key(|it| it.1)
        {
            assessment.record("pods’ templates and volumes", Some(gap.clone()));
        }
        if details.gaps.get(&Need::LocalQuotas) == Some(&Gap::Loading) {
            assessment.record(READMITTED, Some(Gap::Loading));
        }
        for step in self.steps.iter().filter(|_| !details.is_loading()) {
            let with_details = |world: &World| World { inventory: details.clone(), ..world.clone() };
            let found = step.assess(&with_details(&step.before), &with_details(&step.after), quotas, assessment);
            assessment.consequences.extend(super::numbered(found, step.number));
        }
        assessment.sort();
    }
}

fn about(pods: &[Arc<Pod>], severity: Severity, title: String, detail: impl Into<String>) -> Option<Consequence> {
    let targets: Vec<Target> = pods.iter().map(|pod| Target::of(Kind::Pod, &pod.meta)).collect();
    (!pods.is_empty()).then(|| Consequence::new(severity, title, detail, targets))
}

/// Room on a node is of no use to a replacement that a quota keeps out. `moving` has each pod with its replacement.
fn over_quota(
    world: &World,
    moving: &[(Arc<Pod>, Arc<Pod>)],
    quotas: &dyn Fn() -> Cluster,
    assessment: &mut Assessment,
) -> Option<Consequence> {
    let mut owned = moving.iter().filter(|(old, _)| old.controller.is_some()).peekable();
    let cluster = owned.peek().map(|_| quotas())?;
    let of_quotas = cluster.quota_coverage.gap(cluster.gaps.get(&Kind::Quota).cloned());
    if let Some(gap) = of_quotas.max(world.inventory.gaps.get(&Need::LocalQuotas).cloned()) {
        assessment.record(READMITTED, Some(gap));
    }
    let mut readmission = Readmission::new(cluster.known_quotas());
    let (refused, reasons): (Vec<Arc<Pod>>, Vec<String>) =
        owned.filter_map(|(old, new)| Some((old.clone(), readmission.replace(world, old, new).err()?))).unzip();
    let title = format!("A quota may refuse the replacements of {}", counted(refused.len(), "pod"));
    let detail =
        format!("{}. Once evicted or deleted, they may not come back.", reasons.first()?.trim_end_matches('.'));
    about(&refused, Severity::Warning, title, detail)
}

impl Step {
    fn assess(
        &self,
        old: &World,
        new: &World,
        quotas: &dyn Fn() -> Cluster,
        assessment: &mut Assessment,
    ) -> Vec<Consequence> {
        let (mut before, mut after) = (Scene::new(old), Scene::new(new));
        let (mut stranded, mut refused, mut moving) = (Vec::new(), Vec::new(), Vec::new());
        let (mut first_refusal, mut in_doubt) = (None, 0);
        for pod in &self.running {
            let Ok(manifest) = old.manifest_of(pod) else { continue };
            let replacement = new.admit(manifest.clone());
            let found = replacement.as_ref().ok().and_then(|new| after.place_instead(pod, new));
            let found_before = || before.place_instead(pod, old.admit(manifest).ok().as_deref()?);
            let is_concerned =
                self.focus.nodes.contains(&pod.node) || self.focus.projects.contains(&pod.meta.namespace);
            match (replacement, found) {
                (_, Some(at)) if after.node(at).is_some_and(|node| node.meta.name == pod.node) => {}
                (Ok(replacement), Some(_)) if is_concerned => {
                    in_doubt += usize::from(new.is_in_doubt(pod));
                    moving.push((pod.clone(), replacement));
                }
                (_, Some(_)) => {}
                _ if found_before().is_none() => {}
                (Ok(_), None) => stranded.push(pod.clone()),
                (Err(reason), _) => {
                    first_refusal.get_or_insert(format!("For {}, {reason}.", pod.meta.name));
                    refused.push(pod.clone());
                }
            }
        }
        if in_doubt > 0 {
            let reason = "They use another scheduler, devices, or volumes that are not judged. Each pod’s Scheduling tab says which.";
            assessment.record(
                &format!("{} that would have to move", counted(in_doubt, "pod")),
                Some(Gap::Skipped(reason.into())),
            );
        }
        let stays = "They keep running for now, unless a taint evicts them.";
        let again = |pods: &[Arc<Pod>], verb| subject(pods.len(), "pod", verb, verb);
        let found = [
            about(
                &refused,
                Severity::Danger,
                again(&refused, "could not be made again"),
                format!("{stays} The server would refuse their replacements. {}", first_refusal.unwrap_or_default()),
            ),
            about(
                &stranded,
                Severity::Danger,
                again(&stranded, "could not be placed again"),
                format!("{stays} No node would fit their replacements, which would stay Pending."),
            ),
            over_quota(new, &moving, quotas, assessment),
        ];
        let freed = self.freed(&before, &after);
        found.into_iter().chain([self.together(&mut after, moving)]).chain(freed).flatten().collect()
    }

    fn together(&self, after: &mut Scene<'_>, moving: Vec<(Arc<Pod>, Arc<Pod>)>) -> Option<Consequence> {
        let (total, is_whole) = (moving.len(), after.world.occupancy.is_whole);
        let unowned = moving.iter().filter(|(pod, _)| pod.controller.is_none()).count();
        let left: Vec<Arc<Pod>> =
            after.place_together(moving).into_iter().filter(|(_, node)| node.is_none()).map(|(pod, _)| pod).collect();
        if left.is_empty() {
            let title = subject(
                total,
                "pod",
                "would have to move, and fits elsewhere",
                "would have to move, and fit elsewhere together",
            );
            let but = if unowned > 0 {
                format!(" But nothing would replace {} with no controller.", counted(unowned, "pod"))
            } else {
                String::new()
            };
            let detail = format!(
                "They keep running for now, unless a taint evicts them. There is room for their replacements.{but}"
            );
            return (total > 0 && is_whole).then(|| Consequence::new(Severity::Note, title, detail, Vec::new()));
        }
        let projects: BTreeSet<&Text> = left.iter().map(|pod| &pod.meta.namespace).collect();
        // A project's own selector sends every new pod there. A node's pods move only if they are evicted.
        let severity = if projects.iter().any(|name| self.focus.projects.contains(*name)) {
            Severity::Danger
        } else {
            Severity::Warning
        };
        let title = format!(
            "No placement found for {} of {} that would have to move",
            crate::text::count(left.len()),
            counted(total, "pod")
        );
        let projects = listed(&projects.into_iter().map(|name| &**name).collect::<Vec<_>>());
        about(
            &left,
            severity,
            title,
            format!(
                "Each fits by itself, but not together with the others, placed largest first. Those left over are in {projects}."
            ),
        )
    }

    fn freed(&self, before: &Scene<'_>, after: &Scene<'_>) -> [Option<Consequence>; 2] {
        let changed: Vec<usize> = self.focus.nodes.iter().filter_map(|name| after.position(name)).collect();
        let (mut placed, mut remade) = (Vec::new(), Vec::new());
        for pod in &self.pending {
            let check = after.check(pod);
            let is_stuck = || !after.world.is_in_doubt(pod) && before.check(pod).first_fit().is_none();
            let fits_if_remade = || {
                before
                    .world
                    .manifest_of(pod)
                    .and_then(|manifest| after.world.admit(manifest))
                    .is_ok_and(|new| after.check(&new).first_fit().is_some())
            };
            if changed.iter().any(|&at| check.fits(at)) && is_stuck() {
                placed.push(pod.clone());
            } else if self.focus.projects.contains(&pod.meta.namespace) && fits_if_remade() && is_stuck() {
                remade.push(pod.clone());
            }
        }
        let title = |pods: &[Arc<Pod>], rest| format!("{} {rest}", counted(pods.len(), "Pending pod"));
        [
            about(
                &placed,
                Severity::Note,
                title(&placed, "can now be placed"),
                "Each fits by itself, and the scheduler will try it at once.",
            ),
            about(
                &remade,
                Severity::Note,
                title(&remade, "could be placed if made again"),
                "A pod keeps the selector and the tolerations that it was made with, so delete it to get a new one.",
            ),
        ]
    }
}
