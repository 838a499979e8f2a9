//! Generator files, and the options that stand in for their parts.

use fusee_core::Diagnostic;
use fusee_machine::model::{Name, Period, TimeUnit};
use fusee_syntax::{Grammar, Kind, Parsed};

use super::Parser;
use crate::tasks::{Generator, InstancePeriod, InterfaceMapping, Reference, Task, TaskKind};

const TASKS: &[(&str, TaskKind)] = &[
    ("analysis", TaskKind::Analysis),
    ("verification", TaskKind::Verification),
    ("code", TaskKind::Code),
    ("test", TaskKind::Test),
    ("statechart", TaskKind::Statechart),
    ("interface", TaskKind::Interface),
    ("analysis-model", TaskKind::Analysis),
    ("slicing", TaskKind::Tuning),
];

const REFUSED_TASKS: &str = "adaptive-conformance-check adaptive-test event-priority fault-tree-generation \
    fmea-table-generation model-mutation mutation-based-test-generation phase-statechart statechart-contract \
    statechart-contract-test test-replay trace-generation trace-replay";

const LEAST_PERIOD: &str = "minimum-orchestrating-period";
const MOST_PERIOD: &str = "maximum-orchestrating-period";

/// The key of the task's subject, and its other keys.
fn keys(kind: TaskKind) -> (Option<&'static str>, &'static str) {
    match kind {
        TaskKind::Statechart => (Some("statechart"), "folder file package name mappings"),
        TaskKind::Interface => (Some("statechart"), "folder file package"),
        TaskKind::Code => (Some("component"), "folder project base-package package language"),
        TaskKind::Test => (Some("trace"), "folder project file base-package package language"),
        TaskKind::Analysis => (
            Some("component"),
            "task folder file language property-file initial-state initial-state-setting optimize xsts scheduler \
             optimize-environmental-message-queues minimal-element-set constraint",
        ),
        TaskKind::Verification => (
            None,
            "folder trace-folder test-folder file project svg-file language query-file property-file base-package \
             verification-argument test-language optimize optimize-traces optimize-model optimize-out-events \
             back-annotate-to-original timeout",
        ),
        TaskKind::Tuning | TaskKind::Refused => (None, ""),
    }
}

/// The names of the tasks, and their keys.
pub fn generator_words() -> Vec<&'static str> {
    let of_task = |&(name, kind): &(&'static str, TaskKind)| keys(kind).1.split_whitespace().chain([name]);
    TASKS.iter().flat_map(of_task).chain([LEAST_PERIOD, MOST_PERIOD]).collect()
}

impl Parser<'_> {
    pub(super) fn generator(&mut self) -> Parsed<Generator> {
        let mut generator = Generator::default();
        while self.at_any(&["import", "include"]) {
            let list = match self.cursor.advance().text {
                "include" => &mut generator.includes,
                _ if self.cursor.eat("external") => &mut generator.externals,
                _ if self.cursor.eat("trace") => &mut generator.traces,
                // Only tasks that are refused need scenarios.
                _ if self.cursor.eat("scenario") => &mut Vec::new(),
                _ => &mut generator.packages,
            };
            list.push(self.import_path()?);
        }
        while !self.cursor.at_end() {
            generator.tasks.push(self.task()?);
        }
        Ok(generator)
    }

    fn task(&mut self) -> Parsed<Task> {
        let keyword = self.hyphenated()?;
        let known = TASKS.iter().find(|(word, _)| *word == keyword.text).map(|&(_, kind)| kind);
        if known.is_none() && !REFUSED_TASKS.split(' ').any(|word| word == keyword.text) {
            let words = TASKS.iter().map(|(word, _)| *word).chain(REFUSED_TASKS.split(' '));
            return self.unknown_word("task", &keyword, words);
        }
        let mut task = Task { kind: known.unwrap_or(TaskKind::Refused), keyword, ..Task::default() };
        match task.kind {
            TaskKind::Tuning | TaskKind::Refused => self.skip_braces()?,
            // The form of version 2.0.
            TaskKind::Statechart if !self.cursor.at("{") => {
                task.subject.name = self.name()?;
                task.mappings = self.optional("mappings", Self::mappings)?.unwrap_or_default();
            }
            _ => drop(self.entries(|this| this.entry(&mut task))?),
        }
        if task.setting("xsts").is_some() {
            task.keyword.text += " of an xsts model";
            task.kind = TaskKind::Refused;
        }
        match keys(task.kind).0 {
            Some(key) if task.subject.name.text.is_empty() => {
                let error = Diagnostic::error("syntax", format!("this task names no {key}")).at(task.keyword.span);
                Err(self.cursor.fail(error.hint(format!("add `{key} : NAME`"))))
            }
            _ => Ok(task),
        }
    }

    fn entry(&mut self, task: &mut Task) -> Parsed<()> {
        // Early versions have no `constraint` around the period.
        if task.kind == TaskKind::Analysis && self.cursor.at("minimum") {
            let start = self.cursor.position();
            task.periods.push(self.instance_period(Vec::new())?);
            task.wording.push(("constraint".into(), self.words_since(start)));
            return Ok(());
        }
        let (start, key, (subject, others)) = (self.cursor.position(), self.hyphenated()?, keys(task.kind));
        let is_subject = subject == Some(&key.text);
        let is_repeated = task.wording.iter().any(|(known, _)| *known == key.text);
        if is_repeated && (is_subject || key.text == "constraint") {
            let error = Diagnostic::error("duplicate", format!("this task has a second `{}`", key.text));
            return Err(self.cursor.fail(error.at(key.span)));
        }
        match key.text.as_str() {
            _ if is_subject => task.subject = self.after(":", Self::reference)?,
            word if task.kind == TaskKind::Analysis && word.ends_with("-coverage") => self.coverage(&key, task)?,
            word if !others.split(' ').any(|known| known == word) => {
                return self.unknown_word("setting", &key, others.split(' ').chain(subject));
            }
            "mappings" => task.mappings.extend(self.mappings()?),
            "constraint" => task.periods = self.after(":", Self::constraint)?,
            "timeout" => drop(self.after(":", Self::duration)?),
            _ => task.settings.push((key.clone(), self.after(":", Self::text_or_word)?)),
        }
        task.wording.push((key.text, self.words_since(start)));
        Ok(())
    }

    fn words_since(&self, start: usize) -> String {
        self.cursor.since(start).iter().map(|token| token.text).collect::<Vec<_>>().join(" ")
    }

    fn text_or_word(&mut self) -> Parsed<Name> {
        if self.cursor.peek().kind == Kind::Text { self.import_path() } else { self.hyphenated() }
    }

    pub(super) fn reference(&mut self) -> Parsed<Reference> {
        Ok(Reference { name: self.name()?, arguments: self.parenthesised(Self::expression)? })
    }

    fn mappings(&mut self) -> Parsed<Vec<InterfaceMapping>> {
        let pair = |this: &mut Self| Ok((this.after("map", Self::name)?, this.after("=", Self::name)?));
        self.entries(|this| {
            let (yakindu, gamma) = pair(this)?;
            let is_provided = this.after("as", |this| this.keyword(&[("provided", true), ("required", false)]))?;
            let events = if this.cursor.at("{") { this.entries(pair)? } else { Vec::new() };
            Ok(InterfaceMapping { yakindu, gamma, is_provided, events })
        })
    }

    fn constraint(&mut self) -> Parsed<Vec<InstancePeriod>> {
        self.entries(|this| {
            if this.cursor.ahead(1).text == "-" {
                return this.instance_period(Vec::new());
            }
            let instance = if this.cursor.eat("top") { Vec::new() } else { this.names("->")? };
            this.after(":", |this| this.between("{", "}", |this| this.instance_period(instance)))
        })
    }

    fn instance_period(&mut self, instance: Vec<Name>) -> Parsed<InstancePeriod> {
        let start = self.here();
        let mut bound = |key| self.keyword(&[(key, ())]).and_then(|()| self.after(":", Self::duration));
        let bounds = [bound(LEAST_PERIOD)?, bound(MOST_PERIOD)?];
        Ok(InstancePeriod { instance, bounds, span: self.cursor.span_from(start) })
    }

    /// `10ms` or `10..20ms`
    pub(super) fn period(&mut self) -> Parsed<Period> {
        let start = self.here();
        let first = self.quantity()?;
        let last = self.optional("..", Self::quantity)?.unwrap_or(first);
        let unit = last.1.unwrap_or_default();
        let bounds = [first, last].map(|(number, own)| nanoseconds(number, own.unwrap_or(unit)));
        let period = crate::resolve::period(bounds, self.cursor.span_from(start));
        period.map_err(|error| self.cursor.fail(error))
    }

    /// Items in braces, with nothing between them.
    pub(super) fn entries<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.between("{", "}", |this| {
            std::iter::from_fn(|| (!this.cursor.at("}") && !this.cursor.at_end()).then(|| item(this))).collect()
        })
    }

    pub(super) fn skip_braces(&mut self) -> Parsed<()> {
        let item = |this: &mut Self| match this.cursor.at("{") {
            true => this.nested(Self::skip_braces),
            false => Ok(_ = this.cursor.advance()),
        };
        self.entries(item).map(drop)
    }

    pub(super) fn hyphenated(&mut self) -> Parsed<Name> {
        let mut word = self.name()?;
        while self.cursor.at("-") && !self.cursor.peek().spaced {
            let next = self.after("-", Self::name)?;
            word.text.extend(["-", &next.text]);
            word.span = word.span.to(next.span);
        }
        Ok(word)
    }

    pub(super) fn unknown_word<'w, T>(
        &mut self,
        what: &str,
        word: &Name,
        known: impl IntoIterator<Item = &'w str>,
    ) -> Parsed<T> {
        Err(self.cursor.fail(crate::resolve::unknown(what, word, known)))
    }
}

impl<'a> Parser<'a> {
    fn quantity(&mut self) -> Parsed<(&'a str, Option<TimeUnit>)> {
        if !matches!(self.cursor.peek().kind, Kind::Integer | Kind::Real) {
            return self.cursor.expected("a time such as `10ms` or `0..2s`");
        }
        let number = self.cursor.advance().text;
        Ok((number, (self.cursor.peek().kind == Kind::Word).then(|| self.time_unit()).transpose()?))
    }
}

/// Gives nothing unless the number is a whole number of nanoseconds.
fn nanoseconds(decimal: &str, unit: TimeUnit) -> Option<i64> {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let scaled = format!("{whole}{fraction}").parse::<i64>().ok()?.checked_mul(unit.nanoseconds())?;
    let scale = 10_i64.checked_pow(fraction.len().try_into().ok()?)?;
    (scaled % scale == 0).then_some(scaled / scale)
}
