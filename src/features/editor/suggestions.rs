//! What to offer for the text in an add box.

use leptos::prelude::*;
use model::change::Family;
use model::meta::Space;
use model::node::EFFECTS;
use model::quota::rules::COMMON_RESOURCES;
use model::suggest::{keys_in_use, narrow, values_in_use};

use super::Editor;

const SHOWN: usize = 6;

#[derive(Clone, PartialEq)]
pub struct Suggestion {
    /// The key or the value.
    pub shown: String,
    /// What the box holds once it is taken.
    pub completed: String,
    pub holders: Option<usize>,
}

pub fn suggestions(editor: Editor, family: Family) -> Memo<Vec<Suggestion>> {
    let text = editor.entry(family).text;
    match family {
        Family::Pairs(space) => keys_and_values(editor, space, text),
        Family::Limits => Memo::new(move |_| resources(&text.read())),
        Family::Taints => Memo::new(move |_| effects(&text.read())),
    }
}

fn resources(text: &str) -> Vec<Suggestion> {
    let fitting = COMMON_RESOURCES.into_iter().filter(|name| name.contains(text));
    fitting.map(|name| Suggestion { shown: name.into(), completed: format!("{name}="), holders: None }).collect()
}

fn effects(text: &str) -> Vec<Suggestion> {
    let (pair, typed) = text.rsplit_once(':').unwrap_or((text, ""));
    let (pair, removal) = pair.strip_suffix('-').map_or((pair, ""), |pair| (pair, "-"));
    let fitting = EFFECTS.into_iter().filter(|effect| {
        !pair.is_empty() && *effect != typed && effect.to_lowercase().starts_with(&typed.to_lowercase())
    });
    fitting
        .map(|effect| format!("{pair}:{effect}{removal}"))
        .map(|text| Suggestion { shown: text.clone(), completed: text, holders: None })
        .collect()
}

/// Keys until there is a “=”, and then that key's values.
fn keys_and_values(editor: Editor, space: Space, text: RwSignal<String>) -> Memo<Vec<Suggestion>> {
    let store = editor.console.store;
    let typed_key = Memo::new(move |_| text.read().split_once('=').map(|(key, _)| key.to_owned()));
    let is_blank = Memo::new(move |_| text.read().is_empty());
    // Counted once for each key, not for each key stroke or watch event.
    let in_use = Memo::new(move |_| {
        if is_blank.get() {
            return Vec::new();
        }
        let key = typed_key.get();
        untrack(|| {
            store.with_metas(editor.kind, |metas| {
                let maps = metas.map(|meta| meta.pairs(space));
                match &key {
                    Some(key) => values_in_use(maps, key),
                    None => keys_in_use(maps),
                }
            })
        })
    });
    Memo::new(move |_| {
        let (text, key) = (text.read(), typed_key.read());
        let typed = text.split_once('=').map_or(text.as_str(), |(_, value)| value);
        let suggestion = |(shown, holders): (model::text::Text, usize)| Suggestion {
            completed: key.as_ref().map_or(format!("{shown}="), |key| format!("{key}={shown}")),
            shown: shown.to_string(),
            holders: Some(holders),
        };
        narrow(&in_use.read(), typed, SHOWN)
            .into_iter()
            .map(suggestion)
            .filter(|each| each.completed != *text)
            .collect()
    })
}
