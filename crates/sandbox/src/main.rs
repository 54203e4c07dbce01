use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use sandbox::cluster::Cluster;
use sandbox::{controller, crds, demo, workload};
use serde_json::json;
use tokio::sync::Notify;

#[derive(Clone, Copy, ValueEnum)]
enum Contents {
    Demo,
    Empty,
    Small,
    Medium,
    Large,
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
    /// The built console.
    #[arg(long, default_value = "dist")]
    dist: PathBuf,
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
    let mut cluster = Cluster::start().await?;
    if with_openshift {
        crds::install(&mut cluster).await?;
    }

    eprintln!("Filling the cluster");
    let client = &cluster.client.clone();
    match arguments.cluster {
        Contents::Demo => demo::load(client, with_openshift).await?,
        Contents::Empty => {}
        Contents::Small => workload::load(client, workload::SMALL, arguments.seed).await?,
        Contents::Medium => workload::load(client, workload::MEDIUM, arguments.seed).await?,
        Contents::Large => workload::load(client, workload::LARGE, arguments.seed).await?,
    }

    eprintln!("Starting the controllers and the proxy");
    cluster.start_controller_manager()?;
    if with_openshift {
        let settled = Arc::new(Notify::new());
        tokio::spawn(controller::run(client.clone(), settled.clone()));
        tokio::select! {
            () = settled.notified() => {}
            stopped = cluster.processes.supervise() => stopped?,
        }
    }
    let kubeconfig = cluster.kubeconfig("admin");
    let mut console = launcher::serve(&arguments.dist, Some(&kubeconfig), arguments.port).await?;

    if arguments.json {
        let guest = cluster.kubeconfig("guest");
        println!("{}", json!({ "address": console.address, "kubeconfigs": { "admin": kubeconfig, "guest": guest } }));
    } else {
        eprintln!("For oc or kubectl: export KUBECONFIG={}", kubeconfig.display());
        eprintln!("Shiftmeter is ready. Ctrl-C stops it and discards the cluster.");
        println!("{}", console.address);
    }
    tokio::select! {
        stopped = cluster.processes.supervise() => stopped,
        stopped = console.processes.supervise() => stopped,
    }
}
