//! The console's wasm, in its parts, and the snapshot reader's.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;

const TARGET: &str = "wasm32-unknown-unknown";

fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("could not start {}", command.get_program().display()))?;
    ensure!(status.success(), "{} failed", command.get_program().display());
    Ok(())
}

/// By the name of each later part, the files that it needs. Code that parts share is in files of its own.
pub type Parts = std::collections::BTreeMap<String, Vec<String>>;

pub fn build(target_dir: &Path, assets: &Path, is_release: bool) -> Result<Parts> {
    let profile = if is_release { "release" } else { "quick" };
    run(Command::new("cargo").args([
        "build",
        "--locked",
        "--package=shiftmeter-console",
        "--package=reader",
        "--target",
        TARGET,
        "--profile",
        profile,
    ]))?;
    let built = target_dir.join(TARGET).join(profile);

    let (whole, first_part) = (fs::read(built.join("shiftmeter-console.wasm"))?, built.join("shiftmeter.wasm"));
    let mut options = wasm_split_cli_support::Options::new(&whole);
    (options.output_dir, options.main_out_path) = (assets, &first_part);
    (options.main_module, options.link_name) = ("./shiftmeter.js", "./parts.js");
    let split = wasm_split_cli_support::transform(options).map_err(|error| anyhow!("splitting the wasm: {error:#}"))?;

    // The later parts find the first through the linker's exports.
    run(bindgen(&first_part, assets).args(["--keep-lld-exports", "--no-demangle"]))?;
    run(&mut bindgen(&built.join("reader.wasm"), assets))?;
    let modules = crate::files::with_extension(assets, &["wasm"])?;
    modules.par_iter().filter(|_| is_release).try_for_each(|module| {
        let features = ["--enable-bulk-memory", "--enable-nontrapping-float-to-int"];
        run(Command::new("wasm-opt")
            // A second pass takes off another hundredth.
            .args(["-Oz", "-Oz", "--strip-debug", "--strip-producers"])
            .args(features)
            .arg(module)
            .arg("-o")
            .arg(module))
    })?;
    Ok(split.prefetch_map.into_iter().collect())
}

fn bindgen(module: &Path, assets: &Path) -> Command {
    let mut command = Command::new("wasm-bindgen");
    command.args(["--target=web", "--no-typescript", "--out-dir"]).arg(assets).arg(module);
    command
}
