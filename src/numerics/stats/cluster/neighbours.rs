//! How near each row lies to the others.

use super::Distances;
use crate::error::Result;
use crate::job::Job;
use crate::math::order::median;

/// How one row correlates with the others.
pub struct Likeness {
    pub median: f64,
    /// The most similar other row, and the correlation with it.
    pub closest: Option<(usize, f64)>,
}

/// A row's distances to the nearest row of its own group, and to the nearest of another.
pub struct Neighbours {
    pub row: usize,
    pub own: f64,
    pub other: f64,
    /// That row of another group.
    pub stranger: usize,
}

impl Distances {
    /// Of each row, if these are correlation distances.
    pub fn likenesses(&self, job: &Job) -> Result<Vec<Likeness>> {
        job.map(self.rows, Vec::new, |all: &mut Vec<f64>, row| {
            let correlations = self.defined(row).map(|(other, distance)| (other, 1.0 - distance));
            all.clear();
            let closest =
                correlations.inspect(|own| all.push(own.1)).min_by(|a, b| b.1.total_cmp(&a.1));
            Likeness { median: median(all), closest }
        })
    }

    /// Of each row that has both. Rows without a group take no part.
    pub fn neighbours(&self, groups: &[Option<usize>]) -> Vec<Neighbours> {
        let nearest = |row: usize, is_own: bool| {
            (self.defined(row))
                .filter(|&(to, _)| groups[to].is_some() && (groups[to] == groups[row]) == is_own)
                .min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let of = |row| {
            let ((_, own), (stranger, other)) = (nearest(row, true)?, nearest(row, false)?);
            Some(Neighbours { row, own, other, stranger })
        };
        (0..self.rows).filter_map(of).collect()
    }

    /// The other rows that have a distance from `row`, each with that distance.
    fn defined(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let others = (0..self.rows).filter(move |&other| other != row);
        others.map(move |other| (other, self.get(row, other))).filter(|own| !own.1.is_nan())
    }
}
