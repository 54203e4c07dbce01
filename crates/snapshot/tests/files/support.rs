use std::path::Path;
use std::sync::Arc;

use model::audit::{Depth, Evidence};
use model::project::Project;
use model::quota::Quota;
use model::resource::{NAMESPACES, QUOTAS};
use model::usage::Needs;
use snapshot::{Collector, Problem, Snapshot};

pub fn open<B: AsRef<[u8]>>(files: &[(impl AsRef<str>, B)]) -> Result<Snapshot, Vec<Problem>> {
    let offers: Vec<_> =
        files.iter().map(|(path, bytes)| (path.as_ref().to_owned(), bytes.as_ref().len() as u64)).collect();
    let picks = snapshot::pick(&offers).map_err(|reason| vec![Problem { path: String::new(), line: None, reason }])?;
    let to_read = picks.read.clone();
    let mut collector = Collector::new(&files.iter().map(|(path, _)| path.as_ref()).collect::<Vec<_>>(), picks);
    for (at, (offered, place)) in to_read.into_iter().enumerate() {
        let crossed = |part| serde_json::from_str(&serde_json::to_string(&part).unwrap()).unwrap();
        let file = std::io::Cursor::new(files[offered].1.as_ref());
        snapshot::read(file, &place, &mut |part| collector.add(at, crossed(part))).unwrap();
    }
    collector.finish()
}

/// A file or a folder in `tests/files`.
pub fn open_sample(name: &str) -> Result<Snapshot, Vec<Problem>> {
    fn gather(path: &Path, name: String) -> Vec<(String, Vec<u8>)> {
        let Ok(entries) = path.read_dir() else { return vec![(name, std::fs::read(path).unwrap())] };
        entries
            .map(Result::unwrap)
            .flat_map(|entry| gather(&entry.path(), format!("{name}/{}", entry.file_name().display())))
            .collect()
    }
    let mut files = gather(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/files").join(name), name.into());
    files.sort();
    open(&files)
}

/// Each quota, with the number of its findings and of its unchecked parts.
pub fn audit(snapshot: &Snapshot) -> Vec<(String, usize, usize)> {
    let projects = snapshot.list::<Project>(NAMESPACES, "").unwrap_or_default().items;
    let audit = |quota: &Arc<Quota>| {
        let (members, mut needs, depth) = (quota.members(&projects), Needs::new(), Depth::Full);
        model::audit::add_needs(&mut needs, quota, &members, depth);
        let (only_seen, inventory) = (snapshot.coverage.only_seen(&projects), &snapshot.inventory(&needs));
        let mut report =
            Evidence { quota, members: &members, only_seen, inventory, depth, now: snapshot.time.unwrap_or(0) }.audit();
        snapshot.withhold_unsupported(&mut report);
        (quota.meta.name.to_string(), report.findings.len(), report.unchecked.len())
    };
    snapshot.list::<Quota>(QUOTAS, "").unwrap_or_default().items.iter().map(audit).collect()
}
