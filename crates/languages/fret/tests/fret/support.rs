//! Opens texts, and compares formulas on random runs.

use std::collections::HashMap;

use fusee_core::{Diagnostic, Diagnostics, Rational, Sources};
use fusee_fret::{Document, Format};
use fusee_requirements::reference::{Evaluator, Run};
use fusee_requirements::{Clock, Definitions, Expr, Kind, Meaning, Sentence};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub fn meaning(text: &str) -> Meaning {
    let mut sources = Sources::default();
    let file = sources.add("text", text);
    fusee_fret::requirement(&sources, file).meaning
}

#[track_caller]
pub fn sentence(text: &str) -> Sentence {
    match meaning(text) {
        Meaning::Sentence(sentence) => *sentence,
        other => panic!("{text}: {other:?}"),
    }
}

#[track_caller]
pub fn formula(text: &str) -> Expr {
    match meaning(text) {
        Meaning::Formula(formula) => formula,
        other => panic!("{text}: {other:?}"),
    }
}

pub struct Opened {
    pub document: Option<Document>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

impl Opened {
    pub fn new(name: &str, text: &str, columns: &[(&str, &str)]) -> Self {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let file = sources.add(name, text.trim_start_matches('\u{feff}'));
        let columns: Vec<_> = columns.iter().map(|&(field, header)| (field.into(), header.into())).collect();
        let document = fusee_fret::open(&mut sources, file, &columns, &mut diagnostics);
        Self { document, sources, diagnostics: diagnostics.into_sorted() }
    }

    /// The text that a diagnostic points at.
    pub fn marked(&self, diagnostic: &Diagnostic) -> &str {
        let span = diagnostic.span.unwrap();
        &self.sources.text(span.file)[span.bytes()]
    }
}

#[track_caller]
pub fn open(name: &str, text: &str) -> Document {
    let Opened { document, diagnostics, .. } = Opened::new(name, text, &[]);
    document.unwrap_or_else(|| panic!("{diagnostics:?} in\n{text}"))
}

#[track_caller]
pub fn written(document: &Document, format: Format) -> String {
    fusee_fret::write(document, format, Clock::Absent, &mut Diagnostics::default()).unwrap()
}

/// All that should survive a change of format.
pub fn contents(document: &Document) -> Vec<String> {
    let requirements = document.project.requirements.iter().zip(&document.remarks).map(|(one, remarks)| {
        let words: Vec<_> = one.text.split_whitespace().collect();
        format!("{:?}", (&one.id, &one.parent, &one.project, &one.rationale, words, remarks))
    });
    let variables = document.project.variables.iter().map(|one| {
        let definition = one.definition.clone().map(|expr| fusee_fret::show(&expr.unwrap()));
        format!("{:?}", (&one.project, &one.component, &one.name, one.role, one.sort, definition, &one.description))
    });
    let mut variables: Vec<_> = variables.collect();
    variables.sort();
    requirements.chain(variables).collect()
}

/// On a stack like that of a call.
pub fn deeply(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 20).spawn(test).unwrap().join().unwrap();
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Finite,
    Infinite,
    Past,
}

impl Reading {
    pub fn of(self, sentence: &Sentence) -> Expr {
        match self {
            Self::Past => sentence.past(Clock::Absent).unwrap().formula(),
            _ => sentence.future(Clock::Absent, self == Self::Finite).unwrap(),
        }
    }
}

/// Each comparison or call becomes a boolean, so that two formulas agree only if theirs are the same.
pub fn propositional(formulas: [&Expr; 2]) -> [Expr; 2] {
    let mut atoms = HashMap::new();
    formulas.map(|formula| {
        formula.rewrite(&mut |part| {
            let fresh = Expr::variable(&format!("atom {}", atoms.len()));
            let is_atom = matches!(part.kind(), Kind::Compare(_) | Kind::Call(_));
            if is_atom { atoms.entry(part).or_insert(fresh).clone() } else { part }
        })
    })
}

/// A run on which they differ. The runs are up to twice as long as the largest bound, and variables change at
/// different rates, so that deadlines are both met and missed.
pub fn difference(formulas: &[Expr; 2], definitions: &Definitions, reading: Reading, runs: usize) -> Option<Run> {
    let both = Expr::new(Kind::Iff, formulas.to_vec(), None);
    let (mut random, mut bound) = (Xoshiro256PlusPlus::seed_from_u64(5), 3);
    both.walk(&mut |part| {
        if let Kind::Since(window) | Kind::Until(window) = part.kind() {
            bound = bound.max(window.last.unwrap_or(window.first) as usize);
        }
    });
    let variables = Expr::variables([&both], definitions);
    (0..runs).find_map(|_| {
        let length = random.random_range(1..=2 * bound + 6);
        let loop_start = (reading == Reading::Infinite).then(|| random.random_range(0..length));
        let mut run = Run { length, loop_start, ..Run::default() };
        for (name, _) in &variables {
            let rates = [0.5, 0.9, 0.5 / bound as f64];
            let changes = [(); 2].map(|()| rates[random.random_range(0..3)]);
            let mut value = random.random_bool(0.5);
            let values = (0..length).map(|_| {
                value ^= random.random_bool(changes[usize::from(value)]);
                Rational::from(u8::from(value))
            });
            run.values.insert(name.clone(), values.collect());
        }
        let mut evaluator = Evaluator::new(&run, definitions, &both);
        let mut steps = if reading == Reading::Past { 0..length } else { 0..1 };
        (!steps.all(|step| evaluator.holds(&both, step) == Some(true))).then_some(run)
    })
}

#[track_caller]
pub fn assert_same(one: &Expr, other: &Expr, reading: Reading) {
    let run = difference(&[one.clone(), other.clone()], &Definitions::new(), reading, 60);
    assert!(run.is_none(), "{}\n{}\n{run:?}", fusee_fret::show(one), fusee_fret::show(other));
}

/// A sentence for each scope, condition and timing.
pub fn templates() -> Vec<String> {
    let scopes = ["", "in m", "unless in m", "before m", "after m", "only in m", "only before m", "only after m"];
    let timings = "|immediately|at the next timepoint|finally|always|never|eventually|within 2 ticks|for 2 ticks|\
                   after 2 ticks|until s|before s";
    let starts =
        scopes.iter().flat_map(|scope| ["", "upon c", "whenever c"].map(|condition| format!("{scope} {condition}")));
    starts
        .flat_map(|start| timings.split('|').map(move |timing| format!("{start} pump shall {timing} satisfy r")))
        .collect()
}
