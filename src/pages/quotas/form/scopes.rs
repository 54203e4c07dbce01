//! The scopes that narrow a quota to some pods or claims.

use leptos::prelude::*;
use model::change::{Field, decode_list, encode_list};
use model::order;
use model::quota::rules::SCOPES;
use model::selector::Test;
use model::text::{Text, count};
use model::usage::Scope;

use super::{OPERATORS, join_values, split_values};
use crate::features::editor::Editor;
use crate::widgets::field::{field_error, menu};
use crate::widgets::text::legible;

type Scopes = Memo<Vec<Scope>>;

pub fn picker(editor: Editor) -> impl IntoView {
    let scopes: Scopes = Memo::new(move |_| decode_list(&editor.outcome(&Field::Scopes).flatten()));
    let (classes, mut plain): (Vec<Text>, Vec<Text>) =
        SCOPES.map(Text::from).into_iter().partition(|name| name.ends_with("Class"));
    // One that does not exist is listed too, so that it can be taken off.
    plain.extend(scopes.get_untracked().into_iter().map(|scope| scope.name).filter(|name| !SCOPES.contains(&&**name)));
    let problem = move || editor.resolution.read().problem_with(&Field::Scopes);
    view! {
        <details open=!scopes.read_untracked().is_empty()>
            <summary class="fold">
                {move || {
                    format!("Scopes: {}", Some(scopes.read().len()).filter(|all| *all > 0).map_or("none".into(), count))
                }}
            </summary>
            <div class="scopes">
                {plain.into_iter().map(|name| check_box(editor, scopes, name)).collect_view()}
                {classes.into_iter().map(|name| class_row(editor, scopes, name)).collect_view()}
            </div>
        </details>
        {field_error(problem)}
    }
}

/// Replaces the first scope of that name, and leaves the others as they are stored.
fn set(editor: Editor, scopes: Scopes, name: &Text, test: Option<Test>) {
    let mut scopes = scopes.get_untracked();
    let at = scopes.iter().position(|scope| scope.name == *name);
    let scope = test.map(|test| Scope { name: name.clone(), is_plain: !name.ends_with("Class"), test });
    scopes.splice(at.map_or(scopes.len()..scopes.len(), |at| at..at + 1), scope);
    order::sort_by_key(&mut scopes, |scope| !scope.is_plain);
    editor.set(Field::Scopes, encode_list(&scopes));
}

fn check_box(editor: Editor, scopes: Scopes, name: Text) -> impl IntoView {
    let (title, own) = (legible(&name), name.clone());
    let meaning = Scope { name: name.clone(), test: Test::Exists, is_plain: true }.meaning();
    view! {
        <label class="toggle" title=meaning>
            <input
                type="checkbox"
                prop:checked=move || scopes.read().iter().any(|scope| scope.name == own)
                on:change=move |event| set(editor, scopes, &name, event_target_checked(&event).then_some(Test::Exists))
            />
            {title}
        </label>
    }
}

fn class_row(editor: Editor, scopes: Scopes, name: Text) -> impl IntoView {
    let (title, name) = (name.to_string(), StoredValue::new(name));
    let test = Memo::new(move |_| {
        scopes.read().iter().find(|scope| scope.name == *name.read_value()).map(|scope| scope.test.clone())
    });
    let operator = Signal::derive(move || test.read().as_ref().map_or("", Test::operator).to_owned());
    let typed = RwSignal::new(String::new());
    Effect::new(move || {
        let values = test.get().map(|test| test.values().to_vec()).unwrap_or_default();
        if split_values(&typed.read_untracked()) != values {
            typed.set(join_values(&values));
        }
    });
    let takes_values = |operator: &str| matches!(operator, "In" | "NotIn");
    let stage = move |operator: String| {
        let values = if takes_values(&operator) { split_values(&typed.read_untracked()) } else { Vec::new() };
        set(
            editor,
            scopes,
            &name.get_value(),
            (!operator.is_empty()).then(|| Test::from_expression(operator.into(), values)),
        );
    };
    let on_input = move |event| {
        typed.set(event_target_value(&event));
        stage(operator.get_untracked());
    };
    let choices =
        [("", "any")].into_iter().chain(OPERATORS).map(|(value, text)| (value.to_owned(), text.to_owned())).collect();
    view! {
        <div class="class-scope">
            <span class="toggle">{title.clone()}</span>
            {menu(title.clone(), Signal::stored(choices), operator, stage)}
            <input
                type="text"
                class="mono"
                aria-label=format!("{title} values")
                hidden=move || !takes_values(&operator.read())
                prop:value=typed
                on:input=on_input
            />
        </div>
    }
}
