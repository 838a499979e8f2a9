//! Random edits of a file, most of which keep it nearly right.

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

const EXTREMES: [&str; 24] = [
    "0",
    "-1",
    "1",
    "31",
    "32",
    "64",
    "255",
    "32768",
    "1000000",
    "2147483647",
    "-2147483648",
    "4294967296",
    "9223372036854775807",
    "99999999999999999999",
    "1e308",
    "0.0",
    "1e-400",
    "",
    "é",
    "\u{feff}",
    "\r",
    "\0",
    "\"",
    "\\",
];
const REPETITIONS: [usize; 4] = [2, 3, 40, 3000];
const LARGEST: usize = 1 << 18;

/// Words, numbers, runs of spaces and single signs.
fn tokens(bytes: &[u8]) -> Vec<&[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    bytes.chunk_by(|one, next| is_word(one) && is_word(next) || *one == b' ' && *next == b' ').collect()
}

/// Parts of the `donor` may end up in it.
pub fn mutated(original: &[u8], donor: &[u8], random: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    let (mut parts, donated) = (tokens(original), tokens(donor));
    let mut below = |count: usize| random.random_range(0..count.max(1));
    for _ in 0..1 + below(2) * below(4) {
        let (start, longest) = (below(parts.len()), 1 << below(6));
        let range = start..(start + 1 + below(longest)).min(parts.len());
        let from = below(donated.len());
        let class =
            |token: &[u8]| (token[0].is_ascii_digit(), token[0].is_ascii_alphabetic(), token[0].is_ascii_whitespace());
        let number = (start..parts.len()).find(|&at| parts[at].first().is_some_and(u8::is_ascii_digit));
        match below(16) {
            0 | 1 => drop(parts.drain(range)),
            2 => parts.truncate(start),
            3 | 4 => drop(parts.splice(start..start, parts[range].repeat(REPETITIONS[below(4) * below(4) / 3]))),
            5 | 6 => {
                drop(parts.splice(range, donated[from..(from + below(longest)).min(donated.len())].iter().copied()))
            }
            7 => parts.insert(start, EXTREMES[below(EXTREMES.len())].as_bytes()),
            8 => parts.insert(start, [&[0xff_u8][..], &[0x80]][below(2)]),
            9..=11 => number.into_iter().for_each(|at| parts[at] = EXTREMES[below(EXTREMES.len())].as_bytes()),
            // A token of the same kind keeps the syntax, and tries the stages after it.
            _ => {
                let Some(old) = parts.get(start).filter(|old| !old.is_empty()) else { continue };
                let pool = if below(2) == 0 { &donated[from..] } else { &parts[below(parts.len())..] };
                let new = pool.iter().find(|new| !new.is_empty() && class(new) == class(old) && *new != old).copied();
                new.into_iter().for_each(|new| parts[start] = new);
            }
        }
        parts.truncate(LARGEST);
    }
    parts.concat()
}
