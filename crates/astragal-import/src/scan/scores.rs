//! The forms that a labelled value takes: `14`, `3D6 (10-11)` or `14/13/9`.

use std::ops::Range;

use astragal_dice::Dice;

use crate::block::Score;
use crate::pattern::{end_of, numbers, pattern};

/// The score that some text begins with, and its length.
fn score(text: &str) -> Option<(Score, usize)> {
    let form = pattern!(
        r"^(?:(<dice>)(?:[ \t]*\( *(\d+(?: ?- ?\d+|\.5)?) *(max)? *\)",
        r"|[ \t]+(\d+(?:-\d+|\.5)?)(?:$|[\t\n\x01,;]| [a-z]))?",
        r"|\( *(\d+(?: ?- ?\d+)?) *\)|(\d+(?: ?/ ?\d+)+)|(\d+(?:-\d+)?)(?:[ \t]*\((<dice>)\))?)",
    );
    let found = form.captures(text)?;
    let part = |at| found.get(at).map(|it| it.as_str());
    let length = found.get(4).map_or(found[0].len(), |average| average.end());
    let printed = [2, 4, 5, 7].into_iter().find_map(part);
    // An average that falls between two numbers is rounded up, as a species' is.
    let number = match printed.map(|text| (numbers(text).collect::<Vec<_>>(), text.contains('.'))) {
        None => None,
        Some((figures, half)) => Some(match figures[..] {
            [whole, _] if half => whole.saturating_add(1),
            [low, high] if low < high => low + (high - low + 1) / 2,
            [only] => only,
            _ => return None,
        }),
    };
    let score = Score {
        each: part(6).map_or_else(|| number.into_iter().collect(), |list| numbers(list).collect()),
        formula: part(1).or(part(8)).map(str::to_owned),
        is_average: part(5).is_some() || printed.is_some_and(|text| text.contains('-')),
        most: number.filter(|_| part(3).is_some()),
    };
    let runs_on = pattern!(r"^(?: ?%|[.,]\d|\d|[a-ln-z]|m[a-z])").is_match(&text[length..]);
    (!runs_on && (score.formula.is_some() || !score.each.is_empty())).then_some((score, length))
}

/// The score that goes with the label at `span`, and where the two are.
pub fn scored(text: &str, span: &Range<usize>) -> Option<(Score, Range<usize>)> {
    let start = span.end + pattern!(r"^[ \t]*[:=.]?[ \t]*").find(&text[span.end..])?.len();
    let after = score(&text[start..]).map(|(score, length)| (score, span.start..start + length));
    let before = pattern!(r"(?:^|[\x01\n\t ,;:(])(\d+(?:/\d+)*) ?$").captures(end_of(&text[..span.start]));
    let before = before.and_then(|found| {
        let (number, whole) = (found.get(1)?, found.get(0)?);
        let start = span.start - (whole.end() - number.start());
        Some((Score { each: numbers(number.as_str()).collect(), ..Score::default() }, start..span.end))
    });
    // In `12 HP 10 MP` each number comes first, which shows only at the end of the run.
    let backward = || pattern!(r"^(?: \d+ [a-z]{2,3}){1,9}(?:$|[\n\x01,.;])").is_match(&text[span.end..]);
    match (before, after) {
        (Some(before), Some(_)) if backward() => Some(before),
        (_, Some(after)) => Some(after),
        (before, None) => before.filter(|_| !pattern!(r"^[ \t]*[:=]|^ ?[x+/]").is_match(&text[span.end..])),
    }
}

/// The bonus or the armour of each of several people, as in `+1D4/0/none`, and its length.
pub fn each(text: &str) -> Option<(Vec<Dice>, usize)> {
    const ONE: &str = r"(?:[+-]?(?:<dice>|\d+)|none|-)";
    let found = pattern!("^(", ONE, "(?: ?/ ?", ONE, r")+)(?: ?(?:pts?|points?)\b)?( ?%)?").captures(text)?;
    let dice = |one: &str| if one.contains(char::is_numeric) { one.parse().ok() } else { Some(Dice::constant(0)) };
    let all = found[1].split('/').map(dice).collect::<Option<_>>().filter(|_| found.get(2).is_none())?;
    Some((all, found[0].len()))
}
