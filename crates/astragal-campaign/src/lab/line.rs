//! The words of a question, which are read again for each value of a sweep.

use astragal_rules::name::{same, slip_for};
use clap::Arg;
use clap::error::ErrorKind;

use super::range::Vary;
use crate::grammar::{Command, Grammar, Line};

/// Takes a flag and its value out of some words, wherever the value `fits`.
fn take(words: &mut Vec<String>, flag: &str, fits: impl Fn(&str) -> bool) -> Option<String> {
    let mut found = None;
    for at in (0..words.len()).rev() {
        let joined = words[at].strip_prefix(flag).and_then(|rest| rest.strip_prefix('=')).map(|value| (value, 1));
        let apart = words.get(at + 1).filter(|_| words[at] == flag).map(|value| (value.as_str(), 2));
        if let Some((value, length)) = joined.or(apart).filter(|(value, _)| fits(value)) {
            found = Some(value.to_owned());
            words.drain(at..at + length);
        }
    }
    found
}

/// The words with a value in each blank.
pub(super) fn filled(words: &[String], vary: &Vary, value: &str) -> Vec<String> {
    let blank = vary.blank();
    let is_varying = |word: &str| word.trim_start_matches("--vary=").starts_with(&format!("{blank}="));
    words.iter().map(|word| if is_varying(word) { word.clone() } else { word.replace(&blank, value) }).collect()
}

impl Grammar {
    /// Reads a line that begins with `odds`. What it varies may be left blank, or left out.
    pub(crate) fn parse_odds(&mut self, mut words: Vec<String>) -> Result<Line, clap::Error> {
        // An action may have an `--until` of its own, so a goal goes before the action.
        let has_own = words.get(1).is_some_and(|action| self.argument(action, "until").is_some());
        let goal = take(&mut words, "--until", |value| !has_own || value.contains(['<', '>']));
        let vary = take(&mut words.clone(), "--vary", |_| true).and_then(|vary| vary.parse::<Vary>().ok());
        let first = vary.and_then(|vary| Some((vary.values(true).ok()?.into_iter().next()?, vary)));
        let parse = |grammar: &mut Self, words: &[String]| {
            let mut words = first.as_ref().map_or(words.to_vec(), |(value, vary)| filled(words, vary, value));
            words.splice(1..1, goal.iter().map(|goal| format!("--until={goal}")));
            grammar.parse_in_order(words)
        };
        let mut line = parse(self, &words);
        if let (Err(error), Some((value, vary))) = (&line, &first)
            && error.kind() == ErrorKind::MissingRequiredArgument
            && let Some(argument) = words.get(1).and_then(|action| self.argument(action, &vary.name))
        {
            words.push(argument.get_long().map_or(value.clone(), |long| format!("--{long}={value}")));
            line = parse(self, &words);
        }
        if let Ok(Line { command: Some(Command::Odds(odds)), .. }) = &mut line {
            odds.words = words;
        }
        line
    }

    /// An action's own arguments, each by its flag or the name that its help gives it.
    fn arguments(&self, action: &str) -> impl Iterator<Item = (&str, &Arg)> {
        let action = self.command().find_subcommand("odds").and_then(|odds| odds.find_subcommand(action));
        let own = action.into_iter().flat_map(clap::Command::get_arguments).filter(|it| !it.is_global_set());
        own.map(|argument| (argument.get_long().unwrap_or(argument.get_id().as_str()), argument))
    }

    fn argument(&self, action: &str, name: &str) -> Option<&Arg> {
        self.arguments(action).find(|(own, _)| same(own, name)).map(|(_, argument)| argument)
    }

    /// The argument of the action in `words` that `name` is almost surely a slip for.
    pub(super) fn slip_for(&self, words: &[String], name: &str) -> Option<String> {
        slip_for(name, &self.arguments(words.get(1)?).map(|(own, _)| own).collect::<Vec<_>>()).map(str::to_owned)
    }

    /// The words with a value for the action's argument of this name, if it has one.
    pub(super) fn with_argument(&mut self, words: &[String], name: &str, value: &str) -> Option<Vec<String>> {
        let (argument, mut words) = (self.argument(words.get(1)?, name)?.clone(), words.to_vec());
        match argument.get_long().map(|long| format!("--{long}")) {
            Some(flag) if argument.get_action().takes_values() => {
                take(&mut words, &flag, |_| true);
                words.push(format!("{flag}={value}"));
            }
            Some(flag) => {
                words.retain(|word| *word != flag);
                match value.to_lowercase().as_str() {
                    "false" | "no" | "off" => {}
                    "true" | "yes" | "on" => words.push(flag),
                    _ => words.push(format!("{flag}={value}")),
                }
            }
            None => {
                let matches = self.matches(words.clone()).ok()?;
                let (_, action) = matches.subcommand()?.1.subcommand()?;
                let old: Vec<_> = action.get_raw(argument.get_id().as_str()).into_iter().flatten().collect();
                let begins = |at: &usize| {
                    let here = words[*at..].iter().take(old.len()).map(std::ffi::OsStr::new);
                    !old.is_empty() && here.eq(old.iter().copied()) && !self.takes_value(&words[at - 1])
                };
                let at = (2..words.len()).find(begins).unwrap_or(words.len());
                words.splice(at..(at + old.len()).min(words.len()), [value.to_owned()]);
            }
        }
        Some(words)
    }
}
