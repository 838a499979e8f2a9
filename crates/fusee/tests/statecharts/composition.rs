//! Composites and adapters.

use fusee::Verdict;

use crate::support::{expect, passes};

/// Notes each number, and passes it on with 1 added.
const RELAY: &str = "statechart Relay [ port i : requires Link  port o : provides Link ] {
    var log : integer  var steps : integer
    region r { initial s state A } transition from s to A
    transition from A to A when cycle / steps := steps + 1;
        if (i.n::) { log := log * 10 + i.n::v; raise o.n(i.n::v + 1); }
}";

fn pair(kind: &str, name: &str, part: &str, order: &str) -> String {
    format!(
        "{kind} {name} [ port i : requires Link  port o : provides Link ] {{
            component x : {part}  component y : {part}
            bind i -> x.i  bind o -> y.o  channel [x.o] -o)- [y.i]  {order} }}"
    )
}

fn relays(kind: &str, order: &str) -> String {
    format!("{RELAY} {}", pair(kind, "Top", "Relay", order))
}

fn adapter(name: &str, body: &str) -> String {
    format!("{RELAY} adapter {name} of component c : Relay {{ {body} }}")
}

fn queued(kind: &str) -> String {
    adapter("Queued", "when any / run queue q (priority = 1, capacity = 2) { i.any }")
        + &pair(kind, "Top", "Queued", "")
}

#[test]
fn sync_channels_take_a_cycle_at_any_depth() {
    passes(
        &relays("sync", ""),
        &["raise i.n(1) go => not raise o.n(3);", "go => raise o.n(3);", "go => not raise o.n(3);"],
    );
    let nested = format!("{RELAY} {} {}", pair("sync", "Inner", "Relay", ""), pair("sync", "Top", "Inner", ""));
    passes(&nested, &["raise i.n(1) go go go => not raise o.n(5);", "go => raise o.n(5);"]);
}

#[test]
fn a_cascade_delivers_at_the_next_execution() {
    passes(&relays("cascade", ""), &["raise i.n(1) go => raise o.n(3);"]);
    passes(&relays("cascade", "execute y, x"), &["raise i.n(1) go => not raise o.n(3);", "go => raise o.n(3);"]);
    let lines = ["reset => variable x.steps = 1;", "raise i.n(1) go => raise o.n(3); variable y.steps = 2;"];
    passes(&relays("cascade", "initial execute x execute x, y, y"), &lines);
}

#[test]
fn entry_events_show_at_once_and_reach_peers_in_the_first_cycle() {
    let model = relays("sync", "").replace("s to A", "s to A / raise o.n(7);");
    passes(&model, &["reset => raise o.n(7); variable y.log = 0;", "go => raise o.n(8);"]);
}

#[test]
fn an_activation_takes_one_message_by_priority() {
    let body = "when i.n / run when i.a / reset
        queue low (priority = 1, capacity = 2) { i.n } queue high (priority = 2, capacity = 1) { i.a }";
    let lines = [
        "go => variable c.steps = 0;",
        "raise i.n(1) raise i.n(2) raise i.n(3) go => variable c.log = 1;",
        "raise i.a() go => variable c.log = 0;",
        "go go => variable c.log = 2; raise o.n(3);",
    ];
    passes(&adapter("Top", body), &lines);
}

#[test]
fn queues_discard_and_are_reset() {
    let body = "when any / run when i.a / reset-queues
        queue low (priority = 1, capacity = 2, discard = oldest) { i.n }
        queue high (priority = 2, capacity = 1) { i.a }";
    let lines = [
        "raise i.n(1) raise i.n(2) raise i.n(3) go go => variable c.log = 23;",
        "raise i.n(4) raise i.a() go go => variable c.steps = 2;",
    ];
    passes(&adapter("Top", body), &lines);
}

#[test]
fn an_input_waits_for_a_clock() {
    let body = "clock k (rate = 100 ms) when k / run queue q (priority = 1, capacity = 4) { i.n, k }";
    let lines = [
        "raise i.n(1) elapse 99 go go => variable c.steps = 0;",
        "elapse 101 go go go => variable c.steps = 2; variable c.log = 1;",
    ];
    passes(&adapter("Top", body), &lines);
}

#[test]
fn a_full_step_runs_until_no_event_is_in_flight() {
    let top =
        "adapter Top of component c : Inner { when any / full-step queue q (priority = 1, capacity = 1) { i.any } }";
    passes(&format!("{RELAY} {} {top}", pair("sync", "Inner", "Relay", "")), &["raise i.n(1) go => raise o.n(3);"]);
}

#[test]
fn scheduled_children_all_run_and_their_outputs_stay_raised() {
    let lines = ["raise i.n(1) go => raise o.n(3);", "go go => raise o.n(3); variable y -> c.log = 2;"];
    passes(&queued("scheduled-async"), &lines);
}

#[test]
fn async_activates_any_one_child() {
    let model = queued("async");
    expect(Verdict::Fails, &model, &["raise i.n(1) go => raise o.n(3);"]);
    passes(&model, &["raise i.n(1) go go => raise o.n(3);"]);
    passes(&model, &["raise i.n(1) go go => variable x -> c.log = 0;"]);
    expect(Verdict::Fails, &model, &["raise i.n(1) schedule y schedule x => raise o.n(3);"]);
}

#[test]
fn an_asynchronous_statechart_has_a_queue_of_four() {
    let model = format!("@Asynchronous {}", RELAY.replace("Relay", "Top"));
    let raises: String = (1..=5).map(|number| format!("raise i.n({number}) ")).collect();
    passes(&model, &[&format!("{raises} go go go go go => variable self.log = 1234;")]);
}
