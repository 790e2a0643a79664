//! Learning spells, praying for them, and calling on a god.

use astragal_dice::chance::{Chance, Log};

use super::Trace;
use crate::condition::Mark;
use crate::formula::ratio;
use crate::name::{counted, listed};
use crate::{Actor, DONE, Name, Note, Outcome, REFUSED};

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(super) fn learn_spell(&mut self, spell: Name, points: i32) -> Outcome {
        if let Some(unable) = self.unable() {
            return unable;
        }
        let magic = &self.setting.rules.magic;
        let kind = magic.kind_of(spell);
        if let Some((mind, short @ ..0)) = magic.mind.zip(self.figure().free_mind())
            && kind.fills.given(&[ratio(points)]) > 0
        {
            return self.decline(REFUSED, |me| format!("{me} is {} {} short of the room for {spell}.", -short, mind.0));
        }
        if let Some(refused) = self.spend_rolls(i32::from(kind.rolls) * points) {
            return refused;
        }
        if let Some(refused) = kind.sacrifice.and_then(|score| self.sacrifice(score.0, points)) {
            return refused;
        }
        self.tell(|me| match kind.arts {
            Some(_) => format!("{me} learns {spell}, at {}%.", me.learnt(spell)),
            None => format!("{me} learns {spell}, and can cast {} of it.", counted(me.castable(spell), "point")),
        });
        DONE
    }

    /// The outcome for someone who has too few to spare.
    pub(crate) fn sacrifice(&mut self, score: Name, points: i32) -> Option<Outcome> {
        if self.figure().lasting(score) <= points {
            return Some(
                self.decline(REFUSED, |me| format!("{me} cannot give up {points} {score} and have any left.")),
            );
        }
        self.give_up(score, points);
        None
    }

    fn give_up(&mut self, score: Name, points: i32) {
        self.condition.add_mark(Mark::Lost(score), points);
        self.tell(|me| format!("{me} gives up {points} {score} for good. Now {score} {}.", me.score(score)));
    }

    pub(super) fn pray(&mut self, mut points: i32, first: Option<Name>) -> Outcome {
        if let Some(unable) = self.unable() {
            return unable;
        }
        let mut regained = Vec::new();
        for spell in first.into_iter().chain(self.setting.rules.magic.spells.names()) {
            let used = Mark::Magic(Trace::Used(spell));
            let back = points.min(self.condition.mark(used));
            self.condition.add_mark(used, -back);
            points -= back;
            regained.extend((back > 0).then_some((spell, back)));
        }
        self.tell(|me| {
            match listed(regained.iter().map(|(spell, back)| format!("{} of {spell}", counted(*back, "point")))) {
                spells if spells.is_empty() => format!("{me} prays, and has no spell to win back."),
                spells => format!("{me} prays, and wins back {spells}."),
            }
        });
        DONE
    }

    pub(super) fn call_on_god(&mut self) -> Outcome {
        let Some(score) = self.rules.magic.intervention.map(|it| it.0) else { return DONE };
        let most = self.figure().score(score);
        let roll =
            self.chance.d100(self.ask(&"divine intervention"), |face| Some(face as i32).filter(|it| *it <= most));
        let verdict = if roll.outcome.is_some() { "heard" } else { "unheard" };
        self.tell(|me| format!("{me} calls on their god, with {score} {most}: {:02}, {verdict}.", roll.total % 100));
        roll.outcome.map(|price| self.give_up(score, price)).map_or("failure", |()| "success")
    }
}
