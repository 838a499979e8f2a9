//! Finds the witness that takes the least time, with one more clock that is never reset.

use fusee_core::{Budget, Quantity, Rational, Span, Value, Verdict};
use fusee_program::{ClockTest, Expr, Shape, Storage};
use fusee_timed::{Claim, Clock, Evidence, Item, Measure, Network, Predicate, Question, Wanted, confirm};

use super::Outcome;
use super::inquiry::{Inquiry, Task};
use super::query::Query;
use crate::tables::Tables;
use crate::{Options, TraceKind};

/// Answers a question that has come up on the way to another. A measured clock is exact up to `limit` from the start.
pub(super) fn ask(
    network: &Network,
    question: &Question,
    options: &Options,
    budget: Budget,
    limit: Option<i64>,
) -> Outcome {
    let options = Options { trace: TraceKind::Any, ..options.clone() };
    let mut tables = Tables::new(network, &options);
    let query = Query::new(&mut tables, question);
    let (mut task, mut found) = (Task::new(0, &query), Outcome::new(Verdict::Unknown));
    task.is_auxiliary = true;
    limit.inspect(|&limit| task.meter.start_at(limit));
    Inquiry::new(&tables, &options, budget, &mut |_, outcome| found = outcome).settle(vec![task]);
    found
}

pub(super) fn improve(
    network: &Network,
    goal: &Predicate,
    known: &Evidence,
    options: &Options,
    budget: Budget,
) -> Result<Evidence, String> {
    let duration = known.run.iter().fold(Rational::ZERO, |sum, step| sum + &step.delay);
    let horizon = i32::try_from(duration.ceil())
        .ok()
        .filter(|&horizon| horizon < i32::MAX)
        .ok_or("this one takes too long to measure")?;
    if horizon == 0 {
        return Ok(known.clone());
    }
    let mut timed = network.clone();
    let address = timed.program.declare("#time".into(), Shape::Clock { hybrid: false }, Storage::Constant);
    timed.clocks.push(Clock { name: "#time".into(), address, initial: 0 });
    let (time, span) = (Expr::Address(address), Span::default());

    let items = vec![Item { text: String::new(), measure: Measure::Clock(time.clone()), span }];
    let least = ask(
        &timed,
        &Question::Values { extent: Wanted::Infimum, among: goal.clone(), items },
        options,
        budget,
        Some(horizon.into()),
    );
    let Some(Quantity::One(Value::Int(least))) = least.value else { return Err(least.reason.unwrap_or_default()) };
    // If the least time itself is not attained, some time just above it is.
    for (bound, strict) in [(least, false), (least + 1, true)] {
        let in_time = Predicate::Clock(ClockTest {
            left: Some(time.clone()),
            right: None,
            bound: Expr::Int(bound as i32),
            strict,
            span,
        });
        let outcome =
            ask(&timed, &Question::Possibly(Predicate::All(vec![in_time, goal.clone()])), options, budget, None);
        match outcome.evidence {
            Some(evidence) => {
                return confirm(network, &evidence.run, &Claim::Reaches(goal)).map_err(|mismatch| mismatch.to_string());
            }
            None if outcome.verdict == Verdict::Fails => {}
            None => return Err(outcome.reason.unwrap_or_default()),
        }
    }
    Err("none was found at the least time".into())
}
