//! What each row of a sheet asks of its project or node.

use model::change::{Edit, Field, Verb};
use model::export::{inert, or_quotes, value_of};
use model::meta::HasMeta;
use model::object::{Kind, Object};
use model::placement::{KUBERNETES_KEY, OPENSHIFT_KEY, Origin, Rule};
use model::text::{Text, counted, quoted};
use model::validate;

use crate::columns::{Role, names_objects};
use crate::planner::Planner;
use crate::sheet::{Row, trim};
use crate::{Sheet, Spot};

struct Layout {
    name: usize,
    width: usize,
    fields: Vec<(usize, Field)>,
    /// As the user or the header says.
    kind: Option<Kind>,
    /// Whether a name that nothing has may be a new project's.
    may_be_new: bool,
}

fn cell(row: &Row, column: usize) -> &str {
    row.cells.get(column).map_or("", String::as_str)
}

fn is_node_selector(field: &Field) -> bool {
    matches!(field, Field::Annotation(key) if [OPENSHIFT_KEY, KUBERNETES_KEY].contains(&&**key))
}

/// A cell that is the present value, or what an export writes for it, keeps that value to the byte.
fn edit(field: &Field, cell: &str, object: &Object) -> Option<Edit> {
    let (before, trimmed) = (field.read(object), Some(trim(cell)).filter(|text| !text.is_empty())?);
    let is_kept = |value: &&Text| inert(or_quotes(value)) == cell || value.replace("\r\n", "\n") == cell;
    let after = before.as_ref().filter(is_kept).cloned().unwrap_or_else(|| value_of(trimmed).into());
    Some(Edit::new(field.clone(), before, Some(after)))
}

/// For a key that the object lacks, one that it has in another letter case.
fn twin<'a>(field: &Field, object: &'a Object) -> Option<&'a Text> {
    let (space, key) = field.as_pair().filter(|_| field.read(object).is_none())?;
    object.meta().pairs(space).iter().map(|(own, _)| own).find(|own| own.eq_ignore_ascii_case(key))
}

impl Planner<'_> {
    pub(crate) fn sheet(&mut self, file: usize, sheet: &Sheet) {
        let mut layout = None;
        self.take(Spot { file, line: Some(sheet.header.line) }, |planner| {
            planner.layout(file, sheet).map(|it| layout = Some(it))
        });
        let Some(layout) = layout else { return };
        if layout.fields.is_empty() && layout.width > 1 {
            self.caveat(format!(
                "No column of {} is mapped to anything but the name.",
                Spot { file, line: None }.in_words(self.files)
            ));
        }
        for row in &sheet.rows {
            self.take(Spot { file, line: Some(row.line) }, |planner| planner.row(&layout, row));
        }
    }

    fn layout(&self, file: usize, sheet: &Sheet) -> Result<Layout, String> {
        let roles = sheet.roles(file, self.choices);
        let names: Vec<usize> = (0..roles.len()).filter(|at| roles.get(*at) == Some(&Role::Name)).collect();
        let &[name] = names.as_slice() else {
            return Err(format!("The header must have one column “name”, and has {}.", names.len()));
        };
        for role in &roles {
            if let Role::Key(space, key) = role {
                validate::key(*space, key)
                    .map_err(|reason| format!("The column for the {} {}: {reason}", space.noun(), quoted(key)))?;
            }
        }
        let kind = self.choices.kind.or(names_objects(cell(&sheet.header, name)).flatten());
        let has_nodes =
            || sheet.rows.iter().any(|row| self.setting.cluster.get(Kind::Node, trim(cell(row, name))).is_some());
        let fields = roles.iter().enumerate().filter_map(|(at, role)| Some((at, role.field()?))).collect();
        Ok(Layout {
            name,
            width: roles.len(),
            fields,
            kind,
            may_be_new: kind.map_or_else(|| !has_nodes(), |kind| kind == Kind::Project),
        })
    }

    fn row(&mut self, layout: &Layout, row: &Row) -> Result<(), String> {
        if row.cells.len() > layout.width {
            let (cells, width) = (counted(row.cells.len(), "cell"), layout.width);
            return Err(format!(
                "It has {cells}, and the header has {width}. Put quotes round a value that holds the separator."
            ));
        }
        let name = trim(cell(row, layout.name));
        if name.is_empty() {
            let has_values = layout.fields.iter().any(|(at, _)| !trim(cell(row, *at)).is_empty());
            return if has_values { Err("It has values, and no name.".into()) } else { Ok(()) };
        }
        let found = self.object_named(name, layout)?;
        let mut kinds =
            [Kind::Project, Kind::Node].into_iter().filter(|kind| layout.kind.is_none_or(|only| only == *kind));
        if found.as_ref().is_none_or(|(_, verb)| verb.makes_object())
            && !kinds.all(|kind| self.setting.cluster.has_all(kind))
        {
            self.caveat("Not all projects and nodes can be seen, so a name that was not found may exist.");
        }
        let Some((object, verb)) = found else {
            self.outcome.unknown.push((self.spot, name.into()));
            self.outcome.can_create |= layout.may_be_new;
            return Ok(());
        };
        let edits: Vec<Edit> =
            layout.fields.iter().filter_map(|(at, field)| edit(field, cell(row, *at), &object)).collect();
        for Edit { field, after, .. } in edits.iter().filter(|edit| edit.before != edit.after) {
            if let Some(key) = twin(field, &object) {
                return Err(format!(
                    "{name} has the key {key}, and the column is for {}. Letter case counts in a key.",
                    field.title()
                ));
            }
            match (object.kind(), is_node_selector(field).then(|| Rule::parse(Origin::Own, after.as_deref()))) {
                (Kind::Node, selector) if selector.is_some() || field.is_project_title() => {
                    return Err(format!(
                        "{name} is a node, and only a project has a display name, a description or a node selector."
                    ));
                }
                (_, Some(Rule::Invalid { reason, .. })) => {
                    return Err(format!("The node selector of {name}: {reason}"));
                }
                _ => {}
            }
        }
        // With no column mapped, a row says nothing of an object that exists.
        if layout.fields.is_empty() && verb == Verb::Update {
            return Ok(());
        }
        self.wish(&object, verb, edits).map(drop)
    }

    /// None if nothing has the name, and nothing is to be made.
    fn object_named(&self, name: &str, layout: &Layout) -> Result<Option<(Object, Verb)>, String> {
        let find = |kind| {
            let wished = || self.wishes.get(&(kind, name.into())).map(|wish| (wish.object.clone(), wish.verb));
            self.setting
                .cluster
                .get(kind, name)
                .map(|object| (object, Verb::Update))
                .or_else(wished)
                .filter(|_| layout.kind.is_none_or(|only| only == kind))
        };
        match (find(Kind::Project), find(Kind::Node)) {
            (Some(_), Some(_)) => Err(format!(
                "A project and a node are both named {name}. Say which the rows are, or title the column “project” or “node”."
            )),
            (Some((object, _)), None) if object.meta().is_placeholder => {
                Err(format!("The labels and annotations of {name} were not collected."))
            }
            (None, None) if layout.may_be_new && self.choices.creates_projects => {
                let verb = self.setting.creation;
                let checked = validate::project_name(name).and(if verb == Verb::Request {
                    validate::project_request(name)
                } else {
                    Ok(())
                });
                checked
                    .map(|()| Some((Object::blank(Kind::Project, name), verb)))
                    .map_err(|reason| format!("{} cannot be created. {reason}", quoted(name)))
            }
            (project, node) => Ok(project.or(node)),
        }
    }
}
