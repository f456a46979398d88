//! The minimum of a smooth function with a known gradient, by the BFGS quasi-Newton method.

use super::eigen::add_multiple;
use super::moments::dot;
use crate::error::Result;
use crate::job::Job;

const MOST_STEPS: usize = 600;
const MOST_SHORTENINGS: usize = 30;
/// One small gain can be a poor step. This many in a row are a minimum.
const IDLE_STEPS: usize = 4;

/// A search in progress. It remembers the curvature, so it can go on with a similar function.
#[derive(Clone)]
pub struct Minimizer {
    pub point: Vec<f64>,
    inverse_hessian: Vec<f64>,
}

impl Minimizer {
    /// It suits a function whose second derivatives are about 1.
    pub fn new(point: Vec<f64>) -> Self {
        let size = point.len();
        let mut inverse_hessian = vec![0.0; size * size];
        inverse_hessian.iter_mut().step_by(size + 1).for_each(|entry| *entry = 1.0);
        Self { point, inverse_hessian }
    }

    /// Moves downhill until steps gain less than `tolerance`, and returns the value there.
    ///
    /// `function(point, gradient)` may return NaN or infinity where it is undefined.
    pub fn descend(
        &mut self,
        tolerance: f64,
        function: &mut dyn FnMut(&[f64], &mut [f64]) -> f64,
        job: &Job,
    ) -> Result<f64> {
        let Self { point, inverse_hessian } = self;
        let size = point.len();
        let [mut gradient, mut step, mut trial, mut next_gradient, mut change, mut image] =
            std::array::from_fn(|_| vec![0.0; size]);
        let (mut value, mut idle) = (function(point, &mut gradient), 0);
        for _ in 0..MOST_STEPS {
            job.advance(0.0)?;
            for (step, row) in step.iter_mut().zip(inverse_hessian.chunks_exact(size)) {
                *step = -dot(row, &gradient);
            }
            let slope = dot(&step, &gradient);
            let mut length = 1.0;
            let lower = (0..MOST_SHORTENINGS).find_map(|_| {
                trial.copy_from_slice(point);
                add_multiple(&mut trial, length, &step);
                let reached = function(&trial, &mut next_gradient);
                if reached.is_finite() && reached <= value + 1e-4 * length * slope {
                    return Some(reached);
                }
                length *= 0.3;
                None
            });
            let Some(lower) = lower else { break };
            idle = if value - lower < tolerance { idle + 1 } else { 0 };
            value = lower;
            point.copy_from_slice(&trial);
            if idle == IDLE_STEPS {
                break;
            }

            step.iter_mut().for_each(|step| *step *= length);
            change.copy_from_slice(&next_gradient);
            add_multiple(&mut change, -1.0, &gradient);
            gradient.copy_from_slice(&next_gradient);
            // Powell's damping: where the function curves the wrong way, the next step grows.
            let (expected, seen) = (-length * length * slope, dot(&step, &change));
            if seen < 0.2 * expected {
                let kept = 0.8 * expected / (expected - seen);
                for (change, gradient) in change.iter_mut().zip(&gradient) {
                    *change = kept * *change - (1.0 - kept) * length * (gradient - *change);
                }
            }
            let curvature = dot(&step, &change);
            if curvature > 0.0 {
                for (image, row) in image.iter_mut().zip(inverse_hessian.chunks_exact(size)) {
                    *image = dot(row, &change) / curvature;
                }
                let stretch = (1.0 + dot(&change, &image)) / curvature;
                for (index, row) in inverse_hessian.chunks_exact_mut(size).enumerate() {
                    add_multiple(row, stretch * step[index] - image[index], &step);
                    add_multiple(row, -step[index], &image);
                }
            }
        }
        Ok(value)
    }
}
