//! The prompt.

use std::io::{BufRead, IsTerminal, Read};

use astragal_campaign::grammar::{Command, Grammar, LONGEST_LINE, words};
use astragal_campaign::view::Vocabulary;
use astragal_campaign::{Campaign, Venue};
use astragal_rules::{Fault, Result, ensure};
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
    let mut editor = Editor::<Tab, DefaultHistory>::with_config(config).map_err(Fault::new)?;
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
        editor.set_helper(Some(Tab::new(desk.campaign()?, grammar.command().clone())?));
        match if typed_by_hand { editor.readline("astragal> ") } else { piped_line() } {
            Ok(line) if ["exit", "quit"].contains(&line.trim()) => break,
            Ok(line) => all_well &= obey(&line, &mut desk, &mut grammar, json).unwrap_or_else(complain),
            Err(ReadlineError::Interrupted) => {}
            Err(ReadlineError::Eof) => break,
            Err(error) => return Err(Fault::new(error)),
        }
    }
    Ok(all_well || typed_by_hand)
}

/// The editor would read a line with no end until memory ran out.
fn piped_line() -> rustyline::Result<String> {
    let mut line = String::new();
    match std::io::stdin().lock().take(LONGEST_LINE as u64 + 1).read_line(&mut line)? {
        0 => Err(ReadlineError::Eof),
        1..=LONGEST_LINE => Ok(line.trim_end().to_owned()),
        _ => Err(std::io::Error::other(format!("a line may have at most {} KiB", LONGEST_LINE >> 10)).into()),
    }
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
struct Tab {
    grammar: clap::Command,
    vocabulary: Vocabulary,
}

impl Tab {
    fn new(campaign: &Campaign, grammar: clap::Command) -> Result<Self> {
        Ok(Self { grammar, vocabulary: Vocabulary::new(campaign)? })
    }
}

impl Completer for Tab {
    type Candidate = String;

    fn complete(&self, line: &str, end: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.vocabulary.complete(&self.grammar, &line[..end]))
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
        let tab = Tab::new(&campaign, Grammar::default().command().clone()).unwrap();
        let history = DefaultHistory::new();
        let offers = |line: &str| tab.complete(line, line.len(), &Context::new(&history)).unwrap().1;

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
