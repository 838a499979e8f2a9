//! What a monitor found, in words.

use fusee_core::{Rational, Value};
use fusee_exchange::log::Log;
use fusee_fret::show;
use fusee_monitor::{Claim, Ending, Moment, Outcome, Violation, whole_steps};
use fusee_requirements::{Clock, Duration, Expr, Kind, Sentence, Timing};
use fusee_signals::Number;

use super::enumerations::Enumerations;

const MOST_VALUES: usize = 12;

pub struct Narrator<'a> {
    claim: &'a Claim,
    clock: Clock,
    has_times: bool,
    steps: u64,
    loop_start: Option<u64>,
    /// The number of the first step.
    offset: u64,
    enumerations: Option<&'a Enumerations>,
}

pub fn seconds(nanoseconds: u64) -> Number {
    Number::ratio(nanoseconds.into(), 1_000_000_000)
}

pub fn value(number: &Number, is_boolean: bool) -> Value {
    if is_boolean && number.is_defined() {
        return Value::Bool(*number == true.into());
    }
    let text = number.to_string();
    text.parse().map_or(Value::Text(text), Value::Int)
}

impl<'a> Narrator<'a> {
    pub fn new(claim: &'a Claim, clock: Clock, log: &Log) -> Self {
        let loop_start = log.table.loop_start.map(|start| start as u64);
        let (has_times, steps) = (log.has_sound_times(), log.steps as u64);
        Self { claim, clock, has_times, steps, loop_start, offset: 0, enumerations: None }
    }

    pub fn spelling(self, enumerations: &'a Enumerations) -> Self {
        Self { enumerations: Some(enumerations), ..self }
    }

    /// For the later part of a finite trace.
    pub fn counting_from(self, offset: u64) -> Self {
        Self { offset, ..self }
    }

    pub fn violation(&self, violation: &Violation) -> Vec<String> {
        let Violation { start, trigger, at, ending, is_waiting } = violation;
        let expressions = self.claim.requirement.expressions();
        let Some(sentence) = self.claim.requirement.sentence() else {
            let (culprit, place) = match Claim::forbidden(expressions[0]).filter(|_| *ending == Ending::Breach) {
                Some(forbidden) => (format!("`{}`", show(&!forbidden)), "first false"),
                None => ("the formula".into(), "false"),
            };
            return vec![format!("{culprit} is {place} at {}", self.scene(at, expressions))];
        };
        let Some(trigger) = trigger else { return Vec::new() };
        if *ending == Ending::Verdict && !is_waiting && sentence.timing != Some(Timing::Finally) {
            return Vec::new();
        }
        let conditions = sentence.condition.iter().map(|condition| &condition.expr);
        let owed = expressions[usize::from(sentence.scope.is_some()) + conditions.len()..].iter().rev().copied();
        let scene = self.scene(at, owed);
        let instead = match ending {
            Ending::Breach if *is_waiting => format!("it has not come in time at {scene}"),
            Ending::Breach => scene,
            Ending::Interval => format!("the interval ends at {scene}"),
            Ending::Verdict if self.loop_start.is_some() => "it never comes, and the loop repeats for ever".into(),
            Ending::Verdict => format!("the trace ends at {scene}"),
        };
        let scope = sentence.scope.iter().zip(start);
        let scope =
            scope.map(|(scope, start)| format!("scope:   the interval from {}", self.scene(start, [&scope.mode])));
        let triggered = format!("trigger: {}", self.scene(trigger, conditions));
        scope
            .chain([triggered, format!("due:     {}", self.duty(sentence, trigger)), format!("instead: {instead}")])
            .collect()
    }

    fn duty(&self, sentence: &Sentence, trigger: &Moment) -> String {
        let (response, is_only) = (show(&sentence.response), Claim::is_only(sentence));
        let (wanted, end) = (!is_only, if sentence.scope.is_some() { "the interval" } else { "the trace" });
        let until =
            |duration: &Duration, word| format!("{}, {word} {}", length(duration), self.deadline(trigger, duration));
        let (truth, when) = match (sentence.timing.as_ref().unwrap_or(&Timing::Eventually), is_only) {
            (Timing::Immediately, _) => (wanted, "at once".into()),
            (Timing::Next, _) => (wanted, "at the next step".into()),
            (Timing::Finally, _) => (wanted, format!("at the last step of {end}")),
            (Timing::Always, false) | (Timing::Eventually, true) | (Timing::Never, false) => {
                (sentence.timing == Some(Timing::Always), format!("from then to the end of {end}"))
            }
            (Timing::Always, true) => (false, format!("at some step in the rest of {end}")),
            (Timing::Eventually, false) | (Timing::Never, true) => (true, format!("at some step in the rest of {end}")),
            (Timing::Within(time), false) | (Timing::For(time), true) => {
                (wanted, format!("within {}", until(time, "by")))
            }
            (Timing::Within(time), true) | (Timing::For(time), false) => {
                (wanted, format!("for {}", until(time, "up to")))
            }
            (Timing::After(time), false) => (false, format!("for {}, and true at the next step", until(time, "up to"))),
            (Timing::After(time), true) => (false, format!("at the next step if it was for {}", until(time, "up to"))),
            (Timing::Until(stop), false) | (Timing::Before(stop), true) => (wanted, format!("until `{}`", show(stop))),
            (Timing::Until(stop), true) | (Timing::Before(stop), false) => {
                (wanted, format!("at some step before `{}`", show(stop)))
            }
        };
        format!("`{response}` is {truth} {when}")
    }

    fn deadline(&self, trigger: &Moment, duration: &Duration) -> String {
        if let Some(steps) = whole_steps(duration, self.clock) {
            return self.place(&Moment::bare(trigger.step + steps));
        }
        let length = &duration.amount * Rational::from(duration.unit.nanoseconds().unwrap_or(0));
        let length = u64::try_from(length.floor()).unwrap_or(u64::MAX);
        format!("{} s", seconds(trigger.time.unwrap_or(0).saturating_add(length)))
    }

    fn place(&self, &Moment { step, time, .. }: &Moment) -> String {
        let time = match self.clock {
            Clock::Regular(tick) => (step + self.offset).checked_mul(tick),
            _ => time.filter(|_| self.has_times),
        };
        let beyond = (step >= self.steps).then(|| match self.loop_start {
            Some(start) => format!("step {} again", start + (step - start) % (self.steps - start)),
            None => "past the end".into(),
        });
        let remarks: Vec<String> = time.map(|time| format!("{} s", seconds(time))).into_iter().chain(beyond).collect();
        let step = step + self.offset;
        if remarks.is_empty() { format!("step {step}") } else { format!("step {step} ({})", remarks.join(", ")) }
    }

    /// A step, with the values that some expressions read there.
    fn scene<'e>(&'e self, moment: &Moment, exprs: impl IntoIterator<Item = &'e Expr>) -> String {
        let assignment = |(name, _): &(std::sync::Arc<str>, _)| {
            let position = self.claim.variables.iter().position(|variable| variable.name == *name)?;
            let read = value(moment.values.get(position)?, self.claim.variables[position].is_boolean);
            let spelled = self.enumerations.map_or(Some(read.clone()), |words| words.spelled(name, read))?;
            Some(format!("{name} = {spelled}"))
        };
        let variables = Expr::variables(exprs, &self.claim.definitions);
        let values: Vec<String> = variables.iter().filter_map(assignment).take(MOST_VALUES).collect();
        let more = if variables.len() > MOST_VALUES { ", …" } else { "" };
        let place = self.place(moment);
        if values.is_empty() { place } else { format!("{place}, where {}{more}", values.join(", ")) }
    }

    /// The first thing that had no value.
    pub fn doubt(&self, outcome: &Outcome) -> Option<String> {
        let (atom, moment) = outcome.doubt.as_ref()?;
        let read = Expr::variables([atom], &self.claim.definitions);
        let (mut call, mut divides, mut computes) = (None, false, false);
        for expr in read.iter().filter_map(|(name, _)| self.claim.definitions.get(name)).chain([atom]) {
            expr.walk(&mut |part| match part.kind() {
                Kind::Call(name) => call = Some(name.clone()),
                Kind::Divide | Kind::Quotient | Kind::Remainder | Kind::Power => divides = true,
                kind => computes |= kind.is_arithmetic(),
            });
        }
        let is_missing = self.claim.variables.iter().zip(&moment.values).any(|(variable, number)| {
            let is_input = !self.claim.definitions.contains_key(&variable.name);
            is_input && !number.is_defined() && read.iter().any(|(name, _)| *name == variable.name)
        });
        let cause = match call {
            Some(name) => format!("`{name}` is a function without a body"),
            None if is_missing || !divides && !computes => "the trace gives none".into(),
            None if divides => "a division by zero, a power that is not whole, or too many digits".into(),
            None => "an earlier value is missing, or a number has too many digits".into(),
        };
        Some(format!("`{}` has no value at {}: {cause}", show(atom), self.scene(moment, [atom])))
    }

    /// What must be read with the verdict.
    pub fn notes(&self, outcome: &Outcome) -> Vec<String> {
        let doubt = self.doubt(outcome).filter(|_| outcome.verdict.is_some());
        let doubt = doubt.map(|doubt| format!("{doubt}; the verdict does not depend on it"));
        let remark = match self.claim.requirement.sentence() {
            Some(sentence) => self.emptiness(sentence, outcome).filter(|_| outcome.verdict == Some(true)),
            None => self.reading(self.claim.requirement.expressions()[0], outcome).map(String::from),
        };
        remark.into_iter().chain(doubt).collect()
    }

    fn emptiness(&self, sentence: &Sentence, outcome: &Outcome) -> Option<String> {
        Some(if !outcome.is_scope_entered {
            "it is never triggered, since no step lies in its scope".into()
        } else if !outcome.is_triggered {
            "it is never triggered".into()
        } else if self.loop_start.is_some() && sentence.scope.is_none() && sentence.timing == Some(Timing::Finally) {
            "an infinite trace has no last step, so nothing is due".into()
        } else {
            let trigger = self.place(outcome.waiting.as_ref()?);
            format!("the trace ends before the response to the trigger at {trigger} is due")
        })
    }

    /// Where a formula is not read as its writer may expect.
    fn reading(&self, formula: &Expr, outcome: &Outcome) -> Option<&'static str> {
        if self.loop_start.is_none() && outcome.violation.as_ref().is_some_and(|one| one.at.step >= self.steps) {
            return Some("the last step repeats for ever; `LAST V` in the place of `G` stops at it");
        }
        (!formula.looks_ahead() && Claim::forbidden(formula).is_none()).then_some(match self.loop_start {
            Some(_) => "it does not look ahead, so it is judged at every step of the loop, once its value repeats",
            None => "it does not look ahead, so it is judged at the last step",
        })
    }
}

pub fn length(Duration { amount, unit, .. }: &Duration) -> String {
    format!("{} {}{}", Number::from(amount.clone()), unit.name(), if amount.is_one() { "" } else { "s" })
}
