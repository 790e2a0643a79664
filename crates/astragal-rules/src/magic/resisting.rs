//! A spell's way from its caster to its target: past counters, wards and resistance.

use std::fmt::Display;

use astragal_dice::chance::{Chance, Log};
use smallvec::SmallVec;

use super::casting::Cast;
use super::spell::Extent;
use super::{Aim, Casting};
use crate::effects::{Effect, Target};
use crate::formula::ratio;
use crate::{Actor, Figure, Name, Note, Outcome, REFUSED, Troupe, UNABLE, seen};

const COUNTERED: Outcome = "countered";
const BLOCKED: Outcome = "blocked";
const RESISTED: Outcome = "resisted";

impl Figure<'_> {
    /// Whether they have barred a caster from reaching them with a spell.
    pub(crate) fn is_proof(self, caster: Name, spell: Name) -> bool {
        self.rules.magic.spells[spell].mental
            && self.effects().any(|(effect, _)| effect.target == Target::Proof(caster))
    }
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    pub(super) fn cast(&mut self, casting: &Casting) -> Outcome {
        let target = self.parts.len() - 1;
        if let Some((outcome, why)) = self.futility(casting, target) {
            return self.with(0, |caster| caster.decline(outcome, |_| why));
        }
        let (boost, rival) = (self.boost_for(casting, target), self.rival_skill(casting, target));
        // What the target must resist is the caster as they were before paying.
        let forces: SmallVec<[_; 1]> = casting.aims().map(|aim| self.force_behind(aim.spell)).collect();
        let cast = match self.with(0, |caster| caster.invoke(casting, boost, rival)) {
            Ok(cast) => cast,
            Err(outcome) => return outcome,
        };
        if let Some(spell) = casting.counter {
            let answer =
                Casting::of(Aim { spell, on: None }, self.figure(0).rules.magic.spells[spell].points.unwrap_or(1));
            if self.with(1, |counterer| counterer.invoke(&answer, 0, None)).is_ok() {
                return self.with(1, |it| it.decline(COUNTERED, |me| seen!("{} stops the {}.", me, casting.aim.spell)));
            }
        }
        let outcomes: SmallVec<[_; 1]> =
            casting.aims().zip(forces).map(|(aim, force)| self.reach(cast, aim, force, target)).collect();
        outcomes[0]
    }

    /// Why a casting makes no sense for its target or under this sky, if it doesn't.
    fn futility(&self, casting: &Casting, target: usize) -> Option<(Outcome, String)> {
        let (caster, them) = (self.figure(0), self.figure(target));
        let (rules, name) = (caster.rules, casting.aim.spell);
        let spell = &rules.magic.spells[name];
        if them.condition.dead {
            return Some((UNABLE, format!("{them} is dead.")));
        }
        if spell.cure().is_some() && !them.is_wounded() {
            return Some((REFUSED, format!("{them} has no wound that a spell can heal.")));
        }
        if spell.lasting.bare && them.is_armoured() {
            return Some((REFUSED, format!("{name} needs bare skin, and {them} is in armour; take that off first.")));
        }
        if spell.by_day && rules.routine.night_at(caster.now).0 {
            return Some((REFUSED, format!("{name} needs the sun, and it is night.")));
        }
        let (least, most) = spell.cloud?;
        let cloud = (casting.cloud? + caster.by_spells(|it| &it.clouds)).clamp(0, 100);
        let why = || format!("{name} needs from {least}% to {most}% cloud, and there is {cloud}%.");
        (!(least..=most).contains(&cloud)).then(|| (REFUSED, why()))
    }

    /// The magic points that go in besides the cost. Left to themselves, a healer keeps one of their own.
    fn boost_for(&self, casting: &Casting, target: usize) -> i32 {
        let (caster, name) = (self.figure(0), casting.aim.spell);
        let is_fed = caster.rules.magic.spells[name].cure().is_some_and(|cure| cure.extent == Extent::Boost);
        let needed = || self.figure(target).worst_wound(casting.site).map_or(0, |wound| wound.damage);
        let spare = || caster.at_hand() - casting.cost(caster.rules.magic.kind_of(name)) - 1;
        casting.boost.unwrap_or_else(|| if is_fed { needed().min(spare()).max(1) } else { 0 })
    }

    fn is_caster(&self, part: usize) -> bool {
        self.parts[part].1 == self.parts[0].1
    }

    /// What the target resists a spell with, if they do.
    fn resistance(&self, casting: &Casting, spell: Name, target: usize) -> Option<Name> {
        let resisted = self.figure(0).rules.magic.spells[spell].resisted;
        resisted.map(|with| with.0).filter(|_| !casting.willing && !self.is_caster(target))
    }

    /// The target's skill, where they resist by rolling one.
    fn rival_skill(&self, casting: &Casting, target: usize) -> Option<i32> {
        let them = self.figure(target);
        let mut resistances = casting.aims().filter_map(|aim| self.resistance(casting, aim.spell, target));
        resistances.find(|with| them.rules.characters.attributes.get(*with).is_none()).map(|skill| them.skill(skill))
    }

    /// What the caster has of the attribute that a spell is resisted by, where it is one.
    fn force_behind(&self, spell: Name) -> Option<i32> {
        let caster = self.figure(0);
        let with = caster.rules.magic.spells[spell].resisted?.0;
        caster.rules.characters.attributes.get(with).map(|_| caster.left(with))
    }

    fn reach(&mut self, cast: Cast, aim: Aim, force: Option<i32>, target: usize) -> Outcome {
        let (magic, name) = (&self.parts[0].0.rules.magic, aim.spell);
        let strength = magic.kind_of(name).strength.given(&[ratio(cast.casting.points)]) + cast.boost;
        // A dispelling is aimed at the wards themselves.
        let is_warded = !self.is_caster(target) && !magic.spells[name].instant.as_ref().is_some_and(|it| it.dispels);
        if is_warded && !self.pierces(name, strength, target) {
            return BLOCKED;
        }
        let caster = self.parts[0].0.profile.sheet.name;
        if !cast.casting.willing && self.figure(target).is_proof(caster, name) {
            return self.with(target, |them| {
                them.decline(BLOCKED, |me| seen!("{} is proof against {}'s {}.", me, caster, name))
            });
        }
        let resisted = match (self.resistance(cast.casting, name, target), force) {
            (Some(with), Some(force)) => {
                let passive = self.figure(target).left(with);
                let overcomes = self.with(0, |caster| caster.overcome(name, force, with, passive));
                if overcomes {
                    self.with(0, |caster| caster.learn_from_overcoming());
                }
                !overcomes
            }
            (Some(skill), None) => self.with(target, |them| them.resist_spell((caster, name), skill, cast)),
            (None, _) => false,
        };
        match &magic.spells[name].instant {
            _ if resisted => {
                self.with(target, |them| them.decline(RESISTED, |me| seen!("{} resists the {}.", me, name)))
            }
            Some(instant) => self.with(target, |them| them.undergo_spell(instant, cast, aim, strength)),
            None => self.lay_spell(cast, aim, target),
        }
    }

    /// Whether a spell gets through the wards on its target.
    fn pierces(&mut self, spell: Name, strength: i32, target: usize) -> bool {
        let them = self.figure(target);
        let (blocks, resists) = (them.by_spells(|it| &it.blocks), them.by_spells(|it| &it.resists_spells));
        let blocks =
            blocks + if them.rules.magic.spells[spell].is_hostile() { them.by_spells(|it| &it.repels) } else { 0 };
        let through = (blocks <= 0 || strength > blocks)
            && (resists <= 0 || self.with(0, |caster| caster.overcome(spell, strength, "a ward", resists)));
        if !through {
            self.with(target, |them| {
                them.tell(|me| {
                    (
                        format!("{me}'s wards stop the {spell}, of strength {strength}."),
                        seen!("The {} does not reach {}.", spell, me),
                    )
                })
            });
        }
        through
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Rolls on the resistance table.
    pub(super) fn overcome(&mut self, with: impl Display, active: i32, what: impl Display, passive: i32) -> bool {
        let chance = self.rules.checks.overcomes(active, passive);
        let roll = self.attempt(&format_args!("{with} against {what}"), chance);
        self.tell(|me| {
            (
                format!("{me}, {with} against {what}, {active} to {passive} ({}%): {roll}.", chance.clamp(0, 100)),
                seen!("{} {}.", me, if roll.made { "prevails" } else { "does not prevail" }),
            )
        });
        roll.made
    }

    /// Whether they beat the casting roll.
    fn resist_spell(&mut self, (caster, spell): (Name, Name), skill: Name, cast: Cast) -> bool {
        let (me, magic) = (self.figure(), &self.setting.rules.magic);
        let [_, chance] = me.rules.checks.contested([cast.chance, me.skill(skill)]);
        let (roll, level) = self.defy(skill, &spell, (chance, cast.standing), cast.casting.luck[1].or(me.hedge(None)));
        self.heed_roll(roll.throw, Some(skill));
        self.practise(skill);
        let verdict = if roll.made { "won" } else { "lost" };
        self.tell(|me| format!("{me}, {skill} {chance} against {spell}: {}, {verdict}.", roll.throw));
        if let Some(immunity) = magic.immunity.as_ref().filter(|it| it.level.0 == level && magic.spells[spell].mental) {
            self.come_under(
                Effect { label: immunity.says, target: Target::Proof(caster), amount: 0 },
                self.after(immunity.lasts),
            );
        }
        roll.made
    }
}
