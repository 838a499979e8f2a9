//! The coverage criteria of an analysis task.

use fusee_machine::model::{Criterion, Flow, Grain, Name, Refusal};
use fusee_syntax::Parsed;

use super::Parser;
use crate::tasks::{Coverage, Part, PartKind, Task};

const CRITERIA: &[(&str, Criterion)] = &[
    ("state-coverage", Criterion::State),
    ("transition-coverage", Criterion::Transition),
    ("transition-pair-coverage", Criterion::TransitionPair),
    ("out-event-coverage", Criterion::OutEvent),
    ("interaction-coverage", Criterion::Interaction { sender: Grain::Every, receiver: Grain::Every }),
    ("dataflow-coverage", Criterion::DataFlow(Flow::AllUses)),
    ("interaction-dataflow-coverage", Criterion::InteractionDataFlow(Flow::AllUses)),
];

const REFUSED: &str = "unstable-state-coverage trap-state-coverage deadlock-coverage deadlock-state-coverage \
    nondeterministic-transition-coverage completeness-coverage queue-overflow-coverage";

const GRAINS: &[(&str, Grain)] =
    &[("every-interaction", Grain::Every), ("states-and-events", Grain::StatesAndEvents), ("events", Grain::Events)];

const FLOWS: &[(&str, Flow)] = &[
    ("all-def", Flow::AllDefinitions),
    ("all-c-use", Flow::AllComputationUses),
    ("all-p-use", Flow::AllPredicateUses),
    ("all-use", Flow::AllUses),
];

/// What comes before `include` or `exclude`.
const PARTS: &[(&str, PartKind)] = &[
    ("", PartKind::Instance),
    ("port-", PartKind::Port),
    ("state-", PartKind::State),
    ("transition-", PartKind::Transition),
    ("variable-", PartKind::Variable),
];

impl Parser<'_> {
    pub(super) fn coverage(&mut self, key: &Name, task: &mut Task) -> Parsed<()> {
        if REFUSED.split(' ').any(|refused| refused == key.text) {
            let reason = format!("the criterion `{}` is not supported", key.text);
            task.refused_criteria.push(Refusal { reason, span: key.span });
            return if self.cursor.at("{") { self.skip_braces() } else { Ok(()) };
        }
        let Some(&(_, criterion)) = CRITERIA.iter().find(|(word, _)| *word == key.text) else {
            return self.unknown_word("criterion", key, CRITERIA.iter().map(|(word, _)| *word));
        };
        let mut coverage = Coverage { criterion, include: Vec::new(), exclude: Vec::new() };
        if self.cursor.at("{") {
            self.entries(|this| this.coverage_entry(&mut coverage))?;
        }
        task.coverage.push(coverage);
        Ok(())
    }

    fn coverage_entry(&mut self, coverage: &mut Coverage) -> Parsed<()> {
        let key = self.hyphenated()?;
        self.cursor.expect(":")?;
        for &(prefix, kind) in PARTS {
            let parts = match key.text.strip_prefix(prefix) {
                Some("include") => &mut coverage.include,
                Some("exclude") => &mut coverage.exclude,
                _ => continue,
            };
            parts.extend(self.bracketed("[", "]", |this| this.part(kind))?);
            return Ok(());
        }
        match (key.text.as_str(), &mut coverage.criterion) {
            ("sender-coverage-criterion", Criterion::Interaction { sender: grain, .. })
            | ("receiver-coverage-criterion", Criterion::Interaction { receiver: grain, .. }) => {
                *grain = self.keyword(GRAINS)?;
            }
            ("coverage-criterion", Criterion::DataFlow(flow) | Criterion::InteractionDataFlow(flow)) => {
                *flow = self.keyword(FLOWS)?;
            }
            _ => return self.unknown_word("setting", &key, ["include", "exclude", "coverage-criterion"]),
        }
        Ok(())
    }

    fn part(&mut self, kind: PartKind) -> Parsed<Part> {
        let instance = self.names("->")?;
        let member = match kind {
            PartKind::Instance => Vec::new(),
            PartKind::State => self.after(".", |this| this.names("."))?,
            _ => vec![self.after(".", Self::name)?],
        };
        Ok(Part { kind, instance, member })
    }
}
