//! The API server's `Warning` headers, which a browser joins into one text.

use model::text::Text;

/// The quoted text of each warning, as in `299 - "first", 299 - "second"`.
pub fn parse_warnings(header: &str) -> Vec<Text> {
    let (mut warnings, mut open, mut characters) = (Vec::new(), None::<String>, header.chars());
    while let Some(c) = characters.next() {
        match (c, &mut open) {
            ('"', None) => open = Some(String::new()),
            ('"', Some(_)) => warnings.extend(open.take().map(Text::from)),
            ('\\', Some(text)) => text.extend(characters.next()),
            (c, Some(text)) => text.push(c),
            (_, None) => {}
        }
    }
    warnings
}
