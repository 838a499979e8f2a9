//! Runs that are no evidence must be refused.

use fusee_circuit::{Label, Lit, Question, Run, System, confirm};
use fusee_logic::{Ctl, Ltl, Window};

/// A lamp that follows a switch one step later, and a latch that flips whatever happens.
fn lamp() -> (System, Lit, Lit, Lit) {
    let mut system = System::default();
    let switch = system.add_input(Label::default());
    let [(_, lamp), (_, flip)] = [(); 2].map(|()| system.add_latch(Some(false), Label::default()));
    (system.latches[0].next, system.latches[1].next) = (switch, !flip);
    (system, switch, lamp, flip)
}

fn run(switches: &str, loop_start: Option<usize>) -> Run {
    Run { initial: vec![false; 2], steps: switches.chars().map(|digit| vec![digit == '1']).collect(), loop_start }
}

fn never(lit: Lit) -> Question<Lit> {
    Question::Ltl(Ltl::Atom(!lit).always(Window::ALL))
}

fn sometime(lit: Lit) -> Question<Lit> {
    Question::Ltl(Ltl::Atom(lit).eventually(Window::ALL))
}

#[test]
fn a_run_obeys_the_system() {
    let (system, switch, lamp, _) = lamp();
    let dark = Question::Invariant { holds: Ltl::Atom(!lamp), on_steps: false };
    assert_eq!(confirm(&system, &run("01", None), &dark), Ok(()));
    assert!(confirm(&system, &run("10", None), &dark).is_err());
    assert!(confirm(&system, &Run { initial: vec![true, false], ..Run::default() }, &dark).is_err());
    for stricter in [
        System { initial: vec![lamp], ..system.clone() },
        System { invariants: vec![!lamp], ..system.clone() },
        System { step_constraints: vec![switch], ..system.clone() },
    ] {
        assert!(confirm(&stricter, &run("01", None), &dark).is_err());
    }
}

#[test]
fn a_finite_run_refutes_whatever_follows() {
    let (system, switch, lamp, _) = lamp();
    assert_eq!(confirm(&system, &run("1", None), &never(lamp)), Ok(()));
    assert!(confirm(&system, &run("00", None), &sometime(lamp)).is_err());
    assert!(confirm(&system, &run("1", None), &never(!switch)).is_err());
    assert!(confirm(&System { justice: vec![lamp], ..system }, &run("1", None), &never(lamp)).is_err());
}

#[test]
fn a_loop_is_fair_and_closes_on_what_is_seen() {
    let (system, switch, lamp, flip) = lamp();
    let resting = run("0", Some(0));
    assert_eq!(confirm(&system, &resting, &sometime(lamp)), Ok(()));
    assert!(confirm(&system, &resting, &sometime(flip)).is_err());
    assert!(confirm(&system, &run("0", Some(1)), &sometime(lamp)).is_err());
    assert!(confirm(&System { justice: vec![switch], ..system.clone() }, &resting, &sometime(lamp)).is_err());
    let compassionate = System { compassion: vec![[!lamp, switch]], ..system };
    assert!(confirm(&compassionate, &resting, &sometime(lamp)).is_err());
    assert_eq!(confirm(&compassionate, &resting, &Question::Ctl(Ctl::Atom(lamp).inevitably(Window::ALL))), Ok(()));
}

#[test]
fn the_past_is_unrolled() {
    let (system, _, lamp, _) = lamp();
    let recently = Ltl::Atom(lamp).once(Window { first: 0, last: Some(1000) });
    let question = Question::Ltl(recently.eventually(Window::ALL).always(Window::ALL));
    assert_eq!(confirm(&system, &run("100", Some(2)), &question), Ok(()));
    assert!(confirm(&system, &run("100", Some(0)), &question).is_err());
}

#[test]
fn a_chain_of_existential_claims_is_witnessed() {
    let (system, _, lamp, _) = lamp();
    let goes_out = Ctl::Any(vec![Ctl::Atom(!lamp), Ctl::Atom(!lamp).inevitably(Window::ALL)]);
    let question = Question::Ctl(goes_out.invariantly(Window::ALL));
    assert_eq!(confirm(&system, &run("11", Some(1)), &question), Ok(()));
    assert!(confirm(&system, &run("11", None), &question).is_err());
    assert!(confirm(&system, &run("1", None), &Question::Ctl(Ctl::Atom(lamp).possibly(Window::ALL))).is_err());
}
