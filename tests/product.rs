mod support;

use ogive::math::Matrix;
use ogive::math::product::{Operand, gram, map_row_pairs, product};
use support::{assert_close, job, on_threads};

fn wavy(rows: usize, columns: usize) -> Matrix {
    Matrix::new(rows, columns, (0..rows * columns).map(|i| (i as f64).powf(1.1).sin()).collect())
}

fn plain_dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
fn products_match_plain_sums_across_band_and_tile_edges() {
    for (rows, depth) in [(0, 3), (1, 1), (3, 0), (131, 1030), (1030, 5)] {
        let matrix = wavy(rows, depth);
        let operand = Operand::of(&matrix);
        let dot = |(i, j): (usize, usize)| plain_dot(matrix.row(i), matrix.row(j));
        let cells = || (0..rows).flat_map(|i| (0..rows).map(move |j| (i, j)));

        let all: Vec<f64> = cells().map(dot).collect();
        assert_close(product(operand, operand.transposed(), &job()).unwrap().values(), &all, 1e-10);
        assert_close(gram(operand, &job()).unwrap().values(), &all, 1e-10);

        let tag = |i: usize, j: usize, value: f64| value + i as f64 - 2.0 * j as f64;
        let upper: Vec<f64> =
            cells().filter(|(i, j)| i < j).map(|(i, j)| tag(i, j, dot((i, j)))).collect();
        assert_close(&map_row_pairs(operand, &job(), tag).unwrap(), &upper, 1e-10);
    }
}

#[test]
fn a_gram_matrix_is_the_same_on_any_number_of_threads() {
    let matrix = wavy(1100, 300);
    let on = |threads| on_threads(threads, || gram(Operand::of(&matrix).transposed(), &job()));
    assert_eq!(on(1), on(3));
}
