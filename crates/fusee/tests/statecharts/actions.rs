//! The action language, and what goes wrong in it.

use fusee::Verdict;

use crate::support::{chart, expect, passes, possible_logs};

/// A statechart that does this in every step.
fn doing(actions: &str) -> String {
    let body = format!(
        "var pair : Pair  var colour : Colour
        region r {{ initial s state A }} transition from s to A transition from A to A when cycle / {actions}
        procedure swapped(p : Pair) : Pair {{ var q : Pair := p; q.y := #[q.y[1], q.y[0]]; return q; }}
        procedure factorial(k : integer) : integer {{ if (k <= 1) return 1; return k * factorial(k - 1); }}"
    );
    chart("", &body)
}

#[test]
fn records_and_arrays_are_values() {
    let actions = "pair.y[0] := true; var other : Pair := swapped(pair);
        if (other = #Pair { x := 0, y := #[false, true] }) note(1);
        if (pair.y[0]) note(2); if (other != pair) note(3);";
    passes(&doing(actions), &["go => variable self.log = 123;"]);
}

#[test]
fn loops_switches_and_recursion() {
    let actions = "for (k : integer in <+ 1 .. 4 ->) note(k);
        switch (colour) { case Colour::GREEN : note(7); case Colour::RED : note(8); default : note(9); }
        note(factorial(3));";
    passes(&doing(actions), &["go => variable self.log = 12386;"]);
    assert!(expect(Verdict::Unknown, &doing("log := factorial(12);"), &["go"]).contains("recursion"));
}

#[test]
fn choices_and_havoc_are_searched() {
    let choice = doing("choice { branch [true] note(1); branch [false] note(2); branch [log = 0] note(3); }");
    assert_eq!(possible_logs(&choice, "go", &[0, 1, 2, 3]), [1, 3]);
    let havoc = doing("havoc log constraint log > 2;");
    passes(&havoc, &["go => variable self.log = 40;"]);
    expect(Verdict::Unknown, &havoc, &["go => variable self.log = 2000000000;"]);
}

#[test]
fn faults_are_errors() {
    let cases = [
        ("log := i.n::v + 1;", i32::MAX, "32-bit"),
        ("log := -2 - i.n::v;", i32::MAX, "32-bit"),
        ("log := i.n::v * 2;", 1 << 30, "32-bit"),
        ("log := (-1 - i.n::v) * -1;", i32::MAX, "32-bit"),
        ("log := (-1 - i.n::v) div -1;", i32::MAX, "32-bit"),
        ("log := 1 div (i.n::v - 2);", 2, "division by zero"),
        ("pair.y[i.n::v - 1] := true;", 3, "index"),
        ("assert(i.n::v < 2);", 2, "assertion"),
    ];
    for (action, bad, complaint) in cases {
        passes(&doing(action), &[&format!("raise i.n({}) go", bad - 1)]);
        let reason = expect(Verdict::Error, &doing(action), &[&format!("raise i.n({bad}) go")]);
        assert!(reason.contains(complaint), "{action}: {reason}");
    }
}
