//! Which random models an oracle draws.

use std::ops::Range;

pub fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("FUSEE_SEEDS") else { return usual };
    let range = text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    range.expect("FUSEE_SEEDS looks like 0..1000")
}
