//! `add`: from a file, a paste, the bestiary or the line itself.

use std::collections::HashMap;
use std::path::Path;

use astragal_import::{Block, Found, Newcomer, Rolled};
use astragal_rules::creation;
use astragal_rules::name::{find, folded, nearest};
use astragal_rules::sheet::{capitalised, label};
use astragal_rules::{Name, Result, Rules, Sheet, ensure, fault};
use clap::Args;

use super::{Given, Party, whose};
use crate::action::{Action, CreationAction, Enrolment};
use crate::plan::Planner;

/// The most that one line may add.
const MOST_AT_ONCE: usize = 10_000;

#[derive(Clone, Debug, Args)]
pub struct Add {
    /// A character file, stat blocks, encounter JSON or a roster; - for standard input; a species, to roll one; or a
    /// name, if values follow
    from: String,
    /// Values for the sheet, such as STR=13, Scimitar=77 or gear=scimitar,helmet
    #[arg(value_name = "KEY=VALUE")]
    pub(super) values: Vec<String>,
    /// Give a creature its average characteristics, and roll nothing
    #[arg(long)]
    pub(super) average: bool,
    /// Roll a stat block's dice though it prints their averages, as --count does
    #[arg(long, conflicts_with = "average")]
    roll: bool,
    /// Take only this one from a file of several; may be given again
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Show what was read, and add nobody
    #[arg(long)]
    pub preview: bool,
    /// In a preview there is nobody for them to ride.
    #[arg(skip)]
    pub(crate) on_foot: bool,
    #[command(flatten)]
    party: Party,
}

impl Add {
    /// Whether the word itself is a stat block, which no path or name would pass for.
    fn is_paste(&self) -> bool {
        let is_path = Path::new(&self.from)
            .extension()
            .is_some_and(|it| it.to_string_lossy().chars().all(char::is_alphabetic) && !it.is_empty());
        self.from.contains('\n') || (self.from.contains(' ') && !is_path && astragal_import::has_figures(&self.from))
    }

    fn refuse_crowd(&self, people: usize) -> Result<()> {
        let all = people.saturating_mul(self.party.count.unwrap_or(1) as usize);
        ensure!(all <= MOST_AT_ONCE, "that would add {all}, and the most at once is {MOST_AT_ONCE}");
        Ok(())
    }

    fn overrule(&self, sheet: &mut Sheet, rules: &Rules) -> Result<()> {
        self.values.iter().try_for_each(|pair| {
            let (key, value) =
                pair.split_once('=').ok_or_else(|| fault!("\"{pair}\" should be KEY=VALUE, as in hp=11"))?;
            astragal_import::write(sheet, key.trim(), value, rules).map_err(|fault| fault!("in {pair}, {fault}"))
        })?;
        sheet.mount = sheet.mount.filter(|_| !self.on_foot);
        Ok(())
    }
}

impl Planner<'_> {
    pub(super) fn add_as_written(&mut self, add: &Add, dice: &mut Given, asks: bool) -> Result<Action> {
        ensure!(!add.preview, "--preview adds nobody, so it works only on a line by itself");
        let (rules, Party { count, waiting }) = (&self.rules.clone(), add.party.clone());
        // With values after it, a word with a capital is somebody's name, however like a species it is.
        let is_named = !add.values.is_empty() && add.from.starts_with(char::is_uppercase);
        let species = rules.characters.species.spelt(&add.from).filter(|_| !is_named);
        let is_file = add.values.is_empty() || add.from == "-" || add.from.contains(['.', '/', '\\']);
        let mut enrolment = Enrolment { numbered: count.is_some(), group: waiting, ..Enrolment::default() };
        let found = match species {
            Some(species) => {
                Found::Sheets(vec![Sheet { species, npc: true, ..Sheet::new(&capitalised(species.as_str()), rules)? }])
            }
            None if add.is_paste() => astragal_import::characters("the text", add.from.as_bytes(), rules)?,
            None if is_file => self.file(&add.from)?,
            None => Found::Sheets(vec![Sheet::new(&add.from, rules)?]),
        };
        let mut sheets = match found {
            Found::Sheets(sheets) => sheets,
            Found::Blocks(blocks, remarks) => {
                self.foes(add, &blocks, (std::mem::take(dice), asks), &mut enrolment)?;
                enrolment.account.extend(remarks);
                return Ok(Action::Creation(CreationAction::Enrol(enrolment)));
            }
        };
        ensure!(add.only.is_empty() && !add.roll, "--only and --roll go with stat blocks");
        add.refuse_crowd(sheets.len())?;
        sheets.iter_mut().try_for_each(|sheet| add.overrule(sheet, rules))?;
        // A mount comes before its rider.
        sheets.sort_by_key(|sheet| sheet.mount.is_some());

        let copies = sheets.iter().flat_map(|sheet| std::iter::repeat_n(sheet, count.unwrap_or(1) as usize));
        if species.is_some() {
            let (foes, rolls) = self.stream()?.roll((std::mem::take(dice), asks), self.door, |chance| {
                let foe = |sheet: &Sheet| creation::foe(sheet.clone(), (!add.average).then_some(&mut *chance), rules);
                copies.clone().map(foe).collect::<Vec<_>>()
            })?;
            (enrolment.sheets, enrolment.each) = foes.into_iter().map(|foe| (foe.sheet, foe.account.concat())).unzip();
            enrolment.account.extend(whose(&rolls));
            enrolment.rolls = rolls;
        } else {
            ensure!(!add.average, "--average goes with a species or a stat block, as in `add wolf --average`");
            if let ([sheet], None) = (&sheets[..], &enrolment.group) {
                return Ok(Action::Add { sheet: sheet.clone().into(), count });
            }
            enrolment.sheets = copies.cloned().collect();
        }
        Ok(Action::Creation(CreationAction::Enrol(enrolment)))
    }

    fn file(&self, from: &str) -> Result<Found> {
        if from == "-" {
            return astragal_import::characters("the text", &self.door.bytes(from.as_ref())?, &self.rules);
        }
        let path = self.locate(from.as_ref());
        let species: Vec<_> = self.rules.characters.species.names().map(Name::as_str).collect();
        let bytes = self.door.bytes(&path).map_err(|fault| match (path.extension(), nearest(from, &species)) {
            (Some(_), _) => fault,
            (_, Some(near)) => fault!(
                "{fault}, and no such species; did you mean \"{near}\"? For a person, give some values, as in \
                 `add {from} STR=13 CON=12`, or roll them up with `create {from}`"
            ),
            _ => fault!(
                "{fault}; name a file such as {from}.toml, or give some values, as in `add {from} hp=11`, or name a \
                 species: {}",
                astragal_rules::name::either(&species)
            ),
        })?;
        astragal_import::characters(&path.display().to_string(), &bytes, &self.rules)
    }

    fn foes(&mut self, add: &Add, blocks: &[Block], dice: (Given, bool), enrolment: &mut Enrolment) -> Result<()> {
        let (rules, count) = (&self.rules.clone(), add.party.count.unwrap_or(1) as usize);
        let pick =
            |typed: &String| find("stat block", typed, blocks.iter().map(Block::name).zip(0..)).map(|at| &blocks[at]);
        let picked = if add.only.is_empty() {
            blocks.iter().collect()
        } else {
            add.only.iter().map(pick).collect::<Result<Vec<_>>>()?
        };
        add.refuse_crowd(picked.iter().map(|block| block.people()).sum())?;
        let rolled = match (add.average, add.roll || count > 1) {
            (true, _) => Rolled::None,
            (_, true) => Rolled::All,
            _ => Rolled::Bare,
        };
        let (made, rolls) = self.stream()?.roll(dice, self.door, |chance| {
            let each = picked.iter().flat_map(|block| std::iter::repeat_n(block, count));
            each.map(|block| block.sheets(rules, rolled, chance)).collect::<Result<Vec<_>>>()
        })?;
        let made = made?;
        // The copies of each person stand together, and what is said of the first is said for all.
        for copies in made.chunks(count) {
            for (person, Newcomer { sheet, remarks }) in copies[0].iter().enumerate() {
                let is_new = |remark: &&String| person == 0 || !copies[0][0].remarks.contains(remark);
                enrolment
                    .account
                    .extend(remarks.iter().filter(is_new).map(|remark| format!("{}: {remark}", sheet.name)));
                enrolment.sheets.extend(copies.iter().map(|copy| copy[person].sheet.clone()));
            }
        }
        enrolment.account.extend(whose(&rolls));
        enrolment.rolls = rolls;
        enrolment.sheets.iter_mut().try_for_each(|sheet| add.overrule(sheet, rules))?;
        if enrolment.numbered { Ok(()) } else { tell_apart(&mut enrolment.sheets) }
    }
}

/// Numbers those who share a name.
fn tell_apart(sheets: &mut [Sheet]) -> Result<()> {
    let mut counts = HashMap::<_, (u32, u32)>::new();
    sheets.iter().for_each(|sheet| counts.entry(folded(sheet.name.as_str())).or_default().0 += 1);
    for sheet in sheets {
        if let Some((2.., last)) = counts.get_mut(&folded(sheet.name.as_str())) {
            *last += 1;
            sheet.name = label(&format!("{} {last}", sheet.name))?;
        }
    }
    Ok(())
}
