//! A pod's Scheduling tab: whether it fits, how the nodes drop out, and each node's reasons.

use std::sync::Arc;

use leptos::prelude::*;
use model::fit::explain::{Explanation, NodeFit, Step};
use model::fit::{self, Scene, Stage, World, message};
use model::gap::Gap;
use model::object::{Kind, Object};
use model::pod::Pod;
use model::text::{age, count, counted};
use model::usage::Needs;

use crate::features::editor::{Editor, EditorTab};
use crate::features::links::object_column;
use crate::features::pods::{detail_gaps, gap_notice, read_all_button};
use crate::platform::reactive::{derived, keyed};
use crate::route::{Route, TabId};
use crate::store::Store;
use crate::widgets::bar::meter;
use crate::widgets::message::{Tone, notice, status};
use crate::widgets::table::{Cell, Column, Key, local_table};
use crate::widgets::text::{legible, link};

pub const SCHEDULING: EditorTab = EditorTab { id: TabId::Scheduling, view: tab };

type Explained = Memo<Result<Arc<Explanation>, Gap>>;

fn tab(editor: Editor) -> AnyView {
    let store = editor.console.store;
    let pod = derived(move || if let Some(Object::Pod(pod)) = editor.only() { pod } else { Arc::default() });
    let all = store.all_pods(true.into());
    let world = store.world(store.all_or_some_pods(all, Needs::new), move |_| {
        if pod.read().is_movable() {
            fit::needs_to_replace([&*pod.read()].into_iter())
        } else {
            fit::needs([&*pod.read()].into_iter())
        }
    });
    let explained: Explained = derived(move || {
        world.read().as_ref().map(|world| Arc::new(Explanation::new(world, &pod.read()))).map_err(Gap::clone)
    });
    let of_pods = Memo::new(move |_| all.read().as_ref().err().cloned());
    let by_nodes = move |()| {
        view! {
            {move || explained.get().ok().map(|it| (headline(store, &pod.read(), &it), unjudged(&it)))}
            {move || world.read().as_ref().ok().map(|world| (replacement(world, &pod.read()), detail_gaps(&world.inventory)))}
            {move || of_pods.get().map(|gap| notice(Tone::Quiet, "Other pods are not counted", view! { <p>{gap.to_string()}</p> {read_all_button(store, all)} }))}
            {move || explained.get().ok().map(|it| funnel(&it))}
            <div class="section-head"><h3>"Fit by node"</h3> <span class="faint">"Closest first"</span></div>
            {table(explained)}
        }
        .into_any()
    };
    let without_nodes = move || match explained.get().err()? {
        Gap::Loading => Some(gap_notice("", &Gap::Loading)),
        gap => Some(
            (
                by_message(store, &pod.read()),
                view! { <p class="faint">{format!("It is not set against each node. {gap}")}</p> },
            )
                .into_any(),
        ),
    };
    view! {
        {without_nodes}
        {keyed(move || explained.read().is_ok().then_some(()), by_nodes)}
        {own_message(pod, explained)}
    }
    .into_any()
}

fn waited(store: Store, pod: &Pod) -> String {
    let since = pod.waiting.as_ref().and_then(|waiting| waiting.since).or(pod.meta.created);
    since.map(|since| format!(", for {}", age(store.time() - since))).unwrap_or_default()
}

fn headline(store: Store, pod: &Pod, it: &Explanation) -> AnyView {
    let (tone, title) = match (&*pod.node, it.passing) {
        _ if pod.is_finished() => (Tone::Quiet, "It has finished, and holds no room".into()),
        ("", 0) => (Tone::Bad, format!("No node fits{}", waited(store, pod))),
        ("", _) => (Tone::Warn, format!("It has had no node{}", waited(store, pod))),
        (node, _) => (Tone::Plain, format!("It is placed on {}", legible(node))),
    };
    let crowded = it.nodes.first().filter(|closest| closest.failed_at() == Some(Stage::Room)).map(|closest| {
        let name = &closest.node.meta.name;
        link(
            Route { tab: Some(TabId::Pods), ..Route::object(Kind::Node, name) }.href(),
            &format!("See the pods on {name}"),
        )
    });
    notice(tone, title, view! { <p>{it.sentence()} " " {crowded}</p> })
}

fn unjudged(it: &Explanation) -> Option<AnyView> {
    let lines = it.unjudged.iter().map(|each| view! { <p>{each.in_words()}</p> }).collect_view();
    (!it.unjudged.is_empty()).then(|| notice(Tone::Quiet, "Not judged", lines))
}

/// A new pod may fare worse than this one, whose selector and tolerations date from when it was made.
fn replacement(world: &World, pod: &Pod) -> Option<AnyView> {
    let mut scene = Scene::new(world);
    let trouble = match (pod.is_movable() && world.occupancy.is_whole).then(|| world.replacement(pod))? {
        Err(reason) => format!("The server would refuse it, since {reason}."),
        Ok(new) if scene.place_instead(pod, &new).is_none() => Explanation::new(world, &new).sentence(),
        Ok(_) => return None,
    };
    Some(notice(Tone::Warn, "It could not be made again", trouble))
}

fn funnel(it: &Explanation) -> Option<AnyView> {
    let total = it.nodes.len();
    let step = |Step { stage, asks, left }: &Step| {
        view! {
            <li>
                <span>{stage.words().0}</span>
                <span class="chips">{asks.iter().map(|ask| view! { <code>{legible(ask)}</code> }).collect_view()}</span>
                {meter(*left as f64 / total as f64, Tone::Plain).view()}
                {status(if *left == 0 { Tone::Bad } else { Tone::Plain }, count(*left))}
            </li>
        }
    };
    (total > 0 && !it.steps.is_empty()).then(|| {
        view! {
            <h3>{format!("How the {} drop out", counted(total, "node"))}</h3>
            <ol class="funnel" aria-label="Nodes left after each check">{it.steps.iter().map(step).collect_view()}</ol>
        }
        .into_any()
    })
}

fn table(explained: Explained) -> AnyView {
    let is_certain = Memo::new(move |_| explained.read().as_ref().is_ok_and(|it| it.is_certain));
    let verdict = move |fit: &NodeFit| match fit.failed_at() {
        None if is_certain.get() => Cell::Status(Tone::Good, "Fits".into()),
        None => Cell::Status(Tone::Quiet, "May fit".into()),
        Some(stage) => {
            Cell::Status(if stage > Stage::Selection { Tone::Warn } else { Tone::Quiet }, stage.words().1.into())
        }
    };
    let why = |fit: &NodeFit| {
        let words = fit.in_words();
        Cell::text(words.split_at_checked(1).map(|(first, rest)| first.to_uppercase() + rest))
    };
    let columns = vec![
        object_column(Kind::Node, "Node", 150, |fit: &NodeFit| &fit.node.meta.name),
        Column::new("verdict", "Verdict", (112, 0), verdict, |fit| Key::count(Some(fit.rank))),
        Column::new("why", "Why", (110, 9), why, |fit| Key::Text(fit.in_words().into())),
    ];
    let rows = derived(move || explained.read().as_ref().map(|it| it.nodes.clone()).unwrap_or_default());
    local_table("Fit by node", rows, columns, |fit| &fit.node.meta.name, "verdict")
}

/// For someone who cannot read the nodes.
fn by_message(store: Store, pod: &Pod) -> AnyView {
    let causes = pod.waiting.iter().flat_map(|waiting| message::causes(&waiting.message));
    let lines: Vec<String> = causes.map(|cause| cause.sentence).collect();
    match &*pod.node {
        "" if lines.is_empty() => {
            notice(Tone::Warn, format!("It has had no node{}", waited(store, pod)), legible(&message::in_brief(pod)))
        }
        "" => {
            let lines = lines.into_iter().map(|line| view! { <li>{legible(&line)} "."</li> }).collect_view();
            notice(
                Tone::Bad,
                format!("The scheduler has found no node{}", waited(store, pod)),
                view! { <ul>{lines}</ul> },
            )
        }
        node => notice(Tone::Plain, format!("It is placed on {}", legible(node)), ()),
    }
}

fn own_message(pod: Memo<Arc<Pod>>, explained: Explained) -> AnyView {
    let text = Memo::new(move |_| {
        pod.with(|pod| pod.waiting.as_ref().filter(|_| pod.node.is_empty()).map(|waiting| waiting.message.clone()))
    });
    let title = move || {
        let causes = message::causes(&text.get().unwrap_or_default());
        match explained.get().ok().filter(|it| it.is_certain).map(|it| it.agrees_with(&causes)) {
            Some(true) => "The scheduler’s own message agrees",
            Some(false) => "The scheduler’s own message, from its last try, differs",
            None => "The scheduler’s own message",
        }
    };
    let fold = move |()| {
        view! {
            <details>
                <summary class="fold">{title}</summary>
                <div class="code-block"><pre>{move || text.get().map(|text| model::text::reveal(&text).into_owned())}</pre></div>
            </details>
        }
        .into_any()
    };
    keyed(move || text.read().is_some().then_some(()), fold)
}
