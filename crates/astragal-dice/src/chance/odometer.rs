//! Counting through every sequence of choices, when each choice is discovered only by making the ones before it.

/// A branch this unlikely is not followed further, which brings a rule that may roll again for ever to an end.
const NEGLIGIBLE: f64 = 1e-30;

/// Why exact odds were given up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TooLarge {
    /// The budget of branches ran out.
    #[error("there are too many ways for the dice to fall to follow them all")]
    Branches,
    /// These dice have no table of odds.
    #[error("{0} has too many totals to follow them all")]
    Dice(String),
}

/// One way that a choice can go.
#[derive(Clone, Copy, Debug)]
pub(super) struct Notch {
    pub value: i64,
    pub probability: f64,
}

/// A choice, as positions in the stack of notches. It starts where the wheel before it ends.
#[derive(Debug)]
struct Wheel {
    at: usize,
    end: usize,
}

/// The choices that lead to the current branch. Both stacks keep their room, so a branch allocates nothing.
#[derive(Debug, Default)]
pub(super) struct Odometer {
    wheels: Vec<Wheel>,
    pub notches: Vec<Notch>,
    pub reading: Reading,
}

/// How far the current run has got.
#[derive(Debug, Default)]
pub(super) struct Reading {
    /// The wheel that answers the next choice.
    next: usize,
    pub probability: f64,
    /// Once set, the run makes no more choices and its result is worthless.
    pub halt: Option<Halt>,
}

#[derive(Debug)]
pub(super) enum Halt {
    Negligible,
    TooLarge(TooLarge),
}

impl Odometer {
    #[inline]
    pub fn len(&self) -> usize {
        self.wheels.len()
    }

    /// Begins a run that replays the wheels from `first` on.
    #[inline]
    pub fn rewind(&mut self, first: usize) {
        self.reading = Reading { next: first, probability: 1.0, halt: None };
    }

    /// The value of the next choice, if it has a wheel.
    #[inline]
    pub fn read(&mut self) -> Option<i64> {
        let notch = self.notches[self.wheels.get(self.reading.next)?.at];
        self.reading.next += 1;
        self.reading.probability *= notch.probability;
        Some(notch.value)
    }

    /// Whether the run is worth a further wheel. If not, it is halted.
    #[inline]
    pub fn may_grow(&mut self) -> bool {
        if self.reading.probability < NEGLIGIBLE {
            self.reading.halt.get_or_insert(Halt::Negligible);
        }
        self.reading.halt.is_none()
    }

    /// Makes a wheel of the notches pushed since the last one.
    #[inline]
    pub fn add_wheel(&mut self) {
        self.wheels.push(Wheel { at: self.notches_in_use(), end: self.notches.len() });
    }

    /// Moves to the next branch, leaving the wheels before `first` alone. False when there is none.
    #[inline]
    pub fn advance(&mut self, first: usize) -> bool {
        let Some(last) = self.wheels[first..].iter().rposition(|wheel| wheel.at + 1 < wheel.end) else { return false };
        self.wheels[first + last].at += 1;
        self.truncate(first + last + 1);
        true
    }

    /// The share of the branches from `first` on that have been run, were each choice to lead to equally many.
    pub fn progress(&self, first: usize) -> f64 {
        let mut start = self.wheels[..first].last().map_or(0, |wheel| wheel.end);
        let (mut done, mut share) = (0.0, 1.0);
        for wheel in &self.wheels[first..] {
            share /= (wheel.end - start) as f64;
            done += share * (wheel.at - start) as f64;
            start = wheel.end;
        }
        done
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.wheels.truncate(len);
        self.notches.truncate(self.notches_in_use());
    }

    #[inline]
    fn notches_in_use(&self) -> usize {
        self.wheels.last().map_or(0, |wheel| wheel.end)
    }
}
