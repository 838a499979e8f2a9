//! A requirement that is ready to be judged.

use fusee_core::Diagnostic;
use fusee_requirements::{Definitions, Expr, Kind, Requirement, Sentence, Sort, Sorts, Unit, Window};
use fusee_signals::Input;

/// A sentence or a formula whose sorts have been checked.
pub struct Claim {
    pub requirement: Requirement,
    pub definitions: Definitions,
    /// All that it reads, the defined ones too.
    pub variables: Vec<Input>,
    /// Those that have been given a type.
    pub declared: Sorts,
}

impl Claim {
    /// `sorts` has those that are declared.
    pub fn new(requirement: Requirement, definitions: Definitions, mut sorts: Sorts) -> Result<Self, Diagnostic> {
        let declared = sorts.clone();
        sorts.infer(requirement.expressions(), &definitions)?;
        let read = Expr::variables(requirement.expressions(), &definitions).into_iter();
        let variables = read.map(|(name, _)| Input { is_boolean: sorts.0.get(&name) == Some(&Sort::Boolean), name });
        Ok(Self { variables: variables.collect(), requirement, definitions, declared })
    }

    /// The variables that a run must give.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.variables.iter().filter(|variable| !self.definitions.contains_key(&variable.name))
    }

    /// Whether its meaning depends on how long the steps take.
    pub fn reads_time(&self) -> bool {
        let is_timed = |kind: &Kind| matches!(kind, Kind::Since(window) | Kind::Until(window) if window.is_timed);
        let duration = self.requirement.sentence().and_then(|sentence| sentence.duration());
        duration.is_some_and(|duration| duration.unit != Unit::Tick)
            || self.requirement.expressions().into_iter().any(|expr| expr.contains(is_timed))
    }

    /// Whether it has an `only` scope.
    pub fn is_only(sentence: &Sentence) -> bool {
        sentence.scope.as_ref().is_some_and(|scope| scope.kind.is_only())
    }

    /// What a formula that starts with `G` or `H` rules out at every step.
    pub fn forbidden(formula: &Expr) -> Option<Expr> {
        let (Kind::Not, [sometime]) = (formula.kind(), formula.operands()) else { return None };
        match (sometime.kind(), sometime.operands()) {
            (Kind::Since(Window::ALL) | Kind::Until(Window::ALL), [way, goal]) if way.as_truth() == Some(true) => {
                Some(goal.clone())
            }
            _ => None,
        }
    }
}
