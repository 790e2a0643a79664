//! The arguments of actions on money and goods.

use astragal_rules::magic::MOST_POINTS;
use clap::Subcommand;
use serde::{Deserialize, Serialize};

use super::{HIGHEST, arguments, between, up_to};

/// The most places that a spell may stand under its caster's best.
const MOST_PLACES: i32 = 20;

#[derive(Clone, Debug, PartialEq, Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TradeAction {
    /// Say where the party stands, for prices and markets: arrive village --in prax --name "Horn Gate"
    Arrive(Arrive),
    /// Buy goods, a beast or a service: buy Orsa 2 daggers --quality fine
    Buy(Box<Deal>),
    /// Sell something, at half its price: sell Orsa scimitar
    Sell(Box<Deal>),
    /// Pay an amount, with change: pay Orsa "7 C" --to Dunn
    Pay(Pay),
    /// Come by some money: earn Orsa "3 W 12 L" --for "the bounty"
    Earn(Earn),
    /// Change coins for others of the same worth: exchange Orsa "100 L" --into wheel
    Exchange(Exchange),
    /// Hand over goods, a charm, a beast or exactly some coins: give Orsa 2 rations --to Dunn
    Give(Give),
    /// Share out loot equally: split "3 W 12 L" --among party
    Split(Split),
    /// Pay off arrears of upkeep: settle Orsa
    Settle(Settle),
    /// Choose a lifestyle and lodgings, for upkeep: live Orsa wealthy --lodging "private room"
    Live(Live),
    /// Take on a hireling, or rent something: hire Orsa skilled mercenary --name Bram
    #[command(visible_alias = "rent")]
    Hire(Box<Hire>),
    /// Let a hireling go, or give up what is rented: release Orsa Bram
    Release(Release),
    /// Pay a teacher, and take a course: train Orsa scimitar --as initiate
    Train(Box<Train>),
    /// Pay to have a spell cast: commission Orsa heal Dunn --points 3
    Commission(Box<Commission>),
    /// Have metal enchanted, or a spell put in a matrix: enchant Orsa iron broadsword
    Enchant(Box<Enchant>),
}

arguments! {
    // Which make of a good is meant.
    pub struct Making {
        /// Such as fine or superior; several with commas
        #[arg(long, value_delimiter = ',')]
        pub quality: Vec<String>,
        /// What it is made of
        #[arg(long)]
        pub metal: Option<String>,
        /// Its metal is enchanted
        #[arg(long)]
        pub enchanted: bool,
        /// The size that armour is for; its owner's, or the usual, when left out
        #[arg(long, visible_alias = "size", value_parser = up_to(HIGHEST))]
        pub siz: Option<i32>,
        /// The region whose own product it is
        #[arg(long, value_name = "REGION")]
        pub from: Option<String>,
        /// Its listed price, where the list has a range; the least, when left out
        #[arg(long, value_name = "AMOUNT")]
        pub worth: Option<String>,
    }

    // How much of a service is meant.
    pub struct Extent {
        /// The points of magic
        #[arg(long, value_parser = up_to(MOST_POINTS))]
        pub points: Option<i32>,
        /// The points of the spell that are known already
        #[arg(long, value_name = "POINTS", value_parser = up_to(MOST_POINTS))]
        pub known: Option<i32>,
        /// The skill or characteristic that a course starts from
        #[arg(long, visible_alias = "skill", value_parser = between(0, HIGHEST))]
        pub score: Option<i32>,
        /// The Wealth of the victim, captive or worker
        #[arg(long, value_parser = between(0, HIGHEST))]
        pub wealth: Option<i32>,
    }

    // The circumstances of a service.
    pub struct Bargain {
        /// The buyer's standing, such as initiate, tribe or outsider
        #[arg(long = "as", value_name = "STANDING")]
        pub standing: Option<String>,
        /// How dangerous a spirit is, such as moderate or exceptional
        #[arg(long)]
        pub danger: Option<String>,
        /// Other circumstances, such as rare, dangerous or ritual; several with commas
        #[arg(long, value_delimiter = ',')]
        pub terms: Vec<String>,
        /// The same as --terms one-use
        #[arg(long)]
        pub one_use: bool,
        /// A day's pay for whoever does it, where the rules go by that
        #[arg(long, value_name = "AMOUNT")]
        pub pay: Option<String>,
        /// How many levels the spell stands under its caster's best
        #[arg(long, value_parser = between(0, MOST_PLACES))]
        pub places: Option<i32>,
    }

    // Everything that a price may go by.
    pub struct Particulars {
        /// At the prices of this region, in place of the party's
        #[arg(long = "in", value_name = "REGION")]
        pub region: Option<String>,
        #[command(flatten)]
        pub making: Making,
        #[command(flatten)]
        pub extent: Extent,
        #[command(flatten)]
        pub terms: Bargain,
    }

    pub struct Arrive {
        /// A size of place, a region or both; `nowhere` goes back to the plain list
        #[arg(required_unless_present_any = ["region", "name"])]
        pub place: Vec<String>,
        /// The region, if it has changed
        #[arg(long = "in", value_name = "REGION")]
        pub region: Option<String>,
        /// What it is called; each name has a market of its own
        #[arg(long)]
        pub name: Option<String>,
    }

    pub struct Deal {
        pub who: String,
        /// With any count before it
        #[arg(required = true)]
        pub what: Vec<String>,
        /// The price of each, in place of the list's
        #[arg(long, value_name = "AMOUNT")]
        pub price: Option<String>,
        /// Barter: the goods that stand in for coin, with a count if not as many as it takes
        #[arg(long, value_name = "GOODS")]
        pub with: Option<String>,
        /// What a new beast, charm or spirit is called; or the spirit to banish
        #[arg(long)]
        pub name: Option<String>,
        /// The spell in a matrix or a scroll
        #[arg(long)]
        pub spell: Option<String>,
        /// The ENC of each, for a thing that the rules don't list
        #[arg(long, requires = "price")]
        pub enc: Option<String>,
        /// The beasts are goods on the hoof, with no sheets or upkeep
        #[arg(long, conflicts_with = "name")]
        pub herd: bool,
        /// It is to be had here and now, whatever the market, the lead time or the law says
        #[arg(long)]
        pub anyway: bool,
        #[command(flatten)]
        pub particulars: Particulars,
    }

    pub struct Pay {
        pub who: String,
        #[arg(required = true, allow_negative_numbers = true)]
        pub amount: Vec<String>,
        /// Someone in the campaign
        #[arg(long, value_name = "WHO")]
        pub to: Option<String>,
        /// Words for the ledger
        #[arg(long = "for", value_name = "WHAT")]
        pub reason: Option<String>,
    }

    pub struct Earn {
        pub who: String,
        #[arg(required = true, allow_negative_numbers = true)]
        pub amount: Vec<String>,
        /// Words for the ledger
        #[arg(long = "for", value_name = "WHAT")]
        pub reason: Option<String>,
    }

    pub struct Exchange {
        pub who: String,
        /// The coins to change; the whole purse, when left out
        pub coins: Vec<String>,
        /// The largest coin to take; the largest that there is, when left out
        #[arg(long, value_name = "COIN")]
        pub into: Option<String>,
    }

    pub struct Give {
        pub who: String,
        /// Coins, a charm, a beast, or an item with any count; all of it, when that is left out
        #[arg(required = true)]
        pub what: Vec<String>,
        #[arg(long, value_name = "WHO")]
        pub to: String,
    }

    pub struct Split {
        #[arg(required = true, allow_negative_numbers = true)]
        pub amount: Vec<String>,
        /// Those who get a share, if not the party's people
        #[arg(long, value_name = "WHO")]
        pub among: Option<String>,
        /// Whose purse it is in, if it is not newly found
        #[arg(long, value_name = "WHO")]
        pub from: Option<String>,
    }

    pub struct Settle {
        pub who: String,
        /// Write the arrears off
        #[arg(long)]
        pub forgive: bool,
    }

    pub struct Live {
        pub who: String,
        /// One of the rules' lifestyles, or its Wealth; `usual` for their own class, `none` for no costs
        pub lifestyle: Vec<String>,
        /// Where they sleep, or `none`
        #[arg(long)]
        pub lodging: Option<String>,
        /// Pinch pennies, and save this much
        #[arg(long, value_name = "PERCENT", value_parser = between(0, 100))]
        pub frugal: Option<i32>,
        /// What a week's work earns them, in place of their Wealth's figure
        #[arg(long, value_name = "AMOUNT")]
        pub income: Option<String>,
        /// Who pays their upkeep
        #[arg(long, value_name = "WHO")]
        pub kept_by: Option<String>,
    }

    pub struct Hire {
        pub who: String,
        /// With any count before it
        #[arg(required = true)]
        pub what: Vec<String>,
        /// What to call them or it
        #[arg(long)]
        pub name: Option<String>,
        /// Someone is to be had for it, even in the wilds
        #[arg(long)]
        pub anyway: bool,
        /// The wage or rent of each, in place of the list's
        #[arg(long, value_name = "AMOUNT")]
        pub price: Option<String>,
        #[command(flatten)]
        pub extent: Extent,
        #[command(flatten)]
        pub terms: Bargain,
    }

    pub struct Release {
        pub who: String,
        #[arg(required = true)]
        pub what: Vec<String>,
    }

    pub struct Train {
        pub who: String,
        /// A skill or a characteristic
        #[arg(required = true)]
        pub at: Vec<String>,
        /// The way to go about it, such as practise or research; with a teacher, when left out
        #[arg(long, value_name = "ACTIVITY")]
        pub by: Option<String>,
        /// Take course after course for this long, in place of finishing one
        #[arg(long = "for", value_name = "SPAN")]
        pub lasting: Option<String>,
        /// The teacher's own score, past which they cannot teach
        #[arg(long, value_name = "SCORE", value_parser = between(0, HIGHEST))]
        pub teacher: Option<i32>,
        /// Make it their standing activity on these terms, and pass no time now
        #[arg(long, conflicts_with = "lasting")]
        pub assign: bool,
        /// Someone is to be had for it, even in the wilds
        #[arg(long)]
        pub anyway: bool,
        #[command(flatten)]
        pub terms: Bargain,
    }

    pub struct Commission {
        /// Who pays
        pub who: String,
        pub spell: String,
        /// Whom it is cast on, if not them
        pub target: Option<String>,
        /// The points of a variable spell
        #[arg(long, value_parser = up_to(MOST_POINTS))]
        pub points: Option<i32>,
        /// A caster in the campaign, who gets the fee; otherwise a stranger who is as able as their kind can be
        #[arg(long, value_name = "WHO")]
        pub by: Option<String>,
        /// The weapon, characteristic, thing or other spell that it is cast on
        #[arg(long)]
        pub on: Option<String>,
        /// Where it heals or strikes
        #[arg(long)]
        pub location: Option<String>,
        /// Someone is to be had for it, even in the wilds
        #[arg(long)]
        pub anyway: bool,
        /// The fee, in place of the list's
        #[arg(long, value_name = "AMOUNT")]
        pub price: Option<String>,
        #[command(flatten)]
        pub terms: Bargain,
    }

    pub struct Enchant {
        pub who: String,
        /// A metal thing of theirs, or a spell
        #[arg(required = true)]
        pub what: Vec<String>,
        /// The points of a variable spell
        #[arg(long, value_parser = up_to(MOST_POINTS))]
        pub points: Option<i32>,
        /// They make the sacrifice themselves, and pay nobody
        #[arg(long, conflicts_with = "price")]
        pub own: bool,
        /// Someone is to be had for it, even in the wilds
        #[arg(long)]
        pub anyway: bool,
        /// What the matrix is called
        #[arg(long)]
        pub name: Option<String>,
        /// The fee, in place of the list's
        #[arg(long, value_name = "AMOUNT")]
        pub price: Option<String>,
        #[command(flatten)]
        pub terms: Bargain,
    }
}
