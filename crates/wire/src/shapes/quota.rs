use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use model::meta::Space;
use model::quantity::Amounts;
use model::quota::{Limit, LocalQuota, Quota, Status};
use model::selector::{Selector, Test};
use model::text::Text;
use model::usage::Scope;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::common::{AmountEntry, ObjectMeta, TextEntry, amounts, entries, meta, nullable};
use super::selector::{LabelSelector, exact};
use crate::DecodeError;
use crate::intern::intern;

decode!(Quota, json: QuotaShape<'_>, slim: Whole<'_>);
decode!(LocalQuota, json: LocalShape, slim: Whole<'_>);

/// All of a quota's spec and status is used.
#[derive(Deserialize, Serialize)]
struct Whole<'a> {
    metadata: Option<ObjectMeta>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    spec: Option<&'a RawValue>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    status: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct QuotaShape<'a> {
    metadata: Option<ObjectMeta>,
    spec: Spec,
    #[serde(borrow)]
    status: Option<StatusShape<'a>>,
}

/// A ResourceQuota.
#[derive(Default, Deserialize)]
#[serde(default)]
struct LocalShape {
    metadata: Option<ObjectMeta>,
    spec: Limits,
    status: Total,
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
    labels: Option<LabelSelector>,
    #[serde(with = "entries")]
    annotations: Vec<TextEntry>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Limits {
    #[serde(with = "entries")]
    hard: Vec<AmountEntry>,
    #[serde(deserialize_with = "nullable")]
    scopes: Vec<Text>,
    #[serde(deserialize_with = "nullable")]
    scope_selector: LabelSelector,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StatusShape<'a> {
    #[serde(deserialize_with = "nullable")]
    total: Total,
    #[serde(borrow, deserialize_with = "nullable")]
    namespaces: Vec<Row<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Total {
    #[serde(with = "entries")]
    hard: Vec<AmountEntry>,
    #[serde(with = "entries")]
    used: Vec<AmountEntry>,
}

#[derive(Deserialize)]
struct Row<'a> {
    #[serde(borrow)]
    namespace: Cow<'a, str>,
    #[serde(borrow, default)]
    status: RowStatus<'a>,
}

/// Left as text at first: every row repeats the limits, and many have the same usage.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RowStatus<'a> {
    #[serde(borrow)]
    hard: Option<&'a RawValue>,
    #[serde(borrow)]
    used: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct AmountList(#[serde(with = "entries")] Vec<AmountEntry>);

/// The spec shows a limit that is not a valid quantity, so its copy in a status need not spoil the quota.
fn readable(entries: &[AmountEntry]) -> Amounts {
    entries.iter().filter_map(|entry| Some((intern(&entry.key), entry.text().parse().ok()?))).collect()
}

impl Limits {
    fn scopes(&mut self) -> Vec<Scope> {
        let plain = self.scopes.drain(..).map(|name| Scope { name, test: Test::Exists, is_plain: true });
        let selected = self.scope_selector.conditions().into_iter();
        plain.chain(selected.map(|each| Scope { name: each.key, test: each.test, is_plain: false })).collect()
    }
}

impl LocalShape {
    fn into_model(mut self) -> Result<LocalQuota, DecodeError> {
        Ok(LocalQuota { meta: meta(self.metadata)?, scopes: self.spec.scopes(), status: self.status.into_model()? })
    }
}

impl QuotaShape<'_> {
    fn into_model(self) -> Result<Quota, DecodeError> {
        let Spec { selector, mut quota } = self.spec;
        Ok(Quota {
            meta: meta(self.metadata)?,
            has_empty_labels: selector
                .labels
                .as_ref()
                .is_some_and(|it| it.match_labels.is_empty() && it.match_expressions.is_empty()),
            selector: Arc::new(selector.into_model()),
            scopes: quota.scopes(),
            hard: quota.hard.iter().map(|entry| (intern(&entry.key), Limit::new(intern(entry.text())))).collect(),
            status: self.status.map(StatusShape::into_model).transpose()?.filter(|status| *status != Status::default()),
        })
    }
}

impl SelectorShape {
    fn into_model(self) -> Selector {
        let mut conditions = self.labels.unwrap_or_default().conditions();
        conditions.extend(exact(Space::Annotation, &self.annotations));
        Selector::new(conditions)
    }
}

impl Total {
    fn into_model(self) -> Result<Status, DecodeError> {
        Ok(Status { hard: readable(&self.hard), used: amounts(&self.used)?, ..Status::default() })
    }
}

impl StatusShape<'_> {
    fn into_model(self) -> Result<Status, DecodeError> {
        let status = self.total.into_model()?;
        let entries = |text: &str| serde_json::from_slice::<AmountList>(text.as_bytes()).map(|list| list.0);
        let (mut usages, mut usual_limits) = (FxHashMap::<&str, Arc<Amounts>>::default(), None);
        let (mut rows, mut row_limits, mut unseen) = (Vec::new(), Vec::new(), Vec::new());
        for row in &self.namespaces {
            let name = intern(&row.namespace);
            if row.status.hard.is_none() && !status.hard.is_empty() {
                unseen.push((name.clone(), ()));
            }
            if let Some(text) = row.status.hard.map(RawValue::get).filter(|text| usual_limits != Some(*text)) {
                match readable(&entries(text)?) {
                    limits if limits == status.hard => usual_limits = Some(text),
                    limits => row_limits.push((name.clone(), limits)),
                }
            }
            let used = match usages.entry(row.status.used.map_or("null", RawValue::get)) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => {
                    let used = Arc::new(amounts(&entries(new.key())?)?);
                    new.insert(used).clone()
                }
            };
            rows.push((name, used));
        }
        let (rows, row_limits, unseen) =
            (rows.into_iter().collect(), row_limits.into_iter().collect(), unseen.into_iter().collect());
        Ok(Status { rows, row_limits, unseen, ..status })
    }
}
