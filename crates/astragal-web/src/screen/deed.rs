//! The panel for doing things: which action is chosen, and its form.

use astragal_campaign::Campaign;
use astragal_campaign::grammar::{self, Deed as Playable};
use astragal_campaign::view::{Overview, Vocabulary};
use astragal_rules::sheet::capitalised;
use astragal_rules::{Result, ensure, fault};
use clap::{ArgMatches, Subcommand};
use maud::{Markup, html};

use crate::arguments::Arguments;
use crate::form::{self, Form};
use crate::layout::url;
use crate::order::{GRAMMAR, Order};

/// A command, its name on the screen, and the flags that are not folded away.
type Listed = (&'static str, &'static str, &'static str);

/// The actions of an ordinary evening.
const TABS: [(&str, &[Listed]); 6] = [
    ("Travel", &[("travel", "Travel", "terrain who without push")]),
    (
        "Time",
        &[
            ("rest", "Rest", "who rough"),
            ("wait", "Wait", "who without exposure"),
            ("sleep", "Sleep", "who rough"),
            ("toil", "Toil", "who"),
            ("assign", "Assign", ""),
            ("remind", "Remind", "in at"),
            ("adjourn", "Adjourn", ""),
        ],
    ),
    (
        "Checks",
        &[
            ("check", "Check", "modifier grade secret"),
            ("oppose", "Oppose", "secret"),
            ("resist", "Resist", "secret"),
            ("roll", "Roll dice", ""),
        ],
    ),
    (
        "Hazards",
        &[
            ("wound", "Wound", "location"),
            ("fall", "Fall", "skill soft"),
            ("poison", "Poison", "pot onset"),
            ("infect", "Infect", ""),
            ("asphyxiate", "Asphyxiate", "rounds"),
            ("burn", "Burn", "rounds"),
            ("acid", "Acid", "immersed"),
            ("tire", "Tire", "cause"),
            ("effect", "Effect", "for"),
        ],
    ),
    (
        "Care",
        &[
            ("aid", "First aid", "location"),
            ("heal", "Heal", "location by"),
            ("tend", "Tend", ""),
            ("antidote", "Antidote", ""),
            ("treat", "Treat", ""),
            ("cure", "Cure", ""),
        ],
    ),
    ("Loot", &[("split", "Split", "among"), ("earn", "Earn", "for"), ("pay", "Pay", "to"), ("give", "Give", "to")]),
];

/// These have pages of their own, or need a file.
const ELSEWHERE: [&str; 4] = ["add", "create", "fight", "run"];

pub struct Deed {
    /// Its command, unless it can only be written as a line.
    command: Option<&'static clap::Command>,
    /// The line that it starts filled in with, and as the grammar reads that.
    line: String,
    values: Option<ArgMatches>,
    /// A flag that is not to be folded away.
    with: String,
    /// The number of the entry that it amends.
    amends: Option<i64>,
}

pub fn has_form(command: &clap::Command) -> bool {
    Playable::has_subcommand(command.get_name()) && !ELSEWHERE.contains(&command.get_name())
}

impl Deed {
    pub fn asked(order: &Order, campaign: &Campaign) -> Result<Self> {
        let amended = order.field("amend").map(|number| {
            let entry = campaign.journal(number.parse().ok(), 1)?.pop().filter(|it| it.number.to_string() == number);
            entry.ok_or_else(|| fault!("the journal has no entry {number}"))
        });
        let (amends, line) = amended.transpose()?.map(|entry| (entry.number, entry.line)).unzip();
        let line = line.unwrap_or_else(|| order.field("fill").or(order.field("do")).unwrap_or(TABS[0].1[0].0).into());
        let words = std::iter::once(String::new()).chain(grammar::words(&line)?);
        let read = GRAMMAR.clone().ignore_errors(true).try_get_matches_from(words);
        let (name, values) = read.ok().and_then(|mut line| line.remove_subcommand()).unzip();
        let command = name.and_then(|name| GRAMMAR.find_subcommand(name)).filter(|it| has_form(it));
        ensure!(command.is_some() || amends.is_some(), "there is no form for \"{line}\"");
        Ok(Self { command, line, values, with: order.field("with").unwrap_or_default().to_owned(), amends })
    }

    fn name(&self) -> &'static str {
        self.command.map_or("", clap::Command::get_name)
    }

    pub fn url(&self) -> String {
        match self.amends {
            Some(number) => format!("/?amend={number}"),
            None => url("/", &[("fill", &self.line), ("with", &self.with)]),
        }
    }

    pub fn panel(&self, campaign: &Campaign, now: &Overview) -> Result<Markup> {
        let name = self.name();
        let tab = TABS.iter().find(|(_, deeds)| deeds.iter().any(|deed| deed.0 == name));
        let listed = tab.and_then(|(_, deeds)| deeds.iter().find(|deed| deed.0 == name));
        let vocabulary = Vocabulary::new(campaign)?;
        let shown = format!("{} {}", listed.map_or("", |deed| deed.2), self.with);
        let fields = self.command.map(|command| Arguments {
            command,
            shown: &shown,
            values: self.values.as_ref(),
            cast: &now.characters,
            vocabulary: &vocabulary,
        });
        Ok(html! {
            section #do.panel aria-label="Do something" {
                @if let Some(number) = self.amends {
                    div.row.spread { h2 { "Amend entry " (number) } a href="/" { "Cancel" } }
                    p.hint { "Later entries are played again with the dice that they had." }
                    div id={ "amend-" (number) } {
                        (Form::new("Amend", html! {
                            (form::words(["amend".to_owned(), number.to_string()])) (form::hidden("next", "/"))
                            @if let Some(fields) = fields { (fields) } @else { (form::field("Action", html! { input name="line" value=(self.line); })) }
                        }).preview(None))
                    }
                } @else if let Some(fields) = fields {
                    nav.tabs aria-label="Kinds of action" {
                        @for (title, deeds) in TABS { (link(title, deeds[0].0, tab.is_some_and(|tab| tab.0 == title))) }
                        (every_action(tab.is_none().then_some(name)))
                    }
                    @if let Some((_, deeds)) = tab.filter(|(_, deeds)| deeds.len() > 1) {
                        nav.pills aria-label="Actions" { @for (deed, title, _) in *deeds { (link(title, deed, *deed == name)) } }
                    } @else if tab.is_none() {
                        p.hint { (about(fields.command)) "." }
                    }
                    div id={ "do-" (name) } { (Form::new(listed.map_or(capitalised(name), |deed| deed.1.to_owned()), html! { (fields) }).rolls()) }
                }
            }
        })
    }
}

fn link(title: &str, deed: &str, is_current: bool) -> Markup {
    let url = url("/", &[("do", deed)]);
    html! {
        a href=(url) aria-current=[is_current.then_some("true")] hx-get=(url) hx-select="#screen" hx-target="#screen"
            hx-swap="outerMorph" hx-sync="#screen:replace" { (title) }
    }
}

/// Its line of help, without the example.
fn about(command: &clap::Command) -> String {
    let about = command.get_about().map(ToString::to_string).unwrap_or_default();
    about.split(&format!(": {}", command.get_name())).next().unwrap_or_default().replace('`', "")
}

fn every_action(chosen: Option<&str>) -> Markup {
    let mut commands: Vec<_> = GRAMMAR.get_subcommands().filter(|it| has_form(it)).collect();
    commands.sort_by_key(|command| command.get_name());
    html! {
        select id={ "every-" (chosen.unwrap_or_default()) } name="do" aria-label="Any other action" hx-get="/" hx-select="#screen"
            hx-target="#screen" hx-swap="outerMorph" hx-sync="#screen:replace" {
            option value="" { "Anything else…" }
            @for command in commands {
                @let name = command.get_name();
                option value=(name) selected[chosen == Some(name)] { (capitalised(name)) " – " (about(command)) }
            }
        }
    }
}
