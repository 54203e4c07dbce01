//! The files that are copied, joined and compressed.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use rayon::prelude::*;

/// Hosts edit the one. The other must be there to tell that an upgrade has taken the assets away.
pub const BESIDE_PAGE: [&str; 2] = ["config.json", "boot.js"];

pub fn renew(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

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

/// The files in it, and in its folders, all into one folder.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for path in sorted_entries(from)? {
        match path.file_name() {
            _ if path.is_dir() => copy_folder(&path, to)?,
            Some(name) if !BESIDE_PAGE.iter().any(|each| name == *each) => _ = fs::copy(&path, to.join(name))?,
            _ => {}
        }
    }
    Ok(())
}

pub fn gather(assets: &Path) -> Result<()> {
    // In order of name, and later ones override earlier ones.
    let styles: Result<String, _> =
        with_extension("style".as_ref(), &["css"])?.iter().map(fs::read_to_string).collect();
    fs::write(assets.join("style.css"), styles?)?;
    copy_folder("public".as_ref(), assets)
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
        let mut gzip = GzEncoder::new(copy("gz")?, Compression::best());
        gzip.write_all(&content)?;
        gzip.finish()?;
        brotli::BrotliCompress(&mut content.as_slice(), &mut copy("br")?, &Default::default())?;
        Ok(())
    })
}
