//! The quotas over a user's own projects. They cannot be watched, and each project lists them whole.
//!
//! So a project is asked only for its quotas' names and versions, and a quota is fetched once, when its version is new.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use model::gap::Gap;
use model::meta::{DynObject, Meta, named, names_of};
use model::project::Project;
use model::resource::APPLIED_QUOTAS;
use model::text::{Text, count};
use rustc_hash::FxHashSet;
use wire::{Decode, DecodeError, Decoder, Encoding, List, Unreadable};

use crate::retry::{ATTEMPTS, Backoff};
use crate::transport::object_path;
use crate::watch::{Emit, REFUSAL_RECHECK, REFUSALS_DOUBTED};
use crate::{Client, Failure, Freshness, Request, Scope, WatchEvent};

/// The first reading takes a request for each.
const PROJECTS_LIMIT: usize = 500;
const READS_AT_ONCE: usize = 6;
const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
/// How often the caller's interest is looked at, which takes no request.
const GLANCE: Duration = Duration::from_millis(250);
/// A project that is new, or has changed, is read this often, since its rights and its quotas' rows come a moment later.
const CATCH_UP_READS: usize = 4;
const CATCH_UP_PAUSE: Duration = Duration::from_secs(1);

/// What the caller wants to know of.
#[derive(Default)]
pub struct Interest {
    pub projects: Vec<Arc<Project>>,
    /// The project that is on screen, which gets every second turn.
    pub focus: Option<Text>,
}

#[derive(Default)]
struct ProjectState {
    /// The project's own, as of the last reading.
    version: Text,
    quotas: Vec<Text>,
    read_at: Duration,
    /// Reads that are still to come without waiting for a turn.
    catch_up_reads: usize,
    refusals: usize,
    refusal: Option<Failure>,
}

pub(crate) struct AppliedQuotas<'a> {
    client: &'a Client,
    decoder: Decoder,
    projects: BTreeMap<Text, ProjectState>,
    /// Each with its version.
    quotas: BTreeMap<Text, (Text, Result<DynObject, DecodeError>)>,
}

impl<'a> AppliedQuotas<'a> {
    pub fn new(client: &'a Client, decoder: Decoder) -> Self {
        Self { client, decoder, projects: BTreeMap::new(), quotas: BTreeMap::new() }
    }

    /// Each quota over these projects, once. `refusal` is the answer to listing them all, and stands if this fails too.
    pub async fn read_all(&mut self, projects: &[Text], refusal: Failure) -> Result<List, Failure> {
        if projects.len() > PROJECTS_LIMIT {
            let limit =
                format!("{refusal}. Applied quotas are read instead for at most {} projects.", count(PROJECTS_LIMIT));
            return Err(Failure::status(403, limit));
        }
        self.read(projects, &|_| {}).await?;
        if self.projects.values().all(|project| project.refusal.is_some()) {
            return Err(refusal);
        }
        let mut list = List { unreadable: self.holes(0), ..List::default() };
        for (name, (_, quota)) in &self.quotas {
            match quota {
                Ok(quota) => list.items.push(quota.clone()),
                Err(reason) => list.unreadable.push(unreadable(name, reason)),
            }
        }
        Ok(list)
    }

    /// The projects that have refused more than so many times in a row.
    fn holes(&self, refusals: usize) -> Vec<Unreadable> {
        let refused = self.projects.iter().filter(|(_, project)| project.refusals > refusals);
        refused
            .filter_map(|(name, it)| Some(Unreadable::unnamed(format!("Those over {name}: {}", it.refusal.as_ref()?))))
            .collect()
    }

    async fn read(&mut self, projects: &[Text], emit: Emit<'_>) -> Result<(), Failure> {
        let client = self.client;
        let names = async |project: &Text| {
            let request = Scope::Namespace(project.clone()).request(APPLIED_QUOTAS).accepting(METADATA_ONLY);
            (
                project.clone(),
                client.retry(ATTEMPTS, async || client.page(request.clone(), Meta::decoder()).await).await,
            )
        };
        let mut lists = stream::iter(projects).map(names).buffered(READS_AT_ONCE);
        // By name, each quota whose version is new, and a project to read it through.
        let (mut news, mut answers) = (BTreeMap::<Text, Text>::new(), Vec::new());
        while let Some((project, list)) = lists.next().await {
            let is_new = |quota: &&DynObject| {
                self.quotas.get(&quota.meta().name).is_none_or(|(version, _)| *version != quota.meta().resource_version)
            };
            match &list {
                Ok(list) => {
                    news.extend(list.items.iter().filter(is_new).map(|it| (it.meta().name.clone(), project.clone())))
                }
                Err(failure) if failure.is_transient() => return Err(failure.clone()),
                Err(_) => {}
            }
            answers.push((project, list));
        }
        self.fetch(news, emit).await?;
        for (name, list) in answers {
            let project = self.projects.entry(name).or_default();
            project.read_at = client.clock.now();
            project.catch_up_reads = project.catch_up_reads.saturating_sub(1);
            project.refusals = if list.is_ok() { 0 } else { project.refusals + 1 };
            project.refusal = list.map(|list| project.quotas = names_of(&list.items)).err();
        }
        Ok(())
    }

    async fn fetch(&mut self, quotas: BTreeMap<Text, Text>, emit: Emit<'_>) -> Result<(), Failure> {
        let client = self.client;
        let get = async |(name, project): (Text, Text)| {
            let request = Request::get(object_path(APPLIED_QUOTAS, &project, &name));
            (name, client.retry(ATTEMPTS, async || client.bytes(request.clone()).await).await)
        };
        let mut answers = stream::iter(quotas).map(get).buffered(READS_AT_ONCE);
        while let Some((name, answer)) = answers.next().await {
            let json = match answer {
                // It no longer applies there, which the project's next reading will show.
                Err(failure) if failure.is_not_found() => continue,
                answer => answer?,
            };
            let quota = (self.decoder.decode)(Encoding::Json, &json);
            emit(
                quota
                    .clone()
                    .map_or_else(|reason| WatchEvent::Unreadable(unreadable(&name, &reason)), WatchEvent::Applied),
            );
            self.quotas.insert(name, (Meta::from_json(&json)?.resource_version, quota));
        }
        Ok(())
    }

    /// Ends if there are more projects than can be read, with the refusal to show.
    pub async fn poll(mut self, interest: &dyn Fn() -> Option<Interest>, refusal: Failure, emit: Emit<'_>) -> Failure {
        let (client, mut backoff, mut is_focus_due) = (self.client, Backoff::from_millis(500), true);
        if let Err(refusal) = self.start(interest, refusal, emit).await {
            return refusal;
        }
        let mut turn = Box::pin(client.wait_for_turn());
        loop {
            self.report(emit);
            let has_turn = client.within(GLANCE, &mut turn).await.is_some();
            client.pause_while_hidden(emit).await;
            let Interest { projects, focus } = interest().unwrap_or_default();
            let mut due = self.update_projects(&projects);
            self.report(emit);
            if has_turn {
                let stalest =
                    self.projects.iter().min_by_key(|(_, project)| project.read_at).map(|(name, _)| name.clone());
                due.extend(focus.filter(|name| is_focus_due && self.projects.contains_key(name)).or(stalest));
                (turn, is_focus_due) = (Box::pin(client.wait_for_turn()), !is_focus_due);
            }
            while let Err(failure) = self.read(&due, emit).await {
                if !failure.is_transient() {
                    break;
                }
                emit(WatchEvent::Freshness(Freshness::Stale { since: self.oldest(), reason: failure.to_string() }));
                backoff.wait(client, Some(&failure)).await;
                client.pause_while_hidden(emit).await;
            }
            backoff.reset();
        }
    }

    /// The first reading. A user with no project has no quotas to see, until they get one.
    async fn start(
        &mut self,
        interest: &dyn Fn() -> Option<Interest>,
        refusal: Failure,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        let (client, began, mut backoff) = (self.client, self.client.clock.now(), Backoff::from_millis(500));
        let mut refusals = 0;
        loop {
            let Some(Interest { projects, .. }) = interest() else {
                client.clock.sleep(GLANCE / 10).await;
                continue;
            };
            if projects.is_empty() && client.since(began) < REFUSAL_RECHECK {
                emit(WatchEvent::Unavailable(refusal.gap()));
                client.clock.sleep(GLANCE).await;
                continue;
            }
            emit(WatchEvent::Unavailable(Gap::Loading));
            match self.read_all(&names_of(&projects), refusal.clone()).await {
                Ok(list) => {
                    // Only projects that came while the user waited can be ahead of their quotas.
                    let is_new = client.since(began) > CATCH_UP_PAUSE && projects.len() <= READS_AT_ONCE;
                    for (project, state) in projects.iter().zip(self.projects.values_mut()) {
                        (state.version, state.catch_up_reads) =
                            (project.meta.resource_version.clone(), usize::from(is_new) * CATCH_UP_READS);
                    }
                    emit(WatchEvent::Listed(list));
                    return Ok(());
                }
                Err(failure) if failure.is_transient() => {
                    emit(WatchEvent::Freshness(Freshness::Stale {
                        since: client.seconds(),
                        reason: failure.to_string(),
                    }));
                }
                // The right to a project's quotas comes a moment after the project.
                Err(_) if (1..=READS_AT_ONCE).contains(&projects.len()) && refusals < REFUSALS_DOUBTED => refusals += 1,
                Err(failure) => return Err(failure),
            }
            self.projects.clear();
            backoff.wait(client, None).await;
            client.clock.until_visible().await;
        }
    }

    /// Takes in which projects there are now, and gives those to read at once.
    fn update_projects(&mut self, projects: &[Arc<Project>]) -> Vec<Text> {
        self.projects.retain(|name, _| named(projects, name).is_some());
        for Project { meta, .. } in projects.iter().map(|project| &**project) {
            let state = self.projects.entry(meta.name.clone()).or_default();
            if state.version != meta.resource_version {
                (state.version, state.catch_up_reads) = (meta.resource_version.clone(), CATCH_UP_READS);
            }
        }
        let is_due = |it: &ProjectState| it.is_catching_up() && self.client.since(it.read_at) >= CATCH_UP_PAUSE;
        self.projects.iter().filter(|(_, project)| is_due(project)).map(|(name, _)| name.clone()).collect()
    }

    /// In seconds since the epoch.
    fn oldest(&self) -> i64 {
        let times = self.projects.values().map(|project| project.read_at).filter(|at| !at.is_zero());
        times.min().map_or_else(|| self.client.seconds(), |at| at.as_secs() as i64)
    }

    fn report(&mut self, emit: Emit<'_>) {
        let applying: FxHashSet<&Text> = self.projects.values().flat_map(|project| &project.quotas).collect();
        for (name, _) in self.quotas.extract_if(.., |name, _| !applying.contains(name)) {
            emit(WatchEvent::Deleted(Meta { name, ..Meta::default() }));
        }
        let awaiting = self.projects.iter().filter(|(_, project)| project.is_catching_up());
        emit(WatchEvent::Awaiting(awaiting.map(|(name, _)| name.clone()).collect()));
        emit(WatchEvent::Holes(self.holes(REFUSALS_DOUBTED)));
        emit(WatchEvent::Freshness(Freshness::Polled { at: self.oldest() }));
    }
}

impl ProjectState {
    fn is_catching_up(&self) -> bool {
        self.catch_up_reads > 0 || (1..=REFUSALS_DOUBTED).contains(&self.refusals)
    }
}

fn unreadable(name: &Text, reason: &DecodeError) -> Unreadable {
    Unreadable { namespace: Text::default(), name: name.clone(), reason: reason.clone() }
}
