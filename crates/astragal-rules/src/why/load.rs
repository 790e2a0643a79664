//! A load, what it does to its bearer, and money.

use std::fmt::Display;

use astragal_dice::Ratio;

use super::working::Key;
use super::{Amount, Part, Why};
use crate::amount::{Quantity, bounded};
use crate::burden::OfLoad;
use crate::economy::Purse;
use crate::formula::{Formula, ratio};
use crate::gear::Possession;
use crate::{Name, Sheet};

/// How a formula is worked out: exactly, or to a whole number.
type Reckoning<'a> = fn(&Why<'a>, String, Key, &Formula<OfLoad>, &[Ratio]) -> Part;

impl<'a> Why<'a> {
    pub(super) fn thing(&self, name: Name) -> Option<&'a Possession> {
        self.sheet.gear.iter().find(|thing| thing.name == name)
    }

    /// What each line of their gear adds to those before it, since some things are counted by the heap.
    pub(super) fn weights(&self) -> Vec<Part> {
        let (me, load) = (self.me, &self.me.rules.load);
        // A place must be there before anything is put in it, so holders stand in with no weight until their turn.
        let holders = self.sheet.gear.iter().filter(|it| load.places.rows().any(|place| place.needs.0 == it.kind()));
        let gear = holders.map(|holder| Possession { enc: Some(Quantity::default()), ..holder.clone() }).collect();
        let mut trial = Sheet { gear, enc: None, purse: Purse::new(), ..me.profile.sheet.clone() };
        let mut before = me.burden_of(&trial).weight.total;
        let weigh = |thing: &Possession| {
            trial.gear.push(thing.clone());
            let (after, kind) = (me.burden_of(&trial).weight.total, load.kind_of(thing, me.rules));
            let part = self.weight(thing, kind, after - before);
            match kind {
                Some(_) => before = after,
                None => drop(trial.gear.pop()),
            }
            part
        };
        self.sheet.gear.iter().map(weigh).collect()
    }

    fn weight(&self, thing: &Possession, kind: Option<Name>, adds: Ratio) -> Part {
        let (me, gear, body) = (self.me, &self.me.rules.gear, self.me.profile.body);
        let place = me.rules.load.place_of(thing, self.sheet).map(|(_, place)| format!(" ({})", place.says));
        let label = format!("{thing}{}", place.unwrap_or_default());
        if let Some(kind) = kind {
            return self.ruled(label, adds, ("load.kinds.*.counts", &[kind])).worked(format_args!("counted as {kind}"));
        }
        let (item, each) = (gear.item(thing.kind()), gear.each(thing, body, &me.profile.characteristics));
        let mut part = match thing.enc {
            Some(_) => Part::written(label, adds),
            None => self.ruled(label, adds, ("gear.items.*.enc", &[thing.kind()])),
        };
        if thing.count > 1 {
            part = part.worked(format_args!("{} each", Amount::from(each)));
        }
        if let Some(fit) = item.fit.filter(|_| thing.enc.is_none() && each != item.enc.0) {
            let working = format!("{}, cut to their size: {}", item.enc.0, Amount::from(each));
            part = part.worked(working).under(self.cite("gear.fits.*.size", &[fit.0]));
        }
        match me.rules.load.worn_is_free && gear.is_worn(thing, body) {
            true => part.worked("worn").under(self.cite("load.worn_is_free", &[])),
            false => part,
        }
    }

    /// All that they carry, with what is stowed.
    fn carried(&self) -> Part {
        let (burden, load) = (self.me.burden(), &self.me.rules.load);
        let own = match self.sheet.enc {
            Some(stated) => vec![Part::written("as written, whatever the gear", stated.0)],
            None => [self.weights(), vec![self.coins()]].concat(),
        };
        let riders = self.ruled("riders, with their loads", burden.team.riders, ("load.creature", &[]));
        let telling = own.into_iter().chain([riders]).filter(|part| part.value != Amount::ZERO);
        Part::total(format_args!("{} in all", load.called), telling).comes_to(burden.weight.total, None)
    }

    fn coins(&self) -> Part {
        let count = self.sheet.purse.rows().fold(0, |sum: i64, count| sum.saturating_add(*count));
        let part = self.exact("coin", ("load.coins", &[]), &self.me.rules.load.coins, &[ratio(count)]);
        Part { value: self.me.burden().weight.coins.into(), ..part }
    }

    pub(super) fn load(&self) -> Part {
        let (weight, load) = (&self.me.burden().weight, &self.me.rules.load);
        let used = weight.places.names().flat_map(|place| self.cite("load.places.*.holds", &[place]));
        let held = weight.places.iter().map(|(place, used)| Part::written(load.places[place].says, *used));
        let relief = Part::new("taken off by stowing", weight.load - weight.total).under(used.collect()).given(held);
        match weight.load == weight.total {
            true => self.carried().called(load.called),
            false => Part::total(load.called, [self.carried(), relief]),
        }
    }

    pub(super) fn allowance(&self) -> Part {
        let (burden, load, species) = (self.me.burden(), &self.me.rules.load, self.sheet.species);
        match load.breed(species).allowance {
            Some(_) => self.ruled("allowance", burden.allowance, ("load.species.*.allowance", &[species])),
            None => self.exact("allowance", ("load.allowance", &[]), &load.allowance, &[ratio(burden.beast)]),
        }
    }

    /// The step that their load is at, with the bounds of it and of the one before.
    pub(super) fn step(&self) -> Part {
        let (burden, steps) = (self.me.burden(), &self.me.rules.load.steps);
        let bounds = steps.iter().take(burden.step + 1).skip(burden.step.saturating_sub(1)).flat_map(|(name, step)| {
            [("up to", "load.steps.*.up_to", &step.up_to), ("under", "load.steps.*.under", &step.under)].map(
                |(words, key, bound)| {
                    Some(self.exact(
                        format_args!("{name} is {words}"),
                        (key, &[name]),
                        bound.as_ref()?,
                        &[burden.allowance],
                    ))
                },
            )
        });
        Part::new("step", burden.step as i32).in_words(self.me.step().0).given(bounds.flatten())
    }

    fn see_load(&self) -> Part {
        Part::see(self.me.rules.load.called, self.me.burden().weight.load, "load")
    }

    pub(super) fn of_load(&self, label: impl Display, key: Key, formula: &Formula<OfLoad>, by: Reckoning<'a>) -> Part {
        let burden = self.me.burden();
        by(self, label.to_string(), key, formula, &burden.weight.given(burden.allowance))
            .reading("load", || self.see_load())
    }

    /// A figure that their load's step states.
    pub(super) fn of_step(&self, step: Name, value: i32, key: &str) -> Part {
        Part::see(step, value, "load").under(self.cite(&format!("load.steps.*.{key}"), &[step]))
    }

    fn jolt(&self, jolt: i32) -> Option<Part> {
        let (species, gait) = self.me.burden().team.mount?;
        let part = self.ruled(format_args!("riding at a {}", gait?), jolt, ("load.gaits.*.rider", &[gait?]));
        Some(part.under(self.cite("load.species.*.training", &[species])))
    }

    pub(super) fn burden_on_skill(&self, skill: Name) -> Vec<Part> {
        let (me, at, toll) = (self.me, self.me.step().0, self.me.tolls_on(skill));
        let formula = me.rules.load.skills.get(skill).filter(|_| toll.own != 0);
        let own = formula.map(|formula| self.of_load("load", ("load.skills.*", &[skill]), formula, Self::whole));
        let drill = self.ruled("war training", toll.drill, ("load.species.*.training", &[self.sheet.species]));
        let stated = [
            self.of_step(at, toll.step, "skills"),
            self.of_step(at, toll.dodge, "dodge").called(format_args!("{at}, to dodge")),
            drill.under(self.cite("load.training", &[])),
        ];
        own.into_iter().chain(stated).chain(self.jolt(toll.jolt)).collect()
    }

    pub(super) fn burden_on_casting(&self) -> Vec<Part> {
        let (me, (at, step)) = (self.me, self.me.step());
        let own = self.of_load("load", ("load.casting", &[]), &me.rules.load.casting, Self::whole);
        [own, self.of_step(at, step.casting, "casting")].into_iter().chain(self.jolt(me.burden().jolt)).collect()
    }

    pub(super) fn burden_on_attribute(&self, name: Name) -> Vec<Part> {
        let (me, (at, step), combat) = (self.me, self.me.step(), &self.me.rules.combat);
        let (unladen, laden) = (me.unladen(name), me.attribute(name));
        if name != combat.movement.attribute.0 {
            let formula = step.initiative.as_ref().filter(|_| laden != unladen);
            return Vec::from_iter(
                formula.map(|it| self.of_load(at, ("load.steps.*.initiative", &[at]), it, Self::whole)),
            );
        }
        let slowed = me.slowed(unladen);
        let loaded = step.movement.as_ref().map(|formula| {
            let part = self.whole(at, ("load.steps.*.movement", &[at]), formula, &me.pacing(unladen));
            Part { ask: Some("load".to_owned()), ..part.moving(unladen, slowed) }
        });
        let speed = me.burden().speed;
        let sped = Part::new(self.sheet.gait.map_or("speed".to_owned(), |gait| format!("speed at a {gait}")), 0)
            .worked(format_args!("x{speed}"))
            .moving(slowed, bounded((ratio(slowed) * speed).round()))
            .under(self.cite("load.gaits.*.times", self.sheet.gait.as_slice()))
            .under(self.cite("load.species.*.speed", &[self.sheet.species]));
        loaded.into_iter().chain([sped]).collect()
    }

    /// In the smallest coin.
    pub(super) fn money(&self, label: &str, purse: &Purse) -> Part {
        let economy = &self.me.rules.economy;
        let coins = economy.coins.iter().filter_map(|(coin, row)| {
            let held = Purse::from_iter([(coin, *purse.get(coin)?)]);
            let part = Part::written(economy.words(&held), ratio(economy.worth(&held)));
            let working = format!("{} x {}", held[coin], row.worth);
            Some(part.worked(working).under(self.cite("economy.coins.*.worth", &[coin])))
        });
        let (worth, smallest) = (economy.worth(purse), economy.coins.iter().min_by_key(|(_, coin)| coin.worth));
        let unit = smallest.filter(|(_, coin)| coin.worth.get() == 1).map(|(_, coin)| format!(", in {}", coin.mark));
        (Part::total(format_args!("{label}{}", unit.unwrap_or_default()), coins).comes_to(ratio(worth), None))
            .worked(economy.told(worth))
    }
}
