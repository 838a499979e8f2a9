//! Slips, and the goals of coverage criteria.

use fusee::{Event, GoalStatus, Request, Task, Verdict};

use crate::support::{chart, events};

/// The goals, with a `-` before those that cannot be reached.
fn goals(model: &str, criterion: &str) -> Vec<String> {
    let task = Task::GenerateTests {
        language: None,
        traces: vec![],
        criteria: vec![criterion.into()],
        destination: Default::default(),
    };
    let events = events(model, "", &Request::new("Model.gcd", task));
    let suite = events.iter().find_map(|event| if let Event::Suite(suite) = event { Some(suite) } else { None });
    let goal = |goal: &fusee::GoalReport| {
        format!("{}{}", if goal.status == GoalStatus::Unreachable { "-" } else { "" }, goal.goal)
    };
    suite.unwrap_or_else(|| panic!("{events:?}")).goals.iter().map(goal).collect()
}

/// The verdict of a check, and its findings.
fn slips(body: &str, check: &str) -> (Verdict, Vec<String>) {
    let (mut verdict, mut found) = (Verdict::Error, Vec::new());
    for event in events(
        &chart("", body),
        "",
        &Request::new("Model.gcd", Task::Lint { params: Vec::new(), checks: vec![check.into()] }),
    ) {
        match event {
            Event::Answer(answer) => verdict = answer.verdict,
            Event::Diagnostic(diagnostic) if diagnostic.code == check => found.push(diagnostic.message),
            _ => {}
        }
    }
    (verdict, found)
}

fn fails(finding: &str) -> (Verdict, Vec<String>) {
    (Verdict::Fails, vec![finding.into()])
}

#[test]
fn a_state_that_cannot_be_reached_stands_for_those_in_it() {
    let body = "region r { initial s state A state B { region q { initial t state C } } }
        transition from s to A transition from t to C transition from A to B when i.a [log > 0] transition from B to A when i.b";
    assert_eq!(slips(body, "states"), fails("the state B cannot be reached"));
    assert_eq!(slips(body, "transitions").0, Verdict::Fails);
    assert_eq!(slips(&body.replace('>', "="), "transitions"), (Verdict::Holds, vec![]));
}

#[test]
fn a_tie_needs_a_run_in_which_both_are_enabled() {
    let body = |guard| {
        format!(
            "region r {{ initial s state A state B }} transition from s to A
            transition from A to B when i.n [i.n::v > 5] transition from A to A when i.n [{guard}]"
        )
    };
    assert_eq!(slips(&body("i.n::v < 7"), "nondeterminism"), fails("the transition A → B ties with a later one"));
    assert_eq!(slips(&body("i.n::v < 6"), "nondeterminism").0, Verdict::Holds);
}

#[test]
fn a_choice_without_a_true_branch_is_no_other_fault() {
    let body = "region r { initial s state A choice c } transition from s to A transition from A to c when i.n
        transition from c to A [i.n::v > 0] transition from c to A [i.n::v < 0]";
    assert_eq!(slips(body, "choices"), fails("no branch of this choice is enabled"));
    assert_eq!(slips(body, "faults").0, Verdict::Holds);
    assert_eq!(
        slips(&body.replace("< 0]", "<= 0] / log := -i.n::v;"), "faults"),
        fails("the result does not fit in a 32-bit integer")
    );
}

#[test]
fn tests_take_only_the_first_of_a_tie() {
    let body = "region r { initial s state A state B state C } transition from s to A transition from A to B when i.a transition from A to C when i.a";
    assert_eq!(goals(&chart("", body), "transition"), ["A → B", "-A → C"]);
    assert_eq!(slips(body, "transitions").0, Verdict::Holds);
}

#[test]
fn a_pair_is_broken_by_leaving_the_state_another_way() {
    let body = "region r { initial s state P { region q { shallow history h state A state B state C } } }
        transition from s to P transition from h to A transition from P to P when i.b / log := 1;
        transition from A to B when i.a / log := 0; transition from B to C when i.a [log = 1]";
    assert_eq!(goals(&chart("", body), "transition-pair"), ["s → P → P", "P → P → P", "h → A → B", "-A → B → C"]);
}

#[test]
fn an_output_has_a_goal_for_each_literal() {
    let model = "statechart Top [ port o : provides Paint ] { region r { initial s state A { entry / raise o.with(Colour::GREEN); } } transition from s to A }";
    assert_eq!(goals(model, "out-event"), ["-o.with with c = RED", "o.with with c = GREEN", "-o.done"]);
}

#[test]
fn a_definition_reaches_a_use_only_if_no_other_comes_between() {
    let body = "var x : integer region r { initial s state A state B { exit / x := 3; } state C }
        transition from s to A / x := 1; transition from A to B when i.a / x := x + 1; transition from B to C when i.a [x = 2]";
    let expected = [
        "-x from B is read in A → B",
        "x from s → A is read in A → B",
        "-x from A → B is read in A → B",
        "-x from B is tested in B → C",
        "-x from s → A is tested in B → C",
        "x from A → B is tested in B → C",
    ];
    let of_x = |criterion| {
        goals(&chart("", body), criterion).into_iter().filter(|goal| !goal.contains("log")).collect::<Vec<_>>()
    };
    assert_eq!(of_x("all-use"), expected);
    assert_eq!((of_x("all-c-use"), of_x("all-p-use")), (of_x("all-use")[..3].to_vec(), of_x("all-use")[3..].to_vec()));
    assert_eq!(of_x("all-def"), ["-x from B is used", "x from s → A is used", "x from A → B is used"]);
}

const RELAY: &str = "@Asynchronous statechart Source [ port i : requires Link  port o : provides Link ] {
        region r { initial s state A } transition from s to A
        transition from A to A when i.a / raise o.n(1);  transition from A to A when i.b / raise o.n(2); }
    @Asynchronous statechart Sink [ port i : requires Link ] { region r { initial s state A state B } transition from s to A
        transition from A to B when i.n [i.n::v = 1]  transition from B to A when i.n }
    scheduled-async Top [ port i : requires Link ] { component source : Source  component sink : Sink
        bind i -> source.i  channel [source.o] -o)- [sink.i] }";

#[test]
fn an_interaction_follows_its_message_through_a_queue() {
    let reached = |criterion| goals(RELAY, criterion).iter().map(|goal| !goal.starts_with('-')).collect::<Vec<_>>();
    assert_eq!(goals(RELAY, "interaction")[0], "o.n from source.A → A triggers sink.A → B");
    assert_eq!(reached("interaction"), [true, true, false, true]);
    assert_eq!(reached("interaction-states"), [true, true]);
    assert_eq!(reached("interaction-events"), [true]);
    assert_eq!(reached("interaction-all-use"), [true, false]);
}

#[test]
fn a_loop_that_is_not_followed_to_its_end_leaves_faults_open() {
    let body = "region r { initial s state A } transition from s to A
        transition from A to A when i.n / for (k : integer in <+ 1 .. i.n::v +>) { assert(k < 300); }";
    assert_eq!(slips(body, "faults").0, Verdict::Unknown);
}

#[test]
fn an_initial_transition_with_an_effect_can_be_dead() {
    let body = "region r { initial s state A state B { region q { initial t state C } } }
        transition from s to A transition from A to C when i.a transition from t to C / log := 1;";
    assert_eq!(slips(body, "transitions"), fails("the transition t → C never fires"));
}

#[test]
fn an_assignment_to_an_element_ends_no_other() {
    let body = "var row : [2] integer region r { initial s state A state B state C state D } transition from s to A
        transition from A to B when i.a / row[0] := 7; transition from B to C when i.a / row[1] := 8;
        transition from C to D when i.a / raise o.n(row[0]);";
    assert_eq!(
        goals(&chart("", body), "all-use").into_iter().filter(|goal| goal.contains("row")).collect::<Vec<_>>(),
        ["row from A → B is read in C → D", "row from B → C is read in C → D"]
    );
}

#[test]
fn a_reset_later_in_the_cycle_wipes_out_no_goal() {
    let model = "statechart C [ port i : requires Link port o : provides Link ] {
            region r { initial I state S state T } transition from I to S transition from S to T when i.a / raise o.a; }
        adapter Worker of component c : C [ port k : requires Link ] {
            when i.a / run when k.a / reset
            queue q (priority = 1, capacity = 2) { i.a } queue p (priority = 2, capacity = 2) { k.a } }
        statechart D [ port i : requires Link port o : provides Link ] {
            region r { initial I state W } transition from I to W transition from W to W when i.a / raise o.a; }
        adapter Watcher of component d : D { when any / run queue q { i.a } }
        scheduled-async Top [ port i : requires Link ] { component a : Worker component w : Watcher
            bind i -> a.i channel [a.o] -o)- [w.i] channel [w.o] -o)- [a.k] execute a, w, a }";
    let found = goals(model, "transition");
    assert!(found.len() == 2 && !found.iter().any(|goal| goal.starts_with('-')), "{found:?}");
}
