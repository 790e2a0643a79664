//! What the game master can ask of a fight.

use astragal_dice::chance::{Ask, Chance, Log};

use super::bout::{Flags, Play};
use super::change::Change;
use super::{Arena, Bout, Defence, Manoeuvre, Report};
use crate::checks::Luck;
use crate::name::listed;
use crate::{DONE, Name, Note, Outcome, REFUSED, UNABLE};

/// The turn is spent, and nothing comes of it.
pub const HINDERED: Outcome = "hindered";

#[derive(Clone, Debug)]
pub enum Order {
    /// Some fighters come in, at a distance from the foe; some of them by surprise.
    Enter {
        seats: Vec<usize>,
        metres: i16,
        surprised: Vec<usize>,
    },
    Attack(Attack),
    Manoeuvre(usize, Manoeuvre),
    /// Their turn goes on something that is not the fight's business, such as a spell, for which they may have to
    /// get to someone. [`Melee::is_busy`](super::Melee::is_busy) then tells whether they can.
    Busy {
        seat: usize,
        touching: Option<usize>,
        /// How many turns in a row it takes.
        turns: u8,
        /// Someone who spends an action in answer to it, and is busy too if they have one.
        answered_by: Option<usize>,
    },
    /// Nothing, but to see how things stand after such business.
    Look,
    /// So many rounds have passed on the campaign's clock.
    Rounds(i32),
    /// To the end, by everyone's tactics.
    Auto,
    Peace,
}

impl Order {
    /// Whether how it comes out is the result of the action that gave it.
    pub fn has_outcome(&self) -> bool {
        matches!(self, Self::Attack(_) | Self::Manoeuvre(..) | Self::Auto)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Attack {
    pub by: usize,
    pub at: usize,
    /// What is left out here is up to their tactics.
    pub weapon: Option<u8>,
    pub defence: Option<Defence>,
    /// Special effects that the attacker and the defender would like.
    pub effects: [Vec<Name>; 2],
    /// What each would have a luck point do.
    pub luck: [Option<Gamble>; 2],
    /// The special effect that the defender would prepare against.
    pub counter: Option<Name>,
    /// Where the attacker would strike, if they win the choice.
    pub location: Option<Name>,
    pub modifier: i32,
    /// A bit for each row of the situations.
    pub situations: u64,
    /// What the foe's cover stops, and the locations that it leaves open.
    pub cover: i32,
    pub exposed: Vec<Name>,
    /// Any others in the path of a sweep.
    pub also: Vec<usize>,
    pub leap: bool,
    pub charge: bool,
    /// The weapon is set against the foe's charge.
    pub set: bool,
    /// A weapon that impales is left in the wound.
    pub leave_in: bool,
    /// They fall back as they shoot.
    pub retreating: bool,
    pub subdue: bool,
    /// Someone is choosing, and would like to be told what they could.
    pub by_hand: bool,
}

/// A point of luck that is spent on a blow, if the blow gives cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gamble {
    /// On their own roll, should it fail.
    Own(Luck),
    /// On making the attacker roll again, should they hit.
    Attack,
    /// On rolling the damage again, should it go against them.
    Damage,
}

impl Attack {
    pub(super) fn plain(by: usize, at: usize) -> Self {
        Self { by, at, ..Self::default() }
    }
}

impl Bout {
    /// Carries out an order: how it came out, and the rounds that it took.
    pub fn obey(
        &mut self,
        arena: &Arena,
        order: &Order,
        chance: &mut impl Chance,
        log: &mut impl Log<Report>,
    ) -> (Outcome, i64) {
        let mut play = Play::new(arena, self, chance, log);
        let (outcome, rounds) = match order {
            Order::Enter { seats, metres, surprised } => (play.enter(seats, *metres, surprised), 0),
            Order::Attack(attack) => play.in_turn(attack.by, true, |play| play.try_attack(attack)),
            Order::Manoeuvre(seat, Manoeuvre::Luck) if !play.of(*seat).body.up => (play.buy_last_action(*seat), 0),
            Order::Manoeuvre(seat, act) => {
                play.in_turn(*seat, act.takes_a_turn(), |play| play.try_manoeuvre(*seat, *act))
            }
            // What someone who is down can still do is for the business itself to say.
            Order::Busy { seat, .. } if !play.of(*seat).acting().up => {
                play.set(*seat, Flags::BUSY, true);
                (DONE, 0)
            }
            &Order::Busy { seat, touching, turns, answered_by } => {
                let (_, rounds) = play.in_turn(seat, true, |play| play.set_about(seat, touching, turns));
                if let Some(other) = answered_by.filter(|_| play.of(seat).has(Flags::BUSY)) {
                    play.react(other);
                }
                (DONE, rounds)
            }
            Order::Look => (DONE, 0),
            Order::Rounds(rounds) => {
                play.refresh(*rounds);
                (DONE, 0)
            }
            Order::Auto => {
                let rounds = self.play_out(arena, chance, log);
                return (self.ending.map_or(DONE, super::Ending::word), rounds);
            }
            Order::Peace => {
                let begun = play.bout.fighters.iter().any(|fighter| fighter.stance.turns > 0);
                if begun {
                    play.end_round();
                }
                play.disengage();
                play.bout.ending = Some(super::Ending::Draw);
                return (DONE, begun.into());
            }
        };
        play.heed_hooks();
        // A body must be up to date before anything else can happen to it.
        for seat in 0..play.bout.fighters.len() {
            if play.of(seat).idle > 0 {
                play.change(seat, Change::CatchUp);
            }
        }
        (outcome, rounds)
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    fn enter(&mut self, seats: &[usize], metres: i16, surprised: &[usize]) -> Outcome {
        let (arena, turns) = (self.arena, &self.arena.combat().turns);
        let old = |seat: &usize| !seats.contains(seat);
        for &seat in seats {
            // At the start the second side stands off; later, newcomers arrive that far behind their own.
            let side = arena.fighters[seat].side;
            let line = (0..arena.fighters.len()).filter(old).find(|other| arena.fighters[*other].side != side);
            let back = if side == 0 { line.map_or(0, |_| -metres) } else { metres };
            self.stance(seat).at = line.map_or(0, |foe| self.of(foe).stance.at).saturating_add(back);
            let ask = Ask { who: self.name(seat), purpose: &turns.called };
            let rolled = turns.die.as_ref().map_or(0, |die| self.chance.roll(ask, die));
            let taken = surprised.contains(&seat);
            self.stance(seat).initiative =
                (rolled + i64::from(taken) * i64::from(turns.surprise)).clamp(-1000, 1000) as i16;
            self.set(seat, Flags::UNAWARE | Flags::HESITANT, taken);
        }
        for seat in 0..arena.fighters.len() {
            let newly_met = self.bout.foes(arena, seat).filter(|foe| !old(&seat) || !old(foe)).collect::<Vec<_>>();
            self.face(seat, &newly_met);
        }
        self.meet_formations();
        let bout = &*self.bout;
        self.log.note(|| {
            let order = bout.standings(arena).into_iter().map(|it| format!("{} on {}", it.name, it.rank));
            Report::Note(None, Note::news(format!("By {}: {}.", turns.called, listed(order))))
        });
        DONE
    }

    /// They roll once against the most frightening of some foes.
    fn face(&mut self, seat: usize, foes: &[usize]) {
        let arena = self.arena;
        let traits = |foe: &usize| arena.traits(*foe).filter_map(|it| it.frightens.as_ref());
        let Some(fright) = foes.iter().flat_map(traits).max_by_key(|fright| fright.flee.len()) else { return };
        let kit = self.of(seat).body.kit.clone();
        if !self.of(seat).is_in() || kit.ignores_pain || traits(&seat).next().is_some() {
            return;
        }
        let (skill, ask) = (fright.skill.0, Ask { who: self.name(seat), purpose: &"fear" });
        let chance = kit.look(arena, |me| me.skill(skill));
        let (throw, level) = arena.rules.checks.level(self.chance, ask, chance, kit.handicap);
        self.heed_roll(seat, throw.sprung, Some(skill));
        let [flees, hesitates] = [&fright.flee, &fright.hesitate].map(|levels| levels.iter().any(|it| it.0 == level));
        self.stance(seat).flags |= if flees {
            Flags::FLED
        } else if hesitates {
            Flags::HESITANT
        } else {
            Flags::empty()
        };
        let end = if flees {
            "flees"
        } else if hesitates {
            "holds back for a round"
        } else {
            "stands firm"
        };
        self.tell(seat, |me| format!("{me}, {skill} {chance} against fear: {throw}: {level}, and {end}."));
    }

    /// Lets someone act, in or out of order. If they have had their turns, the round ends first.
    fn in_turn(&mut self, seat: usize, takes_a_turn: bool, act: impl FnOnce(&mut Self) -> Outcome) -> (Outcome, i64) {
        let new_round = takes_a_turn && self.of(seat).can_act() && self.bout.slot(self.arena, seat).is_none();
        if new_round {
            self.say(seat, |me| format!("{me} has no turn left, so the round ends."));
            self.end_round();
        }
        if !self.of(seat).can_act() || (takes_a_turn && self.bout.slot(self.arena, seat).is_none()) {
            self.tell(seat, |me| format!("{me} is out of the fight, or has no actions."));
            return (if new_round { HINDERED } else { UNABLE }, new_round.into());
        }
        // What the round's end has made impossible is no refusal, for that would take the round back.
        let outcome = act(self);
        (if new_round && outcome == UNABLE { HINDERED } else { outcome }, new_round.into())
    }

    pub(super) fn refuse(&mut self, seat: usize, why: &str) -> Outcome {
        self.tell(seat, |me| format!("{me} {why}."));
        REFUSED
    }

    fn set_about(&mut self, seat: usize, touching: Option<usize>, turns: u8) -> Outcome {
        let (movement, distraction) = (&self.arena.combat().movement, self.bout.distraction(seat));
        let [step, run] = [&movement.step, &movement.run].map(|way| self.bout.reach(seat, way));
        let away = touching.map(|other| (other, self.bout.distance(seat, other))).filter(|(_, metres)| *metres > 0);
        let is_kept = distraction.is_some() || away.is_some_and(|(_, metres)| metres > step);
        let is_done = self.work_at(seat, if is_kept { 1 } else { turns });
        match (distraction, away) {
            (Some(why), _) => self.tell(seat, |me| format!("{me} {why}.")),
            (_, Some((other, metres))) if metres > step => {
                self.tell(seat, |me| format!("{me} is {metres} m away, and the turn goes on getting there."));
                self.advance(seat, other, run);
            }
            _ => {
                away.into_iter().for_each(|(other, _)| self.advance(seat, other, step));
                self.set(seat, Flags::BUSY, is_done);
            }
        }
        DONE
    }

    fn react(&mut self, seat: usize) {
        if self.of(seat).actions_left() == 0 || self.bout.distraction(seat).is_some() {
            return self.tell(seat, |me| format!("{me} has no action to answer with."));
        }
        self.bout.fighters[seat].spend();
        self.set(seat, Flags::BUSY, true);
    }
}
