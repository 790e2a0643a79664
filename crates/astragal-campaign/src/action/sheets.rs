//! The arguments of actions on sheets.

use super::arguments;

arguments! {
    pub struct Who {
        /// A name, several with commas, "Bandit*", or party
        pub who: String,
    }

    pub struct Set {
        pub who: String,
        /// hp, max_hp, fatigue, status, age, birthday, money, enc, STR, skills.NAME, locations.NAME, gear.NAME ...
        pub key: String,
        /// `none` rubs out a value that may be left out
        #[arg(allow_hyphen_values = true)]
        pub value: String,
        /// The rest of a value of several words
        #[arg(hide = true)]
        pub more: Vec<String>,
        /// It is a new skill, however like another its name is
        #[arg(long)]
        pub new: bool,
    }
}
