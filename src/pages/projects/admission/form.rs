//! The question: a pod's size or a workload, and a number of replicas.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use leptos::prelude::*;
use model::admission::{Allowance, Rollout, typed};
use model::gap::Gap;
use model::meta::downcast_all;
use model::pod::{Pod, Side};
use model::resource::{Resource, WORKLOADS};
use model::tally::{CPU, MEMORY};
use model::text::Text;
use model::usage::{Counter, Need, Needs};
use model::workload::{ROLLING, Workload};

use crate::features::console::Console;
use crate::platform::reactive::{derived, keyed};
use crate::widgets::field::{checkbox, menu, text_field};
use crate::widgets::text::legible;

type Figure = (Side, String);
type Choice = (Resource, Arc<Workload>);

#[derive(Clone, Copy)]
pub struct Form {
    console: Console,
    over: Memo<Vec<Allowance>>,
    workloads: Memo<Vec<Choice>>,
    /// The address's, as `KIND/NAME`.
    pub picked: Memo<String>,
    workload: Memo<Option<Choice>>,
    figures: Memo<BTreeMap<Figure, String>>,
    /// Until one is typed, the workload's own number stands.
    replicas: Memo<Option<String>>,
    priority_class: RwSignal<String>,
    has_deadline: RwSignal<bool>,
    replaces: RwSignal<bool>,
    /// Absent while the form is empty or has an error.
    pub rollout: Memo<Option<Rollout>>,
    /// Why the picked workload cannot be judged.
    pub gap: Memo<Option<Gap>>,
}

fn id((kind, workload): &Choice) -> String {
    format!("{}/{}", kind.kind, workload.meta.name)
}

fn replicas_text(typed: Option<String>, workload: Option<&Choice>) -> String {
    typed.unwrap_or_else(|| workload.map_or(1, |(_, workload)| workload.wanted).to_string())
}

impl Form {
    pub fn new(
        console @ Console { store, navigation, .. }: Console,
        project: Text,
        over: Memo<Vec<Allowance>>,
    ) -> Self {
        let (project, picked) = (StoredValue::new(project), navigation.part(|route| route.question.workload.clone()));
        let picked_kind = Memo::new(move |_| {
            ROLLING.into_iter().chain(WORKLOADS).find(|kind| picked.read().split('/').next() == Some(kind.kind))
        });
        // The kinds that do not roll are many, and are asked about only through a link.
        let kinds = move || ROLLING.into_iter().chain(picked_kind.get()).collect::<BTreeSet<Resource>>();
        let needs = Memo::new(move |_| {
            kinds()
                .into_iter()
                .map(Need::Listed)
                .chain([Need::Pods])
                .map(|need| (need, [project.get_value()].into()))
                .collect::<Needs>()
        });
        let held = store.inventory(needs.into(), true.into()).current;
        let workloads = Memo::new(move |_| {
            let (held, project) = (held.read(), project.read_value());
            let of_kind = |kind| {
                downcast_all::<Workload>(held.list(kind, &project).unwrap_or_default())
                    .into_iter()
                    .map(move |each| (kind, each))
            };
            kinds().into_iter().flat_map(of_kind).collect::<Vec<Choice>>()
        });
        let workload =
            Memo::new(move |_| picked.with(|picked| workloads.read().iter().find(|each| id(each) == *picked).cloned()));
        let gap = Memo::new(move |_| {
            let held = (!picked.read().is_empty()).then(|| held.get())?;
            let of_lists = picked_kind
                .get()
                .map(Need::Listed)
                .into_iter()
                .chain([Need::Pods])
                .filter_map(|need| held.gaps.get(&need).cloned())
                .max();
            of_lists
                .or_else(|| workload.read().is_none().then(|| Gap::Skipped("The project has no such workload.".into())))
        });
        let figures = navigation.part(|route| route.question.pod_size.clone());
        let replicas = navigation.part(|route| route.question.replicas.clone());
        let (priority_class, has_deadline, replaces) =
            (RwSignal::new(String::new()), RwSignal::new(false), RwSignal::new(true));
        let rollout = derived(move || {
            let (picked, held, workload) = (picked.get(), held.get(), workload.get());
            let count = typed::replicas(&replicas_text(replicas.get(), workload.as_ref())).ok()?;
            if !picked.is_empty() {
                let (kind, workload) = workload?;
                return Rollout::of(
                    kind,
                    &workload,
                    held.projects.get(&project.get_value())?.pods.as_ref()?,
                    count,
                    replaces.get(),
                );
            }
            let (figures, mut stated) = (figures.read(), Vec::new());
            for ((side, name), text) in figures.iter() {
                stated.extend(typed::amount(name, text).ok()?.map(|amount| (*side, name.as_str(), amount)));
            }
            let pod = Pod {
                size: typed::size(&stated).into(),
                priority_class: priority_class.read().trim().into(),
                has_deadline: has_deadline.get(),
                ..Pod::default()
            };
            (!figures.is_empty() || replicas.read().is_some()).then(|| Rollout::adding(pod, count))
        });
        Self {
            console,
            over,
            workloads,
            picked,
            workload,
            figures,
            replicas,
            priority_class,
            has_deadline,
            replaces,
            rollout,
            gap,
        }
    }

    pub fn view(self) -> AnyView {
        let choices = move || {
            let mut ids: BTreeSet<String> = self.workloads.read().iter().map(id).collect();
            ids.extend(Some(self.picked.get()).filter(|picked| !picked.is_empty()));
            [(String::new(), "A pod of this size".into())]
                .into_iter()
                .chain(ids.into_iter().map(|id| (id.clone(), legible(&id))))
                .collect()
        };
        let navigation = self.console.navigation;
        let pick = move |workload| {
            navigation.adjust(|route| (route.question.workload, route.question.replicas) = (workload, None))
        };
        let type_replicas = move |text| navigation.adjust(|route| route.question.replicas = Some(text));
        let replicas = Signal::derive(move || replicas_text(self.replicas.get(), self.workload.read().as_ref()));
        let error = Signal::derive(move || typed::replicas(&replicas.read()).err());
        let rest = move |(is_picked, can_roll)| match (is_picked, can_roll) {
            (false, _) => self.size_fields(),
            (true, true) => {
                checkbox("Replace its pods in a rollout", "Without this, it is only scaled.", self.replaces)
            }
            (true, false) => ().into_any(),
        };
        let can_roll = move || {
            self.workload.read().as_ref().is_some_and(|(kind, it)| ROLLING.contains(kind) && !it.is_rolling(*kind))
        };
        view! {
            <div class="field-grid">
                <label class="field">
                    <span>"Workload"</span>
                    {menu("Workload".into(), Memo::new(move |_| choices()).into(), self.picked.into(), pick)}
                </label>
                <div>{text_field("Replicas", replicas, error, type_replicas)}</div>
            </div>
            {keyed(move || Some((!self.picked.read().is_empty(), can_roll())), rest)}
        }
        .into_any()
    }

    /// CPU and memory, and whatever else a quota over the project limits or is scoped by.
    fn size_fields(self) -> AnyView {
        let figures = Memo::new(move |_| {
            let usual = [CPU, MEMORY]
                .into_iter()
                .flat_map(|name| [Side::Requests, Side::Limits].map(|side| (side, name.to_owned())));
            let over = self.over.read();
            let others = over.iter().flat_map(Allowance::pod_limits).filter_map(|(_, counter, _)| match counter {
                Counter::PodCost(side, name) if counter.demand().is_none() => Some((side, name.to_owned())),
                _ => None,
            });
            usual
                .chain(
                    others
                        .chain(
                            self.figures.read().keys().filter(|(_, name)| ![CPU, MEMORY].contains(&&**name)).cloned(),
                        )
                        .collect::<BTreeSet<Figure>>(),
                )
                .collect::<Vec<Figure>>()
        });
        let field = move |figure: Figure| {
            let noun = match &*figure.1 {
                CPU => "CPU".into(),
                MEMORY => "Memory".into(),
                other => legible(other),
            };
            let label = format!("{noun} {}", if figure.0 == Side::Requests { "request" } else { "limit" });
            let figure = StoredValue::new(figure);
            let text =
                Signal::derive(move || self.figures.read().get(&figure.read_value()).cloned().unwrap_or_default());
            let error = Signal::derive(move || typed::amount(&figure.read_value().1, &text.read()).err());
            let type_it = move |text| {
                self.console.navigation.adjust(|route| _ = route.question.pod_size.insert(figure.get_value(), text))
            };
            view! { <div>{text_field(&label, text, error, type_it)}</div> }
        };
        let is_scoped = move |names: &[&str]| {
            self.over
                .read()
                .iter()
                .flat_map(|each| &each.scopes)
                .any(|scope| names.contains(&&*scope.name))
                .then_some(())
        };
        let class = move |()| {
            text_field("Priority class", self.priority_class.into(), Signal::stored(None), move |text| {
                self.priority_class.set(text)
            })
        };
        let deadline =
            move |()| checkbox("It has activeDeadlineSeconds", "A quota’s scope depends on it.", self.has_deadline);
        view! {
            <div class="field-grid"><For each=move || figures.get() key=Figure::clone children=field /></div>
            {keyed(move || is_scoped(&["PriorityClass"]), class)}
            {keyed(move || is_scoped(&["Terminating", "NotTerminating"]), deadline)}
        }
        .into_any()
    }
}
