//! Where projects may run: on the project list, in a project's panel and in a node's.

mod form;
mod list;
mod tables;
mod tolerations;

use crate::store::Load;
pub use form::PLACEMENT;
use leptos::prelude::*;
pub use list::{column, filter_menu, flagged_banner, narrow};
use model::change::{Edit, Field, ObjectChange, Verb};
use model::meta::Meta;
use model::object::{Kind, Object, Target};
use model::placement::{OPENSHIFT_KEY, Origin, Placement, Rule, governing, is_flagged};
use model::text::{count, counted, quoted};
pub use tables::PROJECTS;

use super::editor::Editor;
use super::object_panel::{ObjectPanel, no_actions, object_panel};
use super::rights;
use super::yaml::YAML;
use crate::features::console::Console;
use crate::route::Route;
use crate::store::{SCHEDULER_NAME, Store};
use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice, status};
use crate::widgets::text::code;

/// "9 nodes match, 6 usable", or what is wrong.
fn reach(store: Store, placement: &Placement) -> (Tone, String) {
    match (&placement.rule, placement.matching) {
        (Rule::Unknown, _) => (Tone::Quiet, "Unknown: the cluster default cannot be read".into()),
        (Rule::Invalid { .. }, _) => (Tone::Bad, "Invalid: it refuses every new pod".into()),
        _ if placement.tolerations.is_err() => {
            (Tone::Bad, "Its default tolerations are malformed, so every new pod is refused".into())
        }
        (_, 0) => (Tone::Bad, "No node matches".into()),
        // Readiness and taints come with the whole nodes.
        (_, nodes) if store.load(Kind::Node) == Load::NamesOnly => {
            (Tone::Plain, format!("{} by label", counted(nodes, "node")))
        }
        (_, nodes) if placement.tolerations.iter().any(|all| !all.is_empty()) => (
            Tone::Plain,
            format!(
                "{}, {} of them ready, uncordoned and open to its tolerations",
                counted(nodes, "node"),
                count(placement.usable)
            ),
        ),
        (_, nodes) => (
            Tone::Plain,
            format!("{}, {} of them ready, uncordoned and untainted", counted(nodes, "node"), count(placement.usable)),
        ),
    }
}

fn rule_of(store: Store, project: &Meta) -> (Origin, Rule) {
    let default = store.default_node_selector.read();
    let (origin, text) = governing(project, default.as_ref());
    (origin, Rule::parse(origin, text.map(|text| &**text)))
}

/// The fact "Runs on", for a project's summary.
pub fn runs_on(Console { store, .. }: Console, project: &Meta) -> AnyView {
    let (origin, rule) = rule_of(store, project);
    let selector = match rule {
        _ if project.is_placeholder => return "Unknown: its Namespace was not collected".into_any(),
        Rule::Unknown if store.schedulers.state.load.read().is_arriving() => return "…".into_any(),
        Rule::Unknown => "Unknown: the cluster default cannot be read".into_any(),
        Rule::Any if origin == Origin::Default => "Any node, since the cluster has no default".into_any(),
        Rule::Any => format!("Any node, by {}, which is empty", origin.in_words()).into_any(),
        _ => view! {
            {code(&rule.to_string())}
            ", by "
            {origin.in_words()}
        }
        .into_any(),
    };
    let figures = match &rule {
        Rule::Unknown => None,
        Rule::Invalid { reason, .. } => Some((Tone::Bad, format!("Invalid, so new pods are being refused. {reason}"))),
        _ => store.placements.read().as_ref().and_then(|all| all.of(project)).map(|placement| reach(store, placement)),
    };
    view! {
        <div>{selector}</div>
        <div>{figures.map(|(tone, text)| status(tone, text))}</div>
    }
    .into_any()
}

/// For a platform project that the default confines.
pub fn exemption(editor: Editor, project: &Meta) -> Option<AnyView> {
    let default =
        editor.console.store.default_node_selector.get().filter(|default| is_flagged(project, Some(default)))?;
    let edit = Edit::new(Field::Annotation(OPENSHIFT_KEY.into()), None, None);
    let change = ObjectChange { target: Target::of(Kind::Project, project), verb: Verb::Update, edits: vec![edit] };
    let denial_reason = move || rights::denial_reason(editor.console, &change);
    let exempt = move || {
        // Other edits in the draft have not been asked for by this click.
        editor.set(Field::Annotation(OPENSHIFT_KEY.into()), Some("".into()));
        if editor.edits.read_untracked().len() == 1 {
            editor.apply();
        }
    };
    let body = view! {
        <p>
            {format!(
                "Its new pods are confined to {}. An empty node selector lets them run on any node.",
                quoted(&default),
            )}
        </p>
        <div class="actions">
            {rights::unless_denied("Exempt it", "small", denial_reason, move || button("small", "Exempt it", exempt))}
        </div>
    };
    Some(notice(Tone::Warn, "This platform project inherits the cluster default", body))
}

pub fn default_panel(console: Console) -> AnyView {
    let summary = |_: Editor, _: &Object| {
        view! { <p class="description">"Its default node selector governs each project that has none of its own."</p> }
            .into_any()
    };
    let (target, kicker) =
        (Target::named(Kind::Scheduler, &SCHEDULER_NAME.into()), "Default node selector, in the Scheduler".into_any());
    object_panel(
        console,
        ObjectPanel { target, kicker, summary, actions: no_actions, tabs: &[PLACEMENT, YAML], closed: Route::closed },
    )
}
