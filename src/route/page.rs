//! The pages, and the tabs and forms on them.

use model::object::{Kind, Target};

/// What an address leads to, without its parameters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Page {
    #[default]
    Overview,
    Nodes,
    Node(String),
    Projects,
    Project(String),
    Pod {
        project: String,
        name: String,
    },
    Quotas,
    Quota(String),
    Labels,
    Capacity,
    /// Nodes with the same role, or the same value under the route's `grouping`.
    Pool(String),
    Audit,
    Changes,
    /// An entry of the change log, by its id.
    Change(String),
    Import,
    Compare,
    Open,
    NotFound,
}

/// An entry of the sidebar, which stands for a list and the objects in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    Overview,
    Nodes,
    Projects,
    Quotas,
    Labels,
    Capacity,
    Audit,
    Changes,
    Import,
    Compare,
    Open,
    Unknown,
}

impl Page {
    pub fn of(target: &Target) -> Self {
        match target.kind {
            Kind::Pod => Self::Pod { project: target.namespace.to_string(), name: target.name.to_string() },
            Kind::Scheduler => Self::Projects,
            kind => Self::within(Section::of(kind), &target.name),
        }
    }

    /// The object of that name in the section. With no name, the section's own page.
    pub fn within(section: Section, name: &str) -> Self {
        let or_list = |list, object: fn(String) -> Self| if name.is_empty() { list } else { object(name.into()) };
        match section {
            Section::Overview => Self::Overview,
            Section::Nodes => or_list(Self::Nodes, Self::Node),
            Section::Projects => or_list(Self::Projects, Self::Project),
            Section::Quotas => or_list(Self::Quotas, Self::Quota),
            Section::Capacity => or_list(Self::Capacity, Self::Pool),
            Section::Labels => Self::Labels,
            Section::Audit => Self::Audit,
            Section::Changes => or_list(Self::Changes, Self::Change),
            Section::Import => Self::Import,
            Section::Compare => Self::Compare,
            Section::Open => Self::Open,
            Section::Unknown => Self::NotFound,
        }
    }

    /// Its section, and the name of the open row there, which is empty if none is open.
    pub(super) fn parts(&self) -> (Section, &str) {
        match self {
            Self::Overview => (Section::Overview, ""),
            Self::Nodes => (Section::Nodes, ""),
            Self::Node(name) => (Section::Nodes, name),
            Self::Projects => (Section::Projects, ""),
            Self::Project(name) | Self::Pod { project: name, .. } => (Section::Projects, name),
            Self::Quotas => (Section::Quotas, ""),
            Self::Quota(name) => (Section::Quotas, name),
            Self::Capacity => (Section::Capacity, ""),
            Self::Pool(name) => (Section::Capacity, name),
            Self::Labels => (Section::Labels, ""),
            Self::Audit => (Section::Audit, ""),
            Self::Changes => (Section::Changes, ""),
            Self::Change(id) => (Section::Changes, id),
            Self::Import => (Section::Import, ""),
            Self::Compare => (Section::Compare, ""),
            Self::Open => (Section::Open, ""),
            Self::NotFound => (Section::Unknown, ""),
        }
    }
}

impl Section {
    pub const ALL: [Self; 11] = [
        Self::Overview,
        Self::Nodes,
        Self::Projects,
        Self::Quotas,
        Self::Labels,
        Self::Capacity,
        Self::Audit,
        Self::Changes,
        Self::Import,
        Self::Compare,
        Self::Open,
    ];

    pub(super) fn slug(self) -> &'static str {
        match self {
            Self::Overview => "",
            Self::Audit => "audit",
            Self::Labels => "labels",
            Self::Capacity => "capacity",
            Self::Nodes => "nodes",
            Self::Projects => "projects",
            Self::Quotas => "quotas",
            Self::Changes => "changes",
            Self::Import => "import",
            Self::Compare => "compare",
            Self::Open => "open",
            Self::Unknown => "unknown",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Overview => "Overview",
            Self::Audit => "Audit",
            Self::Labels => "Labels",
            Self::Capacity => "Capacity",
            Self::Nodes => "Nodes",
            Self::Projects => "Projects",
            Self::Quotas => "Quotas",
            Self::Changes => "Changes",
            Self::Import => "Import",
            Self::Compare => "Compare",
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

/// A tab of a panel. In an address it is its title in lower case, with a dash for a space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TabId {
    Labels,
    Annotations,
    Taints,
    Projects,
    Details,
    Placement,
    Room,
    Pods,
    Scheduling,
    Status,
    UsedBy,
    Values,
    Rename,
    Definition,
    Yaml,
}

impl TabId {
    const TITLES: [(Self, &str); 15] = [
        (Self::Labels, "Labels"),
        (Self::Annotations, "Annotations"),
        (Self::Taints, "Taints"),
        (Self::Projects, "Projects"),
        (Self::Details, "Details"),
        (Self::Placement, "Placement"),
        (Self::Room, "Room"),
        (Self::Pods, "Pods"),
        (Self::Scheduling, "Scheduling"),
        (Self::Status, "Status"),
        (Self::UsedBy, "Used by"),
        (Self::Values, "Values"),
        (Self::Rename, "Rename"),
        (Self::Definition, "Definition"),
        (Self::Yaml, "YAML"),
    ];

    pub fn title(self) -> &'static str {
        Self::TITLES.into_iter().find(|(id, _)| *id == self).map_or("", |(_, title)| title)
    }

    pub(super) fn from_slug(slug: &str) -> Option<Self> {
        Self::TITLES
            .into_iter()
            .find(|(_, title)| title.eq_ignore_ascii_case(&slug.replace('-', " ")))
            .map(|(id, _)| id)
    }
}

/// A panel that belongs to no row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    New,
    DefaultNodeSelector,
}

impl Form {
    pub(super) fn slug(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::DefaultNodeSelector => "default-node-selector",
        }
    }

    pub(super) fn from_slug(slug: &str) -> Option<Self> {
        [Self::New, Self::DefaultNodeSelector].into_iter().find(|form| form.slug() == slug)
    }
}
