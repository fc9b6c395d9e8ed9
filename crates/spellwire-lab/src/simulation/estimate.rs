//! Means, and how far they can be trusted.

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;
/// The same of Student's t, for the few degrees of freedom at which its series is poor.
const SMALL_T: [f64; 5] = [12.706_205, 4.302_653, 3.182_446, 2.776_445, 2.570_582];

/// A mean over fights, with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Half the width of the interval. Infinite after a single fight, which shows no spread.
    pub ci95: f64,
}

impl Estimate {
    /// Student's interval. Equal samples give exactly their value, and a width of exactly zero.
    pub(super) fn of(samples: impl IntoIterator<Item = f64>) -> Option<Self> {
        let (mut count, mut mean, mut squares) = (0_usize, 0.0, 0.0);
        for sample in samples {
            count += 1;
            let step = sample - mean;
            mean += step / count as f64;
            squares += step * (sample - mean);
        }
        let ci95 = match count.checked_sub(1)? {
            0 => f64::INFINITY,
            freedom => student(freedom) * (squares / freedom as f64 / count as f64).sqrt(),
        };
        Some(Self { mean, ci95 })
    }

    /// As [`Estimate::of`], for a figure that every fight has: a run has at least one.
    pub(super) fn of_all(samples: impl IntoIterator<Item = f64>) -> Self {
        Self::of(samples).unwrap_or(Self {
            mean: 0.0,
            ci95: f64::INFINITY,
        })
    }

    /// The longer side of Wilson's interval, which stays honest at rates near 0 and 1.
    pub(super) fn of_rate(successes: usize, trials: usize) -> Self {
        let (n, mean) = (trials as f64, successes as f64 / trials as f64);
        let centre = (mean * n + Z * Z / 2.0) / (n + Z * Z);
        let radius = Z * (n * mean * (1.0 - mean) + Z * Z / 4.0).sqrt() / (n + Z * Z);
        Self {
            mean,
            ci95: radius + (centre - mean).abs(),
        }
    }
}

/// The 97.5th percentile of Student's t, by Fisher's expansion about the normal one.
fn student(freedom: usize) -> f64 {
    if let Some(&exact) = SMALL_T.get(freedom - 1) {
        return exact;
    }
    let square = Z * Z;
    let terms = [
        (square + 1.0) / 4.0,
        ((5.0 * square + 16.0) * square + 3.0) / 96.0,
        (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0,
        ((((79.0 * square + 776.0) * square + 1482.0) * square - 1920.0) * square - 945.0)
            / 92_160.0,
    ];
    Z * (1.0
        + terms
            .iter()
            .rev()
            .fold(0.0, |sum, term| (sum + term) / freedom as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_t_percentile_matches_the_tables() {
        for (freedom, table) in [
            (1, 12.706),
            (5, 2.571),
            (6, 2.447),
            (10, 2.228),
            (30, 2.042),
            (1000, 1.962),
        ] {
            assert!((student(freedom) - table).abs() < 6e-4, "{freedom}");
        }
    }

    #[test]
    fn a_small_sample_gets_students_interval() {
        let estimate = Estimate::of_all([1.0, 2.0, 3.0]);
        assert_eq!(estimate.mean, 2.0);
        assert!((estimate.ci95 - 4.302_653 / 3_f64.sqrt()).abs() < 1e-9);
    }

    #[test]
    fn winning_every_fight_still_leaves_doubt() {
        assert!((Estimate::of_rate(10, 10).ci95 - 0.2775).abs() < 1e-4);
        assert!((Estimate::of_rate(50, 100).ci95 - 0.0962).abs() < 1e-4);
    }
}
