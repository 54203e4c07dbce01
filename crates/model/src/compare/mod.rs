//! What differs between two states of a cluster, or between two clusters. What either side lacks is no difference.

mod findings;
mod growth;
mod moves;
mod objects;
mod report;

use std::sync::Arc;

pub use growth::{Growth, history, longest_series};

use crate::audit::Report;
use crate::footprint::{Footprints, Grouping};
use crate::impact::Cluster;
use crate::meta::Space;
use crate::object::Kind;
use crate::project::REQUESTER;
use crate::text::Text;

#[derive(Clone, Default)]
pub struct Side {
    /// A file's name, or the cluster's.
    pub title: String,
    /// Seconds since the epoch.
    pub time: Option<i64>,
    /// Tells the snapshots of one cluster from those of another.
    pub mark: Option<Text>,
    pub cluster: Cluster,
    pub audit: Option<Arc<Report>>,
    pub footprints: Footprints,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Appeared,
    Cured,
    Came,
    Went,
    Moved,
    Changed,
    /// A key that the system writes by itself.
    Churned,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub topic: Topic,
    pub kind: Kind,
    pub name: Text,
    /// The field or the finding. Empty for a whole object.
    pub what: String,
    pub before: Option<Text>,
    pub after: Option<Text>,
}

#[derive(Clone, Default)]
pub struct Comparison {
    /// By topic.
    pub differences: Vec<Arc<Difference>>,
    /// Each a sentence.
    pub uncompared: Vec<String>,
    pub by_quota: Vec<Arc<Growth>>,
    pub by_team: Vec<Arc<Growth>>,
}

impl Topic {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Appeared => "Finding appeared",
            Self::Cured => "Finding cured",
            Self::Came => "Came",
            Self::Went => "Went",
            Self::Moved => "Moved",
            Self::Changed => "Changed",
            Self::Churned => "Set by the system",
        }
    }
}

impl Side {
    /// The label `team` where it is in use, and otherwise who requested each project.
    pub fn usual_teams(&self) -> Grouping {
        let has_label = self
            .cluster
            .projects
            .iter()
            .flat_map(|all| all.iter())
            .any(|project| project.meta.labels.get("team").is_some());
        if has_label {
            Grouping::Key(Space::Label, "team".into())
        } else {
            Grouping::Key(Space::Annotation, REQUESTER.into())
        }
    }
}

impl Comparison {
    pub fn new(before: &Side, after: &Side, teams: &Grouping) -> Self {
        let (sides, mut all) = ([before, after], Self::default());
        all.compare_objects(sides);
        all.compare_moves(sides);
        all.compare_findings(sides);
        all.compare_usage(sides, teams);
        crate::order::sort_by_key(&mut all.differences, |each| each.topic);
        all
    }

    /// All but what the system writes by itself.
    pub fn significant(&self) -> impl Iterator<Item = &Arc<Difference>> {
        self.differences.iter().filter(|each| each.topic != Topic::Churned)
    }

    fn add(
        &mut self,
        topic: Topic,
        kind: Kind,
        name: &Text,
        what: impl Into<String>,
        [before, after]: [Option<Text>; 2],
    ) {
        self.differences.push(Arc::new(Difference {
            topic,
            kind,
            name: name.clone(),
            what: what.into(),
            before,
            after,
        }));
    }

    /// Tells whether both sides have what it takes, and notes it if not.
    fn requires(&mut self, sides: [&Side; 2], what: &str, has: impl Fn(&Side) -> bool) -> bool {
        let lacking: Vec<&str> = sides.into_iter().filter(|side| !has(side)).map(|side| side.title.as_str()).collect();
        self.uncompared
            .extend((!lacking.is_empty()).then(|| format!("{what}: not known of {}.", lacking.join(" or "))));
        lacking.is_empty()
    }
}
