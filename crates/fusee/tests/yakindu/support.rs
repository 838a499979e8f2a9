//! A short way to draw charts, and to ask about them.

use fusee::{Answer, Bundle, Cancel, Event, ExportFormat, Located, Request, Task, Verdict};

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('\n', "&#xA;")
}

/// Each transition is `label -> target`, and names serve as ids.
pub fn vertex(kind: &str, name: &str, text: &str, transitions: &[&str], regions: &[String]) -> String {
    let transition = |written: &&str| {
        let (label, target) = written.rsplit_once("-> ").unwrap();
        format!("<outgoingTransitions specification=\"{}\" target=\"{target}\"/>\n", escaped(label))
    };
    let (transitions, text) = (transitions.iter().map(transition).collect::<String>(), escaped(text));
    let shown = name.split('\'').next().unwrap();
    format!(
        "<vertices xsi:type=\"sgraph:{kind}\" xmi:id=\"{name}\" name=\"{shown}\" specification=\"{text}\">\n{transitions}{}</vertices>\n",
        regions.concat()
    )
}

pub fn state(name: &str, text: &str, transitions: &[&str]) -> String {
    vertex("State", name, text, transitions, &[])
}

pub fn node(kind: &str, name: &str, transitions: &[&str]) -> String {
    vertex(kind, name, "", transitions, &[])
}

/// Its unnamed entry has the transition `start`.
pub fn region(name: &str, start: &str, vertices: &[String]) -> String {
    format!(
        "<regions name=\"{name}\">\n{}{}</regions>\n",
        node("Entry", &format!("'{name}"), &[start]),
        vertices.concat()
    )
}

/// A statechart called `Chart`.
pub fn chart(text: &str, regions: &[String]) -> String {
    format!(
        "<xmi:XMI xmlns:xmi=\"http://www.omg.org/XMI\" xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\" \
         xmlns:sgraph=\"http://www.yakindu.org/sct/sgraph/2.0.0\">\n\
         <sgraph:Statechart name=\"Chart\" specification=\"{}\">\n{}</sgraph:Statechart>\n</xmi:XMI>\n",
        escaped(text),
        regions.concat()
    )
}

/// A chart with one state, `A`.
pub fn lone(text: &str, reactions: &str) -> String {
    chart(text, &[region("main", "-> A", &[state("A", reactions, &[])])])
}

pub fn alone(chart: &str) -> Bundle {
    Bundle::default().with("Chart.sct", chart)
}

pub fn ask(files: &Bundle, request: Request) -> (Vec<Answer>, Vec<Located>) {
    let (mut answers, mut diagnostics) = (Vec::new(), Vec::new());
    for event in fusee::collect(&request, files, &Cancel::default()) {
        match event {
            Event::Answer(answer) => answers.push(*answer),
            Event::Diagnostic(found) if found.code != "unused" => diagnostics.push(found),
            _ => {}
        }
    }
    (answers, diagnostics)
}

pub fn replay(files: &Bundle, trace: &str) -> (Vec<Answer>, Vec<Located>) {
    ask(files, Request { model: None, ..Request::new("", Task::Replay { trace: trace.into() }) })
}

pub fn findings(files: &Bundle, model: &str) -> Vec<Located> {
    ask(files, Request::new(model, Task::Info { count_states: false, property_files: Vec::new() })).1
}

pub fn checking(model: &str, properties: &[&str]) -> Request {
    let properties = properties.iter().map(|&text| text.into()).collect();
    Request::new(model, Task::Check { property_files: Vec::new(), properties, only: Vec::new() })
}

#[track_caller]
pub fn proves(files: &Bundle, model: &str, properties: &[&str]) {
    let (answers, diagnostics) = ask(files, checking(model, properties));
    let verdicts: Vec<_> = answers.iter().map(|answer| (answer.verdict, answer.reason.clone())).collect();
    assert_eq!(verdicts, vec![(Verdict::Holds, None); properties.len()], "{diagnostics:?}");
}

#[track_caller]
pub fn export(files: &Bundle, model: &str, format: ExportFormat) -> String {
    let events = fusee::collect(&Request::new(model, Task::Export { format, out: None }), files, &Cancel::default());
    let file = events.iter().find_map(|event| if let Event::Files(files) = event { files.first() } else { None });
    file.unwrap_or_else(|| panic!("{events:?}")).contents.clone()
}

pub fn run_class(chart: &str, members: &str) -> (Vec<Answer>, Vec<Located>) {
    let class = format!("testclass Tests for statechart Chart {{\n{members}\n}}");
    replay(&alone(chart).with("Tests.sctunit", class), "Tests.sctunit")
}

/// In a test, `go` is a cycle.
#[track_caller]
pub fn run(chart: &str, test: &str) -> Answer {
    let (mut answers, diagnostics) =
        run_class(chart, &format!("@Test operation test() {{ {} }}", test.replace("go", "proceed 1 cycle")));
    answers.pop().unwrap_or_else(|| panic!("{diagnostics:?}"))
}

#[track_caller]
pub fn passes(chart: &str, test: &str) {
    let answer = run(chart, test);
    assert_eq!(answer.verdict, Verdict::Holds, "{:?}", answer.reason);
}
