//! What `oc apply` would make of one document.

use model::change::{Edit, Field, LAST_APPLIED, Verb, edits_between, last_applied};
use model::meta::{HasMeta, Space};
use model::object::{Kind, Object};
use model::project::NAME_LABEL;
use model::resource::{PROJECTS, Resource};
use model::text::quoted;
use model::validate;
use serde_json::{Value, json};
use wire::Encoding;

use crate::planner::Planner;
use crate::{Note, merge};

/// The members that the server knows at each place. It refuses any other, and a slip there would change what is removed.
const KNOWN: [(&str, &[&str]); 2] = [
    ("", &["apiVersion", "kind", "metadata", "spec", "status"]),
    (
        "/metadata",
        &[
            "name",
            "namespace",
            "labels",
            "annotations",
            "uid",
            "resourceVersion",
            "generation",
            "generateName",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "finalizers",
            "ownerReferences",
            "managedFields",
            "selfLink",
        ],
    ),
];
const KNOWN_IN_QUOTA: [(&str, &[&str]); 5] = [
    ("/spec", &["selector", "quota"]),
    ("/spec/selector", &["labels", "annotations"]),
    ("/spec/selector/labels", &["matchLabels", "matchExpressions"]),
    ("/spec/quota", &["hard", "scopes", "scopeSelector"]),
    ("/spec/quota/scopeSelector", &["matchExpressions"]),
];
const KNOWN_IN_NODE: [(&str, &[&str]); 1] =
    [("/spec", &["taints", "unschedulable", "podCIDR", "podCIDRs", "providerID", "configSource", "externalID"])];

fn text<'a>(document: &'a Value, pointer: &str) -> &'a str {
    document.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// None for a kind that is left alone. Another group may have a kind of the same name, such as `Project`.
fn kind_of(document: &Value) -> Result<Option<Kind>, String> {
    let (version, named) = (text(document, "/apiVersion"), text(document, "/kind"));
    let known = [Kind::Node, Kind::Project, Kind::Quota]
        .map(|kind| (kind, kind.resource()))
        .into_iter()
        .chain([(Kind::Project, PROJECTS)]);
    let group = version.split_once('/').map_or("", |(group, _)| group);
    // No other project uses the name ClusterResourceQuota, so there another group is a slip.
    let is_meant = |(kind, resource): &(Kind, Resource)| {
        resource.kind.eq_ignore_ascii_case(named)
            && (*kind == Kind::Quota || ["", "core", resource.group()].contains(&group))
    };
    match known.into_iter().find(is_meant) {
        Some((kind, resource)) if (version, named) == (resource.api_version, resource.kind) => Ok(Some(kind)),
        Some((_, resource)) => {
            Err(format!("It must have apiVersion: {} and kind: {}.", resource.api_version, resource.kind))
        }
        None if named.is_empty() && document.get("metadata").is_some() => Err("It has no kind.".into()),
        None if named.contains(|c: char| !c.is_ascii_alphanumeric()) => {
            Err(format!("{} is no kind: a kind has only the letters A to Z and digits.", quoted(named)))
        }
        None => Ok(None),
    }
}

fn check_members(kind: Kind, document: &Value) -> Result<(), String> {
    let of_kind: &[(&str, &[&str])] = match kind {
        Kind::Quota => &KNOWN_IN_QUOTA,
        Kind::Node => &KNOWN_IN_NODE,
        _ => &[],
    };
    for (pointer, known) in KNOWN.iter().chain(of_kind) {
        if let Some(key) = document
            .pointer(pointer)
            .and_then(Value::as_object)
            .and_then(|members| members.keys().find(|key| !known.contains(&key.as_str())))
        {
            let path = format!("{pointer}/{key}").trim_start_matches('/').replace('/', ".");
            return Err(format!("It has the unknown field {}, which the server would refuse.", quoted(&path)));
        }
    }
    match document
        .pointer("/spec/quota/hard")
        .and_then(Value::as_object)
        .and_then(|hard| hard.iter().find(|(_, limit)| limit.is_f64()))
    {
        Some((resource, limit)) => {
            Err(format!("The server refuses a limit with a fraction unless it is text. Write {resource}: \"{limit}\"."))
        }
        None => Ok(()),
    }
}

fn decode(kind: Kind, json: &Value) -> Result<Object, String> {
    let object =
        (wire::decoder_of(kind.resource()).decode)(Encoding::Json, json.to_string().as_bytes()).map_err(|error| {
            let reason = error.0.rsplit_once(" at line ").map_or(&*error.0, |(reason, _)| reason);
            let hint = if reason.ends_with("expected a string") {
                " Put the value in quotes, since YAML reads numbers, yes, no, on and off as other types."
            } else {
                ""
            };
            format!("It cannot be read: {reason}.{hint}")
        })?;
    Object::from_dyn(&object).ok_or_else(|| "It is of another kind.".into())
}

/// As `oc apply` records it: with its annotations as a map, and without an earlier record.
fn as_applied(document: &Value) -> Value {
    let mut manifest = document.clone();
    if let Some(metadata) = manifest.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.remove("namespace");
        let annotations = metadata.entry("annotations").or_insert(Value::Null);
        match annotations {
            Value::Null => *annotations = json!({}),
            _ => _ = annotations.as_object_mut().map(|all| all.remove(LAST_APPLIED)),
        }
    }
    manifest
}

/// Without it, a later `oc apply` would not remove what this manifest adds.
pub fn record(object: &Object, manifest: &Value) -> Edit {
    let field = Field::Annotation(LAST_APPLIED.into());
    Edit::new(field.clone(), field.read(object), Some(format!("{manifest}\n").into()))
}

impl Planner<'_> {
    pub(crate) fn document(&mut self, document: &Value) -> Result<(), String> {
        let name = text(document, "/metadata/name");
        let Some(kind) = kind_of(document)? else {
            let what = format!("{} {name}", text(document, "/kind"));
            let path = self.files.get(self.spot.file).map_or("", |file| &file.path);
            if path.rsplit('/').next().is_some_and(|name| name.to_ascii_lowercase().starts_with("kustomization")) {
                self.caveat("A kustomization is not built, so its patches and labels are missing here. Import the output of oc kustomize to see those.");
            }
            self.outcome.left_alone.push(Note {
                spot: self.spot,
                text: if what.trim().is_empty() { "No Kubernetes object".into() } else { what.trim().into() },
            });
            return Ok(());
        };
        if name.is_empty() {
            return Err("It has no metadata.name as text.".into());
        }
        check_members(kind, document)?;
        let manifest = as_applied(document);
        if let Some(rival) =
            self.wishes.get(&(kind, name.into())).filter(|wish| wish.manifest.as_ref() != Some(&manifest))
        {
            return Err(format!(
                "{name} is also defined in {}. If one is a patch, import the output of oc kustomize instead.",
                rival.spot.in_words(self.files)
            ));
        }
        let (object, verb) = self.counterpart(kind, name)?;
        let last = last_applied(object.meta());
        if let Some(gap) = self.setting.removal_gap.as_ref().filter(|_| verb == Verb::Update && last.is_none()) {
            self.caveat(gap.to_string());
        }
        let mut merged = object.manifest(|_| true);
        merge::apply(&mut merged, last.as_ref(), &manifest);
        merged.as_object_mut().map(|members| members.remove("status"));
        let after = decode(kind, &merged)?;
        let mut edits = edits_between(&object, &after);
        edits.retain(|edit| {
            !matches!(&edit.field, Field::Label(key) if kind == Kind::Project && &**key == NAME_LABEL)
                && edit.field != Field::Annotation(LAST_APPLIED.into())
        });
        if let (Object::Quota(quota), true) =
            (&after, verb == Verb::Create || edits.iter().any(|edit| edit.field.is_quota_spec()))
        {
            quota.validate().map_err(|reason| format!("{name}: {reason}"))?;
        }
        // What the manifest states and the cluster has already is kept too, since a sheet may contradict it.
        for (space, pointer) in [(Space::Label, "/metadata/labels"), (Space::Annotation, "/metadata/annotations")] {
            let stated = manifest.pointer(pointer).and_then(Value::as_object).into_iter().flatten();
            let same = stated
                .map(|(key, _)| Field::new(space, key.as_str().into()))
                .filter(|field| field.read(&object) == field.read(&after));
            edits.extend(same.map(|field| Edit::new(field.clone(), field.read(&object), field.read(&object))));
        }
        self.wish(&object, verb, edits).map(|wish| wish.manifest = Some(manifest))
    }

    /// The object as it is, or the blank that it is made from.
    fn counterpart(&self, kind: Kind, name: &str) -> Result<(Object, Verb), String> {
        let (cluster, noun) = (self.setting.cluster, kind.noun());
        match cluster.get(kind, name).filter(|object| !object.meta().is_placeholder) {
            Some(object) => Ok((object, Verb::Update)),
            None if cluster.gaps.get(&kind) == Some(&model::gap::Gap::NotInstalled) => {
                Err(format!("The cluster has no API for {noun}s."))
            }
            None if !cluster.has_all(kind) => Err(format!(
                "The {noun} {name} is not among those that can be seen, so it is not known whether it exists."
            )),
            None if kind == Kind::Node => {
                Err(format!("There is no node {name}. A node registers itself, and is not made from a file."))
            }
            None => {
                let checked =
                    if kind == Kind::Quota { validate::quota_name(name) } else { validate::project_name(name) };
                checked
                    .map(|()| (Object::blank(kind, name), Verb::Create))
                    .map_err(|reason| format!("{} cannot be created. {reason}", quoted(name)))
            }
        }
    }
}
