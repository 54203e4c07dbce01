//! Finds a reader's selectors in its JSON, by its kind's rules.

use serde_json::{Value, json};

use super::table::{Absent, Effect, Form, GATEWAYS, OPERATOR_GROUPS, POOLS, ReaderKind, Rule, Source};
use super::{Reading, Spot, SpotForm};
use crate::meta::Space;
use crate::pod::NodeTerm;
use crate::selector::{Condition, Selector, Test};
use crate::text::Text;

pub fn compile(kind: &ReaderKind, object: &Value) -> Vec<Reading> {
    let Source::Paths(rules, _) = kind.source else { return Vec::new() };
    let mut readings = Vec::new();
    for rule in rules {
        let mut found = Vec::new();
        find(Some(object), rule.path, String::new(), &mut found);
        let in_force = found.into_iter().filter(|(pointer, _)| is_in_force(kind, object, pointer));
        readings.extend(in_force.filter_map(|(pointer, value)| reading(rule, &pointer, value)));
    }
    // To a pool, unlike all others, an empty selector means no node.
    readings.retain(|reading| !(kind.resource.name == POOLS && reading.selects_all()));
    readings
}

/// Each place that the path leads to, with what is there.
fn find<'a>(value: Option<&'a Value>, path: &str, pointer: String, found: &mut Vec<(String, Option<&'a Value>)>) {
    if path.is_empty() {
        return found.push((pointer, value.filter(|value| !value.is_null())));
    }
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    match step.strip_suffix("[]") {
        None => find(value.and_then(|value| value.get(step)), rest, format!("{pointer}/{step}"), found),
        Some(list) => items(value.and_then(|value| value.get(list)))
            .for_each(|(at, item)| find(Some(item), rest, format!("{pointer}/{list}/{at}"), found)),
    }
}

/// Two kinds ignore their selector unless another field leaves the choice to it.
fn is_in_force(kind: &ReaderKind, object: &Value, pointer: &str) -> bool {
    match kind.resource.name {
        OPERATOR_GROUPS => items(object.pointer("/spec/targetNamespaces")).next().is_none(),
        GATEWAYS => object.pointer(&pointer.replace("/selector", "/from")).is_some_and(|from| from == "Selector"),
        _ => true,
    }
}

fn items(list: Option<&Value>) -> impl Iterator<Item = (usize, &Value)> {
    list.and_then(Value::as_array).into_iter().flatten().enumerate()
}

fn text(value: &Value, member: &str) -> Text {
    value.get(member).and_then(Value::as_str).unwrap_or_default().into()
}

fn pairs(map: Option<&Value>, pointer: &str, form: SpotForm) -> Vec<Spot> {
    let spot = |(key, value): (&String, &Value)| Spot {
        condition: Condition::equals(Space::Label, &key.as_str().into(), &value.as_str().unwrap_or_default().into()),
        pointer: pointer.into(),
        form,
    };
    map.and_then(Value::as_object).into_iter().flatten().map(spot).collect()
}

/// A StorageClass's expressions have no operator, and mean `In`.
fn expressions(term: &Value, member: &str, pointer: &str) -> Vec<Spot> {
    let spot = |(at, each): (usize, &Value)| {
        let values = items(each.get("values")).filter_map(|(_, value)| value.as_str()).map(Text::from).collect();
        let test = Test::from_expression(each.get("operator").and_then(Value::as_str).unwrap_or("In").into(), values);
        Spot {
            condition: Condition { space: Space::Label, key: text(each, "key"), test },
            pointer: format!("{pointer}/{member}/{at}").into(),
            form: SpotForm::Expression,
        }
    };
    items(term.get(member)).map(spot).collect()
}

fn label_selector(selector: &Value, pointer: &str) -> Vec<Spot> {
    let expressions = expressions(selector, "matchExpressions", pointer);
    [
        pairs(selector.get("matchLabels"), pointer, SpotForm::MatchLabel { has_expressions: !expressions.is_empty() }),
        expressions,
    ]
    .concat()
}

/// Siblings are alternatives, and what is nested must hold too. A match on pods' labels is left out, with all below it.
fn tuned_matches(parent: &Value, pointer: &str) -> Vec<Vec<Spot>> {
    let terms = |(at, each): (usize, &Value)| {
        let (pointer, test) = (
            format!("{pointer}/match/{at}"),
            each.get("value").map_or(Test::Exists, |_| Test::Equals(text(each, "value"))),
        );
        let below = tuned_matches(each, &pointer);
        let own = Spot {
            condition: Condition { space: Space::Label, key: text(each, "label"), test },
            pointer: pointer.into(),
            form: SpotForm::TunedMatch,
        };
        below
            .into_iter()
            .map(|mut term| {
                term.insert(0, own.clone());
                term
            })
            .collect::<Vec<_>>()
    };
    match items(parent.get("match")).next() {
        None => vec![Vec::new()],
        Some(_) => {
            items(parent.get("match")).filter(|(_, each)| &*text(each, "type") != "pod").flat_map(terms).collect()
        }
    }
}

fn reading(rule: &Rule, pointer: &str, value: Option<&Value>) -> Option<Reading> {
    let terms = match (value, rule.absent, rule.form) {
        (None, Absent::NoReader, _) => return None,
        (None, Absent::Everything, _) => vec![Vec::new()],
        (None, Absent::LinuxWorkers, _) => {
            let implied = json!({ "kubernetes.io/os": "linux", "node-role.kubernetes.io/worker": "" });
            return Some(Reading {
                spots: Vec::new(),
                ..of_spots(rule.effect, vec![pairs(Some(&implied), "", SpotForm::Pair)])
            });
        }
        (Some(selector), _, Form::LabelSelector) => vec![label_selector(selector, pointer)],
        (map, _, Form::Map) => vec![pairs(map, pointer, SpotForm::Pair)],
        (list, _, Form::Topologies) => {
            items(list).next()?;
            items(list)
                .map(|(at, term)| expressions(term, "matchLabelExpressions", &format!("{pointer}/{at}")))
                .filter(|term| !term.is_empty())
                .collect()
        }
        // One that goes by pools has no say of its own.
        (Some(entry), _, Form::Recommendation)
            if entry.get("machineConfigLabels").is_some() && items(entry.get("match")).next().is_none() =>
        {
            return None;
        }
        (Some(entry), _, Form::Recommendation) => {
            let (part, rank) =
                (text(entry, "profile"), entry.get("priority").and_then(Value::as_i64).unwrap_or(i64::MAX));
            return Some(Reading { part, rank, ..of_spots(rule.effect, tuned_matches(entry, pointer)) });
        }
    };
    Some(of_spots(rule.effect, terms))
}

fn of_spots(effect: &'static Effect, terms: Vec<Vec<Spot>>) -> Reading {
    let term = |spots: &Vec<Spot>| NodeTerm {
        labels: Selector::new(spots.iter().map(|spot| spot.condition.clone()).collect()),
        name: Vec::new(),
    };
    Reading { spots: terms.concat(), ..Reading::new(effect, terms.iter().map(term).collect()) }
}
