//! Whether the quotas would let in the pods that replace others, as after an edit, a drain or the loss of a node.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Charge, Rollout, allowances};
use crate::fit::{self, World};
use crate::meta::named;
use crate::pod::Pod;
use crate::quantity::Quantity;
use crate::quota::{Quota, QuotaIndex};
use crate::text::Text;
use crate::usage::{Need, Needs};
use crate::workload::Pace;

pub struct Readmission<'a> {
    /// Sorted by name.
    quotas: &'a [Arc<Quota>],
    index: QuotaIndex,
    /// How much more the replacements so far take than the pods that they replace. The key is the project of a
    /// ResourceQuota, the quota and the resource.
    growth: FxHashMap<(Option<Text>, Text, Text), Quantity>,
}

impl<'a> Readmission<'a> {
    pub fn new(quotas: &'a [Arc<Quota>]) -> Self {
        Self { quotas, index: QuotaIndex::new(quotas), growth: FxHashMap::default() }
    }

    /// What it takes to make and place the replacements of these pods, with the ResourceQuotas of their projects.
    pub fn needs<'p>(pods: impl Iterator<Item = &'p Arc<Pod>>) -> Needs {
        let mut projects: Vec<Text> = Vec::new();
        let mut needs = fit::needs_to_replace(pods.inspect(|pod| {
            // Any controller makes replacements, also one whose template cannot be read.
            if pod.controller.is_some() && projects.last() != Some(&pod.meta.namespace) {
                projects.push(pod.meta.namespace.clone());
            }
        }));
        needs.extend((!projects.is_empty()).then(|| (Need::LocalQuotas, projects.into_iter().collect())));
        needs
    }

    /// Counts `new` in place of `old`, or tells why a quota refuses it. A quota that is merely full takes a pod again once
    /// the old one has gone. The world's inventory must hold the project's own ResourceQuotas.
    pub fn replace(&mut self, world: &World, old: &Arc<Pod>, new: &Pod) -> Result<(), String> {
        let name = &old.meta.namespace;
        let Some(project) = named(&world.projects, name) else { return Ok(()) };
        let selecting = self.index.selecting(&project.meta);
        let shared: Vec<Arc<Quota>> = selecting.iter().filter_map(|name| named(self.quotas, name)).cloned().collect();
        let rollout = Rollout {
            replicas: 1,
            old: vec![old.clone()],
            pace: Pace { surge: 0, unavailable: 1 },
            ..Rollout::default()
        };
        let mut charges = Vec::new();
        for allowance in allowances(project, &shared, world.inventory.local_quotas(name).unwrap_or_default()) {
            charges.extend(allowance.charges(new, &rollout, 0)?);
        }

        let key = |it: &Charge| ((!it.is_cluster_quota).then(|| name.clone()), it.quota.clone(), it.resource.clone());
        for charge @ Charge { quota, resource, used, hard, .. } in &charges {
            if *used + self.growth.get(&key(charge)).copied().unwrap_or_default() + charge.least > *hard {
                let why =
                    if used > hard { "is over its limit".into() } else { format!("has too little {resource} left") };
                return Err(format!("Quota {quota} {why}"));
            }
        }
        // What a smaller pod frees may come too late for the others.
        for charge in charges.iter().filter(|charge| charge.least > Quantity::ZERO) {
            let growth = self.growth.entry(key(charge)).or_default();
            *growth = *growth + charge.least;
        }
        Ok(())
    }

    /// Forgets the replacements so far.
    pub fn reset(&mut self) {
        self.growth.clear();
    }
}
