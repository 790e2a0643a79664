//! What a fighter can do with a turn.

use astragal_rules::Name;
use astragal_rules::combat::Standing;
use astragal_rules::sheet::capitalised;
use maud::{Markup, html};

use super::Tracker;
use crate::form::{Form, choice, more, number, optional, select, switch, text, ticks, words};
use crate::pages::sheet;

/// The manoeuvres that take a distance.
const MOVES: [&str; 4] = ["close", "withdraw", "climb", "descend"];

impl Tracker<'_> {
    pub fn turn(&self, standing: &Standing) -> Markup {
        let (who, roller) = (standing.name.as_str(), self.roller);
        let caster = self.sheet(standing.name).filter(|sheet| !sheet.magic.spells.is_empty());
        let marks = [&standing.targets[..], &standing.charges].concat();
        let moves: Vec<_> = MOVES.into_iter().filter(|word| standing.manoeuvres.contains(word)).collect();
        html! {
            @if !marks.is_empty() {
                div.blow { (Form::new("Attack", self.attack(standing, &marks)).preview(Some("/fight/blow"))) }
            }
            @if standing.manoeuvres.is_empty() {
                p.hint { (who) " can do nothing now." }
            } @else {
                div.row.manoeuvres {
                    @for word in &standing.manoeuvres { (roller.button(capitalised(word), ["act", who, word])) }
                }
                @if !moves.is_empty() {
                    @let fields = html! {
                        (words(roller.words(["act", who]))) (select("Which way", "word", &moves)) (text("How far", "--by", "6m"))
                    };
                    details.seldom { summary { "Move part of the way" } (Form::new("Move", fields).preview(None)) }
                }
                @if let Some(caster) = caster {
                    @let fields = html! {
                        (words(roller.words(["cast", who]))) (select("Spell", "word", caster.magic.spells.names()))
                        (sheet::casting(caster, &self.world, self.rules))
                    };
                    details.seldom { summary { "Cast a spell" } (Form::new("Cast", fields)) }
                    @if self.rules.combat.turns.holds_spells {
                        @let spell = select("Spell", "word", caster.magic.spells.names());
                        @let fields = html! { (words(roller.words(["act", who, "hold"]))) (spell) };
                        details.seldom { summary { "Hold a spell ready" } (Form::new("Hold", fields).preview(None)) }
                    }
                }
                @let patients = select("For", "word", self.overview.order.iter().map(|it| it.name));
                details.seldom {
                    summary { "Give first aid" }
                    (Form::new("Give aid", html! { (words(roller.words(["aid", who]))) (patients) }))
                }
            }
        }
    }

    fn attack(&self, standing: &Standing, marks: &[Name]) -> Markup {
        let combat = &self.rules.combat;
        let mut locations: Vec<Name> = Vec::new();
        for name in marks.iter().filter_map(|name| self.sheet(*name)).flat_map(|it| it.locations.names()) {
            locations.extend((!locations.contains(&name)).then_some(name));
        }
        let circumstances = html! {
                   (number("Modifier", "--modifier", 0))
                   (number("Cover, in armour points", "--cover", ""))
                   (optional("Left open by it", "--exposed", "nothing", &locations))
                   div.wide { (ticks("Situation", "--situation,", combat.situations.names().map(|name| (name, false)))) }
                   (switch("To subdue", "--subdue"))
                   @if combat.movement.charge.is_some() {
                       (switch("Charging", "--charge")) (switch("Carrying on past", "--past"))
        (switch("Set against a charge", "--set"))
                   }
                   @if combat.special.as_ref().is_some_and(|it| it.leap.is_some()) { (switch("Leaping", "--leap")) }
               };
        let defences = [("", "by their tactics"), ("parry", "parry"), ("dodge", "dodge"), ("none", "none")];
        html! {
            (words(self.roller.words(["attack", standing.name.as_str()])))
            (select("Target", "word", marks))
            (optional("With", "--with", "their best", &standing.weapons))
            (choice("Defence", "--defence", "", defences))
            (more("Circumstances", circumstances))
            @if let Some(special) = &combat.special {
                (more("Special effects and luck", html! {
                    @for (label, flag) in [("Attacker wants", "--effects,"), ("Target wants", "--their-effects,")] {
                        div.wide.fields {
                            (optional(label, flag, "by their tactics", special.effects.names()))
                            (optional("and then", flag, "–", special.effects.names()))
                        }
                    }
                    (optional("Aiming for", "--location", "–", &locations))
                    (optional("Attacker’s luck", "--luck", "unspent", ["reroll", "swap", "damage", "resist"]))
                    (optional("Target’s luck", "--their-luck", "unspent", ["reroll", "swap", "damage", "attack", "resist"]))
                    (switch("Leave an impaling weapon in", "--leave-in"))
                }))
            }
        }
    }
}
