//! Runs with endless transitions in bounded time.
//!
//! From some point on, such a run takes only the edges that the static argument leaves suspect, and needs less than a
//! unit of time in all. In a copy of the network a suspect edge may start a timer, and any other edge stops it. The
//! search is for an endless run on which the timer keeps running and stays below 1.

use fusee_core::{Span, Verdict};
use fusee_program::{ClockTest, Expr, Interval, Shape, Storage};
use fusee_timed::{Claim, Clock, End, Evidence, Network, Predicate, Question, Replay, Run, Select};
use fusee_zones::Outcome;

use crate::notes::{Note, either, prepend};
use crate::statics::zeno_suspects;
use crate::{Linter, Report, Slip, does_not_replay, edge_name};

pub const ZENO: &str = "zeno";

/// Gives the copy, and the question that fails if it has a Zeno run.
fn with_timer(network: &Network, suspects: &[Vec<usize>]) -> (Network, Question) {
    let mut copy = network.clone();
    let running = Note::new(&mut copy, 1);
    let timer = copy.program.declare("#timer".into(), Shape::Clock { hybrid: false }, Storage::Constant);
    copy.clocks.push(Clock { name: "#timer".into(), address: timer, initial: 0 });
    let reset = Expr::SetClock(Box::new([Expr::Address(timer), Expr::Int(0)]), Span::default());
    let start = Expr::Sequence(vec![running.set(Expr::Int(1)), reset]);
    for (process, suspects) in copy.processes.iter_mut().zip(suspects) {
        for (index, edge) in process.edges.iter_mut().enumerate() {
            if !suspects.contains(&index) {
                prepend(running.set(Expr::Int(0)), &mut edge.update);
            } else if !edge.receives() {
                let cell = copy.program.declare("#starts".into(), Shape::Bool, Storage::Scratch);
                edge.selects.push(Select { name: "#starts".into(), cell, range: Interval::BOOL, stage: 0 });
                let starts = Expr::all([Expr::load(cell), running.is(0)]);
                prepend(either(starts, start.clone(), Expr::NOTHING), &mut edge.update);
            }
        }
    }
    let (left, bound, span) = (Some(Expr::Address(timer)), Expr::Int(1), Span::default());
    let is_early = Predicate::Clock(ClockTest { left, right: None, bound, strict: true, span });
    let ends = Predicate::Any(vec![Predicate::Data(running.is(0)), is_early.negated(), Predicate::Deadlock(true)]);
    (copy, Question::LeadsTo(Predicate::Data(running.is(1)), ends))
}

impl Linter<'_> {
    /// `obstacle` says why exact semantics cannot run the network, if they cannot.
    pub fn zeno(&self, obstacle: Option<&str>) -> Report {
        let suspects = zeno_suspects(self.network, |edge| (self.allows)(ZENO, edge.span));
        if self.network.refusals.is_empty() && suspects.iter().all(Vec::is_empty) {
            return Report::of(Vec::new());
        }
        if let Some(reason) = obstacle.map(String::from).or_else(|| Replay::start(self.network).err()) {
            return Report::unknown(reason);
        }
        let (copy, question) = with_timer(self.network, &suspects);
        let outcome = fusee_zones::decide(&copy, &question, self.options, self.budget);
        match (outcome.verdict, &outcome.evidence) {
            (Verdict::Fails, Some(evidence)) => match self.lasso(evidence) {
                Ok((slip, evidence)) => {
                    Report { outcome: Outcome { evidence: Some(evidence), ..outcome }, slips: vec![slip] }
                }
                Err(why) => does_not_replay(why),
            },
            (Verdict::Error, Some(_)) => Report::unknown("a run meets an error"),
            // The engine's notes are about the question, which is not the user's.
            _ => Outcome { notes: Vec::new(), ..outcome }.into(),
        }
    }

    /// Follows a lasso of the copy on the network itself.
    fn lasso(&self, Evidence { run, trace, .. }: &Evidence) -> Result<(Slip, Evidence), String> {
        let processes = &self.network.processes;
        let mut run: Run = run.clone();
        for step in run.iter_mut().flat_map(|step| &mut step.transition).flat_map(|taken| &mut taken.moves) {
            step.selected.truncate(processes[step.process].edges[step.edge].selects.len());
        }
        // The trace leaves out some of the rows that only time leads to, so the loop is found by its transitions.
        let loop_start = trace.loop_start.ok_or("it has no loop")?;
        let before = trace.actions[..=loop_start].iter().flatten().count();
        let mut rows = (0..run.len()).filter(|&row| run[row].transition.is_some()).skip(before);
        let first = rows.next().ok_or("its loop has no transition")?;
        let (opening, length) = (run[first].transition.iter().flat_map(|taken| &taken.moves).next(), rows.count() + 1);
        let opening = opening.ok_or("a transition has no edge")?;
        let (process, edge) = (&processes[opening.process], &processes[opening.process].edges[opening.edge]);
        let steps = if length == 1 { "one step".into() } else { format!("{length} steps") };
        let name = edge_name(process, edge);
        let message =
            format!("{name} of {} can be taken endlessly in bounded time, in a loop of {steps}", process.name);

        let mut mismatch = String::new();
        let earliest = run[..first].iter().rposition(|step| step.transition.is_some()).map_or(0, |row| row + 1);
        for first in earliest..=first {
            let end = End::Repeats { first, period: run.len() - first };
            match fusee_timed::confirm(
                self.network,
                &run,
                &Claim::Stays { premise: None, within: &Predicate::TRUE, end },
            ) {
                Ok(evidence) => return Ok((Slip { message, span: edge.span }, evidence)),
                Err(why) => mismatch = why.to_string(),
            }
        }
        Err(mismatch)
    }
}
