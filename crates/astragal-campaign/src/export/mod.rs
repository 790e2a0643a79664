//! Campaigns and characters, as files for other programs.

use astragal_rules::Result;
use clap::Subcommand;
use serde::Serialize;

use crate::grammar::Options;
use crate::plan::{Add, Door};
use crate::{Answer, Venue};

#[derive(Clone, Debug, Subcommand)]
pub enum FileQuery {}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Document {}

pub(crate) fn answer(query: FileQuery, _: &Options, _: &mut dyn Venue, _: &mut dyn Door) -> Result<Answer> {
    match query {}
}

pub(crate) fn preview(add: Add, options: &Options, venue: &mut dyn Venue, door: &mut dyn Door) -> Result<Answer> {
    let layers = venue.rules_in_force()?.map_or_else(crate::usual_layers, Ok)?;
    let mut trial = crate::Campaign::create(None, layers, 0)?;
    let mut add = add;
    add.preview = false;
    let line = crate::grammar::Line {
        command: Some(crate::grammar::Command::Deed(crate::grammar::Deed::Add(add))),
        options: options.clone(),
    };
    crate::answer(line, String::new(), &mut trial, door)
}
