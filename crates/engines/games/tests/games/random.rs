//! Random small games have the conflicts that the explicit solver finds by trying each subset.

#[path = "../../../../fusee/tests/common/seeds.rs"]
mod seeds;

use fusee_core::Rational;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::explicit::is_realizable;
use crate::support::{conflicts, findings, project};

const VARIABLES: &str = "input a: boolean\ninput b: boolean\ninput i: integer\ninput u: real
    output r: boolean\noutput s: boolean\noutput j: integer\noutput v: real\n";

/// Integers are clamped wherever they are read, and reals are only compared. So these values cover all cases.
fn values_of(name: &str) -> Vec<Rational> {
    let quarters: &[i8] = match name {
        "i" | "j" => &[0, 4, 8],
        "u" => &[-4, 0, 2, 4, 8],
        "v" => &[-8, -4, -2, 0, 1, 2, 3, 4, 6, 8, 12],
        _ => &[0, 4],
    };
    quarters.iter().map(|&count| Rational::from(count) / Rational::from(4)).collect()
}

/// For each word in braces, what may be put in its place. Each starts with those about inputs.
struct Grammar {
    seen: &'static [&'static str],
    done: &'static [&'static str],
}

const BOOLEANS: Grammar = Grammar {
    seen: &["a", "b", "!a", "(a & b)", "preBool(true, b)", "persisted(1, a)", "occurred(1, 2, b)"],
    done: &["r", "!r", "s", "!s", "(r <=> a)", "(r & !s)", "(s | !r)", "(preBool(false, r) => s)"],
};
const INTEGERS: Grammar = Grammar {
    seen: &["a", "{i} {is} {n}", "preInt(1, {i}) {is} {i}"],
    done: &["r", "{j} {is} {n}", "{j} {is} {i}", "{j} + {i} {is} {n}", "{j} - preInt(0, {j}) {is} 1", "2 * {j} {is} 3"],
};
const REALS: Grammar = Grammar {
    seen: &["a", "u {is} 0", "u {is} 1.0", "preReal(0.5, u) {is} 1"],
    done: &["v {is} 0", "v {is} 1", "v {is} u", "preReal(0.0, v) {is} 1", "ite(a, 0, 1) {is} v", "1 - v {is} 0"],
};
const SCOPES: [&str; 12] = [
    "",
    "",
    "",
    "",
    "",
    "while ({any})",
    "except while ({any})",
    "before ({any})",
    "after ({any})",
    "only while ({any})",
    "only before ({any})",
    "only after ({any})",
];
const TIMINGS: [&str; 12] = [
    "immediately",
    "at the next timepoint",
    "always",
    "always",
    "never",
    "eventually",
    "finally",
    "within {n} ticks",
    "for {n} ticks",
    "after {n} ticks",
    "until ({any})",
    "before ({any})",
];

impl Grammar {
    fn expand(&self, pattern: &str, random: &mut Xoshiro256PlusPlus) -> String {
        let Some((before, rest)) = pattern.split_once('{') else { return pattern.into() };
        let (word, after) = rest.split_once('}').unwrap();
        let options: &[&str] = match word {
            "scope" => &SCOPES,
            "condition" => &["", "upon ({any})", "whenever ({any})"],
            "timing" => &TIMINGS,
            "any" => &["{seen}", "{seen}", "{seen}", "{done}"],
            "seen" => self.seen,
            "done" => self.done,
            "response" => &["{done}", "{done}", "{done} | {any}"],
            "is" => &["<", "<=", "=", "!=", ">=", ">"],
            "n" => &["1", "2", "3"],
            "i" => &["minInt(2, maxInt(0, i))"],
            _ => &["minInt(2, maxInt(0, j))"],
        };
        self.expand(&format!("{before}{}{after}", options[random.random_range(0..options.len())]), random)
    }

    fn compare(&self, default_seeds: u64) {
        let mut verdicts = [0, 0];
        for seed in seeds::seeds(0..default_seeds) {
            let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
            let count = random.random_range(2..=3);
            let mut pattern: String = (0..count)
                .map(|id| format!("G{id}: {{scope}} {{condition}} C shall {{timing}} satisfy {{response}}\n"))
                .collect();
            if random.random_range(0..3) == 0 {
                pattern += "assumption: {condition} C shall {timing} satisfy {any}\n";
            }
            let text = self.expand(&pattern, random);
            let project = project(&format!("{VARIABLES}{text}"));
            let mut expected: Vec<Vec<usize>> = Vec::new();
            for mask in 1..1 << count {
                let subset: Vec<usize> = (0..count).filter(|one| mask >> one & 1 == 1).collect();
                let has_conflict = expected.iter().any(|conflict| conflict.iter().all(|one| subset.contains(one)));
                if !has_conflict && !is_realizable(&project, &subset, &values_of) {
                    expected.push(subset);
                }
            }
            expected.sort();
            verdicts[usize::from(expected.is_empty())] += 1;
            assert_eq!(conflicts(&findings(&project)), Ok(expected), "seed {seed}\n{text}");
        }
        assert!(verdicts.iter().all(|&count| count > 0), "the games should have both verdicts");
    }
}

#[test]
fn booleans_and_timers() {
    BOOLEANS.compare(200);
}

#[test]
fn integers_across_steps() {
    INTEGERS.compare(60);
}

#[test]
fn compared_reals() {
    REALS.compare(40);
}
