//! What a cell holds, as data, so that an unchanged row is not drawn again.

use leptos::prelude::*;
use model::text::count;

use crate::widgets::bar::{meter, series_class};
use crate::widgets::message::{Tone, status};
use crate::widgets::text::{dash, legible};

#[derive(Clone, Debug, PartialEq)]
pub struct Chip {
    pub text: String,
    pub href: Option<String>,
    pub hint: String,
}

impl Chip {
    /// The first `limit` of `total` chips, and one that counts the rest.
    pub fn first(limit: usize, chips: impl Iterator<Item = Self>, total: usize) -> Vec<Self> {
        let more = total.checked_sub(limit).filter(|more| *more > 0).map(count);
        let rest = more.map(|more| Self { text: format!("+{more}"), href: None, hint: format!("{more} more") });
        chips.take(limit).chain(rest).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Pending,
    Missing,
    Text(String),
    /// Short text, with the whole story on demand.
    Hinted {
        text: String,
        hint: String,
    },
    /// The row's name. A swatch ties it to its slice of a bar.
    Link {
        text: String,
        href: String,
        swatch: Option<Option<usize>>,
    },
    Status(Tone, String),
    Chips(Vec<Chip>),
    Meter {
        text: String,
        hint: String,
        fraction: f64,
        tone: Tone,
    },
}

impl Cell {
    pub fn text(text: Option<impl AsRef<str>>) -> Self {
        text.filter(|text| !text.as_ref().is_empty()).map_or(Self::Missing, |text| Self::Text(text.as_ref().into()))
    }

    pub fn link(text: &str, href: String) -> Self {
        Self::Link { text: text.into(), href, swatch: None }
    }

    pub fn view(self) -> AnyView {
        match self {
            Self::Pending => view! { <span class="skeleton"></span> }.into_any(),
            Self::Missing => dash(),
            Self::Chips(chips) if chips.is_empty() => dash(),
            Self::Text(text) => clipped(legible(&text), legible(&text)),
            Self::Hinted { text, hint } => clipped(legible(&text), hint),
            Self::Link { text, href, swatch } => view! {
                {swatch.map(|series| view! { <span class=format!("swatch {}", series_class(series))></span> })}
                <a class="clip" href=href title=legible(&text)>{legible(&text)}</a>
            }
            .into_any(),
            Self::Status(tone, text) => {
                view! { <span class="clip" title=text.clone()>{status(tone, text.clone())}</span> }.into_any()
            }
            Self::Chips(chips) => chips.into_iter().map(chip).collect_view().into_any(),
            Self::Meter { text, hint, fraction, tone } => view! {
                {meter(fraction, tone)}
                <span class=format!("clip figure {}", tone.class()) title=hint>{text}</span>
            }
            .into_any(),
        }
    }
}

fn clipped(text: String, hint: String) -> AnyView {
    view! { <span class="clip" title=hint>{text}</span> }.into_any()
}

/// Out of the tab order, or each row would take a dozen presses to pass. The row's panel has the same links.
fn chip(Chip { text, href, hint }: Chip) -> impl IntoView {
    view! { <a class="chip" href=href title=hint tabindex="-1">{legible(&text)}</a> }
}
