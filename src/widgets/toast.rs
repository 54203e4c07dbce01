//! Messages about work that may outlive the page that started it. Each stays until it is dismissed.

use leptos::prelude::*;

use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice};
use crate::widgets::text::legible;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Toast {
    title: String,
    text: String,
}

thread_local! {
    static TOASTS: ArcRwSignal<Vec<Toast>> = ArcRwSignal::default();
}

pub fn toast(title: impl Into<String>, text: impl Into<String>) {
    let toast = Toast { title: title.into(), text: text.into() };
    TOASTS.with(|all| {
        all.update(|all| {
            all.retain(|each| each.title != toast.title);
            all.push(toast);
        })
    });
}

pub fn has_toasts() -> bool {
    TOASTS.with(|all| !all.read().is_empty())
}

pub fn toasts() -> AnyView {
    let one = |toast: Toast| {
        let (title, text) = (toast.title.clone(), legible(&toast.text));
        let dismiss = move || TOASTS.with(|all| all.update(|all| all.retain(|each| *each != toast)));
        notice(Tone::Warn, title, (view! { <p>{text}</p> }, button("small", "Dismiss", dismiss)))
    };
    view! { <For each=|| TOASTS.with(Get::get) key=Toast::clone children=one /> }.into_any()
}
