//! Gathers the parts of many files into one snapshot, in which each object counts once.

use std::collections::BTreeSet;

use model::clock;
use model::meta::Meta;
use model::project::{Coverage, Project};
use model::quota::Quota;
use model::text::Text;
use wire::{Decode, DecodeError};

use crate::contents::{Entry, Problem, Snapshot};
use crate::header::{Collected, Header};
use crate::resource::{NAMESPACES, PODS, QUOTAS, Resource, filed_as};
use crate::{Part, Picks, Place};

pub struct Collector {
    files: Vec<File>,
    snapshot: Snapshot,
    /// Whether a file had Namespaces or ClusterResourceQuotas proper, which no project admin can list.
    is_from_cluster_reader: bool,
}

struct File {
    path: String,
    place: Place,
    has_header: bool,
    has_failed: bool,
    /// What it has objects or lists of.
    resources: BTreeSet<Text>,
}

impl Collector {
    /// `paths` are those that `picks` was made from.
    pub fn new(paths: &[&str], picks: Picks) -> Self {
        let path = |at: usize| paths.get(at).copied().unwrap_or_default().to_owned();
        let problems =
            picks.refused.into_iter().map(|(at, reason)| Problem { path: path(at), line: None, reason }).collect();
        let file = |(at, place)| File {
            path: path(at),
            place,
            has_header: false,
            has_failed: false,
            resources: BTreeSet::new(),
        };
        let snapshot = Snapshot { problems, passed_over: picks.passed_over, ..Snapshot::default() };
        Self { files: picks.read.into_iter().map(file).collect(), snapshot, is_from_cluster_reader: false }
    }

    /// `at` is the file's position among those picked to be read.
    pub fn add(&mut self, at: usize, part: Part) {
        let Some(file) = self.files.get_mut(at) else { return };
        let snapshot = &mut self.snapshot;
        let mut problem = |line, reason| snapshot.problems.push(Problem { path: file.path.clone(), line, reason });
        let (resource, line, meta, content) = match part {
            Part::Object { resource, line, json } => {
                let json = Box::<str>::from(json);
                let decoded = Resource::named(&resource).map(|resource| (resource.decode)(json.as_bytes())).transpose();
                let meta = match &decoded {
                    Ok(Some(object)) => identity(object.meta()),
                    _ => Meta::from_json(json.as_bytes()).unwrap_or_default(),
                };
                (resource, line, meta, decoded.map(|object| object.map(|object| (object, json))))
            }
            Part::Unreadable { resource, line, namespace, name, reason } => (
                resource,
                line,
                Meta { name: name.into(), namespace: namespace.into(), ..Meta::default() },
                Err(DecodeError(reason)),
            ),
            Part::List(resource) => return file.resources.extend([filed_as(&resource).into()]),
            Part::Stray { line, reason } => return problem(Some(line), reason),
            Part::Failure { line, reason } => {
                file.has_failed = true;
                return problem(line, reason);
            }
            Part::Time(time) => return snapshot.time = snapshot.time.max(Some(time)),
            Part::Header(header) => {
                file.has_header = true;
                return snapshot.take_header(*header);
            }
        };
        if let Err(reason) = &content {
            problem(Some(line), format!("{} in {resource}: {reason}", meta.name));
        }
        let filed = filed_as(&resource);
        self.is_from_cluster_reader |=
            resource.as_str() == NAMESPACES.name || filed == QUOTAS.name && !resource.starts_with("applied");
        if !file.resources.contains(filed) {
            file.resources.insert(filed.into());
        }
        let shelf = snapshot.objects.entry(filed.into()).or_default().entry(meta.namespace.clone()).or_default();
        if shelf.get(&meta.name).is_none_or(|known| !meta.is_older_than(&known.identity)) {
            shelf.insert(meta.name.clone(), Entry { identity: meta, content });
        }
    }

    /// Fails, with the problems, if the files hold nothing to show.
    pub fn finish(self) -> Result<Snapshot, Vec<Problem>> {
        let Self { files, mut snapshot, is_from_cluster_reader } = self;
        for file in files.iter().filter(|file| !file.has_header) {
            let (resource, collected) = match &file.place {
                Place::Timestamp => continue,
                Place::Loose => {
                    snapshot.has_loose_files |= !file.resources.is_empty();
                    file.resources.iter().for_each(|resource| snapshot.collect(resource, Collected::Everywhere));
                    continue;
                }
                Place::Inspected { resource, namespace, .. } if file.has_failed => {
                    snapshot.spoiled.insert((filed_as(resource).into(), namespace.clone()));
                    continue;
                }
                Place::Inspected { resource, namespace, is_list } => (filed_as(resource), (namespace, is_list)),
            };
            snapshot.collect(
                resource,
                match collected {
                    (_, false) if resource == NAMESPACES.name => Collected::Projects(BTreeSet::new()),
                    (namespace, _) if namespace.is_empty() || resource == QUOTAS.name => Collected::Everywhere,
                    (namespace, _) => Collected::Projects([namespace.clone()].into()),
                },
            );
        }
        snapshot.paths = files.iter().filter(|file| !file.has_failed).map(|file| file.path.clone()).collect();
        snapshot.coverage = snapshot.coverage(is_from_cluster_reader);

        let mut shown = crate::resource::ALL.into_iter().filter(|each| !each.is_namespaced || each.name == PODS.name);
        if shown.any(|each| snapshot.header.collected.contains_key(each.name)) {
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
    Meta {
        name: meta.name.clone(),
        namespace: meta.namespace.clone(),
        resource_version: meta.resource_version.clone(),
        ..Meta::default()
    }
}

impl Snapshot {
    fn collect(&mut self, resource: &str, more: Collected) {
        self.header.collected.entry(resource.into()).or_insert(Collected::Projects(BTreeSet::new())).widen(more);
    }

    fn take_header(&mut self, header: Header) {
        self.time = self.time.max(clock::parse(&header.time));
        header.collected.into_iter().for_each(|(resource, collected)| self.collect(&resource, collected));
        let own = &mut self.header;
        (own.cluster, own.user) = (header.cluster, header.user);
        own.quota = header.quota.or(own.quota.take());
        own.not_installed.extend(header.not_installed);
        own.failures.extend(header.failures);
        own.changing.extend(header.changing);
        header.counts.into_iter().for_each(|(resource, counts)| own.counts.entry(resource).or_default().extend(counts));
        self.vouched_quotas.extend(own.quota.clone());
    }

    fn coverage(&self, is_from_cluster_reader: bool) -> Coverage {
        let (projects, quotas) = (self.list::<Project>(NAMESPACES, ""), self.list::<Quota>(QUOTAS, ""));
        let Ok(projects) = projects else { return Coverage::Partial };
        let quotas = quotas.map(|list| list.items).unwrap_or_default();
        // What a project admin can save lists the rows of projects that they cannot.
        let is_of_tenant = !is_from_cluster_reader && quotas.iter().any(|quota| quota.rows_beyond(&projects.items) > 0);
        match self.header.collected.get(NAMESPACES.name) {
            _ if !projects.unreadable.is_empty() || is_of_tenant => Coverage::Partial,
            Some(Collected::Everywhere) => Coverage::Whole,
            _ if !quotas.is_empty() && quotas.iter().all(|quota| self.vouched_quotas.contains(&quota.meta.name)) => {
                Coverage::OfQuota
            }
            _ => Coverage::Partial,
        }
    }
}
