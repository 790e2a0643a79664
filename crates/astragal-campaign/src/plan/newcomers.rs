//! Turns `add` and `create` into finished sheets, so that the director has no dice to roll for them.

mod adding;
mod competence;

use std::collections::HashSet;
use std::path::PathBuf;

use astragal_dice::chance::{Entered, Made, Seeded, Trouble};
use astragal_rules::creation::{self, Choices, Created};
use astragal_rules::name::folded;
use astragal_rules::{Fault, Name, Result, fault};
use clap::Args;

pub use self::adding::Add;
use super::guide::Guide;
use super::{Door, Planner};
use crate::action::{Action, CreationAction, Enrolment};
use crate::campaign::ask;

/// What is picked at random comes from streams that neither a journal entry nor the weather reaches.
const LOT_STREAMS: u64 = 1 << 61;

/// The table's own totals, in order.
type Given = Vec<Option<String>>;

#[derive(Clone, Debug, Args)]
struct Party {
    /// Add this many
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=1000))]
    count: Option<u32>,
    /// Keep them off stage until `call NAME`
    #[arg(long = "group", value_name = "NAME")]
    waiting: Option<String>,
}

#[derive(Clone, Debug, Args)]
pub struct Create {
    /// A name, and any choices, such as STR=13, points.career.Ride=15, magic.Heal=2 or gear=sling,cloak
    #[arg(value_name = "NAME | KEY=VALUE")]
    values: Vec<String>,
    /// A file of choices, which the rest of the line overrules
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Ask for each choice that is still open
    #[arg(long, conflicts_with = "count")]
    guided: bool,
    /// `rules show creation.species` lists those open to a player
    #[arg(long)]
    species: Option<String>,
    /// Where they grew up
    #[arg(long)]
    culture: Option<String>,
    /// What they do for a living
    #[arg(long)]
    career: Option<String>,
    /// How they meet trouble
    #[arg(long)]
    personality: Option<String>,
    /// Their standing in magic
    #[arg(long)]
    calling: Option<String>,
    /// Years, or a time of life
    #[arg(long)]
    age: Option<String>,
    /// A level of power
    #[arg(long)]
    level: Option<String>,
    /// The method for characteristics, such as dice or points
    #[arg(long, value_name = "METHOD")]
    by: Option<String>,
    /// The characteristics that get the highest scores, where those may be placed or bought
    #[arg(long, value_name = "LIST")]
    best: Option<String>,
    /// Use the quick method for skills
    #[arg(long)]
    quick: bool,
    /// They are not in the party
    #[arg(long)]
    npc: bool,
    /// Allow faults by their names
    #[arg(long, value_name = "RULES")]
    waive: Vec<String>,
    #[command(flatten)]
    party: Party,
}

impl Create {
    /// What the flags choose, as keys and values.
    fn flags(&self) -> impl Iterator<Item = (&str, &str)> {
        let flags = [
            ("species", &self.species),
            ("backgrounds.culture", &self.culture),
            ("backgrounds.career", &self.career),
            ("backgrounds.personality", &self.personality),
            ("calling", &self.calling),
            ("age", &self.age),
            ("level", &self.level),
            ("method", &self.by),
            ("best", &self.best),
        ];
        let switches = [("quick", self.quick), ("npc", self.npc)];
        (flags.into_iter().filter_map(|(key, value)| Some((key, value.as_deref()?))))
            .chain(switches.into_iter().filter(|(_, on)| *on).map(|(key, _)| (key, "true")))
            .chain(self.waive.iter().map(|rules| ("waive", rules.as_str())))
    }
}

/// The dice of the journal entry that a line will become.
struct Stream {
    seed: u64,
    number: u64,
    /// Everyone's name, folded, with those that earlier lines of the plan add.
    names: HashSet<String>,
}

impl Stream {
    /// Runs `rolls` with the table's dice, again each time that one more has to be asked for, and gives the rolls too.
    fn roll<T>(
        &self,
        (mut given, asks): (Given, bool),
        door: &mut dyn Door,
        mut rolls: impl FnMut(&mut Entered) -> T,
    ) -> Result<(T, Vec<Made>)> {
        loop {
            let mut chance = Entered::new(Seeded::new(self.seed, self.number), given.clone(), asks);
            let rolled = rolls(&mut chance);
            match chance.finish() {
                Ok(made) => return Ok((rolled, made)),
                Err(Trouble::Missing { who, purpose, dice }) => given.push(ask(door, &who, &purpose, &dice)?),
                Err(trouble) => return Err(Fault::new(trouble)),
            }
        }
    }
}

/// Says who rolled some characteristics.
fn whose(made: &[Made]) -> Option<String> {
    let whose = match made.iter().filter(|roll| roll.entered).count() {
        0 => "by the program".to_owned(),
        all if all == made.len() => "at the table".to_owned(),
        some => format!("by the program, but for {some} at the table"),
    };
    (!made.is_empty()).then(|| format!("The characteristics were rolled {whose}."))
}

impl Planner<'_> {
    fn stream(&self) -> Result<Stream> {
        let world = self.campaign.state()?.world;
        let last = self.campaign.journal(None, 1)?.last().map_or(0, |entry| entry.number);
        let planned = self.steps.iter().flat_map(|step| match &step.action {
            Action::Add { sheet, .. } => std::slice::from_ref(&**sheet),
            Action::Creation(CreationAction::Enrol(enrolment)) => &enrolment.sheets,
            _ => &[],
        });
        let names = world.names().map(|(name, _)| name).chain(planned.map(|sheet| sheet.name.as_str()));
        let number = last as u64 + 1 + self.steps.len() as u64;
        Ok(Stream { seed: self.seed.unwrap_or(world.seed), number, names: names.map(folded).collect() })
    }

    fn choices(&self, create: &Create) -> Result<Choices> {
        let rules = &self.rules;
        let mut choices = match create.from.as_deref().map(|path| self.locate(path)) {
            Some(path) => astragal_import::choices(&path.display().to_string(), &self.door.read(&path)?, rules)?,
            None => Choices::default(),
        };
        let mut words = create.values.iter().filter(|word| !word.contains('='));
        if let Some(file) = words.clone().find(|word| word.ends_with(".toml")) {
            return Err(fault!("a file of choices goes after --from, as in `create --from {file}`"));
        }
        if let Some(second) = words.nth(1) {
            return Err(fault!("\"{second}\" should be KEY=VALUE; put quotes round a name of several words"));
        }
        create.flags().try_for_each(|(key, value)| choices.write(key, value, rules))?;
        for word in &create.values {
            let (key, value) = word.split_once('=').unwrap_or(("name", word));
            choices.write(key.trim(), value, rules).map_err(|fault| fault!("in {word}, {fault}"))?;
        }
        Ok(choices)
    }

    pub(super) fn create(&mut self, create: &Create, dice: &mut Given, asks: bool) -> Result<Action> {
        let (rules, Party { count, waiting }) = (&self.rules, create.party.clone());
        let (mut choices, mut stream) = (self.choices(create)?, self.stream()?);
        let mut lots = Seeded::new(stream.seed, LOT_STREAMS + stream.number);
        if create.guided {
            Guide::new(rules, self.door, &mut choices, &mut lots).outline()?;
        }
        // The table's own dice stand, whatever they come to.
        let again = dice.is_empty() && !asks;
        let roller = |nth: usize| match (choices.name, count) {
            (name, None) => name.unwrap_or(Name::new("the new character")),
            (name, Some(_)) => Name::new(&format!("{} {}", name.map_or("new character", Name::as_str), nth + 1)),
        };
        let rollers: Vec<_> = (0..count.unwrap_or(1) as usize).map(roller).collect();
        let (sets, mut made) = stream.roll((std::mem::take(dice), asks), self.door, |chance| {
            let set =
                |who: &Name| creation::roll(&Choices { name: Some(*who), ..choices.clone() }, again, rules, chance);
            rollers.iter().map(set).collect::<Vec<_>>()
        })?;
        if create.guided {
            Guide::new(rules, self.door, &mut choices, &mut lots).details(&sets[0])?;
        }

        let whose = whose(&made);
        let numbered = choices.name.is_some() && count.is_some();
        let mut enrolment = Enrolment { numbered, group: waiting, ..Enrolment::default() };
        for (rolls, roller) in sets.iter().zip(&rollers) {
            let taken = |name: Name| stream.names.contains(&folded(name.as_str()));
            let Created { sheet, mut account, mut rolls } = creation::create(&choices, rolls, taken, rules, &mut lots)?;
            let summary = account.remove(0);
            let who = if numbered { *roller } else { sheet.name };
            let own = made.iter().take_while(|roll| roll.who == roller.as_str()).count();
            rolls.splice(..0, made.drain(..own));
            enrolment.rolls.extend(rolls.into_iter().map(|roll| Made { who: who.to_string(), ..roll }));
            // Of several, the log has a line each and any waivers.
            account.retain(|line| sets.len() == 1 || (enrolment.sheets.is_empty() && line.contains("Waived")));
            enrolment.account.extend(account);
            enrolment.each.push(summary);
            stream.names.insert(folded(sheet.name.as_str()));
            enrolment.sheets.push(sheet);
        }
        enrolment.account.extend(whose);
        Ok(Action::Creation(CreationAction::Enrol(enrolment)))
    }
}
