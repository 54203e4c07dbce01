//! The nodes that a pod's bound volumes can be reached from.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::check::Report;
use super::{Reason, Unjudged};
use crate::meta::{Meta, named};
use crate::pod::{NodeSelection, Pod};
use crate::resource::VOLUMES;
use crate::text::Text;
use crate::usage::{Inventory, Need, Needs};

/// Older volumes name their zones by label. Each key comes with the one that replaced it on nodes.
pub const ZONE_KEYS: [(&str, &str); 4] = [
    ("topology.kubernetes.io/zone", "topology.kubernetes.io/zone"),
    ("topology.kubernetes.io/region", "topology.kubernetes.io/region"),
    ("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"),
    ("failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"),
];

/// A PersistentVolume.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Volume {
    pub meta: Meta,
    pub reach: NodeSelection,
}

impl Volume {
    fn reaches(&self, node: &Meta) -> bool {
        let is_in_zone = |(key, newer): (&str, &str)| {
            let own = node.labels.get(key).or_else(|| node.labels.get(newer));
            self.meta
                .labels
                .get(key)
                .is_none_or(|zones| own.is_some_and(|own| zones.split("__").any(|zone| zone == &**own)))
        };
        let has_no_zone = || ZONE_KEYS.iter().all(|(key, _)| node.labels.get(key).is_none());
        self.reach.admits(node) && (ZONE_KEYS.into_iter().all(is_in_zone) || has_no_zone())
    }
}

pub(super) fn add_needs(needs: &mut Needs, pod: &Pod) {
    if !pod.claims.is_empty() {
        needs.entry(Need::Claims).or_default().insert(pod.meta.namespace.clone());
        needs.entry(Need::Listed(VOLUMES)).or_default().insert(Text::default());
    }
}

#[derive(Default)]
pub(super) struct Volumes {
    /// Each with the name of its claim.
    bound: Vec<(Text, Arc<Volume>)>,
    missing: Vec<Text>,
    pub unjudged: BTreeSet<Unjudged>,
}

impl Volumes {
    pub fn of(pod: &Pod, inventory: &Inventory) -> Self {
        let mut volumes = Self::default();
        volumes.unjudged.extend(pod.has_ephemeral_claim.then_some(Unjudged::UnboundClaims));
        for name in &pod.claims {
            let doubt = volumes.add(name, &pod.meta.namespace, inventory).err();
            volumes.unjudged.extend(doubt);
        }
        volumes
    }

    fn add(&mut self, name: &Text, namespace: &str, inventory: &Inventory) -> Result<(), Unjudged> {
        let claims = inventory.projects.get(namespace).and_then(|project| project.claims.as_ref());
        let Some(claim) =
            named(claims.ok_or(Unjudged::UnreadVolumes)?, name).filter(|claim| claim.meta.deleted.is_none())
        else {
            self.missing.push(name.clone());
            return Ok(());
        };
        let volume = Some(&claim.volume).filter(|volume| !volume.is_empty()).ok_or(Unjudged::UnboundClaims)?;
        match inventory.find(VOLUMES, "", volume).ok_or(Unjudged::UnreadVolumes)? {
            Some(volume) => self.bound.push((name.clone(), volume)),
            None => self.missing.push(name.clone()),
        }
        if claim.is_exclusive { Err(Unjudged::ExclusiveClaims) } else { Ok(()) }
    }

    pub fn check(&self, node: &Meta, report: Report<'_>) -> ControlFlow<()> {
        self.missing.iter().try_for_each(|claim| report(Reason::MissingClaim(claim.clone())))?;
        let mut out_of_reach = self.bound.iter().filter(|(_, volume)| !volume.reaches(node));
        out_of_reach.try_for_each(|(claim, _)| report(Reason::Volume(claim.clone())))
    }
}
