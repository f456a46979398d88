//! The Kruskal-Wallis test: do groups differ in the ranks of their values?

use crate::math::moments::variance;
use crate::math::order::average_ranks;
use crate::math::tail::chi_square_upper;

/// The numbers are NaN if there is one group or all values are equal.
#[derive(Clone, Copy, Debug)]
pub struct Kruskal {
    /// The share of the variance of the ranks that lies between the groups.
    pub r_squared: f64,
    pub p_value: f64,
    pub samples: usize,
    pub groups: usize,
}

/// Samples without a value or without a group are left out.
pub fn kruskal_wallis(values: &[f64], groups: &[Option<usize>]) -> Kruskal {
    let (values, groups): (Vec<f64>, Vec<usize>) = (values.iter().zip(groups))
        .filter_map(|(&value, &group)| Some((value, group.filter(|_| !value.is_nan())?)))
        .unzip();
    let mut ranks = vec![0.0; values.len()];
    average_ranks(&values, &mut Vec::new(), &mut ranks);

    let samples = values.len();
    let mut totals = vec![(0.0, 0.0); groups.iter().max().map_or(0, |last| last + 1)];
    for (rank, &group) in ranks.iter().zip(&groups) {
        totals[group].0 += rank - (samples + 1) as f64 / 2.0;
        totals[group].1 += 1.0;
    }
    totals.retain(|&(_, size)| size > 0.0);
    let between: f64 = totals.iter().map(|(sum, size)| sum * sum / size).sum();
    let statistic = if totals.len() > 1 { between / variance(&ranks) } else { f64::NAN };
    Kruskal {
        r_squared: statistic / (samples as f64 - 1.0),
        p_value: chi_square_upper(statistic, totals.len() as f64 - 1.0),
        samples,
        groups: totals.len(),
    }
}
