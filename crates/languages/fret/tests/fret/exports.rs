//! Exported formulas are read back, and must mean what the sentence does.

use fusee_core::Diagnostics;
use fusee_fret::{Format, probabilistic_formula};
use fusee_requirements::{Clock, Definitions, Expr};
use serde_json::{Value, json};

use crate::support::{Reading, assert_same, deeply, difference, formula, open, sentence, templates, written};

fn sentences() -> Vec<String> {
    let responses = ["occurred(1, 3, r) xor s", "persisted(2, r) | prevOcc(s, r)", "ite(s, r, preBool(c, r)) = s"];
    let more = responses.map(|response| format!("in m pump shall always satisfy {response}"));
    templates().into_iter().chain(more).collect()
}

/// Gives nothing if the sentence is left out.
fn exported(text: &str, format: Format) -> Option<String> {
    fusee_fret::write(&open("a.fretish", &format!("R: {text}")), format, Clock::Absent, &mut Diagnostics::default())
        .ok()
}

#[test]
fn smv_has_the_future_formula() {
    for text in sentences().into_iter().chain(["in m pump shall always satisfy occurs(1, 3, r)".into()]) {
        let expected = Reading::Infinite.of(&sentence(&text));
        let found = exported(&text, Format::Smv).map(|smv| formula(smv.split_once("NAME R_ :=").unwrap().1));
        assert_same(&found.unwrap_or(Expr::truth(true)), &expected, Reading::Infinite);
    }
}

#[test]
fn mltl_has_the_future_formula() {
    for text in sentences() {
        let Some(mltl) = exported(&text, Format::Mltl) else {
            assert!(text.contains("finally"), "{text}");
            continue;
        };
        let atoms = mltl.lines().filter_map(|line| line.strip_prefix("# p")?.split_once(": "));
        let atoms: Definitions = atoms.map(|(number, text)| (format!("p{number}").into(), formula(text))).collect();
        let found = formula(&mltl.lines().last().unwrap().replace('M', "inf")).substituted(&atoms);
        assert_same(&found, &Reading::Infinite.of(&sentence(&text)), Reading::Infinite);
    }
}

#[test]
fn ogma_has_the_past_formula() {
    for text in templates() {
        let specification: Value = serde_json::from_str(&exported(&text, Format::Ogma).unwrap()).unwrap();
        let found = formula(specification["pumpSpec"]["Requirements"][0]["ptLTL"].as_str().unwrap());
        assert_same(&found, &Reading::Past.of(&sentence(&text)), Reading::Past);
    }
    let nodes = exported("pump shall always satisfy occurred(1, 3, n > -2)", Format::Ogma).unwrap();
    assert!(nodes.contains("OT(") && nodes.contains("(n > (0.0 - 2.0))"), "{nodes}");
}

#[test]
fn lustre_has_the_past_formula() {
    for text in sentences() {
        let lustre = exported(&text, Format::Lustre).unwrap();
        let streams = lustre.lines().filter_map(|line| match line.strip_prefix("  guarantee \"R_\"") {
            Some(formula) => Some(("verdict", formula)),
            None => Some((line.strip_prefix("  var ")?.split(' ').next()?, line.split_once(" = ")?.1)),
        });
        let variables =
            streams.map(|(name, text)| json!({"variable_name": name, "idType": "Internal", "assignment": text}));
        let project = json!({"requirements": [], "variables": variables.collect::<Value>()});
        let variables = open("a.json", &project.to_string()).project.variables;
        let definitions = variables.iter().cloned().map(|one| (one.name, one.definition.unwrap().unwrap())).collect();
        let formulas = [Expr::variable("verdict"), Reading::Past.of(&sentence(&text))];
        let run = difference(&formulas, &definitions, Reading::Past, 60);
        assert!(run.is_none(), "{lustre}\n{run:?}");
    }
}

#[test]
fn a_contract_has_roles_types_and_harmless_names() {
    let text = "component node\ninput pre: integer\noutput \"x y\": real\ninternal half: real = pre / 2\n\
                assumption: node shall always satisfy pre > 0\n\"*) B\": node shall always satisfy \"x y\" < half + 1";
    let lustre = written(&open("a.fretish", text), Format::Lustre);
    let parts =
        ["node imported node_(pre_ : int)\nreturns (x_y : real);", "(real(pre_) / 2.0)", "(half + 1.0)", "  assume "];
    assert!(parts.iter().all(|part| lustre.contains(part)) && lustre.matches("*)").count() == 1, "{lustre}");
}

#[test]
fn a_probability_stands_at_each_trigger() {
    let spelled = |text: &str| probabilistic_formula(&sentence(text), Clock::Absent).unwrap();
    assert_eq!(
        spelled("whenever go pump shall with probability > 0.75 within 4 ticks satisfy on"),
        "P>=1 [ (G (go => (P>0.75 [ (F<=4 on) ]))) ]"
    );
    for text in templates() {
        let pctl = spelled(&text.replace("shall", "shall with probability >= 0.5"));
        let plain = pctl[4..].replace("P>=0.5", "").replace("[ ", "(").replace(" ]", ")");
        assert_same(
            &formula(&(0..4).fold(plain, |text, last| text.replace(&format!("<={last}"), &format!("[0,{last}]")))),
            &Reading::Infinite.of(&sentence(&text)),
            Reading::Infinite,
        );
    }
}

#[test]
fn what_a_format_cannot_say_is_left_out_with_a_warning() {
    deeply(|| {
        let doubling = format!("satisfy {}p{}", "prevOcc(".repeat(80), ", q)".repeat(80));
        let cases = [
            (Format::Smv, "with probability > 0.5 satisfy p"),
            (Format::Smv, "finally satisfy p"),
            (Format::Smv, "satisfy n"),
            (Format::Smv, &doubling),
            (Format::Ogma, &doubling),
            (Format::Ogma, "satisfy abs(n) > 1"),
            (Format::Lustre, "satisfy occurs(2, p)"),
            (Format::Lustre, "satisfy sin(n) > 0"),
            (Format::Mltl, "satisfy occurred(2, occurs(2, p))"),
        ];
        for (format, rest) in cases {
            let document = open("a.fretish", &format!("A: pump shall satisfy n > 0\nB: pump shall {rest}"));
            let mut diagnostics = Diagnostics::default();
            fusee_fret::write(&document, format, Clock::Absent, &mut diagnostics).unwrap();
            let warnings = diagnostics.into_sorted();
            assert!(matches!(&warnings[..], [one] if one.message.starts_with("`B` is left out")), "{rest}");
        }
        assert!(exported(&format!("pump shall {doubling}"), Format::Lustre).unwrap().len() < 100_000);
    });
}
