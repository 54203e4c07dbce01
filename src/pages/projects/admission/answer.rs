//! The answer: the verdict, the quota that binds, and the raise that would do.

use leptos::prelude::*;
use model::admission::{Answer, Charge, Verdict};
use model::amount::Unit;
use model::change::{Edit, Field, ObjectChange, Verb};
use model::gap::Gap;
use model::object::{Kind, Target};
use model::pod::Side;
use model::tally::{self, CPU, MEMORY};
use model::text::{count, counted};

use crate::features::console::Console;
use crate::features::rights;
use crate::route::{Route, TabId};
use crate::widgets::button::{button, copy_button};
use crate::widgets::message::{Tone, notice};
use crate::widgets::text::{legible, link};

#[derive(Clone)]
pub struct Outlook {
    pub answer: Answer,
    /// Whether the pods replace others.
    pub rolls: bool,
    pub doubts: Vec<&'static str>,
    /// Whether the project's node selector matches no node.
    pub has_no_node: bool,
}

/// With a `gap`, some limit was not seen, so only a refusal is certain.
pub fn view(
    console: Console,
    project: &str,
    Outlook { answer, rolls, doubts, has_no_node }: &Outlook,
    gap: Option<Gap>,
) -> AnyView {
    let (subject, pods) = (if *rolls { "The rollout" } else { "It" }, counted(answer.new_pods, "new pod"));
    let (tone, title) = match answer.verdict() {
        _ if answer.new_pods == 0 => (Tone::Quiet, "No new pod is needed".into()),
        Verdict::Refused if *rolls => (Tone::Bad, "The rollout would be blocked".into()),
        Verdict::Refused => (
            Tone::Bad,
            format!(
                "{pods} would not {}be admitted",
                if answer.tightest().is_some_and(|it| it.fits() > 0) { "all " } else { "" }
            ),
        ),
        Verdict::Slowed => (Tone::Warn, "The rollout would finish, but part of its surge would be refused".into()),
        Verdict::Admitted if gap.is_some() || !doubts.is_empty() => {
            (Tone::Quiet, "Admitted, as far as could be checked".into())
        }
        Verdict::Admitted if *rolls => (Tone::Good, "The rollout would be admitted, with its surge".into()),
        Verdict::Admitted => (Tone::Good, format!("{pods} would be admitted")),
    };
    let shortages = answer.short().map(|charge| format!("{subject} {}.", charge.shortage("has")));
    let sentences = answer.refusal.clone().into_iter().chain(shortages).chain(size(answer));
    let caveats = gap.map(|gap| gap.to_string()).into_iter().chain(doubts.iter().map(|doubt| (*doubt).to_owned()));
    let untrue = answer.tightest().filter(|it| it.is_cluster_quota).and_then(|it| {
        let truth = console.store.audits.correction(&it.quota, &it.resource)?;
        Some(format!("Admission goes by the status of {}, which the audit finds untrue: {truth}.", it.quota))
    });
    let unplaced = (*has_no_node && answer.verdict() != Verdict::Refused)
        .then(|| "The project matches no node, so its pods would stay Pending.".into());
    let warnings: Vec<String> = untrue.into_iter().chain(unplaced).collect();
    let tone = if tone == Tone::Good && !warnings.is_empty() { Tone::Warn } else { tone };
    let caveats = caveats.chain(warnings);
    let short: Vec<Charge> = answer.short().cloned().collect();
    let body = view! {
        {sentences.map(|sentence| view! { <p>{legible(&sentence)}</p> }).collect_view()}
        {answer.refusal.is_none().then(|| room(answer.tightest()))}
        {caveats.map(|caveat| view! { <p>{caveat}</p> }).collect_view()}
        {short.chunk_by(|a, b| (&a.quota, a.is_cluster_quota) == (&b.quota, b.is_cluster_quota)).map(|charges| raise(console, project, charges)).collect_view()}
    };
    notice(tone, title, body)
}

/// What one pod comes to, with its defaults.
fn size(answer: &Answer) -> Option<String> {
    let side = |side, verb| {
        let stated = [CPU, MEMORY]
            .into_iter()
            .map(|name| (name, answer.pod.size.cost(side, name)))
            .filter(|(_, amount)| !amount.is_zero());
        let words = stated.map(|(name, amount)| format!("{} of {}", Unit::of(name).long(amount), tally::noun(name)));
        words.reduce(|all, next| all + " and " + &next).map(|words| format!("{verb} {words}"))
    };
    let sides = [side(Side::Requests, "requests"), side(Side::Limits, "is limited to")].into_iter().flatten();
    sides.reduce(|all, next| all + ", and " + &next).map(|words| format!("Each pod {words}."))
}

fn room(tightest: Option<&Charge>) -> AnyView {
    let Some(charge) = tightest else { return view! { <p>"No quota limits such pods."</p> }.into_any() };
    let fits = match charge.fits() {
        0 => "No more fit now".into(),
        1 => "1 more fits now".into(),
        fits => format!("{} more fit now", count(fits)),
    };
    let quota = match charge.is_cluster_quota {
        true => link(Route::object(Kind::Quota, &charge.quota).href(), &charge.quota),
        false => format!("its own ResourceQuota {}", legible(&charge.quota)).into_any(),
    };
    view! { <p>{fits} ", bound by " {legible(&charge.resource)} " of " {quota} "."</p> }.into_any()
}

/// For the limits of one quota. The console does not edit a project's own ResourceQuota, so that gets a command.
fn raise(console: Console, project: &str, charges: &[Charge]) -> Option<AnyView> {
    let first = charges.first()?;
    let quota = first.is_cluster_quota.then(|| console.store.quotas.get(&first.quota)).flatten();
    // A spec that is ahead of its status must not be lowered.
    let is_due = |charge: &&Charge| {
        quota
            .iter()
            .all(|quota| quota.hard.get(&charge.resource).is_some_and(|limit| limit.amount < Some(charge.raised())))
    };
    let due: Vec<&Charge> = charges.iter().filter(is_due).collect();
    let step = |charge: &&Charge| {
        let unit = Unit::of(&charge.resource);
        format!("{} from {} to {}", charge.resource, unit.short(charge.hard), unit.long(charge.raised()))
    };
    let Some(steps) = due.iter().map(step).reduce(|all, next| all + ", and " + &next) else {
        return Some(view! { <p>{format!("The spec of {} has room already, and its status has yet to follow.", first.quota)}</p> }.into_any());
    };
    let edits: Vec<Edit> = due
        .iter()
        .map(|charge| Edit::new(Field::Limit(charge.resource.clone()), None, Some(charge.raised().lossless().into())))
        .collect();
    let action = match quota {
        Some(quota) => {
            let change = ObjectChange { target: Target::of(Kind::Quota, &quota.meta), verb: Verb::Update, edits };
            let target = change.target.clone();
            let stage = move || {
                let change = change.clone();
                console.navigation.before_leaving(move |may_leave| {
                    if may_leave {
                        console.left_over.set_value(Some(change.clone()));
                        console.navigation.has_draft.set(false);
                        console.navigation.go(Route { tab: Some(TabId::Definition), ..Route::target(&change.target) });
                    }
                })
            };
            let denial = move || rights::denial_reason_for(console, Verb::Update, target.clone());
            rights::unless_denied("Stage this raise", "small", denial, move || {
                button("small", "Stage this raise", stage.clone())
            })
        }
        None => {
            let command = model::admission::raise_command(project, &due);
            copy_button("Copy as a command", move || command.clone())
        }
    };
    Some(view! { <p>{legible(&format!("The smallest raise of {} is {steps}.", first.quota))}</p> <div class="actions">{action}</div> }.into_any())
}
