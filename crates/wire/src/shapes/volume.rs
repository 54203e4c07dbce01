use model::fit::Volume;
use model::pod::NodeSelection;

use super::common::{ObjectMeta, meta};
use super::selector::NodeSelector;
use crate::DecodeError;

decode!(Volume, json: VolumeShape);

json_shape! {
    #[derive(Default)]
    struct VolumeShape {
        metadata: Option<ObjectMeta>,
        spec: Spec,
    }
}

json_shape! {
    #[derive(Default)]
    struct Spec {
        node_affinity: Option<Affinity>,
    }
}

json_shape! {
    #[derive(Default)]
    struct Affinity {
        required: Option<NodeSelector>,
    }
}

impl VolumeShape {
    fn into_model(self) -> Result<Volume, DecodeError> {
        let affinity = self.spec.node_affinity.and_then(|affinity| affinity.required).as_ref().map(NodeSelector::terms);
        Ok(Volume { meta: meta(self.metadata)?, reach: NodeSelection { affinity, ..NodeSelection::default() } })
    }
}
