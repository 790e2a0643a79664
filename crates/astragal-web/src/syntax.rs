//! Messages for someone who knows no command syntax. The campaign names its cures as commands and flags, and a page
//! shows each as the form or the field that does the same.

use std::sync::LazyLock;

use astragal_campaign::grammar::line_of;
use astragal_rules::sheet::capitalised;
use clap::Arg;
use maud::{Markup, html};
use regex::{Captures, Regex};

use crate::arguments::label;
use crate::layout::url;
use crate::order::{GRAMMAR, Order};
use crate::screen::has_form;

static SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = [
        r"`(?<line>[^`\n]+)`",
        // With whatever stands for its value, and the grammar's own quotes.
        r"'?\B--(?<flag>[a-z][a-z-]*)(?: <[A-Z_=]+>(?:\.\.\.)?| [A-Z]{3,}\b)?'?",
        r"'?[<\[](?<argument>[A-Z_]{2,})[>\]](?:\.\.\.)?'?",
        r"\b(?<key>name)=NAME\b",
    ];
    Regex::new(&kinds.join("|")).expect("the pattern is sound")
});

/// The grammar's own ways of putting things, and a page's.
const PHRASES: [(&str, &str); 2] =
    [("the following required arguments were not provided:;", "fill in"), ("the argument ", "")];

/// How a line begins, and the name and the path of what does it on a page of its own.
const PAGES: [(&str, &str, &str); 16] = [
    ("fight --auto", "Play it out", "/fight"),
    ("fight", "Start the fight", "/fight"),
    ("peace", "End the fight", "/fight"),
    ("round", "Next round", "/fight"),
    ("act", "their turn", "/fight"),
    ("call", "Bring on", "/foes"),
    ("add", "Foes", "/foes"),
    ("create", "New character", "/create"),
    ("show", "Sheets", "/sheet"),
    ("market", "Market", "/market"),
    ("import", "Your own prices", "/market?tab=list"),
    ("rules", "House rules", "/lab?tab=rules"),
    ("odds", "Laboratory", "/lab"),
    ("log", "Journal", "/journal"),
    ("undo", "Undo", "/"),
    ("amend", "Amend", "/"),
];

/// Words for some syntax, and where they lead.
struct Term(String, Option<String>);

/// A message to the game master, who has sent `form`. One who typed a line is answered in kind.
pub fn linked(text: &str, form: &Order) -> Markup {
    if form.field("line").is_some() {
        return html! { (text) };
    }
    let words = form.words().unwrap_or_default();
    rewritten(
        text,
        &words,
        |Term(name, to)| html! { @if let Some(to) = to { a href=(to) { (name) } } @else { (name) } },
    )
}

/// A message to a player, who cannot go where the links lead.
pub fn unlinked(text: &str) -> Markup {
    rewritten(text, &[], |Term(name, _)| html! { (name) })
}

/// A message up to the first cure that takes a command or a flag.
pub fn cause(text: &str) -> &str {
    let before = SYNTAX.find(text).map(|found| &text[..found.start()]);
    before.map_or(text, |before| before.rfind([';', '(']).map_or(before, |end| &before[..end]).trim_end())
}

fn rewritten(text: &str, form: &[String], show: impl Fn(Term) -> Markup) -> Markup {
    let text = text.split("; tip: to pass").next().unwrap_or(text);
    let text = match PHRASES.iter().find_map(|(theirs, ours)| Some((ours, text.strip_prefix(theirs)?))) {
        Some((ours, rest)) => format!("{ours}{rest}"),
        None => text.to_owned(),
    };
    let mut done = 0;
    html! {
        @for found in SYNTAX.captures_iter(&text) {
            @let whole = found.get(0).expect("a match has a whole");
            (text[std::mem::replace(&mut done, whole.end())..whole.start()])
            @match (term(&found, form), found.name("line")) {
                (Some(term), _) => (show(term)),
                (None, Some(code)) => code { (code.as_str()) },
                (None, None) => (whole.as_str()),
            }
        }
        (text[done..])
    }
}

fn term(found: &Captures, form: &[String]) -> Option<Term> {
    let part = |name| found.name(name).map(|part| part.as_str());
    if let Some(line) = part("line") {
        return command(line);
    }
    let id = part("argument").or(part("key")).map(str::to_lowercase);
    let is_meant = |arg: &&Arg| match part("flag") {
        Some(flag) => arg.get_long_and_visible_aliases().is_some_and(|longs| longs.contains(&flag)),
        None => Some(arg.get_id().as_str()) == id.as_deref(),
    };
    let own = form.first().and_then(|name| GRAMMAR.find_subcommand(name));
    match own.and_then(|own| own.get_arguments().chain(GRAMMAR.get_arguments()).find(is_meant)) {
        // The form that was sent may not have that field, and the screen's has them all.
        Some(arg) => {
            let whole = arg.get_long().filter(|_| own.is_some_and(has_form)).map(|flag| filled(form, flag));
            Some(Term(format!("“{}”", label(arg)), whole))
        }
        None => arguments(&GRAMMAR).into_iter().find(is_meant).map(|arg| Term(format!("“{}”", label(arg)), None)),
    }
}

fn arguments(command: &clap::Command) -> Vec<&Arg> {
    command.get_arguments().chain(command.get_subcommands().flat_map(arguments)).collect()
}

fn command(line: &str) -> Option<Term> {
    if let Some(number) = line.strip_prefix("log ").filter(|number| number.parse::<u32>().is_ok()) {
        return Some(Term(format!("Entry {number}"), Some(url("/journal", &[("entry", number)]))));
    }
    let begins = |start: &str| line.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    if let Some((_, name, path)) = PAGES.iter().find(|(start, ..)| begins(start)) {
        return Some(Term((*name).to_owned(), Some((*path).to_owned())));
    }
    let words = astragal_campaign::grammar::words(line).ok()?;
    GRAMMAR.find_subcommand(words.first()?).filter(|it| has_form(it))?;
    // What stands for any value, as WHO does, is left for the game master to fill in, with all after it.
    let given: Vec<_> = words.into_iter().take_while(|word| !["WHO", "NAME"].contains(&word.as_str())).collect();
    let said: Vec<_> = given.iter().map(String::as_str).take_while(|word| !word.starts_with("--")).collect();
    Some(Term(capitalised(&said.join(" ")), Some(filled(&given, ""))))
}

/// The screen's form for some words, with the field of a flag unfolded.
fn filled(words: &[String], flag: &str) -> String {
    url("/", &[("fill", &line_of(words)), ("with", flag)]) + "#do"
}
