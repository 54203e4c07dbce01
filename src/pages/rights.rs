//! Why an action is not open to the user, in words that name what is missing.

use leptos::prelude::*;
use model::change::{Change, ObjectChange, Verb};
use model::object::{Kind, Target};

use super::Console;
use crate::route::NEW_FORM;
use crate::widgets::button::unavailable;
use crate::widgets::text::legible;

/// Each takes a request. Past this, the server answers for each object when the change is applied.
const OBJECTS_CHECKED: usize = 20;

/// Nothing is barred in a snapshot, where any change may be tried and none is applied.
pub fn bar(Console { source, store, .. }: Console, change: &ObjectChange) -> Option<String> {
    let api = source.api()?;
    if api.config.is_read_only {
        return Some("This console is read-only".into());
    }
    let permission = change.permission();
    let is_denied = |permission| api.may(store, &permission) == Some(false);
    (is_denied(permission.clone()) && change.project_api_permission().is_none_or(is_denied))
        .then(|| format!("You lack the permission “{permission}”"))
}

pub fn bar_to(console: Console, verb: Verb, target: Target) -> Option<String> {
    bar(console, &ObjectChange { target, verb, edits: Vec::new() })
}

pub fn bar_to_any(console: Console, change: &Change) -> Option<String> {
    if console.source.api().is_none() && !change.objects.is_empty() {
        return Some("A snapshot cannot be changed".into());
    }
    let (object, bar) =
        change.objects.iter().take(OBJECTS_CHECKED).find_map(|each| Some((each, bar(console, each)?)))?;
    let is_general = change.objects.len() == 1 || console.config.is_read_only;
    Some(if is_general { bar } else { format!("{bar} on {}", legible(&object.target.name)) })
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

/// The control, or while there is a bar, a disabled button that tells it.
pub fn unless_barred(
    text: &'static str,
    class: &'static str,
    bar: impl Fn() -> Option<String> + Send + Sync + 'static,
    control: impl Fn() -> AnyView + Send + 'static,
) -> AnyView {
    let bar = Memo::new(move |_| bar());
    (move || bar.get().map_or_else(&control, |reason| unavailable(class, text, reason))).into_any()
}

/// Opens the form for a new object.
pub fn new_button(console: Console, kind: Kind, text: &'static str) -> AnyView {
    let bar = move || {
        console.store.identity.read().as_ref()?;
        bar_to(console, creating(console, kind), Target::named(kind, &"".into()))
    };
    let href = move || console.navigation.route().with_form(NEW_FORM).href();
    unless_barred(text, "", bar, move || {
        view! {
            <a class="button" href=href>
                {text}
            </a>
        }
        .into_any()
    })
}
