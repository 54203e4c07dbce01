//! A change as a JSON merge patch.

use serde_json::{Value, json};

use super::field::taints;
use super::quota_spec::{scopes_patch, selector_patch};
use super::{Field, ObjectChange};
use crate::meta::HasMeta;
use crate::node::Taint;
use crate::object::{Kind, Object};
use crate::project::{DESCRIPTION, DISPLAY_NAME};
use crate::resource::{PROJECT_REQUESTS, Resource};

/// Sets a member at any depth, making the objects on the way.
pub(super) fn put(root: &mut Value, path: &[&str], value: Value) {
    let Some((key, rest)) = path.split_first() else { return *root = value };
    if !root.is_object() {
        *root = json!({});
    }
    if let Some(members) = root.as_object_mut() {
        put(members.entry(*key).or_insert(Value::Null), rest, value);
    }
}

fn drop_nulls(json: &mut Value) {
    if let Some(members) = json.as_object_mut() {
        members.retain(|_, member| !member.is_null());
        members.values_mut().for_each(drop_nulls);
    }
}

impl ObjectChange {
    /// The changed fields only, with no precondition.
    pub fn content(&self, current: &Object) -> Value {
        let mut patch = json!({});
        for edit in &self.edits {
            let after = json!(edit.after);
            match &edit.field {
                Field::Label(key) => put(&mut patch, &["metadata", "labels", key], after),
                Field::Annotation(key) => put(&mut patch, &["metadata", "annotations", key], after),
                // Taints are one list, which a patch replaces whole.
                Field::Taint { .. } => {
                    put(&mut patch, &["spec", "taints"], taints(&self.applied_to(current)).iter().map(taint).collect())
                }
                Field::Cordon => put(&mut patch, &["spec", "unschedulable"], json!(edit.after.as_ref().map(|_| true))),
                Field::Selector => put(&mut patch, &["spec", "selector"], selector_patch(&edit.before, &edit.after)),
                Field::Limit(resource) => put(&mut patch, &["spec", "quota", "hard", resource], after),
                Field::Scopes => {
                    let (scopes, selector) = scopes_patch(&edit.after);
                    put(&mut patch, &["spec", "quota", "scopes"], scopes);
                    put(&mut patch, &["spec", "quota", "scopeSelector"], selector);
                }
                Field::DefaultNodeSelector => put(&mut patch, &["spec", "defaultNodeSelector"], after),
            }
        }
        patch
    }

    /// The whole of an object that is to be made.
    pub fn manifest(&self) -> Value {
        let mut manifest = self.content(&Object::blank(self.target.kind, &self.target.name));
        let Resource { api_version, kind, .. } = self.target.kind.resource();
        if self.target.kind == Kind::Quota && manifest.pointer("/spec/quota").is_none() {
            put(&mut manifest, &["spec", "quota"], json!({}));
        }
        drop_nulls(&mut manifest);
        put(&mut manifest, &["apiVersion"], api_version.into());
        put(&mut manifest, &["kind"], kind.into());
        put(&mut manifest, &["metadata", "name"], json!(self.target.name));
        manifest
    }

    /// A ProjectRequest, which carries a name, a display name and a description.
    pub fn project_request(&self) -> Value {
        let wanted = self.applied_to(&Object::blank(Kind::Project, &self.target.name));
        let stated = |key| wanted.meta().annotations.get(key).map_or("", |value| value);
        json!({
            "apiVersion": PROJECT_REQUESTS.api_version,
            "kind": PROJECT_REQUESTS.kind,
            "metadata": { "name": self.target.name },
            "displayName": stated(DISPLAY_NAME),
            "description": stated(DESCRIPTION),
        })
    }

    /// The uid and the version make the server refuse this unless the object is still `current`.
    pub fn merge_patch(&self, current: &Object) -> Value {
        let mut patch = self.content(current);
        put(&mut patch, &["metadata", "uid"], json!(self.target.uid));
        put(&mut patch, &["metadata", "resourceVersion"], json!(current.meta().resource_version));
        patch
    }
}

fn taint(taint: &Taint) -> Value {
    let mut json = json!({ "key": taint.key, "value": taint.value, "effect": taint.effect });
    if let Some(added) = taint.added.and_then(crate::clock::format) {
        put(&mut json, &["timeAdded"], added.into());
    }
    json
}
