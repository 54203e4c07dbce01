//! One view's part of the audit.

use std::sync::Arc;

use leptos::prelude::*;
use model::audit::Report;
use model::gap::Gap;
use model::object::Kind;

use crate::features::availability;
use crate::features::console::Console;
use crate::platform::clock::{local_time, now};
use crate::platform::download::download;
use crate::store::{Demand, Load, Round};
use crate::widgets::message::{Tone, notice};

#[derive(Clone, Copy)]
pub struct Audit {
    console: Console,
    demand: Memo<Option<Demand>>,
    is_asked: RwSignal<bool>,
    /// Absent until all that was asked for has had its first verdict. From then on it follows the cluster.
    pub report: Memo<Option<Arc<Report>>>,
}

impl Audit {
    /// `demand` is told whether the user has asked, and may decline until then.
    pub fn new(console: Console, demand: impl Fn(bool) -> Option<Demand> + Send + Sync + 'static) -> Self {
        let (audits, is_asked) = (console.store.audits, RwSignal::new(false));
        let demand = Memo::new(move |_| demand(is_asked.get()));
        audits.want(move || demand.get());
        let report = move |earlier: Option<&Option<Arc<Report>>>| {
            let (demand, round) = (demand.get()?, audits.latest.get()?);
            let quotas = round
                .meeting(&demand)
                .filter(|all| matches!(earlier, Some(Some(_))) || all.iter().all(|each| each.is_finished))?;
            let rest = if let Demand::All(_) = demand { Report::clone(&round.report) } else { Report::default() };
            Some(Arc::new(Report { quotas: quotas.to_vec(), ..rest }))
        };
        Self { console, demand, is_asked, report: Memo::new_with_compare(report, |_, _| true) }
    }

    pub fn is_running(self) -> bool {
        let can_run = || self.console.store.audit_gap().is_none_or(|gap| gap == Gap::Loading);
        self.demand.read().is_some() && self.report.read().is_none() && can_run()
    }

    /// How far it is, or why it cannot be made.
    pub fn state(self) -> impl IntoView {
        let store = self.console.store;
        let step = Memo::new(move |_| {
            let is_counting = |round: &Round| round.report.gaps().iter().any(|(gap, _)| *gap == Gap::Loading);
            self.is_running().then(|| match store.audits.latest.read().as_ref() {
                None => (0, "Reading quotas and projects…"),
                Some(round) if is_counting(round) => (1, "Counting what each project holds…"),
                Some(_) => (2, "Confirming the audit’s findings…"),
            })
        });
        let progress = move |(at, words): (u8, &'static str)| {
            let fraction = move || [0.0, 0.1 + 0.8 * store.audits.progress.get(), 0.9].get(usize::from(at)).copied();
            view! { <p class="verdicts"><progress aria-label="Audit" value=fraction></progress> {words}</p> }
        };
        let gap = Memo::new(move |_| store.audit_gap().filter(|_| self.demand.read().is_some()));
        let failure = move || match gap.get()? {
            Gap::Loading => None,
            Gap::NotInstalled => availability::absence(Kind::Quota, &Load::NotInstalled),
            Gap::Failed(reason) => Some(notice(
                Tone::Warn,
                "The audit is waiting for the server",
                format!("{reason} It goes on by itself."),
            )),
            gap => Some(notice(Tone::Bad, "The audit could not be made", gap.to_string())),
        };
        (move || step.get().map(progress), failure)
    }

    /// When the oldest evidence was read, unless all of it is watched.
    fn as_of(self) -> Option<i64> {
        let store = self.console.store;
        if store.source.is_live() { store.audits.latest.read().as_ref()?.oldest } else { Some(store.time()) }
    }

    pub fn time(self) -> impl IntoView {
        let words = Memo::new(move |_| {
            self.report
                .read()
                .is_some()
                .then(|| self.as_of().map_or("As of now".into(), |at| format!("As of {}", local_time(at))))
        });
        move || words.get().map(|words| view! { <span class="faint" aria-live="off">{words}</span> })
    }

    fn download(self, extension: &str, media_type: &str, write: fn(&Report) -> String) -> Option<()> {
        let ((cluster, user), at) = (self.console.cluster_and_user()?, self.as_of().unwrap_or_else(now));
        let mut report = Report { cluster, user, at, ..Report::clone(&*self.report.get()?) };
        report.enforcement =
            self.console.store.tested_quotas().into_iter().filter(|(name, _)| report.of(name).is_some()).collect();
        download(&format!("quota-audit-{}.{extension}", report.time().replace(':', "")), media_type, &write(&report));
        Some(())
    }

    pub fn buttons(self) -> impl IntoView {
        let store = self.console.store;
        let is_ready = Memo::new(move |_| {
            self.report.read().is_some()
                && store.identity.read().is_some()
                && store.enforcements.running.read().is_none()
        });
        let save = move |extension: &'static str, media_type: &'static str, write: fn(&Report) -> String| {
            view! {
                <button
                    type="button"
                    disabled=move || !is_ready.get()
                    on:click=move |_| _ = untrack(|| self.download(extension, media_type, write))
                >
                    {format!("Download {}", extension.to_uppercase())}
                </button>
            }
        };
        let start = move |_| {
            if self.demand.read_untracked().is_some() {
                self.console.store.audit_again()
            } else {
                self.is_asked.set(true)
            }
        };
        view! {
            <button type="button" on:click=start>
                {move || if self.demand.read().is_some() { "Audit again" } else { "Audit now" }}
            </button>
            {save("json", "application/json", Report::to_json)}
            {save("html", "text/html", Report::to_html)}
        }
    }
}
