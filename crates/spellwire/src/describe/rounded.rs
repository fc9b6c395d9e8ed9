//! Numbers as players see them.

use std::fmt;

use crate::formula::Unary;

/// Displays a number as a tooltip does: with at most two decimals, and no trailing zeros.
///
/// ```
/// use spellwire::Rounded;
///
/// let shown = [12.0, 0.5, 2.0 / 3.0, 1.005, -0.001].map(|it| Rounded(it).to_string());
/// assert_eq!(shown, ["12", "0.5", "0.67", "1.01", "0"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounded(pub f64);

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_infinite() {
            return f.pad(if self.0 > 0.0 { "∞" } else { "-∞" });
        }
        let rounded = if self.0.fract() == 0.0 {
            self.0
        } else {
            Unary::Round.apply(self.0 * 100.0) / 100.0
        };
        // Adding zero turns -0 into 0.
        let text = format!("{:.2}", rounded + 0.0);
        f.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}
