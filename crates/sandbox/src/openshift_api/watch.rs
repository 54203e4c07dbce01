//! A watch of projects. It cannot resume: version 0 replays them all, and any other starts from now.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::time::Duration;

use anyhow::Result;
use axum::body::Body;
use axum::extract::WebSocketUpgrade;
use axum::extract::ws::Message;
use axum::response::IntoResponse;
use futures::{Stream, StreamExt, stream};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::PROJECTS;
use super::answer::{Answer, text, typed};
use super::caller::Caller;
use super::projects::visible;

/// OpenShift's events lag by up to a second too.
const LAG: Duration = Duration::from_millis(400);

type Projects = BTreeMap<String, Value>;

pub async fn serve(caller: Caller, upgrade: Option<WebSocketUpgrade>) -> Answer {
    let known = if caller.parameter("resourceVersion") == "0" { Projects::new() } else { by_name(&caller).await? };
    let life = Duration::from_secs(caller.parameter("timeoutSeconds").parse().unwrap_or(1800));
    let events = events(caller, known).take_until(sleep(life));
    Ok(match upgrade {
        Some(upgrade) => upgrade.on_upgrade(|socket| async move {
            let frames = events.map(Message::text).chain(stream::iter([Message::Close(None)]));
            _ = frames.map(Ok).forward(socket).await;
        }),
        None => (
            [("content-type", "application/json")],
            Body::from_stream(events.map(|line| Ok::<_, Infallible>(line + "\n"))),
        )
            .into_response(),
    })
}

async fn by_name(caller: &Caller) -> Result<Projects> {
    Ok(visible(caller).await?.into_iter().map(|each| (text(&each["metadata"]["name"]).into(), each)).collect())
}

fn events(caller: Caller, known: Projects) -> impl Stream<Item = String> + Send {
    let look = |(caller, known, pause): (Caller, Projects, Duration)| async move {
        sleep(pause).await;
        let now = by_name(&caller).await.ok()?;
        let event = |kind, project| json!({ "type": kind, "object": typed(PROJECTS, project) }).to_string();
        let changed = now.iter().filter(|(name, project)| known.get(*name) != Some(project));
        let changed = changed
            .map(|(name, project)| event(if known.contains_key(name) { "MODIFIED" } else { "ADDED" }, project.clone()));
        // A deletion tells only the name, which no label selector matches.
        let gone = known.keys().filter(|name| !now.contains_key(*name) && caller.parameter("labelSelector").is_empty());
        let gone = gone.map(|name| event("DELETED", json!({ "metadata": { "name": name }, "spec": {}, "status": {} })));
        let events: Vec<String> = changed.chain(gone).collect();
        Some((stream::iter(events), (caller, now, LAG)))
    };
    stream::unfold((caller, known, Duration::ZERO), look).flatten()
}
