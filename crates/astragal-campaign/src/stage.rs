//! Where an action meets the rules. The director says what happens; a stage plays it, or writes it down to forecast.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use astragal_rules::calendar::Time;
use astragal_rules::combat::{Arena, HINDERED, Melee, Order};
use astragal_rules::weather::Sky;
use astragal_rules::{Blind, Condition, Cue, JointCue, Note, Outcome, REFUSED, Result, Rules, Setting, Troupe};

use crate::bazaar::Posting;
use crate::bazaar::books::Visit;
use crate::world::{Id, Role, World};

/// Something done to someone at once.
#[derive(Clone, Debug)]
pub struct Call {
    pub who: Id,
    pub role: Role,
    pub now: Time,
    pub cue: Cue,
}

/// Something that happens to several characters together. Its outcome is reported for the last of them.
#[derive(Clone, Debug)]
pub struct Joint {
    pub parts: Vec<(Id, Role)>,
    pub now: Time,
    pub cue: JointCue,
    /// The first part does it with a turn in a fight, which has its say on whether they can, and from how far.
    pub in_turn: bool,
}

impl Joint {
    /// Runs the rule on `cast`, which has a condition for each part.
    pub fn run<'c>(
        &self,
        (rules, sky, blind, melee): (&Rules, Option<Sky>, &Blind, &Melee),
        cast: impl Iterator<Item = (Id, &'c mut Condition)>,
        chance: &mut impl Chance,
        log: &mut impl Log<(usize, Note)>,
    ) -> Outcome {
        let (first, last) = (self.parts[0].0, self.parts[self.parts.len() - 1].0);
        if self.in_turn && !melee.is_busy(first) {
            // What is thrown or fetched has left its place on the sheet already, which only a refusal takes back.
            return if self.cue.uses_a_thing() { REFUSED } else { HINDERED };
        }
        let can_counter =
            || self.parts.get(1).is_some_and(|(id, _)| melee.is_busy(*id) || melee.distance(first, *id).is_none());
        let placed = self.in_turn.then(|| self.cue.clone().placed(melee.distance(first, last), can_counter()));
        let (ids, mut conditions): (Vec<_>, Vec<_>) =
            cast.filter(|(id, _)| self.parts.iter().any(|part| part.0 == *id)).unzip();
        let seat = |id| ids.iter().position(|other| other == id).expect("the cast has every part");
        let parts: Vec<_> = self
            .parts
            .iter()
            .map(|(id, role)| (Setting { sky, ..role.setting(rules, self.now, blind) }, seat(id)))
            .collect();
        let mut conditions: Vec<_> = conditions.iter_mut().map(|condition| &mut **condition).collect();
        Troupe { parts: &parts, conditions: &mut conditions, chance, log }.take(placed.as_ref().unwrap_or(&self.cue))
    }
}

/// A stretch of time in which nobody's role changes, nor the weather.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub from: Time,
    pub until: Time,
    /// In order of [`Id`].
    pub roles: Vec<(Id, Role)>,
}

/// Why time stopped passing, and when.
pub struct Halt {
    pub at: Time,
    pub why: String,
}

impl Halt {
    /// A halt only so that the books can be seen to, after which time goes on.
    pub fn pause(at: Time) -> Self {
        Self { at, why: String::new() }
    }

    pub fn is_pause(&self) -> bool {
        self.why.is_empty()
    }
}

pub trait Stage {
    fn cue(&mut self, call: Call);

    fn join(&mut self, joint: Joint);

    /// Runs each of some rules in turn, a round apart, until one is decided; the rounds that it took.
    fn contest(&mut self, rounds: Vec<Joint>) -> i64;

    /// Carries out an order in a fight; the rounds that it took, which have passed for the fighters already.
    fn fight(&mut self, arena: Arena, order: Order, now: Time) -> i64;

    /// Lets time pass. It may halt if one of `watched` goes down or dies, and pause if money falls due.
    fn pass(&mut self, stretch: Stretch, watched: &[Id]) -> Result<Option<Halt>>;

    /// Today's weather is about to be read.
    fn look_up(&mut self, world: &World, wind_matters: bool);

    /// A roll that belongs to no rule.
    fn roll(&mut self, now: Time, dice: &Dice);

    fn tell(&mut self, now: Time, note: Note);

    /// Tells of money that came or went, which the ledger reads back from the journal.
    fn post(&mut self, now: Time, note: Note, posting: Posting);

    /// Whether a ware that may be missing from a market is taken to be there, since its roll is not known yet.
    fn supposes_stock(&mut self, _market: Visit) -> bool {
        false
    }

    /// Hands over what the dice have run up for someone. A forecast leaves it in their condition, and counts it at the end.
    fn close_tab(&mut self, _: Id) -> astragal_rules::economy::Tab {
        Default::default()
    }

    /// The seconds that someone's last task has turned out to take. That is up to the dice, so a forecast counts none.
    fn time_taken(&mut self, _: Id) -> i64 {
        0
    }

    /// Says what the time has come to.
    fn tell_time(&mut self, now: Time, time: &str) {
        self.tell(now, Note::news(format!("It is {time}.")));
    }

    /// The action has ended before its time.
    fn stop(&mut self) {}
}
