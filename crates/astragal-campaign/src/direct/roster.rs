//! Who is in the campaign, and what they carry, wear and ride.

use std::collections::BTreeSet;

use astragal_rules::name::{folded, listed, slip_for};
use astragal_rules::overrule::Overrule;
use astragal_rules::sheet::label;
use astragal_rules::{Cue, Name, Result, Sheet, ensure, fault};
use indexmap::IndexMap;

use super::Director;
use crate::action::Who;
use crate::world::{Id, Member};

pub const MOST_MEMBERS: usize = 10_000;

impl Director<'_> {
    pub(super) fn add(&mut self, sheet: &Sheet, count: Option<u32>) -> Result<()> {
        self.admit(&vec![sheet.clone(); count.unwrap_or(1) as usize], count.is_some()).map(drop)
    }

    /// Adds some characters. Those who are `numbered` are so on from any of their name who are here.
    pub(super) fn admit(&mut self, sheets: &[Sheet], numbered: bool) -> Result<Vec<Id>> {
        ensure!(!sheets.is_empty(), "there is nobody to add");
        let fits = self.world.members.len() + sheets.len() <= MOST_MEMBERS;
        ensure!(fits, "a campaign holds at most {MOST_MEMBERS} characters");
        let mut names: BTreeSet<_> = self.world.names().map(|(name, _)| folded(name)).collect();
        let (mut added, mut advice) = (Vec::new(), IndexMap::<_, Vec<_>>::new());
        for alike in sheets.chunk_by(|one, next| one.name == next.name) {
            let stem = folded(alike[0].name.as_str());
            let numbers = names.range(stem.clone()..).map_while(|name| name.strip_prefix(&stem)).filter(|_| numbered);
            let last = numbers.filter_map(|number| number.parse::<u32>().ok()).max().map_or(0, u64::from);
            for (sheet, number) in alike.iter().zip(last + 1..) {
                let name = if numbered { label(&format!("{} {number}", sheet.name))? } else { sheet.name };
                let is_new = names.insert(folded(name.as_str()));
                ensure!(is_new, "{name} is here already; give another name with name=NAME, or a number with --count 1");
                added.push(self.enrol(Sheet { name, ..sheet.clone() })?);
            }
            self.advice(&alike[0]).into_iter().for_each(|line| advice.entry(line).or_default().push(alike[0].name));
        }
        let mut rest = &added[..];
        for alike in sheets.chunk_by(|one, next| (one.species, one.npc) == (next.species, next.npc)) {
            let (ids, Sheet { name, species, npc, .. }) =
                (rest.split_off(..alike.len()).unwrap_or_default(), &alike[0]);
            let who = match *ids {
                [first, _, _, .., last] if numbered && alike.iter().all(|other| other.name == *name) => {
                    format!("{} to {}", self.world.name(first), self.world.name(last))
                }
                _ => self.named(ids),
            };
            self.tell(format!("Added {who} ({species}{}).", if *npc { ", not in the party" } else { "" }));
        }
        let kinds = sheets.chunk_by(|one, next| one.name == next.name).count();
        for (line, names) in advice {
            self.tell(if names.len() == kinds { line } else { format!("{}: {line}", listed(names)) });
        }
        Ok(added)
    }

    /// What a sheet leaves out, and any skill on it that looks like a slip.
    fn advice(&self, sheet: &Sheet) -> Vec<String> {
        let (species, characters) = (sheet.species, &self.rules.characters);
        let missing = characters.species[species].characteristics.names();
        let missing = listed(missing.filter(|name| sheet.characteristics.get(*name).is_none()));
        let missing = (!missing.is_empty())
            .then(|| format!("{missing}: not given, so a rule that needs one will use the {species} average."));
        let listed: Vec<_> = characters.skills.names().map(Name::as_str).collect();
        let wields = |skill: Name| sheet.gear.iter().any(|thing| thing.fights.skill == Some(skill));
        let is_own =
            |skill: &Name| characters.skills.get(*skill).is_none() && !skill.as_str().ends_with(')') && !wields(*skill);
        let slip = |own: Name| {
            let near = slip_for(own.as_str(), &listed)?;
            Some(format!("\"{own}\" is kept as a skill of its own; did you mean \"{near}\"?"))
        };
        missing.into_iter().chain(sheet.skills.names().filter(is_own).filter_map(slip)).collect()
    }

    fn enrol(&mut self, mut sheet: Sheet) -> Result<Id> {
        let id = self.world.next_id;
        self.world.next_id += 1;
        // Age goes up by itself from here on, so it is kept with their condition.
        let age = sheet.age.take();
        let mount = sheet.mount.take();
        self.world.members.insert(id, Member::new(sheet));
        self.cue(id, Cue::Overrule(Overrule::Age(age)));
        self.heed_birthday(id);
        if let Some(mount) = mount {
            let mount =
                self.world.find(mount.as_str()).map_err(|fault| fault!("{fault} (Add a mount before its rider.)"))?;
            self.seat(id, mount)?;
        }
        Ok(id)
    }

    /// Points someone's next birthday at the day that their sheet gives, if it gives one.
    pub(super) fn heed_birthday(&mut self, id: Id) {
        if let Some(day) = self.sheet(id).birthday {
            let (now, calendar) = (self.world.now, &self.rules.calendar);
            let next = now + (calendar.start_of(day) - now - 1).rem_euclid(calendar.year()) + 1;
            self.cue(id, Cue::Overrule(Overrule::NextBirthday(next)));
        }
    }

    pub(super) fn remove(&mut self, them: &mut Who) -> Result<()> {
        let ids = self.all(&mut them.who)?;
        self.tell(format!("Removed {}.", self.named(&ids)));
        self.dismiss(&ids);
        Ok(())
    }

    pub(super) fn dismiss(&mut self, ids: &[Id]) {
        for id in ids {
            self.remount(self.world.name(*id), None);
            self.world.members.remove(id);
        }
        for side in self.world.fight.iter_mut().flat_map(|fight| &mut fight.sides) {
            side.retain(|id| !ids.contains(id));
        }
    }

    /// Gives everyone who rides `mount` another, or none.
    pub(super) fn remount(&mut self, mount: Name, new: Option<Name>) {
        self.profiles.clear();
        for rider in self.world.members.values_mut().filter(|rider| rider.sheet.mount == Some(mount)) {
            rider.sheet.mount = new;
        }
    }
}
