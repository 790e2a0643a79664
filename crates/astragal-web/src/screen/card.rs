//! A character at a glance.

use astragal_campaign::view::{LoadView, SheetView};
use astragal_rules::Status;
use maud::{Markup, html};

use crate::body::diagram;
use crate::layout::url;

pub fn card(sheet: &SheetView) -> Markup {
    let states = sheet.locations.iter().filter_map(|(name, at)| Some(format!("{name} {}", at.state.as_ref()?)));
    let doing = sheet.mount.map(|mount| format!("rides {mount}")).into_iter().chain(sheet.activity.clone());
    let (fatigue, causes) = sheet.fatigue_in_words.split_once(": ").unwrap_or((&sheet.fatigue_in_words, ""));
    html! {
        article.card.panel.(sheet.status.word()) id={ "card-" (url("", &[("who", sheet.name.as_str())])) } {
            h3 { a href=(url("/sheet", &[("who", sheet.name.as_str())])) { (sheet.name.as_str()) } }
            div.vitals {
                (diagram(&sheet.locations))
                div.facts {
                    (health(sheet.hp, sheet.max_hp))
                    p.warn[!causes.is_empty()] { span.unseen { "Fatigue: " } (fatigue) }
                    (burden(&sheet.load))
                    @if sheet.money > 0 || !sheet.npc { p { span.unseen { "Purse: " } (sheet.money_in_words) } }
                }
            }
            div.tags {
                @if sheet.status != Status::Up { span.tag.bad { (sheet.status_in_words()) } }
                @if !causes.is_empty() { span.tag { "fatigue: " (causes) } }
                @for condition in states.chain(sheet.conditions.iter().cloned()) { span.tag.warn { (condition) } }
                @for doing in doing { span.tag { (doing) } }
            }
        }
    }
}

pub fn health(hp: i32, most: i32) -> Markup {
    let share = f64::from(hp.max(0)) / f64::from(most.max(1));
    html! {
        p.health { b { (hp) } " / " (most) " " abbr title="hit points" { "hp" } }
        svg.gauge.low[share <= 0.5] viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true" { rect width=(share) height="1" {} }
    }
}

pub fn burden(load: &LoadView) -> Markup {
    html! {
        p.warn[load.slows] title=(load.effects.join("; ")) {
            (load.called.as_str()) " " (format!("{:.0}", load.borne)) " / " (format!("{:.0}", load.allowance))
            @if load.slows { ", " (load.step.as_str()) }
        }
    }
}
