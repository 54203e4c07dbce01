//! What each column of a sheet sets, and what its rows are.

use import::{Role, Sheet};
use leptos::prelude::*;
use model::meta::Space;
use model::object::Kind;

use crate::store::Imports;
use crate::widgets::field::menu;
use crate::widgets::text::{code, legible};

pub fn section(imports: Imports) -> AnyView {
    (move || {
        let files = imports.files.read();
        let sheets: Vec<_> =
            files.iter().enumerate().filter_map(|(at, file)| Some((at, &file.path, file.sheet.as_ref()?))).collect();
        let one = |&(at, path, sheet): &(usize, &String, &Sheet)| {
            ((sheets.len() > 1).then(|| code(path)), columns(imports, at, sheet))
        };
        (!sheets.is_empty()).then(|| {
            view! {
                <section aria-label="Columns">
                    <div class="section-head"><h2>"Columns"</h2> {kind_menu(imports)}</div>
                    {sheets.iter().map(one).collect_view()}
                </section>
            }
        })
    })
    .into_any()
}

fn kind_menu(imports: Imports) -> AnyView {
    let kinds = [None, Some(Kind::Project), Some(Kind::Node)];
    let words = |kind: Option<Kind>| kind.map_or("projects or nodes".into(), |kind| format!("{}s", kind.noun()));
    let chosen = Signal::derive(move || words(imports.choices.read().kind));
    let choose = move |id| imports.choices.write().kind = kinds.into_iter().find(|kind| words(*kind) == id).flatten();
    let choices = Signal::stored(kinds.map(|kind| (words(kind), words(kind))).into());
    view! { <label class="grouping">"of " {menu("The rows are".into(), choices, chosen, choose)}</label> }.into_any()
}

fn columns(imports: Imports, file: usize, sheet: &Sheet) -> AnyView {
    let column = |(at, own): (usize, Option<Role>)| {
        let title = sheet.header.cells.get(at).map_or("", |title| title.trim());
        let name = if title.is_empty() { format!("Column {}", at + 1) } else { legible(title) };
        let example =
            sheet.rows.iter().take(100).find_map(|row| row.cells.get(at).filter(|cell| !cell.trim().is_empty()));
        let own = own.unwrap_or(Role::Ignored);
        let role = Memo::new(move |_| imports.choices.read().roles.get(&(file, at)).unwrap_or(&own).clone());
        let set = move |role| _ = imports.choices.write().roles.insert((file, at), role);
        view! {
            <li>
                <span class="clip"><strong>{name.clone()}</strong> " " <span class="faint">{example.map(|cell| legible(cell))}</span></span>
                {role_picker(&name, title.to_lowercase().replace(' ', "-"), role, set)}
            </li>
        }
    };
    view! { <ul class="mapping">{sheet.own_roles().into_iter().enumerate().map(column).collect_view()}</ul> }.into_any()
}

/// `key` is offered for a column that is made a label or an annotation.
fn role_picker(
    name: &str,
    key: String,
    role: Memo<Role>,
    set: impl Fn(Role) + Copy + Send + Sync + 'static,
) -> AnyView {
    let keyed = Space::BOTH.map(|space| (space.noun(), Role::Key(space, key.clone())));
    let roles: Vec<(&str, Role)> =
        [("ignored", Role::Ignored), ("name", Role::Name)].into_iter().chain(Role::fixed()).chain(keyed).collect();
    let choices = Signal::stored(roles.iter().map(|(words, _)| ((*words).into(), (*words).into())).collect());
    let own_key = move || match role.get() {
        Role::Key(space, key) if Role::fixed().all(|(_, fixed)| fixed != *role.read()) => Some((space, key)),
        _ => None,
    };
    let roles = StoredValue::new(roles);
    let chosen = Signal::derive(move || {
        let listed = || roles.read_value().iter().find(|(_, each)| *each == *role.read()).map(|(words, _)| *words);
        own_key().map(|(space, _)| space.noun()).or_else(listed).unwrap_or_default().to_owned()
    });
    let choose = move |id: String| {
        roles.get_value().into_iter().filter(|(words, _)| *words == id).for_each(|(_, role)| set(role))
    };
    let rename = move |event| {
        own_key().into_iter().for_each(|(space, _)| set(Role::Key(space, event_target_value(&event).trim().into())))
    };
    view! {
        {menu(format!("The column {name} is"), choices, chosen, choose)}
        <input
            type="text"
            spellcheck="false"
            aria-label=format!("Key for the column {name}")
            hidden=move || own_key().is_none()
            prop:value=move || own_key().map(|(_, key)| key).unwrap_or_default()
            on:change=rename
        />
    }
    .into_any()
}
