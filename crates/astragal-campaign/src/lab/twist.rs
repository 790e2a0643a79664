//! One question, asked of a campaign that differs in one thing from the real one.

use astragal_rules::calendar::DAY;
use astragal_rules::load::Layer;
use astragal_rules::name::{folded, nearest, same};
use astragal_rules::sheet::Field;
use astragal_rules::{Fault, Name, Result, Sheet, amount, ensure, fault};

use super::gauge::Run;
use super::{Odds, Question};
use crate::action::{Action, CreationAction, Set, Who};
use crate::answer::dice_for;
use crate::forecast::{self, Forecast, Settings};
use crate::grammar::{Deed, Grammar, Options, Roll};
use crate::plan::{Door, Planner, Step, read_dice};
use crate::play::Hitch;
use crate::rulebook::Edition;
use crate::world::State;
use crate::{CONDITION_KEYS, Venue, bazaar};

/// The most copies of one character.
const MOST_COPIES: i32 = 100;

#[derive(Clone, Copy)]
pub enum Twist<'a> {
    None,
    Rules(&'a [Layer]),
    /// A value for a blank in a plan, or failing that, for a sheet or for how many there are of someone.
    Value {
        name: &'a str,
        value: &'a str,
    },
    /// The line has had this value already, and a plan may have blanks for it too.
    Filled {
        name: &'a str,
        value: &'a str,
    },
}

pub struct Lab<'a> {
    pub options: &'a Options,
    pub settings: Settings,
    pub venue: &'a mut dyn Venue,
    pub door: &'a mut dyn Door,
}

/// A copy of the campaign, on which nothing is rolled.
#[derive(Clone)]
struct Double {
    edition: Edition,
    state: State,
}

impl Lab<'_> {
    pub fn run(&mut self, odds: &Odds, twist: Twist) -> Result<Run> {
        let deed = match &odds.of {
            Some(Question::Deed(deed)) if !matches!(deed, Deed::Roll(_)) => deed.clone(),
            _ if !odds.before.is_empty() || !odds.then.is_empty() => {
                return Err(fault!("--first and --then go with the odds of an action"));
            }
            Some(Question::Weather { after }) => {
                let Double { edition: Edition { rules, .. }, state } = self.copy(odds, twist)?.twisted(twist)?;
                let day = (state.world.now + rules.units.parse(after)?).div_euclid(DAY);
                return Ok(Run::new(forecast::weather(day, &state.world, &rules)?, None, None));
            }
            Some(Question::Market(hunt)) => {
                let Double { edition, state } = self.copy(odds, twist)?.twisted(twist)?;
                let (chance, words) = bazaar::chance_of_finding(hunt, &state.world, &edition.rules)?;
                return Ok(Run::new(Forecast::of_finding(chance, words), None, None));
            }
            Some(Question::Deed(Deed::Roll(roll))) => return self.dice(roll, odds, twist),
            _ => return self.dice(&odds.roll, odds, twist).map_err(|fault| misspelt(&odds.roll, fault)),
        };
        let mut copy = self.copy(odds, twist)?;
        let mut planner = Planner::new(self.venue.campaign()?, self.options.seed, self.door);
        (planner.layers, planner.rules) = (copy.edition.layers.clone(), copy.edition.rules.clone());
        if let Twist::Value { name, value } | Twist::Filled { name, value } = twist {
            planner.blank = Some((format!("{{{name}}}"), value.to_owned(), false));
        }
        odds.before.iter().try_for_each(|line| planner.line(line, None))?;
        planner.deed(deed, self.options, String::new(), None)?;
        odds.then.iter().try_for_each(|line| planner.line(line, None))?;

        let (mut steps, is_filled) = (planner.steps, planner.blank.is_some_and(|(.., found)| found));
        let changes = steps.iter().rposition(|step| matches!(step.action, Action::Rules { .. }));
        let cast =
            copy.state.world.members.values().map(|member| &member.sheet).chain(steps.iter().flat_map(newcomers));
        let hero = cast.filter(|sheet| !sheet.npc).map(|sheet| sheet.name).next();
        steps.drain(..changes.map_or(0, |last| last + 1)).try_for_each(|step| copy.play(&step))?;
        if let (Twist::Value { name, value }, false) = (twist, is_filled) {
            let scene =
                steps.iter().take(steps.len().saturating_sub(1)).take_while(|step| copy.set_scene(step)).count();
            steps.drain(..scene);
            copy.vary(name, value, &mut steps)?;
        }
        let Double { edition: Edition { rules, .. }, state } = copy;
        Ok(Run::new(forecast::actions(&steps, &state, &rules, &self.settings)?, Some(&rules), hero))
    }

    fn copy(&mut self, odds: &Odds, twist: Twist) -> Result<Double> {
        let campaign = self.venue.campaign()?;
        let (mut edition, mut state) = (campaign.edition(), campaign.state()?);
        if let Twist::Rules(layers) = twist {
            edition.change(layers.to_vec(), &odds.rename, &mut state)?;
        }
        Ok(Double { edition, state })
    }

    fn dice(&mut self, roll: &Roll, odds: &Odds, twist: Twist) -> Result<Run> {
        let dice = match (&roll.roller, twist) {
            (None, Twist::None | Twist::Filled { .. }) => read_dice(&roll.text(), &[])?,
            (None, _) => {
                return Err(fault!(
                    "only a blank can change these dice, as in `odds {{n}}d6 --vary n=1..5`; or use --as"
                ));
            }
            (Some(who), _) => {
                let Double { edition, state } = self.copy(odds, twist)?.twisted(twist)?;
                dice_for(who, &roll.text(), &state, &edition.rules)?
            }
        };
        Ok(Run::new(forecast::dice(&dice, &self.settings)?, None, None))
    }
}

fn newcomers(step: &Step) -> &[Sheet] {
    match &step.action {
        Action::Add { sheet, .. } => std::slice::from_ref(sheet),
        Action::Creation(CreationAction::Enrol(enrolment)) => &enrolment.sheets,
        _ => &[],
    }
}

impl Double {
    fn play(&mut self, step: &Step) -> Result<()> {
        let step = Step { dice: Vec::new(), ask: false, ..step.clone() };
        let played = self.edition.play(&step, 0, step.chance(0, 0), &mut self.state);
        match played {
            Ok(entry) if entry.rolls.is_empty() => Ok(()),
            Ok(_) => Err(fault!("the odds can follow a change of rules only before any dice are rolled; move it up")),
            Err(Hitch::Fault(fault)) => Err(fault),
            Err(Hitch::Dice(trouble)) => Err(Fault::new(trouble)),
        }
        .map_err(|fault| step.blame(fault))
    }

    /// Plays a step if it rolls nothing, takes no time and starts no fight, and says whether it did.
    fn set_scene(&mut self, step: &Step) -> bool {
        let (mut after, world) = (self.clone(), &self.state.world);
        let is_still =
            after.play(step).is_ok() && after.state.world.now == world.now && after.state.world.fight == world.fight;
        is_still.then(|| *self = after).is_some()
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        self.play(&Step::new(action, String::new()))
    }

    fn set(&mut self, who: Name, key: &str, value: &str) -> Result<()> {
        self.perform(Action::Set(Set { who: who.to_string(), key: key.into(), value: value.into(), ..Set::default() }))
    }

    fn twisted(mut self, twist: Twist) -> Result<Self> {
        if let Twist::Value { name, value } = twist {
            self.vary(name, value, &mut [])?;
        }
        Ok(self)
    }

    fn vary(&mut self, name: &str, value: &str, steps: &mut [Step]) -> Result<()> {
        let stem = name.trim_end_matches(".count").trim_end_matches('*');
        let mut stems = [Some(stem), stem.strip_suffix('s')].into_iter().flatten();
        if let Some(stem) = stems.find(|stem| !self.numbered(stem).is_empty()) {
            return self.muster(stem, amount::whole(value, 1..=MOST_COPIES)? as usize, steps);
        }
        let world = &self.state.world;
        let whose = name
            .split_once('.')
            .filter(|(who, _)| !Field::GROUPS.iter().chain(&CONDITION_KEYS).any(|group| same(group, who)));
        let (who, key) = whose.unwrap_or(("party", name));
        let names: Vec<_> = world.find_all(who)?.into_iter().map(|id| (world.name(id), id)).collect();
        names.into_iter().try_for_each(|(who, id)| {
            let (sheet, rules) = (self.state.world.members[&id].sheet.clone(), self.edition.rules.clone());
            let is_armour = ["armour", "armor"].iter().any(|word| same(word, key));
            match sheet.field(key, &CONDITION_KEYS, &rules) {
                _ if is_armour && value.parse::<i32>().is_err() => self.dress(&sheet, value),
                Err(_) if rules.gear.spelt(key).is_some() => self.set(who, &format!("gear.{key}"), value),
                Err(fault) if whose.is_none() && !CONDITION_KEYS.iter().any(|it| key.starts_with(it)) => Err(fault!(
                    "{fault} (--vary also takes an argument of the action, a key of the rules, a character to count, \
                     or a blank such as {{{key}}} in the line.)"
                )),
                _ => self.set(who, key, value),
            }
        })
    }

    /// Puts someone in these pieces of armour, joined by `+`, and in no others.
    fn dress(&mut self, sheet: &Sheet, pieces: &str) -> Result<()> {
        let rules = self.edition.rules.clone();
        let worn =
            sheet.gear.iter().filter(|thing| thing.armour.is_some() || rules.gear.item(thing.kind()).armour.is_some());
        worn.into_iter().try_for_each(|thing| self.set(sheet.name, &format!("gear.{}", thing.name), "0"))?;
        for piece in pieces.split('+').map(str::trim).filter(|piece| !same(piece, "none")) {
            let item = rules.gear.find(piece, &[])?;
            ensure!(rules.gear.item(item).armour.is_some(), "{item} is not armour");
            self.set(sheet.name, &format!("gear.{item}"), "1")?;
        }
        Ok(())
    }

    /// The sheets of "Bandit", "Bandit 1", "Bandit 2" and so on.
    fn numbered(&self, stem: &str) -> Vec<Sheet> {
        let stem = folded(stem);
        let is_one = |sheet: &&Sheet| {
            folded(sheet.name.as_str()).strip_prefix(&stem).is_some_and(|rest| rest.chars().all(|c| c.is_ascii_digit()))
        };
        self.state.world.members.values().map(|member| &member.sheet).filter(is_one).cloned().collect()
    }

    /// Leaves `count` of someone, with fresh copies of the first if there are too few, and has them all fight as one did.
    fn muster(&mut self, stem: &str, count: usize, steps: &mut [Step]) -> Result<()> {
        let (here, world) = (self.numbered(stem), self.state.world.clone());
        let means_them = |typed: &str| {
            let all_here = |ids: Vec<_>| ids.iter().all(|id| here.iter().any(|sheet| sheet.name == world.name(*id)));
            same(typed, stem) || world.find_all(typed).is_ok_and(all_here)
        };
        for extra in here.iter().skip(count) {
            self.perform(Action::Remove(Who { who: extra.name.to_string() }))?;
        }
        if count > here.len() {
            let name = Name::new(here[0].name.as_str().trim_end_matches(|c: char| c.is_ascii_digit() || c == ' '));
            let sheet = Sheet { name, mount: None, ..here[0].clone() }.into();
            self.perform(Action::Add { sheet, count: Some((count - here.len()) as u32) })?;
        }
        let all = self.numbered(stem).iter().map(|sheet| sheet.name.as_str()).collect::<Vec<_>>().join(",");
        for step in steps {
            if let Action::Fight(fight) = &mut step.action {
                for side in &mut fight.sides {
                    let parts = side.split(',').map(|part| if means_them(part) { &all } else { part });
                    *side = parts.collect::<Vec<_>>().join(",");
                }
            }
        }
        Ok(())
    }
}

/// What `odds` cannot read as dice may be a slip for an action.
fn misspelt(roll: &Roll, fault: Fault) -> Fault {
    let (text, grammar) = (roll.text(), Grammar::default());
    let word = text.split(' ').next().filter(|word| word.chars().all(char::is_alphabetic)).unwrap_or_default();
    let actions = grammar.command().find_subcommand("odds").into_iter().flat_map(clap::Command::get_subcommands);
    if let Some(flag) = text.split(' ').next().filter(|word| word.starts_with("--")) {
        return fault!("`odds` has no flag {flag}; `odds --help` lists them");
    }
    match nearest(word, &actions.map(clap::Command::get_name).collect::<Vec<_>>()) {
        Some(action) => fault!("\"{word}\" is neither dice nor an action; did you mean \"{action}\"?"),
        None => fault,
    }
}
