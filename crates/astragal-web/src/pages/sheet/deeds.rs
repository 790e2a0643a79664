//! What is done from a sheet: with a thing, with a spell, and to the sheet itself.

use astragal_campaign::Campaign;
use astragal_campaign::view::SheetView;
use astragal_campaign::world::World;
use astragal_rules::sheet::capitalised;
use astragal_rules::{Name, Result, Rules};
use axum::extract::State;
use maud::{Markup, html};

use super::Leaf;
use crate::form::{self, Form, hidden, needed, number, optional, select, suggested, text, words};
use crate::order::Order;
use crate::pages::parts::{self, folded};
use crate::table::Table;
use crate::trouble::Served;

fn others(who: Name, world: &World, rules: &Rules) -> Vec<Name> {
    parts::everyone(world, rules).into_iter().filter(|name| *name != who).collect()
}

/// Where things can be put: a place on them, someone else, or home.
fn places(who: Name, world: &World, rules: &Rules) -> Vec<Name> {
    rules.load.places.names().chain(others(who, world, rules)).chain([Name::new("home")]).collect()
}

pub fn forms(leaf: &Leaf, world: &World) -> Markup {
    html! { div.columns { @if leaf.pen.editing { (additions(leaf)) } @else { (errands(leaf, world)) } } }
}

fn errands(Leaf { view, rules, pen, .. }: &Leaf, world: &World) -> Markup {
    let (who, others) = (pen.who, others(view.name, world, rules));
    let items = rules.gear.items.iter().filter(|(_, item)| !item.fights.natural).map(|(name, _)| name);
    let carry = html! {
        (words(["carry", who])) (number("How many", "word", 1)) (suggested("What", "word", "items", items))
        (text(&format!("{} of each, if unlisted", capitalised(view.load.called.as_str())), "--enc", ""))
    };
    let stow = html! {
        (words(["stow", who])) (suggested("A thing, or an amount", "word", "own", view.gear.names()))
        (select("Where", "--in", places(view.name, world, rules)))
    };
    let stowed = view.load.places.rows().flat_map(|place| place.things.names()).chain(view.load.home.names());
    let fetch = html! {
        (words(["fetch", who])) (suggested("A thing, or an amount", "word", "stowed", stowed))
        (optional("From", "--from", "their own baggage", others.iter().map(|name| name.as_str()).chain(["home"])))
    };
    let learn = html! {
        (words(["learn", who])) (select("Spell", "word", rules.magic.spells.names())) (number("Points", "--points", 1))
        (form::switch("Privately, and not from a cult", "--privately"))
    };
    let improve =
        html! { (words(["improve", who])) (optional("Skill", "word", "all that are marked", view.skills.names())) };
    html! {
        div {
            (folded("Pick something up", Form::new("Carry", carry)))
            (folded("Stow or fetch", html! { (Form::new("Stow", stow)) (Form::new("Fetch", fetch)) }))
        }
        div {
            @if view.mount.is_some() {
                (folded("Dismount", Form::new("Dismount", words(["dismount", who]))))
            } @else if !others.is_empty() {
                (folded("Ride", Form::new("Mount", html! { (words(["ride", who])) (select("On", "word", &others)) })))
            }
            (folded("Roll for experience", Form::new("Roll", improve).rolls()))
        }
        @if !rules.magic.spells.is_empty() { (folded("Learn a spell", Form::new("Learn", learn))) }
    }
}

fn additions(Leaf { rules, pen, .. }: &Leaf) -> Markup {
    let row = |key: &str, fields: Markup| {
        Form::new("Add", html! { (hidden("who", pen.who)) (hidden("key", key)) (fields) })
            .action("/sheet/set")
            .preview(None)
    };
    let skill = html! {
        (suggested("Skill", "row", "skills", rules.characters.skills.names())) (needed("Score", "value", ""))
        label.switch { input type="checkbox" name="new" value="--new"; "It is new, however like another" }
    };
    let thing =
        html! { (suggested("Thing", "row", "items", rules.gear.items.names())) (needed("How many", "value", "")) };
    let spell = html! { (select("Spell", "row", rules.magic.spells.names())) (needed("Points", "value", "")) };
    let remove = html! {
        (words(["remove", pen.who])) (hidden("next", "/sheet")) p.hint { "Undo, on the screen, brings them back." }
    };
    html! {
        (folded("Add a skill", row("skills", skill))) (folded("Add gear", row("gear", thing)))
        @if !rules.magic.spells.is_empty() { (folded("Add a spell", row("spells", spell))) }
        (folded("Take out of the campaign", Form::new(format_args!("Remove {}", pen.who), remove).preview(None)))
    }
}

fn view_of(order: &Order, campaign: &Campaign) -> Result<(SheetView, World)> {
    let state = campaign.state()?;
    let id = state.world.find(order.field("who").unwrap_or_default())?;
    Ok((SheetView::new(id, &state, campaign.rules()), state.world))
}

/// What can be done with one of someone's things.
pub async fn thing(State(table): State<Table>, order: Order) -> Served {
    let draw = move |campaign: &Campaign| {
        let ((view, world), rules) = (view_of(&order, campaign)?, campaign.rules());
        let thing = view.gear.find("thing of theirs", order.field("what").unwrap_or_default())?;
        let (who, count, others) = (view.name.as_str(), view.gear[thing], others(view.name, &world, rules));
        let deed = |verb: &str, rest: Markup| {
            let many = html! { input type="number" name="word" min="1" max=(count) value=(count); };
            let fields = html! {
                (words([verb, who])) @if count > 1 { (form::field("How many", many)) } (words([thing])) (rest)
            };
            Form::new(capitalised(verb), fields).preview(None)
        };
        let is_armour = world.members[&world.find(who)?]
            .sheet
            .gear
            .iter()
            .any(|it| it.name == thing && rules.gear.item(it.kind()).armour.is_some());
        Ok(html! {
            h2 { (capitalised(thing.as_str())) }
            div.stack {
                @if is_armour {
                    @let is_packed = view.packed.contains(&thing);
                    @let (verb, label) = if is_packed { ("wear", "Put on") } else { ("doff", "Take off") };
                    (Form::new(label, words([verb, who, thing.as_str()])).preview(None))
                }
                (deed("stow", select("Where", "--in", places(view.name, &world, rules))))
                @if !others.is_empty() { (deed("give", select("To", "--to", &others))) }
                (deed("drop", html! {}))
            }
        })
    };
    table.read(draw).await
}

/// The fields of a casting that follow the spell's name.
pub fn casting(caster: &SheetView, world: &World, rules: &Rules) -> Markup {
    let shaped = caster.magic.spells.names().any(|spell| rules.magic.kind_of(spell).arts.is_some());
    let things = caster.gear.names().chain(caster.characteristics.names());
    let seldom = html! {
        (optional("On which thing", "--on", "–", things)) (text("Location", "--location", ""))
        (number("Boost", "--boost", 0))
        @if shaped { (number("Duration", "--duration", 0)) (number("Range", "--range", 0)) }
        (number("Modifier", "--modifier", 0))
    };
    html! {
        (optional("At", "word", "themselves", others(caster.name, world, rules)))
        (number("Points", "--points", ""))
        (form::more("More", seldom))
    }
}

pub async fn spell(State(table): State<Table>, order: Order) -> Served {
    let draw = move |campaign: &Campaign| {
        let (view, world) = view_of(&order, campaign)?;
        let spell = view.magic.spells.find("spell of theirs", order.field("what").unwrap_or_default())?.as_str();
        let fields = html! { (words(["cast", view.name.as_str(), spell])) (casting(&view, &world, campaign.rules())) };
        Ok(html! { h2 { (spell) } (Form::new("Cast", fields).rolls()) })
    };
    table.read(draw).await
}
