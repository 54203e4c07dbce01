//! What each column of a sheet sets.

use model::change::Field;
use model::meta::Space;
use model::object::Kind;
use model::project::NAMED_ANNOTATIONS;

use crate::sheet::trim;
use crate::{Choices, Sheet};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Ignored,
    Name,
    /// A label or an annotation.
    Key(Space, String),
}

/// Without regard to letter case, or to what parts the words.
fn is_spelled(title: &str, words: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        trim(text).chars().filter(|c| !c.is_whitespace() && !"-_".contains(*c)).map(|c| c.to_ascii_lowercase())
    }
    letters(title).eq(letters(words))
}

/// For a title of a column of names, the kind that it says they are.
pub fn names_objects(title: &str) -> Option<Option<Kind>> {
    let titles = [
        ("name", None),
        ("project", Some(Kind::Project)),
        ("project name", Some(Kind::Project)),
        ("namespace", Some(Kind::Project)),
        ("node", Some(Kind::Node)),
        ("node name", Some(Kind::Node)),
    ];
    titles.into_iter().find(|(words, _)| is_spelled(title, words)).map(|(_, kind)| kind)
}

impl Role {
    /// None for a title that does not map itself.
    pub fn of_title(title: &str) -> Option<Self> {
        let fixed = NAMED_ANNOTATIONS
            .into_iter()
            .find(|(words, _)| is_spelled(title, words))
            .map(|(_, key)| Self::Key(Space::Annotation, key.into()));
        let keyed = |(word, key): (&str, &str)| {
            Some(Self::Key(Space::BOTH.into_iter().find(|space| is_spelled(word, space.noun()))?, trim(key).into()))
        };
        fixed.or_else(|| is_spelled(title, "name").then_some(Self::Name)).or_else(|| keyed(title.split_once(':')?))
    }

    /// Those that have a title of their own.
    pub fn fixed() -> impl Iterator<Item = (&'static str, Self)> {
        NAMED_ANNOTATIONS.into_iter().map(|(words, key)| (words, Self::Key(Space::Annotation, key.into())))
    }

    pub(crate) fn field(&self) -> Option<Field> {
        if let Self::Key(space, key) = self { Some(Field::new(*space, key.as_str().into())) } else { None }
    }
}

impl Sheet {
    /// By the header alone. With no column `name`, one such as `Project` serves.
    pub fn own_roles(&self) -> Vec<Option<Role>> {
        let mut roles: Vec<Option<Role>> = self.header.cells.iter().map(|title| Role::of_title(title)).collect();
        if !roles.contains(&Some(Role::Name)) {
            let named = roles.iter_mut().zip(&self.header.cells).find(|(_, title)| names_objects(title).is_some());
            named.into_iter().for_each(|(role, _)| *role = Some(Role::Name));
        }
        roles
    }

    pub fn unmapped_titles(&self) -> Vec<&str> {
        let unmapped = self.own_roles().into_iter().zip(&self.header.cells).filter(|(role, _)| role.is_none());
        unmapped.map(|(_, title)| trim(title)).filter(|title| !title.is_empty()).collect()
    }

    /// `file` is the sheet's position among the files.
    pub fn roles(&self, file: usize, choices: &Choices) -> Vec<Role> {
        let role = |(column, own): (usize, Option<Role>)| {
            choices.roles.get(&(file, column)).cloned().or(own).unwrap_or(Role::Ignored)
        };
        self.own_roles().into_iter().enumerate().map(role).collect()
    }
}
