//! Columns: how to draw a row's cell, and how to order rows by it.

use std::cmp::Ordering;
use std::sync::Arc;

use model::amount::Unit;
use model::order;
use model::quantity::Quantity;
use model::text::{Text, natural_order};

use super::Cell;

/// Rows with a missing key come last in either direction.
#[derive(Clone, Debug)]
pub enum Key {
    Missing,
    Text(Text),
    /// Ordered by its rank, and searched by its text.
    Ranked(u8, Text),
    Number(f64),
    Amount(Quantity),
}

impl Key {
    pub fn text(text: Option<&Text>) -> Self {
        text.map_or(Self::Missing, |text| Self::Text(text.clone()))
    }

    pub fn count(count: Option<usize>) -> Self {
        count.map_or(Self::Missing, |count| Self::Number(count as f64))
    }

    fn compare(&self, other: &Self, is_descending: bool) -> Ordering {
        let order = match (self, other) {
            (Self::Text(a), Self::Text(b)) => natural_order(a, b),
            (Self::Ranked(a, a_text), Self::Ranked(b, b_text)) => a.cmp(b).then_with(|| natural_order(a_text, b_text)),
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::Amount(a), Self::Amount(b)) => a.cmp(b),
            _ => return matches!(self, Self::Missing).cmp(&matches!(other, Self::Missing)),
        };
        if is_descending { order.reverse() } else { order }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Heading {
    pub id: String,
    pub title: String,
    /// The least width in pixels, and the column's share of any room left.
    pub width: (u16, u8),
    /// Figures are set to the right.
    pub is_figure: bool,
    pub sorts_largest_first: bool,
    pub is_code: bool,
    /// Where not all columns fit, those with the highest number are left out first. At 0 it never is.
    pub expendability: u8,
}

type Reader<T, R> = Arc<dyn Fn(&T) -> R + Send + Sync>;

pub struct Column<T> {
    pub heading: Heading,
    pub cell: Reader<T, Cell>,
    key: Reader<T, Key>,
    is_searched: bool,
    /// The columns that stand for it in an export, where its text will not do.
    exports: Vec<(String, Reader<T, String>)>,
}

impl<T> Clone for Column<T> {
    fn clone(&self) -> Self {
        Self {
            heading: self.heading.clone(),
            cell: self.cell.clone(),
            key: self.key.clone(),
            exports: self.exports.clone(),
            ..*self
        }
    }
}

impl<T> Column<T> {
    pub fn new(
        id: &str,
        title: &str,
        width: (u16, u8),
        cell: impl Fn(&T) -> Cell + Send + Sync + 'static,
        key: impl Fn(&T) -> Key + Send + Sync + 'static,
    ) -> Self {
        let heading = Heading {
            id: id.into(),
            title: title.into(),
            width,
            is_figure: false,
            sorts_largest_first: false,
            is_code: false,
            expendability: 0,
        };
        Self { heading, cell: Arc::new(cell), key: Arc::new(key), is_searched: false, exports: Vec::new() }
    }

    /// Plain text, which the filter looks through.
    pub fn text(id: &str, title: &str, width: (u16, u8), read: fn(&T) -> Option<&Text>) -> Self
    where
        T: 'static,
    {
        let key = move |row: &T| Key::text(read(row).filter(|text| !text.is_empty()));
        Self::new(id, title, width, move |row| Cell::text(read(row)), key).searched()
    }

    pub fn with_id(mut self, id: &str) -> Self {
        self.heading.id = id.into();
        self
    }

    pub fn searched(self) -> Self {
        Self { is_searched: true, ..self }
    }

    pub fn figure(mut self) -> Self {
        self.heading.is_figure = true;
        self.largest_first()
    }

    /// A figure whose key is an amount.
    pub fn amount(self, unit: Unit) -> Self
    where
        T: 'static,
    {
        let (title, key) = (self.heading.title.clone(), self.key.clone());
        self.figure().export(
            &title,
            unit,
            move |row| if let Key::Amount(amount) = key(row) { Some(amount) } else { None },
        )
    }

    /// Adds a column of plain numbers to its export.
    pub fn export(
        self,
        title: &str,
        unit: Unit,
        read: impl Fn(&T) -> Option<Quantity> + Send + Sync + 'static,
    ) -> Self {
        let title = if unit == Unit::Count { title.into() } else { format!("{title} ({})", unit.base()) };
        self.export_text(&title, move |row| read(row).map(Quantity::decimal))
    }

    pub fn export_text(mut self, title: &str, read: impl Fn(&T) -> Option<String> + Send + Sync + 'static) -> Self {
        self.exports.push((title.into(), Arc::new(move |row| read(row).unwrap_or_default())));
        self
    }

    pub(super) fn exported_titles(&self) -> Vec<String> {
        if self.exports.is_empty() {
            vec![self.heading.title.clone()]
        } else {
            self.exports.iter().map(|(title, _)| title.clone()).collect()
        }
    }

    /// A figure is exported as the number that it is sorted by.
    pub(super) fn export_into(&self, row: &T, line: &mut Vec<String>) {
        match self.heading.is_figure.then(|| (self.key)(row)) {
            _ if !self.exports.is_empty() => line.extend(self.exports.iter().map(|(_, read)| read(row))),
            Some(Key::Number(number)) => line.push((number as i64).to_string()),
            Some(Key::Amount(amount)) => line.push(amount.decimal()),
            _ => line.push((self.cell)(row).into_text()),
        }
    }

    pub fn largest_first(mut self) -> Self {
        self.heading.sorts_largest_first = true;
        self
    }

    pub fn expendable(mut self, expendability: u8) -> Self {
        self.heading.expendability = expendability;
        self
    }

    pub fn code(mut self) -> Self {
        self.heading.is_code = true;
        self
    }

    pub fn has_text(&self, row: &T, is_wanted: &dyn Fn(&str) -> bool) -> bool {
        self.is_searched && matches!((self.key)(row), Key::Text(text) | Key::Ranked(_, text) if is_wanted(&text))
    }
}

/// The columns to draw in so many pixels. Those whose ids are `kept` are drawn in any case.
pub fn fitting(headings: &[Heading], pixels: u32, kept: [&str; 2]) -> Vec<Heading> {
    let mut shown = headings.to_vec();
    while shown.iter().map(|each| u32::from(each.width.0)).sum::<u32>() > pixels {
        let expendable =
            shown.iter().enumerate().filter(|(_, each)| each.expendability > 0 && !kept.contains(&&*each.id));
        let Some((at, _)) = expendable.max_by_key(|(_, each)| each.expendability) else { break };
        shown.remove(at);
    }
    shown
}

/// Splits an address's sort into a column's id and whether it descends.
pub fn direction(sort: &str) -> (&str, bool) {
    sort.strip_prefix('-').map_or((sort, false), |id| (id, true))
}

/// Rows that tie, and all rows if no column has the id, keep their order.
pub fn sorted<T>(rows: &[Arc<T>], columns: &[Column<T>], sort: &str) -> Vec<Arc<T>> {
    let (id, is_descending) = direction(sort);
    let Some(column) = columns.iter().find(|column| column.heading.id == id) else { return rows.to_vec() };
    let mut keyed: Vec<(Key, &Arc<T>)> = rows.iter().map(|row| ((column.key)(row), row)).collect();
    order::sort_by(&mut keyed, |a, b| a.0.compare(&b.0, is_descending));
    keyed.into_iter().map(|(_, row)| row.clone()).collect()
}
