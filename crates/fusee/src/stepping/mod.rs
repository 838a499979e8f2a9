//! Simulations that a person steers: the model is opened once, and each reply has only what has changed.

mod loading;
mod messages;

use std::time::{Duration, Instant};

use fusee_core::{Cancel, Diagnostic, Event, Files, Located, Span, Trace, Value};

pub use self::loading::{Loaded, load};
pub use self::messages::{Cast, Change, Command, Disabled, Field, Focus, Order, Outlook, Possibility, Reply, Step};
use crate::call::Call;
use crate::language::Language;
use crate::trace_file::Subject;
use crate::{Request, TraceFormat, gamma, smv, uppaal};

/// Random steps are broken off after this time, so that the run is seen to grow and can be stopped.
const PATIENCE: Duration = Duration::from_millis(150);
/// Random steps stop when the run takes about this much memory.
const MOST_BYTES: usize = 2 << 30;

pub trait User: Sync {
    /// Waits for the next command. The simulation ends if there is none.
    fn command(&self) -> Option<Command>;
    fn reply(&self, reply: Reply);
}

/// Simulates the model of a request for as long as the user wants. If it cannot be run, `emit` is told why.
pub fn simulate(request: &Request, files: &dyn Files, cancel: &Cancel, emit: &(dyn Fn(Event) + Sync), user: &dyn User) {
    crate::with_call(request, files, cancel, emit, &|call| {
        let subject = Subject::of(call)?;
        let language = Language::of(&subject.model)?;
        language.admit(call.request)?;
        match language {
            Language::Uppaal => uppaal::step(call, &subject, user),
            Language::Smv => smv::step(call, &subject, user),
            Language::Gamma => gamma::step(call, &subject, user),
            _ => Err(Diagnostic::error("simulation", "only automata, statecharts and SMV can be stepped through")),
        }
    });
}

/// A run in one language. The rows that it is given exist, and a step that is refused changes nothing.
pub(crate) trait Stage {
    fn cast(&self) -> Cast;
    fn last_row(&self) -> usize;
    /// About what one row takes in memory.
    fn row_bytes(&self) -> usize;
    /// For a [`Change`].
    fn rows(&mut self, from: usize) -> Trace;
    fn look(&mut self, row: usize, focus: &Focus) -> Result<Outlook, String>;
    /// Gives the row from which the run has changed.
    fn take(&mut self, row: usize, step: &Step, focus: &Focus) -> Result<usize, String>;
    /// Tells whether there was a step.
    fn step_at_random(&mut self, row: usize) -> Result<bool, String>;
    fn restart(&mut self, values: &[(String, String)]) -> Result<(), String>;
    /// The run is replaced, even if it then stops short.
    fn follow(&mut self, trace: Trace, is_loose: bool) -> Result<(), String>;
    /// The text of a file that only this language can write.
    fn native(&self) -> Result<String, String>;

    fn whole(&mut self) -> Trace {
        self.rows(0)
    }

    fn wait(&mut self, _row: usize, _delay: &str) -> Result<(), String> {
        Err("only timed automata can wait without a step".into())
    }

    fn preview(&mut self, _row: usize, _step: &Step) -> Result<Trace, String> {
        Err("only the steps of statecharts have previews".into())
    }
}

pub(crate) fn converse(stage: &mut dyn Stage, subject: &Subject, user: &dyn User) {
    let change = Some(Change { from: 0, rows: stage.rows(0) });
    user.reply(Reply { cast: Some(stage.cast()), change, ..Reply::default() });
    let mut conversation = Conversation { stage, subject, frame: Trace::default() };
    while let Some(command) = user.command() {
        user.reply(conversation.answer(command));
    }
}

struct Conversation<'a> {
    stage: &'a mut dyn Stage,
    subject: &'a Subject,
    /// The loop and the ending of a trace that has been followed, for as long as the run is that trace.
    frame: Trace,
}

impl Conversation<'_> {
    fn answer(&mut self, Command { row, order, focus }: Command) -> Reply {
        let (mut reply, mut changed, row) = (Reply::default(), None, row.min(self.stage.last_row()));
        let (looks, follows) =
            (!matches!(order, Order::Preview(_) | Order::Save(_)), matches!(order, Order::Follow { .. }));
        let done = match order {
            Order::Look => Ok(()),
            Order::Take(step) => self.stage.take(row, &step, &focus).map(|from| changed = Some(from)),
            Order::Preview(step) => self.stage.preview(row, &step).map(|trace| reply.preview = Some(trace)),
            Order::Wait(delay) => self.stage.wait(row, &delay).map(|()| changed = Some(row)),
            Order::Random(steps) => self.wander(row, steps, &mut changed),
            Order::Restart(values) => self.stage.restart(&values).map(|()| changed = Some(0)),
            Order::Follow { trace, is_loose } => {
                changed = Some(0);
                self.follow(trace, is_loose)
            }
            Order::Save(format) => self.save(format).map(|file| reply.file = Some(file)),
        };
        reply.refusal = done.err();
        if let Some(from) = changed {
            if !follows {
                self.frame = Trace::default();
            }
            let rows = self.stage.rows(from);
            reply.change = Some(Change { from, rows: self.framed(rows) });
        }
        if looks {
            let row = if changed.is_some() { self.stage.last_row() } else { row };
            let outlook = self.stage.look(row, &focus).map_err(|reason| reply.refusal = Some(reason));
            reply.outlook = Some(Outlook { row, ..outlook.unwrap_or_default() });
        }
        reply
    }

    fn wander(&mut self, row: usize, steps: usize, changed: &mut Option<usize>) -> Result<(), String> {
        let (start, mut from) = (Instant::now(), row);
        for _ in 0..steps {
            if from.saturating_mul(self.stage.row_bytes()) > MOST_BYTES {
                return Err("the run is too long to be kept in memory".into());
            }
            if !self.stage.step_at_random(from)? {
                break;
            }
            (*changed, from) = (Some(row), self.stage.last_row());
            if start.elapsed() > PATIENCE {
                break;
            }
        }
        Ok(())
    }

    fn follow(&mut self, trace: Trace, is_loose: bool) -> Result<(), String> {
        let frame = Trace { loop_start: trace.loop_start, ending: trace.ending.clone(), ..Trace::default() };
        self.frame = Trace::default();
        self.stage.follow(trace, is_loose)?;
        if !is_loose {
            self.frame = frame;
        }
        Ok(())
    }

    fn framed(&self, trace: Trace) -> Trace {
        Trace { loop_start: self.frame.loop_start, ending: self.frame.ending.clone(), ..trace }
    }

    fn save(&mut self, format: TraceFormat) -> Result<String, String> {
        if !self.stage.cast().formats.contains(&format) {
            return Err("a trace of this model cannot be saved in that format".into());
        }
        let trace = self.stage.whole();
        self.subject.text(format, None, &self.framed(trace), || self.stage.native())
    }
}

/// From a text such as `2`, `1.5` or `3/2`.
pub(crate) fn parse_delay(text: &str) -> Result<fusee_core::Rational, String> {
    let fraction = match text.trim().split_once('.') {
        Some((whole, digits)) => format!("{whole}{digits}/1{}", "0".repeat(digits.len())),
        None => text.trim().into(),
    };
    Value::Text(fraction).to_rational().ok_or_else(|| format!("{text} is not a delay; write 2, 1.5 or 3/2"))
}

pub(crate) fn locate(call: &Call, message: impl Into<String>, span: Span) -> Located {
    call.sources.locate(Diagnostic::error("simulation", message).at(span))
}

/// On one line, with its hints.
pub(crate) fn in_words(diagnostic: Diagnostic) -> String {
    [diagnostic.message].into_iter().chain(diagnostic.hints).collect::<Vec<_>>().join("; ")
}
