//! One person's cells as the lines of a stat block.

use astragal_rules::{Result, Rules};

use crate::block::Block;
use crate::grid::{Grid, Row, is_date};
use crate::pattern::pattern;
use crate::scan::{self, Label, is_section};

enum Role {
    Name,
    Notes,
    Skill,
    /// A weapon's name, or attacks written out in full.
    Weapon,
    /// A figure of the weapon in another column, and the word that goes before it on that weapon's line.
    Of(usize, String),
    /// Its head only ends like a label, as `Shield HP` does.
    Stray,
    Labelled,
}

struct Column {
    head: String,
    role: Role,
    /// It has 45% as 0.45, as a spreadsheet keeps it.
    has_shares: bool,
}

pub struct Table<'a> {
    columns: Vec<Column>,
    grid: &'a Grid,
    named: usize,
}

fn is_share(cell: &str) -> bool {
    pattern!(r"^\d[.,]\d\d?$").is_match(cell) && !pattern!("[.,]0+$").is_match(cell)
}

fn serial(head: &str) -> Option<char> {
    head.chars().find(char::is_ascii_digit)
}

impl<'a> Table<'a> {
    pub fn new(heads: Vec<String>, named: usize, rows: &[&Row], grid: &'a Grid, rules: &Rules) -> Self {
        let has = |at: usize, such: fn(&str) -> bool| rows.iter().any(|row| such(row.cell(at)));
        let is_weapon = |at: &usize| {
            pattern!(r"^(?:(?:main|melee|missile|ranged|primary|secondary) )?(?:attack|weapon)s? ?#?\d?(?: name)?$")
                .is_match(&heads[*at])
                && has(*at, |cell| pattern!("<letter>{2}").is_match(cell))
        };
        let weapons: Vec<_> = (0..heads.len()).filter(is_weapon).collect();
        let of_weapon = |at: usize, head: &str| {
            let figure = pattern!(
                r"^(weapon ?#?\d? )?(?:(attack|att|atk|skill|chance|to hit|%)|(damage|dam|dmg)|(parry|range)",
                r"|(sr|ap|hp)) ?%? ?#?\d? ?%?$",
            );
            // Hit points and the like are the person's, unless the head says otherwise.
            let found = figure
                .captures(head)
                .filter(|it| it.get(5).is_none() || it.get(1).is_some() || serial(head).is_some())?;
            let numbered = weapons.iter().find(|it| serial(head).is_some() && serial(&heads[**it]) == serial(head));
            let weapon = numbered.or(weapons.iter().rfind(|it| **it < at)).or(weapons.first())?;
            let word =
                found.get(4).or(found.get(5)).map_or(found.get(2).map_or("damage", |_| "attack"), |it| it.as_str());
            Some(Role::Of(*weapon, word.to_lowercase()))
        };
        let column = |(at, head): (usize, &String)| {
            let bare = head.trim_end_matches(['%', ' ']);
            let is_skill = bare != head
                || rules.characters.skills.spelt(bare).is_some()
                || rules.gear.spelt(bare).is_some_and(|item| rules.gear.item(item).damage.is_some());
            let role = match of_weapon(at, head) {
                _ if at == named => Role::Name,
                _ if weapons.contains(&at) => Role::Weapon,
                Some(role) => role,
                _ if pattern!("^notes?$").is_match(head) => Role::Notes,
                _ if Label::of(head).is_some() => Role::Labelled,
                _ if is_skill => Role::Skill,
                _ if Label::ends(head) && !pattern!("arm$").is_match(head) => Role::Stray,
                _ => Role::Labelled,
            };
            Column { head: head.clone(), role, has_shares: has(at, is_share) }
        };
        Self { columns: heads.iter().enumerate().map(column).collect(), grid, named }
    }

    pub fn block(&self, row: &Row) -> Result<Block> {
        let (mut text, mut notes, mut unread, mut doubts) = (String::new(), Vec::new(), Vec::new(), Vec::new());
        for (at, column @ Column { head, role, has_shares }) in self.columns.iter().enumerate() {
            let raw = row.cell(at);
            let cell = self.tidied(raw);
            let line = match role {
                _ if raw.is_empty() => continue,
                Role::Name => continue,
                Role::Notes => {
                    notes.push(raw.to_owned());
                    continue;
                }
                _ if is_date(raw) && !is_section(head) => None,
                Role::Stray => None,
                Role::Of(weapon, _) if row.cell(*weapon).is_empty() => None,
                Role::Of(..) => continue,
                _ if raw.contains('\n') && !is_section(head) => Some(format!("{head}:\n{raw}")),
                Role::Weapon if cell == "none" => Some("Weapons: none".to_owned()),
                Role::Weapon => Some(format!("{cell}{}", self.figures(at, row))),
                Role::Skill => {
                    if cell == "1" && !has_shares && self.grid.delimiter.is_none() {
                        doubts.push(format!("{head} is taken as 1%, though a workbook may keep 100% as 1"));
                    }
                    Some(format!("{} {}", head.trim_end_matches(['%', ' ']), column.percent(&cell)))
                }
                Role::Labelled => Some(format!("{head}: {cell}")),
            };
            match line {
                Some(line) => text += &format!("{line}\n\n"),
                None => unread.push(format!("{head}: {cell}")),
            }
        }
        let mut block = scan::block(row.cell(self.named), &text)?;
        block.notes.splice(..0, notes);
        block.unread.extend(unread);
        block.doubts.extend(doubts);
        Ok(block)
    }

    /// What other columns say of the weapon in one, with its chance and its damage first.
    fn figures(&self, weapon: usize, row: &Row) -> String {
        let figure = |(column, cell): (&Column, &String)| match &column.role {
            Role::Of(of, word) if *of == weapon && !matches!(cell.as_str(), "" | "-") && !is_date(cell) => {
                let cell = self.tidied(cell);
                let order = ["attack", "damage"].iter().position(|it| it == word).unwrap_or(2);
                Some(match word.as_str() {
                    "attack" => (order, format!(" {}", column.percent(&cell))),
                    "damage" => (order, format!(" {cell}")),
                    "parry" => (order, format!(" parry {}", column.percent(&cell))),
                    _ => (order, format!(" {word} {cell}")),
                })
            }
            _ => None,
        };
        let mut figures: Vec<_> = self.columns.iter().zip(&row.cells).filter_map(figure).collect();
        figures.sort_by_key(|(order, _)| *order);
        figures.into_iter().map(|(_, words)| words).collect()
    }

    /// A cell on one line, with its number as a stat block would have it.
    fn tidied(&self, cell: &str) -> String {
        let mut cell = cell.replace(['\n', '\r'], ", ");
        if self.grid.has_decimal_commas() {
            cell = pattern!(r"^(\d+),(\d+)\b").replace(&cell, "$1.$2").into_owned();
        }
        pattern!(r"^(\d+)\.0+$").replace(&cell, "$1").into_owned()
    }
}

impl Column {
    fn percent(&self, cell: &str) -> String {
        match cell {
            _ if is_share(cell) => format!("{}%", format!("{cell:0<4}").replace(['.', ','], "")),
            "1" | "2" if self.has_shares => format!("{cell}00%"),
            _ if pattern!(r"^\d+$").is_match(cell) => format!("{cell}%"),
            _ => cell.to_owned(),
        }
    }
}
