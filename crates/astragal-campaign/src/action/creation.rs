//! Making characters and foes.

use astragal_dice::chance::Made;
use astragal_rules::Sheet;
use serde::{Deserialize, Serialize};

use super::arguments;

#[derive(Clone, Debug, PartialEq, clap::Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CreationAction {
    /// Characters whose dice have been rolled already.
    #[command(skip)]
    Enrol(Enrolment),
    /// Bring on a group that has been waiting off stage: call ambush
    Call(Group),
    /// Take out of the campaign every foe who is down or dead: clear
    Clear(Clear),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Enrolment {
    pub sheets: Vec<Sheet>,
    /// They share a name, and each gets a number after it.
    pub numbered: bool,
    /// The group that they wait in.
    pub group: Option<String>,
    /// What to say of each after their name, and then of them all.
    pub each: Vec<String>,
    pub account: Vec<String>,
    /// The dice that made them.
    pub rolls: Vec<Made>,
}

arguments! {
    pub struct Group {
        pub group: String,
    }

    pub struct Clear {
        /// Leave those who are only down
        #[arg(long)]
        pub dead: bool,
    }
}
