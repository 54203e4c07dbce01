//! Why an action is not open to the user, in words that name what is missing.

use leptos::prelude::*;
use model::change::{ObjectChange, Plan, Verb};
use model::object::{Kind, Target};

use crate::features::console::Console;
use crate::route::Form;
use crate::widgets::button::unavailable;
use crate::widgets::text::legible;

/// Each takes a request. Past this, the server answers for each object when the change is applied.
const OBJECTS_CHECKED: usize = 20;

/// Nothing is denied in a snapshot, where any change may be tried and none is applied.
pub fn denial_reason(
    console @ Console { config, source, store, .. }: Console,
    change: &ObjectChange,
) -> Option<String> {
    if config.is_read_only && source.is_live() {
        return Some("This console is read-only".into());
    }
    let permission =
        change.missing_permission(has_project_api(console), &|permission| store.permissions.may(permission))?;
    Some(match (change.verb, permission.verb) {
        (Verb::Request, "patch") => {
            format!(
                "You lack the permission “{permission}”, so a new project can be given only a display name and a description"
            )
        }
        _ => format!("You lack the permission “{permission}”"),
    })
}

fn has_project_api(console: Console) -> bool {
    console.store.identity.read().as_ref().is_none_or(|it| it.has_project_api)
}

pub fn denial_reason_for(console: Console, verb: Verb, target: Target) -> Option<String> {
    denial_reason(console, &ObjectChange { target, verb, edits: Vec::new() })
}

pub fn denial_reason_for_plan(console: Console, plan: &Plan) -> Option<String> {
    if !console.source.is_live() && !plan.is_empty() {
        return Some("A snapshot cannot be changed".into());
    }
    let (object, reason) =
        plan.writes().take(OBJECTS_CHECKED).find_map(|each| Some((each, denial_reason(console, each)?)))?;
    let is_general = plan.len() == 1 || console.config.is_read_only;
    Some(if is_general { reason } else { format!("{reason} on {}", legible(&object.target.name)) })
}

/// Only a request applies the cluster's project template.
pub fn creating(console: Console, kind: Kind) -> Verb {
    if kind == Kind::Project && has_project_api(console) { Verb::Request } else { Verb::Create }
}

/// The control, or while the action is denied, a disabled button that says why.
pub fn unless_denied(
    text: &'static str,
    class: &'static str,
    denial_reason: impl Fn() -> Option<String> + Send + Sync + 'static,
    control: impl Fn() -> AnyView + Send + 'static,
) -> AnyView {
    let denial_reason = Memo::new(move |_| denial_reason());
    (move || denial_reason.get().map_or_else(&control, |reason| unavailable(class, text, reason))).into_any()
}

/// Opens the form for a new object.
pub fn new_button(console: Console, kind: Kind, text: &'static str) -> AnyView {
    let reason = move || {
        console.store.identity.read().as_ref()?;
        denial_reason_for(console, creating(console, kind), Target::named(kind, &"".into()))
    };
    let href = move || console.navigation.route().with_form(Form::New).href();
    unless_denied(text, "", reason, move || {
        view! {
            <a class="button" href=href>
                {text}
            </a>
        }
        .into_any()
    })
}
