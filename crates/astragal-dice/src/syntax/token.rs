//! The smallest pieces of the notation.

use std::ops::Range;

use winnow::ascii::{Caseless, digit1};
use winnow::combinator::{alt, dispatch, empty, fail, not, opt, peek, preceded, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, one_of, take_while};

use super::Binary;
use crate::error::{ParseError, Problem};
use crate::limits::MAX_TOTAL;
use crate::ratio::Ratio;

/// A token is there or it is not. The grammar knows what was wanted, so it words the errors.
pub(super) type Token<T> = Result<T, EmptyError>;

/// A place in the text.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    /// The text up to where reading stops.
    text: &'t str,
    pub rest: &'t str,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str, within: Range<usize>) -> Self {
        Self { text: &text[..within.end], rest: &text[within] }
    }

    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Moves past `token` if it comes next.
    #[inline(always)]
    pub fn eat<T>(&mut self, mut token: impl Parser<&'t str, T, EmptyError>) -> Option<T> {
        let mut rest = self.rest;
        let found = token.parse_next(&mut rest).ok()?;
        self.rest = rest;
        Some(found)
    }

    /// Whether `token` comes next.
    #[inline(always)]
    pub fn sees<T>(mut self, token: impl Parser<&'t str, T, EmptyError>) -> bool {
        self.eat(token).is_some()
    }

    #[inline(always)]
    pub fn skip_space(&mut self) {
        // Most notation has no spaces, and this spares it decoding a character.
        if self.rest.as_bytes().first().is_some_and(|byte| !byte.is_ascii_graphic()) {
            self.rest = self.rest.trim_start();
        }
    }

    /// What has been read since `start`.
    pub fn since(&self, start: usize) -> &'t str {
        &self.text[start..self.offset()]
    }

    /// Blames what has been read since `start`.
    #[cold]
    pub fn blame(&self, start: usize, problem: Problem) -> ParseError {
        problem.at(start..start + self.since(start).trim_end().len())
    }
}

/// A whole number. It saturates, so that the caller can say which limit was passed.
#[inline(always)]
pub(super) fn whole(input: &mut &str) -> Token<u64> {
    // By bytes and in one pass: `digit1` decodes characters, and was a third of the time to read dice.
    let digits = input.bytes().take_while(u8::is_ascii_digit);
    let (length, value) = digits.fold((0, 0u64), |(length, value), digit| {
        (length + 1, value.saturating_mul(10).saturating_add((digit - b'0').into()))
    });
    *input = &input[length..];
    if length > 0 { Ok(value) } else { Err(EmptyError) }
}

/// `12`, `1.5`, `.5` or `½`; `None` if it is beyond the limit.
#[inline]
pub(super) fn number(input: &mut &str) -> Token<Option<Ratio>> {
    let within_limit = |value: u64| (value <= MAX_TOTAL as u64).then_some(value as i64);
    let decimals = preceded('.', digit1).map(|digits: &str| {
        let mut digits = digits.trim_end_matches('0');
        let scale = within_limit(10u64.saturating_pow(digits.len() as u32))?;
        Some(Ratio::new(whole(&mut digits).unwrap_or(0) as i64, scale))
    });
    let vulgar = any.verify_map(|sign| match sign {
        '½' => Some(Ratio::new(1, 2)),
        '⅓' => Some(Ratio::new(1, 3)),
        '¼' => Some(Ratio::new(1, 4)),
        '¾' => Some(Ratio::new(3, 4)),
        _ => None,
    });
    (opt(whole), opt(alt((decimals, vulgar.map(Some)))))
        .verify(|(whole, fraction)| whole.is_some() || fraction.is_some())
        .map(|(whole, fraction)| {
            let number = Ratio::from(within_limit(whole.unwrap_or(0))?) + fraction.unwrap_or(Some(Ratio::ZERO))?;
            (number.numerator <= MAX_TOTAL).then_some(number)
        })
        .parse_next(input)
}

fn is_word_char(c: char) -> bool {
    c.is_alphabetic() || c.is_ascii_digit() || c == '_'
}

pub(super) fn word<'t>(input: &mut &'t str) -> Token<&'t str> {
    preceded(not(digit1), take_while(1.., is_word_char)).parse_next(input)
}

pub(super) fn keyword<'t>(word: &'static str) -> impl Parser<&'t str, &'t str, EmptyError> {
    terminated(Caseless(word), not(one_of(is_word_char)))
}

/// A plus, or a minus of any of the kinds that books print; true for a minus.
#[inline]
pub(super) fn sign(input: &mut &str) -> Token<bool> {
    one_of(['+', '-', '−', '–']).map(|sign| sign != '+').parse_next(input)
}

#[inline]
pub(super) fn operator(input: &mut &str) -> Token<Binary> {
    dispatch! {peek(any);
        '*' | 'x' | 'X' | '×' => any.value(Binary::Multiply),
        '/' | '÷' => any.value(Binary::Divide),
        '<' => alt(("<=".value(Binary::AtMost), any.value(Binary::Less))),
        '>' => alt((">=".value(Binary::AtLeast), any.value(Binary::Greater))),
        '=' => "==".value(Binary::Equal),
        '!' => "!=".value(Binary::Unequal),
        'a' | 'A' => keyword("and").value(Binary::And),
        'o' | 'O' => keyword("or").value(Binary::Or),
        _ => dispatch! {opt(sign);
            Some(true) => empty.value(Binary::Subtract),
            Some(false) => empty.value(Binary::Add),
            None => fail,
        },
    }
    .parse_next(input)
}

/// The part of `text` inside `/r …`, `/roll …`, `!r …` or `[[…]]`; all of it if it has no such wrapper.
#[inline]
pub(crate) fn without_chat_wrapper(text: &str) -> Range<usize> {
    let mut cursor = Cursor::new(text, 0..text.len());
    cursor.skip_space();
    cursor.eat((one_of(['/', '!']), alt((keyword("roll"), keyword("r")))));
    cursor.skip_space();
    match cursor.rest.strip_prefix("[[").and_then(|inner| inner.trim_end().strip_suffix("]]")) {
        Some(inner) => cursor.offset() + 2..cursor.offset() + 2 + inner.len(),
        None => cursor.offset()..text.len(),
    }
}
