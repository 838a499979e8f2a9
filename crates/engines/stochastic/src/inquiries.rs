//! How many runs each kind of question takes, and what follows from them.

use std::collections::BTreeMap;

use fusee_core::{Budget, Curve, Estimate, Stats, Verdict, digits};
use fusee_program::{Expr, Math};
use fusee_timed::{Event, Gauge, Inquiry, Limit, Mitl, Network, Obstacle};

use crate::buckets::Buckets;
use crate::compiler::Compiler;
use crate::conditions::Condition;
use crate::extremes::{Extreme, Piecewise};
use crate::mitl::Recorder;
use crate::model::Model;
use crate::observers::{Plotter, Seeker};
use crate::sampling::{Attempt, Failure, Sampler, Venue};
use crate::splitting::Ladder;
use crate::statistics::{Mean, Wald, binomial_interval, bounded_mean_interval, runs_for};
use crate::walk::{Course, Halt};
use crate::{Options, Outcome};

/// A test may go either way if the probability is this near its threshold.
const INDIFFERENCE: f64 = 0.01;
/// A comparison may go either way if the ratio of the odds lies between these.
const ODDS: [f64; 2] = [0.9, 1.1];
const MOST_PAIRS: u64 = 200_000;
/// Splitting makes this many independent estimates, each with this many runs in a stage by default.
const REPETITIONS: u64 = 64;
const EFFORT: u64 = 1000;
/// A type with more values, as a plain `int` has, says too little about a mean.
const WIDEST_RANGE: u64 = 30_000;
const RUNS_FOR_A_MEAN: u64 = 1000;
/// The curves of further runs are not kept.
const MOST_PLOTTED_RUNS: u64 = 1000;

/// What succeeds or fails in each run.
enum Trial {
    Event { course: Course, meanwhile: Option<Condition>, goal: Condition, is_negated: bool },
    Temporal { course: Course, atoms: Vec<Condition>, formula: Mitl<usize> },
}

impl Trial {
    fn event(compiler: &mut Compiler, Event { limit, meanwhile, goal, is_negated }: &Event) -> Self {
        let first_curve = compiler.curves.len();
        let (meanwhile, goal) =
            ((*meanwhile != Expr::Int(1)).then(|| compiler.condition(meanwhile)), compiler.condition(goal));
        Self::Event { course: Course::new(compiler, limit, first_curve), meanwhile, goal, is_negated: *is_negated }
    }

    fn temporal(compiler: &mut Compiler, formula: &Mitl) -> Self {
        let (first_curve, mut atoms) = (compiler.curves.len(), Vec::new());
        let formula = formula.map(&mut |atom| {
            atoms.push(compiler.condition(atom));
            atoms.len() - 1
        });
        let limit = Limit { gauge: Gauge::Time, most: formula.horizon(), runs: None };
        Self::Temporal { course: Course::new(compiler, &limit, first_curve), atoms, formula }
    }

    fn succeeds(&self, attempt: &mut Attempt, lane: u64) -> Result<bool, Halt> {
        self.result(attempt, lane).map(|(succeeds, _)| succeeds)
    }

    /// Whether it succeeds, and when it met the goal of an event.
    fn result(&self, attempt: &mut Attempt, lane: u64) -> Result<(bool, Option<f64>), Halt> {
        match self {
            Self::Event { course, meanwhile, goal, is_negated } => {
                let mut seeker = Seeker::new(meanwhile.as_ref(), goal);
                attempt.walk(course, lane, &mut seeker).map(|()| (seeker.time.is_some() != *is_negated, seeker.time))
            }
            Self::Temporal { course, atoms, formula } => {
                let mut recorder = Recorder::new(atoms);
                attempt.walk(course, lane, &mut recorder).map(|()| (recorder.meets(formula), None))
            }
        }
    }
}

type Method<'q> = Box<dyn FnOnce(&mut Sampler, &Options) -> Result<Outcome, Failure> + 'q>;

pub fn answer(network: &Network, inquiry: &Inquiry, options: &Options, budget: Budget) -> Result<Outcome, Obstacle> {
    answer_at(Venue::Here, network, inquiry, options, budget)
}

/// The answer is the same wherever the runs are made.
pub fn answer_at(
    venue: Venue,
    network: &Network,
    inquiry: &Inquiry,
    options: &Options,
    budget: Budget,
) -> Result<Outcome, Obstacle> {
    let mut compiler = Compiler::new(network);
    let model = Model::new(network, &mut compiler)?;
    let method = match inquiry {
        Inquiry::Probability(event) if options.splits => split(Ladder::new(&mut compiler, network, event), event),
        _ => method(&mut compiler, inquiry),
    };
    let mut sampler = Sampler {
        venue,
        model: &model,
        compiler: &compiler,
        seed: options.seed,
        budget,
        stats: Stats::default(),
        negative_rate: None,
    };
    let mut outcome = method(&mut sampler, options).unwrap_or_else(|failure| match failure {
        Failure::Erred { reason, span, trace } => Outcome {
            reason: Some(reason),
            place: span,
            trace: trace.map(|trace| *trace),
            ..Outcome::new(Verdict::Error)
        },
        Failure::Exhausted(why) => Outcome {
            reason: Some(format!("{why}, after {}", counted(sampler.stats.runs))),
            ..Outcome::new(Verdict::Unknown)
        },
    });
    let warning = |[process, location]: [usize; 2]| {
        let process = &network.processes[process];
        format!(
            "the rate of {}.{} becomes negative, which is taken to mean never",
            process.name, process.locations[location].name
        )
    };
    outcome.notes.extend(sampler.negative_rate.map(warning));
    Ok(Outcome { stats: Stats { seconds: budget.seconds(), ..sampler.stats }, ..outcome })
}

fn method<'q>(compiler: &mut Compiler, inquiry: &'q Inquiry) -> Method<'q> {
    match inquiry {
        Inquiry::Probability(event) => {
            let trial = Trial::event(compiler, event);
            Box::new(move |sampler, options| estimate(sampler, options, &trial, event.limit.runs))
        }
        Inquiry::Temporal(formula) => {
            let trial = Trial::temporal(compiler, formula);
            Box::new(move |sampler, options| estimate(sampler, options, &trial, None))
        }
        Inquiry::Hypothesis { event, is_at_least, threshold } => {
            let trial = Trial::event(compiler, event);
            Box::new(move |sampler, options| test(sampler, options, &trial, event.limit.runs, *is_at_least, *threshold))
        }
        Inquiry::Comparison(events) => {
            let trials = events.each_ref().map(|event| Trial::event(compiler, event));
            Box::new(move |sampler, options| compare(sampler, options, &trials))
        }
        Inquiry::Expectation { limit, is_maximum, value } => {
            expect(compiler, limit, if *is_maximum { 1.0 } else { -1.0 }, value)
        }
        Inquiry::Simulation { limit, values, goal, wanted } => {
            simulate(compiler, limit, values, goal.as_ref(), *wanted)
        }
    }
}

fn counted(runs: u64) -> String {
    format!("{runs} {}", if runs == 1 { "run" } else { "runs" })
}

fn confidence(options: &Options) -> String {
    format!("{}% confidence", digits(100.0 * (1.0 - options.alpha)))
}

fn share(successes: u64, runs: u64, options: &Options) -> Estimate {
    let interval = binomial_interval(successes, runs, options.alpha);
    Estimate { runs, value: successes as f64 / runs as f64, interval, histogram: None }
}

fn estimate(sampler: &mut Sampler, options: &Options, trial: &Trial, runs: Option<u64>) -> Result<Outcome, Failure> {
    let (runs, mut successes) = (runs.unwrap_or_else(|| runs_for(options.alpha, options.epsilon)), 0);
    let (mut times, mut done, budget) = (Buckets::default(), 0, sampler.budget);
    let is_negated = matches!(trial, Trial::Event { is_negated: true, .. });
    let measure = if is_negated { "time of the first violation" } else { "time at which the goal is met" };
    let count = |(is_success, time): (bool, Option<f64>)| {
        time.into_iter().for_each(|time| times.add(time));
        (successes, done) = (successes + u64::from(is_success), done + 1);
        budget.report_estimate(|| Estimate { histogram: times.histogram(measure), ..share(successes, done, options) });
        true
    };
    sampler.sample(runs, |attempt| trial.result(attempt, 0), count)?;
    let Estimate { value, interval, .. } = share(successes, runs, options);
    let [low, high] = interval.map(digits);
    let amount = match successes {
        0 => format!("below {high}"),
        all if all == runs => format!("above {low}"),
        _ => format!("{} in [{low}, {high}]", digits(value)),
    };
    let reading = Some(format!("{amount} ({successes} of {}, {})", counted(runs), confidence(options)));
    let histogram = times.histogram(measure);
    let is_rare = matches!(trial, Trial::Event { .. }) && histogram.is_none();
    let notes = Vec::from_iter(is_rare.then(|| "--split can estimate what is too rare for any run to meet".into()));
    Ok(Outcome {
        estimate: Some((value, interval)),
        successes: Some(successes),
        histogram,
        reading,
        notes,
        ..Outcome::new(Verdict::Value)
    })
}

fn split(ladder: Ladder, event: &Event) -> Method<'_> {
    Box::new(move |sampler, options| {
        let (effort, mut mean) = (event.limit.runs.unwrap_or(EFFORT), Mean::default());
        sampler.sample(
            REPETITIONS,
            |attempt| ladder.climb(attempt, effort as usize),
            |estimate| {
                mean.add(estimate);
                true
            },
        )?;
        if mean.value == 0.0 {
            let reason = "even with splitting no run gets there, which gives no bound".into();
            return Ok(Outcome { reason: Some(reason), ..Outcome::new(Verdict::Unknown) });
        }
        let (value, [low, high]) = (mean.value, mean.interval(options.alpha).map(|end| end.clamp(0.0, 1.0)));
        let amount = format!("{} in [{}, {}]", digits(value), digits(low), digits(high));
        let (estimate, amount) = match event.is_negated {
            true => ((1.0 - value, [1.0 - high, 1.0 - low]), format!("1 less {amount}")),
            false => ((value, [low, high]), amount),
        };
        let reading = format!("{amount} (split {REPETITIONS} times, approximately {})", confidence(options));
        Ok(Outcome { estimate: Some(estimate), reading: Some(reading), ..Outcome::new(Verdict::Value) })
    })
}

fn decided(holds: Option<bool>, reading: String, doubt: String, open: String) -> Outcome {
    let Some(holds) = holds else { return Outcome { reason: Some(open), ..Outcome::new(Verdict::Unknown) } };
    Outcome {
        reading: Some(reading),
        notes: vec![doubt],
        ..Outcome::new(if holds { Verdict::Holds } else { Verdict::Fails })
    }
}

fn test(
    sampler: &mut Sampler,
    options: &Options,
    trial: &Trial,
    runs: Option<u64>,
    is_at_least: bool,
    threshold: f64,
) -> Result<Outcome, Failure> {
    if threshold == if is_at_least { 0.0 } else { 1.0 } {
        return Ok(Outcome { notes: vec!["this is so for any probability".into()], ..Outcome::new(Verdict::Holds) });
    }
    // Near 0 and 1 the region shrinks, so that both sides of it are probabilities.
    let room = threshold.min(1.0 - threshold);
    let reach = if room == 0.0 { INDIFFERENCE } else { INDIFFERENCE.min(room / 2.0) };
    let [low, high] = [(threshold - reach).max(0.0), (threshold + reach).min(1.0)];
    let (mut wald, mut is_high, mut successes) = (Wald::new(low, high, options.alpha), None, 0);
    let (mut done, budget) = (0, sampler.budget);
    let weigh = |is_success| {
        (is_high, successes, done) = (wald.add(is_success), successes + u64::from(is_success), done + 1);
        budget.report_estimate(|| share(successes, done, options));
        is_high.is_none()
    };
    sampler.sample(runs.unwrap_or(u64::MAX >> 8), |attempt| trial.succeeds(attempt, 0), weigh)?;
    let count = format!("{successes} of {}", counted(sampler.stats.runs));
    let doubt = format!("the test may go either way for a probability between {} and {}", digits(low), digits(high));
    let reading = format!("with {} ({count})", confidence(options));
    let outcome =
        decided(is_high.map(|is_high| is_high == is_at_least), reading, doubt, format!("{count} do not decide it"));
    Ok(Outcome { successes: Some(successes), ..outcome })
}

/// Only the pairs of runs that disagree tell the probabilities apart.
fn compare(sampler: &mut Sampler, options: &Options, [one, other]: &[Trial; 2]) -> Result<Outcome, Failure> {
    let [low, high] = ODDS.map(|ratio| ratio / (1.0 + ratio));
    let (mut wald, mut is_greater, mut successes) = (Wald::new(low, high, options.alpha), None, [0; 2]);
    let weigh = |[one, other]: [bool; 2]| {
        successes = [successes[0] + u64::from(one), successes[1] + u64::from(other)];
        is_greater = if one == other { None } else { wald.add(one) };
        is_greater.is_none()
    };
    sampler.sample(MOST_PAIRS, |attempt| Ok([one.succeeds(attempt, 0)?, other.succeeds(attempt, 1)?]), weigh)?;
    let count = format!("{} and {} of {} each", successes[0], successes[1], counted(sampler.stats.runs));
    let doubt = format!("the test may go either way if the ratio of the odds lies between {} and {}", ODDS[0], ODDS[1]);
    let open = format!("the probabilities cannot be told apart ({count})");
    Ok(decided(is_greater, format!("with {} ({count})", confidence(options)), doubt, open))
}

fn expect<'q>(compiler: &mut Compiler, limit: &Limit, direction: f64, value: &Expr) -> Method<'q> {
    let (first_curve, piecewise) = (compiler.curves.len(), Piecewise::new(compiler, value));
    let mut course = Course::new(compiler, limit, first_curve);
    course.needs_steps = !piecewise.is_linear;
    let range =
        if let Expr::Math(Math::Widen, whole, _) = value { Some(compiler.program.range_of(&whole[0])) } else { None };
    let may_be_missed = range.is_some() && course.needs_steps;
    let range = range.filter(|range| range.count() <= WIDEST_RANGE && !may_be_missed);
    let runs = limit.runs.unwrap_or(RUNS_FOR_A_MEAN);
    Box::new(move |sampler, options| {
        let draw = |attempt: &mut Attempt| {
            let mut extreme = Extreme { value: &piecewise, direction, furthest: f64::NEG_INFINITY };
            attempt.walk(&course, 0, &mut extreme).map(|()| direction * extreme.furthest)
        };
        let (mut mean, mut buckets, mut counts) = (Mean::default(), Buckets::default(), BTreeMap::new());
        let measure = if direction > 0.0 { "maximum of a run" } else { "minimum of a run" };
        let (mut done, budget) = (0, sampler.budget);
        sampler.sample(runs, draw, |sample| {
            mean.add(sample);
            buckets.add(sample);
            done += 1;
            budget.report_estimate(|| {
                let (interval, histogram) = (mean.interval(options.alpha), buckets.histogram(measure));
                Estimate { runs: done, value: mean.value, interval, histogram }
            });
            if range.is_some() {
                *counts.entry(sample as i64).or_default() += 1;
            }
            true
        })?;
        let interval = mean.interval(options.alpha);
        let spread = match interval[1] - mean.value {
            _ if runs == 1 => " (1 run)".into(),
            0.0 => format!(" (in each of {runs} runs)"),
            reach => format!(" ± {} ({runs} runs, approximately {})", digits(reach), confidence(options)),
        };
        let reading = Some(digits(mean.value) + &spread);
        let mut notes = Vec::from_iter(range.map(|range| {
            let [low, high] =
                bounded_mean_interval(&counts, [range.low, range.high].map(f64::from), options.alpha).map(digits);
            format!("with values from {range}, the mean is in [{low}, {high}] with at least {}", confidence(options))
        }));
        notes.extend(
            may_be_missed.then(|| "during a delay this is only sampled, so a brief extreme may be missed".into()),
        );
        let histogram = buckets.histogram(measure);
        Ok(Outcome {
            estimate: Some((mean.value, interval)),
            reading,
            notes,
            histogram,
            ..Outcome::new(Verdict::Value)
        })
    })
}

fn simulate<'q>(
    compiler: &mut Compiler,
    limit: &Limit,
    texts: &'q [(String, Expr)],
    goal: Option<&Expr>,
    wanted: Option<u64>,
) -> Method<'q> {
    let (first_curve, goal) = (compiler.curves.len(), goal.map(|goal| compiler.condition(goal)));
    let (mut course, runs) = (Course::new(compiler, limit, first_curve), limit.runs.unwrap_or(1));
    course.needs_steps = texts.iter().any(|(_, value)| !compiler.is_linear(value));
    let values: Vec<_> = texts.iter().map(|(_, value)| compiler.real(value)).collect();
    Box::new(move |sampler, options| {
        let draw = |attempt: &mut Attempt| {
            let seeker = goal.as_ref().map(|goal| Seeker::new(None, goal));
            let mut plotter = Plotter { values: &values, curves: vec![Vec::new(); values.len()], seeker };
            attempt.walk(&course, 0, &mut plotter)?;
            Ok(plotter.seeker.is_none_or(|seeker| seeker.time.is_some()).then_some(plotter.curves))
        };
        let (mut curves, mut run, mut kept, mut first) = (Vec::new(), 0, 0, None);
        sampler.sample(runs, draw, |found| {
            first = first.or(found.as_ref().map(|_| run));
            (run, kept) = (run + 1, kept + u64::from(found.is_some()));
            let plotted = texts.iter().zip(found.filter(|_| kept <= MOST_PLOTTED_RUNS).into_iter().flatten());
            curves.extend(plotted.map(|((name, _), points)| Curve { name: name.clone(), run, points }));
            wanted.is_none_or(|wanted| kept < wanted)
        })?;
        let mut notes = Vec::from_iter(
            (kept > MOST_PLOTTED_RUNS).then(|| format!("only the curves of {MOST_PLOTTED_RUNS} runs are kept")),
        );
        let (verdict, reading) = match kept {
            _ if goal.is_none() => (Verdict::Value, counted(run)),
            0 => {
                let bound = digits(binomial_interval(0, run, options.alpha)[1]);
                notes.push(format!("this is no proof: the probability is below {bound}, with {}", confidence(options)));
                (Verdict::Fails, format!("in {}, of which none gets there", counted(run)))
            }
            _ => (Verdict::Holds, format!("in {kept} of {}", counted(run))),
        };
        Ok(Outcome {
            reading: Some(reading),
            successes: goal.is_some().then_some(kept),
            trace: first.filter(|_| goal.is_some()).and_then(|first| sampler.trace(first, draw)),
            curves,
            notes,
            ..Outcome::new(verdict)
        })
    })
}
