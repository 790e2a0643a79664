//! "Why is that number what it is?"

use astragal_rules::load::load;
use astragal_rules::why::{Part, Why};
use astragal_rules::{Name, Result, Table};
use clap::Args;
use serde::Serialize;

use crate::Campaign;

#[derive(Clone, Debug, Args)]
pub struct Question {
    pub who: String,
    /// A skill, characteristic, attribute, weapon, spell or location, or hp, armour, load ...; left out, they are listed
    #[arg(value_name = "FIGURE")]
    pub about: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Explanation {
    /// What can be asked, by group.
    Topics {
        who: Name,
        topics: Table<Vec<Name>>,
    },
    Figures {
        who: Name,
        about: Name,
        figures: Vec<Part>,
    },
}

impl Question {
    pub fn answer(self, campaign: &Campaign) -> Result<Explanation> {
        let (state, rules) = (campaign.state()?, campaign.rules());
        let (world, words) = (&state.world, [vec![self.who], self.about].concat());
        // A name of several words needs no quotes, if it is spelt in full.
        let spelt = (1..=words.len()).rev().find_map(|length| Some((world.spelt(&words[..length].join(" "))?, length)));
        let (id, length) = spelt.map_or_else(|| world.find(&words[0]).map(|id| (id, 1)), Ok)?;
        let (who, book) = (world.name(id), load(campaign.layers())?.1);
        world.role(id, rules).look(rules, world.now, &state.conditions[&id], |me| {
            let why = Why { me, sheet: &world.members[&id].sheet, book: &book };
            match &words[length..] {
                [] => Ok(Explanation::Topics { who, topics: why.topics() }),
                about => {
                    why.explain(&about.join(" ")).map(|(about, figures)| Explanation::Figures { who, about, figures })
                }
            }
        })
    }
}
