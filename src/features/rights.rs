//! Why an action is not open to the user, in words that name what is missing.

use leptos::prelude::*;
use model::change::{Change, ObjectChange, Verb};
use model::object::{Kind, Target};

use crate::features::console::Console;
use crate::route::Form;
use crate::widgets::button::unavailable;
use crate::widgets::text::legible;

/// Each takes a request. Past this, the server answers for each object when the change is applied.
const OBJECTS_CHECKED: usize = 20;

/// Nothing is denied in a snapshot, where any change may be tried and none is applied.
pub fn denial_reason(Console { source, store, .. }: Console, change: &ObjectChange) -> Option<String> {
    let api = source.api()?;
    if api.config.is_read_only {
        return Some("This console is read-only".into());
    }
    let permission = change.permission();
    let is_denied = |permission| api.may(store, &permission) == Some(false);
    (is_denied(permission.clone()) && change.project_api_permission().is_none_or(is_denied))
        .then(|| format!("You lack the permission “{permission}”"))
}

pub fn denial_reason_for(console: Console, verb: Verb, target: Target) -> Option<String> {
    denial_reason(console, &ObjectChange { target, verb, edits: Vec::new() })
}

pub fn denial_reason_for_change(console: Console, change: &Change) -> Option<String> {
    if console.source.api().is_none() && !change.objects.is_empty() {
        return Some("A snapshot cannot be changed".into());
    }
    let (object, reason) =
        change.objects.iter().take(OBJECTS_CHECKED).find_map(|each| Some((each, denial_reason(console, each)?)))?;
    let is_general = change.objects.len() == 1 || console.config.is_read_only;
    Some(if is_general { reason } else { format!("{reason} on {}", legible(&object.target.name)) })
}

/// Whether the change will go to the Project API, since the user may not write the Namespace.
pub fn takes_project_api(Console { source, store, .. }: Console, change: &ObjectChange) -> bool {
    change.project_api_permission().is_some()
        && source.api().and_then(|api| api.may(store, &change.permission())) == Some(false)
}

/// Only a request applies the cluster's project template.
pub fn creating(Console { store, .. }: Console, kind: Kind) -> Verb {
    let has_project_api = store.identity.read().as_ref().is_some_and(|it| it.has_project_api);
    if kind == Kind::Project && has_project_api { Verb::Request } else { Verb::Create }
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
