//! The chapter on what the world can do to someone.

pub mod acid;
pub mod air;
pub mod disease;
pub mod fall;
pub mod fire;
pub mod poison;

use serde::Deserialize;

use crate::formula::scope;

scope!(OfPotency, personal: false, "POT");

#[derive(Debug, Deserialize)]
pub struct Hazards {
    pub fall: fall::Falling,
    pub air: air::Asphyxiation,
    pub fire: fire::Fires,
    pub acid: acid::Acid,
    pub poison: poison::Poisons,
    pub disease: disease::Diseases,
}
