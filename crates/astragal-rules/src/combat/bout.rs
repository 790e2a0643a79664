//! The state of a fight, as it is stored and as it is played.

use std::hash::{BuildHasher, Hash, Hasher};

use astragal_dice::chance::{Chance, Silent};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Arena;
use super::body::{Body, Enter};
use super::kit::Grip;
use super::ties::Tie;
use super::weapon::SHEAVES;
use crate::amount::Distance;
use crate::{Condition, Name, Note, Outcome};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(transparent)]
    pub(super) struct Flags: u32 {
        const PRONE = 1;
        /// Their weapon is on the ground.
        const DISARMED = 1 << 1;
        /// They have not yet had their first turn, and cannot defend.
        const UNAWARE = 1 << 2;
        /// Their next turn, or their next defence, is lost.
        const NO_ATTACK = 1 << 3;
        const NO_DEFENCE = 1 << 4;
        /// They make no attack for the rest of this round.
        const HESITANT = 1 << 5;
        /// They are gripped, or caught by the leg, and cannot move.
        const HELD = 1 << 6;
        const ATTACKED = 1 << 7;
        const BRACED = 1 << 8;
        /// Their shield covers some of them, until they use it.
        const WARDING = 1 << 9;
        /// They have bought an action with luck.
        const LUCKY = 1 << 10;
        const YIELDED = 1 << 11;
        const FLED = 1 << 12;
        /// They have gone down since the fight was last looked at, and so stay out of it.
        const FALLEN = 1 << 13;
        /// A foe of their own rank has struck them, and they still have their blow.
        const OWED = 1 << 14;
        /// Their weapon arm is useless, and has dropped what it held.
        const OFF_HAND = 1 << 15;
        /// They have just given a turn to a spell or the like, which may now go ahead.
        const BUSY = 1 << 16;
        const AIMING = 1 << 17;
        /// They have had the last action that luck can buy.
        const SPENT = 1 << 18;
        /// Their weapon is in a foe.
        const STUCK = 1 << 19;
        /// Their last turn was a shot, so a weapon for close work has to be drawn.
        const SHOOTING = 1 << 20;
        /// They have given this round's turn to a spell.
        const CAST = 1 << 21;
        /// They have lost their mount.
        const THROWN = 1 << 22;
        const DIVED = 1 << 23;
        /// Something is wrapped round them, and perhaps round their weapon arm or their other one.
        const ENTANGLED = 1 << 24;
        const GRIP_CAUGHT = 1 << 25;
        const ARM_CAUGHT = 1 << 26;
        /// It is round their head or their trunk.
        const WRAPPED = 1 << 27;
    }
}

impl Stance {
    /// The grades by which a weapon left in them and a net round them make their skills harder.
    pub fn hindrance(&self) -> u8 {
        self.hampered.saturating_add(self.flags.contains(Flags::WRAPPED).into())
    }
}

/// How someone stands in a fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Stance {
    pub flags: Flags,
    /// Along the line between the two sides, in metres.
    pub at: i16,
    pub height: i16,
    /// What they rolled, and what surprise took from it.
    pub initiative: i16,
    /// These three count this round's.
    pub turns: u8,
    pub spent: u8,
    pub defences: u8,
    /// The ranks by which this round's turn has been put off.
    pub delay: u8,
    /// Turns for which they can only defend, and are blind.
    pub reeling: u8,
    pub blinded: u8,
    /// Turns of loading still to do.
    pub loading: u8,
    pub thrown: [u8; SHEAVES],
    /// Grades that a weapon left in them adds to their skills.
    pub hampered: u8,
    /// The turns in a row that they have given to a long spell, or to picking up a weapon.
    pub casting: u8,
}

/// A solver hashes millions, so it goes a word at a time.
impl Hash for Stance {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let &Self {
            flags,
            at,
            height,
            initiative,
            turns,
            spent,
            defences,
            delay,
            reeling,
            blinded,
            loading,
            thrown,
            hampered,
            casting,
        } = self;
        hasher.write_u64(u64::from(flags.bits()) << 32 | u64::from(at as u16) << 16 | u64::from(initiative as u16));
        hasher.write_u64(u64::from_le_bytes([turns, spent, defences, delay, reeling, blinded, loading, hampered]));
        hasher.write_u64(
            u64::from(u32::from_le_bytes(thrown)) << 32 | u64::from(height as u16) << 8 | u64::from(casting),
        );
    }
}

impl Stance {
    /// In metres: along the line or in height, whichever is more.
    #[inline]
    pub fn distance(&self, other: &Self) -> i32 {
        self.at.abs_diff(other.at).max(self.height.abs_diff(other.height)).into()
    }
}

/// A fight between actions. Anyone who isn't in it stands as at the start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Melee {
    stances: Vec<(u32, Stance)>,
    #[serde(default)]
    ties: Vec<Tie>,
    /// Those that hold for every blow.
    #[serde(default)]
    situations: Vec<Name>,
    /// Counted only as far as any rule cares.
    rounds: u8,
}

impl Melee {
    fn stance(&self, id: u32) -> Option<Stance> {
        self.stances.iter().find(|(whose, _)| *whose == id).map(|(_, stance)| *stance)
    }

    /// Whether [`Order::Busy`](super::Order::Busy) has just let someone go ahead.
    pub fn is_busy(&self, id: u32) -> bool {
        self.stance(id).is_some_and(|stance| stance.flags.contains(Flags::BUSY))
    }

    /// How far apart two are, if both are in the fight.
    pub fn distance(&self, a: u32, b: u32) -> Option<Distance> {
        let metres = self.stance(a)?.distance(&self.stance(b)?);
        Some(Distance { millimetres: i64::from(metres) * 1000 })
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Fighting {
    pub stance: Stance,
    pub body: Body,
    /// Rounds that have passed with nothing due for the body, and of which it has not been told.
    pub idle: u16,
    /// What they strike back with, when [`Flags::OWED`].
    pub before: Option<Body>,
}

/// Each is hashed by itself, so that the processor can do several at once.
impl Hash for Fighting {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(FxBuildHasher.hash_one((&self.stance, &self.body, self.idle)));
    }
}

impl Fighting {
    pub fn has(&self, flags: Flags) -> bool {
        self.stance.flags.intersects(flags)
    }

    pub fn is_in(&self) -> bool {
        self.body.up & !self.has(Flags::YIELDED | Flags::FLED | Flags::FALLEN)
    }

    /// They are in the fight, or have a blow still to strike.
    pub fn can_act(&self) -> bool {
        self.is_in() | self.before.is_some()
    }

    pub fn is_prone(&self) -> bool {
        self.has(Flags::PRONE) || self.body.lame || !self.body.up
    }

    /// The body that they act with.
    pub fn acting(&self) -> &Body {
        self.before.as_ref().unwrap_or(&self.body)
    }

    /// Whether their weapon is on the ground, or in a foe.
    pub fn lacks_weapon(&self) -> bool {
        self.has(Flags::DISARMED | Flags::STUCK)
    }

    pub fn grip(&self) -> &Grip {
        let body = self.acting();
        let lost_arms = body.lost_arms + usize::from(self.has(Flags::ARM_CAUGHT));
        &body.kit.grips[lost_arms.min(2)][usize::from(self.lacks_weapon() | self.has(Flags::GRIP_CAUGHT))]
    }

    pub fn actions_left(&self) -> u8 {
        let most = self.acting().kit.actions.map_or(u8::MAX, |most| most + u8::from(self.has(Flags::LUCKY)));
        most.saturating_sub(self.stance.spent)
    }

    /// A weapon arm that has just become useless drops what it holds; whether it did.
    pub fn lose_grip(&mut self, arena: &Arena) -> bool {
        let drops = self.body.lost_grip && !self.has(Flags::OFF_HAND) && arena.is_armed(self.body.seat);
        self.stance.flags |= if drops { Flags::OFF_HAND | Flags::DISARMED } else { Flags::empty() };
        drops
    }

    /// Uses an action. Where there is no limit they aren't counted, so that states merge.
    pub fn spend(&mut self) {
        self.stance.spent += u8::from(self.body.kit.actions.is_some() && self.stance.spent < u8::MAX);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    First,
    Second,
    Draw,
}

impl Ending {
    /// By whether each side still stands.
    pub(crate) fn of(stands: [bool; 2]) -> Option<Self> {
        match stands {
            [true, true] => None,
            [true, false] => Some(Self::First),
            [false, true] => Some(Self::Second),
            [false, false] => Some(Self::Draw),
        }
    }

    pub fn word(self) -> Outcome {
        ["first", "second", "draw"][self as usize]
    }
}

#[derive(PartialEq, Eq, Hash)]
pub struct Bout {
    pub(super) fighters: SmallVec<[Fighting; 4]>,
    pub(super) ties: Vec<Tie>,
    /// A bit for each row of the situations that holds for every blow.
    pub(super) situations: u64,
    /// `None` while a solver counts them.
    pub(super) rounds: Option<u8>,
    /// The seat of someone whose fumble is still to be rolled for, and what they were using.
    pub(super) fumbler: Option<(u8, Option<u8>)>,
    /// The wind's STR.
    pub(super) wind: i16,
    /// Once it is over.
    pub ending: Option<Ending>,
    /// The most damage that there has been in all, which never falls.
    pub(super) worst: i32,
}

impl Clone for Bout {
    fn clone(&self) -> Self {
        Self { fighters: self.fighters.iter().cloned().collect(), ties: self.ties.clone(), ..*self }
    }

    /// A solver starts each branch from a copy, and most of its bodies are as the last branch left them.
    fn clone_from(&mut self, source: &Self) {
        if self.fighters.len() != source.fighters.len() {
            self.fighters = source.fighters.clone();
        }
        for (own, theirs) in self.fighters.iter_mut().zip(&source.fighters) {
            (own.stance, own.idle) = (theirs.stance, theirs.idle);
            own.body.clone_from(&theirs.body);
            own.before.clone_from(&theirs.before);
        }
        let Self { fighters: _, ref ties, situations, rounds, fumbler, wind, ending, worst } = *source;
        self.ties.clone_from(ties);
        (self.situations, self.rounds, self.fumbler) = (situations, rounds, fumbler);
        (self.wind, self.ending, self.worst) = (wind, ending, worst);
    }
}

/// What a fight tells its log.
pub enum Report {
    /// About the fighter at a seat, if about one.
    Note(Option<usize>, Note),
    RoundEnds,
}

impl Bout {
    /// Takes up a fight, with a condition for each of the arena's fighters.
    pub fn enter<'c>(
        arena: &Arena,
        melee: &Melee,
        conditions: impl Iterator<Item = &'c Condition>,
        wind: i32,
        chance: &mut impl Chance,
    ) -> Self {
        let fighting = |(seat, condition): (usize, &Condition)| {
            let stored = melee.stance(arena.fighters[seat].id);
            let mut stance = stored.unwrap_or_default();
            stance.flags.remove(Flags::FALLEN | Flags::BUSY);
            let body = chance.tabulated::<Enter>(arena, (arena.serial, seat, condition.clone()), "", &mut Silent);
            // Whoever comes to a fight with a useless arm has changed hands already.
            stance.flags |= if stored.is_none() && body.lost_grip { Flags::OFF_HAND } else { Flags::empty() };
            let mut fighter =
                Fighting { before: stance.flags.contains(Flags::OWED).then(|| body.clone()), stance, body, idle: 0 };
            fighter.lose_grip(arena);
            fighter
        };
        let fighters = conditions.enumerate().map(fighting).collect();
        Self {
            fighters,
            ties: melee.ties.clone(),
            situations: arena.situations(&melee.situations),
            rounds: Some(melee.rounds),
            wind: wind.clamp(0, i16::MAX.into()) as i16,
            fumbler: None,
            ending: None,
            worst: 0,
        }
    }

    /// Puts the fight down again: its stances, and each fighter's condition as it is once `rounds` have passed on the
    /// campaign's clock.
    pub fn leave<'b>(&'b self, arena: &'b Arena, rounds: i64) -> (Melee, impl Iterator<Item = Condition> + 'b) {
        let stances = arena.ids().zip(self.fighters.iter().map(|fighter| fighter.stance));
        let melee = if self.ending.is_some() {
            Melee::default()
        } else {
            let situations =
                arena.combat().situations.names().filter(|it| self.situations & arena.situations(&[*it]) != 0);
            Melee {
                stances: stances.collect(),
                ties: self.ties.clone(),
                situations: situations.collect(),
                rounds: self.rounds.unwrap_or(0),
            }
        };
        let condition = move |fighter: &Fighting| {
            let mut condition = fighter.body.condition.clone();
            // The rounds that a body has not been told of have passed for its timers all the same.
            let later = (rounds - i64::from(fighter.idle)) * arena.rules.units.round;
            condition.retime(|timer| timer.at += if arena.is_near(timer.at) { later } else { 0 });
            condition
        };
        (melee, self.fighters.iter().map(condition))
    }

    /// For each fighter, whether they have been down in it, and how they have come out of it.
    pub fn fates(&self) -> impl Iterator<Item = (bool, Outcome)> {
        self.fighters.iter().map(|fighter| {
            let fell = fighter.has(Flags::FALLEN) || !fighter.body.up;
            let fates =
                [(fighter.has(Flags::FLED), "fled"), (fighter.has(Flags::YIELDED), "yielded"), (fell, "fallen")];
            (fell, fates.into_iter().find(|(holds, _)| *holds).map_or("standing", |(_, fate)| fate))
        })
    }

    /// A measure of progress, which never falls.
    pub fn stage(&self) -> Option<i32> {
        self.ending.is_none().then_some(self.worst)
    }
}
