use std::path::Path;

use fusee_circuit::{Design, Lit, Question};
use fusee_core::{Bundle, Diagnostic};
use fusee_logic::Ltl;

fn open(bytes: &[u8]) -> Result<(Design, Vec<(String, Question)>), Diagnostic> {
    fusee_aiger::open(&Bundle::default().with("c.aig", bytes), Path::new("c.aig"))
}

/// The truth table over the first input, which changes fastest, and the first latch.
fn table(design: &Design, lit: Lit) -> u64 {
    let system = &design.system;
    let mut values = vec![0; system.aig.nodes().len()];
    values[system.inputs[0].lit.node()] = 0b1010;
    values[system.latches[0].now.node()] = 0b1100;
    system.aig.evaluate(&mut values);
    lit.value_in(&values) & 0b1111
}

const TEXT: &[u8] = b"aag 4 1 1 1 2 2 1 1 1\n2\n4 8 4\n2\n6\n9\n3\n2\n4\n6\n5\n8 7 2\n6 4 2\n\
    i0 go\nl0 busy\nb1 second\nj0 live\nc\nanything \xff\n";
const BINARY: &[u8] = b"aig 4 1 1 1 2 2 1 1 1\n8 4\n2\n6\n9\n3\n2\n4\n6\n5\n\x02\x02\x01\x05\
    i0 go\nl0 busy\nb1 second\nj0 live\nc\nanything \xff\n";

#[test]
fn both_formats_give_the_same_design() {
    let crlf = String::from_utf8_lossy(TEXT).replace('\n', "\r\n");
    for bytes in [TEXT, BINARY, crlf.as_bytes()] {
        let (design, questions) = open(bytes).unwrap();
        let system = &design.system;
        assert_eq!(system.latches[0].initial, None);
        assert_eq!(table(&design, system.latches[0].next), 0b0010);
        assert_eq!(table(&design, system.step_constraints[0]), 0b0101);
        assert_eq!(table(&design, system.justice[0]), 0b0011);
        assert_eq!([&design.signals[0].name, &design.signals[1].name], ["go", "busy"]);
        assert_eq!(questions.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["b0", "second", "live"]);
        let Question::Invariant { holds: Ltl::Not(bad), on_steps: true } = &questions[0].1 else { panic!() };
        assert!(matches!(&**bad, Ltl::Atom(atom) if table(&design, atom.lit) == 0b1000));
        assert!(matches!(&questions[2].1, Question::Ltl(Ltl::Not(all)) if all.operands().len() == 2));
    }
}

#[test]
fn outputs_are_bad_states_when_there_are_no_others() {
    assert_eq!(open(b"aag 1 1 0 2 0\n2\n2\n3\no1 never\n").unwrap().1[1].0, "never");
    assert_eq!(open(b"aag 1 1 0 1 0 1\n2\n2\n3\nb0 only\n").unwrap().1.len(), 1);
}

#[test]
fn malformed_files_are_refused() {
    let cases: [(&[u8], &str); 8] = [
        (b"MODULE main", "line 1"),
        (b"aig 4000000000 4000000000 0 0 0\n", "limits"),
        (b"aag 1 0 0 900000000000 0\n", "promises more"),
        (b"aag 2 1 0 1 0\n2\n4\n", "not defined"),
        (b"aag 2 0 0 1 2\n2\n2 4 1\n4 2 1\n", "depends on itself"),
        (b"aag 2 2 0 0 0\n2\n2\n", "defined twice"),
        (b"aag 1 1 0 1 0\n2\nx\n", "line 3"),
        (b"aag 1 1 0 1 0\n2\n2\n3\n", "line 4"),
    ];
    for (bytes, expected) in cases {
        let message = open(bytes).unwrap_err().message;
        assert!(message.starts_with("c.aig: ") && message.contains(expected), "{message}");
    }
}

#[test]
fn damaged_files_never_panic() {
    for whole in [TEXT, BINARY] {
        for position in 0..whole.len() {
            let _ = open(&whole[..position]);
            for byte in [b'0', b'9', b'\n', 0xff] {
                let _ = open(&[&whole[..position], &[byte], &whole[position + 1..]].concat());
            }
        }
    }
}
