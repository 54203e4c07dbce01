//! Saves a snapshot of the live cluster. It carries on if its page is left.

use client::{Client, Saving};
use futures::future::abortable;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::text::Text;

use crate::features::console::{Console, SaveInProgress};
use crate::platform::download::download_pieces;
use crate::widgets::button::button;
use crate::widgets::toast::toast;

/// Of one quota, or with no name, of everything.
pub fn save_button(console: Console, quota: Option<Text>) -> Option<AnyView> {
    let (client, saving) = (console.source.client()?, console.saving);
    let start = move |_| {
        if saving.read_untracked().is_none() {
            let (running, task) = abortable(save(console, client, quota.clone()));
            saving.set(Some(SaveInProgress { step: String::new(), task }));
            spawn_local(async move {
                if let Ok(Err(reason)) = running.await {
                    toast("No snapshot was saved", reason);
                }
                saving.try_set(None);
            });
        }
    };
    let is_saving = Memo::new(move |_| saving.read().is_some());
    let stop = move || saving.read_untracked().iter().for_each(|saving| saving.task.abort());
    Some(
        view! {
            <button type="button" aria-disabled=move || is_saving.get().to_string() on:click=start>
                "Save snapshot"
            </button>
            <span role="status" class="faint step">
                {move || saving.get().map(|saving| saving.step)}
                {move || is_saving.get().then(|| button("link", "Stop saving", stop))}
            </span>
        }
        .into_any(),
    )
}

async fn save(console: Console, client: &Client, quota: Option<Text>) -> Result<(), String> {
    let tell = |what: &str| {
        _ = console.saving.try_update(|saving| saving.as_mut().map(|it| it.step = format!("Reading {what}… ")))
    };
    let names = untrack(|| console.cluster_and_user());
    let Saving { mut header, objects } =
        client.save(quota.as_ref(), &tell).await.map_err(|failure| failure.to_string())?;
    let later_names = || untrack(|| (!console.saving.is_disposed()).then(|| console.cluster_and_user())?);
    (header.cluster, header.user) = names.or_else(later_names).unwrap_or_default();
    let name = format!("{}-{}.json", quota.as_deref().unwrap_or("snapshot"), header.time.replace(':', ""));
    let saved = download_pieces(&name, "application/json", snapshot::write(&header, &objects)).await;
    saved.map_err(|_| "The browser could not make the file.".to_owned())?;
    if let Some((_, reason)) = header.failures.first_key_value() {
        let missing: Vec<&str> = header.failures.keys().map(|resource| &**resource).collect();
        toast("The snapshot is not whole", format!("It lacks some or all {}. {reason}", missing.join(", ")));
    }
    Ok(())
}
