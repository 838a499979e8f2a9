//! The results of a call as one page that needs no other file.

use fusee_core::{Answer, Cell, ScenarioAnswer, Trace, Verdict};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::text::{mark, verdict};
use crate::{Transcript, matrix};

fn plain(styled: &str) -> String {
    strip_ansi_escapes::strip_str(styled)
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

fn section(answer: &Answer) -> Markup {
    html! {
        section id={ "property-" (answer.index) } {
            h2 { (answer.index) ". " code { (answer.property) } }
            p class=(answer.verdict.word()) { (mark(answer.verdict).0) " " (verdict(answer)) }
            (evidence(&answer.explanation, answer.trace.as_ref(), &answer.notes))
            @if let Some(fault) = &answer.fault { pre { (plain(&crate::diagnostic(fault))) } }
            @if !answer.scenarios.is_empty() {
                details { summary { "All " (answer.scenarios.len()) " scenarios" } @for position in 0..answer.scenarios.len() { (scenario(answer, position)) } }
            }
        }
    }
}

impl Transcript {
    pub fn to_html(&self, title: &str) -> String {
        let with_scenarios: Vec<&Answer> = self.results.iter().filter(|answer| !answer.scenarios.is_empty()).collect();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    h1 { (title) }
                    p { (crate::text::counts(self.results.iter().map(|answer| answer.verdict)).join(", ")) }
                    @for entry in &self.diagnostics { pre { (plain(&crate::diagnostic(&entry.diagnostic))) } }
                    @if !with_scenarios.is_empty() { (matrix(&with_scenarios)) }
                    @for answer in &self.results { (section(answer)) }
                }
            }
        };
        page.into_string() + "\n"
    }
}
