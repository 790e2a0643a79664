//! The fields of an action's form, drawn from the grammar's own arguments and help.

use astragal_campaign::view::{SheetView, Vocabulary};
use astragal_rules::sheet::capitalised;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command};
use maud::{Markup, Render, html};

use crate::form;
use crate::order::GRAMMAR;
use crate::syntax::unlinked;

/// The options of every command that have a place in a form.
const GENERAL: [&str; 4] = ["dice", "note", "no_stop", "secret"];
/// Arguments that name one character.
const PEOPLE: [&str; 12] =
    ["healer", "patient", "foe", "target", "side", "to", "mount", "caster", "spirit", "host", "first", "second"];
/// Arguments for which the rules list every value, so that nothing else need be typed.
const CLOSED: [&str; 10] =
    ["terrain", "exposure", "degree", "cause", "grade", "foe_grade", "medium", "poison", "disease", "fire"];
/// With more characters than this, they are typed and not ticked.
const MOST_TICKS: usize = 14;

/// The label of each argument whose own name would not do, and a value to show as an example.
const WORDING: [(&str, &str, &str); 21] = [
    ("distance", "How far", "12km"),
    ("span", "How long", "8h, 3d, 2w"),
    ("lasting", "For how long", "3round, 2h"),
    ("after", "In", "5h"),
    ("foe", "Against", ""),
    ("height", "Height", "7m"),
    ("damage", "Damage, after armour", "5, 1d6"),
    ("against", "Opposing", ""),
    ("pot", "Potency", ""),
    ("medium", "In", ""),
    ("expression", "Dice", "3d6"),
    ("effect", "Effect", "skills -20"),
    ("dice", "Totals already rolled", "30,71"),
    ("no_stop", "Don't stop early", ""),
    ("count", "How many", ""),
    ("coin", "The coin of a bare number", ""),
    ("column", "Column of prices", ""),
    ("rename", "What missing names become", ""),
    ("waive", "Allow it", ""),
    ("off", "Spend none, unless told to", ""),
    ("push", "Push on through the night", ""),
];

pub struct Arguments<'a> {
    pub command: &'a Command,
    /// The flags that are not folded away, with spaces between them.
    pub shown: &'a str,
    /// What it starts filled in with.
    pub values: Option<&'a ArgMatches>,
    pub cast: &'a [SheetView],
    pub vocabulary: &'a Vocabulary,
}

impl Render for Arguments<'_> {
    fn render(&self) -> Markup {
        let general = GRAMMAR.get_arguments().filter(|arg| GENERAL.contains(&arg.get_id().as_str()));
        let all =
            self.command.get_arguments().chain(general).filter(|arg| !arg.is_hide_set() || !self.given(arg).is_empty());
        let is_shown = |arg: &&Arg| {
            arg.is_required_set()
                || !self.given(arg).is_empty()
                || arg.get_long().is_none_or(|long| self.shown.split(' ').any(|shown| shown == long))
        };
        let (mut shown, folded): (Vec<_>, Vec<_>) = all.partition(is_shown);
        shown.sort_by_key(|arg| (!arg.is_positional(), is_switch(arg)));
        html! {
            (form::words([self.command.get_name()]))
            @for arg in shown { (self.control(arg)) }
            details.more {
                summary.hint { "More choices" }
                div.choices { @for arg in folded { div { (self.control(arg)) p.hint { (unlinked(&help(arg))) } } } }
            }
        }
    }
}

fn is_switch(arg: &Arg) -> bool {
    matches!(arg.get_action(), ArgAction::SetTrue)
}

fn wording(arg: &Arg) -> Option<&'static (&'static str, &'static str, &'static str)> {
    WORDING.iter().find(|(id, ..)| arg.get_id() == id)
}

/// What its field is called.
pub fn label(arg: &Arg) -> String {
    let plain = || capitalised(&arg.get_long().unwrap_or(arg.get_id().as_str()).replace(['_', '-'], " "));
    wording(arg).map_or_else(plain, |(_, label, _)| (*label).to_owned())
}

fn help(arg: &Arg) -> String {
    arg.get_help().map(ToString::to_string).unwrap_or_default()
}

impl Arguments<'_> {
    fn given(&self, arg: &Arg) -> Vec<String> {
        let id = arg.get_id().as_str();
        let typed = self
            .values
            .filter(|it| it.ids().any(|known| known == id) && it.value_source(id) == Some(ValueSource::CommandLine));
        typed.and_then(|it| it.get_raw(id)).into_iter().flatten().map(|it| it.to_string_lossy().into_owned()).collect()
    }

    /// What the rules and the campaign offer for it.
    fn offers(&self, arg: &Arg) -> Vec<String> {
        let (command, id) = (self.command.get_name(), arg.get_id().as_str());
        let is_second = self.command.get_positionals().nth(1).is_some_and(|second| second == arg);
        let offered = match arg.get_long() {
            // In other commands these flags take a span or a weapon.
            Some("in") if id != "medium" => None,
            Some("with") if command != "wound" => None,
            Some(long) => self.vocabulary.following(&format!("--{long}")),
            None if is_second || (command, id) == ("oppose", "against") => self.vocabulary.following(command),
            None => None,
        };
        let fixed = || arg.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
        let mut seen = std::collections::HashSet::new();
        offered.unwrap_or_else(fixed).into_iter().filter(|value| seen.insert(value.clone())).collect()
    }

    fn control(&self, arg: &Arg) -> Markup {
        let (id, given, help) = (arg.get_id().as_str(), self.given(arg), help(arg));
        let name = arg.get_long().map_or("word".to_owned(), |long| format!("--{long}"));
        let (label, example) = (label(arg), wording(arg).map_or("", |(.., example)| example));
        if is_switch(arg) {
            return html! {
                label.switch title=(help) { input type="checkbox" name="word" value=(name) checked[!given.is_empty()]; (label) }
            };
        }

        let value = given.join(if arg.get_value_delimiter().is_some() { "," } else { " " });
        let is_many = id == "who" || arg.get_value_names().is_some_and(|names| names[0] == "WHO");
        let is_people = is_many || PEOPLE.contains(&id);
        let mut offers = self.offers(arg);
        if is_people {
            let (others, party): (Vec<_>, Vec<_>) = self.cast.iter().partition(|sheet| sheet.npc);
            offers = party.into_iter().chain(others).map(|sheet| sheet.name.to_string()).collect();
        }
        let chosen = |offer: &str| value.split(',').any(|part| part.eq_ignore_ascii_case(offer));
        // An amended line may have a name in short, or a pattern, which no list has.
        let is_listed =
            value.is_empty() || value.split(',').all(|part| offers.iter().any(|it| it.eq_ignore_ascii_case(part)));
        let is_closed = is_listed && (is_people || CLOSED.contains(&id) || !arg.get_possible_values().is_empty());

        if is_closed && offers.len() <= MOST_TICKS && (is_many || arg.get_value_delimiter().is_some()) {
            let label = if id == "who" && !arg.is_positional() { "Who, if not the whole party" } else { &label };
            let name = format!("{},", if arg.is_positional() { id } else { &name });
            let is_only = offers.len() == 1 && arg.is_required_set();
            html! {
                @if arg.is_required_set() { (form::hidden("needs", &name)) }
                (form::ticks(label, &name, offers.iter().map(|offer| (offer, is_only || chosen(offer)))))
            }
        } else if is_closed && offers.is_empty() && !arg.is_required_set() {
            html! {}
        } else if is_closed && !is_many {
            form::field(
                &label,
                html! {
                    select name=(name) title=(help) {
                        @if !arg.is_required_set() { option value="" { "–" } }
                        @for offer in &offers { option value=(offer) selected[chosen(offer)] { (offer) } }
                    }
                },
            )
        } else {
            let list = (!offers.is_empty()).then(|| format!("offers-{id}"));
            let default = arg.get_default_values().first().map(|value| value.to_string_lossy());
            form::field(
                &label,
                html! {
                    input name=(name) value=(value) placeholder=(default.as_deref().unwrap_or(if list.is_some() && example.is_empty() { "pick or type" } else { example })) title=(help) list=[&list]
                        required[arg.is_required_set()] autocapitalize="off" spellcheck="false";
                    @if let Some(list) = &list { datalist id=(list) { @for offer in &offers { option value=(offer) {} } } }
                },
            )
        }
    }
}
