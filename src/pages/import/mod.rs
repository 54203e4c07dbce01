//! Sheets and manifests as one plan, with the usual preview and Apply.

mod changes;
mod mapping;
mod notes;

use std::collections::BTreeSet;
use std::sync::Arc;

use import::{Outcome, Setting};
use leptos::prelude::*;
use model::gap::Gap;
use model::object::Kind;
use model::text::{counted, listed};

use crate::features::console::Console;
use crate::features::pods::gap_notice;
use crate::features::review::{self, ApplyState, Proposal, Review};
use crate::features::{files, rights};
use crate::platform::picker::Offer;
use crate::platform::reactive::keyed;
use crate::store::Imports;
use crate::widgets::button::button;
use crate::widgets::panel::Panel;
use crate::widgets::text::legible;

const KINDS: [Kind; 3] = [Kind::Project, Kind::Quota, Kind::Node];

pub fn page(console: Console) -> AnyView {
    let Console { store, navigation, source, .. } = console;
    let imports = console.imports.get_value();
    let has_files = Memo::new(move |_| !imports.files.read().is_empty());
    // A list that is late or has failed would make every name in it look unknown.
    let gap = Memo::new(move |_| {
        KINDS.into_iter().find_map(|kind| Some((kind, store.state(kind).gap().filter(Gap::is_temporary)?)))
    });
    let outcome = Memo::new(move |held: Option<&Option<Arc<Outcome>>>| {
        if navigation.is_writing.get() {
            return held.cloned().flatten();
        }
        (has_files.get() && gap.read().is_none()).then(|| {
            let setting = Setting {
                cluster: &store.cluster(&BTreeSet::from(KINDS)),
                creation: rights::creating(console, Kind::Project),
                removal_gap: source.snapshot().and_then(|snapshot| snapshot.removal_gap()),
            };
            Arc::new(import::plan(&imports.files.read(), &imports.choices.read(), &setting))
        })
    });
    let is_planned = Memo::new(move |_| outcome.read().is_some());
    let outcome = Memo::new(move |_| outcome.get().unwrap_or_default());
    let body = move |()| {
        let waiting = move || gap.get().map(|(kind, gap)| gap_notice(&format!("The {}s", kind.noun()), &gap));
        let planned = move |()| (notes::notes(imports, outcome), changes::section(outcome)).into_any();
        (mapping::section(imports), waiting, keyed(move || is_planned.get().then_some(()), planned)).into_any()
    };
    let names = move || {
        let files = imports.files.read();
        let paths: Vec<&str> = files.iter().map(|file| file.path.as_str()).collect();
        legible(&if paths.len() > 3 { counted(paths.len(), "file") } else { listed(&paths) })
    };
    let choosers = move || files::choosers("Import", move |offers| imports.start(offers));
    view! {
        <section class="page scrolling import" inert=navigation.is_writing>
            <div class="page-head">
                <h1>"Import"</h1>
                {move || has_files.get().then(|| view! {
                    <span class="tally">{names}</span>
                    <div class="actions">{choosers()} {button("", "Clear", move || imports.clear())}</div>
                })}
            </div>
            <div role="status">{files::progress(imports.job)}</div>
            <div role="alert">{files::refusal(imports.job, "Nothing was read")}</div>
            {move || (!has_files.get()).then(|| start(imports, choosers()))}
            {keyed(move || has_files.get().then_some(()), body)}
        </section>
        {keyed(move || has_files.get().then_some(()), move |()| panel(console, imports, outcome, is_planned))}
    }
    .into_any()
}

fn start(imports: Imports, choosers: AnyView) -> AnyView {
    let paste = move |event: web_sys::ClipboardEvent| {
        let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default();
        event.prevent_default();
        imports.start(Box::pin(async move { Ok(vec![Offer::of_text("Pasted", &text)?]) }));
    };
    view! {
        <section class="reading">
            <div class="card drop-card">
                <p><strong>"Drop a sheet, manifests or a folder here."</strong> " Nothing is written until you apply."</p>
                <div class="actions">{choosers}</div>
                <textarea
                    rows="1"
                    aria-label="Paste cells or YAML"
                    placeholder="Or paste cells from a spreadsheet, or YAML"
                    on:paste=paste
                    on:beforeinput=|event| event.prevent_default()
                ></textarea>
            </div>
            <h2>"A sheet"</h2>
            <p class="description">
                "A CSV file with a row for each project or node. An empty cell changes nothing. "
                "These columns map themselves, and you map or ignore the others:"
            </p>
            <div class="code-block"><pre>"name, display name, description, node selector, label:KEY, annotation:KEY"</pre></div>
            <h2>"Manifests"</h2>
            <p class="description">
                "Namespaces, Projects, ClusterResourceQuotas and Nodes, in YAML or JSON. You see what oc apply would do with them, removals included."
            </p>
        </section>
    }
    .into_any()
}

fn panel(console: Console, imports: Imports, outcome: Memo<Arc<Outcome>>, is_planned: Memo<bool>) -> AnyView {
    let title = move || match &*outcome.get() {
        _ if !is_planned.get() => "Not known yet".into(),
        Outcome { plan, problems, .. } if plan.is_empty() && !problems.is_empty() => "Nothing to apply yet".into(),
        outcome => outcome.summary(),
    };
    let apply_state = Memo::new(move |_| match &**outcome.read() {
        Outcome { problems, .. } if !problems.is_empty() => {
            ApplyState::Blocked(format!("Mend or leave out {} first", counted(problems.len(), "problem")))
        }
        Outcome { plan, .. } if plan.is_empty() => ApplyState::Idle,
        _ => ApplyState::Ready(String::new()),
    });
    let plan = Signal::derive(move || outcome.read().plan.clone());
    let proposal =
        Proposal { plan, apply_state, is_staged: true.into(), undoes: None, on_applied: Callback::new(|_| {}) };
    let review = Review::new(console, proposal);
    Effect::new(move || {
        imports.choices.track();
        review.forget_last_run();
    });
    view! {
        <Panel title=Signal::derive(title) kicker="Plan".into_any() actions=().into_any()>
            <div class="panel-body">{review::preview(review)}</div>
            <div class="panel-alerts" role="alert">{review::alerts(review)}</div>
            {review::footer(review, "Apply", ().into_any(), move || review.request())}
        </Panel>
    }
    .into_any()
}
