//! What the overview has not checked, so that its silence is never taken for an all-clear.

use leptos::prelude::*;
use model::audit::{Depth, Report};
use model::gap::Gap;
use model::object::Kind;
use model::text::{Text, listed};

use crate::features::tones::gap_tone;
use crate::route::{Route, Section};
use crate::store::Store;
use crate::widgets::message::{Tone, status};
use crate::widgets::text::{legible, link};

#[derive(Clone, PartialEq)]
pub struct Line {
    tone: Tone,
    title: String,
    reason: String,
    /// Whether the audit's page would check it.
    is_left_to_audit: bool,
}

/// The last three are why the Pending pods, all the pods, and the blocked workloads are not known.
pub fn all(store: Store, report: Option<&Report>, [of_pending, of_pods, of_blocked]: [Option<Gap>; 3]) -> Vec<Line> {
    let line = |what: &str, gap: Option<Gap>| {
        let gap = gap.filter(|gap| *gap != Gap::Loading)?;
        Some(Line {
            tone: gap_tone(&gap),
            title: format!("Not checked: {what}"),
            reason: gap.to_string(),
            is_left_to_audit: false,
        })
    };
    // A gap in the nodes has a line of its own, and so does one in the projects.
    let is_told =
        |gap: &Gap| [Kind::Node, Kind::Project].into_iter().any(|kind| store.state(kind).gap().as_ref() == Some(gap));
    let of_pods = [("Pending pods", of_pending), ("how full the pools are", of_pods), ("blocked rollouts", of_blocked)]
        .map(|(what, gap)| line(what, gap.filter(|gap| !is_told(gap))));
    let of_list = |kind: Kind| {
        let (list, noun) = (store.state(kind), kind.noun());
        let gap = list.gap_or_hole(kind.resource())?;
        let title = match &gap {
            Gap::Loading => return None,
            Gap::NotInstalled if kind == Kind::Scheduler => return None,
            Gap::NotInstalled => format!("This cluster has no API for {noun}s"),
            Gap::Forbidden(_) => format!("Not checked: you may not list {noun}s"),
            Gap::NotCollected(_) | Gap::Skipped(_) => format!("Not collected: {noun}s"),
            Gap::Failed(_) if list.gap().is_none() => format!("Some {noun}s could not be read"),
            Gap::Failed(_) => format!("Not checked: the {noun}s could not be loaded"),
        };
        let reason = if gap.is_failure() { gap.to_string() } else { String::new() };
        Some(Line { tone: gap_tone(&gap), title, reason, is_left_to_audit: false })
    };
    let of_audit = |(gap, resources): (Gap, Vec<Text>)| Line {
        tone: gap_tone(&gap),
        title: format!("Not checked: {}", listed(&resources.iter().map(|name| &**name).collect::<Vec<_>>())),
        reason: gap.to_string(),
        is_left_to_audit: matches!(gap, Gap::Skipped(_))
            && report.iter().flat_map(|report| &report.quotas).any(|each| each.depth < Depth::Full),
    };
    Kind::CLUSTER
        .into_iter()
        .filter_map(of_list)
        .chain(of_pods.into_iter().flatten())
        .chain(report.into_iter().flat_map(Report::gaps).map(of_audit))
        .collect()
}

pub fn view(lines: Vec<Line>) -> impl IntoView {
    let line = |Line { tone, title, reason, is_left_to_audit }| {
        view! {
            <li>
                {status(tone, legible(&title) + ".")} " " <span class="faint">{reason}</span> " "
                {is_left_to_audit.then(|| link(Route::to(Section::Audit).href(), "Audit usage too"))}
            </li>
        }
    };
    (!lines.is_empty())
        .then(|| view! { <ul class="gaps" aria-label="Not checked">{lines.into_iter().map(line).collect_view()}</ul> })
}
