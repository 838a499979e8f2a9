//! Seeded random networks, answered through the public library and by brute force on their region graphs.
//!
//! `FUSEE_SEEDS=from..to` chooses other seeds.

mod judge;
mod networks;
mod phrases;
mod regions;
#[path = "../common/seeds.rs"]
mod seeds;
mod slips;
mod walks;

use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use fusee::{Bundle, Cancel, Event, Limits, Optimisation, Options, Request, Task, TraceKind, Verdict};
use fusee_core::{Diagnostics, Sources, on_threads};
use fusee_timed::{Network, Question, Semantics};
use fusee_uppaal::Meaning;

use crate::judge::Judge;
use crate::networks::Case;
use crate::regions::{Graph, Grid};

const MODEL: &str = "random.xta";
const QUICK_SEEDS: Range<u64> = 0..150;
/// Only a hang takes this long.
const PATIENCE_SECONDS: f64 = 20.0;
/// A search with stopwatches need not end, and may always answer `unknown`.
const STOPWATCH_SECONDS: f64 = 0.05;
/// How many discrete states a network should have, for one seed after another.
const LIVELINESS: [usize; 5] = [0, 8, 16, 30, 50];
const ATTEMPTS: usize = 20;
const MOST_REPORTS: usize = 10;

/// One way to ask, with the flags that do the same on the command line.
struct Setup {
    flags: String,
    search: Options,
    threads: usize,
}

fn setups() -> Vec<Setup> {
    let setup = |flags: &str, search, threads| Setup { flags: format!("{flags} --threads {threads}"), search, threads };
    let eager = |without: &[Optimisation]| Options {
        eager: true,
        without: without.iter().copied().collect(),
        ..Options::default()
    };
    let mut setups = vec![
        setup("", Options::default(), 1),
        setup("--eager", eager(&[]), 1),
        setup("--eager", eager(&[]), 3),
        setup("--eager --without all", eager(&Optimisation::ALL.map(|(each, ..)| each)), 1),
        setup("--eager --without dives,walks", eager(&[Optimisation::Dives, Optimisation::Walks]), 1),
        setup("--eager --trace shortest", Options { trace: TraceKind::Shortest, ..eager(&[]) }, 3),
        setup("--eager --trace fastest", Options { trace: TraceKind::Fastest, ..eager(&[]) }, 1),
    ];
    setups
        .extend(Optimisation::ALL.map(|(off, name, _)| setup(&format!("--eager --without {name}"), eager(&[off]), 1)));
    setups
}

/// A network with its queries, and what is known about it.
struct Trial {
    case: Case,
    questions: Vec<Question>,
    judge: Judge,
}

/// Most random networks lock up at once, so a seed makes several attempts to find a lively one.
fn trial(seed: u64) -> Option<Trial> {
    let (enough, mut best) = (LIVELINESS[seed as usize % LIVELINESS.len()], None::<Trial>);
    for case in (0..ATTEMPTS).map(|attempt| networks::generate(seed, attempt)) {
        let (network, questions) =
            open(&case).unwrap_or_else(|problem| panic!("seed {seed}: {problem}\n{}", case.model));
        let found = judge(&case, network).map(|judge| Trial { case, questions, judge });
        best = best.into_iter().chain(found).max_by_key(|trial| trial.judge.graph.discrete_states());
        if best.as_ref().is_some_and(|trial| trial.judge.graph.discrete_states() >= enough) {
            break;
        }
    }
    best
}

/// Tries every seed, on all cores, and fails with the first few problems.
fn for_each_seed(try_seed: impl Fn(u64, &Trial) -> Result<(), String> + Sync) {
    let (pending, problems) = (Mutex::new(seeds::seeds(QUICK_SEEDS)), Mutex::new(Vec::new()));
    let next = || pending.lock().unwrap().next().filter(|_| problems.lock().unwrap().len() < MOST_REPORTS);
    on_threads(0..std::thread::available_parallelism().map_or(1, usize::from), |_| {
        for (seed, trial) in std::iter::from_fn(next).filter_map(|seed| Some((seed, trial(seed)?))) {
            if let Err(problem) = try_seed(seed, &trial) {
                problems.lock().unwrap().push(format!("seed {seed}: {problem}\n{}", trial.case.model));
            }
        }
    });
    let problems = problems.into_inner().unwrap();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

fn files(case: &Case) -> Bundle {
    Bundle::default().with(MODEL, case.model.as_str())
}

fn open(case: &Case) -> Result<(Network, Vec<Question>), String> {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let Some(mut model) = fusee_uppaal::open(&files(case), &mut sources, Path::new(MODEL), &[], &mut diagnostics)
    else {
        let errors = diagnostics.into_sorted().into_iter().filter(|diagnostic| diagnostic.is_error());
        return Err(format!("it does not load: {:?}", errors.map(|error| sources.locate(error)).collect::<Vec<_>>()));
    };
    let mut questions = Vec::new();
    for text in &case.queries {
        let file = sources.add("query", text);
        let asked = model.question(&fusee_uppaal::query_argument(&sources, file));
        let Meaning::Exact(question) = asked.meaning else { return Err(format!("{text}: {:?}", asked.diagnostics)) };
        questions.push(question);
    }
    Ok((model.network, questions))
}

fn judge(case: &Case, network: Network) -> Option<Judge> {
    let constants = case.constants;
    // Setting one clock of a diagonal turns it into a bound on the other.
    let ceiling = constants.bound.max(constants.diagonal.map_or(0, |diagonal| diagonal + constants.reset));
    let grid = Grid {
        ceilings: vec![ceiling as i64; network.clocks.len()],
        horizon: None,
        diagonal: constants.diagonal.map(|diagonal| diagonal as i64),
        whole_delays: case.has_stopwatches,
    };
    Some(Judge { graph: Graph::explore(&network, &grid)?, network, grid })
}

fn ask(case: &Case, seed: u64, task: Task, Setup { search, threads, .. }: &Setup) -> Vec<Event> {
    let timeout = Some(if case.has_stopwatches { STOPWATCH_SECONDS } else { PATIENCE_SECONDS });
    let limits = Limits { timeout, threads: Some(*threads), memory: None };
    let request = Request { limits, search: search.clone(), seed, ..Request::new(MODEL, task) };
    fusee::collect(&request, &files(case), &Cancel::default())
}

#[test]
fn the_engine_agrees_with_the_region_graph() {
    let setups = setups();
    for_each_seed(|seed, Trial { case, questions, judge }| {
        let expectations: Vec<_> = questions.iter().map(|question| judge.expect(question)).collect();
        let task = Task::Check { property_files: Vec::new(), properties: case.queries.clone(), only: Vec::new() };
        for setup in &setups {
            let events = ask(case, seed, task.clone(), setup);
            for (position, text) in case.queries.iter().enumerate() {
                let answer = events.iter().find_map(|event| match event {
                    Event::Answer(answer) if answer.index == position + 1 => Some(answer),
                    _ => None,
                });
                let judged = answer.ok_or_else(|| format!("no answer in {events:?}")).and_then(|answer| {
                    expectations[position].check(answer)?;
                    if answer.stats.seconds >= PATIENCE_SECONDS {
                        return Err("the search does not end".into());
                    }
                    let witness = answer.trace.as_ref().filter(|_| answer.verdict != Verdict::Error);
                    witness.map_or(Ok(()), |trace| judge.check_trace(&questions[position], setup.search.trace, trace))
                });
                let all: String = case.queries.iter().map(|query| format!(" -q \"{query}\"")).collect();
                judged.map_err(|problem| format!("{text}\n{problem}\nwith {} --seed {seed}{all}", setup.flags))?;
            }
        }
        if case.has_stopwatches || judge.graph.errs() {
            return Ok(());
        }
        let (events, wanted) = (
            ask(case, seed, Task::Info { count_states: true, property_files: Vec::new() }, &setups[0]),
            judge.graph.discrete_states(),
        );
        match events.last() {
            Some(Event::Summary(summary)) if summary.reachable_states == Some(wanted.to_string()) => Ok(()),
            other => Err(format!("there are {wanted} states, but --count-states gives {other:?}")),
        }
    });
}

/// The semantics have shortcuts of their own: for deadlock, for taking a given transition, and for simulation.
#[test]
fn the_reference_semantics_agree_with_themselves() {
    for_each_seed(|seed, Trial { case, judge: Judge { network, graph, .. }, .. }| {
        let mut semantics = Semantics::new(network);
        let mut seen = std::collections::HashSet::new();
        for (at, node) in graph.nodes.iter().enumerate().step_by(1 + graph.nodes.len() / 100) {
            if !case.has_stopwatches && semantics.is_deadlocked(&node.state) != graph.is_deadlocked(at) {
                return Err(format!("deadlock is misjudged in {:?}", node.state));
            }
            let outcomes = semantics.outcomes(&node.state);
            seen.extend(outcomes.iter().map(|outcome| outcome.transition.clone()));
            for transition in &seen {
                let listed = outcomes.iter().find(|outcome| outcome.transition == *transition);
                if semantics.take(&node.state, transition).ok()
                    != listed.and_then(|outcome| outcome.result.clone().ok())
                {
                    return Err(format!("{transition:?} is misjudged in {:?}", node.state));
                }
            }
        }
        if let Ok(mut simulator) = fusee_timed::Simulator::start(network, seed) {
            (0..30).try_for_each(|_| simulator.step_at_random().map(drop))?;
            let (trace, mut replay) = (simulator.finish().trace, fusee_timed::Replay::start(network)?);
            fusee_timed::replay_trace(&mut replay, &trace).map_err(|divergence| divergence.to_string())?;
        }
        Ok(())
    });
}
