//! Child processes that never outlive their launcher.

use std::fs::{self, File, Permissions};
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use tokio::process::{Child, Command};
use tokio::signal::unix::{SignalKind, signal};

const START_LIMIT: Duration = Duration::from_secs(120);

/// A folder that only this user can enter, removed when dropped.
pub fn private_folder() -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("shiftmeter-").permissions(Permissions::from_mode(0o700)).tempdir();
    folder.context("could not make a temporary folder")
}

/// A loopback port that nothing listens on: `preferred` or one soon after it, or any when `preferred` is 0.
pub fn free_port(preferred: u16) -> Result<u16> {
    let nearby = (preferred..preferred.saturating_add(20)).filter(|_| preferred != 0);
    let listener = nearby.chain([0]).find_map(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok());
    Ok(listener.context("no port is free on 127.0.0.1")?.local_addr()?.port())
}

/// Runs `work` until it ends, or drops it on Ctrl-C, a kill or a closed terminal.
pub async fn until_stopped(work: impl Future<Output = Result<()>>) -> Result<()> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    tokio::select! {
        biased;
        _ = interrupt.recv() => Ok(()),
        _ = terminate.recv() => Ok(()),
        _ = hangup.recv() => Ok(()),
        result = work => result,
    }
}

/// Killed when dropped. Each logs to a file in `folder`.
pub struct Processes {
    folder: PathBuf,
    children: Vec<(String, Child)>,
}

impl Processes {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), children: Vec::new() }
    }

    fn log(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.log"))
    }

    pub fn start(&mut self, name: &str, command: &mut Command) -> Result<()> {
        let log = File::create(self.log(name))?;
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        die_with_parent(command);
        let child = command.spawn().with_context(|| format!("could not start {name}"))?;
        self.children.push((name.to_owned(), child));
        Ok(())
    }

    /// Kills the process of that name, as a crash would.
    pub async fn kill(&mut self, name: &str) -> Result<()> {
        for (_, mut child) in self.children.extract_if(.., |(each, _)| each == name).collect::<Vec<_>>() {
            child.kill().await?;
        }
        Ok(())
    }

    /// Fails, with the end of its log, if a process has ended.
    pub fn check(&mut self) -> Result<()> {
        let mut states = self.children.iter_mut();
        let Some((name, status)) = states.find_map(|(name, child)| Some((name.clone(), child.try_wait().ok()??)))
        else {
            return Ok(());
        };
        let log = fs::read_to_string(self.log(&name)).unwrap_or_default();
        let lines: Vec<&str> = log.lines().collect();
        bail!("{name} stopped ({status}):\n{}", lines[lines.len().saturating_sub(15)..].join("\n"))
    }

    pub async fn wait_for(&mut self, what: &str, is_ready: impl AsyncFn() -> bool) -> Result<()> {
        let started = Instant::now();
        while !is_ready().await {
            self.check()?;
            if started.elapsed() > START_LIMIT {
                bail!("gave up waiting for {what} after {} s", START_LIMIT.as_secs());
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        Ok(())
    }

    /// Returns only when a process has ended.
    pub async fn supervise(&mut self) -> Result<()> {
        loop {
            tokio::time::sleep(Duration::from_millis(500)).await;
            self.check()?;
        }
    }
}

impl Drop for Processes {
    fn drop(&mut self) {
        for (_, child) in &mut self.children {
            _ = child.start_kill();
        }
        // Their folder can be removed only once they have stopped writing to it.
        for (_, child) in &mut self.children {
            while matches!(child.try_wait(), Ok(None)) {
                std::thread::sleep(Duration::from_millis(5));
            }
        }
    }
}

/// Covers `kill -9` of the launcher, which would otherwise leave a proxy with credentials running.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn die_with_parent(command: &mut Command) {
    use rustix::process::{Signal, set_parent_process_death_signal};
    // SAFETY: the closure makes one system call and does not allocate, so it may run between fork and exec.
    unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?)) };
}

#[cfg(not(target_os = "linux"))]
fn die_with_parent(_: &mut Command) {}
