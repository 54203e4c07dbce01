//! Builds `dist/`. It takes the place of Trunk, which cannot split a wasm into parts that load on demand.

mod files;
mod wasm;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

/// Builds the console. Run it from the root of the checkout.
#[derive(Parser)]
struct Arguments {
    /// Skips optimising and compressing, for rebuilding on save.
    #[arg(long)]
    quick: bool,
    #[arg(long, default_value = "dist")]
    out: PathBuf,
    #[arg(long, env = "CARGO_TARGET_DIR", default_value = "target")]
    target_dir: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { quick, out, target_dir } = Arguments::parse();
    let stage = target_dir.join("bundle");
    let assets = stage.join("assets");
    files::renew(&stage)?;
    wasm::build(&target_dir, &assets, quick)?;
    files::gather(&assets)?;

    // One name for all of them, so that a page never mixes the files of two builds.
    let name = format!("assets-{:016x}", files::fingerprint(&assets)?);
    if !quick {
        files::compress(&assets)?;
    }
    files::renew(&out)?;
    files::copy_folder(&assets, &out.join(&name))?;
    for file in files::BESIDE_PAGE {
        fs::copy(format!("public/{file}"), out.join(file))?;
    }
    Ok(fs::write(out.join("index.html"), fs::read_to_string("index.html")?.replace("ASSETS", &name))?)
}
