//! Draining one node or many: what stands in the way, the choices, and the run.

mod outlook;

use std::sync::Arc;

use leptos::prelude::*;
use model::change::Verb;
use model::drain::{Choice, Drain};
use model::gap::Gap;
use model::meta::HasMeta;
use model::object::{Kind, Target};
use model::text::{Text, counted};
use model::usage::Need;

use super::console::Console;
use super::editor::{Editor, cordon_buttons};
use super::pods::gap_notice;
use super::review::{self, ApplyState, Proposal, Review};
use super::rights;
use crate::platform::reactive::{derived, keyed};
use crate::widgets::button::{button, copy_button};
use crate::widgets::dialog::Dialog;
use crate::widgets::message::{Tone, status};
use crate::widgets::text::legible;

/// The buttons at the top of the panel of one node or of many.
pub fn node_actions(editor @ Editor { console, .. }: Editor) -> AnyView {
    let asked = RwSignal::new(None);
    let names = move || editor.objects.read().iter().map(|node| node.meta().name.clone()).collect::<Vec<Text>>();
    let denial_reason = move || {
        let node = editor.objects.read().first()?.target();
        let drafted = editor.has_edits().then(|| "Apply or discard your edits first".into());
        let eviction = || rights::denial_reason_for(console, Verb::Evict, Target::named(Kind::Pod, &Text::default()));
        rights::denial_reason_for(console, Verb::Update, node).or_else(eviction).or(drafted)
    };
    let navigation = console.navigation;
    // A selection has no address.
    let show = move |is_open: bool| {
        navigation.adjust(|route| route.shows_drain = is_open && !route.name().is_empty());
        asked.set(is_open.then(|| untrack(names)));
    };
    let is_offered = Memo::new(move |_| !editor.objects.read().is_empty());
    // The address only opens the dialog. Back must not close it, which would stop a drain half way.
    let is_in_address = navigation.part(|route| route.shows_drain);
    Effect::new(move || {
        if is_in_address.get() && is_offered.get() && asked.read_untracked().is_none() {
            show(untrack(denial_reason).is_none());
        }
    });
    let offer = move |()| {
        rights::unless_denied("Drain…", "small", denial_reason, move || {
            button("small", "Drain…", move || show(true))
        })
    };
    (
        cordon_buttons(editor),
        keyed(move || is_offered.get().then_some(()), offer),
        keyed(move || asked.get(), move |names| dialog(console, names, move || show(false))),
    )
        .into_any()
}

fn dialog(
    console @ Console { store, .. }: Console,
    mut names: Vec<Text>,
    close: impl Fn() + Copy + Send + Sync + 'static,
) -> AnyView {
    model::order::sort_by(&mut names, Text::cmp);
    let title = if let [only] = names.as_slice() {
        format!("Drain {}", legible(only))
    } else {
        format!("Drain {}", counted(names.len(), "node"))
    };
    let names = StoredValue::new(names);
    let all = store.all_pods(true.into());
    let pods =
        store.all_or_some_pods(all, move || [(Need::PodsOnNode, names.get_value().into_iter().collect())].into());
    let of =
        move |pods: &_| Drain::new(names.read_value().iter().filter_map(|name| store.nodes.get(name)).collect(), pods);
    let world = store.world(pods, move |pods| of(pods).needs());
    let drain = derived(move || match &*world.read() {
        Ok(_) if store.is_loading(Kind::Quota) => Err(Gap::Loading),
        world => world.as_ref().map(|world| Arc::new(of(&world.occupancy))).map_err(Gap::clone),
    });
    let choices = RwSignal::new(Vec::<Choice>::new());
    let outlook = outlook::Outlook::new(store, world, drain);

    let apply_state = Memo::new(move |_| match drain.get() {
        Err(Gap::Loading) => ApplyState::Idle,
        Err(_) => ApplyState::Blocked("The pods are not known".into()),
        Ok(drain) if drain.nodes.is_empty() || is_empty(&drain) => ApplyState::Idle,
        Ok(drain) => match Choice::ALL
            .into_iter()
            .any(|each| !choices.read().contains(&each) && drain.concerned_by(each).next().is_some())
        {
            true => ApplyState::Blocked("Some pods block the drain until you allow for them".into()),
            false => ApplyState::Ready(String::new()),
        },
    });
    let plan = Signal::derive(move || drain.read().as_ref().map(|drain| drain.plan()).unwrap_or_default());
    let review = Review::new(
        console,
        Proposal { plan, apply_state, is_staged: false.into(), undoes: None, on_applied: Callback::new(|_| {}) },
    );
    Effect::new(move || review.doubt.set(outlook.danger()));

    // A pod that was heard of a moment ago has not been shown, and so has not been agreed to.
    let start = move || {
        let shown = plan.get();
        store.announce();
        if plan.get() == shown {
            review.doubt.set(outlook.danger());
            review.request();
        }
    };
    // Closing would hide evictions that are on their way.
    let cancel = move || {
        if !untrack(|| review.is_running()) {
            close();
        }
    };
    let command = move || Drain::command(&names.read_value(), &choices.read());
    let gap = Memo::new(move |_| drain.read().as_ref().err().cloned());
    let is_done = Memo::new(move |_| drain.read().as_ref().is_ok_and(|drain| is_empty(drain)));
    let state = move || match (drain.get(), review.is_running()) {
        (_, true) | (Err(_), _) => None,
        (Ok(drain), _) if drain.nodes.is_empty() => Some(status(Tone::Warn, "Deleted, so there is nothing to drain")),
        (Ok(drain), _) if is_empty(&drain) && drain.terminating.is_empty() => Some(status(Tone::Good, "Drained")),
        (Ok(drain), _) if is_empty(&drain) => {
            Some(status(Tone::Quiet, format!("Waiting for {} to end…", counted(drain.terminating.len(), "pod"))))
        }
        _ => review.activity(),
    };
    view! {
        <Dialog title on_cancel=cancel>
            <div class="dialog-body drain" tabindex="0" role="region" aria-label="What the drain does" aria-busy=move || (gap.get() == Some(Gap::Loading)).to_string()>
                {move || gap.get().map(|gap| gap_notice("The pods", &gap))}
                {keyed(move || gap.read().is_none().then_some(()), move |()| outlook.view(choices, review))}
                <section aria-label="What this changes" hidden=move || is_done.get() || gap.read().is_some()>
                    <h3>"What the cordon changes"</h3>
                    {review::consequences(review)}
                </section>
                <section aria-label="Same as">
                    <div class="section-head">
                        <h3>"Same as"</h3>
                        {copy_button("Copy command", move || untrack(command))}
                    </div>
                    <div class="code-block"><pre>{command}</pre></div>
                </section>
            </div>
            <div role="status" class="drain-progress">
                {review::eviction_progress(review)}
                {state}
                {move || review.blockage().filter(|_| !review.is_running()).map(|reason| status(Tone::Warn, reason))}
            </div>
            <div class="actions">
                {move || review.undo_link()}
                <button type="button" autofocus on:click=move |_| if review.is_running() { review.stop() } else { close() }>
                    {move || if review.is_running() { "Stop" } else { "Close" }}
                </button>
                <button type="button" class="danger" aria-disabled=move || (!review.is_ready() || review.is_running()).to_string() on:click=move |_| start()>
                    "Drain"
                </button>
            </div>
        </Dialog>
        {review::danger_dialog(review)}
    }
    .into_any()
}

/// Whether there is nothing left to write.
fn is_empty(drain: &Drain) -> bool {
    drain.evicted.is_empty() && drain.nodes.iter().flat_map(|node| &node.state).all(|state| state.cordoned)
}
