//! Steered simulations, through the messages that the studio sends.

use std::sync::Mutex;

use fusee::stepping::{Command, Reply, User, simulate};
use fusee::{Bundle, Cancel, Disk, Event, Files, Request, Task};
use serde_json::{Value, json};

struct Script {
    commands: Mutex<std::vec::IntoIter<Value>>,
    replies: Mutex<Vec<Value>>,
}

impl User for Script {
    fn command(&self) -> Option<Command> {
        self.commands.lock().unwrap().next().map(|command| serde_json::from_value(command).unwrap())
    }

    fn reply(&self, reply: Reply) {
        self.replies.lock().unwrap().push(serde_json::to_value(reply).unwrap());
    }
}

/// The reply to each command.
fn replies(name: &str, text: &str, commands: &[Value]) -> Vec<Value> {
    replies_in(&Bundle::default().with(name, text), name, commands)
}

fn replies_in(files: &dyn Files, name: &str, commands: &[Value]) -> Vec<Value> {
    let script = Script { commands: Mutex::new(Vec::from(commands).into_iter()), replies: Mutex::default() };
    let (request, events) = (Request::new(name, Task::Simulate { script: Vec::new() }), Mutex::new(Vec::new()));
    simulate(&request, files, &Cancel::default(), &|event| events.lock().unwrap().push(event), &script);
    let mut replies = script.replies.into_inner().unwrap();
    assert_eq!(replies.len(), commands.len() + 1, "{events:?}");
    replies.split_off(1)
}

fn take(row: usize, step: Value) -> Value {
    json!({ "row": row, "order": { "take": step }, "focus": { "is_symbolic": true } })
}

fn why_not(name: &str, text: &str, member: &str) -> String {
    let look = json!({ "row": 0, "order": "look", "focus": { "explained": member } });
    replies(name, text, &[look])[0]["outlook"]["disabled"].to_string()
}

#[test]
fn each_cause_that_disables_an_edge_is_named() {
    let cases = [
        ("guard n >= 0 && n == 2;", "init q;", "P, Q", "the guard n == 2 is false, with n = 0"),
        ("select i : int[1,2]; guard n == i;", "init q;", "P, Q", "for i = 1 or i = 2: the guard n == i is false"),
        ("sync c!;", "init q;", "P, Q", "no other process is ready to be the partner of c!"),
        ("", "commit q; init q; trans q -> q {};", "P, Q", "P is held while Q.q is committed"),
        ("", "init q; trans q -> q {};", "P < Q", "Q q → q has a higher priority"),
        ("guard x > 3;", "init q;", "P, Q", "without breaking the invariant x <= 1 of P"),
    ];
    for (labels, other, system, reason) in cases {
        let text = format!(
            "clock x; int n; chan c;
            process P() {{ state a, b {{ x <= 1 }}; init a; trans a -> b {{ {labels} }}; }}
            process Q() {{ state q; {other} }} system {system};"
        );
        let found = why_not("m.xta", &text, "P");
        assert!(found.contains(reason), "{found}");
    }
}

#[test]
fn a_refused_step_keeps_the_rows_after_it() {
    let text = "clock x; process P() { state a { x <= 2 }; init a; trans a -> a { assign x = 0; }; } system P;";
    let look = json!({ "row": 9, "order": "look" });
    let commands = [take(0, json!({})), take(1, json!({})), take(0, json!({ "delay": "2.5" })), look];
    let replies = replies("m.xta", text, &commands);
    assert_eq!(replies[1]["change"]["from"], 1);
    assert_eq!(replies[2]["refusal"], "this step is not possible after a delay of 5/2");
    assert_eq!(replies[3]["outlook"]["row"], 2);
}

#[test]
fn zones_follow_the_branch_that_is_taken() {
    let text = "clock x, y; process P() { state a, b { y < 4 }, c; init a;
        trans a -> c { guard x == 1; assign y = 0; }, a -> b { guard x > 2 && x <= 3; assign y = 0; }; } system P;";
    let replies = replies("m.xta", text, &[take(0, json!({ "option": 0 })), take(0, json!({ "option": 1 }))]);
    assert_eq!(replies[0]["outlook"]["zones"], json!([["x ≥ 1", "y = x − 1"]]));
    assert_eq!(replies[1]["outlook"]["zones"], json!([["2 < x < 7", "0 ≤ y < 4", "2 < x − y ≤ 3"]]));
}

const COUNTER: &str = "package counter
    interface Keys { out event add(amount : integer) }
    statechart Counter [ port keys : requires Keys ] {
        var total : integer := 0
        region main { initial start state Counting state Full }
        transition from start to Counting
        transition from Counting to Counting when keys.add / total := total + 10 / keys.add::amount;
        transition from Counting to Full when cycle [total > 50]
    }";

#[test]
fn a_false_guard_of_a_statechart_comes_with_its_values() {
    let found = why_not("Counter.gcd", COUNTER, "Counter");
    assert!(found.contains("the guard total > 50 is false: total is 0"), "{found}");
}

#[test]
fn a_run_of_statecharts_with_arguments_and_an_error_is_followed_and_branched() {
    let add = |row, amount: &str| take(row, json!({ "values": [["keys.add", amount]], "delay": "7" }));
    let saved = replies("Counter.gcd", COUNTER, &[add(0, "0")]).remove(0);
    assert!(saved["outlook"]["fault"]["line"] == 7, "{saved}");
    let follow = json!({ "row": 0, "order": { "follow": { "trace": saved["change"]["rows"], "is_loose": false } } });
    let replies = replies("Counter.gcd", COUNTER, &[follow, add(1, "1"), add(0, "-5")]);
    assert_eq!((&replies[0]["change"], &replies[0]["refusal"]), (&saved["change"], &Value::Null));
    assert_eq!(replies[1]["refusal"], "there is no such step");
    assert!(replies[2]["change"]["rows"]["columns"].to_string().contains("[1,-2]"), "{}", replies[2]);
}

#[test]
fn the_traces_of_checks_keep_their_rows_and_endings_until_they_are_branched() {
    for example in ["arbiter.smv", "traffic-lights.xml", "crossroads/Crossroads.gcd"] {
        let path = format!("{}/../../examples/{example}", env!("CARGO_MANIFEST_DIR"));
        let check = Task::Check { property_files: vec![], properties: vec![], only: vec![] };
        let events = fusee::collect(&Request::new(&path, check), &Disk, &Cancel::default());
        let traces =
            events.into_iter().filter_map(|event| if let Event::Answer(one) = event { one.trace } else { None });
        let traces: Vec<_> = traces.map(|trace| json!(trace)).collect();
        assert!(!traces.is_empty(), "{example}");
        for trace in traces {
            let follow = json!({ "row": 0, "order": { "follow": { "trace": trace, "is_loose": false } } });
            let replies = replies_in(&Disk, &path, &[follow, take(0, json!({}))]);
            assert_eq!(replies[0]["refusal"], Value::Null, "{example}");
            for part in ["times", "actions", "loop", "ending"] {
                assert_eq!(replies[0]["change"]["rows"][part], trace[part], "{example}");
            }
            let branched = &replies[1]["change"]["rows"];
            assert!(branched["times"][1].is_number() && branched["loop"].is_null() && branched["ending"].is_null());
        }
    }
}
