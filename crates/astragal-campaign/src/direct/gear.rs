//! What people carry, wear and ride.

mod find;
mod fit;
mod saddle;
mod shift;
mod stow;
mod wield;

use astragal_rules::amount::Quantity;
use astragal_rules::burden::{self, Reach};
use astragal_rules::gear::Possession;
use astragal_rules::name::{either, find, listed};
use astragal_rules::sheet::label;
use astragal_rules::{Cue, Name, Note, Result, Seen, Sheet, Status, ensure, fault};

use super::{Director, phrase};
use crate::action::{Carry, GearAction, Things};
use crate::world::Id;

impl Director<'_> {
    pub(super) fn perform_gear(&mut self, action: &mut GearAction) -> Result<()> {
        match action {
            GearAction::Carry(carry) => self.carry(carry),
            GearAction::Drop(things) => self.drop(things),
            GearAction::Stow(stow) => self.stow(stow),
            GearAction::Fetch(fetch) => self.fetch(fetch),
            GearAction::Wear(things) => self.dress(things, true),
            GearAction::Doff(things) => self.dress(things, false),
            GearAction::Ride(ride) => self.ride(ride),
            GearAction::Dismount(them) => self.dismount(them),
            GearAction::Gait(gait) => self.gait(gait),
            GearAction::Throw(throw) => self.throw(throw),
            GearAction::Tread(tread) => self.tread(tread),
        }
    }

    /// Hands something to someone, who carries it. A kit is unpacked.
    pub(super) fn receive(&mut self, id: Id, thing: Possession) -> Result<()> {
        let Some(kit) = self.rules.load.kits.get(thing.kind()) else { return self.shoulder(id, thing) };
        let parts = kit.iter().map(|part| Possession { count: part.count.saturating_mul(thing.count), ..part.clone() });
        self.tell(format!("In the {}: {}.", thing.name, listed(parts.clone())));
        parts.into_iter().try_for_each(|part| self.shoulder(id, part))
    }

    fn shoulder(&mut self, id: Id, thing: Possession) -> Result<()> {
        let mut thing = self.refit(id, thing);
        // Armour is only carried until it is put on, so that the time of donning is known.
        thing.packed = self.rules.gear.is_armour(&thing);
        if let Some(enc) = thing.enc.filter(|_| self.rules.gear.fit(&thing).is_some()) {
            let (profile, plain) = (self.profile(id), Possession { enc: None, ..thing.clone() });
            if self.rules.load.kinds.is_empty()
                && self.rules.gear.each(&plain, profile.body, &profile.characteristics) == enc.0
            {
                thing = plain;
            }
            if profile.sheet.gear.iter().any(|other| other.name == thing.name && other.enc != thing.enc) {
                let name = label(&format!("{} ({} {})", thing.name, self.rules.load.called, enc.0))?;
                thing = Possession { name, like: Some(thing.kind()), enc: Some(enc), ..thing };
            }
        }
        self.sheet_mut(id).take(thing)
    }

    /// Takes so many of something from someone, or with no count, all that they have.
    pub(super) fn part_with(&mut self, id: Id, typed: &str, count: Option<u32>) -> Result<Possession> {
        let (mut thing, profile) = (self.owned(id, typed)?.clone(), self.profile(id));
        let (name, had, count) = (thing.name, thing.count, count.unwrap_or(thing.count));
        let left = had.checked_sub(count).ok_or_else(|| fault!("{} has only {had} {name}", self.world.name(id)))?;
        self.change_gear(id, |sheet| sheet.keep(name, left));
        self.shed(id, &thing, 0);
        // Armour stays the size that it was cut to, whoever carries it next.
        if self.rules.gear.fit(&thing).is_some() && self.rules.load.kinds.is_empty() {
            let each = self.rules.gear.each(&thing, profile.body, &profile.characteristics);
            thing.enc = Some(Quantity(each));
        }
        // What was in it and stays behind is loose now, and doesn't creep back into the next one.
        for loose in self.rules.load.contents(&thing, Some(count), &self.sheet(id).gear) {
            self.rearrange(id, Possession { place: None, ..loose });
        }
        Ok(self.sized(id, Possession { count, place: None, ..thing }))
    }

    /// Clears away up to so many `broken` ones of a thing, and any more than they have left.
    fn shed(&mut self, id: Id, thing: &Possession, broken: u32) {
        let (load, item) = (&self.rules.load, thing.name);
        if load.places.rows().any(|place| place.breaks.is_some() && load.suits(place, thing, self.rules)) {
            self.cue_living(id, burden::Cue::Shed { item, broken, left: self.sheet(id).count(item) });
        }
    }

    fn cue_living(&mut self, id: Id, cue: burden::Cue) {
        if self.world.members[&id].status != Status::Dead {
            self.cue(id, Cue::Load(cue));
        }
    }

    /// Says what they did, and what their load now is.
    pub(super) fn tell_load(&mut self, id: Id, what: String) {
        self.show_load(id, what, None);
    }

    /// The same, with what an onlooker sees of it.
    pub(super) fn show_load(&mut self, id: Id, what: String, seen: Option<Seen>) {
        let (profile, called) = (self.profile(id), self.rules.load.called);
        let burden::Weight { load, total, .. } = profile.burden.weight;
        let remark = match self.sheet(id).enc {
            Some(own) => format!(", of which {} is stated", own.0),
            None if total != load => format!(", or {total} with what is stowed"),
            None => String::new(),
        };
        let text = format!("{} {what}. {called} {load}{remark}.", self.world.name(id));
        let note = if seen.is_some() { Note { seen, ..Note::news(text) } } else { self.news_of(&[id], text) };
        self.stage.tell(self.world.now, note);
        self.cue_living(id, burden::Cue::Feel);
    }

    fn carry(&mut self, carry: &mut Carry) -> Result<()> {
        let (rules, typed) = (self.rules, phrase(&mut carry.what));
        if let Some(borne) = self.world.spelt(typed).filter(|_| rules.gear.spelt(typed).is_none()) {
            let bearer = self.one(&mut carry.who)?;
            return self.mount(borne, bearer);
        }
        let metal = carry.metal.as_deref().map(|typed| self.hindering_metal(typed)).transpose()?;
        for id in self.all(&mut carry.who)? {
            let (count, name) = Possession::counted(typed)?;
            let (count, sheet) = (count.unwrap_or(1), self.sheet(id));
            ensure!(count > 0, "\"{typed}\" is nothing to carry; `drop` takes things away");
            let mut new = match carry.enc.as_deref() {
                Some(enc) => {
                    let name = rules.gear.spelt(name).map_or_else(|| label(name), Ok)?;
                    Possession { enc: Some(enc.parse()?), ..Possession::new(name, count) }
                }
                None => match self.ware(name).filter(|_| !sheet.gear.iter().any(|thing| thing.name.is(name))) {
                    Some(ware) => ware?.possession(count, rules)?,
                    None => Possession::new(rules.gear.find(name, &sheet.gear)?, count),
                },
            };
            new.count = rules.gear.bundles(new.kind(), count);
            if let Some(metal) = metal {
                let (name, like) = (new.name, rules.gear.items.get(new.kind()).map(|_| new.kind()));
                new = Possession { name: label(&format!("{metal} {name}"))?, like, metal: Some(metal), ..new };
            }
            let new = self.refit(id, new);
            let (name, hint) = (new.name, self.wearing_hint(id, &new));
            self.receive(id, new)?;
            let what = match rules.load.kits.get(name) {
                Some(_) => format!("unpacks the {name}"),
                None => format!("now carries {}{hint}", rules.so_many(self.sheet(id).count(name), name)),
            };
            self.tell_load(id, what);
        }
        Ok(())
    }

    fn hindering_metal(&self, typed: &str) -> Result<Name> {
        let metals = &self.rules.load.metals;
        ensure!(!metals.is_empty(), "no metal hinders magic under these rules; leave out --metal");
        find("metal", typed, metals.iter().map(|metal| (metal.as_str(), *metal)))
            .map_err(|_| fault!("only {} hinders magic; leave out --metal for any other", either(metals)))
    }

    /// Refuses a thing that someone in a fight cannot get at within `most`.
    fn within_reach(&self, id: Id, thing: &Possession, most: Reach) -> Result<()> {
        let (load, sheet) = (&self.rules.load, self.sheet(id));
        let place = load.place_of(thing, sheet).filter(|_| self.world.is_fighting(id));
        let Some((_, place)) = place.filter(|(_, place)| place.reach > most) else { return Ok(()) };
        let cure = if place.reach == Reach::Round { "`fetch` gets it in a round" } else { "it must wait for `peace`" };
        Err(fault!("{}'s {} is {}, out of reach in a fight; {cure}", sheet.name, thing.name, place.says))
    }

    fn drop(&mut self, things: &mut Things) -> Result<()> {
        let typed = phrase(&mut things.what);
        for id in self.all(&mut things.who)? {
            let borne = self.world.spelt(typed).filter(|it| self.sheet(*it).mount == Some(self.world.name(id)));
            if let Some(borne) = borne {
                self.unseat(borne);
                self.tell_load(id, format!("puts {} down", self.world.name(borne)));
                continue;
            }
            if let Some(beast) = self.beast(id, typed) {
                let name = self.world.name(beast);
                self.let_go(id, beast)?;
                self.tell_load(id, format!("turns {name} loose"));
                continue;
            }
            if let Some(charm) = self.charm(id, typed) {
                self.pass_charm(charm, id, None)?;
                continue;
            }
            let (count, typed) = Possession::counted(typed)?;
            let (had, count) = (self.owned(id, typed)?.clone(), self.count_of(id, typed, count)?);
            self.shed(id, &had, count.unwrap_or(had.count));
            let contents = self.rules.load.contents(&had, count, &self.sheet(id).gear);
            let count = self.part_with(id, typed, count)?.count;
            for thing in &contents {
                self.part_with(id, thing.name.as_str(), None)?;
            }
            let with = if contents.is_empty() { String::new() } else { format!(", and with it {}", listed(contents)) };
            self.tell_load(id, format!("drops {}{with}", self.rules.so_many(count, had.name)));
        }
        Ok(())
    }

    fn dress(&mut self, things: &mut Things, on: bool) -> Result<()> {
        let (gear, typed) = (&self.rules.gear, phrase(&mut things.what));
        for id in self.all(&mut things.who)? {
            let (before, who) = (self.profile(id), self.world.name(id));
            let thing = self.owned(id, typed)?.clone();
            let (name, changed) = (thing.name, Possession { packed: !on, place: None, ..thing.clone() });
            let fits = gear.is_worn(&Possession { packed: false, ..changed.clone() }, before.body);
            ensure!(fits, "the {name} is not armour that {who} can wear");
            ensure!(
                !on || !self.is_misfit(id, &thing),
                "the {name} is not {who}'s size; `sell` it, and `buy` one that is"
            );
            let state = if on { "on" } else { "off" };
            ensure!(gear.is_worn(&thing, before.body) != on, "{who} has the {name} {state} already");
            self.within_reach(id, &thing, Reach::Hand)?;
            self.rearrange(id, changed);
            let what = format!("{} the {name}", if on { "puts on" } else { "takes off" });
            match self.profile(id).burden == before.burden {
                true => {
                    self.tell(format!("{who} {what}."));
                    // Armour may end a spell, whatever it weighs.
                    self.cue_living(id, burden::Cue::Feel);
                }
                false => self.tell_load(id, what),
            }
        }
        Ok(())
    }

    /// Puts a line of gear in place of the one of its name.
    fn rearrange(&mut self, id: Id, thing: Possession) {
        self.change_gear(id, |sheet| {
            sheet.gear.iter_mut().filter(|it| it.name == thing.name).for_each(|it| *it = thing.clone());
        });
    }

    /// Changes someone's gear, and notes any stint in heavy armour or a helmet that this starts or ends.
    pub(super) fn change_gear(&mut self, id: Id, change: impl FnOnce(&mut Sheet)) {
        let before = self.profile(id);
        change(self.sheet_mut(id));
        let (after, now) = (self.profile(id), self.world.now);
        let changed = [before.heavy_armour != after.heavy_armour, before.helmet != after.helmet];
        for (donned, _) in self.member(id).donned.iter_mut().zip(changed).filter(|(_, changed)| *changed) {
            *donned = Some(now);
        }
        self.cue(id, Cue::Doff { armour: changed[0], helmet: changed[1] });
    }
}
