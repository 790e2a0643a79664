//! A blow that is settled by a matrix of the attack's level against the defence's.

use astragal_dice::Dice;
use astragal_dice::chance::{Ask, Chance, Log, SubRule};

use super::body::Body;
use super::bout::Flags;
use super::change::{Change, Hurting, Undergo};
use super::play::{Play, Voice};
use super::swing::{Guard, Swing, routine};
use super::{Arena, Attack, Hit, Matrix, Mishap, Report, Stops};
use crate::amount::{MOST, bounded};
use crate::checks::LevelName;
use crate::condition::Mark;
use crate::hooks::Sprung;
use crate::wounds::Site;
use crate::{Name, Note, seen};

/// All that one exchange comes to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Clash {
    /// The attack's, and the defence's if one was made.
    levels: (Name, Option<Name>),
    site: Site,
    damage: i32,
    /// The damage of a hit that knocks back.
    force: i32,
    /// Where it may break what the foe carries.
    jarred: Option<Site>,
    /// For the attacker, and for the defender.
    wear: [i32; 2],
    fumbled: [bool; 2],
    sprung: [Sprung; 2],
}

struct Exchange;

impl SubRule for Exchange {
    type Rules = Arena;
    type Key = Swing;
    type Outcome = Clash;
    type Note = Note;

    fn run(arena: &Arena, swing: &Swing, _: &str, chance: &mut impl Chance, log: &mut impl Log<Note>) -> Clash {
        let matrix = arena.combat().matrix.as_ref().expect("a chapter without special effects has a matrix");
        let (checks, [who, foe]) = (&arena.rules.checks, swing.who(arena));
        let (throw, level) = checks.level(chance, Ask { who, purpose: &"attack" }, swing.chances[0], swing.by.handicap);
        log.note(|| routine(swing.attack_in_words(arena, swing.chances[0], throw, level)));
        let level = swing.counts_as(arena, level, log);
        let mut clash = Clash {
            levels: (level, None),
            site: Site::General,
            damage: 0,
            force: 0,
            jarred: None,
            wear: [0; 2],
            fumbled: [matrix.is_fumble(level), false],
            sprung: [throw.sprung, Sprung::default()],
        };
        let hits = checks.levels[level].succeeds;
        let rows = if swing.guard == Some(Guard::Dodge) { &matrix.dodge } else { &matrix.parry };
        let rows = rows.iter().filter(|row| row.attack.contains(&LevelName(level)) || (hits && row.attack.is_empty()));

        let mut meeting = None;
        if swing.guard.is_some() && (hits || rows.clone().next().is_some()) {
            let (throw, defence) =
                checks.level(chance, Ask { who: foe, purpose: &"defence" }, swing.chances[1], swing.at.handicap);
            log.note(|| routine(swing.defence_in_words(arena, swing.chances[1], throw, defence)));
            clash.sprung[1] = throw.sprung;
            meeting = rows.clone().find(|row| row.defence.contains(&LevelName(defence)));
            (clash.levels.1, clash.fumbled[1]) = (Some(defence), matrix.is_fumble(defence));
        }
        let lands = meeting.and_then(|row| row.lands).map_or(level, |lands| lands.0);
        if !checks.levels[lands].succeeds {
            return clash.for_odds(arena);
        } else if !hits {
            log.note(|| routine(seen!("{} moves into the blow, and the miss is a hit.", foe)));
        }
        let stops = meeting.map_or(Stops::Nothing, |row| row.stops);
        clash.wear = meeting.filter(|_| matrix.wear).map_or([0; 2], |row| row.wears.into());
        if stops == Stops::All {
            log.note(|| routine(seen!("It does no harm.")));
            return clash.for_odds(arena);
        }

        let hit = matrix.hits.get(lands).copied().unwrap_or_default();
        let rolled = swing.add_bonuses(arena, (hit.roll(arena, swing, chance), swing.dice(arena)), chance, log);
        let parried = match (stops, swing.guard) {
            (Stops::Points, Some(Guard::Parry(item))) => {
                (arena.arms(swing.at.seat, item).1.ap - swing.at.wields[usize::from(item)].wear).max(0)
            }
            _ => 0,
        };
        if stops == Stops::Points && rolled <= parried {
            clash.wear[1] = 0;
        }
        clash.force = if hit.knocks_back && !impales(arena, swing) { rolled } else { 0 };
        let mut armour = 0;
        if rolled > parried && swing.overcomes_ward(arena, rolled - parried, chance, log) {
            let site = swing.roll_site(arena, chance);
            clash.jarred = arena.jars(&swing.at, lands).then_some(site);
            armour = if hit.ignores_armour { 0 } else { swing.armour(arena, site, chance).iter().sum() };
            clash.damage = (swing.past_cover(arena, site, rolled - parried, log) - armour).max(0);
            clash.site = if clash.damage > 0 { site } else { Site::General };
        }
        if parried + armour > 0 || hit.ignores_armour {
            log.note(|| {
                let stopped = [(parried.min(rolled), "the parry"), (armour, "armour")]
                    .into_iter()
                    .filter(|(points, _)| *points > 0);
                let stopped = stopped.map(|(points, by)| format!("{by} stops {points}"));
                let said =
                    crate::name::listed(stopped.chain(hit.ignores_armour.then(|| "armour is no help".to_owned())));
                let text = format!("For {foe}, {said}.");
                if clash.damage > 0 { routine(text) } else { routine((text, seen!("{} is unhurt.", foe))) }
            });
        }
        clash.for_odds(arena)
    }
}

/// An exchange, and the body that it leaves if it wounds. Every blow that fells someone may then be one outcome.
struct Blow;

impl SubRule for Blow {
    type Rules = Arena;
    /// With the foe's body, the rounds that it has not been told of, and how it would be hurt.
    type Key = (Swing, Body, u16, Hurting);
    type Outcome = (Clash, Option<Body>);
    type Note = Report;

    fn run(
        arena: &Arena,
        (swing, body, idle, hurting): &Self::Key,
        _: &str,
        chance: &mut impl Chance,
        log: &mut impl Log<Report>,
    ) -> Self::Outcome {
        let clash = chance.tabulated::<Exchange>(arena, swing.clone(), "", &mut Voice(swing.by.seat, log));
        let hurt = (clash.damage > 0).then(|| {
            let key = (body.clone(), *idle, Change::Hurt(clash.site, clash.damage, *hurting));
            chance.tabulated::<Undergo>(arena, key, swing.who(arena)[1], &mut Voice(body.seat, log))
        });
        (Clash { site: Site::General, damage: 0, ..clash }, hurt)
    }
}

fn impales(arena: &Arena, swing: &Swing) -> bool {
    arena
        .combat()
        .matrix
        .as_ref()
        .and_then(|matrix| matrix.impales)
        .is_some_and(|effect| swing.arms(arena).effects.contains(&effect))
}

impl Clash {
    /// Where nothing follows the fight nobody learns from their levels, so clashes that differ only in those merge.
    fn for_odds(mut self, arena: &Arena) -> Self {
        if arena.last && arena.to_the_end {
            let levels = &arena.rules.checks.levels;
            let like = |level: Name| {
                levels
                    .iter()
                    .find(|(_, other)| other.succeeds == levels[level].succeeds)
                    .map_or(level, |(name, _)| name)
            };
            self.levels = (like(self.levels.0), self.levels.1.map(|_| levels.nth(0).0));
        }
        self
    }
}

impl Hit {
    /// What the weapon's own dice come to.
    fn roll(self, arena: &Arena, swing: &Swing, chance: &mut impl Chance) -> i32 {
        let (dice, who) = (swing.dice(arena), swing.who(arena)[0]);
        let rolls = self.impaling.filter(|_| impales(arena, swing)).unwrap_or(self.rolls);
        let once =
            |_| bounded(if self.maximum { dice.max() } else { chance.roll(Ask { who, purpose: &"damage" }, dice) });
        (0..rolls).map(once).fold(0, i32::saturating_add).min(MOST)
    }
}

impl Matrix {
    fn is_fumble(&self, level: Name) -> bool {
        self.fumbles.as_ref().is_some_and(|fumbles| fumbles.level.0 == level)
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// The levels of the attack and of any defence.
    pub fn exchange_by_matrix(&mut self, attack: &Attack, swing: &Swing) -> (Name, Option<Name>) {
        let (arena, &Attack { by, at, .. }) = (self.arena, attack);
        let hurting = self.hurting(at, attack.subdue || arena.arms(by, swing.weapon).0.non_lethal, None);
        let key = (swing.clone(), self.of(at).body.clone(), self.of(at).idle, hurting);
        let (clash, hurt) = self.chance.lumped::<Blow>(arena, key, "", self.log);
        for (seat, sprung) in [by, at].into_iter().zip(clash.sprung).filter(|(_, sprung)| !sprung.is_empty()) {
            self.heed_roll(seat, sprung, Some(swing.skill_of(arena, seat)));
        }
        if let Some(body) = hurt {
            self.bout.fighters[at].idle = 0;
            self.take_hurt(at, body, hurting);
        }
        clash.jarred.into_iter().for_each(|site| self.change(at, Change::Jar(site)));
        if clash.force > 0 {
            self.knock_back(at, clash.force);
        }
        let parrying = if let Some(Guard::Parry(item)) = swing.guard { Some(item) } else { None };
        for (role, (seat, item)) in [(by, Some(swing.weapon)), (at, parrying)].into_iter().enumerate() {
            if let Some(item) = item.filter(|_| clash.wear[role] > 0) {
                self.wear(seat, item, clash.wear[role]);
            }
            if clash.fumbled[role] && self.of(seat).is_in() {
                self.heed_fumble();
                self.bout.fumbler = Some((seat as u8, item));
            }
        }
        clash.levels
    }

    pub fn wear(&mut self, seat: usize, item: u8, points: i32) {
        let (held, arms) = self.arena.arms(seat, item);
        if !arms.natural {
            let left = arms.lasts() - self.of(seat).body.kit.wields[usize::from(item)].wear;
            self.change(seat, Change::Mark(Mark::Corroded { item: held.name, site: Site::General }, points.min(left)));
            if points >= left {
                self.say(seat, |me| seen!("{}'s {} breaks.", me, held.name));
            } else {
                self.say(seat, |me| {
                    (
                        format!("{me}'s {} loses {points} of {left}.", held.name),
                        seen!("{}'s {} is damaged.", me, held.name),
                    )
                });
            }
        }
    }

    /// Rolls for what comes of a fumble. That waits for a step of its own, or each mishap would multiply a blow's outcomes.
    pub fn heed_fumble(&mut self) {
        let (arena, fumbler) = (self.arena, self.bout.fumbler.take());
        let Some(((seat, item), fumbles)) =
            fumbler.zip(arena.combat().matrix.as_ref().and_then(|it| it.fumbles.as_ref()))
        else {
            return;
        };
        let (seat, die) = (usize::from(seat), Dice::die(fumbles.table.len() as u32));
        let ask = Ask { who: self.name(seat), purpose: &"fumble" };
        let mishap = self.chance.band(ask, &die, |face| fumbles.table[face as usize - 1]).outcome;
        let loose = item.filter(|item| !arena.arms(seat, *item).1.natural);
        let (flags, says) = match (mishap, loose) {
            (Mishap::LoseDefence, _) => (Flags::NO_DEFENCE, "loses their next defence"),
            (Mishap::LoseAttack, _) => (Flags::NO_ATTACK, "loses their next attack"),
            (Mishap::LoseBoth, _) => (Flags::NO_ATTACK | Flags::NO_DEFENCE, "loses their next attack and defence"),
            (Mishap::Drop, Some(_)) => (Flags::DISARMED, "drops their weapon"),
            (Mishap::Break, Some(item)) => return self.wear(seat, item, MOST),
            (Mishap::HitFriend, Some(weapon)) => {
                return self.strike_amiss(seat, self.bystander(seat).unwrap_or(seat), weapon);
            }
            // Whoever has nothing to drop, break or swing wide falls over.
            _ => (Flags::PRONE, "falls"),
        };
        self.stance(seat).flags |= flags;
        self.say(seat, |me| seen!("{} {}.", me, says));
    }

    /// The first friend within reach.
    pub fn bystander(&self, seat: usize) -> Option<usize> {
        let is_friend =
            |other: &usize| *other != seat && self.arena.fighters[*other].side == self.arena.fighters[seat].side;
        (0..self.bout.fighters.len())
            .filter(is_friend)
            .find(|other| self.of(*other).is_in() && self.bout.distance(seat, *other) == 0)
    }

    /// A plain hit on someone that it wasn't meant for.
    pub fn strike_amiss(&mut self, by: usize, at: usize, weapon: u8) {
        let victim = if by == at { "themselves" } else { self.name(at) };
        self.say(by, |me| seen!("{} strikes {} by mistake.", me, victim));
        self.strike(by, at, weapon);
    }

    /// A plain hit that takes no roll.
    pub fn strike(&mut self, by: usize, at: usize, weapon: u8) {
        let arena = self.arena;
        let swing = self.bout.unopposed(by, at, weapon);
        let (site, damage) = self.chance.tabulated::<PlainHit>(arena, swing, "", &mut Voice(by, self.log));
        self.wound(at, site, damage, arena.arms(by, weapon).0.non_lethal, None);
    }
}

struct PlainHit;

impl SubRule for PlainHit {
    type Rules = Arena;
    type Key = Swing;
    type Outcome = (Site, i32);
    type Note = Note;

    fn run(arena: &Arena, swing: &Swing, _: &str, chance: &mut impl Chance, log: &mut impl Log<Note>) -> (Site, i32) {
        let rolled =
            swing.add_bonuses(arena, (Hit::default().roll(arena, swing, chance), swing.dice(arena)), chance, log);
        let site = swing.roll_site(arena, chance);
        (site, (rolled - swing.armour(arena, site, chance).iter().sum::<i32>()).max(0))
    }
}
