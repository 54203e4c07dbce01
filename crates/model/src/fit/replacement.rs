//! The pod that would replace a running one: its controller's template, with what admission adds today.

use std::sync::Arc;

use super::World;
use crate::limit_range::with_defaults;
use crate::meta::{Meta, Pairs};
use crate::placement::Rule;
use crate::pod::toleration::{self, ALLOWED_KEY, DEFAULTS_KEY};
use crate::pod::{NodeSelection, NodeTerm, Pod, Toleration};
use crate::quantity::Amounts;
use crate::resource::{RUNTIME_CLASSES, Resource, WORKLOADS};
use crate::selector::{Selector, Test};
use crate::text::{Text, quoted};
use crate::usage::{Need, Needs};
use crate::workload::Workload;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuntimeClass {
    pub meta: Meta,
    pub node_selector: Pairs,
    pub tolerations: Vec<Toleration>,
    pub overhead: Amounts,
}

/// The new pod, or why the API server would refuse it.
pub type Replacement = Result<Arc<Pod>, String>;

fn resource_of(pod: &Pod) -> Option<(Resource, &Text)> {
    let controller = pod.controller.as_ref()?;
    Some((WORKLOADS.into_iter().find(|each| *each.kind == *controller.kind)?, &controller.name))
}

pub(super) fn add_needs(needs: &mut Needs, pod: &Pod) {
    let Some((resource, _)) = resource_of(pod) else { return };
    for need in [Need::Listed(resource), Need::LimitRanges] {
        let projects = needs.entry(need).or_default();
        // Pods come sorted by namespace, so this spares most of the searches.
        if projects.last() != Some(&pod.meta.namespace) {
            projects.insert(pod.meta.namespace.clone());
        }
    }
    // The template may name one that the pod does not.
    needs.entry(Need::Listed(RUNTIME_CLASSES)).or_insert_with(|| [Text::default()].into());
}

impl World {
    /// What the pod's maker would send to the API server. A pod with no template stands for itself, without what its
    /// project gives to every pod.
    pub fn manifest_of(&self, pod: &Pod) -> Result<Pod, String> {
        let find = |(resource, name): (Resource, &Text)| {
            self.inventory.find::<Workload>(resource, &pod.meta.namespace, name)?
        };
        // Where the project's selector is not known, only the pod itself shows it.
        let workload = resource_of(pod).and_then(find).filter(|_| {
            self.project(&pod.meta.namespace).is_some_and(|project| self.rule_of(project) != Rule::Unknown)
        });
        let Some(template) = workload.as_ref().and_then(|workload| workload.template.as_ref()) else {
            return Ok(self.without_project_parts(pod));
        };
        let ranges = self.inventory.limit_ranges(&pod.meta.namespace);
        let mut size = with_defaults(&template.size, ranges.unwrap_or_default());
        let (mut selection, mut tolerations) = (template.selection.clone(), template.tolerations.clone());
        match self.inventory.find::<RuntimeClass>(RUNTIME_CLASSES, "", &template.runtime_class) {
            _ if template.runtime_class.is_empty() => {}
            Some(Some(class)) => {
                require(&mut selection, class.node_selector.iter(), "runtime class")?;
                Arc::make_mut(&mut tolerations).extend(class.tolerations.iter().cloned());
                size.overhead = class.overhead.clone();
            }
            Some(None) => return Err(format!("its runtime class {} does not exist", template.runtime_class)),
            None => return Ok(self.without_project_parts(pod)),
        }
        if !template.node.is_empty() {
            let pinned = NodeTerm { labels: Selector::default(), name: vec![Test::Equals(template.node.clone())] };
            Arc::make_mut(&mut selection).affinity = Some(vec![pinned]);
        }
        // Webhooks add containers that no template shows, so the new pod is taken to be no smaller than the old.
        let mut size = size.tallied();
        size.requests.merge(&pod.size.requests, i64::max);
        // Labels, claims and ports are the pod's own, since controllers and defaults add to the template's.
        Ok(Pod { size: Arc::new(size), selection, tolerations, peers: template.peers.clone(), ..pod.clone() })
    }

    fn rule_of(&self, project: &Meta) -> Rule {
        Rule::of(project, self.default_node_selector.as_ref())
    }

    fn without_project_parts(&self, pod: &Pod) -> Pod {
        let mut pod = pod.clone();
        let Some(project) = self.project(&pod.meta.namespace) else { return pod };
        // Its labels under the project's keys may date from an earlier selector, and would not be asked for again.
        self.rule_of(project).labels().for_each(|(key, _)| Arc::make_mut(&mut pod.selection).labels.set(key, None));
        for given in toleration::annotated(project, DEFAULTS_KEY).unwrap_or_default() {
            Arc::make_mut(&mut pod.tolerations).retain(|own| *own != given);
        }
        pod
    }

    /// Adds the project's node selector and default tolerations, and the tolerations that every pod gets.
    pub fn admit(&self, mut pod: Pod) -> Replacement {
        pod.node = Text::default();
        let Some(project) = self.project(&pod.meta.namespace) else { return Ok(Arc::new(pod)) };
        let rule = self.rule_of(project);
        if let Rule::Invalid { .. } = rule {
            return Err("its project’s node selector is invalid".into());
        }
        require(&mut pod.selection, rule.labels(), "project")?;
        let annotated =
            |key| toleration::annotated(project, key).map_err(|_| format!("its project’s {key} is malformed"));
        for given in automatic_tolerations(&pod).into_iter().chain(annotated(DEFAULTS_KEY)?) {
            if !pod.tolerations.iter().any(|own| own.covers(&given)) {
                Arc::make_mut(&mut pod.tolerations).push(given);
            }
        }
        let allowed = annotated(ALLOWED_KEY)?;
        match pod.tolerations.iter().find(|own| !allowed.is_empty() && !allowed.iter().any(|each| each.covers(own))) {
            Some(refused) => Err(format!("its project does not allow the toleration {}", quoted(&refused.to_string()))),
            None => Ok(Arc::new(pod)),
        }
    }

    pub fn replacement(&self, pod: &Pod) -> Replacement {
        self.admit(self.manifest_of(pod)?)
    }
}

fn require<'a>(
    selection: &mut Arc<NodeSelection>,
    labels: impl Iterator<Item = (&'a Text, &'a Text)>,
    source: &str,
) -> Result<(), String> {
    for (key, value) in labels {
        match selection.labels.get(key) {
            Some(own) if own != value => {
                return Err(format!("its own node selector has {key}={own}, and its {source}’s has {key}={value}"));
            }
            Some(_) => {}
            None => Arc::make_mut(selection).labels.set(key, Some(value.clone())),
        }
    }
    Ok(())
}

fn automatic_tolerations(pod: &Pod) -> Vec<Toleration> {
    let of =
        |key: &str, effect: &str, seconds| Toleration { key: key.into(), value: None, effect: effect.into(), seconds };
    let is_stated = |key: &str| {
        pod.tolerations.iter().any(|own| ["", key].contains(&&*own.key) && ["", "NoExecute"].contains(&&*own.effect))
    };
    let outages =
        ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"].into_iter().filter(|key| !is_stated(key));
    let pressure = (!pod.size.is_best_effort()).then(|| of("node.kubernetes.io/memory-pressure", "NoSchedule", None));
    outages.map(|key| of(key, "NoExecute", Some(300))).chain(pressure).collect()
}
