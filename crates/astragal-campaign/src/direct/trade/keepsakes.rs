//! What a service leaves its buyer with: a charm, or a line of gear. Its name remembers what its price went by.

use astragal_rules::burden::JointCue::Pass;
use astragal_rules::economy::{Dealing, Price, Service, Tags, Ware};
use astragal_rules::formula::ratio;
use astragal_rules::gear::Possession;
use astragal_rules::magic::{Charm, MOST_POINTS};
use astragal_rules::name::{counted, same};
use astragal_rules::sheet::label;
use astragal_rules::{JointCue, Name, Result, ensure, fault};

use crate::action::{Bargain, Deal, Extent, Particulars};
use crate::bazaar::offer::refuse;
use crate::direct::Director;
use crate::world::Id;

/// What a name has in brackets: "2 points" in "woad (2 points)".
fn asides(name: Name) -> impl Iterator<Item = &'static str> {
    name.as_str().split(" (").skip(1).map(|aside| aside.trim_end_matches(')'))
}

fn points_in(name: Name) -> Option<i32> {
    asides(name).find_map(|aside| aside.split_once(" point")?.0.parse().ok())
}

impl Director<'_> {
    /// The one casting that a keepsake holds, if it holds one: the spell and its points.
    pub(in crate::direct) fn spell_in(&self, name: Name) -> Option<(Name, i32)> {
        let (magic, kind) = (&self.rules.magic, name.as_str().split(" (").next()?);
        let is_scroll = |thing: &str| magic.scrolls.iter().flat_map(|it| &it.things).any(|it| it.is(thing));
        let written =
            kind.split_once(" of ").filter(|(thing, _)| is_scroll(thing)).and_then(|(_, it)| magic.spells.spelt(it));
        let spell = written
            .or_else(|| magic.spells.names().find(|it| magic.spells[*it].comes_in.is_some_and(|it| it.is(kind))))?;
        Some((spell, magic.spells[spell].points.or(points_in(name)).unwrap_or(1).clamp(1, MOST_POINTS)))
    }

    /// "woad (2 points)", "scroll of Heal"
    pub(super) fn keepsake_title(&self, service: Name, deal: &Deal) -> Result<String> {
        let spell = deal.spell.as_ref().map(|typed| self.rules.magic.spells.find("spell", typed)).transpose()?;
        let of = spell.map(|spell| format!(" of {spell}")).unwrap_or_default();
        let points = deal.particulars.extent.points.map(|points| format!(" ({})", counted(points, "point")));
        Ok(format!("{service}{of}{}", points.unwrap_or_default()))
    }

    /// So many of a service that its buyer keeps. One whose price goes by more than its points is tagged with that.
    pub(super) fn keepsake(&self, service: Name, count: u32, deal: &Deal) -> Result<Possession> {
        let (rules, particulars) = (self.rules, &deal.particulars);
        let mut ware = Ware::unlisted(label(&self.keepsake_title(service, deal)?)?, rules.gear.spelt(service.as_str()));
        if particulars.terms != Bargain::default() {
            ware.tags.worth = Some(particulars.service_price(service, Dealing::Buying, rules)?.exact.floor());
        }
        ware.possession(count, rules)
    }

    /// What something on a sheet would fetch, if it is a keepsake.
    pub(super) fn keepsake_price(&self, name: Name, deal: &Deal) -> Option<Result<Price>> {
        let (economy, (stem, tags)) = (&self.rules.economy, Tags::split(name.as_str(), &self.rules.economy));
        let kind = stem.split(" (").next()?;
        let is_it = |service: &Name| service.is(kind) || kind.starts_with(&format!("{service} of "));
        let service = economy.services.names().filter(|it| economy.services[*it].kept).find(is_it)?;
        let points = points_in(name);
        let price = || {
            let (asked, spell) = (&deal.particulars, deal.spell.as_ref());
            let spell = spell.map(|typed| self.rules.magic.spells.find("spell", typed)).transpose()?;
            let other_spell = ("--spell", spell.is_some_and(|spell| !kind.ends_with(spell.as_str())));
            let other_points = ("--points", asked.extent.points.or(points) != points);
            refuse(format_args!("the {name}"), [other_spell, other_points])?;
            let Some(worth) = tags.worth else {
                let particulars = Particulars { extent: Extent { points, ..asked.extent.clone() }, ..asked.clone() };
                return particulars.service_price(service, Dealing::Selling, self.rules);
            };
            refuse(format_args!("the {name}"), asked.terms.flags())?;
            let mut price = Price::new(stem, ratio(worth), economy);
            price.times(economy.services[service].resale.unwrap_or(economy.resale).0, "to sell");
            Ok(price)
        };
        Some(price())
    }

    /// Gives someone a new charm, under the name that was `chosen` and with the `terms` that it was bought on.
    pub(super) fn add_charm(
        &mut self,
        id: Id,
        (chosen, terms): (Option<&String>, &[Name]),
        holds: Name,
        points: i32,
    ) -> Result<()> {
        let is_spell = self.rules.magic.spells.get(holds).is_some();
        let name = chosen.cloned().unwrap_or_else(|| format!("{holds}{}", if is_spell { " matrix" } else { "" }));
        let name = label(&terms.iter().fold(name, |name, term| format!("{name} ({term})")))?;
        let (who, charms) = (self.world.name(id), &mut self.sheet_mut(id).magic.charms);
        ensure!(charms.spelt(name.as_str()).is_none(), "{who} has a {name} already; give this one another --name");
        let charm = Charm { holds, points, mind: 0 };
        charms.insert(name, charm);
        self.tell(format!("{who} now has the {name} ({charm})."));
        Ok(())
    }

    /// The charm of someone's that some words name, where they name nothing in their gear.
    pub(in crate::direct) fn charm(&self, id: Id, typed: &str) -> Option<Name> {
        let charms = &self.sheet(id).magic.charms;
        let typed = typed.strip_prefix("1 ").unwrap_or(typed);
        let mut holders = charms.iter().filter(|(_, charm)| same(charm.holds.as_str(), typed)).map(|(name, _)| name);
        let only = holders.next().filter(|_| holders.next().is_none());
        let loosely = charms.find("", typed).ok().or(only).filter(|_| self.owned(id, typed).is_err());
        charms.spelt(typed).or(loosely)
    }

    fn take_charm(&mut self, name: Name, from: Id, to: Option<Id>) -> Result<Charm> {
        let charm = self.sheet(from).magic.charms[name];
        ensure!(charm.mind == 0, "the {name} is a part of {}, and cannot change hands", self.world.name(from));
        self.join(&[from].into_iter().chain(to).collect::<Vec<_>>(), JointCue::Load(Pass { charm: name }));
        self.sheet_mut(from).magic.charms.remove(name);
        Ok(charm)
    }

    /// Hands a charm to another, or drops it.
    pub(in crate::direct) fn pass_charm(&mut self, name: Name, from: Id, to: Option<Id>) -> Result<()> {
        let (who, charm) = (self.world.name(from), self.take_charm(name, from, to)?);
        let Some(to) = to else {
            self.tell(format!("{who} drops the {name} ({charm})."));
            return Ok(());
        };
        let (other, charms) = (self.world.name(to), &mut self.sheet_mut(to).magic.charms);
        ensure!(charms.spelt(name.as_str()).is_none(), "{other} has a {name} already, and no two may share a name");
        charms.insert(name, charm);
        self.tell(format!("{who} gives the {name} ({charm}) to {other}."));
        Ok(())
    }

    pub(super) fn sell_charm(&mut self, id: Id, name: Name, deal: &Deal) -> Result<(String, Price)> {
        let (rules, Charm { holds, points, .. }) = (self.rules, self.take_charm(name, id, None)?);
        let kind = rules.magic.spells.get(holds).map(|spell| spell.kind);
        let is_it = |it: &Service| it.store == Some(holds) || kind.is_some_and(|kind| Service::covers(&it.holds, kind));
        let listed = || {
            let service = rules.economy.service(is_it);
            let service =
                service.ok_or_else(|| fault!("the list has no price for the {name}; give one with --price"))?;
            let mut particulars = deal.particulars.clone();
            let other_points = ("--points", particulars.extent.points.replace(points).is_some_and(|it| it != points));
            refuse(format_args!("the {name}"), particulars.terms.flags().into_iter().chain([other_points]))?;
            let terms = asides(name).filter(|aside| rules.economy.services[service].terms.spelt(aside).is_some());
            particulars.terms.terms = terms.map(str::to_owned).collect();
            particulars.service_price(service, Dealing::Selling, rules)
        };
        Ok((format!("the {name}"), self.agreed(name, deal.price.as_ref(), listed)?))
    }
}
