//! An audit in progress, and its result.

use std::sync::Arc;
use std::time::Duration;

use gloo_timers::future::sleep;
use leptos::prelude::*;
use model::audit::Report;
use model::object::Kind;

use crate::cluster::Failure;
use crate::features::availability;
use crate::features::console::Console;
use crate::platform::browser::local_time;
use crate::platform::download::download;
use crate::platform::reactive::{derived, spawn_scoped};
use crate::source::{AuditProgress, Extent};
use crate::store::Load;
use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice};

#[derive(Clone, Copy)]
pub struct Audit {
    /// Absent unless it has finished.
    pub report: Memo<Option<Arc<Report>>>,
    pub progress: RwSignal<Option<AuditProgress>>,
    result: RwSignal<Option<Result<Report, Failure>>>,
    asked: RwSignal<usize>,
    refreshes: RwSignal<usize>,
}

impl Audit {
    /// Starts whenever `extent` has a new answer. It is told whether the user has asked, and may decline until then.
    pub fn new(
        console @ Console { source, store, .. }: Console,
        extent: impl Fn(bool) -> Option<Extent> + 'static,
    ) -> Self {
        let (progress, result, asked) =
            (RwSignal::new(None), RwSignal::new(None::<Result<Report, Failure>>), RwSignal::new(0));
        let report = derived(move || {
            let report: Report = result.get()?.ok()?;
            let (cluster, user) = console.cluster_and_user()?;
            Some(Arc::new(Report { cluster, user, ..report }))
        });
        let refreshes = RwSignal::new(0);
        Effect::new(move |earlier: Option<usize>| {
            // A refresh leaves the last report in place until it has a new one.
            let round = refreshes.get();
            if earlier.is_none_or(|earlier| earlier == round) {
                result.set(None);
            }
            progress.set(None);
            let Some(extent) = extent(asked.get() > 0) else { return round };
            spawn_scoped(async move {
                let outcome = source.audit(store, &extent, &|now| progress.set(Some(now))).await;
                if let (Ok(report), Extent::All | Extent::AllButUsage) = (&outcome, extent) {
                    store.audit.set(Some(Arc::new(report.clone())));
                }
                progress.set(None);
                result.set(Some(outcome));
            });
            round
        });
        Self { report, progress, result, asked, refreshes }
    }

    /// Runs it again, after a pause that grows so that a busy quota does not keep the server busy too.
    pub async fn refresh(self) {
        sleep(Duration::from_secs(1 << self.refreshes.get_untracked().min(5))).await;
        self.refreshes.update(|refreshes| *refreshes += 1);
    }

    /// How far it is, or why it failed.
    pub fn state(self) -> impl IntoView {
        let step = Memo::new(move |_| self.progress.get().map(|progress| progress.step));
        let fraction = move || self.progress.get().map_or(0.0, |progress| progress.fraction);
        let failure = move || match self.result.read().as_ref()?.as_ref().err()? {
            failure if failure.code() == Some(404) => availability::absence(Kind::Quota, &Load::NotInstalled),
            failure => Some(notice(Tone::Bad, "The audit could not be made", failure.to_string())),
        };
        view! {
            {move || {
                step.get()
                    .map(|step| {
                        view! {
                            <p class="verdicts">
                                <progress aria-label="Audit" value=fraction></progress>
                                {step}
                                "…"
                            </p>
                        }
                    })
            }}
            {failure}
        }
    }

    pub fn time(self) -> impl IntoView {
        move || {
            self.report
                .read()
                .as_ref()
                .map(|report| view! { <span class="faint">"As of " {local_time(report.at)}</span> })
        }
    }

    pub fn buttons(self) -> impl IntoView {
        let save = move |extension: &'static str, media_type: &'static str, write: fn(&Report) -> String| {
            let save = move |_| {
                if let Some(report) = self.report.get_untracked() {
                    download(
                        &format!("quota-audit-{}.{extension}", report.time().replace(':', "")),
                        media_type,
                        &write(&report),
                    );
                }
            };
            view! {
                <button type="button" disabled=move || self.report.read().is_none() on:click=save>
                    {format!("Download {}", extension.to_uppercase())}
                </button>
            }
        };
        let has_begun = Memo::new(move |_| self.result.read().is_some() || self.progress.read().is_some());
        view! {
            {move || button(
                "",
                if has_begun.get() { "Audit again" } else { "Audit now" },
                move || self.asked.update(|asked| *asked += 1),
            )}
            {save("json", "application/json", Report::to_json)}
            {save("html", "text/html", Report::to_html)}
        }
    }
}
