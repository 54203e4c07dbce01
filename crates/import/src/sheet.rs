//! A table as people save or paste it: any usual separator, a title above the header, and empty rows.

use csv::ReaderBuilder;
use model::text::count;

use crate::columns::{Role, names_objects};

pub const ROWS_LIMIT: usize = 100_000;
const COLUMNS_LIMIT: usize = 500;
/// The header is looked for among so many rows.
const ROWS_SEARCHED: usize = 30;
const SEPARATORS: [u8; 3] = [b'\t', b',', b';'];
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
        let mut rows: Vec<Row> = rows(&text, separator)
            .filter(|row| row.line > header.line && !is_header(row))
            .take(ROWS_LIMIT + 2)
            .collect();
        match rows.pop() {
            _ if rows.len() > ROWS_LIMIT => {
                Err((None, format!("It has more than {} rows, which is the limit. Split it.", count(ROWS_LIMIT))))
            }
            Some(last) if last.cells == [END] => Ok(Self { header, rows }),
            last => Err((Some(last.unwrap_or(header).line), "A quote opens here, and is never closed.".into())),
        }
    }
}
