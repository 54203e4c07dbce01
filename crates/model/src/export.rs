//! The files that leave the console: CSV that a spreadsheet cannot mistake for formulas, YAML, and pages of HTML.

use csv::{QuoteStyle, WriterBuilder};

use crate::text::{is_hidden, reveal};

/// Stands for a value that is there and empty, which an empty cell could not tell from none.
pub const EMPTY_VALUE: &str = "\"\"";

fn is_formula(cell: &str) -> bool {
    cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

pub fn inert(cell: &str) -> String {
    let cell = reveal(cell);
    if is_formula(&cell) { format!("'{cell}") } else { cell.into_owned() }
}

/// What a cell stands for, if an export wrote it.
pub fn value_of(cell: &str) -> String {
    let cell = cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell);
    let mut parts = cell.split("⟨U+");
    let hidden = |part: &str| {
        let (code, rest) = part.split_once('⟩')?;
        Some(format!("{}{rest}", char::from_u32(u32::from_str_radix(code, 16).ok()?).filter(|c| is_hidden(*c))?))
    };
    let text = parts.next().unwrap_or_default().to_owned()
        + &parts.map(|part| hidden(part).unwrap_or_else(|| format!("⟨U+{part}"))).collect::<String>();
    if text == EMPTY_VALUE {
        String::new()
    } else {
        text.replace('↵', "\n").replace('␍', "\r").replace('⇥', "\t")
    }
}

/// Starts with a byte-order mark, without which Excel does not read UTF-8.
pub fn to_csv(rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = WriterBuilder::new().quote_style(QuoteStyle::Always).flexible(true).from_writer(Vec::new());
    for row in rows {
        // Writing to memory cannot fail.
        _ = writer.write_record(row.iter().map(|cell| inert(cell)));
    }
    format!("\u{feff}{}", String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()))
}

pub fn to_yaml(json: &serde_json::Value) -> String {
    serde_saphyr::to_string(json).unwrap_or_default()
}

/// A page that needs no other file, runs no script and loads nothing.
pub(crate) fn html_page(heading: &str, subject: &str, body: maud::Html) -> String {
    let page = maud::html! {
        (maud::DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                meta name="viewport" content="width=device-width";
                title { (heading) ", " (reveal(subject)) }
                style { (maud::Html::from_already_escaped(include_str!("report.css").into())) }
            }
            body { h1 { (heading) } (body) }
        }
    };
    page.into_string()
}

/// An empty value must not look like an absent one, on the page or in an export.
pub fn or_quotes(value: &str) -> &str {
    if value.is_empty() { EMPTY_VALUE } else { value }
}
