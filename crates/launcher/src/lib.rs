//! Serves the console on loopback: Caddy guards the door, and `kubectl proxy` behind it holds the credentials.

mod console;
mod processes;

pub use console::{Console, Pages, caddy_in, packaged, secret, serve};
pub use processes::{Processes, free_port, private_folder, until_stopped};
