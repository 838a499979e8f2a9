//! The results of a call as one page that needs no other file.

use std::collections::{BTreeMap, BTreeSet};

use fusee_core::{Answer, Cell, ScenarioAnswer, Table, Trace, Verdict};
use fusee_exchange::plots;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::text::{mark, verdict};
use crate::words::plain;
use crate::{Detail, Transcript, matrix};

const STYLE: PreEscaped<&str> = PreEscaped(include_str!("page.css"));
const WHOLE: Detail = Detail { witnesses: true, whole_traces: true, saves_curves: true };

/// What it takes to get the same results again.
pub struct Provenance {
    pub command: String,
    pub seed: u64,
    /// Each file that was read, with its SHA-256.
    pub inputs: Vec<(String, String)>,
}

fn anchor(answer: &Answer, scenario: usize) -> String {
    format!("property-{}-{}", answer.index, scenario + 1)
}

fn evidence(explanation: &[String], trace: Option<&Trace>, notes: &[String]) -> Markup {
    let lines = trace.map(|trace| crate::trace::lines(trace, false)).unwrap_or_default();
    html! {
        @if !explanation.is_empty() || trace.is_some() { pre { (plain(&[explanation, &lines].concat().join("\n"))) } }
        @for note in notes { p.dim { "note: " (note) } }
    }
}

fn matrix(answers: &[&Answer]) -> Markup {
    let table = matrix::table(answers);
    // A cell leads to the scenario that shows its verdict.
    let target = |answer: &Answer, heading: &str, verdict: Verdict| {
        let is_it = |scenario: &ScenarioAnswer| scenario.heading() == heading && scenario.verdict == Some(verdict);
        format!("#{}", anchor(answer, answer.scenarios.iter().position(is_it).unwrap_or(0)))
    };
    html! {
        .scroll { table {
            thead { tr { th { "requirement" } @for heading in &table.columns { th { (heading.replace(' ', "\n")) } } } }
            tbody { @for (answer, row) in answers.iter().zip(&table.rows) { tr {
                th title=(answer.property) { a href={ "#property-" (answer.index) } { b { (answer.index) } " " code { (answer.property) } } }
                @for (heading, cell) in table.columns.iter().zip(&row.cells) {
                    @if let Some(Cell { verdict, text }) = cell {
                        td class=(verdict.word()) { a href=(target(answer, heading, *verdict)) title=(verdict.word()) { (mark(*verdict).0) " " (text) } }
                    } @else { td {} }
                }
            } } }
        } }
        p.dim { (matrix::KEY) }
    }
}

fn scenario(answer: &Answer, position: usize) -> Markup {
    let scenario = &answer.scenarios[position];
    let (verdict, basis) =
        (scenario.verdict.unwrap_or(Verdict::Unknown), scenario.isomorphic_to.or(scenario.dominated_by));
    html! {
        div id=(anchor(answer, position)) {
            p {
                span class=(verdict.word()) { (mark(verdict).0) " " (scenario.value.as_ref().map_or(verdict.word().into(), ToString::to_string)) }
                ": " (scenario.title())
                @if scenario.vanishing { "; failures may vanish" }
                @if let Some(reason) = &scenario.reason { "; " (reason) }
                @if let Some(basis) = basis {
                    " " a.dim href={ "#" (anchor(answer, basis)) } { "(" (matrix::inference(scenario, &answer.scenarios).unwrap_or_default()) ")" }
                }
            }
            (evidence(&scenario.explanation, scenario.trace.as_ref(), &scenario.notes))
        }
    }
}

fn grid(Table { corner, columns, rows }: &Table) -> Markup {
    html! {
        .scroll { table {
            thead { tr { th { (corner) } @for heading in columns { th { (heading) } } } }
            tbody { @for row in rows { tr {
                th title=(row.heading) { (row.heading) }
                @for cell in &row.cells {
                    @if let Some(Cell { verdict, text }) = cell { td class=(verdict.word()) { (mark(*verdict).0) " " (text) } } @else { td {} }
                }
            } } }
        } }
    }
}

fn section(answer: &Answer) -> Markup {
    let [brief, whole] = [Detail { whole_traces: false, ..WHOLE }, WHOLE]
        .map(|detail| plain(&crate::text::evidence(answer, detail).join("\n")));
    let id = (answer.model.is_none() && answer.swept.is_none() && answer.log.is_none())
        .then(|| format!("property-{}", answer.index));
    html! {
        section id=[id] {
            h2 { @if let Some(model) = &answer.model { (model) ", " } (answer.index) ". " code { (answer.property) } }
            p class=(answer.standing().word()) { (mark(answer.standing()).0) " " (verdict(answer)) }
            @if !brief.is_empty() { pre { (brief) } }
            @if brief != whole { details { summary { "Every step and variable" } pre { (whole) } } }
            // The plots escape the names in them.
            @if !answer.curves.is_empty() { (PreEscaped(plots::curves_svg(&answer.curves, "", "time"))) }
            @if let Some(histogram) = &answer.histogram { (PreEscaped(plots::histogram_svg(histogram, ""))) }
            @if !answer.scenarios.is_empty() {
                details { summary { "All " (answer.scenarios.len()) " scenarios" } @for position in 0..answer.scenarios.len() { (scenario(answer, position)) } }
            }
        }
    }
}

/// For a notebook.
pub fn trace_html(trace: &Trace) -> String {
    html! { .fusee { style { (STYLE) } pre { (plain(&crate::trace::lines(trace, false).join("\n"))) } } }.into_string()
}

impl Transcript {
    fn findings(&self) -> Markup {
        let with_scenarios =
            self.results.iter().filter(|answer| !answer.scenarios.is_empty() && answer.model.is_none());
        let with_scenarios: Vec<&Answer> = with_scenarios.collect();
        html! {
            @if self.results.len() > 1 { p { (crate::text::counts(self.results.iter().map(|answer| answer.verdict)).join(", ")) } }
            @if let Some(table) = &self.table { (grid(table)) }
            @for entry in &self.diagnostics {
                pre { (plain(&crate::diagnostic(&entry.diagnostic))) }
                (evidence(&[], entry.trace.as_ref(), &[]))
            }
            @if !with_scenarios.is_empty() { (matrix(&with_scenarios)) }
            @for answer in &self.results { (section(answer)) }
        }
    }

    /// For a notebook.
    pub fn to_html_fragment(&self) -> String {
        html! { .fusee { style { (STYLE) } (self.findings()) } }.into_string()
    }

    pub fn to_html(&self, title: &str, Provenance { command, seed, inputs }: &Provenance) -> String {
        let mut assumed = BTreeMap::<&str, BTreeSet<usize>>::new();
        for answer in &self.results {
            answer.assumes.iter().for_each(|words| _ = assumed.entry(words).or_default().insert(answer.index));
        }
        let numbers = |indices: BTreeSet<usize>| indices.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="color-scheme" content="light dark";
                    title { (title) }
                    style { (STYLE) }
                }
                body.fusee {
                    h1 { (title) }
                    (self.findings())
                    section {
                        h2 { "How these results were made" }
                        dl {
                            dt { "Version" } dd { "Fusee " (env!("CARGO_PKG_VERSION")) }
                            dt { "Command" } dd { code { (command) } }
                            dt { "Seed" } dd { (seed) }
                            @if !assumed.is_empty() { dt { "Assumptions" } dd { @for (words, indices) in assumed { p { "Property " (numbers(indices)) ": " (words) } } } }
                            dt { "Inputs, by SHA-256" } dd { @for (path, hash) in inputs { p { code { (hash) "  " (path) } } } }
                        }
                    }
                }
            }
        };
        page.into_string() + "\n"
    }
}
