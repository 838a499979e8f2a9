//! When a chart runs, and in which order: what its annotations say.

use fusee_core::{Diagnostic, Span};

use super::{Translated, unsupported};
use crate::Chart;
use crate::tree::{Annotation, Expression, ExpressionKind};

/// In milliseconds.
const DEFAULT_PERIOD: i64 = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Execution {
    /// The milliseconds from one cycle to the next, unless the chart is event-driven.
    pub period: Option<i64>,
    pub has_timers: bool,
    /// The place of a timer whose translation is right only under [`Execution::delays`].
    pub paced_timer: Option<Span>,
}

impl Execution {
    pub fn of(chart: &Chart) -> Translated<Self> {
        let mut period = Some(DEFAULT_PERIOD);
        for Annotation { name, arguments } in &chart.definitions.annotations {
            match (name.text.as_str(), &arguments[..]) {
                ("CycleBased", [Expression { kind: ExpressionKind::Integer(given @ 1..=0x7fff_ffff), .. }]) => {
                    period = Some(*given);
                }
                ("CycleBased", _) => {
                    let error = Diagnostic::error("statechart", "the period must be a positive number of milliseconds");
                    return Err(error.at(name.span).hint("write `@CycleBased(200)`"));
                }
                ("EventDriven", _) => period = None,
                ("ChildFirstExecution" | "ParentFirstExecution", _) => {}
                ("SuperSteps", [Expression { kind: ExpressionKind::Boolean(false), .. }]) => {}
                (other, _) => return Err(unsupported(&format!("`@{other}` annotations"), name.span)),
            }
        }
        let mut timers =
            chart.owners().flat_map(|owner| chart.all_reactions_of(owner)).flat_map(|one| one.timers()).peekable();
        let has_timers = timers.peek().is_some();
        let paced_timer = timers.find(|timer| timer.is_periodic || period.is_none());
        Ok(Self { period, has_timers, paced_timer: paced_timer.map(|timer| timer.duration.amount.span) })
    }

    /// The least and the most milliseconds before a cycle, if that matters. An event-driven chart must see each of its
    /// timers at the moment when it is due.
    pub fn delays(self) -> Option<[i64; 2]> {
        self.period.map(|period| [period; 2]).or(self.has_timers.then_some([0, 1]))
    }

    /// How to run the translation.
    pub fn advice(self) -> String {
        match self.delays() {
            Some([least, most]) if least == most => {
                format!("Yakindu runs a cycle every {most} ms: use --period {most}ms.")
            }
            Some([least, most]) => {
                format!("Yakindu runs a cycle as soon as a timer is due: use --period {least}..{most}ms.")
            }
            None => "Yakindu runs a cycle for each event.".into(),
        }
    }

    pub(super) fn is_child_first(chart: &Chart) -> bool {
        chart.definitions.annotations.iter().any(|annotation| annotation.name.text == "ChildFirstExecution")
    }
}
