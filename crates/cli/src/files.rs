//! Files and folders, read by the console's own reader and within its limits.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use snapshot::{Collector, FILE_LIMIT, Part, Picks, Problem, Snapshot, pick, pick_for_import};
use walkdir::WalkDir;

use crate::terminal::{progress, remark};

struct Offer {
    path: PathBuf,
    /// As a browser would name it: with a `/` only if it came as part of a folder.
    name: String,
    size: u64,
    /// A pipe has no size until it is read.
    piped: Option<Vec<u8>>,
}

fn piped(path: &Path, pipe: impl Read) -> Result<Offer> {
    let mut bytes = Vec::new();
    pipe.take(FILE_LIMIT + 1).read_to_end(&mut bytes)?;
    Ok(Offer { path: path.into(), name: last_part(path), size: bytes.len() as u64, piped: Some(bytes) })
}

fn last_part(path: &Path) -> String {
    path.file_name().map_or(".".into(), |name| name.to_string_lossy().into())
}

fn offers_at(root: &Path) -> Result<Vec<Offer>> {
    if root == Path::new("-") {
        return Ok(vec![piped(Path::new("standard input"), std::io::stdin())?]);
    }
    let metadata = root.metadata()?;
    if !metadata.is_file() && !metadata.is_dir() {
        return Ok(vec![piped(root, File::open(root)?)?]);
    }
    let mut offers = Vec::new();
    for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| anyhow!("{error}"))?;
        if entry.file_type().is_file() {
            let inside = entry.path().strip_prefix(root)?.iter().map(|part| part.to_string_lossy());
            let name = inside.fold(last_part(root), |name, part| name + "/" + &part);
            offers.push(Offer { name, size: entry.metadata()?.len(), path: entry.into_path(), piped: None });
        }
    }
    Ok(offers)
}

type Pick = fn(&[(String, u64)]) -> Result<Picks, String>;

/// The files at these paths, and those of them that `pick` wants read.
fn gather(paths: &[PathBuf], pick: Pick) -> Result<(Vec<Offer>, Picks)> {
    let mut offers = Vec::new();
    for path in paths {
        offers.extend(offers_at(path).with_context(|| path.display().to_string())?);
    }
    let sizes: Vec<_> = offers.iter().map(|offer| (offer.name.clone(), offer.size)).collect();
    Ok((offers, pick(&sizes).map_err(anyhow::Error::msg)?))
}

/// `on_part` is told the file's position among the picks.
fn read(offers: &[Offer], picks: &Picks, mut on_part: impl FnMut(usize, Part)) -> Result<()> {
    let picked = picks.read.iter().filter_map(|(at, place)| Some((offers.get(*at)?, place)));
    for (at, (offer, place)) in picked.enumerate() {
        progress(&format!("Reading file {} of {}…", at + 1, picks.read.len()));
        let on_part = &mut |part| on_part(at, part);
        match &offer.piped {
            Some(bytes) => snapshot::read(Cursor::new(bytes), place, on_part),
            None => File::open(&offer.path).and_then(|file| snapshot::read(file, place, on_part)),
        }
        .with_context(|| offer.path.display().to_string())?;
    }
    Ok(())
}

fn in_words(Problem { path, line, reason }: &Problem) -> String {
    let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
    if path.is_empty() { reason.clone() } else { format!("{path}{line}: {reason}") }
}

pub fn snapshot(paths: &[PathBuf]) -> Result<Snapshot> {
    let (offers, picks) = gather(paths, pick)?;
    let mut collector =
        Collector::new(&offers.iter().map(|offer| offer.name.as_str()).collect::<Vec<_>>(), picks.clone());
    read(&offers, &picks, |at, part| collector.add(at, part))?;
    let snapshot = collector.finish().map_err(|all| anyhow!(all.first().map(in_words).unwrap_or_default()))?;
    snapshot.problems.iter().for_each(|problem| remark(&format!("skipped: {}", in_words(problem))));
    Ok(snapshot)
}

pub fn to_import(paths: &[PathBuf]) -> Result<Vec<import::File>> {
    let (offers, picks) = gather(paths, pick_for_import)?;
    let file = |(at, _): &(usize, _)| Some(import::File::new(offers.get(*at)?.path.to_string_lossy()));
    let mut files: Vec<import::File> = picks.read.iter().filter_map(file).collect();
    ensure!(!files.is_empty(), import::NO_FILES);
    read(&offers, &picks, |at, part| _ = files.get_mut(at).map(|file| file.add(part)))?;
    Ok(files)
}
