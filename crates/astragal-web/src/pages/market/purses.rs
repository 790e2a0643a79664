//! Money that changes hands with no goods, and what it costs to live.

use astragal_campaign::world::{Id, World};
use astragal_rules::{Name, Rules};
use maud::{Markup, html};

use super::people;
use crate::form::{self, Form, choice, needed, number, optional, select, switch, text, ticks, words};
use crate::pages::parts::{self, folded, panel};

pub fn forms(world: &World, rules: &Rules) -> Markup {
    let (economy, people, all) = (&rules.economy, people(world, rules), parts::everyone(world, rules));
    let example = economy.coins.rows().take(2).zip([3, 12]).map(|(coin, count)| format!("{count} {}", coin.mark));
    let amount = needed("How much", "word", &example.collect::<Vec<_>>().join(" "));
    let pay = html! {
        (words(["pay"])) (select("Who", "word", &all)) (amount) (optional("To", "--to", "a stranger", &all))
        (text("For", "--for", ""))
    };
    let earn = html! { (words(["earn"])) (select("Who", "word", &all)) (amount) (text("For", "--for", "")) };
    let split = html! {
        (words(["split"])) (amount) (optional("Out of", "--from", "what was just found", &all))
        div.wide { (ticks("Among", "--among,", people.iter().map(|name| (name, true)))) }
    };
    let give = html! {
        (words(["give"])) (select("Who", "word", &all)) (needed("Which coins, or what", "word", ""))
        (select("To", "--to", all.iter().rev()))
    };
    let commission = html! {
        (words(["commission"])) (select("Who pays", "word", &people))
        (select("Spell", "word", rules.magic.spells.names()))
        (optional("On", "word", "themselves", &all)) (number("Points", "--points", ""))
        (optional("Standing", "--as", "their own", economy.standings.names())) (text("At another price", "--price", ""))
    };
    html! {
        div.halves {
            div {
                (panel("Split loot", Form::new("Split", split))) (panel("Come by money", Form::new("Earn", earn)))
                @if !rules.magic.spells.is_empty() {
                    (folded("Have a spell cast", Form::new("Pay for it", commission)))
                }
            }
            div { (panel("Pay", Form::new("Pay", pay))) (panel("Hand over", Form::new("Give", give))) }
        }
    }
}

pub fn upkeep(world: &World, rules: &Rules) -> Markup {
    let (economy, people, tracked) = (&rules.economy, people(world, rules), world.tracking.upkeep);
    let whom = |verb| {
        let names = people.iter().map(|it| (it.as_str(), it.as_str())).chain([("party", "the whole party")]);
        html! { (words([verb])) (choice("Who", "word", "", names)) }
    };
    let lifestyles = economy.lifestyles.names().map(Name::as_str);
    let lodgings = economy.lodgings.names().map(Name::as_str);
    let live = html! {
        (whom("live"))
        (optional("Lifestyle", "word", "as it is", lifestyles.chain(["usual", "none"])))
        (optional("Lodging", "--lodging", "as it is", lodgings.chain(["usual", "none"])))
        (text("A week’s work earns", "--income", ""))
        @if economy.upkeep.frugal.is_some() { (number("Frugal, saving %", "--frugal", "")) }
        (optional("Kept by", "--kept-by", "as it is", &people))
    };
    let (activities, characters) = (&rules.routine.standing, &rules.characters);
    let own = world
        .party()
        .flat_map(|id| world.members[&id].sheet.skills.names())
        .filter(|it| characters.skills.get(*it).is_none());
    let scores =
        form::suggestions("scores", characters.characteristics.names().chain(characters.skills.names()).chain(own));
    let assign = html! {
        (whom("assign"))
        (select("Spends the days on", "word", activities.names().map(|name| name.as_str()).chain(["none"])))
        (form::field("At", html! { input name="word" list="scores" placeholder="a skill, if it takes one"; }))
    };
    let train = html! {
        (words(["train"])) (select("Who", "word", &people))
        (form::field("In", html! { input name="word" list="scores" required; }))
        (optional(
            "By", "--by", "a teacher", activities.iter().filter(|(_, it)| it.learns.is_some()).map(|(name, _)| name)
        ))
        (optional("Standing", "--as", "their own", economy.standings.names()))
        (text("The teacher’s pay for a day", "--pay", "where the rules ask"))
        (switch("As their standing activity, with no time passing now", "--assign"))
    };
    let wait = html! { (words(["wait"])) (needed("For how long", "word", "1 week, or 1 season")) };
    html! {
        section.panel {
            div.row.spread {
                h2 { @if tracked { "Accounts are settled each week" } @else { "Upkeep is not tracked" } }
                @if tracked { (form::button("Stop tracking it", ["track", "upkeep", "off"])) }
                @else { (form::button("Track upkeep", ["track", "upkeep", "on"])) }
            }
            div.scroll {
                table {
                    thead {
                        tr {
                            th { "Who" } th { "Lifestyle" } th { "Lodging" } th { "Doing" }
                            th { "A week’s work" } th { "Owes" }
                        }
                    }
                    @for id in world.party() { (account(id, world, rules)) }
                }
            }
        }
        (scores)
        div.halves {
            div {
                (folded("Choose how to live", Form::new("Live so", live)))
                (folded("Work, rest or practise", Form::new("Assign", assign)))
            }
            div {
                (folded("Take a course", Form::new("Train", train).rolls()))
                (folded("Let time pass", Form::new("Let it pass", wait)))
            }
        }
    }
}

fn account(id: Id, world: &World, rules: &Rules) -> Markup {
    let (member, economy, payer) = (&world.members[&id], &rules.economy, world.payer(id, rules));
    let (name, income, arrears) = (member.sheet.name.as_str(), world.income(id, rules), member.account.arrears);
    html! {
        tr {
            th scope="row" { (name) @if payer != id { div.hint { "kept by " (world.name(payer).as_str()) } } }
            @for choice in [world.lifestyle(id, rules), world.lodging(id, rules)] {
                td { (choice.map_or("–", |it| it.as_str())) }
            }
            td { (member.doing(rules).as_deref().unwrap_or("–")) }
            td { @if income > 0 { (economy.told(income)) } @else { "–" } }
            td {
                @if arrears > 0 {
                    div.row {
                        span.danger { (economy.told(arrears)) " in arrears" }
                        (form::button("Settle", ["settle", name]))
                        (form::button("Forgive", ["settle", name, "--forgive"]))
                    }
                }
                @for contract in world.books.contracts.iter().filter(|it| it.who == id) {
                    div.row {
                        (economy.told(contract.amount)) " for " (contract.name.as_str())
                        (form::button("Release", ["release", name, contract.name.as_str()]))
                    }
                }
            }
        }
    }
}
