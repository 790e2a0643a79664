//! The game master's word, which sets a value whatever the rules made of it.

use astragal_dice::chance::{Chance, Log};

use crate::calendar::{NEVER, Time};
use crate::clock::Due;
use crate::condition::Mark;
use crate::effects::{Effect, Target};
use crate::fatigue::Cause;
use crate::wounds::Site;
use crate::{Actor, DONE, Name, Note, Outcome, REFUSED, Status};

#[derive(Clone, Copy, Debug)]
pub enum Overrule {
    Hp(i32),
    LocationHp(Name, i32),
    Severed(Name, bool),
    /// A position on the ladder.
    Fatigue(usize),
    Status(Status),
    /// A characteristic or skill has been written afresh, so what it had lost no longer counts.
    Score(Name),
    /// All of a characteristic is lost.
    Ruin(Name),
    /// Something else on the sheet has changed, which may have consequences.
    Sheet,
    Age(Option<i32>),
    NextBirthday(Time),
    /// The date has been set so many seconds later, with no time passing.
    Date(i64),
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn overrule(&mut self, overrule: Overrule) -> Outcome {
        match overrule {
            Overrule::Hp(hp) => return self.set_hp(hp),
            Overrule::LocationHp(location, hp) => return self.set_location(location, hp),
            Overrule::Status(status) => return self.set_status(status),
            Overrule::Severed(location, severed) => {
                self.condition.set_wound(crate::wounds::Wound { severed, ..self.condition.wound(Site::At(location)) })
            }
            Overrule::Fatigue(position) => {
                let lost = self.figure().classes_lost();
                self.regain(lost.saturating_sub(position) as u8, |_| true);
                for _ in lost..position {
                    self.lose_class(Cause::Other, self.rules.fatigue.cures.of(Cause::Other));
                }
            }
            Overrule::Score(score) => self.write_afresh(score),
            Overrule::Ruin(score) => self.condition.add_mark(Mark::Lost(score), self.figure().lasting(score)),
            Overrule::Sheet => {
                self.fit_body();
                self.heed_armour();
            }
            Overrule::Age(age) => {
                self.condition.age = age;
                self.condition.keep(age.is_some(), self.now + self.rules.units.year, Due::Birthday);
            }
            Overrule::NextBirthday(next) => {
                self.condition.cancel(|due| due == Due::Birthday);
                self.condition.schedule(next, Due::Birthday);
            }
            Overrule::Date(later) => {
                self.condition.retime(|timer| timer.at += if timer.at < NEVER { later } else { 0 })
            }
        }
        DONE
    }

    /// A change of species can take locations away. Their damage becomes general, and the rest is forgotten.
    fn fit_body(&mut self) {
        self.rules.characters.characteristics.names().for_each(|score| self.blind.reads(score));
        let body = self.body();
        let gone = |site| matches!(site, Site::At(location) if body.get(location).is_none());
        self.condition.cancel(|due| match due {
            Due::Succumb(location) | Due::Neglect(location) => gone(Site::At(location)),
            Due::Bleed(site) | Due::Rally(site) | Due::Heal { site, .. } => gone(site),
            Due::Scorch { location, .. } | Due::Smoulder { location, .. } => gone(location),
            Due::Expire(Effect { target: Target::Numb(at) | Target::Agony(Some(at)), .. }) => gone(Site::At(at)),
            _ => false,
        });
        self.condition.marks.retain(|(mark, _)| match *mark {
            Mark::Scaled { location, .. }
            | Mark::Entered { location, .. }
            | Mark::Repaired(location)
            | Mark::Treated(location) => !gone(Site::At(location)),
            Mark::Corroded { site, .. } => !gone(site),
            _ => true,
        });
        let moved = self.condition.wounds.iter().filter(|wound| gone(wound.site)).map(|wound| wound.damage).sum();
        self.condition.wounds.retain(|wound| !gone(wound.site));
        self.condition.cuts.retain(|cut| !gone(cut.site));
        self.deepen(Site::General, moved, false);
    }

    fn write_afresh(&mut self, score: Name) {
        self.blind.reads(score);
        let kinds = &self.rules.hazards.disease.kinds;
        self.condition.marks.retain(|(mark, _)| match *mark {
            Mark::Lost(it) | Mark::Gained(it) => it != score,
            Mark::Sapped { disease } => kinds[disease].affects.is_none_or(|affected| affected.0 != score),
            _ => true,
        });
        // A skill follows its characteristics from here on, not from when they were written.
        if let Some(stated) = self.profile.sheet.skills.get(score) {
            self.condition.set_mark(Mark::Lost(score), self.figure().learnt(score) - stated);
        }
    }

    fn set_hp(&mut self, hp: i32) -> Outcome {
        let most = self.figure().max_hp();
        if hp > most {
            return self
                .decline(REFUSED, |me| format!("{me} has at most {most} hit points; set max_hp to raise that."));
        }
        let mut owed = hp - self.figure().hp();
        self.deepen(Site::General, (-owed).max(0), false);
        owed = owed.max(0);
        owed -= self.undo_damage(Site::General, owed);
        for wasted in &mut self.condition.wasted {
            let back = owed.min(*wasted);
            (*wasted, owed) = (*wasted - back, owed - back);
        }
        for wound in self.condition.wounds.clone() {
            owed -= self.undo_damage(wound.site, owed);
        }
        if self.condition.dead {
            self.tell(|me| format!("{me} is still dead, until their status is set to up."));
        }
        DONE
    }

    fn set_location(&mut self, location: Name, hp: i32) -> Outcome {
        let most = self.figure().location_max_hp(location);
        if hp > most {
            return self.decline(REFUSED, |me| format!("{me}'s {location} has at most {most} hit points."));
        }
        match hp - self.figure().location_hp(location) {
            worse @ ..0 => self.deepen(Site::At(location), -worse, false),
            better => drop(self.undo_damage(Site::At(location), better)),
        }
        DONE
    }

    fn set_status(&mut self, status: Status) -> Outcome {
        if status == Status::Dead {
            self.die(&"the game master says so");
            return DONE;
        }
        if let Some(reason) = self.figure().why_dead() {
            return self
                .decline(REFUSED, |me| format!("{me} would die again at once: {reason}. Set that right first."));
        }
        if std::mem::take(&mut self.condition.dead) {
            self.revive();
        }
        if status == Status::Up {
            self.condition.cancel(|due| {
                matches!(due, Due::Wake | Due::Expire(Effect { target: Target::Helpless | Target::Engulfed, .. }))
            });
        }
        match (status, self.figure().why_down()) {
            (Status::Up, Some(reason)) => {
                self.decline(REFUSED, |me| format!("{me} is still down: {reason}. Set that right first."))
            }
            (Status::Down, None) => {
                self.come_under(Effect { label: Name::new("helpless"), target: Target::Helpless, amount: 0 }, NEVER)
            }
            _ => DONE,
        }
    }

    /// The dead neither heal nor age, so their timers start again.
    fn revive(&mut self) {
        let (now, year) = (self.now, self.rules.units.year);
        let convalescence = self.after(self.rules.hazards.disease.convalescence.every);
        self.condition.retime(|timer| match timer.due {
            Due::Birthday => timer.at = now + (timer.at - now - 1).rem_euclid(year) + 1,
            _ => timer.at = convalescence,
        });
        for wound in self.condition.wounds.clone() {
            self.heed_wound(wound.site);
        }
    }
}
