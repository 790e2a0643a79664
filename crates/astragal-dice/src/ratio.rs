//! Exact fractions.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// An exact fraction, always in lowest terms.
///
/// Arithmetic never panics. A result beyond `i64` saturates, and one too fine for `i64` becomes a close fraction
/// that fits. Dividing by zero saturates by sign, and 0/0 is 0.
///
/// ```
/// use astragal_dice::Ratio;
///
/// let third = Ratio::new(1, 3);
/// assert_eq!(third + third + third, Ratio::from(1));
/// assert_eq!(Ratio::new(13, 2).to_string(), "6.5");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ratio {
    pub(crate) numerator: i64,
    /// Always positive.
    pub(crate) denominator: i64,
}

impl Ratio {
    /// Nothing, and what a false comparison gives.
    pub const ZERO: Self = Self { numerator: 0, denominator: 1 };
    /// One, and what a true comparison gives.
    pub const ONE: Self = Self { numerator: 1, denominator: 1 };

    /// `numerator / denominator`.
    pub fn new(numerator: i64, denominator: i64) -> Self {
        Self::reduced(numerator.into(), denominator.into())
    }

    /// The whole number at or below this.
    #[inline]
    pub fn floor(self) -> i64 {
        Rounding::Down.divide(self.numerator, self.denominator)
    }

    /// The whole number at or above this.
    #[inline]
    pub fn ceil(self) -> i64 {
        Rounding::Up.divide(self.numerator, self.denominator)
    }

    /// The nearest whole number. Halves go up, so -2.5 gives -2.
    #[inline]
    pub fn round(self) -> i64 {
        Rounding::Nearest.divide(self.numerator, self.denominator)
    }

    #[inline]
    pub(crate) fn is_whole(self) -> bool {
        self.denominator == 1
    }

    pub(crate) fn abs(self) -> Self {
        if self.numerator < 0 { -self } else { self }
    }

    /// Both parts, wide enough that no cross product overflows.
    fn wide(self) -> (i128, i128) {
        (self.numerator.into(), self.denominator.into())
    }

    fn reduced(numerator: i128, denominator: i128) -> Self {
        // Real figures fit 64 bits, where division is much quicker.
        if let (Ok(numerator), Ok(denominator @ 1..)) = (i64::try_from(numerator), i64::try_from(denominator)) {
            let common = gcd(numerator.unsigned_abs(), denominator.unsigned_abs()) as i64;
            return Self { numerator: numerator / common, denominator: denominator / common };
        }
        Self::reduced_wide(numerator, denominator)
    }

    #[cold]
    fn reduced_wide(numerator: i128, denominator: i128) -> Self {
        let saturated = |whole: i128| Self::from(whole.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        if denominator == 0 {
            return saturated(numerator.signum() * i128::MAX);
        }
        let common = gcd(numerator.abs(), denominator.abs()) * denominator.signum();
        let (numerator, denominator) = (numerator / common, denominator / common);
        if let (Ok(numerator), Ok(denominator)) = (numerator.try_into(), denominator.try_into()) {
            return Self { numerator, denominator };
        }
        // The finest power-of-two denominator whose numerator still fits.
        let whole = numerator.div_euclid(denominator);
        let places = whole.unsigned_abs().leading_zeros().saturating_sub(66);
        if places == 0 {
            return saturated(whole);
        }
        let fraction = numerator.rem_euclid(denominator) as f64 / denominator as f64;
        Self::reduced((whole << places) + (fraction * (1u64 << places) as f64) as i128, 1 << places)
    }
}

fn gcd<T: Copy + Default + PartialEq + std::ops::Rem<Output = T>>(mut a: T, mut b: T) -> T {
    while b != T::default() {
        (a, b) = (b, a % b);
    }
    a
}

/// Which way a fraction goes to a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    Up,
    Down,
    Nearest,
}

impl Rounding {
    /// `numerator / denominator`, for a positive denominator.
    #[inline]
    pub fn divide(self, numerator: i64, denominator: i64) -> i64 {
        if denominator == 1 {
            return numerator;
        }
        let left_over = numerator.rem_euclid(denominator);
        let goes_up = match self {
            Self::Up => left_over > 0,
            Self::Down => false,
            Self::Nearest => left_over >= denominator - left_over,
        };
        numerator.div_euclid(denominator) + i64::from(goes_up)
    }

    /// The function that asks for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Up => "ceil",
            Self::Down => "floor",
            Self::Nearest => "round",
        }
    }
}

impl From<i64> for Ratio {
    #[inline]
    fn from(whole: i64) -> Self {
        Self { numerator: whole, denominator: 1 }
    }
}

impl Add for Ratio {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        if self.is_whole() && other.is_whole() {
            return self.numerator.saturating_add(other.numerator).into();
        }
        let ((a, b), (c, d)) = (self.wide(), other.wide());
        Self::reduced(a * d + c * b, b * d)
    }
}

impl Sub for Ratio {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        if self.is_whole() && other.is_whole() {
            return self.numerator.saturating_sub(other.numerator).into();
        }
        let ((a, b), (c, d)) = (self.wide(), other.wide());
        Self::reduced(a * d - c * b, b * d)
    }
}

impl Mul for Ratio {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        if self.is_whole() && other.is_whole() {
            return self.numerator.saturating_mul(other.numerator).into();
        }
        let ((a, b), (c, d)) = (self.wide(), other.wide());
        Self::reduced(a * c, b * d)
    }
}

impl Div for Ratio {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        let ((a, b), (c, d)) = (self.wide(), other.wide());
        Self::reduced(a * d, b * c)
    }
}

impl Neg for Ratio {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Ord for Ratio {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let ((a, b), (c, d)) = (self.wide(), other.wide());
        (a * d).cmp(&(c * b))
    }
}

impl PartialOrd for Ratio {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// `3`, `6.5` or `1/3`: a decimal only when four places give it exactly.
impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { numerator, denominator } = *self;
        if self.is_whole() {
            return numerator.fmt(f);
        }
        if 10_000 % denominator != 0 {
            return f.pad(&format!("{numerator}/{denominator}"));
        }
        let sign = if numerator < 0 { "-" } else { "" };
        let whole = (numerator / denominator).abs();
        let places = (numerator % denominator).abs() * (10_000 / denominator);
        f.pad(format!("{sign}{whole}.{places:04}").trim_end_matches('0'))
    }
}
