//! One particular make of a good. Its name says all that there is to it: "fine enchanted iron broadsword".

use astragal_dice::{Dice, Ratio};

use super::{Economy, Good, Quality, Tags};
use crate::amount::{Quantity, bounded};
use crate::formula::ratio;
use crate::gear::{Possession, singulars};
use crate::name::{either, find, same};
use crate::{Fault, Name, Result, Rules, Table, ensure, fault};

/// The most words that a name may have before or after the good's own.
const MOST_WORDS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Ware {
    /// Its row of the price list, unless it is an item that the list leaves out.
    pub good: Option<Name>,
    /// The core's item whose figures it has.
    pub item: Option<Name>,
    /// What a plain one is called.
    plain: Name,
    pub qualities: Vec<Name>,
    pub metal: Option<Name>,
    pub enchanted: bool,
    pub tags: Tags,
}

/// Every way to write each row of a table, with its proper name.
pub(super) fn spellings<T>(
    table: &Table<T>,
    also: fn(&T) -> &Vec<Name>,
) -> impl Iterator<Item = (&'static str, Name)> + Clone {
    table.iter().flat_map(move |(name, row)| {
        std::iter::once(name).chain(also(row).iter().copied()).map(move |word| (word.as_str(), name))
    })
}

/// 1d8+1 and 1 more is 1d8+2.
fn plus(dice: &Dice, more: i32) -> Result<Dice> {
    let text = dice.to_string();
    let constant = text.rfind(['+', '-']).and_then(|at| Some((&text[..at], text[at..].parse::<i64>().ok()?)));
    let (rolled, added) = constant.unwrap_or((&text, 0));
    format!("{rolled}{:+}", added + i64::from(more)).parse().map_err(Fault::new)
}

/// A word that may stand beside a good's name.
#[derive(Clone, Copy)]
enum Epithet {
    Quality(Name),
    Metal(Name),
    Enchanted,
}

impl Economy {
    pub fn good_spellings(&self) -> impl Iterator<Item = (&'static str, Name)> + Clone {
        let plurals = self.goods.iter().filter_map(|(name, good)| Some((good.plural?.as_str(), name)));
        spellings(&self.goods, |good| &good.also).chain(plurals)
    }

    fn epithet(&self, typed: &str) -> Option<Epithet> {
        let qualities = spellings(&self.qualities, |it| &it.also).map(|(word, name)| (word, Epithet::Quality(name)));
        let metals = spellings(&self.metals, |it| &it.also).map(|(word, name)| (word, Epithet::Metal(name)));
        let enchanted = self.enchanting.iter().map(|it| (it.says.as_str(), Epithet::Enchanted));
        qualities.chain(metals).chain(enchanted).find(|(word, _)| same(word, typed)).map(|(_, epithet)| epithet)
    }

    /// Reads a run of words as epithets, taking the longest first.
    fn epithets(&self, words: &[&str]) -> Option<Vec<Epithet>> {
        let first = |length| Some((self.epithet(&words[..length].join(" "))?, length));
        match (1..=words.len()).rev().find_map(first) {
            Some((epithet, length)) => Some([vec![epithet], self.epithets(&words[length..])?].concat()),
            None => words.is_empty().then(Vec::new),
        }
    }
}

impl Ware {
    /// A plain one of a good.
    pub fn of(good: Name, rules: &Rules) -> Self {
        Self { good: Some(good), item: rules.item_for(good), ..Self::unlisted(rules.carried_as(good), None) }
    }

    /// A thing that the price list leaves out.
    pub fn unlisted(plain: Name, item: Option<Name>) -> Self {
        Self { good: None, item, plain, qualities: Vec::new(), metal: None, enchanted: false, tags: Tags::default() }
    }

    /// A plain one of the core's items.
    pub fn of_item(item: Name, rules: &Rules) -> Self {
        rules.good_for(item).map_or_else(|| Self::unlisted(item, Some(item)), |good| Self::of(good, rules))
    }

    fn spelt(typed: &str, rules: &Rules) -> Option<Self> {
        let exactly = |typed: &str| {
            let good = rules.economy.good_spellings().find(|(word, _)| same(word, typed));
            good.map(|(_, good)| Self::of(good, rules)).or_else(|| Some(Self::of_item(rules.gear.spelt(typed)?, rules)))
        };
        exactly(typed).or_else(|| singulars(typed).find_map(|one| exactly(&one)))
    }

    /// What a line of gear is, going by its name.
    pub fn of_thing(thing: &Possession, rules: &Rules) -> Self {
        let (stem, tags) = Tags::split(thing.name.as_str(), &rules.economy);
        let alike = || thing.like.map_or(Self::unlisted(Name::new(stem), None), |item| Self::of_item(item, rules));
        let ware = Self::read(stem, rules).and_then(Result::ok).unwrap_or_else(alike);
        let metal = ware.metal.or(thing.metal.filter(|metal| rules.economy.metals.get(*metal).is_some()));
        Self { metal, tags, ..ware }
    }

    /// Whether it is the same good as `asked`, and all else that is said of that.
    pub fn answers(&self, asked: &Self) -> bool {
        (self.good, self.plain) == (asked.good, asked.plain)
            && asked.qualities.iter().all(|quality| self.qualities.contains(quality))
            && asked.metal.or(self.metal) == self.metal
            && (self.enchanted || !asked.enchanted)
            && asked.tags.or(self.tags) == self.tags
    }

    /// Reads a name that is spelt in full, with any epithets and tags. `None` if it is no such name.
    pub fn read(typed: &str, rules: &Rules) -> Option<Result<Self>> {
        let (typed, tags) = Tags::split(typed, &rules.economy);
        let words: Vec<_> = typed.split_whitespace().collect();
        let count = if words.len() > MOST_WORDS { 0 } else { words.len() };
        let mut spans = (1..=count).rev().flat_map(|length| (0..=count - length).map(move |from| from..from + length));
        let (mut ware, epithets) = spans.find_map(|span| {
            let [before, after] = [&words[..span.start], &words[span.end..]].map(|it| rules.economy.epithets(it));
            let epithets = [before?, after?].concat();
            Some((Self::spelt(&words[span].join(" "), rules)?, epithets))
        })?;
        ware.tags = tags;
        Some(epithets.into_iter().try_for_each(|epithet| ware.add(epithet, &rules.economy)).map(|()| ware))
    }

    pub fn listing<'a>(&self, economy: &'a Economy) -> Option<&'a Good> {
        self.good.map(|good| &economy.goods[good])
    }

    pub fn make_with(&mut self, typed: &str, economy: &Economy) -> Result<()> {
        ensure!(!economy.qualities.is_empty(), "these rules have no qualities; leave out --quality");
        let quality = find("quality", typed, spellings(&economy.qualities, |it| &it.also))?;
        self.add(Epithet::Quality(quality), economy)
    }

    /// Where the rules have no metals, a metal can only be a quality.
    pub fn make_of(&mut self, typed: &str, economy: &Economy) -> Result<()> {
        if economy.metals.is_empty() {
            return self.make_with(typed, economy).map_err(|_| fault!("the {} is not made in {typed}", self.plain));
        }
        self.add(Epithet::Metal(find("metal", typed, spellings(&economy.metals, |it| &it.also))?), economy)
    }

    pub fn enchant(&mut self, economy: &Economy) -> Result<()> {
        self.add(Epithet::Enchanted, economy)
    }

    fn add(&mut self, epithet: Epithet, economy: &Economy) -> Result<()> {
        let (good, plain) = (self.listing(economy), self.plain);
        let is_metal = good.is_none_or(|good| good.metal);
        match epithet {
            Epithet::Quality(name) if self.qualities.contains(&name) => {}
            Epithet::Quality(name) => {
                let suits = |quality: &Quality| good.is_none_or(|good| quality.of.contains(&good.sort));
                let others = either(economy.qualities.iter().filter(|(_, it)| suits(it)).map(|(name, _)| name));
                let cure = if others.is_empty() { "it has no qualities".to_owned() } else { format!("try {others}") };
                ensure!(suits(&economy.qualities[name]), "there is no {name} {plain}; {cure}");
                let grades = |name: Name| economy.qualities[name].grades.iter();
                let clashes = |other: &&Name| grades(**other).any(|it| grades(name).any(|at| at == it));
                if let Some(other) = self.qualities.iter().find(clashes) {
                    return Err(fault!("a thing cannot be both {other} and {name}; choose one"));
                }
                self.qualities.push(name);
                self.qualities.sort_by_key(|name| economy.qualities.position(*name));
            }
            Epithet::Metal(name) => {
                ensure!(is_metal && good.is_none_or(|it| it.raw.is_none()), "the {plain} cannot be made of {name}");
                ensure!(economy.metals[name].working.is_some(), "nothing is made of {name}; choose another metal");
                ensure!(self.metal.is_none_or(|other| other == name), "the {plain} is made of one metal; choose one");
                self.metal = Some(name).filter(|name| economy.metals.position(*name) != Some(0));
            }
            Epithet::Enchanted => {
                ensure!(economy.enchanting.is_some(), "these rules have no enchanting");
                ensure!(is_metal, "only metal can be enchanted, and the {plain} has none");
                self.enchanted = true;
            }
        }
        Ok(())
    }

    fn traits<'a>(&self, economy: &'a Economy) -> impl Iterator<Item = &'a Quality> {
        self.qualities.iter().map(|name| &economy.qualities[*name])
    }

    pub fn name(&self, economy: &Economy) -> Name {
        let (after, before): (Vec<Name>, _) =
            self.qualities.iter().partition(|name| economy.qualities[**name].worn_as.is_some());
        let enchanted = economy.enchanting.as_ref().filter(|_| self.enchanted).map(|it| it.says);
        let words = before.into_iter().chain(enchanted).chain(self.metal).chain([self.plain]).chain(after);
        Name::new(&words.map(Name::as_str).collect::<Vec<_>>().join(" "))
    }

    /// What it is called on a sheet.
    pub fn label(&self, economy: &Economy) -> Name {
        self.tags.on(self.name(economy).as_str(), economy)
    }

    /// What a plain one weighs, in the usual size.
    pub(super) fn plain_weight(&self, rules: &Rules) -> Ratio {
        let own = || self.listing(&rules.economy).map_or(ratio(0), |good| good.enc.0);
        self.item.map_or_else(own, |item| rules.gear.item(item).enc.0)
    }

    pub fn weight(&self, rules: &Rules) -> Ratio {
        self.traits(&rules.economy)
            .filter_map(|it| it.weight)
            .fold(self.plain_weight(rules), |enc, times| enc * times.0)
    }

    /// What is added to each die of a beast's characteristics.
    pub fn each_die(&self, economy: &Economy) -> u8 {
        self.traits(economy).map(|quality| quality.each_die).fold(0, u8::saturating_add)
    }

    /// So many of it as a line of gear, with the figures that its making gives it.
    pub fn possession(&self, count: u32, rules: &Rules) -> Result<Possession> {
        let (economy, name) = (&rules.economy, self.label(&rules.economy));
        let mut thing = Possession { like: self.item.filter(|item| *item != name), ..Possession::new(name, count) };
        let item = rules.gear.item(thing.kind());
        thing.metal = self.metal.filter(|_| !self.enchanted);
        if self.item.is_none() || self.weight(rules) != item.enc.0 {
            thing.enc = Some(Quantity(self.weight(rules)));
        }
        if let Some((fit, size)) = rules.gear.fit(&thing).zip(self.tags.size).filter(|_| rules.load.kinds.is_empty()) {
            // Its size is all that is known of whoever it is for.
            thing.enc = Some(Quantity(self.weight(rules) * fit.size.exact(&[], |_| size)));
        }
        if let Some(model) = self.traits(economy).find_map(|quality| quality.worn_as) {
            thing.like = Some(rules.gear.spelt(model.as_str()).ok_or_else(|| fault!("these rules have no {model}"))?);
            thing.armour = item.armour.clone();
        }
        let sum = |figure: fn(&Quality) -> i32| self.traits(economy).map(figure).sum::<i32>();
        thing.fights.attack = sum(|quality| quality.attack);
        let more = sum(|quality| quality.damage);
        if let Some(dice) = item.damage.as_ref().filter(|_| more != 0) {
            thing.damage = Some(plus(dice, more)?);
        }
        if let Some(times) = self.traits(economy).filter_map(|it| Some(it.durability?.0)).reduce(|a, b| a * b) {
            let stouter = |points: i32| Some(bounded((ratio(points) * times).round()));
            // A weapon that has no hit points of its own breaks by its armour points.
            match item.fights.hp {
                0 => thing.fights.ap = stouter(item.fights.ap),
                hp => thing.fights.hp = stouter(hp),
            }
        }
        Ok(thing)
    }
}
