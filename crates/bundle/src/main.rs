//! Trunk's hook after each build. It adds the wasm, in its parts, and puts all assets under one hashed name.

mod files;
mod page;
mod wasm;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

/// Trunk runs this, and sets its arguments in the environment.
#[derive(Parser)]
struct Arguments {
    #[arg(long, env = "TRUNK_PROFILE")]
    profile: String,
    #[arg(long, env = "TRUNK_STAGING_DIR")]
    stage: PathBuf,
    #[arg(long, env = "CARGO_TARGET_DIR", default_value = "target")]
    target_dir: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { profile, stage, target_dir } = Arguments::parse();
    let (is_release, assets, page) = (profile == "release", stage.join("assets"), stage.join("index.html"));
    let parts = wasm::build(&target_dir, &assets, is_release)?;

    // One name for all of them, so that a page never mixes the files of two builds.
    let name = format!("assets-{:016x}", files::fingerprint(&assets)?);
    if is_release {
        files::compress(&assets)?;
    }
    fs::rename(&assets, stage.join(&name))?;
    let signed_out = stage.join("signed-out.html");
    fs::write(&signed_out, fs::read_to_string(&signed_out)?.replace("assets/", &format!("{name}/")))?;
    Ok(fs::write(&page, page::finish(&fs::read_to_string(&page)?, &name, &parts, is_release))?)
}
