//! What the laboratory can be asked about, and what can be varied in each question.

use astragal_campaign::world::World;
use astragal_rules::Rules;
use maud::{Markup, html};

use crate::form::{self, field, hidden, needed, number, optional, select, suggested, text, ticks, words};
use crate::layout::url;
use crate::order::Order;
use crate::pages::fight;
use crate::pages::parts::{self};

const SUBJECTS: [(&str, &str); 7] = [
    ("fight", "A fight"),
    ("check", "A skill roll"),
    ("travel", "A journey"),
    ("wait", "Time passing"),
    ("fall", "A fall"),
    ("poison", "A poison"),
    ("line", "Any command"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Odds,
    Sweep,
    Compare,
}

impl Purpose {
    pub fn word(self) -> &'static str {
        ["odds", "sweep", "compare"][self as usize]
    }

    pub fn of(order: &Order) -> Self {
        [Self::Sweep, Self::Compare]
            .into_iter()
            .find(|it| order.field("purpose") == Some(it.word()))
            .unwrap_or(Self::Odds)
    }
}

/// The choice of a subject, and the fields of the one that is likeliest to be wanted.
pub fn picker(purpose: Purpose, world: &World, rules: &Rules) -> Markup {
    let has_foes = world.on_stage().any(|id| world.members[&id].sheet.npc);
    let first = if has_foes { "fight" } else { "travel" };
    let menu = html! {
        select name="about" hx-get=(url("/lab/question", &[("purpose", purpose.word())])) hx-target="#question" {
            @for (subject, label) in SUBJECTS { option value=(subject) selected[subject == first] { (label) } }
        }
    };
    html! {
        @if world.members.is_empty() { (parts::nobody()) }
        div.fields { (field("About", menu)) }
        div.fields #question { (fields(first, purpose, world, rules)) }
    }
}

pub fn fields(subject: &str, purpose: Purpose, world: &World, rules: &Rules) -> Markup {
    let who = || html! { (words([subject])) (select("Who", "word", parts::everyone(world, rules))) };
    let without = html! {
        div.wide { (ticks("Without", "--without,", ["water", "food", "sleep", "shelter"].map(|it| (it, false)))) }
    };
    let filled = |label, value| field(label, html! { input name="word" value=(value) required; });
    let own = world
        .members
        .values()
        .flat_map(|it| it.sheet.skills.names())
        .filter(|it| rules.characters.skills.get(*it).is_none());
    // Each with the arguments that can be varied.
    let (fields, arguments): (_, &[_]) = match subject {
        "fight" => (fight::sides(world, rules), &[("range", "How far apart")]),
        "check" => (
            html! {
                (who()) (suggested("Skill", "word", "skills", rules.characters.skills.names().chain(own)))
                (optional("Difficulty", "--grade", "as usual", rules.checks.grades.names()))
                (number("Modifier", "--modifier", 0))
            },
            &[("modifier", "The modifier")],
        ),
        "travel" => (
            html! {
                (words([subject])) (filled("How far", "30km"))
                (select("Terrain", "--terrain", rules.travel.terrains.names())) (without)
            },
            &[("distance", "The distance"), ("terrain", "The terrain")],
        ),
        "wait" => (html! { (words([subject])) (filled("How long", "3 days")) (without) }, &[("span", "How long")]),
        "fall" => (html! { (who()) (filled("How far", "6m")) }, &[("height", "The height")]),
        "poison" => (
            html! {
                (who()) (select("Poison", "word", rules.hazards.poison.kinds.names())) (number("Potency", "--pot", ""))
            },
            &[("pot", "The potency")],
        ),
        _ => (html! { div.wide { (needed("Command", "line", "rest 3w")) } }, &[]),
    };
    let supposes_peace = world.fight.is_some() && !["check", "line"].contains(&subject);
    let peace = html! {
        @if supposes_peace { (hidden("--first", "peace")) p.hint { "As if the fight that is on had ended." } }
    };
    html! { (fields) (peace) @if purpose == Purpose::Sweep { (varying(subject, arguments, world, rules)) } }
}

fn varying(subject: &str, arguments: &[(&str, &str)], world: &World, rules: &Rules) -> Markup {
    let sheets = || world.on_stage().map(|id| &world.members[&id].sheet);
    // Foes who differ only in their number are of one kind.
    let stem = |name: &'static str| name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end();
    let mut kinds: Vec<_> =
        sheets().filter(|sheet| sheet.npc && subject == "fight").map(|it| stem(it.name.as_str())).collect();
    kinds.dedup();
    let menu = html! {
        select name="vary" {
            @for kind in kinds { option value=(kind) { "How many: " (kind) } }
            @for (name, label) in arguments { option value=(name) { (label) } }
            @for sheet in sheets() {
                optgroup label=(sheet.name.as_str()) {
                    @for score in rules.characters.characteristics.names().chain(sheet.skills.names()) {
                        option value={ (sheet.name.as_str()) "." (score.as_str()) } {
                            (sheet.name.as_str()) "’s " (score.as_str())
                        }
                    }
                }
            }
        }
    };
    let example = match subject {
        "travel" => "10 to 50km",
        "wait" => "1 to 7d",
        "fall" => "2 to 12m",
        _ => "1 to 6",
    };
    html! {
        div.wide.fields {
            (field("Vary", menu))
            (field("Over a range or a list", html! { input name="values" value=(example) required; }))
            (form::more("Vary a value of the rules", text(
                "Its key, in place of the choice above", "key", "as the house rules look it up"
            )))
        }
    }
}
