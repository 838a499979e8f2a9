//! Plots and sweeps on the command line.

use serde_json::json;

use crate::desk::{Desk, assert_has, column};

#[test]
fn curves_are_drawn_and_listed() {
    let (desk, query) = (Desk::new(), ["simulate [<=5; 2] { height, bounces < 2 }"]);
    let done = desk.run("check bouncing.xta --save-trace ball.svg", &query);
    assert_eq!((done.status, done.err.as_str()), (0, ""));
    assert_eq!(desk.read("ball.svg").matches("<polyline").count(), 4);
    assert_has(desk.read("ball.svg"), "bounces &lt; 2");
    assert_eq!(desk.run("check bouncing.xta --save-trace ball.csv", &query).status, 0);
    assert!(desk.read("ball.csv").starts_with("run,name,time,value\n1,height,0,10\n"));
    assert_eq!(desk.run("check bouncing.xta --save-trace ball.vcd", &query).status, 2);
}

#[test]
fn a_constant_is_swept_for_exact_and_statistical_queries() {
    let model = "const int N = 1; clock x; process P() { state A { x <= N }, B; init A; trans A -> B { guard x >= N; }; } system P;";
    let (desk, queries) = (Desk::new().with("m.xta", model), ["E<> P.A && x > 2", "Pr[<=2](<> P.B)"]);
    let report = desk.json("check m.xta --set N=1..3 --save-trace n.csv", &queries, 1);
    assert_eq!(column(&report, "swept"), json!([1, 2, 3, 1, 2, 3]));
    assert_eq!(column(&report, "verdict"), json!(["fails", "fails", "holds", "value", "value", "value"]));
    assert_has(desk.read("n-2.csv"), "(<> P.B),2,1\n1,Pr[<=2](<> P.B),3,0\n");
    assert_has(desk.run("check m.xta --set N=3..1", &queries).err, "a range has");
}

#[test]
fn a_sweep_ends_with_a_table() {
    let out = Desk::new().with("m.xta", "const int N = 1; process P() { state A; init A; } system P;");
    let out = out.run("check m.xta --set N=1..2", &["A[] N > 1", "sup: N"]).out;
    assert_has(out, "N   property 1   property 2\n1   ✗ fails      = 1\n2   ✓ holds      = 2\n");
}

#[test]
fn histograms_are_drawn_and_listed() {
    let (desk, query) = (Desk::new(), ["E[<=20; 100](max: bounces)"]);
    assert_eq!(desk.run("check bouncing.xta --save-trace counts.csv", &query).status, 0);
    let listed = desk.read("counts.csv");
    let counts = listed.lines().skip(1).map(|line| line.rsplit(',').next().unwrap().parse::<u32>().unwrap());
    assert_eq!((listed.lines().next(), counts.sum::<u32>()), (Some("from,below,runs"), 100));
    assert_eq!(desk.run("check bouncing.xta --save-trace counts.svg", &query).status, 0);
    assert_has(desk.read("counts.svg"), "maximum of a run");
}

#[test]
fn the_accuracy_that_a_model_stores_is_the_default() {
    let model = r#"<nta><template><name>P</name><location id="a"/><init ref="a"/></template><system>system P;</system>
        <queries><option key="--alpha" value="0.01"/><query><formula>Pr[&lt;=1](&lt;> true)</formula></query></queries></nta>"#;
    let desk = Desk::new().with("m.xml", model);
    assert_has(desk.run("check m.xml", &[]).out, "99% confidence");
    assert_has(desk.run("check m.xml --alpha 0.1", &[]).out, "90% confidence");
}
