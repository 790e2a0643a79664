//! Tables of weapons, read by their heads.

use super::page::Page;
use crate::block::{Score, Weapon, items, size_of};
use crate::pattern::{numbers, pattern};

/// Dice, perhaps with the bonus in brackets, or with a symbol for it or for half of it.
pub const DAMAGE: &str = r"(?:\d+\+)?<dice>(?:<bonus>| ?\([+-] ?<dice>\))?(?: \(no bonus\))?";

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Chance,
    Parry,
    Damage,
    Rank,
    Size,
    Reach,
    ApHp,
    Ap,
    Hp,
    Points,
    Range,
    Other,
}

/// The columns after the name, if a line is the head of a table of weapons.
fn columns(line: &str) -> Option<Vec<(Column, String)>> {
    let name =
        pattern!(r"^\t*(?:(?:melee|missile|ranged|natural|type) )?(?:weapons?|attacks?)(?: (?:type|name))?:?[ \t]");
    let rest = &line[name.find(line)?.end()..];
    let heads = pattern!(r"size/force|ap ?/ ?hp|strike rank|hit points|(?:attack|att?k?|parry?|par|skill) ?%|[^ \t]+");
    let heads: Vec<_> = match rest.contains('\t') {
        true => rest.split('\t').collect(),
        false => heads.find_iter(rest).map(|head| head.as_str()).collect(),
    };
    let column = |head: &str| match head.to_lowercase().replace([' ', '.'], "").trim_end_matches('%') {
        "" if head.is_empty() => Column::Other,
        "" | "attack" | "att" | "atk" | "at" | "skill" | "chance" | "a" | "a%/p" | "attack/parry" | "att/par" => {
            Column::Chance
        }
        "parry" | "parr" | "par" | "p" => Column::Parry,
        "damage" | "dam" | "dmg" => Column::Damage,
        "sr" | "strikerank" => Column::Rank,
        "size" | "size/force" | "force" => Column::Size,
        "reach" => Column::Reach,
        "ap/hp" => Column::ApHp,
        "ap" => Column::Ap,
        "hp" | "hitpoints" => Column::Hp,
        "pts" | "points" => Column::Points,
        "range" => Column::Range,
        _ => Column::Other,
    };
    let columns: Vec<_> = heads.into_iter().map(|head| (column(head), head.to_owned())).collect();
    let is_head = !rest.contains(|c: char| c.is_ascii_digit()) && columns.iter().any(|it| it.0 == Column::Damage);
    is_head.then_some(columns)
}

/// A row's name, and its cell in each column.
fn cells<'a>(row: &'a str, columns: &[(Column, String)]) -> Option<(&'a str, Vec<&'a str>)> {
    let at = columns.iter().position(|it| it.0 == Column::Damage)?;
    let mut cells: Vec<_> = row.trim_start_matches('\t').split('\t').collect();
    let is_damage = |cell: &&str| pattern!("^(?:", DAMAGE, r"|(?:\d+|-|special|n/a)$)").is_match(cell);
    if cells.get(at + 1).is_some_and(is_damage) && !pattern!(r"^\d+$").is_match(cells[0]) {
        return Some((cells.remove(0), cells));
    }
    let damage = pattern!(r"\b(?:", DAMAGE, r"|special\b)").find(row).filter(|_| !row.contains(':'))?;
    let (mut name, mut cells) = (row[..damage.start()].trim(), vec![""; at]);
    for (cell, (column, _)) in cells.iter_mut().zip(columns).rev() {
        let Some((rest, last)) = name.rsplit_once([' ', '\t']) else { break };
        let fits = match column {
            Column::Size | Column::Reach => pattern!("(?-i)^(?:[TSMLHEC-]|VL)$").is_match(last),
            Column::Rank => pattern!(r"^(?:[\d/]+|-|\d/[a-z]+)$").is_match(last),
            _ => pattern!(r"^(?:[\d/%]+|-|auto\.?)$").is_match(last),
        };
        if fits {
            (name, *cell) = (rest.trim_end(), last);
        }
    }
    cells.push(damage.as_str());
    let mut rest = row[damage.end()..].trim();
    for (column, _) in &columns[at + 1..] {
        let next = pattern!(r"^(?:as (?:for )?[a-z]+|[\d/%-]+m?|\([\d/]+\)|(?-i:[TSMLHEC]|VL))(?:[ \t]+|$)").find(rest);
        let Some(next) = next.filter(|_| *column != Column::Other) else { break };
        cells.push(next.as_str().trim());
        rest = &rest[next.end()..];
    }
    cells.resize(columns.len(), "");
    cells.push(rest);
    let is_row = name.split(' ').count() <= 6 && super::Label::of(name.trim_end_matches([' ', '+', '-'])).is_none();
    is_row.then_some((name, cells))
}

impl Weapon {
    pub(super) fn deal(&mut self, damage: &str) {
        let dice = damage.strip_suffix(" (no bonus)");
        (self.damage, self.flat) = (Some(dice.unwrap_or(damage).replace(['(', ')'], "")), dice.is_some());
    }

    /// Takes the figure in a cell, if it is of the kind that its column should hold.
    fn take(&mut self, column: Column, cell: &str) -> Option<()> {
        let figures: Vec<_> = numbers(cell).collect();
        let only = || figures.first().copied().filter(|_| pattern!(r"^\(?\d+%?\)?$").is_match(cell));
        match column {
            _ if pattern!("^as (?:for )?[a-z ]+$").is_match(cell) => self.natural = true,
            Column::Chance if figures.is_empty() => self.skill = Some(cell.to_owned()),
            Column::Chance if !pattern!(r"^[\d%/ ]+$").is_match(cell) => self.skill = Some(cell.to_owned()),
            Column::Chance => self.chance = Some(Score { each: figures, ..Score::default() }),
            Column::Parry => self.parry = Some(only()?),
            Column::Damage => {
                let damage = pattern!("^(?:", DAMAGE, r"|\d+$)").find(cell)?;
                self.deal(damage.as_str());
                self.remarks.extend(items(cell[damage.end()..].trim_matches([' ', '(', ')'])));
            }
            Column::Rank => self.strike_rank = Some(only()?),
            Column::Size => self.size = Some(size_of(cell)?),
            Column::ApHp => (self.ap, self.hp) = (Some(*figures.first()?), Some(*figures.get(1)?)),
            Column::Ap => self.ap = Some(only()?),
            Column::Hp => self.hp = Some(only()?),
            Column::Points => self.points = Some(only()?),
            Column::Range => self.ranges = pattern!(r"^[\d/ m]+$").is_match(cell).then_some(figures)?,
            Column::Reach | Column::Other => return None,
        }
        Some(())
    }
}

impl Page {
    pub(super) fn weapon_tables(&mut self) {
        let mut head: Option<Vec<(Column, String)>> = None;
        for line in self.lines() {
            let text = &self.whole[line.clone()];
            if pattern!(r"^(?:weapon|attack)s?[:\t ]+none\.?$").is_match(text) {
                self.block.unarmed = true;
            } else if let Some(columns) = columns(text) {
                head = Some(columns);
            } else if let Some((columns, (name, cells))) = head.as_ref().and_then(|it| Some((it, cells(text, it)?))) {
                let mut weapon = Weapon { name: name.trim().to_owned(), ..Weapon::default() };
                let heads = columns.iter().map(|(column, head)| (*column, head.as_str()));
                let heads = heads.chain(std::iter::repeat((Column::Other, "")));
                for ((column, head), cell) in heads.zip(cells).filter(|(_, cell)| !matches!(*cell, "" | "-")) {
                    let is_remark = pattern!("^(?:special|notes?|(?:combat )?effects|traits|)$").is_match(head);
                    match weapon.take(column, cell) {
                        Some(()) => {}
                        None if is_remark && super::sections::is_prose(cell) => weapon.remarks.push(cell.to_owned()),
                        None if is_remark => weapon.remarks.extend(items(cell)),
                        None => weapon.remarks.push(format!("{head} {cell}")),
                    }
                }
                self.block.weapons.push(weapon);
            } else {
                head = head.filter(|_| text.is_empty());
                continue;
            }
            self.strike(line);
        }
    }
}
