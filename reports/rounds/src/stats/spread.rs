//! The interval of a mean over several rows, whose errors are independent and partly cancel.

use super::student_quantile;

/// How far one row's log ratio may be from the truth.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spread {
    pub(super) standard_error: f64,
    pub(super) degrees_of_freedom: f64,
    /// What its samples cannot show: a step of the timer, and a rare cost that they all missed.
    pub(super) unseen: f64,
}

impl Spread {
    pub(crate) const EXACT: Self = Self {
        standard_error: 0.0,
        degrees_of_freedom: 1.0,
        unseen: 0.0,
    };

    /// Half the width of the interval that misses the mean of the rows' true log ratios with
    /// chance `alpha`.
    pub fn margin_of_mean(rows: &[Self], alpha: f64) -> Option<f64> {
        let sum = |term: fn(&Self) -> f64| rows.iter().map(term).sum::<f64>();
        let variance = sum(|row| row.standard_error.powi(2));
        let mut margin = sum(|row| row.unseen.powi(2)).sqrt();
        if variance > 0.0 {
            // Welch-Satterthwaite.
            let degrees =
                variance.powi(2) / sum(|row| row.standard_error.powi(4) / row.degrees_of_freedom);
            margin += student_quantile(degrees, alpha)? * variance.sqrt();
        }
        Some(margin / rows.len() as f64)
    }
}
