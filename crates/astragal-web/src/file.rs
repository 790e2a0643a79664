//! Lines about the campaign's file itself, which work even when it will not open.

use std::path::PathBuf;

use astragal_campaign::plan::Shut;
use astragal_campaign::{Answer, Campaign, Venue, answer};
use astragal_rules::{Result, fault};

use crate::order::Order;
use crate::table::{Table, aside, lock};
use crate::trouble::Served;

struct Shelf(PathBuf);

impl Venue for Shelf {
    fn campaign(&mut self) -> Result<&mut Campaign> {
        Err(fault!("the campaign is shut while its backups are seen to"))
    }

    fn release(&mut self) -> Result<PathBuf> {
        Ok(self.0.clone())
    }
}

impl Table {
    /// Answers a `backup` line. The campaign is shut meanwhile, since some systems replace no file that is open.
    pub async fn about_file(&self, order: Order) -> Served<Answer> {
        let (table, (line, typed)) = (self.clone(), order.line()?);
        aside(move || {
            let file = lock(&table.file).clone().ok_or_else(|| fault!("a campaign in memory has no backups"))?;
            let mut open = lock(&table.campaign);
            *open = None;
            let answered =
                lock(&table.receipts).once(&order, || answer(line, typed, &mut Shelf(file.clone()), &mut Shut));
            // A damaged file stays shut until a backup has taken its place.
            *open = Campaign::open(&file).ok();
            open.as_mut().map(|campaign| table.reseat(campaign)).transpose()?;
            answered
        })
        .await
    }
}
