//! The size of armour. What is plainly named is cut to whoever has it, and anything else says its size.

use astragal_rules::economy::{Tags, Ware};
use astragal_rules::gear::Possession;

use crate::direct::Director;
use crate::world::Id;

impl Director<'_> {
    /// The size of the armour that is plainly named in someone's gear: their own, or on a beast the usual person's.
    fn size(&mut self, id: Id) -> Option<i32> {
        let characters = &self.rules.characters;
        let by = characters.characteristics.spelt(self.rules.economy.sizing.as_ref()?.by.as_str())?;
        match self.world.is_person(id, self.rules) {
            true => Some(self.profile(id).characteristics[characters.characteristics.position(by)?]),
            false => Some(characters.species[characters.default_species.0].average(by)),
        }
    }

    /// A ware in someone's size, if it comes in sizes and has none yet.
    pub(in crate::direct) fn cut_for(&mut self, id: Id, mut ware: Ware) -> Ware {
        if self.rules.economy.is_fitted(&ware) {
            ware.tags.size = ware.tags.size.or(self.size(id));
        }
        ware
    }

    fn with_size(&self, thing: Possession, size: Option<i32>) -> Possession {
        let (stem, tags) = Tags::split(thing.name.as_str(), &self.rules.economy);
        let name = Tags { size, ..tags }.on(stem, &self.rules.economy);
        let like = Some(thing.kind()).filter(|kind| *kind != name && self.rules.gear.items.get(*kind).is_some());
        Possession { name, like, ..thing }
    }

    /// Something that is leaving someone, with its size in its name.
    pub(super) fn sized(&mut self, id: Id, thing: Possession) -> Possession {
        let ware = Ware::of_thing(&thing, self.rules);
        match self.cut_for(id, ware).tags.size {
            None => thing,
            size => self.with_size(thing, size),
        }
    }

    /// Whether something is cut for a size that is not someone's.
    pub(super) fn is_misfit(&mut self, id: Id, thing: &Possession) -> bool {
        let (economy, (_, tags)) = (&self.rules.economy, Tags::split(thing.name.as_str(), &self.rules.economy));
        tags.size.is_some() && economy.fitting(tags.size) != economy.fitting(self.size(id))
    }

    /// Something that is coming to someone, under its plain name if it is their size.
    pub(in crate::direct) fn refit(&mut self, id: Id, thing: Possession) -> Possession {
        let has_size = Tags::split(thing.name.as_str(), &self.rules.economy).1.size.is_some();
        if has_size && !self.is_misfit(id, &thing) { self.with_size(thing, None) } else { thing }
    }

    /// What to say of armour that someone has just come by.
    pub(in crate::direct) fn wearing_hint(&mut self, id: Id, thing: &Possession) -> &'static str {
        let wearable = self.rules.gear.is_worn(thing, self.profile(id).body) && !self.is_misfit(id, thing);
        if wearable { " (`wear` puts it on)" } else { "" }
    }
}
