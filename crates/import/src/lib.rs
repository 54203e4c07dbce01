//! Sheets and manifests, set against a cluster as one plan. docs/import.md describes what they may hold.

#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic))]

mod columns;
mod manifest;
mod merge;
mod planner;
mod rows;
mod sheet;

use std::collections::{BTreeMap, BTreeSet};

pub use columns::Role;
use model::change::{Plan, Verb, noun_of};
use model::gap::Gap;
use model::impact::Cluster;
use model::object::Kind;
use model::text::{Text, counted};
pub use sheet::{ROWS_LIMIT, Sheet};
use snapshot::Part;

pub const NO_FILES: &str = "The folder holds no CSV, TSV, YAML or JSON file.";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    pub path: String,
    pub sheet: Option<Sheet>,
    /// Each with the line that it starts on.
    pub documents: Vec<(usize, serde_json::Value)>,
    /// Why nothing in it can be used, and on which line.
    pub failure: Option<(Option<usize>, String)>,
}

/// A row or a document, or with no line, a whole file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    /// Its position among the files.
    pub file: usize,
    pub line: Option<usize>,
}

/// What the user has decided.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// By file and column, where the header does not decide.
    pub roles: BTreeMap<(usize, usize), Role>,
    /// What the rows of sheets are. Without it, each row's name tells.
    pub kind: Option<Kind>,
    pub creates_projects: bool,
    pub left_out: BTreeSet<Spot>,
}

/// What the files are set against.
pub struct Setting<'a> {
    pub cluster: &'a Cluster,
    /// How a sheet's new projects are made.
    pub creation: Verb,
    /// Why it is not known what was last applied.
    pub removal_gap: Option<Gap>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub spot: Spot,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub plan: Plan,
    /// Nothing may be applied while there is one.
    pub problems: Vec<Note>,
    /// The names in sheets that no object has, and that are not being created.
    pub unknown: Vec<(Spot, Text)>,
    /// Whether those could be new projects.
    pub can_create: bool,
    /// Documents of other kinds.
    pub left_alone: Vec<Note>,
    /// What the plan may lack.
    pub caveats: Vec<String>,
    /// How many objects are as the files say already.
    pub unchanged: usize,
}

impl File {
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// Takes what `snapshot::read` makes of a file that is to be imported.
    pub fn add(&mut self, part: Part) {
        match part {
            Part::Manifest { line, json } => match serde_json::from_slice(json.as_bytes()) {
                Ok(document) => self.documents.push((line, document)),
                Err(error) => self.failure = Some((Some(line), format!("It cannot be read: {error}."))),
            },
            Part::Sheet(text) => match Sheet::parse(&text) {
                Ok(sheet) => self.sheet = Some(sheet),
                Err(failure) => self.failure = Some(failure),
            },
            Part::Failure { line, reason, .. } => self.failure = Some((line, reason)),
            _ => {}
        }
    }
}

impl Choices {
    /// For files that are read again once they are mended. Lines may have moved, so nothing stays left out.
    pub fn carried_over(&self, earlier: &[File], now: &[File]) -> Self {
        let titles = |file: &File| file.sheet.as_ref().map(|sheet| sheet.header.cells.clone());
        let is_alike = earlier.iter().map(titles).eq(now.iter().map(titles));
        if is_alike { Self { roles: self.roles.clone(), kind: self.kind, ..Self::default() } } else { Self::default() }
    }
}

impl Outcome {
    /// "2 projects to create, 5 objects to change".
    pub fn summary(&self) -> String {
        let part = |(verb, is_new): (&str, bool)| {
            let writes: Vec<_> = self.plan.writes().filter(|write| write.verb.makes_object() == is_new).collect();
            (!writes.is_empty())
                .then(|| format!("{} to {verb}", counted(writes.len(), noun_of(writes.iter().copied()))))
        };
        let parts = [("create", true), ("change", false)].into_iter().filter_map(part);
        parts.reduce(|all, next| all + ", " + &next).unwrap_or_else(|| "Nothing to change".into())
    }
}

impl Spot {
    /// "teams.csv, line 4".
    pub fn in_words(self, files: &[File]) -> String {
        let path = files.get(self.file).map_or("", |file| &file.path);
        self.line.map_or(path.into(), |line| format!("{path}, line {line}"))
    }
}

pub fn plan(files: &[File], choices: &Choices, setting: &Setting<'_>) -> Outcome {
    let mut planner = planner::Planner::new(files, choices, setting);
    for (at, file) in files.iter().enumerate() {
        if let Some((line, reason)) = &file.failure {
            planner.take(Spot { file: at, line: *line }, |_| Err(reason.clone()));
            continue;
        }
        file.documents.iter().for_each(|(line, document)| {
            planner.take(Spot { file: at, line: Some(*line) }, |planner| planner.document(document))
        });
    }
    // A row may be for a project that a manifest makes.
    for (at, sheet) in files.iter().enumerate().filter_map(|(at, file)| Some((at, file.sheet.as_ref()?))) {
        planner.sheet(at, sheet);
    }
    planner.finish()
}
