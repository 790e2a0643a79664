//! Answers a line: a query is looked up, and anything else is played.

use std::path::PathBuf;

use astragal_dice::Dice;
use astragal_dice::chance::{Ask, Chance, Entered, Seeded, Trouble};
use astragal_rules::load::{Layer, Pack};
use astragal_rules::{Fault, Result, Rules, ensure, fault};
use serde::Serialize;

use crate::campaign::{ask, fresh_seed};
use crate::forecast::Forecast;
use crate::grammar::{self, Command, Deed, Line, Log, Options, Roll};
use crate::journal::Played;
use crate::plan::{Door, Planner, entered, read_dice};
use crate::view::{DayView, EntryView, Overview, SheetView, forecast_days};
use crate::world::State;
use crate::{Campaign, backup, bazaar, export, lab, rulebook, why};

/// As JSON, each is the document that `--json` prints.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Answer {
    Played(Played),
    Plan { steps: Vec<Played> },
    Overview(Box<Overview>),
    Sheet(Box<SheetView>),
    Sheets { characters: Vec<SheetView> },
    Why(why::Explanation),
    Log { entries: Vec<EntryView> },
    Forecast(Box<Forecast>),
    Weather { days: Vec<DayView> },
    Rules(rulebook::Leaf),
    Lab(lab::Finding),
    Trade(bazaar::Quote),
    File(export::Document),
    Backups { backups: Vec<backup::Listed> },
    Said { text: Vec<String> },
}

/// The campaign that a line is about, which is opened only if the line needs it.
pub trait Venue {
    fn campaign(&mut self) -> Result<&mut Campaign>;

    /// The rules in force, if any campaign is at hand.
    fn rules_in_force(&mut self) -> Result<Option<Vec<Layer>>> {
        Ok(Some(self.campaign()?.layers().to_vec()))
    }

    /// Closes the campaign, and says where its file is or was.
    fn release(&mut self) -> Result<PathBuf> {
        Err(fault!("that works only on the command line"))
    }
}

impl Venue for Campaign {
    fn campaign(&mut self) -> Result<&mut Campaign> {
        Ok(self)
    }
}

/// A venue whose campaign may have stayed open while another program changed its rules.
struct Refreshed<'a>(&'a mut dyn Venue);

impl Venue for Refreshed<'_> {
    fn campaign(&mut self) -> Result<&mut Campaign> {
        let campaign = self.0.campaign()?;
        campaign.refresh()?;
        Ok(campaign)
    }

    fn rules_in_force(&mut self) -> Result<Option<Vec<Layer>>> {
        self.0.rules_in_force()?.map(|_| Ok(self.campaign()?.layers().to_vec())).transpose()
    }

    fn release(&mut self) -> Result<PathBuf> {
        self.0.release()
    }
}

/// The layers of a campaign that names none.
pub fn usual_layers() -> Result<Vec<Layer>> {
    Ok(vec![Layer::Pack { pack: Pack::usual()?.name.to_owned(), chapter: None }])
}

/// Answers a line. `typed` is how the journal will show it.
pub fn answer(
    Line { command, options }: Line,
    typed: String,
    venue: &mut dyn Venue,
    door: &mut dyn Door,
) -> Result<Answer> {
    let venue = &mut Refreshed(venue);
    let command = command.unwrap_or(Command::Show { who: Vec::new() });
    let rolls = matches!(command, Command::Deed(_) | Command::Amend { .. });
    ensure!(
        rolls || (options.dice.is_empty() && !options.ask),
        "nothing is rolled here, so leave out --dice and --ask"
    );
    let mut answer = match command {
        Command::Deed(Deed::Roll(roll)) => Answer::Played(roll_alone(&dice_of(&roll, venue)?, &options, typed, door)?),
        Command::Deed(Deed::Add(add)) if add.preview => export::preview(add, &options, venue, door)?,
        Command::Deed(deed) => {
            let (campaign, is_plan) = (venue.campaign()?, matches!(deed, Deed::Run { .. }));
            let mut planner = Planner::new(campaign, options.seed, door);
            planner.deed(deed, &options, typed, None)?;
            let steps = planner.steps;
            let mut steps = campaign.play(steps, options.seed, door)?;
            if is_plan { Answer::Plan { steps } } else { Answer::Played(steps.remove(0)) }
        }
        Command::Amend { entry, deed } => {
            ensure!(
                !options.ask && !matches!(deed, Deed::Run { .. }),
                "`amend` takes one action, and any new rolls by --dice"
            );
            let campaign = venue.campaign()?;
            let mut planner = Planner::new(campaign, options.seed, door);
            let action = typed.split_once(&format!("{entry} ")).map_or(&*typed, |(_, action)| action);
            planner.deed(deed, &options, action.to_owned(), None)?;
            let step = planner.steps.remove(0);
            Answer::Played(campaign.amend(entry.into(), step, typed)?)
        }
        Command::Odds(question) => lab::answer(*question, &options, venue, door)?,
        Command::Undo(times) => Answer::Played(venue.campaign()?.undo(times.count as u32)?),
        Command::Redo(times) => Answer::Played(venue.campaign()?.redo(times.count as u32)?),
        Command::Show { who } => show(&who.join(" "), venue.campaign()?)?,
        Command::Why(question) => Answer::Why(question.answer(venue.campaign()?)?),
        Command::Log(query) => Answer::Log { entries: log(&query, venue.campaign()?)? },
        Command::Weather(days) => {
            let campaign = venue.campaign()?;
            Answer::Weather { days: forecast_days(&days.lasting, &campaign.state()?.world, campaign.rules())? }
        }
        Command::Rules { query } => rulebook::answer(query, (&options, typed), venue, door)?,
        Command::Trade(query) => bazaar::answer(query, &options, venue, door)?,
        Command::Files(query) => export::answer(query, &options, venue, door)?,
        Command::Backup { query } => backup::answer(query, &venue.release()?)?,
        Command::New { .. } | Command::Shell | Command::Serve(_) | Command::About => {
            return Err(fault!("that works only on the command line"));
        }
    };
    let last = match &mut answer {
        Answer::Played(played) => Some(played),
        Answer::Plan { steps } => steps.last_mut(),
        _ => None,
    };
    if let Some(played) = last.filter(|played| played.entry.is_some()) {
        played.text.extend(venue.0.campaign()?.store.warning());
    }
    Ok(answer)
}

impl Campaign {
    /// Answers a line of text, such as `travel 12km` or `odds wait 4d --without water`.
    pub fn say(&mut self, line: &str, door: &mut dyn Door) -> Result<Answer> {
        answer(grammar::read(&grammar::words(line)?)?, line.trim().to_owned(), self, door)
    }
}

fn dice_of(roll: &Roll, venue: &mut dyn Venue) -> Result<Dice> {
    let Some(who) = &roll.roller else { return read_dice(&roll.text(), &[]) };
    let campaign = venue.campaign()?;
    dice_for(who, &roll.text(), &campaign.state()?, campaign.rules())
}

/// Dice that may name someone's characteristics and damage bonus.
pub(crate) fn dice_for(who: &str, text: &str, state: &State, rules: &Rules) -> Result<Dice> {
    let id = state.world.find(who)?;
    state.world.role(id, rules).look(rules, state.world.now, &state.conditions[&id], |me| {
        let scores = rules.characteristic_spellings().map(|(word, name)| (word, Dice::constant(me.score(name).into())));
        read_dice(text, &scores.chain(["db", "dm"].map(|word| (word, me.damage_bonus()))).collect::<Vec<_>>())
    })
}

/// A roll that belongs to no campaign.
fn roll_alone(dice: &Dice, options: &Options, line: String, door: &mut dyn Door) -> Result<Played> {
    let (seed, mut given) = (options.seed.map_or_else(fresh_seed, Ok)?, entered(&options.dice));
    loop {
        let mut chance = Entered::new(Seeded::new(seed, 0), given.clone(), options.ask);
        let total = chance.roll(Ask { who: "", purpose: &"roll" }, dice);
        match chance.finish() {
            Ok(rolls) => {
                let working = rolls.first().and_then(|roll| roll.faces.clone()).unwrap_or(dice.to_string());
                return Ok(Played {
                    result: total.into(),
                    rolls,
                    text: vec![format!("{working} = {total}")],
                    line,
                    entry: None,
                });
            }
            Err(Trouble::Missing { who, purpose, dice }) => given.push(ask(door, &who, &purpose, &dice)?),
            Err(trouble) => return Err(Fault::new(trouble)),
        }
    }
}

fn show(who: &str, campaign: &Campaign) -> Result<Answer> {
    if who.is_empty() {
        return Ok(Answer::Overview(Overview::new(campaign)?.into()));
    }
    let state = campaign.state()?;
    let ids = state.world.find_all(who)?;
    let mut characters: Vec<_> = ids.iter().map(|id| SheetView::new(*id, &state, campaign.rules())).collect();
    Ok(if state.world.find(who).is_ok() {
        Answer::Sheet(characters.remove(0).into())
    } else {
        Answer::Sheets { characters }
    })
}

fn log(query: &Log, campaign: &Campaign) -> Result<Vec<EntryView>> {
    let count = if query.entry.is_some() {
        1
    } else if query.all {
        i64::MAX
    } else {
        query.last.into()
    };
    let mut entries =
        campaign.journal(query.entry, if query.who.is_some() && query.entry.is_none() { i64::MAX } else { count })?;
    if let Some(number) = query.entry {
        ensure!(
            entries.iter().any(|entry| entry.number == number),
            "the journal has no entry {number}; `log` lists the last ones"
        );
    }
    if let Some(who) = &query.who {
        let world = campaign.state()?.world;
        let name = world.name(world.find(who)?);
        entries.retain_mut(|entry| {
            entry.events.retain(|event| event.who.map_or(event.text.contains(name.as_str()), |who| who == name));
            entry.rolls.retain(|roll| roll.who == name.as_str());
            !entry.events.is_empty()
        });
        entries.drain(..entries.len().saturating_sub(count as usize));
    }
    // Each keeps the date that it had under the calendar of its day.
    let former = campaign.former_rules(entries.first().map_or(i64::MAX, |entry| entry.number))?;
    let rules =
        |number| former.iter().find(|(until, _)| number < *until).map_or(&**campaign.rules(), |(_, rules)| rules);
    Ok(entries
        .into_iter()
        .map(|entry| (rules(entry.number), entry))
        .map(|(rules, entry)| EntryView::new(entry, rules))
        .collect())
}
