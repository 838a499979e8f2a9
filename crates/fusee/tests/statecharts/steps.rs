//! One step of one statechart.

use fusee::Verdict;

use crate::support::{chart, expect, passes, possible_logs, replay, scenario};

const ONE_STATE: &str = "region r { initial s state A } transition from s to A";
const TWO_REGIONS: &str = "region r { initial s state A state B } region q { initial t state C state D }
    transition from s to A transition from t to C";
const NESTED: &str = "region r { initial s state Z
        state P { region p { initial t state A state B } region q { initial u state C state D } } }
    transition from s to P transition from t to A transition from u to C";

#[test]
fn inputs_are_seen_by_every_region_and_last_one_step() {
    let body = format!(
        "{TWO_REGIONS} transition from A to B when i.a && i.b / raise o.n(1);
        transition from C to D when i.any / raise o.n(2);  transition from B to A when i.a || i.b
        transition from D to C when any"
    );
    let both = "state self.r.B; state self.q.D;";
    let first = format!("raise i.a() raise i.b() go => {both} raise o.n(2); not raise o.n(1);");
    passes(&chart("", &body), &[&first, &format!("go => {both} not raise o.n(2);")]);
}

#[test]
fn only_persistent_arguments_outlast_their_event() {
    let body = format!("{ONE_STATE} transition from A to A when !(i.kept) / note(i.n::v); note(i.kept::v);");
    passes(&chart("", &body), &["raise i.n(3) raise i.kept(4) go", "go go => variable self.log = 404;"]);
}

#[test]
fn an_internal_event_is_an_input_of_the_next_step() {
    let body =
        format!("{TWO_REGIONS} transition from A to B when i.a / raise e.again; transition from C to D when e.again");
    passes(&chart("", &body), &["raise i.a() go => state self.q.C;", "go => state self.q.D;"]);
}

#[test]
fn the_region_schedule_decides_between_parent_and_children() {
    let body = format!("{NESTED} transition from P to Z when i.any transition from A to B when i.a");
    passes(&chart("", &body), &["raise i.a() go => state self.r.Z; not state self.p.B;"]);
    let lines = ["raise i.a() go => state self.p.B;", "raise i.a() go => state self.r.Z;"];
    passes(&chart("@RegionSchedule = bottom-up", &body), &lines);
}

#[test]
fn states_entered_in_a_step_do_not_react() {
    let body = format!(
        "{NESTED} transition from A to P when i.a transition from C to D when i.any transition from P to Z when i.n"
    );
    passes(&chart("", &body), &["raise i.a() go => state self.p.A; state self.q.C;"]);
}

#[test]
fn priorities_and_ties() {
    let body = format!(
        "{ONE_STATE} transition from A to A when cycle [else] / note(4); transition from A to A when i.a / note(1);
        transition (2) from A to A when i.a / note(2); transition (2) from A to A when i.a / note(3);"
    );
    let logs = |annotation, acts| possible_logs(&chart(annotation, &body), acts, &[0, 1, 2, 3, 4]);
    assert_eq!(logs("@TransitionPriority = value-based", "raise i.a() go"), [2, 3]);
    assert_eq!(logs("@TransitionPriority = order-based", "raise i.a() go"), [1]);
    assert_eq!(logs("", "go"), [4]);
}

#[test]
fn guards_see_earlier_regions_unless_they_are_sampled() {
    let body = format!(
        "{TWO_REGIONS} transition from A to B when cycle / note(1); transition from C to D when cycle [log = 1]"
    );
    passes(&chart("", &body), &["go => state self.q.D;"]);
    passes(&chart("@GuardEvaluation = beginning-of-step", &body), &["go => state self.q.C;", "go => state self.q.D;"]);
}

#[test]
fn exits_then_effects_then_entries() {
    let body = "region r { initial s
            state P { exit / note(2); region p { initial t state A { exit / note(1); } } }
            state Q { entry / note(5); region q { initial u state B { entry / note(6); } } } }
        transition from s to P transition from t to A transition from u to B / note(4);
        transition from P to Q when cycle / note(3); transition from B to B when cycle / log := 0;";
    passes(&chart("", body), &["go => variable self.log = 123456;", "go => variable self.log = 6;"]);
}

#[test]
fn history_restores_one_level_or_all() {
    for (kind, restored) in [("shallow", "C"), ("deep", "D")] {
        let body = format!(
            "region r {{ initial s state Z state P {{ region p {{ {kind} history h state A
                state B {{ entry / note(1); region q {{ initial t state C state D }} }} }} }} }}
            transition from s to P transition from h to A transition from t to C
            transition from A to B when i.a transition from C to D when i.a
            transition from P to Z when i.b transition from Z to P when i.b"
        );
        let back = format!("raise i.b() go => state self.q.{restored}; variable self.log = 11;");
        passes(&chart("", &body), &["raise i.a() go raise i.a() go raise i.b() go => state self.r.Z;", &back]);
    }
}

#[test]
fn a_choice_reads_its_guards_on_arrival() {
    let body = "region r { initial s choice c merge m state A { exit / note(1); } state B }
        transition from s to A transition from A to c when i.n / note(i.n::v);
        transition from c to m [log = 12] / note(3); transition from c to A [log = 11]
        transition from m to B / note(4);";
    passes(&chart("", body), &["raise i.n(2) go => state self.r.B; variable self.log = 1234;"]);
    assert!(expect(Verdict::Error, &chart("", body), &["raise i.n(7) go"]).contains("no branch"));
}

#[test]
fn forks_and_joins() {
    let body = "region r { initial s fork f join j state Y state Z state P { entry / note(1); exit / note(2);
            region p { initial t state A state B } region q { initial u state C state D }
            region w { initial v state E } } }
        transition from s to Y transition from t to A transition from u to C transition from v to E
        transition from Y to f when cycle transition from f to B transition from f to D
        transition from A to B when i.n transition from C to D when i.n
        transition from B to j when i.a / note(3); transition from D to j when i.b / note(4);
        transition from j to Z / note(5);";
    let lines = [
        "go => state self.p.B; state self.q.D; state self.w.E;",
        "raise i.a() go => state self.r.P;",
        "raise i.a() raise i.b() go => state self.r.Z; variable self.log = 12345;",
    ];
    passes(&chart("", body), &lines);
}

#[test]
fn orthogonal_regions_go_in_text_order_unless_unordered() {
    let body = format!(
        "{TWO_REGIONS} transition from A to B when cycle / note(1); transition from C to D when cycle / note(2);"
    );
    let with = |schedule| chart(&format!("@OrthogonalRegionSchedule = {schedule}"), &body);
    assert_eq!(possible_logs(&with("sequential"), "go", &[1, 2, 12, 21]), [12]);
    assert_eq!(possible_logs(&with("unordered"), "go", &[1, 2, 12, 21]), [12, 21]);
    assert!(replay(&with("parallel"), &scenario("", &["go"])).unwrap_err().contains("parallel"));
}

#[test]
fn timeouts_are_levels_that_start_true() {
    let body = format!(
        "timeout x {ONE_STATE} transition (1) from A to A when i.a / set x := 2 s;
        transition from A to A when timeout x / note(1);"
    );
    let lines = [
        "go => variable self.log = 1;",
        "elapse 9000 raise i.a() go elapse 1999 go => variable self.log = 1;",
        "elapse 1 => variable self.log = 1;",
        "go go => variable self.log = 111;",
    ];
    passes(&chart("@TransitionPriority = value-based", &body), &lines);
}

#[test]
fn invariants_are_assumptions() {
    let model = chart("", &format!("invariant log < 5 {ONE_STATE} transition from A to A when i.n / note(i.n::v);"));
    passes(&model, &["raise i.n(4) go"]);
    assert!(expect(Verdict::Fails, &model, &["raise i.n(5) go"]).contains("invariant"));
}

#[test]
fn annotations_clear_variables_and_skip_steps() {
    let body = format!(
        "@Resettable var before : integer := 5 @Transient var after : integer {ONE_STATE}
        transition from A to A when cycle / before := before + 1; after := 7; note(after);"
    );
    passes(&chart("", &body), &["go go => variable self.before = 1; variable self.after = 0; variable self.log = 77;"]);
    passes(&chart("@RunUponExternalEvent", &body), &["go raise i.a() go go => variable self.log = 7;"]);
}

#[test]
fn a_join_gives_way_to_what_outranks_it_at_any_source() {
    let logs = |schedule, rival| {
        let body = format!(
            "region r {{ initial s join j state Z state P {{
                region p {{ initial t state A {{ region a {{ initial v state V state W }} }} }}
                region q {{ initial u state Q {{ region b {{ initial w state B state C }} }} state D }} }} }}
            transition from s to P transition from t to A transition from u to Q transition from v to V transition from w to B
            transition from A to j when cycle transition from B to j when cycle transition from j to Z / note(1);
            transition {rival} when cycle / note(2);"
        );
        possible_logs(&chart(&format!("@RegionSchedule = {schedule}"), &body), "go", &[0, 1, 2, 12, 21])
    };
    assert_eq!(logs("top-down", "(5) from B to C"), [2]);
    assert_eq!(logs("top-down", "from B to C"), [1, 2]);
    assert_eq!(logs("top-down", "from Q to D"), [2]);
    assert_eq!(logs("top-down", "from V to W"), [1]);
    assert_eq!(logs("bottom-up", "from Q to D"), [1]);
    assert_eq!(logs("bottom-up", "from V to W"), [2]);
}
