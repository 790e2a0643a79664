//! Bringing characters and foes on, and clearing them away.

use astragal_rules::name::find;
use astragal_rules::overrule::Overrule;
use astragal_rules::sheet::label;
use astragal_rules::{Cue, Name, Result, Status};

use super::Director;
use crate::action::{Clear, CreationAction, Enrolment, Group};
use crate::world::{Id, Member, Waiting};

impl Director<'_> {
    pub(super) fn perform_creation(&mut self, action: &mut CreationAction) -> Result<()> {
        match action {
            CreationAction::Enrol(enrolment) => self.take_on(enrolment),
            CreationAction::Call(group) => self.call_on(group),
            CreationAction::Clear(clear) => {
                self.clear_away(clear);
                Ok(())
            }
        }
    }

    fn groups(&self) -> impl Iterator<Item = Name> {
        self.world.members.values().filter_map(|member| Some(member.waiting?.group))
    }

    fn take_on(&mut self, enrolment: &Enrolment) -> Result<()> {
        let ids = self.admit(&enrolment.sheets, enrolment.numbered)?;
        for (id, text) in ids.iter().zip(&enrolment.each) {
            self.tell(format!("{}: {text}.", self.world.name(*id)));
        }
        for line in &enrolment.account {
            self.tell(line.clone());
        }
        if let Some(typed) = &enrolment.group {
            let group = self.groups().find(|group| group.is(typed)).map_or_else(|| label(typed), Ok)?;
            for id in ids {
                self.member(id).waiting = Some(Waiting { group, since: self.world.now });
            }
            self.tell(format!("They wait off stage, until `call {group}`."));
        }
        Ok(())
    }

    /// No time has passed for those who waited, so whatever is due to them keeps its distance.
    fn call_on(&mut self, Group { group: typed }: &mut Group) -> Result<()> {
        let group = find("waiting group", typed, self.groups().map(|group| (group.as_str(), group)))?;
        *typed = group.to_string();
        let since = |(id, member): (&Id, &Member)| Some((*id, member.waiting.filter(|it| it.group == group)?.since));
        let (ids, since): (Vec<_>, Vec<_>) = self.world.members.iter().filter_map(since).unzip();
        for (&id, since) in ids.iter().zip(since) {
            let later = self.world.now - since;
            let member = self.member(id);
            member.waiting = None;
            member.stocked.iter_mut().chain(&mut member.donned).flatten().for_each(|time| *time += later);
            self.cue(id, Cue::Overrule(Overrule::Date(later)));
            self.heed_birthday(id);
        }
        self.tell(format!("On stage: {}.", self.named(&ids)));
        Ok(())
    }

    fn clear_away(&mut self, clear: &Clear) {
        let (members, from) = (&self.world.members, if clear.dead { Status::Dead } else { Status::Down });
        let is_partys = |name| members.values().any(|rider| !rider.sheet.npc && rider.sheet.mount == Some(name));
        let has_fallen = |id: &Id| {
            let member = &members[id];
            // Someone who fights on with a mortal wound has not fallen yet.
            let is_lost = member.beaten && !clear.dead && !self.world.is_fighting(*id);
            member.sheet.npc && (member.status >= from || is_lost) && !is_partys(member.sheet.name)
        };
        let fallen: Vec<_> = self.world.on_stage().filter(has_fallen).collect();
        self.tell(match fallen.is_empty() {
            true => "No foe has fallen.".to_owned(),
            false => format!("Cleared away {}.", self.named(&fallen)),
        });
        self.dismiss(&fallen);
    }
}
