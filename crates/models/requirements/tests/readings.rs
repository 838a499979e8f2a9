//! The future formula, the past formula, its circuit and a direct reading of the fields agree on random runs.

use std::ops::RangeInclusive;

use fusee_circuit::{Lit, Player, System};
use fusee_core::{Diagnostic, Rational, Span};
use fusee_requirements::circuit::{Atoms, Lowering};
use fusee_requirements::reference::{Evaluator, Run};
use fusee_requirements::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const NAMES: [&str; 4] = ["m", "c", "s", "r"];
const RUNS_PER_SENTENCE: usize = 24;
const MILLISECOND: u64 = 1_000_000;

/// The values of `NAMES` at each step, and the milliseconds of each step.
struct Story([Vec<bool>; 4], Vec<u64>);

fn sentences(milliseconds: u64) -> Vec<Sentence> {
    use ScopeKind::*;
    let [m, c, s, r] = NAMES.map(Expr::variable);
    let time = Duration { amount: milliseconds.into(), unit: Unit::Millisecond, span: Span::default() };
    let plain = [Timing::Immediately, Timing::Next, Timing::Finally, Timing::Always, Timing::Never, Timing::Eventually];
    let others = [
        Timing::Within(time.clone()),
        Timing::For(time.clone()),
        Timing::After(time),
        Timing::Until(s.clone()),
        Timing::Before(s),
    ];
    let mut all = Vec::new();
    for kind in [In, NotIn, Before, After, OnlyIn, OnlyBefore, OnlyAfter].map(Some).into_iter().chain([None]) {
        for is_edge in [None, Some(true), Some(false)] {
            all.extend(plain.iter().chain(&others).cloned().map(Some).chain([None]).map(|timing| Sentence {
                scope: kind.map(|kind| Scope { kind, mode: m.clone() }),
                condition: is_edge.map(|is_edge| Condition { expr: c.clone(), is_edge }),
                component: "system".into(),
                probability: None,
                timing,
                response: r.clone(),
                fields: Vec::new(),
            }));
        }
    }
    all
}

fn stretches(signal: &[bool], value: bool) -> Vec<RangeInclusive<usize>> {
    let steps: Vec<usize> = (0..signal.len()).collect();
    let runs = steps.chunk_by(|&one, &other| signal[one] == signal[other]);
    runs.filter(|run| signal[run[0]] == value).map(|run| run[0]..=run[run.len() - 1]).collect()
}

impl Story {
    fn draw(random: &mut Xoshiro256PlusPlus, gaps: RangeInclusive<u64>) -> Self {
        let length = random.random_range(1..=12);
        let signals = NAMES.map(|_| {
            let share = random.random_range(1..8);
            (0..length).map(|_| random.random_ratio(share, 8)).collect()
        });
        let mut now = 0;
        Self(signals, (0..length).map(|_| (now += random.random_range(gaps.clone()), now).1).collect())
    }

    fn run(&self) -> Run {
        let values = NAMES
            .iter()
            .zip(&self.0)
            .map(|(&name, signal)| (name.into(), signal.iter().map(|&on| Rational::from(u8::from(on))).collect()));
        Run {
            length: self.1.len(),
            values: values.collect(),
            times: self.1.iter().map(|time| time * MILLISECOND).collect(),
            loop_start: None,
        }
    }

    fn intervals(&self, scope: Option<ScopeKind>) -> Vec<RangeInclusive<usize>> {
        let (mode, last) = (&self.0[0], self.1.len() - 1);
        let first = stretches(mode, true).first().map(|run| (*run.start(), *run.end()));
        let all = match (scope, first) {
            (Some(ScopeKind::In), _) => stretches(mode, true),
            (Some(ScopeKind::NotIn | ScopeKind::OnlyIn), _) => stretches(mode, false),
            (None, _) | (Some(ScopeKind::Before | ScopeKind::OnlyAfter), None) => vec![0..=last],
            (Some(ScopeKind::After | ScopeKind::OnlyBefore), None) | (Some(ScopeKind::Before), Some((0, _))) => vec![],
            (Some(ScopeKind::Before), Some((from, _))) => vec![0..=from - 1],
            (Some(ScopeKind::After), Some((_, to))) => vec![to + 1..=last],
            (Some(ScopeKind::OnlyBefore), Some((from, _))) => vec![from..=last],
            (Some(ScopeKind::OnlyAfter), Some((_, to))) => vec![0..=to],
        };
        all.into_iter().filter(|interval| !interval.is_empty()).collect()
    }

    fn meets(&self, sentence: &Sentence, milliseconds: u64) -> bool {
        let (scope, condition) = (sentence.scope.as_ref().map(|scope| scope.kind), &self.0[1]);
        self.intervals(scope).into_iter().all(|interval| {
            let (start, end) = interval.clone().into_inner();
            let is_trigger = |&step: &usize| match &sentence.condition {
                None => step == start,
                Some(Condition { is_edge, .. }) => {
                    condition[step] && (!is_edge || step == start || !condition[step - 1])
                }
            };
            let timing = sentence.timing.as_ref().unwrap_or(&Timing::Eventually);
            interval
                .filter(is_trigger)
                .all(|trigger| self.obeys(timing, scope.is_some_and(ScopeKind::is_only), trigger..=end, milliseconds))
        })
    }

    fn obeys(&self, timing: &Timing, is_only: bool, steps: RangeInclusive<usize>, milliseconds: u64) -> bool {
        let (response, times) = (&self.0[3][steps.clone()], &self.1[steps.clone()]);
        let timely = &response[..times.partition_point(|&time| time <= times[0] + milliseconds)];
        let (is_cut, beyond) = (times[times.len() - 1] < times[0] + milliseconds, response.get(timely.len()));
        let stop = self.0[2][steps].iter().position(|&stops| stops);
        let before = &response[..stop.unwrap_or(response.len())];
        match (timing, is_only) {
            (Timing::Immediately, _) => response[0] != is_only,
            (Timing::Next, _) => response.get(1) != Some(&is_only),
            (Timing::Finally, _) => response[response.len() - 1] != is_only,
            (Timing::Always, _) => response.contains(&false) == is_only,
            (Timing::Never, _) => response.contains(&true) == is_only,
            (Timing::Eventually, _) => response.contains(&true) != is_only,
            (Timing::Within(_), false) => is_cut || timely.contains(&true),
            (Timing::Within(_), true) => !timely.contains(&true),
            (Timing::For(_), false) => !timely.contains(&false),
            (Timing::For(_), true) => is_cut || timely.contains(&false),
            (Timing::After(_), false) => !timely.contains(&true) && beyond != Some(&false),
            (Timing::After(_), true) => timely.contains(&true) || beyond != Some(&true),
            (Timing::Until(_), false) => !before.contains(&false),
            (Timing::Until(_), true) => stop.is_none() || before.contains(&false),
            (Timing::Before(_), false) => stop.is_none() || before.contains(&true),
            (Timing::Before(_), true) => !before.contains(&true),
        }
    }
}

struct Inputs;

impl Atoms for Inputs {
    fn atom(&mut self, lowering: &mut Lowering, atom: &Expr) -> Result<Lit, Diagnostic> {
        Ok(lowering.system.inputs[NAMES.iter().position(|&name| Expr::variable(name) == *atom).unwrap()].lit)
    }
}

fn value_of_circuit(formula: &Expr, story: &Story) -> bool {
    let (mut system, definitions, sorts) = (System::default(), Definitions::new(), Sorts::default());
    NAMES.iter().for_each(|_| _ = system.add_input(Default::default()));
    let lit = Lowering::new(&mut system, &definitions, &sorts).lower(formula, &mut Inputs).unwrap();
    let mut player = Player::new(&system, &[]);
    (0..story.1.len()).fold(false, |_, step| {
        player.apply(&story.0.each_ref().map(|signal| signal[step]));
        (player.value(lit), player.advance()).0
    })
}

fn compare(clock: Clock, gaps: RangeInclusive<u64>, milliseconds: u64) {
    let (mut random, definitions) = (Xoshiro256PlusPlus::seed_from_u64(milliseconds), Definitions::new());
    let all = sentences(milliseconds);
    assert_eq!(all.len(), 288);
    for sentence in all {
        let (future, past) = (sentence.future(clock, true).unwrap(), sentence.past(clock).map(|past| past.formula()));
        assert!(past.is_ok() || clock == Clock::Stamps && matches!(sentence.timing, Some(Timing::After(_))));
        for _ in 0..RUNS_PER_SENTENCE {
            let story = Story::draw(&mut random, gaps.clone());
            let (run, expected) = (story.run(), story.meets(&sentence, milliseconds));
            let at = |formula, step| Evaluator::new(&run, &definitions, formula).holds(formula, step).unwrap();
            let mut found = vec![at(&future, 0)];
            found.extend(past.iter().map(|past| at(past, run.length - 1)));
            found.extend(past.iter().filter(|_| clock != Clock::Stamps).map(|past| value_of_circuit(past, &story)));
            assert!(
                found.iter().all(|&verdict| verdict == expected),
                "{found:?} {sentence:?} {:?} {:?}",
                story.0,
                story.1
            );
        }
    }
}

#[test]
fn without_a_clock() {
    [0, 1, 3].into_iter().for_each(|steps| compare(Clock::Absent, 1..=1, steps));
}

#[test]
fn with_a_tick_that_may_not_divide_the_duration() {
    [4, 5].into_iter().for_each(|milliseconds| compare(Clock::Regular(2 * MILLISECOND), 2..=2, milliseconds));
}

#[test]
fn with_uneven_and_equal_time_stamps() {
    compare(Clock::Stamps, 0..=3, 4);
}
