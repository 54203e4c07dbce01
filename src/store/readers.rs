//! Everything that selects nodes or projects by label. The lists load when a view first wants them, and are shared.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use client::Scope;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::gap::Gap;
use model::meta::{DynObject, are_same};
use model::object::Kind;
use model::readers::table::{READER_KINDS, ReaderKind};
use model::readers::{Reader, Readers, own_readers};
use model::resource::DAEMON_SETS;
use rustc_hash::FxHashMap;

use super::{Load, Store};
use crate::platform::clock::now;
use crate::platform::reactive::{derived, set_if_changed};

const DISCOVERY_SECONDS: i64 = 300;
const RETRY_SECONDS: i64 = 3;

/// A kind's readers, and the objects that they were made from.
type Compiled = (Vec<DynObject>, Arc<Vec<Reader>>);

#[derive(Clone, Copy)]
pub(super) struct ReaderLists {
    unserved: RwSignal<Result<BTreeMap<&'static str, Gap>, Gap>>,
    asked_at: StoredValue<i64>,
    compiled: StoredValue<FxHashMap<&'static str, Compiled>>,
}

impl ReaderLists {
    pub fn new() -> Self {
        Self {
            unserved: RwSignal::new(Err(Gap::Loading)),
            asked_at: StoredValue::new(0),
            compiled: StoredValue::default(),
        }
    }

    fn compile(self, kind: &'static ReaderKind, objects: &[DynObject]) -> Arc<Vec<Reader>> {
        let mut compiled = self.compiled.write_value();
        let (known, readers) = compiled.entry(kind.resource.name).or_default();
        if !are_same(known, objects) {
            (*known, *readers) = (objects.to_vec(), Arc::new(kind.readers(objects)));
        }
        readers.clone()
    }
}

impl Store {
    /// Those that the console does not edit, over nodes, projects or both. They are watched while the view lives.
    pub fn readers(self, subjects: Memo<Vec<Kind>>) -> Memo<Arc<Readers>> {
        // Who may not list all namespaces will hardly be allowed all that is in them.
        let is_barred = Memo::new(move |_| {
            self.projects.state.is_narrowed.get() || matches!(self.load(Kind::Project), Load::Forbidden(_))
        });
        let is_due = Memo::new(move |_| {
            !subjects.read().is_empty() && !is_barred.get() && self.load(Kind::Project) != Load::Loading
        });
        Effect::new(move || {
            if is_due.get() {
                self.keep_discovering();
            }
        });
        derived(move || {
            let (subjects, is_barred, is_due, mut readers) =
                (subjects.get(), is_barred.get(), is_due.get(), Readers::default());
            for kind in READER_KINDS.iter().filter(|kind| subjects.iter().any(|subject| kind.reads(*subject))) {
                let (name, unserved) = (kind.resource.name, self.reader_lists.unserved.read());
                let obstacle = match &*unserved {
                    _ if is_barred => Some(Gap::Forbidden("You may not list it in all projects.".into())),
                    _ if !is_due => Some(Gap::Loading),
                    _ if kind.resource.is_built_in() || !self.source.is_live() => None,
                    Ok(unserved) => unserved.get(name).cloned(),
                    Err(gap) => Some(gap.clone()),
                };
                let gap = obstacle.or_else(|| {
                    let list = self.lists.watch(kind.resource, Scope::Cluster);
                    readers.by_kind.push((kind, self.reader_lists.compile(kind, &list.objects.read())));
                    list.state.gap_or_hole(kind.resource)
                });
                readers.gaps.extend(gap.map(|gap| (name, gap)));
            }
            Arc::new(readers.with_policies_bound())
        })
    }

    /// The same for one subject, with the quotas and the node selectors. None while they are not wanted, or loading.
    pub fn all_readers(self, subject: Signal<Option<Kind>>) -> Memo<Option<Arc<Readers>>> {
        let subjects = Memo::new(move |_| subject.get().into_iter().collect::<Vec<Kind>>());
        let others = self.readers(subjects);
        derived(move || {
            let (subject, mut readers) = (*subjects.read().first()?, Readers::clone(&others.read()));
            let cluster = self.cluster(&BTreeSet::from(if subject == Kind::Node {
                [Kind::Project, Kind::Scheduler]
            } else {
                [Kind::Quota; 2]
            }));
            readers.by_kind.splice(..0, own_readers(&cluster));
            readers.own_gaps = cluster.gaps;
            (!readers.is_loading(subject)).then(|| Arc::new(readers))
        })
    }

    /// Whether some view has had them loaded, so that showing them costs little.
    pub fn has_readers(self) -> bool {
        self.lists.peek(DAEMON_SETS, Scope::Cluster).is_some()
    }

    fn keep_discovering(self) {
        let (ReaderLists { unserved, asked_at, .. }, Some(client)) = (self.reader_lists, self.source.client()) else {
            return;
        };
        let life = match &*unserved.read() {
            Err(gap) if *gap != Gap::Loading => {
                self.now.track();
                RETRY_SECONDS
            }
            _ => DISCOVERY_SECONDS,
        };
        if now() - asked_at.get_value() >= life {
            asked_at.set_value(now());
            spawn_local(async move {
                set_if_changed(unserved, client.unserved().await.map_err(|failure| Gap::Failed(failure.to_string())))
            });
        }
    }

    pub(super) fn drop_closed_readers(self) {
        let is_open = |name: &str| {
            ReaderKind::named(name)
                .is_some_and(|kind| untrack(|| self.lists.peek(kind.resource, Scope::Cluster)).is_some())
        };
        self.reader_lists.compiled.write_value().retain(|name, _| is_open(name));
    }
}
