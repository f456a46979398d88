//! The words, columns and references that the survival analyses share.

use crate::data::{Column, NumberStyle, words};
use crate::stats::survival::{Coefficient, Estimate, NoEstimate};

/// A single test is called clear below this.
pub const LEVEL: f64 = 0.05;

pub const KAPLAN_MEIER: &str = "Kaplan EL, Meier P (1958). Nonparametric estimation from \
    incomplete observations. Journal of the American Statistical Association 53, 457-481.";
pub const PETO: &str = "Peto R, Peto J (1972). Asymptotically efficient rank invariant test \
    procedures. Journal of the Royal Statistical Society A 135, 185-207.";
pub const SKOVGAARD: &str = "Skovgaard IM (1987). Saddlepoint expansions for conditional \
    distributions. Journal of Applied Probability 24, 875-887.";
pub const LAUSEN: &str =
    "Lausen B, Schumacher M (1992). Maximally selected rank statistics. Biometrics 48, 73-85.";
pub const COX: &str = "Cox DR (1972). Regression models and life-tables. Journal of the Royal \
    Statistical Society B 34, 187-220.";
pub const EFRON: &str = "Efron B (1977). The efficiency of Cox's likelihood function for censored \
    data. Journal of the American Statistical Association 72, 557-565.";
pub const HARRELL: &str = "Harrell FE, Califf RM, Pryor DB, Lee KL, Rosati RA (1982). Evaluating \
    the yield of medical tests. JAMA 247, 2543-2546.";
pub const ROYSTON: &str = "Royston P, Sauerbrei W (2004). A new measure of prognostic separation \
    in survival data. Statistics in Medicine 23, 723-748.";
pub const GRAMBSCH: &str = "Grambsch PM, Therneau TM (1994). Proportional hazards tests and \
    diagnostics based on weighted residuals. Biometrika 81, 515-526.";

pub const TWO_GROUP_METHOD: &str = "Groups were compared by the log-rank test. Its two-sided \
    p-value is twice the smaller tail of the permutation distribution of the log-rank scores \
    (Peto and Peto 1972), found by a saddlepoint approximation (Skovgaard 1987) or by counting.";
pub const RATIO_METHOD: &str = "Hazard ratios and their 95% Wald intervals come from Cox \
    regression (Cox 1972), with tied times handled as by Efron (1977).";
pub const BEST_CUT_WARNING: &str = "The cut was chosen to make the groups differ most. The \
    p-value allows for that search; the hazard ratio, its interval and the chi-square do not, and \
    overstate the effect.";

pub type Fitted = Result<Coefficient, NoEstimate>;

pub const UNKNOWN: Estimate = Estimate { value: f64::NAN, low: f64::NAN, high: f64::NAN };

pub fn hazard_ratio(fitted: Fitted) -> Estimate {
    fitted.map_or(UNKNOWN, |coefficient| coefficient.hazard_ratio())
}

/// To two significant digits, as "0.014" or "3.2 × 10⁻⁵".
pub fn p_number(p: f64) -> String {
    let scientific = format!("{p:.1e}");
    match scientific.split_once("e-") {
        _ if p.is_nan() => "not defined".into(),
        Some((digits, exponent)) if p < 1e-4 => {
            let raise = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
            format!("{digits} × 10⁻{}", exponent.chars().filter_map(raise).collect::<String>())
        }
        Some((_, exponent)) => format!("{p:.*}", exponent.parse().unwrap_or(1) + 1),
        None if p == 0.0 => "< 10⁻³⁰⁰".into(),
        None => "1.0".into(),
    }
}

/// "p = 0.014".
pub fn p_value(p: f64) -> String {
    format!("p {}{}", if p > 0.0 { "= " } else { "" }, p_number(p))
}

/// A hazard ratio or a concordance.
pub fn ratio(value: f64) -> String {
    match value {
        0.1..100.0 => format!("{value:.2}"),
        _ if value.is_nan() => "not defined".into(),
        _ => words::number(value),
    }
}

/// "1.25 to 2.64".
pub fn interval(estimate: Estimate) -> String {
    format!("{} to {}", ratio(estimate.low), ratio(estimate.high))
}

/// "1.82 (1.25 to 2.64)".
pub fn ratio_with_interval(fitted: Fitted) -> String {
    match fitted.map(|coefficient| coefficient.hazard_ratio()) {
        Ok(estimate) => format!("{} ({})", ratio(estimate.value), interval(estimate)),
        Err(_) => "no estimate".into(),
    }
}

pub fn reason(failure: NoEstimate) -> &'static str {
    match failure {
        NoEstimate::NoInformation => {
            "it does not vary among the patients at risk, or other terms determine it"
        }
        NoEstimate::Separation => {
            "the hazard ratio is zero or infinite, as when a group has no events (separation)"
        }
        NoEstimate::NotConverged => "the fit did not converge",
    }
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn decimals(name: &str, label: &str, values: impl IntoIterator<Item = f64>) -> Column {
    Column::numbers(name, label, NumberStyle::Decimal, values)
}

pub fn counts(name: &str, label: &str, values: impl IntoIterator<Item = usize>) -> Column {
    Column::numbers(name, label, NumberStyle::Integer, values.into_iter().map(|n| n as f64))
}

/// The columns `name`, `name_low` and `name_high`.
pub fn estimate_columns(
    [name, label, help]: [&str; 3],
    style: NumberStyle,
    estimates: &[Estimate],
) -> [Column; 3] {
    let end = |suffix: &str, end: fn(&Estimate) -> f64| {
        let (name, help) = (format!("{name}_{suffix}"), format!("{label}: the {suffix} end."));
        Column::numbers(&name, &format!("95% CI, {suffix}"), style, estimates.iter().map(end))
            .with_help(&help)
    };
    [
        Column::numbers(name, label, style, estimates.iter().map(|e| e.value)).with_help(help),
        end("low", |estimate| estimate.low),
        end("high", |estimate| estimate.high),
    ]
}
