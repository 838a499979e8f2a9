//! Results for people, event by event.

use anstyle::{AnsiColor, Style};
use fusee_core::{Answer, Event, Quantity, Summary, Trace, Verdict};

use crate::words::{counted, duration, grouped, megabytes, printable, wrapped};
use crate::{diagnostic, trace};

/// A longer property goes on in the lines below its verdict, and a very long one is cut.
const WIDEST_PROPERTY: usize = 60;
const MOST_PROPERTY_LINES: usize = 4;
const MOST_PROCESSES: usize = 20;

/// How much of the evidence is shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Detail {
    /// Show the traces of properties that hold too.
    pub witnesses: bool,
    /// Leave nothing out of long traces.
    pub whole_traces: bool,
    /// Curves are being saved, so nobody needs to be told how.
    pub saves_curves: bool,
}

#[derive(Default)]
pub struct Text {
    detail: Detail,
    index_width: usize,
    property_width: usize,
    /// Whether properties are being checked, so that a tally is due.
    planned: bool,
    verdicts: Vec<Verdict>,
    /// Only their numbers and scenarios are kept.
    with_scenarios: Vec<Answer>,
}

impl Text {
    pub fn new(detail: Detail) -> Self {
        Self { detail, index_width: 1, ..Self::default() }
    }

    /// The whole lines that an event adds to the results. Diagnostics and progress add none.
    pub fn render(&mut self, event: &Event) -> String {
        let lines = match event {
            Event::Planned(properties) => {
                let widths = properties.iter().map(|(_, text)| property_lines(text)[0].chars().count());
                self.property_width = widths.max().unwrap_or(0);
                self.index_width = properties.iter().map(|(index, _)| index.to_string().len()).max().unwrap_or(1);
                self.planned = true;
                Vec::new()
            }
            Event::Answer(answer) => self.answer(answer),
            Event::Table(table) => [vec![String::new()], crate::grid::lines(table), vec![String::new()]].concat(),
            Event::Summary(summary) => summary_lines(summary),
            Event::Run { trace, .. } if trace.is_timed() => {
                [trace::lines(trace, true), trace::last_state(trace)].concat()
            }
            Event::Run { trace, .. } if self.detail.whole_traces => trace::lines(trace, true),
            Event::Run { trace, .. } => trace::rows(trace, 0..trace.times.len()),
            Event::Suite(suite) => crate::suite::lines(suite),
            Event::Files(files) => {
                files.iter().map(|file| printable(&format!("wrote {}", file.path.display()))).collect()
            }
            Event::Obsolete(paths) => {
                paths.iter().map(|path| printable(&format!("removed {}", path.display()))).collect()
            }
            Event::Diagnostic(_) | Event::Illustration(_) | Event::Progress(_) | Event::TraceFile { .. } => Vec::new(),
        };
        lines.into_iter().map(|line| line + "\n").collect()
    }

    /// The last line of a check, such as `1 holds, 1 fails, in 2 ms`, after the matrix of scenarios if there are any.
    pub fn tally(&self, seconds: f64) -> String {
        let mut answers: Vec<&Answer> = self.with_scenarios.iter().collect();
        answers.sort_by_key(|answer| answer.index);
        let mut lines = if answers.is_empty() { Vec::new() } else { crate::matrix::lines(&answers) };
        let parts = [counts(self.verdicts.iter().copied()), vec![format!("in {}", duration(seconds))]];
        lines.extend(self.planned.then(|| parts.concat().join(", ")));
        lines.into_iter().map(|line| line + "\n").collect()
    }

    fn answer(&mut self, answer: &Answer) -> Vec<String> {
        self.verdicts.push(answer.verdict);
        if !answer.scenarios.is_empty() {
            self.with_scenarios
                .push(Answer { scenarios: answer.scenarios.clone(), ..Answer::new(answer.index, "", answer.verdict) });
        }
        if answer.model.is_some() && !self.detail.whole_traces {
            // The table has the rest.
            self.planned = true;
            let model = answer.model.iter().filter(|_| matches!(answer.verdict, Verdict::Unknown | Verdict::Error));
            return model
                .map(|model| printable(&format!("{model}: {}: {}", answer.property, verdict(answer))))
                .collect();
        }
        let (mark, style) = mark(answer.standing());
        let mut details =
            if self.planned { property_lines(&answer.property) } else { vec![printable(&answer.property)] };
        let property = details.remove(0);
        details.extend(answer.model.iter().map(|model| printable(&format!("in {model}"))));
        details.extend(evidence(answer, self.detail));
        let has_unseen_curves = !answer.curves.is_empty() && !self.detail.saves_curves;
        details.extend(has_unseen_curves.then(|| "--save-trace plot.svg draws the curves".into()));
        let Self { index_width, property_width, .. } = *self;
        let (index, verdict) = (answer.index, printable(&verdict(answer)));
        let headline = format!(
            "{style}{mark}{style:#} {index:>index_width$}  {property:property_width$}    {style}{verdict}{style:#}"
        );
        let indent = " ".repeat(index_width + 4);
        [headline].into_iter().chain(details.iter().map(|line| format!("{indent}{line}"))).collect()
    }
}

/// The lines that go below a verdict.
pub(crate) fn evidence(answer: &Answer, detail: Detail) -> Vec<String> {
    let readings = answer.readings.iter().filter(|_| answer.readings.len() > 1);
    let mut lines: Vec<String> = readings.chain(&answer.explanation).map(|line| printable(line)).collect();
    let shown = answer.trace.as_ref().filter(|_| detail.witnesses || answer.verdict != Verdict::Holds);
    lines.extend(shown.into_iter().flat_map(|trace| trace::lines(trace, detail.whole_traces)));
    lines.extend(answer.fault.iter().flat_map(|fault| diagnostic(fault).lines().map(String::from).collect::<Vec<_>>()));
    lines.extend(answer.realizability.iter().flat_map(|found| crate::realizability::lines(found, detail)));
    lines.extend(answer.notes.iter().map(|note| format!("note: {}", printable(note))));
    lines
}

/// Such as `1 holds` and `2 fail`.
pub(crate) fn counts(verdicts: impl Iterator<Item = Verdict> + Clone) -> Vec<String> {
    let kinds = [
        (Verdict::Holds, "hold"),
        (Verdict::Fails, "fail"),
        (Verdict::Value, "values"),
        (Verdict::Unknown, "unknown"),
        (Verdict::Error, "errors"),
    ];
    let part = |(verdict, several): (Verdict, _)| match verdicts.clone().filter(|&found| found == verdict).count() {
        0 => None,
        1 => Some(format!("1 {}", verdict.word())),
        count => Some(format!("{count} {several}")),
    };
    kinds.into_iter().filter_map(part).collect()
}

pub(crate) fn mark(verdict: Verdict) -> (char, Style) {
    let (mark, colour) = match verdict {
        Verdict::Holds => ('✓', AnsiColor::Green),
        Verdict::Fails => ('✗', AnsiColor::Red),
        Verdict::Value => ('=', AnsiColor::Cyan),
        Verdict::Unknown => ('?', AnsiColor::Yellow),
        Verdict::Error => ('!', AnsiColor::Red),
    };
    (mark, colour.on_default())
}

/// There is at least one.
fn property_lines(property: &str) -> Vec<String> {
    let mut lines: Vec<String> =
        wrapped(&printable(property), WIDEST_PROPERTY, " ").into_iter().map(String::from).collect();
    if lines.len() > MOST_PROPERTY_LINES {
        lines.truncate(MOST_PROPERTY_LINES);
        lines[MOST_PROPERTY_LINES - 1] += " …";
    }
    lines
}

/// The trace that goes below a diagnostic.
pub fn illustration(trace: &Trace, detail: Detail) -> String {
    trace::lines(trace, detail.whole_traces).iter().map(|line| format!("     {line}\n")).collect()
}

/// Such as `fails after 3 steps`.
pub fn verdict(answer: &Answer) -> String {
    let mut words: String = match (answer.verdict, answer.readings.as_slice()) {
        (Verdict::Value, [reading]) => return reading.clone(),
        (Verdict::Value, _) => return answer.value.as_ref().map(Quantity::to_string).unwrap_or_default(),
        (other, _) => other.word().into(),
    };
    match answer.trace.as_ref().map(|trace| (trace.steps(), trace.times.len())) {
        _ if let Some(log) = &answer.log => words.push_str(&format!(" on {log}")),
        None => {}
        Some((0, 0 | 1)) => words += " at the start",
        Some((0, _)) => words += " before any step",
        Some((steps, _)) => words.push_str(&format!(" after {}", counted(steps as u64, "step"))),
    }
    words += answer.surprise().unwrap_or_default();
    if let (Some(assumes), Verdict::Holds | Verdict::Fails) = (&answer.assumes, answer.verdict) {
        words.push_str(&format!(", {assumes}"));
    }
    // A fault is spelled out below the trace.
    if let (Some(reason), None) = (&answer.reason, &answer.fault) {
        words.push_str(&format!(": {reason}"));
    }
    let stats = &answer.stats;
    if answer.verdict == Verdict::Unknown && stats.states > 0 {
        words.push_str(&format!(
            " ({}, {}, {})",
            counted(stats.states, "state"),
            megabytes(stats.bytes),
            duration(stats.seconds)
        ));
    }
    words
}

fn summary_lines(summary: &Summary) -> Vec<String> {
    let mut fields = vec![("language", summary.language.clone())];
    for (kind, count) in &summary.counts {
        let mut value = grouped(count);
        if kind == "processes" {
            let names = &summary.processes[..summary.processes.len().min(MOST_PROCESSES)];
            value += &format!(": {}{}", names.join(", "), if names.len() < *count { ", …" } else { "" });
        }
        fields.push((kind, value));
    }
    fields.extend((!summary.features.is_empty()).then(|| ("features", summary.features.join(", "))));
    fields.extend(summary.reachable_states.as_ref().map(|count| ("reachable states", grouped(count))));
    for (position, (index, text)) in summary.properties.iter().enumerate() {
        fields.push((if position == 0 { "properties" } else { "" }, format!("{index}  {text}")));
        let scenarios =
            summary.scenarios.iter().filter(|(own, _)| own == index).flat_map(|(_, all)| crate::matrix::plan(all));
        fields.extend(scenarios.map(|line| ("", format!("     {line}"))));
    }
    let width = fields.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let fields = fields.iter().map(|(name, value)| printable(&format!("{name:width$}  {value}")));
    let notes = summary.notes.iter().map(|note| format!("note: {}", printable(note)));
    fields.chain(notes).chain(summary.requirements.iter().flat_map(crate::requirement::lines)).collect()
}
