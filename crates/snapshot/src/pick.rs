//! Which files to read, by path and size alone. Most of a must-gather is logs.

use model::text::{Text, count};
use serde::{Deserialize, Serialize};

use crate::resource::Resource;

const MEBIBYTE: u64 = 1 << 20;
const FILE_LIMIT: u64 = 1024 * MEBIBYTE;
const TOTAL_LIMIT: u64 = 4096 * MEBIBYTE;
const ARCHIVES: [&str; 9] = ["zip", "tar", "gz", "tgz", "bz2", "xz", "zst", "7z", "rar"];
const DATA: [&str; 5] = ["json", "yaml", "yml", "jsonl", "ndjson"];

pub const UNPACK_FIRST: &str = "It is an archive. Unpack it first, and open the folder.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Place {
    Loose,
    /// In the layout of `oc adm inspect`. The namespace is empty for a cluster-scoped resource.
    Inspected {
        resource: Text,
        namespace: Text,
        is_list: bool,
    },
    Timestamp,
}

#[derive(Debug, Default, PartialEq)]
pub struct Picks {
    /// Positions among the files that were offered.
    pub read: Vec<(usize, Place)>,
    pub refused: Vec<(usize, String)>,
    /// Logs, and kinds that the console has no use for.
    pub passed_over: usize,
}

fn extension(path: &str) -> String {
    path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

/// None outside the layout, and Some(None) for a file in it that is of no use.
fn inspected(path: &str) -> Option<Option<Place>> {
    let place = |group: &str, plural: &str, namespace: &str, is_list| {
        let resource = if group == "core" { plural.to_owned() } else { format!("{plural}.{group}") };
        // Nothing counts events, and `pods/POD/POD.yaml` repeats `core/pods.yaml`.
        let is_counted = !namespace.is_empty() && plural != "events" && group != "pods";
        (is_counted || Resource::named(&resource).is_some()).then(|| Place::Inspected {
            resource: resource.into(),
            namespace: namespace.into(),
            is_list,
        })
    };
    Some(match path.strip_suffix(".yaml")?.split('/').collect::<Vec<_>>().as_slice() {
        [.., "cluster-scoped-resources", group, plural] => place(group, plural, "", true),
        [.., "cluster-scoped-resources", group, plural, _] => place(group, plural, "", false),
        [.., "namespaces", namespace, name] if namespace == name => place("core", "namespaces", "", false),
        [.., "namespaces", namespace, group, plural] => place(group, plural, namespace, true),
        [.., "namespaces", namespace, group, plural, _] => place(group, plural, namespace, false),
        _ => return None,
    })
}

/// Takes each file's path and size. A path holds a `/` if the file came as part of a folder.
pub fn pick(files: &[(String, u64)]) -> Result<Picks, String> {
    let has_layout = files.iter().any(|(path, _)| inspected(path).is_some());
    let (mut picks, mut total) = (Picks::default(), 0);
    for (at, (path, size)) in files.iter().enumerate() {
        let (extension, is_chosen) = (extension(path), !path.contains('/'));
        // macOS puts a `._NAME` beside each file of an archive.
        let is_hidden = path.rsplit('/').next().is_some_and(|name| name.starts_with("._"));
        let place = match inspected(path) {
            _ if is_hidden => None,
            Some(place) => place,
            None if has_layout && path.ends_with("/timestamp") => Some(Place::Timestamp),
            None if has_layout && !is_chosen => None,
            None if ARCHIVES.contains(&extension.as_str()) => {
                picks.refused.push((at, UNPACK_FIRST.into()));
                continue;
            }
            None => (is_chosen || DATA.contains(&extension.as_str())).then_some(Place::Loose),
        };
        match place {
            Some(_) if *size > FILE_LIMIT => picks.refused.push((at, too_much("It has", *size, FILE_LIMIT))),
            Some(place) => {
                total += size;
                picks.read.push((at, place));
            }
            None => picks.passed_over += 1,
        }
    }
    if total > TOTAL_LIMIT { Err(too_much("The files to read have", total, TOTAL_LIMIT)) } else { Ok(picks) }
}

fn too_much(subject: &str, size: u64, limit: u64) -> String {
    let mebibytes = |bytes: u64| count(bytes.div_ceil(MEBIBYTE) as usize);
    format!(
        "{subject} {} MiB, and the limit is {} MiB. Collect fewer kinds or projects at a time.",
        mebibytes(size),
        mebibytes(limit)
    )
}
