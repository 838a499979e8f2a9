//! Seeded random statecharts, answered through the public library and by brute force on the interpreter.
//!
//! `FUSEE_SEEDS=from..to` chooses other seeds.

mod draw;
mod export;
mod graph;
#[path = "../common/seeds.rs"]
mod seeds;

use std::ops::Range;
use std::path::Path;

use fusee::{
    Answer, Bundle, Cancel, CircuitOptions, Engine, Event, GoalStatus, Limits, Request, Severity, Task, TraceFormat,
    Verdict,
};
use fusee_core::{Diagnostics, Sources};
use fusee_machine::Machine;
use fusee_machine::model::Body;
use fusee_program::Interval;

use crate::draw::{Draw, INTERFACES};
use crate::graph::Graph;

const QUICK_SEEDS: Range<u64> = 0..40;
const PATIENCE: f64 = 10.0;
const MODEL: &str = "Model.gcd";

struct Trial<'a> {
    seed: u64,
    text: &'a str,
    files: Bundle,
    period: Option<String>,
    machine: &'a Machine<'a>,
}

/// A cell, and the value that it has if something is so.
type Sign = (i32, i32);

fn answers(events: &[Event]) -> Vec<&Answer> {
    let mut answers: Vec<&Answer> = events
        .iter()
        .filter_map(|event| if let Event::Answer(answer) = event { Some(&**answer) } else { None })
        .collect();
    answers.sort_by_key(|answer| answer.index);
    answers
}

impl Trial<'_> {
    fn ask(&self, task: Task, circuits: CircuitOptions) -> Vec<Event> {
        let (period, trace_files) = (self.period.clone(), Some(TraceFormat::Get));
        let limits = Limits { timeout: Some(PATIENCE), ..Limits::default() };
        let request = Request { limits, period, circuits, trace_files, seed: self.seed, ..Request::new(MODEL, task) };
        let events = fusee::collect(&request, &self.files, &Cancel::default());
        let error =
            events.iter().find(|event| matches!(event, Event::Diagnostic(found) if found.severity == Severity::Error));
        self.expect("errors", error, None);
        events
    }

    #[track_caller]
    fn expect<T: PartialEq + std::fmt::Debug>(&self, what: &str, found: T, expected: T) {
        assert_eq!(found, expected, "{what} of seed {} with period {:?}\n{}", self.seed, self.period, self.text);
    }

    fn replayed(&self, scenario: &str) -> Verdict {
        let request = Request::new(MODEL, Task::Replay { trace: "Saved.get".into() });
        answers(&fusee::collect(&request, &self.files.clone().with("Saved.get", scenario), &Cancel::default()))[0]
            .verdict
    }

    /// The states with their names, and the transitions that do not leave entry nodes. Both are in text order.
    fn elements(&self) -> (Vec<(String, Sign)>, Vec<Sign>) {
        let (mut states, mut transitions) = (Vec::new(), Vec::new());
        for layout in &self.machine.instances {
            let Body::Statechart(chart) = &self.machine.library.components[layout.component].body else { continue };
            for (id, node) in chart.nodes.iter().enumerate().filter(|(_, node)| node.kind.is_state()) {
                let cells = &layout.regions[node.region];
                let number = cells.states.iter().position(|&state| state == id).unwrap() as i32 + 1;
                states.push((layout.name(&node.name.text), (cells.active, number)));
            }
            let watchers = chart.variables.iter().zip(&layout.variables).filter(|(variable, _)| variable.is_resettable);
            transitions.extend(watchers.map(|(_, &cell)| (cell, 1)));
        }
        (states, transitions)
    }

    fn check(&self, graph: &Graph) {
        let (mut properties, mut expected) = (Vec::new(), Vec::new());
        let otherwise = |verdict| if graph.has_fault { Verdict::Error } else { verdict };
        for (name, (cell, value)) in self.elements().0.into_iter().rev().step_by(2) {
            let is_in: Vec<bool> = graph.states.iter().map(|state| state[cell as usize] == value).collect();
            let is_avoided =
                graph.can_stay(is_in.iter().map(|is_in| !is_in).collect())[..graph.initial].contains(&true);
            let is_lost = graph.can_reach(is_in.clone()).contains(&false);
            properties.extend([
                format!("might eventually {name}"),
                format!("must eventually {name}"),
                format!("might always not {name}"),
                format!("AG EF {name}"),
            ]);
            expected.push(if is_in.contains(&true) { Verdict::Holds } else { otherwise(Verdict::Fails) });
            expected.extend(if is_avoided {
                [Verdict::Fails, Verdict::Holds]
            } else {
                [Verdict::Holds, Verdict::Fails].map(otherwise)
            });
            expected.push(otherwise(if is_lost { Verdict::Fails } else { Verdict::Holds }));
        }
        self.export(&properties, &expected);
        let circuits = CircuitOptions { keeps_circuit: self.seed % 3 == 1, ..CircuitOptions::default() };
        let events = self.ask(
            Task::Check { property_files: Vec::new(), properties: properties.clone(), only: Vec::new() },
            circuits,
        );
        let answers = answers(&events);
        for ((answer, property), expected) in answers.iter().zip(&properties).zip(expected) {
            self.expect(
                &format!("{property} ({:?})", answer.reason),
                (answer.verdict, answer.fault.is_some()),
                (expected, expected == Verdict::Error),
            );
        }
        for pair in answers.chunks(4).map(|four| [four[1], four[2]]).filter(|[must, _]| must.verdict == Verdict::Fails)
        {
            self.expect(
                "the loops",
                pair.map(|answer| answer.trace.as_ref().is_some_and(|trace| trace.loop_start.is_some())),
                [true; 2],
            );
        }
        self.expect("the number of answers", answers.len(), properties.len());
        for event in &events {
            if let Event::TraceFile { index, contents } = event
                && answers[index - 1].verdict != Verdict::Error
            {
                self.expect(contents, self.replayed(contents), Verdict::Holds);
            }
        }
    }

    fn count(&self, graph: &Graph) {
        let events = self.ask(Task::Info { count_states: true, property_files: Vec::new() }, CircuitOptions::default());
        let count = events
            .into_iter()
            .find_map(|event| if let Event::Summary(summary) = event { summary.reachable_states } else { None });
        self.expect("the states", count, Some(graph.states.len().to_string()));
    }

    fn lint(&self, graph: &Graph) {
        let events = self.ask(Task::Lint { params: Vec::new(), checks: Vec::new() }, CircuitOptions::default());
        let found: Vec<bool> = answers(&events).iter().map(|answer| answer.verdict != Verdict::Holds).collect();
        let (states, transitions) = self.elements();
        let lacks_state = states.iter().any(|(_, sign)| !is_seen(graph, *sign));
        let expected = [lacks_state, transitions.iter().any(|&sign| !is_seen(graph, sign)), graph.has_fault];
        self.expect("the slips", [found[0], found[1], found[3] || found[4]], expected);
    }

    fn cover(&self, graph: &Graph) {
        let criteria = ["state", "transition", "transition-pair", "interaction", "all-use", "interaction-all-use"]
            .map(String::from)
            .into();
        let task =
            Task::GenerateTests { language: None, traces: Vec::new(), criteria, destination: Default::default() };
        let engine = self.seed.is_multiple_of(2).then_some(Engine::Ic3);
        let (states, transitions) = self.elements();
        let expected: Vec<bool> =
            states.into_iter().map(|(_, sign)| sign).chain(transitions).map(|sign| is_seen(graph, sign)).collect();
        let mut covered = Vec::new();
        for event in self.ask(task, CircuitOptions { engine, ..CircuitOptions::default() }) {
            match event {
                Event::Suite(suite) => covered
                    .extend(suite.goals.iter().take(expected.len()).map(|goal| goal.status != GoalStatus::Unreachable)),
                Event::Files(files) => {
                    for file in files.iter().filter(|file| file.path.extension().is_some_and(|ending| ending == "get"))
                    {
                        self.expect(&file.contents, self.replayed(&file.contents), Verdict::Holds);
                    }
                }
                _ => {}
            }
        }
        self.expect("the covered goals", covered, expected);
    }
}

fn is_seen(graph: &Graph, (cell, value): Sign) -> bool {
    graph.states.iter().any(|state| state[cell as usize] == value)
}

/// Tells whether the model was small enough to compare.
fn compare(seed: u64) -> bool {
    let mut draw = Draw::new(seed);
    let (text, period) = (draw.model(), draw.period());
    let files = Bundle::default().with("Interfaces.gcd", INTERFACES).with(MODEL, &*text);
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let model = fusee_gamma::open(&files, &mut sources, Path::new(MODEL), &[], &mut diagnostics);
    let model = model.unwrap_or_else(|| {
        panic!(
            "{text}\n{:?}",
            diagnostics.into_sorted().into_iter().find(|one| one.is_error()).map(|one| sources.locate(one))
        )
    });
    let machine = fusee_machine::lower(&model.library, model.top.unwrap(), &[])
        .unwrap_or_else(|refusal| panic!("{text}\n{refusal:?}"));
    let (least, most) = period.unwrap_or((0, machine.durations.last().copied().unwrap_or(0)));
    let Some(graph) = Graph::of(&machine, Interval::new(least, most), false) else { return false };
    let trial =
        Trial { seed, text: &text, files, period: period.map(|_| format!("{least}..{most}ms")), machine: &machine };
    trial.check(&graph);
    trial.count(&graph);
    trial.lint(&graph);
    trial.cover(&Graph::of(&machine, Interval::new(least, most), true).unwrap());
    true
}

#[test]
fn random_statecharts_get_the_answers_of_brute_force() {
    let seeds = seeds::seeds(QUICK_SEEDS);
    let compared = seeds.clone().filter(|&seed| compare(seed)).count();
    assert!(2 * compared > seeds.count(), "only {compared} models were small enough");
}
