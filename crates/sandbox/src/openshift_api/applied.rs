//! AppliedClusterResourceQuotas: the whole of each quota that selects a project, to whoever may look in that project.

use axum::extract::Path;
use model::meta::{Meta, Space};
use model::quota::Quota;
use model::selector::{Condition, Test};
use serde_json::Value;
use wire::Decode;

use super::APPLIED;
use super::answer::{self, Answer, Columns, Refusal};
use super::caller::Caller;
use crate::api::{NAMESPACES, QUOTAS};

const COLUMNS: Columns = (["Labels Selector", "Annotations Selector"], |quota| {
    let quota = Quota::from_json(quota.to_string().as_bytes()).unwrap_or_default();
    Space::BOTH.map(|space| {
        let conditions = quota.selector.conditions().iter().filter(|each| each.space == space);
        let written = |each: &Condition| match &each.test {
            Test::Equals(value) => format!("{}={value}", each.key),
            _ => each.to_string(),
        };
        conditions.map(written).reduce(|all, next| all + "," + &next).unwrap_or_else(|| "<none>".into())
    })
});

async fn applying(caller: &Caller, project: &str) -> anyhow::Result<Vec<Value>> {
    let project = Meta::from_json(caller.read(&format!("{NAMESPACES}/{project}")).await?.to_string().as_bytes())?;
    let mut quotas = caller.items(QUOTAS).await?;
    quotas.retain(|each| {
        Quota::from_json(each.to_string().as_bytes()).is_ok_and(|quota| quota.selector.matches(&project))
    });
    Ok(quotas)
}

pub async fn list(caller: Caller, Path(project): Path<String>) -> Answer {
    caller.must("list", APPLIED, &project, "").await?;
    if caller.parameter("watch") == "true" {
        let message = format!("watch is not supported on resources of kind \"{}.{}\"", APPLIED.plural, APPLIED.group);
        return Err(Refusal::new(405, "MethodNotAllowed", &message));
    }
    Ok(answer::list(&caller.accept, APPLIED, COLUMNS, applying(&caller, &project).await?))
}

pub async fn list_everywhere(caller: Caller) -> Answer {
    caller.must("list", APPLIED, "", "").await?;
    Ok(answer::list(&caller.accept, APPLIED, COLUMNS, Vec::new()))
}

pub async fn get(caller: Caller, Path((project, name)): Path<(String, String)>) -> Answer {
    caller.must("get", APPLIED, &project, &name).await?;
    let quota = applying(&caller, &project).await?.into_iter().find(|quota| quota["metadata"]["name"] == name);
    let missing =
        || Refusal::new(404, "NotFound", &format!("appliedclusterresourcequota.{} {name:?} not found", APPLIED.group));
    Ok(answer::object(&caller.accept, APPLIED, quota.ok_or_else(missing)?))
}
