//! Asks for a new character's choices one at a time, and again whenever an answer won't do.

use astragal_dice::chance::Seeded;
use astragal_rules::creation::{Age, Build, Choices, QUICK, Rolls, draft};
use astragal_rules::name::{either, listed};
use astragal_rules::{Name, Result, Rules, ensure, fault};

use super::Door;

pub(super) struct Guide<'a> {
    rules: &'a Rules,
    door: &'a mut dyn Door,
    choices: &'a mut Choices,
    lots: &'a mut Seeded,
    /// News to put before the next question.
    preface: String,
}

/// How an answer is read.
#[derive(Clone, Copy)]
enum Form<'a> {
    /// As the value of a key.
    Value(&'a str),
    /// As rows of a group, such as `Ride 15, Swim 10`; one with no value gets the second.
    Rows(&'a str, Option<i32>),
}

impl Form<'_> {
    fn write(self, answer: &str, choices: &mut Choices, rules: &Rules) -> Result<()> {
        match self {
            Self::Value(key) => choices.write(key, answer, rules),
            Self::Rows(group, usual) => answer.split(',').map(str::trim).try_for_each(|row| {
                let is_value = |value: &str| !value.ends_with(')') && (usual.is_none() || value.parse::<i32>().is_ok());
                let (key, value) = match (row.rsplit_once([' ', '=']).filter(|(_, value)| is_value(value)), usual) {
                    (Some((key, value)), _) => (key.trim_end_matches([' ', '=']), value.to_owned()),
                    (None, Some(usual)) => (row, usual.to_string()),
                    (None, None) => return Err(fault!("\"{row}\" needs its value after it")),
                };
                choices.write(&format!("{group}.{key}"), &value, rules)
            }),
        }
    }
}

impl<'a> Guide<'a> {
    pub fn new(rules: &'a Rules, door: &'a mut dyn Door, choices: &'a mut Choices, lots: &'a mut Seeded) -> Self {
        Self { rules, door, choices, lots, preface: String::new() }
    }

    /// Asks until an answer can be read and, given the `rolls`, breaks no further rule.
    fn ask(&mut self, question: &str, form: Form, rolls: Option<&Rolls>) -> Result<()> {
        let before = rolls.map(|rolls| self.draft(rolls).unwaived()).unwrap_or_default();
        let mut prompt = format!("{}{question}: ", std::mem::take(&mut self.preface));
        loop {
            let answer =
                self.door.ask(&prompt).map_err(|_| fault!("the questions went unanswered, so nobody was made"))?;
            let (answer, mut tried) = (answer.trim(), self.choices.clone());
            if answer.is_empty() {
                return Ok(());
            }
            let waiver = answer.strip_prefix("waive ");
            let written = waiver.map_or_else(|| form.write(answer, &mut tried, self.rules), |_| Ok(()));
            let judged = written.and_then(|()| {
                let mut breaches =
                    rolls.map(|it| draft(&tried, it, self.rules, self.lots).unwaived()).unwrap_or_default();
                breaches.retain(|breach| !before.contains(breach));
                let lines: String = breaches.iter().map(|breach| format!("{breach}\n")).collect();
                ensure!(
                    lines.is_empty(),
                    "{lines}Try again, or first allow one by its name: waive {}",
                    breaches[0].rule
                );
                Ok(())
            });
            let cause = match (waiver, judged) {
                (Some(rules), _) => {
                    self.choices.write("waive", rules, self.rules).err().map_or("Waived.".into(), |it| it.message)
                }
                (None, Err(fault)) => fault.message,
                (None, Ok(())) => {
                    *self.choices = tried;
                    return Ok(());
                }
            };
            prompt = format!("{cause}\n{question}: ");
        }
    }

    fn draft(&mut self, rolls: &Rolls) -> Build<'a> {
        draft(self.choices, rolls, self.rules, self.lots)
    }

    /// Asks for one of some names, if that is still open and there is more than one.
    fn pick(&mut self, key: &str, chosen: bool, among: impl Iterator<Item = Name>) -> Result<()> {
        let among: Vec<_> = among.collect();
        if chosen || among.len() < 2 {
            return Ok(());
        }
        self.ask(&format!("Which {key}? {}", either(among)), Form::Value(key), None)
    }

    /// What must be known before any dice are rolled.
    pub fn outline(&mut self) -> Result<()> {
        let (creation, had) = (&self.rules.creation, self.choices.clone());
        self.preface = "An empty answer leaves a choice to the program.\n".to_owned();
        if had.name.is_none() {
            self.ask("Name", Form::Value("name"), None)?;
        }
        self.pick("species", had.species.is_some(), creation.species.iter().map(|species| species.0))?;
        self.pick("level", had.level.is_some(), creation.levels.names())?;
        self.pick("method", had.method.is_some(), creation.methods.names())?;
        for (name, stage) in creation.backgrounds.iter() {
            self.pick(name.as_str(), had.backgrounds.get(name).is_some(), stage.kinds.names())?;
        }
        self.pick("calling", had.calling.is_some(), creation.callings.names())?;
        if had.age.is_none() {
            let times = creation
                .ages
                .iter()
                .map(|(name, time)| format!("{name} ({} to {})", time.ages().start(), time.ages().end()));
            self.ask(&format!("Age, in years or as {}", either(times)), Form::Value("age"), None)?;
        }
        if creation.quick.is_some() && had.points.is_empty() && !had.quick {
            self.ask("Use the quick method for skills? yes or no", Form::Value(QUICK), None)?;
        }
        Ok(())
    }

    pub fn details(&mut self, rolls: &Rolls) -> Result<()> {
        // What the later questions turn on is settled first.
        let build = self.draft(rolls);
        self.choices.backgrounds = build.choices.backgrounds.clone();
        self.choices.calling = build
            .choices
            .calling
            .filter(|_| build.calling().is_some_and(|it| it.skill.is_none()))
            .or(self.choices.calling);
        self.choices.age = Some(Age::Years(build.age));
        self.scores(&build, rolls)?;
        self.skills(rolls)?;

        let (creation, rolls) = (&self.rules.creation, Some(rolls));
        let passions = creation.passions.as_ref().zip(self.rules.checks.passions.as_ref());
        if let Some((passions, kinds)) = passions.filter(|_| self.choices.passions.is_empty()) {
            let (most, objects) = (passions.bonuses.len(), either(kinds.bases.names()));
            let question = format!(
                "Up to {most} passions, strongest first, each for a {objects}, as in Love (sister) {}",
                kinds.bases.names().next().map_or("", Name::as_str)
            );
            self.ask(&question, Form::Rows("passions", None), rolls)?;
        }
        let due = self.choices.level(self.rules).advantages;
        if due > 0 && self.choices.advantages.is_empty() {
            self.ask(&format!("{due} of {}", listed(creation.advantages.names())), Form::Value("advantages"), rolls)?;
        }
        if self.choices.gear.is_empty() {
            self.ask("Gear, with commas", Form::Value("gear"), rolls)?;
        }
        Ok(())
    }

    fn scores(&mut self, build: &Build, rolls: &Rolls) -> Result<()> {
        let who = format!("{}, aged {}.", build.outline(), build.age);
        if self.choices.method(self.rules).bought && self.choices.characteristics.is_empty() {
            let dice = self.choices.species(self.rules).1.characteristics.iter();
            let ranges = listed(dice.map(|(name, dice)| format!("{name} {}-{}", dice.min(), dice.max())));
            let question = format!("{who} Spend {} on {ranges}, each as a name and a score", build.total());
            self.ask(&question, Form::Rows("characteristics", None), Some(rolls))?;
        } else if rolls.may_be_placed && !rolls.scores.is_empty() && self.choices.best.is_empty() {
            let question = format!("{who} Rolled {}.\nWhich get the highest, best first", rolls.words());
            self.ask(&question, Form::Value("best"), Some(rolls))?;
        }
        self.choices.characteristics = self.draft(rolls).choices.characteristics;
        if build.decline() > 0 && self.choices.decline.is_empty() {
            let question = format!("Age takes {} off the characteristics; from which, and how many", build.decline());
            self.ask(&question, Form::Rows("decline", Some(1)), Some(rolls))?;
        }
        self.choices.decline = self.draft(rolls).choices.decline;
        Ok(())
    }

    fn skills(&mut self, rolls: &Rolls) -> Result<()> {
        let build = self.draft(rolls);
        let scores = Rolls { scores: build.choices.characteristics.clone(), ..Rolls::default() };
        self.preface = format!("{}: {}.\n", build.outline(), scores.words());
        for own in build.background_pools() {
            self.pool(own.name, own.gives().then(|| own.terms()), Some(own.least), rolls)?;
        }
        if let Some(quick) = self.rules.creation.quick.as_ref().filter(|_| self.choices.quick) {
            let terms = format!("{}, with {} on professional skills", listed(&quick.steps), quick.professional);
            self.pool(Name::new(QUICK), Some(terms), None, rolls)?;
        }
        self.magic(rolls)?;
        let free = self.draft(rolls).free_pool();
        self.pool(free.name, free.gives().then(|| free.terms()), None, rolls)
    }

    /// Asks how a pool is spent, if it has any terms, and then settles the rest of it.
    fn pool(&mut self, name: Name, terms: Option<String>, usual: Option<i32>, rolls: &Rolls) -> Result<()> {
        if let Some(terms) = terms.filter(|_| self.choices.spent(name).is_empty()) {
            let question = format!("The {name} pool: {terms}.\nSkills and their points, with commas");
            self.ask(&question, Form::Rows(&format!("points.{name}"), usual), Some(rolls))?;
        }
        let spent = self.draft(rolls).choices.spent(name).clone();
        self.choices.points.insert(name, spent);
        Ok(())
    }

    fn magic(&mut self, rolls: &Rolls) -> Result<()> {
        let build = self.draft(rolls);
        let Some(calling) = build.calling() else { return Ok(()) };
        (self.choices.calling, self.choices.companion) = (build.choices.calling, build.choices.companion);
        self.pick("cult", calling.rank.is_none() || self.choices.cult.is_some(), self.rules.magic.cults.names())?;
        if self.choices.magic.is_empty() {
            let spells = calling.spells.iter().map(|(kind, price)| format!("{kind} spells at {}", price.cost));
            let skills = calling.skills.iter().map(|(name, lore)| format!("{name} at {}", lore.cost));
            let raises = calling.raises.iter().map(|(name, raise)| format!("{name} at {}", raise.cost));
            let companion = calling.companion.iter().map(|it| format!("{} at {}", it.name, it.cost));
            let wares = listed(spells.chain(skills).chain(raises).chain(companion));
            let (least, most) = build.magic_budget();
            let budget = if least == most { most.to_string() } else { format!("{least} to {most}") };
            let question = format!("Magic: {budget} points, on {wares}.\nWhat and how much, with commas");
            self.ask(&question, Form::Rows("magic", Some(1)), Some(rolls))?;
        }
        let settled = self.draft(rolls).choices;
        (self.choices.magic, self.choices.cult) = (settled.magic, settled.cult);
        Ok(())
    }
}
