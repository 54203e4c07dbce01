//! Which tool manages an object, by the marks that it leaves, and whether it would put a field back.

use std::fmt;

use serde_json::Value;

use crate::change::{Field, last_applied};
use crate::meta::{Meta, Space};
use crate::object::Kind;
use crate::text::Text;

const TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";
const INSTANCE: &str = "app.kubernetes.io/instance";
const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
const SUBSCRIPTION: &str = "apps.open-cluster-management.io/hosting-subscription";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tool {
    ArgoCd,
    Flux,
    Helm,
    Acm,
}

/// One entry of `managedFields`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Manager {
    pub tool: Tool,
    /// Its `fieldsV1`, as JSON.
    pub fields: Text,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    pub tool: Tool,
    /// The application or release, where a mark names it.
    pub source: Option<String>,
}

impl Tool {
    pub fn of_manager(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"argocd-controller" | b"argocd-application-controller" => Self::ArgoCd,
            b"kustomize-controller" | b"helm-controller" => Self::Flux,
            b"helm" => Self::Helm,
            _ if name == b"config-policy-controller" || name.starts_with(b"work-agent") => Self::Acm,
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::ArgoCd => "Argo CD",
            Self::Flux => "Flux",
            Self::Helm => "Helm",
            Self::Acm => "ACM",
        }
    }

    /// When it puts a field back.
    pub fn occasion(self) -> &'static str {
        match self {
            Self::ArgoCd => "at its next sync, or at once if it heals by itself",
            Self::Flux => "when it next reconciles",
            Self::Helm => "at the release’s next upgrade",
            Self::Acm => "if its policy or its work enforces it",
        }
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.tool.name())?;
        self.source.iter().try_for_each(|source| write!(f, " ({source})"))
    }
}

/// A tracking id that was copied from another object is void.
fn application<'a>(kind: Kind, meta: &'a Meta, id: &'a str) -> Option<&'a str> {
    let (application, object) = id.split_once(':')?;
    let (group_and_kind, place) = object.split_once(':')?;
    let is_kind = |named: &str| named == kind.resource().kind || kind == Kind::Project && named == "Project";
    (is_kind(group_and_kind.split_once('/')?.1) && place.split_once('/')?.1 == &*meta.name).then_some(application)
}

fn managers(meta: &Meta) -> impl Iterator<Item = &Manager> {
    meta.managers.iter().flat_map(|all| all.iter())
}

pub fn owners(kind: Kind, meta: &Meta) -> Vec<Owner> {
    let (labels, annotations) = (&meta.labels, &meta.annotations);
    let has_manager = |tool| managers(meta).any(|each| each.tool == tool);
    let named = |namespace: Option<&Text>, name: &Text| {
        namespace.map_or(name.to_string(), |namespace| format!("{namespace}/{name}"))
    };
    let of_flux = |name, namespace| Some(named(labels.get(namespace), labels.get(name)?));
    let flux = of_flux("kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace")
        .or_else(|| of_flux("helm.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/namespace"));
    // Flux leaves Helm's marks too on what it installs from a chart.
    let release = annotations
        .get("meta.helm.sh/release-name")
        .filter(|_| flux.is_none() && labels.get(MANAGED_BY).is_some_and(|it| &**it == "Helm"));
    // Any chart sets the instance label, so it names an application only where Argo CD has written the object.
    let instance = || labels.get(INSTANCE).filter(|_| has_manager(Tool::ArgoCd)).map(|name| &**name);
    let marks = [
        (
            Tool::ArgoCd,
            annotations
                .get(TRACKING_ID)
                .and_then(|id| application(kind, meta, id))
                .or_else(instance)
                .map(str::to_owned),
        ),
        (Tool::Flux, flux),
        (Tool::Helm, release.map(|name| named(annotations.get("meta.helm.sh/release-namespace"), name))),
        (Tool::Acm, annotations.get(SUBSCRIPTION).map(ToString::to_string)),
    ];
    marks
        .into_iter()
        .filter(|(tool, source)| source.is_some() || has_manager(*tool))
        .map(|(tool, source)| Owner { tool, source })
        .collect()
}

pub fn is_managed(kind: Kind, meta: &Meta) -> bool {
    !owners(kind, meta).is_empty()
}

/// "Argo CD (tenants), Helm". None if no tool manages it.
pub fn in_words(kind: Kind, meta: &Meta) -> Option<String> {
    owners(kind, meta).iter().map(Owner::to_string).reduce(|all, next| all + ", " + &next)
}

/// Whether a tool wrote this key to know its own objects by.
pub fn is_mark(kind: Kind, meta: &Meta, space: Space, key: &str) -> bool {
    let is_of = |tool| owners(kind, meta).iter().any(|owner| owner.tool == tool);
    match key {
        INSTANCE => is_of(Tool::ArgoCd),
        MANAGED_BY => meta.pairs(space).get(key).is_some_and(|it| &**it == "Helm"),
        TRACKING_ID | "argocd.argoproj.io/installation-id" | "helm.sh/chart" => true,
        _ if key.contains("toolkit.fluxcd.io/") => key.ends_with("/name") || key.ends_with("/namespace"),
        _ => ["meta.helm.sh/", "apps.open-cluster-management.io/", "applyset.kubernetes.io/", "kapp.k14s.io/"]
            .iter()
            .any(|prefix| key.starts_with(prefix)),
    }
}

/// What a tool has set on one object.
pub struct Holdings {
    managed: Vec<Value>,
    applied: Option<Value>,
}

impl Holdings {
    /// None if the object keeps no record of it.
    pub fn of(tool: Tool, meta: &Meta) -> Option<Self> {
        let own = managers(meta).filter(|each| each.tool == tool);
        let managed: Vec<Value> = own.filter_map(|each| serde_json::from_slice(each.fields.as_bytes()).ok()).collect();
        // An edit takes a field out of the tool's `managedFields`, and leaves it in what Argo CD last applied.
        let applied = last_applied(meta).filter(|_| tool == Tool::ArgoCd);
        (!managed.is_empty() || applied.is_some()).then_some(Self { managed, applied })
    }

    pub fn has(&self, field: &Field) -> bool {
        field.paths().iter().any(|path| {
            let is_at = |root: &Value, prefix: &str| {
                path.iter().try_fold(root, |json, key| json.get(format!("{prefix}{key}"))).is_some()
            };
            self.managed.iter().any(|fields| is_at(fields, "f:"))
                || self.applied.iter().any(|manifest| is_at(manifest, ""))
        })
    }
}
