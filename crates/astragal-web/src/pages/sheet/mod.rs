//! A character's sheet: to read, roll from, ask about, write on and print.

mod deeds;
mod leaf;
mod pen;
mod reasons;

use astragal_campaign::export::Document;
use astragal_campaign::view::SheetView;
use astragal_campaign::world::World;
use astragal_campaign::{Answer, Campaign};
use astragal_rules::name::listed;
use astragal_rules::{Name, fault};
use axum::extract::State;
use axum::response::Response;
use maud::{Markup, html};

pub use self::deeds::{casting, spell, thing};
use self::leaf::Leaf;
use self::pen::Pen;
pub use self::pen::set;
pub use self::reasons::why;
use super::parts::{self, Roller, facts, or_blank};
use crate::answers::download;
use crate::layout::{self, live, url};
use crate::order::Order;
use crate::table::Table;
use crate::trouble::Served;

pub async fn page(State(table): State<Table>, order: Order) -> Served {
    let draw = move |campaign: &Campaign| {
        let (state, rules) = (campaign.state()?, campaign.rules());
        let (world, roller) = (&state.world, Roller::of(&order));
        let first =
            parts::everyone(world, rules).into_iter().chain(world.members.values().map(|it| it.sheet.name)).next();
        let Some(who) = order.field("who").or(first.map(Name::as_str)) else {
            return Ok(layout::page("Sheets", "/sheet", live("sheets", "/sheet", parts::nobody())));
        };
        let ids = world.find_all(who)?;
        let editing = order.field("edit").is_some() && ids.len() == 1;
        let (reading, writing) = ([("who", who)], [("who", who), ("edit", "yes")]);
        let leaves: Vec<_> = ids.iter().map(|id| Leaf::new(*id, &state, rules, roller, editing)).collect();
        let content = html! {
            (roster(world, who, roller))
            div.row.spread.tools {
                @if editing {
                    p.hint { "Each value is saved as you leave it. An empty one goes back to what the rules give." }
                    a.button.primary href=(roller.url("/sheet", &reading)) { "Done" }
                } @else {
                    p.hint { "Tap a skill to roll it, and a number to see why. Print from the browser's menu." }
                    div.row {
                        (roller.choice("/sheet", &reading))
                        @if ids.len() == 1 { a.button href=(roller.url("/sheet", &writing)) { "Edit" } }
                    }
                }
            }
            @for leaf in &leaves { (leaf) }
            @if let [leaf] = &leaves[..] { (deeds::forms(leaf, world)) }
            p.row {
                @let whole = if ids.len() == 1 { ("toml", "a character file") } else { ("csv", "a roster") };
                @for (form, what) in [("block", "a stat block"), whole] {
                    a.button href=(url("/sheet/file", &[("who", who), ("as", form)])) { "Save as " (what) }
                }
            }
        };
        let here = roller.url("/sheet", if editing { &writing } else { &reading });
        Ok(layout::page(who, "/sheet", live("sheets", &here, content)))
    };
    table.read(draw).await
}

/// Links to the party's sheets, and to that of anyone else who is open.
fn roster(world: &World, who: &str, roller: Roller) -> Markup {
    let names =
        world.members.values().filter(|it| !it.sheet.npc || it.sheet.name.is(who)).map(|it| it.sheet.name.as_str());
    let names = names.map(|name| (name, name)).chain((world.party().count() > 1).then_some(("party", "Whole party")));
    let links =
        names.map(|(name, label)| (roller.url("/sheet", &[("who", name)]), label, name.eq_ignore_ascii_case(who)));
    html! { div.row.spread.tools { (layout::tabs("Characters", links)) a.button href="/create" { "New character" } } }
}

pub async fn file(State(table): State<Table>, order: Order) -> Served<Response> {
    let (who, form) = (order.field("who").unwrap_or("party"), order.field("as").unwrap_or("toml"));
    match table.ask(Order::of(["export", "--as", form, "--", who])).await? {
        Answer::File(Document::Text { text, .. }) => {
            let (stem, ending) =
                (if who.contains(',') { "sheets" } else { who }, if form == "block" { "txt" } else { form });
            Ok(download(&format!("{stem}.{ending}"), text))
        }
        _ => Err(fault!("a sheet is saved as toml, block or csv").into()),
    }
}

/// "human, sapient, age 24"
fn about(sheet: &SheetView) -> String {
    let nature = sheet.nature.rows().map(Name::to_string);
    let words = [sheet.species.to_string()].into_iter().chain(nature).chain(sheet.age.map(|age| format!("age {age}")));
    words.collect::<Vec<_>>().join(", ")
}

/// A sheet in a few lines, for someone who is not in the campaign yet.
pub fn summary(sheet: &SheetView) -> Markup {
    fn line(words: impl Iterator<Item = String>) -> String {
        words.collect::<Vec<_>>().join(", ")
    }

    let gear = sheet.gear.iter().filter(|(name, _)| sheet.weapons.iter().all(|weapon| weapon.name != *name));
    let lines = [
        ("Hit points", sheet.max_hp.to_string()),
        ("Armour", or_blank(sheet.armour.as_ref())),
        ("Armour/HP", line(sheet.locations.iter().map(|(name, at)| format!("{name} {}/{}", at.armour, at.max_hp)))),
        ("Weapons", line(sheet.weapons.iter().map(|weapon| format!("{} {}", weapon.name, weapon.damage)))),
        ("Damage bonus", sheet.damage_bonus.clone()),
        ("Skills", line(sheet.skills.iter().map(|(name, score)| format!("{name}\u{a0}{score}")))),
        ("Traits", listed(&sheet.traits)),
        (
            "Gear",
            line(gear.map(|(name, count)| if *count == 1 { name.to_string() } else { format!("{count} {name}") })),
        ),
        ("Money", if sheet.money > 0 { sheet.money_in_words.clone() } else { String::new() }),
    ];
    html! {
        article.summary {
            h3 { (sheet.name.as_str()) " " span.hint { (about(sheet)) } }
            p.row { @for (name, score) in sheet.characteristics.iter() { span { (name.as_str()) " " b { (score) } } } }
            (facts(lines.into_iter().chain(sheet.magic.facts())))
        }
    }
}
