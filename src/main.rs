//! The Shiftmeter console. docs/architecture.md has the map.
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic))]

mod browser;
mod cluster;
mod journal;
mod navigation;
mod pages;
mod reactive;
mod route;
mod store;
mod widgets;

use leptos::prelude::*;

use cluster::Api;
use pages::Shell;

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        show_fatal(&format!("Shiftmeter has stopped because of a fault. Reload the page to go on. ({panic})"));
    }));
    wasm_bindgen_futures::spawn_local(async {
        match Api::from_config().await {
            Ok(api) => mount_to_body(move || view! { <Shell api /> }),
            Err(reason) => show_fatal(&reason),
        }
    });
}

fn show_fatal(message: &str) {
    if let Some(notice) = document().get_element_by_id("fatal") {
        notice.set_text_content(Some(message));
        _ = notice.remove_attribute("hidden");
    }
}
