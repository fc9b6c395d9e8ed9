//! How figures are written in tables.

use spellwire_lab::simulation::Estimate;

pub fn interval(estimate: Estimate, show: fn(f64) -> String) -> String {
    if estimate.ci95.is_finite() {
        format!("{} ± {}", show(estimate.mean), show(estimate.ci95))
    } else {
        show(estimate.mean)
    }
}

pub fn signed(estimate: Estimate, show: fn(f64) -> String) -> String {
    format!(
        "{}{}",
        if estimate.mean > 0.0 { "+" } else { "" },
        interval(estimate, show)
    )
}

pub fn amount(value: f64) -> String {
    match value.abs() {
        1e12.. => format!("{value:.3e}"),
        1000.0.. => format!("{value:.0}"),
        1e-9..0.1 => format!("{value:.3}"),
        ..1e-9 => "0.00".into(),
        _ => format!("{value:.2}"),
    }
}

pub fn percent(rate: f64) -> String {
    format!("{:.1}%", 100.0 * rate)
}
