//! Runs the worked examples of packs and house-rule files.
//!
//! An example is played a line at a time on an empty campaign. After `=>`, a line says what it expects, split by `;`:
//! `PATH = VALUE` for a value in the answer's JSON or on a sheet, `says WORDS`, or `fails WORDS`.

use std::time::{Duration, Instant};

use astragal_dice::{Formula, Ratio};
use astragal_rules::load::{Layer, Node, Pack, packs};
use astragal_rules::name::same;
use astragal_rules::{Result, ensure, fault};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::plan::Shut;
use crate::view::SheetView;
use crate::{Answer, Campaign};

/// How long the examples of users' own files may take in all, since they may be a stranger's.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
struct Example {
    name: String,
    /// House rules for this example alone, to try an option.
    house: Option<String>,
    /// For a pack with no core rules: the cores that it is played over; every one, when left out.
    over: Option<Vec<String>>,
    play: String,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub passed: usize,
    pub failed: usize,
    pub failures: Vec<String>,
}

/// Runs each pack's examples against that pack, and each house-rule file's against `layers`. With no layers, it runs
/// every pack's.
pub fn run(layers: Option<&[Layer]>) -> Result<Report> {
    let mut files: Vec<(Node, Vec<Layer>)> = Vec::new();
    let whole = |pack: Pack| Layer::Pack { pack: pack.name.to_owned(), chapter: None };
    for pack in packs().filter(|pack| layers.is_none_or(|layers| has(layers, pack.name))) {
        let stacks = match pack.is_core() {
            true => vec![vec![whole(pack)]],
            false => packs().filter(|it| it.is_core()).map(|core| vec![whole(core), whole(pack)]).collect(),
        };
        for file in pack.examples() {
            let file = file?;
            files.extend(stacks.iter().map(|stack| (file.clone(), stack.clone())));
        }
    }
    let built_in = files.len();
    for (file, text) in layers.unwrap_or_default().iter().flat_map(Layer::files) {
        files.push((Node::parse(file, text)?, layers.unwrap_or_default().to_vec()));
    }

    let (mut examples, deadline) = (Vec::new(), Instant::now() + PATIENCE);
    for (at, (file, layers)) in files.iter().enumerate() {
        let Some(list) = file.get("examples") else { continue };
        for (example, node) in list.read::<Vec<Example>>()?.into_iter().zip(list.items()) {
            let cores = example.over.iter().flatten().map(|core| Pack::find(core).map_err(|fault| node.blame(fault)));
            let cores = cores.collect::<Result<Vec<_>>>()?;
            if example.over.is_none() || cores.iter().any(|core| has(layers, core.name)) {
                examples.push((example, node.place(), layers, (at >= built_in).then_some(deadline)));
            }
        }
    }
    let failure = |(example, place, layers, deadline): &(Example, _, &Vec<Layer>, Option<Instant>)| {
        let over =
            if deadline.is_none() && layers.len() > 1 { format!(" (over {})", layers[0]) } else { String::new() };
        example.play(layers, *deadline).err().map(|fault| format!("{place}: {}{over}: {fault}", example.name))
    };
    let failures: Vec<_> = examples.par_iter().filter_map(failure).collect();
    Ok(Report { passed: examples.len() - failures.len(), failed: failures.len(), failures })
}

fn has(layers: &[Layer], name: &str) -> bool {
    layers.iter().any(|layer| matches!(layer, Layer::Pack { pack, .. } if pack == name))
}

impl Example {
    fn play(&self, layers: &[Layer], deadline: Option<Instant>) -> Result<()> {
        let in_time = || {
            let is_late = deadline.is_some_and(|deadline| Instant::now() > deadline);
            ensure!(!is_late, "the examples have had their {} seconds; make them shorter", PATIENCE.as_secs());
            Ok(())
        };
        in_time()?;
        let house = self.house.clone().map(|text| Layer::House { file: "house".to_owned(), text });
        let mut campaign = Campaign::create(None, layers.iter().cloned().chain(house).collect(), 0)?;
        ensure!(self.play.contains("=>"), "it expects nothing; end a line with => and what should hold");
        for text in self.play.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (line, expected) = text.split_once("=>").unwrap_or((text, ""));
            // An example may be a stranger's, so it can neither read files nor run the examples again.
            ensure!(
                !line.to_lowercase().split_whitespace().any(|word| word == "rules"),
                "an example cannot use `rules`"
            );
            in_time()?;
            let answer = campaign.say(line, &mut Shut);
            check(answer, expected, &campaign).map_err(|fault| fault!("at `{}`, {fault}", line.trim()))?;
        }
        Ok(())
    }
}

fn check(answer: Result<Answer>, expected: &str, campaign: &Campaign) -> Result<()> {
    if let Some(words) = expected.trim().strip_prefix("fails") {
        let fault = answer.err().ok_or_else(|| fault!("it did not fail"))?;
        ensure!(fault.message.contains(words.trim()), "it failed with: {fault}");
        return Ok(());
    }
    let mut document = serde_json::json!(answer?);
    // In a forecast a name stands for that character's odds; anywhere else, for their sheet.
    let state = campaign.state()?;
    for (id, member) in &state.world.members {
        let (name, sheet) = (member.sheet.name.as_str(), SheetView::new(*id, &state, campaign.rules()));
        document[name] = document["characters"].get(name).cloned().unwrap_or(serde_json::json!(sheet));
    }
    expected
        .split(';')
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .try_for_each(|expectation| expect(&document, expectation))
}

fn expect(document: &Value, expectation: &str) -> Result<()> {
    if let Some(words) = expectation.strip_prefix("says ") {
        let lines = document["text"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let text = lines.collect::<Vec<_>>().join("\n");
        ensure!(text.contains(words.trim()), "it does not say \"{words}\", but:\n{text}");
        return Ok(());
    }
    let (path, wanted) =
        expectation.split_once('=').ok_or_else(|| fault!("\"{expectation}\" should be PATH = VALUE"))?;
    let (path, wanted) = (path.trim(), wanted.trim());
    let (parent, last) = path.rsplit_once('.').unwrap_or(("", path));
    let parent = parent.split('.').filter(|key| !key.is_empty()).try_fold(document, child);
    let parent = parent.ok_or_else(|| fault!("there is no {path}"))?;
    // An outcome that cannot happen is left out of a forecast.
    let found = child(parent, last).cloned().unwrap_or(if parent.is_object() { 0.into() } else { Value::Null });
    let holds = match &found {
        Value::Number(number) => (number.as_f64().unwrap_or(f64::NAN) - figure(wanted)?).abs() < 1e-9,
        Value::Array(items) => wanted.parse() == Ok(items.len()),
        Value::String(text) => text == wanted,
        other => wanted.parse::<Value>().is_ok_and(|wanted| wanted == *other),
    };
    ensure!(holds, "{path} is {found}, not {wanted}");
    Ok(())
}

fn child<'v>(value: &'v Value, key: &str) -> Option<&'v Value> {
    match value {
        Value::Array(items) => items.get(key.parse::<usize>().ok()?),
        // An exact key goes first, since "-3" and "3" are one name but two numbers.
        _ if key.parse::<i64>().is_ok() => value.get(key),
        _ => value.as_object()?.iter().find(|(name, _)| same(name, key)).map(|(_, value)| value),
    }
}

/// A number, or a sum such as `0.52 * 0.48 + 1/6`.
fn figure(text: &str) -> Result<f64> {
    const SCALE: i64 = 1_000_000_000_000;
    text.parse().or_else(|_| {
        let formula = Formula::parse(text, &[]).map_err(|error| fault!("in \"{text}\": {error}"))?;
        let value = formula.value(|_| Ratio::ZERO);
        Ok(value.floor() as f64 + ((value - value.floor().into()) * SCALE.into()).round() as f64 / SCALE as f64)
    })
}
