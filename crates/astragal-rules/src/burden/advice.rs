//! What to put down to be a step lighter.

use std::cmp::Reverse;

use super::Burden;
use crate::{Figure, Name, Sheet};

/// The most things that are thought of, which bounds the work for a hoard.
const MOST_TRIED: usize = 80;
const MOST_WAYS: usize = 3;

/// Ways to a lighter step, of which any one will do.
pub struct Relief {
    pub step: Name,
    /// Each is some things to put down together, in words: "2 water".
    pub ways: Vec<Vec<String>>,
}

/// Something that can be put down: a line of gear, or the coins of one kind.
#[derive(Clone, Copy)]
struct Lot {
    name: Name,
    count: i64,
    coins: bool,
    /// Armour that they have on, which is the last thing to go.
    worn: bool,
}

impl Lot {
    fn taken_from(self, mut sheet: Sheet) -> Sheet {
        match sheet.purse.get(self.name).filter(|_| self.coins) {
            Some(had) => sheet.purse.insert(self.name, had - self.count),
            None => sheet.keep(self.name, sheet.count(self.name) - self.count as u32),
        }
        sheet
    }

    fn words(self) -> String {
        match self {
            Self { name, count, coins: true, .. } => format!("{count} {name} in coin"),
            Self { name, count: 1, .. } => name.to_string(),
            Self { name, count, .. } => format!("{count} {name}"),
        }
    }
}

impl Figure<'_> {
    /// There is none at the lightest step. It has no ways where nothing that they could drop would do.
    pub fn relief(self) -> Option<Relief> {
        let (sheet, now) = (&self.profile.sheet, self.burden());
        let step = self.rules.load.steps.nth(now.step.checked_sub(1)?).0;
        let without = |lot: Lot, sheet: &Sheet| self.burden_of(&lot.taken_from(sheet.clone()));
        let heft = |burden: Burden| (burden.weight.load, burden.weight.total);
        // The least of a lot that does it, if the whole of it would.
        let enough = |lot: Lot, sheet: &Sheet| {
            let does = |count| without(Lot { count, ..lot }, sheet).step < now.step;
            let (mut short, mut count) = (0, Some(lot.count).filter(|all| does(*all))?);
            while count - short > 1 {
                let half = short.midpoint(count);
                *if does(half) { &mut count } else { &mut short } = half;
            }
            Some(Lot { count, ..lot })
        };

        let gear = sheet.gear.iter().filter(|thing| self.rules.load.contents(thing, None, &sheet.gear).is_empty()).map(
            |thing| {
                let worn = self.rules.gear.is_worn(thing, self.profile.body);
                Lot { name: thing.name, count: thing.count.into(), coins: false, worn }
            },
        );
        let coins = sheet.purse.iter().map(|(name, count)| Lot { name, count: *count, coins: true, worn: false });
        let mut lots: Vec<_> = coins.chain(gear).take(MOST_TRIED).collect();
        let mut singles: Vec<_> = lots.iter().filter_map(|lot| enough(*lot, sheet)).collect();
        if !singles.is_empty() {
            singles.sort_by_cached_key(|lot| (lot.worn, Reverse(heft(without(*lot, sheet)))));
            return Some(Relief { step, ways: singles.iter().take(MOST_WAYS).map(|lot| vec![lot.words()]).collect() });
        }

        // Everything goes, and then whatever they can keep comes back: their armour first, and the lightest next.
        lots.sort_by_cached_key(|lot| (!lot.worn, Reverse(heft(without(*lot, sheet)))));
        let bare = |gone: &[Lot]| gone.iter().fold(sheet.clone(), |sheet, lot| lot.taken_from(sheet));
        if self.burden_of(&bare(&lots)).step >= now.step {
            return Some(Relief { step, ways: Vec::new() });
        }
        let mut way = Vec::new();
        for (at, lot) in lots.iter().enumerate() {
            let with_it = bare(&[&way, &lots[at + 1..]].concat());
            if self.burden_of(&with_it).step >= now.step {
                way.extend(enough(*lot, &with_it));
            }
        }
        Some(Relief { step, ways: vec![way.into_iter().rev().map(Lot::words).collect()] })
    }
}
