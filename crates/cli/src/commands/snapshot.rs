//! `shiftmeter snapshot`.

use anyhow::{Result, bail};
use clap::Args;
use client::Saving;
use model::text::Text;
use model::text::reveal_in_json;

use super::Status;
use crate::source::Source;
use crate::terminal::{print, progress, remark};

#[derive(Args)]
pub struct Options {
    /// Save only this quota, and the projects that bear on it
    #[arg(value_name = "QUOTA")]
    quota: Option<String>,
}

pub async fn run(options: Options, source: &Source) -> Result<Status> {
    let Source::Live(live) = source else { bail!("a snapshot is saved from a live cluster, so --from does not apply") };
    let quota = options.quota.map(|name| Text::from(name.trim()));
    let saving = live.client.save(quota.as_ref(), &|what| progress(&format!("Reading {what}…"))).await;
    let Saving { mut header, objects } = saving.map_err(|failure| live.explain(failure))?;
    (header.cluster, header.user) = live.cluster_and_user();
    print(snapshot::write(&header, &objects).map(|piece| reveal_in_json(&piece)))?;
    header.failures.iter().for_each(|(resource, reason)| remark(&format!("not saved: {resource}. {reason}")));
    let unseen = header.seen_in_part(quota.is_some());
    unseen.iter().for_each(|what| remark(&format!("Only some of the cluster’s {what} can be seen.")));
    Ok(Status::of(false, unseen.is_some() || !header.failures.is_empty()))
}
