//! How many things read each label in the editor.

use leptos::prelude::*;
use model::meta::Space;
use model::object::Kind;
use model::readers::Reader;
use model::text::{Text, count};
use rustc_hash::FxHashMap;

use crate::route::{LabelView, Route, Section, TabId};
use crate::store::Store;

/// How many things read each key. It loads nothing, and so is empty until an edit or a tab has had them loaded.
pub fn counts(store: Store, kind: Kind) -> Memo<FxHashMap<Text, usize>> {
    let subject =
        Memo::new(move |_| (matches!(kind, Kind::Node | Kind::Project) && store.has_readers()).then_some(kind));
    let readers = store.all_readers(subject.into());
    Memo::new(move |_| {
        let (readers, mut counts) = (readers.read(), FxHashMap::<&Text, (usize, Option<&Reader>)>::default());
        for (reader, reading) in readers.iter().flat_map(|all| all.over(kind)) {
            for condition in reading.conditions().filter(|each| each.space == Space::Label) {
                let (count, last) = counts.entry(&condition.key).or_default();
                *count += usize::from(last.replace(reader).is_none_or(|last| !std::ptr::eq(last, reader)));
            }
        }
        counts.into_iter().map(|(key, (count, _))| (key.clone(), count)).collect()
    })
}

fn key_route(subject: Kind, key: &str, tab: TabId) -> Route {
    Route {
        label: LabelView { of_nodes: subject == Kind::Node, key: key.into(), ..LabelView::default() },
        tab: Some(tab),
        ..Route::to(Section::Labels)
    }
}

pub fn count_link(subject: Kind, key: &Text, readers: usize) -> AnyView {
    view! { <a href=key_route(subject, key, TabId::UsedBy).href() title="See what reads this key">{format!("read by {}", count(readers))}</a> }.into_any()
}
