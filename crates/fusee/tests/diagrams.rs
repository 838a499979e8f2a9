//! The diagrams of statecharts, through the public library.

use std::path::Path;

use fusee::diagrams::{self, Chart, Content, Diagrams, NodeKind, PartKind, Place};
use fusee::{Bundle, Cancel, ColumnKind, Disk, Event, Files, Instruction, Request, Severity, Task, Trace, Value};

const MODEL: &str = "package p // größer 🚦\r
interface Link { out event a  out event b }
statechart Lamp [ port i : requires Link  port o : provides Link ] {
    var n : integer
    region main { initial start  state Off  state On { entry / n := 0; raise o.a; } }
    transition from start to Off
    transition from Off to On when i.a && !(i.b || cycle) [n <  3] / n := n + 1;
}
sync Pair [ port i : requires Link ] {
    component one : Lamp  component two : Lamp
    bind i -> one.i
    channel [one.o] -o)- [two.i]
}
adapter Queued of component pair : Pair { when any / run  queue inbox(priority = 2, capacity = 4) { i.any } }";

fn draw(path: impl AsRef<Path>, files: &dyn Files) -> Option<Diagrams> {
    diagrams::of(path.as_ref(), &[], files, &|file| file.into()).ok()
}

fn model() -> Diagrams {
    draw("Model.gcd", &Bundle::default().with("Model.gcd", MODEL)).unwrap()
}

fn chart(diagrams: &Diagrams, component: usize) -> &Chart {
    let Content::Chart(chart) = &diagrams.components[component].content else { panic!("it is no statechart") };
    chart
}

fn written(place: &Place) -> String {
    String::from_utf16(&MODEL.encode_utf16().collect::<Vec<_>>()[place.from as usize..place.to as usize]).unwrap()
}

#[test]
fn a_statechart_has_its_labels_and_places() {
    let diagrams = model();
    let lamp = chart(&diagrams, diagrams.declared[0]);
    assert_eq!(lamp.nodes[2].lines, ["entry / n := 0", "  raise o.a"]);
    assert_eq!(lamp.transitions[1].lines, ["i.a && !(i.b || cycle)", "[n < 3]", "/ n := n + 1"]);
    assert_eq!(written(&lamp.nodes[2].place), "On");
    assert_eq!(written(&lamp.transitions[1].place), "transition from Off to On");
}

#[test]
fn composites_and_adapters_have_their_parts_and_links() {
    let diagrams = model();
    let [Content::Wiring(pair), Content::Wiring(queued)] =
        [1, 2].map(|position| &diagrams.components[diagrams.declared[position]].content)
    else {
        panic!("they are no statecharts")
    };
    let ends = pair.links.iter().map(|link| [link.source, link.target].map(|end| pair.parts[end.part].name.as_str()));
    assert_eq!(ends.collect::<Vec<_>>(), [["i", "one"], ["one", "two"]]);
    let inbox = queued.parts.iter().find(|part| part.kind == PartKind::Queue).unwrap();
    assert_eq!(inbox.lines, ["priority 2, capacity 4", "i.a", "i.b"]);
    assert_eq!(diagrams.instances.iter().map(|one| &one.path).collect::<Vec<_>>(), ["pair.one", "pair.two"]);
}

#[test]
fn a_model_with_an_error_gives_that_error() {
    let files = Bundle::default().with("Model.gcd", MODEL.replace("to On", "to Nowhere"));
    let error = diagrams::of(Path::new("Model.gcd"), &[], &files, &|file| file.into()).unwrap_err();
    assert_eq!(error.line, Some(7));
}

/// Each instance has its columns, and the drawn states that they name lie in one another up to the top.
fn assert_agrees(diagrams: &Diagrams, trace: &Trace, path: &Path) {
    for instance in &diagrams.instances {
        let (chart, prefix) = (chart(diagrams, instance.component), format!("{}.", instance.path));
        let columns = trace.columns.iter().filter(|column| column.kind == ColumnKind::Location);
        let columns: Vec<_> = columns.filter(|column| prefix == "." || column.name.starts_with(&prefix)).collect();
        assert_eq!(columns.len(), chart.columns, "{path:?}");
        let is_active = |node: usize| {
            let activity = chart.nodes[node].activity.as_ref();
            activity.is_some_and(|one| columns[one.column].changes.last().unwrap().1 == Value::Text(one.value.clone()))
        };
        for node in (0..chart.nodes.len()).filter(|&node| is_active(node)) {
            assert!(matches!(chart.nodes[node].kind, NodeKind::State | NodeKind::Final), "{path:?}");
            assert!(chart.regions[chart.nodes[node].region].parent.is_none_or(is_active), "{path:?}");
        }
        assert!(chart.nodes.is_empty() || (0..chart.nodes.len()).any(is_active), "{path:?}");
    }
}

#[test]
#[ignore = "needs FUSEE_CORPUS"]
fn each_model_of_the_corpus_that_opens_has_diagrams_that_agree_with_its_traces() {
    let corpus = Path::new(&std::env::var("FUSEE_CORPUS").unwrap()).join("gamma");
    for ending in ["gcd", "sct", "ysc"] {
        let (mut found, mut opened, mut pictures, mut simulated) = (0, 0, 0, 0);
        for path in Disk.list(&corpus, usize::MAX).unwrap() {
            if path.extension().is_none_or(|one| one != ending) {
                continue;
            }
            found += 1;
            let ask = |task| fusee::collect(&Request::new(&path, task), &Disk, &Cancel::default());
            let is_error = |event: &Event| matches!(event, Event::Diagnostic(one) if one.severity == Severity::Error);
            if ask(Task::Info { count_states: false, property_files: Vec::new() }).iter().any(is_error) {
                continue;
            }
            let diagrams = draw(&path, &Disk).unwrap_or_else(|| panic!("{path:?} has no diagram"));
            (opened, pictures) = (opened + 1, pictures + diagrams.declared.len());
            for event in ask(Task::Simulate { script: vec![Instruction::Random(5)] }) {
                if let Event::Run { trace, .. } = event {
                    assert_agrees(&diagrams, &trace, &path);
                    simulated += 1;
                }
            }
        }
        println!(".{ending}: {found} files, {opened} open, {pictures} diagrams, {simulated} compared with a trace");
    }
}
