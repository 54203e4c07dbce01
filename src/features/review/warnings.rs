//! What the server warns of when it takes a write, or its dry run.

use leptos::prelude::*;
use model::text::{Text, counted};

use crate::widgets::message::{Tone, notice};
use crate::widgets::text::{code, legible};

const OBJECTS_SHOWN: usize = 20;

/// The name of each object that the server warned of, with the warnings.
pub type Warnings = Vec<(Text, Vec<Text>)>;

pub fn view(title: &'static str, warnings: &Warnings) -> Option<AnyView> {
    let one = |(name, texts): &(Text, Vec<Text>)| {
        view! {
            {(warnings.len() > 1).then(|| code(name))}
            <ul class="warnings">{texts.iter().map(|text| view! { <li>{legible(text)}</li> }).collect_view()}</ul>
        }
    };
    let hidden = warnings.len().saturating_sub(OBJECTS_SHOWN);
    let more =
        (hidden > 0).then(|| view! { <p>{format!("It warned of {} too.", counted(hidden, "other object"))}</p> });
    (!warnings.is_empty())
        .then(|| notice(Tone::Warn, title, (warnings.iter().take(OBJECTS_SHOWN).map(one).collect_view(), more)))
}
