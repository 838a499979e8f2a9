//! Timed automata as drawings, and edits that keep the rest of their files.

use std::path::Path;

use fusee::drawing::{self, Drawing, Edit, Field};
use fusee::{Bundle, Disk, Files};
use serde_json::{Value, json};

const LIGHTS: &str = include_str!("../../../examples/traffic-lights.xml");

fn try_edit(text: &str, edits: Value) -> Result<String, String> {
    let edits: Vec<Edit> = serde_json::from_value(edits).unwrap();
    drawing::edit(text, &edits).map_err(|error| error.message)
}

fn edited(text: &str, edits: Value) -> String {
    try_edit(text, edits).unwrap()
}

fn write(owner: Value, kind: &str, text: &str) -> Value {
    json!({"do": "write", "owner": owner, "kind": kind, "text": text})
}

#[test]
fn new_elements_follow_the_order_of_the_dtd_and_the_style_of_the_file() {
    let lines = |lines: &[&str]| lines.join("\r\n");
    let before = lines(&[
        "<nta>",
        "  <template odd='1'>",
        "    <name>P</name>",
        "    <location id='id0' x='0' y='0'/>",
        "    <!-- kept -->",
        "    <unknown id='id1'/>",
        "  </template>",
        "</nta>",
    ]);
    let first = json!({"template": 0, "node": "id0"});
    let edits = json!([
        {"do": "add_node", "template": 0, "is_branchpoint": true, "at": {"x": 1, "y": 2}},
        {"do": "add_edge", "template": 0, "source": "id0", "target": "id2", "nails": [{"x": 3, "y": 4}]},
        {"do": "make_initial", "template": 0, "node": "id0"},
        {"do": "set_urgency", "owner": first, "is_urgent": true, "is_committed": false},
        write(first, "name", "a"),
        write(json!({"template": 0, "edge": 0}), "guard", "x < 1 &&\ny"),
        write(json!({"template": 0}), "parameter", "int &n"),
        write(json!({}), "declaration", "clock x;"),
    ]);
    let after = lines(&[
        "<nta>",
        "  <declaration>clock x;</declaration>",
        "  <template odd='1'>",
        "    <name>P</name>",
        "    <parameter>int &amp;n</parameter>",
        "    <location id='id0' x='0' y='0'>",
        "      <name>a</name>",
        "      <urgent/>",
        "    </location>",
        r#"    <branchpoint id="id2" x="1" y="2"/>"#,
        r#"    <init ref="id0"/>"#,
        "    <transition>",
        r#"      <source ref="id0"/>"#,
        r#"      <target ref="id2"/>"#,
        r#"      <label kind="guard">x &lt; 1 &amp;&amp;"#,
        "y</label>",
        r#"      <nail x="3" y="4"/>"#,
        "    </transition>",
        "    <!-- kept -->",
        "    <unknown id='id1'/>",
        "  </template>",
        "</nta>",
    ]);
    assert_eq!(edited(&before, edits), after);
}

#[test]
fn writing_keeps_the_spelling_of_what_stays() {
    let model = |content: &str| format!("<nta><declaration>{content}</declaration></nta>");
    for (before, text, after) in [
        ("a &#60; b <!-- c --> > d", "a < b  > e", "a &#60; b <!-- c --> > e"),
        ("<![CDATA[a < b]]>", "a <& b", "<![CDATA[a <& b]]>"),
        ("<![CDATA[a < b]]>", "a ]]> b", "a ]]&gt; b"),
        ("é", "è", "è"),
        ("]] >", "]]>", "]]&gt;"),
    ] {
        assert_eq!(edited(&model(before), json!([write(json!({}), "declaration", text)])), model(after));
    }
}

#[test]
fn fields_know_their_places_in_utf16_units() {
    let field = drawing::read("<nta><!--😀--><system>é&lt;\r\nb</system></nta>").unwrap().system;
    assert_eq!((field.text.as_str(), field.anchors), ("é<\nb", vec![(0, 22), (2, 27), (3, 29)]));
}

#[test]
fn copies_get_ids_and_names_of_their_own() {
    let markup = r#"<location id="id2" x="1" y="1" odd="yes"><name>Green</name></location>
        <transition><source ref="id2"/><target ref="id2"/></transition>
        <transition><source ref="id2"/><target ref="id3"/></transition>"#;
    let edits = json!([
        {"do": "paste", "template": 0, "markup": markup, "by": {"x": 10, "y": 20}},
        {"do": "duplicate_template", "template": 0, "name": "Copy"},
    ]);
    let text = edited(LIGHTS, edits);
    assert!(text.contains(r#"<location id="id4" x="11" y="21" odd="yes"><name>Green_2</name></location>"#));
    let copy = drawing::read(&text).unwrap().templates.remove(1);
    assert_eq!((copy.name.text.as_str(), copy.initial.as_deref(), copy.edges.len()), ("Copy", Some("id5"), 5));
    assert_eq!((copy.edges[4].source.as_str(), copy.nodes[4].id.as_str()), ("id9", "id9"));
}

#[test]
fn a_location_takes_its_edges_with_it() {
    let text = edited(LIGHTS, json!([{"do": "remove", "template": 0, "nodes": ["id0"], "edges": [1]}]));
    let template = drawing::read(&text).unwrap().templates.remove(0);
    assert_eq!((template.nodes.len(), template.edges.len(), template.initial), (3, 1, None));
    assert_eq!(template.edges[0].source, "id2");
}

#[test]
fn a_template_is_renamed_in_the_system_too() {
    let text = edited(LIGHTS, json!([{"do": "rename_template", "template": 0, "name": "Lamp"}]));
    assert_eq!(text, LIGHTS.replace("TrafficLight", "Lamp"));
}

#[test]
fn what_cannot_be_done_is_refused() {
    for (edit, reason) in [
        (write(json!({}), "system", "\u{1}"), "not well-formed"),
        (write(json!({"template": 0, "edge": 4}), "guard", "true"), "this edge is no longer"),
        (json!({"do": "add_edge", "template": 0, "source": "id0", "target": "no", "nails": []}), "no longer"),
        (json!({"do": "paste", "template": 0, "markup": "a < b", "by": {"x": 0, "y": 0}}), "holds no locations"),
    ] {
        let message = try_edit(LIGHTS, json!([edit])).unwrap_err();
        assert!(message.contains(reason), "{message}");
    }
    assert_eq!(drawing::read("<nta>\n<a></b></nta>").unwrap_err().line, Some(2));
}

#[test]
fn processes_share_an_automaton_whose_paths_are_the_edges_of_traces() {
    let model = "process P(const int[0,1] i) { clock x; state a { x <= 2 }, b; branchpoint c; commit b; init a;
        trans c -> a { probability 2; }, a -> c { guard x > 1; }, c -> b { }; } system P;";
    let found = drawing::processes(Path::new("m.xta"), &[], &Bundle::default().with("m.xta", model)).unwrap();
    assert_eq!(json!(found.by_name), json!({"P(0)": 0, "P(1)": 0}));
    let automaton = &found.automata[0];
    assert_eq!(json!([automaton.locations, automaton.paths]), json!([["a", "b"], [[1, 0], [1, 2]]]));
    assert_eq!(automaton.template.edges[1].labels[0].field.text, "x > 1");
    assert!(automaton.template.nodes[1].is_committed && automaton.template.nodes[2].is_branchpoint);
}

/// Edits that set every text and place of a drawing to what it is, or else to something near.
fn rewriting(drawing: &Drawing, shift: i32, suffix: &str) -> Value {
    let text = |field: &Field| format!("{}{}", field.text, if field.text.is_empty() { "" } else { suffix });
    let point = |at: &drawing::Point| json!({"x": at.x + shift, "y": at.y - shift});
    let mut moves = Vec::new();
    let mut writes = vec![write(json!({}), "declaration", &text(&drawing.declaration))];
    for (index, template) in drawing.templates.iter().enumerate() {
        writes.push(write(json!({"template": index}), "parameter", &text(&template.parameter)));
        let mut owners = Vec::new();
        for node in &template.nodes {
            let owner = json!({"template": index, "node": node.id});
            moves.extend(node.at.iter().map(|at| json!({"do": "move", "owner": owner, "to": point(at)})));
            owners.push((owner, &node.labels));
        }
        for (position, edge) in template.edges.iter().enumerate() {
            let owner = json!({"template": index, "edge": position});
            moves.push(json!({"do": "bend", "owner": owner, "nails": Vec::from_iter(edge.nails.iter().map(point))}));
            owners.push((owner, &edge.labels));
        }
        for (owner, labels) in owners {
            for label in labels {
                let to = label.at.as_ref().map(point);
                moves.extend(to.map(|to| json!({"do": "move", "owner": owner, "kind": label.kind, "to": to})));
                writes.push(write(owner.clone(), &label.kind, &text(&label.field)));
            }
        }
    }
    // Each write reads the file anew, so a sample has to do.
    let step = writes.len() / 20 + 1;
    moves.into_iter().chain(writes.into_iter().step_by(step)).collect()
}

fn without_offsets(value: Value) -> Value {
    match value {
        Value::Object(fields) => {
            let kept = fields.into_iter().filter(|(key, _)| key != "range" && key != "anchors");
            kept.map(|(key, value)| (key, without_offsets(value))).collect()
        }
        Value::Array(items) => items.into_iter().map(without_offsets).collect(),
        other => other,
    }
}

/// Gives the text after many edits and their inverses.
fn round_trip(text: &str, before: &Drawing) -> Result<String, String> {
    if try_edit(text, rewriting(before, 0, ""))? != text {
        return Err("edits that change nothing have changed the bytes".into());
    }
    let changed = try_edit(text, rewriting(before, 7, " <é&\n"))?;
    let mut restored = try_edit(&changed, rewriting(before, 0, ""))?;
    if !before.templates.is_empty() {
        let edits = json!([
            {"do": "duplicate_template", "template": 0, "name": "Copy"},
            {"do": "remove_template", "template": before.templates.len()},
        ]);
        restored = try_edit(&restored, edits)?;
    }
    let after = drawing::read(&restored).map_err(|error| error.message)?;
    let is_same = without_offsets(json!(after)) == without_offsets(json!(before));
    if is_same { Ok(restored) } else { Err("edits and their inverses have changed the drawing".into()) }
}

#[test]
fn edits_and_their_inverses_leave_the_bytes() {
    assert_eq!(round_trip(LIGHTS, &drawing::read(LIGHTS).unwrap()).unwrap(), LIGHTS);
}

#[test]
#[ignore = "reads the folder that FUSEE_CORPUS names"]
fn every_model_of_the_corpus_opens_and_round_trips() {
    let paths = Disk.list(Path::new(&std::env::var("FUSEE_CORPUS").unwrap()), usize::MAX).unwrap();
    let (mut models, mut identical, mut failures) = (0, 0, Vec::new());
    for path in paths.iter().filter(|path| path.extension().is_some_and(|ending| ending == "xml")) {
        let text = String::from_utf8_lossy(&Disk.read(path).unwrap()).into_owned();
        if text.contains("<nta") {
            models += 1;
            match drawing::read(&text).map_err(|error| error.message).and_then(|it| round_trip(&text, &it)) {
                Ok(restored) => identical += usize::from(restored == text),
                Err(reason) => failures.push(format!("{}: {reason}", path.display())),
            }
        }
    }
    println!("{models} models, {identical} byte for byte the same after edits and their inverses");
    assert!(models > 0 && failures.is_empty(), "{}", failures.join("\n"));
}
