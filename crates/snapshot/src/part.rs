//! What the reader makes of a file. It crosses from the worker to the page as JSON.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::Header;

#[derive(Debug, Serialize, Deserialize)]
pub enum Part {
    /// For a kind that is only counted, `json` holds its name and namespace alone.
    Object {
        resource: String,
        line: usize,
        json: Box<RawValue>,
    },
    /// One that is there, and cannot be read.
    Unreadable {
        resource: String,
        line: usize,
        namespace: String,
        name: String,
        reason: String,
    },
    /// The file holds a whole list of this resource: of one namespace, or if that is empty, of the cluster.
    List {
        resource: String,
        namespace: String,
    },
    /// A document with no kind, such as a file of Helm values.
    Kindless {
        line: usize,
    },
    Header(Box<Header>),
    /// For an import: one whole object, or the text of a sheet.
    Manifest {
        line: usize,
        json: String,
    },
    Sheet(String),
    /// Something that is no object at all.
    Stray {
        line: usize,
        reason: String,
    },
    /// The whole file is left out. No other part comes with this one. `resources` are those whose kinds it names.
    Failure {
        line: Option<usize>,
        reason: String,
        resources: BTreeSet<String>,
    },
    /// When a must-gather was taken, in seconds since the epoch.
    Time(i64),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    /// Of the file at this position among the picks.
    Parts(usize, Vec<Part>),
    /// How much of all the files is read.
    Progress(f32),
    Done,
}

/// A message that comes in a buffer of this size is only lent, and the page sends the buffer back.
pub const LENT_BYTES: u32 = 512 * 1024;
