//! A node's pods with what they request, and its conditions and machine config state.

use std::sync::Arc;

use leptos::prelude::*;
use model::fit::Occupancy;
use model::gap::Gap;
use model::meta::HasMeta;
use model::node::{Condition, Node, is_pressure};
use model::object::Object;
use model::pod::Pod;
use model::tally;
use model::text::age;
use model::usage::Need;

use crate::features::editor::{Editor, EditorTab};
use crate::features::pods::{figure_columns, gap_notice, pod_cell};
use crate::features::requested::NodeFigures;
use crate::platform::reactive::{derived, keyed};
use crate::route::TabId;
use crate::widgets::bar::ticked_meter;
use crate::widgets::message::{Tone, empty, status};
use crate::widgets::table::{Column, Key, local_table};
use crate::widgets::text::{code, facts, legible};

pub const PODS: EditorTab = EditorTab { id: TabId::Pods, view: pods };
pub const STATUS: EditorTab = EditorTab { id: TabId::Status, view: state };

fn node_of(editor: Editor) -> Option<Arc<Node>> {
    if let Object::Node(node) = editor.only()? { Some(node) } else { None }
}

/// Reads this node's pods alone, unless all the cluster's are at hand.
fn pods(editor: Editor) -> AnyView {
    let store = editor.console.store;
    let name = untrack(|| editor.only()).map(|node| node.meta().name.clone()).unwrap_or_default();
    let inventory =
        store.inventory(Signal::stored([(Need::PodsOnNode, [name.clone()].into())].into()), true.into()).current;
    let gap = Memo::new(move |_| inventory.read().gap());
    let rows = derived(move || inventory.read().pods_by_node.get(&name).cloned().unwrap_or_default());
    let usage = store.node_usage(true.into());
    let gauges = move || {
        let (node, pods) =
            (node_of(editor)?, gap.get().map_or_else(|| Ok(Arc::new(Occupancy::new(rows.get(), false))), Err));
        let figures = NodeFigures { pods, usage: usage.get().ok().map(|usage| usage.by_name) };
        let gauge = |(resource, _): (&str, i64)| {
            let it = figures.of(&node, resource);
            let used = it.used.map(|used| format!(", {} in use", tally::rough(resource, used))).unwrap_or_default();
            let text = tally::share(resource, it.requested.clone().ok()?, it.offered) + &used;
            Some(
                view! { {code(resource)} {ticked_meter(it.fraction(), it.tick(), it.tone()).view()} <span>{text}</span> },
            )
        };
        Some(node.state.as_ref()?.allocatable.iter().filter_map(gauge).collect_view())
    };
    let body = move |has_pods: bool| {
        let name = Column::new("name", "Pod", (130, 1), pod_cell, |pod: &Pod| {
            Key::Text(format!("{}/{}", pod.meta.namespace, pod.meta.name).into())
        });
        let columns = [name].into_iter().chain(figure_columns()).collect();
        if has_pods {
            local_table("Pods", rows, columns, |pod| &pod.meta.uid, "name")
        } else {
            empty("This node has no pods", ())
        }
    };
    view! {
        <div class="requests" role="group" aria-label="Requested">{gauges}</div>
        {move || gap.get().map(|gap: Gap| gap_notice("Its pods", &gap))}
        {keyed(move || gap.read().is_none().then(|| !rows.read().is_empty()), body)}
    }
    .into_any()
}

fn state(editor: Editor) -> AnyView {
    let now = editor.console.store.now;
    let condition = move |Condition { kind, status: state, message, since }: Condition| {
        let tone = match (&*kind, &*state) {
            ("Ready", "True") => Tone::Good,
            ("Ready", _) => Tone::Bad,
            (kind, "False") if is_pressure(kind) => Tone::Good,
            (kind, _) if is_pressure(kind) => Tone::Warn,
            _ => Tone::Quiet,
        };
        view! {
            <li>
                {status(tone, format!("{}: {}", legible(&kind), legible(&state)))}
                <span class="faint">{move || since.map(|since| format!(" for {}", age(now.get() - since)))}</span>
                {(!message.is_empty()).then(|| view! { <p class="faint">{legible(&message)}</p> })}
            </li>
        }
    };
    let view = move || {
        let node = node_of(editor)?;
        let conditions = node.state.as_ref()?.conditions.clone();
        Some(view! {
            <h3>"Conditions"</h3>
            {conditions.is_empty().then(|| view! { <p class="faint">"It reports none."</p> })}
            <ul class="node-conditions" aria-label="Conditions">{conditions.into_iter().map(condition).collect_view()}</ul>
            <h3>"Machine config"</h3>
            {machine_config(&node)}
        })
    };
    view.into_any()
}

fn machine_config(node: &Node) -> AnyView {
    let [state, current, desired, reason] =
        ["state", "currentConfig", "desiredConfig", "reason"].map(|key| node.machine_config(key));
    let (tone, text) = match state.map(|state| &**state) {
        None => return view! { <p class="faint">"No machine config daemon reports on this node."</p> }.into_any(),
        Some("Done") if current == desired => (Tone::Good, "Up to date".into()),
        Some("Done") => (Tone::Warn, "An update is due".into()),
        Some("Working") => (Tone::Warn, "Updating".into()),
        Some(trouble) => (Tone::Bad, legible(trouble)),
    };
    facts(vec![
        ("State", Some(status(tone, text))),
        ("Reason", reason.map(|reason| legible(reason).into_any())),
        ("Current", current.map(|name| code(name))),
        ("Desired", desired.filter(|_| current != desired).map(|name| code(name))),
    ])
}
