//! Text that stays text in a comment on a pull request.

use model::text::reveal;

/// Backslashes do not stop a mention, an issue's number or an address from becoming a link. A comment inside one does.
pub fn text(text: &str) -> String {
    let mut safe = String::new();
    for c in reveal(text).chars() {
        if "\\`*_[]<>#|~&!$".contains(c) {
            safe.push('\\');
        }
        safe.push(c);
        if "@#".contains(c) || safe.ends_with(":/") || safe.ends_with("www") {
            safe += "<!---->";
        }
    }
    safe
}

/// Its fence is longer than any run of backticks inside it.
pub fn block(language: &str, lines: impl Iterator<Item = String>) -> String {
    let body: String = lines.map(|line| reveal(&line).into_owned() + "\n").collect();
    let fence = "`".repeat(body.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}{language}\n{body}{fence}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_mentions_and_fences_stay_text() {
        assert_eq!(text("<b>@all [x](http://y)"), r"\<b\>@<!---->all \[x\](http:/<!---->/y)");
        assert_eq!(
            block("diff", ["a\n```".to_owned()].into_iter()).lines().map(|line| line == "````").collect::<Vec<_>>(),
            [false, false, true]
        );
    }
}
