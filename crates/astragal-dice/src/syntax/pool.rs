//! Reading a group of like dice, such as `4d6ro1kh3`.

use winnow::ascii::{Caseless, alpha1, space0};
use winnow::combinator::{alt, not, opt};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::one_of;

use super::token::{Cursor, Token, whole, word};
use crate::dice::{Keep, Pool, Reroll};
use crate::error::{ParseError, Problem, excerpt};
use crate::limits::{MAX_DICE, MAX_RANKED, MAX_SIDES};

/// The dice that come next, if any do.
#[inline(always)]
pub(super) fn pool(cursor: &mut Cursor<'_>) -> Result<Option<Pool>, ParseError> {
    let start = cursor.offset();
    let Some((count, sides)) = cursor.eat(count_and_sides) else { return Ok(None) };
    let mut pool = plain(count, sides).map_err(|problem| cursor.blame(start, problem))?;
    while cursor.sees(one_of(|c: char| c.is_ascii_alphabetic() || c == '!')) {
        let start = cursor.offset();
        if !rule(cursor, &mut pool).map_err(|problem| cursor.blame(start, problem))? {
            break;
        }
    }
    Ok(Some(pool))
}

/// `2d6`, `d6` or `d%`, but not the start of `2DB` or `DEX`.
#[inline(always)]
fn count_and_sides(input: &mut &str) -> Token<(u64, u64)> {
    let count = whole(input).unwrap_or(1);
    *input = input.trim_start_matches([' ', '\t']).strip_prefix(['d', 'D']).ok_or(EmptyError)?;
    let sides = match whole.with_taken().parse_next(input) {
        Ok((_, "00")) => 100,
        Ok((sides, _)) => sides,
        Err(_) => '%'.value(100).parse_next(input)?,
    };
    Ok((count, sides))
}

#[inline]
fn plain(count: u64, sides: u64) -> Result<Pool, Problem> {
    match sides {
        0 => Err(Problem::NoSides),
        _ if sides > MAX_SIDES.into() => Err(Problem::TooManySides),
        _ if count > MAX_DICE.into() => Err(Problem::TooManyDice),
        _ => Ok(Pool::plain(count as u16, sides as u32)),
    }
}

/// Adds the keep, reroll or explosion that comes next; false if something else does.
#[inline(always)]
fn rule(cursor: &mut Cursor<'_>, pool: &mut Pool) -> Result<bool, Problem> {
    let repeated = if let Some(highest) = either(cursor, "kh", "kl") {
        let keep = keep(highest, cursor.eat(whole).unwrap_or(1), pool.count)?;
        pool.keep.replace(keep).is_some()
    } else if let Some(once) = either(cursor, "ro", "rr") {
        let reroll = reroll(cursor, once, pool.sides)?;
        pool.reroll.replace(reroll).is_some()
    } else if cursor.eat(('!', opt('!'), not('='))).is_some() {
        if pool.sides == 1 {
            return Err(Problem::EndlessExplosion);
        }
        std::mem::replace(&mut pool.explodes, true)
    } else {
        return dialect(cursor, pool.count).map_or(Ok(false), Err);
    };
    if repeated { Err(Problem::RepeatedRule) } else { Ok(true) }
}

/// Moves past one of two spellings; true for the first.
#[inline(always)]
fn either(cursor: &mut Cursor<'_>, first: &'static str, second: &'static str) -> Option<bool> {
    cursor.eat(Caseless(first).value(true)).or_else(|| cursor.eat(Caseless(second).value(false)))
}

#[inline]
fn keep(highest: bool, count: u64, among: u16) -> Result<Keep, Problem> {
    if u32::from(among) > MAX_RANKED {
        Err(Problem::TooManyRanked)
    } else if (1..=among.into()).contains(&count) {
        Ok(Keep { highest, count: count as u16 })
    } else {
        Err(Problem::KeepCount(among))
    }
}

fn reroll(cursor: &mut Cursor<'_>, once: bool, sides: u32) -> Result<Reroll, Problem> {
    let (test, face) = cursor.eat((alt(("<=", ">=", "<", ">", "=", "")), whole)).ok_or(Problem::RerollFaces(sides))?;
    if matches!(test, "<" | ">") {
        // Some rollers include the face named and some do not.
        let cure = format!("`{test}=` and the last face to reroll");
        return Err(Problem::Dialect { typed: format!("{test}{face}"), cure });
    }
    let face = u32::try_from(face).ok().filter(|face| (1..=sides).contains(face)).ok_or(Problem::RerollFaces(sides))?;
    let (low, high) = match test {
        "<=" => (1, face),
        ">=" => (face, sides),
        _ => (face, face),
    };
    if !once && (low, high) == (1, sides) { Err(Problem::EndlessReroll) } else { Ok(Reroll { once, low, high }) }
}

/// Recognises a rule as other dice rollers spell it. They disagree on what these mean, so none is guessed at.
#[cold]
fn dialect(cursor: &mut Cursor<'_>, count: u16) -> Option<Problem> {
    let mut after = *cursor;
    let (letters, number) = after.eat((alpha1, opt(whole)))?;
    let named = number.unwrap_or(1);
    let others = u64::from(count).saturating_sub(named).max(1);
    let value_follows = || after.sees((space0, alt((word.void(), one_of(|c| !"+-*/,)[".contains(c)).void()))));
    let cure = match letters.to_ascii_lowercase().as_str() {
        "r" => None,
        "k" => Some(format!("`kh{named}` to keep the highest or `kl{named}` to keep the lowest")),
        "d" | "dl" | "pl" => Some(format!("`kh{others}` to keep the highest {others}")),
        "dh" | "ph" => Some(format!("`kl{others}` to keep the lowest {others}")),
        "e" | "xo" => Some("`!` to explode on the highest face".to_owned()),
        "x" if number.is_none() && !value_follows() => {
            Some("`!` to explode, or `x` and a number to multiply".to_owned())
        }
        _ => return None,
    };
    let typed = excerpt(after.since(cursor.offset()));
    *cursor = after;
    Some(cure.map_or(Problem::BareReroll(named), |cure| Problem::Dialect { typed, cure }))
}
