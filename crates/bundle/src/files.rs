//! Hashes and compresses the assets.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

pub fn with_extension(folder: &Path, wanted: &[&str]) -> Result<Vec<PathBuf>> {
    Ok(sorted_entries(folder)?
        .into_iter()
        .filter(|path| wanted.iter().any(|each| path.extension() == Some(each.as_ref())))
        .collect())
}

pub fn fingerprint(assets: &Path) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    for path in sorted_entries(assets)? {
        fs::read(path)?.hash(&mut hasher);
    }
    Ok(hasher.finish())
}

/// Writes a Brotli and a gzip copy beside each file that gains from it.
pub fn compress(assets: &Path) -> Result<()> {
    with_extension(assets, &["css", "js", "json", "wasm"])?.par_iter().try_for_each(|path| {
        let (content, copy) = (fs::read(path)?, |extension| File::create(path.with_added_extension(extension)));
        let options = zopfli::Options { iteration_count: NonZero::<u64>::MIN, ..Default::default() };
        zopfli::compress(options, zopfli::Format::Gzip, content.as_slice(), copy("gz")?)?;
        brotli::BrotliCompress(&mut content.as_slice(), &mut copy("br")?, &Default::default())?;
        Ok(())
    })
}
