//! Where the objects come from: a cluster, or files.

use std::sync::Arc;

use anyhow::Result;
use model::fit::Occupancy;
use model::gap::Gap;
use model::impact::Cluster;
use model::meta::downcast_all;
use model::object::Kind;
use model::readers::Readers;
use model::readers::table::READER_KINDS;
use model::resource::PODS;
use model::usage::{Inventory, Needs};
use snapshot::Snapshot;

use crate::arguments::SourceOptions;
use crate::connection::Connection;
use crate::files;
use crate::terminal::progress;
use crate::transport::SystemClock;

pub enum Source {
    Live(Box<Connection>),
    Files(Box<Snapshot>),
}

impl Source {
    pub async fn open(options: &SourceOptions) -> Result<Self> {
        Ok(match options.from.as_slice() {
            [] => Self::Live(Connection::open(options).await?.into()),
            paths => Self::Files(files::snapshot(paths)?.into()),
        })
    }

    pub fn snapshot(&self) -> Option<&Snapshot> {
        if let Self::Files(snapshot) = self { Some(snapshot) } else { None }
    }

    /// The time that rules go by.
    pub fn time(&self) -> i64 {
        self.snapshot().and_then(|snapshot| snapshot.time).unwrap_or_else(SystemClock::seconds)
    }

    pub fn has_skipped_files(&self) -> bool {
        self.snapshot().is_some_and(|snapshot| !snapshot.problems.is_empty())
    }

    pub async fn cluster(&self) -> Result<Cluster> {
        progress("Reading nodes, projects and quotas…");
        match self {
            Self::Files(snapshot) => Ok(snapshot.cluster()),
            Self::Live(live) => {
                let cluster =
                    live.client.read_cluster(&Kind::CLUSTER.into()).await.map_err(|failure| live.explain(failure))?;
                Ok(Cluster { user: live.identity.user.clone(), ..cluster })
            }
        }
    }

    pub async fn inventory(&self, needs: &Needs) -> Inventory {
        match self {
            Self::Files(snapshot) => snapshot.inventory(needs),
            Self::Live(live) => live.client.read_inventory(needs, Inventory::default()).await,
        }
    }

    pub async fn all_pods(&self) -> Result<Arc<Occupancy>, Gap> {
        progress("Reading all pods…");
        let pods = match self {
            Self::Files(snapshot) => snapshot.fit_gap().map_or_else(|| snapshot.all_pods(), Err)?,
            Self::Live(live) => match live.client.read_everywhere(PODS).await {
                (pods, None) => pods,
                (_, Some(gap)) => return Err(gap),
            },
        };
        Ok(Arc::new(Occupancy::new(downcast_all(&pods), true)))
    }

    /// Everything that selects these kinds by label.
    pub async fn readers(&self, subjects: &[Kind]) -> Readers {
        progress("Reading what selects by label…");
        let unserved = match self {
            Self::Live(live) if !subjects.is_empty() => live.client.unserved().await.unwrap_or_default(),
            _ => Default::default(),
        };
        let read = async |resource: model::resource::Resource| match (self, unserved.get(resource.name)) {
            (_, Some(gap)) => (Vec::new(), Some(gap.clone())),
            (Self::Live(live), _) => live.client.read_everywhere(resource).await,
            (Self::Files(snapshot), _) => {
                let (list, gap) = snapshot.everywhere(resource);
                let gap = gap.or(list.hole(resource).map(Gap::Failed));
                (list.items, gap)
            }
        };
        let kinds = READER_KINDS.iter().filter(|kind| subjects.iter().any(|subject| kind.reads(*subject)));
        let mut readers = Readers::default();
        for (kind, (objects, gap)) in
            futures::future::join_all(kinds.map(async |kind| (kind, read(kind.resource).await))).await
        {
            readers.by_kind.push((kind, Arc::new(kind.readers(&objects))));
            readers.gaps.extend(gap.map(|gap| (kind.resource.name, gap)));
        }
        readers.with_policies_bound()
    }
}
