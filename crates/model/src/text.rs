//! Shared strings, and how text, counts and ages are written for people.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::Write;
use std::sync::Arc;

/// An immutable string that many objects may share.
pub type Text = Arc<str>;

/// Characters that draw nothing, pass for a space, or reorder the text around them.
pub fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{2000}'..='\u{200f}' | '\u{2028}'..='\u{202f}')
        || matches!(c, '\u{205f}'..='\u{206f}' | '\u{feff}')
}

/// The same JSON, with escapes for the hidden characters that JSON itself allows in a string.
pub fn reveal_in_json(json: &str) -> String {
    let mut plain = String::with_capacity(json.len());
    for c in json.chars() {
        if c >= '\x7f' && is_hidden(c) { plain += &format!("\\u{:04x}", u32::from(c)) } else { plain.push(c) }
    }
    plain
}

/// Spells out hidden characters, so that text on one line is what it looks like.
pub fn reveal(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => shown.push('↵'),
            '\r' => shown.push('␍'),
            '\t' => shown.push('⇥'),
            c if is_hidden(c) => _ = write!(shown, "⟨U+{:04X}⟩", u32::from(c)),
            c => shown.push(c),
        }
    }
    Cow::Owned(shown)
}

/// At most `limit` characters, with an ellipsis where more followed.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit).and_then(|(end, _)| text.get(..end)) {
        Some(start) => Cow::Owned(format!("{start}…")),
        None => Cow::Borrowed(text),
    }
}

/// A value inside a sentence.
pub fn quoted(text: &str) -> String {
    format!("“{}”", reveal(&shorten(text, 80)))
}

/// Puts a comma between each three digits.
pub fn group_digits(digits: &str) -> String {
    let mut grouped = String::with_capacity(digits.len() + digits.len() / 3);
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

pub fn count(number: usize) -> String {
    group_digits(&number.to_string())
}

/// "1 node", "5,000 nodes".
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// The largest whole unit: "45s", "12m", "5h", "400d".
pub fn age(seconds: i64) -> String {
    match seconds.max(0) {
        s @ ..60 => format!("{s}s"),
        s @ ..3_600 => format!("{}m", s / 60),
        s @ ..172_800 => format!("{}h", s / 3_600),
        s => format!("{}d", s / 86_400),
    }
}

/// Orders as people do: without regard to case, and `node-2` before `node-10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let shared = a.iter().zip(b).take_while(|(x, y)| x.eq_ignore_ascii_case(y)).count();
    let ((head, a_rest), (_, b_rest)) = (a.split_at(shared), b.split_at(shared));
    let digits = |rest: &[u8]| rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (a_digits, b_digits) = (digits(a_rest), digits(b_rest));
    let is_in_number = head.last().is_some_and(u8::is_ascii_digit) || (a_digits > 0 && b_digits > 0);
    let by_number_length = if is_in_number { a_digits.cmp(&b_digits) } else { Ordering::Equal };
    let first = |rest: &[u8]| rest.first().map(u8::to_ascii_lowercase);
    by_number_length.then_with(|| first(a_rest).cmp(&first(b_rest)))
}

/// "a, b, c and 7 more".
pub fn listed(names: &[&str]) -> String {
    match names.split_at_checked(5) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), count(rest.len())),
        _ => names.join(", "),
    }
}

/// Short texts come back whole. Long ones lose the start and the end that they all share, so that what differs is
/// in sight. Each keeps a little of its line on either side.
pub fn differing_parts<const N: usize>(texts: [Option<Text>; N]) -> [Option<Text>; N] {
    const LONG: usize = 160;
    const CONTEXT: usize = 30;
    let all: Vec<Vec<char>> = texts.iter().flatten().map(|text| text.chars().collect()).collect();
    let (Some((first, others @ [_, ..])), true) = (all.split_first(), all.iter().any(|text| text.len() > LONG)) else {
        return texts;
    };
    let ends = others.iter().map(|other| shared_ends(first, other));
    let (head, tail) = ends.fold((usize::MAX, usize::MAX), |(head, tail), ends| (head.min(ends.0), tail.min(ends.1)));
    let in_line = |c: &&char| **c != '\n';
    let head = head - first.iter().take(head).rev().take(CONTEXT).take_while(in_line).count();
    let tail = tail - first.iter().skip(first.len() - tail).take(CONTEXT).take_while(in_line).count();
    let ellipsis = |cut: usize| (cut > 0).then_some('…');
    texts.map(|text| {
        let text = text?;
        let middle = text.chars().take(text.chars().count().saturating_sub(tail)).skip(head);
        Some(ellipsis(head).into_iter().chain(middle).chain(ellipsis(tail)).collect::<String>().into())
    })
}

/// How many characters two texts share at their start, and then at their end.
pub fn shared_ends(a: &[char], b: &[char]) -> (usize, usize) {
    let head = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    (head, a.iter().skip(head).rev().zip(b.iter().skip(head).rev()).take_while(|(x, y)| x == y).count())
}

/// Without comments, which the parser would give as events in a build where another crate has asked for them.
pub fn yaml_events(text: &str) -> granit_parser::Parser<'_, granit_parser::StrInput<'_>> {
    let mut options = granit_parser::Options::default();
    options.set_emit_comments(false);
    granit_parser::Parser::new_from_str_with_options(text, options)
}
