//! A table as people save or paste it: any usual separator, a title above the header, and empty rows.

use std::borrow::Cow;

use csv::ReaderBuilder;
use model::text::count;

use crate::columns::{Role, names_objects};

pub const ROWS_LIMIT: usize = 100_000;
const COLUMNS_LIMIT: usize = 500;
/// The header is looked for among so many rows.
const ROWS_SEARCHED: usize = 30;
const SEPARATORS: [u8; 3] = *b"\t,;";
/// A row that is put after the text. A quote that is never closed swallows it.
const END: &str = "\0";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    pub header: Row,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub line: usize,
    /// As they were written, with no empty ones at the end.
    pub cells: Vec<String>,
}

/// Also drops the invisible characters that come along from web pages and documents.
pub fn trim(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || model::text::is_hidden(c) && !c.is_control())
}

/// Those that hold anything.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader =
        ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok).filter_map(move |record| {
        // The reader gives the place where it started to look, which is before any empty lines.
        let position = record.position()?;
        let skipped =
            text.get(usize::try_from(position.byte()).ok()?..)?.bytes().take_while(|byte| *byte == b'\n').count();
        let mut cells: Vec<String> = record.iter().map(unquoted).collect();
        cells.truncate(cells.iter().rposition(|cell| cell == END || !trim(cell).is_empty())? + 1);
        Some(Row { line: usize::try_from(position.line()).ok()? + skipped, cells })
    })
}

/// The reader would drop the quotes of `"Blue" team`, which is how a spreadsheet pastes that text. So such a cell is quoted whole.
fn with_stray_quotes_kept(text: &str, separator: u8) -> String {
    let (mut mended, mut rest, ends) = (String::with_capacity(text.len()), text, [char::from(separator), '\n']);
    while !rest.is_empty() {
        let closed = rest.strip_prefix('"').map(after_closing_quote);
        let is_stray = closed.flatten().is_some_and(|after| !after.trim_start_matches(' ').starts_with(ends));
        let from = closed.filter(|_| !is_stray).map_or(rest, Option::unwrap_or_default);
        let after = from.trim_start_matches(|c| !ends.contains(&c));
        let (cell, _) = rest.split_at(rest.len() - after.len());
        mended += &if is_stray { Cow::from(format!("\"{}\"", cell.replace('"', "\"\""))) } else { cell.into() };
        let mut chars = after.chars();
        mended.extend(chars.next());
        rest = chars.as_str();
    }
    mended
}

fn after_closing_quote(mut inside: &str) -> Option<&str> {
    loop {
        let (_, after) = inside.split_once('"')?;
        let Some(more) = after.strip_prefix('"') else { return Some(after) };
        inside = more;
    }
}

/// It has a column of names, and another that maps itself.
fn is_like_header(row: &Row) -> bool {
    row.cells.iter().any(|cell| names_objects(cell).is_some())
        && row.cells.iter().any(|cell| matches!(Role::of_title(cell), Some(Role::Key(..))))
}

/// After a separator and a space, the reader takes a cell's quotes for its text.
fn unquoted(cell: &str) -> String {
    let inside = cell.strip_prefix(' ').and_then(|rest| rest.trim().strip_prefix('"')?.strip_suffix('"'));
    inside.map_or_else(|| cell.into(), |inside| inside.replace("\"\"", "\""))
}

/// A header has a column of names, and as many columns as can be that map themselves. Failing that it is the widest row.
fn merit(row: &Row) -> (bool, usize, usize) {
    let known = row.cells.iter().filter(|cell| Role::of_title(cell).is_some()).count();
    (
        row.cells.iter().any(|cell| names_objects(cell).is_some()) && row.cells.len() > 1,
        known,
        row.cells.iter().filter(|cell| !trim(cell).is_empty()).count(),
    )
}

impl Sheet {
    /// Fails with a line, where there is one, and the reason.
    pub fn parse(text: &str) -> Result<Self, (Option<usize>, String)> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n") + "\n" + END;
        let candidates = SEPARATORS
            .into_iter()
            .flat_map(|separator| rows(&text, separator).take(ROWS_SEARCHED).map(move |row| (separator, row)));
        let best = candidates
            .filter(|(_, row)| row.cells != [END])
            .reduce(|best, next| if merit(&next.1) > merit(&best.1) { next } else { best });
        let (separator, header) = best.ok_or((None, "It is empty.".to_owned()))?;
        if header.cells.len() > COLUMNS_LIMIT {
            return Err((Some(header.line), format!("It has more than {COLUMNS_LIMIT} columns, which is the limit.")));
        }
        let is_header =
            |row: &Row| row.cells.iter().map(|cell| trim(cell)).eq(header.cells.iter().map(|cell| trim(cell)));
        let text = with_stray_quotes_kept(&text, separator);

        let is_kept = |row: &Row| !is_header(row) && (row.line > header.line || is_like_header(row));
        let mut rows: Vec<Row> = rows(&text, separator).filter(is_kept).take(ROWS_LIMIT + 2).collect();
        if let Some(other) = rows.iter().find(|row| is_like_header(row)) {
            let reason = format!(
                "This header differs from the one on line {}. Put each table in a file of its own.",
                header.line
            );
            return Err((Some(other.line), reason));
        }
        match rows.pop() {
            _ if rows.len() > ROWS_LIMIT => {
                Err((None, format!("It has more than {} rows, which is the limit. Split it.", count(ROWS_LIMIT))))
            }
            Some(last) if last.cells == [END] => Ok(Self { header, rows }),
            last => Err((Some(last.unwrap_or(header).line), "A quote opens here, and is never closed.".into())),
        }
    }
}
