//! Renaming or merging a label everywhere, in an order that keeps each project under its quotas and on its nodes.
//!
//! The plan follows from the cluster as it is. So a rename that stopped half way goes on by being planned again.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::change::{Change, Edit, Field, ObjectChange, Plan, Verb, encode_list};
use crate::fit::Occupancy;
use crate::gap::Gap;
use crate::impact::{Cluster, is_read_by_name};
use crate::meta::{Meta, Space};
use crate::object::{Kind, Target};
use crate::placement::{KUBERNETES_KEY, OPENSHIFT_KEY, Origin, Placements, Rule};
use crate::quota::Quota;
use crate::readers::table::QUOTA;
use crate::readers::{Reader, Readers, Reading, Subjects};
use crate::selector::{Condition, Selector, Test};
use crate::text::{Text, counted, listed, quoted};
use crate::validate;

#[derive(Clone, Debug, PartialEq)]
pub struct Rename {
    /// Nodes or projects.
    pub subject: Kind,
    pub key: Text,
    /// With a value, that is what is renamed, and not the key.
    pub value: Option<Text>,
    pub to: Text,
}

#[derive(Clone)]
pub struct Step {
    /// What it does.
    pub action: String,
    /// The key that ends the action's sentence, if one does.
    pub key: Option<Text>,
    pub change: Change,
}

impl Step {
    pub fn title(&self) -> String {
        self.key.as_ref().map_or_else(|| self.action.clone(), |key| format!("{} {key}", self.action))
    }
}

#[derive(Clone, Default)]
pub struct Renaming {
    pub steps: Vec<Step>,
    /// Those that keep the old label, and the readers that they keep it for.
    pub keeping: Vec<Target>,
    pub kept_for: Vec<Reader>,
    /// Whether all that have the old key have the new one, so that a reader may be switched over.
    pub is_ready_for_patches: bool,
    /// How many have the new label and not the old. A patched reader treats them as it does the others.
    pub merged_with: usize,
    /// Why the old key stays everywhere for now.
    pub postponed: Option<String>,
}

impl Renaming {
    pub fn plan(&self) -> Plan {
        self.steps.iter().map(|step| step.change.clone()).collect()
    }

    fn push(&mut self, action: &str, key: Option<&Text>, objects: Vec<ObjectChange>) {
        if !objects.is_empty() {
            self.steps.push(Step { action: action.into(), key: key.cloned(), change: Change { objects } });
        }
    }
}

fn update(kind: Kind, meta: &Meta, field: Field, before: Option<Text>, after: Option<Text>) -> ObjectChange {
    ObjectChange { target: Target::of(kind, meta), verb: Verb::Update, edits: vec![Edit::new(field, before, after)] }
}

fn reselect(quota: &Quota, from: &Selector, to: &Selector) -> Option<ObjectChange> {
    (from != to).then(|| {
        update(Kind::Quota, &quota.meta, Field::Selector, encode_list(from.conditions()), encode_list(to.conditions()))
    })
}

impl Rename {
    /// `readers` are those that the console does not edit, and `scheduler` is the Scheduler `cluster`, if there is one.
    pub fn plan(
        &self,
        cluster: &Cluster,
        scheduler: Option<&Meta>,
        readers: &Readers,
        pods: Result<&Occupancy, Gap>,
    ) -> Result<Renaming, String> {
        let (field, value) = (
            Field::Label(if self.value.is_some() { self.key.clone() } else { self.to.clone() }),
            self.value.as_ref().map(|_| self.to.clone()),
        );
        field
            .validate(self.subject, &value)
            .and(Field::Label(self.key.clone()).validate(self.subject, &None))
            .map_err(|invalid| invalid.0)?;
        validate::key(Space::Label, &self.key).map_err(|invalid| invalid.0)?;
        if *self.value.as_ref().unwrap_or(&self.key) == self.to {
            return Err("That is its name already.".into());
        }
        if self.value.is_none() && is_read_by_name(self.subject, &self.key) {
            return Err("The platform reads this key by its name, so it would mean nothing under another.".into());
        }
        let all: Vec<&Meta> = match self.subject {
            Kind::Node => cluster.nodes.iter().flat_map(|all| all.iter()).map(|node| &node.meta).collect(),
            _ => cluster.projects.iter().flat_map(|all| all.iter()).map(|project| &project.meta).collect(),
        };
        let has_it = |meta: &&Meta| {
            meta.labels.get(&self.key).is_some_and(|own| self.value.as_ref().is_none_or(|value| value == own))
        };
        let (holders, others): (Vec<&Meta>, Vec<&Meta>) = all.into_iter().partition(has_it);
        let (mut renaming, free) = self.set_aside(&holders, readers)?;
        let has_new = |meta: &&&Meta| {
            if self.value.is_some() {
                meta.labels.get(&self.key) == Some(&self.to)
            } else {
                meta.labels.get(&self.to).is_some()
            }
        };
        renaming.merged_with = others.iter().filter(has_new).count();
        renaming.is_ready_for_patches = self.value.is_some() || holders.iter().all(|meta| has_new(&meta));
        let unread: Vec<&str> = readers
            .gaps_over(self.subject)
            .filter(|(kind, _)| kind.selects())
            .map(|(kind, _)| kind.resource.kind)
            .collect();
        let unread = (!unread.is_empty() && !free.is_empty())
            .then(|| format!("These kinds could not be checked, and may select by it: {}.", listed(&unread)));
        match &self.value {
            Some(old) => {
                unread.or_else(|| self.why_pods_need_it(pods).filter(|_| !free.is_empty())).map_or(Ok(()), Err)?;
                self.plan_value(&mut renaming, old, &free, cluster);
            }
            None => {
                renaming.postponed = unread;
                self.plan_key(&mut renaming, &holders, &free, cluster, scheduler, pods)?;
            }
        }
        keeps_everything(cluster, &renaming, [&self.key, &self.to])?;
        Ok(renaming)
    }

    /// Sets aside those on which some reader's match would change with the old label gone, and gives the others.
    fn set_aside<'a>(&self, holders: &[&'a Meta], readers: &Readers) -> Result<(Renaming, Vec<&'a Meta>), String> {
        let relabelled = |meta: &Meta, keeps_old: bool| {
            let mut labels = meta.labels.clone();
            match &self.value {
                Some(_) if keeps_old => {}
                Some(_) => labels.set(&self.key, Some(self.to.clone())),
                None => {
                    labels.set(&self.to, meta.labels.get(&self.key).cloned());
                    labels.set(&self.key, meta.labels.get(&self.key).cloned().filter(|_| keeps_old));
                }
            }
            Meta { name: meta.name.clone(), labels, ..Meta::default() }
        };
        let [with, without] = [true, false]
            .map(|keeps_old| holders.iter().map(|meta| relabelled(meta, keeps_old)).collect::<Vec<Meta>>());
        let (with, without) = (Subjects::new(with.iter()), Subjects::new(without.iter()));
        let (mut renaming, mut kept) = (Renaming::default(), fixedbitset::FixedBitSet::with_capacity(holders.len()));
        let now = Subjects::new(holders.iter().copied());
        for (reader, reading) in
            readers.over(self.subject).filter(|(_, reading)| self.value.is_none() && reading.names(&self.to))
        {
            if let Some(dropped) =
                now.selected_by(reading).difference(&with.selected_by(reading)).next().and_then(|at| holders.get(at))
            {
                return Err(format!(
                    "There is no safe order. With the new key, {} would drop out of {}.",
                    dropped.name,
                    reader.title()
                ));
            }
        }
        for (reader, reading) in readers.over(self.subject).filter(|(_, reading)| reading.names(&self.key)) {
            let differing = &*with.selected_by(reading) ^ &*without.selected_by(reading);
            kept.union_with(&differing);
            let is_new = renaming.kept_for.last().is_none_or(|last| !Arc::ptr_eq(&last.object, &reader.object));
            renaming.kept_for.extend((is_new && !differing.is_clear()).then(|| reader.clone()));
        }
        renaming.keeping =
            kept.ones().filter_map(|at| holders.get(at)).map(|meta| Target::of(self.subject, meta)).collect();
        Ok((renaming, kept.zeroes().filter_map(|at| holders.get(at).copied()).collect()))
    }

    fn plan_key(
        &self,
        renaming: &mut Renaming,
        holders: &[&Meta],
        free: &[&Meta],
        cluster: &Cluster,
        scheduler: Option<&Meta>,
        pods: Result<&Occupancy, Gap>,
    ) -> Result<(), String> {
        let (Self { subject, key, to, .. }, old) = (self, |meta: &Meta| meta.labels.get(&self.key).cloned());
        if let Some(clash) =
            holders.iter().find(|meta| meta.labels.get(to).is_some_and(|new| Some(new) != meta.labels.get(key)))
        {
            return Err(format!(
                "{} has both keys, with different values. Give them the same value there first.",
                clash.name
            ));
        }
        let lacking = holders.iter().filter(|meta| meta.labels.get(to).is_none());
        renaming.push(
            "Add",
            Some(to),
            lacking.map(|meta| update(*subject, meta, Field::Label(to.clone()), None, old(meta))).collect(),
        );
        if *subject == Kind::Node {
            let (projects, default) = self.switch_node_selectors(cluster, scheduler)?;
            renaming.push("Switch the node selectors", None, projects);
            renaming.push("Switch the default node selector", None, default.into_iter().collect());
            let later =
                (!renaming.steps.is_empty()).then(|| "Removing it is a later Apply, once no pod selects by it.".into());
            renaming.postponed = renaming
                .postponed
                .take()
                .or(later)
                .or_else(|| self.why_pods_need_it(pods))
                .filter(|_| !free.is_empty());
        } else {
            let switched = |quota: &Quota| {
                self.map_conditions(&quota.selector, |each| Condition { key: to.clone(), ..each.clone() })
            };
            renaming.push(
                "Switch the quotas’ selectors",
                None,
                quotas(cluster).filter_map(|quota| reselect(quota, &quota.selector, &switched(quota))).collect(),
            );
        }
        let removals = free
            .iter()
            .filter(|_| renaming.postponed.is_none())
            .map(|meta| update(*subject, meta, Field::Label(key.clone()), old(meta), None))
            .collect();
        renaming.push("Remove", Some(key), removals);
        Ok(())
    }

    fn why_pods_need_it(&self, pods: Result<&Occupancy, Gap>) -> Option<String> {
        let reads_it = |pod: &&Arc<crate::pod::Pod>| match (&self.value, pod.selection.labels.get(&self.key)) {
            _ if pod.is_finished() => false,
            (Some(old), Some(wanted)) => old == wanted,
            (Some(_), None) => pod.selection.reads(&self.key),
            (None, _) => {
                pod.selection.reads(&self.key) || pod.peers.as_ref().is_some_and(|peers| peers.reads(&self.key))
            }
        };
        Some(match pods.map(|all| all.pods.iter().filter(reads_it).count()) {
            _ if self.subject != Kind::Node => return None,
            Ok(0) => return None,
            Ok(pods) => format!(
                "It is still in the selector of {}, which a restarting kubelet would stop. Make them again first.",
                counted(pods, "pod")
            ),
            Err(gap) => format!("Whether a pod still selects by it is not known. {gap}"),
        })
    }

    fn switch_node_selectors(
        &self,
        cluster: &Cluster,
        scheduler: Option<&Meta>,
    ) -> Result<(Vec<ObjectChange>, Option<ObjectChange>), String> {
        let switched = |whose: &str, origin, text: &Text| match Rule::parse(origin, Some(text)) {
            Rule::Labels(mut labels) if labels.get(&self.key).is_some() => {
                if labels.get(&self.to).is_some_and(|new| Some(new) != labels.get(&self.key)) {
                    return Err(format!("The node selector of {whose} asks for both keys, with different values."));
                }
                labels.set(&self.to, labels.get(&self.key).cloned());
                labels.set(&self.key, None);
                Ok(Some(Text::from(Rule::Labels(labels).to_string())))
            }
            _ => Ok(None),
        };
        let mut writes = Vec::new();
        for project in cluster.projects.iter().flat_map(|all| all.iter()) {
            let mut edits = Vec::new();
            for (origin, key) in [(Origin::Own, OPENSHIFT_KEY), (Origin::Kubernetes, KUBERNETES_KEY)] {
                let Some(text) = project.meta.annotations.get(key) else { continue };
                edits.extend(
                    switched(&project.meta.name, origin, text)?
                        .map(|new| Edit::new(Field::Annotation(key.into()), Some(text.clone()), Some(new))),
                );
            }
            writes.extend((!edits.is_empty()).then(|| ObjectChange {
                target: Target::of(Kind::Project, &project.meta),
                verb: Verb::Update,
                edits,
            }));
        }
        let default = cluster
            .default_node_selector
            .as_ref()
            .ok_or("The default node selector cannot be read, and may use this key.")?;
        let of_default = switched("the cluster", Origin::Default, default)?.zip(scheduler);
        Ok((
            writes,
            of_default.map(|(new, meta)| {
                update(Kind::Scheduler, meta, Field::DefaultNodeSelector, Some(default.clone()), Some(new))
            }),
        ))
    }

    fn plan_value(&self, renaming: &mut Renaming, old: &Text, free: &[&Meta], cluster: &Cluster) {
        let with_values = |selector: &Selector, keeps_old: bool| {
            self.map_conditions(selector, |each| {
                let mut values = each.test.values().to_vec();
                if !values.contains(old) {
                    return each.clone();
                }
                values.extend((!values.contains(&self.to)).then(|| self.to.clone()));
                values.retain(|value| keeps_old || value != old);
                let test = match (&each.test, values.as_slice()) {
                    (Test::NotIn(_) | Test::NotEquals(_), _) => Test::NotIn(values),
                    (_, [only]) => Test::Equals(only.clone()),
                    _ => Test::In(values),
                };
                Condition { test, ..each.clone() }
            })
        };
        let concerned = || {
            quotas(cluster)
                .filter(|_| self.subject == Kind::Project)
                .map(|quota| (quota, with_values(&quota.selector, true)))
        };
        renaming.push(
            "Widen the quotas to both values",
            None,
            concerned().filter_map(|(quota, wide)| reselect(quota, &quota.selector, &wide)).collect(),
        );
        let relabel = |meta: &&Meta| {
            update(self.subject, meta, Field::Label(self.key.clone()), Some(old.clone()), Some(self.to.clone()))
        };
        renaming.push(
            &format!("Change {} to {}", quoted(old), quoted(&self.to)),
            None,
            free.iter().map(relabel).collect(),
        );
        let narrowed = concerned()
            .filter(|_| renaming.keeping.is_empty())
            .filter_map(|(quota, wide)| reselect(quota, &wide, &with_values(&wide, false)))
            .collect();
        renaming.push("Narrow the quotas to the new value", None, narrowed);
    }

    /// Unchanged if no condition changes, so that a quota is not written only to be tidied.
    fn map_conditions(&self, selector: &Selector, change: impl Fn(&Condition) -> Condition) -> Selector {
        let changed = |each: &Condition| {
            if each.space == Space::Label && each.key == self.key { change(each) } else { each.clone() }
        };
        let conditions: Vec<Condition> = selector.conditions().iter().map(changed).collect();
        if conditions == selector.conditions() { selector.clone() } else { Selector::stored(conditions) }
    }
}

fn quotas(cluster: &Cluster) -> impl Iterator<Item = &Quota> {
    cluster.quotas.iter().flat_map(|all| all.iter()).map(|quota| &**quota)
}

/// A step writes only one side of each pair of a selector and a subject. So what holds after each step holds after each write.
fn keeps_everything(start: &Cluster, renaming: &Renaming, keys: [&Text; 2]) -> Result<(), String> {
    let mut cluster = start.clone();
    for step @ Step { change, .. } in &renaming.steps {
        let after = cluster.after(change);
        if let Some(loss) = left_quota(&cluster, &after, keys).or_else(|| lost_node(&cluster, &after)) {
            return Err(format!("There is no safe order. At the step “{}”, {loss}.", step.title()));
        }
        cluster = after;
    }
    Ok(())
}

fn left_quota(before: &Cluster, after: &Cluster, keys: [&Text; 2]) -> Option<String> {
    let projects = [before.projects.as_ref()?, after.projects.as_ref()?]
        .map(|all| Subjects::new(all.iter().map(|project| &project.meta)));
    let members = |subjects: &Subjects<'_>, quota: &Quota| {
        subjects.selected_by(&Reading::new(
            &QUOTA,
            vec![crate::pod::NodeTerm { labels: Selector::clone(&quota.selector), name: Vec::new() }],
        ))
    };
    let ([old, new], is_concerned) =
        (&projects, |quota: &Quota| quota.selector.conditions().iter().any(|each| keys.contains(&&each.key)));
    quotas(before).zip(quotas(after)).filter(|(was, _)| is_concerned(was)).find_map(|(was, is)| {
        let leaver = old.all.get(members(old, was).difference(&members(new, is)).next()?)?;
        Some(format!(
            "{} would leave the quota {}, which selects {}",
            leaver.name,
            was.meta.name,
            quoted(&is.selector.to_string())
        ))
    })
}

fn lost_node(before: &Cluster, after: &Cluster) -> Option<String> {
    let place = |cluster: &Cluster| {
        Some(Placements::new(
            cluster.projects.as_ref()?.iter().map(|project| &project.meta),
            cluster.nodes.as_ref()?,
            cluster.default_node_selector.clone(),
        ))
    };
    let (old, new, mut seen) = (place(before)?, place(after)?, FxHashMap::default());
    before.projects.as_ref()?.iter().zip(after.projects.as_ref()?.iter()).find_map(|(was, is)| {
        let (from, to) = (old.of(&was.meta)?, new.of(&is.meta)?);
        let lost = *seen
            .entry((Arc::as_ptr(from), Arc::as_ptr(to)))
            .or_insert_with(|| from.nodes.difference(&to.nodes).next());
        Some(format!("{} would lose the node {}", was.meta.name, before.nodes.as_ref()?.get(lost?)?.meta.name))
    })
}
