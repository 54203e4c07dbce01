use std::sync::Arc;

use model::meta::Space;
use model::quantity::Amounts;
use model::quota::{Limit, Quota, Status};
use model::selector::{Condition, Selector, Test};
use model::text::Text;
use model::usage::Scope;
use serde::Deserialize;

use super::common::{AmountEntry, ObjectMeta, TextEntry, amounts, entries, meta, nullable, pairs};
use crate::DecodeError;
use crate::intern::intern;

decode!(Quota, json: QuotaShape);

#[derive(Deserialize)]
struct QuotaShape {
    metadata: Option<ObjectMeta>,
    spec: Spec,
    status: Option<StatusShape>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec {
    selector: SelectorShape,
    quota: Limits,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SelectorShape {
    #[serde(deserialize_with = "nullable")]
    labels: LabelSelector,
    #[serde(deserialize_with = "entries")]
    annotations: Vec<TextEntry>,
}

/// Also reads a scope selector, which has expressions only.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LabelSelector {
    #[serde(deserialize_with = "entries")]
    match_labels: Vec<TextEntry>,
    #[serde(deserialize_with = "nullable")]
    match_expressions: Vec<Expression>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Expression {
    #[serde(alias = "scopeName")]
    key: Text,
    operator: Text,
    #[serde(deserialize_with = "nullable")]
    values: Vec<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Limits {
    #[serde(deserialize_with = "entries")]
    hard: Vec<AmountEntry>,
    #[serde(deserialize_with = "nullable")]
    scopes: Vec<Text>,
    #[serde(deserialize_with = "nullable")]
    scope_selector: LabelSelector,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StatusShape {
    total: Total,
    #[serde(deserialize_with = "nullable")]
    namespaces: Vec<Row>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Total {
    #[serde(deserialize_with = "entries")]
    hard: Vec<AmountEntry>,
    #[serde(deserialize_with = "entries")]
    used: Vec<AmountEntry>,
}

#[derive(Deserialize)]
struct Row {
    namespace: String,
    #[serde(default)]
    status: RowStatus,
}

/// Each row repeats the quota's limits, which are left unread.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RowStatus {
    #[serde(deserialize_with = "entries")]
    used: Vec<AmountEntry>,
}

impl QuotaShape {
    fn into_model(self) -> Result<Quota, DecodeError> {
        let Spec { selector, quota } = self.spec;
        let limit = |entry: &AmountEntry| Limit { typed: intern(entry.text()), amount: entry.text().parse().ok() };
        let plain_scopes = quota.scopes.into_iter().map(|name| Scope { name, test: Test::Exists });
        let selected_scopes = (quota.scope_selector.match_expressions.into_iter())
            .map(|each| Scope { name: each.key, test: Test::from_expression(each.operator, each.values) });
        Ok(Quota {
            meta: meta(self.metadata)?,
            selector: Arc::new(selector.into_model()),
            scopes: plain_scopes.chain(selected_scopes).collect(),
            hard: quota.hard.iter().map(|entry| (intern(&entry.key), limit(entry))).collect(),
            status: self.status.map(StatusShape::into_model).transpose()?.filter(|status| *status != Status::default()),
        })
    }
}

impl SelectorShape {
    fn into_model(self) -> Selector {
        let exact = |space, entries: &[TextEntry]| -> Vec<Condition> {
            pairs(entries).iter().map(|(key, value)| Condition::equals(space, key, value)).collect()
        };
        let mut conditions = exact(Space::Label, &self.labels.match_labels);
        conditions.extend(self.labels.match_expressions.into_iter().map(|each| Condition {
            space: Space::Label,
            key: each.key,
            test: Test::from_expression(each.operator, each.values),
        }));
        conditions.extend(exact(Space::Annotation, &self.annotations));
        Selector::new(conditions)
    }
}

impl StatusShape {
    fn into_model(self) -> Result<Status, DecodeError> {
        let row = |row: &Row| Ok((intern(&row.namespace), Arc::new(amounts(&row.status.used)?)));
        // The spec shows a limit that is no quantity, so its copy here need not spoil the quota.
        let readable = |entry: &AmountEntry| Some((intern(&entry.key), entry.text().parse().ok()?));
        Ok(Status {
            hard: self.total.hard.iter().filter_map(readable).collect::<Amounts>(),
            used: amounts(&self.total.used)?,
            rows: self.namespaces.iter().map(row).collect::<Result<_, DecodeError>>()?,
        })
    }
}
