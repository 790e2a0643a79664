//! How a fighter chooses, when nobody chooses for them.

use super::Combat;
use crate::amount::whole;
use crate::name::{find, listed, same};
use crate::{Name, Result, Rules, Table, fault};

const KINDS: [&str; 14] = [
    "target", "weapon", "defence", "effects", "yield", "flee", "split", "spells", "heal", "luck", "charge", "aim",
    "leap", "aid",
];
const NEVER: &str = "never";
const BEST: &str = "best";

#[derive(Clone, Debug, Default)]
pub struct Tactics {
    pub target: Aim,
    /// The best, if they name none.
    pub weapon: Option<Name>,
    pub defence: Defence,
    /// Special effects, in order of liking.
    pub effects: Vec<Name>,
    /// The percentage of their health at or under which they give up, and run.
    pub yields: Option<i32>,
    pub flees: Option<i32>,
    pub splits: bool,
    /// On a major wound, and on resisting a special effect.
    pub spends_luck: bool,
    pub resists_with_luck: bool,
    pub charges: Habit,
    pub aims: Habit,
    pub leaps: Habit,
    pub aids: bool,
    /// In order of liking. With none named, they ready themselves while no foe is in reach.
    pub spells: Option<Vec<Name>>,
    /// The percentage of their health at or under which they cast any of those that heals.
    pub heals: i32,
}

/// When a fighter does something that is not always worth doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Habit {
    #[default]
    Never,
    /// When it pays.
    Best,
    Always,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Aim {
    /// The foe in their own place in the line, or else the next.
    #[default]
    Opposite,
    First,
    Weakest,
    /// This one, or else the foe opposite.
    At(Name),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Defence {
    /// Whichever is the likelier to work.
    #[default]
    Best,
    Parry,
    Dodge,
    None,
}

impl std::str::FromStr for Defence {
    type Err = crate::Fault;

    fn from_str(typed: &str) -> Result<Self> {
        let all = [
            (BEST, Self::Best),
            ("parry", Self::Parry),
            ("dodge", Self::Dodge),
            ("evade", Self::Dodge),
            ("none", Self::None),
        ];
        find("defence", typed, all)
    }
}

impl Tactics {
    /// The pack's tactics, with each of `own` over them in turn.
    pub fn new(combat: &Combat, own: &[&Table<String>]) -> Result<Self> {
        let mut tactics = Self::default();
        for (kind, choice) in combat.tactics.iter().chain(own.iter().flat_map(|own| own.iter())) {
            tactics.choose(combat, combat.tactic(kind.as_str())?, choice)?;
        }
        Ok(tactics)
    }

    fn choose(&mut self, combat: &Combat, kind: Name, typed: &str) -> Result<()> {
        let health = || {
            (!same(typed, NEVER) && !same(typed, "none"))
                .then(|| whole(typed, 0..=100).map_err(|fault| fault!("{fault}, or {NEVER}")))
                .transpose()
        };
        let flag = || find("choice", typed, [("yes", true), ("true", true), ("no", false), ("false", false)]);
        let habit = || {
            let (best, never) = (Habit::Best, Habit::Never);
            find(
                "choice",
                typed,
                [(BEST, best), ("always", Habit::Always), (NEVER, never), ("yes", best), ("no", never)],
            )
        };
        match kind.as_str() {
            "target" => {
                let aims = [("opposite", Aim::Opposite), ("first", Aim::First), ("weakest", Aim::Weakest)];
                let named = || crate::sheet::label(typed).map(Aim::At);
                self.target =
                    aims.iter().find(|(word, _)| same(word, typed)).map_or_else(named, |(_, aim)| Ok(*aim))?;
            }
            "weapon" => self.weapon = (!same(typed, BEST)).then(|| crate::sheet::label(typed)).transpose()?,
            "defence" => self.defence = typed.parse()?,
            "effects" => self.effects = combat.effects(typed)?,
            "yield" => self.yields = health()?,
            "flee" => self.flees = health()?,
            "spells" => {
                let named = typed.split(',').filter(|name| !name.trim().is_empty() && !same(name, "none"));
                self.spells = (!same(typed, BEST)).then(|| named.map(crate::sheet::label).collect()).transpose()?;
            }
            "heal" => self.heals = health()?.map_or(i32::MIN, |health| health.min(99)),
            "split" => self.splits = flag()?,
            "charge" => self.charges = habit()?,
            "aim" => self.aims = habit()?,
            "leap" => self.leaps = habit()?,
            "aid" => self.aids = flag()?,
            _ => {
                let uses = [("yes", 1), ("true", 1), ("no", 0), ("false", 0), ("effects", 2)];
                let uses = find("choice", typed, uses)?;
                (self.spends_luck, self.resists_with_luck) = (uses > 0, uses > 1);
            }
        }
        Ok(())
    }

    /// "strikes the foe opposite, parries or dodges as is best, yields at 25% health"
    pub fn in_words(&self) -> String {
        let target = match self.target {
            Aim::Opposite => "the foe opposite",
            Aim::First => "the first foe standing",
            Aim::Weakest => "the weakest foe",
            Aim::At(name) => name.as_str(),
        };
        let weapon = self.weapon.map(|weapon| format!(" with the {weapon}")).unwrap_or_default();
        let defence = ["parries or dodges as is best", "parries", "dodges", "never defends"][self.defence as usize];
        let liked = self.effects.iter().take(3).map(|name| name.as_str()).collect::<Vec<_>>().join(", then ");
        let parts = [
            Some(format!("strikes {target}{weapon}")),
            self.splits.then(|| "splits attacks".to_owned()),
            Some(defence.to_owned()),
            (!liked.is_empty()).then(|| format!("picks {liked}")),
            self.spells.as_ref().filter(|spells| !spells.is_empty()).map(|spells| format!("casts {}", listed(spells))),
            self.spends_luck.then(|| {
                format!(
                    "spends luck on major wounds{}",
                    if self.resists_with_luck { " and special effects" } else { "" }
                )
            }),
            self.flees.map(|health| format!("flees at {health}% health")),
            self.yields.map(|health| format!("yields at {health}% health")),
            (self.yields.or(self.flees).is_none()).then(|| "never gives up".to_owned()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Combat {
    /// Finds a kind of tactic.
    pub fn tactic(&self, typed: &str) -> Result<Name> {
        find("tactic", typed, KINDS.map(|kind| (kind, kind)).into_iter().chain([("defense", "defence")])).map(Name::new)
    }

    /// Reads a list of special effects. Rules that have none ignore it, so that one sheet serves under any.
    pub fn effects(&self, typed: &str) -> Result<Vec<Name>> {
        let Some(special) = &self.special else { return Ok(Vec::new()) };
        typed
            .split(',')
            .filter(|name| !name.trim().is_empty() && !same(name, "none"))
            .map(|name| special.effects.find("special effect", name))
            .collect()
    }
}

impl Rules {
    /// Checks a choice for a kind of tactic.
    pub fn tactic_choice(&self, tactic: Name, typed: &str) -> Result<String> {
        let mut tactics = Tactics::default();
        tactics.choose(&self.combat, tactic, typed)?;
        tactics.spells.iter().flatten().try_for_each(|spell| self.magic.fit_for_tactics(spell.as_str()).map(drop))?;
        Ok(typed.to_owned())
    }
}
