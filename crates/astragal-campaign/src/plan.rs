//! Turns what was typed into steps: actions whose files have been read, and whose new characters have been rolled.

mod guide;
mod newcomers;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use astragal_dice::Dice;
pub use astragal_odds::{Progress, Watch};
use astragal_rules::load::Layer;
use astragal_rules::{Fault, Place, Result, Rules, ensure, fault};

pub use self::newcomers::{Add, Create};
use crate::Campaign;
use crate::action::Action;
use crate::grammar::{self, Command, Deed, Options, line_of, words};
use crate::rulebook::{self, Edition, RulesQuery, Use};

pub const MOST_STEPS: usize = 10_000;
const DEEPEST: usize = 8;

/// What a line may reach outside the campaign.
pub trait Door {
    fn read(&self, path: &Path) -> Result<String>;

    /// A file that may not be text, such as a workbook.
    fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.read(path).map(String::into_bytes)
    }

    /// The paths of what a folder holds, if it is a folder that can be read.
    fn list(&self, _folder: &Path) -> Option<Vec<PathBuf>> {
        None
    }

    /// Makes a new file. One that exists is never touched.
    fn write(&mut self, path: &Path, _text: &str) -> Result<()> {
        Err(fault!("{} cannot be written from here", path.display()))
    }

    /// What shows the progress of the forecast that is about to begin, and may stop it.
    fn watch(&mut self) -> Watch {
        Watch::default()
    }

    /// Asks for the total of a roll, or for a choice. An empty answer leaves it to the program.
    fn ask(&mut self, question: &str) -> Result<String>;
}

/// A door for lines that may neither read a file nor ask anything.
pub struct Shut;

impl Door for Shut {
    fn read(&self, path: &Path) -> Result<String> {
        Err(fault!("{} cannot be read from here", path.display()))
    }

    fn ask(&mut self, _: &str) -> Result<String> {
        Err(fault!("nobody can be asked from here; give the rolls with --dice"))
    }
}

/// An action, with how it is to be played.
#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    /// As the journal shows it.
    pub line: String,
    /// The table's own totals, in order; `None` for one that the program rolls.
    pub dice: Vec<Option<String>>,
    pub ask: bool,
    pub stops: bool,
    /// The players hear nothing of it.
    pub secret: bool,
    pub note: Option<String>,
    /// Its line, if it comes from a plan.
    pub place: Option<Place>,
}

impl Step {
    pub fn new(action: Action, line: String) -> Self {
        Self { action, line, dice: Vec::new(), ask: false, stops: true, secret: false, note: None, place: None }
    }

    pub(crate) fn blame(&self, fault: Fault) -> Fault {
        self.place.iter().cloned().fold(fault, Fault::at)
    }
}

pub(crate) fn entered(typed: &[String]) -> Vec<Option<String>> {
    typed.iter().map(|total| Some(total.trim().to_owned()).filter(|total| total != "_")).collect()
}

pub(crate) struct Planner<'a> {
    campaign: &'a Campaign,
    /// The rules as the steps so far would leave them.
    pub rules: Arc<Rules>,
    pub layers: Vec<Layer>,
    /// A word to look for in each line, what to put in its place, and whether any line has had it.
    pub blank: Option<(String, String, bool)>,
    /// In place of the campaign's.
    seed: Option<u64>,
    door: &'a mut dyn Door,
    pub steps: Vec<Step>,
    /// The plans being read, outermost first.
    within: Vec<PathBuf>,
    lines: usize,
}

impl<'a> Planner<'a> {
    pub fn new(campaign: &'a Campaign, seed: Option<u64>, door: &'a mut dyn Door) -> Self {
        let Edition { layers, rules } = campaign.edition();
        Self { campaign, rules, layers, blank: None, seed, door, steps: Vec::new(), within: Vec::new(), lines: 0 }
    }

    /// A path as a line means it: from the folder of the plan that it stands in.
    fn locate(&self, path: &Path) -> PathBuf {
        self.within.last().and_then(|plan| plan.parent()).map_or(path.to_owned(), |folder| folder.join(path))
    }

    pub fn deed(&mut self, deed: Deed, options: &Options, line: String, place: Option<Place>) -> Result<()> {
        let first = self.steps.len();
        // Whatever rolls a new character takes its dice out of this, and leaves none for the action.
        let mut dice = entered(&options.dice);
        let action = match deed {
            Deed::Act(action) => Some(action),
            Deed::Add(add) => Some(self.add(&add, &mut dice, options.ask)?),
            Deed::Create(create) => Some(self.create(&create, &mut dice, options.ask)?),
            Deed::Roll(roll) => {
                ensure!(roll.roller.is_none(), "--as works only for a roll by itself");
                Some(Action::Roll(read_dice(&roll.text(), &[])?))
            }
            Deed::Run { plan } => {
                ensure!(options.dice.is_empty(), "give --dice on the lines of the plan, or use --ask");
                self.plan(&plan).map(|()| None)?
            }
        };
        self.steps.extend(action.map(|action| Step { dice, place, ..Step::new(action, line) }));
        for step in &mut self.steps[first..] {
            step.ask |= options.ask;
            step.secret |= options.secret;
            step.stops &= !options.no_stop;
            step.note = step.note.take().or_else(|| options.note.clone());
        }
        Ok(())
    }

    pub fn change_rules(&mut self, change: Use, options: &Options, line: String, place: Option<Place>) -> Result<()> {
        let here = self.locate(Path::new(""));
        self.layers = change.layers(&self.layers, |typed| rulebook::layers(typed, &here, self.door))?;
        self.rules = Rules::load(&self.layers)?.into();
        let step = Step::new(Action::Rules { layers: self.layers.clone(), renames: change.rename }, line);
        self.steps.push(Step { place, note: options.note.clone(), dice: entered(&options.dice), ..step });
        Ok(())
    }

    /// Reads one line of a plan.
    pub fn line(&mut self, text: &str, place: Option<Place>) -> Result<()> {
        let mut words = words(text)?;
        if let Some((blank, value, found)) = &mut self.blank {
            *found |= words.iter().any(|word| word.contains(&*blank));
            words.iter_mut().for_each(|word| *word = word.replace(&*blank, value));
        }
        let Some(first) = words.first() else { return Ok(()) };
        self.lines += 1;
        ensure!(self.lines <= MOST_STEPS, "a plan may hold at most {MOST_STEPS} actions");
        let line = grammar::read(&words)?;
        let Options { campaign, rules, seed, json, .. } = &line.options;
        let whole_run = campaign.is_some() || rules.is_some() || seed.is_some() || *json;
        ensure!(!whole_run, "--campaign, --rules, --seed and --json go on the command line, not here");
        match line.command {
            Some(Command::Deed(deed)) => self.deed(deed, &line.options, line_of(&words), place),
            Some(Command::Rules { query: RulesQuery::Use(change) }) => {
                self.change_rules(change, &line.options, line_of(&words), place)
            }
            _ => Err(fault!("`{first}` is not an action, and only actions can stand here")),
        }
    }

    fn plan(&mut self, path: &Path) -> Result<()> {
        let path = self.locate(path);
        ensure!(self.within.len() < DEEPEST, "plans run one another more than {DEEPEST} deep; does one run itself?");
        let (text, file) = (self.door.read(&path)?, path.display().to_string());
        self.within.push(path);
        for (line, text) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
            let place = Place { file: file.clone(), line };
            self.line(text, Some(place.clone())).map_err(|fault| fault.at(place))?;
        }
        self.within.pop();
        Ok(())
    }
}

/// Reads dice, saying where in them any fault lies.
pub(crate) fn read_dice(text: &str, names: &[(&str, Dice)]) -> Result<Dice> {
    ensure!(!text.trim().is_empty(), "name some dice, such as 3d6");
    Dice::parse_with(text, names).map_err(|error| {
        match text.get(error.span.clone()).filter(|part| !part.is_empty() && *part != text) {
            Some(part) => fault!("in \"{text:.60}\", at \"{part:.20}\": {error}"),
            None => fault!("in \"{text:.60}\": {error}"),
        }
    })
}
