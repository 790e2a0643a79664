//! The laboratory: the odds of dice and deeds, over a range of values, and under other rules.

mod charts;
mod house;
mod questions;

use astragal_campaign::lab::Finding;
use astragal_campaign::{Answer, Campaign};
use astragal_rules::{Result, fault};
use axum::extract::State;
use maud::{Markup, html};

pub use self::house::{check, take_up};
use self::questions::Purpose;
use super::parts::{self, panel};
use crate::form::{self, Form, choice, field, hidden, number, words};
use crate::layout::{self, url};
use crate::order::Order;
use crate::table::Table;
use crate::trouble::Served;

const TABS: [(&str, &str); 4] =
    [("dice", "Dice"), ("odds", "Fights and deeds"), ("sweep", "Sweep a range"), ("rules", "House rules")];
const TRIALS: [(&str, &str); 5] = [
    ("", "exact where that is quick"),
    ("200", "200 trials, for a rough idea"),
    ("2000", "2,000 trials"),
    ("20000", "20,000 trials"),
    ("200000", "200,000 trials"),
];

pub async fn page(State(table): State<Table>, order: Order) -> Served {
    let (tab, _) = TABS.into_iter().find(|(tab, _)| order.field("tab") == Some(tab)).unwrap_or(TABS[0]);
    let draw = move |campaign: &Campaign| {
        Ok(match tab {
            "dice" => dice(campaign)?,
            "odds" => experiment(Purpose::Odds, campaign)?,
            "sweep" => experiment(Purpose::Sweep, campaign)?,
            _ => html! { (house::editor(&order, campaign)) (experiment(Purpose::Compare, campaign)?) },
        })
    };
    let links = TABS.map(|(name, label)| (url("/lab", &[("tab", name)]), label, name == tab));
    let content = html! { h1 { "Laboratory" } (layout::tabs("Laboratory", links)) (table.read(draw).await?) };
    Ok(layout::page("Laboratory", "/lab", content))
}

fn dice(campaign: &Campaign) -> Result<Markup> {
    let names = parts::everyone(&campaign.state()?.world, campaign.rules());
    let bench = |dice: &str| {
        let fields = html! {
            (words(["roll"]))
            (field("Dice", html! { input name="dice," value=(dice) required autocapitalize="off" spellcheck="false"; }))
            (form::optional("With the scores of", "--as", "nobody", &names))
        };
        html! { section.panel { (Form::new("Roll them", fields).preview(Some("/lab/run"))) } }
    };
    Ok(html! {
        p.hint { "Such as 2d6+6, 4d6kh3 (keep the highest three), 1d6! (explodes), or with someone’s scores 1d8+1+db." }
        div.halves { (bench("3d6")) (bench("4d6kh3")) }
    })
}

fn experiment(purpose: Purpose, campaign: &Campaign) -> Result<Markup> {
    let (heading, verb, promise) = match purpose {
        Purpose::Odds => ("What if", "Work it out", "Nothing is rolled or changed. The odds appear here."),
        Purpose::Sweep => ("What if", "Sweep", "The question is asked for each value, and charted here."),
        Purpose::Compare => {
            ("Before and after", "Compare", "The odds under the rules in force and under yours appear here.")
        }
    };
    let goals = [
        ("", "no goal"),
        ("dead", "someone dies"),
        ("down", "someone goes down"),
        ("wins", "the first side wins"),
        ("success", "it succeeds"),
    ];
    let fields = html! {
        @let editor = (purpose == Purpose::Compare).then_some("#house, #renames");
        form hx-post="/lab/run" hx-target="#finding" hx-sync="drop" hx-include=[editor] autocomplete="off" {
            (hidden("purpose", purpose.word()))
            (questions::picker(purpose, &campaign.state()?.world, campaign.rules()))
            @if purpose == Purpose::Sweep {
                (form::more("Stop at a goal", html! {
                    (choice("The chance that", "goal", "", goals))
                    (choice("Is", "test", "", [("<", "under"), (">", "over")]))
                    (number("Percent", "target", ""))
                }))
            }
            @if purpose == Purpose::Compare {
                div.fields { (form::optional("Compare with", "pack", "the rules in the editor", house::packs())) }
            }
            div.go {
                (choice("Method", "--trials", "", TRIALS))
                button.primary { (verb) }
            }
        }
    };
    Ok(html! {
        div.bench {
            (panel(heading, fields))
            section.panel #finding aria-live="polite" { p.empty { (promise) } }
        }
    })
}

pub async fn question(State(table): State<Table>, order: Order) -> Served {
    let draw = move |campaign: &Campaign| {
        let (purpose, about) = (Purpose::of(&order), order.field("about").unwrap_or_default());
        Ok(questions::fields(about, purpose, &campaign.state()?.world, campaign.rules()))
    };
    table.read(draw).await
}

pub async fn run(State(table): State<Table>, order: Order) -> Served {
    let given = |name, lacking: &str| order.field(name).ok_or_else(|| fault!("{lacking}"));
    if order.field("about") == Some("fight") {
        ["first,", "second,"].into_iter().try_for_each(|side| given(side, "tick someone on each side").map(drop))?;
    }
    let question = order.clone().after(["odds"]);
    let question = match Purpose::of(&order) {
        Purpose::Odds => question,
        Purpose::Compare => house::renamed(question, &order)
            .with("--compare", order.field("pack").map_or_else(|| given("file", "name the file"), Ok)?),
        Purpose::Sweep => {
            let vary = format!(
                "{}={}",
                order.field("key").map_or_else(|| given("vary", "choose what to vary"), Ok)?,
                given("values", "give some values, such as 1 to 6")?
            );
            let goal = |figure| {
                let (test, target) =
                    (order.field("test").unwrap_or("<"), given("target", "give the goal a percentage")?);
                Result::<_>::Ok(format!("{figure} {test} {target}%"))
            };
            question
                .with("--vary", vary)
                .with("--until", order.field("goal").map(goal).transpose()?.unwrap_or_default())
        }
    };
    Ok(match table.ask(question).await? {
        Answer::Forecast(forecast) => charts::forecast(&forecast),
        Answer::Lab(Finding::Comparison(comparison)) => charts::comparison(&comparison),
        Answer::Lab(Finding::Sweep(sweep)) => charts::sweep(&sweep),
        other => table.show(&other),
    })
}
