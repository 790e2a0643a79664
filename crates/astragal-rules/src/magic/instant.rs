//! What spells do at once.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};

use super::casting::Cast;
use super::spell::{Bolt, Cure, Extent, Instant, Strikes};
use super::{Aim, Casting, WASTED, WORKED};
use crate::clock::Due;
use crate::effects::{Effect, Target};
use crate::formula::ratio;
use crate::hazards::poison::Dose;
use crate::healing::Care;
use crate::wounds::{Manner, Site, Wound};
use crate::{Actor, DONE, Figure, Name, Note, Outcome, seen};

impl Figure<'_> {
    /// The wound at a site, or with none named the worst.
    pub(crate) fn worst_wound(self, site: Option<Site>) -> Option<Wound> {
        let wounds = self.condition.wounds.iter().filter(|wound| site.is_none_or(|site| site == wound.site));
        wounds.copied().filter(|wound| wound.damage > 0).max_by_key(|wound| (wound.lethal(), wound.damage))
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(super) fn undergo_spell(&mut self, does: &Instant, cast: Cast, aim: Aim, strength: i32) -> Outcome {
        let says = self.setting.rules.magic.spells[aim.spell].says.as_ref();
        let dose = |poison| Dose { poison, pot: cast.casting.points, onset: None, location: None };
        let worked = [
            says.map(|says| self.tell(|_| format!("{} {says}.", aim.spell))).is_some(),
            does.heals.as_ref().is_some_and(|cure| self.heal_by_spell(cure, cast)),
            does.harms.as_ref().map(|bolt| self.suffer_bolt(aim.spell, bolt, cast.casting)).is_some(),
            does.poison.is_some_and(|poison| self.heed(&crate::Cue::Poison(dose(poison.0))) == DONE),
            does.repairs && aim.on.is_some_and(|what| self.repair(what) == DONE),
            does.dispels && self.dispel(aim.on, strength),
            does.douses && self.douse(),
        ];
        if worked.contains(&true) { WORKED } else { WASTED }
    }

    fn heal_by_spell(&mut self, &Cure { means, extent }: &Cure, Cast { casting, boost, .. }: Cast) -> bool {
        let wounds = self.condition.wounds.clone();
        let mut heal =
            |points: i32, site| self.receive_care(&Care { points: Dice::constant(points.into()), site, means }) == DONE;
        match extent {
            Extent::Points => heal(casting.points, casting.site),
            Extent::Boost => heal(boost, casting.site),
            Extent::Body => wounds.iter().filter(|it| it.damage > 0 && heal(it.damage, Some(it.site))).count() > 0,
        }
    }

    fn suffer_bolt(&mut self, spell: Name, bolt: &Bolt, casting: &Casting) {
        let heaped = |dice: &Dice| dice.times(casting.points as u32).ok().filter(|_| bolt.per_point);
        let (damage, drains) = (heaped(&bolt.damage), bolt.drains.as_ref().and_then(heaped));
        let damage = damage.as_ref().unwrap_or(&bolt.damage);
        let rolled = self.points(&format_args!("damage from {spell}"), damage);
        let site = match bolt.strikes {
            Strikes::Location => casting.site.unwrap_or_else(|| self.roll_location_for(true)),
            Strikes::General => Site::General,
        };
        let armour = match bolt.strikes {
            _ if !bolt.armoured => 0,
            Strikes::Location => self.armour(site) + self.figure().protection(),
            Strikes::General => self.thinnest_armour(),
        };
        self.tell(|me| {
            let less = if armour > 0 { format!(", less {armour} for armour") } else { String::new() };
            (format!("{spell} strikes {me} for {rolled} ({damage}){less}."), seen!("{} strikes {}.", spell, me))
        });
        self.break_fragile_spells();
        self.hurt(site, (rolled - armour).max(0), Manner::default());
        if let Some(dice) = drains.as_ref().or(bolt.drains.as_ref()).filter(|_| !self.condition.dead) {
            self.be_drained(dice);
        }
    }

    fn thinnest_armour(&mut self) -> i32 {
        let thinnest = self.body().names().map(|location| self.armour(Site::At(location))).min();
        thinnest.unwrap_or_else(|| self.armour(Site::General))
    }

    /// Ends a spell on them that is no stronger than `strength`: the one named, or the strongest that it can.
    fn dispel(&mut self, named: Option<Name>, strength: i32) -> bool {
        let magic = &self.setting.rules.magic;
        let is_spell = |effect: &Effect| {
            matches!(effect.target, Target::Spell(_) | Target::Helpless) && magic.spells.get(effect.label).is_some()
        };
        let weight = |effect: &Effect| magic.kind_of(effect.label).strength.given(&[ratio(effect.amount)]);
        let spells = self.figure().effects().map(|(effect, _)| effect).filter(is_spell);
        let weaker = spells.filter(|it| named.is_none_or(|name| name == it.label) && weight(it) <= strength);
        let Some(effect) = weaker.max_by_key(weight) else {
            let what = named.map_or("spell", Name::as_str);
            self.tell(|me| Note {
                text: format!("{me} bears no {what} that a strength of {strength} can end."),
                ..seen!("Nothing on {} is dispelled.", me).into()
            });
            return false;
        };
        self.end_effect(effect);
        true
    }

    fn douse(&mut self) -> bool {
        let burning = self.condition.cancel(|due| matches!(due, Due::Smoulder { .. }));
        if burning {
            self.tell(|me| seen!("{} is no longer alight.", me));
        }
        burning
    }
}
