//! The tasks on a network of timed automata, whatever language it came from.

use fusee_core::{Answer, Diagnostic, Event, Rational, Stats, Summary, Trace, Value, Verdict};
use fusee_program::{Expr, Fault, Shape, Storage};
use fusee_timed::{
    Claim, Divergence, End, Evidence, Network, Obstacle, Predicate, Question, Replay, Run, Simulator, Urgency,
};
use fusee_zones::{Options, Outcome};

use crate::call::{Call, repeat};
use crate::properties::{self, Posed};
use crate::trace_file::Subject;
use crate::{Instruction, TraceFormat};

const ENGINE: &str = "zones";
/// About what one row of a simulation takes in memory, beyond its variables and for each of its clocks.
const ROW_BYTES: usize = 600;
const CLOCK_BYTES: usize = 100;

pub struct Timed<'a> {
    pub call: &'a Call<'a>,
    pub subject: &'a Subject,
    pub network: &'a Network,
    /// Writes a run in one of UPPAAL's formats.
    pub write_native: fn(&Network, &Run, Option<TraceFormat>) -> Result<String, String>,
}

pub fn refusal(obstacle: Obstacle) -> Diagnostic {
    Diagnostic::error("unsupported", obstacle.reason).at(obstacle.span)
}

pub fn row_bytes(network: &Network) -> usize {
    ROW_BYTES + size_of_val(network.program.memory.state()) + CLOCK_BYTES * network.clocks.len()
}

impl Timed<'_> {
    pub fn options(&self) -> Options {
        Options { seed: self.call.request.seed, ..self.call.request.search.clone() }
    }

    /// Answers each question. The caller has checked for obstacles.
    pub fn check(&self, posed: &[&Posed<Question>]) {
        let options = self.options();
        let engine = |questions: &[&Question], answer: &mut dyn FnMut(usize, Outcome)| {
            fusee_zones::check(self.network, questions, &options, self.call.scheduler, answer);
        };
        properties::decide(self.call, posed, &engine, &|posed, outcome| self.conclude(&posed.answer, outcome));
    }

    pub fn conclude(&self, blank: &Answer, outcome: Outcome) {
        let Outcome { verdict, reason, value, readings, notes, evidence, stats } = outcome;
        let engine = blank.engine.clone().or(Some(ENGINE.into()));
        let mut answer = Answer { verdict, reason, value, readings, notes, stats, engine, ..blank.clone() };
        if let Some(Evidence { run, trace, fault }) = evidence {
            self.save(answer.index, Some(&answer.property), &run, &trace);
            answer.trace = Some(trace);
            answer = fault.iter().fold(answer, |answer, fault| self.with_fault(answer, fault));
        }
        self.call.answer(answer);
    }

    fn with_fault(&self, answer: Answer, fault: &Fault) -> Answer {
        let message = self.network.program.describe(fault.kind);
        let located = self.call.sources.locate(Diagnostic::error("fault", &message).at(fault.span));
        Answer { fault: Some(located), reason: answer.reason.or(Some(message)), ..answer }
    }

    fn save(&self, index: usize, property: Option<&str>, run: &Run, trace: &Trace) {
        self.subject.save(self.call, index, property, trace, || {
            (self.write_native)(self.network, run, self.call.request.trace_files)
        });
    }

    /// Fails if exact semantics cannot run the network.
    pub fn require_runnable(&self) -> Result<(), Diagnostic> {
        fusee_timed::obstacle(self.network).map_or(Ok(()), |obstacle| Err(refusal(obstacle)))
    }

    pub fn count_states(&self) -> Option<String> {
        self.call.count_states(|budget| Ok(fusee_zones::count_states(self.network, budget)?.to_string()))
    }

    pub fn simulate(&self, script: &[Instruction]) -> Result<(), Diagnostic> {
        let refused = |reason| Diagnostic::error("simulation", reason);
        let delay = |value: &Value| -> Result<Rational, Diagnostic> {
            value.to_rational().ok_or_else(|| refused(format!("{value} is not a delay")).hint("write 2, or 3/2"))
        };
        let mut simulator = Simulator::start(self.network, self.call.request.seed).map_err(refused)?;
        let budget = self.call.scheduler.start();
        let row_bytes = row_bytes(self.network);
        let (mut stats, mut stopped) = (Stats::default(), None);
        for instruction in script {
            match instruction {
                Instruction::Take { choice, delay: wanted } => {
                    simulator.choose(*choice, wanted.as_ref().map(delay).transpose()?).map_err(refused)?;
                }
                Instruction::Wait(wanted) => simulator.wait(delay(wanted)?).map_err(refused)?,
                Instruction::Random(steps) => {
                    let step = || simulator.step_at_random().map_err(refused);
                    stopped = repeat(*steps, row_bytes, budget, &mut stats, step)?;
                }
                Instruction::Set(_) | Instruction::Start(_) => {
                    return Err(refused("the variables of timed automata cannot be set".into()));
                }
            }
        }
        let next = simulator.choices();
        let Evidence { run, trace, fault } = simulator.finish();
        self.save(0, None, &run, &trace);
        (self.call.emit)(Event::Run { trace, next, offers: Vec::new() });
        stats.seconds = budget.seconds();
        let answer = |verdict| Answer { stats, ..Answer::new(1, "simulation", verdict) };
        match (fault, stopped) {
            (Some(fault), _) => self.call.answer(self.with_fault(answer(Verdict::Error), &fault)),
            (None, Some(stop)) => self.call.answer(answer(Verdict::Unknown).because(stop.to_string())),
            (None, None) => {}
        }
        Ok(())
    }

    /// Answers whether `follow` can take a fresh replay through a whole saved trace.
    pub fn replay(&self, name: String, follow: impl FnOnce(&mut Replay) -> Result<(), Divergence>) {
        let budget = self.call.scheduler.start();
        let mut answer = Answer::new(1, name, Verdict::Holds);
        match Replay::start(self.network) {
            Err(reason) => answer.reason = Some(reason),
            Ok(mut replay) => {
                let explained = follow(&mut replay).map_err(|divergence| format!("diverges {divergence}"));
                let explained = explained.and_then(|()| self.explain(replay.run()));
                answer.reason = explained.as_ref().err().cloned();
                let trace = explained.unwrap_or_else(|_| replay.trace());
                self.save(0, None, replay.run(), &trace);
                answer.stats.transitions = trace.steps() as u64;
                answer.trace = Some(trace);
            }
        }
        answer.stats.seconds = budget.seconds();
        self.call.answer(Answer {
            verdict: if answer.reason.is_some() { Verdict::Fails } else { Verdict::Holds },
            ..answer
        });
    }

    /// The trace of a replayed run. Its loop and its ending are worked out afresh, not taken from the file.
    fn explain(&self, run: &Run) -> Result<Trace, String> {
        let anywhere = Predicate::Any(vec![Predicate::Deadlock(true), Predicate::TRUE]);
        let claim = match self.subject.saved.as_ref().and_then(|saved| saved.loop_start) {
            None => Claim::Reaches(&anywhere),
            Some(first) => {
                let end = End::Repeats { first, period: run.len().saturating_sub(first) };
                Claim::Stays { premise: None, within: &Predicate::TRUE, end }
            }
        };
        let evidence = fusee_timed::confirm(self.network, run, &claim);
        evidence.map(|evidence| evidence.trace).map_err(|mismatch| mismatch.to_string())
    }
}

pub fn summary(network: &Network) -> Summary {
    let (mut variables, mut channels) = (0, 0);
    for variable in network.program.variables().filter(|variable| variable.storage != Storage::Scratch) {
        variable.shape.leaves(0, &mut |_, leaf| match leaf {
            Shape::Channel { .. } => channels += 1,
            Shape::Clock { .. } => {}
            _ => variables += usize::from(variable.storage != Storage::Constant),
        });
    }
    let counts = [
        ("processes", network.processes.len()),
        ("locations", network.locations().count()),
        ("edges", network.edges().count()),
        ("clocks", network.clocks.len()),
        ("variables", variables),
        ("channels", channels),
    ];
    Summary {
        counts: counts.map(|(kind, count)| (kind.into(), count)).into(),
        processes: network.processes.iter().map(|process| process.name.clone()).collect(),
        features: features(network),
        ..Summary::default()
    }
}

fn features(network: &Network) -> Vec<String> {
    let syncs = || network.edges().filter_map(|edge| edge.sync.as_ref());
    let has_location = |urgency| network.locations().any(|location| location.urgency == urgency);
    let has_leaf = |wanted: Shape| network.program.variables().any(|v| v.shape.has(&|leaf| *leaf == wanted));
    let evaluates = |test: fn(&Expr) -> bool| {
        let mut found = false;
        network.program.walk(network.expressions(), &mut |expr| found |= test(expr));
        found
    };
    let is_diagonal =
        |expr: &Expr| matches!(expr, Expr::ClockTest(test) if test.left.is_some() && test.right.is_some());
    let features = [
        ("urgent locations", has_location(Urgency::Urgent)),
        ("committed locations", has_location(Urgency::Committed)),
        ("urgent channels", syncs().any(|sync| sync.urgent)),
        ("broadcast channels", syncs().any(|sync| sync.broadcast)),
        ("priorities", network.has_priorities()),
        ("select", network.edges().any(|edge| !edge.selects.is_empty())),
        ("functions", evaluates(|expr| matches!(expr, Expr::Call(..)))),
        ("diagonal constraints", evaluates(is_diagonal)),
        ("stopwatches", evaluates(|expr| matches!(expr, Expr::SetRate(..)))),
        ("branchpoints", network.edges().any(|edge| edge.drawn.len() > 1)),
        ("exit rates", network.locations().any(|location| location.exit_rate.is_some())),
        ("hybrid clocks", has_leaf(Shape::Clock { hybrid: true })),
        ("doubles", evaluates(|expr| matches!(expr, Expr::LoadReal(_) | Expr::StoreReal(_)))),
    ];
    features.into_iter().filter(|&(_, used)| used).map(|(name, _)| name.into()).collect()
}
