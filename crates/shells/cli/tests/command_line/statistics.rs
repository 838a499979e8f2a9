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
