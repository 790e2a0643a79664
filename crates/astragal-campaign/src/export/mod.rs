//! Campaigns and characters as files for other programs, and what comes in from theirs.

mod archive;
mod diary;

use std::path::PathBuf;

use astragal_import::{Hints, PriceList, out, price_list};
use astragal_rules::name::same;
use astragal_rules::{Fault, Result, Sheet, ensure, fault};
use clap::{Args, Subcommand, ValueEnum};
use serde::Serialize;
use serde_json::Value;

pub use self::archive::{LARGEST_EXPORT, restore};
use crate::grammar::{Command, Deed, Line, Options};
use crate::plan::{Add, Door};
use crate::view::SheetView;
use crate::{Answer, Campaign, Venue, fresh_seed, spreadsheet, usual_layers};

#[derive(Clone, Debug, Subcommand)]
pub enum FileQuery {
    /// Write out characters, the journal or the whole campaign: export Orsa --as block
    Export(Export),
    /// Turn a price list into a house-rule file: import prices.csv --out prices.toml
    Import {
        /// CSV, TSV, a workbook, or a paste from a web page or a PDF; - for standard input
        file: PathBuf,
        /// The coin of a bare number, as L; or what one of the list's coins is worth, as "s=2 C". May be given again
        #[arg(long, value_name = "[MARK=]AMOUNT")]
        coin: Vec<String>,
        /// The column to take prices from where there are several, by its head or its number. May be given again
        #[arg(long, value_name = "HEAD")]
        column: Vec<String>,
        /// Make this file, in place of printing
        #[arg(short, long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Print a script that lets a shell complete commands and flags: completions zsh
    Completions {
        #[arg(value_parser = ["bash", "zsh", "fish", "powershell", "elvish"], ignore_case = true)]
        shell: String,
    },
    /// Print the manual page: man > astragal.1
    Man,
}

#[derive(Clone, Debug, Args)]
pub struct Export {
    /// WHO, journal or campaign
    #[arg(default_value = "campaign")]
    what: Vec<String>,
    /// Left out, it goes by the name after --out; else a character is TOML, and several are stat blocks
    #[arg(long = "as", visible_alias = "format", value_name = "FORM", ignore_case = true)]
    form: Option<Form>,
    /// Make this file, in place of printing
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Leave out of the journal its secrets, its notes and the lines that were typed
    #[arg(long)]
    players: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Form {
    /// A character file, which reads back as the same sheet
    Toml,
    /// A character file, or the whole campaign for `new --from`
    Json,
    /// A stat block
    #[value(aliases = ["txt", "text", "statblock", "stat-block"])]
    Block,
    /// A roster for a spreadsheet
    Csv,
    /// The same, with tabs
    Tsv,
    /// The journal
    #[value(alias = "md")]
    Markdown,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Document {
    /// A file's text, and what there is to say about it.
    Text {
        text: String,
        remarks: Vec<String>,
    },
    Json(Value),
    Preview {
        characters: Vec<SheetView>,
        text: Vec<String>,
    },
}

impl Document {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text { text: text.into(), remarks: Vec::new() }
    }

    /// Answers with the document itself, or puts it in a file.
    fn deliver(self, out: Option<PathBuf>, door: &mut dyn Door) -> Result<Answer> {
        let (path, text, mut remarks) = match (out, self) {
            (Some(path), Self::Text { text, remarks }) => (path, text, remarks),
            (Some(path), Self::Json(json)) => (path, format!("{json:#}\n"), Vec::new()),
            (_, document) => return Ok(Answer::File(document)),
        };
        door.write(&path, &text)?;
        remarks.push(format!("Wrote {}.", path.display()));
        Ok(Answer::Said { text: remarks })
    }
}

pub(crate) fn answer(
    query: FileQuery,
    options: &Options,
    venue: &mut dyn Venue,
    door: &mut dyn Door,
) -> Result<Answer> {
    match query {
        FileQuery::Export(export) => export.document(options, venue.campaign()?)?.deliver(export.out, door),
        FileQuery::Import { file, coin, column, out } => {
            let (name, trial) = (file.display().to_string(), trial(venue, options)?);
            let hints = Hints { coins: coin, columns: column };
            let PriceList { text, remarks } = price_list(&name, &door.bytes(&file)?, &hints, trial.rules())?;
            Document::Text { text, remarks }.deliver(out, door)
        }
        FileQuery::Completions { .. } | FileQuery::Man => Err(fault!("that works only on the command line")),
    }
}

impl Export {
    /// The form that was asked for, or that the file's ending promises.
    fn form(&self) -> Result<Option<Form>> {
        let Some(ending) = self.out.as_ref().and_then(|path| path.extension()?.to_str()) else { return Ok(self.form) };
        let is_workbook = ["xlsx", "xls", "ods"].iter().any(|it| same(it, ending));
        ensure!(!is_workbook, "a workbook cannot be written; end the name with .csv, which a spreadsheet opens");
        let unknown = |_| {
            fault!(
                "nothing is written as .{ending}; end the name with .toml, .json, .txt, .csv, .tsv or .md, or give --as"
            )
        };
        self.form.map_or_else(|| Form::from_str(ending, true).map_err(unknown), Ok).map(Some)
    }

    fn document(&self, options: &Options, campaign: &Campaign) -> Result<Document> {
        let (what, rules) = (self.what.join(" "), campaign.rules());
        let form = self.form()?;
        if same(&what, "journal") || same(&what, "log") {
            ensure!(
                matches!(form, None | Some(Form::Markdown | Form::Block)),
                "the journal is Markdown; `log --all --json` has it as JSON"
            );
            return diary::markdown(campaign, self.players).map(Document::text);
        }
        ensure!(!self.players, "--players goes with `export journal`");
        if same(&what, "campaign") {
            ensure!(
                matches!(form, None | Some(Form::Json)),
                "a whole campaign is JSON; for the characters, name them or party"
            );
            return archive::of(campaign).map(Document::Json);
        }
        let state = campaign.state()?;
        let copy =
            |id| state.world.role(id, rules).look(rules, state.world.now, &state.conditions[&id], |me| me.fair_copy());
        let sheets: Vec<Sheet> = state.world.find_all(&what)?.into_iter().map(copy).collect();
        let usual = if sheets.len() == 1 { Form::Toml } else { Form::Block };
        Ok(match (form.unwrap_or(if options.json { Form::Json } else { usual }), &sheets[..]) {
            (Form::Toml, [sheet]) => Document::text(out::toml(&out::document(sheet, rules))),
            (Form::Toml, _) => {
                return Err(fault!("a character file holds one; name one, or use --as json, block or csv"));
            }
            (Form::Json, [sheet]) => Document::Json(out::document(sheet, rules)),
            (Form::Json, _) => Document::Json(sheets.iter().map(|sheet| out::document(sheet, rules)).collect()),
            (Form::Csv, _) => Document::text(spreadsheet::csv(out::roster(&sheets, rules))?),
            (Form::Tsv, _) => Document::text(with_tabs(&spreadsheet::csv(out::roster(&sheets, rules))?)?),
            (Form::Block | Form::Markdown, _) => {
                Document::text(sheets.iter().map(|sheet| out::stat_block(sheet, rules)).collect::<Vec<_>>().join("\n"))
            }
        })
    }
}

fn with_tabs(commas: &str) -> Result<String> {
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
    let rows = csv::ReaderBuilder::new().has_headers(false).from_reader(commas.as_bytes());
    rows.into_records().try_for_each(|row| writer.write_record(&row?)).map_err(Fault::new)?;
    String::from_utf8(writer.into_inner().map_err(Fault::new)?).map_err(Fault::new)
}

/// An empty campaign in memory, under the rules in force.
fn trial(venue: &mut dyn Venue, options: &Options) -> Result<Campaign> {
    Campaign::create(
        None,
        venue.rules_in_force()?.map_or_else(usual_layers, Ok)?,
        options.seed.map_or_else(fresh_seed, Ok)?,
    )
}

/// Adds to a campaign that is thrown away, and shows who came into it.
pub(crate) fn preview(mut add: Add, options: &Options, venue: &mut dyn Venue, door: &mut dyn Door) -> Result<Answer> {
    let mut trial = trial(venue, options)?;
    (add.preview, add.on_foot) = (false, true);
    let line = Line { command: Some(Command::Deed(Deed::Add(add))), options: options.clone() };
    let Answer::Played(played) = crate::answer(line, String::new(), &mut trial, door)? else {
        unreachable!("add is played")
    };
    let state = trial.state()?;
    let characters = state.world.members.keys().map(|id| SheetView::new(*id, &state, trial.rules())).collect();
    let remarks = played.text.into_iter().filter(|line| !line.starts_with("Added "));
    let text = remarks.chain(["This is a preview, and nobody was added.".to_owned()]).collect();
    Ok(Answer::File(Document::Preview { characters, text }))
}
