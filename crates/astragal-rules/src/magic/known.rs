//! The magic on a sheet.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{MOST_POINTS, Magic, Rank};
use crate::amount::whole;
use crate::formula::ratio;
use crate::name::find;
use crate::{Name, Result, Rules, Table, ensure};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Known {
    /// The points of each. A spell that is a skill has 1 here, and its percentage among the skills.
    pub spells: Table<i32>,
    /// Their rank in each.
    pub cults: Table<Name>,
    pub charms: Table<Charm>,
}

/// A store of magic points, or a matrix that holds a spell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Charm {
    /// A row of `magic.stores` or of `magic.spells`.
    pub holds: Name,
    pub points: i32,
    /// What it adds to the room for spells.
    pub mind: i32,
}

impl Charm {
    /// Reads `crystal 8`, `Bladesharp 2`, `Disruption` or `fetch 6 INT 11`.
    fn parse(text: &str, magic: &Magic) -> Result<Self> {
        let (words, figures) = text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()));
        let names = magic.stores.names().chain(magic.spells.names());
        let holds = find("store of magic points or spell", words, names.map(|name| (name.as_str(), name)))?;
        let fixed = magic.spells.get(holds).and_then(|spell| spell.points);
        let figures: Vec<_> = figures.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let number = |text| whole(text, 1..=MOST_POINTS);
        match (&figures[..], fixed) {
            ([], Some(points)) => Ok(Self { holds, points, mind: 0 }),
            ([points], _) => Ok(Self { holds, points: number(points)?, mind: 0 }),
            ([points, word, mind], _) if magic.mind.is_some_and(|it| it.0.is(word)) => {
                Ok(Self { holds, points: number(points)?, mind: number(mind)? })
            }
            _ => Err(crate::fault!("\"{text}\" should end with its points, as in \"{holds} 2\"")),
        }
    }
}

impl fmt::Display for Charm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.holds, self.points)
    }
}

impl Known {
    /// Writes a row of `spells`, `cults` or `charms`, or with no value rubs it out.
    pub fn write(&mut self, group: &str, row: Name, value: Option<&str>, rules: &Rules) -> Result<()> {
        let magic = &rules.magic;
        match (group, value) {
            ("spells", None | Some("0")) => self.spells.remove(row),
            ("spells", Some(text)) => {
                let (points, kind) = (whole(text, 1..=MOST_POINTS)?, magic.kind_of(row));
                ensure!(kind.arts.is_none() || points == 1, "{row} is a skill: write 1 here, and {text} under skills");
                if let Some(size) = magic.spells[row].points {
                    // A spell that is used up may be known several times over.
                    let fits = if kind.used_up { points % size == 0 } else { points == size };
                    ensure!(fits, "{row} is a {size}-point spell; write {size}");
                }
                self.spells.insert(row, points);
            }
            ("cults", None) => self.cults.remove(row),
            ("cults", Some(text)) => self.cults.insert(row, magic.ranks.find("rank", text)?),
            (_, None) => self.charms.remove(row),
            (_, Some(text)) => self.charms.insert(row, Charm::parse(text, magic)?),
        }
        Ok(())
    }

    pub fn learnt(&self, spell: Name) -> i32 {
        self.spells.get(spell).copied().unwrap_or(0)
    }

    /// The points of a spell in their matrices.
    pub fn held(&self, spell: Name) -> i32 {
        self.charms.rows().filter(|charm| charm.holds == spell).map(|charm| charm.points).sum()
    }

    /// The points of one kind of magic that they have learnt.
    pub fn of_kind(&self, kind: Name, magic: &Magic) -> i32 {
        self.spells.iter().filter(|(spell, _)| magic.spells[*spell].kind == kind).map(|(_, points)| points).sum()
    }

    /// What their spells take up of their mind, less the room that charms lend.
    pub fn filled(&self, magic: &Magic) -> i32 {
        let taken = self.spells.iter().map(|(spell, points)| magic.kind_of(spell).fills.given(&[ratio(*points)]));
        taken.sum::<i32>() - self.charms.rows().map(|charm| charm.mind).sum::<i32>()
    }

    /// Whether they hold such a rank in any cult.
    pub fn ranks(&self, magic: &Magic, such: impl Fn(&Rank) -> bool) -> bool {
        self.cults.rows().any(|rank| such(&magic.ranks[*rank]))
    }
}
