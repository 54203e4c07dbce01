//! Audit findings that one side has, and that the other was checked for and lacks.

use std::collections::BTreeSet;

use super::{Comparison, Side, Topic};
use crate::audit::{Check, FindingKind, QuotaReport};
use crate::object::Kind;
use crate::text::{Text, listed};

fn was_made(report: &QuotaReport, check: &Check) -> bool {
    let depends_on = |resource: &str| match check.kind {
        _ if resource == "status" => true,
        FindingKind::WrongUsage => resource == "namespaces" || check.resource.as_deref() == Some(resource),
        FindingKind::MissingProject | FindingKind::StaleProject => resource == "namespaces",
        FindingKind::WrongTotal | FindingKind::WrongLimit => false,
    };
    !report.unchecked.iter().any(|gap| depends_on(&gap.resource))
}

impl Comparison {
    pub(super) fn compare_findings(&mut self, sides @ [old, new]: [&Side; 2]) {
        if !self.requires(sides, "The audit’s findings", |side| side.audit.is_some()) {
            return;
        }
        // What was not checked may hide a finding.
        let audits = || sides.into_iter().filter_map(|side| side.audit.as_deref());
        let partial = audits().flat_map(|audit| &audit.quotas).filter(|report| !report.unchecked.is_empty());
        let mut unsure: BTreeSet<&str> = partial.map(|report| &*report.quota.meta.name).collect();
        for (topic, own, other) in [(Topic::Appeared, new, old), (Topic::Cured, old, new)] {
            for report in own.audit.iter().flat_map(|audit| &audit.quotas) {
                let name = &report.quota.meta.name;
                let counterpart = other.audit.as_ref().and_then(|audit| audit.of(name));
                let theirs: BTreeSet<&Check> =
                    counterpart.iter().flat_map(|it| &it.findings).map(|finding| &finding.check).collect();
                for finding @ crate::audit::Finding { check, .. } in
                    report.findings.iter().filter(|finding| !theirs.contains(&finding.check))
                {
                    match counterpart {
                        // A quota that has gone is no cure.
                        None if other.cluster.has_all(Kind::Quota) && topic == Topic::Cured => continue,
                        None if other.cluster.has_all(Kind::Quota) => {}
                        Some(counterpart) if was_made(counterpart, check) => {}
                        _ => {
                            unsure.insert(&**name);
                            continue;
                        }
                    }
                    let words = Some(Text::from(finding.comparison()));
                    let values = if topic == Topic::Appeared { [None, words] } else { [words, None] };
                    self.add(topic, Kind::Quota, name, finding.title(), values);
                }
            }
        }
        let unsure = Vec::from_iter(unsure);
        self.uncompared.extend(
            (!unsure.is_empty())
                .then(|| format!("Some findings of {}: one side or both were only partly audited.", listed(&unsure))),
        );
    }
}
