//! A season at a glance: its weather, and what falls due in it.

use astragal_campaign::Campaign;
use astragal_campaign::view::{DayView, Overview, Upcoming, forecast_days};
use astragal_campaign::world::World;
use astragal_rules::amount::whole;
use astragal_rules::calendar::{DAY, HOUR, LONGEST, clock};
use astragal_rules::sheet::capitalised;
use astragal_rules::{Name, Result, Rules};
use axum::extract::State;
use maud::{Markup, html};

use super::parts::{folded, panel};
use crate::form::{self, Form, choice, field, hidden, needed, number, optional, switch, text, words};
use crate::layout::{self, live, url};
use crate::order::Order;
use crate::table::Table;
use crate::trouble::Served;

struct Almanac<'a> {
    rules: &'a Rules,
    world: World,
    overview: Overview,
    /// The day that was asked for, counted from year 0.
    day: i64,
    /// From today on, if it is tracked.
    weather: Vec<DayView>,
}

impl<'a> Almanac<'a> {
    /// The address counts days from year 0, so that it means the same day however time passes.
    fn new(order: &Order, campaign: &'a Campaign) -> Result<Self> {
        let (rules, world) = (campaign.rules(), campaign.state()?.world);
        let (today, year) = (world.today(), rules.calendar.days_in_year());
        let last = i32::try_from(today + LONGEST * year).unwrap_or(i32::MAX);
        let day = order.field("day").map_or(Ok(today), |day| whole(day, 0..=last).map(i64::from))?;
        let mut almanac = Self { rules, overview: Overview::new(campaign)?, day, world, weather: Vec::new() };
        let ahead = (almanac.season().end - today).min(year);
        if almanac.world.tracking.weather && ahead > 0 {
            almanac.weather = forecast_days(&format!("{ahead}d"), &almanac.world, rules)?;
        }
        Ok(almanac)
    }

    fn season(&self) -> std::ops::Range<i64> {
        let calendar = &self.rules.calendar;
        let date = calendar.day_of(self.day * DAY);
        let first = self.day - i64::from(date.day - 1);
        first..first + i64::from(calendar.seasons[date.season].days.get())
    }

    fn year(&self) -> i64 {
        self.day / self.rules.calendar.days_in_year()
    }

    fn weather(&self, day: i64) -> Option<&DayView> {
        self.weather.get(usize::try_from(day - self.world.today()).ok()?)
    }

    fn due(&self, day: i64) -> impl Iterator<Item = &Upcoming> {
        self.overview.upcoming.iter().filter(move |item| item.time.div_euclid(DAY) == day)
    }

    fn month(&self) -> Markup {
        let (calendar, days) = (&self.rules.calendar, self.season());
        let (season, week) = (calendar.day_of(self.day * DAY).season, calendar.weekdays.len() as i64);
        let to = |day: i64| url("/calendar", &[("day", &day.to_string())]);
        html! {
            div.row.spread.tools {
                div {
                    h1 { (season.as_str()) (calendar.seasons[season].suffix) " " (self.year()) " " (calendar.era) }
                    p.hint { "It is " (self.overview.date) "." }
                }
                div.row {
                    @if days.start > 0 { a.button href=(to(days.start - 1)) { "Earlier" } }
                    a.button href="/calendar" { "Today" }
                    a.button href=(to(days.end)) { "Later" }
                }
            }
            div.almanac {
                table.panel.month {
                    thead {
                        tr {
                            @for name in &calendar.weekdays { th scope="col" title=(name.as_str()) { (name.as_str()) } }
                        }
                    }
                    @for row in days.start / week..=(days.end - 1) / week {
                        tr {
                            @for day in row * week..(row + 1) * week {
                                td { @if days.contains(&day) { (self.cell(day)) } }
                            }
                        }
                    }
                }
                div { (panel("Coming up", list(self.overview.upcoming.iter()))) (self.settings()) }
            }
        }
    }

    fn cell(&self, day: i64) -> Markup {
        let (date, today, due) = (self.rules.calendar.day_of(day * DAY), self.world.today(), self.due(day).count());
        let is_fixed = self.world.weather.iter().any(|spell| spell.days.contains(&day));
        let label = html! {
            b { span.unseen { (date.season.as_str()) " " } (date.day) @if day == today { span.unseen { ", today" } } }
            @if let Some(DayView { weather, foul, .. }) = self.weather(day) {
                span.sky.foul[*foul] {
                    (weather.temperature) "°"
                    span.wordy {
                        @if weather.storm { " storm" } @else if weather.rain { " rain" } @if is_fixed { " · fixed" }
                    }
                }
            }
            @if let Some(first) = self.due(day).min_by_key(|item| item.who.is_some()) {
                span.falls { span.wordy { (first.what) @if due > 1 { " +" (due - 1) } } }
            }
        };
        match day.cmp(&today) {
            std::cmp::Ordering::Less => html! { div.day.past { (label) } },
            order => {
                let class = if order.is_eq() { "day today" } else { "day" };
                layout::opener(class, &url("/calendar/day", &[("day", &day.to_string())]), label)
            }
        }
    }

    fn settings(&self) -> Markup {
        let example = self.rules.calendar.dated(self.world.now);
        let date = html! { (words(["date"])) (needed("Date and hour", "word", &example)) };
        html! {
            (panel("Weather", html! {
                @if self.world.tracking.weather {
                    p.hint { "Tap a day to fix its weather. The players see only today’s." }
                    (form::button("Stop tracking it", ["track", "weather", "off"]))
                } @else {
                    p.hint { "Once it is tracked, each day has its own, and travel and exposure heed it." }
                    (form::button("Track the weather", ["track", "weather", "on"]))
                }
            }))
            (folded("Set the date, with no time passing", Form::new("Set the date", date).preview(None)))
        }
    }

    fn one_day(&self) -> Markup {
        let (calendar, ahead) = (&self.rules.calendar, self.day - self.world.today());
        let date = format!("{} {}", calendar.day_of(self.day * DAY), self.year());
        let hour = if ahead == 0 { (self.world.now / HOUR + 1) * HOUR } else { calendar.first_hour.0 };
        let remind = html! {
            (words(["remind"])) div.wide { (needed("Of what", "word", "The caravan leaves")) }
            (hidden("--at,", &date))
            (field("At", html! { input type="time" name="--at," value=(clock(hour)) required; }))
        };
        let directions: &[Name] = &self.rules.weather.directions;
        let fix = html! {
            (words(["fix-weather"])) @if ahead > 0 { (hidden("--in", format_args!("{ahead}d"))) }
            (choice("Rain", "word", "", [("", "as it falls"), ("--rain", "rain"), ("--dry", "dry")]))
            (number("Temperature, °C", "--temperature", "")) (number("Cloud, %", "--cloud", ""))
            (number("Strength of the wind", "--wind", "")) (optional("Blowing to the", "--direction", "–", directions))
            (text("Lasting", "--for", "1 day, or 1 week")) (switch("A major storm", "--storm"))
        };
        let in_full = calendar.in_full(self.day * DAY);
        html! {
            h2 { (in_full.split_once(", ").map_or(&*in_full, |(_, day)| day)) }
            @if let Some(day) = self.weather(self.day) {
                p { (capitalised(&day.text)) "." @for effect in day.effects() { " " span.tag.warn { (effect) } } }
            }
            (list(self.due(self.day)))
            h3 { "A reminder" } (Form::new("Remind me", remind).preview(None))
            h3 { "Fix the weather" } (Form::new("Fix it", fix).preview(None))
        }
    }
}

fn list<'a>(items: impl Iterator<Item = &'a Upcoming>) -> Markup {
    let items: Vec<_> = items.collect();
    html! {
        @if items.is_empty() { p.hint { "Nothing falls due." } }
        ul.agenda {
            @for alike in items.chunk_by(|a, b| a.who.and(b.who).is_some() && (a.time, &a.what) == (b.time, &b.what)) {
                @let Upcoming { when, what, who, .. } = alike[0];
                li {
                    div {
                        div.hint {
                            (when) @for name in alike.iter().filter_map(|item| item.who) { " · " (name.as_str()) }
                        }
                        (capitalised(what))
                    }
                    @if who.is_none() {
                        (form::button(html! { "Forget" span.unseen { " " (what) } }, ["forget", what]))
                    }
                }
            }
        }
    }
}

pub async fn page(State(table): State<Table>, order: Order) -> Served {
    let here = url("/calendar", &[("day", order.field("day").unwrap_or_default())]);
    let month = table.read(move |campaign| Ok(Almanac::new(&order, campaign)?.month())).await?;
    Ok(layout::page("Calendar", "/calendar", live("calendar", &here, month)))
}

pub async fn day(State(table): State<Table>, order: Order) -> Served {
    let here = url("/calendar/day", &[("day", order.field("day").unwrap_or_default())]);
    Ok(live("one-day", &here, table.read(move |campaign| Ok(Almanac::new(&order, campaign)?.one_day())).await?))
}
