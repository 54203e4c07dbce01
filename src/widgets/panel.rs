//! The side panel, and its tabs.

use leptos::prelude::*;
use leptos::{ev, html};
use web_sys::{Element, KeyboardEvent};

use super::button::{Icon, icon_button};
use crate::platform::dom::{first_on_page, focus, takes_text};

#[component]
pub fn Panel(
    #[prop(into)] title: Signal<String>,
    /// What the panel shows, above its title.
    kicker: AnyView,
    actions: AnyView,
    /// None for a panel that belongs to its page.
    #[prop(optional)]
    on_close: Option<Callback<()>>,
    children: Children,
) -> impl IntoView {
    let escape = window_event_listener(ev::keydown, move |event| {
        if let Some(on_close) = on_close.filter(|_| event.key() == "Escape" && !event.default_prevented()) {
            event.prevent_default();
            on_close.run(());
        }
    });
    let panel = NodeRef::<html::Aside>::new();
    // A table whose rows are being selected keeps the focus, for the next one.
    panel.on_load(move |panel| {
        let is_busy = |active: Element| {
            takes_text(&active)
                || panel.contains(Some(&active))
                || active.closest(".table:has(.selected), .check") != Ok(None)
        };
        if !document().active_element().is_some_and(is_busy) {
            focus(&panel);
        }
    });
    on_cleanup(move || escape.remove());
    view! {
        <aside class="panel" tabindex="-1" node_ref=panel aria-labelledby="panel-title">
            <header>
                <div>
                    <div class="kicker">{kicker}</div>
                    <h2 id="panel-title">{title}</h2>
                </div>
                <div class="actions">
                    {actions} {on_close.map(|on_close| icon_button(Icon::Close, "Close panel".into(), move || on_close.run(())))}
                </div>
            </header>
            {children()}
        </aside>
    }
}

#[derive(Clone, Copy)]
pub struct Tab {
    pub title: &'static str,
    /// Whether it holds something unsaved.
    pub is_marked: Signal<bool>,
}

#[component]
pub fn Tabs(tabs: Vec<Tab>, active: Memo<usize>, on_select: Callback<usize>) -> impl IntoView {
    let total = tabs.len().max(1);
    let on_key = move |event: KeyboardEvent| {
        let step = match &*event.key() {
            "ArrowRight" => 1,
            "ArrowLeft" => total - 1,
            _ => return,
        };
        let next = (active.get() + step) % total;
        on_select.run(next);
        first_on_page(&format!("#tab-{next}")).iter().for_each(focus);
    };
    let tab = move |(at, Tab { title, is_marked }): (usize, Tab)| {
        view! {
            <button
                type="button"
                role="tab"
                id=format!("tab-{at}")
                class:marked=is_marked
                aria-selected=move || (active.get() == at).to_string()
                tabindex=move || if active.get() == at { "0" } else { "-1" }
                on:click=move |_| on_select.run(at)
            >
                {title}
            </button>
        }
    };
    view! {
        <div class="tabs" role="tablist" on:keydown=on_key>
            {tabs.into_iter().enumerate().map(tab).collect_view()}
        </div>
    }
}
