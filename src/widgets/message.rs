//! States, notices and empty places. Each has a word and a shape as well as a colour.

use leptos::prelude::*;

use super::markup::{Markup, span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Bad,
    Warn,
    /// Nothing to say either way: unknown, idle, or not applicable.
    Quiet,
    #[default]
    Plain,
    Good,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Bad => "bad",
            Self::Warn => "warn",
            Self::Quiet => "quiet",
            Self::Plain => "plain",
            Self::Good => "good",
        }
    }
}

pub fn status_markup(tone: Tone, text: String) -> Markup {
    span(format!("status {}", tone.class())).saying(text)
}

pub fn status(tone: Tone, text: impl Into<String>) -> AnyView {
    status_markup(tone, text.into()).view()
}

pub fn notice(tone: Tone, title: impl Into<String>, body: impl IntoView + 'static) -> AnyView {
    view! {
        <div class=format!("notice {}", tone.class())>
            <strong>{status(tone, title)}</strong>
            <div>{body}</div>
        </div>
    }
    .into_any()
}

pub fn empty(title: impl Into<String>, body: impl IntoView + 'static) -> AnyView {
    view! {
        <div class="empty">
            <strong>{title.into()}</strong>
            <div>{body}</div>
        </div>
    }
    .into_any()
}

pub fn skeleton(lines: usize) -> AnyView {
    let line = |_| {
        view! {
            <div class="skeleton-line">
                <span class="skeleton"></span>
            </div>
        }
    };
    view! {
        <div role="status" aria-label="Loading">
            {(0..lines).map(line).collect_view()}
        </div>
    }
    .into_any()
}
