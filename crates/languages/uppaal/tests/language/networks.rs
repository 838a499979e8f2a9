use fusee_program::{Expr, Storage};
use fusee_timed::{Condition, Urgency};

use crate::support::{IDLE, Opened, declaring, open_with, with_edge, with_invariant, xta};

const DECLARATIONS: &str = "clock x, y, z[2]; bool b; int n; const int K = 3;";

fn outlines(mut opened: Opened, conditions: fn(&fusee_timed::Process) -> &Vec<Condition>) -> String {
    let conditions = conditions(&opened.network().processes[0]).clone();
    conditions.iter().map(|condition| opened.outline(&condition.expr)).collect::<Vec<_>>().join("; ")
}

#[test]
fn guards_become_convex_conditions() {
    for (guard, expected) in [
        ("x < K * 2 && (b && 1 <= y)", "x-0<6; data; 0-y<=-1"),
        ("x == 2", "all(x-0<=2, 0-x<=-2)"),
        ("x - y > 1", "y-x<-1"),
        ("x + 1 <= y - K", "x-y<=-4"),
        ("5 - x >= 2.0", "x-0<=3"),
        ("x < 5 || b", "any(data, x-0<5)"),
        ("b imply x < n", "any(data, x-0<data)"),
        ("x < 5 imply b", "any(data, 0-x<=-5)"),
        ("!(x < 1 || y >= 2)", "all(0-x<=-1, y-0<2)"),
        ("b ? x < 1 : y < 2", "all(any(data, x-0<1), any(data, y-0<2))"),
        ("forall (i : int[0, 1]) z[i] <= i", "all(z[0]-0<=0, z[1]-0<=1)"),
        ("K == 3 && x < 0.5", "data"),
        ("K == 4 && x < 1 || y < 1", "y-0<1"),
    ] {
        let opened = with_edge(DECLARATIONS, &format!("guard {guard};"));
        assert_eq!(outlines(opened, |process| &process.edges[0].guard), expected, "{guard}");
    }
    for guard in ["x != 3", "x < 1 || y < 1", "!(x == 1)", "exists (i : int[0, 1]) z[i] < 1"] {
        with_edge(DECLARATIONS, &format!("guard {guard};")).fails_at(guard, "only be used in a query");
    }
}

#[test]
fn invariants_take_rates_and_lower_bounds_but_no_equality() {
    let opened = with_invariant(DECLARATIONS, "x' == b && y > 1 && (b imply z[1]' == 0.0)");
    let found = outlines(opened, |process| &process.locations[0].invariant);
    assert_eq!(found, "rate(x, data); 0-y<-1; any(data, rate(z[1], 0))");
    with_invariant(DECLARATIONS, "x == 0").fails_at("x == 0", "equality");
    with_invariant(DECLARATIONS, "!(x' == 0)").fails_at("!(x' == 0)", "negated");
    with_edge(DECLARATIONS, "guard x' == 0;").fails_at("x'", "invariant");
}

#[test]
fn each_process_has_its_arguments_folded_in() {
    let mut opened = xta("typedef int[1, 2] id_t; clock x[id_t]; chan c[id_t]; int g[id_t][2];
        process T(const id_t id, int &mine[2], int start, const int[0, 1] k) {
            clock own; state a; init a;
            trans a -> a { guard x[id] <= 2 * id && mine[0] /* first */ == start; sync c[id]!; };
        }
        Q(const id_t i, const int[0, 1] k) = T(i, g[i], 10 * i, k);
        clock late;
        system Q;");
    let network = opened.network().clone();
    let names: Vec<&str> = network.processes.iter().map(|process| process.name.as_str()).collect();
    assert_eq!(names, ["Q(1,0)", "Q(1,1)", "Q(2,0)", "Q(2,1)"]);
    let clocks: Vec<&str> = network.clocks.iter().map(|clock| clock.name.as_str()).collect();
    assert_eq!(clocks[..4], ["x[1]", "x[2]", "late", "Q(1,0).own"]);
    let edge = &network.processes[2].edges[0];
    assert_eq!(opened.outline(&edge.guard[0].expr), "x[2]-0<=4");
    assert_eq!(opened.outline(&edge.sync.as_ref().unwrap().channel), "c[2]");
    assert_eq!(edge.guard[1].text, "g[2][0] == start");
    opened.assert_true("Q(2, 1).start == 20 && Q(2, 1).k == 1 && Q(1, 0).a");
}

#[test]
fn locations_selects_and_priorities_are_kept() {
    let mut opened = xta("chan a, b[2]; urgent broadcast chan c; meta int m; chan priority a < default < b, c;
        process P() { state s, t, u; commit t; urgent u; init t;
            trans s -> t { select i : int[2, 3]; sync c?; }, -> u { }; }
        process E() { }
        system P < E;");
    let network = opened.network();
    let process = &network.processes[0];
    let urgencies: Vec<Urgency> = process.locations.iter().map(|location| location.urgency).collect();
    assert_eq!(urgencies, [Urgency::Ordinary, Urgency::Committed, Urgency::Urgent]);
    assert_eq!(network.program.memory[process.cell], 1);
    assert_eq!((process.edges[1].source, process.edges[1].target), (0, 2));
    assert_eq!(process.edges[0].selects[0].range.values(), 2..=3);
    assert!(process.edges[0].sync.as_ref().is_some_and(|sync| sync.urgent && sync.broadcast && !sync.sends));
    assert!(process.priority < network.processes[1].priority);
    let priority = |(&address, priority)| format!("{} {priority}", network.program.name_of(address).unwrap());
    let mut priorities: Vec<String> = network.channel_priorities.iter().map(priority).collect();
    priorities.sort();
    assert_eq!(priorities, ["a -1", "b[0] 1", "b[1] 1", "c 1"]);
    assert!(network.program.variables().any(|variable| variable.name == "m" && variable.storage == Storage::Meta));
}

fn branching(edges: &str) -> Opened {
    xta(&format!("int n; chan c; process P() {{ state a, b; branchpoint p, q; init a; trans {edges}; }} system P;"))
}

#[test]
fn branchpoints_are_flattened() {
    let mut opened = branching(
        "p -> q { assign n *= 3; probability 2; }, q -> b { sync c!; }, a -> p { assign n = 2; }, p -> a { }",
    );
    let edges = opened.network().processes[0].edges.clone();
    assert_eq!(edges.iter().map(|edge| edge.drawn.clone()).collect::<Vec<_>>(), [vec![2, 0, 1], vec![2, 3]]);
    assert_eq!(edges[0].weights, [Expr::Real(2.0), Expr::Real(1.0)]);
    assert!(edges[0].sync.is_some() && edges[1].sync.is_none());
    opened.update().unwrap();
    opened.assert_true("n == 6");
    branching("a -> p { }, p -> q { }, q -> p { }").fails_at("p -> q", "cycle");
    assert_eq!(branching("a -> p { assign n++; }, p -> b { guard n > 0; }").network().refusals.len(), 1);
}

#[test]
fn unused_templates_are_checked_but_left_out() {
    let unused = |guard| {
        format!(
            "process U(const int k, int &r) {{ clock x; int a[k]; state s; init s;
        trans s -> s {{ guard {guard}; }}; }}"
        )
    };
    let mut opened = declaring(&unused("a[k - 1] > r && x < 0.5"));
    let network = opened.network();
    assert!(network.clocks.is_empty() && network.processes.len() == 1 && network.program.memory.state().len() == 1);
    declaring(&unused("a[0] > missing")).fails_at("missing", "not declared");
}

#[test]
fn settings_replace_the_values_of_constants() {
    let model = format!("const int COUNT = 2; const int T[2] = {{1, 2}}; int a[COUNT], v; {IDLE}");
    let open = |settings: &[_]| open_with("m.xta", model.as_str(), settings);
    open(&[("COUNT", "2 + 3"), ("T", "{COUNT, 7}")]).assert_true("a[4] == 0 && T[0] == 5");
    open(&[("CONUT", "1")]).fails_at("1", "did you mean `COUNT`?");
    open(&[("v", "1")]).fails_at("1", "only a constant");
    open(&[("COUNT", "1 +")]).fails_at("", "expected an expression");
    open(&[("COUNT", "")]).fails_at("", "expected a value");
}

#[test]
fn what_cannot_run_still_loads() {
    for (declarations, labels, reason) in [
        ("dynamic D(int k); process D(int k) { state s; init s; }", "assign spawn D(1);", "dynamic"),
        ("int n; void __ON_BEGIN__() { n = 1; }", "", "hook"),
        ("chan c;", "sync c;", "without `!` or `?`"),
    ] {
        assert!(with_edge(declarations, labels).network().refusals[0].reason.contains(reason), "{reason}");
    }
    let mut opened = with_edge("import \"lib\" { int f(const string s); }; int n;", "assign n = f(\"a\");");
    assert!(opened.network().processes[0].edges[0].update.contains(|part| matches!(part, Expr::Unsupported(..))));
}
