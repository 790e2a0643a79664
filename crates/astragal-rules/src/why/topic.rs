//! What can be asked about someone, and by what words.

use super::{Part, Why};
use crate::combat::Weapon;
use crate::growth::Trace;
use crate::name::{find, folded, same};
use crate::wounds::Site;
use crate::{Name, Result, Table};

#[derive(Clone, Copy, PartialEq)]
enum Topic {
    HitPoints,
    MostHitPoints,
    Armour,
    DamageBonus,
    Rank,
    Fatigue,
    FatigueRoll,
    Load,
    Allowance,
    Money,
    Savings,
    Mind,
    Age,
    Wealth,
    Experience,
    Characteristic(Name),
    Attribute(Name),
    Skill(Name),
    Location(Name),
    LocationHp(Name),
    LocationMostHp(Name),
    LocationArmour(Name),
    Weapon(Name),
    Spell(Name),
    Charm(Name),
    Thing(Name),
    Training(Name),
}

type Naming = fn(Name) -> Topic;

/// One way to ask for a topic: by its name, or as `group.name`.
struct Entry {
    group: &'static str,
    name: Name,
    topic: Topic,
    /// It is on their sheet, under this name.
    listed: bool,
}

/// Groups that only narrow down what a location's name asks for.
const NARROWING: [(&str, Naming); 3] =
    [("hp", Topic::LocationHp), ("max_hp", Topic::LocationMostHp), ("armour", Topic::LocationArmour)];

impl Why<'_> {
    fn weapons(&self) -> Vec<Weapon> {
        Weapon::all_of(self.me.profile, self.me.rules).into_iter().filter(|weapon| !weapon.flung).collect()
    }

    fn entries(&self) -> Vec<Entry> {
        let (me, sheet, rules, weapons) = (self.me, self.sheet, self.me.rules, self.weapons());
        let figures: [(_, &[&str], _); 15] = [
            (Topic::HitPoints, &["hit points", "hp"], true),
            (Topic::MostHitPoints, &["max_hp"], false),
            (Topic::Armour, &["armour", "armor", "protection"], true),
            (Topic::DamageBonus, &["damage bonus", "damage modifier", "db"], true),
            (Topic::Rank, &[rules.combat.turns.called.as_str(), "rank"], !weapons.is_empty()),
            (Topic::Fatigue, &["fatigue"], true),
            (Topic::FatigueRoll, &["Fatigue Roll"], true),
            (Topic::Load, &["load", "enc", rules.load.called.as_str()], true),
            (Topic::Allowance, &["allowance"], true),
            (Topic::Money, &["money", "purse"], true),
            (Topic::Savings, &["savings"], !sheet.savings.is_empty()),
            (Topic::Mind, &["room for spells", "free_mind"], rules.magic.mind.is_some()),
            (Topic::Age, &["age"], me.condition.age.is_some()),
            (Topic::Wealth, &["wealth"], sheet.wealth.is_some()),
            (Topic::Experience, &["experience rolls"], me.trace(Trace::Rolls) > 0),
        ];
        let mut entries = Vec::new();
        for (topic, names, has) in figures {
            let entry = |(at, name)| Entry { group: "figures", name: Name::new(name), topic, listed: has && at == 0 };
            entries.extend(names.iter().copied().enumerate().map(entry));
        }
        let spellings = rules.characteristic_spellings().map(|(word, name)| {
            let listed = word == name.as_str();
            Entry { group: "characteristics", name: Name::new(word), topic: Topic::Characteristic(name), listed }
        });
        entries.extend(spellings);
        let mut add = |group, listed, topic: Naming, names: &mut dyn Iterator<Item = Name>| {
            entries.extend(names.map(|name| Entry { group, name, topic: topic(name), listed }));
        };
        let is_known = |spell: &Name| sheet.magic.learnt(*spell) + sheet.magic.held(*spell) > 0;
        let spells = || rules.magic.spells.names().filter(is_known);
        let untried = spells().filter(|spell| rules.magic.kind_of(*spell).arts.is_some());
        add("attributes", true, Topic::Attribute, &mut rules.characters.attributes.names());
        add("skills", true, Topic::Skill, &mut me.known_skills());
        add("skills", false, Topic::Skill, &mut rules.characters.skills.names().chain(untried));
        add("skills", false, Topic::Skill, &mut weapons.iter().map(|weapon| weapon.skill));
        add("weapons", true, Topic::Weapon, &mut weapons.iter().map(|weapon| weapon.name));
        add("locations", true, Topic::Location, &mut me.body().names());
        add("spells", true, Topic::Spell, &mut spells());
        add("charms", true, Topic::Charm, &mut sheet.magic.charms.names());
        add("gear", true, Topic::Thing, &mut sheet.gear.iter().map(|thing| thing.name));
        add("training", true, Topic::Training, &mut me.traced(Trace::Studied).into_iter());
        entries
    }

    /// What there is to ask about on their sheet, group by group.
    pub fn topics(&self) -> Table<Vec<Name>> {
        let entries: Vec<_> = self.entries().into_iter().filter(|entry| entry.listed).collect();
        let groups = entries.chunk_by(|a, b| a.group == b.group);
        groups.map(|group| (Name::new(group[0].group), group.iter().map(|entry| entry.name).collect())).collect()
    }

    /// Unfolds everything that goes by a name, such as a weapon and its skill; `skills.Scimitar` picks one.
    pub fn explain(&self, typed: &str) -> Result<(Name, Vec<Part>)> {
        let mut entries = self.entries();
        let mut typed = typed.trim();
        if !entries.iter().any(|entry| entry.name.is(typed)) {
            let splits = [typed.split_once(['.', ' ']), typed.rsplit_once(' ').map(|(name, group)| (group, name))];
            for (group, name) in splits.into_iter().flatten() {
                let narrowing = NARROWING.iter().find(|row| same(row.0, group) && !self.me.body().is_empty());
                match narrowing.map(|(_, topic)| (topic, self.me.body().find("location", name))) {
                    Some((topic, Ok(location))) => return Ok((location, self.unfold(topic(location)))),
                    Some((_, Err(fault))) if typed.contains('.') => return Err(fault),
                    _ => {}
                }
                if entries.iter().any(|entry| same(entry.group, group)) {
                    entries.retain(|entry| same(entry.group, group));
                    typed = name;
                    break;
                }
            }
        }
        // Two spellings of one topic are one answer, and so are two topics of one name.
        let proper = |entry: &Entry| entries.iter().find(|it| it.topic == entry.topic).map_or(entry.name, |it| it.name);
        let search = |all: bool| {
            let among = entries.iter().filter(|entry| all || entry.listed || entry.name.is(typed));
            let kind = format!("figure of {}'s", self.me);
            find(&kind, typed, among.map(|entry| (entry.name.as_str(), folded(proper(entry).as_str()))))
        };
        let found = search(false).or_else(|_| search(true))?;
        let mut topics = Vec::new();
        for entry in entries.iter().filter(|entry| entry.name.is(&found)) {
            if topics.iter().all(|(_, topic)| *topic != entry.topic) {
                topics.push((entry.name, entry.topic));
            }
        }
        let mut parts: Vec<Part> = Vec::new();
        for part in topics.iter().flat_map(|(_, topic)| self.unfold(*topic)) {
            if parts.iter().all(|told| told.label != part.label) {
                parts.push(part);
            }
        }
        let rolled = |topic| matches!(topic, Topic::Skill(_) | Topic::Weapon(_) | Topic::Spell(_) | Topic::FatigueRoll);
        parts.extend(self.handicap().filter(|_| topics.iter().any(|(_, topic)| rolled(*topic))));
        crate::ensure!(!parts.is_empty(), "{} has no {typed}; `set` gives a value to a sheet", self.me);
        Ok((topics[0].0, parts))
    }

    fn unfold(&self, topic: Topic) -> Vec<Part> {
        let (me, sheet) = (self.me, self.sheet);
        let armour =
            |sites: Vec<Site>| sites.into_iter().map(|site| self.armour(site)).chain(self.protection()).collect();
        match topic {
            Topic::HitPoints => vec![self.hp()],
            Topic::MostHitPoints => vec![self.max_hp()],
            Topic::Armour if me.body().is_empty() => armour(vec![Site::General]),
            Topic::Armour => armour(me.body().names().map(Site::At).collect()),
            Topic::DamageBonus => vec![self.damage_bonus()],
            Topic::Rank => self.weapons().iter().map(|weapon| self.rank(weapon)).collect(),
            Topic::Fatigue => vec![self.fatigue()],
            Topic::FatigueRoll => vec![self.fatigue_roll()],
            Topic::Load => vec![self.load(), self.allowance(), self.step()],
            Topic::Allowance => vec![self.allowance()],
            Topic::Money => vec![self.money("money", &sheet.purse)],
            Topic::Savings => vec![self.money("savings", &sheet.savings)],
            Topic::Mind => Vec::from_iter(self.free_mind()),
            Topic::Age => Vec::from_iter(me.condition.age.map(|age| {
                let written = sheet.age.unwrap_or(age);
                Part::total(
                    "age",
                    [Part::written("as written", written), Part::played("birthdays since", age - written)],
                )
            })),
            Topic::Wealth => Vec::from_iter(sheet.wealth.map(|wealth| Part::written("wealth", wealth))),
            Topic::Experience => vec![Part::played("experience rolls in hand", me.trace(Trace::Rolls))],
            Topic::Characteristic(name) => vec![self.characteristic(name)],
            Topic::Attribute(name) => self.attribute(name),
            Topic::Skill(name) => vec![self.skill(name)],
            Topic::Location(name) => [vec![self.location_hp(name)], armour(vec![Site::At(name)])].concat(),
            Topic::LocationHp(name) => vec![self.location_hp(name)],
            Topic::LocationMostHp(name) => vec![self.location_max_hp(name)],
            Topic::LocationArmour(name) => armour(vec![Site::At(name)]),
            Topic::Weapon(name) => {
                let weapons = self.weapons().into_iter().filter(|weapon| weapon.name == name);
                let unfold = |weapon: Weapon| {
                    let parries = weapon.arms.ranges.is_empty() && !weapon.arms.natural;
                    let chances = [self.skill(weapon.skill), self.attack(&weapon)].into_iter();
                    (chances.chain(parries.then(|| self.parry(&weapon))))
                        .chain(self.damage(&weapon))
                        .chain([self.rank(&weapon)])
                };
                weapons.flat_map(unfold).collect()
            }
            Topic::Spell(name) => vec![self.casting(name), self.spell_points(name)],
            Topic::Charm(name) => vec![self.charm(name)],
            Topic::Thing(name) => {
                let uncounted = if sheet.enc.is_some() { ", not counted" } else { "" };
                let label = format_args!("{name}: {}{uncounted}", me.rules.load.called);
                let weight = sheet.gear.iter().zip(self.weights()).find(|(thing, _)| thing.name == name);
                Vec::from_iter(weight.map(|(_, weight)| Part::total(label, [weight])))
            }
            Topic::Training(name) => Vec::from_iter(self.training(name)),
        }
    }
}
