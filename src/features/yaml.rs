//! An object's YAML, as the server writes it or a snapshot keeps it.

use std::time::Duration;

use client::Failure;
use futures::StreamExt;
use futures::channel::mpsc;
use gloo_timers::future::sleep;
use leptos::prelude::*;
use model::meta::HasMeta;
use model::object::{Kind, Target};

use super::editor::{Editor, EditorTab};
use crate::platform::clock::until_visible;
use crate::platform::reactive::spawn_scoped;
use crate::route::TabId;
use crate::store::Store;
use crate::widgets::button::copy_button;
use crate::widgets::message::{Tone, notice, skeleton};

/// The browser lays out only the blocks in view, which matters for a quota with thousands of rows.
const LINES_PER_BLOCK: usize = 200;

const RETRY_PAUSE: Duration = Duration::from_secs(3);

pub const YAML: EditorTab = EditorTab { id: TabId::Yaml, view: tab };

async fn read(store: Store, target: &Target) -> Result<String, Failure> {
    let Some(client) = store.source.client() else {
        let json = store.source.snapshot().and_then(|snapshot| snapshot.json(target)).unwrap_or_default();
        return Ok(model::export::to_yaml(&serde_json::from_slice(json.as_bytes()).map_err(wire::DecodeError::from)?));
    };
    let quota = untrack(|| store.quotas.get(&target.name)).filter(|_| target.kind == Kind::Quota);
    let member = quota
        .and_then(|quota| Some(quota.members(&store.projects.objects.read_untracked()).first()?.meta.name.clone()));
    client.yaml(target, member).await
}

fn tab(editor: Editor) -> AnyView {
    let yaml = RwSignal::<Option<Result<String, Failure>>>::new(None);
    // The channel holds one request, so an object that changes all the time is read twice a second at most.
    let (mut sender, mut requests) = mpsc::channel::<Target>(0);
    let version =
        Memo::new(move |_| editor.only().map(|object| (object.target(), object.meta().resource_version.clone())));
    Effect::new(move || _ = version.get().map(|(target, _)| sender.try_send(target)));
    spawn_scoped(async move {
        while let Some(target) = requests.next().await {
            // A failure that may pass is tried again, even if the object does not change.
            while let Some(Err(failure)) = {
                yaml.set(Some(read(editor.console.store, &target).await));
                yaml.get_untracked()
            } && failure.is_transient()
            {
                sleep(RETRY_PAUSE).await;
                until_visible().await;
            }
            gloo_timers::future::sleep(Duration::from_millis(500)).await;
        }
    });

    let copy = move || yaml.get_untracked().and_then(Result::ok).unwrap_or_default();
    let content = move || match &*yaml.read() {
        None => skeleton(8),
        Some(Err(failure)) => notice(Tone::Bad, "The YAML could not be read", failure.to_string()),
        Some(Ok(text)) => {
            let lines: Vec<&str> = text.split_inclusive('\n').collect();
            let blocks = lines.chunks(LINES_PER_BLOCK).map(|block| view! { <span>{block.concat()}</span> });
            view! { <div class="code-block">{copy_button("Copy YAML", copy)} <pre class="yaml">{blocks.collect_view()}</pre></div> }
            .into_any()
        }
    };
    let note = editor
        .console
        .source
        .snapshot()
        .map(|_| view! { <p class="hint">"Only the fields that the console uses are kept."</p> });
    (note, content).into_any()
}
