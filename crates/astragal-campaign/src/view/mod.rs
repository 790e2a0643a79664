//! The campaign as it is shown: plain data, for a terminal or a page to lay out.

mod growth;
mod hearsay;
mod hush;
mod load;
mod magic;
pub mod odds;
mod overview;
mod recount;
mod seat;
mod sheet;
mod story;
mod vocabulary;

pub use self::growth::GrowthView;
pub(crate) use self::hearsay::{Earshot, Said, Scope};
pub(crate) use self::hush::hushable;
pub use self::load::LoadView;
pub use self::magic::MagicView;
pub use self::overview::{DayView, Overview, Upcoming, forecast_days};
pub use self::recount::EntryView;
pub(crate) use self::recount::recount;
pub use self::seat::{Kept, SeatView, Thing, Turn, Ware};
pub use self::sheet::{ArmourView, LocationView, SheetView, untried};
pub use self::story::Passage;
pub use self::vocabulary::Vocabulary;
