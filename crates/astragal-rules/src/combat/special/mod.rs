//! A blow in which the better roll wins special effects, and a parry stops what its size allows.

mod aftermath;
mod contests;

use astragal_dice::Dice;
use astragal_dice::chance::{Ask, Chance, Log};
use serde::Deserialize;
use smallvec::SmallVec;

use super::bout::{Flags, Play, Voice};
use super::swing::{Guard, Swing};
use super::{Attack, OfBlow, Report};
use crate::amount::bounded;
use crate::characters::{AttributeName, CharacteristicName, SkillName};
use crate::checks::{Graded, LevelName, Standing};
use crate::formula::{Formula, ratio, scope};
use crate::name::{counted, listed};
use crate::wounds::Site;
use crate::{Name, Table};

scope!(Parried, personal: false, "damage", "smaller");
scope!(Lodged, personal: true, "size", "thrown");

#[derive(Debug, Deserialize)]
pub struct Specials {
    /// What no defence counts as.
    pub undefended: LevelName,
    /// What gets past a parry that is so many sizes smaller than the weapon.
    pub parried: Formula<Parried>,
    /// A parrying item counts one size less against a weapon with the first of these, and one more if it has the second.
    pub flexible: Option<Name>,
    pub entrapping: Option<Name>,
    /// Effects that the first hit on someone surprised gains.
    pub surprise: i32,
    /// The grades that a weapon left in someone puts on their skills.
    pub lodged: Formula<Lodged>,
    /// The skills that get someone out of a grip or off the ground, against a foe's.
    pub struggle: Vec<SkillName>,
    pub luck: Option<AttributeName>,
    pub leap: Option<Leap>,
    pub effects: Table<Special>,
}

/// Bearing a foe to the ground, and holding them there.
#[derive(Debug, Deserialize)]
pub struct Leap {
    pub skill: SkillName,
    pub resist: Vec<SkillName>,
    /// The foe may have at most so many times the leaper's score in this.
    pub limit: (CharacteristicName, i32),
    /// Grades harder against a foe with more than two legs.
    pub many_legs: u8,
}

#[derive(Debug, Deserialize)]
pub struct Special {
    pub does: Does,
    pub side: Side,
    /// The winner's own roll, or the foe's, must be of this level.
    pub on: Option<LevelName>,
    pub on_foes: Option<LevelName>,
    /// The weapon must list it.
    #[serde(default)]
    pub listed: bool,
    /// With a missile, or only without.
    pub missile: Option<bool>,
    #[serde(default)]
    pub stacks: bool,
    /// The foe may have at most so many times the winner's score in this.
    pub limit: Option<(CharacteristicName, i32)>,
    /// The foe's best of these can beat the winner's roll. `resist_with_weapon` adds their weapon's skill to them.
    #[serde(default)]
    pub resist: Vec<SkillName>,
    #[serde(default)]
    pub resist_with_weapon: bool,
    /// How many turns it lasts, or how many metres it pushes.
    pub lasts: Option<Dice>,
    pub metres: Option<Formula<OfBlow>>,
    /// The word that it leaves on a sheet.
    pub leaves: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Attacker,
    Defender,
    Either,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Does {
    Arise,
    Bleed,
    Blind,
    BypassArmour,
    ChooseLocation,
    CircumventParry,
    DamageWeapon,
    Disarm,
    EnhanceParry,
    Entangle,
    ForceFailure,
    Grip,
    HitBystander,
    HitSelf,
    Impale,
    Maximise,
    Push,
    RapidReload,
    Scar,
    ShiftLocation,
    SlipFree,
    Stun,
    Sunder,
    Trip,
    Withdraw,
}

/// The effects that one side has won.
pub(super) struct Won<'a> {
    winner: usize,
    loser: usize,
    /// The winner's weapon, or what they parried with.
    item: Option<u8>,
    roll: Standing,
    effects: SmallVec<[(Name, &'a Special); 4]>,
}

impl Won<'_> {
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
    /// The levels of the attack and of any defence.
    pub fn exchange_by_effects(
        &mut self,
        attack: &Attack,
        swing: &Swing,
        rolled: Option<Graded>,
        specials: &'a Specials,
    ) -> (Name, Option<Name>) {
        let (arena, &Attack { by, at, .. }) = (self.arena, attack);
        let (checks, [_, foe]) = (&arena.rules.checks, swing.who(arena));
        let chances = checks.contested(swing.chances);
        let (throw, level, roll) =
            rolled.unwrap_or_else(|| self.roll_blow(&swing.by, "attack", chances[0], attack.luck[0]));
        self.say(by, |me| {
            format!(
                "{me} attacks {foe} with the {} ({}): {throw}: {level}.",
                arena.arms(by, swing.weapon).0.name,
                chances[0]
            )
        });
        let mut hits = checks.levels[level].succeeds;

        // A miss is parried only at the game master's word, or to make the most of a fumble.
        let fumbled = roll.rank < checks.levels[specials.undefended.0].rank;
        let guard = swing.guard.filter(|guard| hits || attack.defence.is_some() || (fumbled && *guard != Guard::Dodge));
        let defence = guard.map(|_| {
            let (throw, level, roll) = self.roll_blow(&swing.at, "defence", chances[1], attack.luck[1]);
            self.say(at, |me| format!("{me} {} ({}): {throw}: {level}.", swing.defence_in_words(arena), chances[1]));
            (level, roll)
        });
        let (their_level, theirs) = defence
            .unwrap_or((specials.undefended.0, Standing { rank: checks.levels[specials.undefended.0].rank, face: 0 }));
        let defends = checks.levels[their_level].succeeds;
        let parry = if let Some(Guard::Parry(item)) = guard { Some(item) } else { None };
        if guard == Some(Guard::Dodge) {
            hits &= !(defends && theirs > roll);
            if !arena.traits(at).any(|it| it.stays_up) && !self.of(at).is_prone() {
                self.set(at, Flags::PRONE, true);
                self.say(at, |me| format!("{me} ends up prone."));
            }
        }
        if parry.is_some_and(|item| arena.arms(at, item).0.is_shield) {
            self.set(at, Flags::WARDING, false);
        }

        let surprise = if self.of(at).has(Flags::UNAWARE) { specials.surprise } else { 0 };
        let mut won = match roll.rank - theirs.rank {
            lead if hits && lead >= 0 => self.pick(
                attack,
                swing,
                Won { winner: by, loser: at, item: Some(swing.weapon), roll, effects: SmallVec::new() },
                lead + surprise,
                [level, their_level],
            ),
            lead => self.pick(
                attack,
                swing,
                Won { winner: at, loser: by, item: parry, roll: theirs, effects: SmallVec::new() },
                if defends { -lead } else { 0 },
                [their_level, level],
            ),
        };
        let gifts =
            arena.traits(by).filter_map(|it| it.with_missiles).filter(|_| won.winner == by && swing.band.is_some());
        won.effects.extend(gifts.filter_map(|name| Some((name, specials.effects.get(name)?))));
        let landed = if hits {
            self.land(swing, &won, parry.filter(|_| defends), roll, attack.location, specials)
        } else {
            Landed::default()
        };
        self.follow_up(swing, &won, landed, specials);
        (level, defence.map(|(level, _)| level))
    }

    /// The winner picks so many effects: those named for this blow, then those of their tactics.
    fn pick(&mut self, attack: &Attack, swing: &Swing, mut won: Won<'a>, count: i32, levels: [Name; 2]) -> Won<'a> {
        let (arena, Some(specials), 1..) = (self.arena, &self.arena.combat().special, count) else { return won };
        let attacking = won.winner == attack.by;
        let liked =
            || attack.effects[usize::from(!attacking)].iter().chain(&arena.fighters[won.winner].tactics.effects);
        for _ in 0..count {
            let open = |name: &&Name| self.is_open(swing, &won, (**name, &specials.effects[**name]), levels);
            let Some(name) = liked().find(open) else { break };
            won.effects.push((*name, &specials.effects[*name]));
        }
        let (name, fresh) = (self.name(won.winner), Won { effects: SmallVec::new(), ..won });
        let open = |play: &Self| {
            listed(
                specials
                    .effects
                    .iter()
                    .filter(|effect| play.is_open(swing, &fresh, *effect, levels))
                    .map(|(name, _)| name),
            )
        };
        let open = if attack.by_hand { format!(" (Open: {}.)", open(self)) } else { String::new() };
        let picked = || listed(won.effects.iter().map(|(name, _)| name));
        self.say(won.winner, |_| {
            format!(
                "{name} wins {}, and picks {}.{open}",
                counted(count, "special effect"),
                if won.effects.is_empty() { "none".to_owned() } else { picked() }
            )
        });
        won
    }

    /// Whether an effect can be picked, and would do something.
    fn is_open(&self, swing: &Swing, won: &Won, (name, effect): (Name, &Special), [own, foes]: [Name; 2]) -> bool {
        let (arena, attacking) = (self.arena, won.winner == swing.by.seat);
        let (me, foe) = (self.of(won.winner), self.of(won.loser));
        let armed =
            |seat| self.bout.weapon_for(arena, seat, 0).is_some_and(|weapon| !arena.arms(seat, weapon).1.natural);
        let allowed = effect.side != if attacking { Side::Defender } else { Side::Attacker }
            && effect.on.is_none_or(|level| level.0 == own)
            && effect.on_foes.is_none_or(|level| level.0 == foes)
            && effect.missile.is_none_or(|missile| missile == swing.band.is_some())
            && (!effect.listed || won.item.is_some_and(|item| arena.arms(won.winner, item).1.effects.contains(&name)))
            && (effect.stacks || !won.has(effect.does));
        allowed
            && match effect.does {
                Does::Arise => me.has(Flags::PRONE) && !me.body.lame,
                Does::Trip => !foe.is_prone(),
                Does::Disarm | Does::DamageWeapon => won.item.is_some() && armed(won.loser),
                Does::SlipFree => me.has(Flags::HELD),
                Does::Grip | Does::Entangle => !foe.has(Flags::HELD),
                Does::Bleed | Does::Stun => !foe.body.kit.ignores_pain,
                Does::BypassArmour => won.count(effect.does) < arena.layers(won.loser),
                Does::Maximise => won.count(effect.does) < dice_in(swing.dice(arena)),
                Does::ChooseLocation => {
                    swing.band.is_none()
                        || (swing.band == Some(0) && foe.has(Flags::UNAWARE))
                        || arena.rules.checks.levels[own].rank > arena.rules.checks.levels[foes].rank + 1
                }
                Does::CircumventParry => {
                    matches!(swing.guard, Some(Guard::Parry(_))) && arena.rules.checks.levels[foes].succeeds
                }
                Does::EnhanceParry => won.item.is_some() && arena.rules.checks.levels[foes].succeeds,
                Does::ForceFailure => {
                    won.effects.iter().any(|(_, other)| !other.resist.is_empty() || other.resist_with_weapon)
                }
                Does::HitBystander => self.bystander(won.loser).is_some(),
                Does::RapidReload => usize::from(me.stance.loading) > won.count(effect.does),
                _ => true,
            }
            && effect
                .limit
                .is_none_or(|(of, times)| self.score(won.loser, of) <= times.saturating_mul(self.score(won.winner, of)))
    }

    fn land(
        &mut self,
        swing: &Swing,
        won: &Won,
        parry: Option<u8>,
        roll: Standing,
        wanted: Option<Name>,
        specials: &Specials,
    ) -> Landed {
        let (arena, by, at) = (self.arena, swing.by.seat, swing.at.seat);
        let mine = |does| if won.winner == by { won.count(does) } else { 0 };
        let suffered = arena.traits(at).flat_map(|it| it.suffers.iter());
        let rungs =
            suffered.filter(|(harm, _)| swing.arms(arena).effects.contains(harm)).map(|(_, rungs)| *rungs).max();
        let moved = rungs
            .zip(arena.rules.magic.die_steps.as_ref())
            .map(|(rungs, steps)| steps.moved(swing.dice(arena), rungs.into()));
        let plain = moved.as_ref().unwrap_or(swing.dice(arena));
        if moved.is_some() {
            self.say(at, |me| format!("Against {me} the weapon does {plain}."));
        }
        let dice = (mine(Does::Maximise) > 0).then(|| maximised(plain, mine(Does::Maximise)));
        let (dice, ask) = (dice.as_ref().unwrap_or(plain), Ask { who: self.name(by), purpose: &"damage" });
        let own = (0..=mine(Does::Impale)).map(|_| bounded(self.chance.roll(ask, dice))).max().unwrap_or(0);
        let force = swing.add_bonuses(arena, own, self.chance, &mut Voice(by, self.log));
        if mine(Does::DamageWeapon) > 0 {
            return Landed { force, ..Landed::default() };
        }
        let site = match mine(Does::ChooseLocation) {
            0 => swing.roll_site(arena, self.chance),
            _ => wanted.map_or_else(|| self.weakest(at, |_| true), Site::At),
        };
        let near = |other| arena.adjoins(at, site, other);
        let site = match mine(Does::ShiftLocation) {
            0 => site,
            _ => wanted.filter(|it| near(*it)).map_or_else(|| self.weakest(at, near), Site::At),
        };

        let ward = self
            .bout
            .parrying(arena, at, true)
            .filter(|item| self.of(at).has(Flags::WARDING) && arena.wards(at, *item, site));
        let mut damage = force;
        if let Some(item) = parry.filter(|_| mine(Does::CircumventParry) == 0).or(ward) {
            let smaller = self.size_of(swing) - self.parry_size(swing, item, specials);
            let enhanced = won.winner == at && won.has(Does::EnhanceParry);
            damage = if enhanced { 0 } else { specials.parried.given(&[ratio(force), ratio(smaller)]) };
            self.say(at, |me| {
                let how = if damage == 0 { "stops it all".to_owned() } else { format!("lets {damage} through") };
                format!("{me}'s {} {how}.", arena.arms(at, item).0.name)
            });
        }
        damage = swing.past_cover(arena, site, damage, &mut Voice(by, self.log));
        if damage > 0 && swing.overcomes_ward(arena, damage, self.chance, &mut Voice(by, self.log)) {
            let mut layers = swing.armour(arena, site, self.chance);
            layers.sort_unstable_by_key(|points| -points);
            let armour: i32 = layers.iter().skip(mine(Does::BypassArmour)).sum();
            damage = (damage - armour).max(0);
            if armour > 0 {
                self.say(at, |me| format!("{me}'s armour over the {site} stops {armour}."));
            }
            damage -= if mine(Does::Sunder) > 0 { self.sunder(at, site, damage) } else { 0 };
            self.wound(at, site, damage, false, Some(roll));
        } else {
            damage = 0;
        }
        if arena.combat().knockback.as_ref().is_some_and(|knockback| knockback.always) {
            self.knock_back(at, force);
        }
        Landed { site, force, damage }
    }

    fn size_of(&self, swing: &Swing) -> i32 {
        let spent = swing.band.map_or(0, |band| self.arena.combat().missiles.bands[usize::from(band)].force);
        swing.arms(self.arena).size + i32::from(swing.impetus) + spent
    }

    fn parry_size(&self, swing: &Swing, item: u8, specials: &Specials) -> i32 {
        let (arena, seat) = (self.arena, swing.at.seat);
        let (held, arms) = arena.arms(seat, item);
        let has = |arms: &super::Arms, effect: Option<Name>| {
            i32::from(effect.is_some_and(|effect| arms.effects.contains(&effect)))
        };
        let bare = arena.traits(seat).filter_map(|it| it.parries_unarmed).filter(|_| arms.natural).max();
        let held_back: i32 =
            arena.traits(seat).map(|it| it.holding_back).filter(|_| !self.of(seat).has(Flags::ATTACKED)).sum();
        let whipped = if held.is_shield { has(swing.arms(arena), specials.flexible) } else { 0 };
        arms.size.max(bare.unwrap_or(0)) + held_back + has(arms, specials.entrapping) - whipped
    }
}

/// Splits `2d6+2` into 2, 6 and `+2`.
fn leading_dice(dice: &Dice) -> Option<(usize, usize, String)> {
    let text = dice.to_string();
    let (count, rest) = text.split_once('d')?;
    let (sides, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    Some((count.parse().ok()?, sides.parse().ok()?, rest.to_owned()))
        .filter(|_| rest.is_empty() || rest.starts_with(['+', '-']))
}

fn dice_in(dice: &Dice) -> usize {
    leading_dice(dice).map_or(0, |(count, ..)| count)
}

/// The dice with some of them showing their most.
fn maximised(dice: &Dice, some: usize) -> Dice {
    let changed = leading_dice(dice).and_then(|(count, sides, rest)| match count.saturating_sub(some) {
        0 => format!("{}{rest}", count * sides).parse().ok(),
        left => format!("{left}d{sides}+{}{rest}", some * sides).parse().ok(),
    });
    changed.unwrap_or_else(|| dice.clone())
}
