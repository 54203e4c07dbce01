//! Pods that a NoExecute taint would evict.

use super::{Consequence, Severity, subject};
use crate::change::{Change, Edit, Field, ObjectChange};
use crate::node::Taint;
use crate::object::{Kind, Target};
use crate::text::{Text, count};
use crate::usage::{Inventory, Need, Needs};

fn evicting_taints(change: &ObjectChange) -> impl Iterator<Item = Taint> {
    change.edits.iter().filter_map(|edit| match edit {
        Edit { field: Field::Taint { key, effect }, after: Some(value), .. } if &**effect == "NoExecute" => {
            Some(Taint { key: key.clone(), value: value.clone(), effect: effect.clone(), added: None })
        }
        _ => None,
    })
}

fn tainted(change: &Change) -> impl Iterator<Item = &ObjectChange> {
    change.objects.iter().filter(|object| evicting_taints(object).next().is_some())
}

pub fn add_needs(needs: &mut Needs, change: &Change) {
    needs.entry(Need::PodsOnNode).or_default().extend(tainted(change).map(|object| Text::clone(&object.target.name)));
}

pub fn assess(change: &Change, inventory: &Inventory, now: i64) -> Option<Consequence> {
    tainted(change).next()?;
    let (mut evicted, mut delayed) = (Vec::new(), 0);
    for object in tainted(change) {
        let Some(pods) = inventory.pods_by_node.get(&object.target.name) else {
            let reason = "Which those are is not known.";
            return Some(Consequence::new(
                Severity::Danger,
                "NoExecute evicts every pod that does not tolerate it",
                reason,
                Vec::new(),
            ));
        };
        for pod in pods.iter().filter(|pod| pod.is_charged(now)) {
            if let Some(seconds) = evicting_taints(object).filter_map(|taint| pod.seconds_until_evicted(&taint)).min() {
                evicted.push(Target::of(Kind::Pod, &pod.meta));
                delayed += usize::from(seconds > 0);
            }
        }
    }
    let detail = match delayed {
        0 => "NoExecute evicts the pods that do not tolerate it, whatever their disruption budgets say.".into(),
        delayed => format!(
            "NoExecute ignores disruption budgets. {} of them tolerate it for a time, and go later.",
            count(delayed)
        ),
    };
    Some(match evicted.len() {
        0 => Consequence::new(
            Severity::Note,
            "NoExecute evicts no pod",
            "Every pod that runs there tolerates it.",
            evicted,
        ),
        pods => Consequence::new(
            Severity::Danger,
            subject(pods, "pod", "will be evicted", "will be evicted"),
            detail,
            evicted,
        ),
    })
}
