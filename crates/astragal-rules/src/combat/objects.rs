//! Breaking a rope, a door or a wall, a blow at a time.

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Share, Weapon};
use crate::amount::{MOST, bounded};
use crate::condition::Mark;
use crate::formula::{Formula, ratio, scope};
use crate::magic::UNDECIDED;
use crate::name::find;
use crate::wounds::Site;
use crate::{Actor, Name, Note, Outcome, Profile, REFUSED, Result, Rules, Table, fault};

scope!(OfClash, personal: false, "damage", "object", "weapon");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Objects {
    /// The things that can be smashed by name.
    pub kinds: Table<Object>,
    /// What a weapon loses by a blow of so much `damage`; `object` and `weapon` are the armour points of each.
    pub wear: Formula<OfClash>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct Object {
    /// What the object stops of each blow.
    pub ap: i32,
    /// The damage that breaks the object.
    pub hp: i32,
}

/// One of a run of blows at an object.
#[derive(Clone, Copy, Debug)]
pub struct Smash {
    pub name: Name,
    pub object: Object,
    pub weapon: Name,
    /// The run is over after it, and has its outcome.
    pub last: bool,
}

impl Profile {
    /// The weapon for close work that is named, or else the one that hits hardest.
    pub fn smasher(&self, typed: Option<&str>, rules: &Rules) -> Result<Name> {
        let (who, mut weapons) = (self.sheet.name, Weapon::all_of(self, rules));
        weapons.retain(|it| it.is_ordinary() && it.arms.ranges.is_empty());
        if let Some(typed) = typed {
            let known = rules.gear.spelt(typed).filter(|name| weapons.iter().any(|it| it.name == *name));
            let names = weapons.iter().map(|it| (it.name.as_str(), it.name));
            return known.map_or_else(|| find(&format!("hand weapon of {who}'s"), typed, names), Ok);
        }
        let best = weapons.iter().rev().max_by_key(|it| it.dice.min() + it.dice.max());
        best.map(|it| it.name).ok_or_else(|| fault!("{who} has nothing to strike with; `carry` gives a weapon"))
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn smash(&mut self, smash: &Smash) -> Outcome {
        let (&Smash { name, object, last, .. }, rules) = (smash, self.rules);
        let weapon = Weapon::all_of(self.profile, rules).into_iter().find(|it| it.name == smash.weapon);
        let (Some(weapon), Some(objects)) = (weapon, &rules.combat.objects) else { return REFUSED };
        let is_broken = |me: &Self| {
            !weapon.arms.natural && me.figure().corrosion(weapon.name, Site::General) >= weapon.arms.lasts()
        };
        if self.condition.mark(Mark::Smashing) == 0 {
            if let Some(unable) = self.unable() {
                return unable;
            }
            if is_broken(self) {
                let weapon = weapon.name;
                return self.decline(REFUSED, |me| format!("{me}'s {weapon} is broken; name another with --with."));
            }
            self.condition.set_mark(Mark::Smashing, object.hp + 1);
            self.tell(|me| {
                format!("{me} strikes at the {name} ({} AP, {} HP) with the {}.", object.ap, object.hp, weapon.name)
            });
        }
        let left = |me: &Self| me.condition.mark(Mark::Smashing) - 1;
        if left(self) > 0 && !is_broken(self) {
            self.batter(smash, &weapon, objects);
        }
        if !last {
            return UNDECIDED;
        }
        let left = left(self);
        self.condition.set_mark(Mark::Smashing, 0);
        if left == 0 {
            self.tell(|_| format!("The {name} breaks."));
            return "broken";
        }
        self.tell(|_| format!("The {name} holds, with {left} HP left; `--hp {left}` goes on from there."));
        if is_broken(self) { "weapon broken" } else { "holds" }
    }

    fn batter(&mut self, &Smash { name, object, .. }: &Smash, weapon: &Weapon, objects: &Objects) {
        let (me, arms) = (self.figure(), &weapon.arms);
        let (dice, bonus) = (me.edge(weapon.name, &weapon.dice, false).damage_with(&weapon.dice), me.damage_bonus());
        let bonuses = if let Share::Times(times) = weapon.share(false, &self.rules.combat) { times } else { 0 };
        let own = bounded(self.chance.roll(self.ask(&"damage"), &dice));
        let added = bounded((0..bonuses).map(|_| self.chance.roll(self.ask(&"damage bonus"), &bonus)).sum());
        let damage = (own + added).clamp(0, MOST);

        let had = self.condition.mark(Mark::Smashing) - 1;
        let lost = (damage - object.ap).clamp(0, had);
        self.condition.add_mark(Mark::Smashing, -lost);
        self.note(|_| {
            let added = if added == 0 { String::new() } else { format!(" {added:+} bonus = {damage}") };
            format!("Damage: {own} ({dice}){added}. The {name} loses {lost} of {had}.")
        });

        let (item, site) = (weapon.name, Site::General);
        let sound = arms.lasts() - self.figure().corrosion(item, site);
        let wear = objects.wear.given(&[damage, object.ap, arms.ap].map(ratio)).min(sound);
        if wear > 0 && !arms.natural {
            self.condition.add_mark(Mark::Corroded { item, site }, wear);
            self.tell(|me| match wear == sound {
                true => format!("{me}'s {item} breaks."),
                false => format!("{me}'s {item} loses {wear} of {sound}."),
            });
        }
    }
}
