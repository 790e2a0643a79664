//! Who has a seat. Seats are kept in the campaign's file, beyond the reach of undo and of exports, until they are revoked.

use astragal_campaign::Campaign;
use astragal_campaign::world::{Id, World};
use astragal_rules::{Fault, Name, Result};
use serde::{Deserialize, Serialize};

use crate::guard::Token;
use crate::table::{Table, lock};
use crate::trouble::Served;

const KEY: &str = "seats";

/// The right to see and act for one character. Undo may give their number to someone else, so it goes by the name too.
#[derive(Clone, Serialize, Deserialize)]
pub struct Seat {
    pub id: Id,
    pub name: Name,
    pub token: Token,
}

/// Those who may have a seat.
pub fn party(world: &World) -> Vec<(Id, Name)> {
    world.members.iter().filter(|(_, it)| !it.sheet.npc).map(|(id, it)| (*id, it.sheet.name)).collect()
}

impl Table {
    pub fn seat_of(&self, token: &str) -> Option<Seat> {
        lock(&self.seats).iter().find(|seat| seat.token.is(token)).cloned()
    }

    pub fn is_seated(&self, name: &str) -> bool {
        lock(&self.seats).iter().any(|seat| seat.name.as_str() == name)
    }

    /// Takes up the seats that the file has, under any new names.
    pub fn reseat(&self, campaign: &mut Campaign) -> Result<()> {
        self.arrange(campaign, |_, _| {})
    }

    /// Gives a seat to each of the party who is `wanted` and has none.
    pub async fn invite(&self, wanted: impl Fn(Name) -> bool + Send + 'static) -> Served<()> {
        self.rearrange(move |seats, world| {
            for (id, name) in party(world) {
                if wanted(name) && seats.iter().all(|seat| seat.id != id) {
                    seats.push(Seat { id, name, token: Token::new() });
                }
            }
        })
        .await
    }

    pub async fn revoke(&self, name: String) -> Served<()> {
        self.rearrange(move |seats, _| seats.retain(|seat| seat.name.as_str() != name)).await
    }

    async fn rearrange(&self, change: impl FnOnce(&mut Vec<Seat>, &World) + Send + 'static) -> Served<()> {
        let table = self.clone();
        self.hold(move |campaign| table.arrange(campaign, change)).await
    }

    fn arrange(&self, campaign: &mut Campaign, change: impl FnOnce(&mut Vec<Seat>, &World)) -> Result<()> {
        let (kept, world) = (campaign.setting(KEY)?.unwrap_or("[]".to_owned()), campaign.state()?.world);
        let mut seats = Vec::new();
        // Seats that cannot be read are as good as revoked.
        for seat in serde_json::from_str::<Vec<Seat>>(&kept).unwrap_or_default() {
            match world.members.get(&seat.id).map(|member| member.sheet.name).filter(|name| *name != seat.name) {
                Some(name) if campaign.was_renamed([seat.name, name])? => seats.push(Seat { name, ..seat }),
                Some(_) => {}
                // One who has been removed may come back by undo.
                None => seats.push(seat),
            }
        }
        change(&mut seats, &world);
        let text = serde_json::to_string(&seats).map_err(Fault::new)?;
        if text != kept {
            campaign.set_setting(KEY, &text)?;
        }
        *lock(&self.seats) = seats;
        Ok(())
    }
}
