//! What the game master can ask of a fight.

use astragal_dice::chance::{Ask, Chance, Log};

use super::body::Change;
use super::bout::{Flags, Play};
use super::{Arena, Bout, Defence, Report};
use crate::condition::Mark;
use crate::name::listed;
use crate::{DONE, Name, Note, Outcome, REFUSED, UNABLE};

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
    /// Their turn goes on something that is not the fight's business, such as a spell.
    Busy(usize),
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
    pub modifier: i32,
    /// A bit for each row of the situations.
    pub situations: u64,
    pub charge: bool,
    pub subdue: bool,
    /// Someone is choosing, and would like to be told what they could.
    pub by_hand: bool,
}

impl Attack {
    pub(super) fn plain(by: usize, at: usize) -> Self {
        Self { by, at, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manoeuvre {
    Stand,
    /// Pick up a weapon, or load one.
    Ready,
    Close,
    Withdraw,
    /// Get free of a grip, a net, or a weapon that was left in them.
    Struggle,
    Outmanoeuvre,
    Brace,
    Ward,
    /// Buy one more action.
    Luck,
    Wait,
    Flee,
    Yield,
}

impl Manoeuvre {
    pub const ALL: [(&str, Self); 12] = [
        ("stand", Self::Stand),
        ("ready", Self::Ready),
        ("close", Self::Close),
        ("withdraw", Self::Withdraw),
        ("struggle", Self::Struggle),
        ("outmanoeuvre", Self::Outmanoeuvre),
        ("brace", Self::Brace),
        ("ward", Self::Ward),
        ("luck", Self::Luck),
        ("wait", Self::Wait),
        ("flee", Self::Flee),
        ("yield", Self::Yield),
    ];

    /// Those that are always open would only lengthen every prompt.
    pub(super) fn is_worth_offering(self) -> bool {
        !matches!(self, Self::Flee | Self::Yield | Self::Brace | Self::Withdraw)
    }

    fn takes_a_turn(self) -> bool {
        !matches!(self, Self::Ward | Self::Luck | Self::Yield)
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
        let mut play = Play { arena, bout: self, chance, log };
        let (outcome, rounds) = match order {
            Order::Enter { seats, metres, surprised } => (play.enter(seats, *metres, surprised), 0),
            Order::Attack(attack) => play.in_turn(attack.by, true, |play| play.try_attack(attack)),
            Order::Manoeuvre(seat, act) => {
                play.in_turn(*seat, act.takes_a_turn(), |play| play.try_manoeuvre(*seat, *act))
            }
            Order::Busy(seat) => play.in_turn(*seat, true, |play| {
                play.use_turn(*seat);
                DONE
            }),
            Order::Rounds(rounds) => {
                play.refresh(*rounds);
                (DONE, 0)
            }
            Order::Auto => {
                let rounds = self.play_out(arena, chance, log);
                return (self.ending.map_or(DONE, super::Ending::word), rounds);
            }
            Order::Peace => {
                play.disengage();
                play.bout.ending = Some(super::Ending::Draw);
                return (DONE, 0);
            }
        };
        // A body must be up to date before anything else can happen to it.
        for seat in 0..play.bout.fighters.len() {
            if play.of(seat).idle > 0 {
                play.change(seat, Change::CatchUp);
            }
        }
        (outcome, rounds)
    }

    /// Why a manoeuvre makes no sense for them now, if it doesn't.
    pub(super) fn forbids(&self, arena: &Arena, seat: usize, act: Manoeuvre) -> Option<&'static str> {
        let (fighter, combat) = (&self.fighters[seat], arena.combat());
        let moves = || self.reach(seat, &combat.movement.run) > 0;
        let has_shield = || {
            (0..)
                .zip(&arena.fighters[seat].weapons)
                .any(|(at, it)| it.arms(&arena.rules).wards > 0 && self.can_use(arena, seat, at))
        };
        let luck = || {
            combat
                .special
                .as_ref()
                .and_then(|it| it.luck)
                .is_some_and(|luck| fighter.body.look(arena, |me| me.left(luck.0) > 0))
        };
        let (holds, why) = match act {
            Manoeuvre::Stand => (fighter.has(Flags::PRONE) && !fighter.body.lame, "is standing already, or cannot"),
            Manoeuvre::Ready => {
                (fighter.has(Flags::DISARMED) || fighter.stance.loading > 0, "has nothing to pick up or load")
            }
            Manoeuvre::Close => {
                (!self.is_engaged(arena, seat) && moves(), "is at close quarters already, or cannot move")
            }
            Manoeuvre::Withdraw | Manoeuvre::Flee => (moves(), "cannot move"),
            Manoeuvre::Struggle => {
                (fighter.has(Flags::HELD) || fighter.stance.hampered > 0, "has nothing to get free of")
            }
            Manoeuvre::Outmanoeuvre => (
                combat.special.is_some() && moves() && self.foes(arena, seat).count() > 1,
                "cannot outmanoeuvre anyone",
            ),
            Manoeuvre::Brace => (combat.knockback.is_some(), "has nothing to brace against"),
            Manoeuvre::Ward => {
                (!fighter.has(Flags::WARDING) && has_shield(), "has no shield to ward with, or is warding already")
            }
            Manoeuvre::Luck => (
                fighter.actions_left() == 0 && !fighter.has(Flags::LUCKY) && luck(),
                "cannot buy an action with luck now",
            ),
            Manoeuvre::Wait | Manoeuvre::Yield => (true, ""),
        };
        (!holds).then_some(why)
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
        let bout = &*self.bout;
        self.log.note(|| {
            let order = bout.standings(arena).into_iter().map(|it| format!("{} {}", it.name, it.rank));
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
        let able = |play: &Self| play.of(seat).is_in() || play.of(seat).before.is_some();
        let new_round = takes_a_turn && able(self) && self.bout.slot(self.arena, seat).is_none();
        if new_round {
            self.say(seat, |me| format!("{me} has no turn left, so the round ends."));
            self.end_round();
        }
        if !able(self) || (takes_a_turn && self.bout.slot(self.arena, seat).is_none()) {
            self.tell(seat, |me| format!("{me} is out of the fight, or has no actions."));
            return (UNABLE, new_round.into());
        }
        (act(self), new_round.into())
    }

    fn refuse(&mut self, seat: usize, why: &str) -> Outcome {
        self.tell(seat, |me| format!("{me} {why}."));
        REFUSED
    }

    fn try_attack(&mut self, attack: &Attack) -> Outcome {
        let (arena, &Attack { by, at, .. }) = (self.arena, attack);
        if let Some(why) = self.bout.hindrance(by) {
            self.tell(by, |me| format!("{me} {why}."));
            self.use_turn(by);
            return "hindered";
        }
        if self.of(at).has(Flags::FLED) || self.of(at).body.condition.dead {
            self.tell(at, |foe| format!("{foe} is dead or gone."));
            return UNABLE;
        }
        let (movement, distance) = (&arena.combat().movement, self.bout.distance(by, at));
        let way = movement.charge.as_ref().filter(|_| attack.charge).map_or(&movement.step, |charge| &charge.reach);
        let in_reach = distance <= self.bout.reach(by, way);
        let chosen =
            || self.bout.weapon_for(arena, by, 0).filter(|_| in_reach).or(self.bout.weapon_for(arena, by, distance));
        let Some(weapon) = attack.weapon.or_else(chosen) else {
            return self.refuse(by, &format!("has nothing that reaches {distance} m; `act` can close"));
        };
        let (held, arms) = arena.arms(by, weapon);
        match arms.ranges.last() {
            _ if !self.bout.can_use(arena, by, weapon) => self.refuse(by, &format!("cannot use the {} now", held.name)),
            None if !in_reach => self.refuse(by, &format!("is {distance} m away; `act` can close")),
            Some(most) if i64::from(distance) * 1000 > most.millimetres => {
                self.refuse(by, &format!("is {distance} m away, past the {}'s range", held.name))
            }
            Some(_) if self.of(by).stance.loading > 0 => self.refuse(by, "must load first; `act` can ready"),
            _ => self.attack(attack, weapon),
        }
    }

    fn try_manoeuvre(&mut self, seat: usize, act: Manoeuvre) -> Outcome {
        if let Some(why) = self.bout.forbids(self.arena, seat, act) {
            return self.refuse(seat, why);
        }
        self.manoeuvre(seat, act);
        DONE
    }

    pub fn manoeuvre(&mut self, seat: usize, act: Manoeuvre) {
        let arena = self.arena;
        let hindrance = self.bout.hindrance(seat);
        let run = self.bout.reach(seat, &arena.combat().movement.run);
        if act.takes_a_turn() {
            self.use_turn(seat);
            // Whatever else they do with their turn is the whole of it, however they would have split an attack.
            self.stance(seat).turns +=
                if arena.combat().turns.passes || !arena.fighters[seat].tactics.splits { 0 } else { 100 };
        }
        let says = match act {
            Manoeuvre::Stand | Manoeuvre::Withdraw | Manoeuvre::Flee | Manoeuvre::Struggle
                if !self.gets_free(seat, act) =>
            {
                return;
            }
            Manoeuvre::Stand => self.flag(seat, Flags::PRONE, false, "gets up"),
            Manoeuvre::Ready if self.of(seat).has(Flags::DISARMED) => {
                self.flag(seat, Flags::DISARMED, false, "picks up their weapon")
            }
            Manoeuvre::Ready => {
                self.stance(seat).loading -= 1;
                "loads"
            }
            Manoeuvre::Close => {
                return self.bout.target(arena, seat).into_iter().for_each(|foe| self.advance(seat, foe, run));
            }
            Manoeuvre::Withdraw => return self.fall_back(seat, run),
            Manoeuvre::Struggle => {
                self.stance(seat).hampered = 0;
                self.flag(seat, Flags::HELD, false, "gets free")
            }
            Manoeuvre::Outmanoeuvre => return self.outmanoeuvre(seat),
            Manoeuvre::Brace => self.flag(seat, Flags::BRACED, true, "braces"),
            Manoeuvre::Ward => self.flag(seat, Flags::WARDING, true, "wards with their shield"),
            Manoeuvre::Luck => {
                let luck = arena.combat().special.as_ref().and_then(|special| special.luck);
                luck.into_iter().for_each(|luck| self.change(seat, Change::Mark(Mark::Spent(luck.0), 1)));
                self.flag(seat, Flags::LUCKY, true, "spends a point of luck on one more action")
            }
            Manoeuvre::Wait => hindrance.unwrap_or("waits"),
            Manoeuvre::Flee => return self.give_up(seat, Flags::FLED, "flees"),
            Manoeuvre::Yield => return self.give_up(seat, Flags::YIELDED, "yields"),
        };
        self.say(seat, |me| format!("{me} {says}."));
    }

    fn flag(&mut self, seat: usize, flag: Flags, on: bool, says: &'static str) -> &'static str {
        self.set(seat, flag, on);
        says
    }

    fn give_up(&mut self, seat: usize, flags: Flags, says: &str) {
        *self.stance(seat) = super::bout::Stance { flags, at: self.of(seat).stance.at, ..Default::default() };
        self.tell(seat, |me| format!("{me} {says}."));
    }

    /// Moves up to so many metres toward a foe.
    pub fn advance(&mut self, seat: usize, foe: usize, most: i32) {
        let (from, to) = (i32::from(self.of(seat).stance.at), i32::from(self.of(foe).stance.at));
        self.stance(seat).at = (from + (to - from).clamp(-most, most)) as i16;
        let (left, foe) = (self.bout.distance(seat, foe), self.name(foe));
        self.say(seat, |me| {
            if left > 0 { format!("{me} closes to {left} m from {foe}.") } else { format!("{me} closes with {foe}.") }
        });
    }

    /// Moves so many metres toward their own side's rear.
    pub fn fall_back(&mut self, seat: usize, metres: i32) {
        let back = if self.arena.fighters[seat].side == 0 { -metres } else { metres };
        self.stance(seat).at =
            (i32::from(self.of(seat).stance.at) + back).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        self.say(seat, |me| format!("{me} is now {metres} m further back."));
    }
}
