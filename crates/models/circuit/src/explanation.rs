//! Why a run refutes a property: the steps and the few atoms that decide it.

use fusee_logic::{Ctl, Ltl, Window};

use crate::evidence::is_propositional;
use crate::judgement::{Judge, Judged, Operator};
use crate::semantics::{Playback, input_readers};
use crate::{Atom, Design, Hazard, Lit, Question, Role, Run, Signal, System};

const MOST_FACTS: usize = 6;
const MOST_READINGS: usize = 6;
const LONGEST_QUOTE: usize = 120;

type Formula<'a> = Judged<'a, Atom>;

#[derive(Clone, Copy, PartialEq)]
enum When {
    At(usize),
    /// Both ends are included.
    During(usize, usize),
    From(usize),
    /// At this step, and again each time round the loop.
    Recurring(usize),
}

/// A formula without temporal operators has a value.
struct Fact<'a> {
    when: When,
    formula: &'a Formula<'a>,
    value: bool,
}

struct Explainer<'a> {
    design: &'a Design,
    playback: &'a Playback<'a>,
    facts: Vec<Fact<'a>>,
}

pub(crate) fn explain(design: &Design, playback: &Playback, question: &Question) -> Vec<String> {
    let judge = Judge::new(playback, question, |atom| atom.lit);
    let last = playback.run.steps.len();
    let lines = |judged: Result<Formula, String>, step| {
        let formula = judged.ok().filter(|formula| formula.known.fails.at(step))?;
        let mut explainer = Explainer { design, playback, facts: Vec::new() };
        explainer.at(&formula, false, When::At(step), step);
        Some(explainer.lines())
    };
    let lines = match question {
        Question::Invariant { holds, on_steps } => lines(judge.linear(holds), last.saturating_sub((*on_steps).into())),
        Question::Ltl(formula) => lines(judge.linear(formula), 0),
        Question::Ctl(formula) => lines(judge.branching(formula), 0).or_else(|| {
            let ends_there =
                |(goal, _): &(&Ctl<Atom>, bool)| is_propositional(goal) && playback.run.loop_start.is_none();
            let line = match lost_goal(formula).filter(ends_there) {
                Some((goal, is_invariant)) if is_invariant || last == 0 => {
                    format!("from step {last}, no run leads to {}", quoted(&judge.branching(goal).ok()?))
                }
                _ => "this failure is about several runs, so one run shows only a part of it".into(),
            };
            Some(vec![line])
        }),
        Question::Distance { .. } => None,
    };
    lines.unwrap_or_default()
}

/// The `p` of `EF p`, `AG EF p` or `AG (q -> EF p)`, and whether there is an `AG`.
fn lost_goal(formula: &Ctl<Atom>) -> Option<(&Ctl<Atom>, bool)> {
    fn goal_of(formula: &Ctl<Atom>) -> Option<&Ctl<Atom>> {
        match formula {
            Ctl::ExistsUntil(two, Window::ALL) if two[0] == Ctl::TRUE => Some(&two[1]),
            Ctl::Any(parts) => match parts.iter().filter(|part| !is_propositional(part)).collect::<Vec<_>>()[..] {
                [only] => goal_of(only),
                _ => None,
            },
            _ => None,
        }
    }
    let Ctl::Not(violable) = formula else { return Some((goal_of(formula)?, false)) };
    let Ctl::Not(body) = goal_of(violable)? else { return None };
    Some((goal_of(body)?, true))
}

impl<'a> Explainer<'a> {
    /// Finds why the formula has its value at a step. The facts recur if `context` does.
    fn at(&mut self, formula: &'a Formula<'a>, value: bool, context: When, step: usize) {
        let when = if let When::Recurring(_) = context { When::Recurring(step) } else { When::At(step) };
        let has = |part: &Formula, value: bool| part.steps_with(value).at(step);
        match (&formula.operator, &formula.operands[..]) {
            (Operator::Not, [operand]) => self.at(operand, !value, when, step),
            (Operator::All | Operator::Any, parts) => {
                let needed = if needs_all(formula, value) { parts.len() } else { 1 };
                parts
                    .iter()
                    .filter(|part| has(part, value))
                    .take(needed)
                    .for_each(|part| self.at(part, value, when, step));
            }
            (Operator::Iff, parts) => parts.iter().for_each(|part| self.at(part, has(part, true), when, step)),
            (&Operator::Until(window), [hold, goal]) => self.until([hold, goal], window, value, when, step),
            (&Operator::Since(window), [hold, start]) => self.since([hold, start], window, value, when, step),
            _ => self.facts.push(Fact { when, formula, value }),
        }
    }

    fn until(&mut self, [hold, goal]: [&'a Formula<'a>; 2], window: Window, value: bool, context: When, now: usize) {
        let first = now + window.first as usize;
        if value {
            let Some(reached) = goal.known.holds.next_with(true)(first) else { return };
            if reached > now {
                self.throughout(hold, true, now, Some(reached - 1));
            }
            return self.at(goal, true, context, reached);
        }
        let end = window.last.map(|last| now + last as usize);
        let broken = hold.known.fails.next_with(true)(now).filter(|&broken| end.is_none_or(|end| broken < end));
        self.throughout(goal, false, first, broken.or(end));
        broken.into_iter().for_each(|broken| self.at(hold, false, context, broken));
    }

    fn since(&mut self, [hold, start]: [&'a Formula<'a>; 2], window: Window, value: bool, context: When, now: usize) {
        let Some(latest) = now.checked_sub(window.first as usize) else { return };
        let earliest = window.last.map_or(0, |last| now.saturating_sub(last as usize));
        if value {
            let Some(started) = (earliest..=latest).rfind(|&step| start.known.holds.at(step)) else { return };
            self.at(start, true, context, started);
            return self.throughout(hold, true, started + 1, Some(now));
        }
        let broken = (earliest + 1..=now).rfind(|&step| hold.known.fails.at(step));
        broken.into_iter().for_each(|broken| self.at(hold, false, context, broken));
        self.throughout(start, false, broken.unwrap_or(earliest), Some(latest));
    }

    /// Finds why the formula has its value at all of these steps.
    fn throughout(&mut self, formula: &'a Formula<'a>, value: bool, first: usize, last: Option<usize>) {
        if last.is_some_and(|last| last <= first) {
            if last == Some(first) {
                self.at(formula, value, When::At(first), first);
            }
            return;
        }
        let next_gap = |part: &Formula| part.steps_with(value).next_with(false)(first);
        let is_steady = |part: &&Formula| next_gap(part).is_none_or(|gap| last.is_some_and(|last| gap > last));
        match (&formula.operator, &formula.operands[..]) {
            (Operator::Not, [operand]) => self.throughout(operand, !value, first, last),
            (Operator::All | Operator::Any, parts) if needs_all(formula, value) => {
                parts.iter().for_each(|part| self.throughout(part, value, first, last));
            }
            (Operator::All | Operator::Any, parts) if let Some(steady) = parts.iter().find(is_steady) => {
                self.throughout(steady, value, first, last);
            }
            _ if !formula.is_temporal() => {
                let when = last.map_or(When::From(first), |last| When::During(first, last));
                self.facts.push(Fact { when, formula, value });
            }
            // One instance stands for the rest.
            _ => match self.playback.run.loop_start.filter(|_| last.is_none()) {
                Some(start) => self.at(formula, value, When::Recurring(start), start.max(first)),
                None => self.at(formula, value, When::At(first), first),
            },
        }
    }

    fn lines(&self) -> Vec<String> {
        let mut clauses: Vec<String> = Vec::new();
        let mut previous = None;
        for &Fact { when, formula, value } in self.facts.iter().take(MOST_FACTS) {
            let verb = match (when, value) {
                (When::From(_), true) => "always holds",
                (When::From(_), false) => "never holds",
                (_, true) => "holds",
                (_, false) => "is false",
            };
            let readings = match (when, &formula.operator) {
                (When::At(step) | When::Recurring(step), Operator::Atom(atom)) => self.readings(atom, step),
                _ => String::new(),
            };
            let claim = format!("{} {verb}{readings}", quoted(formula));
            match (clauses.last_mut(), previous.replace(when), when) {
                (Some(clause), Some(before), _) if before == when => *clause += &format!(" and {claim}"),
                (_, Some(When::At(step)), When::From(first)) if step == first => {
                    clauses.push(format!("from then on, {claim}"));
                }
                _ => clauses.push(format!("{}, {claim}", self.phrase(when))),
            }
        }
        clauses.extend((self.facts.len() > MOST_FACTS).then(|| "and so on".into()));
        let is_short = clauses.iter().map(String::len).sum::<usize>() <= LONGEST_QUOTE;
        if is_short && !clauses.is_empty() { vec![clauses.join("; ")] } else { clauses }
    }

    /// The row of the trace that a step repeats.
    fn row(&self, step: usize) -> usize {
        let last = self.playback.run.steps.len();
        match self.playback.run.loop_start {
            Some(start) if step >= last => start + (step - start) % (last - start),
            _ => step.min(last),
        }
    }

    fn phrase(&self, when: When) -> String {
        let name = |step: usize| match step > self.playback.run.steps.len() && self.playback.run.loop_start.is_some() {
            true => format!("step {step} (step {} again)", self.row(step)),
            false => format!("step {step}"),
        };
        let is_in_loop = |step| self.playback.run.loop_start.is_some_and(|start| step >= start);
        match when {
            When::Recurring(step) if is_in_loop(step) => format!("at step {} each time round", self.row(step)),
            When::At(step) | When::Recurring(step) => format!("at {}", name(step)),
            When::During(first, last) => format!("from {} to {}", name(first), name(last)),
            When::From(first) => format!("from {} on", name(first)),
        }
    }

    fn readings(&self, atom: &Atom, step: usize) -> String {
        let values = self.playback.values_at(self.row(step));
        let readings = readings(self.design, &values, [atom.lit], &atom.text);
        if readings.is_empty() { readings } else { format!(" ({readings})") }
    }
}

/// Whether a conjunction or disjunction has this value only if all of its parts do.
fn needs_all(formula: &Formula, value: bool) -> bool {
    matches!(formula.operator, Operator::All) == value
}

/// A formula without temporal operators, cut if it is long.
fn quoted(formula: &Formula) -> String {
    let grouped = |part: &Formula| {
        let text = quoted(part);
        let is_loose = part.operands.len() > 1 || matches!(formula.operator, Operator::Not) && text.contains(' ');
        if is_loose { format!("({text})") } else { text }
    };
    let joined = |joint: &str| formula.operands.iter().map(grouped).collect::<Vec<_>>().join(joint);
    let text = match formula.operator {
        Operator::Atom(atom) => atom.text.clone(),
        Operator::All if formula.operands.is_empty() => "TRUE".into(),
        Operator::Any if formula.operands.is_empty() => "FALSE".into(),
        Operator::Not => format!("!{}", joined("")),
        Operator::All => joined(" & "),
        Operator::Any => joined(" | "),
        Operator::Iff => joined(" <-> "),
        Operator::Until(_) | Operator::Since(_) => "…".into(),
    };
    if text.len() > LONGEST_QUOTE { format!("{}…", &text[..text.floor_char_boundary(LONGEST_QUOTE)]) } else { text }
}

/// Whether the text has the last part of the signal's name, as it would be written inside a module.
pub(crate) fn is_named_in(signal: &Signal, text: &str) -> bool {
    let name = signal.name.rsplit('.').next().and_then(|last| last.split('[').next()).unwrap_or_default();
    let is_inner = |character: char| character.is_alphanumeric() || "_$#".contains(character);
    !name.is_empty()
        && text
            .match_indices(name)
            .any(|(at, _)| !text[..at].ends_with(is_inner) && !text[at + name.len()..].starts_with(is_inner))
}

/// The values of the signals that the roots read: those that the text names, or else the variables behind it.
fn readings(design: &Design, values: &[u64], roots: impl IntoIterator<Item = Lit>, text: &str) -> String {
    let read = design.system.aig.cone(roots);
    let is_itself =
        |signal: &Signal| signal.name == text || signal.name.strip_suffix(text).is_some_and(|path| path.ends_with('.'));
    let (named, others): (Vec<&Signal>, Vec<&Signal>) =
        design.signals.iter().filter(|signal| signal.is_in(&read)).partition(|signal| is_named_in(signal, text));
    let mut shown: Vec<&Signal> = named.into_iter().filter(|signal| !is_itself(signal)).collect();
    if shown.is_empty() {
        shown.extend(others.into_iter().filter(|signal| signal.role != Role::Defined));
    }
    let reading = |signal: &&Signal| format!("{} = {}", signal.name, signal.value(|bit| bit.value_in(values) & 1 == 1));
    let mut readings: Vec<String> = shown.iter().take(MOST_READINGS).map(reading).collect();
    readings.extend((shown.len() > MOST_READINGS).then(|| "…".into()));
    // `x = 3 holds` needs no `(x = 3)`.
    readings.retain(|reading| reading != text);
    readings.join(", ")
}

impl Hazard {
    /// The message with the values that meet the hazard in one row of a run.
    pub fn describe(&self, design: &Design, run: &Run, row: usize) -> String {
        let values = Playback::new(&design.system, run).values_at(row);
        let mut message = self.message.clone();
        if let Some(signal) = &self.value {
            message += &format!(": the value is {}", signal.value(|bit| bit.value_in(&values) & 1 == 1));
        }
        let bits = self.value.iter().flat_map(|signal| signal.bits.iter().copied());
        match readings(design, &values, bits.chain([self.condition]), "") {
            readings if readings.is_empty() => message,
            readings => format!("{message} when {readings}"),
        }
    }

    /// The invariant that no run meets it.
    pub fn absence(&self, system: &System) -> Question {
        let on_steps = input_readers(system)[self.condition.node()];
        Question::Invariant { holds: Ltl::Atom(Atom { lit: self.condition, text: String::new() }).negated(), on_steps }
    }
}
