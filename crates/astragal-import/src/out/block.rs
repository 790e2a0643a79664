//! A character as a stat block, and several as the rows of a roster.

use astragal_dice::Dice;
use astragal_rules::gear::Possession;
use astragal_rules::wounds::{Location, Site};
use astragal_rules::{Figure, Name, Rules, Sheet, sheet};

use crate::fit::{hindrance, look, protection};

fn titled(words: &str) -> String {
    words.split(' ').map(sheet::capitalised).collect::<Vec<_>>().join(" ")
}

fn commas(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// What is added to both attack and parry. A printed chance is final, so a want of strength has to be printed too.
fn handicap(thing: &Possession, me: Figure) -> i32 {
    let lacking = me.shortfall(&me.rules.arms(thing));
    thing.fights.attack + if thing.fights.skill.is_none() { lacking * me.rules.combat.too_weak } else { 0 }
}

fn damage<'a>(thing: &'a Possession, rules: &'a Rules) -> Option<&'a Dice> {
    thing.damage.as_ref().or(rules.gear.item(thing.kind()).damage.as_ref()).filter(|_| !thing.packed)
}

fn weapon(thing: &Possession, me: Figure) -> Option<String> {
    let (make, damage) = (&thing.fights, damage(thing, me.rules)?);
    let own = me.profile.sheet.skills.spelt(thing.name.as_str());
    let chance = make.skill.or(own).map(|skill| me.learnt(skill));
    let parry = make.parry - make.attack;
    let facts = [
        make.skill.filter(|skill| Some(*skill) != own).map_or(chance.map(|it| format!("{it}%")), |_| None),
        make.size.and_then(|size| "SMLHE".chars().nth((size - 1).try_into().ok()?)).map(String::from),
        Some(format!("{damage}{}", if make.with_bonus { " (no bonus)" } else { "" })),
        make.strikes_at.map(|rank| format!("SR {rank}")),
        chance.filter(|_| parry != 0).map(|chance| format!("Parry {}%", (chance + parry).max(0))),
        Some(handicap(thing, me)).filter(|it| *it != 0).map(|it| format!("at {it:+}%")),
        make.ap.map(|ap| format!("AP {ap}")),
        make.hp.map(|hp| format!("HP {hp}")),
        make.natural.filter(|it| *it).map(|_| "as location".to_owned()),
        make.ranges.as_ref().map(|all| {
            format!("Range {}m", commas(all.iter().map(|far| far.metres().round().to_string())).replace(", ", "/"))
        }),
    ];
    Some(format!("{} {}", titled(thing.name.as_str()), facts.into_iter().flatten().collect::<Vec<_>>().join(" ")))
}

/// Each label of a block with its value, which may be empty. Weapons and locations have a line each.
fn labelled(me: Figure) -> Vec<(String, String)> {
    let (sheet, rules) = (&me.profile.sheet, me.rules);
    let or_blank = |value: Option<String>| value.unwrap_or_default();
    let score = |name| (Name::to_string(&name), or_blank(sheet.characteristics.get(name).map(i32::to_string)));
    let attribute = |name| {
        let hindered = rules.combat.turns.bonus.is_some_and(|it| it.0 == name);
        (titled(Name::as_str(name)), (me.attribute(name) - if hindered { hindrance(me) } else { 0 }).to_string())
    };
    // Armour that is rolled is printed once, for all locations.
    let is_whole = me.body().is_empty() || me.profile.worn.iter().any(|piece| piece.points.as_constant().is_none());
    let place = |(name, location): (Name, &Location)| {
        let range = |(first, last): (i64, i64)| format!("{first:02}-{last:02}");
        let rolls =
            [Some(location.roll), location.missile].into_iter().flatten().map(range).collect::<Vec<_>>().join(" ");
        let armour = if is_whole { String::new() } else { format!("{}/", protection(me, Site::At(name))) };
        format!("{} {rolls} {armour}{}", titled(name.as_str()), me.location_max_hp(name))
    };
    // A style lists the weapons that it wields.
    let skill = |(name, _): (Name, _)| {
        let wielded = sheet.gear.iter().filter(|it| it.fights.skill == Some(name)).map(|it| it.name.to_string());
        let wielded =
            Some(commas(wielded)).filter(|list| !list.is_empty() && name.as_str().starts_with("Combat Style ("));
        format!("{name} {}%{}", me.learnt(name), or_blank(wielded.map(|list| format!(" ({list})"))))
    };
    let counted = |thing: &Possession| {
        let is_off = rules.gear.is_armour(thing) && !rules.gear.is_worn(thing, me.profile.body);
        format!("{thing}{}", if is_off { " (packed)" } else { "" })
    };
    let bonus = me.damage_bonus().to_string();
    // A person's fists go without saying.
    let is_told = sheet.gear.iter().any(|it| it.fights.natural == Some(true))
        || me.species().body == rules.characters.species[rules.characters.default_species.0].body;
    let inborn = me.species().weapons.iter().filter(|_| !is_told).map(|name| Possession::new(name.0, 1));
    let weapons: Vec<_> = sheet.gear.iter().cloned().chain(inborn).filter_map(|thing| weapon(&thing, me)).collect();
    let rest = [
        ("Hit Points", me.max_hp().to_string()),
        ("Damage Bonus", if bonus.starts_with('-') { bonus } else { format!("+{bonus}") }),
        ("Armour", or_blank(is_whole.then(|| protection(me, Site::General).to_string()))),
        ("Locations", me.body().iter().map(place).collect::<Vec<_>>().join("\n")),
        ("Weapons", if weapons.is_empty() { "none".to_owned() } else { weapons.join("\n") }),
        ("Skills", commas(sheet.skills.iter().map(skill))),
        ("Spells", commas(sheet.magic.spells.iter().map(|(spell, points)| format!("{spell} {points}")))),
        ("Traits", commas(sheet.traits.iter().map(ToString::to_string))),
        ("Gear", commas(sheet.gear.iter().filter(|it| it.armour.is_none()).map(counted))),
        ("ENC", me.profile.burden.enc.to_string()),
        ("Money", rules.economy.words(&sheet.purse)),
        ("Wealth", or_blank(sheet.wealth.map(|it| it.to_string()))),
        ("Species", sheet.species.to_string()),
        ("Age", or_blank(sheet.age.map(|it| it.to_string()))),
        ("NPC", if sheet.npc { "yes" } else { "no" }.to_owned()),
        ("Notes", sheet.notes.clone()),
    ];
    let characters = &rules.characters;
    let figures = characters.characteristics.names().map(score).chain(characters.attributes.names().map(attribute));
    figures.chain(rest.map(|(label, value)| (label.to_owned(), value))).collect()
}

/// A stat block of plain text.
pub fn stat_block(sheet: &Sheet, rules: &Rules) -> String {
    let mut all = look(sheet, rules, labelled);
    let mut run = |count| {
        commas(all.drain(..count).filter(|it| !it.1.is_empty()).map(|(label, value)| format!("{label} {value}")))
    };
    let mut lines = vec![format!("Name: {}", sheet.name)];
    lines.extend([rules.characters.characteristics.len(), rules.characters.attributes.len() + 3].map(&mut run));
    for (label, value) in all {
        match label.as_str() {
            "Locations" | "Weapons" if !matches!(value.as_str(), "" | "none") => {
                lines.push(format!("{label}:\n  {}", value.replace('\n', "\n  ")))
            }
            _ => lines.extend(value.lines().map(|line| format!("{label}: {line}"))),
        }
    }
    lines.into_iter().filter(|line| !line.is_empty()).map(|line| line + "\n").collect()
}

/// A head, and then a row for each sheet.
pub fn roster(sheets: &[Sheet], rules: &Rules) -> Vec<Vec<String>> {
    let rows: Vec<_> = sheets.iter().map(|sheet| look(sheet, rules, labelled)).collect();
    let head = rows.first().map(|row| ("Name".to_owned(), row.iter().map(|it| it.0.clone()).collect::<Vec<_>>()));
    let cells =
        sheets.iter().zip(rows).map(|(sheet, row)| (sheet.name.to_string(), row.into_iter().map(|it| it.1).collect()));
    head.into_iter().chain(cells).map(|(first, rest)| std::iter::once(first).chain(rest).collect()).collect()
}
