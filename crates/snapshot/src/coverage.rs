//! What the files vouch for. Only a list says that there are no other objects; a file of one object never does.

use std::sync::Arc;
use wire::Sample;

use model::meta::{DynObject, Meta};
use model::project::{Coverage, Project};
use model::quota::{Quota, QuotaCoverage};
use model::resource::{NAMESPACES, PODS, QUOTAS, Resource};
use model::text::Text;
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::Place;
use crate::collector::File;
use crate::contents::{Entry, Snapshot};
use crate::header::{Collected, Header};
use crate::resource::filed_as;

impl Snapshot {
    /// Notes a whole list: of one namespace, or if that is empty, of the cluster.
    fn collect_list(&mut self, resource: &str, namespace: &Text) {
        let extent =
            if namespace.is_empty() { Collected::Everywhere } else { Collected::Projects([namespace.clone()].into()) };
        self.collect(resource, extent);
    }

    fn collect(&mut self, resource: &str, more: Collected) {
        self.header.collected.entry(resource.into()).or_insert(Collected::NOWHERE).widen(more);
    }

    /// What the file shows to have been collected, or lost.
    fn account_for(&mut self, file: &File) {
        let (resources, namespace, lists): (Vec<&Text>, Text, Vec<(&Text, &Text)>) = match &file.place {
            Place::Timestamp | Place::Import { .. } => return,
            Place::Loose => {
                (file.resources.iter().collect(), Text::default(), file.lists.iter().map(|(a, b)| (a, b)).collect())
            }
            Place::Inspected { resource, namespace, is_whole } => {
                (vec![resource], namespace.clone(), is_whole.then_some((resource, namespace)).into_iter().collect())
            }
        };
        for resource in resources {
            let filed = filed_as(resource);
            self.has_applied_quotas |= resource.starts_with("applied");
            if file.has_failed {
                let scope = if filed == QUOTAS.name { Text::default() } else { namespace.clone() };
                self.spoiled.insert((filed.into(), scope), format!("{} could not be read.", file.path));
            } else {
                self.collect(filed, Collected::NOWHERE);
            }
        }
        // Applied quotas come project by project, and a loose file does not say for which.
        let says_where =
            |(resource, namespace): &(&Text, &Text)| !resource.starts_with("applied") || !namespace.is_empty();
        for (resource, namespace) in lists.into_iter().filter(|list| !file.has_failed && says_where(list)) {
            self.has_loose_lists |= file.place == Place::Loose;
            self.collect_list(filed_as(resource), namespace);
        }
    }

    pub(crate) fn take_header(&mut self, header: Header) {
        self.time = self.time.max(model::clock::parse(&header.time));
        self.has_applied_quotas |= matches!(header.collected.get(QUOTAS.name), Some(Collected::Projects(_)));
        // A list of the whole cluster is saved with a failure if some of its objects could not be read.
        let is_listed = |resource: &Text| {
            header.collected.contains_key(resource) && Resource::named(resource).is_some_and(|it| !it.is_namespaced)
        };
        let holes = header.failures.iter().filter(|(resource, _)| is_listed(resource));
        self.spoiled.extend(holes.map(|(resource, reason)| ((resource.clone(), Text::default()), reason.clone())));
        header.collected.into_iter().for_each(|(resource, collected)| self.collect(&resource, collected));

        if !header.time.is_empty() {
            self.oldest_format = Some(self.oldest_format.map_or(header.format, |oldest| oldest.min(header.format)));
        }
        let own = &mut self.header;
        // The command for counts writes a header that says only what was collected.
        if !header.time.is_empty() {
            (own.format, own.cluster, own.user) = (header.format, header.cluster, header.user);
        }
        own.quota = header.quota.or(own.quota.take());
        own.not_installed.extend(header.not_installed);
        own.failures.extend(header.failures);
        own.changing.extend(header.changing);
        header.counts.into_iter().for_each(|(resource, counts)| own.counts.entry(resource).or_default().extend(counts));
        self.vouched_quotas.extend(own.quota.clone());
    }

    pub(crate) fn work_out_coverage(&mut self, files: &[File]) {
        files.iter().filter(|file| !file.has_header).for_each(|file| self.account_for(file));
        (self.coverage, self.quota_coverage) = self.coverage();
        if self.coverage == Coverage::Partial {
            self.add_placeholders();
        }
    }

    /// A project whose pods are here is listed, even if its own file is not.
    fn add_placeholders(&mut self) {
        let names: Vec<Text> = self.objects.get(PODS.name).into_iter().flat_map(FxHashMap::keys).cloned().collect();
        for name in names {
            self.collect(NAMESPACES.name, Collected::NOWHERE);
            let identity = Meta { name: name.clone(), is_placeholder: true, ..Meta::default() };
            let project: DynObject = Arc::new(Project { meta: identity.clone(), ..Project::default() });
            let content =
                Ok(Some((project, Sample::default().pack(&json!({ "metadata": { "name": name } }).to_string()))));
            let shelf = self.objects.entry(NAMESPACES.name.into()).or_default().entry(Text::default()).or_default();
            shelf.entry(name).or_insert(Entry { identity, file: 0, content }.into());
        }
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
        let is_of_tenant =
            self.has_applied_quotas && !is_vouched && quotas.iter().any(|quota| quota.rows_beyond(&projects) > 0);
        let of_projects = match self.header.collected.get(NAMESPACES.name) {
            Some(Collected::Everywhere) if !is_of_tenant => Coverage::Whole,
            _ if is_vouched => Coverage::OfQuota,
            _ => Coverage::Partial,
        };
        (of_projects, of_quotas)
    }
}
