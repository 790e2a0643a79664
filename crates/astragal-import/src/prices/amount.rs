//! Prices as lists print them: `0.04`, `5s`, `500 L.`, `1,000`, `250+` or `15K-25K`. They are read exactly.

use astragal_dice::Ratio;
use astragal_rules::amount::MOST;
use astragal_rules::economy::Economy;
use astragal_rules::name::same;
use astragal_rules::{Result, ensure, fault};

use crate::grid::is_date;
use crate::pattern::{numbers, pattern};
use crate::scan::plain;

/// What a point and a comma mean in a list's numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Decimal {
    Point,
    Comma,
    /// Nothing shows which, so `1,250` and `1.250` can be read two ways.
    Unknown,
}

impl Decimal {
    /// What the cells show, or else what goes with the way that they are parted.
    pub fn shown_by<'a>(cells: impl Iterator<Item = &'a str> + Clone, semicolons: bool) -> Self {
        let shows = |pattern: &regex::Regex| cells.clone().any(|cell| pattern.is_match(cell));
        match (shows(pattern!(r"\d,\d\d?(?:$|[^\d])|\b0,\d")), shows(pattern!(r"\d\.\d\d?(?:$|[^\d])|\b0\.\d"))) {
            (true, false) => Self::Comma,
            (false, true) => Self::Point,
            (false, false) if !semicolons => Self::Point,
            _ => Self::Unknown,
        }
    }

    pub fn number(self, text: &str) -> Result<Ratio> {
        let bad = || fault!("\"{text}\" is not a number");
        if let Some((over, under)) = text.replace('½', "1/2").replace('¼', "1/4").split_once('/') {
            let (over, under) = (self.number(over)?, self.number(under)?);
            return if under > 0.into() && !pattern!(".[½¼]").is_match(text) { Ok(over / under) } else { Err(bad()) };
        }
        let is_doubtful = pattern!(r"^[1-9]\d{0,2}[.,]\d{3}$").is_match(text);
        ensure!(
            self != Self::Unknown || !is_doubtful,
            "\"{text}\" could be read two ways; write it without separators"
        );
        let commas = self == Self::Comma || (self == Self::Unknown && pattern!(r"^[^,]*,\d+$").is_match(text));
        let form = match commas {
            true => pattern!(r"^(\d{1,3}(?:[. ']\d{3})+|\d*)(?:,(\d{1,6}))?$"),
            false => pattern!(r"^(\d{1,3}(?:[, ']\d{3})+|\d*)(?:\.(\d{1,6}))?$"),
        };
        let found = form.captures(text).ok_or_else(bad)?;
        let decimals = found.get(2).map_or("", |digits| digits.as_str());
        let digits = found[1].replace(|c: char| !c.is_ascii_digit(), "") + decimals;
        let number = Ratio::new(digits.parse().map_err(|_| bad())?, 10_i64.pow(decimals.len() as u32));
        ensure!(number <= (i64::from(MOST) * 1000).into(), "\"{text}\" is too large");
        Ok(number)
    }
}

/// What each of a list's coins is worth, in the smallest of the rules'.
pub struct Coins<'a> {
    pub economy: &'a Economy,
    /// What the game master has said, which comes first.
    pub given: Vec<(String, Ratio)>,
}

impl Coins<'_> {
    pub fn worth(&self, mark: &str) -> Option<Ratio> {
        let mark = mark.trim().trim_end_matches('.');
        let is = |word: &str| {
            same(word, mark) || (mark.len() > 2 && mark.strip_suffix(['s', 'S']).is_some_and(|it| same(word, it)))
        };
        let given = self.given.iter().find(|(word, _)| is(word)).map(|(_, worth)| *worth);
        let mut coins = self.economy.coins.iter();
        let own = coins.find(|(name, coin)| [*name, coin.mark].iter().chain(&coin.also).any(|word| is(word.as_str())));
        given.or(own.map(|(name, _)| self.economy.value_of(name).into()))
    }

    /// The worth of the coin that some words are, or have among them.
    pub fn among(&self, words: &str) -> Option<Ratio> {
        self.worth(words).or_else(|| words.split(' ').find_map(|word| self.worth(word)))
    }

    /// The words in some text that name a coin, whether or not the rules have it.
    pub fn named_in(&self, text: &str) -> Option<String> {
        let coin = pattern!(
            r"\b(?:(?:gold|silver|copper|bronze|platinum|marks?|crowns?|shillings?|pence|penn(?:y|ies)|lunars?|wheels?|",
            r"clacks?|guilders?|ducats?|florins?|[gscpb]p|[lwg])\b ?)+|[£$€]",
        );
        let text = plain(text);
        let own = || text.split(|c: char| !c.is_alphabetic()).find(|word| word.len() > 1 && self.worth(word).is_some());
        coin.find(&text).map(|words| words.as_str().trim()).or_else(own).map(str::to_owned)
    }

    /// The coin that a title gives to the prices, as in `Prices in copper pieces` or `Beasts (GP)`.
    pub fn titled(&self, title: &str) -> Option<String> {
        let said = pattern!(
            r"\b(?:prices?|priced|costs?|values?|amounts?)\b.*?(?:\bin |\bare |: ?)(\D{1,30})$",
            r"|\((\D{1,20})\)\W*$"
        );
        self.named_in(said.captures(title)?.iter().skip(1).flatten().next()?.as_str())
    }
}

/// In the smallest coin.
pub struct Price {
    pub least: Ratio,
    pub most: Option<Ratio>,
    pub or_more: bool,
    /// The first figure is short for so many thousands, as in `5-20,000`.
    pub is_short: bool,
}

/// A price, and what it buys where that is not one of the thing: `5/day` or `2 per 10`.
pub fn rate(cell: &str) -> (&str, Option<&str>) {
    let rate = pattern!(r"^(.*?\d.*?)(?: ?/ ?([a-z]{2}[a-z ]*)| (?:per|for|an?) ([a-z\d][a-z\d ]*)| each| apiece)\.?$");
    let Some(found) = rate.captures(cell) else { return (cell, None) };
    (found.get(1).map_or(cell, |it| it.as_str()), found.get(2).or(found.get(3)).map(|it| it.as_str()))
}

/// Whether a cell has the look of a price, whatever its coin.
pub fn is_price(cell: &str) -> bool {
    let (cell, _) = rate(cell);
    pattern!(r"^[£$€]? ?[\d.½¼][\d.,/ ']*(?:[a-z£$€]{1,10}\.?)?(?:(?: ?- ?| to | )[\d.,]+ ?[a-z]{0,10}\.?)*\+?$")
        .is_match(cell)
}

impl Price {
    /// One price of those in a column for each coin, each with its coin's worth. They are the parts of it, or else
    /// each is the whole of it.
    pub fn joined(mut parts: Vec<(Self, Ratio)>) -> Option<Self> {
        parts.sort_by_key(|(price, worth)| (price.least == 0.into(), std::cmp::Reverse(*worth)));
        parts.truncate(parts.iter().filter(|(price, _)| price.least > 0.into()).count().max(1));
        let is_change = |pair: &[(Self, Ratio)]| {
            let count = pair[0].0.least / pair[0].1;
            count == count.ceil().into() && pair[1].0.least < pair[0].1
        };
        let is_plain = parts.iter().all(|(price, worth)| price.most.is_none() && !price.or_more && *worth > 0.into());
        let least = match parts.iter().all(|(price, _)| price.least == parts[0].0.least) {
            true => parts.first()?.0.least,
            false if is_plain && parts.windows(2).all(is_change) => {
                parts.iter().fold(Ratio::from(0), |sum, (price, _)| sum + price.least)
            }
            false => return None,
        };
        Some(Self { least, ..parts.swap_remove(0).0 })
    }

    /// `bare` is the worth of the coin that a number with no mark is in.
    pub fn read(text: &str, decimal: Decimal, bare: Ratio, coins: &Coins) -> Result<Self> {
        ensure!(!is_date(text), "\"{text}\" is a date, as a spreadsheet makes of 5-10 or 1/2; store the cell as text");
        ensure!(!pattern!(r"(?:\b|\d)d\d").is_match(text), "\"{text}\" is dice; give a figure or a range");
        let text = if same(text, "free") { "0" } else { text };
        let (text, or_more) =
            pattern!(r" ?(?:\+|or more)$").find(text).map_or((text, false), |it| (&text[..it.start()], true));
        // `1 1/2` is three halves.
        let improper = |found: &regex::Captures| {
            let part = found[2].replace('½', "1/2").replace('¼', "1/4");
            let figures: Vec<_> = numbers(&found[1]).chain(numbers(&part)).collect();
            format!("{}/{}", figures[0] * figures[2] + figures[1], figures[2])
        };
        let text = pattern!(r"^(\d{1,6})( ?[½¼]| [1-7]/[2-8]\b)").replace(text, improper);
        let text = pattern!(r"([£$€]) ?([\d.,]+)").replace_all(&text, "$2$1");
        let part = pattern!(r"([\d.½¼](?:[\d.,/']|\x20\d{3}\b)*) ?(k\b)? ?([a-z£$€][a-z ]*\.?)?[, ]*");
        let sides: Vec<_> = pattern!(" ?- ?| to ").split(text.trim()).collect();
        let last_mark = part.captures_iter(&text).last().and_then(|found| found.get(3)).map(|mark| mark.as_str());
        let amount = |side: &str| {
            let read: usize = part.find_iter(side).map(|found| found.len()).sum();
            let is_marked = part.captures_iter(side).skip(1).all(|found| found.get(3).is_some());
            ensure!(read > 0 && read == side.len() && is_marked, "\"{text}\" is not a price");
            let mut total = Ratio::from(0);
            for found in part.captures_iter(side) {
                let mark = found.get(3).map(|mark| mark.as_str()).or(last_mark).map(str::trim);
                let unknown =
                    |mark| fault!("the rules have no coin \"{mark}\"; give its worth with --coin \"{mark}=AMOUNT\"");
                let worth = mark.map_or(Ok(bare), |mark| coins.worth(mark).ok_or_else(|| unknown(mark)))?;
                let thousands = if found.get(2).is_some() { 1000 } else { 1 };
                total = total + decimal.number(found[1].trim_end_matches('.'))? * thousands.into() * worth;
            }
            Ok(total)
        };
        let (least, most) = match sides[..] {
            [only] => (amount(only)?, None),
            [least, most] => (amount(least)?, Some(amount(most)?)),
            _ => return Err(fault!("\"{text}\" is not a price")),
        };
        ensure!(most.is_none_or(|most| least <= most), "\"{text}\" runs from more to less");
        let in_thousands = pattern!(r"^\d{1,3} ?- ?\d{1,3}(?:[,.]000| ?k)\b").is_match(&text);
        let is_short = in_thousands && most.is_some_and(|most| least * 1000.into() < most);
        Ok(Self { least: if is_short { least * 1000.into() } else { least }, most, or_more, is_short })
    }
}
