use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use sandbox::cluster::{CONTROLLERS, Cluster, USERS};
use sandbox::mirror::Mirror;
use sandbox::{admission, controller, crds, demo, generated, kubelet, openshift_api, rest};
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Notify;

#[derive(Clone, Copy, ValueEnum)]
enum Contents {
    Demo,
    Empty,
    Small,
    Medium,
    Large,
}

#[derive(Clone, Copy, ValueEnum)]
enum Role {
    ClusterAdmin,
    ClusterReader,
    ProjectAdmin,
}

impl Role {
    fn user(self) -> &'static str {
        match self {
            Self::ClusterAdmin => "admin",
            Self::ClusterReader => "reader",
            Self::ProjectAdmin => "dev",
        }
    }
}

/// Starts a throwaway cluster on loopback, and serves Shiftmeter for it.
#[derive(Parser)]
struct Arguments {
    #[arg(long, value_enum, default_value = "demo")]
    cluster: Contents,
    /// Seeds the small, medium and large clusters.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Leaves out OpenShift's kinds, for the demo or the empty cluster.
    #[arg(long)]
    plain_kubernetes: bool,
    /// Leaves out the Project and metrics APIs, and with them the extra hop in front of the API server.
    #[arg(long)]
    no_project_api: bool,
    /// Whose rights the console has.
    #[arg(long = "as", value_enum, default_value = "cluster-admin")]
    role: Role,
    /// An AuthenticationConfiguration for the API server, such as one that trusts an OIDC issuer.
    #[arg(long)]
    authentication_config: Option<PathBuf>,
    /// The built console.
    #[arg(long, default_value = "dist")]
    dist: PathBuf,
    /// The port of a `trunk serve`, to take the console from in place of `--dist`.
    #[arg(long)]
    dev_server: Option<u16>,
    /// The port to prefer; 0 takes any.
    #[arg(long, default_value_t = 8480)]
    port: u16,
    /// Prints the address and the kubeconfigs as one line of JSON.
    #[arg(long)]
    json: bool,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    launcher::until_stopped(run(Arguments::parse())).await
}

async fn run(arguments: Arguments) -> Result<()> {
    let with_openshift = !arguments.plain_kubernetes;
    eprintln!("Starting etcd and the API server");
    let mut cluster = Cluster::start(arguments.authentication_config.as_deref()).await?;
    if with_openshift {
        crds::install(&mut cluster).await?;
    }

    eprintln!("Filling the cluster");
    let client = &cluster.client.clone();
    match arguments.cluster {
        Contents::Demo => demo::load(client, with_openshift).await?,
        Contents::Empty => {}
        Contents::Small => generated::load(client, generated::SMALL, arguments.seed).await?,
        Contents::Medium => generated::load(client, generated::MEDIUM, arguments.seed).await?,
        Contents::Large => generated::load(client, generated::LARGE, arguments.seed).await?,
    }

    eprintln!("Starting the controllers and the proxy");
    let mirror = Mirror::start(client);
    tokio::spawn(kubelet::run(mirror.clone()));
    cluster.start_scheduler(json!({}))?;
    if with_openshift {
        let settled = Arc::new(Notify::new());
        tokio::spawn(controller::run(mirror.clone(), settled.clone()));
        tokio::select! {
            () = settled.notified() => {}
            stopped = cluster.processes.supervise() => stopped?,
        }
        admission::attach(&mut cluster, &mirror).await?;
    }
    // Only now, or a rollout could make its pods before a quota refuses them.
    cluster.start_controller_manager(CONTROLLERS)?;
    if with_openshift && !arguments.no_project_api {
        openshift_api::attach(&mut cluster, &mirror).await?;
    }
    rest::wait(&mut cluster).await?;
    let kubeconfig = cluster.kubeconfig(arguments.role.user());
    let pages = arguments.dev_server.map_or(launcher::Pages::Folder(arguments.dist), launcher::Pages::DevServer);
    let mut console = launcher::serve(&pages, Some(&kubeconfig), None, arguments.port).await?;
    let mut restarts = signal(SignalKind::user_defined1())?;

    if arguments.json {
        let kubeconfigs: serde_json::Value =
            USERS.map(|(user, _)| (user, json!(cluster.kubeconfig(user)))).into_iter().collect();
        println!("{}", json!({ "address": console.address, "kubeconfigs": kubeconfigs }));
    } else {
        eprintln!("For oc or kubectl: export KUBECONFIG={}", kubeconfig.display());
        eprintln!("Shiftmeter is ready. Ctrl-C stops it and discards the cluster.");
        println!("{}", console.address);
    }
    loop {
        tokio::select! {
            stopped = cluster.processes.supervise() => return stopped,
            stopped = console.processes.supervise() => return stopped,
            _ = restarts.recv() => cluster.restart_server().await?,
        }
    }
}
