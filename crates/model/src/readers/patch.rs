//! The command that carries a rename over to a reader which the console does not edit.

use serde_json::{Value, json};

use super::{Reader, Spot, SpotForm};
use crate::labels::rename::Rename;
use crate::resource::{JOBS, VOLUMES};

fn escaped(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// Each edit first tests what it replaces, so that the patch fails on a reader that has changed since.
fn operations(Spot { condition, pointer, form }: &Spot, rename: &Rename) -> Vec<Value> {
    let (key, to) = (&rename.key, &rename.to);
    let test = |member: &str| json!({ "op": "test", "path": format!("{pointer}/{member}"), "value": key });
    let map = if *form == SpotForm::Pair { pointer.to_string() } else { format!("{pointer}/matchLabels") };
    let (pair, member) =
        (format!("{map}/{}", escaped(key)), if *form == SpotForm::TunedMatch { "label" } else { "key" });
    match (&rename.value, form) {
        (Some(old), _) if !condition.test.values().contains(old) => Vec::new(),
        (None, SpotForm::Pair | SpotForm::MatchLabel { .. }) => {
            vec![json!({ "op": "move", "from": pair, "path": format!("{map}/{}", escaped(to)) })]
        }
        (None, _) => vec![test(member), json!({ "op": "replace", "path": format!("{pointer}/{member}"), "value": to })],
        // A value is renamed by taking both, so that nothing drops out meanwhile.
        (Some(_), SpotForm::Expression) => {
            vec![test(member), json!({ "op": "add", "path": format!("{pointer}/values/-"), "value": to })]
        }
        (Some(old), SpotForm::MatchLabel { has_expressions }) => {
            let both = json!({ "key": key, "operator": "In", "values": [old, to] });
            let (path, value) = if *has_expressions {
                (format!("{pointer}/matchExpressions/-"), both)
            } else {
                (format!("{pointer}/matchExpressions"), json!([both]))
            };
            vec![
                json!({ "op": "test", "path": pair, "value": old }),
                json!({ "op": "remove", "path": pair }),
                json!({ "op": "add", "path": path, "value": value }),
            ]
        }
        (Some(_), SpotForm::Pair | SpotForm::TunedMatch) => Vec::new(),
    }
}

/// None for a selector that cannot be changed, that is only implied, or that cannot hold two values.
pub fn command(reader: &Reader, rename: &Rename) -> Option<String> {
    // A router's placement takes only equalities.
    let can_change =
        |reading: &&super::Reading| rename.value.is_none() || !std::ptr::eq(reading.effect, &super::table::ROUTER_PODS);
    let readings = reader.readings.iter().filter(|reading| reading.effect.subject == rename.subject).filter(can_change);
    let mut spots: Vec<&Spot> =
        readings.flat_map(|reading| &reading.spots).filter(|spot| spot.condition.key == rename.key).collect();
    // A Tuned's nested matches name their parent once each.
    let mut seen = rustc_hash::FxHashSet::default();
    spots.retain(|spot| seen.insert(&spot.pointer));
    let patch: Vec<Value> = spots.into_iter().flat_map(|spot| operations(spot, rename)).collect();
    let (resource, meta, json) = (reader.kind.resource, reader.meta(), Value::from(patch.clone()).to_string());
    let namespace = ["-n", &meta.namespace].into_iter().filter(|_| resource.is_namespaced);
    let words =
        ["oc", "patch", resource.name, &meta.name].into_iter().chain(namespace).chain(["--type", "json", "-p", &json]);
    shlex::try_join(words).ok().filter(|_| !patch.is_empty() && ![VOLUMES, JOBS].contains(&resource))
}
