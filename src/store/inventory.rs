//! Meets a set of needs in the lightest way that the user's rights allow, and follows the cluster.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use client::Scope;
use leptos::prelude::*;
use model::access::Permission;
use model::gap::Gap;
use model::object::Kind;
use model::text::Text;
use model::usage::{Inventory, Need, Needs, SEPARATE_LISTS_LIMIT};

use crate::platform::reactive::derived;
use crate::store::{Collection, Load, Store};

/// Up to this many projects or nodes are always read one by one.
const FEW: usize = 3;
/// A list of the whole cluster is used for a need that covers at least one in this many of its projects or nodes.
const LEAST_SHARE: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Method {
    WatchCluster,
    WatchEach,
    Poll,
}

#[derive(Clone, Copy)]
pub struct LiveInventory {
    pub current: Memo<Arc<Inventory>>,
    /// The part of the needs that is not watched.
    pub polled: Memo<Needs>,
}

impl Store {
    /// Lives as long as the calling view. What is polled is read again only while `is_on_screen`.
    pub fn inventory(self, needs: Signal<Needs>, is_on_screen: Signal<bool>) -> LiveInventory {
        let Some(client) = self.source.client() else {
            let read =
                move || self.source.snapshot().map(|snapshot| snapshot.inventory(&needs.read())).unwrap_or_default();
            return LiveInventory { current: derived(move || Arc::new(read())), polled: Memo::new(|_| Needs::new()) };
        };
        let methods =
            Memo::new(move |_| needs.read().iter().map(|(need, names)| self.method(need, names)).collect::<Vec<_>>());
        let polled = Memo::new(move |_| {
            let (methods, needs) = (methods.get(), needs.read());
            let polled = needs.iter().zip(methods).filter(|(_, method)| *method == Method::Poll);
            polled.map(|((need, names), _)| (need.clone(), names.clone())).collect()
        });
        self.readings.keep(client, polled, is_on_screen);
        let current = derived(move || {
            let (methods, mut inventory) = (methods.get(), Inventory::default());

            for ((need, names), method) in needs.read().iter().zip(methods) {
                match (method, need.resource()) {
                    (Method::WatchCluster, Some(resource)) => {
                        add_list(&mut inventory, need, names, self.lists.watch(resource, Scope::Cluster))
                    }
                    (Method::WatchEach, Some(resource)) => names.iter().for_each(|name| {
                        add_list(
                            &mut inventory,
                            need,
                            &[name.clone()].into(),
                            self.lists.watch(resource, Scope::of_need(need, name)),
                        );
                    }),
                    _ => self.readings.add_to(&mut inventory, need, names),
                }
            }
            Arc::new(inventory)
        });
        LiveInventory { current, polled }
    }

    fn method(self, need: &Need, names: &BTreeSet<Text>) -> Method {
        let Some(resource) = need.resource() else { return Method::Poll };
        // A role may allow lists and no watches. One project is taken to stand for the others.
        let may_watch = |namespace| {
            self.permissions.may(&Permission { verb: "watch", resource, namespace, name: Text::default() })
                != Some(false)
        };
        let (first, names) =
            (names.first().filter(|_| *need != Need::PodsOnNode).cloned().unwrap_or_default(), names.len());
        let total = self.count(if *need == Need::PodsOnNode { Kind::Node } else { Kind::Project }).unwrap_or(0);
        let is_wide = names > SEPARATE_LISTS_LIMIT || names > FEW && names * LEAST_SHARE >= total;
        // One that a preview has just opened for its readers will be here before a list for each project would.
        let is_usable = |load: &Load| *load == Load::Complete || *load == Load::Loading && resource.is_auxiliary();
        let is_at_hand =
            || self.lists.peek(resource, Scope::Cluster).is_some_and(|list| is_usable(&list.state.load.read()));
        // Who may not list all namespaces will hardly be allowed all that is in them.
        let may_try = !self.projects.state.is_narrowed.get();
        let is_allowed =
            || !matches!(*self.lists.watch(resource, Scope::Cluster).state.load.read(), Load::Forbidden(_));
        match names {
            _ if !resource.is_namespaced => Method::WatchEach,
            _ if may_try && (is_wide || is_at_hand()) && may_watch(Text::default()) && is_allowed() => {
                Method::WatchCluster
            }
            ..=SEPARATE_LISTS_LIMIT if may_watch(first) => Method::WatchEach,
            _ => Method::Poll,
        }
    }
}

/// A list that is out of date gives nothing, and an unreadable object spoils the sums that it is part of.
fn add_list(inventory: &mut Inventory, need: &Need, names: &BTreeSet<Text>, list: Collection) {
    let (Some(resource), None) = (need.resource(), list.state.gap()) else {
        return list.state.gap().into_iter().for_each(|gap| inventory.add_gap(need, gap));
    };
    let mut names = Cow::Borrowed(names);
    for bad in list.state.unreadable.read().iter() {
        let may_be_anywhere = *need == Need::PodsOnNode || bad.namespace.is_empty();
        if may_be_anywhere || names.contains(&bad.namespace) {
            inventory.add_gap(need, Gap::Failed(bad.describe(resource)));
            names.to_mut().retain(|name| !may_be_anywhere && *name != bad.namespace);
        }
    }
    inventory.insert_all(need, &names, &list.objects.read());
}
