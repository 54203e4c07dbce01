//! Gathers the parts of many files into one snapshot, in which each object counts once.

use std::collections::BTreeSet;

use model::clock;
use model::meta::Meta;
use model::project::{Coverage, Project};
use model::quota::{Quota, QuotaCoverage};
use model::text::Text;
use wire::{Decode, DecodeError};

use crate::contents::{Entry, Problem, Snapshot};
use crate::header::{Collected, Header};
use crate::resource::{NAMESPACES, PODS, QUOTAS, Resource, filed_as};
use crate::{Part, Picks, Place};

pub struct Collector {
    files: Vec<File>,
    snapshot: Snapshot,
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
        Self { files: picks.read.into_iter().map(file).collect(), snapshot }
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
            Part::List(resource) => return file.resources.extend([resource.into()]),
            Part::Stray { line, reason } => return problem(Some(line), reason),
            Part::Failure { line, reason, resources } => {
                file.has_failed = true;
                file.resources.extend(resources.iter().map(|resource| filed_as(resource).into()));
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
        if !file.resources.contains(resource.as_str()) {
            file.resources.insert(resource.as_str().into());
        }
        let shelf = snapshot.objects.entry(filed.into()).or_default().entry(meta.namespace.clone()).or_default();
        if shelf.get(&meta.name).is_none_or(|known| !meta.is_older_than(&known.identity)) {
            shelf.insert(meta.name.clone(), Entry { identity: meta, content });
        }
    }

    /// Fails, with the problems, if the files hold nothing to show.
    pub fn finish(self) -> Result<Snapshot, Vec<Problem>> {
        let Self { files, mut snapshot } = self;
        files.iter().filter(|file| !file.has_header).for_each(|file| snapshot.account_for(file));
        snapshot.paths = files.iter().filter(|file| !file.has_failed).map(|file| file.path.clone()).collect();
        (snapshot.coverage, snapshot.quota_coverage) = snapshot.coverage();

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

    /// What the file shows to have been collected, or lost.
    fn account_for(&mut self, file: &File) {
        let (resources, namespace, is_list) = match &file.place {
            Place::Timestamp => return,
            Place::Loose => (file.resources.iter().collect(), Text::default(), true),
            Place::Inspected { resource, namespace, is_list } => (vec![resource], namespace.clone(), *is_list),
        };
        self.has_loose_files |= file.place == Place::Loose && !file.has_failed && !resources.is_empty();
        for resource in resources {
            let filed = filed_as(resource);
            // Applied quotas come project by project, and a loose file does not say for which.
            let is_partial = filed == NAMESPACES.name && !is_list || resource.starts_with("applied");
            match &*namespace {
                _ if file.has_failed => {
                    let scope = if filed == QUOTAS.name { Text::default() } else { namespace.clone() };
                    self.spoiled.insert((filed.into(), scope), format!("{} could not be read.", file.path));
                }
                "" if is_partial => self.collect(filed, Collected::Projects(BTreeSet::new())),
                "" => self.collect(filed, Collected::Everywhere),
                _ => self.collect(filed, Collected::Projects([namespace.clone()].into())),
            }
        }
    }

    fn take_header(&mut self, header: Header) {
        self.time = self.time.max(clock::parse(&header.time));
        // A list of the whole cluster is saved with a failure if some of its objects could not be read.
        let is_listed = |resource: &Text| {
            header.collected.contains_key(resource) && Resource::named(resource).is_some_and(|it| !it.is_namespaced)
        };
        let holes = header.failures.iter().filter(|(resource, _)| is_listed(resource));
        self.spoiled.extend(holes.map(|(resource, reason)| ((resource.clone(), Text::default()), reason.clone())));
        header.collected.into_iter().for_each(|(resource, collected)| self.collect(&resource, collected));
        let own = &mut self.header;
        (own.format, own.cluster, own.user) = (header.format, header.cluster, header.user);
        own.quota = header.quota.or(own.quota.take());
        own.not_installed.extend(header.not_installed);
        own.failures.extend(header.failures);
        own.changing.extend(header.changing);
        header.counts.into_iter().for_each(|(resource, counts)| own.counts.entry(resource).or_default().extend(counts));
        self.vouched_quotas.extend(own.quota.clone());
    }

    fn coverage(&self) -> (Coverage, QuotaCoverage) {
        let quotas = self.list::<Quota>(QUOTAS, "").unwrap_or_default().items;
        let projects =
            self.list::<Project>(NAMESPACES, "").ok().filter(|list| list.unreadable.is_empty()).map(|list| list.items);
        let covers = |collected: &Collected| {
            projects.as_ref().is_some_and(|all| all.iter().all(|each| collected.covers(&each.meta.name)))
        };
        let of_quotas = match self.header.collected.get(QUOTAS.name) {
            Some(Collected::Everywhere) | None => QuotaCoverage::Whole,
            Some(collected) if covers(collected) => QuotaCoverage::OverProjects,
            Some(_) => QuotaCoverage::Partial,
        };
        let Some(projects) = projects else { return (Coverage::Partial, of_quotas) };
        let is_vouched =
            !quotas.is_empty() && quotas.iter().all(|quota| self.vouched_quotas.contains(&quota.meta.name));
        // What a project admin can save lists the rows of projects that they cannot.
        let is_of_tenant = of_quotas != QuotaCoverage::Whole
            && !is_vouched
            && quotas.iter().any(|quota| quota.rows_beyond(&projects) > 0);
        let of_projects = match self.header.collected.get(NAMESPACES.name) {
            Some(Collected::Everywhere) if !is_of_tenant => Coverage::Whole,
            _ if is_vouched => Coverage::OfQuota,
            _ => Coverage::Partial,
        };
        (of_projects, of_quotas)
    }
}
