//! A quota's page.

use std::sync::Arc;

use leptos::prelude::*;
use model::change::Verb;
use model::object::{Kind, Object, Target};
use model::quota::{Breakdown, Fullness, Quota, Standing};

use super::{form, idleness, members, near_misses, overlap, selector, usage};
use crate::features::audit::enforcement;
use crate::features::console::Console;
use crate::features::editor::{ANNOTATIONS, Editor, LABELS};
use crate::features::object_panel::{ObjectPanel, created, managed_by, object_panel};
use crate::features::save::save_button;
use crate::features::tones::fullness_tone;
use crate::features::yaml::YAML;
use crate::features::{availability, rights};
use crate::pages::quotas::audit::QuotaAudit;
use crate::platform::reactive::{derived, in_turn, keyed};
use crate::route::{Route, Section, TabId};
use crate::store::Load;
use crate::widgets::message::{Tone, status};
use crate::widgets::text::{facts, legible, link};

/// What the parts of the page share.
#[derive(Clone, Copy)]
pub struct Subject {
    pub quota: Memo<Arc<Quota>>,
    pub breakdown: Memo<Breakdown>,
    /// How many projects the selector matches, once all are here.
    pub selected: Memo<Option<usize>>,
    /// The same, among those that can be seen.
    pub seen: Memo<Option<usize>>,
}

pub fn page(console: Console, name: String) -> AnyView {
    let Console { store, navigation, .. } = console;
    let target = StoredValue::new(Target::named(Kind::Quota, &name.into()));
    let current = Memo::new_with_compare(
        move |_| store.quotas.get(&target.read_value().name),
        |a, b| a.map(|quota| quota.as_ref().map(Arc::as_ptr)) != b.map(|quota| quota.as_ref().map(Arc::as_ptr)),
    );
    let content = move |_| match current.get_untracked() {
        // The page outlives its quota for a moment, and then keeps the one that it began with.
        Some(first) => body(console, derived(move || current.get().unwrap_or_else(|| first.clone()))),
        None => (move || availability::missing(store, &target.read_value())).into_any(),
    };
    let has_panel = navigation.part(|route| route.tab.is_some() && route.form.is_none());
    let panel = move |()| {
        let (target, kicker) = (target.get_value(), "Quota".into_any());
        object_panel(
            console,
            ObjectPanel {
                target,
                kicker,
                summary,
                actions: form::actions,
                tabs: &[form::DEFINITION, LABELS, ANNOTATIONS, YAML],
                closed: Route::closed,
            },
        )
    };
    view! {
        <section class="page scrolling">
            <div class="kicker">{link(Route::to(Section::Quotas).href(), "Quotas")} " /"</div>
            {keyed(move || Some(current.read().is_some()), content)}
        </section>
        {keyed(move || has_panel.get().then_some(()), panel)}
    }
    .into_any()
}

fn summary(Editor { console, .. }: Editor, object: &Object) -> AnyView {
    facts(vec![managed_by(object), created(console, object)])
}

fn body(console: Console, quota: Memo<Arc<Quota>>) -> AnyView {
    let Console { store, navigation, .. } = console;
    let breakdown = derived(move || {
        let (quota, projects) = (quota.read(), store.projects.objects.read());
        let is_known = matches!(*store.projects.state.load.read(), Load::Complete | Load::NotCollected(_));
        Breakdown::new(&quota, is_known.then_some(&projects), store.coverage())
    });
    let members = move |wanted: &[Standing]| {
        breakdown.read().members.iter().filter(|member| wanted.contains(&member.standing)).count()
    };
    let seen = Memo::new(move |_| {
        store
            .projects
            .state
            .load
            .read()
            .has_all_rows()
            .then(|| members(&[Standing::Counted, Standing::MissingFromStatus]))
    });
    let selected = Memo::new(move |_| seen.get().filter(|_| store.sees_all_members()));
    let subject = Subject { quota, breakdown, selected, seen };
    let audit = QuotaAudit::new(console, quota.read_untracked().meta.name.clone(), seen);
    let has_panel = navigation.part(|route| route.tab.is_some() && route.form.is_none());
    // The panel has a button of its own.
    let delete =
        move |()| form::delete(console, "", Signal::derive(move || Some(Target::of(Kind::Quota, &quota.read().meta))));
    let opener = move |class: &'static str, tab: TabId, text: &'static str| {
        let href = move || Route { tab: Some(tab), form: None, ..navigation.route() }.href();
        view! {
            <a class=class href=href>
                {text}
            </a>
        }
        .into_any()
    };
    let edit_denial =
        move || rights::denial_reason_for(console, Verb::Update, Target::of(Kind::Quota, &quota.read().meta));
    let description = move || quota.read().meta.annotations.get("kubernetes.io/description").map(|text| legible(text));
    view! {
        <div class="page-head">
            <h1>{move || legible(&quota.read().meta.name)}</h1>
            {move || {
                badges(subject)
                    .into_iter()
                    .chain(audit.badge())
                    .chain(enforcement::badge(store, &quota.read()))
                    .map(|(tone, text)| {
                        view! { <span class=format!("badge {}", tone.class())>{status(tone, text)}</span> }
                    })
                    .collect_view()
            }}
            <div class="actions">
                {save_button(console, Some(quota.read_untracked().meta.name.clone()))}
                {opener("button", TabId::Yaml, "YAML")} {opener("button", TabId::Labels, "Labels and annotations")}
                {rights::new_button(console, Kind::Quota, "Duplicate")}
                {keyed(move || (!has_panel.get()).then_some(()), delete)}
                {rights::unless_denied(
                    "Edit quota",
                    "",
                    edit_denial,
                    move || opener("button primary", TabId::Definition, "Edit quota"),
                )}
            </div>
        </div>
        {move || description().map(|text| view! { <p class="description">{text}</p> })}
        {move || model::owner::in_words(Kind::Quota, &quota.read().meta).map(|words| view! { <p class="description">"Managed by " {legible(&words)}</p> })}
        {selector::section(console, subject)}
        {usage::section(store, subject)}
        {audit.section(console)}
        {enforcement::of_quota(store, quota)}
        {super::blocked::section(store, subject)}
        {members::section(console, subject)}
        {in_turn([Box::new(move || near_misses::section(console, subject)), Box::new(move || overlap::section(console, subject))])}
    }
    .into_any()
}

fn badges(Subject { quota, selected, .. }: Subject) -> Vec<(Tone, &'static str)> {
    let quota = quota.read();
    let fullness = || {
        let fullness = quota.tightest()?.fullness();
        let text = match fullness {
            Fullness::Over { .. } => "Over limit",
            Fullness::Full => "Full",
            _ if fullness.is_near() => "Nearly full",
            _ => return None,
        };
        Some((fullness_tone(fullness), text))
    };
    let invalid = (!quota.selector.compiles()).then_some((Tone::Bad, "Invalid selector"));
    invalid.or(idleness(&quota, selected.get())).or_else(fullness).into_iter().collect()
}
