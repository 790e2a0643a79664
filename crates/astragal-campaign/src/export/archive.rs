//! A whole campaign as JSON: its records as they stand, and its journal with all that undo needs.

use std::collections::BTreeMap;
use std::path::Path;

use astragal_rules::load::Layer;
use astragal_rules::{Fault, Place, Result, Rules, ensure, fault};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Campaign;
use crate::journal::Entry;
use crate::records::{RULES, record, state_of};
use crate::store::{Change, Records, Store, from_json, to_json};

/// In bytes.
pub const LARGEST_EXPORT: u64 = 512 << 20;
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Archive {
    /// The version of this format.
    astragal: u32,
    /// The rules take a campaign's records on trust, so whoever edits them has to say so, by deleting this.
    checksum: Option<u32>,
    records: BTreeMap<String, Value>,
    journal: Vec<Past>,
}

#[derive(Serialize, Deserialize)]
struct Past {
    entry: Entry,
    changes: Vec<Change<Value>>,
}

impl Archive {
    /// Of the records, present and past. It is the same however the JSON is laid out.
    fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(to_json(&self.records).as_bytes());
        self.journal.iter().for_each(|past| hasher.update(to_json(&past.changes).as_bytes()));
        hasher.finalize()
    }
}

pub(super) fn of(campaign: &Campaign) -> Result<Value> {
    let reading = campaign.store.read()?;
    let record = |(key, text): (String, String)| Ok((key, from_json(&text)?));
    let past = |(entry, changes): (Entry, Vec<Change>)| {
        Ok(Past {
            entry,
            changes: changes.into_iter().map(|it| it.map(|text| from_json(&text))).collect::<Result<_>>()?,
        })
    };
    let records = reading.records()?.into_iter().map(record).collect::<Result<_>>()?;
    let journal = reading.history()?.into_iter().map(past).collect::<Result<_>>()?;
    let archive = Archive { astragal: FORMAT, checksum: None, records, journal };
    serde_json::to_value(Archive { checksum: Some(archive.checksum()), ..archive }).map_err(Fault::new)
}

/// Makes a campaign of what `export campaign` wrote, in a new file or with no path, in memory.
pub fn restore(path: Option<&Path>, file: &str, text: &str) -> Result<Campaign> {
    #[derive(Deserialize)]
    struct Version {
        astragal: u32,
    }

    let unreadable = |error: serde_json::Error| {
        let place = Place { file: file.to_owned(), line: error.line().max(1) };
        fault!("this is not what `export campaign` writes: {error}").at(place)
    };
    let version: Version = serde_json::from_str(text).map_err(unreadable)?;
    ensure!(version.astragal <= FORMAT, "{file} was written by a newer Astragal; upgrade to open it");
    let archive: Archive = serde_json::from_str(text).map_err(unreadable)?;
    let is_in_order = archive.journal.iter().zip(1..).all(|(past, number)| past.entry.number == number);
    ensure!(is_in_order, "{file} has entries missing from its journal, or out of order");

    let records: Records = archive.records.iter().map(|(key, value)| (key.clone(), to_json(value))).collect();
    let sound = || {
        let layers: Vec<Layer> = from_json(record(&records, RULES)?)?;
        let rules = Rules::load(&layers)?;
        for member in state_of(&records)?.world.members.values() {
            member.sheet.check(&rules).map_err(|fault| fault!("{}: {fault}", member.sheet.name))?;
        }
        Ok((layers, rules))
    };
    let (layers, rules) = sound().map_err(|fault: Fault| fault!("{file}: {fault}"))?;
    ensure!(
        archive.checksum.is_none_or(|checksum| checksum == archive.checksum()),
        "{file} has changed since it was exported; if you edited it, delete its \"checksum\" line, at your own risk"
    );
    let past = |Past { entry, changes }| {
        Ok((entry, changes.into_iter().map(|it| it.map(|value| Ok(to_json(&value)))).collect::<Result<_>>()?))
    };
    let history = archive.journal.into_iter().map(past).collect::<Result<Vec<_>>>()?;
    Ok(Campaign { store: Store::restore(path, &records, &history)?, layers, rules: rules.into() })
}
