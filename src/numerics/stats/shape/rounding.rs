//! Undoing the ties that rounding makes.
//!
//! Tests of fit take the steps of rounded values for a misfit: rounding to 0.1 makes them reject
//! most normal genes of a large cohort. Spreading each tie over its interval removes the steps.

/// The interval to which `sorted` was rounded, if that is coarse enough to sway a test and yet
/// fine enough to leave a shape.
pub fn rounding_step(sorted: &[f64], sd: f64) -> Option<f64> {
    // A finer step moves the Kolmogorov-Smirnov distance by under a sixth of its usual size.
    let finest = 0.5 * sd / (sorted.len() as f64).sqrt();
    let gaps = || sorted.windows(2).map(|pair| pair[1] - pair[0]);
    let step = (gaps().filter(|&gap| gap > 0.0))
        .try_fold(f64::INFINITY, |step, gap| (gap >= finest).then(|| step.min(gap)))?;
    let is_whole_steps = |gap: f64| (gap / step - (gap / step).round()).abs() < 0.01;
    (step.is_finite() && step <= sd && gaps().any(|gap| gap == 0.0) && gaps().all(is_whole_steps))
        .then_some(step)
}

/// Spreads each run of equal values evenly over the `step` around it, which keeps their order.
pub fn spread_ties(sorted: &mut [f64], step: f64) {
    for run in sorted.chunk_by_mut(|a, b| a == b) {
        let length = run.len() as f64;
        for (position, value) in run.iter_mut().enumerate() {
            *value += step * ((position as f64 + 0.5) / length - 0.5);
        }
    }
}
