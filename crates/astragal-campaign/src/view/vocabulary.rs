//! The words that a line can be completed with.

use astragal_rules::combat::Manoeuvre;
use astragal_rules::fatigue::Cause;
use astragal_rules::sheet::Field;
use astragal_rules::{Name, Result};

use crate::grammar::words;
use crate::{CONDITION_KEYS, Campaign};

pub struct Vocabulary {
    characters: Vec<&'static str>,
    /// The words that follow a flag, or the character after a command.
    after: Vec<(&'static str, Vec<&'static str>)>,
}

impl Vocabulary {
    pub fn new(campaign: &Campaign) -> Result<Self> {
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
            ("why", [skills.clone(), characteristics.clone(), owned.clone(), figures].concat()),
            ("check oppose effect", [skills.clone(), characteristics.clone()].concat()),
            ("resist restore", characteristics.clone()),
            ("set", [keys, characteristics, skills.clone()].concat()),
            ("assign", [text(rules.routine.standing.names()), skills].concat()),
            ("carry", text(rules.gear.items.names())),
            ("drop wear doff repair use throw sell give stow", owned),
            ("cast learn commission", text(rules.magic.spells.names())),
            ("act", Manoeuvre::ALL.iter().map(|(word, _)| *word).chain(["hold"]).collect()),
            ("cure", [poisons.clone(), diseases.clone()].concat()),
            ("poison antidote", poisons),
            ("infect", diseases),
            ("burn", text(hazards.fire.intensities.names())),
            ("fall", text(hazards.fall.heights.names())),
            ("--grade --foe-grade", text(rules.checks.grades.names())),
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
        Ok(Self { characters: world.names().map(|(name, _)| name).chain(["party"]).collect(), after })
    }

    /// The words that can follow a flag, or follow the character after a command.
    pub fn following(&self, word: &str) -> Option<Vec<String>> {
        let (_, words) = self.after.iter().find(|(cues, _)| cues.split(' ').any(|cue| cue == word))?;
        Some(words.iter().map(|word| word.to_string()).collect())
    }

    /// What may come after the words `before`, for a word that has `begun` so.
    fn choices(&self, grammar: &clap::Command, before: &[String], begun: &str) -> Vec<String> {
        let (mut command, mut rest) = (grammar, before);
        while let Some(sub) = rest.first().and_then(|word| command.find_subcommand(word)) {
            (command, rest) = (sub, &rest[1..]);
        }
        let arguments = || command.get_arguments().chain(grammar.get_arguments());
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
            let next = command.get_positionals().nth(rest.len());
            let is_someone = rest.is_empty() || next.is_some_and(|it| it.get_id() == "target");
            listed(next).or_else(|| self.following(command.get_name()).filter(|_| !is_someone))
        };
        options.unwrap_or_else(|| self.characters.iter().map(|name| name.to_string()).collect())
    }

    /// The byte at which the last word of a line starts, and what could stand in its place.
    pub fn complete(&self, grammar: &clap::Command, line: &str) -> (usize, Vec<String>) {
        let open_quote = line.rfind('"').filter(|_| line.matches('"').count() % 2 == 1);
        let word_start = open_quote.unwrap_or_else(|| line.rfind(' ').map_or(0, |space| space + 1));
        let start = if open_quote.is_some() { word_start } else { line.rfind([' ', ',']).map_or(0, |gap| gap + 1) };
        let begun = line[start..].trim_start_matches('"').to_lowercase();
        let mut choices = self.choices(grammar, &words(&line[..word_start]).unwrap_or_default(), &begun);
        choices.retain(|choice| choice.to_lowercase().starts_with(&begun));
        choices.sort();
        choices.dedup();
        // All are quoted if any needs it, so that they still share their beginning.
        let quoted = open_quote.is_some() || choices.iter().any(|choice| choice.contains([' ', '\'']));
        let (quote, space) = (if quoted { "\"" } else { "" }, if choices.len() == 1 { " " } else { "" });
        (start, choices.iter().map(|choice| format!("{quote}{choice}{quote}{space}")).collect())
    }
}
