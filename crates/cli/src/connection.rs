//! Finds the cluster as `oc` would, and learns who the user is there.

use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};
use client::{Client, Failure, Identity};
use kube::Config;
use kube::config::{KubeConfigOptions, Kubeconfig};

use crate::arguments::SourceOptions;
use crate::terminal::progress;
use crate::transport::{Cause, KubeTransport, SystemClock};

const GREETING_LIMIT: Duration = Duration::from_secs(30);

pub struct Connection {
    pub client: Client,
    pub identity: Identity,
    /// None in a pod.
    pub context: Option<String>,
    server: Server,
}

struct Server {
    address: String,
    cause: Cause,
}

impl Server {
    fn explain(&self, failure: Failure) -> Error {
        let address = &self.address;
        match failure {
            Failure::Unreachable => anyhow!("{address} could not be reached: {}", self.cause.get()),
            Failure::SignedOut => anyhow!("{address} refused the credentials, which may have expired. Run oc login."),
            failure => anyhow!("{address}: {failure}"),
        }
    }
}

/// A pod's service account is used only where no kubeconfig is meant, so that a broken one never leads to another cluster.
async fn config(SourceOptions { kubeconfig, context, .. }: &SourceOptions) -> Result<(Config, Option<String>)> {
    let has_usual = std::env::var_os("KUBECONFIG").is_some_and(|paths| !paths.is_empty())
        || std::env::home_dir().is_some_and(|home| home.join(".kube/config").exists());
    if kubeconfig.is_none() && context.is_none() && !has_usual {
        let config =
            Config::incluster().map_err(|_| anyhow!("there is no kubeconfig. Run oc login, or use --from."))?;
        return Ok((config, None));
    }
    // These errors spell out their own causes.
    let unusable = |error| anyhow!("the kubeconfig cannot be used: {}", first_line(&error));
    let file = kubeconfig.as_ref().map_or_else(Kubeconfig::read, Kubeconfig::read_from).map_err(unusable)?;
    let context = context.clone().or(file.current_context.clone());
    let options = KubeConfigOptions { context: context.clone(), ..KubeConfigOptions::default() };
    Ok((Config::from_custom_kubeconfig(file, &options).await.map_err(unusable)?, context))
}

/// Later lines quote the file, which holds credentials.
fn first_line(error: &dyn std::fmt::Display) -> String {
    error.to_string().lines().next().unwrap_or_default().into()
}

impl Connection {
    pub async fn open(options: &SourceOptions) -> Result<Self> {
        let (mut config, context) = config(options).await?;
        // The client retries by itself.
        config.default_retry = false;
        let address = config.cluster_url.to_string().trim_end_matches('/').to_owned();
        let server = Server { address, cause: Cause::default() };
        let client =
            kube::Client::try_from(config).map_err(|error| anyhow!("could not sign in: {}", first_line(&error)))?;
        let client = Client::new(KubeTransport { client, cause: server.cause.clone() }, Rc::new(SystemClock), |_| {});
        progress("Connecting…");
        let greeting = async {
            client.greet().await.map_err(|failure| server.explain(failure))?;
            anyhow::Ok(client.identity().await)
        };
        let identity = tokio::time::timeout(GREETING_LIMIT, greeting).await.ok();
        let identity = identity.with_context(|| server.explain(Failure::TimedOut))??;
        Ok(Self { client, identity, context, server })
    }

    pub fn explain(&self, failure: Failure) -> Error {
        self.server.explain(failure)
    }

    pub fn cluster_and_user(&self) -> (String, String) {
        self.identity.in_words(self.context.as_deref())
    }
}
