//! The copy of the cluster that the stand-ins share, kept up by watches.

mod feed;
mod world;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use feed::Feed;
use kube::Client;
use kube::api::{ApiResource, GroupVersionKind};
use model::meta::HasMeta;
use model::resource::{CLAIMS, NAMESPACES, PODS, QUOTAS, Resource, SERVICES};
use model::text::Text;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use wire::Decode;
pub use world::World;

#[derive(Clone)]
pub struct Mirror {
    pub client: Client,
    world: Arc<Mutex<World>>,
    changes: watch::Sender<()>,
}

/// Wakes a loop when the cluster has changed.
pub struct Changes(watch::Receiver<()>);

impl Changes {
    /// Also ends after a second, for what changes by the clock alone. Changes that come together wake it once.
    pub async fn next(&mut self) {
        _ = timeout(Duration::from_secs(1), self.0.changed()).await;
        sleep(Duration::from_millis(10)).await;
    }
}

fn api_resource(resource: Resource) -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk(resource.group(), "v1", resource.kind))
}

impl Mirror {
    pub fn start(client: &Client) -> Self {
        let mirror = Self { client: client.clone(), world: Arc::default(), changes: watch::Sender::new(()) };
        mirror.follow(api_resource(QUOTAS), |world| &mut world.quotas);
        mirror.follow(api_resource(NAMESPACES), |world| &mut world.projects);
        mirror.follow(api_resource(PODS), |world| &mut world.pods);
        mirror.follow(api_resource(SERVICES), |world| &mut world.services);
        mirror.follow(api_resource(CLAIMS), |world| &mut world.claims);
        mirror
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn changes(&self) -> Changes {
        Changes(self.changes.subscribe())
    }

    /// `kind` is its `resource.group`.
    pub fn count(&self, kind: Text, resource: ApiResource) {
        self.world().counted.insert(kind.clone(), Feed::default());
        self.follow(resource, move |world| world.counted.entry(kind.clone()).or_default());
    }

    fn follow<T: Decode + HasMeta + Send + Sync + 'static>(
        &self,
        resource: ApiResource,
        pick: impl Fn(&mut World) -> &mut Feed<T> + Send + 'static,
    ) {
        let mirror = self.clone();
        tokio::spawn(feed::watch(self.client.clone(), resource, move |event| {
            pick(&mut mirror.world()).take(event);
            mirror.changes.send_replace(());
        }));
    }
}
