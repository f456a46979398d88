//! Principal components of the columns (samples) of a matrix, as R's `prcomp(t(x))` gives them.

use super::spread::{centre_rows, fill_missing_with_zero};
use crate::error::Result;
use crate::job::Job;
use crate::math::Matrix;
use crate::math::eigen::leading_eigenpairs;
use crate::math::moments::dot;
use crate::math::product::{Operand, gram, product};

/// A component with less than this share of the first one's variance is rounding error.
const NEGLIGIBLE: f64 = 1e-12;

pub struct Components {
    /// One row for each component and one column for each sample.
    pub scores: Matrix,
    /// One row of unit length for each component and one column for each gene used. The loading
    /// that is largest in size is positive.
    pub loadings: Matrix,
    /// The variance of each component's scores.
    pub variances: Vec<f64>,
    pub total_variance: f64,
    /// How many missing values were replaced by their gene's mean.
    pub filled: usize,
}

/// At most `count` components of those `genes` (rows) of `values`, each of which must vary.
pub fn principal_components(
    values: &Matrix,
    genes: &[usize],
    standardize: bool,
    count: usize,
    job: &Job,
) -> Result<Components> {
    let mut centred = values.select_rows(genes)?;
    centre_rows(&mut centred, standardize, &job.part(0.05))?;
    let filled = fill_missing_with_zero(&mut centred);

    // Either side's Gram matrix has the same eigenvalues, so decompose the smaller one.
    let by_gene = centred.rows() < centred.columns();
    let short = if by_gene { Operand::of(&centred) } else { Operand::of(&centred).transposed() };
    let pairs = leading_eigenpairs(&gram(short, &job.part(0.75))?, count, &job.part(0.1))?;
    let kept = pairs.values.iter().take_while(|&&v| v > NEGLIGIBLE * pairs.values[0]).count();
    let length = pairs.vectors.columns();
    let vectors = Matrix::new(kept, length, pairs.vectors.values()[..kept * length].to_vec());
    // One row for each item of the long side spreads the work over the threads.
    let projected =
        product(short.transposed(), Operand::of(&vectors).transposed(), &job.part(0.1))?
            .transposed()?;

    let (mut scores, mut loadings) =
        if by_gene { (projected, vectors) } else { (vectors, projected) };
    for component in 0..kept {
        let stretch = if by_gene { 1.0 } else { pairs.values[component].sqrt() };
        let sign = largest_in_size(loadings.row(component)).signum();
        scores.row_mut(component).iter_mut().for_each(|score| *score *= sign * stretch);
        loadings.row_mut(component).iter_mut().for_each(|loading| *loading *= sign / stretch);
    }
    let degrees_of_freedom = (centred.columns() - 1) as f64;
    Ok(Components {
        scores,
        loadings,
        variances: pairs.values[..kept].iter().map(|value| value / degrees_of_freedom).collect(),
        total_variance: dot(centred.values(), centred.values()) / degrees_of_freedom,
        filled,
    })
}

/// The first wins among values that only rounding sets apart, so that platforms agree.
fn largest_in_size(values: &[f64]) -> f64 {
    let exceeds = |value: f64, best: f64| value.abs() > best.abs() * (1.0 + 1e-9);
    values.iter().fold(0.0, |best, &value| if exceeds(value, best) { value } else { best })
}
