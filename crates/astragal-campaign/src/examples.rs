//! Runs the worked examples of packs and house-rule files.
//!
//! An example is played a line at a time on an empty campaign. After `=>`, a line says what it expects, split by `;`:
//! `PATH = VALUE` for a value in the answer's JSON or on a sheet, `says WORDS`, or `fails WORDS`.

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
    let is_core = |pack: &Pack| pack.chapters().any(|chapter| chapter == "characters");
    for pack in packs().filter(|pack| layers.is_none_or(|layers| has(layers, pack.name))) {
        let stacks = match is_core(&pack) {
            true => vec![vec![whole(pack)]],
            false => packs().filter(is_core).map(|core| vec![whole(core), whole(pack)]).collect(),
        };
        for file in pack.examples() {
            let file = file?;
            files.extend(stacks.iter().map(|stack| (file.clone(), stack.clone())));
        }
    }
    for layer in layers.unwrap_or_default() {
        if let Layer::House { file, text } = layer {
            files.push((Node::parse(file, text)?, layers.unwrap_or_default().to_vec()));
        }
    }

    let mut examples = Vec::new();
    for (file, layers) in &files {
        let Some(list) = file.get("examples") else { continue };
        let read: Vec<Example> = list.read()?;
        examples.extend(read.into_iter().zip(list.items()).map(|(example, node)| (example, node.place(), layers)));
    }
    for (example, place, _) in &examples {
        example
            .over
            .iter()
            .flatten()
            .try_for_each(|core| Pack::find(core).map(drop).map_err(|it| it.at(place.clone())))?;
    }
    examples
        .retain(|(example, _, layers)| example.over.as_ref().is_none_or(|it| it.iter().any(|core| has(layers, core))));
    let failure = |(example, place, layers): &(Example, _, &Vec<Layer>)| {
        example.play(layers).err().map(|fault| format!("{place}: {} ({}): {fault}", example.name, layers[0]))
    };
    let failures: Vec<_> = examples.par_iter().filter_map(failure).collect();
    Ok(Report { passed: examples.len() - failures.len(), failed: failures.len(), failures })
}

fn has(layers: &[Layer], typed: &str) -> bool {
    layers
        .iter()
        .any(|layer| matches!(layer, Layer::Pack { pack, .. } if Pack::find(typed).is_ok_and(|it| it.name == pack)))
}

impl Example {
    fn play(&self, layers: &[Layer]) -> Result<()> {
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
        Ok((formula.value(|_| Ratio::ZERO) * SCALE.into()).round() as f64 / SCALE as f64)
    })
}
