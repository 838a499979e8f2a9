//! Finds the time column of a log, and reads it.

use std::time::UNIX_EPOCH;

use fusee_core::Rational;
use fusee_signals::Number;

use super::Fault;
use super::cells::{Marks, Place};
use super::rows::bare;

const SECOND: i64 = 1_000_000_000;
const UNITS: [(i64, &[&str]); 6] = [
    (1, &["nanoseconds", "ns", "nsec", "nanos"]),
    // The fourth is what is left of `µs` in Latin-1.
    (1_000, &["microseconds", "us", "µs", "\u{fffd}s", "μs", "usec", "micros"]),
    (1_000_000, &["milliseconds", "ms", "msec", "millis"]),
    (SECOND, &["seconds", "s", "sec", "secs"]),
    (60 * SECOND, &["minutes", "min"]),
    (3600 * SECOND, &["hours", "h"]),
];
const NAMES: [&str; 7] = ["timestamp", "datetime", "elapsedtime", "simtime", "elapsed", "time", "zeit"];
/// As seconds since 1970, more would be far in the future, so the unit must be a smaller one.
const LATEST_SECOND: i128 = 100_000_000_000;
const ADVICE: &str = "name the unit, as in `time [ms]`, or say how long a step is with --tick 10ms";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Unit {
    /// A position in `UNITS`.
    Stated(usize),
    Unstated,
    Unknown,
}

pub struct Times {
    pub position: usize,
    pub name: String,
    unit: Unit,
    has_dates: bool,
    origin: Option<i128>,
    latest: u64,
    pub(super) marks: Marks,
    /// The first. What is read after it means nothing.
    pub fault: Option<Fault>,
}

/// Gives nothing unless the heading names a time.
fn unit_of(heading: &str) -> Option<Unit> {
    let stated = |word: &str| UNITS.iter().position(|(_, words)| words.contains(&word)).map(Unit::Stated);
    let (name, bracketed) =
        heading.split_once(['[', '(', '/']).map_or((heading, None), |(name, unit)| (name, Some(unit)));
    let squeezed = |text: &str| {
        text.to_lowercase().replace(|one: char| !one.is_alphanumeric() && one != char::REPLACEMENT_CHARACTER, "")
    };
    // A capital T is more often a temperature, and `t_min` a least one.
    let rest = match name.trim_start_matches('#').trim() {
        "t" => String::new(),
        "t_s" | "t_ms" | "t_us" | "t_ns" => squeezed(name).split_off(1),
        _ => NAMES.iter().find_map(|base| squeezed(name).strip_prefix(base).map(String::from))?,
    };
    let is_plural = name.trim().strip_suffix('s').is_some_and(|stem| NAMES.contains(&&*stem.to_lowercase()));
    match bracketed {
        Some(unit) => rest.is_empty().then(|| stated(&squeezed(unit)).unwrap_or(Unit::Unknown)),
        None if rest.is_empty() || is_plural => Some(Unit::Unstated),
        None => stated(rest.strip_prefix("in").unwrap_or(&rest)),
    }
}

impl Times {
    /// The column with a unit, or else the one without. A bare `t` comes last, since it may be anything.
    pub(super) fn find(names: &[String], admits: impl Fn(&str, bool) -> bool) -> Option<Self> {
        let mut found: Vec<(Unit, usize)> = (0..names.len())
            .filter_map(|position| Some((unit_of(&names[position])?, position)))
            .filter(|&(unit, position)| admits(&names[position], matches!(unit, Unit::Stated(_))))
            .collect();
        let rank = |&(unit, position): &(Unit, usize)| (names[position] == "t", unit.max(Unit::Stated(UNITS.len())));
        found.sort_by_key(rank);
        let (unit, position) = *found.first()?;
        let (name, marks) = (names[position].clone(), Marks::default());
        let rival = found.get(1).filter(|other| rank(other) == rank(&found[0]));
        let fault = rival.map(|&(_, other)| {
            Fault::new(None, format!("the time could be `{name}` or `{}`", names[other]))
                .hint("rename one, or say how long a step is with --tick 10ms")
        });
        Some(Self { position, name, unit, has_dates: false, origin: None, latest: 0, marks, fault })
    }

    /// How it was read, in words.
    pub fn reading(&self) -> String {
        match self.unit {
            _ if self.has_dates => format!("time is the column `{}`", self.name),
            Unit::Stated(unit) => format!("time is the column `{}`, in {}", self.name, UNITS[unit].1[0]),
            _ => format!("time is the column `{}`, which names no unit and is taken to be in seconds", self.name),
        }
    }

    /// The nanoseconds since the first row.
    #[inline]
    pub(super) fn read(&mut self, cell: &[u8], place: Place) -> u64 {
        if self.fault.is_none() {
            match self.elapsed(bare(cell), place.line) {
                Ok(time) => self.latest = time,
                Err(problem) => self.fault = Some(place.fault(&self.name, cell, problem).hint(ADVICE)),
            }
        }
        self.latest
    }

    #[inline]
    fn elapsed(&mut self, cell: &[u8], line: usize) -> Result<u64, &'static str> {
        const NO_TIME: &str = ", which is no time";
        let time = match (self.marks.number(cell, line).filter(|_| !self.has_dates), self.unit) {
            (Some(number), Unit::Stated(unit)) => nanoseconds(&number, UNITS[unit].0).ok_or(NO_TIME)?,
            (Some(number), Unit::Unstated) => nanoseconds(&number, SECOND)
                .filter(|time| *time < LATEST_SECOND * i128::from(SECOND))
                .ok_or(", which is too large for seconds")?,
            (Some(_), Unit::Unknown) => return Err(", but its unit is not known"),
            (None, _) => {
                self.has_dates |= self.origin.is_none();
                date(cell).filter(|_| self.has_dates).ok_or(NO_TIME)?
            }
        };
        let elapsed = time.saturating_sub(*self.origin.get_or_insert(time));
        if elapsed < self.latest.into() {
            return Err(", which is earlier than the row above");
        }
        u64::try_from(elapsed).map_err(|_| ", which is centuries after the start")
    }
}

/// The nearest whole number of them, so that `0.30000000000000004` seconds are 0.3.
#[inline]
fn nanoseconds(number: &Number, unit: i64) -> Option<i128> {
    match *number {
        Number::Small(count, 1) => Some(i128::from(count) * i128::from(unit)),
        Number::Small(count, parts) if unit % parts == 0 => Some(i128::from(count) * i128::from(unit / parts)),
        Number::Small(count, parts) => {
            Some((i128::from(count) * i128::from(unit) + i128::from(parts / 2)).div_euclid(parts.into()))
        }
        _ => (number.to_rational()? * Rational::from(unit)).round().try_into().ok(),
    }
}

/// Such as `2024-03-01T12:00:00.25+01:00`, or only the time of day.
fn date(cell: &[u8]) -> Option<i128> {
    let text = str::from_utf8(cell).ok()?.replace(',', ".");
    let text = if text.get(2..3) == Some(":") { format!("1970-01-01T{text}") } else { text };
    let zone = text.rfind(['+', '-']).filter(|&at| at > "1970-01-01T".len()).unwrap_or(text.len());
    let (local, zone) = text.split_at(zone);
    let offset = match zone.replace(':', "").as_str() {
        "" => 0,
        zone if zone.len() == "+0100".len() => zone.parse::<i128>().ok().map(|zone| zone / 100 * 60 + zone % 100)?,
        _ => return None,
    };
    let since_1970 = humantime::parse_rfc3339_weak(local).ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some(since_1970.as_nanos() as i128 - offset * 60 * i128::from(SECOND))
}
