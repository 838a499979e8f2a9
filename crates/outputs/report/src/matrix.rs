//! The answers about a redundant system, by requirement and scenario.

use fusee_core::{Answer, Cell, Row, ScenarioAnswer, Table, Verdict};

/// Longer headings are replaced by letters.
const WIDEST: usize = 100;

/// Its columns are named after the scenarios, and the fault-free one comes first. Each row goes with an answer.
pub(crate) fn table(answers: &[&Answer]) -> Table {
    let mut columns = Vec::<String>::new();
    for scenario in answers.iter().flat_map(|answer| &answer.scenarios) {
        columns.extend((!columns.iter().any(|known| known == scenario.heading())).then(|| scenario.heading().into()));
    }
    let row = |answer: &&Answer| {
        let cell = |heading: &String| {
            cell(&answer.scenarios.iter().filter(|scenario| scenario.heading() == heading).collect::<Vec<_>>())
        };
        Row { heading: answer.index.to_string(), cells: columns.iter().map(cell).collect() }
    };
    Table { corner: String::new(), rows: answers.iter().map(row).collect(), columns }
}

/// The worst verdict of all viewpoints, and unless it holds, those that have it. Other marks may follow with theirs.
fn cell(scenarios: &[&ScenarioAnswer]) -> Option<Cell> {
    let mut verdicts =
        Verdict::WORST_FIRST.into_iter().filter(|&verdict| scenarios.iter().any(|one| one.verdict == Some(verdict)));
    let text = |verdict: Verdict| {
        let having = scenarios.iter().filter(|one| one.verdict == Some(verdict) && verdict != Verdict::Holds);
        let texts = having.filter_map(|one| {
            one.value.as_ref().map(ToString::to_string).or(one.viewpoint.map(|division| division.to_string()))
        });
        texts.collect::<Vec<_>>().join(",")
    };
    let verdict = verdicts.next()?;
    let others = verdicts
        .filter(|&other| other != Verdict::Holds)
        .map(|other| format!(" {} {}", crate::text::mark(other).0, text(other)));
    Some(Cell { verdict, text: text(verdict) + &others.collect::<String>() })
}

pub(crate) const KEY: &str =
    "Numbers are the viewpoints that have the mark. A cell is empty where a scenario does not apply.";

fn letters(position: usize) -> String {
    let last = char::from(b'A' + (position % 26) as u8);
    if position < 26 { last.into() } else { format!("{}{last}", letters(position / 26 - 1)) }
}

pub(crate) fn lines(answers: &[&Answer]) -> Vec<String> {
    let (mut table, mut legend) = (table(answers), Vec::new());
    if table.columns.iter().map(|heading| heading.len() + 3).sum::<usize>() > WIDEST {
        for (position, heading) in table.columns.iter_mut().skip(1).enumerate() {
            legend.push(crate::words::printable(&format!(
                "{}: {}",
                letters(position),
                std::mem::replace(heading, letters(position))
            )));
        }
    }
    let has_viewpoints = answers
        .iter()
        .flat_map(|answer| &answer.scenarios)
        .any(|one| one.viewpoint.is_some() && one.verdict != Some(Verdict::Holds));
    [
        vec![String::new()],
        crate::grid::lines(&table),
        legend,
        Vec::from_iter(has_viewpoints.then(|| KEY.into())),
        vec![String::new()],
    ]
    .concat()
}

/// Why a scenario needs no check of its own.
pub(crate) fn inference(scenario: &ScenarioAnswer, all: &[ScenarioAnswer]) -> Option<String> {
    let isomorphic = scenario.isomorphic_to.map(|other| format!("isomorphic to {}", all[other].title()));
    isomorphic.or(scenario.dominated_by.map(|other| format!("dominated by {}", all[other].title())))
}

/// One line for each scenario of a requirement that has not been checked.
pub(crate) fn plan(scenarios: &[ScenarioAnswer]) -> Vec<String> {
    let width = scenarios.iter().map(|scenario| scenario.title().chars().count()).max().unwrap_or(0);
    let line = |scenario: &ScenarioAnswer| {
        let inference = inference(scenario, scenarios).unwrap_or_else(|| "checked".into());
        format!(
            "{:width$}    {inference}{}",
            scenario.title(),
            if scenario.vanishing { "; failures may vanish" } else { "" }
        )
    };
    scenarios.iter().map(line).collect()
}
