//! The last touches to `index.html`.

use client::FirstRequest;
use serde_json::{Value, json};

use crate::wasm::Parts;

const PARTS: &str = r#"id="parts">"#;
const FIRST_REQUESTS: &str = r#"id="first-requests">"#;

pub fn finish(page: &str, assets: &str, parts: &Parts, is_release: bool) -> String {
    let page = page
        .replace("assets/", &format!("{assets}/"))
        .replace(PARTS, &format!("{PARTS}{}", json!(parts)))
        .replace(FIRST_REQUESTS, &format!("{FIRST_REQUESTS}{}", first_requests()));
    // `trunk serve` reloads the page with an inline script, so `make dev` has its proxy set a policy that allows one.
    if is_release { page } else { page.replace("http-equiv=\"Content-Security-Policy\"", "name=\"unused-policy\"") }
}

/// For `boot.js`, which must ask for exactly what the client will.
fn first_requests() -> Value {
    let entry = |first| {
        let (verb, resource, request) = match first {
            FirstRequest::List(resource, request) => ("list", resource, request),
            FirstRequest::Object(resource, request) => ("get", resource, request),
        };
        (format!("{verb} {}", resource.plural()), json!([request.target(), request.accept]))
    };
    client::first_requests().into_iter().map(entry).collect()
}
