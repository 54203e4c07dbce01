//! The page where files are opened as a snapshot, and a snapshot is saved.

mod contents;

use leptos::prelude::*;
use model::resource::{RESOURCES, Resource};

use crate::features::console::Console;
use crate::features::save::save_button;
use crate::platform::browser::asset;
use crate::platform::http::own_file;
use crate::platform::picker::Offer;
use crate::widgets::button::{button, copy_button};
use crate::widgets::message::{Tone, notice};

/// Writes only names, so that no Secret's contents reach the file.
const COUNTS_COMMAND: &str = r#"for kind in secrets configmaps replicationcontrollers deployments.apps; do
  oc get $kind -A -o go-template='{"kind":"List","items":[{{range $i, $o := .items}}{{if $i}},{{end}}
  {"apiVersion":"{{.apiVersion}}","kind":"{{.kind}}",
  "metadata":{"namespace":"{{.metadata.namespace}}","name":{{printf "%q" .metadata.name}}}}{{end}}],
  "shiftmeter":{"format":1,"collected":{"'$kind'":"everywhere"}}}' > $kind.json
done"#;
const SAMPLE: &str = "sample.json";

pub fn page(console: Console) -> AnyView {
    let Console { opener, source, has_api, .. } = console;
    let no_api = move || {
        let body =
            "Open files, or try the sample. To reach a live cluster, check the proxy and apiBase in config.json.";
        (source.is_live() && !has_api.get()).then(|| notice(Tone::Plain, "There is no cluster behind this page", body))
    };
    let reloaded = move || {
        let body = "Its files are not stored in the browser, so open them again. Until then the other pages show the live cluster, if there is one.";
        opener.was_closed_by_reload.get().then(|| notice(Tone::Warn, "The reload closed your snapshot", body))
    };
    let saving = move || {
        (source.is_live() && has_api.get()).then(|| view! {
            <section>
                <h2>"Save"</h2>
                <p class="description">
                    "One JSON file that reopens here with the same audit. It holds only the fields that the console uses: "
                    "no Secret or ConfigMap contents, no environment variables, no last-applied annotations, and of a pod’s annotations only the mark of a mirror pod. "
                    "A quota’s page saves that quota alone."
                </p>
                <div class="actions">{save_button(console, None)}</div>
            </section>
        })
    };
    view! {
        <section class="page scrolling reading">
            <div class="page-head">
                <h1>"Snapshot"</h1>
            </div>
            {no_api}
            {reloaded}

            {source.snapshot().map(contents::contents)}
            <section>
                <h2>"Open"</h2>
                <div class="card drop-card">
                    <p>
                        <strong>"Drop files or a folder anywhere."</strong>
                        " They are read in this browser, and nothing is uploaded."
                    </p>
                    <div class="actions">
                        {crate::features::files::choosers("Snapshot", move |offers| opener.start(offers))}
                        {button("", "Try the sample", move || opener.start(Box::pin(sample())))}
                    </div>
                </div>
                <p class="description">
                    "It reads an unpacked must-gather or oc adm inspect, a saved snapshot, and what oc get writes as JSON or YAML:"
                </p>
                <div class="code-block">{copy_button("Copy command", list_command)} <pre>{list_command()}</pre></div>
                <p class="description">
                    "For quotas that count other kinds, open this command’s files along with it. It writes names "
                    "and no contents, so no Secret reaches a file. Add each kind that your quotas count."
                </p>
                <div class="code-block">{copy_button("Copy command for counts", || COUNTS_COMMAND.into())} <pre>{COUNTS_COMMAND}</pre></div>
                <details>
                    <summary class="fold">"For all else that selects by label, such as network policies"</summary>
                    <div class="code-block">{copy_button("Copy the loop for selectors", selectors_command)} <pre>{selectors_command()}</pre></div>
                </details>
                <p class="description">
                    "A must-gather holds the pods of platform namespaces only, so it cannot audit the usage of other projects."
                </p>
            </section>
            {saving}
        </section>
    }
    .into_any()
}

fn list_command() -> String {
    let names = |is_namespaced| {
        RESOURCES
            .iter()
            .filter(|each| each.is_namespaced == is_namespaced && (each.is_built_in() || !each.is_auxiliary()))
            .map(|each| each.name)
            .collect::<Vec<_>>()
            .join(",")
    };
    format!("oc get {},\\\n{} -A -o json > cluster.json", names(false), names(true))
}

/// One kind at a time, since `oc` gives up on a list of kinds if the cluster lacks one of them.
fn selectors_command() -> String {
    let is_listed_above = |each: &Resource| RESOURCES.contains(each) && (each.is_built_in() || !each.is_auxiliary());
    let names: Vec<&str> = model::resource::all().filter(|each| !is_listed_above(each)).map(|each| each.name).collect();
    let lines = names.chunks(2).map(|names| names.join(" ")).collect::<Vec<_>>().join(" \\\n  ");
    format!("for kind in {lines}; do\n  oc get $kind -A -o json > $kind.json || rm $kind.json\ndone")
}

async fn sample() -> Result<Vec<Offer>, String> {
    let (text, _) =
        own_file(&asset(SAMPLE)).await.map_err(|failure| format!("The sample could not be loaded. {failure}"))?;
    Ok(vec![Offer::of_text(SAMPLE, &text)?])
}
