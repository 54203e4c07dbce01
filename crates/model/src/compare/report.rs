//! A comparison as one CSV table, and as one page that needs no other file.

use std::sync::Arc;

use maud::{Html, html};

use super::{Comparison, Difference, Growth, Side, Topic};
use crate::export::{html_page, or_quotes, to_csv};
use crate::text::{Text, count, counted, reveal};

impl Side {
    pub fn in_words(&self) -> String {
        self.time.and_then(crate::clock::format).map_or(self.title.clone(), |time| format!("{}, {time}", self.title))
    }
}

impl Difference {
    /// An absent value is nothing, and an empty one is two quotes.
    pub fn values(&self) -> [&str; 2] {
        [&self.before, &self.after].map(|value: &Option<Text>| value.as_deref().map_or("", or_quotes))
    }

    /// `text` is in lower case.
    pub fn mentions(&self, text: &str) -> bool {
        let words = [self.topic.in_words(), self.kind.noun(), &self.name, &self.what];
        words.into_iter().chain(self.values()).any(|each| each.to_lowercase().contains(text))
    }
}

impl Comparison {
    pub fn summary(&self) -> String {
        match self.significant().count() {
            0 if self.uncompared.is_empty() => "No differences".into(),
            0 => "No differences in what could be compared".into(),
            found => counted(found, "difference"),
        }
    }

    /// By what each is grouped.
    pub fn growths(&self) -> [(&'static str, &[Arc<Growth>]); 2] {
        [("quota", &self.by_quota), ("team", &self.by_team)]
    }

    pub fn to_csv(&self) -> String {
        let line = |cells: [&str; 7]| cells.map(str::to_owned).to_vec();
        let differences = self.differences.iter().map(|each| {
            let [before, after] = each.values();
            line([each.topic.in_words(), each.kind.noun(), &each.name, &each.what, before, after, ""])
        });
        let growths = self.growths().into_iter().flat_map(|(kind, all)| {
            all.iter().map(move |each| {
                line([
                    "Usage",
                    kind,
                    &each.name,
                    &each.resource,
                    &each.before.decimal(),
                    &each.after.decimal(),
                    each.unit.base(),
                ])
            })
        });
        let gaps = self.uncompared.iter().map(|gap| line(["Not compared", "", "", gap, "", "", ""]));
        to_csv(
            [line(["Change", "Kind", "Name", "What", "Before", "After", "Unit"])]
                .into_iter()
                .chain(differences)
                .chain(growths)
                .chain(gaps),
        )
    }

    pub fn to_html(&self, before: &Side, after: &Side) -> String {
        let (churned, significant): (Vec<_>, Vec<_>) =
            self.differences.iter().partition(|each| each.topic == Topic::Churned);
        let body = html! {
            table {
                tr { th { "Before" } td { (reveal(&before.in_words())) } }
                tr { th { "After" } td { (reveal(&after.in_words())) } }
            }
            @for gap in &self.uncompared { p .partial { "Not compared. " (reveal(gap)) } }
            h2 { (self.summary()) }
            @if !significant.is_empty() { (differences(&significant)) }
            @if !churned.is_empty() { details { summary { (count(churned.len())) " set by the system" } (differences(&churned)) } }
            @for (kind, all) in self.growths().into_iter().filter(|(_, all)| !all.is_empty()) {
                h2 { "Usage by " (kind) }
                table {
                    tr { th { "Name" } th { "Resource" } th { "Before" } th { "After" } th { "Growth" } }
                    @for each in all {
                        tr { td { (reveal(&each.name)) } td { (reveal(&each.resource)) } td { (each.unit.short(each.before)) } td { (each.unit.short(each.after)) } td { (each.in_words()) } }
                    }
                }
            }
        };
        html_page("Comparison", &after.in_words(), body)
    }
}

fn differences(all: &[&Arc<Difference>]) -> Html {
    html! {
        table {
            tr { th { "Change" } th { "Object" } th { "What" } th { "Before" } th { "After" } }
            @for each in all {
                tr {
                    td .differs[each.topic == Topic::Appeared] .agrees[each.topic == Topic::Cured] { (each.topic.in_words()) }
                    td { (each.kind.noun()) " " (reveal(&each.name)) }
                    td { (reveal(&each.what)) }
                    @for value in each.values() { td { code { (reveal(value)) } } }
                }
            }
        }
    }
}
