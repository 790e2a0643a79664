//! What the game master can ask of a fight.

use astragal_dice::chance::{Chance, Log};

use super::bout::Flags;
use super::play::Play;
use super::{Arena, Bout, Defence, Entry, Manoeuvre, Report};
use crate::checks::Luck;
use crate::{DONE, Name, Outcome, REFUSED, UNABLE, seen};

/// The turn is spent, and nothing comes of it.
pub const HINDERED: Outcome = "hindered";

#[derive(Clone, Debug)]
pub enum Order {
    Enter(Entry),
    Attack(Attack),
    /// With the most metres that it is to cover, if it is a move.
    Manoeuvre(usize, Manoeuvre, Option<i32>),
    /// They make a spell ready, which takes so many turns, or keep the one that they have.
    Hold(usize, Option<(Name, u8)>),
    /// [`Melee::is_busy`](super::Melee::is_busy) then tells whether they can go ahead.
    Busy(Business),
    /// Nothing, but to see how things stand after such business.
    Look,
    /// So many rounds have passed on the campaign's clock.
    Rounds(i32),
    /// To the end, by everyone's tactics.
    Auto,
    Peace,
}

/// A turn that goes on something that is not the fight's business, such as a spell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Business {
    pub seat: usize,
    /// Whom they must get to first.
    pub touching: Option<usize>,
    /// How many turns in a row it takes.
    pub turns: u8,
    pub spell: Option<Name>,
    /// Someone who answers it with a spell of their own, and is busy too if they have the action for that.
    pub answered_by: Option<(usize, Name)>,
}

impl Order {
    /// Whether how it comes out is the result of the action that gave it.
    pub fn has_outcome(&self) -> bool {
        matches!(self, Self::Attack(_) | Self::Manoeuvre(..) | Self::Hold(..) | Self::Auto)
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
    /// The charge is a dive, which the fight sees for itself.
    pub dive: bool,
    /// The charge carries on past the foe.
    pub past: bool,
    /// It is as if they had aimed.
    pub aimed: bool,
    /// The weapon is set against the foe's charge.
    pub set: bool,
    /// A weapon that impales is left in the wound.
    pub leave_in: bool,
    /// They fall back as they shoot.
    pub retreating: bool,
    pub subdue: bool,
    /// The shot has strayed to this foe: a crowd is nothing to it, and it wins no special effects.
    pub stray: bool,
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
    /// On a roll to resist a special effect, should they lose it.
    Resist,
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
            Order::Enter(entry) => (play.enter(entry), 0),
            Order::Attack(attack) => play.in_turn(attack.by, true, |play| play.try_attack(attack)),
            Order::Manoeuvre(seat, Manoeuvre::Luck, _) if !play.of(*seat).body.up => (play.buy_last_action(*seat), 0),
            Order::Manoeuvre(seat, act, most) => {
                play.in_turn(*seat, act.takes_a_turn(), |play| play.try_manoeuvre(*seat, *act, *most))
            }
            Order::Hold(seat, spell) => play.in_turn(*seat, true, |play| play.hold(*seat, *spell)),
            // What someone who is down can still do is for the business itself to say.
            Order::Busy(Business { seat, .. }) if !play.of(*seat).acting().up => {
                play.set(*seat, Flags::BUSY, true);
                (DONE, 0)
            }
            Order::Busy(business) => (DONE, play.attend_to(*business)),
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
                let begun = play.bout.fighters.iter().any(|it| it.stance.turns > 0 || it.stance.delay > 0);
                if begun {
                    play.end_round();
                }
                play.disengage();
                play.bout.ending = Some(super::Ending::Draw);
                return (DONE, begun.into());
            }
        };
        play.heed_fumble();
        play.heed_hooks();
        play.settle();
        // A body must be up to date before anything else can happen to it.
        for seat in 0..play.bout.fighters.len() {
            play.body_now(seat);
        }
        (outcome, rounds)
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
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

    /// The rounds that it took. How it comes out is for the business itself to say.
    fn attend_to(&mut self, business: Business) -> i64 {
        let Business { seat, touching, spell, .. } = business;
        let is_at_hand = touching.is_none_or(|other| self.bout.distance(seat, other) == 0);
        let rounds = if is_at_hand && self.bout.distraction(seat).is_none() && self.release(seat, spell) {
            self.set(seat, Flags::BUSY, true);
            self.say(seat, |me| seen!("{} lets go the spell that they held.", me));
            0
        } else {
            self.in_turn(seat, true, |play| play.set_about(business)).1
        };
        if let Some((other, spell)) = business.answered_by.filter(|_| self.of(seat).has(Flags::BUSY)) {
            self.react(other, spell);
        }
        rounds
    }

    fn set_about(&mut self, Business { seat, touching, turns, spell, .. }: Business) -> Outcome {
        let (arena, distraction) = (self.arena, self.bout.distraction(seat));
        let phase = arena.combat().turns.magic_phase().filter(|_| spell.is_some());
        if let Some(phase) = phase.filter(|_| self.bout.is_late_for_magic(arena)) {
            return self.refuse(seat, &format!("is too late for this round's {phase}; `round` starts the next"));
        }
        let (step, run) = (self.bout.reach(arena, seat, &arena.combat().movement.step), self.bout.dash(arena, seat, 0));
        let away = touching.map(|other| (other, self.bout.gap(arena, seat, other))).filter(|(_, metres)| *metres > 0);
        if away.is_some_and(|(_, metres)| metres == i32::MAX) {
            return self.refuse(seat, "would need wings to get there");
        }
        self.set(seat, Flags::CAST, phase.is_some());
        let is_kept = distraction.is_some() || away.is_some_and(|(_, metres)| metres > step);
        let is_done = self.work_at(seat, if is_kept { 1 } else { turns });
        match (distraction, away) {
            (Some(why), _) => self.tell(seat, |me| seen!("{} {}.", me, why)),
            (_, Some((other, metres))) if metres > step => {
                self.tell(seat, |me| format!("{me} is {metres} m away, and the turn goes on getting there."));
                self.pay_for(seat, metres.min(run));
                self.advance(seat, other, run);
            }
            _ => {
                away.into_iter().for_each(|(other, _)| self.advance(seat, other, step));
                self.set(seat, Flags::BUSY, is_done);
            }
        }
        DONE
    }

    /// A spell that they hold ready is an answer that takes no action.
    fn react(&mut self, seat: usize, spell: Name) {
        let is_able = self.bout.distraction(seat).is_none();
        if is_able && self.release(seat, Some(spell)) {
            return self.set(seat, Flags::BUSY, true);
        }
        if self.of(seat).actions_left() == 0 || !is_able {
            return self.tell(seat, |me| format!("{me} has no action to answer with."));
        }
        self.bout.fighters[seat].spend();
        self.set(seat, Flags::BUSY, true);
    }
}
