//! A comparison for a terminal.

use model::compare::{Comparison, Difference, Side, Topic};
use model::text::{count, shorten};

use super::{BAD, GOOD, Lines, PLAIN, STRONG, WARN};

const VALUE_LIMIT: usize = 200;

fn line(difference: &Difference) -> String {
    let object = format!("{} {}", difference.kind.noun(), difference.name);
    let [before, after] =
        difference.values().map(|value| shorten(if value.is_empty() { "(not set)" } else { value }, VALUE_LIMIT));
    match (difference.topic, &difference.what) {
        (Topic::Came | Topic::Went, _) => object,
        (Topic::Appeared, what) => format!("{object}: {what}. {after}."),
        (Topic::Cured, what) => format!("{object}: {what}. {before}."),
        (_, what) => format!("{object}: {what}: {before} → {after}"),
    }
}

pub fn text(comparison: &Comparison, [before, after]: [&Side; 2]) -> String {
    let mut lines = Lines::default();
    lines.add(0, PLAIN, &format!("Before: {}", before.in_words()));
    lines.add(0, PLAIN, &format!("After:  {}", after.in_words()));
    let significant: Vec<_> = comparison.significant().collect();
    for group in significant.chunk_by(|a, b| a.topic == b.topic) {
        let Some(topic) = group.first().map(|first| first.topic) else { continue };
        let style = match topic {
            Topic::Appeared => BAD,
            Topic::Cured => GOOD,
            _ => STRONG,
        };
        lines.head(style, topic.in_words());
        group.iter().for_each(|each| lines.add(1, PLAIN, &line(each)));
    }
    for (kind, all) in comparison.growths().into_iter().filter(|(_, all)| !all.is_empty()) {
        lines.head(STRONG, &format!("Usage by {kind}"));
        for each in all {
            let [before, after] = [each.before, each.after].map(|amount| each.unit.short(amount));
            lines.add(1, PLAIN, &format!("{}: {}: {before} → {after}, {}", each.name, each.resource, each.in_words()));
        }
    }
    if !comparison.uncompared.is_empty() {
        lines.head(WARN, "Not compared");
        comparison.uncompared.iter().for_each(|gap| lines.add(1, PLAIN, gap));
    }
    let churned = Some(comparison.differences.len() - significant.len()).filter(|churned| *churned > 0);
    let churned =
        churned.map(|churned| format!(" The system set {} more, which -o csv and -o html list.", count(churned)));
    lines.head(STRONG, &format!("{}.{}", comparison.summary(), churned.unwrap_or_default()));
    lines.0
}
