//! The record `semantics`, which FRET does not compute when it imports a requirement.

use fusee_requirements::{Clock, Definitions, Expr, Meaning, Project, Requirement, ScopeKind, Sentence, Sorts, Timing};
use serde_json::{Value, json};

use crate::formal::{
    Notation, Speller, fret_name, mission_formula, probabilistic_formula, sorts_of, with_connectives,
    with_simple_bounds,
};
use crate::show::{show, show_name, show_number};
use crate::{explain, fields};

pub fn semantics(requirement: &Requirement, project: &Project) -> Value {
    let sentence = match &requirement.meaning {
        Meaning::Sentence(sentence) => sentence,
        Meaning::FreeForm => return json!({ "type": "freeForm" }),
        _ => return json!({}),
    };
    let mut record = keys(sentence);
    for (name, bytes) in fields(&requirement.text) {
        let offset = |byte: usize| requirement.text[..byte].encode_utf16().count();
        record[format!("{name}TextRange")] = json!([offset(bytes.start), offset(bytes.end) - 1]);
    }
    let sorts = sorts_of(project, requirement, &Definitions::new()).unwrap_or_default();
    for (name, formula) in formulas(sentence, &sorts) {
        record[name] = formula.into();
    }
    record
}

fn keys(sentence: &Sentence) -> Value {
    let scope = sentence.scope.as_ref().map_or("null", |scope| match scope.kind {
        ScopeKind::In => "in",
        ScopeKind::NotIn => "notin",
        ScopeKind::Before => "before",
        ScopeKind::After => "after",
        ScopeKind::OnlyIn => "onlyIn",
        ScopeKind::OnlyBefore => "onlyBefore",
        ScopeKind::OnlyAfter => "onlyAfter",
    });
    let condition = sentence.condition.as_ref().map_or("null", |one| if one.is_edge { "regular" } else { "holding" });
    let (timing, stop) = sentence.timing.as_ref().map_or(("null", None), |timing| match timing {
        Timing::Immediately => ("immediately", None),
        Timing::Next => ("next", None),
        Timing::Finally => ("finally", None),
        Timing::Always => ("always", None),
        Timing::Never => ("never", None),
        Timing::Eventually => ("eventually", None),
        Timing::Within(_) => ("within", None),
        Timing::For(_) => ("for", None),
        Timing::After(_) => ("after", None),
        Timing::Until(stop) => ("until", Some(stop)),
        Timing::Before(stop) => ("before", Some(stop)),
    });
    let variables = Expr::variables(sentence.expressions(), &Definitions::new());
    let component = show_name(&sentence.component);
    let description = fusee_core::xml_text(&explain(sentence));
    let mut record = json!({
        "type": "nasa", "scope": { "type": scope }, "condition": condition, "timing": timing,
        "response": "satisfaction", "component": component, "component_name": component, "description": description,
        "variables": variables.iter().map(|(name, _)| show_name(name)).collect::<Value>(),
        "diagram": format!("_media/user-interface/examples/svgDiagrams/{scope}_{condition}_{timing}_satisfaction.svg"),
    });
    let enclosed = |expr: &Expr| format!("({})", show(expr));
    let parts = [
        ("scope_mode", sentence.scope.as_ref().map(|scope| show(&scope.mode))),
        ("regular_condition", sentence.condition.as_ref().map(|condition| enclosed(&condition.expr))),
        ("stop_condition", stop.map(enclosed)),
        ("post_condition", Some(enclosed(&sentence.response))),
        ("duration", sentence.duration().map(|duration| show_number(&duration.amount, false))),
    ];
    for (name, text) in parts.into_iter().filter_map(|(name, text)| Some((name, text?))) {
        record[name] = text.into();
    }
    record
}

/// As in FRET, one of any unit is a step.
fn formulas(sentence: &Sentence, sorts: &Sorts) -> Vec<(&'static str, String)> {
    let spell = |formula: &Option<Expr>, notation| {
        let formula = with_simple_bounds(&with_connectives(formula.as_ref()?, sorts));
        Speller { notation, sorts, name: &fret_name }.spell(&formula).ok()
    };
    let [finite, infinite] = [true, false].map(|is_finite| sentence.future(Clock::Absent, is_finite).ok());
    let past = sentence.past(Clock::Absent).ok().map(|past| past.formula());
    let (mltl, atoms) = infinite.as_ref().and_then(|future| mission_formula(future, sorts)).unzip();
    let legend = |(name, atom): &(String, Expr)| format!("{name}: {}", fusee_core::xml_text(&show(atom)));
    let formulas = [
        ("ft", spell(&finite, Notation::Smv)),
        ("ftExpanded", spell(&finite, Notation::Smv)),
        ("ftInfAUExpanded", spell(&infinite, Notation::Smv)),
        ("pt", spell(&past, Notation::Smv)),
        ("ptExpanded", spell(&past, Notation::Smv)),
        ("CoCoSpecCode", spell(&past, Notation::Nodes)),
        ("mltlExpanded", mltl),
        ("WESTMapping", atoms.map(|atoms| atoms.iter().map(legend).collect::<Vec<_>>().join("<br/>"))),
        ("pctlExpanded", probabilistic_formula(sentence, Clock::Absent)),
    ];
    formulas.into_iter().filter_map(|(name, formula)| Some((name, formula?))).collect()
}
