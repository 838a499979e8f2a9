//! The probability and the timing of a sentence.

use fusee_core::Rational;
use fusee_requirements::{Comparison, Duration, Probability, Timing, Unit};
use fusee_syntax::Parsed;

use super::{COMPARISONS, Parser};

const PLAIN: [(&str, Timing); 10] = [
    ("immediately", Timing::Immediately),
    ("initially", Timing::Immediately),
    ("at the first timepoint", Timing::Immediately),
    ("at the same timepoint", Timing::Immediately),
    ("at the next timepoint", Timing::Next),
    ("at the last timepoint", Timing::Finally),
    ("finally", Timing::Finally),
    ("always", Timing::Always),
    ("never", Timing::Never),
    ("eventually", Timing::Eventually),
];

fn unit(word: &str) -> Option<Unit> {
    let word = word.to_ascii_lowercase();
    Some(match word.strip_suffix('s').unwrap_or(&word) {
        "tick" => Unit::Tick,
        "microsec" | "microsecond" => Unit::Microsecond,
        "millisec" | "millisecond" => Unit::Millisecond,
        "sec" | "second" => Unit::Second,
        "minute" => Unit::Minute,
        "hour" => Unit::Hour,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn is_at_timing(&self) -> bool {
        let others = ["within", "for", "after", "until", "before", "with probability"];
        PLAIN.iter().map(|(phrase, _)| phrase).chain(&others).any(|phrase| self.at(phrase))
    }

    pub(super) fn timing(&mut self) -> Parsed<Option<Timing>> {
        Ok(Some(if self.eat("within") {
            Timing::Within(self.duration()?)
        } else if self.eat("for") {
            Timing::For(self.duration()?)
        } else if self.eat("after") {
            Timing::After(self.duration()?)
        } else if self.eat("until") {
            Timing::Until(self.expression()?)
        } else if self.eat("before") {
            Timing::Before(self.expression()?)
        } else {
            return Ok(self.choose(&PLAIN));
        }))
    }

    fn duration(&mut self) -> Parsed<Duration> {
        let first = self.cursor.peek().span;
        let amount = self.number("a number without a sign")?;
        let Some(unit) = unit(self.cursor.peek().text) else {
            return self.expected("`ticks`, `microseconds`, `milliseconds`, `seconds`, `minutes` or `hours`");
        };
        let span = first.to(self.cursor.advance().span);
        if unit == Unit::Tick && !amount.is_int() {
            return self.refuse(first, "a number of ticks must be whole");
        }
        Ok(Duration { amount, unit, span })
    }

    pub(super) fn probability(&mut self) -> Parsed<Option<Probability>> {
        if !self.eat("with probability") {
            return Ok(None);
        }
        let first = self.cursor.peek().span;
        let Some(comparison) = self.choose(&COMPARISONS) else { return self.expected("a comparison such as `>=`") };
        let bound = self.number("a number from 0 to 1")?;
        let is_impossible = match comparison {
            Comparison::Greater => bound >= Rational::ONE,
            Comparison::Less if bound.is_zero() => true,
            _ => bound > Rational::ONE,
        };
        if is_impossible {
            return self.refuse(self.cursor.span_from(first), "a probability lies between 0 and 1");
        }
        Ok(Some(Probability { comparison, bound }))
    }
}
