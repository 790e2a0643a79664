//! Why some text could not be read.

use std::ops::Range;

use thiserror::Error;

use crate::limits::{MAX_DICE, MAX_LENGTH, MAX_NESTING, MAX_RANKED, MAX_SIDES, MAX_TERMS, MAX_TOTAL};

/// Text that is not dice or a formula. It displays as one sentence that gives the cause and the cure.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{problem}")]
pub struct ParseError {
    /// The bytes of the text at fault. It is empty where something is missing.
    pub span: Range<usize>,
    problem: Box<Problem>,
}

#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub(crate) enum Problem {
    #[error("there is nothing to read; write 0 for none")]
    Empty,
    #[error("the text stops too soon; add a value at the end, or remove the last sign")]
    Unfinished,
    #[error("`{0}` is where a value should be; put a number, a name or a bracket there")]
    NotAValue(String),
    #[error("`{0}` is not joined to what comes before it; put a sign such as + or x between them, or remove it")]
    NotJoined(String),
    #[error("this bracket is never closed; add `{0}`")]
    Unclosed(char),
    #[error("this bracket was never opened; remove it or add `(`")]
    Unopened,
    #[error("`=` does not compare; write `==`")]
    LoneEquals,
    #[error("comparisons cannot be chained; join them with `and`, as in `1 < a and a < 5`")]
    ChainedComparison,
    #[error("`{name}` is not a known name; {cure}")]
    UnknownName { name: String, cure: String },
    #[error("`{name}` is not a function; {cure}")]
    UnknownFunction { name: String, cure: String },
    #[error("this function is given the wrong number of values; write `{0}`")]
    Arguments(String),

    #[error("a formula cannot roll dice; use a number or a name here")]
    DiceInFormula,
    #[error("the die has no size; write its sides straight after the `d`, as in `1d6`")]
    MissingSides,
    #[error("a die cannot have 0 sides; write `d10`, or `d100` for percentile dice")]
    NoSides,
    #[error("a bare `r` differs between dice rollers; write `ro{0}` to reroll once or `rr{0}` to reroll repeatedly")]
    BareReroll(u64),
    #[error("`{typed}` is another dice roller's spelling; write {cure}")]
    Dialect { typed: String, cure: String },
    #[error("the reroll needs faces from 1 to {0}; write it like `ro1` or `rr<=2`")]
    RerollFaces(u32),
    #[error("every face would be rerolled, so the roll could never stop; leave a face to keep, or use `ro`")]
    EndlessReroll,
    #[error("a one-sided die would always explode, so the roll could never stop; remove the `!`")]
    EndlessExplosion,
    #[error("that many dice cannot be kept; keep from 1 to {0}")]
    KeepCount(u16),
    #[error("these dice already have a rule of this kind; give one reroll, one `!` and one keep at most")]
    RepeatedRule,
    #[error("dice cannot be divided by dice; divide by a number, as in `1d6/2`")]
    DivisionByDice,
    #[error("this divides by zero; divide by another number")]
    DivisionByZero,
    #[error("dice cannot be compared, tested or put in abs(); combine them with + - x / min() and max()")]
    NeedsNumbers,
    #[error("{0}() cannot reach a division inside a sum; put it round the division itself, as in `{0}(1d6/2)+1`")]
    AlreadyRounded(&'static str),

    #[error("there are too many dice; roll at most {MAX_DICE}")]
    TooManyDice,
    #[error("there are too many dice to keep the best or worst of; choose among at most {MAX_RANKED}")]
    TooManyRanked,
    #[error("the die has too many sides; use at most {MAX_SIDES}")]
    TooManySides,
    #[error("the numbers are too large or too fine; keep them, and any total, within {MAX_TOTAL}")]
    TooBig,
    #[error("there are too many terms; use at most {MAX_TERMS}")]
    TooManyTerms,
    #[error("the nesting is too deep; use at most {MAX_NESTING} levels")]
    TooDeep,
    #[error("the text is too long; use at most {MAX_LENGTH} bytes")]
    TooLong,
}

impl Problem {
    #[cold]
    pub fn at(self, span: Range<usize>) -> ParseError {
        ParseError { span, problem: Box::new(self) }
    }
}

/// The start of `text`, short enough to quote.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Advice for a `word` that is none of `known`.
pub(crate) fn suggest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> String {
    let word = word.to_lowercase();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&word, &name.to_lowercase());
    match known.map(|name| (likeness(name), name)).min_by(|a, b| b.0.total_cmp(&a.0)) {
        Some((0.5.., name)) => format!("did you mean `{name}`?"),
        Some((_, name)) => format!("the nearest is `{name}`"),
        None => "write its value instead".to_owned(),
    }
}
