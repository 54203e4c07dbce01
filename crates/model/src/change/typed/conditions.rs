//! A quota's conditions as they are pasted: from `oc get -l`, or from the console's own pages.

use super::trim;
use crate::meta::Space;
use crate::selector::Condition;
use crate::validate;

/// None unless the text is one or more whole conditions. Those that do not name their space are in `space`.
pub fn parse_conditions(text: &str, space: Space) -> Option<Vec<Condition>> {
    let (mut conditions, mut rest) = (Vec::new(), trim(text));
    while !rest.is_empty() {
        let named = Space::BOTH
            .into_iter()
            .find_map(|space| Some((space, rest.strip_prefix(space.noun())?.strip_prefix(' ')?)));
        let (stated, text) = named.map_or((None, rest), |(space, text)| (Some(space), text));
        rest = match text.split_once("=\"").filter(|(key, _)| validate::key(Space::Annotation, key).is_ok()) {
            // The console puts quotes round an annotation's value, and never round a label's.
            Some((key, quoted)) => {
                let (value, rest) = quoted.split_once("\" and ").or_else(|| Some((quoted.strip_suffix('"')?, "")))?;
                conditions.push(Condition::equals(stated.unwrap_or(Space::Annotation), &key.into(), &value.into()));
                rest
            }
            None if stated.unwrap_or(space) == Space::Annotation => {
                let (key, value) = text.split_once('=')?;
                conditions.push(Condition::equals(Space::Annotation, &trim(key).into(), &value.into()));
                ""
            }
            None => {
                let (labels, rest) = text.split_once(" and ").unwrap_or((text, ""));
                conditions.extend_from_slice(crate::selector::parse(labels).ok()?.conditions());
                rest
            }
        };
    }
    Some(conditions).filter(|all| !all.is_empty())
}
