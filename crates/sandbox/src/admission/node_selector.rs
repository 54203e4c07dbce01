//! Merges a project's node selector into each new pod.

use anyhow::Result;
use kube::Client;
use model::meta::Meta;
use model::placement::{Origin, Rule, governing};
use model::text::Text;
use serde_json::json;

use super::{Creation, Verdict};
use crate::api::{self, text};

pub async fn admit(client: &Client, Creation { object, project, .. }: &Creation<'_>) -> Result<Verdict> {
    let scheduler = api::find(client, "/apis/config.openshift.io/v1/schedulers/cluster").await?.unwrap_or_default();
    let default = Text::from(text(&scheduler, "/spec/defaultNodeSelector"));
    let rule = match governing(&project.meta, Some(&default)) {
        // Kubernetes' own plugin applies that annotation.
        (Origin::Kubernetes, _) => Rule::Any,
        (origin, selector) => Rule::parse(origin, selector.map(|selector| &**selector)),
    };
    match &rule {
        Rule::Invalid { text, .. } => return Ok(Err(format!("invalid selector: {text}"))),
        Rule::Any | Rule::Unknown => return Ok(Ok(None)),
        Rule::Labels(_) => {}
    }

    let mut selector = object["spec"]["nodeSelector"].clone();
    for (key, value) in rule.labels() {
        if selector[&**key].as_str().is_some_and(|own| *own != **value) {
            return Ok(Err("pod node label selector conflicts with its project node label selector".into()));
        }
        selector[&**key] = json!(value);
    }
    if let name @ [_, ..] = text(object, "/spec/nodeName").as_bytes()
        && let Some(node) = api::find(client, &format!("/api/v1/nodes/{}", str::from_utf8(name)?)).await?
        && !rule.admits(&api::decode::<Meta>(&node)?)
    {
        return Ok(Err("pod node name conflicts with project node label selector".into()));
    }
    Ok(Ok(Some(json!([{ "op": "add", "path": "/spec/nodeSelector", "value": selector }]))))
}
