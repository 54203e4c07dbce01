//! The readers whose objects have types of their own: workloads, volumes, quotas and projects.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::table::{
    self, AFFINITY, BINDINGS, DAEMON, Effect, PLACEMENT, POLICIES, QUOTA, ReaderKind, Source, WORKLOAD,
};
use super::{Reader, Readers, Reading, Selecting, Spot, SpotForm};
use crate::fit::{RuntimeClass, Volume};
use crate::impact::Cluster;
use crate::meta::{DynObject, FromDyn, Meta, Pairs, Space};
use crate::placement::{Origin, Rule, governing};
use crate::pod::{NodeSelection, NodeTerm, PeerRules};
use crate::resource::DAEMON_SETS;
use crate::selector::{Condition, Selector, Test};
use crate::workload::Workload;

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

fn term(conditions: Vec<Condition>) -> NodeTerm {
    NodeTerm { labels: Selector::new(conditions), name: Vec::new() }
}

fn exact(labels: &Pairs) -> Vec<Condition> {
    labels.iter().map(|(key, value)| Condition::equals(Space::Label, key, value)).collect()
}

fn spot(condition: &Condition, pointer: String, form: SpotForm) -> Spot {
    Spot { condition: condition.clone(), pointer: pointer.into(), form }
}

/// `map` and `affinity` are the JSON pointers of its two halves.
fn of_selection(effect: &'static Effect, selection: &NodeSelection, map: &str, affinity: &str) -> Reading {
    let labels = exact(&selection.labels);
    let mut spots: Vec<Spot> = labels.iter().map(|each| spot(each, map.into(), SpotForm::Pair)).collect();
    let Some(terms) = &selection.affinity else { return Reading { spots, ..Reading::new(effect, vec![term(labels)]) } };
    for (at, own) in terms.iter().enumerate() {
        let conditions = own.labels.conditions().iter().enumerate();
        spots.extend(conditions.map(|(nth, each)| {
            spot(each, format!("{affinity}/nodeSelectorTerms/{at}/matchExpressions/{nth}"), SpotForm::Expression)
        }));
    }
    let stated = terms.iter().filter(|own| !(own.labels.conditions().is_empty() && own.name.is_empty()));
    let joined =
        stated.map(|own| NodeTerm { name: own.name.clone(), ..term([&labels, own.labels.conditions()].concat()) });
    Reading { spots, ..Reading::new(effect, joined.collect()) }
}

fn of_peers(peers: &PeerRules, spec: &str) -> Vec<Reading> {
    let halves = [("podAffinity", &peers.affinity), ("podAntiAffinity", &peers.anti_affinity)];
    let terms =
        halves.into_iter().flat_map(|(half, terms)| terms.iter().enumerate().map(move |(at, own)| (half, at, own)));
    let reading = |(half, at, own): (&str, usize, &crate::pod::AffinityTerm)| {
        let (conditions, pointer) = (
            own.namespace_selector.as_ref()?.conditions(),
            format!("{spec}/affinity/{half}/{REQUIRED}/{at}/namespaceSelector"),
        );
        let (pairs, others): (Vec<&Condition>, Vec<&Condition>) =
            conditions.iter().partition(|each| matches!(each.test, Test::Equals(_)));
        let form = SpotForm::MatchLabel { has_expressions: !others.is_empty() };
        let expressions = others
            .iter()
            .enumerate()
            .map(|(nth, each)| spot(each, format!("{pointer}/matchExpressions/{nth}"), SpotForm::Expression));
        let spots = pairs.iter().map(|each| spot(each, pointer.clone(), form)).chain(expressions).collect();
        let by_name = (!own.namespaces.is_empty())
            .then(|| NodeTerm { name: vec![Test::In(own.namespaces.clone())], ..term(Vec::new()) });
        Some(Reading {
            spots,
            ..Reading::new(&AFFINITY, [term(conditions.to_vec())].into_iter().chain(by_name).collect())
        })
    };
    let grouping = |key: &crate::text::Text| {
        Reading::new(
            &table::TOPOLOGY,
            vec![term(vec![Condition { space: Space::Label, key: key.clone(), test: Test::Exists }])],
        )
    };
    terms.filter_map(reading).chain(peers.topology_keys().map(grouping)).collect()
}

impl ReaderKind {
    /// Workloads with the same rules share their readings.
    pub fn readers(&'static self, objects: &[DynObject]) -> Vec<Reader> {
        let mut shared: FxHashMap<_, Arc<[Reading]>> = FxHashMap::default();
        let mut readings = |object: DynObject| match self.source {
            Source::Paths(..) => Some(Selecting::from_dyn(object)?.readings.clone()),
            Source::Template(spec) => {
                let workload = Workload::from_dyn(object).filter(|workload| !workload.is_finished)?;
                let pod = workload.template.as_ref()?;
                let peers = pod.peers.as_ref();
                let compile = || {
                    let effect = if self.resource == DAEMON_SETS { &DAEMON } else { &WORKLOAD };
                    let own = of_selection(
                        effect,
                        &pod.selection,
                        &format!("{spec}/nodeSelector"),
                        &format!("{spec}/affinity/nodeAffinity/{REQUIRED}"),
                    );
                    [own].into_iter().chain(peers.into_iter().flat_map(|peers| of_peers(peers, spec))).collect()
                };
                Some(
                    shared.entry((Arc::as_ptr(&pod.selection), peers.map(Arc::as_ptr))).or_insert_with(compile).clone(),
                )
            }
            Source::Own(effect) => {
                let class = || {
                    Some(NodeSelection {
                        labels: RuntimeClass::from_dyn(object.clone())?.node_selector.clone(),
                        affinity: None,
                    })
                };
                let selection = Volume::from_dyn(object.clone()).map(|volume| volume.reach.clone()).or_else(class)?;
                Some(
                    [of_selection(effect, &selection, "/scheduling/nodeSelector", "/spec/nodeAffinity/required")]
                        .into(),
                )
            }
        };
        objects
            .iter()
            .filter_map(|object| {
                Some(Reader { kind: self, readings: readings(object.clone())?, object: object.clone() })
            })
            .collect()
    }
}

impl Readers {
    /// An admission policy selects nothing by itself. Each of its bindings selects what both of them do.
    pub fn with_policies_bound(mut self) -> Self {
        let policies = self
            .by_kind
            .extract_if(.., |(kind, _)| kind.resource.name == POLICIES)
            .next()
            .map(|(_, all)| all)
            .unwrap_or_default();
        let bind = |binding: &Reader| {
            let own = binding.object_as::<Selecting>()?;
            let name = own.facts.pointer("/spec/policyName")?.as_str()?;
            let (policy, reading) =
                (policies.iter().find(|policy| &*policy.meta().name == name)?.readings.first()?, own.readings.first()?);
            let terms = vec![term(reading.conditions().chain(policy.conditions()).cloned().collect())];
            Some(Reader { readings: [Reading { terms, ..reading.clone() }].into(), ..binding.clone() })
        };
        for (_, bindings) in self.by_kind.iter_mut().filter(|(kind, _)| kind.resource.name == BINDINGS) {
            *bindings =
                Arc::new(bindings.iter().map(|binding| bind(binding).unwrap_or_else(|| binding.clone())).collect());
        }
        self
    }
}

/// The quotas, the projects that have a node selector of their own, and the default one.
pub fn own_readers(cluster: &Cluster) -> Vec<(&'static ReaderKind, Arc<Vec<Reader>>)> {
    let placing = |origin, text: &str| match Rule::parse(origin, Some(text)) {
        Rule::Labels(labels) => Some(Arc::<[Reading]>::from([Reading::new(&PLACEMENT, vec![term(exact(&labels))])])),
        _ => None,
    };
    let quotas = cluster.quotas.iter().flat_map(|all| all.iter()).map(|quota| {
        let terms = vec![NodeTerm { labels: Selector::clone(&quota.selector), name: Vec::new() }];
        Reader { kind: &table::QUOTAS, object: quota.clone(), readings: [Reading::new(&QUOTA, terms)].into() }
    });
    let mut shared = FxHashMap::default();
    let projects = cluster.projects.iter().flat_map(|all| all.iter()).filter_map(|project| {
        let (origin, text) = governing(&project.meta, None);
        let text = text?;
        let readings = shared.entry((origin, text)).or_insert_with(|| placing(origin, text)).clone()?;
        Some(Reader { kind: &table::PROJECTS, object: project.clone(), readings })
    });
    let default = cluster.default_node_selector.as_ref().and_then(|text| placing(Origin::Default, text));
    let default = default.map(|readings| Reader {
        kind: &table::DEFAULT,
        object: Arc::new(Meta { name: "cluster".into(), ..Meta::default() }),
        readings,
    });
    vec![
        (&table::QUOTAS, Arc::new(quotas.collect())),
        (&table::DEFAULT, Arc::new(default.into_iter().collect())),
        (&table::PROJECTS, Arc::new(projects.collect())),
    ]
}
