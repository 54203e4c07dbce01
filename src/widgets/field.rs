//! A labelled text box, and the error under a field.

use leptos::prelude::*;

pub fn text_field(
    label: &str,
    value: Signal<String>,
    error: Signal<Option<String>>,
    on_input: impl Fn(String) + 'static,
) -> AnyView {
    let error_id = format!("error-{}", label.replace(' ', "-"));
    let described_by = error_id.clone();
    view! {
        <label class="field">
            <span>{label.to_owned()}</span>
            <input
                type="text"
                spellcheck="false"
                autocomplete="off"
                aria-invalid=move || error.read().is_some().to_string()
                aria-describedby=move || error.read().is_some().then(|| described_by.clone())
                prop:value=value
                on:input=move |event| on_input(event_target_value(&event))
            />
        </label>
        {move || {
            error
                .get()
                .map(|error| {
                    view! {
                        <p class="field-error" id=error_id.clone()>
                            {error}
                        </p>
                    }
                })
        }}
    }
    .into_any()
}

pub fn text_area(label: &'static str, value: Signal<String>, on_input: impl Fn(String) + 'static) -> AnyView {
    view! {
        <label class="field">
            <span>{label}</span>
            <textarea rows="1" prop:value=value on:input=move |event| on_input(event_target_value(&event))></textarea>
        </label>
    }
    .into_any()
}

/// An error that is announced when it appears.
pub fn field_error(error: impl Fn() -> Option<String> + Send + 'static) -> AnyView {
    (move || {
        error().map(|error| {
            view! {
                <p class="field-error" role="alert">
                    {error}
                </p>
            }
        })
    })
    .into_any()
}

pub fn checkbox(label: &'static str, hint: &'static str, is_checked: RwSignal<bool>) -> AnyView {
    view! {
        <div class="choice">
            <label>
                <input type="checkbox" bind:checked=is_checked />
                {label}
            </label>
            <p class="hint">{hint}</p>
        </div>
    }
    .into_any()
}

/// Each choice is a value and its text.
pub fn menu(
    label: String,
    choices: Signal<Vec<(String, String)>>,
    chosen: Signal<String>,
    choose: impl Fn(String) + 'static,
) -> AnyView {
    let option = move |(value, text): (String, String)| {
        let own = value.clone();
        view! { <option value=value prop:selected=move || *chosen.read() == own>{text}</option> }
    };
    view! {
        <select aria-label=label on:change=move |event| choose(event_target_value(&event))>
            {move || choices.get().into_iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}
