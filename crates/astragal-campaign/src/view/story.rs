//! One player's part of what the party has heard.

use astragal_rules::{Name, Result};
use serde::Serialize;

use super::EntryView;
use super::hearsay::names;
use super::hush::mentions;
use crate::Campaign;
use crate::amend::history;
use crate::journal::{Heard, Standing};
use crate::world::World;

/// How far back the story goes, in entries, and the most lines of one.
const ENTRIES: i64 = 30;
const LINES: usize = 40;
/// How far back a change of name is looked for.
const RENAMINGS: i64 = 500;

#[derive(Clone, Debug, Serialize)]
pub struct Passage {
    pub entry: i64,
    pub date: String,
    pub text: Vec<String>,
}

/// Newest first. Of the rest of the party it has only what they are seen to do.
pub(super) fn story(me: Name, world: &World, campaign: &Campaign) -> Result<Vec<Passage>> {
    let others: Vec<_> = world.party().map(|id| world.name(id)).filter(|name| *name != me).collect();
    let stands = campaign.journal(None, ENTRIES)?.into_iter().filter(|entry| entry.standing == Standing::Done);
    let passages = history(stands).into_iter().rev().filter_map(|mut entry| {
        let is_theirs = !names(&entry.action, me.as_str()) && others.iter().any(|it| names(&entry.action, it.as_str()));
        for event in &mut entry.events {
            let tells_of = |name: &Name| mentions(&event.text, name.as_str());
            let of_another = match event.who {
                Some(who) => others.contains(&who),
                None => !tells_of(&me) && (is_theirs || others.iter().any(tells_of)),
            };
            if of_another {
                event.heard = event.seen.take().map(Heard::Only);
            }
        }
        entry.events.retain(|event| event.heard.is_some());
        if entry.events.len() > LINES {
            entry.events.retain(|event| !event.routine);
            entry.events.drain(..entry.events.len().saturating_sub(LINES));
        }
        let EntryView { entry, date, text } = EntryView::heard(entry, campaign.rules())?;
        Some(Passage { entry: entry.number, date, text })
    });
    Ok(passages.collect())
}

impl Campaign {
    /// Whether one of these names has lately been set in place of the other, even if that was undone.
    pub fn was_renamed(&self, both: [Name; 2]) -> Result<bool> {
        let sets = self.journal(None, RENAMINGS)?.into_iter().filter_map(|entry| entry.action.get("set").cloned());
        Ok(sets.into_iter().any(|set| names(&set, "name") && both.iter().all(|name| names(&set, name.as_str()))))
    }
}
