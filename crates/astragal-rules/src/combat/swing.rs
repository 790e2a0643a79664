//! What every blow has once its chances are known, however it is settled: its damage, and what that must get past.

use astragal_dice::Dice;
use astragal_dice::chance::{Ask, Chance, Log};

use super::kit::{Kit, Wield};
use super::{Arena, Arms, Share};
use crate::amount::{MOST, bounded};
use crate::checks::Throw;
use crate::formula::ratio;
use crate::wounds::Site;
use crate::{Name, Note, Seen, seen};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Guard {
    Parry(u8),
    Dodge,
}

/// All that a blow's rolls depend on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Swing {
    pub by: Kit,
    pub at: Kit,
    pub weapon: u8,
    pub guard: Option<Guard>,
    /// The chances to hit, and to defend.
    pub chances: [i32; 2],
    /// The chance to hit were there no crowd in the way, if there is one.
    pub clear: Option<i32>,
    /// A missile's band of range.
    pub band: Option<u8>,
    /// Steps up the weapon's size, and up the damage bonus.
    pub impetus: [u8; 2],
    /// The weapon is set against the foe's charge.
    pub set: bool,
    /// Whichever of them charges does so on a mount.
    pub mounted: bool,
    /// The foe is too laden, or too helpless, to be missed.
    pub sure: bool,
    /// What the foe's cover stops, and a bit for each of their locations that it leaves open.
    pub cover: (i32, u64),
}

impl Swing {
    /// A blow that simply lands.
    pub fn unopposed(by: Kit, at: Kit, weapon: u8) -> Self {
        Self {
            by,
            at,
            weapon,
            guard: None,
            chances: [0; 2],
            clear: None,
            band: None,
            impetus: [0; 2],
            set: false,
            mounted: false,
            sure: false,
            cover: (0, 0),
        }
    }

    /// The level that an attack counts as.
    pub fn counts_as(&self, arena: &Arena, level: Name, log: &mut impl Log<Note>) -> Name {
        if !self.sure || arena.rules.checks.levels[level].succeeds {
            return level;
        }
        log.note(|| routine(seen!("{} cannot be missed.", self.who(arena)[1])));
        arena.rules.checks.plain(true)
    }

    /// What is left of some damage once it is through any cover.
    pub fn past_cover(&self, arena: &Arena, site: Site, damage: i32, log: &mut impl Log<Note>) -> i32 {
        let (points, open) = self.cover;
        if points == 0 || damage == 0 || open & arena.site_bit(self.at.seat, site) != 0 {
            return damage;
        }
        log.note(|| routine((format!("Cover stops {}.", points.min(damage)), seen!("It strikes their cover."))));
        (damage - points).max(0)
    }

    pub fn arms<'a>(&self, arena: &'a Arena) -> &'a Arms {
        arena.arms(self.by.seat, self.weapon).1
    }

    pub fn wield(&self) -> &Wield {
        &self.by.wields[usize::from(self.weapon)]
    }

    /// The weapon's own dice, as any spell has left them.
    pub fn dice<'a>(&'a self, arena: &'a Arena) -> &'a Dice {
        self.wield().edge.dice.as_ref().unwrap_or(&arena.arms(self.by.seat, self.weapon).0.dice)
    }

    /// The skill that one of the two rolls.
    pub fn skill_of(&self, arena: &Arena, seat: usize) -> Name {
        match self.guard {
            _ if seat == self.by.seat => arena.arms(seat, self.weapon).0.skill,
            Some(Guard::Parry(item)) => arena.arms(seat, item).0.skill,
            _ => arena.fighters[seat].dodge,
        }
    }

    pub fn who(&self, arena: &Arena) -> [&'static str; 2] {
        [&self.by, &self.at].map(|kit| arena.fighters[kit.seat].name.as_str())
    }

    pub fn attack_in_words(&self, arena: &Arena, chance: i32, throw: Throw, level: Name) -> (String, Seen) {
        let ([who, foe], weapon) = (self.who(arena), arena.arms(self.by.seat, self.weapon).0.name);
        let deed = seen!("{} attacks {} with the {}", who, foe, weapon);
        (format!("{deed} ({chance}): {throw}: {level}."), seen!("{}: {}.", deed, level))
    }

    pub fn defence_in_words(&self, arena: &Arena, chance: i32, throw: Throw, level: Name) -> (String, Seen) {
        let deed = seen!("{} {}", self.who(arena)[1], self.guard_in_words(arena));
        (format!("{deed} ({chance}): {throw}: {level}."), seen!("{}: {}.", deed, level))
    }

    /// "parries with the kite shield"
    fn guard_in_words(&self, arena: &Arena) -> Seen {
        match self.guard {
            Some(Guard::Parry(item)) => seen!("parries with the {}", arena.arms(self.at.seat, item).0.name),
            _ if arena.fighters[self.at.seat].tumbles => seen!("tries {}", arena.fighters[self.at.seat].dodge),
            _ => seen!("tries to {}", Name::new(&arena.fighters[self.at.seat].dodge.as_str().to_lowercase())),
        }
    }

    /// Adds the damage bonus and any magic to what the weapon's own dice came to, and logs the sum.
    pub fn add_bonuses(
        &self,
        arena: &Arena,
        (own, rolled): (i32, &Dice),
        chance: &mut impl Chance,
        log: &mut impl Log<Note>,
    ) -> i32 {
        let ([who, _], missiles) = (self.who(arena), &arena.combat().missiles);
        let stepped =
            (self.impetus[1] > 0).then(|| self.by.look(arena, |me| me.damage_bonus_stepped(self.impetus[1].into())));
        let steed = arena.fighters[if self.set { self.at.seat } else { self.by.seat }].steed.as_ref();
        let lent =
            steed.filter(|_| self.mounted).and_then(|it| Some((it.name, &it.bonus.as_ref()?[usize::from(!self.set)])));
        let lent = lent.into_iter().chain(self.set.then(|| (arena.name(self.at.seat), &self.at.bonus)));
        let own_bonus = stepped.as_ref().unwrap_or(&self.by.bonus);
        let lent = lent.max_by_key(|(_, dice)| dice.max()).filter(|(_, dice)| dice.max() > own_bonus.max());
        let (dice, held) = (lent.map_or(own_bonus, |(_, dice)| dice), arena.arms(self.by.seat, self.weapon).0);
        let mut roll = |purpose: &str, dice| bounded(chance.roll(Ask { who, purpose: &purpose }, dice));
        let bonus = match held.share(self.band.is_some(), arena.combat()) {
            Share::Times(times) => {
                (0..times).map(|_| roll("damage bonus", dice)).fold(0, i32::saturating_add).min(MOST)
            }
            Share::Thrown(thrown) => thrown.given(&[ratio(roll("damage bonus", dice))]),
        };
        let magic = self.wield().edge.damage.as_ref().map_or(0, |dice| roll("magical damage", dice));
        let whole = (own + bonus + magic).max(0);
        let spent = self.band.and_then(|band| missiles.bands[usize::from(band)].damage.as_ref());
        let flung = held.flung.then(|| arena.traits(self.by.seat).find_map(|it| it.throws.as_ref())).flatten();
        let cuts = flung.map(|fling| &fling.damage).into_iter().chain(spent);
        let damage = cuts.fold(whole, |damage, cut| cut.given(&[ratio(damage)]));
        log.note(|| {
            let whose = lent.map_or("bonus".to_owned(), |(name, dice)| format!("bonus ({name}'s {dice})"));
            let added = [(bonus, whose.as_str()), (magic, "magic")].into_iter().filter(|(points, _)| *points != 0);
            let added: String = added.map(|(points, why)| format!(" {points:+} {why}")).collect();
            let far = if damage == whole { String::new() } else { format!(", {damage} at this range") };
            routine(format!(
                "Damage: {own} ({rolled}){added}{}{far}.",
                if added.is_empty() { String::new() } else { format!(" = {whole}") }
            ))
        });
        damage
    }

    pub fn roll_site(&self, arena: &Arena, chance: &mut impl Chance) -> Site {
        self.at.act(arena, chance, |actor| actor.roll_location_for(self.band.is_some()))
    }

    /// What the armour at a site stops: worn with any magic, and natural.
    pub fn armour(&self, arena: &Arena, site: Site, chance: &mut impl Chance) -> [i32; 2] {
        self.at.act(arena, chance, |actor| {
            let worn = actor.worn_armour(site) + actor.figure().added_armour() + actor.figure().protection();
            [worn, actor.figure().natural_armour(site)]
        })
    }

    /// Whether damage gets past a spell that resists it.
    pub fn overcomes_ward(
        &self,
        arena: &Arena,
        damage: i32,
        chance: &mut impl Chance,
        log: &mut impl Log<Note>,
    ) -> bool {
        let (ward, checks) = (self.at.edge.resists_damage, &arena.rules.checks);
        ward == 0 || damage == 0 || {
            let (odds, ask) =
                (checks.overcomes(damage, ward), Ask { who: self.who(arena)[0], purpose: &"damage against a spell" });
            let roll = checks.attempt(chance, ask, odds, self.by.handicap.lifted());
            log.note(|| routine(format!("Damage {damage} against a spell of {ward} ({odds}%): {roll}.")));
            roll.made
        }
    }
}

pub(super) fn routine(text: impl Into<Note>) -> Note {
    Note { routine: true, ..text.into() }
}
