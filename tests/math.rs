//! The numerical building blocks against base R.

mod support;

use ogive::math::{lanes, moments, order, special, tail};
use ogive::stats::fdr::benjamini_hochberg;
use support::{assert_close, assert_relative, numbers, reference};

fn column(name: &str) -> Vec<f64> {
    numbers(&reference("math")[name])
}

fn applied(function: impl Fn(f64) -> f64, input: &str) -> Vec<f64> {
    column(input).into_iter().map(function).collect()
}

fn applied_with_df(function: fn(f64, f64) -> f64, input: &str) -> Vec<f64> {
    let df = column(&format!("{input}_df"));
    column(input).into_iter().zip(df).map(|(x, df)| function(x, df)).collect()
}

#[test]
fn tails_match_r_far_out() {
    assert_relative(&applied(tail::normal_upper, "z"), &column("normal_upper"), 1e-9);
    assert_close(&applied(tail::normal_quantile, "p"), &column("normal_quantile"), 1e-10);
    assert_relative(&applied_with_df(tail::t_two_sided, "t"), &column("t_two_sided"), 1e-8);
    let chi_square = applied_with_df(tail::chi_square_upper, "chi");
    assert_relative(&chi_square, &column("chi_square_upper"), 1e-9);
    let overlap = |hits: f64| tail::hypergeometric_at_least(hits as usize, 15_000, 80, 300);
    assert_relative(&applied(overlap, "overlaps"), &column("hypergeometric"), 1e-9);
}

#[test]
fn tails_take_infinite_and_missing_input() {
    for tail in [tail::t_two_sided, tail::chi_square_upper] {
        assert_eq!(tail(f64::INFINITY, 3.0), 0.0);
        assert!(tail(f64::NAN, 3.0).is_nan() && tail(1.0, 0.0).is_nan());
        assert!(tail(1.0, f64::NAN).is_nan());
    }
    assert_close(&[tail::t_two_sided(1.959964, f64::INFINITY)], &[0.05], 1e-7);
    assert_eq!(tail::normal_quantile(0.0), f64::NEG_INFINITY);
    assert!(tail::normal_quantile(f64::NAN).is_nan());
}

#[test]
fn special_functions_match_r() {
    assert_close(&applied(special::ln_gamma, "x"), &column("ln_gamma"), 1e-7);
    assert_relative(&applied(special::digamma, "x"), &column("digamma"), 1e-12);
    assert_relative(&applied(special::trigamma, "x"), &column("trigamma"), 1e-12);
}

#[test]
fn order_statistics_match_r_with_ties() {
    let mut values = column("values");
    let mut ranks = vec![0.0; values.len()];
    order::average_ranks(&values, &mut Vec::new(), &mut ranks);
    assert_eq!(ranks, column("ranks"));
    let medians = [order::median(&mut values.clone()), order::median(&mut values[1..])];
    assert_close(&medians, &column("medians"), 1e-15);
    order::sort(&mut values);
    let deciles: Vec<f64> = (0..=10).map(|i| order::quantile(&values, i as f64 / 10.0)).collect();
    assert_close(&deciles, &column("quantiles"), 1e-14);
}

#[test]
fn sorting_places_infinities_and_drops_nothing_but_missing_values() {
    let mut present = vec![9.0];
    order::copy_present(&[2.0, f64::NAN, f64::INFINITY, -3.0, -f64::INFINITY, -1.0], &mut present);
    order::sort(&mut present);
    assert_eq!(present, [-f64::INFINITY, -3.0, -1.0, 2.0, f64::INFINITY]);
    assert!(order::median(&mut []).is_nan() && order::quantile(&[], 0.5).is_nan());
}

#[test]
fn moments_match_r() {
    let x = column("values");
    let reversed: Vec<f64> = x.iter().rev().copied().collect();
    let (skewness, kurtosis) = moments::skewness_and_kurtosis(&x);
    let (sum, mean, variance) = (moments::sum(&x), moments::mean(&x), moments::variance(&x));
    let actual = [sum, mean, variance, moments::dot(&x, &reversed), skewness, kurtosis];
    assert_close(&actual, &column("moments"), 1e-12);
}

#[test]
fn equal_values_have_no_variance() {
    assert!((2..200).all(|count| moments::variance(&vec![7.1; count]) == 0.0));
    assert!(moments::variance(&[7.1]).is_nan() && moments::variance(&[]).is_nan());
}

#[test]
fn benjamini_hochberg_matches_r_with_ties_and_a_missing_value() {
    assert_close(&benjamini_hochberg(&column("tests")), &column("adjusted"), 1e-14);
}

#[test]
fn exponentials_and_logarithms_in_lanes_match_the_standard_library() {
    let powers: Vec<f64> = (-1000..=7000).map(|tenths| f64::from(tenths) / 10.0).collect();
    let exact: Vec<f64> = powers.iter().map(|power| power.exp()).collect();
    let mut mapped = Vec::new();
    lanes::map_into(&powers, &mut mapped, lanes::exp);
    assert_relative(&mapped, &exact, 1e-9);
    lanes::map_into(&exact, &mut mapped, lanes::ln);
    assert_close(&mapped, &powers, 1e-12);
}
