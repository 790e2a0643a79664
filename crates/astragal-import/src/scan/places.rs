//! Hit locations: `1-3 Right Leg 0/7`, `R Leg (01-04) 3/5` or `Head 19-20 AP 4 HP 5`.

use std::ops::Range;

use regex::Captures;

use super::page::Page;
use crate::block::{Place, Score};
use crate::pattern::{end_of, numbers, pattern};

const RANGE: &str = r"(\d\d?(?: ?- ?\d\d?)?)\b";
const NAME: &str = concat!(
    r"\b((?:(?:right|left|rt|lt|r|l|rh|lh|rf|lf|hind|rear|front|fore|mid|middle|cent(?:re|er|ral)|upper|lower|dorsal)",
    r"[. -]{0,2}){0,3}(?:leg|arm|head|chest|abdomen|abd|thorax|(?:hind|fore)[ -]?(?:quarters?|q|body)|",
    r"tail|wing|fin|body|torso|tentacle|neck|shell|trunk)\b(?: #?[1-9]\b:)?)",
);
const ANY_NAME: &str = r"([a-z][a-z .'-]{1,30}?(?: #?[1-9])?)";
const POINTS: &str = r"(\d{1,4}|-) ?/ ?(\d{1,4})\b";

fn range(found: &Captures, at: usize) -> Option<(i64, i64)> {
    let text = found.get(at)?.as_str();
    let (first, last) = (numbers(text).next()?, numbers(text).next_back()?);
    Some((first.into(), last.into()))
}

impl Page {
    pub(super) fn places(&mut self) {
        let hp_first = pattern!(r"\b(?:hp|hit points)(?: ?/ ?|[ \t])(?:ap|armou?r)(?:$|[^ :a-z]|\n| [a-z])");
        let hp_first = hp_first.is_match(&self.left);
        // A whole line may name any part at all; among other figures, only a known one is safe to take.
        let mut rows = Vec::new();
        for form in [
            pattern!(r"(?m)(?:^|\t)", RANGE, r"[ \t]+(?:", RANGE, r"[ \t]+)?", ANY_NAME, r"[ \t]+()()", POINTS, "$"),
            pattern!("(?m)^()()", ANY_NAME, r"[ \t]+", RANGE, r"[ \t]+(?:", RANGE, r"[ \t]+)?", POINTS, "$"),
        ] {
            for found in form.captures_iter(&self.left) {
                let rolls: Vec<_> = [1, 2, 4, 5].into_iter().filter_map(|at| range(&found, at)).collect();
                let is_other = super::Label::of(&found[3]).is_some() || rolls.iter().any(|roll| roll.1 > 20);
                let points = [6, 7].map(|at| Some(numbers(&found[at]).sum::<i32>().into()));
                rows.extend(
                    found
                        .get(0)
                        .filter(|_| !is_other)
                        .map(|all| (all.range(), place(&found[3], &rolls, points, hp_first))),
                );
            }
            // One such line by itself is more likely a weapon.
            let first = rows.iter().position(|(span, _)| self.left[span.clone()] == self.whole[span.clone()]);
            if first.is_some_and(|first| rows.len() - first < 3) {
                rows.truncate(first.unwrap_or(0));
            }
            rows.iter().for_each(|(span, _)| self.strike(span.clone()));
        }
        // `ARM 4/1` is armour, unless it has a roll or stands among other locations.
        let mut names: Vec<_> = pattern!(NAME)
            .find_iter(&self.left)
            .map(|it| (it.as_str().eq_ignore_ascii_case("arm"), it.range()))
            .collect();
        names.sort_by_key(|(may_be_armour, _)| *may_be_armour);
        for (may_be_armour, name) in names {
            let is_armour = |place: &Place| {
                let has_sides = rows.iter().any(|(_, it)| pattern!(r".arm\b").is_match(&it.name));
                may_be_armour && place.roll.is_none() && (rows.is_empty() || has_sides)
            };
            if let Some((span, place)) = self.place_at(name, hp_first).filter(|(_, place)| !is_armour(place)) {
                self.strike(span.clone());
                rows.push((span, place));
            }
        }
        rows.sort_by_key(|(span, _)| span.start);
        self.block.places = rows.into_iter().map(|(_, place)| place).collect();
    }

    fn place_at(&self, name: Range<usize>, hp_first: bool) -> Option<(Range<usize>, Place)> {
        let rolls = pattern!(r"^[ \t:]*\(?", RANGE, r"\)?(?:[ \t/]+\(?", r"(\d\d?-\d\d?)\b\)?)?");
        let figures = pattern!(
            r"^[ \t:,]*\(?(?:(?:",
            RANGE,
            r"[ \t]+)?",
            POINTS,
            r"|(?:ap|armou?r):? ?(\d+)[ ,/]*hp:? ?(\d+)|hp:? ?(\d+)[ ,/]*(?:ap|armou?r):? ?(\d+)",
            r"|(\d+) ?ap[ ,/]*(\d+) ?hp\b)\)?",
        );
        let bare = pattern!(r"^[ \t]+(<dice>|\d+|-)(?:[ \t]+(\d+))?[ \t]*(?:$|\n)");
        let before =
            pattern!(r"(?:^|[\n\x01\t,;]|[\d)m] )(?:", RANGE, r"[ \t]+)??", RANGE, r"[ \t:]+$|[ ](\d\d?-\d\d?)[ \t]+$");
        let head = end_of(&self.left[..name.start]);
        let leading = before.captures(head);
        let rest = &self.left[name.end..];
        let read = |skip: usize| {
            if let Some(found) = figures.captures(&rest[skip..]) {
                let number = |at: [usize; 4]| at.into_iter().find_map(|at| found.get(at));
                let points =
                    [[2, 4, 7, 8], [3, 5, 6, 9]].map(|at| Some(numbers(number(at)?.as_str()).sum::<i32>().into()));
                return Some((skip + found[0].len(), range(&found, 1), points, hp_first && found.get(2).is_some()));
            }
            let found = bare.captures(&rest[skip..]).filter(|_| skip > 0 || leading.is_some())?;
            let score = |text: &str| match text.contains(['d', 'D']) {
                true => Score { formula: Some(text.to_owned()), ..Score::default() },
                false => numbers(text).sum::<i32>().into(),
            };
            let (first, second) = (Some(score(&found[1])), found.get(2).map(|it| score(it.as_str())));
            // A lone figure is armour under a head that names no hit points.
            let is_armour =
                second.is_some() || pattern!(r"locations?[ \t]+(?:d20[ \t]+)?(?:ap|armou?r)\n").is_match(&self.whole);
            let swapped = hp_first && second.is_some();
            let points = if is_armour { [first, second] } else { [None, first.filter(|it| it.formula.is_none())] };
            Some((skip + found[0].trim_end().len(), None, points, swapped))
        };
        let trailing = rolls.captures(rest).filter(|found| !rest[found[0].len()..].starts_with(['/', '%', 'd', 'D']));
        let is_ranged = |found: &Captures| leading.is_none() || found[1].contains('-');
        let with_rolls = trailing.filter(is_ranged).and_then(|found| Some((read(found[0].len())?, Some(found))));
        let ((length, more, points, swapped), trailing) = with_rolls.or_else(|| Some((read(0)?, None)))?;
        let mut rolls: Vec<_> =
            trailing.iter().flat_map(|it| [range(it, 1), range(it, 2)]).chain([more]).flatten().collect();
        let mut start = name.start;
        if let Some(found) = leading.as_ref().filter(|_| rolls.is_empty()) {
            rolls = (1..=3).filter_map(|at| range(found, at)).collect();
            start -= head.len() - found.iter().skip(1).flatten().next()?.start();
        }
        Some((start..name.end + length, place(&self.left[name], &rolls, points, swapped)))
    }
}

fn place(name: &str, rolls: &[(i64, i64)], [first, second]: [Option<Score>; 2], hp_first: bool) -> Place {
    let (armour, hp) = if hp_first { (second, first) } else { (first, second) };
    Place {
        name: name.trim_end_matches(':').to_owned(),
        roll: rolls.first().copied(),
        missile: rolls.get(1).copied(),
        hp: hp.and_then(|hp| hp.each.first().copied()),
        armour,
    }
}
