//! Fisher's exact test of a two-by-two table, as R's `fisher.test` defines it.

#[derive(Clone, Copy, Debug)]
pub struct Fisher {
    /// Two-sided: the chance of a table no more likely than this one, given its margins.
    pub p_value: f64,
    /// The conditional maximum-likelihood estimate. NaN if a row or a column is empty.
    pub odds_ratio: f64,
    /// The exact 95% confidence interval of the odds ratio.
    pub interval: (f64, f64),
}

pub fn fisher_exact([[a, b], [c, d]]: [[usize; 2]; 2]) -> Fisher {
    // The margins leave one cell free. Table k has k more in its first cell than the least it can.
    let (observed, last) = (a.min(d), a.min(d) + b.min(c));
    let mut log_weights = vec![0.0];
    for k in 0..last {
        let falling = (b + observed - k) as f64 * (c + observed - k) as f64;
        let rising = (a + k + 1 - observed) as f64 * (d + k + 1 - observed) as f64;
        log_weights.push(log_weights[k] + (falling / rising).ln());
    }
    let chances = |log_odds: f64| {
        let tilted = || log_weights.iter().enumerate().map(|(k, w)| w + k as f64 * log_odds);
        let largest = tilted().fold(f64::NEG_INFINITY, f64::max);
        let weights: Vec<f64> = tilted().map(|weight| (weight - largest).exp()).collect();
        let total: f64 = weights.iter().sum();
        weights.into_iter().map(move |weight| weight / total)
    };
    let null: Vec<f64> = chances(0.0).collect();
    // The margin keeps tables that are exactly as likely from being lost to rounding.
    let no_more_likely = null.iter().filter(|&&chance| chance <= null[observed] * (1.0 + 1e-7));

    let mean = |log_odds| chances(log_odds).enumerate().map(|(k, p)| k as f64 * p).sum::<f64>();
    let at_least = |k: usize| move |log_odds| chances(log_odds).skip(k).sum::<f64>();
    let odds_ratio = match (observed == 0, observed == last) {
        (true, true) => f64::NAN,
        (true, false) => 0.0,
        (false, true) => f64::INFINITY,
        (false, false) => odds_where(mean, observed as f64),
    };
    let low = if observed == 0 { 0.0 } else { odds_where(at_least(observed), 0.025) };
    let high =
        if observed == last { f64::INFINITY } else { odds_where(at_least(observed + 1), 0.975) };
    Fisher { p_value: no_more_likely.sum::<f64>().min(1.0), odds_ratio, interval: (low, high) }
}

/// The odds ratio at which a `rising` function of its logarithm reaches `target`, by bisection.
fn odds_where(rising: impl Fn(f64) -> f64, target: f64) -> f64 {
    let (mut low, mut high) = (-50.0_f64, 50.0);
    while high - low > 1e-12 {
        let middle = low.midpoint(high);
        *(if rising(middle) < target { &mut low } else { &mut high }) = middle;
    }
    low.exp()
}
