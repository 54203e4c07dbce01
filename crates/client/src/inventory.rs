//! Meets a set of needs once, for a caller that does not follow the cluster.

use model::text::Text;
use model::usage::{Inventory, Needs, SEPARATE_LISTS_LIMIT};

use crate::{Client, Failure, Held, Scope};

impl Client {
    /// Adds to `inventory`, whose counts are not taken again.
    pub async fn read_inventory(&self, needs: &Needs, mut inventory: Inventory) -> Inventory {
        for (need, names) in needs {
            if let Some(resource) = need.resource().filter(|_| names.len() > SEPARATE_LISTS_LIMIT) {
                match self.whole_list(resource, &Scope::Cluster, wire::decoder_of_many(resource)).await {
                    Ok(all) => {
                        inventory.insert_all(need, names, &all);
                        continue;
                    }
                    // The user may have the right in single projects, and one unreadable object spoils only its own.
                    Err(Failure::Refused { code: 403, .. } | Failure::Unreadable(_)) => {}
                    Err(failure) => {
                        inventory.add_gap(need, failure.gap());
                        continue;
                    }
                }
            }
            let kind = Text::from(need.to_string());
            let is_counted =
                |name: &&Text| inventory.projects.get(*name).is_some_and(|held| held.counts.contains_key(&kind));
            let names: Vec<Text> = names.iter().filter(|name| !is_counted(name)).cloned().collect();
            if !names.is_empty() {
                self.read_each(need, &names, &mut |name, held| Held::add_to(&mut inventory, need, name, &held)).await;
            }
        }
        inventory
    }
}
