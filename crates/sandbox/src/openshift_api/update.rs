//! A patch of a Project, which can change its display name and description and nothing else.

use axum::extract::Path;
use http::Method;
use model::placement::{OPENSHIFT_KEY, Origin, Rule};
use model::project::{DESCRIPTION, DISPLAY_NAME};
use serde_json::{Value, json};

use super::PROJECTS;
use super::answer::{self, Answer, Refusal, text};
use super::caller::Caller;
use crate::api;
use crate::api::NAMESPACES;

pub async fn patch(caller: Caller, Path(name): Path<String>, body: String) -> Answer {
    caller.must("patch", PROJECTS, &name, &name).await?;
    let patch: Value =
        serde_json::from_str(&body).map_err(|error| Refusal::new(400, "BadRequest", &error.to_string()))?;
    let path = format!("{NAMESPACES}/{name}");
    let before = caller.read(&path).await?;
    let mut after = before.clone();
    json_patch::merge(&mut after, &patch);
    after["metadata"]["annotations"][DISPLAY_NAME] = json!(text(&after["metadata"]["annotations"][DISPLAY_NAME]));

    let is_current = before["metadata"]["resourceVersion"] == after["metadata"]["resourceVersion"];
    if let Some(fault) = fault(&before["metadata"], &after["metadata"]).filter(|_| is_current) {
        return Err(Refusal::new(
            422,
            "Invalid",
            &format!("Project.project.openshift.io {name:?} is invalid: {fault}"),
        ));
    }
    api::send(&caller.admin, Method::PUT, &path, &after).await?;
    Ok(answer::object(&caller.accept, PROJECTS, caller.read(&path).await?))
}

fn fault(before: &Value, after: &Value) -> Option<String> {
    let invalid = |field: &str, value: &str, why: &str| Some(format!("{field}: Invalid value: {value:?}: {why}"));
    let (title, selector) = (text(&after["annotations"][DISPLAY_NAME]), text(&after["annotations"][OPENSHIFT_KEY]));
    if title.contains(['\n', '\t']) {
        return invalid(&format!("metadata.annotations[{DISPLAY_NAME}]"), title, "may not contain a new line or tab");
    }
    if matches!(Rule::parse(Origin::Own, Some(selector)), Rule::Invalid { .. }) {
        return invalid("nodeSelector", selector, "must be a valid label selector");
    }
    for map in ["annotations", "labels"] {
        for (key, value) in [&after[map], &before[map]].into_iter().filter_map(Value::as_object).flatten() {
            // A missing key reads as empty, so adding an empty value slips through.
            let is_changed = after[map][key].is_null() || text(&before[map][key]) != text(&after[map][key]);
            if is_changed && (map == "labels" || ![DISPLAY_NAME, DESCRIPTION].contains(&key.as_str())) {
                return invalid(
                    &format!("metadata.{map}[{key}]"),
                    text(value),
                    "field is immutable, try updating the namespace",
                );
            }
        }
    }
    None
}
