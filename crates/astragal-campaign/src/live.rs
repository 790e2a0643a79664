//! The stage for play: real dice, and a log of everything.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use astragal_dice::Dice;
use astragal_dice::chance::{Ask, Chance, Entered};
use astragal_rules::calendar::Time;
use astragal_rules::combat::{Arena, Bout, Melee, Order, Report};
use astragal_rules::magic::UNDECIDED;
use astragal_rules::weather::Sky;
use astragal_rules::{
    Actor, Blind, Condition, DONE, Figure, Name, Note, Outcome, REFUSED, Result, Rules, Setting, Status, UNABLE,
    ensure, seen,
};

use crate::stage::{Call, Halt, Joint, Stage, Stretch};
use crate::view::{Said, Scope};
use crate::world::{Id, Role, World};

/// The most things that may fall due in one action.
pub const MOST_EVENTS: usize = 500_000;

/// What has befallen anyone at some time, and may not show at the end.
#[derive(Default)]
pub struct Setbacks {
    /// They have been down or dead.
    pub fell: BTreeSet<Id>,
    /// They have been out of money.
    pub short: BTreeSet<Id>,
}

pub struct Live<'a> {
    setbacks: &'a mut Setbacks,
    rules: &'a Rules,
    conditions: &'a mut BTreeMap<Id, Condition>,
    melee: &'a mut Melee,
    /// Whose turn it is, after an order in a fight.
    pub prompt: Option<String>,
    pub dice: Entered,
    pub said: Vec<Said>,
    /// Those who had a part in a fight.
    pub fighters: BTreeSet<Name>,
    /// How each cue came out, in order.
    pub outcomes: Vec<Outcome>,
    /// Why each cue that came to nothing did so.
    pub causes: Vec<String>,
    /// What a bare roll came to.
    pub total: Option<i64>,
    pub stopped: bool,
    /// The day whose weather has been read, and what the rules see of it.
    sky: Option<(i64, Sky)>,
    met: usize,
}

impl<'a> Live<'a> {
    pub fn new(
        rules: &'a Rules,
        conditions: &'a mut BTreeMap<Id, Condition>,
        melee: &'a mut Melee,
        dice: Entered,
        setbacks: &'a mut Setbacks,
    ) -> Self {
        Self {
            setbacks,
            rules,
            conditions,
            melee,
            prompt: None,
            dice,
            said: Vec::new(),
            fighters: BTreeSet::new(),
            outcomes: Vec::new(),
            causes: Vec::new(),
            total: None,
            stopped: false,
            sky: None,
            met: 0,
        }
    }

    /// Runs some rules for someone at `now`, logs what they say, and gives their status before and after too.
    fn act<T>(
        &mut self,
        who: Id,
        role: &Role,
        (now, scope): (Time, Scope),
        rule: impl FnOnce(&mut Actor<Entered, Vec<Note>>) -> T,
    ) -> (T, [Status; 2]) {
        let (blind, mut notes) = (Blind::default(), Vec::new());
        let setting = Setting { sky: self.sky.map(|(_, sky)| sky), ..role.setting(self.rules, now, &blind) };
        let condition = self.conditions.entry(who).or_default();
        let mut actor = Actor { setting, condition, chance: &mut self.dice, log: &mut notes };
        let before = actor.figure().status();
        let result = rule(&mut actor);
        let (me, at) = (actor.figure(), actor.now);
        let after = me.status();
        let change = change(me, before);
        self.setbacks.fell.extend((before.max(after) != Status::Up).then_some(who));
        let who = Some(role.profile.sheet.name);
        let notes = notes.into_iter().chain(change);
        self.said.extend(notes.map(|note| Said::new(at, who, note, scope)));
        (result, [before, after])
    }

    /// Keeps the last word of a rule that came to nothing. What it said before that may be taken back.
    fn heed_refusal(&mut self, outcome: Outcome) {
        if [REFUSED, UNABLE].contains(&outcome) {
            let cause = self.said.iter().rfind(|said| said.who.is_some() && !said.note.routine);
            self.causes.extend(cause.map(|said| said.note.text.clone()));
        }
    }

    /// Tells of the time or the weather, which is the same for everyone.
    fn announce(&mut self, at: Time, note: Note) {
        self.said.push(Said::new(at, None, note, Scope::Own));
    }
}

/// The news that someone has gone down or got up, if they have.
fn change(me: Figure, before: Status) -> Option<Note> {
    match (before, me.status(), me.why_down()) {
        (Status::Up, Status::Down, Some(reason)) => Some(seen!("{} is down: {}.", me, reason).into()),
        (Status::Down, Status::Up, _) => Some(seen!("{} is up again.", me).into()),
        _ => None,
    }
}

impl Stage for Live<'_> {
    fn cue(&mut self, Call { who, role, now, cue }: Call) {
        let (outcome, _) = self.act(who, &role, (now, Scope::Action), |actor| actor.take(&cue));
        self.outcomes.push(outcome);
        self.heed_refusal(outcome);
    }

    fn join(&mut self, joint: Joint) {
        let has_foe = joint.parts.iter().any(|(_, role)| role.profile.sheet.npc);
        let scope = if has_foe { Scope::Foe } else { Scope::Action };
        let before: Vec<_> =
            joint.parts.iter().map(|(who, role)| self.act(*who, role, (joint.now, scope), |_| ()).1[0]).collect();
        let (setting, mut notes) =
            ((self.rules, self.sky.map(|(_, sky)| sky), &Blind::default(), &*self.melee), Vec::new());
        let cast = self.conditions.iter_mut().map(|(id, condition)| (*id, condition));
        let outcome = joint.run(setting, cast, &mut self.dice, &mut notes);
        self.outcomes.push(outcome);
        let name = |part: usize| Some(joint.parts[part].1.profile.sheet.name);
        self.said.extend(notes.into_iter().map(|(part, note)| Said::new(joint.now, name(part), note, scope)));
        self.heed_refusal(outcome);
        for (part, (who, role)) in joint.parts.iter().enumerate() {
            let is_first = joint.parts.iter().position(|(other, _)| other == who) == Some(part);
            let change = role.look(self.rules, joint.now, &self.conditions[who], |me| change(me, before[part]));
            self.said.extend(change.filter(|_| is_first).map(|note| Said::new(joint.now, name(part), note, scope)));
        }
    }

    fn contest(&mut self, rounds: Vec<Joint>) -> i64 {
        let mut played = 0;
        for joint in rounds {
            self.outcomes.pop_if(|last| *last == UNDECIDED);
            self.join(joint);
            played += 1;
            if self.outcomes.last() != Some(&UNDECIDED) {
                break;
            }
        }
        played
    }

    fn fight(&mut self, arena: Arena, order: Order, now: Time) -> i64 {
        let (wind, mut reports) = (self.sky.map_or(0, |(_, sky)| sky.wind), Vec::new());
        let mut bout =
            Bout::enter(&arena, self.melee, arena.ids().map(|id| &self.conditions[&id]), wind, &mut self.dice);
        let (outcome, rounds) = bout.obey(&arena, &order, &mut self.dice, &mut reports);
        let (melee, conditions) = bout.leave(&arena, rounds);
        *self.melee = melee;
        self.setbacks.fell.extend(arena.ids().zip(bout.fates()).filter(|(_, (fell, _))| *fell).map(|(id, _)| id));
        self.fighters.extend((0..arena.ids().count()).map(|seat| arena.name(seat)));
        self.conditions.extend(arena.ids().zip(conditions));
        self.prompt = bout.ending.is_none().then(|| bout.prompt(&arena));
        if order.has_outcome() || outcome != DONE {
            self.outcomes.insert(0, outcome);
        }

        let (mut round, mut headed) = (0, !matches!(order, Order::Auto));
        for report in reports {
            let at = now + round * self.rules.units.round;
            match report {
                Report::RoundEnds => (round, headed) = (round + 1, false),
                Report::Note(seat, note) => {
                    if seat.is_some()
                        && !std::mem::replace(&mut headed, true)
                        && round < rounds + i64::from(bout.ending.is_none())
                    {
                        let heading = if bout.ending.is_some() {
                            format!("Round {}.", round + 1)
                        } else {
                            "A new round.".to_owned()
                        };
                        self.announce(at, Note { routine: true, ..Note::news(heading) });
                    }
                    let scope = if note.alone { Scope::Own } else { Scope::Fight };
                    self.said.push(Said::new(at, seat.map(|seat| arena.name(seat)), note, scope));
                }
            }
        }
        self.heed_refusal(outcome);
        rounds
    }

    fn pass(&mut self, Stretch { from, until, roles }: Stretch, watched: &[Id]) -> Result<Option<Halt>> {
        let next_due = |actor: &Actor<_, _>| actor.figure().next_due().map(|timer| timer.at);
        // Each one's clock is moved on only when something falls due for them, and at the end.
        let mut clocks = vec![from; roles.len()];
        let mut queue = BinaryHeap::new();
        for (turn, (who, role)) in roles.iter().enumerate() {
            let (due, _) = self.act(*who, role, (from, Scope::Own), |actor| {
                actor.resume();
                next_due(actor)
            });
            queue.extend(due.map(|at| Reverse((at, turn))));
        }

        let (mut end, mut halt) = (until, None);
        while let Some(Reverse((at, turn))) = queue.pop().filter(|Reverse((at, _))| *at <= end) {
            self.met += 1;
            ensure!(self.met <= MOST_EVENTS, "more than {MOST_EVENTS} things would fall due; pass less time at once");
            let (who, role) = &roles[turn];
            let since = std::mem::replace(&mut clocks[turn], at);
            let (due, [before, after]) = self.act(*who, role, (since, Scope::Own), |actor| {
                actor.advance(at);
                actor.meet();
                next_due(actor)
            });
            queue.extend(due.map(|at| Reverse((at, turn))));
            let (keep, tab) = (&role.routine.keep, || self.conditions[who].tab());
            if (keep.tracked && after == Status::Dead)
                || (keep.tuition.is_some() && (tab().fees > 0 || tab().turned_away))
            {
                end = at;
            }
            if after > before && halt.is_none() && watched.contains(who) {
                end = at;
                halt = Some(Halt { at, why: format!("{} is {}", role.profile.sheet.name, after.word()) });
            }
        }
        for ((who, role), clock) in roles.iter().zip(clocks) {
            self.act(*who, role, (clock, Scope::Own), |actor| actor.advance(end));
        }
        Ok(halt.or((end < until).then(|| Halt::pause(end))))
    }

    fn look_up(&mut self, world: &World, _: bool) {
        let day = world.today();
        if self.sky.is_none_or(|(known, _)| known != day) {
            let sky = world.sky_on(day, self.rules);
            self.sky = Some((day, sky));
            let weather = world.weather_on(day, self.rules).words(&self.rules.weather);
            let going =
                if sky.foul { " It is foul going: rolls for travel come as on ground one step worse." } else { "" };
            self.announce(world.now, Note { routine: true, ..Note::news(format!("Weather: {weather}.{going}")) });
        }
    }

    fn roll(&mut self, now: Time, dice: &Dice) {
        let total = self.dice.roll(Ask { who: "", purpose: &"roll" }, dice);
        self.total = Some(total);
        self.tell(now, Note::news(format!("{dice} = {total}")));
    }

    fn tell(&mut self, at: Time, note: Note) {
        self.said.push(Said::new(at, None, note, Scope::Action));
    }

    fn tell_time(&mut self, now: Time, time: &str) {
        self.announce(now, Note::news(format!("It is {time}.")));
    }

    fn post(&mut self, at: Time, note: Note, posting: crate::bazaar::Posting) {
        self.said.push(Said { posting: Some(posting), ..Said::new(at, None, note, Scope::Action) });
    }

    fn close_tab(&mut self, who: Id) -> astragal_rules::economy::Tab {
        let tab = self.conditions.get_mut(&who).map(Condition::close_tab).unwrap_or_default();
        self.setbacks.short.extend((tab.turned_away || tab.ran_short).then_some(who));
        tab
    }

    fn time_taken(&mut self, who: Id) -> i64 {
        self.conditions.get_mut(&who).map_or(0, Condition::time_taken)
    }

    fn stop(&mut self) {
        self.stopped = true;
    }
}
