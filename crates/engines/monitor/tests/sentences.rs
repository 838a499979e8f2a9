//! Random sentences get the verdict of the reference semantics, and the trigger that is blamed is one that fails.

#[path = "../../../fusee/tests/common/seeds.rs"]
mod seeds;

use fusee_core::Sources;
use fusee_monitor::{Claim, Monitor};
use fusee_requirements::reference::{Evaluator, Run};
use fusee_requirements::{Clock, Condition, Definitions, Expr, Sentence, Sorts};
use fusee_signals::Table;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const SCOPES: [&str; 8] =
    ["", "in m", "when not in m", "before m", "after m", "only in m", "only before m", "only after m"];
const CONDITIONS: [&str; 4] = ["", "when c", "whenever c", "when persisted(1, c)"];
const TIMINGS: [&str; 11] = [
    "immediately",
    "at the next timepoint",
    "finally",
    "always",
    "never",
    "eventually",
    "within 3 microseconds",
    "for 3 microseconds",
    "after 2 microseconds",
    "until s",
    "before s",
];
const RESPONSES: [&str; 4] = ["r", "r", "occurred(2, r)", "persists(1, r)"];

fn holds(sentence: &Sentence, clock: Clock, run: &Run) -> Option<bool> {
    let formula = sentence.future(clock, run.loop_start.is_none()).unwrap();
    Evaluator::new(run, &Definitions::new(), &formula).holds(&formula, 0)
}

fn table(claim: &Claim, run: &Run) -> Table {
    let mut table = Table::new(claim.inputs().cloned().collect(), false);
    for (signal, input) in table.signals.iter_mut().zip(&table.inputs) {
        run.values[&input.name].iter().for_each(|value| signal.push(value.clone().into()));
    }
    Table { rows: run.length, times: run.times.clone(), loop_start: run.loop_start, ..table }
}

#[test]
fn verdicts_and_blame() {
    let mut blamed = 0;
    for seed in seeds::seeds(0..6000) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut below = |end: usize| random.random_range(0..end);
        let fields = [&SCOPES[..], &CONDITIONS, &TIMINGS, &RESPONSES].map(|words| words[below(words.len())]);
        let text = format!("{} {} it shall {} satisfy {}", fields[0], fields[1], fields[2], fields[3]);
        let mut sources = Sources::default();
        let file = sources.add("sentence", &text);
        let claim = Claim::new(fusee_fret::requirement(&sources, file), Definitions::new(), Sorts::default()).unwrap();
        let sentence = claim.requirement.sentence().unwrap();

        let mut run = Run { length: 1 + below(14), ..Run::default() };
        for name in ["m", "c", "s", "r"] {
            let chance = 1 + below(4);
            run.values.insert(name.into(), (0..run.length).map(|_| u8::from(below(5) < chance).into()).collect());
        }
        let clock = [Clock::Absent, Clock::Regular(700), Clock::Stamps][below(3)];
        if clock == Clock::Stamps {
            (0..run.length).for_each(|_| run.times.push(run.times.last().unwrap_or(&0) + 1000 * below(3) as u64));
        } else if below(2) == 0 {
            run.loop_start = Some(below(run.length));
        }

        let table = table(&claim, &run);
        let outcome = Monitor::new(&claim, clock, &table).unwrap().judge(&table).unwrap();
        assert_eq!(outcome.verdict, holds(sentence, clock, &run), "seed {seed}: {text}");

        let mut monitor = Monitor::new(&claim, clock, &table).unwrap();
        if run.loop_start.is_none() && !monitor.needs_whole_run() {
            (0..run.length).for_each(|row| monitor.feed(&table, row..row + 1));
            assert_eq!(monitor.outcome().unwrap(), outcome, "seed {seed}: {text}");
        }

        let Some(violation) = outcome.violation else { continue };
        assert!(outcome.is_triggered, "seed {seed}: {text}");
        // Without a past reading there is no step to blame.
        let Some(trigger) = violation.trigger.filter(|_| run.loop_start.is_none() && sentence.past(clock).is_ok())
        else {
            continue;
        };
        assert!(violation.start.unwrap().step <= trigger.step && trigger.step <= violation.at.step, "seed {seed}");
        run.values.insert("k".into(), (0..run.length).map(|row| u8::from(row as u64 == trigger.step).into()).collect());
        let alone =
            Sentence { condition: Some(Condition { expr: Expr::variable("k"), is_edge: false }), ..sentence.clone() };
        assert_eq!(holds(&alone, clock, &run), Some(false), "seed {seed}: {text}");
        blamed += 1;
    }
    assert!(blamed > 500);
}
