//! Seeded random SMV models, answered through the public library and by brute force on their syntax trees.
//!
//! `FUSEE_SEEDS=from..to` chooses other seeds.

mod branching;
mod draw;
mod graph;
#[path = "../common/seeds.rs"]
mod seeds;
mod space;
mod tableau;
mod text;
mod tree;

use std::ops::Range;

use fusee::{
    Answer, Bundle, Cancel, CircuitOptions, Engine, Event, Limits, Quantity, Request, Severity, Task, TraceFormat,
    Verdict,
};

use crate::branching::Branching;
use crate::space::Space;
use crate::tableau::Tableau;
use crate::tree::{Model, Property};

const QUICK_SEEDS: Range<u64> = 0..100;
const MODEL: &str = "model.smv";
/// The seconds for an engine that must decide, and for one that may not be able to.
const PATIENCE: f64 = 10.0;
const GLANCE: f64 = 0.01;
const MEMORY: u64 = 500 << 20;
const MOST_MISMATCHES: usize = 10;

struct Trial<'a> {
    seed: u64,
    model: &'a Model,
    files: Bundle,
    /// A verdict or a value for each property.
    expected: Vec<String>,
    mismatches: Vec<String>,
}

fn expected(space: &Space) -> Vec<String> {
    let branching = Branching::of(space);
    let verdict = |holds| if holds { "Holds" } else { "Fails" }.to_owned();
    let answer = |property: &Property| match property {
        Property::Ctl(formula) => verdict(branching.holds(formula)),
        Property::Compute { longest, from, to } => branching.distance(*longest, from, to),
        Property::Ltl(formula) => verdict(Tableau::of(formula).holds_in(space)),
        Property::Invariant(condition) => verdict(space.keeps(condition)),
    };
    space.model.properties.iter().map(answer).collect()
}

fn said(answer: &Answer) -> String {
    match (&answer.value, &answer.reason) {
        (Some(Quantity::One(value)), _) => value.to_string(),
        (_, Some(reason)) => format!("{:?}: {reason}", answer.verdict),
        _ => format!("{:?}", answer.verdict),
    }
}

fn answers(events: &[Event]) -> impl Iterator<Item = &Answer> {
    events.iter().filter_map(|event| if let Event::Answer(answer) = event { Some(&**answer) } else { None })
}

impl Trial<'_> {
    fn ask(&mut self, request: Request) -> Vec<Event> {
        let events = fusee::collect(&Request { seed: self.seed, ..request }, &self.files, &Cancel::default());
        for event in &events {
            if let Event::Diagnostic(error) = event
                && error.severity == Severity::Error
            {
                self.mismatches.push(format!("line {:?}: {}", error.line, error.message));
            }
        }
        events
    }

    fn must_decide(&self, engine: Option<Engine>, index: usize) -> bool {
        let is_linear = matches!(self.model.properties[index - 1], Property::Ltl(_) | Property::Invariant(_));
        match engine {
            None | Some(Engine::Bdd) => true,
            Some(Engine::Ic3) => is_linear,
            Some(Engine::Bmc) => is_linear && self.expected[index - 1] == "Fails",
            Some(Engine::Induction) => false,
        }
    }

    /// Asks for the properties that the engine must decide, or for the others.
    fn compare(
        &mut self,
        circuits: CircuitOptions,
        threads: usize,
        required: bool,
        format: Option<TraceFormat>,
    ) -> Vec<Event> {
        let mut only: Vec<usize> = (1..=self.expected.len()).collect();
        only.retain(|&index| self.must_decide(circuits.engine, index) == required);
        if only.is_empty() {
            return Vec::new();
        }
        let way = format!("{circuits:?}, {threads} threads");
        let limits = Limits {
            timeout: Some(if required { PATIENCE } else { GLANCE }),
            threads: Some(threads),
            memory: Some(MEMORY),
        };
        let task = Task::Check { property_files: Vec::new(), properties: Vec::new(), only: only.clone() };
        let events = self.ask(Request { limits, circuits, trace_files: format, ..Request::new(MODEL, task) });
        for index in only {
            let (property, expected) = (&self.model.properties[index - 1], &self.expected[index - 1]);
            let problem = match answers(&events).filter(|answer| answer.index == index).collect::<Vec<_>>()[..] {
                [answer] if answer.verdict == Verdict::Unknown && !required => continue,
                [answer] if said(answer) != *expected => format!("{} by {:?}", said(answer), answer.engine),
                [answer]
                    if answer.verdict == Verdict::Fails
                        && answer.trace.is_none()
                        && !matches!(property, Property::Ctl(_)) =>
                {
                    "no trace".into()
                }
                [_] => continue,
                _ => "not one answer".into(),
            };
            self.mismatches
                .push(format!("property {index}, {property}\n    expected {expected}, got {problem}, with {way}"));
        }
        events
    }

    fn compare_engines(&mut self) {
        let threads = if self.seed.is_multiple_of(2) { [1, 3] } else { [3, 1] };
        self.replay_traces(threads[1]);
        let keeps_circuit = self.seed.is_multiple_of(3);
        self.compare(CircuitOptions::default(), threads[0], true, None);
        self.compare(CircuitOptions { keeps_circuit: true, ..CircuitOptions::default() }, threads[1], true, None);
        for (turn, (engine, ..)) in (0..).zip(Engine::ALL) {
            let options = CircuitOptions { engine: Some(engine), keeps_circuit, ..CircuitOptions::default() };
            self.compare(options.clone(), 1, true, None);
            // Waiting for timeouts is slow, so the engines take turns at it.
            if self.seed % 3 == turn {
                self.compare(options, 1, false, None);
            }
        }
    }

    fn replay_traces(&mut self, threads: usize) {
        let name = ["run.json", "run.xml", "run.csv"][self.seed as usize % 3];
        for event in self.compare(CircuitOptions::default(), threads, true, TraceFormat::of(name.as_ref())) {
            let Event::TraceFile { index, contents } = event else { continue };
            self.files = self.files.clone().with(name, contents);
            let events = self.ask(Request::new(MODEL, Task::Replay { trace: name.into() }));
            let verdicts: Vec<String> = answers(&events).map(said).collect();
            if verdicts != ["Holds"] {
                self.mismatches.push(format!("the trace of property {index} as {name} replays as {verdicts:?}"));
            }
        }
    }

    fn compare_states(&mut self, space: &Space) {
        let mut found = (None, false);
        for event in self.ask(Request::new(MODEL, Task::Info { count_states: true, property_files: Vec::new() })) {
            match event {
                Event::Summary(summary) => found.0 = summary.reachable_states,
                Event::Diagnostic(warning) => found.1 |= warning.code == "deadlock",
                _ => {}
            }
        }
        let expected = (Some(space.states.len().to_string()), space.has_deadlock());
        if found != expected {
            self.mismatches.push(format!("states and deadlock: expected {expected:?}, got {found:?}"));
        }
    }
}

#[test]
fn every_engine_agrees_with_brute_force() {
    let mut failed = Vec::new();
    for seed in seeds::seeds(QUICK_SEEDS) {
        let model = draw::model(seed);
        let (space, files) = (Space::of(&model), Bundle::default().with(MODEL, model.to_string()));
        let mut trial = Trial { seed, model: &model, files, expected: expected(&space), mismatches: Vec::new() };
        trial.compare_states(&space);
        if trial.mismatches.is_empty() {
            trial.compare_engines();
        }
        if !trial.mismatches.is_empty() {
            println!("seed {seed}\n{model}\n  {}\n", trial.mismatches.join("\n  "));
            failed.push(seed);
        }
        if failed.len() == MOST_MISMATCHES {
            break;
        }
    }
    assert!(failed.is_empty(), "mismatches at the seeds {failed:?}");
}
