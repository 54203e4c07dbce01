//! Starts the two proxies, and keeps the launch secret in a private file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use tokio::process::Command;

use crate::{Processes, free_port, private_folder};

const CADDYFILE: &str = include_str!("../../../deploy/local.Caddyfile");
const SHARED_RULES: [(&str, &str); 2] = [
    ("console.Caddyfile", include_str!("../../../deploy/console.Caddyfile")),
    ("allow-list.map", include_str!("../../../deploy/allow-list.map")),
];

pub struct Console {
    pub address: String,
    pub processes: Processes,
    _folder: TempDir,
}

/// Where the console's own files come from.
pub enum Pages {
    Folder(PathBuf),
    /// The port of `trunk serve`.
    DevServer(u16),
}

impl Pages {
    /// `trunk serve` reloads the page with an inline script, which has a socket of its own.
    fn allowed_in(&self, rules: &str) -> String {
        match self {
            Self::Folder(_) => rules.into(),
            Self::DevServer(port) => rules.replace(
                "script-src",
                &format!("connect-src 'self' ws://127.0.0.1:{port}; script-src 'unsafe-inline'"),
            ),
        }
    }

    /// The Caddyfile's snippet that serves them, and its argument.
    fn snippet(&self) -> Result<(&'static str, std::ffi::OsString)> {
        match self {
            Self::DevServer(port) => Ok(("dev_server", format!("127.0.0.1:{port}").into())),
            Self::Folder(dist) => {
                let whole = dist.canonicalize().ok().filter(|dist| dist.join("index.html").exists());
                Ok((
                    "console_files",
                    whole
                        .with_context(|| format!("{} holds no built console: run `make dist`", dist.display()))?
                        .into(),
                ))
            }
        }
    }
}

/// Serves the console for `kubeconfig` and `context`, or for those that kubectl would use.
pub async fn serve(
    pages: &Pages,
    kubeconfig: Option<&Path>,
    context: Option<&str>,
    preferred_port: u16,
) -> Result<Console> {
    let (snippet, dist) = pages.snippet()?;
    let client = client()?;
    let client_command = || {
        let mut command = Command::new(&client);
        command.envs(kubeconfig.map(|path| ("KUBECONFIG", path)));
        command
    };
    // With no context, kubectl would quietly proxy to localhost:8080.
    let chosen = context.map(|name| format!("--context={name}"));
    let naming = context.map_or(vec!["current-context"], |name| vec!["get-contexts", "--output=name", "--", name]);
    let context = client_command().arg("config").args(naming).output().await?;
    ensure!(
        context.status.success(),
        "no cluster to serve: {}\nLog in with `oc login`, set KUBECONFIG, or try `make demo`.",
        String::from_utf8_lossy(&context.stderr).trim()
    );

    let folder = private_folder()?;
    let mut processes = Processes::new(folder.path());
    let socket = folder.path().join("api.sock");
    // Caddy alone can reach the socket and does the filtering. kubectl's own would refuse a pod named "exec".
    let mut proxy = client_command();
    processes.start(
        "kubectl-proxy",
        proxy.args(["proxy", "--reject-paths=^$", "--unix-socket"]).arg(&socket).args(chosen),
    )?;

    let port = free_port(preferred_port)?;
    let secret = secret();
    SHARED_RULES.iter().try_for_each(|(name, rules)| fs::write(folder.path().join(name), pages.allowed_in(rules)))?;
    fs::write(folder.path().join("Caddyfile"), CADDYFILE.replace("LAUNCH_SECRET", &secret))?;
    let mut caddy = caddy_in(folder.path());
    // Encoded, since a header carries only ASCII.
    let context: String = form_urlencoded::byte_serialize(context.stdout.trim_ascii()).collect();
    caddy.env("SHIFTMETER_CONTEXT", context).env("SHIFTMETER_PAGES", snippet);
    processes.start("caddy", caddy.env("SHIFTMETER_PORT", port.to_string()).env("SHIFTMETER_DIST", dist))?;

    let is_serving =
        || fs::read_to_string(folder.path().join("caddy.log")).is_ok_and(|log| log.contains("serving initial"));
    processes.wait_for("the proxy", async || socket.exists() && is_serving()).await?;
    Ok(Console { address: format!("http://127.0.0.1:{port}/{secret}/console/"), processes, _folder: folder })
}

/// The file or folder of that name beside this program, as in the package.
pub fn packaged(name: &str) -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.with_file_name(name)).filter(|path| path.exists())
}

/// Runs the folder's Caddyfile, and keeps Caddy's own files there too.
pub fn caddy_in(folder: &Path) -> Command {
    let mut caddy = Command::new(packaged("caddy").unwrap_or_else(|| "caddy".into()));
    caddy.arg("run").current_dir(folder).env("XDG_DATA_HOME", folder).env("XDG_CONFIG_HOME", folder);
    caddy
}

/// 122 random bits, in hex.
pub fn secret() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

/// The first `oc` or `kubectl` on PATH. `make serve` puts the toolchain's last, so the user's own comes first.
fn client() -> Result<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates = std::env::split_paths(&path).flat_map(|folder| [folder.join("oc"), folder.join("kubectl")]);
    candidates.find(|program| which::which(program).is_ok()).context("neither oc nor kubectl is on PATH")
}
