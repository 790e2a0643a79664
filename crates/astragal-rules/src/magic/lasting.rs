//! Spells that last: laying them, reading them, and ending them.

use astragal_dice::chance::{Chance, Log};

use super::casting::Cast;
use super::spell::{Enchantment, Lasting, Scaled, Slumber};
use super::{Aim, Trace, WASTED, WORKED};
use crate::calendar::{LONGEST, NEVER};
use crate::clock::Due;
use crate::condition::Mark;
use crate::effects::{Effect, Target};
use crate::fatigue::Cause;
use crate::formula::ratio;
use crate::name::counted;
use crate::wounds::Site;
use crate::{Actor, Figure, Name, Note, Outcome, Troupe, seen};

const PUT_OFF: Mark = Mark::Magic(Trace::PutOff);

/// A spell that is on someone.
#[derive(Clone, Copy)]
pub(crate) struct InForce<'a> {
    pub name: Name,
    pub does: &'a Lasting,
    pub points: i32,
    pub on: Option<Name>,
}

impl InForce<'_> {
    pub fn adds(self, target: Target) -> i32 {
        match target {
            Target::Protection => self.does.protection.at(self.points),
            Target::Score(score) if self.on == Some(score) => self.does.chosen.at(self.points),
            Target::Score(score) => self.does.scores.get(score).map_or(0, |by| by.at(self.points)),
            _ => 0,
        }
    }
}

impl<'a> Figure<'a> {
    pub(crate) fn in_force(self, effect: Effect) -> Option<InForce<'a>> {
        let Target::Spell(on) = effect.target else { return None };
        Some(InForce {
            name: effect.label,
            does: &self.setting.rules.magic.spells.get(effect.label)?.lasting,
            points: effect.amount,
            on,
        })
    }

    pub(super) fn spells(self) -> impl Iterator<Item = InForce<'a>> {
        self.effects().filter_map(move |(effect, _)| self.in_force(effect))
    }

    pub(super) fn is_armoured(self) -> bool {
        self.profile.worn.iter().any(|piece| piece.points.max() > 0)
    }

    /// One figure, added up over the spells that are on them.
    pub(super) fn by_spells(self, figure: impl Fn(&Lasting) -> &Scaled) -> i32 {
        self.spells().map(|spell| figure(spell.does).at(spell.points)).sum()
    }
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    pub(super) fn lay_spell(
        &mut self,
        Cast { casting, chance, .. }: Cast,
        Aim { spell, on }: Aim,
        target: usize,
    ) -> Outcome {
        let (rules, caster) = (self.parts[0].0.rules, self.figure(0));
        let (kind, does) = (rules.magic.kind_of(spell), &rules.magic.spells[spell].lasting);
        let times = does.times.as_ref().map_or(1, |times| times.of(caster, &[]));
        let usual = kind.stretched(does.lasts.unwrap_or(kind.lasts).0.saturating_mul(times.into()), casting.duration);
        let span = casting.lasts.or((!does.endless).then_some(usual)).map(|it| it.clamp(1, LONGEST * rules.units.year));

        if let Some(slumber) = &does.sleep {
            let most = caster.score(slumber.within.0);
            return self.with(target, |them| them.grow_drowsy(spell, slumber, most, span.unwrap_or(i64::MAX)));
        }
        if let Some(other) = does.cancels
            && self.with(target, |them| them.end_spells(|effect, _| effect.label == other.0))
        {
            return WORKED;
        }
        let effect = Effect { label: spell, target: Target::Spell(on), amount: casting.points };
        self.with(if does.personal { 0 } else { target }, |bearer| {
            let effect = if does.numbs { bearer.numb(effect, casting.site) } else { Some(effect) };
            let outcome = effect.map_or(WASTED, |effect| bearer.bear(effect, span));
            does.weapon
                .iter()
                .filter(|_| outcome == WORKED)
                .for_each(|enchantment| bearer.set_ablaze(spell, on, enchantment, chance));
            outcome
        })
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Comes under a spell. Castings of one spell on one thing don't add up: the stronger holds, or else the later.
    fn bear(&mut self, effect: Effect, span: Option<i64>) -> Outcome {
        let spell = &self.setting.rules.magic.spells[effect.label];
        let is_twin = |it: Effect| (it.label, it.target) == (effect.label, effect.target) && !spell.lasting.endless;
        let stronger = self.figure().effects().find(|(it, _)| is_twin(*it) && it.amount > effect.amount);
        if let Some((stronger, _)) = stronger {
            return self.decline(WASTED, |me| Note {
                text: format!("{me} has {stronger} already, which is stronger."),
                ..seen!("The {} makes no difference to {}.", effect.label, me).into()
            });
        }
        self.condition.cancel(|due| matches!(due, Due::Expire(it) if is_twin(it)));
        self.condition.schedule(span.map_or(NEVER, |span| self.now + span), Due::Expire(effect));
        self.tell(|me| {
            let lasts = span.map_or("until it is ended".to_owned(), |it| format!("for {}", me.rules.units.words(it)));
            let lasts = if spell.lasting.wanes && effect.amount > 1 { lasts + " a point as it fades" } else { lasts };
            let says = spell.says.as_ref().map(|says| format!(" It {says}.")).unwrap_or_default();
            (format!("{me}: {effect}, {lasts}.{says}"), seen!("{} takes hold of {}.", effect.label, me))
        });
        if spell.lasting.invigorates {
            self.put_off_fatigue();
        }
        WORKED
    }

    /// What follows on laying a spell of fire, by a caster of some `skill`.
    fn set_ablaze(&mut self, spell: Name, weapon: Option<Name>, enchantment: &Enchantment, skill: i32) {
        if let Some(percent) = enchantment.ignites.as_ref().map(|it| it.given(&[ratio(skill)]).clamp(0, 100)) {
            self.condition.set_mark(Mark::Magic(Trace::Ignites(spell)), percent);
            self.tell(|_| format!("A missile that hits and does not impale sets its target alight on {percent}%."));
        }
        if let Some(weapon) = weapon.filter(|it| enchantment.burns && self.figure().wooden(*it).is_some()) {
            self.tell(|me| match enchantment.missile {
                true => format!("Each wooden shaft that {me} looses is burnt up."),
                false => format!("The haft of {me}'s {weapon} will be burnt through when the spell ends."),
            });
        }
    }

    /// What a spell leaves behind as it ends.
    pub(crate) fn see_out(&mut self, effect: Effect) {
        let Target::Spell(on) = effect.target else { return };
        let enchantment = self.setting.rules.magic.spells.get(effect.label).and_then(|it| it.lasting.weapon.as_ref());
        if !self.figure().spells().any(|spell| spell.name == effect.label) {
            self.condition.set_mark(Mark::Magic(Trace::Ignites(effect.label)), 0);
        }
        let burns = enchantment.is_some_and(|it| it.burns && !it.missile);
        if let Some(thing) = on.filter(|_| burns).and_then(|weapon| self.figure().wooden(weapon)) {
            let (item, arms) = (thing.name, self.rules.arms(thing));
            self.condition.set_mark(Mark::Corroded { item, site: Site::General }, arms.hp.max(arms.ap).max(1));
            self.tell(|me| {
                (
                    format!("The haft of {me}'s {item} is burnt through, and it is useless until `repair`."),
                    seen!("The haft of {}'s {} is burnt through.", me, item),
                )
            });
        }
    }

    /// What a numbing spell comes to, by where it lands. Where there are no locations, it must take the whole body.
    fn numb(&mut self, effect: Effect, chosen: Option<Site>) -> Option<Effect> {
        let (hp, what, target) = match chosen.unwrap_or_else(|| self.roll_location_for(true)) {
            Site::At(at) => {
                let is_vital = self.part(at).stages.first().is_some_and(|stage| stage.down);
                let target = if is_vital { Target::Helpless } else { Target::Spell(Some(at)) };
                (self.figure().location_hp(at), at.as_str(), target)
            }
            Site::General => (self.figure().hp(), "body", Target::Helpless),
        };
        let takes = effect.amount > hp;
        let verdict = if takes { "goes numb" } else { "is too strong for it" };
        self.tell(|me| {
            (
                format!("{} {} meets {me}'s {what}, which at {hp} {verdict}.", effect.label, effect.amount),
                seen!("{}'s {} {}.", me, what, if takes { "goes numb" } else { "is unharmed" }),
            )
        });
        takes.then_some(Effect { target, ..effect })
    }

    fn grow_drowsy(&mut self, spell: Name, slumber: &Slumber, most: i32, span: i64) -> Outcome {
        if self.routine.activity.bout {
            return self.decline(WASTED, |me| seen!("{} is in a fight, where {} cannot take hold.", me, spell));
        }
        if self.figure().score(slumber.bulk.0) > most {
            let (bulk, within) = (slumber.bulk.0, slumber.within.0);
            return self.decline(WASTED, |me| {
                (
                    format!("{me}'s {bulk} is over the caster's {within} of {most}."),
                    seen!("{} does not take hold of {}.", spell, me),
                )
            });
        }
        let onset =
            i64::from(self.points(&format_args!("rounds until {spell}"), &slumber.onset)) * self.rules.units.round;
        let seconds = span.try_into().unwrap_or(u32::MAX);
        self.condition.schedule(self.now + onset, Due::Magic(super::Due::Drowse { spell, seconds }));
        self.tell(|me| Note {
            text: format!("{me} grows drowsy, and will be asleep in {}.", me.rules.units.words(onset)),
            ..seen!("{} grows drowsy.", me).into()
        });
        WORKED
    }

    pub(super) fn drowse(&mut self, spell: Name, seconds: u32) {
        let amount = self.rules.magic.spells.get(spell).and_then(|spell| spell.points).unwrap_or(1);
        self.bear(Effect { label: spell, target: Target::Helpless, amount }, Some(seconds.into()));
    }

    fn put_off_fatigue(&mut self) {
        let before = self.figure().classes_lost();
        self.regain(u8::MAX, |lost| matches!(lost.cause, Cause::Travel | Cause::Armour | Cause::Exertion));
        self.condition.add_mark(PUT_OFF, (before - self.figure().classes_lost()) as i32);
    }

    /// Brings back the fatigue that was put off, once no spell is holding it.
    pub(crate) fn feel_fatigue_again(&mut self) {
        let classes = self.condition.mark(PUT_OFF);
        if classes > 0 && !self.figure().spells().any(|spell| spell.does.invigorates) {
            self.condition.set_mark(PUT_OFF, 0);
            for _ in 0..classes {
                self.lose_class(Cause::Exertion, self.rules.fatigue.cures.of(Cause::Exertion));
            }
        }
    }

    /// Their breath is not tested until any spell that stands in for air has ended.
    pub(super) fn hold_off_air(&mut self) {
        let me = self.figure();
        let breathes = |effect| me.in_force(effect).is_some_and(|spell| spell.does.breathes);
        let Some(until) = me.effects().filter(|(effect, _)| breathes(*effect)).map(|it| it.1).max() else { return };
        let at = until.saturating_add(self.rules.units.round);
        self.condition.retime(|timer| {
            if matches!(timer.due, Due::Breath { .. } | Due::Suffocate) {
                timer.at = timer.at.max(at);
            }
        });
    }

    /// Ends one effect before its time.
    pub(super) fn end_effect(&mut self, effect: Effect) {
        if let Some(at) = self.condition.timers.iter().position(|timer| timer.due == Due::Expire(effect)) {
            self.condition.timers.remove(at);
            self.expire(effect);
        }
    }

    /// Whether there was any such spell to end.
    fn end_spells(&mut self, such: impl Fn(Effect, &Lasting) -> bool) -> bool {
        let me = self.figure();
        let is_such = |effect: &Effect| me.in_force(*effect).is_some_and(|spell| such(*effect, spell.does));
        let ended: Vec<_> = me.effects().map(|(effect, _)| effect).filter(is_such).collect();
        ended.iter().for_each(|effect| self.end_effect(*effect));
        !ended.is_empty()
    }

    /// An effect has lasted its time.
    pub(crate) fn run_out(&mut self, effect: Effect) {
        if effect.amount <= 1 || !self.figure().in_force(effect).is_some_and(|spell| spell.does.wanes) {
            return self.expire(effect);
        }
        let (magic, weaker) = (&self.rules.magic, Effect { amount: effect.amount - 1, ..effect });
        let span = magic.spells[effect.label].lasting.lasts.unwrap_or(magic.kind_of(effect.label).lasts);
        self.condition.schedule(self.after(span), Due::Expire(weaker));
        self.note(|me| {
            Note::undiagnosed(
                format!("{me}'s {} fades to {}.", weaker.label, counted(weaker.amount, "point")),
                seen!("{}'s {} fades.", me, weaker.label),
            )
        });
    }

    /// What they wear may have changed.
    pub(crate) fn heed_armour(&mut self) {
        if self.figure().is_armoured() {
            self.end_spells(|_, does| does.bare);
        }
    }

    /// They have loosed a missile, which uses up any spell that was for one shot.
    pub(crate) fn spend_missile_spells(&mut self) {
        self.end_spells(|_, does| does.weapon.as_ref().is_some_and(|it| it.once));
    }

    /// They have been attacked, which ends any spell that a threat breaks.
    pub(crate) fn break_fragile_spells(&mut self) {
        self.end_spells(|_, does| does.fragile);
    }
}
