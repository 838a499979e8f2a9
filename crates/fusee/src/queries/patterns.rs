//! The five patterns that most properties follow, in the words of each language.

use serde::Serialize;

/// In its texts, `{P}` and `{Q}` stand for conditions.
#[derive(Debug, Serialize)]
pub struct Pattern {
    pub name: &'static str,
    pub sentence: &'static str,
    pub example: &'static str,
    pub formula: &'static str,
}

#[derive(Debug, Serialize)]
pub struct Dialect {
    pub patterns: Vec<Pattern>,
    pub and: &'static str,
    pub or: &'static str,
    pub not: &'static str,
    /// Equal, unequal, and the orders.
    pub relations: [&'static str; 6],
}

const PATTERNS: [[&str; 3]; 5] = [
    ["Must always", "On every run, {P} holds all the time.", "The two lights are never both green."],
    ["Might eventually", "On some run, {P} holds at some time.", "The side road can get green."],
    ["Must eventually", "On every run, {P} holds at some time.", "The start-up is sure to end."],
    ["Might always", "On some run, {P} holds all the time.", "The alarm can stay silent for ever."],
    ["Leads to", "Whenever {P} holds, {Q} is sure to hold then or later.", "Each request is granted."],
];

impl Dialect {
    fn new(formulas: [&'static str; 5], [and, or, not, equal]: [&'static str; 4]) -> Self {
        let pattern =
            |([name, sentence, example], formula): ([&'static str; 3], _)| Pattern { name, sentence, example, formula };
        let patterns = PATTERNS.into_iter().zip(formulas).map(pattern).collect();
        Self { patterns, and, or, not, relations: [equal, "!=", "<", "<=", ">", ">="] }
    }

    pub(super) fn uppaal() -> Self {
        Self::new(["A[] {P}", "E<> {P}", "A<> {P}", "E[] {P}", "({P}) --> ({Q})"], ["and", "or", "not ", "=="])
    }

    pub(super) fn gamma() -> Self {
        Self::new(
            [
                "must always {P}",
                "might eventually {P}",
                "must eventually {P}",
                "might always {P}",
                "({P}) leads to ({Q})",
            ],
            ["and", "or", "not ", "=="],
        )
    }

    pub(super) fn smv() -> Self {
        Self::new(
            [
                "CTLSPEC AG ({P})",
                "CTLSPEC EF ({P})",
                "CTLSPEC AF ({P})",
                "CTLSPEC EG ({P})",
                "CTLSPEC AG (({P}) -> AF ({Q}))",
            ],
            ["&", "|", "!", "="],
        )
    }
}
