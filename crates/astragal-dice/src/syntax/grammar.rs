//! How tokens combine, by precedence climbing.

use std::ops::Range;

use winnow::ascii::space0;
use winnow::combinator::alt;
use winnow::prelude::*;
use winnow::token::{any, one_of, take_till};

use super::pool::pool;
use super::token::{self, Cursor};
use super::{Binary, Language, Unary};
use crate::error::{ParseError, Problem, excerpt, suggest};
use crate::limits::{MAX_LENGTH, MAX_NESTING, MAX_TERMS};
use crate::ratio::{Ratio, Rounding};

/// Reads all of `text[within]` into a blank `value`. The spans of errors count from the start of `text`.
#[inline]
pub(crate) fn parse<L: Language>(
    language: L,
    text: &str,
    within: Range<usize>,
    value: &mut L::Value,
) -> Result<(), ParseError> {
    if text.len() > MAX_LENGTH {
        return Err(Problem::TooLong.at(0..text.len()));
    }
    let cursor = Cursor::new(text, within.clone());
    let mut grammar = Grammar { language, cursor, nesting: 0, terms: 0, after_number: false };
    grammar.cursor.skip_space();
    if grammar.cursor.rest.is_empty() {
        return Err(Problem::Empty.at(within));
    }
    grammar.expression(Tightness::Any, value)?;
    if grammar.cursor.rest.is_empty() { Ok(()) } else { Err(grammar.stray()) }
}

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tightness {
    Any,
    Or,
    And,
    Comparison,
    Sum,
    Product,
}

impl Tightness {
    fn of(op: Binary) -> Self {
        match op {
            Binary::Or => Self::Or,
            Binary::And => Self::And,
            Binary::Add | Binary::Subtract => Self::Sum,
            Binary::Multiply | Binary::Divide => Self::Product,
            _ => Self::Comparison,
        }
    }
}

#[derive(Clone, Copy)]
enum Function {
    If,
    OfOne(Unary),
    OfMany(Binary),
}

const FUNCTIONS: [(&str, Function); 7] = [
    ("if", Function::If),
    ("min", Function::OfMany(Binary::Min)),
    ("max", Function::OfMany(Binary::Max)),
    ("ceil", Function::OfOne(Unary::Round(Rounding::Up))),
    ("floor", Function::OfOne(Unary::Round(Rounding::Down))),
    ("round", Function::OfOne(Unary::Round(Rounding::Nearest))),
    ("abs", Function::OfOne(Unary::Abs)),
];

struct Grammar<'t, L> {
    language: L,
    cursor: Cursor<'t>,
    nesting: u32,
    terms: u32,
    /// Whether the last thing read was a number, which a name may follow directly, as in `1/2DB`.
    after_number: bool,
}

impl<'t, L: Language> Grammar<'t, L> {
    /// Operands joined by operators tighter than `outer`.
    fn expression(&mut self, outer: Tightness, value: &mut L::Value) -> Result<(), ParseError> {
        self.cursor.skip_space();
        let start = self.cursor.offset();
        self.operand(value)?;
        let mut previous = Tightness::Any;
        while let Some(op) = self.operator(outer) {
            let tightness = Tightness::of(op);
            let mut right = L::Value::default();
            self.expression(tightness, &mut right)?;
            if tightness == Tightness::Comparison && previous == tightness {
                return Err(self.cursor.blame(start, Problem::ChainedComparison));
            }
            L::binary(op, value, &mut right).map_err(|problem| self.cursor.blame(start, problem))?;
            previous = tightness;
        }
        Ok(())
    }

    /// The next operator, if it is tighter than `outer`.
    #[inline]
    fn operator(&mut self, outer: Tightness) -> Option<Binary> {
        if self.cursor.rest.is_empty() {
            return None;
        }
        let mut after = self.cursor;
        let implied = || (self.after_number && self.cursor.sees(token::word)).then_some(Binary::Multiply);
        let op = after.eat(token::operator).or_else(implied).filter(|&op| Tightness::of(op) > outer)?;
        self.cursor = after;
        Some(op)
    }

    /// A value with its signs before it, and any `%`, `[label]` and space after it.
    #[inline]
    fn operand(&mut self, value: &mut L::Value) -> Result<(), ParseError> {
        let start = self.cursor.offset();
        let mut negative = false;
        while let Some(minus) = self.cursor.eat(token::sign) {
            negative ^= minus;
            self.cursor.skip_space();
        }
        self.term(value)?;
        self.cursor.eat('%');
        self.cursor.skip_space();
        while self.cursor.eat('[').is_some() {
            let open = self.cursor.offset() - 1;
            self.cursor.eat((take_till(0.., ']'), ']')).ok_or_else(|| Problem::Unclosed(']').at(open..open + 1))?;
            self.cursor.skip_space();
        }
        if negative {
            L::unary(Unary::Negate, value).map_err(|problem| self.cursor.blame(start, problem))?;
        }
        Ok(())
    }

    #[inline]
    fn term(&mut self, value: &mut L::Value) -> Result<(), ParseError> {
        let start = self.cursor.offset();
        self.after_number = false;
        let outcome = if let Some(pool) = pool(&mut self.cursor)? {
            L::pool(value, pool)
        } else if let Some(number) = self.cursor.eat(token::number) {
            self.after_number = true;
            number.map(|number| L::number(value, number)).ok_or(Problem::TooBig)
        } else if self.cursor.sees('(') {
            return self.bracketed(|grammar| grammar.expression(Tightness::Any, value));
        } else if let Some(word) = self.word() {
            if self.cursor.sees((space0, '(')) && (function(word).is_some() || self.index_of(word).is_none()) {
                *value = self.call(word, start)?;
                return Ok(());
            }
            self.name(word, value)
        } else {
            Err(self.excerpt().map_or(Problem::Unfinished, Problem::NotAValue))
        };
        self.terms += 1;
        if self.terms > MAX_TERMS {
            return Err(self.cursor.blame(start, Problem::TooManyTerms));
        }
        outcome.map_err(|problem| self.cursor.blame(start, problem))
    }

    /// The next word, stopping short of an `x` that multiplies a known name, as in `DEXx3`.
    fn word(&mut self) -> Option<&'t str> {
        let word = { self.cursor }.eat(token::word)?;
        let multiplies = |&at: &usize| {
            let (name, factor) = (&word[..at], &word[at + 1..]);
            self.index_of(name).is_some()
                && (!factor.starts_with(char::is_alphabetic) || self.index_of(factor).is_some())
        };
        let end = match self.index_of(word) {
            Some(_) => None,
            None => word.rmatch_indices(['x', 'X']).map(|(at, _)| at).filter(|&at| at > 0).find(multiplies),
        };
        self.cursor.eat(&word[..end.unwrap_or(word.len())])
    }

    fn index_of(&self, word: &str) -> Option<usize> {
        let folded = |text: &'_ str| text.chars().flat_map(char::to_lowercase).collect::<String>();
        self.language.names().position(|name| {
            name.eq_ignore_ascii_case(word) || (!name.is_ascii() && !word.is_ascii() && folded(name) == folded(word))
        })
    }

    fn name(&self, word: &str, value: &mut L::Value) -> Result<(), Problem> {
        let is = |other: &str| word.eq_ignore_ascii_case(other);
        match self.index_of(word) {
            Some(index) => self.language.name(value, index),
            None if is("none") || is("zero") => L::number(value, Ratio::ZERO),
            None if is("d") => return Err(Problem::MissingSides),
            None => {
                let name = excerpt(word);
                return Err(Problem::UnknownName { cure: suggest(&name, self.language.names()), name });
            }
        }
        Ok(())
    }

    fn call(&mut self, word: &str, start: usize) -> Result<L::Value, ParseError> {
        let Some((name, function)) = function(word) else {
            let name = excerpt(word);
            let cure = suggest(&name, FUNCTIONS.iter().map(|(name, _)| *name));
            return Err(self.cursor.blame(start, Problem::UnknownFunction { name, cure }));
        };
        self.cursor.skip_space();
        let mut values = Vec::new();
        self.bracketed(|grammar| {
            while values.is_empty() || grammar.cursor.eat(',').is_some() {
                let mut value = L::Value::default();
                grammar.expression(Tightness::Any, &mut value)?;
                values.push(value);
            }
            Ok(())
        })?;
        Self::apply(name, function, values).map_err(|problem| self.cursor.blame(start, problem))
    }

    fn apply(name: &str, function: Function, mut values: Vec<L::Value>) -> Result<L::Value, Problem> {
        let usage = |values| Problem::Arguments(format!("{name}({values})"));
        match function {
            Function::If => {
                let [condition, then, otherwise] =
                    values.try_into().map_err(|_| usage("condition, then, otherwise"))?;
                L::choice(condition, then, otherwise)
            }
            Function::OfOne(op) => {
                let [mut value] = values.try_into().map_err(|_| usage("value"))?;
                L::unary(op, &mut value).map(|()| value)
            }
            Function::OfMany(_) if values.len() < 2 => Err(usage("a, b, …")),
            Function::OfMany(op) => {
                let mut result = values.remove(0);
                values.iter_mut().try_for_each(|value| L::binary(op, &mut result, value))?;
                Ok(result)
            }
        }
    }

    /// Reads `inside` between the `(` that comes next and its `)`.
    fn bracketed(&mut self, inside: impl FnOnce(&mut Self) -> Result<(), ParseError>) -> Result<(), ParseError> {
        let open = self.cursor.offset()..self.cursor.offset() + 1;
        self.cursor.eat('(');
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(Problem::TooDeep.at(open));
        }
        inside(self)?;
        self.nesting -= 1;
        self.after_number = false;
        match self.cursor.eat(')') {
            Some(_) => Ok(()),
            None if self.cursor.rest.is_empty() => Err(Problem::Unclosed(')').at(open)),
            None => Err(self.stray()),
        }
    }

    /// Blames what comes next for following a complete expression.
    #[cold]
    fn stray(&mut self) -> ParseError {
        let start = self.cursor.offset();
        let problem = match self.cursor.eat(one_of([')', '='])) {
            Some(')') => Problem::Unopened,
            Some(_) => Problem::LoneEquals,
            None => Problem::NotJoined(self.excerpt().unwrap_or_default()),
        };
        self.cursor.blame(start, problem)
    }

    /// Moves past the next token, to quote it.
    fn excerpt(&mut self) -> Option<String> {
        self.cursor.eat(alt((take_till(1.., |c: char| !c.is_alphanumeric()), any.take()))).map(excerpt)
    }
}

fn function(word: &str) -> Option<(&'static str, Function)> {
    FUNCTIONS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word))
}
