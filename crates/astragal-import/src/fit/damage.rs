//! Tells a weapon's own dice from the damage bonus that is printed with them.

use std::collections::BTreeMap;

use astragal_dice::Dice;
use astragal_rules::Rules;
use astragal_rules::combat::Arms;
use astragal_rules::formula::ratio;

use crate::block::Weapon;
use crate::pattern::{numbers, pattern};

/// How much of the wielder's bonus some printed damage has in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    Whole,
    Half,
    /// It is complete as it stands.
    None,
    Unsaid,
}

/// The signed terms of some dice: `+1d8`, `+1` and `+1d4`.
fn terms(dice: &Dice) -> Vec<String> {
    let text = dice.to_string();
    let signed = |term: regex::Match| {
        format!("{}{}", if term.start() == 0 && !text.starts_with('-') { "+" } else { "" }, term.as_str())
    };
    pattern!("[+-]?[^+-]+").find_iter(&text).map(signed).collect()
}

/// Some dice without the terms of `part`, which are never the first.
fn without(dice: &Dice, part: &[String]) -> Option<Dice> {
    let mut terms = terms(dice);
    for term in part {
        terms.remove(terms.iter().rposition(|own| own == term).filter(|at| *at > 0)?);
    }
    terms.concat().parse().ok()
}

/// How many dice of each size some terms come to, so that `1d6+1d6` and `2d6` are alike. A number is dice of one face.
fn tally(terms: &[String]) -> BTreeMap<i32, i64> {
    let mut tally = BTreeMap::new();
    for term in terms {
        let mut figures = numbers(term);
        let (count, sides) = (i64::from(figures.next().unwrap_or(0)), figures.next().unwrap_or(1));
        *tally.entry(sides).or_default() += if term.starts_with('-') { -count } else { count };
    }
    tally.retain(|_, count| *count != 0);
    tally
}

/// Whether some dice are a weapon's own and the bonus, run together.
pub fn is_sum(whole: &Dice, own: &Dice, bonus: &Dice) -> bool {
    bonus.as_constant().is_none() && tally(&terms(whole)) == tally(&[terms(own), terms(bonus)].concat())
}

/// Whether some dice have all of the bonus's among them, and more of that size.
pub fn may_hold(whole: &Dice, bonus: &Dice) -> bool {
    let held = tally(&terms(whole));
    let is_held = |(sides, count): (&i32, &i64)| *count > 0 && held.get(sides).is_some_and(|held| held > count);
    bonus.as_constant().is_none() && tally(&terms(bonus)).iter().all(is_held)
}

/// The number that must be added to some dice to make others, if that is all that they differ by.
pub fn gap(whole: &Dice, part: &Dice) -> Option<i64> {
    let rolled = |dice| tally(&terms(dice)).into_iter().filter(|(sides, _)| *sides > 1);
    rolled(whole).eq(rolled(part)).then(|| whole.min() - part.min())
}

/// The ways that half a bonus is printed: with half the faces, or half the dice.
fn halves(bonus: &Dice) -> impl Iterator<Item = String> {
    let text = bonus.to_string();
    let (count, sides) = (numbers(&text).next().unwrap_or(0), numbers(&text).nth(1).unwrap_or(0));
    let is_plain = text == format!("{count}d{sides}");
    let halves = [(count, sides / 2), (count / 2, sides)].into_iter().filter(move |(count, _)| is_plain && *count > 0);
    halves.map(|(count, sides)| format!("+{count}d{sides}"))
}

/// A weapon's own dice, what its printed damage comes to in all, and the share of the bonus that lies between.
pub fn split(weapon: &Weapon, bonus: &Dice) -> Option<(Dice, Dice, Share)> {
    let text = weapon.damage.as_deref()?;
    if let Some(symbol) = pattern!("<bonus>$").find(text) {
        let (own, is_half) = (&text[..symbol.start()], symbol.as_str().contains('½'));
        // A penalty is not halved.
        let half = halves(bonus).next().unwrap_or_else(|| if bonus.max() > 0 { "+½db" } else { "+db" }.to_owned());
        let (share, added) = if is_half { (Share::Half, half.as_str()) } else { (Share::Whole, "+db") };
        let whole = Dice::parse_with(&format!("{own}{added}"), &[("db", bonus.clone())]).ok()?;
        return Some((own.parse().ok()?, whole, share));
    }
    let whole: Dice = text.parse().ok()?;
    let has_bonus = bonus.as_constant() != Some(0) && !weapon.flat;
    let less_whole = || without(&whole, &terms(bonus)).map(|own| (own, Share::Whole));
    let less_half = || halves(bonus).find_map(|half| without(&whole, &[half])).map(|own| (own, Share::Half));
    let (own, share) = has_bonus.then(|| less_whole().or_else(less_half)).flatten().unwrap_or_else(|| {
        // A second kind of die is somebody's bonus, though not the one that was expected.
        let is_complete = weapon.flat || terms(&whole).iter().filter(|term| term.contains('d')).count() > 1;
        (whole.clone(), if is_complete { Share::None } else { Share::Unsaid })
    });
    Some((own, whole, share))
}

/// The share of the bonus that the rules add to a weapon.
pub fn share_given(arms: &Arms, is_missile: bool, rules: &Rules) -> Option<Share> {
    let thrown = rules.combat.missiles.thrown_bonus.as_ref().filter(|_| arms.thrown);
    match thrown {
        _ if arms.further_bonuses > 0 => None,
        _ if !is_missile || arms.drawn => Some(Share::Whole),
        Some(part) => (1..=12).all(|it| part.given(&[ratio(it)]) == (it + 1) / 2).then_some(Share::Half),
        None => Some(Share::None),
    }
}
