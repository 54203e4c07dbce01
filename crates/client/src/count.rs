//! Reads what each of many projects holds. A kind that is only counted comes as a Table without objects, which has a
//! row for each and none of its content.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use futures::{StreamExt, stream};
use model::gap::Gap;
use model::meta::DynObject;
use model::resource::Resource;
use model::text::Text;
use model::usage::{COUNTED_VERBS, Inventory, Need, SEPARATE_LISTS_LIMIT};
use serde_json::Value;
use wire::{DecodeError, Decoder};

use crate::retry::ATTEMPTS;
use crate::transport::{group_path, path_below, segment};
use crate::{Client, Failure, Request, Scope};

/// Twice what a browser allows over HTTP/1.1, so that its connections never idle.
const READS_AT_ONCE: usize = 12;
pub(crate) const TABLE: &str = "application/json;as=Table;g=meta.k8s.io;v=v1";
const DISCOVERY_LIFE: Duration = Duration::from_secs(300);

/// What one project or node holds of a need.
#[derive(Clone)]
pub enum Held {
    Objects(Vec<DynObject>),
    Count(usize),
}

impl Held {
    pub fn add_to(inventory: &mut Inventory, need: &Need, name: &Text, held: &Result<Self, Gap>) {
        match (held, need) {
            (Ok(Self::Objects(objects)), _) => inventory.insert(need, name, objects),
            (Ok(Self::Count(count)), Need::Count(kind)) => {
                _ = inventory.project_mut(name).counts.insert(kind.clone(), *count)
            }
            (Ok(Self::Count(_)), _) => {}
            (Err(gap), _) => inventory.add_gap(need, gap.clone()),
        }
    }
}

pub(crate) fn items<'a>(answer: &'a Value, key: &str) -> &'a [Value] {
    answer.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

pub(crate) fn has(item: &Value, key: &str, value: impl Into<Value>) -> bool {
    item.get(key) == Some(&value.into())
}

impl Client {
    /// One request for each name. `on_each` hears of every one, whether it could be read or not.
    pub async fn read_each(&self, need: &Need, names: &[Text], on_each: &mut dyn FnMut(&Text, Result<Held, Gap>)) {
        if let Some(resource) = need.resource() {
            let read = async |name: &Text| {
                self.whole_list(resource, &Scope::of_need(need, name), wire::decoder_of(resource)).await
            };
            return each_of(names, read, &mut |name, objects| on_each(name, objects.map(Held::Objects))).await;
        }
        let kind = Text::from(need.to_string());
        let plural = kind.split_once('.').map_or(&*kind, |(plural, _)| plural);
        let root = match self.discover(&kind).await {
            Ok(root) => root,
            Err(gap) => return names.iter().for_each(|name| on_each(name, Err(gap.clone()))),
        };
        // A row names no namespace, so each project takes a request, unless the whole cluster has none.
        let anywhere = Request::get(path_below(&root, "", plural)).with("includeObject", "None").with("limit", 1);
        if names.len() > READS_AT_ONCE && self.count_rows(anywhere).await == Ok(0) {
            let mut pacer = crate::Pacer::start(&*self.clock);
            for some in names.chunks(256) {
                some.iter().for_each(|name| on_each(name, Ok(Held::Count(0))));
                pacer.pace().await;
            }
            return;
        }
        let count = async |name: &Text| {
            self.count_rows(Request::get(path_below(&root, name, plural)).with("includeObject", "None")).await
        };
        each_of(names, count, &mut |name, count| on_each(name, count.map(Held::Count))).await;
    }

    /// Fails if an object cannot be read, since a sum without it would be wrong.
    pub(crate) async fn whole_list(
        &self,
        resource: Resource,
        scope: &Scope,
        decoder: Decoder,
    ) -> Result<Vec<DynObject>, Failure> {
        let list = self.list_with_retries(resource, scope, decoder).await?;
        list.unreadable.first().map_or(Ok(()), |bad| Err(DecodeError(bad.describe(resource))))?;
        Ok(list.items)
    }

    async fn count_rows(&self, request: Request) -> Result<usize, Failure> {
        let table = self.json_with_retries(ATTEMPTS, request.accepting(TABLE)).await?;
        if has(&table, "kind", "Table") {
            Ok(items(&table, "rows").len())
        } else {
            Err(DecodeError("it is not a Table".into()).into())
        }
    }

    /// The path of a group version that serves the `resource.group` in namespaces.
    async fn discover(&self, kind: &Text) -> Result<String, Gap> {
        let known = self.discovered.borrow().get(kind).filter(|(_, at)| self.since(*at) < DISCOVERY_LIFE).cloned();
        let root = match known {
            Some((root, _)) => root,
            None => {
                let root = self.find_group_version(kind).await.map_err(|failure| failure.gap())?;
                self.discovered.borrow_mut().insert(kind.clone(), (root.clone(), self.clock.now()));
                root
            }
        };
        root.ok_or(Gap::NotInstalled)
    }

    async fn find_group_version(&self, kind: &str) -> Result<Option<String>, Failure> {
        let (plural, group) = kind.split_once('.').unwrap_or((kind, ""));
        let mut roots = vec![group_path("v1")];
        if !group.is_empty() {
            let groups = self.json_with_retries(ATTEMPTS, Request::get("/apis")).await?;
            let named = items(&groups, "groups").iter().filter(|each| has(each, "name", group));
            let root = |version: &Value| {
                Some(format!("/apis/{}/{}", segment(group), segment(version.get("version")?.as_str()?)))
            };
            roots = named.flat_map(|each| items(each, "versions")).filter_map(root).collect();
        }
        let is_counted = |each: &Value| {
            has(each, "name", plural)
                && has(each, "namespaced", true)
                && COUNTED_VERBS.iter().all(|verb| items(each, "verbs").contains(&(*verb).into()))
        };
        for root in roots {
            if items(&self.json_with_retries(ATTEMPTS, Request::get(&root)).await?, "resources").iter().any(is_counted)
            {
                return Ok(Some(root));
            }
        }
        Ok(None)
    }
}

/// After many failures in a row the rest are given up, which spares the server thousands of requests that would fail.
/// Rights differ between projects, so the first names are taken from all over, and refusals count only until one is let in.
pub(crate) async fn each_of<T>(
    names: &[Text],
    read: impl AsyncFn(&Text) -> Result<T, Failure>,
    on_each: &mut dyn FnMut(&Text, Result<T, Gap>),
) {
    let spread: BTreeMap<usize, &Text> = names.iter().enumerate().map(|(at, name)| (at.reverse_bits(), name)).collect();
    let mut has_read_one = false;
    let mut answers =
        stream::iter(spread.into_values()).map(async |name| (name, read(name).await)).buffer_unordered(READS_AT_ONCE);
    let (mut left, mut in_a_row): (BTreeSet<&Text>, _) = (names.iter().collect(), 0);
    while let Some((name, answer)) = answers.next().await {
        let gap = answer.as_ref().err().map(Failure::gap);
        has_read_one |= gap.is_none();
        in_a_row = if gap.as_ref().is_some_and(|gap| gap.is_failure() || !has_read_one) { in_a_row + 1 } else { 0 };
        left.remove(name);
        on_each(name, answer.map_err(|failure| failure.gap()));
        if let Some(gap) = gap.filter(|_| in_a_row >= SEPARATE_LISTS_LIMIT) {
            return left.into_iter().for_each(|name| on_each(name, Err(gap.clone())));
        }
    }
}
