//! What a cell holds, as data, so that an unchanged row is not drawn again.

use std::borrow::Cow;

use leptos::prelude::AnyView;
use model::text::{count, shorten};

use crate::widgets::bar::{meter, series_class, ticked_meter};
use crate::widgets::markup::{Markup, element, span, views};
use crate::widgets::message::{Tone, status_markup};
use crate::widgets::text::{legible, marked};

const CHARACTERS_BEFORE_MARK: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Chip {
    pub text: String,
    pub href: Option<String>,
    pub hint: String,
    /// Whether the hint, not the text, has it all.
    pub is_abridged: bool,
}

impl Chip {
    pub fn new(text: &str, href: Option<String>, hint: String) -> Self {
        Self { text: text.into(), href, hint, is_abridged: false }
    }

    /// Chips for the first `limit` items, and one that stands for the rest.
    pub fn first<T>(
        limit: usize,
        mut items: impl Iterator<Item = T>,
        chip: impl Fn(T) -> Self,
        text: impl Fn(T) -> String,
    ) -> Vec<Self> {
        let mut chips: Vec<Self> = items.by_ref().take(limit).map(chip).collect();
        let rest: Vec<String> = items.map(text).collect();
        chips.extend((!rest.is_empty()).then(|| Self {
            text: format!("+{}", count(rest.len())),
            href: None,
            hint: rest.join(", "),
            is_abridged: true,
        }));
        chips
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Pending,
    Missing,
    Text(String),
    Count(usize),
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
        href: Option<String>,
    },
    /// A meter with a tick for a second figure, which the hint gives.
    Ticked {
        text: String,
        hint: String,
        fraction: f64,
        tick: Option<f64>,
        tone: Tone,
    },
    /// Runs of text, some of them marked.
    Marked(Vec<(String, bool)>),
    /// A figure on a ground whose strength shows it.
    Heat {
        text: String,
        hint: String,
        fraction: f64,
        tone: Tone,
    },
    /// Runs the table's `on_action` for its row.
    Action {
        text: &'static str,
        hint: String,
        /// Why it cannot be taken.
        denial_reason: Option<String>,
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
        views(self.markup())
    }

    pub fn markup(self) -> Vec<Markup> {
        match self {
            Self::Pending => vec![span("skeleton")],
            Self::Missing => vec![span("faint").with("role", "img").with("aria-label", "none").saying("–".into())],
            Self::Chips(chips) if chips.is_empty() => Self::Missing.markup(),
            Self::Chips(chips) => chips.into_iter().map(chip).collect(),
            Self::Text(text) => vec![clipped(legible(&text)).saying(legible(&text))],
            Self::Count(number) => Self::Text(count(number)).markup(),
            Self::Hinted { text, hint } => vec![clipped(hint).saying(legible(&text))],
            Self::Link { text, href, swatch } => {
                let swatch = swatch.map(|series| span(format!("swatch {}", series_class(series))));
                swatch.into_iter().chain([anchor("clip", Some(href), legible(&text)).saying(legible(&text))]).collect()
            }
            Self::Status(tone, text) => vec![clipped(text.clone()).around(vec![status_markup(tone, text)])],
            Self::Meter { text, hint, fraction, tone, href } => {
                vec![meter(fraction, tone), anchor(format!("clip figure {}", tone.class()), href, hint).saying(text)]
            }
            Self::Ticked { text, hint, fraction, tick, tone } => {
                vec![ticked_meter(fraction, tick, tone), clipped(hint).saying(text)]
            }
            Self::Marked(runs) => {
                let whole = legible(&runs.iter().map(|(run, _)| run.as_str()).collect::<String>());
                vec![element("code").with("class", "clip").with("title", whole).around(marked(from_first_mark(runs)))]
            }
            Self::Heat { text, hint, fraction, tone } => {
                let strength = format!("{:.0}%", fraction.clamp(0.0, 1.0) * 22.0 + 4.0);
                vec![
                    span(format!("heat {}", tone.class()))
                        .with("--strength", strength)
                        .with("title", hint)
                        .saying(text),
                ]
            }
            Self::Action { text, hint, denial_reason } => vec![action(text, hint, denial_reason)],
        }
    }

    /// For an export: whole, and with no markup.
    pub fn into_text(self) -> String {
        match self {
            Self::Pending | Self::Missing => String::new(),
            Self::Count(number) => number.to_string(),
            Self::Text(text) | Self::Status(_, text) | Self::Hinted { text, .. } | Self::Link { text, .. } => text,
            Self::Meter { text, .. }
            | Self::Ticked { text, .. }
            | Self::Heat { text, .. }
            | Self::Action { hint: text, .. } => text,
            Self::Chips(chips) => chips
                .into_iter()
                .map(|chip| if chip.is_abridged { chip.hint } else { chip.text })
                .collect::<Vec<_>>()
                .join(", "),
            Self::Marked(runs) => runs.into_iter().map(|(run, _)| run).collect(),
        }
    }
}

/// A long start that is not marked is cut short, or the cell's edge would hide what is.
fn from_first_mark(mut runs: Vec<(String, bool)>) -> Vec<(String, bool)> {
    if let [(start, false), _, ..] = runs.as_mut_slice()
        && let Some((at, _)) = start.char_indices().rev().nth(CHARACTERS_BEFORE_MARK).filter(|(at, _)| *at > 2)
    {
        start.replace_range(..at, "…");
    }
    runs
}

fn clipped(hint: String) -> Markup {
    span("clip").with("title", hint)
}

/// The arrow keys reach it, and Tab does not.
fn anchor(class: impl Into<Cow<'static, str>>, href: Option<String>, hint: String) -> Markup {
    element("a").with("class", class).with_some("href", href).with("title", hint).with("tabindex", "-1")
}

fn chip(Chip { text, href, hint, .. }: Chip) -> Markup {
    anchor("chip", href, shorten(&hint, 1000).into_owned()).saying(legible(&text))
}

fn action(text: &'static str, hint: String, denial_reason: Option<String>) -> Markup {
    let button = element("button").with("type", "button").with("class", "link").with("tabindex", "-1");
    let button = button.with("aria-label", format!("{text}: {hint}")).saying(text.into());
    match denial_reason {
        Some(reason) => button.with("aria-disabled", "true").with("data-reason", reason.clone()).with("title", reason),
        None => button.with("data-action", "").with("title", hint),
    }
}
