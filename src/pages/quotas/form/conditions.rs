//! The selector builder: one row for each condition.

use leptos::prelude::*;
use model::change::{Field, Value, decode_list, encode_list, keep_line_breaks, parse_conditions};
use model::meta::Space;
use model::object::Kind;
use model::selector::{Condition, Selector, Test};
use model::suggest::{Tally, keys_in_use, narrow, values_in_use};
use model::validate;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use super::{OPERATORS, join_values, split_values};
use crate::features::editor::Editor;
use crate::widgets::button::{Icon, button, icon_button};
use crate::widgets::field::{field_error, menu};

const EQUALS: &str = "=";
const OFFERS: usize = 12;

/// A condition as it is being typed.
#[derive(Clone, PartialEq)]
struct Line {
    id: usize,
    space: Space,
    key: String,
    operator: String,
    values: String,
    /// As it was stored. Kept until the line is edited, since the boxes cannot show every stored condition exactly.
    untouched: Option<Condition>,
}

impl Line {
    fn blank(id: usize) -> Self {
        Self {
            id,
            space: Space::Label,
            key: String::new(),
            operator: EQUALS.into(),
            values: String::new(),
            untouched: None,
        }
    }

    fn of(id: usize, condition: Condition) -> Self {
        let operator = if matches!(condition.test, Test::Equals(_)) { EQUALS } else { condition.test.operator() };
        let (key, values) = (
            condition.key.to_string(),
            if operator == EQUALS { condition.test.values().concat() } else { join_values(condition.test.values()) },
        );
        Self { id, space: condition.space, key, operator: operator.into(), values, untouched: Some(condition) }
    }

    /// An annotation can only be compared with one value.
    fn operator(&self) -> &str {
        if self.space == Space::Annotation { EQUALS } else { &self.operator }
    }

    fn takes_values(&self) -> bool {
        !matches!(self.operator(), "Exists" | "DoesNotExist")
    }

    fn condition(&self) -> Option<Condition> {
        let test = match self.space {
            _ if self.untouched.is_some() => return self.untouched.clone(),
            _ if self.key.trim().is_empty() && self.values.is_empty() => return None,
            Space::Annotation => Test::Equals(self.values.as_str().into()),
            Space::Label if self.operator == EQUALS => Test::Equals(self.values.trim().into()),
            Space::Label => Test::from_expression(
                self.operator.as_str().into(),
                if self.takes_values() { split_values(&self.values) } else { Vec::new() },
            ),
        };
        Some(Condition { space: self.space, key: self.key.trim().into(), test })
    }
}

/// What a key box holds if more than a key was pasted there.
fn whole_conditions(typed: &str, space: Space) -> Option<Vec<Condition>> {
    typed.contains(['=', '(']).then(|| parse_conditions(typed, space)).flatten()
}

fn value_of(lines: &[Line]) -> Value {
    encode_list(Selector::stored(lines.iter().filter_map(Line::condition).collect()).conditions())
}

#[derive(Clone, Copy)]
struct Builder {
    editor: Editor,
    lines: RwSignal<Vec<Line>>,
    next_id: StoredValue<usize>,
}

impl Builder {
    fn new_id(self) -> usize {
        self.next_id.update_value(|id| *id += 1);
        self.next_id.get_value()
    }

    fn edit(self, change: impl FnOnce(&mut Vec<Line>)) {
        self.lines.update(change);
        self.editor.set(Field::Selector, value_of(&self.lines.read_untracked()));
    }

    /// Puts whole conditions in the place of one line. The last keeps the line's boxes, and so the focus.
    fn replace(self, id: usize, conditions: Vec<Condition>) {
        let mut pasted: Vec<Line> =
            conditions.into_iter().map(|condition| Line::of(self.new_id(), condition)).collect();
        pasted.last_mut().into_iter().for_each(|last| last.id = id);
        self.edit(|lines| {
            if let Some(at) = lines.iter().position(|line| line.id == id) {
                lines.splice(at..=at, pasted);
            }
        });
    }

    fn load(self, value: &Value) {
        let lines: Vec<Line> =
            decode_list(value).into_iter().map(|condition| Line::of(self.new_id(), condition)).collect();
        self.lines.set(if lines.is_empty() { vec![Line::blank(self.new_id())] } else { lines });
    }
}

pub fn builder(editor: Editor) -> impl IntoView {
    let builder = Builder { editor, lines: RwSignal::default(), next_id: StoredValue::new(0) };
    let value = Memo::new(move |_| editor.outcome(&Field::Selector).flatten());
    // The rows follow Discard and other writers.
    Effect::new(move || {
        let value = value.get();
        if builder.lines.with_untracked(|lines| lines.is_empty() || value_of(lines) != value) {
            builder.load(&value);
        }
    });
    let ids = Memo::new(move |_| builder.lines.read().iter().map(|line| line.id).collect::<Vec<_>>());
    // What is wrong with one condition is told in its row.
    let problem = move || {
        let is_in_a_row = builder.lines.read().iter().filter_map(Line::condition).any(|each| each.validate().is_err());
        editor.resolution.read().problem_with(&Field::Selector).filter(|_| !is_in_a_row)
    };
    view! {
        <For each=move || ids.get() key=|id| *id children=move |id| row(builder, id) />
        {field_error(problem)}
        {button(
            "small",
            "Add a condition",
            move || builder.lines.update(|lines| lines.push(Line::blank(builder.new_id()))),
        )}
    }
}

fn row(builder: Builder, id: usize) -> impl IntoView {
    let store = builder.editor.console.store;
    let line = Memo::new(move |_| {
        builder.lines.read().iter().find(|line| line.id == id).cloned().unwrap_or_else(|| Line::blank(id))
    });
    let edit = move |change: &dyn Fn(&mut Line)| {
        builder.edit(|lines| {
            for line in lines.iter_mut().filter(|line| line.id == id) {
                change(line);
                line.untouched = None;
            }
        });
    };
    let (space, key) = (Memo::new(move |_| line.read().space), Memo::new(move |_| line.read().key.trim().to_owned()));
    let in_use = move |key: Option<&str>| -> Tally {
        store.projects.state.load.track();
        let space = space.get();
        untrack(|| {
            store.with_metas(Kind::Project, |all| {
                let maps = all.map(|meta| meta.pairs(space));
                if let Some(key) = key { values_in_use(maps, key) } else { keys_in_use(maps) }
            })
        })
    };
    let (keys, values) = (Memo::new(move |_| in_use(None)), Memo::new(move |_| in_use(Some(&key.read()))));
    let text_box = move |label: &'static str,
                         text: fn(&Line) -> &String,
                         in_use: Memo<Tally>,
                         set: Box<dyn Fn(String, HtmlInputElement)>| {
        let list = format!("{label}-{id}");
        let offers = move || {
            narrow(&in_use.read(), text(&line.read()), OFFERS)
                .into_iter()
                .map(|(text, _)| view! { <option value=text.to_string()></option> })
                .collect_view()
        };
        view! {
            <input
                type="text"
                class="mono"
                list=list.clone()
                aria-label=label
                placeholder=label.to_lowercase()
                spellcheck="false"
                autocomplete="off"
                hidden=move || label == "Value" && !line.read().takes_values()
                prop:value=move || text(&line.read()).replace(['\r', '\n'], "↵")
                on:input=move |event| set(event_target_value(&event), event_target(&event))
            />
            <datalist id=list>{offers}</datalist>
        }
    };
    let set_key = move |typed: String, input: HtmlInputElement| match (
        typed.split_once('='),
        whole_conditions(&typed, space.get_untracked()),
    ) {
        // As in “team=search” or “team!=search”, the typing goes on in the next box.
        (Some((key, "")), _) => {
            let (key, operator) = key.strip_suffix('!').map_or((key, EQUALS), |key| (key, "NotIn"));
            edit(&|line| (line.key, line.operator) = (key.into(), operator.into()));
            input.set_value(key);
            let value_box = input
                .closest("fieldset")
                .ok()
                .flatten()
                .and_then(|row| row.query_selector("[aria-label=Value]").ok()?);
            _ = value_box.map(|value_box| value_box.unchecked_into::<HtmlInputElement>().focus());
        }
        (_, Some(conditions)) => builder.replace(id, conditions),
        (Some((key, value)), _) => edit(&|line| (line.key, line.values) = (key.into(), value.into())),
        (None, _) => edit(&|line| line.key.clone_from(&typed)),
    };
    let set_values = move |typed: String, _| {
        // As in “a=1,b=2”, a label's value runs on into another condition.
        let whole = line
            .with_untracked(|line| format!("{}{}={typed}", line.key, if line.operator == "NotIn" { "!" } else { "" }));
        let runs_on = space.get_untracked() == Space::Label && typed.contains('=');
        if let Some(conditions) = runs_on.then(|| parse_conditions(&whole, Space::Label)).flatten() {
            return builder.replace(id, conditions);
        }
        edit(&|line| {
            let has_breaks = line.values.contains(['\r', '\n']);
            line.values =
                if has_breaks { keep_line_breaks(&line.values, &typed.replace('↵', "\n")) } else { typed.clone() };
        });
    };
    let set_space =
        move |noun: String| edit(&|line| line.space = if noun == "label" { Space::Label } else { Space::Annotation });
    let spaces = Signal::stored(Space::BOTH.map(|space| (space.noun().to_owned(), space.noun().to_owned())).into());
    let operators = Signal::derive(move || {
        let more = OPERATORS.into_iter().filter(|_| space.get() == Space::Label);
        [(EQUALS, "is")].into_iter().chain(more).map(|(value, text)| (value.to_owned(), text.to_owned())).collect()
    });
    let as_annotation = move || {
        let is_free_text =
            line.with(|line| line.operator() == EQUALS && validate::value(line.space, line.values.trim()).is_err());
        is_free_text.then(|| button("link", "Select by annotation instead", move || set_space("annotation".into())))
    };
    let quotes = move || {
        let inside = line.read().values.strip_prefix('"')?.strip_suffix('"')?.to_owned();
        let drop_them = button("link", "Drop them", move || edit(&|line| line.values.clone_from(&inside)));
        (space.get() == Space::Annotation)
            .then(|| view! { <p class="hint">"The quotes are part of the value. " {drop_them}</p> })
    };
    let problem = move || line.read().condition().and_then(|condition| condition.validate().err()).map(|why| why.0);
    view! {
        <fieldset class="condition-row" aria-label="Condition">
            {menu("Kind".into(), spaces, Signal::derive(move || space.get().noun().to_owned()), set_space)}
            {text_box("Key", |line| &line.key, keys, Box::new(set_key))}
            {icon_button(
                Icon::Close,
                "Remove condition".into(),
                move || builder.edit(|lines| lines.retain(|line| line.id != id)),
            )}
            {menu(
                "Operator".into(),
                operators,
                Signal::derive(move || line.read().operator().to_owned()),
                move |operator| edit(&|line| line.operator.clone_from(&operator)),
            )}
            {text_box("Value", |line| &line.values, values, Box::new(set_values))}
            {move || problem().map(|problem| view! { <p class="field-error">{problem} " " {as_annotation}</p> })}
        {quotes}
        </fieldset>
    }
}
