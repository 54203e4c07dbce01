//! Which files to read, by path and size alone. Most of a must-gather is logs.

use model::resource::Resource;
use model::text::{Text, count};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

const MEBIBYTE: u64 = 1 << 20;
pub const FILE_LIMIT: u64 = 1024 * MEBIBYTE;
const TOTAL_LIMIT: u64 = 4096 * MEBIBYTE;
const IMPORT_LIMIT: u64 = 64 * MEBIBYTE;
const ARCHIVES: [&str; 9] = ["zip", "tar", "gz", "tgz", "bz2", "xz", "zst", "7z", "rar"];
const DATA: [&str; 5] = ["json", "yaml", "yml", "jsonl", "ndjson"];

pub const UNPACK_FIRST: &str = "It is an archive. Unpack it first, and open the folder.";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Place {
    #[default]
    Loose,
    /// In the layout of `oc adm inspect`. The namespace is empty for a cluster-scoped resource.
    Inspected {
        resource: Text,
        namespace: Text,
        /// Whether this file, with those beside it, holds every object of the resource there.
        is_whole: bool,
    },
    Timestamp,
    /// To be imported: a sheet or manifests, or if that is not known, whichever it looks like.
    Import {
        is_sheet: Option<bool>,
    },
}

impl Place {
    /// That of the file's folder, for objects that name none.
    pub fn namespace(&self) -> &str {
        if let Self::Inspected { namespace, .. } = self { namespace } else { "" }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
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

/// Only the must-gather script writes these, and it takes every node. `oc adm inspect` takes what it is asked for.
const MUST_GATHER_MARKS: [&str; 4] = ["/host_service_logs/", "/etcd_info/", "/must-gather.logs", "/gather.logs"];

/// Whether the path can only be from `oc adm inspect`. A Git repository may well have a folder `namespaces` too.
fn shows_layout(path: &str) -> bool {
    matches!(
        path.split('/').collect::<Vec<_>>().as_slice(),
        [.., "cluster-scoped-resources", _, _]
            | [.., "cluster-scoped-resources", _, _, _]
            | [.., "namespaces", _, "core", _]
            | [.., "namespaces", _, "core" | "pods", _, _]
    ) && !path.ends_with("/kustomization.yaml")
}

/// None outside the layout, and Some(None) for a file in it that is of no use.
fn inspected(path: &str, is_must_gather: bool, pod_lists: &FxHashSet<&str>) -> Option<Option<Place>> {
    let place = |group: &str, plural: &str, namespace: &str, is_whole| {
        let resource = if group == "core" { plural.to_owned() } else { format!("{plural}.{group}") };
        let is_counted = !namespace.is_empty() && plural != "events";
        let place = Place::Inspected { resource: resource.as_str().into(), namespace: namespace.into(), is_whole };
        (is_counted || Resource::named(&resource).is_some()).then_some(place)
    };
    Some(match path.strip_suffix(".yaml")?.split('/').collect::<Vec<_>>().as_slice() {
        [.., "cluster-scoped-resources", group, plural] => place(group, plural, "", true),
        [.., "cluster-scoped-resources", group, plural, _] => {
            place(group, plural, "", is_must_gather && *plural == "nodes")
        }
        [.., "namespaces", namespace, name] if namespace == name => place("core", "namespaces", "", false),
        // `pods/POD/POD.yaml` repeats `core/pods.yaml`, where that is there.
        [.., "namespaces", namespace, "pods", _, _] => {
            place("core", "pods", namespace, false).filter(|_| !pod_lists.contains(namespace))
        }
        [.., "namespaces", namespace, group, plural] => place(group, plural, namespace, true),
        [.., "namespaces", namespace, group, plural, _] => place(group, plural, namespace, false),
        _ => return None,
    })
}

/// Takes each file's path and size. A path holds a `/` if the file came as part of a folder.
pub fn pick(files: &[(String, u64)]) -> Result<Picks, String> {
    let paths = || files.iter().map(|(path, _)| path.as_str());
    let has_layout = paths().any(shows_layout);
    let is_insights = |path: &str| {
        path.ends_with("insights-operator/gathers.json") || path.contains("config/node/") && path.ends_with(".json")
    };
    if !has_layout && paths().any(is_insights) {
        return Err("This is an Insights archive, which holds no quotas and no tenants’ projects. Use the oc get command on the Snapshot page.".into());
    }
    let is_must_gather = paths().any(|path| MUST_GATHER_MARKS.iter().any(|mark| path.contains(mark)));
    let pod_lists = paths().filter_map(|path| path.strip_suffix("/core/pods.yaml")?.rsplit('/').next()).collect();
    let (mut picks, mut total) = (Picks::default(), 0);
    for (at, (path, size)) in files.iter().enumerate() {
        let (extension, is_chosen) = (extension(path), !path.contains('/'));
        // macOS puts a `._NAME` beside each file of an archive.
        let name = path.rsplit('/').next().unwrap_or_default();
        let place = match has_layout.then(|| inspected(path, is_must_gather, &pod_lists)).flatten() {
            _ if name.starts_with("._") => None,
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

/// Every file that was chosen by itself, and the sheets and manifests of a folder.
pub fn pick_for_import(files: &[(String, u64)]) -> Result<Picks, String> {
    let (mut picks, mut total) = (Picks::default(), 0);
    for (at, (path, size)) in files.iter().enumerate() {
        let is_sheet = match extension(path).as_str() {
            "csv" | "tsv" => Some(true),
            "yaml" | "yml" | "json" => Some(false),
            _ => None,
        };
        // The first part is the chosen folder, whose own name may start with a dot.
        let is_hidden = path.split('/').skip(1).any(|part| part.starts_with('.'));
        if path.contains('/') && (is_hidden || is_sheet.is_none()) {
            picks.passed_over += 1;
        } else {
            total += size;
            picks.read.push((at, Place::Import { is_sheet }));
        }
    }
    if total > IMPORT_LIMIT { Err(too_much("The files to import have", total, IMPORT_LIMIT)) } else { Ok(picks) }
}

fn too_much(subject: &str, size: u64, limit: u64) -> String {
    let mebibytes = |bytes: u64| count(bytes.div_ceil(MEBIBYTE) as usize);
    format!(
        "{subject} {} MiB, and the limit is {} MiB. Take fewer kinds or projects at a time.",
        mebibytes(size),
        mebibytes(limit)
    )
}
