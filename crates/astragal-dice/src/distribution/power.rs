//! The sum of like dice.
//!
//! A die is a polynomial p whose coefficients are its weights, and n of them are P = pⁿ. Equating coefficients in
//! p·P′ = n·p′·P gives each weight from a few earlier ones, with no convolution. Weights count from the least total.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

/// `n` plain dice of `s` sides. Here p = (1 − xˢ)/(1 − x), which leaves three terms whatever `s` is:
///
/// k·a[k] = (n + k − 1)·a[k−1] − (ns + s − k)·a[k−s] + (ns − n + s + 1 − k)·a[k−s−1]
pub(super) fn of_plain(s: usize, n: usize) -> Vec<UBig> {
    let range = n * (s - 1);
    let mut a = Vec::with_capacity(range + 1);
    a.push(UBig::ONE);
    for k in 1..=range / 2 {
        let mut next = &a[k - 1] * (n + k - 1);
        if k > s {
            next += &a[k - s - 1] * (range + s + 1 - k);
        }
        if k >= s {
            next -= &a[k - s] * (n * s + s - k);
        }
        a.push(next / k);
    }
    // The upper half mirrors the lower.
    for k in range / 2 + 1..=range {
        a.push(a[range - k].clone());
    }
    a
}

/// `n` dice with weights `p`, of which the first is not zero, by J. C. P. Miller's recurrence:
///
/// k·p[0]·a[k] = Σ ((n + 1)·j − k)·p[j]·a[k−j]
pub(super) fn of_any(p: &[UBig], n: usize) -> Vec<UBig> {
    if n == 1 {
        return p.to_vec();
    }
    let mut a = vec![p[0].pow(n)];
    for k in 1..=n * (p.len() - 1) {
        let term = |j: usize| IBig::from(((n + 1) * j) as i64 - k as i64) * &p[j] * &a[k - j];
        let next: IBig = (1..=k.min(p.len() - 1)).map(term).sum();
        a.push(next.unsigned_abs() / (&p[0] * k));
    }
    a
}
