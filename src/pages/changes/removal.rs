//! Takes entries out of the change log. The cluster is not touched.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::text::{Text, counted};

use crate::platform::clock::now;
use crate::platform::reactive::keyed;
use crate::store::Journal;
use crate::widgets::button::button;
use crate::widgets::dialog::Dialog;

const OLD_DAYS: i64 = 30;

pub fn button_for_old(journal: Journal) -> AnyView {
    let old = Memo::new(move |_| {
        let summaries = journal.summaries.read();
        summaries
            .iter()
            .filter(|each| now() - each.at > OLD_DAYS * 86_400)
            .map(|each| each.id.clone())
            .collect::<Vec<_>>()
    });
    let text = format!("Remove those over {OLD_DAYS} days old…");
    keyed(
        move || (!old.read().is_empty()).then_some(()),
        move |()| removal_button(journal, "", text.clone(), old.into(), || {}),
    )
}

pub fn removal_button(
    journal: Journal,
    class: &'static str,
    text: String,
    ids: Signal<Vec<Text>>,
    before: impl Fn() + Copy + Send + Sync + 'static,
) -> AnyView {
    let is_asking = RwSignal::new(false);
    let remove = move || {
        let ids = ids.get_untracked();
        is_asking.set(false);
        before();
        spawn_local(async move {
            for id in ids {
                journal.remove(id).await;
            }
        });
    };
    let dialog = move |()| {
        view! {
            <Dialog
                title=format!("Remove {} from this list?", counted(ids.read_untracked().len(), "change"))
                on_cancel=move || is_asking.set(false)
            >
                <p>"The cluster stays as it is. What is removed can no longer be undone from here."</p>
                <div class="actions">{button("", "Cancel", move || is_asking.set(false))} {button("danger", "Remove", remove)}</div>
            </Dialog>
        }
        .into_any()
    };
    (button(class, text, move || is_asking.set(true)), keyed(move || is_asking.get().then_some(()), dialog)).into_any()
}
