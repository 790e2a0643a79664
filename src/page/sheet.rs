//! The "where were we?" screen, and a character's sheet.

use astragal_campaign::view::{Overview, SheetView, Upcoming};
use astragal_rules::name::{counted, either, listed};
use astragal_rules::{Status, Table};

use super::{DIM, Page, each};

fn scores(table: &Table<i32>, between: &str) -> String {
    table.iter().map(|(name, score)| format!("{name} {score}")).collect::<Vec<_>>().join(between)
}

impl Page {
    pub(super) fn overview(&mut self, overview: &Overview) {
        self.heading(&overview.date);
        if let Some(place) = &overview.place {
            self.line(format_args!("In {place}."));
        }
        if let Some(day) = &overview.weather {
            self.line(format_args!("Weather: {}.", [vec![day.text.clone()], day.effects()].concat().join("; ")));
        }
        if let Some(fight) = &overview.fight {
            self.gap();
            self.line(format_args!("Fight: {fight}."));
            let rows = overview.order.iter().map(|it| {
                let actions = it.actions_left.map(|left| left.to_string()).unwrap_or_default();
                let next = if it.next { format!("next: {}", either(&it.choices)) } else { String::new() };
                vec![it.name.to_string(), it.rank.to_string(), actions, it.state.join(", "), next]
            });
            self.table("", &["Order", "Rank", "Actions", "", ""], &[1, 2], rows);
        }

        let (others, party): (Vec<_>, Vec<_>) = overview.characters.iter().partition(|sheet| sheet.npc);
        for (title, sheets) in [("Party", party), ("Others", others)].iter().filter(|(_, sheets)| !sheets.is_empty()) {
            self.gap();
            self.table(
                "",
                &[title, "HP", "Fatigue", sheets[0].load.called.as_str(), "Money", ""],
                &[1, 3],
                sheets.iter().map(|sheet| row(sheet)),
            );
        }
        for group in overview.waiting.chunk_by(|a, b| a.1 == b.1) {
            self.line(format_args!("Off stage, in {}: {}.", group[0].1, listed(group.iter().map(|(name, _)| name))));
        }
        if overview.characters.is_empty() {
            self.gap();
            self.line("Nobody is here yet: `add FILE` or `add NAME STR=13 CON=12` brings someone in.");
        }
        if overview.tracking.supplies {
            let stocks = overview.stores.iter().filter(|stock| stock.daily > 0).map(|stock| {
                let days = counted((stock.carried / stock.daily) as i64, "day");
                format!("{} {} ({days} at {} a day)", stock.carried, stock.store, stock.daily)
            });
            self.gap();
            self.line(format_args!("Stores: {}.", listed(stocks)));
        }
        if !overview.upcoming.is_empty() {
            self.gap();
            let alike = overview.upcoming.chunk_by(|a, b| (a.time, &a.what) == (b.time, &b.what));
            let row = |items: &[Upcoming]| {
                let who = each(items.iter().map(|item| item.who.map_or("Reminder", |who| who.as_str())));
                vec![items[0].when.clone(), format!("{who}: {}", items[0].what)]
            };
            self.table("", &["Coming up", ""], &[], alike.map(row));
        }
        let tracking = overview.tracking;
        let tracked = [(tracking.weather, "weather"), (tracking.supplies, "supplies"), (tracking.upkeep, "upkeep")];
        let tracked = listed(tracked.iter().filter(|(on, _)| *on).map(|(_, what)| what));
        let tracked = if tracked.is_empty() { tracked } else { format!(", tracking {tracked}") };
        let last = overview.last.as_ref().map(|line| format!(" Last action: {line}")).unwrap_or_default();
        self.gap();
        self.styled(DIM, format_args!("Rules: {}{tracked}.{last}", overview.rules));
    }

    pub(super) fn sheet(&mut self, sheet: &SheetView) {
        let about = [
            Some(sheet.species.to_string()),
            (!sheet.nature.is_empty()).then(|| listed(sheet.nature.rows())),
            sheet.age.map(|age| format!("age {age}")),
            sheet.npc.then(|| "not in the party".to_owned()),
            (sheet.status != Status::Up).then(|| sheet.status_in_words()),
        ];
        self.gap();
        self.heading(format_args!("{}, {}", sheet.name, about.into_iter().flatten().collect::<Vec<_>>().join(", ")));
        let weapons = sheet.weapons.iter().map(|weapon| {
            format!("{} {}{}", weapon.name, weapon.damage, if weapon.with_bonus { " (no bonus added)" } else { "" })
        });
        let gear = sheet.gear.iter().filter(|(name, _)| !sheet.load.stows(*name)).map(|(name, count)| {
            let is_off = *count == 1 && sheet.packed.contains(&name);
            format!("{}{}", sheet.gear_in_words[name], if is_off { " (not worn)" } else { "" })
        });
        let attributes = sheet.attributes.iter().map(|(name, pool)| match pool.now == pool.most {
            true => format!("{name} {}", pool.most),
            false => format!("{name} {} of {}", pool.now, pool.most),
        });
        let tactics = sheet.tactics.iter().map(|(what, how)| format!("{what}: {how}"));
        let facts = [
            ("Scores", scores(&sheet.characteristics, "  ")),
            ("Hit points", format!("{} of {}", sheet.hp, sheet.max_hp)),
            ("Fatigue", sheet.fatigue_in_words.clone()),
            ("Fatigue Roll", sheet.fatigue_roll_in_words.clone()),
            ("Load", sheet.load.lines().join("\n")),
            ("Conditions", sheet.conditions.join("\n")),
            ("Skills", scores(&sheet.skills, ", ")),
            ("", if sheet.hurried { "On the march, perception suffers." } else { "" }.to_owned()),
            ("Attributes", attributes.collect::<Vec<_>>().join(", ")),
            ("Traits", listed(&sheet.traits)),
            ("Weapons", weapons.collect::<Vec<_>>().join(", ")),
            ("Armour", sheet.armour.as_ref().map(ToString::to_string).unwrap_or_default()),
            ("Damage bonus", sheet.damage_bonus.clone()),
            ("Gear", gear.collect::<Vec<_>>().join(", ")),
            ("Stowed", sheet.load.stowage().join("\n")),
            ("Money", sheet.money_in_words.clone()),
            ("Wealth", sheet.wealth.map(|wealth| wealth.to_string()).unwrap_or_default()),
            ("Birthday", sheet.birthday.clone().unwrap_or_default()),
            ("Mount", sheet.mount.map(|mount| mount.to_string()).unwrap_or_default()),
            ("Activity", sheet.activity.clone().unwrap_or_default()),
            ("Tactics", tactics.collect::<Vec<_>>().join(", ")),
            ("Notes", sheet.notes.clone()),
        ];
        let facts = facts
            .into_iter()
            .chain(sheet.magic.facts())
            .chain(sheet.growth.facts())
            .filter(|(_, fact)| !fact.is_empty());
        self.table("  ", &[], &[], facts.map(|(label, fact)| vec![label.to_owned(), fact]));
        if !sheet.locations.is_empty() {
            self.gap();
            let rows = sheet.locations.iter().map(|(name, at)| {
                vec![
                    name.to_string(),
                    format!("{}/{}", at.hp, at.max_hp),
                    at.armour.to_string(),
                    at.state.clone().unwrap_or_default(),
                ]
            });
            self.table("  ", &["Location", "HP", "Armour", ""], &[1, 2], rows);
        }
    }
}

fn row(sheet: &SheetView) -> Vec<String> {
    let remarks = ((sheet.status != Status::Up).then(|| sheet.status_in_words()).into_iter())
        .chain(sheet.hurts())
        .chain(sheet.conditions.iter().cloned())
        .chain(sheet.load.slows.then(|| sheet.load.step.to_string()))
        .chain(sheet.mount.map(|mount| format!("rides {mount}")))
        .chain(sheet.activity.clone());
    vec![
        sheet.name.to_string(),
        format!("{}/{}", sheet.hp, sheet.max_hp),
        sheet.fatigue_in_words.clone(),
        sheet.enc.to_string(),
        sheet.money_in_words.clone(),
        remarks.collect::<Vec<_>>().join("\n"),
    ]
}
