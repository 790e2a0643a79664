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
            let mut take = |item: &str| match list {
                _ if same(item, "none") => Some(()),
                List::Spells => self.spell(item),
                List::Traits => self.bear(item),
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

    fn carry(&mut self, item: &str) -> Option<()> {
        let (gear, (count, typed)) = (&self.rules.gear, Possession::counted(item).ok()?);
        let listed = gear.spelt(typed).or_else(|| gear.spelt(typed.strip_suffix('s')?));
        if let Some(held) = self.sheet.gear.iter().find(|it| it.name.is(typed) || Some(it.kind()) == listed) {
            self.sheet.keep(held.name, count.unwrap_or(held.count).max(1));
            return Some(());
        }
        // Printed armour has whatever they wear in it already.
        let is_printed = self.block.armour.is_some() || self.block.places.iter().any(|place| place.armour.is_some());
        let name = listed.filter(|name| !is_printed || gear.item(*name).armour.is_none())?;
        self.sheet.take(Possession::new(name, count.unwrap_or(1))).ok()
    }
}
