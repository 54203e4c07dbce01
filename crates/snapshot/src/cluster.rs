//! A snapshot as the model's view of a whole cluster, for those who have no store to put it in.

use std::sync::Arc;

use model::footprint::{self, Footprints};
use model::gap::Gap;
use model::impact::Cluster;
use model::meta::FromDyn;
use model::object::Kind;
use model::text::Text;
use wire::List;

use crate::Snapshot;

/// Notes in `cluster` what the list lacks, and returns it if it may be used.
pub fn take_list<T: FromDyn>(
    cluster: &mut Cluster,
    kind: Kind,
    (list, gap): (List, Option<Gap>),
) -> Option<Arc<Vec<Arc<T>>>> {
    if kind == Kind::Quota {
        cluster.unreadable_quotas =
            list.unreadable.iter().map(|each| (each.name.clone(), each.reason.0.clone())).collect();
    }
    let hole = list.hole(kind.resource());
    cluster.take_list(kind, gap, hole).then(|| list.typed().items.into())
}

impl Snapshot {
    pub fn cluster(&self) -> Cluster {
        let mut cluster =
            Cluster { coverage: self.coverage, quota_coverage: self.quota_coverage, ..Cluster::default() };
        let list = |kind: Kind| self.objects(kind.resource(), "");
        let schedulers = take_list(&mut cluster, Kind::Scheduler, list(Kind::Scheduler));
        cluster.set_schedulers(schedulers);
        cluster.nodes = take_list(&mut cluster, Kind::Node, list(Kind::Node));
        cluster.projects = take_list(&mut cluster, Kind::Project, list(Kind::Project));
        cluster.quotas = take_list(&mut cluster, Kind::Quota, list(Kind::Quota));
        cluster
    }

    /// For a report.
    pub fn cluster_and_user(&self) -> (String, String) {
        let user = if self.header.user.is_empty() { "unknown" } else { &self.header.user };
        (format!("{} (snapshot)", self.header.cluster).trim_start().into(), user.into())
    }

    /// A snapshot has no metrics. `now` is used only if it has no time of its own.
    pub fn footprints(&self, cluster: &Cluster, now: i64) -> Footprints {
        let inventory = self.inventory(&footprint::needs(cluster.known_projects()));
        footprint::of_inventory(&inventory, self.time.unwrap_or(now))
    }

    /// Tells the snapshots of one cluster from those of another. None if nothing does.
    pub fn cluster_mark(&self) -> Option<Text> {
        let landmark = self
            .objects(Kind::Project.resource(), "")
            .0
            .items
            .into_iter()
            .find(|project| &*project.meta().name == "kube-system");
        let stated = self
            .header
            .cluster
            .rsplit_once(" uid ")
            .map_or(self.header.cluster.as_str(), |(_, uid)| uid.trim_end_matches(')'));
        landmark.map(|project| project.meta().uid.clone()).or(Some(stated.into())).filter(|mark| !mark.is_empty())
    }

    /// Why it cannot be told what `oc apply` would remove.
    pub fn removal_gap(&self) -> Option<Gap> {
        let reason =
            "A saved snapshot lacks each object’s last-applied annotation, so what oc apply would remove is not known.";
        self.oldest_format.map(|_| Gap::NotCollected(reason.into()))
    }

    /// A file's name, a folder's, or how many files there are.
    pub fn title(&self) -> String {
        let folder = |path: &String| path.split_once('/').map(|(folder, _)| folder.to_owned());
        match self.paths.as_slice() {
            [only] if !only.contains('/') => only.clone(),
            [first, rest @ ..] if rest.iter().all(|each| folder(each) == folder(first)) && first.contains('/') => {
                folder(first).unwrap_or_default()
            }
            all => model::text::counted(all.len(), "file"),
        }
    }
}
