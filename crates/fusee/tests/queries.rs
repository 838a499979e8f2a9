//! Lists of properties: editing them, and building them from patterns.

use std::path::Path;

use fusee::queries::{Change, Sheet, edit, store_spec, stored_spec, vocabulary};
use fusee::{Bundle, Cancel, Disk, Event, Files, Request, Spec, SpecCheck, Task, Verdict};

const DOOR: &str = "process Door() { state shut, ajar; init shut; trans shut -> ajar {}; } system Door;";
const DRAWN: &str = "<nta><template><name>Door</name><location id='a'><name>shut</name></location>\
<init ref='a'/></template><system>system Door;</system></nta>";
const CHART: &str = "package p statechart S [] { region r { initial i state Shut } transition from i to Shut }";

fn add(formula: &str, comment: &str) -> Change {
    Change::Add { formula: formula.into(), comment: comment.into() }
}

fn sheet(model: &str, files: &dyn Files) -> Sheet {
    Sheet::of(Path::new(model), &[], files, &Cancel::default()).unwrap()
}

fn verdicts(model: &Path, task: Task, files: &dyn Files) -> Vec<(usize, Verdict)> {
    let events = fusee::collect(&Request::new(model, task), files, &Cancel::default());
    let verdict = |event| if let Event::Answer(answer) = event { Some((answer.index, answer.verdict)) } else { None };
    events.into_iter().filter_map(verdict).collect()
}

/// Each query with its comment and its own verdict.
fn answered(model: &str, files: &Bundle) -> Vec<(String, String, Verdict)> {
    let sheet = sheet(model, files);
    let one = |query: &fusee::queries::Query| {
        let [(_, verdict)] =
            verdicts(model.as_ref(), sheet.task(model.as_ref(), vec![query.index.unwrap()]), files)[..]
        else {
            panic!("{query:?} has no one answer")
        };
        (query.formula.clone(), query.comment.clone(), verdict)
    };
    sheet.queries.iter().map(one).collect()
}

#[test]
fn queries_are_added_changed_moved_and_removed_in_each_format() {
    let smv = "MODULE main\r\nVAR a : boolean; -- free\r\nMODULE unused\r\n";
    for (model, text, file, [true_one, false_one]) in [
        ("m.xml", DRAWN, "m.xml", ["A[] Door.shut && 1 < 2", "E<> !Door.shut"]),
        ("m.xta", DOOR, "m.q", ["E<> Door.ajar", "A[] Door.shut"]),
        ("m.gcd", CHART, "m.gpd", ["must always r.Shut", "might eventually not r.Shut"]),
        ("m.smv", smv, "m.smv", ["INVARSPEC a | !a", "CTLSPEC AG a"]),
    ] {
        let (comment, mut held) = ("a <b> \"c\" \\ é\nd", if file == model { text.to_string() } else { String::new() });
        let mut after = |change: Change| {
            held = edit(file.as_ref(), &held, &change).unwrap();
            assert!(!text.contains('\r') || !held.replace("\r\n", "").contains('\n'), "{held:?}");
            answered(model, &Bundle::default().with(model, text).with(file, held.clone()))
        };
        let row = |formula: &str, comment: &str, verdict| (formula.to_string(), comment.to_string(), verdict);
        let (first, second) = (row(true_one, comment, Verdict::Holds), row(false_one, "", Verdict::Fails));
        after(add(true_one, comment));
        assert_eq!(after(add(false_one, "")), [first.clone(), second.clone()]);
        assert_eq!(after(Change::Swap { position: 0, with: 1 }), [second, first.clone()]);
        let set = Change::Set { position: 0, formula: true_one.into(), comment: "new".into() };
        assert_eq!(after(set), [row(true_one, "new", Verdict::Holds), first.clone()]);
        assert_eq!(after(Change::Remove { position: 0 }), [first]);
    }
}

#[test]
fn a_comment_after_a_formula_goes_with_it() {
    let (file, text) = (Path::new("m.smv"), "MODULE main\nSPEC a -- first\nSPEC b\n");
    assert_eq!(edit(file, text, &Change::Remove { position: 0 }).unwrap(), "MODULE main\nSPEC b\n");
    assert_eq!(
        edit(file, text, &Change::Swap { position: 0, with: 1 }).unwrap(),
        "MODULE main\nSPEC b\nSPEC a -- first\n"
    );
    assert!(fusee::queries::confirm(file, text, &[(0, "SPEC b".into())]).is_err());
}

#[test]
fn a_formula_that_would_run_into_another_is_refused() {
    let set = |formula: &str| Change::Set { position: 0, formula: formula.into(), comment: String::new() };
    assert!(edit("m.gpd".as_ref(), "must always a\nb\n", &set("must always a and")).is_err());
    assert!(edit("m.q".as_ref(), "A[] a\nA[] b /* c */\n", &set("A[] a /*")).is_err());
    let modules = "MODULE main SPEC a MODULE other SPEC b";
    assert!(edit("m.smv".as_ref(), modules, &Change::Swap { position: 0, with: 1 }).is_err());
}

#[test]
fn a_specification_of_a_module_is_listed_for_each_instance_and_gets_its_keyword() {
    let text = "MODULE cell(on)\nINVARSPEC on\nMODULE main\nVAR a : cell(TRUE); b : cell(FALSE);\n";
    let text = edit("m.smv".as_ref(), text, &add("G a.on", "")).unwrap();
    let found = answered("m.smv", &Bundle::default().with("m.smv", text));
    let found: Vec<_> = found.iter().map(|(formula, _, verdict)| (formula.as_str(), *verdict)).collect();
    let expected =
        [("INVARSPEC on", Verdict::Holds), ("INVARSPEC on", Verdict::Fails), ("LTLSPEC G a.on", Verdict::Holds)];
    assert_eq!(found, expected);
}

#[test]
fn an_edited_query_keeps_its_options_and_loses_its_old_result() {
    let query = "<queries><query><formula>A[] true</formula><expect outcome='failure'/><result outcome='success'/></query></queries>";
    let text = DRAWN.replace("</nta>", &format!("{query}</nta>"));
    let set = Change::Set { position: 0, formula: "A[] false".into(), comment: String::new() };
    let edited = edit("m.xml".as_ref(), &text, &set).unwrap();
    assert!(edited.contains("<expect outcome='failure'/>") && !edited.contains("<result"), "{edited}");
}

#[test]
fn only_a_change_of_the_model_makes_answers_stale() {
    let print = |text: &str| {
        let files = Bundle::default().with("m.xml", text);
        sheet("m.xml", &files).fingerprint([Path::new("m.xml")], &[], &files)
    };
    let one = edit("m.xml".as_ref(), DRAWN, &add("A[] true", "")).unwrap();
    let two = edit("m.xml".as_ref(), &one, &add("A[] false", "")).unwrap();
    assert_eq!(print(&one), print(&two));
    assert_ne!(print(&one), print(&one.replace("shut", "open")));
}

#[test]
fn stored_checks_are_hidden_from_the_list_and_run_by_lint() {
    let check = SpecCheck { name: "invariant".into(), params: [("condition".into(), "1 < 0".into())].into() };
    let spec = Spec { checks: vec![check], ..Spec::default() };
    let text = store_spec(DRAWN, &spec).unwrap();
    assert_eq!(stored_spec(&text), Ok(spec));
    let files = Bundle::default().with("m.xml", text.clone());
    assert!(sheet("m.xml", &files).queries.is_empty());
    let linted = verdicts("m.xml".as_ref(), Task::Lint { checks: vec![], params: vec![] }, &files);
    assert_eq!(linted.last().unwrap().1, Verdict::Fails);
    assert!(!store_spec(&text, &Spec::default()).unwrap().contains("__spec"));
}

#[test]
fn each_pattern_and_each_name_that_is_offered_can_be_checked() {
    for name in ["traffic-lights.xml", "fischer.xml", "arbiter.smv", "crossroads/Crossroads.gcd"] {
        let model = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name);
        let offered = vocabulary(&model, &[], &Disk).unwrap();
        let dialect = &offered.dialect;
        let compared = offered.variables.iter().map(|variable| format!("{variable} {} 1", dialect.relations[0]));
        let atoms: Vec<_> =
            offered.conditions.iter().flat_map(|group| group.conditions.clone()).chain(compared).collect();
        let mixed = format!("{}({} {} {}) {} {}", dialect.not, atoms[0], dialect.and, atoms[1], dialect.or, atoms[2]);
        let patterns =
            dialect.patterns.iter().map(|pattern| pattern.formula.replace("{P}", &mixed).replace("{Q}", &mixed));
        let properties: Vec<_> =
            patterns.chain(atoms.iter().map(|atom| dialect.patterns[1].formula.replace("{P}", atom))).collect();
        let task = Task::Check { property_files: vec![], properties: properties.clone(), only: vec![] };
        let found = verdicts(&model, task, &Disk);
        assert_eq!(found.len(), properties.len());
        for (index, verdict) in found {
            assert!(matches!(verdict, Verdict::Holds | Verdict::Fails), "{}", properties[index - 1]);
        }
    }
}
