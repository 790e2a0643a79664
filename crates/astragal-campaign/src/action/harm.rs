//! The arguments of actions that harm someone, or care for them.

use super::{HIGHEST, LuckInHarm, LuckUse, Things, Wait, Who, arguments, between, up_to};

#[derive(Clone, Debug, PartialEq, clap::Subcommand, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HarmAction {
    /// Deal damage that has got past armour: wound Orsa 5 --location chest
    Wound(Wound),
    /// Cost someone fatigue classes: tire Orsa 2 --until sleep
    Tire(Tire),
    /// Work hard without a break: toil 6h --who Orsa
    Toil(Wait),
    /// Fall: fall Orsa 7m --skill jump
    Fall(Fall),
    /// Go without air: asphyxiate Orsa --in water --rounds 8
    Asphyxiate(Asphyxiate),
    /// Be caught in a fire: burn Orsa "small fire" --rounds 2
    Burn(Burn),
    /// Beat out burning gear: smother Orsa --helped
    Smother(Smother),
    /// Be splashed with acid: acid Orsa --pot 20
    Acid(Acid),
    /// Be exposed to a poison: poison Orsa "snake venom" --pot 14
    Poison(Poison),
    /// Be exposed to a disease: infect Orsa shakes
    Infect(Infect),
    /// Improvise an effect that expires by itself: effect Orsa "skills -20" --for 3round
    Effect(Effect),

    /// Care for a wound by skill: aid Dunn Orsa --location chest
    Aid(Aid),
    /// Heal a wound at once: heal Orsa 1d3 --location chest
    Heal(Heal),
    /// Stop wounds from bleeding or killing: tend Orsa
    Tend(Who),
    /// Take an antidote: antidote Orsa "snake venom" --pot 10
    Antidote(Antidote),
    /// Try to neutralise a poison, or cure a disease that a healer can: treat Dunn Orsa
    Treat(Treat),
    /// End a disease, a poison, an effect, `fire` or imposed `fatigue`: cure Orsa shakes
    Cure(Things),
    /// Give back a characteristic lost for good, as divine magic can: restore Orsa DEX
    Restore(Restore),
    /// Mend damaged armour or a weapon, or ready a scaled location for healing spells: repair Orsa "light scale"
    Repair(Things),
}

arguments! {
    pub struct Wound {
        pub who: String,
        /// Points, or dice
        #[arg(allow_negative_numbers = true)]
        pub damage: String,
        /// A location, or `general`; rolled if left out
        #[arg(long)]
        pub location: Option<String>,
        /// Half of it comes back quickly, and it is slow to kill
        #[arg(long)]
        pub non_lethal: bool,
        /// What dealt it, which may make it non-lethal or set them alight: fist, club, "blow to subdue", lightning ...
        #[arg(long, value_name = "WEAPON")]
        pub with: Option<String>,
        /// It calls for Fatigue Rolls until it is tended
        #[arg(long)]
        pub bleeding: bool,
        /// Spend a luck point on a roll that is lost, or on softening a major wound
        #[arg(long, ignore_case = true)]
        pub luck: Option<LuckInHarm>,
    }

    pub struct Tire {
        pub who: String,
        #[arg(default_value_t = 1, value_parser = up_to(100))]
        pub classes: i32,
        /// travel, armour, exposure, bleeding, sleep, hunger, thirst, exertion or other
        #[arg(long)]
        pub cause: Option<String>,
        /// A Fatigue Roll can avoid each class
        #[arg(long)]
        pub roll: bool,
        /// Roll this skill in place of the Fatigue Roll
        #[arg(long)]
        pub skill: Option<String>,
        /// What cures it, in place of that cause's cure: rest, sleep, food, water, breather or cured
        #[arg(long, value_name = "CURE", conflicts_with = "lasting")]
        pub until: Option<String>,
        /// It wears off after this long
        #[arg(long = "for", value_name = "SPAN")]
        pub lasting: Option<String>,
    }

    pub struct Fall {
        pub who: String,
        /// Such as 7m; or a fall that the rules name, such as "thrown from horse"
        #[arg(required = true, allow_negative_numbers = true)]
        pub height: Vec<String>,
        /// They are thrown this far as well
        #[arg(long, value_name = "DISTANCE")]
        pub thrown: Option<String>,
        /// Onto soft ground
        #[arg(long)]
        pub soft: bool,
        /// Onto a stake
        #[arg(long)]
        pub stake: bool,
        /// Sideways, so that all their armour counts
        #[arg(long)]
        pub horizontal: bool,
        /// Roll this skill to break the fall
        #[arg(long)]
        pub skill: Option<String>,
        /// It is not they who fall, but something of this SIZ, onto them
        #[arg(long, value_name = "SIZ", value_parser = up_to(HIGHEST))]
        #[arg(conflicts_with_all = ["thrown", "soft", "stake", "horizontal", "skill"])]
        pub object: Option<i32>,
        /// Where they land; with --skill, only if it succeeds
        #[arg(long)]
        pub location: Option<String>,
        /// Spend a luck point on a roll that is lost, or on softening a major wound
        #[arg(long, ignore_case = true)]
        pub luck: Option<LuckInHarm>,
    }

    pub struct Asphyxiate {
        pub who: String,
        /// water, smoke, "dense smoke", "poison gas", choking ...
        #[arg(long = "in")]
        pub medium: String,
        #[arg(long, default_value_t = 1, value_parser = up_to(HIGHEST))]
        pub rounds: i32,
        /// They may not have taken a breath
        #[arg(long)]
        pub surprised: bool,
        /// They are caught in the middle of hard work
        #[arg(long)]
        pub exerting: bool,
        /// A gas's potency
        #[arg(long, value_parser = up_to(HIGHEST))]
        pub pot: Option<i32>,
    }

    pub struct Burn {
        pub who: String,
        /// flame, torch, "small fire", "large fire" ...
        #[arg(required = true)]
        pub fire: Vec<String>,
        #[arg(long, default_value_t = 1, value_parser = up_to(HIGHEST))]
        pub rounds: i32,
        /// The locations in it, with commas, or `all`; if left out, one is rolled unless the fire engulfs them
        #[arg(long)]
        pub location: Option<String>,
        /// Nothing on them can catch fire
        #[arg(long)]
        pub no_ignition: bool,
        /// It is a gust of flame that strikes once, and takes no time
        #[arg(long, conflicts_with = "rounds")]
        pub brief: bool,
    }

    pub struct Smother {
        pub who: String,
        /// Someone lends a hand
        #[arg(long)]
        pub helped: bool,
    }

    pub struct Acid {
        pub who: String,
        /// Its potency
        #[arg(long, value_parser = up_to(HIGHEST))]
        pub pot: i32,
        /// It does its whole POT, to every location unless some are named
        #[arg(long)]
        pub immersed: bool,
        /// The locations that it reaches, with commas, or `all`; one is rolled if left out
        #[arg(long)]
        pub location: Option<String>,
        /// Their shield is in the way
        #[arg(long)]
        pub shield: bool,
    }

    pub struct Poison {
        pub who: String,
        #[arg(required = true)]
        pub poison: Vec<String>,
        /// Its potency, unless the rules give it one
        #[arg(long, value_parser = up_to(HIGHEST))]
        pub pot: Option<i32>,
        /// It takes effect after this long, in place of the usual
        #[arg(long, value_name = "SPAN")]
        pub onset: Option<String>,
        /// Where it goes in, so that agony or paralysis keeps to there
        #[arg(long)]
        pub location: Option<String>,
        /// Spend a luck point if the roll to resist it is lost
        #[arg(long, ignore_case = true)]
        pub luck: Option<LuckUse>,
    }

    pub struct Antidote {
        pub who: String,
        /// The poison that it is made for
        #[arg(required = true)]
        pub poison: Vec<String>,
        /// Its potency
        #[arg(long, value_parser = up_to(HIGHEST))]
        pub pot: i32,
    }

    pub struct Treat {
        pub healer: String,
        pub patient: String,
    }

    pub struct Infect {
        pub who: String,
        #[arg(required = true)]
        pub disease: Vec<String>,
        /// Take this many steps off the multiple for recovering
        #[arg(long, value_name = "STEPS", value_parser = up_to(100))]
        pub vicious: Option<i32>,
        /// They have it at this degree, with no roll to avoid it
        #[arg(long)]
        pub degree: Option<String>,
        /// Its potency, in place of the one that the rules give it
        #[arg(long, value_parser = up_to(HIGHEST))]
        pub pot: Option<i32>,
        /// Spend a luck point if the roll to resist it is lost
        #[arg(long, ignore_case = true)]
        pub luck: Option<LuckUse>,
    }

    pub struct Effect {
        pub who: String,
        /// "skills -20", "STR +3", "scimitar +10", "protection +2", helpless, or any words without a number
        #[arg(required = true, allow_negative_numbers = true)]
        pub effect: Vec<String>,
        /// How long it lasts; until cured, if left out
        #[arg(long = "for", value_name = "SPAN")]
        pub lasting: Option<String>,
        /// What to call it
        #[arg(long)]
        pub name: Option<String>,
    }

    pub struct Aid {
        pub healer: String,
        pub patient: String,
        /// The healer's skill that would do most, if left out
        #[arg(long)]
        pub skill: Option<String>,
        /// The wound that needs it most, if left out
        #[arg(long)]
        pub location: Option<String>,
        /// Give it one round, and only stop the wound from getting worse
        #[arg(long)]
        pub quick: bool,
        /// Spend one of the healer's luck points if the roll fails
        #[arg(long, ignore_case = true)]
        pub luck: Option<LuckUse>,
        /// The hit points that the location loses for good, if it is treated too late
        #[arg(long, value_name = "POINTS", value_parser = between(0, HIGHEST))]
        pub maims: Option<i32>,
    }

    pub struct Heal {
        pub who: String,
        /// Points, or dice
        #[arg(allow_negative_numbers = true)]
        pub points: String,
        /// A location, or `general`; the worst wound, if left out
        #[arg(long)]
        pub location: Option<String>,
        /// "first aid", surgery, spell or "divine magic"
        #[arg(long, value_name = "MEANS")]
        pub by: Option<String>,
    }

    pub struct Restore {
        /// Someone in the campaign. For a backup, see `backup restore`
        pub who: String,
        pub characteristic: String,
        /// All that was lost, if left out
        #[arg(value_parser = up_to(HIGHEST))]
        pub points: Option<i32>,
    }
}
