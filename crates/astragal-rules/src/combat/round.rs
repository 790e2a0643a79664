//! The order of turns, the end of a round, and the end of a fight.

use astragal_dice::chance::{Chance, Log, Silent};
use serde::Serialize;

use super::bout::{Fighting, Flags, Play};
use super::change::Change;
use super::{Arena, Bout, Ending, Report};
use crate::name::listed;
use crate::{Name, Note};

/// A fight that nobody has won after this many rounds is a draw.
pub const MOST_ROUNDS: i64 = 250;

/// When someone's next turn comes; the least goes first. It is one word, so that finding the first takes no branches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot(u64);

impl Slot {
    /// The lowest byte is left for a seat.
    fn new(pass: u8, rank: i32, tie: i32) -> Self {
        const HALF: i32 = 1 << 23;
        let field = |number: i32| (number.clamp(-HALF, HALF - 1) + HALF) as u64;
        Self(u64::from(pass) << 56 | field(rank) << 32 | field(-tie) << 8)
    }
}

/// How one fighter stands, for showing.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub name: Name,
    pub side: usize,
    pub rank: i32,
    /// It is their turn.
    pub next: bool,
    pub actions_left: Option<u8>,
    /// Prone, disarmed and the like.
    pub state: Vec<String>,
    /// What they could do with a turn.
    pub choices: Vec<String>,
    /// Whom they could attack, with what, and every manoeuvre that is open to them.
    pub targets: Vec<Name>,
    pub weapons: Vec<Name>,
    pub manoeuvres: Vec<&'static str>,
}

impl Bout {
    /// How many attacks their skill is split into.
    pub(super) fn parts(&self, arena: &Arena, seat: usize, weapon: u8) -> u8 {
        let chance = self.fighters[seat].acting().kit.wields[usize::from(weapon)].chance;
        let split = arena
            .combat()
            .turns
            .split
            .as_ref()
            .filter(|split| chance > split.over && arena.fighters[seat].tactics.splits);
        split.map_or(1, |split| (chance as u32 / split.least).clamp(1, 10) as u8)
    }

    /// Their rank, the sooner the lower; and what breaks a tie, the sooner the higher.
    fn rank(&self, arena: &Arena, seat: usize) -> (i32, i32) {
        let fighter = &self.fighters[seat];
        let (rank, tie) = match self.missile_in_hand(arena, seat) {
            Some(weapon) => fighter.acting().kit.wields[usize::from(weapon)].rank,
            None => fighter.grip().rank,
        };
        (rank + i32::from(fighter.stance.initiative) * arena.combat().turns.sense(), tie)
    }

    /// When they next act this round, if they do.
    #[inline]
    pub(super) fn slot(&self, arena: &Arena, seat: usize) -> Option<Slot> {
        let (fighter, turns) = (&self.fighters[seat], &arena.combat().turns);
        let (taken, (rank, tie)) = (fighter.stance.turns, self.rank(arena, seat));
        if arena.fighters[seat].tactics.splits && !turns.passes && taken > 0 {
            let weapon = self.missile_in_hand(arena, seat).or(fighter.grip().close)?;
            let later = turns.split.as_ref()?.apart.saturating_mul(taken.into());
            let acts = fighter.can_act() && taken < self.parts(arena, seat, weapon);
            return acts.then(|| Slot::new(0, rank.saturating_add(later), tie));
        }
        ((turns.passes | (taken == 0)) & fighter.can_act() & (fighter.actions_left() > 0))
            .then_some(Slot::new(taken, rank, tie))
    }

    /// Whose turn it is; nobody's once the round is over.
    pub(super) fn next(&self, arena: &Arena) -> Option<usize> {
        let placed = |seat| self.slot(arena, seat).map_or(u64::MAX, |Slot(slot)| slot | seat as u64);
        (0..self.fighters.len())
            .map(placed)
            .min()
            .filter(|first| *first < u64::MAX)
            .map(|first| usize::from(first as u8))
    }

    /// How it ends, if a side has nobody left and no blow is owed.
    pub(super) fn decided(&self, arena: &Arena) -> Option<Ending> {
        let mut stands = [false; 2];
        for (fighter, entrant) in self.fighters.iter().zip(&arena.fighters) {
            stands[entrant.side] |= fighter.can_act();
        }
        Ending::of(stands)
    }

    /// Whether the next step ends a round.
    pub fn is_round_over(&self, arena: &Arena) -> bool {
        self.decided(arena).is_some() || self.next(arena).is_none()
    }

    /// Takes the next turn by tactics, or ends the round; whether it was the round that ended.
    pub fn step(&mut self, arena: &Arena, chance: &mut impl Chance, log: &mut impl Log<Report>) -> bool {
        let (decided, next) = chance.once(|| {
            let decided = self.decided(arena);
            (decided, if decided.is_none() { self.next(arena) } else { None })
        });
        let mut play = Play::new(arena, self, chance, log);
        match next {
            Some(seat) => {
                play.take_turn(seat);
                play.heed_hooks();
            }
            None => {
                play.end_round();
                if let Some(ending) = decided.or_else(|| play.bout.decided(arena)) {
                    play.finish(ending);
                }
            }
        }
        next.is_none()
    }

    /// Plays to the end by tactics; the rounds that it took.
    pub fn play_out(&mut self, arena: &Arena, chance: &mut impl Chance, log: &mut impl Log<Report>) -> i64 {
        let mut rounds = 0;
        while self.ending.is_none() {
            rounds += i64::from(self.step(arena, chance, log));
            if rounds == MOST_ROUNDS && self.ending.is_none() {
                Play::new(arena, self, chance, log).finish(Ending::Draw);
            }
        }
        rounds
    }

    /// Leaves the counting of rounds to the caller, who must [`tire`](Self::tire) the fighters if it lasts as many
    /// more as this gives.
    pub fn stop_counting(&mut self, arena: &Arena) -> Option<usize> {
        let (rounds, most) = self.rounds.take().zip(arena.rules.fatigue.exertion.after_rounds)?;
        Some((usize::from(most) + 1).saturating_sub(rounds.into()))
    }

    /// Makes the rolls that follow a long fight.
    pub fn tire(&mut self, arena: &Arena, chance: &mut impl Chance) {
        let log = &mut Silent;
        let mut play = Play::new(arena, self, chance, log);
        for seat in 0..play.bout.fighters.len() {
            play.change(seat, Change::Disengage { long: true });
        }
    }

    /// Everyone, in the order that they act.
    pub fn standings(&self, arena: &Arena) -> Vec<Standing> {
        let next = self.next(arena).filter(|_| self.decided(arena).is_none());
        let mut seats: Vec<_> = (0..self.fighters.len()).collect();
        seats
            .sort_by_key(|seat| (!self.fighters[*seat].is_in(), self.rank(arena, *seat).0, -self.rank(arena, *seat).1));
        let standing = |seat: usize| {
            let fighter = &self.fighters[seat];
            Standing {
                name: arena.fighters[seat].name,
                side: arena.fighters[seat].side,
                rank: self.rank(arena, seat).0 * arena.combat().turns.sense(),
                next: next == Some(seat),
                actions_left: fighter.body.kit.actions.map(|_| fighter.actions_left()),
                state: fighter.in_words(),
                choices: self.choices(arena, seat),
                targets: self.targets(arena, seat),
                weapons: arena.fighters[seat].weapons.iter().map(|weapon| weapon.name).collect(),
                manoeuvres: self.manoeuvres(arena, seat).map(|(word, _)| word).collect(),
            }
        };
        seats.into_iter().map(standing).collect()
    }

    /// Who is next and what they can do, or that the round or the fight is over.
    pub fn prompt(&self, arena: &Arena) -> String {
        match (self.decided(arena), self.next(arena)) {
            (Some(Ending::Draw), _) => "Nobody is left fighting; `peace` ends it.".to_owned(),
            (Some(ending), _) => format!("Only the {} side is left fighting; `peace` ends it.", ending.word()),
            (_, None) => "Everyone has acted; `round` starts the next.".to_owned(),
            (_, Some(seat)) => format!(
                "Next: {}, who can {}.",
                arena.fighters[seat].name,
                crate::name::either(self.choices(arena, seat))
            ),
        }
    }
}

impl Fighting {
    fn in_words(&self) -> Vec<String> {
        let words = [
            (!self.body.up, if self.body.condition.dead { "dead" } else { "down" }),
            (self.has(Flags::YIELDED), "yielded"),
            (self.has(Flags::FLED), "fled"),
            (self.body.up && self.is_prone(), "prone"),
            (self.has(Flags::DISARMED), "disarmed"),
            (self.has(Flags::STUCK), "weapon stuck"),
            (self.has(Flags::UNAWARE), "surprised"),
            (self.has(Flags::HELD), "held"),
            (self.has(Flags::WARDING), "warding"),
            (self.has(Flags::AIMING), "aiming"),
            (
                self.has(Flags::NO_ATTACK | Flags::HESITANT)
                    || self.stance.reeling > 0
                    || self.body.kit.edge.cannot_attack,
                "cannot attack",
            ),
            (self.has(Flags::NO_DEFENCE), "loses a defence"),
            (self.stance.blinded > 0, "blinded"),
            (self.stance.hampered > 0, "hampered"),
            (self.stance.loading > 0, "loading"),
            (self.stance.casting > 0, "casting"),
        ];
        words.into_iter().filter(|(holds, _)| *holds).map(|(_, word)| word.to_owned()).collect()
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// A round passes for everyone's body, and the next begins.
    pub fn end_round(&mut self) {
        for seat in 0..self.bout.fighters.len() {
            let fighter = &mut self.bout.fighters[seat];
            fighter.idle += u16::from(fighter.body.due_in.is_some());
            if fighter.body.due_in.is_some_and(|due| fighter.idle >= due) {
                self.change(seat, Change::CatchUp);
            }
        }
        self.refresh(1);
        self.log.note(|| Report::RoundEnds);
    }

    /// Some rounds have passed, and everyone has their actions again.
    pub fn refresh(&mut self, rounds: i32) {
        let counted = self.arena.rules.fatigue.exertion.after_rounds.map_or(0, |most| i32::from(most) + 1);
        self.bout.rounds = self.bout.rounds.map(|old| (i32::from(old) + rounds).min(counted).min(u8::MAX.into()) as u8);
        for seat in 0..self.bout.fighters.len() {
            let fighter = &mut self.bout.fighters[seat];
            // A round with no turn given to a long spell is the end of it.
            fighter.stance.casting *= u8::from(rounds == 0 || (rounds == 1 && fighter.stance.turns > 0));
            (fighter.stance.turns, fighter.stance.spent, fighter.stance.defences, fighter.before) = (0, 0, 0, None);
            fighter
                .stance
                .flags
                .remove(Flags::UNAWARE | Flags::HESITANT | Flags::ATTACKED | Flags::LUCKY | Flags::OWED);
        }
        self.meet_formations();
    }

    /// Whoever faces a formation at close quarters, and is in none, loses an action.
    pub fn meet_formations(&mut self) {
        let arena = self.arena;
        let needs = |seat: usize| arena.traits(seat).filter_map(|it| it.formation).min();
        let seats = 0..arena.fighters.len();
        if seats.clone().all(|seat| needs(seat).is_none()) {
            return;
        }
        for seat in seats.filter(|seat| needs(*seat).is_none()) {
            let close =
                || self.bout.foes(arena, seat).filter(|foe| self.bout.distance(seat, *foe) == 0).filter_map(needs);
            if close().any(|needed| close().count() >= needed)
                && self.of(seat).is_in()
                && self.of(seat).stance.spent == 0
            {
                self.bout.fighters[seat].spend();
                self.say(seat, |me| format!("{me} loses an action against the formation."));
            }
        }
    }

    pub fn finish(&mut self, ending: Ending) {
        let (arena, bout) = (self.arena, &*self.bout);
        self.log.note(|| {
            let those = |word: &str, which: fn(&Fighting) -> bool| {
                let those = bout.fighters.iter().zip(&arena.fighters).filter(|(fighter, _)| which(fighter));
                let names = listed(those.map(|(_, entrant)| entrant.name));
                if names.is_empty() { names } else { format!(" {word}: {names}.") }
            };
            let standing = those("Still standing", Fighting::is_in)
                + &those("Yielded", |it| it.has(Flags::YIELDED))
                + &those("Fled", |it| it.has(Flags::FLED));
            let end =
                if ending == Ending::Draw { "Neither side".to_owned() } else { format!("The {} side", ending.word()) };
            Report::Note(None, Note::news(format!("{end} wins.{standing}")))
        });
        self.disengage();
        self.bout.ending = Some(ending);
    }

    /// The fight is over for everyone, and only what it did to them is kept.
    pub fn disengage(&mut self) {
        let exertion = &self.arena.rules.fatigue.exertion;
        let long = exertion.after_rounds.is_some_and(|most| self.bout.rounds > Some(most));
        for seat in 0..self.bout.fighters.len() {
            // Where nothing follows, nobody reads the rounds in which nothing fell due.
            if self.arena.last && !long {
                self.bout.fighters[seat].idle = 0;
            } else if long || self.of(seat).idle > 0 || self.of(seat).body.condition.exerted != Default::default() {
                self.change(seat, Change::Disengage { long });
            }
            let flags = self.of(seat).stance.flags & (Flags::FALLEN | Flags::YIELDED | Flags::FLED);
            *self.stance(seat) = super::bout::Stance { flags, ..Default::default() };
        }
        self.bout.ties.clear();
        (self.bout.rounds, self.bout.worst) = (Some(0), 0);
    }
}
