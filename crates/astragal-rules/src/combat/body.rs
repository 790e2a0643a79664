//! A fighter's condition as a value that is cheap to copy, hash and ask about.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log, Silent, SubRule};
use rustc_hash::FxBuildHasher;

use super::{Arena, MOST_ROUNDS};
use crate::amount::bounded;
use crate::calendar::{NEVER, Time};
use crate::checks::Handicap;
use crate::clock::Due;
use crate::condition::Mark;
use crate::formula::ratio;
use crate::magic::{Edge, Ready};
use crate::wounds::Site;
use crate::{Actor, Blind, Condition, Figure, Name, Note, Status};

/// One fighter's condition in one arena, with what has been worked out from it. Only the condition is compared.
pub(super) struct Shared<T>(Rc<Facts<T>>);

pub(super) struct Facts<T> {
    hash: u64,
    serial: u32,
    pub seat: usize,
    pub condition: Condition,
    facts: T,
}

impl<T> Shared<T> {
    fn new(arena: &Arena, seat: usize, condition: Condition, facts: T) -> Self {
        let hash = FxBuildHasher.hash_one((seat, &condition));
        Self(Rc::new(Facts { hash, serial: arena.serial, seat, condition, facts }))
    }

    pub fn look<R>(&self, arena: &Arena, look: impl FnOnce(Figure) -> R) -> R {
        arena.look(self.seat, &self.condition, look)
    }

    /// Runs a rule that rolls for them and changes nothing.
    pub fn act<C: Chance, R>(&self, arena: &Arena, chance: &mut C, rule: impl FnOnce(&mut Actor<C, Silent>) -> R) -> R {
        let (blind, mut condition) = (Blind::default(), self.condition.clone());
        rule(&mut Actor {
            setting: arena.setting(self.seat, &blind),
            condition: &mut condition,
            chance,
            log: &mut Silent,
        })
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        let label = |it: &Self| (it.0.hash, it.0.serial, it.seat);
        Rc::ptr_eq(&self.0, &other.0) || (label(self) == label(other) && self.condition == other.condition)
    }
}

impl<T> Eq for Shared<T> {}

impl<T> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.hash);
    }
}

impl<T> std::ops::Deref for Shared<T> {
    type Target = Facts<T>;

    fn deref(&self) -> &Facts<T> {
        &self.0
    }
}

impl<T> std::ops::Deref for Facts<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.facts
    }
}

/// The part of a condition that bears on rolls and armour. It leaves out the wounds, so it seldom changes.
pub(super) type Kit = Shared<Prowess>;

pub(super) struct Prowess {
    pub handicap: Handicap,
    pub bonus: Dice,
    pub dodge: i32,
    /// `None` where there is no limit.
    pub actions: Option<u8>,
    pub movement: i32,
    /// For each of their weapons.
    pub wields: Vec<Wield>,
    /// Their weapons, the one that they would soonest use first.
    pub preferred: Vec<u8>,
    /// What holds whatever the weapon.
    pub edge: Edge,
    pub has_effects: bool,
    pub overloaded: bool,
    pub ignores_pain: bool,
    pub regenerates: i32,
    /// The spells that their tactics would cast, and that they now can.
    pub spells: Vec<Ready>,
}

pub(super) struct Wield {
    /// Added to the skill, before any grade.
    pub added: i32,
    pub chance: i32,
    pub edge: Edge,
    /// What it has lost to wear.
    pub wear: i32,
    pub broken: bool,
    /// When they act with it, the sooner the lower; and what breaks a tie, the sooner the higher.
    pub rank: (i32, i32),
    /// How much harm it promises, for choosing between weapons.
    promise: i64,
}

pub(super) type Body = Shared<Form>;

pub(super) struct Form {
    pub kit: Kit,
    pub up: bool,
    pub lame: bool,
    /// How many arms they have lost the use of.
    pub lost_arms: usize,
    /// Their weapon arm, which is the first, is among them.
    pub lost_grip: bool,
    /// All their damage, wherever it is, and what that leaves of their hit points as a percentage.
    pub damage: i32,
    pub health: i32,
    /// The rounds until something falls due, if anything will within a fight.
    pub due_in: Option<u16>,
}

impl Kit {
    fn of(arena: &Arena, seat: usize, whole: &Condition, old: Option<&Self>, chance: &mut impl Chance) -> Self {
        let mut condition =
            Condition { fatigue: whole.fatigue.clone(), marks: whole.marks.clone(), ..Condition::default() };
        condition.marks.retain(|(mark, _)| !matches!(mark, Mark::Useless(_) | Mark::Growth(_) | Mark::Used(_)));
        for timer in whole.timers.iter().filter(|timer| matches!(timer.due, Due::Expire(_) | Due::Magic(_))) {
            condition.schedule(NEVER, timer.due);
        }
        match old.filter(|old| old.condition == condition) {
            Some(old) => old.clone(),
            None => chance.tabulated::<Equip>(arena, (arena.serial, seat, condition), "", &mut Silent),
        }
    }
}

/// Works out a kit. It rolls nothing, and is a sub-rule only so that a forecast does it once.
struct Equip;

impl SubRule for Equip {
    type Rules = Arena;
    type Key = (u32, usize, Condition);
    type Outcome = Kit;
    type Note = Note;

    fn run(
        arena: &Arena,
        (_, seat, condition): &Self::Key,
        _: &str,
        _: &mut impl Chance,
        _: &mut impl Log<Note>,
    ) -> Kit {
        let prowess = arena.look(*seat, condition, |me| Prowess::new(me, arena, *seat));
        Kit::new(arena, *seat, condition.clone(), prowess)
    }
}

impl Prowess {
    fn new(me: Figure, arena: &Arena, seat: usize) -> Self {
        let (combat, level) = (arena.combat(), me.fatigue().1);
        let points =
            combat.turns.action_points.map(|name| me.attribute(name.0)).or(combat.turns.actions.map(i32::from));
        let movement = me.attribute(combat.movement.attribute.0);
        let edge = me.edge(arena.fighters[seat].dodge, &Dice::constant(0), false);
        let fighter = &arena.fighters[seat];
        let mut preferred: Vec<_> = (0..fighter.weapons.len() as u8).collect();
        let wields: Vec<_> = preferred.iter().map(|weapon| Wield::new(me, arena, seat, *weapon)).collect();
        preferred.retain(|weapon| arena.arms(seat, *weapon).0.is_ordinary());
        preferred.sort_by_key(|weapon| {
            let held = arena.arms(seat, *weapon).0;
            let named = fighter.tactics.weapon.is_some_and(|name| name.is(held.name.as_str()));
            (!named, held.is_shield, arena.is_bare(seat, *weapon), -wields[usize::from(*weapon)].promise)
        });
        let weapons = preferred.iter().map(|weapon| arena.arms(seat, *weapon)).map(|(held, arms)| (held.name, arms));
        let chill = arena.chill(seat);
        let points = if chill.is_some_and(|chill| chill.helpless) {
            Some(0)
        } else {
            points.map(|points| points + level.action_points + chill.map_or(0, |chill| chill.actions))
        };
        Self {
            spells: me.ready_spells(fighter.tactics.spells.as_deref(), weapons),
            handicap: me.handicap(),
            bonus: me.damage_bonus(),
            dodge: me.skill(fighter.dodge) * (100 + edge.dodge_percent).max(0) / 100,
            actions: points.map(|points| points.clamp(0, 100) as u8),
            movement: level.movement.as_ref().map_or(movement, |tired| tired.given(&[ratio(movement)])).max(0),
            wields,
            preferred,
            edge,
            has_effects: !me.condition.timers.is_empty(),
            overloaded: me.is_overloaded(),
            ignores_pain: me.has_trait(|it| it.ignores_pain),
            regenerates: arena.traits(seat).map(|it| it.regenerates).sum(),
        }
    }
}

impl Wield {
    fn new(me: Figure, arena: &Arena, seat: usize, weapon: u8) -> Self {
        let ((weapon, arms), combat) = (arena.arms(seat, weapon), arena.combat());
        let edge = me.edge(weapon.name, &weapon.dice, !arms.ranges.is_empty());
        let stated = arms.needs.iter().filter(|(name, _)| me.profile.sheet.characteristics.get(*name).is_some());
        let lacking: i32 = stated.map(|(name, needed)| (needed - me.score(name)).max(0)).sum();
        let riding = combat.riding.filter(|_| me.routine.mounted && !me.has_trait(|it| it.rides));
        let capped = riding.map_or(0, |riding| (me.learnt(riding.0) - me.learnt(weapon.skill)).min(0));
        let added = lacking * combat.too_weak + capped;
        let chance = me.skill_at(weapon.skill, added, me.rules.checks.standard());

        let turns = &combat.turns;
        let bonus = turns.bonus.map_or(0, |name| me.attribute(name.0))
            + me.fatigue().1.initiative
            + arena.chill(seat).map_or(0, |chill| chill.initiative);
        let armour = me.profile.worn.iter().map(|piece| bounded(piece.points.max())).max().unwrap_or(0);
        let given = [bonus, arms.rank, (!arms.ranges.is_empty()).into(), chance, armour].map(ratio);
        let printed = weapon.make.strikes_at.filter(|_| turns.lowest_first);
        let wear = me.corrosion(weapon.name, Site::General);
        let dice = edge.dice.as_ref().unwrap_or(&weapon.dice);
        Self {
            rank: (printed.unwrap_or_else(|| turns.rank.of(me, &given)) * turns.sense(), turns.tie.of(me, &given)),
            promise: i64::from(chance.clamp(1, 100)) * (dice.min() + dice.max()).max(1),
            broken: wear >= arms.lasts() && !arms.natural,
            added,
            chance,
            edge,
            wear,
        }
    }
}

impl Arena {
    /// Someone's weapons as they would choose them when fresh, with those for close work first.
    pub fn favourites(&self, seat: usize) -> Vec<Name> {
        let mut weapons = self.look(seat, &Condition::default(), |me| Prowess::new(me, self, seat)).preferred;
        weapons.sort_by_key(|weapon| {
            let arms = self.arms(seat, *weapon).1;
            (arms.natural, !arms.ranges.is_empty())
        });
        weapons.into_iter().map(|weapon| self.arms(seat, weapon).0.name).collect()
    }

    /// The spells that someone who names none would cast when fresh.
    pub(super) fn staples(&self, seat: usize) -> Vec<Name> {
        let ready = self.look(seat, &Condition::default(), |me| Prowess::new(me, self, seat)).spells;
        let unnamed = ready.iter().filter(|_| self.fighters[seat].tactics.spells.is_none());
        unnamed.map(|spell| spell.casting.aim.spell).collect()
    }

    /// Timers further off than any fight can last are left on the campaign's clock.
    pub(super) fn is_near(&self, at: Time) -> bool {
        at - self.now <= (MOST_ROUNDS + 1) * self.rules.units.round
    }
}

impl Body {
    pub fn of(
        arena: &Arena,
        seat: usize,
        mut condition: Condition,
        old: Option<&Kit>,
        chance: &mut impl Chance,
    ) -> Self {
        if arena.last {
            condition.cuts.clear();
        }
        let form = arena.look(seat, &condition, |me| {
            let damage = me.condition.wounds.iter().map(|wound| wound.damage).chain(me.condition.wasted).sum::<i32>();
            let due = me.next_due().map(|timer| timer.at).filter(|at| arena.is_near(*at));
            let lost_arms = || me.useless().filter(|location| me.part(*location).holds);
            Form {
                kit: Kit::of(arena, seat, me.condition, old, chance),
                up: me.status() == Status::Up,
                lame: me.is_lame(),
                lost_arms: lost_arms().count(),
                lost_grip: lost_arms()
                    .any(|arm| me.body().names().find(|location| me.part(*location).holds) == Some(arm)),
                health: if damage > 0 {
                    100 - (100 * i64::from(damage) / i64::from(me.max_hp().max(1))) as i32
                } else {
                    100
                },
                due_in: due.map(|at| ((at - arena.now).max(1) as u64).div_ceil(me.rules.units.round as u64) as u16),
                damage,
            }
        });
        Self::new(arena, seat, condition, form)
    }
}

/// Makes a body of a condition; a sub-rule for the same reason as [`Equip`].
pub(super) struct Enter;

impl SubRule for Enter {
    type Rules = Arena;
    type Key = (u32, usize, Condition);
    type Outcome = Body;
    type Note = Note;

    fn run(
        arena: &Arena,
        (_, seat, condition): &Self::Key,
        _: &str,
        chance: &mut impl Chance,
        _: &mut impl Log<Note>,
    ) -> Body {
        Body::of(arena, *seat, condition.clone(), None, chance)
    }
}
