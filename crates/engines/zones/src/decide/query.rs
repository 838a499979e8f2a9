//! A question, ready to be searched for.

use std::collections::BTreeSet;

use fusee_program::{Cells, Routine};
use fusee_timed::{Measure, Predicate, Question, Wanted};

use crate::search::{Guide, Region};
use crate::tables::{Tables, Test};

pub(super) struct Query<'a> {
    pub question: &'a Question,
    /// One for each predicate of the question.
    pub tests: Vec<Test>,
    /// Towards the premise, or else towards what a witness reaches.
    guide: Guide,
    /// One for each item.
    pub gauges: Vec<Routine>,
    pub reads: Cells,
    /// The clocks that it tests or measures.
    clocks: BTreeSet<u32>,
    pub has_deadlock: bool,
    pub has_diagonals: bool,
}

impl<'a> Query<'a> {
    pub fn new(tables: &mut Tables, question: &'a Question) -> Self {
        let reads = question.reads(tables.network);
        let has = |test: fn(&Predicate) -> bool| question.predicates().iter().any(|predicate| predicate.has(test));
        let (mut clocks, mut gauges): (BTreeSet<u32>, _) = (tables.clocks.among(&reads).collect(), Vec::new());
        if let Question::Values { items, .. } = question {
            for item in items {
                let (Measure::Integer(expr) | Measure::Clock(expr)) = &item.measure;
                gauges.push(tables.routines.add(expr.clone()));
                clocks.extend(
                    matches!(item.measure, Measure::Clock(_)).then(|| tables.clocks.named_by(expr)).unwrap_or_default(),
                );
            }
        }
        let sought = match question {
            Question::Invariantly(predicate) => predicate.negated(),
            _ => question.predicates()[0].clone(),
        };
        Self {
            question,
            tests: question.predicates().into_iter().map(|predicate| tables.test(predicate)).collect(),
            guide: Guide::to_predicate(tables, &sought),
            gauges,
            reads,
            clocks,
            has_deadlock: has(|leaf| matches!(leaf, Predicate::Deadlock(_))),
            has_diagonals: has(
                |leaf| matches!(leaf, Predicate::Clock(test) if test.left.is_some() && test.right.is_some()),
            ),
        }
    }

    pub fn is_about_paths(&self) -> bool {
        matches!(self.question, Question::PotentiallyAlways(_) | Question::Eventually(_) | Question::LeadsTo(..))
    }

    pub fn is_about_reaching(&self) -> bool {
        matches!(self.question, Question::Possibly(_) | Question::Invariantly(_))
    }

    /// A clock that one query reads could make the search much larger for another.
    pub fn can_share_with(&self, other: &Self) -> bool {
        let measures_clocks = |query: &Self| !query.gauges.is_empty() && !query.clocks.is_empty();
        [self, other].iter().all(|query| !query.is_about_paths() && !measures_clocks(query))
            && self.clocks == other.clocks
            && self.has_diagonals == other.has_diagonals
    }

    /// Whether a witness shows that the question holds, rather than that it fails.
    pub fn is_existential(&self) -> bool {
        !matches!(self.question, Question::Invariantly(_) | Question::Eventually(_) | Question::LeadsTo(..))
    }

    /// What a witness reaches or stays in.
    pub fn region(&self) -> Region<'_> {
        Region {
            test: self.tests.last().expect("every question has a predicate"),
            truth: self.is_existential(),
            guide: &self.guide,
        }
    }

    /// As [`Self::region`].
    pub fn predicate(&self) -> Predicate {
        let last = self.question.predicates().pop().expect("every question has a predicate");
        if self.is_existential() { last.clone() } else { last.negated() }
    }

    pub fn premise(&self) -> Option<(&Predicate, Region<'_>)> {
        let Question::LeadsTo(premise, _) = self.question else { return None };
        Some((premise, Region { test: &self.tests[0], truth: true, guide: &self.guide }))
    }

    pub fn extent(&self) -> Option<Wanted> {
        if let Question::Values { extent, .. } = self.question { Some(*extent) } else { None }
    }
}
