//! Round numbers for ticks, and numbers as they are set in a figure.

use super::font::SUPERSCRIPTS;
use crate::data::words;

#[derive(Clone, Debug)]
pub struct Tick {
    pub value: f64,
    pub label: String,
}

/// A value to three significant digits, or in full if it is whole.
pub fn value(value: f64) -> String {
    if value.is_nan() {
        "missing".into()
    } else if value.is_infinite() {
        signed(value, "∞".into())
    } else if (value.fract() == 0.0 || value.abs() >= 1e3) && value.abs() < 1e9 {
        fixed(value, 0)
    } else {
        words::number(value).replace('-', "−")
    }
}

fn signed(value: f64, digits: String) -> String {
    if value < 0.0 { format!("−{digits}") } else { digits }
}

fn fixed(value: f64, decimals: usize) -> String {
    let size = value.abs();
    let grouped = decimals == 0 && size < 1e9;
    let digits =
        if grouped { words::count(size.round() as usize) } else { format!("{size:.decimals$}") };
    signed(value, digits)
}

fn power_of_ten(exponent: i32) -> String {
    let raise = |digit: char| SUPERSCRIPTS.chars().nth(digit.to_digit(10).unwrap_or(10) as usize);
    "10".chars().chain(exponent.to_string().chars().filter_map(raise)).collect()
}

fn exponent_of(size: f64) -> i32 {
    (size.log10() + 1e-9).floor() as i32
}

/// `multiple` times a power of ten, as near as an `f64` gets, so that 0.3 is 0.3.
fn scaled(multiple: f64, exponent: i32) -> f64 {
    let power = 10_f64.powf(f64::from(exponent.abs()));
    if exponent < 0 { multiple / power } else { multiple * power }
}

/// About `count` multiples of 1, 2 or 5 times a power of ten, at least `least_step` apart.
pub fn round_ticks(low: f64, high: f64, count: usize, least_step: f64) -> Vec<Tick> {
    let rough = ((high - low) / count as f64).max(least_step);
    if !rough.is_normal() {
        return Vec::new();
    }
    let exponent = exponent_of(rough);
    let (multiple, exponent) = match scaled(rough, -exponent) {
        ..1.42 => (1.0, exponent),
        ..3.17 => (2.0, exponent),
        ..7.08 => (5.0, exponent),
        _ => (1.0, exponent + 1),
    };
    let step = scaled(multiple, exponent);
    let first = (low / step - 1e-9).ceil();
    let largest = exponent_of(low.abs().max(high.abs()));
    let decimals = |exponent: i32| (-exponent).max(0) as usize;
    let label = |value: f64| match largest {
        -4..7 => fixed(value, decimals(exponent)),
        _ if value == 0.0 => "0".into(),
        _ => {
            let shared = largest.min(exponent + 1).max(largest - 1);
            let digits = fixed(scaled(value, -shared), decimals(exponent - shared));
            format!("{digits}×{}", power_of_ten(shared))
        }
    };
    (0..=2 * count)
        .map(|index| scaled((first + index as f64) * multiple, exponent))
        .filter(|&value| value <= high + 1e-9 * step)
        .map(|value| Tick { value, label: label(value) })
        .collect()
}

/// About `count` ticks between two powers of ten, given by their exponents.
pub fn log_ticks(low: f64, high: f64, count: usize) -> Vec<Tick> {
    let decades = high - low;
    if decades < 0.9 {
        return round_ticks(10_f64.powf(low), 10_f64.powf(high), count, 0.0);
    }
    let plain = low > -4.0 && high < 6.0;
    let multiples: &[f64] = match (count + 1) as f64 / decades {
        2.5.. => &[1.0, 2.0, 5.0],
        1.8.. => &[1.0, 3.0],
        _ => &[1.0],
    };
    let mut ticks = Vec::new();
    for power in round_ticks(low.floor(), high, count.max(2) + 1, 1.0) {
        let exponent = power.value as i32;
        for &multiple in multiples {
            let value = scaled(multiple, exponent);
            let label = match multiple {
                _ if plain || exponent == 0 => fixed(value, (-exponent).max(0) as usize),
                1.0 => power_of_ten(exponent),
                _ => format!("{multiple}×{}", power_of_ten(exponent)),
            };
            if (low - 1e-9..=high + 1e-9).contains(&value.log10()) {
                ticks.push(Tick { value, label });
            }
        }
    }
    ticks
}
