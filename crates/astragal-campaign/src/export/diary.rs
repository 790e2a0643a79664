//! The journal as Markdown, a day to a heading.

use std::collections::BTreeMap;

use astragal_rules::Result;
use astragal_rules::calendar::DAY;

use crate::Campaign;
use crate::journal::{Entry, Standing};
use crate::view::EntryView;

/// Text that stays text, whatever marks it has in it.
fn escaped(text: &str) -> String {
    let mut plain = String::new();
    for c in text.chars() {
        plain.extend("\\`*_[]<>#|&~".contains(c).then_some('\\'));
        plain.push(if c.is_control() { ' ' } else { c });
    }
    plain
}

/// What stands of the journal. An amendment gives way to the entries as it played them again.
fn standing(campaign: &Campaign) -> Result<impl Iterator<Item = Entry>> {
    let mut entries = BTreeMap::new();
    for mut entry in campaign.journal(None, i64::MAX)?.into_iter().filter(|entry| entry.standing == Standing::Done) {
        let replayed = std::mem::take(&mut entry.replayed);
        let told = if replayed.is_empty() { vec![entry] } else { replayed };
        entries.extend(told.into_iter().map(|entry| (entry.number, entry)));
    }
    Ok(entries.into_values())
}

pub(super) fn markdown(campaign: &Campaign, for_players: bool) -> Result<String> {
    let (rules, mut text, mut today) = (campaign.rules(), "# Journal\n".to_owned(), None);
    let view = |entry| if for_players { EntryView::heard(entry, rules) } else { Some(EntryView::new(entry, rules)) };
    for EntryView { entry, date, text: events } in standing(campaign)?.filter_map(view) {
        let (day, hour) = date.rsplit_once(' ').unwrap_or((&date, ""));
        if today.replace(entry.at.div_euclid(DAY)) != Some(entry.at.div_euclid(DAY)) {
            text += &format!("\n## {}\n", escaped(day.trim_end_matches(',')));
        }
        text += &match for_players {
            true => format!("\n**{hour}**\n\n"),
            false => format!("\n**{hour}** {} (entry {})\n\n", escaped(&entry.line), entry.number),
        };
        text.extend(entry.note.iter().filter(|_| !for_players).map(|note| format!("> {}\n\n", escaped(note))));
        text.extend(events.iter().map(|event| format!("- {}\n", escaped(event.trim()))));
    }
    Ok(text)
}
