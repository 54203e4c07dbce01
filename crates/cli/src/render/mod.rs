//! The forms of output that only the command has. Text from a cluster or a file can steer no terminal in any of them.

pub mod audit;
pub mod comparison;
mod markdown;
pub mod preview;

use anstyle::{AnsiColor, Style};
use model::text::reveal;

const BAD: Style = AnsiColor::Red.on_default().bold();
const WARN: Style = AnsiColor::Yellow.on_default();
const GOOD: Style = AnsiColor::Green.on_default();
const STRONG: Style = Style::new().bold();
const PLAIN: Style = Style::new();

/// Lines for a terminal.
#[derive(Default)]
struct Lines(String);

impl Lines {
    fn add(&mut self, depth: usize, style: Style, text: &str) {
        self.0 += &format!("{}{style}{}{style:#}\n", "  ".repeat(depth), reveal(text));
    }

    /// Starts a part, with an empty line before all but the first.
    fn head(&mut self, style: Style, text: &str) {
        self.0 += if self.0.is_empty() { "" } else { "\n" };
        self.add(0, style, text);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn json_keeps_its_value_and_no_form_holds_a_control(text in "[a\"\\\\\x00-\x1f\x7f-\u{9f}\u{202e}\u{e0041}é]{0,12}") {
            let written = model::text::reveal_in_json(&serde_json::to_string(&text).unwrap());
            prop_assert_eq!(&serde_json::from_str::<String>(&written).unwrap(), &text);
            let mut lines = Lines::default();
            lines.add(0, PLAIN, &text);

            for form in [&written, lines.0.trim_end_matches('\n'),  &markdown::text(&text)] {
                prop_assert!(!form.contains(char::is_control), "{form:?}");
            }
        }
    }
}
