//! The three formats in which requirements are kept.

use fusee_fret::{Format, show};
use fusee_requirements::{Meaning, Role, Sort};
use serde_json::{Value, json};

use crate::support::{Opened, contents, deeply, open, written};

const PLAIN: &str = r##"# comment
project Plant 2
component valve
input pressure: real
input "a.b c": integer
    description: from the gauge
output open: boolean
internal was_open: boolean = preBool(false, open)
internal rise: real = ite(FTP, 0.0,
    pressure - pre(pressure)) * "a.b c"
mode high: boolean = "a.b c" div 2 > -3
function limit: real
variable spare

V1: when pressure > 5.5 the valve shall within 2 seconds satisfy open
    rationale: why
        and why not
    # not a part of it
    status: done
V2: the valve shall always
    satisfy (open => was_open | high)
    parent: V1
    comments: "# one\n\nstatus: two "
"An Assumption: 1": valve shall always satisfy pressure >= 0
"": "The valve shall be "quiet"."
"##;

#[test]
fn plain_text_has_all_the_fields() {
    let document = open("a.fretish", &PLAIN.replace('\n', "\r\n"));
    let [first, second, third, fourth] = &document.project.requirements[..] else { panic!() };
    assert_eq!(
        (&*first.rationale, &*first.project, &*document.remarks[0].status),
        ("why\nand why not", "Plant 2", "done")
    );
    assert_eq!((&*second.parent, &*document.remarks[1].comments), ("V1", "# one\n\nstatus: two "));
    assert_eq!(show(&second.sentence().unwrap().response), "open => was_open | high");
    assert!(third.is_assumption && !first.is_assumption && matches!(fourth.meaning, Meaning::FreeForm));
    let high = &document.project.variables[5];
    assert_eq!((high.role, high.sort), (Some(Role::Mode), Some(Sort::Boolean)));
    assert_eq!(show(&document.project.definitions_of(second).unwrap()["was_open"]), "preBool(false, open)");
}

#[test]
fn plain_text_and_json_convert_both_ways() {
    let document = open("a.fretish", PLAIN);
    let json = written(&document, Format::Json);
    let back = open("a.fretish", &written(&open("a.json", &json), Format::Fretish));
    assert_eq!(contents(&back), contents(&document));
    let record = &serde_json::from_str::<Value>(&json).unwrap()["requirements"][0]["semantics"];
    assert_eq!((&record["condition"], &record["duration"]), (&json!("regular"), &json!("2")));
    assert_eq!((&record["conditionTextRange"], &record["variables"]), (&json!([0, 18]), &json!(["pressure", "open"])));
    assert!(["ftExpanded", "ptExpanded", "CoCoSpecCode", "mltlExpanded"].iter().all(|key| record[key].is_string()));
}

#[test]
fn faults_of_plain_text_are_located() {
    let cases = [
        ("  A: p shall satisfy q", "A: p shall satisfy q"),
        ("A: p shall satisfy q\n  rationale: why\n B: p shall satisfy r", "B: p shall satisfy r"),
        ("input x: real", "x"),
        ("component p\ninptu x: real", "inptu"),
        ("component p\ninput x: float", "float"),
        ("component p\ninput x: real = 1", "="),
        ("component p\ninput x\noutput x", "x"),
        ("component p\n  input x: real", "input x: real"),
        ("component p\nmode x = occurred(1, y)", "occurred(1, y)"),
        ("A: p shall satisfy q\n  status: a\n  status: b", "status"),
    ];
    for (text, word) in cases {
        let opened = Opened::new("a.fretish", text, &[]);
        let error = opened.diagnostics.iter().find(|one| one.is_error()).unwrap();
        assert!(opened.document.is_none() && opened.marked(error) == word, "{text}: {error:?}");
    }
    let opened = Opened::new("a.fretish", "A:\n  p shall\n# c\n\tsatisfy q or r", &[]);
    let Meaning::Invalid(error) = &opened.document.as_ref().unwrap().project.requirements[0].meaning else { panic!() };
    assert_eq!(opened.marked(error), "or");
    let misspelt = Opened::new("a.fretish", "component Pump\ninput q\nA: pump shall satisfy q", &[]);
    assert_eq!(misspelt.diagnostics[0].code, "unused");
}

/// Of `x`, or the code of its error.
fn definition(lustre: &str) -> String {
    let variable = |name, text| json!({"variable_name": name, "idType": "Internal", "assignment": text});
    let project = json!({"requirements": [], "variables": [variable("x", lustre), variable("twice", "2 * x")]});
    let definition = open("a.json", &project.to_string()).project.variables.swap_remove(0).definition.unwrap();
    definition.map_or_else(|error| error.code.into(), |expr| show(&expr))
}

#[test]
fn definitions_are_lustre() {
    let cases = [
        ("0. -> pre twice;", "preReal(0.0, twice)"),
        ("1 -> pre x + 1 -- counts", "ite(FTP, 1, pre(x) + 1)"),
        ("not a and b or c xor n <> 2 => d", "((!a & b | c) xor n != 2) => d"),
        ("if a then 1 else if b then 2 else 3 + n", "ite(a, 1, ite(b, 2, 3 + n))"),
        ("pre y", "uninitialised"),
        ("0 -> pre pre y", "uninitialised"),
        ("twice + 1", "cycle"),
        ("x -> pre y", "cycle"),
        ("a & b", "syntax"),
    ];
    cases.into_iter().for_each(|(lustre, expected)| assert_eq!(definition(lustre), expected, "{lustre}"));
    deeply(|| {
        let nested = |depth| definition(&format!("{}0{}", "1 -> pre(".repeat(depth), ")".repeat(depth)));
        assert_eq!((nested(600).matches("preInt").count(), nested(6000).as_str()), (600, "limit"));
    });
}

#[test]
fn json_keeps_what_it_does_not_understand() {
    let project = json!({
        "requirements": [{"reqid": 7, "fulltext": "p shall satisfy", "semantics": {"old": 1}, "extra": [null]}],
        "variables": [{"modeldoc": true}], "more": "yes",
    });
    let document = open("a.json", &project.to_string());
    assert_eq!((&*document.project.requirements[0].id, document.project.variables.len()), ("7", 0));
    assert_eq!(serde_json::from_str::<Value>(&written(&document, Format::Json)).unwrap(), project);
    for foreign in
        ["", "3", "[3]", "{}", "[{\"reqid\": ", "{\"requirements\": [], \"variables\": [{}]}", &"[".repeat(9999)]
    {
        let opened = Opened::new("a.json", foreign, &[]);
        assert!(opened.document.is_none() && opened.diagnostics[0].span.is_some(), "{foreign}");
    }
}

#[test]
fn spreadsheets_are_read_as_people_save_them() {
    let saved = [
        "Req ID,Requirement\nA,\"when p, q shall satisfy r\"\nB,It is nice",
        "Requirements;\r\n;\r\nID;Text\r\nA;when p, q shall satisfy r\r\n;\r\nB;It is nice\r\n",
        "Requirement\nfulltext\treqid\nwhen p, q shall satisfy r\tA\nIt is nice\tB\n",
    ];
    for text in saved {
        let requirements = open("a.csv", text).project.requirements;
        let found: Vec<_> = requirements.iter().map(|one| (&*one.id, one.sentence().is_some())).collect();
        assert_eq!(found, [("A", true), ("B", false)], "{text}");
    }
    let chosen =
        Opened::new("a.csv", "id,text,Tag,Formal\n1,x,A,p shall satisfy q or", &[("id", "Tag"), ("text", "formal")]);
    assert_eq!(chosen.marked(&chosen.diagnostics[0]), "or");
    assert!(matches!(&chosen.document.unwrap().project.requirements[..], [one] if one.id == "A"));
    for (text, columns) in [("a,b\n1,2", &[][..]), ("id,text\nA,p shall satisfy q, r", &[]), ("text", &[("txet", "a")])]
    {
        assert!(Opened::new("a.csv", text, columns).document.is_none(), "{text}");
    }
}

#[test]
fn saved_cells_stay_text() {
    let document = open("a.fretish", "=1+2: p shall satisfy q\n  rationale: '@x\n  comments: -2");
    let saved = written(&document, Format::Csv);
    assert!(saved.contains("'=1+2,p shall satisfy q,,,''@x,'-2,"), "{saved}");
    assert_eq!(contents(&open("a.csv", &saved)), contents(&document));
    let prose = written(&open("a.csv", "id,text\nA,It is nice"), Format::Fretish);
    assert_eq!(prose, "A: \"It is nice\"\n");
}
