//! What blocks a drain, what stays, and where the rest can go.

use std::sync::Arc;

use leptos::prelude::*;
use model::drain::{Budget, Choice, Destination, Drain};
use model::fit::World;
use model::gap::Gap;
use model::impact::{Consequence, Severity};
use model::object::{Kind, Target};
use model::pod::Pod;
use model::text::{count, counted};

use crate::features::pods::{detail_gaps, gap_notice, pod_cell};
use crate::features::review::{Review, object_links};
use crate::platform::reactive::{derived, keyed};
use crate::store::Store;
use crate::widgets::message::{Tone, notice};
use crate::widgets::table::{Cell, fixed_table};
use crate::widgets::text::{code, legible};

const BUDGETS_SHOWN: usize = 20;

#[derive(Clone, Copy)]
pub struct Outlook {
    world: Memo<Result<World, Gap>>,
    drain: Memo<Result<Arc<Drain>, Gap>>,
    destinations: Memo<Vec<(Arc<Pod>, Destination)>>,
    quota_gap: Memo<Option<Gap>>,
}

fn targets<'a>(pods: impl IntoIterator<Item = &'a Arc<Pod>>) -> Vec<Target> {
    pods.into_iter().map(|pod| Target::of(Kind::Pod, &pod.meta)).collect()
}

impl Outlook {
    pub fn new(store: Store, world: Memo<Result<World, Gap>>, drain: Memo<Result<Arc<Drain>, Gap>>) -> Self {
        let destinations = derived(move || match (&*world.read(), &*drain.read()) {
            (Ok(world), Ok(drain)) => drain.destinations(world, &store.quotas.objects.read()),
            _ => Vec::new(),
        });
        let quota_gap = Memo::new(move |_| store.quotas_gap());
        Self { world, drain, destinations, quota_gap }
    }

    fn pods(self, pick: impl Fn(&Drain) -> Vec<Target> + Send + Sync + 'static) -> Memo<Vec<Target>> {
        Memo::new(move |_| self.drain.read().as_ref().map(|drain| pick(drain)).unwrap_or_default())
    }

    fn over_quota(self) -> Vec<Target> {
        targets(
            self.destinations
                .read()
                .iter()
                .filter(|(_, to)| matches!(to, Destination::OverQuota(_)))
                .map(|(pod, _)| pod),
        )
    }

    fn returning(self) -> Vec<Target> {
        targets(self.destinations.read().iter().filter(|(_, to)| *to == Destination::MayReturn).map(|(pod, _)| pod))
    }

    fn homeless(self) -> Vec<Target> {
        let is_homeless = |to: &Destination| matches!(to, Destination::NotFound | Destination::Refused(_));
        targets(self.destinations.read().iter().filter(|(_, to)| is_homeless(to)).map(|(pod, _)| pod))
    }

    /// What the drain destroys for good, or leaves without a node.
    pub fn danger(self) -> Option<Consequence> {
        let has_failed =
            self.world.read().as_ref().is_ok_and(|world| world.inventory.gaps.values().any(Gap::is_failure))
                || self.quota_gap.read().iter().any(Gap::is_failure);
        let drain = self.drain.get().ok()?;
        let [unmanaged, with_data] =
            [Choice::Force, Choice::DeleteEmptyDirData].map(|choice| targets(drain.concerned_by(choice)));
        let harms = [
            (self.homeless(), "with no placement found"),
            (self.over_quota(), "that a quota may not let back in"),
            (self.returning(), "that may come back, tolerating the cordon"),
            (unmanaged, "that nothing will replace"),
            (with_data, "whose local data will be lost"),
        ];
        let lines = harms
            .iter()
            .filter(|(pods, _)| !pods.is_empty())
            .map(|(pods, harm)| format!("{} {harm}.", counted(pods.len(), "pod")));
        let detail = lines
            .chain(has_failed.then(|| "Some budgets, quotas or templates could not be read.".into()))
            .reduce(|all, next| all + " " + &next)?;
        let title = format!("{} will be evicted", counted(drain.evicted.len(), "pod"));
        Some(Consequence::new(Severity::Danger, title, detail, harms.into_iter().flat_map(|(pods, _)| pods).collect()))
    }

    pub fn view(self, choices: RwSignal<Vec<Choice>>, review: Review) -> AnyView {
        let (staying, terminating) =
            (self.pods(|drain| targets(&drain.staying)), self.pods(|drain| targets(&drain.terminating)));
        let terminating = move || {
            let (pods, why) = (
                terminating.get(),
                "A pod stays until its node’s kubelet confirms its end, and its finalizers are gone.",
            );
            (!pods.is_empty()).then(|| {
                notice(
                    Tone::Quiet,
                    format!("Terminating: {}", counted(pods.len(), "pod")),
                    view! { <p>{why}</p> {object_links(pods)} },
                )
            })
        };
        let troubles = Memo::new(move |_| (self.homeless().len(), self.over_quota().len()));
        let troubles = move || {
            let tell = |pods, title: &str, body: &'static str| {
                (pods > 0).then(|| notice(Tone::Bad, format!("{title} {}", counted(pods, "pod")), body))
            };
            let (homeless, over_quota) = troubles.get();
            (
                tell(homeless, "No placement found for", "Their replacements would stay Pending, or be refused."),
                tell(
                    over_quota,
                    "A quota may refuse to replace",
                    "Not all that are evicted can come back. Each row says why.",
                ),
            )
        };
        let lines = Memo::new(move |_| {
            self.destinations
                .read()
                .iter()
                .map(|(pod, to)| vec![pod_cell(pod), destination_cell(to)])
                .collect::<Vec<_>>()
        });
        let table = move |()| {
            view! {
                <h3>{move || format!("Where the {} can go", counted(lines.read().len(), "pod"))}</h3>
                {troubles}
                {fixed_table("Pods to evict", lines.into(), &[("Pod", 150, 1), ("Can go to", 150, 1)], "Can go to")}
                <p class="hint">"This is one arrangement that fits, largest pod first. The scheduler may choose another."</p>
            }
            .into_any()
        };

        view! {
            <fieldset aria-label="Choices" disabled=move || review.is_running()>
                {Choice::ALL.map(|choice| self.choice(choice, choices))}
            </fieldset>
            {terminating}
            {move || self.holdups()}
            {move || self.world.read().as_ref().ok().map(|world| detail_gaps(&world.inventory))}
            {move || self.quota_gap.get().map(|gap| gap_notice("The quotas", &gap))}
            {keyed(move || (!lines.read().is_empty()).then_some(()), table)}
            {move || Some(staying.get()).filter(|pods| !pods.is_empty()).map(|pods| {
                view! { <h3>{format!("What stays: {}", counted(pods.len(), "DaemonSet or mirror pod"))}</h3> {object_links(pods)} }
            })}
        }
        .into_any()
    }

    fn choice(self, choice: Choice, choices: RwSignal<Vec<Choice>>) -> AnyView {
        let (label, what) = match choice {
            Choice::IgnoreDaemonSets => ("Leave DaemonSet pods where they are", "run by a DaemonSet"),
            Choice::Force => ("Evict pods that nothing will replace", "with no controller"),
            Choice::DeleteEmptyDirData => ("Delete local data", "with local data in emptyDir"),
        };
        let pods = self.pods(move |drain| targets(drain.concerned_by(choice)));
        let is_made = move || choices.read().contains(&choice);
        let toggle = move |event| {
            choices.write().retain(|each| *each != choice);
            choices.write().extend(event_target_checked(&event).then_some(choice));
        };
        let concerned = move || {
            let (pods, tone, outcome) = if is_made() {
                (pods.get(), Tone::Quiet, "Allowed")
            } else {
                (pods.get(), Tone::Warn, "Blocks the drain")
            };
            let text = format!("{outcome}: {} {what}", counted(pods.len(), "pod"));
            (!pods.is_empty()).then(|| view! { <div class="under-radio">{crate::widgets::message::status(tone, text)} {(choice != Choice::IgnoreDaemonSets).then(|| object_links(pods))}</div> })
        };
        view! {
            <div class="choice">
                <label><input type="checkbox" prop:checked=is_made on:change=toggle /> {label} " " {code(choice.flag())}</label>
                {concerned}
            </div>
        }
        .into_any()
    }

    fn holdups(self) -> Option<AnyView> {
        let (world, drain) = (self.world.read(), self.drain.read());
        let holdups = drain.as_ref().ok()?.holdups(&world.as_ref().ok()?.inventory);
        let budget = |(budget, pods): &(Arc<Budget>, Vec<Arc<Pod>>)| {
            let name = legible(&format!("{}/{}", budget.meta.namespace, budget.meta.name));
            let title = format!(
                "The budget {name} allows {} of the {} needed",
                count(budget.allowed),
                counted(pods.len(), "eviction")
            );
            let (tone, outcome) = match budget.never_allows() {
                true => (
                    Tone::Bad,
                    "It allows none even with all its pods healthy, so the drain waits until the budget or the workload is changed.",
                ),
                false => (Tone::Warn, "The drain waits for replacements to become ready."),
            };
            notice(tone, title, view! { <p>{outcome}</p> {object_links(targets(pods))} })
        };
        let more = holdups.budgets.len().saturating_sub(BUDGETS_SHOWN);
        let doubly = (!holdups.doubly_covered.is_empty()).then(|| {
            let title = format!("Two budgets cover {}", counted(holdups.doubly_covered.len(), "pod"));
            notice(Tone::Bad, title, view! { <p>"The server refuses to evict such a pod."</p> {object_links(targets(&holdups.doubly_covered))} })
        });
        let more = (more > 0).then(|| view! { <p>{format!("And {}.", counted(more, "more budget"))}</p> });
        Some((doubly, holdups.budgets.iter().take(BUDGETS_SHOWN).map(budget).collect_view(), more).into_any())
    }
}

fn destination_cell(destination: &Destination) -> Cell {
    match destination {
        Destination::Node(name) => Cell::Status(Tone::Good, name.to_string()),
        Destination::NotSure => Cell::Status(Tone::Quiet, "Not fully checked".into()),
        Destination::NotFound => Cell::Status(Tone::Bad, "No placement found".into()),
        Destination::Refused(reason) => Cell::Status(Tone::Bad, format!("Refused: {reason}")),
        Destination::OverQuota(reason) => Cell::Status(Tone::Bad, reason.clone()),
        Destination::MayReturn => Cell::Status(Tone::Warn, "May come back: it tolerates the cordon".into()),
        Destination::NotReplaced => Cell::Status(Tone::Quiet, "Not replaced".into()),
    }
}
