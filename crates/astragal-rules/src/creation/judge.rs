//! Every rule that a build breaks.

use std::fmt;

use super::calling::Sort;
use super::pools::QUICK;
use super::{Build, Pool, Quick};
use crate::name::{either, find, listed};
use crate::{Name, Result};

/// A rule of creation, by the name that waives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule(&'static str);

impl Rule {
    const ALL: [&str; 18] = [
        "species",
        "range",
        "total",
        "age",
        "decline",
        "points",
        "list",
        "picks",
        "cap",
        "breadth",
        "steps",
        "ceiling",
        "calling",
        "magic",
        "cult",
        "mind",
        "passions",
        "advantages",
    ];

    pub fn find(typed: &str) -> Result<Self> {
        find("rule of creation", typed, Self::ALL.map(|name| (name, Self(name))))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Breach {
    pub rule: Rule,
    pub says: String,
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.rule, self.says)
    }
}

/// Notes a breach of a rule, unless the condition holds.
macro_rules! demand {
    ($found:ident, $rule:literal, $holds:expr, $($words:tt)*) => {
        debug_assert!(Rule::ALL.contains(&$rule));
        let holds: bool = $holds;
        if !holds {
            $found.push(Breach { rule: Rule($rule), says: format!($($words)*) });
        }
    };
}

impl Build<'_> {
    pub fn breaches(&self) -> Vec<Breach> {
        let mut found = Vec::new();
        self.judge_body(&mut found);
        self.judge_age(&mut found);
        self.judge_skills(&mut found);
        self.judge_calling(&mut found);
        self.judge_magic(&mut found);
        self.judge_nature(&mut found);
        found
    }

    pub fn unwaived(&self) -> Vec<Breach> {
        self.breaches().into_iter().filter(|breach| !self.choices.waived.contains(&breach.rule)).collect()
    }

    fn judge_body(&self, found: &mut Vec<Breach>) {
        let ((name, species), scores) = (self.choices.species(self.rules), &self.choices.characteristics);
        let open = self.rules.creation.species.iter().map(|it| it.0);
        demand!(found, "species", open.clone().any(|it| it == name), "a player may be {}, not {name}", either(open));
        for (characteristic, score) in scores.iter() {
            let (least, most) = species.characteristics.get(characteristic).map_or((0, 0), |it| (it.min(), it.max()));
            let fits = (least..=most).contains(&i64::from(*score));
            demand!(found, "range", fits, "{characteristic} is {score}; for {name} it runs from {least} to {most}");
        }
        let (sum, total) = (scores.rows().sum::<i32>(), self.total());
        let adds_up = !self.choices.method(self.rules).bought || sum == total;
        demand!(found, "total", adds_up, "the characteristics add up to {sum}, and should to {total}");
    }

    fn judge_age(&self, found: &mut Vec<Breach>) {
        let (age, creation) = (self.age, &self.rules.creation);
        let spans = creation.ages.rows().map(|time| format!("{} to {}", time.ages().start(), time.ages().end()));
        demand!(found, "age", self.years().ages().contains(&age), "{age} is not from {}", either(spans));
        let (taken, due) = (self.choices.decline.rows().sum::<i32>(), self.decline());
        demand!(found, "decline", taken == due, "age {age} takes {due} off the characteristics, not {taken}");
        for (name, _) in self.choices.decline.iter().filter(|(_, points)| **points > 0) {
            let spared = creation.never_declines.iter().any(|it| it.0 == name);
            demand!(found, "decline", !spared, "age takes nothing off {name}");
            demand!(found, "decline", self.score(name) > 0, "that leaves no {name}");
        }
    }

    fn judge_skills(&self, found: &mut Vec<Breach>) {
        let (free, mut pools) = (self.free_pool(), self.background_pools());
        pools.push(free);
        for pool in &pools {
            self.judge_pool(pool, found);
        }
        let raised = self.choices.spent(free.name).rows().filter(|points| **points > 0).count();
        if let Some(most) = self.rules.creation.free.breadth {
            demand!(
                found,
                "breadth",
                raised <= most.into(),
                "{} points go on at most {most} skills, not {raised}",
                free.name
            );
        }
        if let Some(quick) = self.rules.creation.quick.as_ref().filter(|_| self.choices.quick) {
            self.judge_quick(quick, found);
            for stage in self.rules.creation.backgrounds.names() {
                demand!(
                    found,
                    "points",
                    self.choices.spent(stage).is_empty(),
                    "the quick method has no {stage} points"
                );
            }
        }
    }

    fn judge_pool(&self, pool: &Pool, found: &mut Vec<Breach>) {
        let (name, spent) = (pool.name, self.choices.spent(pool.name));
        if let Some(points) = pool.points {
            let sum = spent.rows().sum::<i32>();
            let after = if pool.background.is_none() && self.magic_cost() > 0 { " for skills" } else { "" };
            demand!(found, "points", sum <= points, "{sum} {name} points are spent, of {points}{after}");
        }
        for (skill, &points) in spent.iter() {
            let (least, most) = (pool.least, pool.most.unwrap_or(i32::MAX));
            demand!(found, "cap", points <= most, "{skill} has {points} {name} points, and may have at most {most}");
            demand!(found, "cap", points >= least, "{skill} has {points} {name} points, and needs at least {least}");
            if let Some(background) = pool.background {
                let listed = background.skills.iter().any(|it| it.0 == skill);
                let listed = listed || background.picks.iter().any(|pick| pick.admits(skill));
                demand!(
                    found,
                    "list",
                    listed,
                    "{skill} is not on the list of the {name} {}",
                    self.choices.backgrounds[name]
                );
            } else {
                demand!(
                    found,
                    "list",
                    self.is_open(skill),
                    "{skill} takes no {name} points unless a background gives it"
                );
            }
        }
        for pick in pool.background.iter().flat_map(|background| &background.picks) {
            let (taken, most) = (pick.taken(spent), pick.take);
            demand!(found, "picks", taken.len() <= most.into(), "the {name} gives only {most} of {}", listed(taken));
        }
    }

    fn judge_quick(&self, quick: &Quick, found: &mut Vec<Breach>) {
        let spent = self.choices.spent(Name::new(QUICK));
        let [mut used, mut steps] = [spent.rows().copied().collect(), quick.steps.clone()];
        used.sort_unstable();
        steps.sort_unstable();
        demand!(found, "steps", used == steps, "the quick method gives {}, one to a skill", listed(&quick.steps));
        let (trades, due) = (spent.names().filter(|skill| self.is_professional(*skill)).count(), quick.professional);
        demand!(found, "steps", trades == usize::from(due), "{due} steps go on professional skills, not {trades}");
        for (skill, step) in spent.iter() {
            let (base, most) = (self.base(skill), quick.ceiling);
            demand!(
                found,
                "ceiling",
                base + step <= most,
                "{skill} would be {base} + {step} = {}, past {most}",
                base + step
            );
        }
    }

    fn judge_calling(&self, found: &mut Vec<Breach>) {
        let (Some(name), Some(calling)) = (self.choices.calling, self.calling()) else { return };
        for (characteristic, least) in calling.needs.iter() {
            let score = self.score(characteristic);
            demand!(found, "calling", score >= *least, "{name} needs {characteristic} {least}, not {score}");
        }
        demand!(found, "calling", self.age >= calling.age, "{name} needs an age of {}, not {}", calling.age, self.age);
        if let Some(skill) = calling.skill {
            demand!(found, "calling", self.has(skill.0), "{name} needs the skill {}", skill.0);
        }
        if let Some(companion) = &calling.companion {
            let (mind, dice) = (self.lent(), &companion.mind);
            demand!(
                found,
                "range",
                dice.can_total(mind.into()),
                "the {}'s mind is {mind}, which {dice} cannot give",
                companion.name
            );
        }
        let (cost, (least, most)) = (self.magic_cost(), self.magic_budget());
        demand!(found, "magic", cost <= most, "{name} may spend {most} points on magic, not {cost}");
        demand!(found, "magic", cost >= least, "{name} must spend {least} points on magic, not {cost}");
        for (sort, least) in self.owed() {
            let what = match (sort, &calling.companion) {
                (Sort::Spell(kind), _) => format!("{kind} magic"),
                (_, companion) => companion.iter().map(|it| it.name.as_str()).collect(),
            };
            demand!(found, "magic", false, "{name} needs {what} of at least {least}");
        }
        for (characteristic, raise) in calling.raises.iter() {
            let is_raised = self.choices.magic.get(characteristic).is_some_and(|points| *points > 0);
            let (score, most) = (self.score(characteristic), raise.up_to);
            demand!(
                found,
                "magic",
                !is_raised || score <= most,
                "{characteristic} may be raised to {most}, not {score}"
            );
        }
    }

    fn judge_magic(&self, found: &mut Vec<Breach>) {
        let (wares, who) = (self.wares(), self.choices.calling.map_or("someone with no calling", Name::as_str));
        for name in self.choices.magic.names() {
            demand!(found, "magic", wares.iter().any(|ware| ware.name == name), "{who} cannot buy {name}");
        }
        let mut trial = self.known();
        for (spell, points) in self.known().spells.iter() {
            if let Err(fault) = trial.write("spells", spell, Some(&points.to_string()), self.rules) {
                demand!(found, "magic", false, "{fault}");
            }
            let teacher = self
                .choices
                .cult
                .map_or("only a cult, and they have none".into(), |it| format!("others than the {it}"));
            demand!(found, "cult", self.is_taught(spell), "{spell} is taught by {teacher}");
        }
        if let Some((filled, room)) = self.mind() {
            demand!(found, "mind", filled <= room, "the spells fill {filled} points, and there is room for {room}");
        }
    }

    fn judge_nature(&self, found: &mut Vec<Breach>) {
        let most = self.rules.creation.passions.as_ref().map_or(0, |passions| passions.bonuses.len());
        let count = self.choices.passions.len();
        demand!(found, "passions", count <= most, "there may be {most} passions, not {count}");
        let (chosen, most) = (&self.choices.advantages, self.choices.level(self.rules).advantages);
        demand!(
            found,
            "advantages",
            chosen.len() <= most.into(),
            "this level has {most} advantages, not {}",
            chosen.len()
        );
        for (at, advantage) in chosen.iter().enumerate() {
            demand!(found, "advantages", !chosen[..at].contains(advantage), "{advantage} is taken twice");
        }
    }
}
