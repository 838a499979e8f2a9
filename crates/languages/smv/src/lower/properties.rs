//! From specifications to properties.

use fusee_circuit::{Lit, Moment, Question};
use fusee_core::Diagnostic;

use super::formula::{Formula, into_ctl, shallow};
use super::memo::Reads;
use super::sequence::UNTRANSLATABLE;
use super::{At, Entity, Lowering, MAIN, Outcome, ScopeId, Stop, error};
use crate::reprinting::Reprinter;
use crate::text::Text;
use crate::tree::{Claim, Expression, Specification};
use crate::{Kind, Property, parser};

impl Lowering {
    pub(super) fn file_properties(&mut self, mut specifications: Vec<(&Specification, ScopeId)>) -> Vec<Property> {
        specifications.sort_by_key(|(specification, _)| specification.kind);
        let properties = specifications.into_iter().filter_map(|(specification, scope)| {
            let meaning = self.attempt(|this| match this.question(specification, scope) {
                Err(Stop::Error(refusal)) if refusal.code == UNTRANSLATABLE => Ok(Err(Diagnostic::clone(&refusal))),
                outcome => outcome.map(Ok),
            })?;
            Some(self.property(specification, scope, meaning))
        });
        properties.collect()
    }

    pub fn later_properties(&mut self, text: Text) -> Vec<Property> {
        let parsed = parser::properties(&text, &mut self.names);
        self.texts.add(text);
        let properties = parsed.into_iter().map(|one| match one {
            Ok(specification) => self.later_property(&specification),
            Err(bad) => {
                let (text, span) = (self.texts.quote(bad.span), self.texts.original(bad.span));
                Property::malformed(text, span, bad.kind, self.texts.relocate(bad.error))
            }
        });
        properties.collect()
    }

    fn later_property(&mut self, specification: &Specification) -> Property {
        let meaning = self.question(specification, MAIN).map_err(|stop| match stop {
            Stop::Error(error) => Diagnostic::clone(&error),
            Stop::NoFunction => error("circular", "this is defined in terms of itself", specification.span),
        });
        let mut property = self.property(specification, MAIN, meaning);
        let first = self.design.hazards.len();
        self.settle_hazards();
        if let Some(certain) = self.design.hazards[first..].iter().find(|hazard| hazard.condition == Lit::TRUE) {
            property.meaning = Err(error("hazard", certain.message.clone(), certain.span));
            self.design.hazards.truncate(first);
        }
        Property { hazards: first..self.design.hazards.len(), ..property }
    }

    fn property(
        &self,
        specification: &Specification,
        scope: ScopeId,
        meaning: Result<Question, Diagnostic>,
    ) -> Property {
        let (mut text, mut name) = (self.texts.quote(specification.span), specification.name.clone());
        let reprinter = Reprinter { texts: &self.texts, names: &self.names };
        let mut reprinted = match &specification.claim {
            Claim::Formula(formula) => reprinter.print(formula, 0),
            Claim::Distance { longest, ends } => {
                let [from, to] = ends.each_ref().map(|end| reprinter.print(end, 8));
                format!("{} [ {from} , {to} ]", if *longest { "MAX" } else { "MIN" })
            }
        };
        if let Some(context) = specification.context.as_ref() {
            reprinted += &format!(" IN {}", self.texts.quote(context.span));
        }
        if scope != MAIN {
            let path = &self.scopes[scope].path;
            text = format!("{text} IN {path}");
            reprinted += &format!(" IN {path}");
            name = name.map(|name| format!("{path}.{name}"));
        }
        let (span, meaning) =
            (self.texts.original(specification.span), meaning.map_err(|error| self.texts.relocate(error)));
        Property { text, reprinted, span, kind: specification.kind, name, meaning, hazards: 0..0 }
    }

    fn question(&mut self, specification: &Specification, mut scope: ScopeId) -> Outcome<Question> {
        if let Some(context) = &specification.context {
            let Some(Entity::Scope(instance)) = self.locate(context, scope)? else {
                return Err(error("type", "expected a module instance after `IN`", context.span).into());
            };
            scope = instance;
        }
        self.formula_parts = 0;
        let (question, fault) = self.apart(|this| match &specification.claim {
            Claim::Formula(formula) => this.claim(specification.kind, formula, scope),
            Claim::Distance { longest, ends: [from, to] } => {
                let from = into_ctl(this.state_formula(from, scope)?);
                Ok(Question::Distance { longest: *longest, from, to: into_ctl(this.state_formula(to, scope)?) })
            }
        })?;
        self.faults.charge(Moment::Running, fault);
        Ok(question)
    }

    fn claim(&mut self, kind: Kind, claim: &Expression, scope: ScopeId) -> Outcome<Question> {
        let misplaced = |code, message| Err(error(code, message, claim.span).into());
        match kind {
            Kind::Psl if claim.linear && claim.branching => {
                misplaced(UNTRANSLATABLE, "PSL that mixes linear and branching time is not supported")
            }
            Kind::Ltl if claim.branching => misplaced("temporal", "an `LTLSPEC` cannot hold operators of CTL"),
            Kind::Invariant if claim.is_temporal() => {
                misplaced("temporal", "an `INVARSPEC` cannot hold temporal operators")
            }
            Kind::Invariant => {
                let (holds, reads) = self.whole_formula(claim, scope)?;
                Ok(Question::Invariant { holds, on_steps: reads.next || reads.input.is_some() })
            }
            Kind::Ltl | Kind::Psl if !claim.branching => Ok(Question::Ltl(self.whole_formula(claim, scope)?.0)),
            _ => Ok(Question::Ctl(into_ctl(self.state_formula(claim, scope)?))),
        }
    }

    fn whole_formula(&mut self, claim: &Expression, scope: ScopeId) -> Outcome<(Formula, Reads)> {
        self.watching(|this| shallow(this.formula(claim, At::now(scope))?, claim.span))
    }

    fn state_formula(&mut self, claim: &Expression, scope: ScopeId) -> Outcome<Formula> {
        if claim.linear {
            let problem = error("temporal", "CTL cannot hold operators of LTL", claim.span);
            return Err(problem
                .hint("use `LTLSPEC`, or give each operator a path quantifier, as in `AG` and `A[p U q]`")
                .into());
        }
        let (formula, reads) = self.whole_formula(claim, scope)?;
        self.forbid_steps(reads, "CTL", claim.span)?;
        Ok(formula)
    }
}
