//! A browser's text area turns every line break into `\n`. This puts back what the user did not touch.

/// Each character that a text area shows for `text`, with the part of `text` that it stands for.
fn as_shown(text: &str) -> Vec<(char, &str)> {
    let mut shown = Vec::new();
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        let (source, tail) = rest.split_at(if rest.starts_with("\r\n") { 2 } else { c.len_utf8() });
        shown.push((if c == '\r' { '\n' } else { c }, source));
        rest = tail;
    }
    shown
}

/// The value to store after `original` was edited into `edited`. New breaks are CRLF if all the old ones were.
pub fn keep_line_breaks(original: &str, edited: &str) -> String {
    if !original.contains('\r') {
        return edited.to_owned();
    }
    let shown = as_shown(original);
    let edited: Vec<char> = edited.chars().collect();
    let same = |(old, new): &(&(char, &str), &char)| old.0 == **new;
    let head = shown.iter().zip(&edited).take_while(same).count();
    let tail = shown.iter().skip(head).rev().zip(edited.iter().skip(head).rev()).take_while(same).count();

    let is_all_crlf = shown.iter().all(|&(c, source)| c != '\n' || source == "\r\n");
    let middle: String = edited.iter().take(edited.len() - tail).skip(head).collect();
    let middle = if is_all_crlf { middle.replace('\n', "\r\n") } else { middle };
    let sources = shown.iter().map(|&(_, source)| source);
    sources.clone().take(head).chain([middle.as_str()]).chain(sources.skip(shown.len() - tail)).collect()
}

/// The same, for an edit that pasted `pasted` into the text area. Its line breaks are kept too.
pub fn keep_pasted_breaks(original: &str, edited: &str, pasted: &str) -> String {
    let shown: String = as_shown(pasted).into_iter().map(|(c, _)| c).collect();
    match edited.rsplit_once(&shown).filter(|_| !pasted.is_empty()) {
        Some((before, after)) => keep_line_breaks(original, before) + pasted + &keep_line_breaks(original, after),
        None => keep_line_breaks(original, edited),
    }
}
