//! The conversation with the API server: list, watch, write, access, count, audit and save.
//!
//! It knows a `Transport` and a `Clock`, and nothing of the browser or of what is on screen. So it is tested natively,
//! with scripted answers and a clock that jumps.

#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic))]

mod access;
mod applied;
mod apply;
mod audit;
mod capacity;
mod clock;
mod count;
mod discovery;
mod enforcement;
mod failure;
mod http;
mod identity;
mod inventory;
mod list;
mod once;
mod read;
mod retry;
mod save;
mod session;
mod side;
mod transport;
mod verify;
mod visible;
mod warnings;
mod watch;
mod write;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

pub use applied::Interest;
pub use apply::{Recorder, WriteResult};
pub use audit::{Auditor, Subjects};
pub use clock::{Clock, Pacer};
pub use count::Held;
pub use enforcement::{Step, Tested};
pub use failure::Failure;
pub use identity::Identity;
pub use list::{FirstRequest, Scope, first_requests};
use model::access::Permission;
use model::resource::Resource;
use model::text::Text;
pub use once::Audited;
use rustc_hash::FxHashMap;
pub use save::Saving;
pub use side::side_of;
pub use transport::{Body, Request, Response, Transport};
pub use warnings::parse_warnings;
pub use watch::{Freshness, WatchEvent};
pub use write::Outcome;

pub struct Client {
    transport: Box<dyn Transport>,
    clock: Rc<dyn Clock>,
    /// Hears whether the user is signed out, at each answer that shows it.
    on_session: Box<dyn Fn(bool)>,
    session: Cell<session::Session>,
    /// The page size that each resource's lists have shrunk to, and when.
    page_sizes: RefCell<FxHashMap<Resource, (usize, Duration)>>,
    /// The path of the group version that serves each counted kind, and when that was found out.
    discovered: RefCell<FxHashMap<Text, (Option<String>, Duration)>>,
    permissions: RefCell<FxHashMap<Permission, access::Answer>>,
    /// When the next background read may start.
    next_turn: Cell<Duration>,
    /// Held while a socket opens. Browsers delay each new socket by the number that are still opening.
    connecting: futures::lock::Mutex<()>,
    /// When a socket was last found dead, or a request got no answer. Sockets that were open then have probably died too.
    connection_lost_at: Cell<Duration>,
}

impl Client {
    pub fn new(transport: impl Transport + 'static, clock: Rc<dyn Clock>, on_session: impl Fn(bool) + 'static) -> Self {
        Self {
            transport: Box::new(transport),
            clock,
            on_session: Box::new(on_session),
            session: Cell::default(),
            page_sizes: RefCell::default(),
            discovered: RefCell::default(),
            permissions: RefCell::default(),
            next_turn: Cell::default(),
            connecting: futures::lock::Mutex::default(),
            connection_lost_at: Cell::default(),
        }
    }
}
