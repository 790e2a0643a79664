//! The form's fields, step by step. Each is named for its key of `create`.

use std::fmt::Display;

use astragal_rules::Name;
use astragal_rules::creation::{Pool, QUICK, Sort};
use astragal_rules::name::listed;
use astragal_rules::sheet::capitalised;
use maud::{Markup, html};

use super::button;
use super::draft::Draft;
use crate::form::{self, field, hidden, id};

use crate::pages::parts::or_blank;

pub fn all(draft: &Draft) -> Markup {
    html! {
        (outline(draft))
        (scores(draft))
        @for pool in draft.pools() { (skills(draft, &pool)) }
        (magic(draft))
        (nature(draft))
    }
}

fn step(name: &str, heading: impl Display, content: Markup) -> Markup {
    html! { section.panel id={ "step-" (id(name)) } { h2 { (heading.to_string()) } (content) } }
}

impl Draft<'_> {
    /// A box for a key, showing what was `drawn` while it is empty.
    fn text(&self, key: &str, drawn: impl Display, list: Option<&str>) -> Markup {
        html! {
            input id=(id(key)) name={ (key) "=" } value=(self.typed(key)) placeholder=(drawn.to_string()) list=[list];
        }
    }

    fn count(&self, key: &str, drawn: Option<&i32>) -> Markup {
        html! {
            input id=(id(key)) type="number" min="0" name={ (key) "=" }
            value=(self.typed(key)) placeholder=(or_blank(drawn));
        }
    }

    /// A menu for a key, if there is anything to choose. With nothing `drawn`, its first is the usual one.
    fn menu(&self, label: &str, key: &str, drawn: Option<&str>, among: impl Iterator<Item = Name>) -> Markup {
        let among: Vec<_> = among.collect();
        html! {
            @if among.len() > usize::from(drawn.is_none()) {
                (menu(label, &format!("{key}="), 0, self.typed(key), drawn, &among))
            }
        }
    }

    fn switch(&self, label: &str, key: &str) -> Markup {
        html! {
            label.switch {
                input id=(key) type="checkbox" name={ (key) "=" }
                value="yes" checked[!self.typed(key).is_empty()]; (label)
            }
        }
    }
}

fn menu(label: &str, name: &str, at: usize, chosen: &str, drawn: Option<&str>, among: &[Name]) -> Markup {
    // An option that has been used ignores a redrawing, so the chosen one is always a new one.
    let fresh = |value: &str| (value == chosen).then(|| id(&format!("{name}{at}={value}")));
    let control = html! {
        select.drawn[chosen.is_empty() && drawn.is_some()] id=(id(&format!("{name}{at}"))) name=(name) {
            @if let Some(drawn) = drawn {
                option value="" id=[fresh("")] selected[chosen.is_empty()] { "By lot: " (drawn) }
            }
            @for value in among.iter().map(|name| name.as_str()) {
                option id=[fresh(value)] value=(value) selected[value == chosen] { (value) }
            }
        }
    };
    field(label, control)
}

fn outline(draft: &Draft) -> Markup {
    let (build, creation) = (&draft.build, &draft.build.rules.creation);
    let ages =
        creation.ages.iter().map(|(name, time)| format!("{name} {} to {}", time.ages().start(), time.ages().end()));
    let fields = html! {
        div.fields {
            (field("Name", draft.text("name", &draft.name, None)))
            (draft.menu("Species", "species", None, creation.species.iter().map(|species| species.0)))
            (draft.menu("Level", "level", None, creation.levels.names()))
            @for (stage, row) in creation.backgrounds.iter() {
                @let (key, drawn) = (format!("backgrounds.{stage}"), or_blank(build.choices.backgrounds.get(stage)));
                (draft.menu(&capitalised(stage.as_str()), &key, Some(&drawn), row.kinds.names()))
                (hidden(&format!("shown.{key}"), drawn))
            }
            @let calling = build.choices.calling.map_or("none", Name::as_str);
            (draft.menu("Calling", "calling", Some(calling), creation.callings.names()))
            (hidden("shown.calling", or_blank(build.choices.calling)))
            (field("Age", draft.text("age", build.age, Some("ages"))))
            (form::suggestions("ages", creation.ages.names()))
            p.hint { "Ages: " (listed(ages)) "." }
            @if creation.quick.is_some() { (draft.switch("Use the quick method for skills", QUICK)) }
            @if draft.own.quick { (hidden("shown.quick", "yes")) }
            (draft.switch("Outside the party", "npc"))
        }
    };
    step("outline", "Who they are", fields)
}

fn scores(draft: &Draft) -> Markup {
    let (build, rules) = (&draft.build, draft.build.rules);
    let (dice, names) = (&build.choices.species(rules).1.characteristics, build.choices.characteristics.names());
    let (names, best): (Vec<_>, Vec<_>) = (names.collect(), draft.typed("best").split(',').collect());
    let fields = html! {
        div.fields {
            (draft.menu("Method", "method", None, rules.creation.methods.names()))
            @if draft.may_be_placed || draft.score_budget().is_some() {
                @for (at, label) in ["Highest in", "And next in"].into_iter().enumerate() {
                    (menu(label, "best=", at, best.get(at).unwrap_or(&""), Some("as suits them"), &names))
                }
            }
        }
        @if let Some(budget) = draft.score_budget() { (budget) }
        @else { p.hint { "Type over any that you roll yourself." } }
        div.rolled {
            @for (name, score) in build.choices.characteristics.iter() {
                label {
                    b { (name.as_str()) } (draft.count(&format!("characteristics.{name}"), Some(score)))
                    span.hint { (or_blank(dice.get(name))) }
                }
            }
        }
        @if build.decline() > 0 || !draft.own.decline.is_empty() {
            p.hint { "Age takes " (build.decline()) " off them:" }
            div.rolled {
                @for name in &names {
                    label {
                        b { (name.as_str()) }
                        (draft.count(&format!("decline.{name}"), build.choices.decline.get(*name)))
                    }
                }
            }
        }
    };
    step("scores", "Characteristics", fields)
}

fn skills(draft: &Draft, pool: &Pool) -> Markup {
    let (build, name) = (&draft.build, pool.name);
    let (pack, spent) = (&build.rules.characters.skills, build.choices.spent(name));
    let mut rows: Vec<_> = match pool.background {
        Some(background) => {
            let picks = background.picks.iter().flat_map(|pick| pick.of.iter().copied());
            background.skills.iter().map(|skill| skill.0).chain(picks).chain(spent.names()).collect()
        }
        None => {
            let known = build.choices.points.rows().flat_map(|spent| spent.names());
            pack.names().filter(|skill| name.is(QUICK) || build.is_open(*skill)).chain(known).collect()
        }
    };
    rows.sort_by_key(|skill| skill.as_str());
    rows.dedup();
    let terms = match (&build.rules.creation.quick, pool.background) {
        (Some(quick), _) if name.is(QUICK) => {
            format!("{}, one to a skill, with {} on professional skills", listed(&quick.steps), quick.professional)
        }
        _ => pool.terms(),
    };
    let more = format!("more.{name}");
    // Once a skill is added, the box is a new and empty one.
    let box_id = id(&format!("{more}.{}", draft.own.spent(name).len()));
    let fields = html! {
        p.hint { (capitalised(&terms)) "." }
        @if let Some(budget) = draft.pool_budget(pool) { (budget) }
        div.spending {
            @for skill in rows {
                label id=(id(&format!("row.{name}.{skill}"))) {
                    span { (skill.as_str()) }
                    (draft.count(&format!("points.{name}.{skill}"), spent.get(skill)))
                    output title="With every pool’s points" { (build.skill(skill)) "%" }
                }
            }
        }
        div.fields {
            (field("Another skill, or a speciality", html! {
                input id=(box_id) name=(more) placeholder="Skill (speciality)";
            }))
            (button("Add it", "add"))
        }
    };
    let kind = build.choices.backgrounds.get(name).map(|kind| format!(": {kind}")).unwrap_or_default();
    step(name.as_str(), format_args!("{} skills{kind}", capitalised(name.as_str())), fields)
}

fn magic(draft: &Draft) -> Markup {
    let (build, rules) = (&draft.build, draft.build.rules);
    let (Some(calling), Some(budget)) = (build.calling(), draft.magic_budget()) else { return html! {} };
    let (bought, mut wares) = (&build.choices.magic, build.wares());
    wares.retain(|ware| {
        let is_spell = matches!(ware.sort, Sort::Spell(_) | Sort::Craft(_));
        !is_spell || build.is_taught(ware.name) || bought.get(ware.name).is_some()
    });
    let fields = html! {
        (budget)
        div.fields {
            @let cult = build.choices.cult.map_or("none", Name::as_str);
            (draft.menu("Cult", "cult", Some(cult), rules.magic.cults.names()))
            @if let Some(companion) = &calling.companion {
                @let mind = draft.count("companion", build.choices.companion.as_ref());
                (field(&format!("The {}’s mind", companion.name), mind))
            }
            p.hint {
                "Beside each is the cost of a point, after any cost of having it at all."
                @if let Some((filled, room)) = build.mind() {
                    " The spells fill " (filled) " of the " (room) " that there is room for."
                }
            }
        }
        div.spending {
            @for ware in wares {
                label id=(id(&format!("row.magic.{}", ware.name))) {
                    span { (ware.name.as_str()) }
                    (draft.count(&format!("magic.{}", ware.name), bought.get(ware.name)))
                    output { @if ware.opening > 0 { (ware.opening) "+" } (ware.each) }
                }
            }
        }
    };
    step("magic", "Magic", fields)
}

fn nature(draft: &Draft) -> Markup {
    let (build, rules, own) = (&draft.build, draft.build.rules, &draft.own);
    let objects: Vec<_> = rules.checks.passions.iter().flat_map(|passions| passions.bases.names()).collect();
    let passions = rules.creation.passions.as_ref().map_or(0, |passions| passions.bonuses.len());
    let advantages: Vec<_> = rules.creation.advantages.names().collect();
    let fields = html! {
        @for at in 0..passions {
            @let [chosen, drawn] = [own, &build.choices].map(|choices| choices.passions.iter().nth(at));
            div.fields {
                (field("Passion", html! {
                    input id={ "passion" (at) } name={ "passion" (at) } value=(or_blank(chosen.map(|it| it.0)))
                        placeholder=(or_blank(drawn.map(|it| it.0)));
                }))
                (menu("For a", &format!("object{at}"), at, &or_blank(drawn.map(|it| it.1)), None, &objects))
            }
        }
        div.fields {
            @for at in 0..usize::from(own.level(rules).advantages) {
                @let [chosen, drawn] = [own, &build.choices].map(|choices| or_blank(choices.advantages.get(at)));
                (menu("Advantage", "advantages=", at, &chosen, Some(&drawn), &advantages))
            }
            div.wide {
                (field("Gear, with commas, in place of what comes with their skills", draft.text("gear", "", None)))
            }
            (field("Money, in place of a roll", draft.text("money", "", None)))
            (field("Notes", draft.text("notes", build.outline(), None)))
        }
    };
    step("nature", "And the rest", fields)
}
