//! The form for a node selector: a project's own, or the cluster default.

use leptos::prelude::*;
use model::change::{Field, Value};
use model::meta::Meta;
use model::object::Kind;
use model::placement::{KUBERNETES_KEY, OPENSHIFT_KEY, Origin, Placement, Placements, Rule};
use model::pod::toleration::DEFAULTS_KEY;
use model::suggest::dividing_labels;
use model::text::{Text, count, quoted};

use super::{reach, tables, tolerations};
use crate::features::availability;
use crate::features::editor::{Editor, EditorTab};
use crate::route::TabId;
use crate::widgets::button::button;
use crate::widgets::message::{Tone, notice, status};

pub const PLACEMENT: EditorTab = EditorTab { id: TabId::Placement, view: tab };

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Inherit,
    Any,
    Labels,
}

#[derive(Clone, Copy)]
struct Form {
    editor: Editor,
    /// What the field would hold. Absent when the objects differ.
    value: Memo<Option<Value>>,
    /// The user chose "these labels", and may not have typed any yet.
    wants_labels: RwSignal<bool>,
    text: RwSignal<String>,
}

fn field_of(kind: Kind) -> Field {
    if kind == Kind::Scheduler { Field::DefaultNodeSelector } else { Field::Annotation(OPENSHIFT_KEY.into()) }
}

impl Form {
    fn is_default(self) -> bool {
        self.editor.kind == Kind::Scheduler
    }

    fn field(self) -> Field {
        field_of(self.editor.kind)
    }

    fn choice(self) -> Option<Choice> {
        Some(match self.value.get() {
            _ if self.wants_labels.get() => Choice::Labels,
            None => return None,
            Some(None) if !self.is_default() => Choice::Inherit,
            Some(value) if value.as_deref().is_none_or(|text| text.trim().is_empty()) => Choice::Any,
            Some(_) => Choice::Labels,
        })
    }

    fn choose(self, choice: Choice) {
        self.wants_labels.set(choice == Choice::Labels);
        let text = self.text.get_untracked();
        match choice {
            Choice::Inherit => self.editor.set(self.field(), None),
            Choice::Any => self.editor.set(self.field(), (!self.is_default()).then(Text::default)),
            Choice::Labels if text.trim().is_empty() => self.editor.revert(&self.field()),
            Choice::Labels => self.editor.set(self.field(), Some(text.trim().into())),
        }
    }

    fn type_labels(self, text: String) {
        self.text.set(text);
        self.choose(Choice::Labels);
    }
}

fn tab(editor: Editor) -> AnyView {
    let store = editor.console.store;
    let value = Memo::new(move |_| editor.outcome(&field_of(editor.kind)));
    let form = Form { editor, value, wants_labels: RwSignal::new(false), text: RwSignal::default() };
    // The box follows Discard, other tabs and other writers, but keeps its text while another choice is tried.
    Effect::new(move || {
        let stated = value.get().flatten().filter(|text| !text.trim().is_empty());
        match (stated, form.text.get_untracked()) {
            (_, typed) if typed.trim().is_empty() && form.wants_labels.get_untracked() => {}
            (Some(stated), typed) if *stated != *typed.trim() => form.text.set(stated.to_string()),
            (Some(_), _) => {}
            (None, _) => form.wants_labels.set(false),
        }
    });

    let is_unfinished = Memo::new(move |_| form.wants_labels.get() && form.text.read().trim().is_empty());
    let toleration = RwSignal::new(String::new());
    Effect::new(move || {
        let of_toleration =
            (!toleration.read().trim().is_empty()).then(|| "Add the toleration with Enter, or clear it".into());
        editor.objection.set(is_unfinished.get().then(|| "Enter a node label first".into()).or(of_toleration));
    });
    on_cleanup(move || _ = editor.objection.try_set(None));

    let placement = Memo::new(move |_| {
        let mut project = Meta::default();
        project.annotations.set(
            &OPENSHIFT_KEY.into(),
            value.get().filter(|_| !is_unfinished.get())?.or(form.is_default().then(Text::default)),
        );
        project.annotations.set(&DEFAULTS_KEY.into(), editor.outcome(&tolerations::field()).flatten());
        let placements = store
            .nodes
            .with_whole(|nodes| Placements::new([&project].into_iter(), nodes, store.default_node_selector.get()))?;
        placements.of(&project).map(|placement| Placement::clone(placement))
    });
    let inherit = move || match store.default_node_selector.get().as_deref() {
        None => "Inherit the default (unknown)".into(),
        Some("") => "Inherit the default (any node)".into(),
        Some(default) => format!("Inherit the default, {}", quoted(default)),
    };
    let figures = move || match (placement.get(), availability::absent_cell(&store.nodes.state.load.read())) {
        (_, Some(absent)) => view! {
            "Nodes: "
            {absent.view()}
        }
        .into_any(),
        (Some(placement), _) => {
            let (tone, text) = reach(store, &placement);
            status(tone, if is_overridden(editor) { format!("Without Kubernetes’ annotation: {text}") } else { text })
        }
        _ if is_unfinished.get() => "Type labels, or pick from those in use.".into_any(),
        _ if !store.state(Kind::Node).unreadable.read().is_empty() => {
            "Not counted, since some nodes could not be read.".into_any()
        }
        (None, _) => "The selected projects have different selectors.".into_any(),
    };
    view! {
        {overriding_annotation(editor)}
        <fieldset class="radios" aria-label="Node selector">
            {(!form.is_default()).then(|| radio(form, Choice::Inherit, inherit.into_any()))}
            {radio(form, Choice::Any, "Any node".into_any())}
            {radio(form, Choice::Labels, "These labels".into_any())}
            {labels_box(form)}
        </fieldset>
        <p class="reach" role="status">
            {figures}
        </p>
        {tables::nodes(editor.console, placement)}
        {(!form.is_default()).then(|| tolerations::section(editor, Memo::new(move |_| placement.get().map(|it| it.rule)), toleration))}
    }
    .into_any()
}

fn radio(form: Form, choice: Choice, label: AnyView) -> impl IntoView {
    view! {
        <label>
            <input
                type="radio"
                name="placement"
                prop:checked=move || form.choice() == Some(choice)
                on:change=move |_| form.choose(choice)
            />
            {label}
        </label>
    }
}

fn labels_box(form: Form) -> impl IntoView {
    let store = form.editor.console.store;
    let error = Memo::new(move |_| match Rule::parse(Origin::Own, Some(&form.text.read())) {
        Rule::Invalid { reason, .. } if form.choice() == Some(Choice::Labels) => Some(reason.to_string()),
        _ => None,
    });
    let in_use = Memo::new(move |_| {
        store.nodes.state.load.track();
        untrack(|| {
            store
                .with_metas(Kind::Node, |nodes| dividing_labels(&nodes.map(|node| &node.labels).collect::<Vec<_>>(), 6))
        })
    });
    let offer = move |(pair, holders): (Text, usize)| {
        let title = format!("On {}", count(holders));
        let text = pair.to_string();
        let add = move |_| {
            let key = pair.split('=').next();
            let typed = form.text.get_untracked();
            let others =
                typed.split(',').map(str::trim).filter(|part| !part.is_empty() && part.split('=').next() != key);
            form.type_labels(others.chain([&*pair]).collect::<Vec<_>>().join(","));
        };
        view! {
            <button type="button" class="chip" title=title on:click=add>
                {text}
            </button>
        }
    };
    view! {
        <div class="under-radio">
            <input
                type="text"
                class="mono"
                aria-label="Node labels"
                placeholder="key=value,key=value"
                spellcheck="false"
                autocomplete="off"
                aria-invalid=move || error.read().is_some().to_string()
                prop:value=form.text
                on:input=move |event| form.type_labels(event_target_value(&event))
            />
            {move || error.get().map(|error| view! { <p class="field-error">{error}</p> })}
            {move || {
                (form.choice() == Some(Choice::Labels))
                    .then(|| view! { <div class="chips">{in_use.get().into_iter().map(offer).collect_view()}</div> })
            }}
        </div>
    }
}

fn overriding_field() -> Field {
    Field::Annotation(KUBERNETES_KEY.into())
}

fn is_overridden(editor: Editor) -> bool {
    let is_stored = || editor.objects.read().iter().any(|each| overriding_field().read(each).is_some());
    editor.draft.read().wanted(&overriding_field()).map_or_else(is_stored, Option::is_some)
}

fn overriding_annotation(editor: Editor) -> impl IntoView {
    let is_overridden = Memo::new(move |_| is_overridden(editor));
    move || {
        let body = view! {
            <p>{format!("While a project has {KUBERNETES_KEY}, the choice below has no effect.")}</p>
            <div class="actions">
                {button("small", "Remove that annotation", move || editor.set(overriding_field(), None))}
            </div>
        };
        is_overridden.get().then(|| notice(Tone::Warn, "Kubernetes’ annotation comes first", body))
    }
}
