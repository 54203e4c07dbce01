//! The text in a box for adding pairs. It counts as part of the draft even before Enter.

use leptos::prelude::*;
use model::change::{Family, Lines, Typed, parse_typed_as};
use model::validate::Invalid;

#[derive(Clone, Copy)]
pub struct TypedText {
    pub text: RwSignal<String>,
    pub parsed: Memo<Result<Typed, Invalid>>,
    /// Half-typed text is often invalid, so its error waits until the user tries to use it.
    pub shows_error: RwSignal<bool>,
    /// A word on the text that was last entered, such as a removal that removed nothing.
    pub remark: RwSignal<Option<String>>,
    pub reading: RwSignal<Option<Lines>>,
}

impl TypedText {
    pub fn new(family: Family) -> Self {
        let (text, reading) = (RwSignal::new(String::new()), RwSignal::new(None));
        let parsed = Memo::new(move |_| parse_typed_as(family, &text.read(), reading.get()));
        Self { text, parsed, reading, shows_error: RwSignal::new(false), remark: RwSignal::new(None) }
    }

    /// Lines that are added after a `key=` already in the box are that key's value.
    pub fn set(self, text: String) {
        let before = self.text.get_untracked();
        let keeps_key =
            before.split_once('=').is_some_and(|(key, _)| text.split_once('=').is_some_and(|(now, _)| now == key));
        if !keeps_key {
            self.reading.set(None);
        } else if !before.contains('\n') {
            self.reading.set(Some(Lines::OneValue));
        }
        self.remark.set(None);
        self.text.set(text);
    }
}
