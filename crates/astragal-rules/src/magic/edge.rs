//! What spells do in a fight.

use astragal_dice::Dice;

use super::Trace;
use super::chapter::DieSteps;
use super::spell::Enchantment;
use crate::condition::Mark;
use crate::gear::Possession;
use crate::{Figure, Name};

/// What spells do to someone's use of one weapon, and to their defence.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edge {
    /// Added to the chance to hit.
    pub attack: i32,
    /// Percentages of the chances to hit and to dodge that are gained or lost.
    pub attack_percent: i32,
    pub dodge_percent: i32,
    /// Taken off a foe's chance to hit them.
    pub elusive: i32,
    pub cannot_attack: bool,
    pub cannot_parry: bool,
    /// In place of the weapon's own dice.
    pub dice: Option<Dice>,
    /// Added to the damage, and never doubled.
    pub damage: Option<Dice>,
    /// Further missiles, each rolled for by itself.
    pub missiles: u8,
    /// A blow must overcome this on the resistance table to do any harm.
    pub resists_damage: i32,
    /// The percent chance that a missile which does not impale sets its target alight.
    pub ignites: i32,
}

/// Two lots of dice as one; the first alone if that is more than can be rolled.
fn plus(dice: &Dice, more: &Dice) -> Dice {
    dice.plus(more).unwrap_or_else(|_| dice.clone())
}

impl DieSteps {
    /// Dice whose first term has gone so many rungs up, or down.
    pub(crate) fn moved(&self, dice: &Dice, rungs: i32) -> Dice {
        (0..rungs.abs()).fold(dice.clone(), |dice, _| self.shifted(&dice, rungs.signum()))
    }

    fn shifted(&self, dice: &Dice, way: i32) -> Dice {
        let stepped = dice.split_first().and_then(|(count, sides, rest)| {
            let first = Dice::die(sides).times(count).ok()?;
            let at = self.ladder.iter().position(|rung| *rung == first)?;
            Some(plus(self.ladder.get(at.checked_add_signed(way as isize)?)?, &rest))
        });
        stepped.unwrap_or_else(|| plus(dice, &Dice::constant((self.otherwise * way).into())))
    }
}

impl Edge {
    fn enchant(&mut self, spell: &Enchantment, points: i32, own: &Dice, steps: Option<&DieSteps>) {
        self.attack += spell.attack.at(points);
        self.missiles = self.missiles.saturating_add(spell.missiles.at(points).clamp(0, u8::MAX.into()) as u8);
        let flat = Some(spell.damage.at(points)).filter(|it| *it != 0).map(|it| Dice::constant(it.into()));
        for more in spell.adds.iter().chain(&flat) {
            self.damage = Some(self.damage.as_ref().map_or_else(|| more.clone(), |dice| plus(dice, more)));
        }
        for steps in std::iter::repeat_n(steps, spell.steps.into()).flatten() {
            self.dice = Some(steps.moved(self.dice.as_ref().unwrap_or(own), 1));
        }
        // Dice that stand in for the weapon's own leave nothing to multiply, whichever spell came first.
        let multiplied = spell.times.and_then(|times| own.times(times.into()).ok());
        self.dice = spell.dice.clone().or(self.dice.take()).or(multiplied);
    }

    /// A chance to hit with its spells.
    pub fn attack_with(&self, chance: i32) -> i32 {
        (chance + self.attack) * (100 + self.attack_percent).max(0) / 100
    }

    /// A weapon's damage with its spells, before any bonus for strength.
    pub fn damage_with(&self, own: &Dice) -> Dice {
        let dice = self.dice.as_ref().unwrap_or(own);
        self.damage.as_ref().map_or_else(|| dice.clone(), |more| plus(dice, more))
    }
}

impl<'a> Figure<'a> {
    /// A weapon of theirs, if it has any wood that a spell could burn.
    pub(super) fn wooden(self, weapon: Name) -> Option<&'a Possession> {
        let mut gear = self.setting.profile.sheet.gear.iter();
        gear.find(|thing| thing.name == weapon).filter(|thing| self.rules.gear.item(thing.kind()).wooden)
    }

    pub fn edge(self, weapon: Name, dice: &Dice, missile: bool) -> Edge {
        let mut edge = Edge::default();
        for spell in self.spells() {
            let (does, points) = (spell.does, spell.points);
            edge.attack_percent += does.attack_percent;
            edge.dodge_percent += does.dodge_percent;
            edge.elusive += does.elusive.at(points);
            edge.resists_damage += does.resists_damage.at(points);
            edge.cannot_attack |= does.cannot_attack;
            edge.cannot_parry |= does.cannot_parry;
            if let Some(enchantment) =
                does.weapon.as_ref().filter(|it| (it.every || spell.on == Some(weapon)) && it.serves(missile))
            {
                edge.enchant(enchantment, points, dice, self.rules.magic.die_steps.as_ref());
                edge.ignites = edge.ignites.max(self.condition.mark(Mark::Magic(Trace::Ignites(spell.name))));
            }
            if let Some(location) = spell.on.filter(|at| does.numbs && self.body().get(*at).is_some()) {
                self.hamper(&mut edge, location);
            }
        }
        Edge { attack_percent: edge.attack_percent.max(-100), dodge_percent: edge.dodge_percent.max(-100), ..edge }
    }

    /// What a numb location costs them: the first that holds anything has the weapon, and any other the shield.
    fn hamper(self, edge: &mut Edge, location: Name) {
        let part = self.part(location);
        let leads = self.weapon_arm() == Some(location);
        edge.cannot_attack |= leads;
        edge.cannot_parry |= part.holds && !leads;
        if part.walks || part.stages.first().is_some_and(|stage| stage.lame) {
            edge.dodge_percent -= 100;
        }
    }
}
