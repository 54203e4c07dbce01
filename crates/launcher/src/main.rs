use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

/// Serves Shiftmeter on loopback, for the kubeconfig that kubectl would use.
#[derive(Parser)]
struct Arguments {
    /// The built console.
    #[arg(long, default_value = "dist")]
    dist: PathBuf,
    /// The port to prefer; 0 takes any.
    #[arg(long, default_value_t = 8470)]
    port: u16,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments = Arguments::parse();
    launcher::until_stopped(async {
        let mut console = launcher::serve(&arguments.dist, None, arguments.port).await?;
        eprintln!("Shiftmeter is ready. The address holds a secret, so keep it to yourself. Ctrl-C stops it.");
        println!("{}", console.address);
        console.processes.supervise().await
    })
    .await
}
