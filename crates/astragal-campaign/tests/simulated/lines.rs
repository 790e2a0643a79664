//! Makes up lines that suit a campaign as it stands.

use astragal_campaign::Campaign;
use astragal_campaign::grammar::Grammar;
use astragal_campaign::view::Vocabulary;
use astragal_campaign::world::{Member, State};
use astragal_dice::Faces;
use astragal_dice::chance::Seeded;
use astragal_rules::{Name, Rules, Status};

const PATTERNS: &str = include_str!("lines.txt");

/// More than this slows a campaign down, and shows nothing new.
const CROWD: usize = 9;

/// What a slip of the finger, or a game master trying things on, puts in place of a number.
const EXTREMES: [&str; 10] =
    ["0", "-1", "100", "255", "1000", "10000", "-10000", "1000000", "999999999999", "9223372036854775807"];

pub struct Author {
    dice: Seeded,
    grammar: Grammar,
    /// Some numbers are far out of the ordinary.
    is_wild: bool,
}

/// The campaign as a line finds it, and who that line is about.
struct Scene<'a> {
    rules: &'a Rules,
    state: &'a State,
    vocabulary: Vocabulary,
    who: Option<&'a Member>,
    other: Option<&'a Member>,
}

fn quoted(names: impl IntoIterator<Item = Name>) -> Vec<String> {
    names.into_iter().map(|name| format!("\"{name}\"")).collect()
}

fn plain(words: &str) -> Vec<String> {
    words.split(' ').map(str::to_owned).collect()
}

impl Scene<'_> {
    fn members(&self, fit: impl Fn(u32, &Member) -> bool) -> Vec<String> {
        let members = self.state.world.members.iter().filter(|(id, member)| fit(**id, member));
        quoted(members.map(|(_, member)| member.sheet.name))
    }

    /// The words that may stand for `{kind}`.
    fn words(&self, kind: &str) -> Vec<String> {
        let (Scene { rules, who, .. }, world) = (self, &self.state.world);
        let (economy, sheet) = (&rules.economy, who.map(|member| &member.sheet));
        let after = |word| quoted(self.vocabulary.following(word).unwrap().iter().map(|it| Name::new(it)));
        match kind {
            "who" => quoted(sheet.map(|sheet| sheet.name)),
            "whom" => [self.words("who"), self.words("who"), plain("party")].concat(),
            "other" => quoted(self.other.map(|other| other.sheet.name)),
            "anyone" => self.members(|_, _| true),
            "foes" => vec![self.members(|_, it| it.sheet.npc && it.waiting.is_none()).join(",")],
            "beast" => self.members(|id, _| !world.is_person(id, rules)),
            "own" => quoted(sheet.iter().flat_map(|it| it.gear.iter().chain(&it.stored)).map(|thing| thing.name)),
            "known" => quoted(sheet.iter().flat_map(|sheet| sheet.magic.spells.names())),
            "few" => plain("1 1 2 3 5"),
            "score" => plain("3 8 10 13 15 18 25"),
            "percent" => plain("0 5 40 75 98 130"),
            "short" => plain("1round 3round 2min 20min 2h"),
            "long" => plain("9h 1d 3d 8d 3w"),
            "amount" => {
                economy.coins.names().flat_map(|coin| [1, 7, 60].map(|it| format!("\"{it} {coin}\""))).collect()
            }
            "fortune" => economy.coins.names().map(|coin| format!("\"90000 {coin}\"")).collect(),
            "coin" => quoted(economy.coins.names()),
            "good" => quoted(economy.goods.names()),
            "quality" => quoted(economy.qualities.names()),
            "metal" => quoted(economy.metals.names()),
            "region" => quoted(economy.regions.names()),
            "settlement" => quoted(economy.settlements.names()),
            "service" => quoted(economy.services.names()),
            "lifestyle" => quoted(economy.lifestyles.names()),
            "lodging" => quoted(economy.lodgings.names()),
            "item" => quoted(rules.gear.items.names()),
            "gait" => quoted(rules.load.gaits.names()),
            "flask" => quoted(rules.load.flasks.names()),
            "snare" => quoted(rules.load.snares.names()),
            "species" => quoted(rules.characters.species.names()),
            "characteristic" => quoted(rules.characters.characteristics.names()),
            "skill" => quoted(rules.characters.skills.names()),
            "activity" => quoted(rules.routine.standing.names()),
            "season" => quoted(rules.calendar.seasons.names()),
            "spell" => quoted(rules.magic.spells.names()),
            "cult" => quoted(rules.magic.cults.names()),
            "rank" => quoted(rules.magic.ranks.names()),
            "trait" => quoted(rules.combat.traits.names()),
            "situation" => quoted(rules.combat.situations.names()),
            "effect" => quoted(rules.combat.special.iter().flat_map(|special| special.effects.names())),
            "medium" => quoted(rules.hazards.air.media.names()),
            "means" => quoted(rules.healing.means.names()),
            "poison" => after("poison"),
            "disease" => after("infect"),
            "fire" => after("burn"),
            "location" | "terrain" | "exposure" | "grade" | "degree" => after(&format!("--{kind}")),
            "pack" => plain("bronze heroic saga"),
            "chapter" => {
                plain("ageing calendar checks combat economy fatigue hazards healing load magic travel wounds")
            }
            "house" => crate::house_rules(),
            _ => Vec::new(),
        }
    }
}

/// Splits at the first of some marks that no bracket encloses.
fn split<'a>(text: &'a str, marks: &[char]) -> Option<(&'a str, &'a str)> {
    let mut depth = 0;
    let found = text.char_indices().find(|(_, mark)| {
        let is_it = depth == 0 && marks.contains(mark);
        depth += i32::from("<[{".contains(*mark)) - i32::from(">]}".contains(*mark));
        is_it
    });
    found.map(|(at, _)| (&text[..at], &text[at + 1..]))
}

impl Author {
    pub fn new(seed: u64, is_wild: bool) -> Self {
        Self { dice: Seeded::new(seed, u64::MAX), grammar: Grammar::default(), is_wild }
    }

    pub fn one_in(&mut self, chances: u32) -> bool {
        self.dice.face(chances) == 1
    }

    fn pick<T: Clone>(&mut self, among: &[T]) -> Option<T> {
        (!among.is_empty()).then(|| among[self.dice.face(among.len() as u32) as usize - 1].clone())
    }

    /// Fills a pattern in, unless the campaign has no word for one of its blanks.
    fn fill(&mut self, pattern: &str, scene: &Scene) -> Option<String> {
        let Some(at) = pattern.find(['<', '[', '{']) else { return Some(pattern.to_owned()) };
        let (mut inside, rest) = split(&pattern[at + 1..], &['>', ']', '}']).expect("brackets are closed");
        let part = match &pattern[at..=at] {
            "{" => self.pick(&scene.words(inside))?,
            "[" if self.one_in(2) => String::new(),
            "[" => self.fill(inside, scene).unwrap_or_default(),
            _ => {
                let mut choices = Vec::new();
                while let Some((choice, others)) = split(inside, &['|']) {
                    choices.push(choice);
                    inside = others;
                }
                let choice = self.pick(&[choices, vec![inside]].concat())?;
                self.fill(choice, scene)?
            }
        };
        // Quotes inside quotes would end them.
        let part = if pattern[..at].matches('"').count() % 2 == 1 { part.replace('"', "") } else { part };
        self.fill(&format!("{}{part}{rest}", &pattern[..at]), scene)
    }

    /// An argument as the grammar has it, so that those which no pattern names are tried too.
    fn argument(&mut self, argument: &clap::Arg, scene: &Scene) -> String {
        let flag = argument.get_long().map(|long| format!("--{long} ")).unwrap_or_default();
        let names = argument.get_value_names().into_iter().flatten().map(|name| name.to_lowercase());
        let mut values: Vec<_> = argument.get_possible_values().iter().map(|it| it.get_name().to_owned()).collect();
        values.extend(names.flat_map(|name| scene.words(&name)));
        if values.is_empty() {
            values = ["few", "percent", "short", "other", "skill", "own"]
                .map(|kind| scene.words(kind))
                .map(|words| self.pick(&words))
                .into_iter()
                .flatten()
                .collect();
        }
        if argument.get_action().takes_values() { flag + &self.pick(&values).unwrap_or_default() } else { flag }
    }

    /// The actions of the grammar.
    pub fn actions(&self) -> Vec<clap::Command> {
        let all = self.grammar.command().find_subcommand("odds").unwrap().get_subcommands();
        all.filter(|it| !["run", "roll", "weather", "market"].contains(&it.get_name())).cloned().collect()
    }

    fn pattern(&mut self, state: &State) -> &'static str {
        let members = state.world.members.values();
        if members.clone().filter(|member| member.in_party() && member.status == Status::Up).count() < 2
            && self.one_in(3)
        {
            return "<create|create|set {who} status up|rest 3w --no-stop>";
        }
        if members.count() > CROWD && self.one_in(2) {
            return "remove {who}";
        }
        let weighed = PATTERNS.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).flat_map(|line| {
            let (often, pattern) = line.split_once(' ').unwrap();
            let weight = often[..1].parse::<usize>().unwrap();
            let times = match (&often[1..], state.world.fight.is_some()) {
                ("F", true) => 12,
                ("f", true) => 4,
                ("F", false) => 0,
                _ => 1,
            };
            std::iter::repeat_n(pattern, weight * times)
        });
        self.pick(&weighed.collect::<Vec<_>>()).unwrap()
    }

    /// A line, after any that prepare for it.
    pub fn lines(&mut self, campaign: &Campaign, state: &State) -> Vec<String> {
        let (world, pattern) = (&state.world, self.pattern(state));
        let anyone = world.fight.is_none() || self.one_in(8);
        let cast: Vec<_> = world.members.iter().filter(|(id, _)| anyone || world.is_fighting(**id)).collect();
        let is_up = |(_, member): &(_, &Member)| member.status == Status::Up && member.waiting.is_none();
        let cast: Vec<_> = if self.one_in(4) { cast } else { cast.into_iter().filter(is_up).collect() };
        let who = self.pick(&cast).map(|(_, member)| member);
        let others: Vec<_> = cast.iter().map(|(_, member)| *member).filter(|member| Some(*member) != who).collect();
        let (other, vocabulary) = (self.pick(&others), Vocabulary::new(campaign).unwrap());
        let scene = Scene { rules: campaign.rules(), state, vocabulary, who, other };

        let mut line = if self.one_in(40) {
            let action = self.pick(&self.actions()).unwrap();
            let needed = action.get_arguments().filter(|argument| argument.is_required_set());
            needed.fold(action.get_name().to_owned(), |line, it| format!("{line} {}", self.argument(it, &scene)))
        } else if let Some(line) = self.fill(pattern, &scene) {
            line
        } else {
            return self.lines(campaign, state);
        };
        let command =
            self.grammar.command().find_subcommand(line.rsplit("; ").next().unwrap().split(' ').next().unwrap());
        let flags: Vec<_> = command.into_iter().flat_map(clap::Command::get_opts).cloned().collect();
        let switches =
            command.into_iter().flat_map(clap::Command::get_arguments).filter(|it| !it.get_action().takes_values());
        let flags = [flags, switches.cloned().collect()].concat();
        if let Some(flag) = self.pick(&flags).filter(|_| self.one_in(10)) {
            line = format!("{line} {}", self.argument(&flag, &scene));
        }
        if self.is_wild && self.one_in(3) {
            line = self.exaggerate(&line);
        }
        line.split(';').map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    }

    fn exaggerate(&mut self, line: &str) -> String {
        let mut parts: Vec<&[u8]> = line.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
        let numbers: Vec<_> = (0..parts.len()).filter(|at| parts[*at][0].is_ascii_digit()).collect();
        // Crowds and centuries are only slow, and the tests of the limits have them.
        let is_slow = ["--count", "wait", "rest", "travel", "--for", "toil", "sleep", "pray", "round"]
            .iter()
            .any(|word| line.contains(word));
        if let Some(at) = self.pick(&numbers).filter(|_| !is_slow) {
            parts[at] = self.pick(&EXTREMES).unwrap().as_bytes();
        }
        String::from_utf8(parts.concat()).unwrap()
    }
}
