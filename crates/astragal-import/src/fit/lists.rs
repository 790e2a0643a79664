//! Spells, traits and gear. Those that the rules know go on the sheet, and the others into its notes.

use astragal_dice::chance::Chance;
use astragal_rules::gear::Possession;
use astragal_rules::name::same;

use super::Fitting;
use crate::block::List;
use crate::pattern::pattern;

impl<C: Chance> Fitting<'_, C> {
    pub(super) fn lists(&mut self) {
        for (list, label, items) in &self.block.lists {
            let pieces: Vec<_> = items.iter().filter_map(|item| self.piece(item)).collect();
            let is_dressed = *list == List::Gear && !pieces.is_empty() && self.dress(pieces.into_iter()).is_some();
            let mut take = |item: &str| match list {
                _ if same(item, "none") => Some(()),
                List::Spells => self.spell(item),
                List::Traits => self.bear(item),
                List::Gear if self.piece(item).is_some() => is_dressed.then_some(()),
                List::Gear => self.carry(item),
            };
            let unknown: Vec<_> = items.iter().map(String::as_str).filter(|item| take(item).is_none()).collect();
            if !unknown.is_empty() {
                self.unused.push(format!("{label}: {}", unknown.join(", ")));
            }
        }
        // A style's trait comes after it, with no label.
        let unread = std::mem::take(&mut self.unread);
        self.unread = unread.into_iter().filter(|words| self.bear(words).is_none()).collect();
    }

    fn spell(&mut self, item: &str) -> Option<()> {
        let found = pattern!(r"^([^\d(]+?) ?(?:\(?(\d+)(?: ?(?:pts?|points?))?\)?)?$").captures(item)?;
        let spells = &self.rules.magic.spells;
        let spell = spells.spelt(&found[1]).or_else(|| spells.spelt(&found[1].replace("or", "our")))?;
        let points =
            found.get(2).map_or_else(|| spells[spell].points.unwrap_or(1).to_string(), |it| it.as_str().to_owned());
        self.sheet.magic.write("spells", spell, Some(&points), self.rules).ok()
    }

    fn bear(&mut self, item: &str) -> Option<()> {
        let name = self.rules.combat.traits.spelt(item)?;
        let inborn = &self.rules.characters.species[self.sheet.species].traits;
        if !self.sheet.traits.iter().chain(inborn).any(|known| *known == name) {
            self.sheet.traits.push(name);
        }
        Some(())
    }

    /// The pack's armour that an item names, where a printed total has it in already.
    fn piece(&self, item: &str) -> Option<Possession> {
        let is_printed = !self.block.armour.is_empty() || self.block.places.iter().any(|place| place.armour.is_some());
        self.listed(item).filter(|thing| is_printed && !thing.packed && self.rules.gear.is_armour(thing))
    }

    fn listed(&self, item: &str) -> Option<Possession> {
        let unpacked = item.strip_suffix(" (packed)");
        let (gear, (count, typed)) = (&self.rules.gear, Possession::counted(unpacked.unwrap_or(item)).ok()?);
        let name = gear.spelt(typed).or_else(|| gear.spelt(typed.strip_suffix('s')?))?;
        Some(Possession { packed: unpacked.is_some(), ..Possession::new(name, count.unwrap_or(1)) })
    }

    fn carry(&mut self, item: &str) -> Option<()> {
        let (listed, (count, typed)) = (self.listed(item), Possession::counted(item).ok()?);
        let is_it = |it: &&Possession| it.name.is(typed) || listed.as_ref().is_some_and(|new| new.name == it.kind());
        if let Some(held) = self.sheet.gear.iter().find(is_it) {
            self.sheet.keep(held.name, count.unwrap_or(held.count).max(1));
            return Some(());
        }
        self.sheet.take(listed?).ok()
    }
}
