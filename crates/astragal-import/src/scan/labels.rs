//! Values that have a label, such as `STR 14`, `12 HP` or `Dam Bon +1D4`.

use std::ops::Range;
use std::sync::LazyLock;

use astragal_dice::Dice;
use regex::Regex;

use super::page::Page;
use super::scores::{each, scored};
use crate::block::Score;
use crate::pattern::{compile, end_of, numbers, pattern};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Label {
    Characteristic,
    Hp,
    Attribute(&'static str),
    Bonus,
    StrikeRank,
    Armour,
    /// Armour points, or action points.
    Ap,
    /// A figure that no rule reads.
    Aside,
    /// What is left of some points, which is not the most that they have.
    Left,
}

const ACTION_POINTS: Label = Label::Attribute("action points");
const INITIATIVE: Label = Label::Attribute("initiative");

/// Where one spelling begins or ends another, the longer comes first.
const SPELLINGS: [(Label, &str); 16] = [
    (Label::Left, r"(?:curr?(?:ent|\.)?|remaining|temp(?:orary)?|lost) (?:(?:hit|magic|power) ?p(?:oin)?ts|[hm]ps?)"),
    (
        Label::Aside,
        "(?:base|dex|siz|melee) (?:srm?|strike rank|rank)|srm|major wounds?(?: level)?|fatigue(?: points)?|fp|\
         san(?:ity)?(?: points)?|build|rune points|hero points|treasure factor|devotional pool|armou?r penalty",
    ),
    (Label::Characteristic, "<characteristic>|strength|constitution|intelligence|dexterity|charisma|appearance"),
    (Label::Hp, r"(?:total |max(?:imum|\.)? |average |av\. )?(?:hit ?p(?:oin)?ts|hps?)(?: max(?:imum)?)?|thp"),
    (
        Label::Attribute("magic points"),
        r"(?:max(?:imum|\.)? )?(?:(?:magic|power) p(?:oin)?ts|mps?|pp)(?: max(?:imum)?)?",
    ),
    (ACTION_POINTS, "action points|combat actions"),
    (INITIATIVE, "initiative(?: bonus)?|init"),
    (Label::Attribute("movement"), "move(?:ment)?(?: rate)?|mov|mv"),
    (Label::Attribute("luck points"), "luck points"),
    (Label::Attribute("healing rate"), "healing rate"),
    (Label::Attribute("experience modifier"), "experience mod(?:ifier)?"),
    (Label::Bonus, r"(?:average |av\. )?(?:damage|dam|dmg)\.? ?(?:bonus|bon|modifier|mod)|db|dm|bonus"),
    (Label::StrikeRank, "strike ranks?|sr"),
    (Label::Armour, "(?:natural )?armou?r(?: points)?|arm"),
    (Label::Ap, "aps?"),
    (Label::Characteristic, "size|power"),
];

fn any() -> String {
    format!(r"\b(?:{})", SPELLINGS.map(|(_, words)| words).join("|"))
}

/// A label, which may run straight into its number.
static LABEL: LazyLock<Regex> = LazyLock::new(|| compile(&format!(r"{}(?:\b|\d)", any())));

impl Label {
    /// The label that some text is the whole of.
    pub fn of(text: &str) -> Option<Self> {
        static WHOLE: LazyLock<regex::RegexSet> = LazyLock::new(|| {
            let whole = SPELLINGS.map(|(_, words)| compile(&format!("^(?:{words})$")));
            regex::RegexSet::new(whole.iter().map(Regex::as_str)).expect("each is a pattern")
        });
        WHOLE.matches(text.trim().trim_end_matches([':', '.'])).iter().next().map(|at| SPELLINGS[at].0)
    }

    /// Whether some text ends with a label that has no number before it.
    pub fn ends(text: &str) -> bool {
        let last = found_in(text).last();
        last.is_some_and(|(label, span)| {
            text[span.end..].trim_end_matches(':').is_empty()
                && (label == Self::Characteristic || !text[..span.start].trim_end().ends_with(char::is_numeric))
        })
    }

    /// Whether its value never has an average or a fraction beside it, so that two values are two people's.
    pub(super) fn is_plain(self) -> bool {
        matches!(self, Self::Bonus | Self::Armour | Self::Ap | Self::Attribute(_))
    }

    /// A weapon's line may have it, so it is looked for only when the weapons have been read.
    pub(super) fn is_of_weapons_too(self) -> bool {
        matches!(self, Self::Hp | Self::Ap | Self::StrikeRank)
    }
}

fn found_in(text: &str) -> impl Iterator<Item = (Label, Range<usize>)> {
    LABEL.find_iter(text).filter_map(|found| {
        let word = found.as_str().trim_end_matches(|c: char| c.is_ascii_digit());
        let in_formula = text[..found.start()].ends_with(['+', '½', '\'']);
        Some((Label::of(word).filter(|_| !in_formula)?, found.start()..found.start() + word.len()))
    })
}

/// The characteristics and hit points that a line gives, and where each begins.
pub(super) fn anchors(line: &str) -> Vec<(String, usize)> {
    let mut taken = 0;
    let anchor = |(label, span): (Label, Range<usize>)| {
        let name = match label {
            Label::Characteristic => short(&line[span.clone()]),
            Label::Hp => "HP".to_owned(),
            _ => return None,
        };
        let (_, whole) = scored(&line[taken..], &(span.start.checked_sub(taken)?..span.end - taken))?;
        let start = taken + whole.start;
        taken += whole.end;
        Some((name, start))
    };
    found_in(line).filter_map(anchor).collect()
}

/// Whether the `arm` that follows some text is a limb.
fn is_limb(before: &str) -> bool {
    pattern!(r"\b(?:right|left|r|l)\.? $").is_match(end_of(before))
}

fn short(characteristic: &str) -> String {
    characteristic.chars().take(3).collect::<String>().to_uppercase()
}

/// Whether a block is for a game of action points, where a high strike rank is good.
fn counts_actions(block: &str) -> bool {
    pattern!(r"\b(?:action points|combat actions|combat style|initiative)").is_match(block)
}

impl Page {
    pub(super) fn labels(&mut self, wanted: impl Fn(Label) -> bool) {
        for (label, span) in found_in(&self.left).filter(|(label, _)| wanted(*label)).collect::<Vec<_>>() {
            if self.left[span.clone()] == self.whole[span.clone()]
                && let Some(read) = self.label(label, span)
            {
                self.strike(read);
            }
        }
    }

    /// Reads one value, unless the block has given it already, and says where it was.
    fn label(&mut self, label: Label, span: Range<usize>) -> Option<Range<usize>> {
        let start = span.end + pattern!(r"^[ \t]*[:=.]?[ \t]*").find(&self.left[span.end..])?.len();
        let (rest, block) = (&self.left[start..], &mut self.block);
        let to = |length| span.start..start + length;
        let people = block.people();
        let dice = match label {
            Label::Bonus => Some(&mut block.bonus),
            Label::Armour if !is_limb(&self.left[..span.start]) => Some(&mut block.armour),
            _ => None,
        };
        let dice = dice.filter(|dice| dice.is_empty());
        if let Some((all, length)) = each(rest).filter(|_| dice.is_some()) {
            *dice? = all;
            return Some(to(length));
        }
        if let Some(blank) =
            pattern!(r"^(?:(?:none|n/a|nil|zero)\b|(-)(?: *(?:$|[\n\t\x01,.;])| [a-z]{2,3}\b))").captures(rest)
            && (label != Label::Armour || !blank[0].starts_with("- "))
        {
            if let Some(dice) = dice {
                dice.push(Dice::constant(0));
            }
            return Some(to(blank.get(1).map_or(blank[0].len(), |dash| dash.len())));
        }
        match label {
            Label::Characteristic => {
                let (name, (score, read)) = (short(&self.left[span.clone()]), scored(&self.left, &span)?);
                block.characteristics.iter().all(|(other, _)| *other != name).then_some(())?;
                block.characteristics.push((name, score));
                Some(read)
            }
            Label::Hp => {
                let (score, read) = scored(&self.left, &span).filter(|_| block.hp.is_none())?;
                block.hp = Some(score);
                Some(read)
            }
            Label::Bonus => {
                let found = pattern!(r"^\(?([+-]? ?(?:<dice>|0\b))\)?( ?%)?").captures(rest)?;
                (block.bonus.is_empty() && found.get(2).is_none()).then_some(())?;
                block.bonus.push(found[1].parse().ok()?);
                Some(to(found[0].len()))
            }
            Label::Armour => self.armour(span, start),
            Label::Ap => {
                let (score, read) = scored(&self.left, &span)?;
                let has_turns = read.start == span.start && score.each.iter().all(|points| *points <= 6);
                let has_actions = block.attributes.iter().any(|(name, _)| Label::Attribute(name) == ACTION_POINTS);
                let is_actions = has_turns && !has_actions && counts_actions(&self.whole);
                let meaning = if is_actions { "action points" } else { "armour points" };
                let read = if is_actions { self.label(ACTION_POINTS, span) } else { self.points(&score, read) }?;
                self.block.doubts.push(format!("\"{}\" is taken for {meaning}", &self.whole[read.clone()]));
                Some(read)
            }
            Label::StrikeRank if counts_actions(&self.whole) || rest.starts_with('+') => self.label(INITIATIVE, span),
            Label::StrikeRank => {
                let (score, read) = scored(&self.left, &span)?;
                self.block.strike_rank.is_none().then_some(())?;
                self.block.strike_rank = Some(*score.each.first().filter(|_| score.each.len() == 1)?);
                Some(read)
            }
            Label::Attribute(name) => {
                block.attributes.iter().all(|(other, _)| *other != name).then_some(())?;
                let several = pattern!(r"^[+-]?\d+(?:/[+-]?\d+)+").find(rest).map(|it| it.as_str());
                let (score, read) = match (label, several.filter(|it| it.split('/').count() == people)) {
                    (Label::Attribute("magic points"), _) => scored(&self.left, &span)?,
                    (_, Some(list)) => {
                        let each = list.split('/').map(|it| it.parse().ok()).collect::<Option<_>>()?;
                        (Score { each, ..Score::default() }, to(list.len()))
                    }
                    _ => {
                        let form = pattern!(
                            r"^([+-]?\d+)(?: ?m(?:et(?:re|er)s)?\b| ?\(\d+ ?- ?\d+\))?( ?%|d\d|[.,]\d| ?'| ?f[te])?",
                        );
                        let found = form.captures(rest).filter(|found| found.get(2).is_none())?;
                        (found[1].parse::<i32>().ok()?.into(), to(found[0].len()))
                    }
                };
                block.attributes.push((name, score));
                Some(read)
            }
            Label::Aside | Label::Left => {
                let value = pattern!(r"^[+-]?\d+(?:/\d+)*%?").find(rest).map(|value| to(value.len()));
                let read = scored(&self.left, &span).map(|(_, read)| read).or(value)?;
                let kept = if label == Label::Aside { &mut block.notes } else { &mut block.unread };
                kept.push(self.whole[read.clone()].replace('\t', " "));
                Some(read)
            }
        }
    }

    fn points(&mut self, score: &Score, read: Range<usize>) -> Option<Range<usize>> {
        (self.block.armour.is_empty() && !score.each.is_empty()).then_some(())?;
        self.block.armour = score.each.iter().map(|points| Dice::constant((*points).into())).collect();
        Some(read)
    }

    /// Reads `ARM 4pts`, `Armour: Slimy Hide - 1d6+1` or `Armor: Chitin (5AP)`.
    fn armour(&mut self, span: Range<usize>, start: usize) -> Option<Range<usize>> {
        let form = pattern!(
            r"^([a-z][a-z '&/-]{0,40}?[ ,:(-]+)??\(?(<dice>|\d+)(?:[ -]?(?:points?|pts?|aps?)\b)?(?:\.?\))?",
            r"(?:( ?%|/|-\d|\.\d)|((?: [a-z]+)+)(?:[,.\n]|$))?",
        );
        let is_limb = is_limb(&self.left[..span.start]);
        let found = form.captures(&self.left[start..]).filter(|found| found.get(3).is_none() && !is_limb);
        let words = |found: &regex::Captures| found.get(1).map_or("", |words| words.as_str()).to_owned();
        let Some(found) = found.filter(|found| found_in(&words(found)).next().is_none()) else {
            let before = pattern!(r"(?:^|[\x01\n\t ,;:(])(\d+[ -]?(?:points?|pts?)?(?: of)? )$");
            let found = before.captures(end_of(&self.left[..span.start]))?;
            let (score, length) = (numbers(&found[1]).next()?.into(), found[1].len());
            return self.points(&score, span.start - length..span.end);
        };
        self.block.armour.is_empty().then_some(())?;
        self.block.armour.push(found[2].parse().ok()?);
        let read = span.start..start + found[0].trim_end().len();
        if found.get(1).or(found.get(4)).is_some() {
            self.block.notes.push(self.whole[read.clone()].replace('\t', " "));
        }
        Some(read)
    }
}
