//! Control of the false discovery rate.

use crate::math::order::ascending;

/// Benjamini and Hochberg's (1995) adjusted p-values. NaN stays NaN and is not counted as a test.
pub fn benjamini_hochberg(p_values: &[f64]) -> Vec<f64> {
    let mut order = ascending(p_values);
    order.retain(|&index| !p_values[index].is_nan());
    let mut q_values = vec![f64::NAN; p_values.len()];
    let mut smallest = 1.0_f64;
    for (position, &index) in order.iter().enumerate().rev() {
        smallest = smallest.min(order.len() as f64 / (position + 1) as f64 * p_values[index]);
        q_values[index] = smallest;
    }
    q_values
}
