//! Campaigns and characters, as files for other programs.

use astragal_rules::Result;
use clap::Subcommand;
use serde::Serialize;

use crate::grammar::Options;
use crate::plan::Door;
use crate::{Answer, Venue};

#[derive(Clone, Debug, Subcommand)]
pub enum FileQuery {}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Document {}

pub(crate) fn answer(query: FileQuery, _: &Options, _: &mut dyn Venue, _: &mut dyn Door) -> Result<Answer> {
    match query {}
}
