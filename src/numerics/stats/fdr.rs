//! Control of the false discovery rate.

/// Benjamini and Hochberg's (1995) adjusted p-values. NaN stays NaN and is not counted as a test.
pub fn benjamini_hochberg(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).filter(|&i| !p_values[i].is_nan()).collect();
    order.sort_unstable_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut q_values = vec![f64::NAN; p_values.len()];
    let mut smallest = 1.0_f64;
    for (position, &index) in order.iter().enumerate().rev() {
        smallest = smallest.min(order.len() as f64 / (position + 1) as f64 * p_values[index]);
        q_values[index] = smallest;
    }
    q_values
}
