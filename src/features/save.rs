//! The button that saves a snapshot of the live cluster.

use leptos::prelude::*;
use model::text::Text;

use crate::cluster::Saving;
use crate::features::console::Console;
use crate::platform::download::download_pieces;
use crate::platform::reactive::spawn_scoped;
use crate::widgets::field::field_error;

/// Of one quota, or with no name, of everything.
pub fn save_button(console @ Console { source, .. }: Console, quota: Option<Text>) -> Option<AnyView> {
    let api = source.api()?;
    let (is_saving, step, failure) = (RwSignal::new(false), RwSignal::new(String::new()), RwSignal::new(None));
    let save = move |quota: Option<Text>| async move {
        let tell = |what: &str| step.set(format!("Reading {what}…"));
        let Saving { mut header, objects } = api.save(quota.as_ref(), &tell).await.map_err(|it| it.to_string())?;
        (header.cluster, header.user) = untrack(|| console.cluster_and_user()).unwrap_or_default();
        let name = format!("{}-{}.json", quota.as_deref().unwrap_or("snapshot"), header.time.replace(':', ""));
        let saved = download_pieces(&name, "application/json", snapshot::write(&header, &objects)).await;
        saved.map_err(|_| "The browser could not make the file.".to_owned())
    };
    Effect::new(move || {
        if is_saving.get() {
            let saving = save(quota.clone());
            spawn_scoped(async move {
                failure.set(saving.await.err().map(|reason| format!("No snapshot was saved. {reason}")));
                is_saving.set(false);
            });
        }
    });
    Some(
        view! {
            <button type="button" on:click=move |_| is_saving.set(!is_saving.get_untracked())>
                {move || if is_saving.get() { "Stop saving" } else { "Save snapshot" }}
            </button>
            <span role="status" class="faint step">
                {move || is_saving.get().then(|| step.get())}
            </span>
            {field_error(move || failure.get().filter(|_| !is_saving.get()))}
        }
        .into_any(),
    )
}
