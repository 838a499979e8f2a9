use fusee_core::Located;
use fusee_timed::{Move, Network};
use fusee_uppaal::xtr::{self, Bound, Clock, Trace};

use crate::support::xta;

const TRACE: &str = "0 0 \n.\n0 1 0\n.\n1 2 -5\n.\n2 3 6\n.\n.\n0 0 7 \n.\n\
                     1 0 \n.\n.\n1 -1 7 \n.\n1 0 ; 0 1 ; 0 0 3 ; .\n.\n";

fn read(text: &str) -> (Network, Result<Trace, Box<Located>>) {
    let mut opened = xta("clock x; int a[2]; const int K = 1; chan c;
        process P() { clock y; state s, t; branchpoint p; init s;
            trans s -> p { select i : int[2, 3]; sync c?; }, p -> t { }; }
        process T(int v) { state s; init s; trans s -> s { sync c!; }; }
        Q = T(7); system P, Q;");
    let (network, file) = (opened.network().clone(), opened.sources.add("trace.xtr", text));
    let trace = xtr::read(&opened.sources, file, &network).map_err(|error| Box::new(opened.sources.locate(error)));
    (network, trace)
}

#[test]
fn a_trace_is_written_as_it_was_read() {
    let (network, trace) = read(TRACE);
    let trace = trace.unwrap();
    assert_eq!(trace.states[0].bounds[1], Bound { left: Clock::Time, right: Clock::Model(0), bound: -3, strict: true });
    let named = |&(address, value)| format!("{}={value}", network.program.name_of(address).unwrap());
    assert_eq!(trace.states[1].values.iter().map(named).collect::<Vec<_>>(), ["a[0]=1", "a[1]=-1", "Q.v=7"]);
    let moves = [Move { process: 1, edge: 0, selected: vec![] }, Move { process: 0, edge: 0, selected: vec![3] }];
    assert_eq!(trace.transitions[0].moves, moves);
    assert_eq!(xtr::write(&trace, &network), TRACE);
}

#[test]
fn the_old_form_and_files_without_a_time_clock_are_read() {
    let old = TRACE.replace("1 0 ; 0 1 ; 0 0 3 ; ", "1 1\n\n0 2\n0 1 3\n").replace('\n', "\r\n");
    assert_eq!(read(&old).1, read(TRACE).1);
    let trace = read(&TRACE.replace("2 3 6", "2 0 6")).1.unwrap();
    assert_eq!(trace.states[0].bounds[0].right, Clock::Model(0));
}

#[test]
fn a_trace_that_does_not_fit_is_a_located_error() {
    for (from, to, line) in
        [("0 0 7", "0 7", 10), ("2 3 6", "2 4 6", 7), ("0 0 3", "0 0 4", 17), ("1 0 ;", "1 1 ;", 17)]
    {
        assert_eq!(read(&TRACE.replace(from, to)).1.unwrap_err().line, Some(line), "{to}");
    }
    for length in 0..TRACE.len() - 1 {
        assert!(read(&TRACE[..length]).1.is_err(), "cut at {length}");
    }
}
