//! A snapshot as one side of a comparison.

use std::sync::Arc;

use model::compare::Side;
use snapshot::Snapshot;

use crate::{Auditor, Clock};

pub async fn side_of(snapshot: &Snapshot, clock: &dyn Clock) -> Side {
    let cluster = snapshot.cluster();
    let report = Auditor::of_snapshot(snapshot, &cluster, &[], clock).await;
    let audit = cluster.quotas.is_some().then(|| Arc::new(report));
    clock.yield_now().await;
    let footprints = snapshot.footprints(&cluster, clock.now().as_secs() as i64);
    Side { title: snapshot.title(), time: snapshot.time, mark: snapshot.cluster_mark(), cluster, audit, footprints }
}
