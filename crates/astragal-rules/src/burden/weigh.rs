//! Adding up a load, by weight or by bulk.

use astragal_dice::Ratio;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Breakage, Load};
use crate::amount::Quantity;
use crate::formula::{Formula, ratio, scope};
use crate::gear::{ItemName, Possession};
use crate::table::row_name;
use crate::{Name, Rules, Sheet, Table};

row_name!(PlaceName, "@load.places");
scope!(OfThing, personal: false, "enc", "armour", "shield", "weapon", "two_handed", "missile", "thrown");
scope!(OfHeap, personal: true, "count", "worn", "stowed", "small");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Kind {
    /// The items that are of this kind; any that the core lacks is passed over.
    #[serde(default)]
    pub items: Vec<Name>,
    /// Whether an item that no kind names is of this one; the first kind that fits holds.
    pub when: Option<Formula<OfThing>>,
    /// The load of the `count` things of this kind in one place, of which `worn` are worn.
    pub counts: Formula<OfHeap>,
    /// A thing of this kind takes a hand to carry, and counts as stowed once the hands are full.
    #[serde(default)]
    pub held: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Place {
    /// Where a thing is that is here, as in "in the pack".
    pub says: Name,
    /// The item without which there is no such place.
    pub needs: ItemName,
    /// The load that the place takes off its bearer; left out, what is here counts as usual.
    pub holds: Option<Quantity>,
    /// The most things that the place has room for.
    pub most: Option<u32>,
    /// Another place, which bears half of what this one holds while the bearer has the rest.
    pub shares: Option<PlaceName>,
    /// The only kinds or items that the place takes; with none, it takes any.
    #[serde(default)]
    pub takes: Vec<Name>,
    /// The kinds or items that the place doesn't take.
    #[serde(default)]
    pub refuses: Vec<Name>,
    /// What it takes to get at something here in a fight.
    pub reach: Reach,
    /// How a critical hit may break what is here.
    pub breaks: Option<Breakage>,
}

/// What it takes to get at a thing in a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    /// It is to hand.
    Hand,
    /// A whole round, with no defence.
    Round,
    /// It cannot be got at.
    Never,
}

/// What others have to do with someone's load.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Team {
    /// What their riders add to it.
    pub riders: Ratio,
    /// The species of their mount, and its gait.
    pub mount: Option<(Name, Option<Name>)>,
}

/// What someone's things come to.
#[derive(Clone, Debug, PartialEq)]
pub struct Weight {
    /// Without what their pack takes off them.
    pub load: Ratio,
    pub total: Ratio,
    pub coins: Ratio,
    /// The heavy armour that they wear.
    pub armour: Ratio,
    /// What is made of a metal that hinders magic.
    pub metal: Ratio,
    /// What is in each place that takes load off them, which may be more than it holds.
    pub places: Table<Ratio>,
}

/// Things of one kind in one place, which are counted together.
struct Heap {
    kind: Name,
    place: Option<Name>,
    stowed: bool,
    count: i64,
    worn: i64,
}

impl Load {
    /// A thing that states its own ENC is of no kind.
    pub fn kind_of(&self, thing: &Possession, rules: &Rules) -> Option<Name> {
        if self.kinds.is_empty() || thing.enc.is_some() {
            return None;
        }
        let naming = |name| self.kinds.iter().find(|(_, kind)| kind.items.contains(&name));
        let fitting = || {
            let item = rules.gear.item(thing.kind());
            let armour = thing.armour.as_ref().or(item.armour.as_ref()).map_or(0, |points| points.max());
            let arms = rules.gear.damage(thing).map(|_| rules.arms(thing)).filter(|arms| !arms.natural);
            let (weapon, arms) = (arms.is_some(), arms.unwrap_or_default());
            let flags = [item.shield > 0, weapon, arms.two_handed, !arms.ranges.is_empty(), arms.thrown];
            let given: Vec<_> = [item.enc.0, ratio(armour)].into_iter().chain(flags.map(ratio)).collect();
            self.kinds.iter().find(|(_, kind)| kind.when.as_ref().is_some_and(|when| when.given(&given) != 0))
        };
        naming(thing.name).or_else(|| naming(thing.kind())).or_else(fitting).map(|(name, _)| name)
    }

    /// Whether a place is one for such a thing, however full it is.
    pub fn suits(&self, place: &Place, thing: &Possession, rules: &Rules) -> bool {
        let names = [Some(thing.kind()), self.kind_of(thing, rules)];
        let among = |listed: &[Name]| names.iter().flatten().any(|name| listed.contains(name));
        (place.takes.is_empty() || among(&place.takes)) && !among(&place.refuses)
    }

    /// Where a thing is stowed, as long as they still have what that takes.
    pub fn place_of(&self, thing: &Possession, sheet: &Sheet) -> Option<(Name, &Place)> {
        let name = self.places.spelt(thing.place?.as_str())?;
        Some((name, &self.places[name])).filter(|(_, place)| place.is_on(sheet))
    }

    /// What someone has in a place.
    pub fn stowed<'a>(&'a self, place: Name, sheet: &'a Sheet) -> impl Iterator<Item = &'a Possession> {
        sheet.gear.iter().filter(move |thing| self.place_of(thing, sheet).is_some_and(|(name, _)| name == place))
    }

    /// Those of some things that go along when `count` of a holder, such as a pack, is moved: none, but for the last.
    pub fn contents(&self, holder: &Possession, count: Option<u32>, things: &[Possession]) -> Vec<Possession> {
        let is_last = count.is_none_or(|count| count == holder.count);
        let is_held = |thing: &Possession| {
            let place = thing.place.and_then(|name| self.places.spelt(name.as_str()));
            place.is_some_and(|place| self.places[place].needs.0 == holder.kind()) && thing.name != holder.name
        };
        things.iter().filter(|thing| is_last && is_held(thing)).cloned().collect()
    }

    /// What it takes to get at one of someone's things in a fight.
    pub fn reach(&self, thing: &Possession, sheet: &Sheet) -> Reach {
        match self.place_of(thing, sheet) {
            Some((_, place)) => place.reach,
            None if thing.packed => Reach::Never,
            None => Reach::Hand,
        }
    }
}

impl Place {
    pub fn is_on(&self, sheet: &Sheet) -> bool {
        sheet.gear.iter().any(|thing| thing.kind() == self.needs.0)
    }
}

pub(super) fn hands(sheet: &Sheet, rules: &Rules) -> usize {
    sheet.body(rules).rows().filter(|location| rules.wounds.parts[location.part.0].holds).count()
}

impl Weight {
    /// `written` are the characteristics that their armour was cut for, and `score` gives those that they have now.
    pub(super) fn of(
        sheet: &Sheet,
        riders: Ratio,
        written: &[i32],
        score: &dyn Fn(usize) -> i32,
        rules: &Rules,
    ) -> Self {
        let (load, zero) = (&rules.load, Ratio::ZERO);
        let mut weight = Self { load: zero, total: zero, coins: zero, armour: zero, metal: zero, places: Table::new() };
        let (body, mut free) = (rules.characters.species[sheet.species].body.0, hands(sheet, rules));
        let (beast, small) = (free == 0, ratio(load.breed(sheet.species).small));
        let counts = |heap: &Heap| {
            let given = [ratio(heap.count), ratio(heap.worn), ratio(heap.stowed), small];
            load.kinds[heap.kind].counts.exact(&given, score).max(zero)
        };
        let mut heaps: Vec<Heap> = Vec::new();
        for thing in &sheet.gear {
            let relief = |(_, place): &(Name, &Place)| place.holds.is_some() && load.suits(place, thing, rules);
            let place = load.place_of(thing, sheet).filter(relief).map(|(name, _)| name);
            let (item, worn) = (rules.gear.item(thing.kind()), rules.gear.is_worn(thing, body));
            let each = rules.gear.each(thing, body, written);
            if thing.metal.or(item.metal).is_some_and(|metal| load.metals.iter().any(|it| it.is(metal.as_str()))) {
                weight.metal = weight.metal + each * ratio(thing.count);
            }
            if worn && item.heavy {
                weight.armour = weight.armour + each;
            }
            let Some(kind) = load.kind_of(thing, rules) else {
                weight.add(place, each * ratio(thing.count.saturating_sub(u32::from(worn && load.worn_is_free))));
                continue;
            };
            let wants_hand = load.kinds[kind].held && place.is_none();
            let stowed = beast || place.is_some() || (wants_hand && free == 0);
            free -= usize::from(wants_hand && !stowed);
            let (count, worn) = (i64::from(thing.count), i64::from(worn));
            match heaps.iter_mut().find(|heap| (heap.kind, heap.place, heap.stowed) == (kind, place, stowed)) {
                Some(heap) => (heap.count, heap.worn) = (heap.count + count, heap.worn + worn),
                None => heaps.push(Heap { kind, place, stowed, count, worn }),
            }
        }
        heaps.iter().for_each(|heap| weight.add(heap.place, counts(heap)));
        let coins = sheet.purse.rows().fold(0, |sum: i64, count| sum.saturating_add(*count));
        weight.coins = load.coins.exact(&[ratio(coins)], |_| 0).max(zero);
        weight.add(None, weight.coins);
        weight.relieve(load);
        if let Some(stated) = sheet.enc {
            (weight.load, weight.total, weight.coins) = (stated.0, stated.0, zero);
        }
        Self { load: weight.load + riders, total: weight.total + riders, ..weight }
    }

    fn add(&mut self, place: Option<Name>, amount: Ratio) {
        self.total = self.total + amount;
        if let Some(place) = place {
            self.put(place, amount);
        }
    }

    fn put(&mut self, place: Name, amount: Ratio) {
        self.places.insert(place, amount + self.places.get(place).copied().unwrap_or(Ratio::ZERO));
    }

    /// Takes what each place holds off the total. What doesn't fit is borne as usual.
    fn relieve(&mut self, load: &Load) {
        let held = |weight: &Self, name, place: &Place| Some((*weight.places.get(name)?).min(place.holds?.0));
        for (name, place) in load.places.iter() {
            if let Some((other, amount)) = place.shares.zip(held(self, name, place)) {
                self.put(other.0, amount / ratio(2));
            }
        }
        let whole = load.places.iter().filter(|(_, place)| place.shares.is_none());
        self.load = whole.filter_map(|(name, place)| held(self, name, place)).fold(self.total, |left, it| left - it);
    }
}
