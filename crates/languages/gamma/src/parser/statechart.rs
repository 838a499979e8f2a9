//! Statecharts, with their annotations and triggers.

use fusee_core::Diagnostic;
use fusee_machine::model::{Binary, Name, NodeKind, Orthogonal, Refusal, RunUpon, State};
use fusee_syntax::{Grammar, Kind, Parsed, suggest};

use super::Parser;
use crate::tree::*;

const MEMBERS: &[&str] = &["var", "timeout", "invariant", "region", "transition", "procedure", "lambda", "@"];
const NODES: &[&str] = &["state", "initial", "shallow", "deep", "choice", "merge", "fork", "join", "@"];
const STATE_MEMBERS: &[&str] = &["entry", "exit", "invariant", "region"];
const ANNOTATIONS: &[&str] = &[
    "RegionSchedule",
    "TransitionPriority",
    "OrthogonalRegionSchedule",
    "GuardEvaluation",
    "RunUponExternalEvent",
    "RunUponExternalEventOrInternalTimeout",
    "Asynchronous",
];

/// Loosest first.
const TRIGGER_OPERATORS: &[(&str, Binary)] =
    &[("==", Binary::Equal), ("->", Binary::Imply), ("||", Binary::Or), ("^", Binary::Xor), ("&&", Binary::And)];

/// The feature that an annotation belongs to, if that is one which cannot be run.
fn refused_feature(annotation: &str) -> Option<&'static str> {
    match annotation.strip_suffix("Annotation").unwrap_or(annotation) {
        "AdaptiveContractStatechart" | "StatechartContract" => Some("contracts"),
        "ScenarioContractStatechart"
        | "NegativeContractStatechart"
        | "ScenarioAllowedWait"
        | "SpecialState"
        | "HasInitialOutputsBlock" => Some("scenario contracts"),
        "Phase" | "PhaseStatechart" => Some("phases"),
        _ => None,
    }
}

impl Parser<'_> {
    /// After its `@`.
    pub(super) fn statechart_annotation(&mut self, chart: &mut Statechart) -> Parsed<()> {
        use Orthogonal::*;
        let (name, schedule) = (self.name()?, &mut chart.schedule);
        match name.text.strip_suffix("Annotation").unwrap_or(&name.text) {
            "RegionSchedule" | "Schedule" => {
                schedule.is_bottom_up = self.setting(&[("top-down", false), ("bottom-up", true)])?;
            }
            "TransitionPriority" | "PrioritizedTransitions" => {
                schedule.is_order_based =
                    self.setting(&[("off", false), ("order-based", true), ("value-based", false)])?;
            }
            "OrthogonalRegionSchedule" => {
                let choices = [
                    ("sequential", Sequential),
                    ("unordered", Unordered),
                    ("random", Unordered),
                    ("parallel", Parallel),
                ];
                schedule.orthogonal = self.setting(&choices)?;
            }
            "GuardEvaluation" => {
                schedule.samples_guards = self.setting(&[("on-the-fly", false), ("beginning-of-step", true)])?;
            }
            "RunUponExternalEvent" => schedule.run_upon = RunUpon::ExternalEvent,
            "RunUponExternalEventOrInternalTimeout" => schedule.run_upon = RunUpon::ExternalEventOrTimeout,
            "Asynchronous" => chart.is_asynchronous = true,
            _ => self.refused_annotation(&name, ANNOTATIONS, &["statechart", "@"])?,
        }
        Ok(())
    }

    fn setting<T: Copy>(&mut self, choices: &[(&str, T)]) -> Parsed<T> {
        self.after("=", |this| this.keyword(choices))
    }

    /// Records the refusal, and passes over the annotation's value, which ends at one of `followers`.
    fn refused_annotation(&mut self, name: &Name, known: &[&str], followers: &[&str]) -> Parsed<()> {
        let Some(feature) = refused_feature(&name.text) else { return self.unknown_annotation(name, known) };
        let reason = format!("{feature} (`@{}`) are not supported", name.text);
        self.refusals.push(Refusal { reason, span: name.span });
        if !self.at_any(followers) {
            self.cursor.skip_to(self.cursor.position(), followers);
        }
        Ok(())
    }

    pub(super) fn unknown_annotation<T>(&mut self, name: &Name, known: &[&str]) -> Parsed<T> {
        let error = Diagnostic::error("unsupported", format!("the annotation `@{}` is not supported here", name.text));
        Err(self.cursor.fail(suggest(error.at(name.span), &name.text, known.iter().copied())))
    }

    pub(super) fn statechart(&mut self, mut chart: Statechart) -> Parsed<Statechart> {
        // `timeout` also begins a trigger, so it is no place to go on from.
        let starts: Vec<_> = MEMBERS.iter().copied().filter(|word| *word != "timeout").collect();
        self.braced(&starts, |this| {
            match this.cursor.peek().text {
                "transition" => chart.transitions.push(this.transition()?),
                "@" if this.cursor.ahead(1).text == "(" => chart.transitions.push(this.transition()?),
                "var" | "@" => chart.variables.push(this.annotated_variable()?),
                "timeout" => chart.timeouts.push(this.after("timeout", Self::name)?),
                "invariant" => chart.invariants.push(this.after("invariant", Self::expression)?),
                "region" => chart.regions.push(this.region()?),
                "procedure" | "lambda" => chart.functions.push(this.function()?),
                _ => return this.expected_one_of(&MEMBERS[..MEMBERS.len() - 1]),
            }
            Ok(())
        })?;
        Ok(chart)
    }

    fn annotated_variable(&mut self) -> Parsed<Variable> {
        let (mut is_resettable, mut is_transient) = (false, false);
        while let Some(name) = self.optional("@", Self::name)? {
            match name.text.as_str() {
                "Resettable" | "Resetable" => is_resettable = true,
                "Transient" => is_transient = true,
                _ => return self.unknown_annotation(&name, &["Resettable", "Transient"]),
            }
        }
        Ok(Variable { is_resettable, is_transient, ..self.variable()? })
    }

    fn region(&mut self) -> Parsed<Region> {
        let mut region = Region { name: self.after("region", Self::name)?, nodes: Vec::new() };
        self.braced(NODES, |this| this.node().map(|node| region.nodes.push(node)))?;
        Ok(region)
    }

    fn node(&mut self) -> Parsed<Node> {
        while let Some(name) = self.optional("@", Self::name)? {
            self.refused_annotation(&name, &[], &["state", "@"])?;
        }
        let kind = match self.cursor.peek().text {
            "state" => NodeKind::State(State::default()),
            "initial" => NodeKind::Initial,
            "shallow" => NodeKind::ShallowHistory,
            "deep" => NodeKind::DeepHistory,
            "choice" => NodeKind::Choice,
            "merge" => NodeKind::Merge,
            "fork" => NodeKind::Fork,
            "join" => NodeKind::Join,
            _ => return self.expected_one_of(&NODES[..NODES.len() - 1]),
        };
        if matches!(self.cursor.advance().text, "shallow" | "deep") {
            self.cursor.expect("history")?;
        }
        let name = self.name()?;
        let (mut invariants, mut entry, mut exit, mut regions) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        if kind.is_state() && self.cursor.at("{") {
            self.braced(STATE_MEMBERS, |this| {
                match this.cursor.peek().text {
                    "entry" => entry.extend(this.after("entry", |this| this.after("/", Self::actions))?),
                    "exit" => exit.extend(this.after("exit", |this| this.after("/", Self::actions))?),
                    "invariant" => invariants.push(this.after("invariant", Self::expression)?),
                    "region" => regions.push(this.region()?),
                    _ => return this.expected_one_of(STATE_MEMBERS),
                }
                Ok(())
            })?;
        }
        Ok(Node { name, kind, invariants, entry, exit, regions })
    }

    fn transition(&mut self) -> Parsed<Transition> {
        let id = self.optional("@", |this| this.between("(", ")", Self::name))?;
        let start = self.here();
        self.cursor.expect("transition")?;
        let priority = self.cursor.at("(").then(|| self.condition()).transpose()?;
        let source = self.after("from", |this| this.names("."))?;
        let target = self.after("to", |this| this.names("."))?;
        let span = self.cursor.span_from(start);
        let trigger = self.optional("when", |this| this.trigger(0))?;
        let guard = self.cursor.at("[").then(|| self.between("[", "]", Self::expression)).transpose()?;
        let effects = self.optional("/", Self::actions)?.unwrap_or_default();
        Ok(Transition { id, span, priority, source, target, trigger, guard, effects })
    }

    fn trigger(&mut self, loosest: usize) -> Parsed<Trigger> {
        self.nested(|this| {
            let mut left = match this.cursor.peek().text {
                "!" => Trigger::Not(this.after("!", |this| this.trigger(TRIGGER_OPERATORS.len()))?.into()),
                "(" => this.between("(", ")", |this| this.trigger(0))?,
                _ => this.simple_trigger()?,
            };
            let next = |this: &Self| TRIGGER_OPERATORS.iter().position(|(symbol, _)| this.cursor.at(symbol));
            while let Some(level) = next(this).filter(|&level| level >= loosest) {
                this.cursor.advance();
                this.cursor.deepen()?;
                let operator = TRIGGER_OPERATORS[level].1;
                let right = this.trigger(level + usize::from(operator != Binary::Imply))?;
                left = Trigger::Binary(operator, left.into(), right.into());
            }
            Ok(left)
        })
    }

    pub(super) fn simple_trigger(&mut self) -> Parsed<Trigger> {
        Ok(if self.cursor.peek().kind != Kind::Word {
            return self.cursor.expected("a trigger, such as `port.event`");
        } else if self.cursor.ahead(1).text == "." {
            let is_any = self.cursor.ahead(2).text == "any";
            let event = self.dotted()?;
            if is_any { Trigger::Port(event.owner) } else { Trigger::Event(event) }
        } else if self.cursor.eat("any") {
            Trigger::Any
        } else if self.cursor.eat("cycle") {
            Trigger::Cycle
        } else if self.cursor.eat("timeout") {
            Trigger::Timeout(self.name()?)
        } else {
            Trigger::Clock(self.name()?)
        })
    }
}
