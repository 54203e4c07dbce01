//! Tables as CSV that a spreadsheet cannot mistake for formulas.

use csv::{QuoteStyle, WriterBuilder};

use crate::text::reveal;

fn inert(cell: &str) -> String {
    let cell = reveal(cell);
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}") } else { cell.into_owned() }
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
