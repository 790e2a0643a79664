//! The regular expressions that readers look for.

use regex::Regex;

/// What a pattern may name in angle brackets.
const PARTS: [(&str, &str); 6] = [
    ("<bonus>", r"\+½?db\b"),
    ("<dice>", r"(?:\d{0,3}d\d{1,3}(?: ?[+-] ?(?:\d{0,3}d)?\d{1,3})*)"),
    ("<characteristic>", "(?:STR|CON|SIZ|INT|INS|POW|DEX|APP|CHA|EDU)"),
    ("<letter>", r"[a-z\x{c0}-\x{1fff}\x{3040}-\x{d7a3}]"),
    // The Unicode forms of these two are many times slower, and no label needs them.
    (r"\b", r"(?-u:\b)"),
    (r"\d", "[0-9]"),
];

pub fn compile(pattern: &str) -> Regex {
    let pattern = PARTS.iter().fold(format!("(?i){pattern}"), |text, (name, part)| text.replace(name, part));
    Regex::new(&pattern).expect("the tests use every pattern")
}

/// A pattern that ignores case, compiled when it is first used.
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::pattern::compile(&[$($part),+].concat()));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// Each whole number in some text.
pub fn numbers(text: &str) -> impl DoubleEndedIterator<Item = i32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

/// As much of the end of some text as a pattern needs, so that looking back takes no longer in a long line.
pub fn end_of(text: &str) -> &str {
    &text[text.char_indices().nth_back(80).map_or(0, |(at, _)| at)..]
}
