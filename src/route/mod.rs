//! Every address, parsed and printed in one place.

mod navigation;
mod page;

use model::footprint::{Grouping, Measure};
use model::meta::Space;
use model::object::{Kind, Target};
use model::placement::PlacementFilter;
use model::pod::Side;
use model::usage::{Counter, Need};
pub use navigation::Navigation;
pub use page::{Form, Page, Section, TabId};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::collections::BTreeMap;

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
/// Leaves a selector readable in the address bar.
const IN_QUERY: &AsciiSet = &IN_PATH.remove(b'=').remove(b',').remove(b'/').remove(b':').remove(b'!');

/// No label's value can hold a quote.
const EMPTY_VALUE: &str = "\"\"";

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

/// One figure of a quota, to list only the pods that make it up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Usage {
    pub quota: String,
    pub resource: String,
}

/// What the labels page shows. A rename is all in the address, so that a reload finds it again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LabelView {
    pub of_nodes: bool,
    pub key: String,
    /// The value that is being renamed, if it is not the key.
    pub value: Option<String>,
    pub to: String,
}

/// What the Room tab asks about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Question {
    /// As `KIND/NAME`.
    pub workload: String,
    /// What is typed for each side of each resource.
    pub pod_size: BTreeMap<(Side, String), String>,
    pub replicas: Option<String>,
}

fn size_prefix(side: Side) -> &'static str {
    if side == Side::Requests { "requests." } else { "limits." }
}

/// A page, and how it is being looked at.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub page: Page,
    pub form: Option<Form>,
    pub tab: Option<TabId>,
    pub filter: String,
    pub runs: Option<PlacementFilter>,
    /// A column's id, after a `-` for descending.
    pub sort: String,
    pub columns: Vec<KeyColumn>,
    /// Columns of the project list, which stand in `cols` too.
    pub measures: Vec<Measure>,
    /// How the capacity page groups projects.
    pub project_grouping: Grouping,
    pub question: Question,
    /// Whether the open node's drain dialog is open too.
    pub shows_drain: bool,
    pub usage: Option<Usage>,
    /// The label that nodes are pooled by. Empty for their roles.
    pub grouping: String,
    pub label: LabelView,
}

impl Route {
    pub fn to(section: Section) -> Self {
        Self { page: Page::within(section, ""), ..Self::default() }
    }

    pub fn object(kind: Kind, name: &str) -> Self {
        Self::target(&Target::named(kind, &name.into()))
    }

    pub fn target(target: &Target) -> Self {
        let form = (target.kind == Kind::Scheduler).then_some(Form::DefaultNodeSelector);
        Self { page: Page::of(target), form, ..Self::default() }
    }

    /// The pods behind a project's figure in a quota.
    pub fn pods_behind(project: &str, quota: &str, resource: &str) -> Option<Self> {
        Counter::of(resource).filter(|counter| counter.need() == Need::Pods)?;
        let usage = Some(Usage { quota: quota.into(), resource: resource.into() });
        Some(Self { tab: Some(TabId::Pods), usage, ..Self::object(Kind::Project, project) })
    }

    /// Whether the workload's pods would be admitted.
    pub fn admission_of(project: &str, workload: String) -> Self {
        let question = Question { workload, ..Question::default() };
        Self { tab: Some(TabId::Room), question, ..Self::object(Kind::Project, project) }
    }

    pub fn section(&self) -> Section {
        self.page.parts().0
    }

    /// The open node, project, quota or log entry. Empty if none is open.
    pub fn name(&self) -> &str {
        self.page.parts().1
    }

    /// The open pod, within the open project. Empty if none is open.
    pub fn pod(&self) -> &str {
        if let Page::Pod { name, .. } = &self.page { name } else { "" }
    }

    pub fn with_form(&self, form: Form) -> Self {
        Self { form: Some(form), ..self.closed() }
    }

    /// The same list, with another object open beside it. A quota has a page of its own.
    pub fn opening(&self, name: &str) -> Self {
        match self.section() {
            Section::Quotas => Self::object(Kind::Quota, name),
            section => Self { page: Page::within(section, name), tab: self.tab, ..self.closed() },
        }
    }

    /// The same page with its panel closed.
    pub fn closed(&self) -> Self {
        let page = if let Page::Quota(_) = self.page { self.page.clone() } else { Page::within(self.section(), "") };
        Self {
            page,
            form: None,
            usage: None,
            tab: None,
            question: Question::default(),
            shows_drain: false,
            ..self.clone()
        }
    }

    /// Whether going there keeps this route's panel, and so any draft in it.
    pub fn has_same_panel(&self, other: &Self) -> bool {
        let has_quota_panel = |route: &Self| route.section() == Section::Quotas && route.tab.is_some();
        (&self.page, self.form, has_quota_panel(self)) == (&other.page, other.form, has_quota_panel(other))
    }

    pub fn parse(hash: &str) -> Self {
        let hash = hash.trim_start_matches('#');
        let (path, query) = hash.split_once('?').unwrap_or((hash, ""));
        let mut segments = path.split('/').filter(|segment| !segment.is_empty());
        let slug = segments.next().unwrap_or("");
        let section = Section::ALL.into_iter().find(|each| each.slug() == slug).unwrap_or(Section::Unknown);
        let name = percent_decode_str(segments.next().unwrap_or("")).decode_utf8_lossy();
        let mut route = Self { page: Page::within(section, &name), ..Self::default() };
        for (key, value) in form_urlencoded::parse(query.as_bytes()) {
            match &*key {
                "q" => route.filter = value.into(),
                "sort" => route.sort = value.into(),
                "by" => route.grouping = value.into(),
                "of" => route.label.of_nodes = value == "nodes",
                "key" => route.label.key = value.into(),
                "value" => route.label.value = Some(value.replace(EMPTY_VALUE, "")),
                "to" => route.label.to = value.into(),
                "pod" if matches!(route.page, Page::Project(_)) && !value.is_empty() => {
                    route.page = Page::Pod { project: name.to_string(), name: value.into() }
                }
                "form" => route.form = Form::from_slug(&value),
                "runs" => route.runs = PlacementFilter::from_id(&value),
                "usage" => {
                    route.usage = value
                        .split_once(':')
                        .map(|(quota, resource)| Usage { quota: quota.into(), resource: resource.into() })
                }
                "tab" => route.tab = TabId::from_slug(&value),
                "group" => route.project_grouping = Grouping::from_id(&value),
                "workload" => route.question.workload = value.into(),
                "replicas" => route.question.replicas = Some(value.into()),
                "action" => route.shows_drain = value == "drain" && matches!(route.page, Page::Node(_)),
                "cols" => {
                    route.measures =
                        Measure::ALL.into_iter().filter(|each| value.split(',').any(|id| id == each.id())).collect();
                    for column in value.split(',').filter_map(KeyColumn::from_id) {
                        if !route.columns.contains(&column) {
                            route.columns.push(column);
                        }
                    }
                }
                _ => {
                    let figure = |side| Some(((side, key.strip_prefix(size_prefix(side))?.into()), value.to_string()));
                    route.question.pod_size.extend([Side::Requests, Side::Limits].into_iter().find_map(figure));
                }
            }
        }
        route
    }

    pub fn href(&self) -> String {
        let mut href = format!("#/{}", self.section().slug());
        if !self.name().is_empty() {
            href += &format!("/{}", utf8_percent_encode(self.name(), IN_PATH));
        }
        let columns = self
            .columns
            .iter()
            .map(KeyColumn::id)
            .chain(self.measures.iter().map(|each| each.id()))
            .collect::<Vec<_>>()
            .join(",");
        let parts = [
            ("q", self.filter.as_str()),
            ("runs", &self.runs.as_ref().map(PlacementFilter::id).unwrap_or_default()),
            ("sort", &self.sort),
            ("by", &self.grouping),
            (
                "group",
                &if self.project_grouping == Grouping::Quota { String::new() } else { self.project_grouping.id() },
            ),
            (
                "of",
                if self.section() != Section::Labels {
                    ""
                } else if self.label.of_nodes {
                    "nodes"
                } else {
                    "projects"
                },
            ),
            ("key", &self.label.key),
            (
                "value",
                self.label.value.as_deref().map_or("", |value| if value.is_empty() { EMPTY_VALUE } else { value }),
            ),
            ("to", &self.label.to),
            ("cols", &columns),
            ("pod", self.pod()),
            ("form", self.form.map_or("", Form::slug)),
            ("tab", &self.tab.map_or("", TabId::title).to_ascii_lowercase().replace(' ', "-")),
            ("action", if self.shows_drain { "drain" } else { "" }),
            ("workload", &self.question.workload),
            ("replicas", self.question.replicas.as_deref().unwrap_or_default()),
            ("usage", &self.usage.as_ref().map(|it| format!("{}:{}", it.quota, it.resource)).unwrap_or_default()),
        ];
        let keyed =
            |((side, name), text): (&(Side, String), &String)| (size_prefix(*side).to_owned() + name, text.clone());
        let pod_size: BTreeMap<String, String> = self.question.pod_size.iter().map(keyed).collect();
        let pod_size = pod_size.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        for (at, (key, value)) in parts.into_iter().chain(pod_size).filter(|(_, value)| !value.is_empty()).enumerate() {
            let [key, value] = [key, value].map(|text| utf8_percent_encode(text, IN_QUERY));
            href += &format!("{}{key}={value}", if at == 0 { '?' } else { '&' });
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
            "#/capacity/a?by=topology.kubernetes.io/zone",
            "#/projects/dma?pod=hello&tab=scheduling",
            "#/labels?of=nodes&key=a.io/b&value=c&to=d&tab=used-by",
            "#/capacity?group=annotation:openshift.io/requester",
            "#/projects/a?cols=label:team,cpu-requested,storage&tab=room&workload=Deployment/web",
            "#/projects/a?tab=room&replicas=3&limits.memory=1Gi&requests.nvidia.com/gpu=1",
            "#/nodes/a?action=drain",
            "#/changes",
            "#/audit",
            "#/open",
            "#/",
        ] {
            assert_eq!(Route::parse(href).href(), href);
        }
        assert_eq!(Route::parse("#/nodes/?q=a+in%20(b)").filter, "a in (b)");
        assert_eq!(Route::parse("#/nonsense").page, Page::NotFound);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_text_survives_the_address(project in ".+", filter in "[&?#%+= a]*|.*", name in ".+") {
            let route = Route { filter, page: Page::Pod { project, name }, ..Route::default() };
            prop_assert_eq!(Route::parse(&route.href()), route);
        }
    }
}
