//! Changes in order. A step starts once every write of the step before it has succeeded.

use serde::{Deserialize, Serialize};

use super::{Change, Edit, ObjectChange, SharedEdit, Verb, distinct_edits};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Plan {
    steps: Vec<Change>,
}

/// A single edit is a plan of one step.
impl From<Change> for Plan {
    fn from(change: Change) -> Self {
        Self::from_iter([change])
    }
}

/// Steps that change nothing are left out.
impl FromIterator<Change> for Plan {
    fn from_iter<I: IntoIterator<Item = Change>>(steps: I) -> Self {
        Self { steps: steps.into_iter().filter(|step| !step.objects.is_empty()).collect() }
    }
}

impl Plan {
    pub fn steps(&self) -> &[Change] {
        &self.steps
    }

    /// Every write, in order.
    pub fn writes(&self) -> impl Iterator<Item = &ObjectChange> + Clone {
        self.steps.iter().flat_map(|step| &step.objects)
    }

    pub fn write_mut(&mut self, at: usize) -> Option<&mut ObjectChange> {
        self.steps.iter_mut().flat_map(|step| &mut step.objects).nth(at)
    }

    pub fn first(&self) -> Option<&ObjectChange> {
        self.writes().next()
    }

    pub fn len(&self) -> usize {
        self.steps.iter().map(|step| step.objects.len()).sum()
    }

    /// How many pods it evicts. Those are its last writes.
    pub fn evictions(&self) -> usize {
        self.steps.iter().filter(|step| step.is_eviction()).map(|step| step.objects.len()).sum()
    }

    /// Whether it edits objects in several steps, as a rename does. It is then counted in steps, not in objects.
    pub fn has_stages(&self) -> bool {
        self.steps.len() > 1 && self.writes().all(|write| write.verb == Verb::Update)
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn distinct_edits(&self) -> Vec<SharedEdit> {
        distinct_edits(self.writes())
    }

    /// The plan as it goes to the server. A ProjectRequest carries only titles, so a project's other edits become a
    /// step of their own after it.
    pub fn as_sent(&self) -> Self {
        let split = |step: &Change| {
            let (mut first, mut second) = (step.clone(), Change::default());
            for request in first.objects.iter_mut().filter(|each| each.verb == Verb::Request) {
                let edits: Vec<Edit> = request.edits.extract_if(.., |edit| !edit.field.is_project_title()).collect();
                let update = ObjectChange { target: request.target.clone(), verb: Verb::Update, edits };
                second.objects.extend((!update.edits.is_empty()).then_some(update));
            }
            [first, second]
        };
        self.steps.iter().flat_map(split).collect()
    }
}
