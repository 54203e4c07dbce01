//! The panel of one object: it follows the object, and holds on to it if it goes while being edited.

use leptos::prelude::*;
use model::meta::HasMeta;
use model::object::{Object, Target};
use model::text::{Text, age};

use super::availability;
use super::editor::{self, Editor, EditorTab, PanelParts, Purpose};
use crate::features::console::Console;
use crate::platform::clock::local_time;
use crate::route::Route;
use crate::store::Load;
use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice};
use crate::widgets::text::legible;

#[derive(Clone, Copy, PartialEq)]
enum Presence {
    Present,
    Deleted,
    Replaced,
}

pub struct ObjectPanel {
    pub target: Target,
    pub kicker: AnyView,
    pub summary: fn(Editor, &Object) -> AnyView,
    pub actions: fn(Editor) -> AnyView,
    pub tabs: &'static [EditorTab],
    /// Where closing it leads.
    pub closed: fn(&Route) -> Route,
}

pub fn no_actions(_: Editor) -> AnyView {
    ().into_any()
}

pub fn object_panel(
    console: Console,
    ObjectPanel { target, kicker, summary, actions, tabs, closed }: ObjectPanel,
) -> AnyView {
    let Console { store, navigation, .. } = console;
    store.watch_list_of(&target);
    let (kind, title, list) = (target.kind, legible(&target.name), store.state_in(target.kind, &target.namespace));
    let target = StoredValue::new(target);
    let current = Memo::new(move |_| store.get(&target.read_value()));
    let adopted = RwSignal::new(Text::default());
    let objects = Memo::new(move |held: Option<&Vec<Object>>| {
        let held = held.and_then(|held| held.first()).cloned();
        let may_follow = |now: &Object| {
            let uid = &now.meta().uid;
            held.as_ref().is_none_or(|held| held.meta().uid == *uid)
                || !navigation.has_draft.get()
                || adopted.get() == *uid
        };
        current.get().filter(may_follow).or(held).into_iter().collect()
    });
    let presence = Memo::new(move |_| match (objects.read().first(), current.get()) {
        (Some(_), None) => Presence::Deleted,
        (Some(held), Some(now)) if held.meta().uid != now.meta().uid => Presence::Replaced,
        _ => Presence::Present,
    });
    let editor = Editor::new(
        console,
        kind,
        objects,
        Purpose::Update {
            is_locked: Signal::derive(move || presence.get() != Presence::Present),
            has_hidden: false.into(),
        },
    );

    let adopt = move || adopted.set(current.get().map(|now| now.meta().uid.clone()).unwrap_or_default());
    let noun = kind.noun();
    let presence_notice = move || match presence.get() {
        Presence::Present => None,
        Presence::Deleted if list.load.get() != Load::Complete => availability::absence(kind, &list.load.read()),
        Presence::Deleted => {
            let was_terminating = objects.read().iter().any(|object| object.meta().deleted.is_some());
            let title = match availability::may_be_unseen(store, kind) {
                _ if list.unreadable.read().iter().any(|each| each.name == target.read_value().name) => {
                    format!("This {noun} can no longer be read")
                }
                true if was_terminating => format!("This {noun} is Terminating, or has gone"),
                true => "Deleted, or no longer yours to see".into(),
                false => format!("This {noun} has been deleted"),
            };
            Some(notice(Tone::Warn, title, "Below is how it was last seen."))
        }
        Presence::Replaced => Some(notice(
            Tone::Warn,
            format!("This {noun} was deleted and made again"),
            view! {
                <p>"Your edits were for the old one."</p>
                {button("small", "Move my edits to the new one", adopt)}
            },
        )),
    };
    let when_empty = move || availability::missing(store, &target.read_value());
    let top = view! {
        {presence_notice}
        {move || editor.only().map(|object| summary(editor, &object))}
    };
    editor::panel(
        editor,
        PanelParts {
            title: title.into(),
            kicker,
            actions: actions(editor),
            top: top.into_any(),
            tabs,
            when_empty: when_empty.into(),
            on_close: Callback::new(move |()| navigation.go(closed(&navigation.route()))),
        },
    )
}

/// The fact "Created", for any summary.
pub fn created(console: Console, object: &impl HasMeta) -> (&'static str, Option<AnyView>) {
    let when = |created: i64| {
        let time = local_time(created);
        (move || format!("{} ago, {time}", age(console.store.now.get() - created))).into_any()
    };
    ("Created", object.meta().created.map(when))
}

/// The fact "Managed by", for any summary.
pub fn managed_by(object: &Object) -> (&'static str, Option<AnyView>) {
    ("Managed by", model::owner::in_words(object.kind(), object.meta()).map(|words| legible(&words).into_any()))
}
