//! Prices as lists print them: `0.04`, `5s`, `500 L.`, `1,000`, `250+` or `15K-25K`. They are read exactly.

use astragal_dice::Ratio;
use astragal_rules::amount::MOST;
use astragal_rules::economy::Economy;
use astragal_rules::name::same;
use astragal_rules::{Result, ensure, fault};

use crate::pattern::pattern;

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
}

/// In the smallest coin.
pub struct Price {
    pub least: Ratio,
    pub most: Option<Ratio>,
    pub or_more: bool,
    /// The first figure is short for so many thousands, as in `5-20,000`.
    pub is_short: bool,
}

/// Whether a cell has the look of a price, whatever its coin.
pub fn is_price(cell: &str) -> bool {
    pattern!(r"^[£$€]? ?[\d.½¼][\d.,/ ']*(?:[a-z£$€]{1,10}\.?)?(?:(?: ?- ?| to | )[\d.,]+ ?[a-z]{0,10}\.?)*\+?$")
        .is_match(cell)
}

impl Price {
    /// `bare` is the worth of the coin that a number with no mark is in.
    pub fn read(text: &str, decimal: Decimal, bare: Ratio, coins: &Coins) -> Result<Self> {
        let text = if same(text, "free") { "0" } else { text };
        let (text, or_more) =
            pattern!(r" ?(?:\+|or more)$").find(text).map_or((text, false), |it| (&text[..it.start()], true));
        let text = pattern!(r"([£$€]) ?([\d.,]+)").replace_all(text, "$2$1");
        let part = pattern!(r"([\d.½¼](?:[\d.,/']|\x20\d{3}\b)*) ?(k\b)? ?([a-z£$€][a-z ]*\.?)?[, ]*");
        let sides: Vec<_> = pattern!(" ?- ?| to ").split(text.trim()).collect();
        let last_mark = part.captures_iter(&text).last().and_then(|found| found.get(3)).map(|mark| mark.as_str());
        let amount = |side: &str| {
            let (mut total, mut read) = (Ratio::from(0), 0);
            for found in part.captures_iter(side) {
                let mark = found.get(3).map(|mark| mark.as_str()).or(last_mark).map(str::trim);
                let unknown =
                    |mark| fault!("the rules have no coin \"{mark}\"; give its worth with --coin \"{mark}=AMOUNT\"");
                let worth = mark.map_or(Ok(bare), |mark| coins.worth(mark).ok_or_else(|| unknown(mark)))?;
                ensure!(read == 0 || found.get(3).is_some(), "\"{text}\" is not a price");
                let thousands = if found.get(2).is_some() { 1000 } else { 1 };
                total = total + decimal.number(found[1].trim_end_matches('.'))? * thousands.into() * worth;
                read += found[0].len();
            }
            ensure!(read > 0 && read == side.len(), "\"{text}\" is not a price");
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
