//! The `astragal` command.

mod desk;
mod page;
mod patience;
mod shell;
mod table;

use std::io::Write;
use std::process::ExitCode;

use astragal_campaign::export::{Document, FileQuery};
use astragal_campaign::grammar::{Command, Grammar, Line, Serve, line_of};
use astragal_campaign::{Answer, answer};
use astragal_rules::{Fault, Result};

use crate::desk::{Desk, Terminal};

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let mut grammar = Grammar::default();
    let line = grammar.parse(&words).unwrap_or_else(|error| error.exit());
    let mut desk = Desk::new(&line.options);
    let succeeded = match line.command {
        Some(Command::Shell) => shell::run(desk, grammar, line.options.json).unwrap_or_else(complain),
        Some(Command::Serve(serve)) => table::serve(&serve, desk, line.options.json).unwrap_or_else(complain),
        None => table::serve(&Serve::default(), desk, line.options.json).unwrap_or_else(complain),
        _ => respond(line, &words, &mut desk),
    };
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Answers a line and prints the answer; whether all went well.
fn respond(line: Line, words: &[String], desk: &mut Desk) -> bool {
    let json = line.options.json;
    let answered = match &line.command {
        Some(Command::New { name, from }) => desk.start(name, from.as_deref()),
        Some(Command::Files(FileQuery::Completions { shell })) => completions(shell),
        Some(Command::Files(FileQuery::Man)) => man_page(),
        Some(Command::About) => Ok(about()),
        Some(Command::Odds(_)) => patience::watched(|door| answer(line, line_of(words), desk, door)),
        _ => answer(line, line_of(words), desk, &mut Terminal),
    };
    answered.and_then(|answer| print(&answer, json)).unwrap_or_else(complain)
}

fn about() -> Answer {
    let version = concat!("Astragal ", env!("CARGO_PKG_VERSION"));
    Answer::Said {
        text: [version, ""].into_iter().chain(include_str!("../NOTICE").lines()).map(str::to_owned).collect(),
    }
}

fn completions(shell: &str) -> Result<Answer> {
    let (shell, mut script) = (shell.to_lowercase().parse::<clap_complete::Shell>().map_err(Fault::new)?, Vec::new());
    clap_complete::generate(shell, &mut Grammar::default().command().clone(), "astragal", &mut script);
    Ok(Answer::File(Document::text(String::from_utf8_lossy(&script))))
}

/// One page, with a section for each command.
fn man_page() -> Result<Answer> {
    let (mut command, mut page) = (Grammar::default().command().clone(), Vec::new());
    clap_mangen::Man::new(command.clone().mut_subcommands(|sub| sub.hide(true)))
        .render(&mut page)
        .map_err(Fault::new)?;
    let mut page = String::from_utf8_lossy(&page).into_owned() + ".SH COMMANDS\n";
    for sub in command.get_subcommands_mut() {
        *sub = sub.clone().bin_name(format!("astragal {}", sub.get_name())).term_width(76).disable_help_flag(true);
        let help = sub.render_long_help().to_string().replace('\\', "\\e").replace('-', "\\-").replace('\n', "\n\\&");
        page += &format!(".SS {}\n.nf\n\\&{help}\n.fi\n", sub.get_name());
    }
    Ok(Answer::File(Document::text(page)))
}

fn print(answer: &Answer, json: bool) -> Result<bool> {
    let text = if json { serde_json::to_string_pretty(answer).map_err(Fault::new)? + "\n" } else { page::of(answer) };
    if let (Answer::File(Document::Text { remarks, .. }), false) = (answer, json) {
        // Standard output is the file itself, and with standard error gone there is nobody to tell.
        let _ = anstream::stderr().write_all(page::of(&Answer::Said { text: remarks.clone() }).as_bytes());
    }
    match anstream::stdout().write_all(text.as_bytes()) {
        // Whoever closed the pipe has read all that they wanted.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(Fault::new(error)),
        _ => {
            Ok(!matches!(answer, Answer::Rules(astragal_campaign::rulebook::Leaf::Tests(report)) if report.failed > 0))
        }
    }
}

fn complain(fault: Fault) -> bool {
    // With standard error gone there is nobody left to tell.
    let _ = anstream::stderr().write_all(page::complaint(&fault).as_bytes());
    false
}
