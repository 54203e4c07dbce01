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

/// `namespace` is that of the file's folder, for objects that name none.
pub fn take_all(document: Document<'_>, namespace: &str, on_part: &mut dyn FnMut(Part)) {
    take(document, namespace, true, on_part);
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

fn take(
    Document { item_type, items, is_list: is_in_list, .. }: Document<'_>,
    namespace: &str,
    is_outermost: bool,
    on_part: &mut dyn FnMut(Part),
) {
    let (mut resources, mut namespaces) = (BTreeMap::<String, bool>::new(), BTreeSet::new());
    resources.extend(
        item_type.resource().map(|name| (name.clone(), Resource::named(&name).is_none_or(|it| it.is_namespaced))),
    );
    for item in items {
        let mut own = Type::default();
        // Stopping early is an error to the parser.
        _ = serde_json::Deserializer::from_str(&item.json).deserialize_map(&mut own);
        let is_list = own.of_items().is_some() && is_outermost;
        let own = Type {
            api_version: own.api_version.or(item_type.api_version.clone()),
            kind: own.kind.or(item_type.kind.clone()),
        };
        match (is_list.then(|| documents(&item.json).ok()).flatten(), own.resource()) {
            (Some(lists), _) => {
                for mut list in lists {
                    list.items.iter_mut().for_each(|inner| inner.line += item.line - 1);
                    take(list, namespace, false, on_part);
                }
            }
            (None, Some(resource)) if resource.starts_with("templates") && !is_in_list => on_part(Part::Stray {
                line: item.line,
                reason:
                    "It is a Template, whose objects are not filled in yet. Open the output of oc process -f on it."
                        .into(),
            }),
            (None, Some(resource)) if !resource.starts_with("kustomizations.kustomize.config") => {
                let (part, namespace) = object(resource.clone(), &item, namespace);
                resources.insert(resource, !namespace.is_empty());
                namespaces.extend(Some(namespace).filter(|namespace| !namespace.is_empty()));
                on_part(part);
            }
            (None, _) => on_part(Part::Kindless { line: item.line }),
        }
    }
    // A list whose objects all lie in one namespace may have been asked of that one alone.
    for (resource, is_namespaced) in resources.into_iter().filter(|_| is_in_list) {
        let namespace =
            if is_namespaced && namespaces.len() < 2 { namespaces.first().cloned() } else { Some(String::new()) };
        namespace.into_iter().for_each(|namespace| on_part(Part::List { resource: resource.clone(), namespace }));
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
