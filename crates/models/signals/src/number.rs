//! Exact numbers that are quick while they are small.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use fusee_core::{Rational, exact_decimal};

/// A fraction with a longer numerator or denominator is given up, since a filter can add digits at every step.
const MOST_WORDS: usize = 256;
/// So many decimal digits always fit in 63 bits.
const SMALL_DIGITS: usize = 18;
/// Beyond the range of a double.
const LARGEST_EXPONENT: u32 = 400;

#[derive(Clone, Debug, Default)]
pub enum Number {
    #[default]
    Undefined,
    /// A numerator and a positive denominator, not always in lowest terms.
    Small(i64, i64),
    Large(Arc<Rational>),
}

impl Number {
    /// The denominator must be positive.
    #[inline]
    pub fn ratio(numerator: i128, denominator: i128) -> Self {
        match (i64::try_from(numerator), i64::try_from(denominator)) {
            (Ok(numerator), Ok(denominator)) => Self::Small(numerator, denominator),
            _ => Rational::from_parts(numerator.into(), denominator.unsigned_abs().into()).into(),
        }
    }

    pub fn is_defined(&self) -> bool {
        !matches!(self, Self::Undefined)
    }

    pub fn to_rational(&self) -> Option<Rational> {
        match self {
            Self::Undefined => None,
            Self::Small(above, below) => Some(Rational::from_parts((*above).into(), below.unsigned_abs().into())),
            Self::Large(number) => Some((**number).clone()),
        }
    }

    /// Gives nothing if either is undefined.
    #[inline]
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (&Self::Small(a, b), &Self::Small(c, d)) => {
                Some((i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b))))
            }
            _ => self.compare_large(other),
        }
    }

    #[cold]
    fn compare_large(&self, other: &Self) -> Option<Ordering> {
        Some(self.to_rational()?.cmp(&other.to_rational()?))
    }

    /// Reads such as `-12`, `0.5`, `0,5` and `1e-3`. Also gives the position of the decimal mark.
    #[inline]
    pub fn parse(text: &[u8]) -> Option<(Self, Option<usize>)> {
        let start = usize::from(matches!(text.first()?, b'-' | b'+'));
        let (mut whole, mut mark, mut end) = (0i64, None, start);
        while let Some(&byte) = text.get(end) {
            match byte {
                b'0'..=b'9' => whole = whole.wrapping_mul(10).wrapping_add(i64::from(byte - b'0')),
                b'.' | b',' if mark.is_none() => mark = Some(end),
                _ => break,
            }
            end += 1;
        }
        let (digits, places) = (end - start - usize::from(mark.is_some()), mark.map_or(0, |mark| end - mark - 1));
        let exponent = match &text[end..] {
            _ if digits == 0 => return None,
            [] => 0,
            [b'e' | b'E', exponent @ ..] => {
                str::from_utf8(exponent).ok()?.parse::<i32>().ok().filter(|e| e.unsigned_abs() <= LARGEST_EXPONENT)?
            }
            _ => return None,
        };
        let (scale, sign) = (i64::from(exponent) - places as i64, if text[0] == b'-' { -1 } else { 1 });
        let number = match POWERS_OF_TEN.get(scale.unsigned_abs() as usize) {
            Some(&power) if digits <= SMALL_DIGITS && scale <= 0 => Self::Small(sign * whole, power),
            Some(&power) if digits <= SMALL_DIGITS => Self::ratio(i128::from(sign * whole) * i128::from(power), 1),
            _ => Self::parse_large(&text[start..end], sign, scale)?,
        };
        Some((number, mark))
    }

    #[cold]
    fn parse_large(text: &[u8], sign: i64, scale: i64) -> Option<Self> {
        if text.len() > MOST_WORDS * SMALL_DIGITS {
            return None;
        }
        let digits: String = text.iter().filter(|byte| byte.is_ascii_digit()).map(|&byte| char::from(byte)).collect();
        let zeros = "0".repeat(scale.unsigned_abs() as usize);
        let fraction = if scale < 0 { format!("{digits}/1{zeros}") } else { format!("{digits}{zeros}") };
        Some(Self::from(fraction.parse::<Rational>().ok()? * Rational::from(sign))).filter(Self::is_defined)
    }
}

const POWERS_OF_TEN: [i64; SMALL_DIGITS + 1] = {
    let (mut powers, mut exponent) = ([1; SMALL_DIGITS + 1], 1);
    while exponent <= SMALL_DIGITS {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

impl From<Rational> for Number {
    fn from(number: Rational) -> Self {
        let words = number.numerator().as_sign_words().1.len().max(number.denominator().as_words().len());
        match (i64::try_from(number.numerator()), i64::try_from(number.denominator())) {
            (Ok(numerator), Ok(denominator)) => Self::Small(numerator, denominator),
            _ if words > MOST_WORDS => Self::Undefined,
            _ => Self::Large(number.into()),
        }
    }
}

impl From<bool> for Number {
    #[inline]
    fn from(truth: bool) -> Self {
        Self::Small(truth.into(), 1)
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.compare(other).map_or(self.is_defined() == other.is_defined(), Ordering::is_eq)
    }
}

/// In decimal digits if they end, and else as a fraction.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.to_rational() {
            Some(number) => exact_decimal(&number).unwrap_or_else(|| number.to_string()).fmt(f),
            None => "undefined".fmt(f),
        }
    }
}
