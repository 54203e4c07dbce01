//! Files may be dropped anywhere on the page.

use futures::FutureExt;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{DataTransfer, DragEvent};

use crate::features::console::Console;
use crate::platform::picker::dropped;
use crate::platform::reactive::set_if_changed;
use crate::route::{Route, Section};

fn files_in(event: &DragEvent) -> Option<DataTransfer> {
    event.data_transfer().filter(|transfer| transfer.types().includes(&"Files".into(), 0))
}

pub fn drop_zone(console @ Console { navigation, .. }: Console, section: Memo<Section>) -> impl IntoView {
    let is_over = RwSignal::new(false);
    let over = window_event_listener(ev::dragover, move |event| {
        if files_in(&event).is_some() {
            event.prevent_default();
            set_if_changed(is_over, true);
        }
    });
    let left = window_event_listener(ev::dragleave, move |event| {
        is_over.set(is_over.get_untracked() && event.related_target().is_some())
    });
    let drop = window_event_listener(ev::drop, move |event| {
        let section = section.get_untracked();
        let Some(transfer) = files_in(&event) else { return };
        event.prevent_default();
        is_over.set(false);
        let offers = dropped(&transfer).map(|offers| {
            offers.map_err(|_| "The browser could not list that folder. Try “Choose a folder…”.".to_owned())
        });
        let offers = StoredValue::new_local(Some(offers));
        navigation.before_leaving(move |may_leave| {
            if let Some(offers) = offers.try_update_value(Option::take).flatten().filter(|_| may_leave) {
                spawn_local(async move {
                    match console.lazy.files.load().await {
                        Some(files) => (files.take)(console, section, offers.boxed_local()),
                        None => navigation.go(Route::to(Section::Open)),
                    }
                });
            }
        });
    });
    on_cleanup(move || [over, left, drop].into_iter().for_each(WindowListenerHandle::remove));
    let words = move || match section.get() {
        Section::Import => "Drop to import",
        Section::Compare => "Drop to compare",
        _ => "Drop to open as a snapshot",
    };
    view! {
        <div class="drop-veil" hidden=move || !is_over.get()>
            {words}
        </div>
    }
}
