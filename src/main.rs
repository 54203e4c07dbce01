//! The Shiftmeter console. docs/architecture.md has the map.
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic))]

mod app;

mod features;
mod pages;
mod platform;
mod route;

mod store;
mod widgets;

use app::Shell;
use leptos::prelude::*;
use platform::config::Config;
use platform::focus;

/// Decoding a list is mostly allocating, which this does faster than the standard allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        show_fatal(&format!("Shiftmeter has stopped because of a fault. Reload the page to go on. ({panic})"));
    }));
    focus::keep();
    wasm_bindgen_futures::spawn_local(async {
        let config = Config::load().await;
        document().get_element_by_id("starting").iter().for_each(web_sys::Element::remove);
        match config.map(|config| &*Box::leak(Box::new(config))) {
            Ok(config) => mount_to_body(move || view! { <Shell config /> }),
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
