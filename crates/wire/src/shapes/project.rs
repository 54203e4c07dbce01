use model::project::Project;

use super::common::{ObjectMeta, meta};
use crate::DecodeError;
use crate::intern::intern;

decode!(Project, both: Namespace);

shape! {
    struct Namespace {
        #[prost(message, optional, tag = "1")]
        metadata: Option<ObjectMeta>,
        #[prost(message, optional, tag = "3")]
        status: Option<Status>,
    }
}

shape! {
    struct Status {
        #[prost(string, tag = "1")]
        phase: String,
    }
}

impl Namespace {
    fn into_model(self) -> Result<Project, DecodeError> {
        Ok(Project { meta: meta(self.metadata)?, phase: intern(&self.status.unwrap_or_default().phase) })
    }
}
