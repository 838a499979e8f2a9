//! Judges one requirement on a run.

use std::ops::Range;

use fusee_core::Diagnostic;
use fusee_requirements::{Clock, Expr, Meaning, Sentence, Timing};
use fusee_signals::Table;

use crate::blame::Blame;
use crate::watch::{Moment, PARTS, Part, Watch};
use crate::{Claim, Formulas, Values};

/// Enough steps to spread the cost of a block, and few enough to stay in the cache.
const BLOCK: usize = 1 << 14;

pub struct Monitor {
    formulas: Formulas,
    judge: Judge,
}

struct Judge {
    variables: usize,
    is_sentence: bool,
    is_read_at_start: bool,
    blame: Blame,
    watch: Watch,
    /// The verdict so far, and the step at which it is read.
    verdict: Option<(Option<bool>, Moment)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// There is none if it rests on something that has no value.
    pub verdict: Option<bool>,
    pub violation: Option<Violation>,
    /// The first atom that had no value, whether or not that mattered.
    pub doubt: Option<(Expr, Moment)>,
    pub is_scope_entered: bool,
    pub is_triggered: bool,
    /// The first trigger that still waits for the response when a finite run ends.
    pub waiting: Option<Moment>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    /// The first step of the interval of the scope. Only a sentence has these two.
    pub start: Option<Moment>,
    pub trigger: Option<Moment>,
    pub at: Moment,
    pub ending: Ending,
    /// Whether the fault is that the trigger has waited in vain.
    pub is_waiting: bool,
}

/// What the step of a violation is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The first that does harm.
    Breach,
    /// The last of an interval that ends in debt.
    Interval,
    /// Only that at which the verdict is read.
    Verdict,
}

impl Monitor {
    /// It can judge any table with the same inputs and gaps, and with a loop if this has one.
    pub fn new(claim: &Claim, clock: Clock, table: &Table) -> Result<Self, Diagnostic> {
        let mut parts = vec![Expr::truth(false); PARTS];
        let (sentence, is_finite) = (claim.requirement.sentence(), table.loop_start.is_none());
        let is_read_at_start = match &claim.requirement.meaning {
            Meaning::Sentence(sentence) => sentence_parts(sentence, clock, is_finite, &mut parts)?,
            Meaning::Formula(_) if claim.reads_time() && clock != Clock::Stamps => {
                return Err(Diagnostic::error("units", "a bound with a unit needs a log with a time column"));
            }
            Meaning::Formula(formula) => {
                parts[Part::Verdict as usize] = formula.clone();
                parts[Part::Harm as usize] = Claim::forbidden(formula).unwrap_or(Expr::truth(false));
                formula.looks_ahead()
            }
            Meaning::Invalid(mistake) => return Err(mistake.clone()),
            Meaning::FreeForm => return Err(Diagnostic::error("unsupported", "free-form text has no meaning")),
        };
        let variables = claim.variables.iter().map(|variable| (Expr::variable(&variable.name), variable.is_boolean));
        let exprs: Vec<_> = parts.into_iter().map(|part| (part, true)).chain(variables).collect();
        let judge = Judge {
            variables: claim.variables.len(),
            is_sentence: sentence.is_some(),
            is_read_at_start,
            blame: sentence.map_or(Blame::Latest, |sentence| Blame::of(sentence, clock)),
            watch: Watch::default(),
            verdict: None,
        };
        Ok(Self { formulas: Formulas::compile(&exprs, &claim.definitions, table)?, judge })
    }

    /// If so, it cannot be fed.
    pub fn needs_whole_run(&self) -> bool {
        self.formulas.looks_ahead() || self.judge.is_read_at_start
    }

    /// Takes the next rows of a finite run, at least one.
    pub fn feed(&mut self, table: &Table, rows: Range<usize>) {
        let values = self.formulas.feed(table, rows);
        self.judge.observe(&values, values.steps(), values.steps() - 1..values.steps());
    }

    /// On the rows that were fed.
    pub fn outcome(&self) -> Result<Outcome, Diagnostic> {
        self.judge.outcome(true)
    }

    /// Starts afresh on a whole run.
    pub fn judge(&mut self, table: &Table) -> Result<Outcome, Diagnostic> {
        let is_finite = table.loop_start.is_none();
        (self.judge.watch, self.judge.verdict) = Default::default();
        if is_finite && !self.needs_whole_run() {
            self.formulas.restart();
            (0..table.rows).step_by(BLOCK).for_each(|start| self.feed(table, start..table.rows.min(start + BLOCK)));
        } else if table.rows > 0 {
            let values = self.formulas.evaluate(table)?;
            let end = if is_finite { table.rows } else { values.steps() };
            let read = if self.judge.is_read_at_start { 0..1 } else { end - table.period()..end };
            self.judge.observe(&values, if self.judge.is_sentence { end } else { values.steps() }, read);
        }
        self.judge.outcome(is_finite)
    }
}

impl Judge {
    /// The verdict is the worst value at the steps that are `read`.
    fn observe(&mut self, values: &Values, steps: usize, read: Range<usize>) {
        self.watch.observe(values, steps, self.variables, matches!(self.blame, Blame::StepsBack(_)));
        let verdicts = read.map(|step| (values.holds(Part::Verdict as usize, step), step));
        let worst = verdicts.min_by_key(|(verdict, _)| verdict.map_or(1, |holds| 2 * u8::from(holds)));
        self.verdict = worst.map(|(verdict, step)| (verdict, Moment::of(values, step, self.variables)));
    }

    fn outcome(&self, is_finite: bool) -> Result<Outcome, Diagnostic> {
        let Some((verdict, read)) = &self.verdict else { return Err(Diagnostic::error("trace", "there are no steps")) };
        let latest = |part| self.watch.latest(part);
        let (at, ending) = match (latest(Part::Harm), latest(Part::Inside)) {
            (Some(harm), Some(inside)) if inside.step < harm.step => (inside, Ending::Interval),
            (Some(harm), _) => (harm, Ending::Breach),
            (None, _) => (read, Ending::Verdict),
        };
        let waited = |slack| latest(Part::Waiting).is_some_and(|waiting| waiting.step + slack >= at.step);
        let is_waiting = match self.blame {
            // A deadline between two steps is found to be missed at the second, which may have the response.
            Blame::FirstWaiting => waited(1),
            Blame::FirstWaitingOrLatest => waited(0),
            Blame::Latest | Blame::StepsBack(_) => false,
        };
        let trigger = latest(if is_waiting { Part::Opener } else { Part::Trigger });
        let trigger = trigger.map(|found| match self.blame {
            Blame::StepsBack(steps) if found.step + steps != at.step => Moment::bare(at.step.saturating_sub(steps)),
            _ => found.clone(),
        });
        let violation =
            || Violation { start: latest(Part::Start).cloned(), trigger, at: at.clone(), ending, is_waiting };
        Ok(Outcome {
            verdict: *verdict,
            violation: (*verdict == Some(false)).then(violation),
            doubt: self.watch.doubt.clone(),
            is_scope_entered: latest(Part::Inside).is_some(),
            is_triggered: latest(Part::Trigger).is_some(),
            waiting: latest(Part::Opener).filter(|_| is_finite && is_waiting && waited(0)).cloned(),
        })
    }
}

/// Tells whether the verdict is read at the first step.
fn sentence_parts(sentence: &Sentence, clock: Clock, is_finite: bool, parts: &mut [Expr]) -> Result<bool, Diagnostic> {
    // The same sentence, asking only that what it waits for comes at some time.
    let patient = match sentence.timing {
        Some(Timing::Never) if Claim::is_only(sentence) => Timing::Never,
        _ if Claim::is_only(sentence) => Timing::Always,
        _ => Timing::Eventually,
    };
    let frame = Sentence { timing: Some(patient), ..sentence.clone() }.past(clock)?;
    parts[Part::Opener as usize] = frame.trigger.clone() & (frame.start.clone() | !frame.debt.clone().yesterday());
    parts[Part::Inside as usize] = frame.inside;
    parts[Part::Start as usize] = frame.start;
    parts[Part::Trigger as usize] = frame.trigger;
    parts[Part::Waiting as usize] = frame.debt;
    // A few sentences have only a future reading, and that reports any mistake that the two share.
    let past = sentence.past(clock).ok();
    parts[Part::Harm as usize] = past.as_ref().map_or(Expr::truth(false), |past| past.harm());
    let past = past.filter(|_| is_finite);
    parts[Part::Verdict as usize] = match &past {
        Some(past) => past.formula(),
        None => sentence.future(clock, is_finite)?,
    };
    Ok(past.is_none())
}
