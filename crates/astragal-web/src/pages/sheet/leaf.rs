//! One sheet, laid out.

use astragal_campaign::view::{SheetView, untried};
use astragal_campaign::world::{Id, State};
use astragal_rules::name::listed;
use astragal_rules::sheet::capitalised;
use astragal_rules::{Name, Rules, Sheet, Status, Table};
use maud::{Markup, Render, html};

use super::{Pen, about};
use crate::body;
use crate::pages::parts::{self, Roller, facts, or_blank};

pub struct Leaf<'a> {
    pub view: SheetView,
    pub rules: &'a Rules,
    pub pen: Pen,
    /// Without passing effects, so that editing one value does not write those in.
    written: Sheet,
    /// The skills that anyone may try, and that are not on their sheet.
    untried: Table<i32>,
    /// The experience checks that their player does not know of, and that are not printed.
    hidden_checks: Vec<Name>,
}

impl<'a> Leaf<'a> {
    pub fn new(id: Id, state: &State, rules: &'a Rules, roller: Roller, editing: bool) -> Self {
        let (world, view) = (&state.world, SheetView::new(id, state, rules));
        let (written, untried) =
            world.role(id, rules).look(rules, world.now, &state.conditions[&id], |me| (me.fair_copy(), untried(me)));
        let checks = view.growth.experience_checks.iter().copied();
        let hidden_checks = checks.filter(|score| world.hides_check(id, *score)).collect();
        Self { pen: Pen { who: view.name.as_str(), roller, editing }, view, rules, written, untried, hidden_checks }
    }

    fn scores(&self) -> Markup {
        let Self { view, pen, written, .. } = self;
        let names = self.rules.characters.characteristics.names();
        html! {
            dl.scores {
                @for name in names.filter(|name| pen.editing || view.characteristics.get(*name).is_some()) {
                    @let key = format!("characteristics.{name}");
                    @let shown = or_blank(view.characteristics.get(name));
                    @let written = or_blank(written.characteristics.get(name));
                    div { dt { (name.as_str()) } dd { (pen.figure(&key, shown, &key, written)) } }
                }
            }
        }
    }

    fn body(&self) -> Markup {
        let Self { view, pen, .. } = self;
        html! {
            section {
                h2 { "Body" }
                dl.figures {
                    dt { "Hit points" }
                    dd {
                        (pen.figure("hp", view.hp, "hp", view.hp)) " of "
                        (pen.figure("max_hp", view.max_hp, "max_hp", view.max_hp))
                    }
                    @if let Some(armour) = &view.armour {
                        dt { "Armour" }
                        dd { (pen.figure("armour", armour.to_string(), "armour", or_blank(self.written.armour))) }
                    }
                    dt { "Fatigue" }
                    dd {
                        @if pen.editing {
                            (pen.one_of("fatigue", view.fatigue.as_str(), self.rules.fatigue.levels.names()))
                        }
                        @else { (pen.why("fatigue", &view.fatigue_in_words)) }
                    }
                    dt { "Fatigue Roll" } dd { (pen.why("Fatigue Roll", format_args!("{}%", view.fatigue_roll))) }
                    @for (name, pool) in view.attributes.iter() {
                        @let key = format!("attributes.{name}");
                        dt { (capitalised(&name.as_str().replace('_', " "))) }
                        dd {
                            @if pool.now != pool.most { (pool.now) " of " }
                            (pen.figure(&key, pool.most, &key, pool.most))
                        }
                    }
                }
                @if !view.locations.is_empty() { div.anatomy { (body::diagram(&view.locations)) (self.locations()) } }
                @if !view.conditions.is_empty() || view.hurried {
                    p.row.ailments {
                        @for condition in &view.conditions { span.tag.warn { (condition) } }
                        @if view.hurried { span.tag { "on the march" } }
                    }
                }
            }
        }
    }

    fn locations(&self) -> Markup {
        let Self { view, pen, .. } = self;
        html! {
            table.locations {
                thead { tr { th { "Location" } th.number { "Armour" } th.number { "Hit points" } } }
                @for (name, at) in view.locations.iter() {
                    @let key = |group| format!("{group}.{name}");
                    @let [armour, hp, most, now] = ["armour", "hp", "max_hp", "locations"].map(key);
                    tr.hurt[at.hp < at.max_hp] {
                        th scope="row" {
                            (name.as_str()) @if let Some(state) = &at.state { " " span.tag.bad { (state) } }
                        }
                        td.number { (pen.figure(&armour, at.armour.to_string(), &armour, at.armour.to_string())) }
                        td.number {
                            (pen.figure(&hp, at.hp, &now, at.hp)) " of "
                            (pen.figure(&most, at.max_hp, &most, at.max_hp))
                        }
                    }
                }
            }
        }
    }

    fn skill(&self, name: Name, score: i32) -> Markup {
        let (Self { view, pen, .. }, key) = (self, format!("skills.{name}"));
        let label = html! { span.unseen { "Roll " } (name.as_str()) };
        html! {
            li {
                @if pen.editing { span { (name.as_str()) } }
                @else { (pen.roller.button(label, ["check", pen.who, name.as_str()])) }
                @if view.growth.experience_checks.contains(&name) {
                    @let is_secret = self.hidden_checks.contains(&name);
                    @let mark = if is_secret { "Marked for experience, in secret" } else { "Marked for experience" };
                    span.ticked.secret[is_secret] role="img" title=(mark) aria-label=(mark) { "✓" }
                }
                (pen.figure(&key, format_args!("{score}%"), &key, view.learnt.get(name).unwrap_or(&score)))
            }
        }
    }

    fn skills(&self) -> Markup {
        let mut known: Vec<_> = self.view.skills.iter().collect();
        known.sort_by_key(|(name, _)| name.as_str());
        html! {
            section {
                h2 { "Skills" }
                ul.skills { @for (name, score) in known { (self.skill(name, *score)) } }
                @if self.view.skills.is_empty() { p.hint { "None but those below, at their base." } }
                (facts(self.view.growth.facts().into_iter().filter(|(label, _)| *label != "Ticked")))
            }
        }
    }

    fn arms(&self) -> Markup {
        let Self { view, pen, .. } = self;
        html! {
            section {
                h2 { "Weapons" }
                dl.figures {
                    @for weapon in &view.weapons {
                        dt { (weapon.name.as_str()) }
                        dd {
                            (pen.why(&format!("weapons.{}", weapon.name), &weapon.damage))
                            @if weapon.with_bonus { " with the bonus" }
                        }
                    }
                    dt { "Damage bonus" }
                    dd { (pen.figure("damage bonus", &view.damage_bonus, "damage_bonus", &view.damage_bonus)) }
                }
                (facts([("Traits", listed(&view.traits))]))
            }
        }
    }

    fn magic(&self) -> Markup {
        let (Self { view, pen, .. }, others) = (self, self.view.magic.facts());
        html! {
            @if !others.is_empty() {
                section {
                    h2 { "Magic" }
                    dl.figures {
                        @for (name, spell) in view.magic.spells.iter() {
                            @let key = format!("spells.{name}");
                            dt {
                                (pen.handle("/sheet/spell", name))
                                @if spell.points > 1 || spell.left < spell.points {
                                    " " @if spell.left < spell.points { (spell.left) " of " } (spell.points)
                                }
                            }
                            dd { (pen.figure(&key, format_args!("{}%", spell.chance), &key, spell.points)) }
                        }
                        @if let Some(room) = view.magic.free_mind {
                            dt { "Room for spells" } dd { (pen.why("free_mind", room)) }
                        }
                    }
                    (facts(others.into_iter().filter(|(label, _)| *label != "Spells")))
                }
            }
        }
    }

    fn gear(&self) -> Markup {
        let (Self { view, pen, .. }, load) = (self, &self.view.load);
        html! {
            section {
                h2 { "Gear" }
                dl.figures {
                    dt { "Money" }
                    dd.long { (pen.figure("money", &view.money_in_words, "money", &view.money_in_words)) }
                    dt { (capitalised(load.called.as_str())) }
                    dd {
                        (pen.why("load", load.borne)) " of " (pen.why("allowance", load.allowance)) " " span.tag {
                            (load.step.as_str())
                        }
                    }
                }
                @for line in &load.lines()[1..] { (parts::hint(line)) }
                ul.things {
                    @for (name, count) in view.gear.iter().filter(|(name, _)| pen.editing || !load.stows(*name)) {
                        li {
                            @if pen.editing { (pen.line(&format!("gear.{name}"), count, "0")) " " }
                            @else if *count > 1 { (count) " " }
                            (pen.handle("/sheet/thing", name))
                            @if view.packed.contains(&name) { span.hint { " (not worn)" } }
                        }
                    }
                }
                @for line in load.stowage() { p { (capitalised(&line)) } }
            }
        }
    }

    fn particulars(&self) -> Markup {
        let view = &self.view;
        let tactics = view.tactics.iter().map(|(what, how)| format!("{what}: {how}"));
        let lines = [
            ("Doing", or_blank(view.activity.as_ref())),
            ("Mount", or_blank(view.mount)),
            ("Wealth", or_blank(view.wealth)),
            ("Birthday", or_blank(view.birthday.as_ref())),
            ("Tactics", tactics.collect::<Vec<_>>().join(", ")),
        ];
        html! {
            @if !view.notes.is_empty() || lines.iter().any(|(_, words)| !words.is_empty()) {
                section { h2 { "Notes" } p.notes.unprinted[!view.npc] { (view.notes) } (facts(lines)) }
            }
        }
    }

    fn particulars_to_edit(&self) -> Markup {
        let Self { view, pen, rules, written, .. } = self;
        let traits: Vec<_> = written.traits.iter().map(|name| name.as_str()).collect();
        let birthday = rules.calendar.day_of(0).to_string();
        let unstated = ["weapon", "flee", "split"]
            .map(Name::new)
            .into_iter()
            .filter(|kind| rules.combat.tactics.get(*kind).is_none());
        html! {
            section {
                h2 { "Particulars" }
                dl.figures.long {
                    dt { "Name" } dd { (pen.line("name", view.name, "")) }
                    dt { "Species" }
                    dd { (pen.one_of("species", view.species.as_str(), rules.characters.species.names())) }
                    dt { "State" } dd { (pen.one_of("status", view.status.word(), Status::ALL.map(Status::word))) }
                    dt { "Outside the party" }
                    dd { (pen.one_of("npc", if view.npc { "yes" } else { "no" }, ["no", "yes"])) }
                    dt { "Age" } dd { (pen.line("age", or_blank(view.age), "")) }
                    dt { "Birthday" } dd { (pen.line("birthday", or_blank(view.birthday.as_ref()), &birthday)) }
                    dt { "Wealth" } dd { (pen.line("wealth", or_blank(view.wealth), "")) }
                    dt { "Traits" }
                    dd {
                        (pen.line("traits", traits.join(", "), ""))
                    }
                }
                h2 { "Notes" }
                (pen.saving("notes", html! { textarea name="value" rows="4" aria-label="Notes" { (view.notes) } }))
            }
            section {
                h2 { "Tactics" }
                dl.figures.long {
                    @for kind in rules.combat.tactics.names().chain(unstated) {
                        @let usual = rules.combat.tactics.get(kind).map_or("", String::as_str);
                        dt { (capitalised(kind.as_str())) }
                        dd { (pen.line(&format!("tactics.{kind}"), or_blank(view.tactics.get(kind)), usual)) }
                    }
                }
            }
        }
    }
}

impl Render for Leaf<'_> {
    fn render(&self) -> Markup {
        let view = &self.view;
        html! {
            article.panel.leaf {
                header {
                    div {
                        h1 { (view.name.as_str()) }
                        p.row {
                            span.hint { (capitalised(&about(view))) }
                            @if view.npc { span.tag { "not in the party" } }
                            @if view.status != Status::Up { span.tag.bad { (view.status_in_words()) } }
                        }
                    }
                    (self.scores())
                }
                div.thirds {
                    div { (self.body()) (self.magic()) }
                    div { (self.skills()) }
                    div {
                        (self.arms()) (self.gear())
                        @if self.pen.editing { (self.particulars_to_edit()) } @else { (self.particulars()) }
                    }
                }
                @if !self.untried.is_empty() {
                    details.untried open[view.skills.is_empty()] {
                        summary { "Other skills, at their base" }
                        ul.skills { @for (name, score) in self.untried.iter() { (self.skill(name, *score)) } }
                    }
                }
            }
        }
    }
}
