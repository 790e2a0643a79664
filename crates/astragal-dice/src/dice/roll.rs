//! Rolling. One walk serves both a bare total and a roll that remembers its faces, so the two cannot differ.

use smallvec::SmallVec;

use super::sum::{Compound, Part, Sum};
use super::{Keep, Pool, Reroll};
use crate::limits::{MAX_EXPLOSIONS, MAX_RANKED};

/// After this many throws `rr` draws straight from the faces it allows, which has the same odds and always ends.
const MAX_REROLLS: u32 = 100;

/// How many like dice are thrown together.
const HANDFUL: usize = 64;

/// Where faces come from.
pub trait Faces {
    /// One throw of a die: a number in `1..=sides`.
    fn face(&mut self, sides: u32) -> u32;

    /// Throws like dice together. They must fall as they would one after another, so this can only be quicker.
    #[inline]
    fn fill(&mut self, sides: u32, faces: &mut [u32]) {
        faces.fill_with(|| self.face(sides));
    }
}

/// One throw of one die.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    /// What it showed.
    pub face: u32,
    /// False if it was rerolled or dropped.
    pub kept: bool,
    /// Whether the next throw adds to this one.
    pub(super) exploded: bool,
    /// Which of the expression's groups of dice it belongs to.
    pub(super) pool: u16,
}

/// A total and the faces that made it. [`Dice::show`](super::Dice::show) gives the working.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roll {
    /// What the dice came to.
    pub total: i64,
    throws: Vec<Face>,
}

impl Roll {
    /// Every throw in the order it was made, rerolls and explosions included.
    pub fn faces(&self) -> &[Face] {
        &self.throws
    }
}

#[inline]
pub(super) fn total(sum: &Sum, faces: &mut impl Faces) -> i64 {
    Roller { faces, log: &mut (), pool: 0 }.sum(sum)
}

#[inline]
pub(super) fn roll(sum: &Sum, dice: u32, faces: &mut impl Faces) -> Roll {
    let mut roll = Roll { total: 0, throws: Vec::with_capacity(dice as usize) };
    roll.total = Roller { faces, log: &mut roll.throws, pool: 0 }.sum(sum);
    roll
}

/// A record of throws. `()` keeps none, and compiles away.
trait Log {
    fn record(&mut self, throw: Face);
    /// Makes `count` throws, records them as `like` this one but for their faces, and adds them up.
    fn throw_many(&mut self, count: usize, sides: u32, like: Face, faces: &mut impl Faces) -> i64;
    /// The position that the next throw will have.
    fn position(&self) -> u32;
    /// Drops the throw at `position`, with its explosions.
    fn drop_die(&mut self, position: u32);
}

impl Log for () {
    #[inline]
    fn record(&mut self, _: Face) {}

    #[inline]
    fn throw_many(&mut self, count: usize, sides: u32, _: Face, faces: &mut impl Faces) -> i64 {
        (0..count).map(|_| i64::from(faces.face(sides))).sum()
    }

    #[inline]
    fn position(&self) -> u32 {
        0
    }

    #[inline]
    fn drop_die(&mut self, _: u32) {}
}

impl Log for Vec<Face> {
    #[inline(always)]
    fn record(&mut self, throw: Face) {
        self.push(throw);
    }

    #[inline]
    fn throw_many(&mut self, count: usize, sides: u32, like: Face, faces: &mut impl Faces) -> i64 {
        let (mut handful, mut total) = ([0; HANDFUL], 0);
        for thrown in (0..count).step_by(HANDFUL) {
            let handful = &mut handful[..HANDFUL.min(count - thrown)];
            faces.fill(sides, handful);
            self.extend(handful.iter().map(|&face| Face { face, ..like }));
            total += handful.iter().map(|&face| i64::from(face)).sum::<i64>();
        }
        total
    }

    #[inline]
    fn position(&self) -> u32 {
        self.len() as u32
    }

    fn drop_die(&mut self, position: u32) {
        for throw in &mut self[position as usize..] {
            throw.kept = false;
            if !throw.exploded {
                break;
            }
        }
    }
}

/// A few dice are sorted without branches, which the processor could never predict.
#[inline]
fn sort(dice: &mut [u64]) {
    if dice.len() > 8 {
        return dice.sort_unstable();
    }
    for next in 1..dice.len() {
        let mut carried = dice[next];
        for die in &mut dice[..next] {
            (*die, carried) = (carried.min(*die), carried.max(*die));
        }
        dice[next] = carried;
    }
}

struct Roller<'a, F, L> {
    faces: &'a mut F,
    log: &'a mut L,
    /// How many groups of dice have been rolled.
    pool: u16,
}

impl<F: Faces, L: Log> Roller<'_, F, L> {
    #[inline]
    fn sum(&mut self, sum: &Sum) -> i64 {
        let mut total = 0;
        for term in &sum.terms {
            total += term.signed(match &term.part {
                Part::Number(number) => *number,
                Part::Pool(pool) => self.pool(pool),
                Part::Compound(compound) => self.compound(compound),
            });
        }
        total
    }

    #[inline(never)]
    fn compound(&mut self, compound: &Compound) -> i64 {
        match compound {
            Compound::Scaled(sum, scale) => scale.apply(self.sum(sum)),
            Compound::Pair(pairing, left, right) => pairing.apply(self.sum(left), self.sum(right)),
        }
    }

    #[inline]
    fn pool(&mut self, pool: &Pool) -> i64 {
        let total = match pool.keep {
            Some(keep) => self.best(pool, keep),
            None if pool.has_plain_dice() => self.plain(pool.count, pool.sides),
            None => (0..pool.count).map(|_| i64::from(self.die(pool).0)).sum(),
        };
        self.pool += 1;
        total
    }

    #[inline]
    fn plain(&mut self, count: u16, sides: u32) -> i64 {
        let like = Face { face: 0, kept: true, exploded: false, pool: self.pool };
        self.log.throw_many(count.into(), sides, like, self.faces)
    }

    // Not inlined, so that only rolls that rank their dice pay for the large stack frame.
    #[inline(never)]
    fn best(&mut self, pool: &Pool, keep: Keep) -> i64 {
        // Each die is packed so that sorting puts the best first and, between equals, the earlier throw.
        let flip = if keep.highest { u32::MAX } else { 0 };
        let mut dice = SmallVec::<[u64; MAX_RANKED.next_power_of_two() as usize]>::new();
        for _ in 0..pool.count {
            let (value, position) = self.die(pool);
            dice.push(u64::from(value ^ flip) << 32 | u64::from(position));
        }
        sort(&mut dice);
        let (kept, dropped) = dice.split_at(keep.count.into());
        dropped.iter().for_each(|&die| self.log.drop_die(die as u32));
        kept.iter().map(|&die| i64::from((die >> 32) as u32 ^ flip)).sum()
    }

    /// One die's value, and the position in the log of the first throw that counts toward it.
    #[inline(always)]
    fn die(&mut self, pool: &Pool) -> (u32, u32) {
        let sides = pool.sides;
        let mut face = self.faces.face(sides);
        if let Some(reroll) = pool.reroll {
            face = self.rerolled(face, sides, reroll);
        }
        let (mut value, position) = (face, self.log.position());
        for _ in 0..MAX_EXPLOSIONS {
            if !pool.explodes || face != sides {
                break;
            }
            self.note(face, true, true);
            face = self.faces.face(sides);
            value += face;
        }
        self.note(face, true, false);
        (value, position)
    }

    fn rerolled(&mut self, mut face: u32, sides: u32, reroll: Reroll) -> u32 {
        for _ in 0..if reroll.once { 1 } else { MAX_REROLLS } {
            if !reroll.covers(face) {
                break;
            }
            self.note(face, false, false);
            face = self.faces.face(sides);
        }
        if reroll.once || !reroll.covers(face) {
            return face;
        }
        self.note(face, false, false);
        let allowed = self.faces.face(sides - reroll.width());
        if allowed < reroll.low { allowed } else { allowed + reroll.width() }
    }

    #[inline(always)]
    fn note(&mut self, face: u32, kept: bool, exploded: bool) {
        self.log.record(Face { face, kept, exploded, pool: self.pool });
    }
}
