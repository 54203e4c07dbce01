use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

/// Serves Shiftmeter on loopback, for the kubeconfig that kubectl would use.
#[derive(Parser)]
struct Arguments {
    /// The built console. By default, `dist` beside this program, or else in the current folder.
    #[arg(long)]
    dist: Option<PathBuf>,
    /// The kubeconfig's context to serve, in place of its current one.
    #[arg(long)]
    context: Option<String>,
    /// The port to prefer; 0 takes any.
    #[arg(long, default_value_t = 8470)]
    port: u16,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments = Arguments::parse();
    launcher::until_stopped(async {
        let dist = arguments.dist.or_else(|| launcher::packaged("dist")).unwrap_or_else(|| "dist".into());
        let mut console =
            launcher::serve(&launcher::Pages::Folder(dist), None, arguments.context.as_deref(), arguments.port).await?;
        eprintln!("Shiftmeter is ready. The address holds a secret, so keep it to yourself. Ctrl-C stops it.");
        println!("{}", console.address);
        console.processes.supervise().await
    })
    .await
}
