//! Spending by lot whatever points the choices leave, as a player would.

use std::collections::HashSet;

use astragal_dice::Faces;

use super::lots::Lots;
use super::pools::{QUICK, stem};
use super::{Build, Pick, Pool, Quick};
use crate::Name;

/// Points are dealt out so many at a time, or in this many shares if that is fewer.
const HANDFUL: i32 = 5;
const SHARES: i32 = 100;

impl Build<'_> {
    pub(super) fn spend_backgrounds(&mut self, lots: &mut impl Faces) {
        for pool in self.background_pools() {
            let (Some(background), chosen) = (pool.background, self.choices.spent(pool.name).clone()) else { continue };
            let left = |build: &Self| pool.points.map(|all| all - build.choices.spent(pool.name).rows().sum::<i32>());
            for skill in background.skills.iter().filter(|skill| chosen.get(skill.0).is_none()) {
                self.choices.spend(pool.name, skill.0, pool.least);
            }
            // Someone who has spent a whole pool has made all the picks that they want.
            let is_done = left(self).is_some_and(|left| left <= 0);
            for pick in background.picks.iter().filter(|_| !is_done) {
                for skill in self.draw(pick, pick.taken(&chosen), lots) {
                    if left(self).is_none_or(|left| left >= pool.least) {
                        self.choices.spend(pool.name, skill, pool.least);
                    }
                }
            }
            let drawn: Vec<_> = self.choices.spent(pool.name).names().filter(|it| chosen.get(*it).is_none()).collect();
            self.deal(pool, &drawn, lots);
            self.deal(pool, &chosen.names().collect::<Vec<_>>(), lots);
        }
        if let Some(quick) = self.rules.creation.quick.as_ref().filter(|_| self.choices.quick) {
            self.spend_quickly(quick, lots);
        }
    }

    /// The picks that are still owed from a list, with weapons that they can wield before any that they can't.
    fn draw(&self, pick: &Pick, mut taken: Vec<Name>, lots: &mut impl Faces) -> Vec<Name> {
        let usual = &pick.of[..pick.usual.map_or(pick.of.len(), usize::from).min(pick.of.len())];
        let (always, others) = usual.split_at(usize::from(pick.always).min(usual.len()));
        let mut others = lots.shuffled(others);
        others.sort_by_cached_key(|skill| !self.can_wield(**skill));
        let already = taken.len();
        for entry in always.iter().chain(others) {
            let skill = self.narrowed(*entry, &taken, lots);
            if taken.len() < pick.take.into() && !taken.contains(&skill) {
                taken.push(skill);
            }
        }
        taken.split_off(already)
    }

    /// A skill with a speciality, if it takes one: one that they have already, or else one by lot.
    fn narrowed(&self, skill: Name, taken: &[Name], lots: &mut impl Faces) -> Name {
        let own = self.backgrounds().find_map(|(.., background)| background.specialities.get(skill));
        let Some(specialities) = own.or(self.rules.creation.specialities.get(skill)) else { return skill };
        let mut known = self.choices.points.rows().flat_map(|spent| spent.names());
        let new = specialities.iter().map(|speciality| Name::new(&format!("{skill} ({speciality})")));
        let known = known.find(|it| stem(*it) == skill && !taken.contains(it));
        known.or_else(|| lots.one(new.filter(|it| !taken.contains(it)))).unwrap_or(skill)
    }

    fn can_wield(&self, skill: Name) -> bool {
        let needs = self.kit(skill).into_iter().flat_map(|item| self.rules.gear.item(item).fights.needs.iter());
        needs.into_iter().all(|(name, least)| self.score(name) >= *least)
    }

    /// Whether a skill is one to fight with, to cast with, or to stay alive by.
    fn is_vital(&self, skill: Name) -> bool {
        let called = self.calling().and_then(|calling| calling.skill);
        self.rules.creation.free.staples.iter().chain(&called).any(|it| it.0 == skill) || !self.kit(skill).is_empty()
    }

    /// Deals what is left of a pool among some skills, with a double share for the vital ones.
    fn deal(&mut self, pool: Pool, skills: &[Name], lots: &mut impl Faces) {
        let mut spent = self.choices.spent(pool.name).clone();
        let mut left = pool.points.unwrap_or(0) - spent.rows().sum::<i32>();
        let shares: Vec<_> =
            skills.iter().chain(skills.iter().filter(|skill| self.is_vital(**skill))).copied().collect();
        let handful = HANDFUL.max(left / SHARES);
        while left > 0 {
            let has = |skill| spent.get(skill).copied().unwrap_or(0);
            let room = |skill| pool.most.map_or(left, |most| most - has(skill)).min(left);
            let Some(&skill) = lots.one(shares.iter().filter(|skill| room(**skill) > 0)) else { break };
            let (had, more) = (has(skill), room(skill).min(handful));
            spent.insert(skill, had + more);
            left -= more;
        }
        self.choices.points.insert(pool.name, spent);
    }

    /// Every skill that is worth having, best first: the vital ones, then their backgrounds', then any.
    fn wishes<F: Faces>(&self, own: Vec<Name>, lots: &mut F) -> impl Iterator<Item = Name> + use<'_, F> {
        let mut own = lots.shuffled(own);
        own.extend(self.rules.creation.free.staples.iter().map(|skill| skill.0));
        own.sort_by_cached_key(|skill| !self.is_vital(*skill));
        let others = lots.shuffled(self.rules.characters.skills.names());
        let others = others.into_iter().filter(|skill| self.is_open(*skill) && !self.is_vital(*skill));
        let mut seen = HashSet::new();
        own.into_iter().chain(others).filter(move |skill| seen.insert(*skill))
    }

    pub(super) fn spend_freely(&mut self, lots: &mut impl Faces) {
        let (pool, free) = (self.free_pool(), &self.rules.creation.free);
        let chosen = self.choices.spent(pool.name).clone();
        let left = pool.points.unwrap_or(0) - chosen.rows().sum::<i32>();
        let needed = pool.most.map_or(0, |most| (left.max(0) as u32).div_ceil(most.max(1) as u32)) as usize;
        let count = usize::from(free.spread).saturating_sub(chosen.len()).max(needed);
        let count = free.breadth.map_or(count, |most| count.min(usize::from(most).saturating_sub(chosen.len())));
        let own = self.choices.points.rows().flat_map(|spent| spent.names()).collect();
        let wishes = self.wishes(own, lots).filter(|it| chosen.get(*it).is_none() && self.is_open(*it));
        let drawn: Vec<_> = wishes.take(count).collect();
        self.deal(pool, &drawn, lots);
        self.deal(pool, &chosen.names().collect::<Vec<_>>(), lots);
    }

    /// Gives each step that is left, largest first, to the first skill that has room for it.
    fn spend_quickly(&mut self, quick: &Quick, lots: &mut impl Faces) {
        let pool = Name::new(QUICK);
        let mut own = Vec::new();
        for (.., background) in self.backgrounds() {
            own.extend(background.skills.iter().map(|skill| skill.0));
            own.extend(background.picks.iter().flat_map(|pick| self.draw(pick, Vec::new(), lots)));
        }
        let mut wishes: Vec<_> = self.wishes(own, lots).collect();
        let trades = lots.shuffled(self.rules.characters.skills.names().filter(|skill| self.is_professional(*skill)));
        wishes.extend(trades.into_iter().map(|skill| self.narrowed(skill, &[], lots)));
        if let Some(needed) = self.calling().and_then(|calling| calling.skill).map(|skill| skill.0) {
            let offered = self.backgrounds().any(|(.., background)| background.offers(needed));
            wishes.retain(|skill| *skill != needed);
            wishes.splice(..0, offered.then_some(needed));
        }

        let mut steps = quick.steps.clone();
        for used in self.choices.spent(pool).rows() {
            steps.iter().position(|step| step == used).map(|at| steps.remove(at));
        }
        for (done, step) in steps.iter().enumerate() {
            let spent = self.choices.spent(pool);
            let trades = spent.names().filter(|skill| self.is_professional(*skill)).count();
            let owed = usize::from(quick.professional).saturating_sub(trades);
            let fits = |skill: &&Name| {
                let is_due = if self.is_professional(**skill) { owed > 0 } else { owed < steps.len() - done };
                let is_new = spent.names().all(|other| stem(other) != stem(**skill));
                is_due && is_new && self.base(**skill) + step <= quick.ceiling
            };
            if let Some(skill) = wishes.iter().find(fits) {
                self.choices.spend(pool, *skill, *step);
            }
        }
    }
}
