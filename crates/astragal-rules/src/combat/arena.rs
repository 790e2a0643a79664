//! What a fight reads and never changes: who is in it, and with what.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::riding::Steed;
use super::tactics::Habit;
use super::traits::Chill;
use super::weapon::Weapon;
use super::{Arms, Combat, Order, Tactics, Trait};
use crate::calendar::Time;
use crate::name::{find, listed};
use crate::wounds::{Part, Site};
use crate::{Blind, Condition, Figure, Name, Profile, Result, Routine, Rules, Setting, ensure};

pub const MOST_FIGHTERS: usize = 250;

/// Someone who is to be in a fight.
pub struct Entrant {
    /// What the campaign knows them by.
    pub id: u32,
    pub side: usize,
    pub profile: Arc<Profile>,
    pub routine: Routine,
}

pub struct Arena {
    pub(super) rules: Arc<Rules>,
    pub(super) fighters: Vec<Fighter>,
    /// Each side's seats.
    pub(super) lines: [Vec<usize>; 2],
    /// The clock stands here for the whole fight, and timers come toward it.
    pub(super) now: Time,
    /// Today's, if it is known.
    pub temperature: Option<i32>,
    /// Nothing follows the fight, so what only later care or experience would read can be left out.
    pub(super) last: bool,
    /// It is played to the end, so nobody asks after any one blow.
    pub(super) to_the_end: bool,
    /// Someone in it rides or flies, and so may be brought down by what befalls them or another.
    pub(super) is_tangled: bool,
    /// Tells this arena's values from another's in the tables of one set of dice.
    pub(super) serial: u32,
}

pub(super) struct Fighter {
    pub id: u32,
    pub name: Name,
    pub side: usize,
    /// Their place in their side's line.
    pub file: usize,
    profile: Arc<Profile>,
    routine: Routine,
    pub tactics: Tactics,
    pub weapons: Vec<Weapon>,
    /// They have a missile weapon.
    pub shoots: bool,
    /// Their weapon that is breathed.
    pub breath: Option<u8>,
    /// The skill that they dodge with.
    pub dodge: Name,
    /// That is one which leaves them on their feet.
    pub tumbles: bool,
    pub steed: Option<Steed>,
    /// The seats of those whose steed they are.
    pub riders: Vec<usize>,
    /// Their tactics would have them leap, and tend the fallen, and they can.
    pub leaps: bool,
    pub tends: bool,
    /// They know a spell, and spells have ranks of their own.
    pub times_spells: bool,
}

impl Fighter {
    fn new(Entrant { id, side, profile, routine }: Entrant, file: usize, rules: &Rules, now: Time) -> Result<Self> {
        let (sheet, combat, blind) = (&profile.sheet, &rules.combat, Blind::default());
        let setting = Setting { rules, profile: &profile, routine: &routine, sky: None, now, blind: &blind };
        let me = Figure { setting: &setting, condition: &Condition::default() };
        let tactics = Tactics::new(combat, &[&rules.characters.species[sheet.species].tactics, &sheet.tactics])?;
        let weapons = Weapon::all_of(&profile, rules);
        let dodge = rules.traits(sheet).find_map(|it| it.dodges_with).unwrap_or(combat.dodge).0;
        let tumbling = combat.special.as_ref().and_then(|it| it.tumbling.as_ref()).map(|it| it.skill.0);
        let tumbling = tumbling.filter(|skill| me.may_try(*skill) && me.learnt(*skill) >= me.learnt(dodge));
        let leaps = tactics.leaps == Habit::Always || (tactics.leaps == Habit::Best && me.has_trait(|it| it.pounces));
        Ok(Self {
            id,
            name: sheet.name,
            side,
            file,
            shoots: weapons.iter().any(|weapon| weapon.is_ordinary() && !weapon.arms.ranges.is_empty()),
            breath: weapons.iter().position(|weapon| weapon.arms.breathed).map(|at| at as u8),
            dodge: tumbling.unwrap_or(dodge),
            tumbles: tumbling.is_some(),
            steed: None,
            riders: Vec::new(),
            leaps: leaps && combat.special.as_ref().is_some_and(|it| it.leap.is_some()),
            tends: tactics.aids && me.can_tend(),
            times_spells: combat.turns.spells.is_some() && rules.magic.spells.names().any(|it| me.castable(it) > 0),
            tactics,
            weapons,
            profile,
            routine,
        })
    }

    /// Positions among the pack's.
    pub fn traits(&self) -> &[usize] {
        &self.profile.traits
    }
}

impl Arena {
    /// `entrants` are in the order of their ids.
    pub fn new(rules: Arc<Rules>, entrants: Vec<Entrant>, now: Time) -> Result<Self> {
        static SERIALS: AtomicU32 = AtomicU32::new(0);
        ensure!(entrants.len() <= MOST_FIGHTERS, "a fight may have at most {MOST_FIGHTERS} fighters");
        let (mut lines, mut fighters) = ([Vec::new(), Vec::new()], Vec::new());
        for entrant in entrants {
            let line: &mut Vec<_> = &mut lines[entrant.side];
            line.push(fighters.len());
            fighters.push(Fighter::new(entrant, line.len() - 1, &rules, now)?);
        }
        let mut arena = Self {
            rules,
            fighters,
            lines,
            now,
            temperature: None,
            last: false,
            to_the_end: false,
            is_tangled: false,
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
        };
        arena.is_tangled = (0..arena.fighters.len()).any(|seat| arena.flies(seat));
        for (seat, fighter) in arena.fighters.iter().enumerate() {
            ensure!(
                !arena.traits(seat).any(|it| it.bodiless),
                "{} has no body for a weapon to touch, and can be met only with magic",
                fighter.name
            );
            fighter.tactics.weapon.map(|weapon| arena.weapon(seat, weapon.as_str())).transpose()?;
            fighter
                .tactics
                .spells
                .iter()
                .flatten()
                .try_for_each(|spell| arena.rules.magic.fit_for_tactics(spell.as_str()).map(drop))?;
        }
        Ok(arena)
    }

    /// Says that nothing will follow `order` here.
    pub fn end_with(&mut self, order: &Order) {
        (self.last, self.to_the_end) = (true, matches!(order, Order::Auto));
    }

    /// Whether the fight has any hope of being solved quickly: each location of each fighter multiplies its states.
    pub fn is_simple(&self) -> bool {
        self.fighters.len() <= 4
            && self.fighters.iter().all(|fighter| fighter.profile.locations(&self.rules).len() <= 1)
    }

    /// Whether anyone can fumble: each thing that may come of that multiplies its states too.
    pub fn has_mishaps(&self) -> bool {
        let fumbles = self.combat().matrix.as_ref().and_then(|matrix| matrix.fumbles.as_ref());
        fumbles.is_some_and(|fumbles| self.rules.checks.can_befall(fumbles.level.0))
    }

    pub fn has_missiles(&self) -> bool {
        self.fighters.iter().any(|fighter| fighter.shoots)
    }

    pub fn name(&self, seat: usize) -> Name {
        self.fighters[seat].name
    }

    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.fighters.iter().map(|fighter| fighter.id)
    }

    /// Someone's position among the fighters.
    pub fn seat(&self, id: u32) -> Option<usize> {
        self.ids().position(|other| other == id)
    }

    /// Finds one of a fighter's weapons.
    pub fn weapon(&self, seat: usize, typed: &str) -> Result<u8> {
        let fighter = &self.fighters[seat];
        let typed = self
            .rules
            .gear
            .spelt(typed)
            .filter(|name| fighter.weapons.iter().any(|it| it.name == *name))
            .map_or(typed, |name| name.as_str());
        find(
            &format!("weapon of {}'s", fighter.name),
            typed,
            fighter.weapons.iter().map(|weapon| weapon.name.as_str()).zip(0..),
        )
    }

    /// Each fighter's name and tactics.
    pub fn tactics(&self) -> impl Iterator<Item = (Name, String)> {
        self.fighters.iter().enumerate().map(|(seat, fighter)| {
            let staples = self.staples(seat);
            let first = if staples.is_empty() {
                String::new()
            } else {
                format!(", casts {} while no foe is in reach", listed(staples))
            };
            let (tactics, combat) = (&fighter.tactics, self.combat());
            let habits = [
                (fighter.leaps, "leaps"),
                (tactics.charges != Habit::Never && combat.movement.charge.is_some(), "charges"),
                (tactics.aims == Habit::Best && combat.missiles.aiming > 0 && fighter.shoots, "aims when it pays"),
                (
                    tactics.aims == Habit::Always && combat.missiles.aiming > 0 && fighter.shoots,
                    "aims when there is time",
                ),
                (fighter.tends && self.lines[fighter.side].len() > 1, "tends the fallen when free"),
            ];
            let habits: String =
                habits.iter().filter(|(holds, _)| *holds).map(|(_, habit)| format!(", {habit}")).collect();
            (fighter.name, tactics.in_words() + &habits + &first)
        })
    }

    pub(super) fn combat(&self) -> &Combat {
        &self.rules.combat
    }

    pub(super) fn arms(&self, seat: usize, weapon: u8) -> (&Weapon, &Arms) {
        let weapon = &self.fighters[seat].weapons[usize::from(weapon)];
        (weapon, &weapon.arms)
    }

    /// Whether a weapon is no more than a fist or a foot.
    pub(super) fn is_bare(&self, seat: usize, weapon: u8) -> bool {
        let (held, arms) = self.arms(seat, weapon);
        arms.natural && held.non_lethal
    }

    /// Whether they have a weapon that could be dropped.
    pub(super) fn is_armed(&self, seat: usize) -> bool {
        self.fighters[seat].weapons.iter().any(|weapon| !weapon.is_shield && !weapon.stowed && !weapon.arms.natural)
    }

    pub(super) fn traits(&self, seat: usize) -> impl Iterator<Item = &Trait> {
        self.traits_at(self.fighters[seat].traits())
    }

    pub(super) fn traits_at<'a>(&'a self, positions: &'a [usize]) -> impl Iterator<Item = &'a Trait> {
        positions.iter().map(|position| self.combat().traits.nth(*position).1)
    }

    /// What the cold does to them.
    pub(super) fn chill(&self, seat: usize) -> Option<&Chill> {
        let temperature = self.temperature?;
        self.traits(seat).flat_map(|it| &it.chills).find(|chill| temperature < chill.under)
    }

    pub(super) fn has_many_legs(&self, seat: usize) -> bool {
        self.look(seat, &Condition::default(), |me| me.has_many_legs())
    }

    pub(super) fn part(&self, seat: usize, location: Name) -> &Part {
        &self.rules.wounds.parts[self.fighters[seat].profile.locations(&self.rules)[location].part.0]
    }

    /// How many kinds of armour they have, of worn and natural.
    pub(super) fn layers(&self, seat: usize) -> usize {
        let profile = &self.fighters[seat].profile;
        usize::from(!profile.worn.is_empty()) + usize::from(profile.sheet.has_hide(&self.rules))
    }

    /// A bit for the site's place among their locations; none for a site that is no location.
    pub(super) fn site_bit(&self, seat: usize, site: Site) -> u64 {
        let Site::At(location) = site else { return 0 };
        let place = self.fighters[seat].profile.locations(&self.rules).position(location);
        place.and_then(|place| 1_u64.checked_shl(place as u32)).unwrap_or(0)
    }

    /// Whether a location is at a site or next to it.
    pub(super) fn adjoins(&self, seat: usize, site: Site, other: Name) -> bool {
        let (Site::At(location), body) = (site, self.fighters[seat].profile.locations(&self.rules)) else {
            return false;
        };
        location == other || body[location].joins.contains(&other) || body[other].joins.contains(&location)
    }

    /// A warding shield covers so many locations, counting back from the last but one: the shield arm, the trunk and the legs,
    /// and then the rest.
    pub(super) fn wards(&self, seat: usize, (shield, times): (u8, u8), site: Site) -> bool {
        let body = self.fighters[seat].profile.locations(&self.rules);
        let is_first = |(at, (name, _)): &(usize, (Name, _))| *at == 1 || (*at > 0 && !self.part(seat, *name).holds);
        let all = body.iter().rev().enumerate();
        let covered = all.clone().filter(is_first).chain(all.filter(|it| !is_first(it)));
        covered
            .take(self.arms(seat, shield).1.wards.saturating_mul(times).into())
            .any(|(_, (location, _))| site == Site::At(location))
    }

    pub(super) fn setting<'a>(&'a self, seat: usize, blind: &'a Blind) -> Setting<'a> {
        let Fighter { profile, routine, .. } = &self.fighters[seat];
        Setting { rules: &self.rules, profile, routine, sky: None, now: self.now, blind }
    }

    pub(super) fn look<T>(&self, seat: usize, condition: &Condition, look: impl FnOnce(Figure) -> T) -> T {
        look(Figure { setting: &self.setting(seat, &Blind::default()), condition })
    }
}
