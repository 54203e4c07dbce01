//! What a cell holds, as data, so that an unchanged row is not drawn again.

use leptos::prelude::*;
use model::text::{count, shorten};

use crate::widgets::bar::{meter, series_class};
use crate::widgets::message::{Tone, status};
use crate::widgets::text::{dash, legible, marked};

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
        bar: Option<String>,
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
                <a class="clip" href=href title=legible(&text) tabindex="-1">
                    {legible(&text)}
                </a>
            }
            .into_any(),
            Self::Status(tone, text) => view! {
                <span class="clip" title=text.clone()>
                    {status(tone, text.clone())}
                </span>
            }
            .into_any(),
            Self::Chips(chips) => chips.into_iter().map(chip).collect_view().into_any(),
            Self::Meter { text, hint, fraction, tone, href } => view! {
                {meter(fraction, tone)}
                <a class=format!("clip figure {}", tone.class()) title=hint href=href tabindex="-1">
                    {text}
                </a>
            }
            .into_any(),
            Self::Marked(runs) => {
                let whole = legible(&runs.iter().map(|(run, _)| run.as_str()).collect::<String>());
                view! {
                    <code class="clip" title=whole>
                        {marked(runs)}
                    </code>
                }
                .into_any()
            }
            Self::Heat { text, hint, fraction, tone } => {
                let strength = format!("{:.0}%", fraction.clamp(0.0, 1.0) * 22.0 + 4.0);
                view! {
                    <span class=format!("heat {}", tone.class()) style=("--strength", strength) title=hint>
                        {text}
                    </span>
                }
                .into_any()
            }
            Self::Action { text, hint, bar } => view! {
                <button
                    type="button"
                    class="link"
                    tabindex="-1"
                    data-action=bar.is_none().then_some("")
                    aria-label=format!("{text}: {hint}")
                    aria-disabled=bar.is_some().then_some("true")
                    data-reason=bar.clone()
                    title=bar.clone().unwrap_or_else(|| hint.clone())
                >
                    {text}
                </button>
            }
            .into_any(),
        }
    }

    /// For an export: whole, and with no markup.
    pub fn into_text(self) -> String {
        match self {
            Self::Pending | Self::Missing => String::new(),
            Self::Text(text) | Self::Status(_, text) | Self::Hinted { text, .. } | Self::Link { text, .. } => text,
            Self::Meter { text, .. } | Self::Heat { text, .. } | Self::Action { hint: text, .. } => text,
            Self::Chips(chips) => chips
                .into_iter()
                .map(|chip| if chip.is_abridged { chip.hint } else { chip.text })
                .collect::<Vec<_>>()
                .join(", "),
            Self::Marked(runs) => runs.into_iter().map(|(run, _)| run).collect(),
        }
    }
}

fn clipped(text: String, hint: String) -> AnyView {
    view! {
        <span class="clip" title=hint>
            {text}
        </span>
    }
    .into_any()
}

fn chip(Chip { text, href, hint, .. }: Chip) -> impl IntoView {
    view! {
        <a class="chip" href=href title=shorten(&hint, 1000).into_owned() tabindex="-1">
            {legible(&text)}
        </a>
    }
}
