//! Every address, parsed and printed in one place.

use model::meta::Space;
use model::object::{Kind, Target};
use model::usage::{Counter, Source};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub const DEFAULT_SELECTOR_FORM: &str = "default-node-selector";
pub const NEW_FORM: &str = "new";

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
/// Leaves a selector readable in the address bar.
const IN_QUERY: &AsciiSet = &IN_PATH.remove(b'=').remove(b',').remove(b'/').remove(b':').remove(b'!');

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Section {
    #[default]
    Overview,
    Nodes,
    Projects,
    Quotas,
    Audit,
    Changes,
    Open,
    Unknown,
}

impl Section {
    pub const ALL: [Self; 7] =
        [Self::Overview, Self::Nodes, Self::Projects, Self::Quotas, Self::Audit, Self::Changes, Self::Open];

    fn slug(self) -> &'static str {
        match self {
            Self::Overview => "",
            Self::Audit => "audit",
            Self::Nodes => "nodes",
            Self::Projects => "projects",
            Self::Quotas => "quotas",
            Self::Changes => "changes",
            Self::Open => "open",
            Self::Unknown => "unknown",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Overview => "Overview",
            Self::Audit => "Audit",
            Self::Nodes => "Nodes",
            Self::Projects => "Projects",
            Self::Quotas => "Quotas",
            Self::Changes => "Changes",
            Self::Open => "Snapshot",
            Self::Unknown => "Not found",
        }
    }

    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Node => Self::Nodes,
            Kind::Project | Kind::Pod | Kind::Scheduler => Self::Projects,
            Kind::Quota => Self::Quotas,
        }
    }
}

/// A label or annotation that is shown as a column.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KeyColumn {
    pub space: Space,
    pub key: String,
}

impl KeyColumn {
    pub fn id(&self) -> String {
        format!("{}:{}", self.space.noun(), self.key)
    }

    fn from_id(id: &str) -> Option<Self> {
        let (noun, key) = id.split_once(':')?;
        Some(Self { space: Space::BOTH.into_iter().find(|space| space.noun() == noun)?, key: key.into() })
    }
}

/// An empty string stands for a part that the address leaves out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub section: Section,
    /// The open object.
    pub name: String,
    /// The open pod, within the open project.
    pub pod: String,
    /// A panel that belongs to no row, such as the form for a new project.
    pub form: String,
    pub filter: String,
    /// Narrows the projects by where they may run.
    pub runs: String,
    /// A column's id, after a `-` for descending.
    pub sort: String,
    pub columns: Vec<KeyColumn>,
    pub tab: String,
    /// `QUOTA:RESOURCE`, to list only the pods that make up that figure.
    pub usage: String,
}

impl Route {
    pub fn to(section: Section) -> Self {
        Self { section, ..Self::default() }
    }

    pub fn object(kind: Kind, name: &str) -> Self {
        Self { name: name.into(), ..Self::to(Section::of(kind)) }
    }

    pub fn target(target: &Target) -> Self {
        match target.kind {
            Kind::Pod => Self { pod: target.name.to_string(), ..Self::object(Kind::Project, &target.namespace) },
            Kind::Scheduler => Self::to(Section::Projects).with_form(DEFAULT_SELECTOR_FORM),
            kind => Self::object(kind, &target.name),
        }
    }

    /// The pods behind a project's figure in a quota.
    pub fn pods_behind(project: &str, quota: &str, resource: &str) -> Option<Self> {
        let counts_pods = Counter::of(resource).is_some_and(|counter| counter.source() == Source::Pods);
        counts_pods.then(|| Self {
            tab: "pods".into(),
            usage: format!("{quota}:{resource}"),
            ..Self::object(Kind::Project, project)
        })
    }

    pub fn with_form(&self, form: &str) -> Self {
        Self { form: form.into(), ..self.closed() }
    }

    /// The same list, with another object open beside it. A quota has a page of its own.
    pub fn opening(&self, name: &str) -> Self {
        match self.section {
            Section::Quotas => Self::object(Kind::Quota, name),
            _ => Self {
                name: name.into(),
                pod: String::new(),
                form: String::new(),
                usage: String::new(),
                ..self.clone()
            },
        }
    }

    /// The same page with its panel closed.
    pub fn closed(&self) -> Self {
        let name = if self.section == Section::Quotas { self.name.clone() } else { String::new() };
        Self { name, pod: String::new(), form: String::new(), usage: String::new(), tab: String::new(), ..self.clone() }
    }

    /// Whether going there keeps this route's panel, and so any draft in it.
    pub fn has_same_panel(&self, other: &Self) -> bool {
        let is_quota_panel_open = |route: &Self| route.section == Section::Quotas && !route.tab.is_empty();
        (self.section, &self.name, &self.pod, &self.form) == (other.section, &other.name, &other.pod, &other.form)
            && is_quota_panel_open(self) == is_quota_panel_open(other)
    }

    pub fn parse(hash: &str) -> Self {
        let hash = hash.trim_start_matches('#');
        let (path, query) = hash.split_once('?').unwrap_or((hash, ""));
        let mut segments = path.split('/').filter(|segment| !segment.is_empty());
        let slug = segments.next().unwrap_or(Section::default().slug());
        let mut route = Self::to(Section::ALL.into_iter().find(|each| each.slug() == slug).unwrap_or(Section::Unknown));
        route.name = percent_decode_str(segments.next().unwrap_or("")).decode_utf8_lossy().into();
        for (key, value) in form_urlencoded::parse(query.as_bytes()) {
            match &*key {
                "q" => route.filter = value.into(),
                "sort" => route.sort = value.into(),
                "pod" => route.pod = value.into(),
                "form" => route.form = value.into(),
                "runs" => route.runs = value.into(),
                "usage" => route.usage = value.into(),
                "tab" => route.tab = value.into(),
                "cols" => value.split(',').filter_map(KeyColumn::from_id).for_each(|column| {
                    if !route.columns.contains(&column) {
                        route.columns.push(column);
                    }
                }),
                _ => {}
            }
        }
        route
    }

    pub fn href(&self) -> String {
        let mut href = format!("#/{}", self.section.slug());
        if !self.name.is_empty() {
            href += &format!("/{}", utf8_percent_encode(&self.name, IN_PATH));
        }
        let columns = self.columns.iter().map(KeyColumn::id).collect::<Vec<_>>().join(",");
        let parts = [
            ("q", &self.filter),
            ("runs", &self.runs),
            ("sort", &self.sort),
            ("cols", &columns),
            ("pod", &self.pod),
            ("form", &self.form),
            ("tab", &self.tab),
            ("usage", &self.usage),
        ];
        for (at, (key, value)) in parts.into_iter().filter(|(_, value)| !value.is_empty()).enumerate() {
            href += &format!("{}{key}={}", if at == 0 { '?' } else { '&' }, utf8_percent_encode(value, IN_QUERY));
        }
        href
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn the_documented_addresses_stay_as_they_are() {
        for href in [
            "#/nodes",
            "#/nodes/a.b?q=rack=r1,!gpu&sort=-cpu&cols=label:rack,annotation:a.io/b&tab=yaml",
            "#/projects/dma?pod=hello",
            "#/projects?runs=node:worker-0&form=new",
            "#/quotas/all-prod",
            "#/changes",
            "#/audit",
            "#/open",
            "#/",
        ] {
            assert_eq!(Route::parse(href).href(), href);
        }
        assert_eq!(Route::parse("#/nodes/?q=a+in%20(b)").filter, "a in (b)");
        assert_eq!(Route::parse("#/nonsense").section, Section::Unknown);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_text_survives_the_address(name in ".*", filter in "[&?#%+= a]*|.*", pod in ".*") {
            let route = Route { filter, pod, ..Route::object(Kind::Project, &name) };
            prop_assert_eq!(Route::parse(&route.href()), route);
        }
    }
}
