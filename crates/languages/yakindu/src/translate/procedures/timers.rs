//! `after` and `every`. In a model, Gamma's timeouts measure the time. In a test, variables count it down.

use fusee_core::{Diagnostic, Span};

use super::Routine;
use crate::chart::VertexId;
use crate::translate::arithmetic::Level;
use crate::translate::code::Code;
use crate::translate::declarations::Type;
use crate::translate::{Style, Translated, Translation};
use crate::tree::Timer;

#[derive(Clone)]
pub struct TimerVariables<'a> {
    timer: &'a Timer,
    owner: Option<VertexId>,
    pub span: Span,
    /// The duration, if it is a number.
    constant: Option<i64>,
    /// A timeout in a model, and the milliseconds that are left in a test.
    pub clock: String,
    /// Only in a model: whether the timeout is true.
    pub is_due: String,
    is_running: String,
    flag: String,
    /// For a periodic timer that needs them: its duration, and what its timeout was last set to.
    period: Option<[String; 2]>,
}

impl<'a> Translation<'a> {
    pub(super) fn declare_timers(&mut self) -> Translated<()> {
        let chart = self.chart;
        for owner in chart.owners().filter(|owner| owner.is_none_or(|vertex| chart.vertices[vertex].is_state())) {
            self.context = owner;
            for timer in chart.all_reactions_of(owner).flat_map(|reaction| reaction.timers()) {
                let variables = self.declare_timer(timer, owner)?;
                self.plan.timers.push(variables);
            }
        }
        // Of timers that are due at once, Yakindu takes the single ones first, as they were started, then by period.
        self.plan.timers.sort_by_key(|one| {
            let duration = one.constant.unwrap_or(0);
            (one.timer.is_periodic, if one.timer.is_periodic { duration } else { -duration })
        });
        Ok(())
    }

    fn declare_timer(&mut self, timer: &'a Timer, owner: Option<VertexId>) -> Translated<TimerVariables<'a>> {
        let span = timer.duration.amount.span;
        let clock =
            self.names.fresh(&format!("{}Timeout", owner.map_or(&self.name, |state| &self.drawn.vertices[state])));
        let is_test = self.style == Style::Test;
        self.fields.line(span, if is_test { format!("var {clock} : integer") } else { format!("timeout {clock}") });
        let is_due =
            if is_test { format!("{clock} = 0") } else { self.transient(span, &format!("{clock}_is_due"), "boolean") };
        let is_running = self.hidden(span, &format!("{clock}_is_running"), Type::Boolean);
        let flag = self.transient(span, &format!("{clock}_raised"), "boolean");
        let constant =
            self.milliseconds(&timer.duration, &mut Code::default())?.text.parse().ok().map(|time: i64| time.max(1));
        let is_in_step = constant.is_some_and(|time| time % self.plan.execution.period.unwrap_or(1) == 0);
        let period = (timer.is_periodic && !is_in_step)
            .then(|| ["period", "setting"].map(|part| self.hidden(span, &format!("{clock}_{part}"), Type::Integer)));
        Ok(TimerVariables { timer, owner, span, constant, clock, is_due, is_running, flag, period })
    }

    pub(super) fn timer_flag(&self, timer: &Timer) -> Translated<&str> {
        let found = self.plan.timers.iter().find(|known| std::ptr::eq(known.timer, timer));
        let misplaced =
            || Diagnostic::error("statechart", "only a state can wait for a time").at(timer.duration.amount.span);
        found.map(|known| known.flag.as_str()).ok_or_else(misplaced)
    }

    fn set(&self, timer: &TimerVariables, time: &str) -> String {
        match self.style {
            Style::Test => format!("{} := {time};", timer.clock),
            _ => format!("set {} := {time} ms;", timer.clock),
        }
    }

    pub(super) fn start_timers(&mut self, owner: Option<VertexId>) -> Translated<Code> {
        let mut code = Code::default();
        for timer in self.plan.timers.iter().filter(|timer| timer.owner == owner).cloned().collect::<Vec<_>>() {
            let time = match timer.constant {
                Some(time) => time.to_string(),
                None => format!(
                    "({0} < 1 ? 1 : {0})",
                    self.milliseconds(&timer.timer.duration, &mut code)?.within(Level::Sum)
                ),
            };
            timer.period.iter().flatten().for_each(|variable| code.line(timer.span, format!("{variable} := {time};")));
            code.line(timer.span, self.set(&timer, &time));
            code.line(timer.span, format!("{} := true;", timer.is_running));
            if self.style != Style::Test {
                code.line(timer.span, format!("{} := false;", timer.is_due));
            }
        }
        Ok(code)
    }

    pub(super) fn stop_timers(&self, owner: Option<VertexId>) -> Code {
        let mut code = Code::default();
        for timer in self.plan.timers.iter().filter(|timer| timer.owner == owner) {
            code.line(timer.span, format!("{} := false;", timer.is_running));
            // What is left would only tell equal states apart.
            timer.period.iter().flatten().for_each(|variable| code.line(timer.span, format!("{variable} := 0;")));
            code.line(timer.span, self.set(timer, "0"));
        }
        code
    }

    pub(super) fn withdraw_timers(&self) -> Code {
        let mut code = Code::default();
        self.plan.timers.iter().for_each(|timer| code.line(timer.span, format!("{} := false;", timer.flag)));
        code
    }

    /// Raises the events of the timers that are due.
    pub(super) fn expire_timers(&mut self) -> Code {
        let mut code = Code::default();
        for timer in self.plan.timers.clone() {
            let (span, mut body) = (timer.span, Code::of(timer.span, format!("{} := true;", timer.flag)));
            match (&timer.period, self.plan.execution.period) {
                _ if !timer.timer.is_periodic => body.line(span, format!("{} := false;", timer.is_running)),
                (Some([period, setting]), Some(cycle)) if self.style != Style::Test => {
                    // A model sees the timer only at the next cycle, and the time since then counts.
                    body.line(
                        span,
                        format!("{setting} := {period} - ({cycle} - {setting} mod {cycle}) mod {cycle} mod {period};"),
                    );
                    body.line(span, self.set(&timer, setting));
                }
                (Some([period, _]), _) => body.line(span, self.set(&timer, period)),
                (None, _) => body.line(span, self.set(&timer, &timer.constant.unwrap_or(1).to_string())),
            }
            if self.plan.execution.period.is_none() {
                body.append(self.call(Routine::Cycle));
            }
            code.when(span, &format!("{} and {}", timer.is_running, timer.is_due), body);
        }
        code
    }

    /// Lets a test's time pass, from each moment at which something is due to the next.
    pub(super) fn wait(&mut self, given: &str) -> Code {
        let time = self.names.fresh("time_left");
        let (span, leap, mut body) = (self.chart.name.span, self.names.fresh("leap"), Code::default());
        let since_cycle =
            self.plan.execution.period.map(|period| (self.hidden(span, "since_cycle", Type::Integer), period));
        body.when(span, &format!("{time} <= 0"), Code::of(span, "return;"));
        body.line(span, format!("var {leap} : integer := {time};"));
        let timers = self.plan.timers.iter().map(|timer| (timer.is_running.as_str(), timer.clock.clone()));
        for (is_running, left) in
            timers.chain(since_cycle.iter().map(|(since, period)| ("true", format!("{period} - {since}"))))
        {
            body.when(span, &format!("{is_running} and {left} < {leap}"), Code::of(span, format!("{leap} := {left};")));
        }
        body.line(span, format!("{time} := {time} - {leap};"));
        for TimerVariables { is_running, clock, .. } in &self.plan.timers {
            body.when(span, is_running, Code::of(span, format!("{clock} := {clock} - {leap};")));
        }
        body.append(self.expire_timers());
        if let Some((since, period)) = since_cycle {
            body.line(span, format!("{since} := ({since} + {leap}) mod {period};"));
            body.when(span, &format!("{since} = 0"), self.call(Routine::Cycle));
        }
        let mut code = Code::of(span, format!("var {time} : integer := {given};"));
        code.append(self.repeat(span, body));
        code
    }
}
