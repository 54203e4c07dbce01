//! A plan as YAML for Git: whole manifests, or patches for kustomize. Neither holds a field of the server's or a tool's.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::patch::put;
use super::{Field, LAST_APPLIED, ObjectChange, Plan, Verb, edits_between, last_applied};
use crate::export::to_yaml;
use crate::meta::HasMeta;
use crate::object::{Kind, Object, Target};
use crate::owner::{Holdings, is_mark, owners};
use crate::project::NAME_LABEL;
use crate::system_keys::is_system;
use crate::text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Download {
    Manifests,
    Patches,
}

/// What all the steps together do to one object.
struct Outcome {
    /// A blank, for an object that is made.
    before: Object,
    after: Object,
    is_new: bool,
}

/// A pod comes from its controller's template, and a deletion from taking a file out of Git.
fn is_for_git(write: &ObjectChange) -> bool {
    write.target.kind != Kind::Pod && write.verb != Verb::Delete
}

impl Plan {
    pub fn can_be_downloaded(&self) -> bool {
        !self.is_empty() && self.writes().all(is_for_git)
    }

    /// `current` gives an object as it is now.
    pub fn to_yaml(&self, form: Download, current: impl Fn(&Target) -> Option<Object>) -> String {
        let mut outcomes: BTreeMap<(Kind, &Text), Outcome> = BTreeMap::new();
        for write @ ObjectChange { target, verb, .. } in self.writes().filter(|write| is_for_git(write)) {
            let outcome = outcomes.entry((target.kind, &target.name)).or_insert_with(|| {
                let before = current(target)
                    .filter(|_| !verb.makes_object())
                    .unwrap_or_else(|| Object::blank(target.kind, &target.name));
                Outcome { after: before.clone(), before, is_new: verb.makes_object() }
            });
            outcome.after = write.applied_to(&outcome.after);
        }
        let document = |outcome: &Outcome| match form {
            Download::Manifests => Some(to_yaml(&outcome.manifest())),
            Download::Patches => (!outcome.is_new).then(|| to_yaml(&outcome.patch())),
        };
        let new = outcomes.iter().filter(|(_, outcome)| outcome.is_new && form == Download::Patches);
        let remarks = new.map(|((kind, name), _)| {
            format!(
                "# The {} {} is new, so it needs its manifest and has no patch.\n",
                kind.noun(),
                crate::text::reveal(name)
            )
        });
        let order = self.has_stages().then(|| {
            "# This is where several steps end. Made all at once, it may pass through states that they avoid.\n".into()
        });
        order.into_iter().chain(remarks).collect::<String>()
            + &outcomes.values().filter_map(document).collect::<Vec<_>>().join("---\n")
    }
}

/// Unlike a merge patch, it keeps the nulls, by which `oc apply` and kustomize remove a key.
fn overlay(base: &mut Json, top: Json) {
    match (base, top) {
        (Json::Object(base), Json::Object(top)) => {
            top.into_iter().for_each(|(key, value)| overlay(base.entry(key).or_insert(Json::Null), value))
        }
        (base, top) => *base = top,
    }
}

impl Outcome {
    fn patch(&self) -> Json {
        let mut edits = edits_between(&self.before, &self.after);
        edits.retain(|edit| !edit.is_record());
        let mut patch = ObjectChange { target: self.before.target(), verb: Verb::Update, edits }.content(&self.before);
        let resource = self.before.kind().resource();
        overlay(
            &mut patch,
            json!({ "apiVersion": resource.api_version, "kind": resource.kind, "metadata": { "name": self.before.meta().name } }),
        );
        patch
    }

    /// What the last manifest had stays in, since `oc apply` would remove it otherwise.
    fn manifest(&self) -> Json {
        let (kind, meta) = (self.after.kind(), self.after.meta());
        let applied = last_applied(self.before.meta()).unwrap_or_default();
        let was_applied = |path: &[&str]| path.iter().try_fold(&applied, |json, key| json.get(key)).is_some();
        let holdings: Vec<Holdings> =
            owners(kind, meta).iter().filter_map(|owner| Holdings::of(owner.tool, meta)).collect();
        let is_in_git = |field: &Field| {
            field.paths().iter().any(|path| was_applied(path)) || holdings.iter().any(|held| held.has(field))
        };
        let is_kept = |field: &Field| match (field.as_pair(), is_in_git(field)) {
            (Some((space, key)), _)
                if [LAST_APPLIED, NAME_LABEL].contains(&&**key) || is_mark(kind, meta, space, key) =>
            {
                false
            }
            (Some((space, key)), is_in_git) => is_in_git || field.is_set_by_admins() || !is_system(space, key),
            (None, is_in_git) => is_in_git || kind != Kind::Node,
        };
        let mut manifest = self.after.manifest(is_kept);
        // The console knows all of a quota's spec, and only some fields of the other kinds'.
        let others = applied.get("spec").and_then(Json::as_object).into_iter().flatten();
        for (key, value) in others.filter(|(key, _)| {
            kind != Kind::Quota && !["taints", "unschedulable", "defaultNodeSelector"].contains(&key.as_str())
        }) {
            put(&mut manifest, &["spec", key], value.clone());
        }
        if !self.is_new {
            overlay(&mut manifest, self.patch());
        }
        // Without the member, `oc apply` would remove every label, whoever set it.
        if was_applied(&["metadata", "labels"]) && manifest.pointer("/metadata/labels").is_none() {
            put(&mut manifest, &["metadata", "labels"], json!({}));
        }
        manifest
    }
}
