//! Finds out, in the background, what came of the writes that got no answer.

use std::time::Duration;

use client::Client;
use gloo_timers::future::sleep;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::history::{Summary, WriteState};
use model::text::Text;

use super::parse;
use crate::platform::clock::until_visible;
use crate::platform::database::{self, SUMMARIES};
use crate::platform::reactive::spawn_scoped;
use crate::store::Journal;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

pub fn keep_verifying(journal: Journal) {
    let open = Memo::new(move |_| {
        let (summaries, in_progress) = (journal.summaries.read(), journal.in_progress.read());
        let open = summaries.iter().filter(|it| it.count(WriteState::Unknown) > 0 && !in_progress.contains(&it.id));
        open.map(|summary| summary.id.clone()).collect::<Vec<Text>>()
    });
    Effect::new(move || {
        let (mut open, mut pause) = (open.get(), FIRST_PAUSE);
        let Some(client) = journal.store.source.client() else { return };
        spawn_scoped(async move {
            while !open.is_empty() {
                until_visible().await;
                for id in std::mem::take(&mut open) {
                    if verify(journal, client, &id).await == Some(true) {
                        open.push(id);
                    }
                }
                sleep(pause).await;
                pause = LONGEST_PAUSE.min(pause.mul_f32(1.5));
            }
        });
    });
}

/// The tab that made the entry may still be writing it, so the storage is asked first.
async fn latest(journal: Journal, id: &Text) -> Option<Summary> {
    let stored = async { parse(database::values(SUMMARIES, &journal.key(id).ok()?).await.ok()?.first()?) }.await;
    stored.filter(|_| !journal.is_ahead_of_storage(id)).or_else(|| untrack(|| journal.summary(id)).as_deref().cloned())
}

/// Tells whether a later look may find out more.
async fn verify(journal: Journal, client: &Client, id: &Text) -> Option<bool> {
    let before = latest(journal, id).await?;
    let (entry, mut is_open, mut found) =
        (journal.read_entry(&before).await?, client.may_still_land(before.sent_at), Vec::new());
    for (at, (write, _)) in entry.writes().enumerate().filter(|(_, (_, state))| *state == WriteState::Unknown) {
        match client.verify_write(write, before.sent_at).await {
            Ok(state) => found.push((at, state)),
            Err(failure) => {
                is_open |= failure.is_transient();
                break;
            }
        }
    }
    let mut summary = latest(journal, id).await?;
    for (at, state) in found.into_iter().filter(|_| summary.sent_at == before.sent_at).collect::<Vec<_>>() {
        summary
            .states
            .get_mut(at)
            .filter(|known| **known == WriteState::Unknown)
            .into_iter()
            .for_each(|known| *known = state);
    }
    if untrack(|| journal.summary(id)).is_some_and(|known| *known != summary) {
        // Not in this task, which ends as soon as the entry has no unknown write.
        spawn_local(async move { _ = journal.save(summary, None).await });
    }
    Some(is_open)
}
