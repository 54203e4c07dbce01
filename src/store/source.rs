//! Where the objects come from: the API server, or files.

use std::rc::Rc;
use std::sync::Arc;

use client::Client;
use leptos::prelude::*;
use snapshot::Snapshot;

use crate::platform::clock::BrowserClock;
use crate::platform::config::Config;
use crate::platform::http::BrowserTransport;
use crate::platform::reactive::set_if_changed;

/// The one client, as a handle that views can hold.
#[derive(Clone, Copy)]
pub struct Api {
    client: StoredValue<&'static Client, LocalStorage>,
    /// By the API's latest answer.
    pub is_signed_out: RwSignal<bool>,
}

impl Api {
    pub fn new(config: &Config) -> Self {
        let transport = BrowserTransport { base: config.api_base.clone(), session_check: config.session_check.clone() };
        let is_signed_out = RwSignal::new(false);
        let on_session = move |is_out| set_if_changed(is_signed_out, is_out);
        let client: &Client = Box::leak(Box::new(Client::new(transport, Rc::new(BrowserClock), on_session)));
        Self { client: StoredValue::new_local(client), is_signed_out }
    }

    pub fn client(self) -> &'static Client {
        self.client.get_value()
    }
}

#[derive(Clone, Copy)]
pub enum Source {
    Live(Api),
    Files(StoredValue<Arc<Snapshot>>),
}

impl Source {
    /// None for a snapshot.
    pub fn client(self) -> Option<&'static Client> {
        if let Self::Live(api) = self { Some(api.client()) } else { None }
    }

    pub fn is_live(self) -> bool {
        matches!(self, Self::Live(_))
    }

    pub fn is_signed_out(self) -> bool {
        matches!(self, Self::Live(api) if api.is_signed_out.get())
    }

    pub fn snapshot(self) -> Option<Arc<Snapshot>> {
        if let Self::Files(snapshot) = self { snapshot.try_get_value() } else { None }
    }
}
