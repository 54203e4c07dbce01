//! What to offer for the text in an add box.

use leptos::prelude::*;
use model::meta::Space;
use model::suggest::{keys_in_use, narrow, values_in_use};

use super::Editor;

const SHOWN: usize = 6;

#[derive(Clone, PartialEq)]
pub struct Suggestion {
    /// The key or the value.
    pub shown: String,
    /// What the box holds once it is taken.
    pub completed: String,
    pub holders: usize,
}

/// Keys until there is a “=”, and then that key's values.
pub fn suggestions(editor: Editor, space: Space) -> Memo<Vec<Suggestion>> {
    let (store, text) = (editor.console.store, editor.entry(space).text);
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
            holders,
        };
        narrow(&in_use.read(), typed, SHOWN)
            .into_iter()
            .map(suggestion)
            .filter(|each| each.completed != *text)
            .collect()
    })
}
