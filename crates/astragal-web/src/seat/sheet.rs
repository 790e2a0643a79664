//! A player's sheet, with all that they can do from it.

use astragal_campaign::view::{Kept, SeatView, Thing, Turn};
use astragal_rules::name::listed;
use astragal_rules::sheet::capitalised;
use astragal_rules::{Name, Status, Table};
use maud::{Markup, html};

use super::choice::{MOST, handling, marks, vessels};
use crate::body::diagram;
use crate::form::{button_to, field, hidden, id, optional, receipt};
use crate::layout::tabs;
use crate::screen::card::{burden, health};

pub fn heading(me: &SeatView, here: &str) -> Markup {
    let links = [("/seat", "Sheet"), ("/seat/market", "Market")].map(|(to, label)| (to.to_owned(), label, to == here));
    html! {
        header {
            div.row.spread { h1 { (me.name.as_str()) } @if me.market.is_some() || here != "/seat" { (tabs("Pages", links)) } }
            p.hint { (me.date) @if let Some(weather) = &me.weather { br; (weather) } }
        }
    }
}

pub fn sheet(me: &SeatView) -> Markup {
    html! {
        (vitals(me))
        @if let Some(turn) = &me.turn { (fight(me, turn)) }
        section.panel #skills {
            h2 { "Skills" }
            (rolling("check", me, html! {}, skills(me, &me.skills)))
            @if !me.untried.is_empty() {
                details.untried {
                    summary { "Other skills, at their base" }
                    (rolling("try", me, html! {}, skills(me, &me.untried)))
                }
            }
        }
        @if !me.spells.is_empty() { (magic(me)) }
        @if !me.care.is_empty() { (care(me)) }
        details.panel.folded #gear {
            summary { "Gear" }
            @if me.things.is_empty() { p.hint { "Nothing at all." } }
            ul.kit { @for it in &me.things { (thing(me, it)) } }
        }
        (scores(me))
        section.panel #story {
            h2 { "What has happened" }
            @if me.story.is_empty() { p.hint { "Nothing yet." } }
            @for (at, passage) in me.story.iter().enumerate() {
                @if at == 0 || me.story[at - 1].date != passage.date { h3.hint { (passage.date) } }
                (super::lines(&passage.text))
            }
        }
    }
}

fn skills(me: &SeatView, skills: &Table<i32>) -> Markup {
    let mut skills: Vec<_> = skills.iter().collect();
    skills.sort_by_key(|(skill, _)| skill.as_str());
    let tick = html! { " " span.ticked role="img" aria-label="marked for experience" { "✓" } };
    html! {
        @for (skill, chance) in skills {
            button name="check" value=(skill.as_str()) {
                span { (skill.as_str()) @if me.experience_checks.contains(&skill) { (tick) } } " " b { (chance) }
            }
        }
    }
}

fn vitals(me: &SeatView) -> Markup {
    html! {
        section.card.panel.(me.status.word()) aria-label="How you are" {
            div.vitals {
                (diagram(&me.locations))
                div.facts {
                    (health(me.hp, me.max_hp))
                    p { "Fatigue: " (me.fatigue) }
                    (burden(&me.load))
                    @for (name, pool) in me.attributes.iter().filter(|(_, pool)| pool.now != pool.most) {
                        p { (title(name)) " " (pool.now) " / " (pool.most) }
                    }
                    p { "Purse: " (me.money) }
                }
            }
            div.tags {
                @if me.status != Status::Up { span.tag.bad { (me.status.word()) @if let Some(why) = &me.why { ": " (why) } } }
                @for condition in me.conditions.iter().filter(|it| Some(*it) != me.why.as_ref()) { span.tag.warn { (condition) } }
            }
        }
    }
}

fn title(name: Name) -> String {
    capitalised(&name.as_str().replace('_', " "))
}

/// Buttons that each do something, with the player's own die if they have typed one.
fn rolling(what: &str, me: &SeatView, fields: Markup, buttons: Markup) -> Markup {
    // A field with a new id is drawn afresh, so a total is not used twice.
    let id = format!("{what}-{}", me.story.first().map_or(0, |passage| passage.entry));
    html! {
        form hx-post="/seat/act" hx-target="#notice" hx-sync="drop" autocomplete="off" {
            // Enter in the field would otherwise press the first button.
            button disabled hidden {}
            (fields)
            label.row.hint { "Your own d100, if you rolled one" input.total name="total" inputmode="numeric" id=(id); }
            div.rolls { (buttons) }
            (receipt("notice"))
        }
    }
}

fn fight(me: &SeatView, turn: &Turn) -> Markup {
    let is_mine = turn.next == Some(me.name);
    let weapon =
        html! { @if turn.weapons.len() > 1 { div.fields { (optional("With", "with", "as usual", &turn.weapons)) } } };
    html! {
        section.panel.owed[is_mine] #turn {
            @if is_mine {
                h2 { "Your turn" }
                (rolling("blow", me, weapon, html! {
                    @for foe in &turn.targets { button.primary name="attack" value=(foe.as_str()) { "Attack " (foe.as_str()) } }
                    @for foe in &turn.charges { button.primary name="charge" value=(foe.as_str()) { "Charge " (foe.as_str()) } }
                    @for act in &turn.acts { button name="act" value=(act) { (capitalised(act)) } }
                }))
            } @else {
                h2 { "In a fight" }
                p { @if let Some(next) = turn.next { (next.as_str()) " acts next." } @else { "Wait for the game master." } }
            }
            @if me.status == Status::Up { div.tags { @for state in &turn.state { span.tag.warn { (state) } } } }
            @if let Some(latest) = me.story.first() { div.hint { (super::lines(&latest.text)) } }
        }
    }
}

fn magic(me: &SeatView) -> Markup {
    let most = me.spells.rows().map(|spell| spell.points).max().unwrap_or_default();
    let fields = html! {
        div.fields {
            (optional("At", "at", "yourself", marks(me)))
            (optional("On", "on", "–", vessels(me)))
            @if most > 1 { (field("Points", html! { input type="number" name="points" min="1" max=(most) placeholder="as usual"; })) }
            (field("Extra magic points", html! { input type="number" name="boost" min="1" max=(MOST) placeholder="none"; }))
        }
    };
    html! {
        details.panel.folded #magic {
            summary { "Spells" }
            (rolling("cast", me, fields, html! {
                @for (name, spell) in me.spells.iter() {
                    button name="cast" value=(name.as_str()) disabled[!me.is_free() || spell.left == 0] {
                        span { (name.as_str()) @if spell.points > 1 { " " (spell.left) } } " " b { (spell.chance) }
                    }
                }
            }))
        }
    }
}

fn care(me: &SeatView) -> Markup {
    let chances = html! { p { (listed(me.care.iter().map(|(skill, chance)| format!("{skill} {chance}%")))) } };
    html! {
        details.panel.folded #care {
            summary { "Give first aid" }
            (rolling("aid", me, chances, html! {
                button name="aid" value=(me.name.as_str()) disabled[!me.is_free()] { "To yourself" }
                @for name in &me.companions { button name="aid" value=(name.as_str()) disabled[!me.is_free()] { "To " (name.as_str()) } }
            }))
        }
    }
}

fn thing(me: &SeatView, thing: &Thing) -> Markup {
    let name = thing.name.as_str();
    let deed = |verb, label| button_to("/seat/act", html! { (label) span.unseen { " " (name) } }, hidden(verb, name));
    let kept = match thing.kept {
        Kept::Stowed => "stowed",
        Kept::Worn => "worn",
        Kept::Wielded => "wielded",
        Kept::Carried | Kept::Doffed | Kept::Sheathed => "",
    };
    html! {
        li id={ "thing-" (id(name)) } {
            span {
                (capitalised(&thing.in_words))
                @for weapon in me.weapons.iter().filter(|it| it.name == thing.name) { " " span.hint { (weapon.damage.to_string()) } }
                @if !kept.is_empty() { " " span.tag { (kept) } }
            }
            @if me.is_free() {
                @if let Some((verb, label)) = handling(thing, me) { (deed(verb, label)) }
                (deed("drop", if thing.count > 1 { "Drop one" } else { "Drop" }))
            }
        }
    }
}

fn scores(me: &SeatView) -> Markup {
    html! {
        section.panel aria-label="Scores" {
            dl.scores { @for (name, score) in me.characteristics.iter() { div { dt { (name.as_str()) } dd { (score) } } } }
            dl.listing {
                dt { "Weapons" } dd { (listed(me.weapons.iter().map(|it| format!("{} {}", it.name, it.damage)))) }
                dt { "Damage bonus" } dd { (me.damage_bonus) }
                @for (name, pool) in me.attributes.iter() { dt { (title(name)) } dd { (pool.most) } }
                @for (label, words) in &me.holdings { dt { (label) } dd { (words) } }
            }
        }
    }
}
