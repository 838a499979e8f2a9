//! The lint of symmetries.

use fusee::Verdict::{Fails, Holds};
use fusee::{Request, Task};

use crate::support::{Said, ask, files, pairs};

const DECLARED: (&str, &str) = ("all_to_all", "symmetry group=G unit=V input_variable_indices=1,2,3\nall_to_all");
const VOTE: &str = "count(A1, A2, A3) >= 2";

fn lint(changes: &[(&str, &str)], params: &str) -> Said {
    ask(&files(changes), &Request::new("s.conf", Task::Lint { checks: vec![], params: pairs(params) }))
}

#[test]
fn a_declaration_is_proved_or_refuted() {
    let said = lint(&[DECLARED], "");
    assert_eq!((said.verdicts(), said.diagnostics.len()), (vec![Holds], 0));
    // A swap of the first two, a rotation, the status alone and the connection alone each show one of these.
    for vote in [
        "A1 & A2 | A3",
        "A1 & !A2 & !A3_FAULT | A2 & !A3 & !A1_FAULT | A3 & !A1 & !A2_FAULT",
        "A3_FAULT",
        "A2_CONNECTED",
    ] {
        let said = lint(&[DECLARED, (VOTE, vote)], "");
        assert!(said.verdicts() == [Fails] && said.answers[0].trace.is_some(), "{vote}");
    }
}

#[test]
fn one_input_asks_for_determinism() {
    assert_eq!(lint(&[], "unit=G.S inputs=1").verdicts(), [Holds]);
    assert_eq!(
        lint(&[("DEFINE HIGH := P > 1;", "VAR HIGH: boolean; DEFINE")], "unit=G.S inputs=1").verdicts(),
        [Fails]
    );
    lint(&[], "unit=G.S inputs=1,2").has_error("--param inputs", 1, "has no input 2");
}

#[test]
fn an_undeclared_symmetry_is_reported() {
    let said = lint(&[(VOTE, "A1 & A3 | A2")], "");
    assert_eq!(said.diagnostics.len(), 1);
    assert_eq!(said.diagnostics[0].hints, ["add: symmetry group=G unit=V input_variable_indices=1,3"]);
}

#[test]
fn constraints_that_rule_out_inputs_prove_nothing() {
    for constraint in
        ["INVAR A1 -> A2 DEFINE OUT := A1", "FROZENVAR OUT: boolean; INIT (A1 -> A2) & OUT = A1 DEFINE UNUSED := A3"]
    {
        assert_eq!(
            lint(&[("DEFINE OUT := count(A1, A2, A3) >= 2", constraint)], "unit=G.V inputs=1,2").verdicts(),
            [fusee::Verdict::Unknown]
        );
    }
}
