//! Between the bits of a signal and the values that the user knows.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use fusee_core::Value;

use crate::{Lit, Signal, Sort};

impl Signal {
    pub fn is_constant(&self) -> bool {
        self.bits.iter().all(|bit| bit.as_constant().is_some())
    }

    /// Its value, given that of each of its bits.
    pub fn value(&self, holds: impl Fn(Lit) -> bool) -> Value {
        let unsigned = || {
            let mut number = UBig::ZERO;
            self.bits.iter().enumerate().filter(|(_, bit)| holds(**bit)).for_each(|(at, _)| number.set_bit(at));
            IBig::from(number)
        };
        let number = match &self.sort {
            Sort::Boolean => return Value::Bool(self.bits.iter().all(|&bit| holds(bit))),
            Sort::Enumeration(names) => {
                let name = usize::try_from(unsigned()).ok().and_then(|position| names.get(position));
                let name = name.map_or("?", String::as_str);
                return name.parse().map_or_else(|_| Value::Text(name.into()), Value::Int);
            }
            Sort::Integer(offset) => unsigned() + offset,
            Sort::Word { signed: true } if self.bits.last().is_some_and(|&sign| holds(sign)) => {
                unsigned() - (IBig::ONE << self.bits.len())
            }
            Sort::Word { .. } => unsigned(),
        };
        i64::try_from(&number).map_or_else(|_| Value::Text(number.to_string()), Value::Int)
    }

    /// The literals that say that it has this value, if its bits can hold it. NuSMV's spellings are understood.
    pub fn having(&self, text: &str) -> Option<Vec<Lit>> {
        let signed = self.sort == Sort::Word { signed: true };
        let code = match &self.sort {
            Sort::Boolean => match text.to_lowercase().as_str() {
                "true" | "1" => IBig::ONE,
                "false" | "0" => IBig::ZERO,
                _ => return None,
            },
            Sort::Enumeration(names) => names.iter().position(|name| name == text)?.into(),
            Sort::Integer(offset) => text.parse::<IBig>().ok()? - offset,
            Sort::Word { .. } => word(text, signed.then_some(self.bits.len()))?,
        };
        let beyond = &code >> self.bits.len().saturating_sub(usize::from(signed));
        let fits = beyond == IBig::ZERO || signed && beyond == IBig::NEG_ONE;
        fits.then(|| self.bits.iter().enumerate().map(|(at, bit)| bit.negated_if(!code.bit(at))).collect())
    }
}

/// A decimal number, or a constant such as `0ud8_12` or `-0sd4_7`. In the other bases the digits are a pattern of bits.
fn word(text: &str, signed_width: Option<usize>) -> Option<IBig> {
    let Some((prefix, digits)) = text.split_once('_') else { return text.parse().ok() };
    let base = prefix.trim_start_matches('-').strip_prefix('0')?.trim_start_matches(['u', 's']).chars().next()?;
    let radix =
        [('b', 2), ('o', 8), ('d', 10), ('h', 16)].into_iter().find(|(letter, _)| base.eq_ignore_ascii_case(letter))?.1;
    let number = IBig::from_str_radix(digits, radix).ok()?;
    Some(match signed_width {
        _ if prefix.starts_with('-') => -number,
        Some(width) if radix != 10 && number.bit_len() == width => number - (IBig::ONE << width),
        _ => number,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Aig, Role};

    fn reread(sort: Sort, width: usize, text: &str) -> Option<String> {
        let mut aig = Aig::default();
        let signal =
            Signal { name: "x".into(), role: Role::State, sort, bits: (0..width).map(|_| aig.leaf()).collect() };
        let wanted = signal.having(text)?;
        Some(signal.value(|bit| wanted.contains(&bit)).to_string())
    }

    #[test]
    fn values_survive_their_bits() {
        let (signed, unsigned) = (|| Sort::Word { signed: true }, || Sort::Word { signed: false });
        assert_eq!(reread(signed(), 4, "-0sd4_8").unwrap(), "-8");
        assert_eq!(reread(signed(), 4, "0sb4_1110").unwrap(), "-2");
        assert_eq!(reread(unsigned(), 80, "0uh80_1_0000_0000_0000_0000").unwrap(), "18446744073709551616");
        assert_eq!(reread(signed(), 80, "-18446744073709551616").unwrap(), "-18446744073709551616");
        assert_eq!(reread(Sort::Integer(-3), 3, "-1").unwrap(), "-1");
        for (sort, text) in [(signed(), "8"), (unsigned(), "16"), (unsigned(), "-1"), (Sort::Integer(2), "1")] {
            assert_eq!(reread(sort, 4, text), None);
        }
    }
}
