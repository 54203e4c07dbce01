//! The things on an object that an edit can set.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Value, decode_list, encode_list};
use crate::change::Edit;
use crate::meta::{HasMeta, Space};
use crate::node::{EFFECTS, NodeState, Taint};
use crate::object::{Kind, Object};
use crate::placement::{Origin, Rule};
use crate::pod::toleration::{self, ALLOWED_KEY, DEFAULTS_KEY};
use crate::project::{DESCRIPTION, DISPLAY_NAME, NAME_LABEL};
use crate::quota::{Limit, Quota, rules};
use crate::selector::{Condition, Selector};
use crate::text::{Text, quoted};
use crate::usage::Scope;
use crate::validate::{self, Invalid};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Field {
    Label(Text),
    Annotation(Text),
    /// A node has at most one taint for each key and effect.
    Taint {
        key: Text,
        effect: Text,
    },
    /// Set, to any value, on a node that is cordoned.
    Cordon,
    DefaultNodeSelector,
    /// A quota's conditions, as one list.
    Selector,
    /// A quota's scopes, as one list.
    Scopes,
    Limit(Text),
}

/// Fields that are listed together, as keys with values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Pairs(Space),
    Taints,
    Limits,
}

impl Family {
    pub const ALL: [Self; 4] = [Self::Pairs(Space::Label), Self::Pairs(Space::Annotation), Self::Taints, Self::Limits];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Pairs(space) => space.noun(),
            Self::Taints => "taint",
            Self::Limits => "limit",
        }
    }

    pub fn on(self, object: &Object) -> Box<dyn Iterator<Item = (Field, &Text)> + '_> {
        match self {
            Self::Pairs(space) => Box::new(
                object.meta().pairs(space).iter().map(move |(key, value)| (Field::new(space, key.clone()), value)),
            ),
            Self::Limits => Box::new(
                quota(object)
                    .into_iter()
                    .flat_map(|quota| quota.hard.iter())
                    .map(|(name, limit)| (Field::Limit(name.clone()), &limit.typed)),
            ),
            Self::Taints => Box::new(taints(object).iter().map(|taint| (Field::of_taint(taint), &taint.value))),
        }
    }
}

fn quota(object: &Object) -> Option<&Quota> {
    if let Object::Quota(quota) = object { Some(quota) } else { None }
}

fn state(object: &Object) -> Option<&NodeState> {
    if let Object::Node(node) = object { node.state.as_ref() } else { None }
}

pub(super) fn taints(object: &Object) -> &[Taint] {
    state(object).map_or(&[], |state| &state.taints)
}

impl Edit {
    /// Changes a copy of the object, never the store's own.
    pub fn write(&self, object: &mut Object) {
        self.field.write(object, &self.after, self.time_added);
    }
}

impl Field {
    pub fn new(space: Space, key: Text) -> Self {
        match space {
            Space::Label => Self::Label(key),
            Space::Annotation => Self::Annotation(key),
        }
    }

    fn of_taint(taint: &Taint) -> Self {
        Self::Taint { key: taint.key.clone(), effect: taint.effect.clone() }
    }

    pub fn as_pair(&self) -> Option<(Space, &Text)> {
        match self {
            Self::Label(key) => Some((Space::Label, key)),
            Self::Annotation(key) => Some((Space::Annotation, key)),
            _ => None,
        }
    }

    /// A project's display name or description, which are all that the Project API can set.
    pub fn is_project_title(&self) -> bool {
        matches!(self, Self::Annotation(key) if [DISPLAY_NAME, DESCRIPTION].contains(&&**key))
    }

    pub fn is_quota_spec(&self) -> bool {
        matches!(self, Self::Selector | Self::Scopes | Self::Limit(_))
    }

    /// Where it lies in an object's JSON. A taint lies in a list, which is written whole.
    pub fn paths(&self) -> Vec<Vec<&str>> {
        vec![match self {
            Self::Label(key) => vec!["metadata", "labels", key],
            Self::Annotation(key) => vec!["metadata", "annotations", key],
            Self::Taint { .. } => vec!["spec", "taints"],
            Self::Cordon => vec!["spec", "unschedulable"],
            Self::DefaultNodeSelector => vec!["spec", "defaultNodeSelector"],
            Self::Selector => vec!["spec", "selector"],
            Self::Scopes => return vec![vec!["spec", "quota", "scopes"], vec!["spec", "quota", "scopeSelector"]],
            Self::Limit(resource) => vec!["spec", "quota", "hard", resource],
        }]
    }

    pub fn family(&self) -> Option<Family> {
        match self {
            Self::Taint { .. } => Some(Family::Taints),
            Self::Limit(_) => Some(Family::Limits),
            _ => self.as_pair().map(|(space, _)| Family::Pairs(space)),
        }
    }

    /// Its name within its family.
    pub fn title(&self) -> String {
        match self {
            Self::Label(key) | Self::Annotation(key) | Self::Limit(key) => key.to_string(),
            Self::Selector => "selector".into(),
            Self::Scopes => "scopes".into(),
            Self::Taint { key, effect } => format!("{key}:{effect}"),
            Self::Cordon => "cordoned".into(),
            Self::DefaultNodeSelector => "default node selector".into(),
        }
    }

    /// What is written around its value: the key, a separator and, as `oc adm taint` does, a taint's effect.
    pub fn around_value(&self) -> (String, &'static str, String) {
        match self {
            Self::Taint { key, effect } => (key.to_string(), "=", format!(":{effect}")),
            _ => (self.title(), " = ", String::new()),
        }
    }

    /// "label rack".
    pub fn in_words(&self) -> String {
        self.family().map_or_else(|| self.title(), |family| format!("{} {}", family.noun(), self.title()))
    }

    /// The same, but for the annotations that have a name of their own.
    pub fn short_name(&self) -> String {
        let named = crate::project::NAMED_ANNOTATIONS
            .into_iter()
            .find(|(_, key)| matches!(self, Self::Annotation(own) if &**own == *key));
        named.map_or_else(|| self.in_words(), |(words, _)| words.into())
    }

    /// Whether it is one of the few under the system's prefixes that the system never writes.
    pub fn is_set_by_admins(&self) -> bool {
        match self {
            Self::Label(key) => key.starts_with("pod-security.kubernetes.io/enforce"),
            Self::Taint { key, .. } => &**key == "node.kubernetes.io/out-of-service",
            _ => false,
        }
    }

    /// One of its values, for people.
    pub fn show(&self, value: &Text) -> Text {
        let value = &Some(value.clone());
        match self {
            Self::Selector => {
                let condition = |each: Condition| {
                    if each.space == Space::Label { each.to_string() } else { format!("annotation {each}") }
                };
                decode_list(value).into_iter().map(condition).collect::<Vec<_>>().join(" and ").into()
            }
            Self::Scopes => decode_list(value).iter().map(Scope::to_string).collect::<Vec<_>>().join(" and ").into(),
            _ => value.clone().unwrap_or_default(),
        }
    }

    pub fn read(&self, object: &Object) -> Value {
        match (self, object) {
            (Self::Label(key), _) => object.meta().labels.get(key).cloned(),
            (Self::Annotation(key), _) => object.meta().annotations.get(key).cloned(),
            (Self::Taint { .. }, _) => {
                taints(object).iter().find(|taint| Self::of_taint(taint) == *self).map(|taint| taint.value.clone())
            }
            (Self::Cordon, _) => state(object).filter(|state| state.cordoned).map(|_| "true".into()),
            (Self::DefaultNodeSelector, Object::Scheduler(scheduler)) => {
                Some(scheduler.default_node_selector.clone()).filter(|text| !text.is_empty())
            }
            (Self::DefaultNodeSelector, _) => None,
            (Self::Selector, _) => encode_list(quota(object)?.selector.conditions()),
            (Self::Scopes, _) => encode_list(&quota(object)?.scopes),
            (Self::Limit(resource), _) => quota(object)?.hard.get(resource).map(|limit| limit.typed.clone()),
        }
    }

    /// When the object's taint of this key and effect was added.
    pub fn time_added(&self, object: &Object) -> Option<i64> {
        taints(object).iter().find(|taint| Self::of_taint(taint) == *self)?.added
    }

    fn write(&self, object: &mut Object, value: &Value, added: Option<i64>) {
        match (self, object) {
            (Self::Label(key), object) => object.meta_mut().labels.set(key, value.clone()),
            (Self::Annotation(key), object) => object.meta_mut().annotations.set(key, value.clone()),
            (Self::Taint { key, effect }, Object::Node(node)) => {
                let taints = &mut Arc::make_mut(node).state.get_or_insert_default().taints;
                match (taints.iter_mut().find(|taint| Self::of_taint(taint) == *self), value.clone()) {
                    (Some(taint), Some(value)) => taint.value = value,
                    (None, Some(value)) => {
                        taints.push(Taint { key: key.clone(), value, effect: effect.clone(), added })
                    }
                    (_, None) => taints.retain(|taint| Self::of_taint(taint) != *self),
                }
            }
            (Self::Cordon, Object::Node(node)) => {
                Arc::make_mut(node).state.get_or_insert_default().cordoned = value.is_some()
            }
            (Self::DefaultNodeSelector, Object::Scheduler(scheduler)) => {
                Arc::make_mut(scheduler).default_node_selector = value.clone().unwrap_or_default();
            }
            (Self::Selector, Object::Quota(quota)) => {
                let quota = Arc::make_mut(quota);
                (quota.selector, quota.has_empty_labels) = (Arc::new(Selector::new(decode_list(value))), false);
            }
            (Self::Scopes, Object::Quota(quota)) => Arc::make_mut(quota).scopes = decode_list(value),
            (Self::Limit(resource), Object::Quota(quota)) => {
                Arc::make_mut(quota).hard.set(resource, value.clone().map(Limit::new))
            }
            _ => {}
        }
    }

    /// Why `value` cannot be stored here, on an object of this kind.
    pub fn validate(&self, kind: Kind, value: &Value) -> Result<(), Invalid> {
        let (whole, value) = (value, value.as_deref().unwrap_or(""));
        match self {
            Self::Selector => rules::check_selector(&Selector::new(decode_list(whole))),
            Self::Scopes => decode_list(whole).iter().try_for_each(rules::check_scope),
            Self::Limit(resource) => {
                whole.clone().map_or(Ok(()), |typed| rules::check_limit(resource, &Limit::new(typed)))
            }
            // The server answers 200 to such an edit, and undoes it.
            Self::Label(key) if kind == Kind::Project && &**key == NAME_LABEL => {
                Err(Invalid("The server keeps this label equal to the project’s name.".into()))
            }
            Self::Taint { effect, .. } if !EFFECTS.contains(&&**effect) => {
                Err(Invalid(format!("{} is no effect: use NoSchedule, PreferNoSchedule or NoExecute.", quoted(effect))))
            }
            Self::Label(key) | Self::Taint { key, .. } => {
                validate::key(Space::Label, key).and(validate::value(Space::Label, value))
            }
            // The server stores any text, and then refuses every new pod of the project.
            Self::Annotation(key) if kind == Kind::Project && [DEFAULTS_KEY, ALLOWED_KEY].contains(&&**key) => {
                toleration::parse(value).map(drop)
            }
            Self::Annotation(key) => validate::key(Space::Annotation, key),
            Self::Cordon => Ok(()),
            // The server stores any text, and then refuses every pod that inherits it.
            Self::DefaultNodeSelector => match Rule::parse(Origin::Default, Some(value)) {
                Rule::Invalid { reason, .. } => Err(reason),
                _ => Ok(()),
            },
        }
    }
}
