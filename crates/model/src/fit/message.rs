//! The scheduler's own message on a pod that it could not place, in plain words.

use super::Stage;
use crate::pod::Pod;
use crate::tally;
use crate::text::counted;

#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    /// None for a cause that lies in the pod, whatever the node.
    pub nodes: Option<usize>,
    /// None for a cause that is not known here, which keeps the scheduler's words.
    pub stage: Option<Stage>,
    pub sentence: String,
}

/// Part of the scheduler's phrase, its filter, and what follows "1 node" and "2 nodes".
const PHRASES: [(&str, Stage, &str, &str); 13] = [
    ("were unschedulable", Stage::Cordon, "is cordoned", "are cordoned"),
    (
        "taint",
        Stage::Taints,
        "has a taint that the pod does not tolerate",
        "have taints that the pod does not tolerate",
    ),
    (
        "node affinity/selector",
        Stage::Selection,
        "lacks the labels that the pod asks for",
        "lack the labels that the pod asks for",
    ),
    (
        "satisfy plugin(s) [NodeAffinity]",
        Stage::Selection,
        "is not the node that the pod names",
        "are not the node that the pod names",
    ),
    ("free ports", Stage::Ports, "has the pod’s host port taken", "have the pod’s host port taken"),
    ("Too many pods", Stage::Room, "runs as many pods as it may", "run as many pods as they may"),
    ("volume node affinity", Stage::Volumes, "cannot reach the pod’s volume", "cannot reach the pod’s volume"),
    (
        "PersistentVolume's node affinity",
        Stage::Volumes,
        "cannot reach the pod’s volume",
        "cannot reach the pod’s volume",
    ),
    (
        "no available volume zone",
        Stage::Volumes,
        "is outside the zone of the pod’s volume",
        "are outside the zone of the pod’s volume",
    ),
    (
        "missing required label",
        Stage::Spread,
        "lacks the label that the pod is spread by",
        "lack the label that the pod is spread by",
    ),
    ("topology spread", Stage::Spread, "would spread the pods too unevenly", "would spread the pods too unevenly"),
    (
        "anti-affinity",
        Stage::Peers,
        "is too near a pod that this one must stay apart from",
        "are too near a pod that this one must stay apart from",
    ),
    (
        "pod affinity",
        Stage::Peers,
        "is not near the pods that this one needs",
        "are not near the pods that this one needs",
    ),
];

/// Nothing, for a message in another form.
pub fn causes(message: &str) -> Vec<Cause> {
    let Some((_, list)) = message.split_once(" nodes are available: ") else { return Vec::new() };
    let list = list.split(". ").next().unwrap_or(list).trim_end_matches('.');
    // A comma may also stand inside a cause. The next one starts with its number of nodes.
    let mut parts: Vec<String> = Vec::new();
    for piece in list.split(", ") {
        match parts.last_mut().filter(|_| !piece.starts_with(|c: char| c.is_ascii_digit())) {
            Some(last) => *last = format!("{last}, {piece}"),
            None => parts.push(piece.into()),
        }
    }
    parts.iter().filter(|part| !part.is_empty()).map(|part| cause(part)).collect()
}

fn cause(part: &str) -> Cause {
    let Some((nodes, phrase)) = part.split_once(' ').and_then(|(number, phrase)| Some((number.parse().ok()?, phrase)))
    else {
        let sentence = if part.contains("unbound immediate") {
            "A volume that the pod claims has not been made yet"
        } else {
            part
        };
        return Cause { nodes: None, stage: None, sentence: sentence.into() };
    };
    let agreeing = |one: &'static str, many| if nodes == 1 { one } else { many };
    let known = PHRASES.into_iter().find(|(sign, ..)| phrase.contains(sign));
    let (stage, rest) = match (phrase.strip_prefix("Insufficient "), known) {
        (Some(resource), _) => {
            (Some(Stage::Room), format!("{} too little free {}", agreeing("has", "have"), tally::noun(resource)))
        }
        (_, Some((_, stage, one, many))) => {
            let taint = phrase
                .split_once('{')
                .and_then(|(_, rest)| rest.split_once('}'))
                .map(|(taint, _)| format!(" ({})", taint.trim_end_matches([':', ' '])));
            (Some(stage), format!("{}{}", agreeing(one, many), taint.unwrap_or_default()))
        }
        _ => (None, phrase.trim_start_matches("node(s) ").into()),
    };
    Cause { nodes: Some(nodes), stage, sentence: format!("{} {rest}", counted(nodes, "node")) }
}

/// One line, with the nodes that came closest first.
pub fn in_brief(pod: &Pod) -> String {
    let Some(waiting) = &pod.waiting else { return "No scheduler has tried it yet".into() };
    let mut causes = causes(&waiting.message);
    crate::order::sort_by_key(&mut causes, |cause| std::cmp::Reverse(cause.stage));
    causes
        .into_iter()
        .map(|cause| cause.sentence)
        .reduce(|all, next| all + "; " + &next)
        .unwrap_or_else(|| waiting.message.to_string())
}
