//! One character, as they are now.

use std::fmt;

use astragal_dice::Dice;
use astragal_rules::calendar::NEVER;
use astragal_rules::checks::Luck;
use astragal_rules::clock::Due;
use astragal_rules::condition::Mark;
use astragal_rules::effects::{Effect, Target};
use astragal_rules::gear::Store;
use astragal_rules::hazards::course::{Case, Step};
use astragal_rules::hazards::disease::Stage;
use astragal_rules::profile::Piece;
use astragal_rules::wounds::{Cut, Site};
use astragal_rules::{Figure, Name, Rules, Status, Table};
use serde::Serialize;

use crate::world::{Id, State};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SheetView {
    pub name: Name,
    pub species: Name,
    pub npc: bool,
    pub status: Status,
    /// Why they are down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    pub hp: i32,
    pub max_hp: i32,
    pub fatigue: Name,
    /// The class with its penalty and causes: "Winded (+3): 1 from travel".
    pub fatigue_in_words: String,
    pub fatigue_by_cause: Table<u8>,
    pub fatigue_roll: i32,
    pub fatigue_roll_in_words: String,
    pub enc: f64,
    pub load: super::LoadView,
    pub damage_bonus: String,
    /// Those that the sheet gives, and any that have changed from the species' average.
    pub characteristics: Table<i32>,
    /// What those make of them, such as sapient.
    pub nature: Table<Name>,
    /// With passing effects.
    pub skills: Table<i32>,
    /// The skills without passing effects.
    #[serde(skip)]
    pub learnt: Table<i32>,
    /// What is left of each, and the most.
    pub attributes: Table<Pool>,
    #[serde(flatten)]
    pub magic: super::MagicView,
    #[serde(flatten)]
    pub growth: super::GrowthView,
    pub traits: Vec<Name>,
    pub locations: Table<LocationView>,
    /// Over the whole body, where there are no locations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub armour: Option<ArmourView>,
    /// The blows that are not yet healed, and the care that each has had.
    pub wounds: Vec<Cut>,
    pub weapons: Vec<Weapon>,
    pub gear: Table<u32>,
    /// Each of those with its count: "2 bundles of 20 arrows".
    #[serde(skip)]
    pub gear_in_words: Table<String>,
    /// Armour that is carried and not worn.
    pub packed: Vec<Name>,
    /// In the smallest coin.
    pub money: i64,
    pub purse: Table<i64>,
    pub money_in_words: String,
    pub wealth: Option<i32>,
    pub age: Option<i32>,
    pub birthday: Option<String>,
    pub mount: Option<Name>,
    pub activity: Option<String>,
    /// Whatever else ails or affects them.
    pub conditions: Vec<String>,
    /// They are on the march, which dulls their perception.
    pub hurried: bool,
    pub tactics: Table<String>,
    pub notes: String,
}

/// A number, or the dice of armour that is rolled.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum ArmourView {
    Fixed(i64),
    Rolled(String),
}

impl fmt::Display for ArmourView {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fixed(points) => points.fmt(f),
            Self::Rolled(dice) => dice.fmt(f),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LocationView {
    pub hp: i32,
    pub max_hp: i32,
    pub armour: ArmourView,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pool {
    pub now: i32,
    pub most: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Weapon {
    pub name: Name,
    /// Without the damage bonus.
    pub damage: Dice,
    /// The damage has the bonus in it after all, as it was printed.
    pub with_bonus: bool,
}

impl SheetView {
    pub fn new(id: Id, state: &State, rules: &Rules) -> Self {
        let (world, member) = (&state.world, &state.world.members[&id]);
        let sheet = &member.sheet;
        let weapons = sheet.gear.iter().filter_map(|thing| {
            Some(Weapon {
                name: thing.name,
                damage: rules.gear.damage(thing)?.clone(),
                with_bonus: thing.fights.with_bonus,
            })
        });
        world.role(id, rules).look(rules, world.now, &state.conditions[&id], |me| Self {
            name: sheet.name,
            species: sheet.species,
            npc: sheet.npc,
            status: me.status(),
            why: me.why_down().filter(|_| !me.condition.dead).map(|reason| reason.to_string()),
            hp: me.hp(),
            max_hp: me.max_hp(),
            fatigue: me.fatigue().0,
            fatigue_in_words: match me.classes_lost() {
                0 => me.class().to_string(),
                _ => format!("{}: {}", me.class(), me.fatigue_by_cause()),
            },
            fatigue_by_cause: me.condition.fatigue.iter().fold(Table::new(), |mut causes, lost| {
                let cause = Name::new(lost.cause.word());
                causes.insert(cause, lost.classes + causes.get(cause).unwrap_or(&0));
                causes
            }),
            fatigue_roll: me.fatigue_roll().chance(),
            fatigue_roll_in_words: me.fatigue_roll().to_string(),
            enc: super::load::figure(me.burden().weight.load),
            load: super::LoadView::new(me),
            damage_bonus: signed(&me.damage_bonus()),
            characteristics: characteristics(me),
            skills: me.known_skills().map(|skill| (skill, me.skill(skill))).collect(),
            learnt: me.known_skills().map(|skill| (skill, me.learnt(skill))).collect(),
            nature: me.nature(),
            locations: me.body().names().map(|location| (location, LocationView::new(me, location))).collect(),
            armour: me.body().is_empty().then(|| armour(me, Site::General)),
            wounds: me.condition.cuts.to_vec(),
            weapons: weapons.collect(),
            attributes: rules
                .characters
                .attributes
                .names()
                .map(|name| (name, Pool { now: me.left(name), most: me.attribute(name) }))
                .collect(),
            magic: super::MagicView::new(me),
            growth: super::GrowthView::new(me),
            traits: me.species().traits.iter().chain(&sheet.traits).copied().collect(),
            gear: sheet.gear.iter().map(|thing| (thing.name, thing.count)).collect(),
            gear_in_words: sheet.gear.iter().map(|it| (it.name, super::load::lot(it.name, it.count, rules))).collect(),
            packed: sheet.gear.iter().filter(|thing| thing.packed).map(|thing| thing.name).collect(),
            money: rules.economy.worth(&sheet.purse),
            purse: sheet.purse.clone(),
            money_in_words: rules.economy.words(&sheet.purse),
            wealth: sheet.wealth,
            age: me.condition.age,
            birthday: sheet.birthday.map(|day| day.to_string()),
            mount: sheet.mount,
            activity: member.doing(rules),
            conditions: conditions(me, None),
            hurried: member.hurried,
            tactics: sheet.tactics.clone(),
            notes: sheet.notes.clone(),
        })
    }

    /// "down: unconscious"
    pub fn status_in_words(&self) -> String {
        self.why.as_ref().map_or(self.status.word().to_owned(), |why| format!("{}: {why}", self.status.word()))
    }

    /// Each hurt location: "chest 2/5".
    pub fn hurts(&self) -> impl Iterator<Item = String> {
        let hurt =
            self.locations.iter().filter(|(_, location)| location.hp < location.max_hp || location.state.is_some());
        hurt.map(|(name, LocationView { hp, max_hp, state, .. })| match state {
            Some(state) => format!("{name} {hp}/{max_hp} ({state})"),
            None => format!("{name} {hp}/{max_hp}"),
        })
    }
}

/// The skills that anyone may try and that are not on their sheet, in the order of the alphabet.
pub fn untried(me: Figure) -> Table<i32> {
    let open = me.rules.characters.skills.iter().filter(|(_, skill)| !skill.professional).map(|(name, _)| name);
    let mut open: Vec<_> = open.filter(|name| me.known_skills().all(|known| known != *name)).collect();
    open.sort_by_key(|name| name.as_str());
    open.into_iter().map(|name| (name, me.skill(name))).filter(|(_, score)| *score > 0).collect()
}

fn signed(bonus: &Dice) -> String {
    let text = bonus.to_string();
    if text == "0" || text.starts_with('-') { text } else { format!("+{text}") }
}

fn characteristics(me: Figure) -> Table<i32> {
    let all = me.rules.characters.characteristics.names().zip(&me.profile.characteristics);
    all.filter(|(name, written)| !me.assumes(*name) || me.score(*name) != **written)
        .map(|(name, _)| (name, me.score(name)))
        .collect()
}

fn armour(me: Figure, site: Site) -> ArmourView {
    let natural = i64::from(me.natural_armour(site) + me.added_armour());
    let Some(Piece { item, points, .. }) = me.piece_over(site) else { return ArmourView::Fixed(natural) };
    match (points.as_constant(), i64::from(me.corrosion(*item, site))) {
        (Some(points), eaten) => ArmourView::Fixed((points - eaten).max(0) + natural),
        (None, eaten) if eaten == natural => ArmourView::Rolled(points.to_string()),
        (None, eaten) => ArmourView::Rolled(format!("{points}{:+}", natural - eaten)),
    }
}

impl LocationView {
    fn new(me: Figure, location: Name) -> Self {
        Self {
            hp: me.location_hp(location),
            max_hp: me.location_max_hp(location),
            armour: armour(me, Site::At(location)),
            state: me.location_state(location),
        }
    }
}

fn symptom(due: Due, rules: &Rules) -> Option<String> {
    match due {
        Due::Disease { disease, stage: Stage::Taking { .. } } => {
            Some(rules.hazards.disease.kinds.get(disease)?.symptoms.to_string())
        }
        _ => Case::of(due, rules)
            .filter(|it| matches!(it.step, Step::Goes(_)))
            .and_then(|it| Some(it.sign()?.is.0.to_string())),
    }
}

/// What the players call each name that they don't know.
type Mask<'a> = &'a dyn Fn(&str) -> Option<&'static str>;

/// With a mask, they are as a player knows them: a poison or a disease by its symptoms, and only a spell with its end.
pub(super) fn conditions(me: Figure, mask: Option<Mask>) -> Vec<String> {
    let (frank, masked) = (mask.is_none(), |effect: Effect| mask?(effect.label.as_str()).map(Name::new));
    if me.condition.dead {
        return Vec::new();
    }
    let when = |time| me.rules.calendar.brief(time, me.now);
    let is_hostile = |spell| me.rules.magic.spells.get(spell).is_some_and(|spell| spell.is_hostile());
    let timers = me.condition.timers.iter().filter_map(|timer| match timer.due {
        due if due.is_secret() && !frank => symptom(due, me.rules),
        Due::Antidote { .. } if !frank => Some("an antidote".to_owned()),
        Due::Convalesce { .. } if !frank => Some("convalescing".to_owned()),
        Due::Expire(effect) if !frank && !matches!(effect.target, Target::Spell(_)) => {
            Some(Effect { label: masked(effect).unwrap_or(effect.label), ..effect }.to_string())
        }
        // Its points and its end are the figures of whoever cast it.
        Due::Expire(effect) if !frank && (masked(effect).is_some() || is_hostile(effect.label)) => {
            Some(masked(effect).unwrap_or(effect.label).to_string())
        }
        Due::Expire(effect) if timer.at == NEVER => Some(effect.to_string()),
        Due::Expire(effect) => Some(format!("{effect} until {}", when(timer.at))),
        Due::Disease { disease, stage: Stage::Taking { degree, .. } } => Some(format!("{disease} ({degree})")),
        Due::Disease { disease, stage: Stage::Course(Step::Onset) } => {
            Some(format!("{disease} shows at {}", when(timer.at)))
        }
        Due::Convalesce { disease, .. } => Some(format!("getting over {disease}")),
        Due::Poison(working) if working.step == Step::Onset => Some(format!(
            "{} (POT {}) takes effect at {}",
            working.poison,
            me.rules.hazards.poison.left(working),
            when(timer.at)
        )),
        Due::Poison(_) | Due::Disease { .. } => Case::of(timer.due, me.rules).and_then(|case| match case.step {
            Step::Goes(_) => Some(format!("{} from {}", case.sign()?.is.0, case.name)),
            Step::End => Some(format!("{} until {}", case.name, when(timer.at))),
            _ => None,
        }),
        Due::Antidote { poison, pot } => Some(format!("{poison} antidote (POT {pot})")),
        Due::Succumb(location) => Some(format!("dies at {} unless the {location} is tended", when(timer.at))),
        Due::Bleed(Site::General) => Some("bleeding".to_owned()),
        Due::Bleed(location) => Some(format!("bleeding from the {location}")),
        Due::Die => Some("dies at the end of the round".to_owned()),
        Due::Ooze => Some("losing blood until tended".to_owned()),
        Due::Smoulder { location, .. } => Some(format!("on fire ({location})")),
        Due::Want(store) => Some(format!("without {store}")),
        _ => None,
    });
    let marks = me.condition.marks.iter().filter_map(|(mark, points)| match *mark {
        Mark::Lost(score) if *points > 0 => Some(format!("{points} {score} lost")),
        Mark::Broken(item) if me.broken(item) > 0 => Some(format!("{} {item} broken", me.broken(item))),
        Mark::Shock => Some("in shock".to_owned()),
        Mark::Scaled { location, .. } => Some(format!("scaled {location}")),
        Mark::Corroded { item, site: Site::General } => Some(format!("{item} damaged by {points}")),
        Mark::Corroded { item, site } => Some(format!("{item} damaged by {points} ({site})")),
        _ => None,
    });
    let major =
        me.condition.cuts.iter().filter(|cut| cut.major).map(|cut| {
            format!("major wound of {} ({} healed by hand, {} by magic)", cut.size, cut.by_hand, cut.by_magic)
        });
    let stalled = me.condition.wounds.iter().filter(|wound| me.awaits_treatment(wound.site));
    let wasted = Store::ALL.into_iter().zip(me.condition.wasted).filter(|(_, points)| *points > 0);
    let soft: i32 = me.condition.wounds.iter().map(|wound| wound.soft).sum();
    (me.ruins(|_| true).map(|reason| reason.to_string()))
        .chain(timers)
        .chain(major)
        .chain(stalled.map(|wound| format!("the {} will not mend until it is treated", wound.site)))
        .chain(wasted.map(|(store, points)| format!("{points} hp lost to {}", store.want())))
        .chain((soft > 0).then(|| format!("{soft} of the damage is non-lethal")))
        .chain(marks)
        .chain(
            me.wager()
                .map(|luck| format!("spends luck to resist ({})", if luck == Luck::Swap { "swap" } else { "reroll" })),
        )
        .chain(me.is_overloaded().then(|| "too laden to fight".to_owned()))
        .collect()
}
