use std::path::Path;

use fusee_core::{Bundle, Diagnostics, Located, Severity, Sources};
use fusee_program::{Expr, Halt};
use fusee_timed::{Network, Predicate, Question};
use fusee_uppaal::{Asked, Meaning, Model};

pub const IDLE: &str = "process P() { state a; init a; } system P;";

pub struct Opened {
    pub model: Option<Model>,
    pub sources: Sources,
    pub diagnostics: Vec<Located>,
}

pub fn open_with(name: &str, contents: impl Into<Vec<u8>>, settings: &[(&str, &str)]) -> Opened {
    let (mut sources, mut found) = (Sources::default(), Diagnostics::default());
    let settings: Vec<_> = settings.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let files = Bundle::default().with(name, contents);
    let model = fusee_uppaal::open(&files, &mut sources, Path::new(name), &settings, &mut found);
    let diagnostics = found.into_sorted().into_iter().map(|diagnostic| sources.locate(diagnostic)).collect();
    Opened { model, sources, diagnostics }
}

pub fn xta(text: &str) -> Opened {
    open_with("model.xta", text, &[])
}

pub fn xml(text: &str) -> Opened {
    open_with("model.xml", text, &[])
}

pub fn declaring(declarations: &str) -> Opened {
    xta(&format!("{declarations}\n{IDLE}"))
}

/// A model whose one edge has these labels.
pub fn with_edge(declarations: &str, labels: &str) -> Opened {
    xta(&format!("{declarations}\nprocess P() {{ state a; init a; trans a -> a {{ {labels} }}; }} system P;"))
}

pub fn with_invariant(declarations: &str, invariant: &str) -> Opened {
    xta(&format!("{declarations}\nprocess P() {{ state a {{ {invariant} }}; init a; }} system P;"))
}

/// An XML model with one template `P` and one location `a`, which has an edge to itself.
pub fn xml_text(declarations: &str, labels: &str, queries: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'flat-1_2.dtd'>\n\
         <nta><declaration>{declarations}</declaration>\n\
         <template><name>P</name><location id=\"id0\"><name>a</name></location><init ref=\"id0\"/>\n\
         <transition><source ref=\"id0\"/><target ref=\"id0\"/>\n{labels}\n</transition></template>\n\
         <system>system P;</system><queries>{queries}</queries></nta>"
    )
}

/// The text that a diagnostic points at.
pub fn marked(diagnostic: &Located) -> &str {
    diagnostic.excerpt.as_ref().map_or("", |excerpt| &excerpt.text[excerpt.start..excerpt.end])
}

impl Opened {
    #[track_caller]
    pub fn network(&mut self) -> &mut Network {
        assert!(self.model.is_some(), "{:#?}", self.diagnostics);
        &mut self.model.as_mut().unwrap().network
    }

    pub fn errors(&self) -> Vec<&Located> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).collect()
    }

    /// Asserts that there is one error, which points at `place` and has `words` in its message or hints.
    #[track_caller]
    pub fn fails_at(&self, place: &str, words: &str) {
        let errors = self.errors();
        assert!(self.model.is_none() && errors.len() == 1, "{errors:#?}");
        assert_eq!(marked(errors[0]), place, "{errors:#?}");
        assert!(errors[0].hints.iter().chain([&errors[0].message]).any(|text| text.contains(words)), "{errors:#?}");
    }

    pub fn warnings(&self) -> Vec<&str> {
        let warnings = self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Warning);
        warnings.map(|warning| warning.code.as_str()).collect()
    }

    #[track_caller]
    pub fn ask(&mut self, query: &str) -> Asked {
        self.network();
        let file = self.sources.add("query", query);
        self.model.as_mut().unwrap().question(&fusee_uppaal::query_argument(&self.sources, file))
    }

    #[track_caller]
    pub fn predicate(&mut self, text: &str) -> Predicate {
        match self.ask(&format!("E<> {text}")) {
            Asked { meaning: Meaning::Exact(Question::Possibly(predicate)), .. } => predicate,
            other => panic!("{text}: {other:#?}"),
        }
    }

    /// Evaluates an expression without clocks in the present state.
    #[track_caller]
    pub fn evaluate(&mut self, text: &str) -> Result<i64, Halt> {
        let Predicate::Data(expr) = self.predicate(text) else { panic!("{text} tests clocks") };
        self.network().program.evaluate(&expr)
    }

    #[track_caller]
    pub fn assert_true(&mut self, text: &str) {
        assert_eq!(self.evaluate(text), Ok(1), "{text}");
    }

    /// Runs the update of the first edge.
    #[track_caller]
    pub fn update(&mut self) -> Result<(), Halt> {
        let network = self.network();
        network.program.evaluate(&network.processes[0].edges[0].update).map(drop)
    }

    /// A condition in a short notation, in which every operation on data is `data`.
    pub fn outline(&mut self, expr: &Expr) -> String {
        let mut list = |parts: &[Expr]| parts.iter().map(|part| self.outline(part)).collect::<Vec<_>>().join(", ");
        match expr {
            Expr::Int(value) => value.to_string(),
            Expr::Address(address) => self.network().program.name_of(*address).unwrap(),
            Expr::All(parts) if parts.len() > 1 => format!("all({})", list(parts)),
            Expr::Any(parts) if parts.len() > 1 => format!("any({})", list(parts)),
            Expr::SetRate(parts, _) => format!("rate({})", list(&parts[..])),
            Expr::ClockTest(test) => {
                let [left, right] = [&test.left, &test.right].map(|it| it.clone().unwrap_or(Expr::Int(0)));
                let [left, right, bound] = [&left, &right, &test.bound].map(|part| self.outline(part));
                format!("{left}-{right}{}{bound}", if test.strict { "<" } else { "<=" })
            }
            _ => "data".into(),
        }
    }
}
