//! Keys that someone else changed while the user was editing them. Each needs a choice.

use leptos::prelude::*;
use model::change::{Conflict, Draft};
use model::order;
use model::text::{Text, counted, differing_parts};

use super::Editor;
use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice};
use crate::widgets::text::{code, facts, legible};

pub fn conflicts(editor: Editor) -> impl IntoView {
    // Objects on which the same thing happened get one question.
    let groups = Memo::new(move |_| {
        let mut conflicts = editor.resolution.read().conflicts.clone();
        order::sort_by(&mut conflicts, |a, b| (&a.edit.field, &a.theirs).cmp(&(&b.edit.field, &b.theirs)));
        let alike = |a: &Conflict, b: &Conflict| a.edit.field == b.edit.field && a.theirs == b.theirs;
        conflicts.chunk_by(alike).take(20).map(<[Conflict]>::to_vec).collect::<Vec<_>>()
    });
    move || groups.get().into_iter().filter_map(|group| question(editor, group)).collect_view()
}

fn question(editor: Editor, group: Vec<Conflict>) -> Option<AnyView> {
    let Conflict { target, edit, theirs } = group.first()?.clone();
    let place = match (editor.objects.read().len(), group.len()) {
        (1, _) => String::new(),
        (_, 1) => format!(" on {}", legible(&target.name)),
        (_, count) => format!(" on {}", counted(count, editor.kind.noun())),
    };
    let choose = |choice: fn(&mut Draft, &Conflict)| {
        let group = group.clone();
        move || {
            editor.stage_typed();
            editor.end_editing();
            editor.update(|draft, _| group.iter().for_each(|conflict| choice(draft, conflict)));
        }
    };
    let [before, now, yours] =
        differing_parts([edit.before.clone(), theirs, edit.after].map(|value| Some(edit.field.show(&value?))));
    let shown =
        |value: Option<Text>| Some(value.map_or_else(|| view! { <em>"not set"</em> }.into_any(), |text| code(&text)));
    let has_one_before = group.iter().all(|each| each.edit.before == edit.before);
    let values = [("You saw", shown(before).filter(|_| has_one_before)), ("Now", shown(now)), ("Yours", shown(yours))];
    let body = view! {
        {facts(values.into())}
        <div class="actions pinned-actions">
            {button("small", "Keep theirs", choose(Draft::concede))}
            {button("small", "Use mine", choose(Draft::overrule))}
        </div>
    };
    let title = format!("Conflict: someone changed the {}{place}", legible(&edit.field.in_words()));
    Some(notice(Tone::Warn, title, body))
}
