//! Navigation, who is signed in, and the theme.

use leptos::ev;
use leptos::prelude::*;
use model::audit::Verdict;
use model::object::Kind;
use model::text::count;

use crate::features::availability;
use crate::features::console::Console;
use crate::platform::browser::local_storage;
use crate::route::{Route, Section};
use crate::widgets::text::legible;

const THEME_KEY: &str = "shiftmeter.theme";

pub fn sidebar(console: Console, shortcuts: AnyView) -> impl IntoView {
    let Console { store, journal, config, source, .. } = console;
    let is_live = source.is_live();
    let user = move || {
        store.identity.read().as_ref().and_then(|identity| identity.user.as_deref().filter(|_| is_live).map(legible))
    };
    let current = console.navigation.part(|route| route.section());
    let entry = move |section: Section| {
        let total = Memo::new(move |_| match section {
            Section::Nodes => store.count(Kind::Node),
            Section::Projects => store.count(Kind::Project),
            Section::Quotas => store.count(Kind::Quota),
            Section::Audit => store
                .audits
                .latest
                .read()
                .as_ref()
                .map(|round| round.report.count(Verdict::Differs))
                .filter(|count| *count > 0),
            Section::Changes => Some(journal.summaries.read().len()).filter(|count| *count > 0),
            _ => None,
        });
        view! {
            <a href=Route::to(section).href() aria-current=move || (current.get() == section).then_some("page")>
                {section.title()}
                <span class="count" class:alarm=section == Section::Audit aria-hidden="true">
                    {move || total.get().map(count)}
                </span>
            </a>
        }
    };
    view! {
        <header class="sidebar">
            <div class="brand">
                <strong>"Shiftmeter"</strong>
                {config
                    .cluster_name
                    .as_deref()
                    .filter(|_| is_live)
                    .map(|name| view! { <span class="cluster-name">{legible(name)}</span> })}
                <span class="clip" title=move || user().map(|user| format!("Signed in as {user}"))>
                    {user}
                </span>
                {(config.is_read_only && is_live).then(|| view! { <span>"Read-only"</span> })}
            </div>
            <nav aria-label="Pages">{Section::ALL.map(entry)}</nav>
            {shortcuts}
            <div class="sidebar-foot">{availability::connection(console)} {theme_picker()} {config.sign_out.as_deref().map(sign_out)}</div>
        </header>
    }
}

/// Open sockets outlive a sign-out, so the link unloads the page. Back must not bring it out of the browser's cache.
fn sign_out(address: &str) -> impl IntoView + use<> {
    let forget = |_| _ = window_event_listener(ev::pageshow, |_| _ = window().location().reload());
    view! {
        <a href=address.to_owned() on:click=forget>
            "Sign out"
        </a>
    }
}

fn theme_picker() -> impl IntoView {
    let stored = local_storage().and_then(|storage| storage.get_item(THEME_KEY).ok()?);
    let theme = RwSignal::new(stored.unwrap_or_else(|| "system".into()));
    Effect::new(move || _ = document().document_element().map(|root| root.set_attribute("data-theme", &theme.read())));
    let choose = move |event| {
        theme.set(event_target_value(&event));
        _ = local_storage().map(|storage| storage.set_item(THEME_KEY, &theme.read()));
    };
    let choice = move |(value, text): (&'static str, &'static str)| {
        view! {
            <option value=value selected=move || *theme.read() == value>
                {text}
            </option>
        }
    };
    view! {
        <select aria-label="Theme" on:change=choose>
            {[("system", "System theme"), ("light", "Light theme"), ("dark", "Dark theme")].map(choice)}
        </select>
    }
}
