//! Installs OpenShift's kinds, and the roles that go with them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::api::{self, apply_all};
use crate::cluster::Cluster;

const OWN: [&str; 2] = [include_str!("../crds/clusterresourcequotas.yaml"), include_str!("../crds/schedulers.yaml")];

/// Takes the sandbox's own definitions, or the YAML files of the folder that `SHIFTMETER_CRDS` names.
pub async fn install(cluster: &mut Cluster) -> Result<()> {
    let sources = match std::env::var_os("SHIFTMETER_CRDS") {
        Some(folder) => read_folder(Path::new(&folder)).with_context(|| format!("reading {}", folder.display()))?,
        None => OWN.map(str::to_owned).into(),
    };
    // The console only lists the other kinds, so a definition with no schema stands for each.
    let others = model::resource::all()
        .filter(|each| each.is_auxiliary() && !each.is_built_in() && each.group() != "admissionregistration.k8s.io");
    let others: Vec<Value> = others.map(bare).collect();
    apply_all(&cluster.client, others.clone()).await?;
    for source in sources {
        define(cluster, &serde_saphyr::from_str(&source)?).await?;
    }
    for definition in &others {
        wait_until_served(cluster, definition).await?;
    }
    apply_all(&cluster.client, serde_saphyr::from_multiple(include_str!("../roles.yaml"))?).await
}

pub(crate) async fn define(cluster: &mut Cluster, definition: &Value) -> Result<()> {
    api::apply(&cluster.client, definition).await?;
    wait_until_served(cluster, definition).await
}

fn bare(resource: model::resource::Resource) -> Value {
    let schema =
        serde_json::json!({ "openAPIV3Schema": { "type": "object", "x-kubernetes-preserve-unknown-fields": true } });
    let version = resource.api_version.rsplit('/').next();
    serde_json::json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": { "name": resource.name, "annotations": { "api-approved.kubernetes.io": "unapproved, a stand-in" } },
        "spec": {
            "group": resource.group(), "names": { "plural": resource.plural(), "kind": resource.kind },
            "scope": if resource.is_namespaced { "Namespaced" } else { "Cluster" },
            "versions": [{ "name": version, "served": true, "storage": true, "schema": schema }],
        },
    })
}

async fn wait_until_served(cluster: &mut Cluster, definition: &Value) -> Result<()> {
    let name = definition["metadata"]["name"].as_str().and_then(|name| name.split_once('.'));
    let (plural, group) = name.context("a CRD's name is plural.group")?;
    let path = format!("/apis/{group}/{}/{plural}", api::text(definition, "/spec/versions/0/name"));
    cluster.processes.wait_for(plural, async || api::get_text(&cluster.client, &path).await.is_ok()).await
}

fn read_folder(folder: &Path) -> Result<Vec<String>> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "yaml") {
            sources.push(fs::read_to_string(path)?);
        }
    }
    Ok(sources)
}
