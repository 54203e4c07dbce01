//! Gathers the parts of many files into one snapshot, in which each object counts once.

use std::collections::{BTreeMap, BTreeSet};
use wire::Sample;

use model::meta::Meta;
use model::resource::{NAMESPACES, PODS, RESOURCES, Resource};
use model::text::Text;
use wire::{Decode, DecodeError};

use crate::contents::{Entry, Problem, Snapshot};
use crate::header::Header;
use crate::resource::{decode, filed_as};
use crate::{Part, Picks, Place};

pub struct Collector {
    files: Vec<File>,
    snapshot: Snapshot,
    /// Each way that a cluster was told apart, with what the first file to use that way says.
    clusters: BTreeMap<&'static str, (String, String)>,
    mismatch: Option<Problem>,
    /// By resource.
    samples: BTreeMap<String, Sample>,
}

#[derive(Default)]
pub(crate) struct File {
    pub path: String,
    pub place: Place,
    pub has_header: bool,
    pub has_failed: bool,
    /// What it has objects or lists of.
    pub resources: BTreeSet<Text>,
    /// The whole lists that it holds, each a resource and a namespace.
    pub lists: BTreeSet<(Text, Text)>,
    /// The lines of its documents that have no kind.
    kindless: Vec<usize>,
}

impl Collector {
    /// `paths` are those that `picks` was made from.
    pub fn new(paths: &[&str], picks: Picks) -> Self {
        let path = |at: usize| paths.get(at).copied().unwrap_or_default().to_owned();
        let problems =
            picks.refused.into_iter().map(|(at, reason)| Problem { path: path(at), line: None, reason }).collect();
        let files =
            picks.read.into_iter().map(|(at, place)| File { path: path(at), place, ..File::default() }).collect();
        let snapshot = Snapshot { problems, passed_over: picks.passed_over, ..Snapshot::default() };
        Self { files, snapshot, clusters: BTreeMap::new(), mismatch: None, samples: BTreeMap::new() }
    }

    /// `at` is the file's position among those picked to be read.
    pub fn add(&mut self, at: usize, part: Part) {
        let Some(file) = self.files.get_mut(at) else { return };
        let mut problem = |line, reason| self.snapshot.problems.push(Problem { path: file.path.clone(), line, reason });
        match part {
            Part::Object { resource, line, json } => {
                let json = json.get();
                let decoded = Resource::named(&resource).map(|resource| decode(resource, json)).transpose();
                let identity = match &decoded {
                    Ok(Some(object)) => identity(object.meta()),
                    _ => identity(&Meta::from_json(json.as_bytes()).unwrap_or_default()),
                };
                let sample = self.samples.entry(resource.clone()).or_insert_with(|| Sample::new(json));
                let content = decoded.map(|object| object.map(|object| (object, sample.pack(json))));
                self.shelve(&resource, line, Entry { identity, file: at, content });
            }
            Part::Unreadable { resource, line, namespace, name, reason } => {
                let identity = Meta { name: name.into(), namespace: namespace.into(), ..Meta::default() };
                self.shelve(&resource, line, Entry { identity, file: at, content: Err(DecodeError(reason)) });
            }
            Part::List { resource, namespace } => {
                file.resources.insert(resource.as_str().into());
                file.lists.insert((resource.into(), namespace.into()));
            }
            Part::Kindless { line } => file.kindless.push(line),
            Part::Manifest { .. } | Part::Sheet(_) => {}
            Part::Stray { line, reason } => problem(Some(line), reason),
            Part::Failure { line, reason, resources } => {
                problem(line, reason);
                file.has_failed = true;
                file.resources.extend(resources.iter().map(|resource| filed_as(resource).into()));
            }
            Part::Time(time) => self.snapshot.time = self.snapshot.time.max(Some(time)),
            Part::Header(header) => {
                file.has_header = true;
                self.identify_by_header(at, &header);
                self.snapshot.take_header(*header);
            }
        }
    }

    fn path(&self, at: usize) -> String {
        self.files.get(at).map(|file| file.path.clone()).unwrap_or_default()
    }

    /// The same cluster may be reached at two addresses, so its uid decides where the header has one.
    fn identify_by_header(&mut self, at: usize, header: &Header) {
        let (way, mark) = match header.cluster.rsplit_once(" uid ") {
            Some((start, uid)) if start.ends_with("kube-system") => ("kube-system uid", uid.trim_end_matches(')')),
            Some((_, uid)) => ("role uid", uid.trim_end_matches(')')),
            None => ("name", header.cluster.as_str()),
        };
        self.identify(way, mark, format!("{} is of {}", self.path(at), header.cluster));
    }

    fn identify(&mut self, way: &'static str, mark: &str, description: String) {
        if mark.is_empty() {
            return;
        }
        let (first_mark, first) = self.clusters.entry(way).or_insert_with(|| (mark.into(), description.clone()));
        if first_mark != mark {
            let reason =
                format!("The files are from two clusters: {first}, and {description}. Open one cluster’s at a time.");
            self.mismatch.get_or_insert(Problem { path: String::new(), line: None, reason });
        }
    }

    fn shelve(&mut self, resource: &str, line: usize, mut entry: Entry) {
        let (path, filed, Meta { name, namespace, uid, .. }) =
            (self.path(entry.file), filed_as(resource), entry.identity.clone());
        if filed == NAMESPACES.name && &*name == "kube-system" {
            self.identify("kube-system uid", &uid, format!("{path} has the kube-system uid {uid}"));
        }
        if let Some(file) = self.files.get_mut(entry.file).filter(|file| !file.resources.contains(resource)) {
            file.resources.insert(resource.into());
        }
        let shelf = self.snapshot.objects.entry(filed.into()).or_default().entry(namespace).or_default();
        // Manifests have no version to tell which of two definitions is the later.
        let is_rival = |known: &&Entry| known.is_manifest() && entry.is_manifest() && known.json() != entry.json();
        if let Some(rival) =
            shelf.get(&name).map(Box::as_ref).filter(is_rival).and_then(|known| self.files.get(known.file))
        {
            let cure = "If one is a patch, open the output of oc kustomize instead.";
            entry.content = Err(DecodeError(format!("It is defined twice, in {} and in {path}. {cure}", rival.path)));
        }
        if let Err(reason) = &entry.content {
            self.snapshot.problems.push(Problem {
                path,
                line: Some(line),
                reason: format!("{name} in {resource}: {reason}"),
            });
        }
        if shelf.get(&name).is_none_or(|known| !entry.identity.is_older_than(&known.identity)) {
            shelf.insert(name, entry.into());
        }
    }

    /// Fails, with the problems, if the files hold nothing to show or do not belong together.
    pub fn finish(self) -> Result<Snapshot, Vec<Problem>> {
        let Self { files, mut snapshot, mismatch, .. } = self;
        if let Some(mismatch) = mismatch {
            return Err(vec![mismatch]);
        }
        snapshot.work_out_coverage(&files);
        let mut shown = RESOURCES.iter().filter(|each| !(each.is_namespaced || each.is_auxiliary()) || **each == PODS);
        let has_something = shown.any(|each| snapshot.header.collected.contains_key(each.name));
        for file in &files {
            if has_something && file.resources.is_empty() && !file.kindless.is_empty() {
                snapshot.without_objects.push(file.path.clone());
                continue;
            }
            let reason = "This has no kind, so it is no Kubernetes object.";
            let stray = |line: &usize| Problem { path: file.path.clone(), line: Some(*line), reason: reason.into() };
            snapshot.problems.extend(file.kindless.iter().map(stray));
            snapshot.paths.extend((!file.has_failed).then(|| file.path.clone()));
        }
        if has_something {
            return Ok(snapshot);
        }
        if snapshot.problems.is_empty() {
            let path = files.first().filter(|_| files.len() == 1).map(|only| only.path.clone()).unwrap_or_default();
            let reason = "There are no nodes, projects, cluster quotas or pods here.".into();
            snapshot.problems.push(Problem { path, line: None, reason });
        }
        Err(snapshot.problems)
    }
}

fn identity(meta: &Meta) -> Meta {
    let (name, namespace) = (meta.name.clone(), meta.namespace.clone());
    Meta { name, namespace, uid: meta.uid.clone(), resource_version: meta.resource_version.clone(), ..Meta::default() }
}
