//! A preview for a terminal, and for a comment on a pull request.

use import::{File, Outcome};
use model::change::Line;
use model::export::or_quotes;
use model::impact::unchecked_title;
use model::impact::{Assessment, Consequence, Severity};
use model::text::{count, counted, listed, shorten};

use super::{BAD, GOOD, Lines, PLAIN, STRONG, WARN, markdown};

/// These keep a comment within GitHub's 65,536 characters.
const COMMENT_CHANGES: usize = 100;
const COMMENT_NOTES: usize = 20;
const VALUE_LIMIT: usize = 80;
const NOTE_LIMIT: usize = 500;

pub struct Preview<'a> {
    pub files: &'a [File],
    pub outcome: &'a Outcome,
    pub assessment: &'a Assessment,
}

/// It starts with the sign that a diff would give it.
fn change(Line { target, what, before, after }: Line) -> String {
    let start = format!("{} {}: {what}", target.kind.noun(), target.name);
    match [before, after].map(|value| value.map(|value| shorten(or_quotes(&value), VALUE_LIMIT).into_owned())) {
        [None, None] => format!("+ {start}"),
        [None, Some(after)] => format!("+ {start}: {after}"),
        [Some(before), None] => format!("- {start}: {before}"),
        [Some(before), Some(after)] => format!("! {start}: {before} → {after}"),
    }
}

fn severity(consequence: &Consequence) -> (&'static str, anstyle::Style) {
    match consequence.severity {
        Severity::Danger => ("Danger", BAD),
        Severity::Warning => ("Warning", WARN),
        Severity::Note => ("Note", STRONG),
    }
}

fn detail(Consequence { detail, objects, names, .. }: &Consequence) -> String {
    let names: Vec<String> = names.iter().cloned().chain(objects.iter().map(|each| each.full_name())).collect();
    let names = listed(&names.iter().map(String::as_str).collect::<Vec<_>>());
    if names.is_empty() { detail.clone() } else { format!("{detail} ({names})") }
}

impl Preview<'_> {
    /// Why there may be more to it than is shown.
    pub fn gaps(&self) -> Vec<String> {
        let unchecked = self.assessment.unchecked.iter().map(|(what, gap)| format!("{}. {gap}", unchecked_title(what)));
        let unknown = self.outcome.unknown.iter().map(|(spot, name)| {
            let hint = if self.outcome.can_create { " --create-projects takes it for a new project." } else { "" };
            format!("{}: {name} was not found.{hint}", spot.in_words(self.files))
        });
        unchecked
            .chain(self.assessment.has_unknown_placement.then(|| "The default node selector could not be read.".into()))
            .chain(self.assessment.has_unread_selectors.then(|| self.assessment.coverage.clone()))
            .chain(self.outcome.caveats.iter().cloned())
            .chain(unknown)
            .collect()
    }

    fn left_alone(&self) -> Vec<String> {
        let documents =
            self.outcome.left_alone.iter().map(|note| format!("{}: {}", note.spot.in_words(self.files), note.text));
        let columns = self.files.iter().filter_map(|file| {
            let titles = Some(file.sheet.as_ref()?.unmapped_titles()).filter(|titles| !titles.is_empty())?;
            Some(format!("{}: {} ({})", file.path, counted(titles.len(), "column"), titles.join(", ")))
        });
        documents.chain(columns).collect()
    }

    fn summary(&self) -> String {
        let dangers = self.assessment.consequences.iter().filter(|each| each.severity == Severity::Danger).count();
        let verdict = match (dangers, self.gaps().is_empty()) {
            (0, true) => "No danger".into(),
            (0, false) => "No danger in what could be checked".into(),
            (dangers, _) => counted(dangers, "danger"),
        };
        format!("{}. {verdict}.", self.outcome.summary())
    }

    pub fn text(&self) -> String {
        let mut lines = Lines::default();
        self.outcome.plan.lines().for_each(|line| lines.add(0, PLAIN, &change(line)));
        for consequence in &self.assessment.consequences {
            let (word, style) = severity(consequence);
            lines.head(style, &format!("{word}: {}", consequence.title));
            lines.add(1, PLAIN, &detail(consequence));
        }
        for (title, style, notes) in [("Not checked", WARN, self.gaps()), ("Left alone", STRONG, self.left_alone())] {
            notes.first().into_iter().for_each(|_| lines.head(style, title));
            notes.iter().for_each(|note| lines.add(1, PLAIN, note));
        }
        let is_clear = self.assessment.consequences.is_empty() && self.gaps().is_empty();
        lines.head(if is_clear { GOOD } else { STRONG }, &self.summary());
        lines.0
    }

    pub fn markdown(&self) -> String {
        let more = |all: usize, shown| all.checked_sub(shown + 1).map(|more| format!("and {} more", count(more + 1)));
        let prose = |text: &str| markdown::text(&shorten(text, NOTE_LIMIT));
        let list = |title: &str, items: Vec<String>| {
            let shown = items.iter().take(COMMENT_NOTES).cloned().chain(more(items.len(), COMMENT_NOTES));
            (!items.is_empty())
                .then(|| format!("#### {title}\n\n{}", shown.map(|item| format!("- {item}\n")).collect::<String>()))
        };
        let consequence =
            |each: &Consequence| format!("**{}: {}.** {}", severity(each).0, prose(&each.title), prose(&detail(each)));
        let changes = self.outcome.plan.lines().count();
        let shown = self.outcome.plan.lines().take(COMMENT_CHANGES).map(change).chain(more(changes, COMMENT_CHANGES));
        let parts = [
            Some(format!("### {}\n", self.summary())),
            list("What follows", self.assessment.consequences.iter().map(consequence).collect()),
            list("Not checked", self.gaps().iter().map(|gap| prose(gap)).collect()),
            (changes > 0).then(|| format!("#### Changes\n\n{}", markdown::block("diff", shown))),
            list("Left alone", self.left_alone().iter().map(|note| prose(note)).collect()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }
}
