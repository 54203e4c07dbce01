//! Tells what kind each item is, and cuts it down to what the console uses.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use model::meta::FromDyn;
use model::resource::Resource;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use wire::{Encoding, Slim};

use super::json::{documents, without_position};
use super::{Document, Item, Type};
use crate::Part;

/// Stops once it has both, which `oc` writes first.
impl<'de> Visitor<'de> for &mut Type {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while self.api_version.is_none() || self.kind.is_none() {
            match map.next_key::<String>()?.as_deref() {
                Some("apiVersion") => self.api_version = map.next_value()?,
                Some("kind") => self.kind = map.next_value()?,
                Some(_) => _ = map.next_value::<IgnoredAny>()?,
                None => break,
            }
        }
        Ok(())
    }
}

impl Type {
    /// As `resource.group`, by the rule that Kubernetes itself guesses with.
    pub fn resource(&self) -> Option<String> {
        let kind = self.kind.as_deref().filter(|kind| !kind.is_empty())?.to_lowercase();
        let plural = match kind.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
            _ if kind == "endpoints" => kind,
            Some(stem) => format!("{stem}ies"),
            None if kind.ends_with('s') => kind + "es",
            None => kind + "s",
        };
        Some(match self.api_version.as_deref().and_then(|version| version.split_once('/')) {
            Some((group, _)) => format!("{plural}.{group}"),
            None => plural,
        })
    }
}

/// Each item whole, with its list's type if it has none of its own.
pub fn take_manifests(Document { item_type, items, .. }: Document<'_>, on_part: &mut dyn FnMut(Part)) {
    for Item { line, json } in items {
        let typed = item_type.kind.as_ref().and_then(|kind| {
            let mut members: serde_json::Map<String, Value> = serde_json::from_str(&json).ok()?;
            members.entry("kind").or_insert(json!(kind));
            members.entry("apiVersion").or_insert(json!(item_type.api_version));
            Some(Value::Object(members).to_string())
        });
        on_part(Part::Manifest { line, json: typed.unwrap_or_else(|| json.into()) });
    }
}

/// Takes a document's items one by one, and then tells which lists the document vouches for.
pub struct Sorter<'a> {
    item_type: Type,
    is_list: bool,
    /// Lists within a list are opened, and no deeper ones.
    is_outermost: bool,
    folder_namespace: &'a str,
    /// Each with whether it is namespaced.
    resources: BTreeMap<String, bool>,
    namespaces: BTreeSet<String>,
}

impl<'a> Sorter<'a> {
    pub fn new(Document { item_type, is_list, .. }: &Document<'_>, folder_namespace: &'a str) -> Self {
        let is_namespaced = |name: &str| Resource::named(name).is_none_or(|it| it.is_namespaced);
        Self {
            item_type: item_type.clone(),
            is_list: *is_list,
            is_outermost: true,
            folder_namespace,
            resources: item_type.resource().map(|name| (name.clone(), is_namespaced(&name))).into_iter().collect(),
            namespaces: BTreeSet::new(),
        }
    }

    pub fn add(&mut self, item: &Item<'_>, on_part: &mut dyn FnMut(Part)) {
        let mut own = Type::default();
        // Stopping early is an error to the parser.
        _ = serde_json::Deserializer::from_str(&item.json).deserialize_map(&mut own);
        let is_list = own.of_items().is_some() && self.is_outermost;
        let own = Type {
            api_version: own.api_version.or(self.item_type.api_version.clone()),
            kind: own.kind.or(self.item_type.kind.clone()),
        };
        match (is_list.then(|| documents(&item.json).ok()).flatten(), own.resource()) {
            (Some(lists), _) => {
                for list in lists {
                    let mut sorter = Self { is_outermost: false, ..Self::new(&list, self.folder_namespace) };
                    for inner in list.items {
                        sorter.add(&Item { line: inner.line + item.line - 1, ..inner }, on_part);
                    }
                    sorter.finish(on_part);
                }
            }
            (None, Some(resource)) if resource.starts_with("templates") && !self.is_list => on_part(Part::Stray {
                line: item.line,
                reason:
                    "It is a Template, whose objects are not filled in yet. Open the output of oc process -f on it."
                        .into(),
            }),
            (None, Some(resource)) if !resource.starts_with("kustomizations.kustomize.config") => {
                let (part, namespace) = object(resource.clone(), item, self.folder_namespace);
                self.resources.insert(resource, !namespace.is_empty());
                self.namespaces.extend(Some(namespace).filter(|namespace| !namespace.is_empty()));
                on_part(part);
            }
            (None, _) => on_part(Part::Kindless { line: item.line }),
        }
    }

    pub fn finish(self, on_part: &mut dyn FnMut(Part)) {
        let Self { resources, namespaces, is_list, .. } = self;
        // A list whose objects all lie in one namespace may have been asked of that one alone.
        for (resource, is_namespaced) in resources.into_iter().filter(|_| is_list) {
            let namespace =
                if is_namespaced && namespaces.len() < 2 { namespaces.first().cloned() } else { Some(String::new()) };
            namespace.into_iter().for_each(|namespace| on_part(Part::List { resource: resource.clone(), namespace }));
        }
    }
}

/// Whatever else is wrong with it.
fn name_and_namespace(json: &str) -> [String; 2] {
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct Named {
        metadata: Option<Box<Self>>,
        name: Option<String>,
        namespace: Option<String>,
    }
    let metadata = serde_json::from_str::<Named>(json).unwrap_or_default().metadata.unwrap_or_default();
    [metadata.name, metadata.namespace].map(Option::unwrap_or_default)
}

/// Also gives the object's namespace, which is empty for a cluster-scoped one.
fn object(resource: String, &Item { line, ref json }: &Item<'_>, folder_namespace: &str) -> (Part, String) {
    let known = Resource::named(&resource);
    let kept = known.map(|known| (wire::slimmer_of(known).decode)(Encoding::Json, json.as_bytes())).transpose();
    let kept = kept.map(|kept| kept.and_then(Slim::from_dyn));
    let [name, stated] = match &kept {
        Ok(Some(kept)) => [&kept.meta.name, &kept.meta.namespace].map(ToString::to_string),
        _ => name_and_namespace(json),
    };
    let is_namespaced = known.map(|known| known.is_namespaced);
    let namespace = match is_namespaced {
        Some(false) => String::new(),
        _ if stated.is_empty() => folder_namespace.to_owned(),
        _ => stated.clone(),
    };
    let stray =
        |lack: &str| (Part::Stray { line, reason: format!("One of the {resource} has no {lack}.") }, String::new());
    let json = match kept {
        _ if name.is_empty() => return stray("metadata.name as text"),
        _ if namespace.is_empty() && is_namespaced == Some(true) => return stray("namespace"),
        Err(reason) => {
            let mut reason = without_position(&reason.0).to_owned();
            if reason.ends_with("expected a string") {
                reason += ". Put the value in quotes, since YAML reads numbers, yes, no, on and off as other types";
            }
            return (Part::Unreadable { resource, line, namespace: namespace.clone(), name, reason }, namespace);
        }
        Ok(Some(kept)) if namespace == stated => kept.json().into_owned(),
        Ok(Some(kept)) => {
            let mut object: Value = serde_json::from_str(&kept.json()).unwrap_or_default();
            object
                .get_mut("metadata")
                .and_then(Value::as_object_mut)
                .map(|metadata| metadata.insert("namespace".into(), namespace.as_str().into()));
            object.to_string()
        }
        Ok(None) => json!({ "metadata": { "name": name, "namespace": namespace } }).to_string(),
    };
    (Part::Object { resource, line, json: RawValue::from_string(json).unwrap_or_default() }, namespace)
}
