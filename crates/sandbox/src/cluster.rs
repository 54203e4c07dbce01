//! Starts the real programs on loopback, in a private folder that goes with them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use axum::Router;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};
use launcher::{Processes, free_port, private_folder};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::UnixListener;
use tokio::process::Command;

/// Other controllers would mark the nodes lost, and add objects to every namespace.
pub const CONTROLLERS: &str = "resourcequota,namespace,garbagecollector,clusterrole-aggregation,\
    daemonset,deployment,replicaset,statefulset,job,disruption,taint-eviction-controller";
/// Each user and their groups. `guest` has only the rights of anyone who is signed in, until a test gives more.
pub const USERS: [(&str, &str); 4] =
    [("admin", "system:masters"), ("reader", "system:cluster-readers"), ("dev", "developers"), ("guest", "guests")];

/// The admin's kubeconfig for the cluster's own programs, which always leads straight to the API server.
const SYSTEM: &str = "system";
const SERVER: &str = "kube-apiserver";

/// A socket file, since etcd asks no caller who they are.
const ETCD: &str = "unix://etcd-client:0";

pub struct Cluster {
    /// The cluster's admin, straight to the API server.
    pub client: Client,
    pub processes: Processes,
    pub(crate) folder: TempDir,
    pub(crate) port: u16,
    server: Command,
}

impl Cluster {
    /// `authentication` is an AuthenticationConfiguration, for a server that also trusts an OIDC issuer.
    pub async fn start(authentication: Option<&Path>) -> Result<Self> {
        let folder = private_folder()?;
        let mut processes = Processes::new(folder.path());
        let port = free_port(0)?;
        write_credentials(folder.path(), port)?;
        fs::copy(kubeconfig_in(folder.path(), "admin"), kubeconfig_in(folder.path(), SYSTEM))?;

        let peer = "unix://etcd-peer:0";
        let mut etcd = program("etcd", folder.path());
        etcd.args(["--data-dir=etcd", "--unsafe-no-fsync", "--quota-backend-bytes=8000000000"]);
        etcd.args(["--listen-client-urls", ETCD, "--advertise-client-urls", ETCD, "--listen-peer-urls", peer]);
        etcd.args(["--initial-advertise-peer-urls", peer, &format!("--initial-cluster=default={peer}")]);
        processes.start("etcd", &mut etcd)?;
        processes.wait_for("etcd", async || folder.path().join("etcd-client:0").exists()).await?;

        let mut server = program(SERVER, folder.path());
        server.args([&format!("--secure-port={port}"), &format!("--etcd-servers={ETCD}")]).args([
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--tls-cert-file=server.crt",
            "--tls-private-key-file=server.key",
            "--token-auth-file=tokens.csv",
            "--anonymous-auth=false",
            "--authorization-mode=RBAC",
            "--endpoint-reconciler-type=none",
            "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
            "--enable-admission-plugins=PodTolerationRestriction,PodNodeSelector",
            "--service-cluster-ip-range=172.30.0.0/16",
            "--service-account-issuer=https://sandbox.invalid",
            "--service-account-key-file=accounts.pub",
            "--service-account-signing-key-file=accounts.key",
        ]);
        if let Some(file) = authentication {
            server.arg("--authentication-config").arg(std::path::absolute(file)?);
        }

        let client = Client::try_from(config_of(&kubeconfig_in(folder.path(), "admin")).await?)?;
        let mut cluster = Self { client, processes, folder, port, server };
        cluster.restart_server().await?;
        Ok(cluster)
    }

    pub async fn restart_server(&mut self) -> Result<()> {
        self.processes.kill(SERVER).await?;
        self.processes.start(SERVER, &mut self.server)?;
        for path in ["/readyz", "/api/v1/namespaces/default/services/kubernetes"] {
            self.processes
                .wait_for("the API server", async || crate::api::get_text(&self.client, path).await.is_ok())
                .await?;
        }
        Ok(())
    }

    /// Makes the users' kubeconfigs lead to another port, which has the same certificate.
    pub(crate) fn redirect_users(&self, port: u16) -> Result<()> {
        for (user, _) in USERS {
            let text = fs::read_to_string(self.kubeconfig(user))?;
            fs::write(self.kubeconfig(user), text.replace(&address(self.port), &address(port)))?;
        }
        Ok(())
    }

    /// `controllers` are names with commas between them.
    pub fn start_controller_manager(&mut self, controllers: &str) -> Result<()> {
        let mut manager = program("kube-controller-manager", self.folder.path());
        manager.arg("--kubeconfig").arg(self.kubeconfig(SYSTEM)).arg(format!("--controllers={controllers}"));
        manager.args(["--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=1000"]);
        self.processes.start("kube-controller-manager", &mut manager)
    }

    /// `settings` are members of a KubeSchedulerConfiguration.
    pub fn start_scheduler(&mut self, mut settings: Value) -> Result<()> {
        let fixed = json!({
            "apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",
            "clientConnection": { "kubeconfig": self.kubeconfig(SYSTEM), "qps": 500, "burst": 1000 },
            "leaderElection": { "leaderElect": false },
        });
        json_patch::merge(&mut settings, &fixed);
        fs::write(self.folder.path().join("scheduler.json"), settings.to_string())?;
        let mut scheduler = program("kube-scheduler", self.folder.path());
        self.processes.start("kube-scheduler", scheduler.args(["--config=scheduler.json", "--secure-port=0"]))
    }

    /// Serves a stand-in behind a Caddy of its own, which has the API server's certificate. Gives Caddy's port.
    pub(crate) async fn serve(&mut self, name: &str, routes: Router, caddyfile: &str) -> Result<u16> {
        let (folder, port) = (self.folder.path().join(name), free_port(0)?);
        fs::create_dir(&folder)?;
        fs::write(folder.join("Caddyfile"), caddyfile)?;
        for file in ["server.crt", "server.key"] {
            fs::copy(self.folder.path().join(file), folder.join(file))?;
        }
        tokio::spawn(axum::serve(UnixListener::bind(folder.join("stand-in.sock"))?, routes).into_future());
        let mut caddy = launcher::caddy_in(&folder);
        self.processes
            .start(name, caddy.env("OWN_PORT", port.to_string()).env("SERVER_PORT", self.port.to_string()))?;
        Ok(port)
    }

    pub fn kubeconfig(&self, user: &str) -> PathBuf {
        kubeconfig_in(self.folder.path(), user)
    }
}

pub async fn config_of(kubeconfig: &Path) -> Result<Config> {
    let mut config =
        Config::from_custom_kubeconfig(Kubeconfig::read_from(kubeconfig)?, &KubeConfigOptions::default()).await?;
    (config.proxy_url, config.disable_compression) = (None, true);
    Ok(config)
}

fn address(port: u16) -> String {
    format!("https://127.0.0.1:{port}")
}

fn program(name: &str, folder: &Path) -> Command {
    let mut command = Command::new(name);
    command.current_dir(folder);
    command
}

fn kubeconfig_in(folder: &Path, user: &str) -> PathBuf {
    folder.join(format!("{user}.kubeconfig"))
}

fn write_credentials(folder: &Path, port: u16) -> Result<()> {
    let write =
        |name: &str, text: String| fs::write(folder.join(name), text).with_context(|| format!("writing {name}"));
    let server = rcgen::generate_simple_self_signed(["127.0.0.1", "localhost"].map(str::to_owned))?;
    write("server.crt", server.cert.pem())?;
    write("server.key", server.signing_key.serialize_pem())?;
    let accounts = rcgen::KeyPair::generate()?;
    write("accounts.key", accounts.serialize_pem())?;
    write("accounts.pub", accounts.public_key_pem())?;

    let mut tokens = String::new();
    for (user, groups) in USERS {
        let token = launcher::secret();
        tokens += &format!("{token},{user},{user},{groups}\n");
        let cluster = json!({ "server": address(port), "certificate-authority": folder.join("server.crt") });
        let kubeconfig = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "sandbox",
            "clusters": [{ "name": "sandbox", "cluster": cluster }],
            "users": [{ "name": user, "user": { "token": token } }],
            "contexts": [{ "name": "sandbox", "context": { "cluster": "sandbox", "user": user } }],
        });
        fs::write(kubeconfig_in(folder, user), kubeconfig.to_string())?;
    }
    write("tokens.csv", tokens)
}
