//! The fight tracker: the order, what is open to whoever is next, and who is likely to win.

mod odds;
mod turn;

use astragal_campaign::view::{EntryView, Overview, SheetView};
use astragal_campaign::world::World;
use astragal_campaign::{Answer, Campaign, journal};
use astragal_rules::combat::Standing;
use astragal_rules::sheet::capitalised;
use astragal_rules::{Name, Result, Rules, Status, fault};
use axum::extract::State;
use maud::{Markup, html};

pub use self::odds::{blow, odds, rough_odds};
use super::foes;
use super::parts::{self, Roller, folded, panel};
use crate::answers;
use crate::form::{self, Form, more, select, switch, text, ticks, words};
use crate::layout::{self, live, url};
use crate::order::Order;
use crate::table::Table;
use crate::trouble::Served;

const LATELY: &str = "5";

struct Tracker<'a> {
    overview: Overview,
    world: World,
    rules: &'a Rules,
    roller: Roller,
}

pub async fn page(State(table): State<Table>, order: Order) -> Served {
    let roller = Roller::of(&order);
    let entries = match table.ask(Order::of(["log", "--last", LATELY])).await? {
        Answer::Log { entries } => entries,
        _ => Vec::new(),
    };
    let stands = |view: &&EntryView| view.entry.standing == journal::Standing::Done;
    let lately = html! {
        section.panel.lately {
            div.row.spread { h2 { "Lately" } (form::button("Undo", ["undo"])) }
            @for view in entries.iter().rev().filter(stands) { (answers::lines(&view.text)) }
        }
    };
    let draw = move |campaign: &Campaign| {
        let tracker = Tracker::new(campaign, roller)?;
        Ok(match &tracker.world.fight {
            Some(fight) => html! { div #fighting { (tracker.under_way(fight.round, lately)) } },
            None if tracker.world.members.is_empty() => html! { h1 { "Fight" } (parts::nobody()) },
            None => {
                html! { div #mustering { h1 { "No fight is on" } div.halves { div { (tracker.muster()) } (lately) } } }
            }
        })
    };
    Ok(layout::page("Fight", "/fight", live("tracker", &roller.url("/fight", &[]), table.read(draw).await?)))
}

/// The choices of someone whose turn it need not be.
pub async fn out_of_turn(State(table): State<Table>, order: Order) -> Served {
    let draw = move |campaign: &Campaign| {
        let (tracker, who) = (Tracker::new(campaign, Roller::of(&order))?, order.field("who").unwrap_or_default());
        let standing = tracker.overview.order.iter().find(|it| it.name.is(who));
        let standing = standing.ok_or_else(|| fault!("{who} is not in a fight"))?;
        let content = html! {
            h2 { a href=(url("/sheet", &[("who", who)])) { (standing.name.as_str()) } }
            (tracker.turn(standing))
        };
        Ok(live("interrupting", &tracker.roller.url("/fight/turn", &[("who", who)]), content))
    };
    table.read(draw).await
}

/// The fields that name two sides, with the party on the first and everyone else on the second.
pub fn sides(world: &World, rules: &Rules) -> Markup {
    let fit: Vec<_> =
        world.on_stage().map(|id| (id, &world.members[&id])).filter(|(_, it)| it.status != Status::Dead).collect();
    let first = fit.iter().map(|(id, it)| (it.sheet.name, it.in_party() && world.is_person(*id, rules)));
    let second = fit.iter().map(|(_, it)| (it.sheet.name, it.sheet.npc && it.status == Status::Up));
    // A box that has been used ignores a redrawing, so each roster has boxes of its own.
    let roster = fit.iter().map(|(id, _)| format!("-{id}")).collect::<String>();
    html! {
        div.wide.stack id={ "sides" (roster) } {
            (words(["fight"])) (ticks("First side", "first,", first))
            (words(["vs"])) (ticks("Second side", "second,", second))
        }
        (text("How far apart", "--range", "at close quarters, or 30m"))
        (more("Taken by surprise, or in the air", html! {
            @for (label, flag) in [("Surprised", "--surprised,"), ("In the air", "--aloft,")] {
                div.wide { (ticks(label, flag, fit.iter().map(|(_, it)| (it.sheet.name, false)))) }
            }
        }))
    }
}

impl<'a> Tracker<'a> {
    fn new(campaign: &'a Campaign, roller: Roller) -> Result<Self> {
        Ok(Self { overview: Overview::new(campaign)?, world: campaign.state()?.world, rules: campaign.rules(), roller })
    }

    fn sheet(&self, name: Name) -> Option<&SheetView> {
        self.overview.characters.iter().find(|sheet| sheet.name == name)
    }

    fn muster(&self) -> Markup {
        let fields = html! { (sides(&self.world, self.rules)) (switch("Play it to the end at once", "--auto")) };
        html! {
            (panel("Start one", html! {
                (Form::new("Start the fight", fields).preview(Some("/fight/rough")).rolls())
            }))
            div.row.tools { a.button href="/foes" { "Add foes" } (foes::stagehands(&self.world)) }
        }
    }

    fn under_way(&self, round: i64, lately: Markup) -> Markup {
        let (order, roller) = (&self.overview.order, self.roller);
        html! {
            div.row.spread.tools {
                h1 { "Round " (round) }
                div.row {
                    (roller.choice("/fight", &[]))
                    (roller.button("Next round", ["round"]))
                    (form::button("Play it out", ["fight", "--auto"]))
                    (roller.button("End the fight", ["peace"]))
                }
            }
            div.halves.fray {
                div {
                    section.panel.ranks {
                        h2 { "Order" }
                        table.order {
                            thead {
                                tr {
                                    th.number { (capitalised(self.rules.combat.turns.called.as_str())) } th { "Who" }
                                    th { "Hit points" }
                                    @if order.iter().any(|it| it.actions_left.is_some()) { th.number { "Actions" } }
                                }
                            }
                            @for standing in order { (self.row(standing)) }
                        }
                        p.hint { "Tap a name to act out of turn." }
                    }
                    (panel("Chance of winning", html! {
                        div #winning hx-post="/fight/rough" hx-trigger="load, changed from:body" hx-sync="replace"
                            hx-swap="innerMorph" hx-morph-skip { p.hint { "Working it out…" } }
                    }))
                    (self.reinforcements())
                }
                div {
                    @if let Some(next) = order.iter().find(|it| it.next) {
                        section.panel.turn id={ "turn-" (form::id(next.name.as_str())) } {
                            h2 { (next.name.as_str()) "’s turn" }
                            (self.turn(next))
                        }
                    } @else {
                        section.panel.turn #nobody {
                            h2 { "Nobody has a turn" }
                            div.row {
                                (roller.button("Next round", ["round"])) (roller.button("End the fight", ["peace"]))
                            }
                        }
                    }
                    (lately)
                }
            }
        }
    }

    fn row(&self, standing: &Standing) -> Markup {
        let (name, sheet) = (standing.name.as_str(), self.sheet(standing.name));
        let is_out = sheet.is_none_or(|sheet| sheet.status != Status::Up);
        html! {
            tr.out[is_out] data-side=(standing.side) aria-current=[standing.next.then_some("step")] {
                td.number { (standing.rank) }
                th scope="row" {
                    (layout::opener("plain", &self.roller.url("/fight/turn", &[("who", name)]), name))
                    span.unseen { (["first", "second"][standing.side]) " side" }
                    @for state in &standing.state { " " span.tag.warn { (state) } }
                    @if let Some(sheet) = sheet {
                        @let tired = (!sheet.fatigue_by_cause.is_empty()).then(|| sheet.fatigue.to_string());
                        div.hint {
                            (sheet.hurts().chain(tired).chain(sheet.conditions.clone()).collect::<Vec<_>>().join(", "))
                        }
                    }
                }
                td.vigour {
                    @if let Some(SheetView { hp, max_hp, .. }) = sheet {
                        meter max=(max_hp) value=(hp) aria-hidden="true" {} " " (hp) "/" (max_hp)
                    }
                }
                @if let Some(left) = standing.actions_left { td.number { (left) } }
            }
        }
    }

    fn reinforcements(&self) -> Markup {
        let (world, order) = (&self.world, &self.overview.order);
        let idle = world.on_stage().filter(|id| !world.is_fighting(*id) && world.members[id].status == Status::Up);
        let idle: Vec<_> = idle.map(|id| (world.name(id), false)).collect();
        let leaders = [0, 1].into_iter().filter_map(|side| order.iter().find(|it| it.side == side));
        let fields = html! {
            (words(["reinforce"])) (select("On the side of", "word", leaders.map(|it| it.name)))
            (text("How far off", "--range", "at close quarters, or 30m"))
            div.wide { (ticks("Who", "who,", idle.iter().copied())) }
        };
        folded(
            "Bring more in",
            html! {
                p.row { a.button href="/foes" { "Add foes" } }
                div.row { (foes::stagehands(world)) }
                @if !idle.is_empty() { (Form::new("Bring them in", fields).preview(None)) }
            },
        )
    }
}
