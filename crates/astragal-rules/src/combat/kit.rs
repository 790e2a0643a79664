//! What a fighter can do as they now are, worked out once for as long as that holds.

use std::cell::RefCell;

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log, Silent, SubRule};
use rustc_hash::FxHashMap;

use super::body::Shared;
use super::weapon::Weapon;
use super::{Arena, MOST_ROUNDS};
use crate::burden::Step;
use crate::calendar::{NEVER, Time};
use crate::checks::Handicap;
use crate::clock::Due;
use crate::condition::Mark;
use crate::formula::ratio;
use crate::magic::{Edge, Ready};
use crate::wounds::Site;
use crate::{Condition, Figure, Name, Note};

/// The part of a condition that bears on rolls and armour. It leaves out the wounds, so it seldom changes.
pub(super) type Kit = Shared<Prowess>;

/// A skill and what is added to it, the situations, the grades harder and easier, and whether it is a defence.
pub(super) type Situated = (Name, i32, u64, [u8; 2], bool);

pub(super) struct Prowess {
    /// What situations have been found to do to their chances.
    pub situated: RefCell<FxHashMap<Situated, i32>>,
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
    /// By how many arms they have lost, and whether they are disarmed.
    pub grips: [[Grip; 2]; 3],
    /// What holds whatever the weapon.
    pub edge: Edge,
    pub has_effects: bool,
    /// They would split their attacks with some weapon.
    pub may_split: bool,
    pub overloaded: bool,
    /// The position of their load's step.
    pub step: usize,
    /// They carry something that a hard hit may break.
    pub is_brittle: bool,
    pub ignores_pain: bool,
    /// The spells that their tactics would cast, and that they now can.
    pub spells: Vec<Ready>,
    /// When each is cast, the sooner the lower, if spells have ranks of their own.
    pub spell_ranks: Vec<i32>,
}

/// What their hands are good for.
pub(super) struct Grip {
    /// For each of their weapons, whether they can use it.
    pub usable: Vec<bool>,
    /// Their best weapon for close work.
    pub close: Option<u8>,
    /// When they act with it.
    pub rank: (i32, i32),
    /// That leaves them a hand for a shield.
    pub has_free_hand: bool,
    /// What they would parry a blow with, and a missile: a shield if they can, and against a missile nothing else.
    pub parry: [Option<u8>; 2],
}

impl Grip {
    fn new(
        arena: &Arena,
        seat: usize,
        (wields, preferred): (&[Wield], &[u8]),
        lost_arms: usize,
        disarmed: bool,
    ) -> Self {
        let weapons = &arena.fighters[seat].weapons;
        let is_usable = |(Weapon { arms, is_shield, stowed, .. }, wield): (&Weapon, &Wield)| {
            let hands = if arms.two_handed || *is_shield || (!arms.ranges.is_empty() && !arms.thrown) { 2 } else { 1 };
            arms.natural || ((*is_shield || !disarmed) && lost_arms + hands <= 2 && !wield.broken && !stowed)
        };
        let usable: Vec<_> = weapons.iter().zip(wields).map(is_usable).collect();
        let arms = |weapon: &u8| arena.arms(seat, *weapon).1;
        let close =
            preferred.iter().copied().find(|weapon| usable[usize::from(*weapon)] && arms(weapon).ranges.is_empty());
        let has_free_hand = close.is_none_or(|weapon| !arms(&weapon).two_handed);
        let bare = arena.traits(seat).any(|it| it.parries_unarmed.is_some());
        let parry = [false, true].map(|missile| {
            let shields =
                (0..weapons.len()).filter(|at| weapons[*at].is_shield && usable[*at] && (missile || has_free_hand));
            let weapon =
                close.filter(|weapon| !missile && !arms(weapon).cannot_parry && (bare || !arms(weapon).natural));
            // A shield is the better of two equal chances, which is why it comes last.
            weapon.into_iter().chain(shields.map(|at| at as u8)).max_by_key(|item| wields[usize::from(*item)].chance)
        });
        Self {
            usable,
            close,
            rank: close.map_or((0, 0), |weapon| wields[usize::from(weapon)].rank),
            has_free_hand,
            parry,
        }
    }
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

impl Kit {
    pub fn of(arena: &Arena, seat: usize, whole: &Condition, old: Option<&Self>, chance: &mut impl Chance) -> Self {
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
        let points = if !me.defends() || chill.is_some_and(|chill| chill.helpless) {
            Some(0)
        } else {
            points.map(|points| points + level.action_points + chill.map_or(0, |chill| chill.actions))
        };
        let spells = me.ready_spells(fighter.tactics.spells.as_deref(), weapons);
        let rank = |spell: &Ready| Some(combat.turns.spells.as_ref()?.rank.of(me, &[ratio(spell.casting.points)]));
        Self {
            spell_ranks: spells.iter().filter_map(rank).map(|rank| rank * combat.turns.sense()).collect(),
            spells,
            situated: RefCell::default(),
            handicap: me.handicap(),
            bonus: me.damage_bonus(),
            dodge: me.skill(fighter.dodge) * (100 + edge.dodge_percent).max(0) / 100,
            actions: points.map(|points| points.clamp(0, 100) as u8),
            movement: level.movement.as_ref().map_or(movement, |tired| tired.given(&[ratio(movement)])).max(0),
            grips: [0, 1, 2].map(|lost| {
                [false, true].map(|disarmed| Grip::new(arena, seat, (&wields, &preferred), lost, disarmed))
            }),
            may_split: fighter.tactics.splits
                && combat.turns.split.as_ref().is_some_and(|split| wields.iter().any(|it| it.chance > split.over)),
            wields,
            preferred,
            edge,
            has_effects: !me.condition.timers.is_empty(),
            step: me.burden().step,
            is_brittle: me.is_brittle(),
            overloaded: me.is_overloaded(),
            ignores_pain: me.has_trait(|it| it.ignores_pain),
        }
    }
}

impl Arena {
    /// What someone's load does to them.
    pub(super) fn load(&self, kit: &Kit) -> &Step {
        self.rules.load.steps.nth(kit.step).1
    }

    /// Whether a hit of some level may break what someone carries.
    pub(super) fn jars(&self, kit: &Kit, level: Name) -> bool {
        let rank = |level| self.rules.checks.levels[level].rank;
        kit.is_brittle && rank(level) >= rank(self.combat().jars.0)
    }
}

impl Wield {
    fn new(me: Figure, arena: &Arena, seat: usize, weapon: u8) -> Self {
        let ((weapon, arms), combat) = (arena.arms(seat, weapon), arena.combat());
        let edge = me.edge(weapon.name, &weapon.dice, !arms.ranges.is_empty());
        let added = weapon.hindrances(me).iter().sum();
        let chance = me.skill_at(weapon.skill, added, me.rules.checks.standard());

        let turns = &combat.turns;
        let given = weapon.timing(me, chance, arena.chill(seat).map_or(0, |chill| chill.initiative));
        let printed = weapon.printed_rank(combat);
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
