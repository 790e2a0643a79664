//! Writing an expression out: bare, as notation that reads back the same, or with the faces of a roll.

use std::fmt::{Result, Write};

use super::sum::{Compound, Pairing, Part, Scale, Sum};
use super::{Face, Keep, Pool, Reroll};

/// `sum` as text, with the working if there are `throws` to show.
pub(super) fn echo(sum: &Sum, throws: Option<&[Face]>) -> String {
    let mut echo = Echo { text: String::new(), throws, pool: 0 };
    echo.sum(sum).expect("writing to a string cannot fail");
    echo.text
}

struct Echo<'a> {
    text: String,
    throws: Option<&'a [Face]>,
    /// How many groups of dice have been written.
    pool: u16,
}

impl Echo<'_> {
    /// Faces need room around them; bare notation does not.
    fn sign(&mut self, sign: char) -> Result {
        if self.throws.is_some() { write!(self.text, " {sign} ") } else { self.text.write_char(sign) }
    }

    fn sum(&mut self, sum: &Sum) -> Result {
        if sum.terms.is_empty() {
            return self.text.write_char('0');
        }
        for (index, term) in sum.terms.iter().enumerate() {
            match (index, term.negative) {
                (0, false) => {}
                (0, true) => self.text.push('-'),
                (_, negative) => self.sign(if negative { '-' } else { '+' })?,
            }
            match &term.part {
                Part::Number(number) => write!(self.text, "{number}")?,
                Part::Pool(pool) => self.pool(pool)?,
                Part::Compound(compound) => self.compound(compound)?,
            }
        }
        Ok(())
    }

    fn compound(&mut self, compound: &Compound) -> Result {
        match compound {
            Compound::Scaled(sum, scale) => self.scaled(sum, *scale),
            Compound::Pair(Pairing::Product, left, right) => {
                self.factor(left, left.terms.len() > 1)?;
                self.sign('x')?;
                self.factor(right, right.terms.len() > 1 || is_product(right))
            }
            Compound::Pair(pairing, left, right) => {
                self.text.push_str(if *pairing == Pairing::Min { "min(" } else { "max(" });
                self.sum(left)?;
                self.text.push_str(if self.throws.is_some() { ", " } else { "," });
                self.sum(right)?;
                self.text.write_char(')')
            }
        }
    }

    fn scaled(&mut self, sum: &Sum, Scale { by, rounding }: Scale) -> Result {
        if !by.is_whole() {
            write!(self.text, "{}(", rounding.name())?;
        }
        self.factor(sum, sum.terms.len() > 1)?;
        if by.numerator != 1 {
            self.sign('x')?;
            write!(self.text, "{}", by.numerator)?;
        }
        if !by.is_whole() {
            self.sign('/')?;
            write!(self.text, "{})", by.denominator)?;
        }
        Ok(())
    }

    fn factor(&mut self, sum: &Sum, bracketed: bool) -> Result {
        self.text.extend(bracketed.then_some('('));
        self.sum(sum)?;
        self.text.extend(bracketed.then_some(')'));
        Ok(())
    }

    fn pool(&mut self, pool: &Pool) -> Result {
        write!(self.text, "{}d{}", pool.count, pool.sides)?;
        if let Some(Reroll { once, low, high }) = pool.reroll {
            self.text.push_str(if once { "ro" } else { "rr" });
            match low {
                _ if low == high => write!(self.text, "{low}")?,
                1 => write!(self.text, "<={high}")?,
                _ => write!(self.text, ">={low}")?,
            }
        }
        self.text.extend(pool.explodes.then_some('!'));
        if let Some(Keep { highest, count }) = pool.keep {
            write!(self.text, "{}{count}", if highest { "kh" } else { "kl" })?;
        }
        self.faces()
    }

    fn faces(&mut self) -> Result {
        let Some(throws) = self.throws else { return Ok(()) };
        let (own, later) = throws.split_at(throws.partition_point(|throw| throw.pool <= self.pool));
        (self.throws, self.pool) = (Some(later), self.pool + 1);
        self.text.push_str(" [");
        for (index, Face { face, kept, exploded, .. }) in own.iter().enumerate() {
            let comma = if index == 0 { "" } else { ", " };
            let (open, close) = if *kept { ("", "") } else { ("(", ")") };
            write!(self.text, "{comma}{open}{face}{}{close}", if *exploded { "!" } else { "" })?;
        }
        self.text.write_char(']')
    }
}

fn is_product(sum: &Sum) -> bool {
    let Some(Part::Compound(compound)) = sum.terms.first().map(|term| &term.part) else { return false };
    matches!(**compound, Compound::Pair(Pairing::Product, ..))
}
