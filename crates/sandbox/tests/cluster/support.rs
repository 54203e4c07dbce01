use std::time::{Duration, Instant};

use anyhow::Result;
use fastrand::Rng;
use kube::Client;
use sandbox::cluster::{Cluster, config_of};
use serde_json::Value;

pub fn recorded(name: &str) -> Value {
    let path = format!("{}/../../tests/recorded/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn pick(rng: &mut Rng, choices: Value) -> Value {
    rng.choice(choices.as_array().unwrap()).unwrap().clone()
}

pub async fn client(cluster: &Cluster, user: &str) -> Result<Client> {
    Ok(Client::try_from(config_of(&cluster.kubeconfig(user)).await?)?)
}

pub async fn eventually<T>(attempt: impl AsyncFn() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    loop {
        match attempt().await {
            Err(_) if started.elapsed() < Duration::from_secs(60) => {
                tokio::time::sleep(Duration::from_millis(100)).await
            }
            other => return other,
        }
    }
}
