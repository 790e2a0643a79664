//! The prompt.

use std::io::IsTerminal;

use astragal_campaign::grammar::{Command, Grammar, words};
use astragal_campaign::{CONDITION_KEYS, Campaign, Venue};
use astragal_rules::fatigue::Cause;
use astragal_rules::sheet::Field;
use astragal_rules::{Fault, Name, Result, ensure};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor, Helper, Highlighter, Hinter, Validator};

use crate::desk::Desk;
use crate::{complain, respond};

const HISTORY: i64 = 500;

/// Reads lines until `exit`. From a pipe, it fails if any line did.
pub fn run(mut desk: Desk, mut grammar: Grammar, json: bool) -> Result<bool> {
    let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
    let mut editor = Editor::<Vocabulary, DefaultHistory>::with_config(config).map_err(Fault::new)?;
    // The journal is the history, so it travels with the campaign.
    for entry in desk.campaign()?.journal(None, HISTORY)? {
        editor.add_history_entry(entry.line).map_err(Fault::new)?;
    }
    let typed_by_hand = std::io::stdin().is_terminal();
    if typed_by_hand {
        eprintln!("Tab completes, `help` lists the commands, and `exit` leaves. Everything is saved as you go.");
    }
    let mut all_well = true;
    loop {
        desk.campaign()?.refresh()?;
        editor.set_helper(Some(Vocabulary::new(desk.campaign()?, grammar.command().clone())?));
        match editor.readline(if typed_by_hand { "astragal> " } else { "" }) {
            Ok(line) if ["exit", "quit"].contains(&line.trim()) => break,
            Ok(line) => all_well &= obey(&line, &mut desk, &mut grammar, json).unwrap_or_else(complain),
            Err(ReadlineError::Interrupted) => {}
            Err(ReadlineError::Eof) => break,
            Err(error) => return Err(Fault::new(error)),
        }
    }
    Ok(all_well || typed_by_hand)
}

fn obey(text: &str, desk: &mut Desk, grammar: &mut Grammar, json: bool) -> Result<bool> {
    let words = words(text)?;
    let mut line = match grammar.parse(&words) {
        _ if words.is_empty() => return Ok(true),
        Ok(line) => line,
        Err(error) => return Ok(error.print().is_ok() && !error.use_stderr()),
    };
    let elsewhere = line.options.campaign.is_some() || line.options.rules.is_some();
    let leaves = elsewhere || matches!(line.command, Some(Command::New { .. } | Command::Shell | Command::Serve(_)));
    ensure!(!leaves, "this prompt keeps to one campaign; `exit` first");
    line.options.json |= json;
    Ok(respond(line, &words, desk))
}

/// What Tab can complete.
#[derive(Helper, Highlighter, Hinter, Validator)]
struct Vocabulary {
    grammar: clap::Command,
    characters: Vec<&'static str>,
    /// The words that follow a flag, or the character after a command.
    after: Vec<(&'static str, Vec<&'static str>)>,
}

impl Vocabulary {
    fn new(campaign: &Campaign, grammar: clap::Command) -> Result<Self> {
        fn text(names: impl Iterator<Item = Name>) -> Vec<&'static str> {
            names.map(Name::as_str).collect()
        }

        let (rules, world) = (campaign.rules(), campaign.state()?.world);
        let (hazards, sheets) = (&rules.hazards, || world.members.values().map(|member| &member.sheet));
        let skills = text(sheets().flat_map(|sheet| sheet.skills.names()).chain(rules.characters.skills.names()));
        let characteristics = text(rules.characters.characteristics.names());
        let owned = text(sheets().flat_map(|sheet| sheet.gear.iter().map(|thing| thing.name)));
        let (poisons, diseases) = (text(hazards.poison.kinds.names()), text(hazards.disease.kinds.names()));
        let keys = CONDITION_KEYS.into_iter().chain(Field::PLAIN.map(|(key, _)| key)).collect();
        let named = rules.characters.attributes.names().chain(rules.wounds.bodies.rows().flat_map(|body| body.names()));
        let named = named.chain(sheets().flat_map(|sheet| sheet.magic.spells.names()));
        let figures = [text(named), vec!["hit points", "armour", "damage bonus", "fatigue", "load", "money"]].concat();
        let after = vec![
            ("check effect", [skills.clone(), characteristics.clone()].concat()),
            ("why", [skills.clone(), characteristics.clone(), owned.clone(), figures].concat()),
            ("resist restore", characteristics.clone()),
            ("set", [keys, characteristics, skills.clone()].concat()),
            ("assign", [text(rules.routine.standing.names()), skills].concat()),
            ("carry", text(rules.gear.items.names())),
            ("drop wear doff repair", owned),
            ("cure", [poisons.clone(), diseases.clone()].concat()),
            ("poison antidote", poisons),
            ("infect", diseases),
            ("burn", text(hazards.fire.intensities.names())),
            ("fall", text(hazards.fall.heights.names())),
            ("--terrain", text(rules.travel.terrains.names())),
            ("--location", text(rules.wounds.bodies.rows().flat_map(|body| body.names()))),
            ("--in", text(hazards.air.media.names())),
            ("--exposure", text(rules.survival.exposure.names())),
            ("--skill", text(hazards.fall.skills.names().chain(rules.healing.skills.names()))),
            ("--degree", text(hazards.disease.degrees.names())),
            ("--by", text(rules.healing.means.names())),
            ("--with", text(rules.wounds.non_lethal.sources.iter().copied())),
            ("--cause", Cause::ALL.map(|(word, _)| word).into()),
        ];
        Ok(Self { grammar, characters: world.names().map(|(name, _)| name).chain(["party"]).collect(), after })
    }

    fn following(&self, word: &str) -> Option<Vec<String>> {
        let (_, words) = self.after.iter().find(|(cues, _)| cues.split(' ').any(|cue| cue == word))?;
        Some(words.iter().map(|word| word.to_string()).collect())
    }

    /// What may come after the words `before`, for a word that has `begun` so.
    fn choices(&self, before: &[String], begun: &str) -> Vec<String> {
        let (mut command, mut rest) = (&self.grammar, before);
        while let Some(sub) = rest.first().and_then(|word| command.find_subcommand(word)) {
            (command, rest) = (sub, &rest[1..]);
        }
        let arguments = || command.get_arguments().chain(self.grammar.get_arguments());
        let listed = |argument: Option<&clap::Arg>| {
            let values = argument?.get_possible_values();
            (!values.is_empty()).then(|| values.iter().map(|value| value.get_name().to_owned()).collect())
        };
        let flag = rest.last().filter(|word| word.starts_with("--"));
        let options = if begun.starts_with('-') {
            Some(arguments().filter_map(|argument| Some(format!("--{}", argument.get_long()?))).collect())
        } else if let Some(flag) = flag {
            self.following(flag)
                .or_else(|| listed(arguments().find(|argument| argument.get_long() == Some(&flag[2..]))))
        } else if command.has_subcommands() {
            Some(command.get_subcommands().map(|sub| sub.get_name().to_owned()).collect())
        } else {
            let by_command = || self.following(command.get_name()).filter(|_| !rest.is_empty());
            listed(command.get_positionals().nth(rest.len())).or_else(by_command)
        };
        options.unwrap_or_else(|| self.characters.iter().map(|name| name.to_string()).collect())
    }
}

impl Completer for Vocabulary {
    type Candidate = String;

    fn complete(&self, line: &str, end: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let line = &line[..end];
        let open_quote = line.rfind('"').filter(|_| line.matches('"').count() % 2 == 1);
        let word_start = open_quote.unwrap_or_else(|| line.rfind(' ').map_or(0, |space| space + 1));
        let start = if open_quote.is_some() { word_start } else { line.rfind([' ', ',']).map_or(0, |gap| gap + 1) };
        let begun = line[start..].trim_start_matches('"').to_lowercase();
        let mut choices = self.choices(&words(&line[..word_start]).unwrap_or_default(), &begun);
        choices.retain(|choice| choice.to_lowercase().starts_with(&begun));
        choices.sort();
        choices.dedup();
        // All are quoted if any needs it, so that they still share their beginning.
        let quoted = open_quote.is_some() || choices.iter().any(|choice| choice.contains([' ', '\'']));
        let (quote, space) = (if quoted { "\"" } else { "" }, if choices.len() == 1 { " " } else { "" });
        Ok((start, choices.iter().map(|choice| format!("{quote}{choice}{quote}{space}")).collect()))
    }
}

#[cfg(test)]
mod tests {
    use astragal_campaign::{plan::Shut, usual_layers};

    use super::*;

    #[test]
    fn tab_offers_what_fits_at_that_point() {
        let mut campaign = Campaign::create(None, usual_layers().unwrap(), 0).unwrap();
        campaign.say("add Orsa skills.Haggle=40", &mut Shut).unwrap();
        campaign.say("add Bandit npc=true --count 2", &mut Shut).unwrap();
        let vocabulary = Vocabulary::new(&campaign, Grammar::default().command().clone()).unwrap();
        let history = DefaultHistory::new();
        let offers = |line: &str| vocabulary.complete(line, line.len(), &Context::new(&history)).unwrap().1;

        assert_eq!(offers("trav"), ["travel "]);
        assert_eq!(offers("odds check o"), ["Orsa "]);
        assert_eq!(offers("check Orsa hag"), ["Haggle "]);
        assert_eq!(offers("fight Orsa vs b"), ["\"Bandit 1\"", "\"Bandit 2\""]);
        assert_eq!(offers("poison Orsa \"sn"), ["\"snake venom\" "]);
        assert_eq!(offers("travel 5km --ter"), ["--terrain "]);
        assert_eq!(offers("travel 5km --terrain d"), ["difficult "]);
        assert_eq!(offers("wait 1d --without food,w"), ["water "]);
        assert_eq!(offers("track s"), ["supplies "]);
    }
}
