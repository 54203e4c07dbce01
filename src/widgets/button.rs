//! Buttons that recur.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::platform::browser;

pub fn button(class: &'static str, text: impl Into<String>, on_click: impl Fn() + 'static) -> AnyView {
    view! {
        <button type="button" class=class on:click=move |_| on_click()>
            {text.into()}
        </button>
    }
    .into_any()
}

#[derive(Clone, Copy)]
pub enum Icon {
    Close,
    Edit,
    Undo,
}

pub fn icon(icon: Icon) -> AnyView {
    let outline = match icon {
        Icon::Close => "M4 4l8 8M12 4l-8 8",
        Icon::Edit => "M3 13l.7-3 7-7L13 5.3l-7 7z",
        Icon::Undo => "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7",
    };
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d=outline />
        </svg>
    }
    .into_any()
}

pub fn icon_button(shape: Icon, label: String, on_click: impl Fn() + 'static) -> AnyView {
    let title = label.clone();
    view! {
        <button type="button" class="icon-button" aria-label=label title=title on:click=move |_| on_click()>
            {icon(shape)}
        </button>
    }
    .into_any()
}

pub fn copy_button(label: &'static str, text: impl Fn() -> String + 'static) -> AnyView {
    let shown = RwSignal::new(label);
    let copy = move |_| {
        let text = text();
        spawn_local(async move {
            shown.try_set(if browser::copy(&text).await { "Copied" } else { "Not allowed: select the text instead" });
            gloo_timers::future::sleep(Duration::from_secs(2)).await;
            shown.try_set(label);
        });
    };
    view! {
        <button type="button" class="small" aria-live="polite" on:click=copy>
            {shown}
        </button>
    }
    .into_any()
}

/// Not `disabled`, so that the keyboard can reach it and its reason.
pub fn unavailable(class: &'static str, text: &'static str, reason: String) -> AnyView {
    view! {
        <button type="button" class=class aria-disabled="true" title=reason.clone() data-reason=reason>
            {text}
        </button>
    }
    .into_any()
}
