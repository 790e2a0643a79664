//! The one grammar for a line, whether it comes from a shell, the prompt or a plan.

use std::cell::RefCell;
use std::path::PathBuf;

use astragal_rules::amount::MOST;
use astragal_rules::{Fault, Result, fault};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::action::{Action, up_to};
use crate::backup::BackupQuery;
use crate::bazaar::TradeQuery;
use crate::export::FileQuery;
use crate::lab::Odds;
pub use crate::plan::{Add, Create};
use crate::rulebook::RulesQuery;

/// In bytes.
pub const LONGEST_LINE: usize = 256 << 10;

/// Keeps the books for a d100 role-playing campaign, and tells the odds of anything in it.
///
/// WHO is a name, a unique start of one, several with commas, "Bandit*", or party. Flags may stand anywhere on the line.
#[derive(Clone, Debug, Parser)]
#[command(name = "astragal", bin_name = "astragal", version, max_term_width = 120)]
pub struct Line {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Clone, Debug, Default, PartialEq, Args)]
#[command(next_help_heading = "Options for any command")]
pub struct Options {
    /// The campaign file; else ASTRAGAL_CAMPAIGN, else the one *.astragal in this folder
    #[arg(short, long, global = true, value_name = "FILE")]
    pub campaign: Option<PathBuf>,
    /// Work on an empty campaign in memory, under these packs, chapters and house-rule files
    #[arg(long, global = true, value_name = "LAYERS", conflicts_with = "campaign")]
    pub rules: Option<String>,
    /// Print one JSON document and nothing else
    #[arg(long, global = true)]
    pub json: bool,
    /// Real dice, one total for each roll in order; _ and any after the list are rolled by the program
    #[arg(long, global = true, value_delimiter = ',', allow_hyphen_values = true, value_name = "TOTALS")]
    pub dice: Vec<String>,
    /// Ask for each roll
    #[arg(long, global = true)]
    pub ask: bool,
    /// Make the dice repeatable
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Go on when someone goes down or a store runs out
    #[arg(long, global = true)]
    pub no_stop: bool,
    /// Keep some words with this entry in the journal
    #[arg(long, global = true, value_name = "TEXT")]
    pub note: Option<String>,
    /// Keep this entry from the players
    #[arg(long, global = true)]
    pub secret: bool,
}

#[derive(Clone, Debug, Subcommand)]
pub enum Command {
    /// Start a campaign file: new hills --seed 7
    New {
        /// The file's name, to which .astragal is added
        name: PathBuf,
        /// Restore the JSON that `export campaign` wrote
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
    },
    /// Where were we? Or one character's sheet: show Orsa
    Show { who: Vec<String> },
    /// Unfold a number on a sheet into its parts, and the rule behind each: why Orsa scimitar
    Why(crate::why::Question),
    /// The journal's last entries, in detail: log --last 3
    Log(Log),
    /// Take back the last action: undo 2
    Undo(Times),
    /// Do again what was taken back: redo 2
    Redo(Times),
    /// Correct an earlier entry, and play the later ones again with their dice: amend 12 attack Orsa "Bandit 2"
    #[command(subcommand_value_name = "ACTION", subcommand_help_heading = "Actions", disable_help_subcommand = true)]
    Amend {
        /// Its number in the log
        #[arg(value_parser = up_to(i32::MAX))]
        entry: i32,
        #[command(subcommand)]
        deed: Deed,
    },
    /// List the automatic backups, bring one back, or make one to keep: backup list
    Backup {
        #[command(subcommand)]
        query: Option<BackupQuery>,
    },
    /// Type commands at a prompt, with history and completion: shell -c hills
    Shell,
    /// Open the table in a browser, as astragal alone does: serve --share
    Serve(Serve),
    /// The odds of dice, an action or a plan, with nothing rolled or changed: odds travel 12km
    Odds(Box<Odds>),
    /// The weather and what it does: weather --for 1w
    Weather(Days),
    /// Look at, write, test and change the rules: rules show fatigue
    Rules {
        #[command(subcommand)]
        query: RulesQuery,
    },
    #[command(flatten)]
    Trade(TradeQuery),
    #[command(flatten)]
    Files(FileQuery),
    /// The version, licences and credits: about
    About,
    #[command(flatten)]
    Deed(Deed),
}

/// What can be played, and so forecast.
#[derive(Clone, Debug, Subcommand)]
pub enum Deed {
    /// Play a file of actions, one to a line: run ambush.plan
    Run { plan: PathBuf },
    /// Roll dice: roll 1d8+1+1d4
    Roll(Roll),
    /// Add characters from a file, a stat block or a line, or foes from the bestiary: add orsa.toml, add wolf --count 6
    Add(Add),
    /// Make a legal character; whatever is not chosen is picked at random: create --career hunter --count 5
    Create(Box<Create>),
    #[command(flatten)]
    Act(Action),
}

#[derive(Clone, Debug, Default, Args)]
pub struct Roll {
    /// Such as 3d6, 4d6kh3, 1d6! or d%
    #[arg(id = "expression", value_name = "DICE", allow_hyphen_values = true)]
    first: Option<String>,
    #[arg(hide = true, allow_negative_numbers = true)]
    more: Vec<String>,
    /// Whose characteristics and damage bonus the dice may name, as in 1d8+1+db
    #[arg(long = "as", value_name = "WHO")]
    pub roller: Option<String>,
}

impl Roll {
    pub fn text(&self) -> String {
        self.first.iter().chain(&self.more).cloned().collect::<Vec<_>>().join(" ")
    }
}

#[derive(Clone, Debug, Args)]
pub struct Log {
    /// One entry, by its number
    #[arg(conflicts_with_all = ["last", "all"])]
    pub entry: Option<i64>,
    /// How many entries
    #[arg(long, default_value_t = 10, value_name = "N")]
    pub last: u32,
    /// Every entry
    #[arg(long, conflicts_with = "last")]
    pub all: bool,
    /// Only what happened to this character
    #[arg(long)]
    pub who: Option<String>,
}

#[derive(Clone, Debug, Args)]
pub struct Times {
    /// How many actions
    #[arg(default_value_t = 1, value_parser = up_to(MOST))]
    pub count: i32,
}

#[derive(Clone, Debug, Args)]
pub struct Days {
    /// Look this far ahead
    #[arg(long = "for", value_name = "SPAN", default_value = "1d")]
    pub lasting: String,
}

#[derive(Clone, Debug, Default, Args)]
pub struct Serve {
    /// The port to listen on; 0 for any that is free
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Only print the link, and open no browser
    #[arg(long)]
    pub no_open: bool,
    /// Let players on the local network join, at this machine's address or the one given
    #[arg(long, value_name = "ADDRESS")]
    pub share: Option<Option<std::net::IpAddr>>,
}

/// Splits a line into words as a shell would, but leaves the backslashes of Windows paths alone.
pub fn words(line: &str) -> Result<Vec<String>> {
    let plain = line.replace(['“', '”'], "\"").replace('\u{a0}', " ").replace('\\', "\\\\");
    shlex::split(&plain)
        .ok_or_else(|| fault!("a quote is not closed; put double quotes round a name with an apostrophe"))
}

/// Joins words into a line for the journal, leaving out those that only say where it was typed.
pub fn line_of(words: &[String]) -> String {
    let (mut kept, mut words) = (Vec::new(), words.iter());
    while let Some(word) = words.next() {
        match word.as_str() {
            "-c" | "--campaign" | "--rules" | "--note" => drop(words.next()),
            word if word == "--json" || word.starts_with("--campaign=") || word.starts_with("--rules=") => {}
            _ => kept.push(word),
        }
    }
    let quoted = |word: &String| match word.is_empty() || word.contains([' ', '\'', '"', '#', '*', '(', ')']) {
        true => format!("\"{}\"", word.replace('"', "\"'\"'\"")),
        false => word.clone(),
    };
    kept.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}

/// Reads the words of a line, with a grammar that each thread builds once.
pub fn read(words: &[String]) -> Result<Line> {
    thread_local!(static GRAMMAR: RefCell<Grammar> = RefCell::default());
    GRAMMAR.with_borrow_mut(|grammar| grammar.read(words))
}

/// The grammar, built once for any number of lines.
pub struct Grammar(clap::Command);

impl Default for Grammar {
    fn default() -> Self {
        Self(Line::command())
    }
}

impl Grammar {
    pub fn command(&self) -> &clap::Command {
        &self.0
    }

    /// Reads the words of a line, without the program's name.
    pub fn parse(&mut self, words: &[String]) -> Result<Line, clap::Error> {
        if words.iter().map(|word| word.len() + 1).sum::<usize>() > LONGEST_LINE {
            let refusal = format!("a line may have at most {} KiB; put long text in a file\n", LONGEST_LINE >> 10);
            return Err(clap::Error::raw(ErrorKind::InvalidValue, refusal));
        }
        let words = self.commands_first(words);
        match words.first().map(String::as_str) {
            Some("odds") => self.parse_odds(words),
            Some("restore") => self.parse_restore(words),
            _ => self.parse_in_order(words),
        }
    }

    /// With too few words for the action of that name, `restore` is short for `backup restore`.
    fn parse_restore(&mut self, words: Vec<String>) -> Result<Line, clap::Error> {
        match self.parse_in_order(words.clone()) {
            Err(error) if error.kind() == ErrorKind::MissingRequiredArgument => {
                self.parse_in_order([vec!["backup".to_owned()], words].concat()).map_err(|_| error)
            }
            line => line,
        }
    }

    /// As [`Self::parse`], for words that begin with their command.
    pub(crate) fn parse_in_order(&mut self, words: Vec<String>) -> Result<Line, clap::Error> {
        Line::from_arg_matches(&self.matches(words)?)
    }

    pub(crate) fn matches(&mut self, words: Vec<String>) -> Result<clap::ArgMatches, clap::Error> {
        self.0.try_get_matches_from_mut(std::iter::once("astragal".to_owned()).chain(words))
    }

    /// As [`Self::parse`], with the cause of an error and its suggestion but not the usage.
    pub(crate) fn read(&mut self, words: &[String]) -> Result<Line> {
        self.parse(words).map_err(|error| {
            let text = error.to_string();
            let cause = text.lines().take_while(|line| !line.starts_with("Usage") && !line.starts_with("For more"));
            Fault::new(
                cause
                    .map(str::trim)
                    .filter(|line| !line.is_empty())
                    .collect::<Vec<_>>()
                    .join("; ")
                    .trim_start_matches("error: "),
            )
        })
    }

    /// Whether a word is a flag that some command follows with a value.
    pub(crate) fn takes_value(&self, word: &str) -> bool {
        fn takes_value(command: &clap::Command, flag: &str) -> bool {
            let is = |arg: &clap::Arg| match flag.strip_prefix("--") {
                Some(long) => arg.get_long() == Some(long),
                None => arg.get_short().is_some_and(|short| flag[1..].chars().eq([short])),
            };
            command.get_arguments().any(|arg| is(arg) && arg.get_action().takes_values())
                || command.get_subcommands().any(|sub| takes_value(sub, flag))
        }

        word.starts_with('-') && takes_value(&self.0, word)
    }

    /// Moves the words that name the command to the front, so that any flag may stand before them too.
    fn commands_first(&self, words: &[String]) -> Vec<String> {
        let (mut command, mut names, mut flags) = (&self.0, Vec::new(), Vec::new());
        let mut rest = words.iter().cloned().peekable();
        while let Some(word) = rest.peek().filter(|word| command.has_subcommands() && *word != "--") {
            if word.starts_with('-') {
                let length = 1 + usize::from(self.takes_value(word));
                flags.extend(rest.by_ref().take(length));
            } else if let Some(sub) = command.find_subcommand(word.to_lowercase()) {
                command = sub;
                names.extend(rest.next().map(|word| word.to_lowercase()));
            } else {
                break;
            }
        }
        names.into_iter().chain(flags).chain(rest).collect()
    }
}
