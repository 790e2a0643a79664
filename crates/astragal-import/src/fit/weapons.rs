//! Weapons: which of the pack's each is like, the skill that wields it, and whether its damage has the bonus in it.

use astragal_dice::Dice;
use astragal_dice::chance::Chance;
use astragal_rules::amount::Distance;
use astragal_rules::combat::Make;
use astragal_rules::gear::{Item, Possession};
use astragal_rules::name::{folded, same};
use astragal_rules::sheet::label;
use astragal_rules::{Name, Rules};

use super::damage::{Share, is_sum, may_hold, share_given, split};
use super::{Fitting, look};
use crate::block::{List, Weapon};
use crate::pattern::{numbers, pattern};

const SHORT: [(&str, &str); 10] = [
    ("med", "medium"),
    ("lg", "large"),
    ("sm", "small"),
    ("lt", "light"),
    ("hvy", "heavy"),
    ("brawl", "fist"),
    ("punch", "fist"),
    ("unarmed", "fist"),
    ("hoof", "kick"),
    ("staff", "quarterstaff"),
];

pub(super) fn is_beastly(name: &str) -> bool {
    let beastly = pattern!(
        r"\b(?:bite|claw|talon|tail|sting|gore|horn|tusk|hoof|hooves|trample|peck|beak|tentacle|pincer|mandible|jaw|",
        r"rake|fang|breath|constrict|swallow|spit|rear|plunge|buffet|pseudopod)s?\b",
    );
    beastly.is_match(name)
}

fn is_firearm(name: &str) -> bool {
    let firearm = pattern!(
        r"(?:gun|\b(?:pistol|revolver|rifle|musket|carbine|[ah]+rquebus|blunderbuss|derringer|automatic|firearm|smg|",
        r"(?:flint|match|wheel)-?lock|cannon|blaster|laser|taser|blowpipe|grenade|flamethrower|arbalest))s?\b",
    );
    firearm.is_match(name) && !pattern!(r"\b(?:butt|whip|bayonet|club|stock|sword)").is_match(name)
}

/// Whether the wielder's strength has no part in the harm that it does.
fn is_effortless(name: &str) -> bool {
    is_firearm(name) || pattern!(r"\b(?:breath|spit|gaze|ray)\b").is_match(name)
}

fn words(name: &str) -> Vec<String> {
    let name = pattern!(r"\(.*\)|\b[12]-?h\b| (?:attack|parry)$").replace_all(name, " ").to_lowercase();
    let word = |word: &str| SHORT.iter().find(|(short, _)| *short == word).map_or(word, |(_, long)| long).to_owned();
    name.split([' ', '.', '-']).filter(|word| !word.is_empty()).map(word).collect()
}

/// The pack's weapon of this name, or else the nearest of its kind, and whether the name was its own.
fn likeness(name: &str, damage: Option<&Dice>, rules: &Rules) -> Option<(Name, bool)> {
    let (gear, words) = (&rules.gear, words(name));
    let spelt = |text: &str| {
        let found = gear.spelt(text).or_else(|| gear.spelt(text.strip_suffix('s')?));
        found.filter(|item| gear.item(*item).damage.is_some())
    };
    if let Some(item) = spelt(name).or_else(|| spelt(&words.join(" "))) {
        return Some((item, true));
    }
    let last = words.last().filter(|last| last.len() > 2)?;
    let kind = ["sword", "spear", "crossbow", "bow", "axe", "hammer"].into_iter().find(|kind| last.ends_with(kind));
    let kind = kind.unwrap_or(last);
    let is_akin = |(item, row): &(Name, &Item)| row.damage.is_some() && folded(item.as_str()).ends_with(kind);
    let distance = |(item, row): &(Name, &Item)| {
        let shares = words.iter().filter(|word| item.as_str().contains(word.as_str())).count();
        let gap = damage.zip(row.damage.as_ref()).map_or(0, |(own, its)| own.max().abs_diff(its.max()));
        (std::cmp::Reverse(shares), row.fights.thrown, gap)
    };
    let first = words.first().and_then(|first| spelt(first)).filter(|item| gear.item(*item).shield > 0);
    let akin = gear.items.iter().filter(is_akin).min_by_key(distance).map(|(item, _)| item);
    first.or_else(|| spelt(last)).or(akin).map(|item| (item, false))
}

/// The dice of the pack's weapon of this very name.
fn usual_damage<'r>(weapon: &Weapon, rules: &'r Rules) -> Option<&'r Dice> {
    let (item, _) = likeness(&weapon.name, None, rules).filter(|(_, is_own)| *is_own)?;
    rules.gear.item(item).damage.as_ref()
}

impl<C: Chance> Fitting<'_, C> {
    pub(super) fn weapons(&mut self) {
        let (block, rules) = (self.block, self.rules);
        let bonus = look(&self.sheet, rules, |me| me.damage_bonus());
        let damages: Vec<_> = block.weapons.iter().map(|weapon| self.damage(weapon, &bonus)).collect();
        // Where one weapon shows the bonus, another that doesn't takes none.
        let is_shown = damages.iter().flatten().any(|(.., share)| matches!(share, Share::Whole | Share::Half));
        for (weapon, damage) in block.weapons.iter().zip(damages) {
            let said = |(own, whole, share): (Dice, Dice, Share)| {
                (own, whole, if is_shown && share == Share::Unsaid { Share::None } else { share })
            };
            if let Some((_, whole, Share::Unsaid)) = &damage
                && !is_shown
                && may_hold(whole, &bonus)
                && usual_damage(weapon, rules) != Some(whole)
            {
                self.remarks.push(format!(
                    "{} {whole} is taken to leave out the damage bonus; if it has it already, write \
                     \"(no bonus)\" after it.",
                    weapon.name
                ));
            }
            if self.arm(weapon, damage.map(said)).is_none() {
                let chance = weapon.chance.as_ref().and_then(|it| it.each.first()).map(|it| format!("{it}%"));
                let parry = weapon.parry.map(|it| format!("parry {it}%"));
                let facts = [Some(weapon.name.clone()), chance, weapon.damage.clone(), parry].into_iter().flatten();
                self.unread.push(facts.chain(weapon.remarks.clone()).collect::<Vec<_>>().join(" "));
            }
        }
        // A skill with a weapon's name, or a style that lists one, means that they have the weapon.
        let styled = block.styles.iter().filter(|_| block.weapons.is_empty());
        let styled = styled.flat_map(|(skill, list)| {
            list.split([',', '&']).flat_map(|it| it.split(" and ")).map(move |name| (name.trim(), skill, None))
        });
        let skills = block
            .skills
            .iter()
            .map(|(skill, score)| (skill.as_str(), skill, score.each.get(1).filter(|_| score.each.len() == 2)));
        let has_gear = block.lists.iter().any(|(list, ..)| *list == List::Gear);
        let is_equipped = block.unarmed || (has_gear && !block.weapons.is_empty());
        for (name, skill, parry) in skills.chain(styled).filter(|_| !is_equipped).collect::<Vec<_>>() {
            let Some((item, is_own)) = likeness(name, None, rules) else { continue };
            let is_held = |thing: &Possession| thing.kind() == item || thing.fights.skill.is_some_and(|it| it.is(name));
            let natural = &rules.characters.species[self.sheet.species].weapons;
            let is_born = natural.iter().any(|it| it.0 == item) && block.strike_rank.is_none();
            let is_born = is_born || (!block.weapons.is_empty() && same(name, "Unarmed"));
            if !self.sheet.gear.iter().any(is_held) && !is_born && self.sheet.skills.spelt(skill).is_some() {
                let name = pattern!(" (?:attack|parry)$").replace(name, "").into_owned();
                let parry = parry.copied().filter(|_| self.person.1 == 1);
                if !is_own {
                    self.remarks.push(format!("{name} has no damage given, so it counts as a {item}."));
                }
                self.arm(&Weapon { name, skill: Some(skill.clone()), parry, ..Weapon::default() }, None);
            }
        }
        if let Some(rank) = block.strike_rank.filter(|_| !rules.combat.turns.lowest_first || self.sheet.gear.is_empty())
        {
            self.unused.push(format!("strike rank {rank}"));
        }
    }

    /// Splits a weapon's damage, with what its name and the pack can tell.
    fn damage(&mut self, weapon: &Weapon, bonus: &Dice) -> Option<(Dice, Dice, Share)> {
        let (own, whole, share) = split(weapon, bonus)?;
        Some(match (share, usual_damage(weapon, self.rules)) {
            (Share::Unsaid, _) if is_effortless(&weapon.name) => (own, whole, Share::None),
            (Share::Unsaid, Some(usual)) if is_sum(&whole, usual, bonus) => {
                self.remarks.push(format!("{} {whole} is taken for {usual} and the damage bonus.", weapon.name));
                (usual.clone(), whole, Share::Whole)
            }
            _ => (own, whole, share),
        })
    }

    fn arm(&mut self, weapon: &Weapon, damage: Option<(Dice, Dice, Share)>) -> Option<()> {
        let (block, rules) = (self.block, self.rules);
        let own = damage.as_ref().map(|(own, ..)| own);
        let is_natural = weapon.natural || is_beastly(&weapon.name);
        let like =
            likeness(&weapon.name, own, rules).or_else(|| likeness("shield", own, rules).filter(|_| weapon.shield));
        let like = like.map(|(item, _)| item).filter(|item| !is_natural || rules.gear.item(*item).fights.natural);
        let arms = like.map_or(&rules.combat.unlisted, |item| &rules.gear.item(item).fights);
        if damage.is_none() && (like.is_none() || weapon.damage.is_some()) {
            return None;
        }
        let mut name = like.filter(|item| item.is(&weapon.name)).or(label(&weapon.name).ok())?;
        if self.sheet.count(name) > 0 {
            let is_thrown = !weapon.ranges.is_empty();
            name = label(&format!(
                "{name} {}",
                if is_thrown { "thrown".to_owned() } else { (self.sheet.gear.len() + 1).to_string() }
            ))
            .ok()?;
        }
        let (skill, parry) = self.wielding(weapon, name, like);
        if skill.is_none() {
            (like.is_some() || is_natural || weapon.size.is_some()).then_some(())?;
            self.remarks.push(format!("{name} has no skill given, so it has the base chance."));
        }

        let (mut ranges, mut effects, mut others) = (weapon.ranges.clone(), Vec::new(), Vec::new());
        for remark in &weapon.remarks {
            let known = rules.gear.items.rows().flat_map(|item| &item.fights.effects);
            let stem = folded(remark.strip_suffix("ing").unwrap_or(remark));
            match known.copied().find(|effect| stem.len() > 2 && folded(effect.as_str()).starts_with(&stem)) {
                _ if pattern!(r"^range:? [\d/ ]+m?$").is_match(remark) => ranges = numbers(remark).collect(),
                Some(effect) => effects.push(effect),
                None => others.push(remark.as_str()),
            }
        }
        if !others.is_empty() {
            self.notes.push(format!("{name}: {}", others.join(", ")));
        }
        let mut ranges: Vec<_> = ranges
            .iter()
            .filter(|far| **far > 0)
            .filter_map(|far| format!("{far}m").parse::<Distance>().ok())
            .collect();
        if ranges.is_empty()
            && arms.ranges.is_empty()
            && is_firearm(&weapon.name)
            && let Some((item, _)) = likeness("crossbow", own, rules)
        {
            ranges.clone_from(&rules.gear.item(item).fights.ranges);
            self.remarks.push(format!("{name} has no range given, so it has that of a {item}."));
        }
        let is_missile = !ranges.is_empty() || !arms.ranges.is_empty();
        let (damage, with_bonus) = match damage {
            Some((_, whole, Share::None)) if is_effortless(&weapon.name) => (Some(whole), true),
            Some((own, _, share)) if share == Share::Unsaid || Some(share) == share_given(arms, is_missile, rules) => {
                (Some(own), false)
            }
            Some((_, whole, _)) => (Some(whole), true),
            None => (None, false),
        };
        let points = |stated: Option<i32>, usual: i32| {
            stated.or(weapon.points.filter(|_| usual > 0)).filter(|it| (1..=10_000).contains(it))
        };
        // With no skill of its own, the rules work out for themselves how unwieldy it is.
        let handicap = skill.map_or(0, |_| weapon.handicap);
        let fights = Make {
            ap: points(weapon.ap, arms.ap),
            hp: points(weapon.hp, arms.hp),
            strikes_at: weapon.strike_rank.or(block.strike_rank).map(|rank| rank.min(10_000)),
            size: weapon.size,
            effects: Some(effects).filter(|effects| !effects.is_empty()),
            ranges: Some(ranges).filter(|ranges| !ranges.is_empty()),
            natural: (is_natural || arms.natural).then_some(true),
            skill,
            with_bonus,
            attack: handicap,
            parry: parry + handicap,
            ..Make::default()
        };
        self.sheet.gear.push(Possession {
            damage,
            like: like.filter(|item| *item != name),
            fights,
            ..Possession::new(name, 1)
        });
        Some(())
    }

    /// The skill that wields a weapon, and what a parry with it adds to that.
    fn wielding(&mut self, weapon: &Weapon, name: Name, like: Option<Name>) -> (Option<Name>, i32) {
        let (block, people) = (self.block, self.person.1);
        let (attack, parry) = match weapon.chance.as_ref().map(|score| (score, &score.each[..])) {
            Some((_, &[attack, parry])) if people == 1 => (Some(attack), Some(parry)),
            Some((score, _)) => (self.number(name.as_str(), score), weapon.parry),
            None => (None, weapon.parry),
        };
        let written = |typed: &str| self.sheet.skills.spelt(typed);
        let own = words(&weapon.name);
        let is_listed = |list: &str| {
            let listed: Vec<_> =
                list.split([',', ' ']).map(|word| word.to_lowercase()).filter(|it| it.len() > 2).collect();
            own.last().is_some_and(|last| listed.iter().any(|word| last.ends_with(word.trim_end_matches('s'))))
        };
        let is_named = |list: &str| list.split(',').any(|listed| same(listed, &weapon.name));
        let style = |fits: &dyn Fn(&str) -> bool| {
            block.styles.iter().find(|(_, list)| fits(list)).and_then(|it| written(&it.0))
        };
        let class = like.and_then(|item| self.rules.gear.item(item).skill).and_then(|skill| written(skill.0.as_str()));
        let akin = || self.sheet.skills.names().find(|skill| words(skill.as_str()).last() == own.last());
        let general =
            || ["Close Combat", "Melee", "Fighting", "Unarmed Combat", "Unarmed"].into_iter().find_map(written);
        let ranged =
            like.is_some_and(|item| !self.rules.gear.item(item).fights.ranges.is_empty()) || !weapon.ranges.is_empty();
        let found = (weapon.skill.as_deref().and_then(written))
            .or_else(|| written(&weapon.name))
            .or_else(|| style(&is_named))
            .or_else(|| style(&is_listed))
            .or(class)
            .or_else(|| style(&|_| true))
            .or_else(akin)
            .or_else(|| match is_firearm(&weapon.name) {
                true => written("Firearms").or_else(|| written("Ranged Combat")),
                false if ranged => written("Ranged Combat"),
                false => general(),
            });
        let skill = match attack.or(parry.filter(|_| found.is_none())) {
            Some(percent) => self.learn(weapon.skill.as_deref().unwrap_or(name.as_str()), percent),
            None => found,
        };
        let percent = skill.map(|skill| self.sheet.skills[skill]);
        (skill, parry.zip(percent).map_or(0, |(parry, percent)| parry.min(10_000) - percent))
    }
}
