//! Cults: joining them, learning from them, and calling on their gods.

use astragal_rules::amount::bounded;
use astragal_rules::magic::{self, MOST_POINTS, Rank};
use astragal_rules::name::{counted, either};
use astragal_rules::{Cue, Name, Result, Rules, Sheet, Status, ensure, fault};

use super::ensure_castable;
use crate::action::{Extent, Join, Learn, Pray, Who};
use crate::direct::{Director, phrase, pick};

/// Refuses someone who holds no such rank in any cult.
fn ensure_rank(sheet: &Sheet, rules: &Rules, what: &str, such: fn(&Rank) -> bool) -> Result<()> {
    let ranks = either(rules.magic.ranks.iter().filter(|(_, rank)| such(rank)).map(|(name, _)| name));
    ensure!(!ranks.is_empty(), "in these rules nobody can {what}");
    ensure!(sheet.magic.ranks(&rules.magic, such), "to {what}, {} must `join` a cult as {ranks}", sheet.name);
    Ok(())
}

/// The cult that will teach them a spell up to so many points: one of theirs, or the one `named`, which teaches an
/// outsider as much as it does its lowest rank.
fn teacher(
    spell: Name,
    (known, points): (i32, i32),
    named: Option<Name>,
    sheet: &Sheet,
    rules: &Rules,
) -> Result<Name> {
    let (magic, name) = (&rules.magic, sheet.name);
    let limit = |(cult, rank): (Name, Option<Name>)| {
        let usual = rank
            .map_or(magic.ranks.nth(0).1, |rank| &magic.ranks[rank])
            .taught
            .get(magic.spells[spell].kind)
            .copied()
            .unwrap_or(0);
        let is_special = usual > 0 && rank.is_some() && magic.cults[cult].specialities.iter().any(|it| it.0 == spell);
        magic.cults[cult].teaches(spell).then_some((if is_special { MOST_POINTS } else { usual }, cult, rank))
    };
    let or_else = if magic.kind_of(spell).sacrifice.is_none() { ", or learn it --privately" } else { "" };
    let cults = sheet.magic.cults.names().filter(|_| named.is_none()).chain(named);
    match cults.filter_map(|cult| limit((cult, sheet.magic.cults.get(cult).copied()))).max_by_key(|it| it.0) {
        None if named.is_some() => Err(fault!("that cult does not teach {spell}; name another{or_else}")),
        None => Err(fault!("no cult of {name}'s teaches {spell}; `join` one that does{or_else}")),
        Some((most, cult, rank)) if known + points > most => {
            let sum = match known {
                0 => String::new(),
                _ => format!(", and --points adds {points} to the {known} known"),
            };
            let (most, rank) = (counted(most, "point"), rank.map_or("no member", Name::as_str));
            Err(fault!(
                "as {rank} of the {cult}, {name} is taught at most {most} of {spell}{sum}; rise in rank{or_else}"
            ))
        }
        Some((_, cult, _)) => Ok(cult),
    }
}

impl Director<'_> {
    pub(super) fn join_cult(&mut self, join: &mut Join) -> Result<()> {
        let magic = &self.rules.magic;
        let cult = pick(phrase(&mut join.cult), "cult", &magic.cults)?;
        let asked = join.rank.as_mut().map(|typed| pick(typed, "rank", &magic.ranks)).transpose()?;
        for id in self.all(&mut join.who)? {
            let (name, known) = (self.world.name(id), &self.sheet(id).magic);
            ensure!(self.world.members[&id].status != Status::Dead, "{name} is dead");
            let held = known.cults.get(cult).copied();
            let next = held.and_then(|rank| magic.ranks.position(rank)).map_or(0, |at| at + 1);
            let rank = asked.unwrap_or(magic.ranks.nth(next).0);
            ensure!(held != Some(rank), "{name} is {rank} of the {cult} already");
            for (kind, needed) in magic.ranks[rank].needs.iter() {
                let has = known.of_kind(kind, magic);
                ensure!(has >= *needed, "to be {rank} takes {needed} points of {kind} magic, and {name} has {has}");
            }
            self.sheet_mut(id).magic.cults.insert(cult, rank);
            self.tell(format!("{name} is now {rank} of the {cult}."));
        }
        Ok(())
    }

    pub(super) fn learn_spell(&mut self, learn: &mut Learn) -> Result<()> {
        let (rules, id) = (self.rules, self.one(&mut learn.who)?);
        ensure!(self.world.members[&id].status != Status::Dead, "{} is dead", learn.who);
        let spell = pick(phrase(&mut learn.spell), "spell", &rules.magic.spells)?;
        ensure_castable(spell, rules)?;
        let (kind, profile) = (rules.magic.kind_of(spell), self.profile(id));
        let (sheet, size) = (&profile.sheet, rules.magic.spells[spell].points.or(kind.arts.as_ref().map(|_| 1)));
        let (known, points) = (sheet.magic.learnt(spell), size.or(learn.points).unwrap_or(1));
        ensure!(learn.points.is_none_or(|it| it == points), "{spell} is learnt whole; leave out --points");
        ensure!(known == 0 || size.is_none() || kind.used_up, "{} knows {spell} already", sheet.name);
        ensure!(known + points <= MOST_POINTS, "{} points are past the limit of {MOST_POINTS}", known + points);
        ensure!(!learn.privately || kind.sacrifice.is_none(), "only a cult can teach {spell}; leave out --privately");
        let named = learn.from.as_mut().map(|typed| pick(typed, "cult", &rules.magic.cults)).transpose()?;
        let cult = (!learn.privately).then(|| teacher(spell, (known, points), named, sheet, rules)).transpose()?;

        let from = cult.map(|cult| format!(" with the {cult}")).unwrap_or_default();
        self.tell(format!("{} studies {spell}{from}.", sheet.name));
        let start = kind.chance.as_ref().filter(|_| kind.arts.is_some() && sheet.skills.get(spell).is_none());
        let start = start.map(|start| bounded(start.exact(&[], |at| profile.characteristics[at]).round()).max(0));
        let score = start.or(sheet.skills.get(spell).copied());
        let extent = Extent { points: Some(points), known: Some(known), score, wealth: None };
        let standing = cult.and_then(|cult| rules.economy.standing_of(sheet.magic.cults.get(cult).copied()));
        let (fee, span) = self.teaching((spell, extent), standing, learn)?;
        if !self.pay_and_bide(id, fee, format!("lessons in {spell}"), if learn.at_once { 0 } else { span })? {
            return Ok(());
        }
        if let Some(percent) = start {
            self.sheet_mut(id).skills.insert(spell, percent);
        }
        self.sheet_mut(id).magic.spells.insert(spell, known + points);
        self.cue(id, Cue::Magic(magic::Cue::Learn { spell, points }));
        Ok(())
    }

    pub(super) fn pray(&mut self, pray: &mut Pray) -> Result<()> {
        let rules = self.rules;
        let each = rules.magic.prayer.ok_or_else(|| fault!("these rules have no prayer for spells"))?.0;
        let ids = self.all(&mut pray.who)?;
        ids.iter().try_for_each(|id| ensure_rank(self.sheet(*id), rules, "pray for spells", |rank| rank.regains))?;
        let first = pray.spell.as_mut().map(|typed| pick(typed, "spell", &rules.magic.spells)).transpose()?;
        let span = pray.span.as_ref().map_or(Ok(each), |span| rules.units.parse(span))?;
        ensure!(span >= each, "a point takes {} of prayer", rules.units.words(each));
        let points = bounded(self.bide(span)? / each);
        for id in ids.into_iter().filter(|_| points > 0) {
            self.cue(id, Cue::Magic(magic::Cue::Pray { points, first }));
        }
        Ok(())
    }

    pub(super) fn intervene(&mut self, them: &mut Who) -> Result<()> {
        let rules = self.rules;
        ensure!(rules.magic.intervention.is_some(), "these rules have no divine intervention");
        self.cue_each(&mut them.who, |member, _| {
            ensure_rank(&member.sheet, rules, "call on a god", |rank| rank.heard)?;
            Ok(Cue::Magic(magic::Cue::Intervene))
        })
    }
}
