//! Decides properties.
//!
//! They are first put to the circuit in which a step that goes wrong leads on, since that leaves most of the model out
//! of their cones. A run that decides a property and meets no fault is final. Any other answer stands only if no fault
//! can be reached.

use std::cell::OnceCell;

use fusee_circuit::{Atom, Lit, Question, Run, System, plainer, states};
use fusee_core::{Scheduler, Span, Verdict};
use fusee_logic::Ltl;
use fusee_machine::circuit::{Circuit, Condition, Environment, Instant, Manner};
use fusee_machine::model::{Expression, Formula, Refusal};
use fusee_machine::{Execution, lower_with};
use fusee_program::{Expr, Halt};
use fusee_symbolic::{Fate, Options, Outcome, survey};

use crate::encoding::{Encoding, encode, faultless, halting};
use crate::questions::{after_reset, question};
use crate::{Design, Evidence, Finding, Obstacle, dead_ends};

/// For finding out whether a fault can be reached, unless the user sets a timeout. A counter takes for ever.
const FAULT_SECONDS: f64 = 5.0;
/// A loop is repeated this often at most, so that what the property cannot see comes back too.
const MOST_ROUNDS: usize = 4;

pub struct Task<'a> {
    position: usize,
    question: Question,
    /// Whether the property says that the question has a counterexample.
    is_negated: bool,
    needs_one_run: bool,
    atoms: Vec<(&'a Expr, Condition, Span)>,
}

impl Task<'_> {
    /// For a question whose atoms the caller confirms.
    pub fn plain(position: usize, question: Question) -> Self {
        Self { position, needs_one_run: question.needs_one_run(), question, is_negated: false, atoms: Vec::new() }
    }
}

pub struct Faults {
    /// It ends at a fault.
    pub system: System,
    places: Vec<(Span, Lit)>,
    goes_wrong: Lit,
    has_begun: Option<Lit>,
}

impl Faults {
    pub fn of(circuit: &mut Circuit) -> Self {
        let places = circuit.troubles(|_| true).into_iter().map(|(_, span, lit)| (span, lit)).collect();
        let has_begun = circuit.has_begun();
        Self { system: halting(circuit), places, goes_wrong: circuit.goes_wrong(), has_begun }
    }
}

type Engines<'a> = &'a dyn Fn(&System, &[&Question], &mut dyn FnMut(usize, Outcome));

pub struct Verifier<'a> {
    circuit: &'a Circuit<'a>,
    faults: Faults,
    engines: Engines<'a>,
    options: &'a Options,
    scheduler: &'a Scheduler<'a>,
    /// What becomes of an answer that rests on all runs, if they are not all known to be free of faults.
    doubt: OnceCell<Option<Finding>>,
    /// Whether the circuit may lack runs that are free of faults.
    has_gap: bool,
}

/// Gives each formula's position and finding to `answer`, as they come. `quote` gives the text of an atom.
pub fn check(
    design: &Design,
    formulas: &[&Formula],
    quote: &dyn Fn(Span) -> String,
    options: &Options,
    scheduler: &Scheduler,
    answer: &mut dyn FnMut(usize, Result<Finding, Refusal>),
) -> Result<(), Obstacle> {
    let mut atoms: Vec<Expression> = Vec::new();
    let mut number = |atom: &Expression| {
        atoms.push(atom.clone());
        atoms.len() - 1
    };
    let numbered: Vec<Formula<usize>> = formulas.iter().map(|formula| formula.map(&mut number)).collect();
    let Design { library, component, arguments, timing } = *design;
    let (machine, codes) = lower_with(library, component, arguments, timing.unit(), &atoms.iter().collect::<Vec<_>>())?;
    let environment = Environment::new(&machine, timing)?;
    let Encoding { mut circuit, gap } = encode(&environment, &[], Manner::new(scheduler.start()))?;
    let lowered: Vec<&Expr> = codes.iter().map(|code| code.as_ref().unwrap_or(&Expr::Int(0))).collect();
    let (conditions, has_begun) = (circuit.conditions(&lowered, Instant::InState)?, circuit.has_begun());

    let mut tasks = Vec::new();
    for (position, formula) in numbered.iter().enumerate() {
        let mut own = Vec::new();
        let formula = formula.map(&mut |&atom| {
            own.push(codes[atom].as_ref().map(|code| (code, conditions[atom], atoms[atom].span)));
            Atom { lit: conditions[atom].holds, text: quote(atoms[atom].span) }
        });
        let (question, is_negated) = question(formula);
        let (needs_one_run, question) = (question.needs_one_run(), after_reset(question, has_begun));
        match own.into_iter().collect() {
            Ok(atoms) => tasks.push(Task { position, question, is_negated, needs_one_run, atoms }),
            Err(refusal) => answer(position, Err(refusal.clone())),
        }
    }
    let faults = Faults::of(&mut circuit);
    let engines = |system: &System, questions: &[&Question], answer: &mut dyn FnMut(usize, Outcome)| {
        dead_ends::check(system, questions, options, scheduler, answer)
    };
    Verifier::new(&circuit, faults, gap, &engines, options, scheduler).decide(&tasks, &mut |position, finding| {
        answer(position, Ok(Finding { assumes: Some(environment.describe()), ..finding }))
    });
    Ok(())
}

impl<'a> Verifier<'a> {
    pub fn new(
        circuit: &'a Circuit<'a>,
        faults: Faults,
        gap: Option<(String, Span)>,
        engines: Engines<'a>,
        options: &'a Options,
        scheduler: &'a Scheduler<'a>,
    ) -> Self {
        let has_gap = gap.is_some();
        let doubt = gap.map_or_else(OnceCell::new, |(reason, span)| {
            Some(Finding::because(Verdict::Unknown, reason, Some(span))).into()
        });
        Self { circuit, faults, engines, options, scheduler, doubt, has_gap }
    }

    pub fn decide(&self, tasks: &[Task], answer: &mut dyn FnMut(usize, Finding)) {
        let questions: Vec<&Question> = tasks.iter().map(|task| &task.question).collect();
        (self.engines)(self.circuit.system(), &questions, &mut |index, outcome| {
            answer(tasks[index].position, self.conclude(&tasks[index], outcome))
        });
    }

    fn conclude(&self, task: &Task, outcome: Outcome) -> Finding {
        let (system, stats) = (self.circuit.system(), outcome.stats.clone());
        let is_invariant = matches!(task.question, Question::Invariant { .. });
        let finding = self.meaningless(task).unwrap_or_else(|| match (outcome.verdict, &outcome.run) {
            (Verdict::Unknown | Verdict::Error, _) => self.finding(task, system, outcome),
            (Verdict::Fails, Some(run)) if is_invariant && self.execute(run).halt.is_none() => {
                self.finding(task, system, outcome)
            }
            _ => match self.doubt.get_or_init(|| self.find_fault()) {
                None => self.finding(task, system, outcome),
                Some(doubt) => self.despite(doubt, task, outcome),
            },
        });
        Finding { stats, ..finding }
    }

    fn ask(&self, system: &System, question: &Question) -> Outcome {
        let mut found = None;
        (self.engines)(system, &[question], &mut |_, outcome| found = Some(outcome));
        found.expect("each question gets an answer")
    }

    fn execute(&self, run: &Run) -> Execution<'a> {
        self.circuit.machine.execute(self.circuit.stimulus(run), &[])
    }

    /// Only a run that meets no fault can still decide the property.
    fn despite(&self, doubt: &Finding, task: &Task, mut outcome: Outcome) -> Finding {
        let system = faultless(self.circuit.system(), self.faults.goes_wrong);
        if !task.needs_one_run {
            return doubt.clone();
        }
        if outcome.verdict == Verdict::Fails {
            outcome = self.ask(&system, &task.question);
        }
        let note = match outcome.verdict {
            Verdict::Holds if self.has_gap => return doubt.clone(),
            Verdict::Holds if task.is_negated => "no run that stays free of faults is a witness",
            Verdict::Holds => "the property holds on every run that stays free of faults",
            _ => return self.finding(task, &system, outcome),
        };
        Finding { notes: vec![note.into()], ..doubt.clone() }
    }

    fn find_fault(&self) -> Option<Finding> {
        let (mut system, places) = (self.faults.system.clone(), &self.faults.places);
        let (budget, tastes) = (self.scheduler.start().by_default(FAULT_SECONDS), self.circuit.tastes());
        let options = Options { engine: None, ..self.options.clone() };
        let any = system.aig.any(places.iter().map(|&(_, lit)| lit));
        let found = survey(&system, &[any], &tastes, &options, budget);
        match found.fates[0] {
            Fate::Unreachable => None,
            Fate::Met { run, .. } => Some(Finding::of_fault(&self.execute(&found.runs[run]))),
            Fate::Unknown(why) => {
                // A short look at each place tells which one is in doubt.
                let lits: Vec<Lit> = places.iter().map(|&(_, lit)| lit).collect();
                let brief = |&lit: &Lit| {
                    survey(&system, &[lit], &tastes, &options, self.scheduler.start().for_now(0.05)).fates[0]
                };
                let doubtful = lits.iter().position(|lit| brief(lit) != Fate::Unreachable).unwrap_or(0);
                let reason = format!("an overflow or another fault here is neither found nor ruled out ({why})");
                Some(Finding::because(Verdict::Unknown, reason, Some(places[doubtful].0)))
            }
        }
    }

    /// The answer, if an atom has no value in a state that can be reached.
    fn meaningless(&self, task: &Task) -> Option<Finding> {
        let &(.., span) = task.atoms.iter().find(|(_, condition, _)| condition.is_meaningless != Lit::FALSE)?;
        let mut system = faultless(self.circuit.system(), self.faults.goes_wrong);
        let any = system.aig.any(task.atoms.iter().map(|(_, condition, _)| condition.is_meaningless));
        let holds = Ltl::Atom(Atom {
            lit: !system.aig.and(any, self.faults.has_begun.unwrap_or(Lit::TRUE)),
            text: String::new(),
        });
        let outcome = self.ask(&system, &Question::Invariant { holds, on_steps: false });
        let Some(run) = outcome.run else {
            return outcome.reason.map(|reason| Finding::because(outcome.verdict, reason, None));
        };
        let execution = self.execute(&run);
        let last = execution.states().len() - 1;
        let (reason, span) = match execution.read(task.atoms.iter().map(|&(code, ..)| (last, code))) {
            Err(Halt::Fault(fault)) => (execution.machine.describe(&fault), fault.span),
            _ => ("this condition has no one value".into(), span),
        };
        Some(Finding {
            evidence: Some(Evidence::of(&execution)),
            ..Finding::because(Verdict::Error, reason, Some(span))
        })
    }

    fn finding(&self, task: &Task, system: &System, outcome: Outcome) -> Finding {
        let Outcome { verdict, reason, mut notes, run, engine, .. } = outcome;
        let verdict = match (verdict, task.is_negated) {
            (Verdict::Holds, true) => Verdict::Fails,
            (Verdict::Fails, true) => Verdict::Holds,
            (verdict, _) => verdict,
        };
        notes.retain(|_| verdict == Verdict::Holds);
        let evidence = run.map(|run| {
            let execution = self.confirmed(task, &self.plain(task, system, run));
            let mut evidence = Evidence::of(&execution);
            if let (Question::Invariant { .. }, Some(last)) = (&task.question, execution.states().last()) {
                let readings = execution.machine.readings(task.atoms.iter().map(|&(code, ..)| code), last);
                evidence.trace.ending.extend((!readings.is_empty()).then(|| format!("now {readings}")));
            }
            if let Some(start) = execution.stimulus.loop_start {
                evidence.trace.ending.push("loops: the marked cycles repeat for ever".into());
                if !execution.machine.durations.is_empty()
                    && execution.stimulus.cycles[start..].iter().all(|cycle| cycle.ticks == 0)
                {
                    notes.push("no time passes in this loop; a period with a least time rules that out".into());
                }
            }
            evidence
        });
        Finding { reason, notes, engine, evidence, ..Finding::new(verdict) }
    }

    /// The same run as far as the question can tell, with as few inputs as can be.
    fn plain(&self, task: &Task, system: &System, run: Run) -> Run {
        let (mut system, last) = (system.clone(), run.steps.len());
        let mut duties = vec![vec![!self.faults.goes_wrong]; last];
        duties.push(Vec::new());
        if let Question::Invariant { holds, on_steps } = &task.question {
            duties[last - usize::from(*on_steps)]
                .push(!system.condition(&holds.map(&mut |atom| atom.lit)).expect("it has no temporal operator"));
        } else {
            for (row, (state, duties)) in states(&system, &run).iter().zip(&mut duties).enumerate() {
                let mut player = fusee_circuit::Player::new(&system, state);
                player.apply(run.steps.get(row).map_or(&[], Vec::as_slice));
                let is_end = row == last || Some(row) == run.loop_start;
                let latches = system.latches.iter().filter(|_| is_end).map(|latch| latch.now);
                let kept = task
                    .question
                    .lits(|atom| atom.lit)
                    .into_iter()
                    .filter(|_| row < last || !task.atoms.is_empty())
                    .chain(latches);
                duties.extend(kept.map(|lit| lit.negated_if(!player.value(lit))));
            }
        }
        plainer(&system, run, &duties, &self.circuit.tastes())
    }

    /// Has the interpreter play a run, and panics unless it sees the atoms that the circuit does.
    fn confirmed(&self, task: &Task, run: &Run) -> Execution<'a> {
        let rounds = |count: usize| {
            let round = &run.steps[run.loop_start.unwrap_or(run.steps.len())..];
            let steps = run.steps.iter().chain((1..count).flat_map(|_| round)).cloned().collect();
            let longer =
                Run { steps, loop_start: run.loop_start.map(|start| start + (count - 1) * round.len()), ..run.clone() };
            (self.execute(&longer), longer)
        };
        let closed =
            run.loop_start.and_then(|_| (1..=MOST_ROUNDS).map(rounds).find(|(execution, _)| execution.closes()));
        let (execution, run) = closed.unwrap_or_else(|| rounds(1));
        assert!(execution.halt.is_none(), "a trace does not replay");
        let (mut player, mut expected) = (fusee_circuit::Player::new(self.circuit.system(), &run.initial), Vec::new());
        for row in 0..=run.steps.len() {
            player.apply(run.steps.get(row).map_or(&[], Vec::as_slice));
            if row > 0 || self.faults.has_begun.is_none() {
                expected.extend(task.atoms.iter().map(|(_, condition, _)| player.value(condition.holds)));
            }
            player.advance();
        }
        let each = (0..execution.states().len()).flat_map(|row| task.atoms.iter().map(move |&(code, ..)| (row, code)));
        assert!(execution.read(each) == Ok(expected), "a trace does not show what it should");
        execution
    }
}
