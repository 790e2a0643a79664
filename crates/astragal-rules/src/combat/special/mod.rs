//! A blow in which the better roll wins special effects, and a parry stops what its size allows.

mod aftermath;
mod breath;
mod contests;
mod entangle;
mod land;
mod luck;
mod pick;
mod stray;
mod swallow;

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;
use smallvec::SmallVec;

use super::bout::Flags;
use super::change::Change;
use super::play::{Play, Voice};
use super::swing::{Guard, Swing};
use super::{Attack, Report};
use crate::characters::{CharacteristicName, SkillName};
use crate::checks::{Graded, LevelName, Standing};
use crate::formula::{Formula, scope};
use crate::wounds::{OfDamage, Site};
use crate::{Name, Table, seen};

scope!(Parried, personal: false, "damage", "smaller");
scope!(Braced, personal: false, "score");
scope!(Pushed, personal: true, "damage", "shield");
scope!(Lodged, personal: true, "size", "thrown", "held");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Specials {
    /// The level that making no defence counts as.
    pub undefended: LevelName,
    /// What gets past a parry that is so many sizes `smaller` than the weapon.
    pub parried: Formula<Parried>,
    /// What a weapon lists in its `effects` if a shield counts one size less against it.
    pub flexible: Option<Name>,
    /// What a weapon lists in its `effects` if it parries as one size more.
    pub entrapping: Option<Name>,
    /// The further special effects that a hit on someone surprised wins.
    pub surprise: i32,
    /// The grades that a weapon left in someone puts on their skills.
    pub lodged: Formula<Lodged>,
    /// The skills that get someone out of a grip or off the ground, against a foe's.
    pub struggle: Vec<SkillName>,
    /// The skill that pulls a weapon out of a wound, against the victim's.
    pub wrench: SkillName,
    /// What pulling a weapon out deals, of a roll of its `damage`.
    pub pulled_out: Formula<OfDamage>,
    /// What a weapon lists in its `effects` if it deals its whole damage on being pulled out.
    pub barbed: Option<Name>,
    /// Flame and the like, for weapons that are breathed.
    pub breath: Option<breath::Breath>,
    /// Bearing a foe to the ground, and holding them there.
    pub leap: Option<Leap>,
    /// A skill that stands in for dodging and for footing.
    pub tumbling: Option<Tumbling>,
    /// The special effects that can be picked.
    pub effects: Table<Special>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Tumbling {
    /// The skill that someone who is as good at it dodges with, and stays on their feet.
    pub skill: SkillName,
    /// The grades by which it is easier as a roll for footing.
    pub footing: u8,
}

/// Bearing a foe to the ground, and holding them there.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Leap {
    /// The skill that leaps at a foe.
    pub skill: SkillName,
    /// The skills whose best the foe rolls against a leap.
    pub resist: Vec<SkillName>,
    /// A characteristic, and how many times the leaper's score in it the foe may have.
    pub limit: (CharacteristicName, i32),
    /// What the foe's `score` counts as toward the limit, if they have braced.
    pub braced: Option<Formula<Braced>>,
    /// The grades by which a leap is harder against a foe with more than two legs.
    pub many_legs: u8,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Special {
    /// What the special effect does.
    pub does: Does,
    /// Who can pick the special effect.
    pub side: Side,
    /// The level that the winner's own roll must be.
    pub on: Option<LevelName>,
    /// The level that the foe's roll must be.
    pub on_foes: Option<LevelName>,
    /// Only a weapon that lists the special effect can have it.
    #[serde(default)]
    pub listed: bool,
    /// The attack must be with a missile, or if false, must not; either will do, if left out.
    #[serde(default, deserialize_with = "stated")]
    pub missile: Option<bool>,
    /// The special effect can be picked more than once for one blow.
    #[serde(default)]
    pub stacks: bool,
    /// A characteristic, and how many times the winner's score in it the foe may have.
    pub limit: Option<(CharacteristicName, i32)>,
    /// What the foe's `score` counts as toward the limit, if they have braced.
    pub braced: Option<Formula<Braced>>,
    /// The level that the winner's roll must be with a missile, unless it is at close range and the foe is surprised.
    pub on_at_range: Option<LevelName>,
    /// The skills whose best the foe rolls to beat the winner's roll, and escape the effect.
    #[serde(default)]
    pub resist: Vec<SkillName>,
    /// A further skill that a foe with more than two legs may resist with, and the grades by which they find it all easier.
    pub many_legs: Option<(SkillName, u8)>,
    /// The foe may resist with their weapon's skill too.
    #[serde(default)]
    pub resist_with_weapon: bool,
    /// A foe with a shield may resist with its skill too.
    #[serde(default)]
    pub resist_with_shield: bool,
    /// The turns that a blinding lasts.
    pub lasts: Option<Dice>,
    /// The metres that a push drives the foe, by the `damage` before any parry or armour; `shield` is 1 or 0.
    pub metres: Option<Formula<Pushed>>,
    /// The word that a scar leaves on the sheet.
    pub leaves: Option<Name>,
}

/// The loader reads `false` for an optional value as leaving it out, and here it means something else.
fn stated<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<bool>, D::Error> {
    bool::deserialize(deserializer).map(Some)
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Only the attacker.
    Attacker,
    /// Only the defender.
    Defender,
    /// Whichever of them wins.
    Either,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Does {
    /// The winner gets up.
    Arise,
    /// A wounded foe loses blood until tended.
    Bleed,
    /// The foe is blinded for some turns.
    Blind,
    /// A layer of armour is ignored.
    BypassArmour,
    /// The winner picks where the blow lands.
    ChooseLocation,
    /// The parry stops nothing.
    CircumventParry,
    /// The damage goes to the foe's weapon.
    DamageWeapon,
    /// The foe drops their weapon.
    Disarm,
    /// The parry stops everything.
    EnhanceParry,
    /// An arm is useless, a leg holds the foe fast, and anywhere else makes their skills a grade harder.
    Entangle,
    /// The foe cannot resist the other effects.
    ForceFailure,
    /// The foe is held.
    Grip,
    /// The foe strikes a friend.
    HitBystander,
    /// The foe strikes themselves.
    HitSelf,
    /// The damage is the better of two rolls, and the weapon may lodge.
    Impale,
    /// One damage die shows its most.
    Maximise,
    /// The foe's next use of one effect is turned against them.
    PrepareCounter,
    /// The foe is driven back.
    Push,
    /// Loading takes a turn less.
    RapidReload,
    /// The foe is marked for good.
    Scar,
    /// The blow moves to an adjoining location.
    ShiftLocation,
    /// The winner gets out of a hold.
    SlipFree,
    /// The wounded location is numbed.
    Stun,
    /// Damage that gets past armour ruins it first.
    Sunder,
    /// The foe falls prone.
    Trip,
    /// The winner steps out of reach.
    Withdraw,
}

/// The effects that one side has won.
pub(super) struct Won<'a> {
    winner: usize,
    loser: usize,
    /// The winner's weapon, or what they parried with.
    item: Option<u8>,
    roll: Standing,
    /// A blow comes with it.
    strikes: bool,
    /// It was won by a counter, and nothing resists it.
    certain: bool,
    effects: SmallVec<[(Name, &'a Special); 4]>,
}

impl Won<'_> {
    fn new([winner, loser]: [usize; 2], item: Option<u8>, roll: Standing, strikes: bool) -> Self {
        Self { winner, loser, item, roll, strikes, certain: false, effects: SmallVec::new() }
    }

    fn count(&self, does: Does) -> usize {
        self.effects.iter().filter(|(_, effect)| effect.does == does).count()
    }

    fn has(&self, does: Does) -> bool {
        self.count(does) > 0
    }
}

/// What a hit came to.
#[derive(Clone, Copy, Default)]
struct Landed {
    site: Site,
    /// Before any parry or armour, and after.
    force: i32,
    damage: i32,
}

impl<'a, C: Chance, L: Log<Report>> Play<'a, C, L> {
    /// Whether they are still up after a dodge. Daring is enough only for one that is `deft`.
    fn keeps_feet(&self, seat: usize, deft: bool) -> bool {
        self.arena.fighters[seat].tumbles
            || self.of(seat).stance.height > 0
            || (deft && self.arena.traits(seat).any(|it| it.stays_up))
    }

    /// The levels of the attack and of any defence.
    pub fn exchange_by_effects(
        &mut self,
        attack: &Attack,
        swing: &Swing,
        rolled: Option<Graded>,
        specials: &'a Specials,
    ) -> (Name, Option<Name>) {
        let (arena, &Attack { by, at, .. }) = (self.arena, attack);
        let checks = &arena.rules.checks;
        let chances = checks.contested(swing.chances);
        let (throw, level, roll) = rolled.unwrap_or_else(|| self.roll_attack(attack, swing, chances[0]));
        if !attack.stray {
            self.say(by, |_| swing.attack_in_words(arena, chances[0], throw, level));
        }
        let level = swing.counts_as(arena, level, &mut Voice(by, self.log));
        let roll = Standing { rank: checks.levels[level].rank, ..roll };
        let mut hits = checks.levels[level].succeeds;

        // A miss is parried only at the game master's word, or to make the most of a fumble.
        let fumbled = roll.rank < checks.levels[specials.undefended.0].rank;
        let guard = swing.guard.filter(|guard| hits || attack.defence.is_some() || (fumbled && *guard != Guard::Dodge));
        let defence = guard.map(|_| {
            let (throw, level, roll) = self.roll_defence(swing, chances[1], attack.luck[1]);
            self.say(at, |_| swing.defence_in_words(arena, chances[1], throw, level));
            (level, roll)
        });
        let (their_level, theirs) = defence
            .unwrap_or((specials.undefended.0, Standing { rank: checks.levels[specials.undefended.0].rank, face: 0 }));
        let defends = checks.levels[their_level].succeeds;
        let parry = if let Some(Guard::Parry(item)) = guard { Some(item) } else { None };
        if guard == Some(Guard::Dodge) {
            hits &= !(defends && theirs > roll);
            if !self.keeps_feet(at, swing.band.is_none() || defends) && !self.of(at).is_prone() {
                self.set(at, Flags::PRONE, true);
                self.say(at, |me| seen!("{} ends up prone.", me));
            }
        }
        if parry.is_some_and(|item| arena.arms(at, item).0.is_shield) {
            self.set(at, Flags::WARDING, false);
        }

        let surprise = if self.of(at).has(Flags::UNAWARE) { specials.surprise } else { 0 };
        let mut won = match roll.rank - theirs.rank {
            lead if hits && lead >= 0 => {
                let won = Won::new([by, at], Some(swing.weapon), roll, true);
                self.pick(attack, swing, won, lead + surprise, [level, their_level])
            }
            lead => {
                let won = Won::new([at, by], parry, theirs, false);
                self.pick(attack, swing, won, if defends { -lead } else { 0 }, [their_level, level])
            }
        };
        let turned = self.spring_counter(attack, swing, &mut won, [level, their_level], parry);
        let gifts = arena
            .traits(by)
            .filter_map(|it| it.with_missiles)
            .filter(|_| won.winner == by && swing.band.is_some() && !attack.stray);
        won.effects.extend(gifts.filter_map(|name| Some((name, specials.effects.get(name)?))));
        let landed = if hits {
            self.land(attack, swing, &won, parry.filter(|_| defends), roll, specials)
        } else {
            Landed::default()
        };
        for won in [won].iter().chain(&turned) {
            self.follow_up(attack, swing, won, landed, specials);
        }
        if hits && arena.jars(&swing.at, level) {
            self.change(at, Change::Jar(landed.site));
        }
        self.swallow(swing, landed);
        if !checks.levels[level].succeeds {
            self.stray(attack, swing, throw);
        }
        (level, defence.map(|(level, _)| level))
    }
}
