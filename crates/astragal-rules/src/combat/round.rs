//! How a fight stands, the end of a round, and the end of a fight.

use astragal_dice::chance::{Chance, Log, Silent};
use serde::Serialize;

use super::bout::{Fighting, Flags};
use super::change::Change;
use super::play::Play;
use super::{Arena, Bout, Ending, Report};
use crate::{Name, seen};

/// A fight that nobody has won after this many rounds is a draw.
pub const MOST_ROUNDS: i64 = 250;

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
    /// Whom only a charge would reach.
    pub charges: Vec<Name>,
}

impl Bout {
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
        self.fumbler.is_none() && (self.decided(arena).is_some() || self.next(arena).is_none())
    }

    /// Settles a fumble, takes the next turn by tactics, or ends the round; whether it was the round that ended.
    pub fn step(&mut self, arena: &Arena, chance: &mut impl Chance, log: &mut impl Log<Report>) -> bool {
        if self.fumbler.is_some() {
            let mut play = Play::new(arena, self, chance, log);
            play.heed_fumble();
            play.settle_if_tangled();
            return false;
        }
        let (decided, next) = chance.once(|| {
            let decided = self.decided(arena);
            let next = if decided.is_none() { self.next(arena) } else { None };
            (decided, next.map(|seat| (seat, self.intent(arena, seat))))
        });
        let mut play = Play::new(arena, self, chance, log);
        match next {
            Some((seat, intent)) => {
                play.take_turn(seat, intent);
                play.heed_hooks();
                play.settle_if_tangled();
            }
            None => {
                play.end_round();
                play.settle_if_tangled();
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
                state: self.in_words(arena, seat),
                choices: self.choices(arena, seat),
                targets: self.targets(arena, seat),
                charges: self.charges(arena, seat),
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
                "{}Next: {}, who can {}.",
                self.phase_in_words(arena).unwrap_or_default(),
                arena.fighters[seat].name,
                crate::name::either(self.choices(arena, seat))
            ),
        }
    }

    fn in_words(&self, arena: &Arena, seat: usize) -> Vec<String> {
        let (fighter, height) = (&self.fighters[seat], self.fighters[seat].stance.height);
        let more = [
            self.steed(arena, seat).map(|steed| format!("riding {}", steed.name)),
            (height > 0).then(|| format!("{height} m up")),
            self.held_spell(arena, seat).map(|_| "holding a spell".to_owned()),
        ];
        fighter.in_words().into_iter().chain(more.into_iter().flatten()).collect()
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
            (self.has(Flags::ENTANGLED), "entangled"),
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
            (self.stance.hindrance() > 0, "hampered"),
            (self.stance.loading > 0, "loading"),
            (self.stance.casting > 0 && !self.has(Flags::DISARMED), "casting"),
        ];
        words.into_iter().filter(|(holds, _)| *holds).map(|(_, word)| word.to_owned()).collect()
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    #[inline]
    fn settle_if_tangled(&mut self) {
        if self.arena.is_tangled || !self.bout.ties.is_empty() {
            self.settle();
        }
    }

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
            // A round with no turn given to a spell, whether long or held, is the end of it.
            let is_kept = rounds == 0 || (rounds == 1 && self.of(seat).stance.turns > 0);
            if !is_kept && !self.bout.ties.is_empty() {
                self.lose_spell(seat);
            }
            let fighter = &mut self.bout.fighters[seat];
            (fighter.stance.casting, fighter.stance.delay) = (fighter.stance.casting * u8::from(is_kept), 0);
            (fighter.stance.turns, fighter.stance.spent, fighter.stance.defences, fighter.before) = (0, 0, 0, None);
            fighter.stance.flags.remove(
                Flags::UNAWARE
                    | Flags::HESITANT
                    | Flags::ATTACKED
                    | Flags::LUCKY
                    | Flags::OWED
                    | Flags::CAST
                    | Flags::DIVED,
            );
        }
        self.bout.end_dodges();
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
                self.say(seat, |me| seen!("{} loses an action against the formation.", me));
            }
        }
    }

    pub fn finish(&mut self, ending: Ending) {
        let (arena, bout) = (self.arena, &*self.bout);
        self.log.note(|| {
            let those = |word: &'static str, which: fn(&Fighting) -> bool| {
                let those = bout.fighters.iter().zip(&arena.fighters).filter(|(fighter, _)| which(fighter));
                let names: Vec<_> = those.map(|(_, entrant)| entrant.name).collect();
                (!names.is_empty()).then(|| seen!(" {}: {}.", word, names))
            };
            let end = if ending == Ending::Draw { seen!("Neither side") } else { seen!("The {} side", ending.word()) };
            let (standing, yielded) =
                (those("Still standing", Fighting::is_in), those("Yielded", |it| it.has(Flags::YIELDED)));
            Report::Note(
                None,
                seen!("{} wins.{}{}{}", end, standing, yielded, those("Fled", |it| it.has(Flags::FLED))).into(),
            )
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
        (self.bout.rounds, self.bout.worst, self.bout.situations) = (Some(0), 0, 0);
    }
}
