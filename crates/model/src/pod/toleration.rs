//! Tolerations, and the annotations that give a project's new pods some.

use std::fmt;

use serde_json::{Value, json};

use crate::meta::{Meta, Space};
use crate::node::{EFFECTS, Taint};
use crate::text::{Text, quoted};
use crate::validate::{self, Invalid};

pub const DEFAULTS_KEY: &str = "scheduler.alpha.kubernetes.io/defaultTolerations";
pub const ALLOWED_KEY: &str = "scheduler.alpha.kubernetes.io/tolerationsWhitelist";

/// An empty key or effect stands for any, and so does no value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Toleration {
    pub key: Text,
    pub value: Option<Text>,
    pub effect: Text,
    pub seconds: Option<i64>,
}

impl Toleration {
    pub fn of(taint: &Taint) -> Self {
        Self {
            key: taint.key.clone(),
            value: Some(taint.value.clone()).filter(|value| !value.is_empty()),
            effect: taint.effect.clone(),
            seconds: None,
        }
    }

    fn reaches(&self, key: &str, value: Option<&Text>, effect: &str) -> bool {
        let fits = |wanted: &str, actual: &str| wanted.is_empty() || wanted == actual;
        fits(&self.key, key) && fits(&self.effect, effect) && self.value.as_ref().is_none_or(|own| Some(own) == value)
    }

    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.reaches(&taint.key, Some(&taint.value), &taint.effect)
    }

    /// Whether it tolerates all that the other does, and for as long.
    pub fn covers(&self, other: &Self) -> bool {
        let lasts = self.seconds.is_none_or(|own| other.seconds.is_some_and(|theirs| theirs <= own));
        self.reaches(&other.key, other.value.as_ref(), &other.effect) && lasts
    }

    /// As a taint is written: `key=value:Effect`. Without `=value` it takes any value, and without `:Effect` any effect.
    fn from_typed(text: &str) -> Result<Self, Invalid> {
        let (pair, effect) = text.split_once(':').unwrap_or((text, ""));
        let (key, value) = pair.split_once('=').map_or((pair, None), |(key, value)| (key, Some(value.trim().into())));
        let effect = EFFECTS.into_iter().find(|each| each.eq_ignore_ascii_case(effect.trim())).unwrap_or(effect.trim());
        validate::key(Space::Label, key.trim())?;
        Self { key: key.trim().into(), value, effect: effect.into(), seconds: None }.checked()
    }

    /// By the rules that the API server holds a pod's tolerations to.
    fn checked(self) -> Result<Self, Invalid> {
        match (&*self.key, &self.value) {
            ("", None) => {}
            ("", Some(_)) => return Err(Invalid("A toleration with no key needs the operator Exists.".into())),
            (key, value) => {
                validate::key(Space::Label, key).and(validate::value(Space::Label, value.as_deref().unwrap_or("")))?
            }
        }
        match &*self.effect {
            effect if !effect.is_empty() && !EFFECTS.contains(&effect) => {
                Err(Invalid(format!("{} is no effect: use NoSchedule, PreferNoSchedule or NoExecute.", quoted(effect))))
            }
            effect if self.seconds.is_some() && effect != "NoExecute" => {
                Err(Invalid("tolerationSeconds needs the effect NoExecute.".into()))
            }
            _ => Ok(self),
        }
    }

    fn from_json(item: &Value) -> Result<Self, Invalid> {
        let members = item.as_object().ok_or_else(|| Invalid("Each toleration is a JSON object.".into()))?;
        // The server reads these names in any case.
        let member = |name: &str| {
            members
                .iter()
                .find(|(key, value)| key.eq_ignore_ascii_case(name) && !value.is_null())
                .map(|(_, value)| value)
        };
        let text = |name: &str| {
            member(name)
                .map_or(Some(""), Value::as_str)
                .ok_or_else(|| Invalid(format!("A toleration’s {name} is a string.")))
        };
        let value = match (text("operator")?, text("value")?) {
            ("Exists", "") => None,
            ("Exists", _) => return Err(Invalid("The operator Exists takes no value.".into())),
            ("Equal" | "", value) => Some(value.into()),
            (other, _) => return Err(Invalid(format!("{} is no operator: use Equal or Exists.", quoted(other)))),
        };
        let seconds = member("tolerationSeconds")
            .map(|seconds| seconds.as_i64().ok_or_else(|| Invalid("tolerationSeconds is a whole number.".into())));
        Self { key: text("key")?.into(), value, effect: text("effect")?.into(), seconds: seconds.transpose()? }
            .checked()
    }

    fn json(&self) -> Value {
        let operator = if self.value.is_some() { "Equal" } else { "Exists" };
        let mut json = json!({ "key": self.key, "operator": operator, "value": self.value, "effect": self.effect, "tolerationSeconds": self.seconds });
        json.as_object_mut().into_iter().for_each(|members| members.retain(|_, value| !value.is_null() && value != ""));
        json
    }
}

impl fmt::Display for Toleration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.key.is_empty() { "any taint" } else { &self.key })?;
        self.value.iter().try_for_each(|value| write!(f, "={value}"))?;
        if !self.effect.is_empty() {
            write!(f, ":{}", self.effect)?;
        }
        self.seconds.iter().try_for_each(|seconds| write!(f, " for {seconds} s"))
    }
}

/// Reads one of the two annotations. The server stores any text there, and refuses every new pod while it is malformed.
pub fn parse(text: &str) -> Result<Vec<Toleration>, Invalid> {
    match serde_json::from_str(text) {
        _ if text.is_empty() => Ok(Vec::new()),
        Ok(Value::Null) => Ok(Vec::new()),
        Ok(Value::Array(items)) => items.iter().map(Toleration::from_json).collect(),
        _ => Err(Invalid(r#"Tolerations are a JSON array, such as [{"key":"pool","operator":"Exists"}]."#.into())),
    }
}

/// As taints are written, parted by commas or blanks; or the annotation's own JSON, pasted.
pub fn parse_typed(text: &str) -> Result<Vec<Toleration>, Invalid> {
    let parts = text
        .split(|c: char| c == ',' || c.is_whitespace())
        .map(|part| part.trim_matches(['"', '\'']))
        .filter(|part| !part.is_empty());
    match text.trim().trim_matches('\'') {
        json if json.starts_with('[') => parse(json),
        _ => parts.map(Toleration::from_typed).collect(),
    }
}

pub fn encode(tolerations: &[Toleration]) -> Option<Text> {
    (!tolerations.is_empty()).then(|| Value::from_iter(tolerations.iter().map(Toleration::json)).to_string().into())
}

pub fn annotated(project: &Meta, key: &str) -> Result<Vec<Toleration>, Invalid> {
    parse(project.annotations.get(key).map_or("", |text| text))
}
