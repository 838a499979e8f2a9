use fusee_machine::model::*;

use crate::*;

fn statechart(nodes: &str, transitions: &str) -> String {
    format!(
        "statechart S [ port link : requires Link ] {{ var n : integer
            region main {{ initial I state A state B {nodes} }} transition from I to A {transitions} }}"
    )
}

const SPLIT: &str = "state P { region one { initial I1 state X } region two { initial I2 state Y } }";
const ENTRIES: &str = "transition from I1 to X transition from I2 to Y";

#[test]
fn a_file_gives_its_components_with_the_outermost_on_top() {
    let (model, warnings) = open(&project(), "work/model/Lamp.gcd");
    assert_eq!(warnings, []);
    let model = model.unwrap();
    let lamp = chart(&model, "Lamp");
    assert!(lamp.schedule.is_order_based);
    assert_eq!((lamp.transitions[1].source, lamp.transitions[1].target), (1, 2));
    assert_eq!(model.declared.len(), 3);
    let Body::Adapter(flat) = &model.library.components[model.top.unwrap()].body else { panic!() };
    let press = EventRef { port: 0, event: 0 };
    let messages = flat.queues[0].messages.iter().map(|message| (message.source, message.target));
    assert!(messages.eq([(MessageSource::Event(press), Some(press)), (MessageSource::Clock(0), None)]));
    let Body::Composite(room) = &model.library.components[flat.wrapped.component].body else { panic!() };
    assert_eq!(room.execution, [0, 0]);
}

#[test]
fn an_asynchronous_statechart_is_an_adapter() {
    let model = sound(read(&format!("@Asynchronous {}", statechart("", "").replace("S [", "S capacity(7) ["))));
    let Body::Adapter(adapter) = &model.library.components[model.top.unwrap()].body else { panic!() };
    assert!(adapter.is_implicit);
    assert_eq!(adapter.queues[0].capacity.kind, ExpressionKind::Integer(7));
    assert_eq!(adapter.queues[0].messages.len(), 1);
}

#[test]
fn inherited_invariants_follow_their_events() {
    let model = sound(read(
        "interface Low { in event level(n : integer) invariant this.level::n < 5 } interface All extends Link, Low {}",
    ));
    let all = model.library.interfaces.iter().find(|interface| interface.name.text == "All").unwrap();
    assert_eq!(all.events[2].name.text, "level");
    assert_eq!(all.invariants[0].operands()[0].kind, ExpressionKind::Argument(EventRef { port: 0, event: 2 }, 0));
}

#[test]
fn old_dialects_are_read() {
    sound(read(
        "@Schedule = bottom-up @OrthogonalRegionSchedule = random statechart S() [ port link : requires Link ] {
            var n : natural := if true then 1 else 2
            var all : array Colour[2] := []{ ::RED, ::GREEN }
            var one : Reading := #(level := 1, colour := ::RED)
            transition from I to A / n := 1; raise link.answer(n)
            region main { initial I state A { entry / n := 2 exit / n := 3 } } }",
    ));
}

#[test]
fn ill_formed_statecharts_are_errors() {
    for (nodes, transitions, wanted) in [
        ("", "transition from A to B", "needs a trigger"),
        ("", "transition from I to B", "only one transition can leave `I`"),
        ("initial J", "transition from J to B", "already has an entry node"),
        ("state C { region inner { state D } }", "", "has no entry node"),
        ("state C { region inner { initial J } }", "transition from J to A", "cannot leave its region"),
        ("choice C", "transition from A to C when cycle", "no transition leaves `C`"),
        ("choice C", "transition from C to A [else] transition from C to B [else]", "`else`"),
        ("choice C merge M", "transition from C to M transition from M to C", "cycle of pseudostates"),
        ("merge M", "transition from M to A [n > 0]", "can have guards"),
        ("merge M", "transition from M to A when any", "can have triggers"),
        ("fork F", "transition from F to A transition from F to B", "orthogonal"),
        ("join J", "transition from A to J transition from B to J transition from J to A", "orthogonal"),
        ("", "transition from A to B when link.answer", "used as an input"),
        ("", "transition from A to B when any / raise link.ask;", "used as an output"),
        ("", "transition from A to B when link.aks", "did you mean `ask`?"),
        ("", "transition from A to B when any [link.ask]", "`link.ask::`"),
        ("", "transition from A to B when any [p()] procedure p() : boolean { return true; }", "in a guard"),
    ] {
        assert_errors(read(&statechart(nodes, transitions)), &[wanted]);
    }
}

#[test]
fn doubtful_statecharts_are_warned_about() {
    for (nodes, transitions, code) in [
        ("", "", "unreachable"),
        ("", "", "unused"),
        ("", "transition from A to B when any transition from A to A when any", "nondeterministic"),
        ("", "transition (2) from A to B when any transition from A to A when any", "occluded"),
        (SPLIT, "transition from I1 to X / n := 1; transition from I2 to Y / n := 2;", "write-race"),
    ] {
        let (model, warnings) = read(&statechart(nodes, transitions));
        assert!(model.is_some() && warnings.iter().any(|warning| warning.code == code), "{code}: {warnings:#?}");
    }
}

#[test]
fn what_cannot_be_run_is_refused_in_every_component_around_it() {
    let phase = "@Phase = [ no-history component lamp : Lamp(1) { bind a -> lamp.button } ] state C";
    for (declaration, reason) in [
        (statechart(phase, ""), "phases"),
        (format!("@ScenarioContractStatechart = Lamp (permissive) {}", statechart("", "")), "contracts"),
        (statechart(SPLIT, &format!("{ENTRIES} transition from X to Y when any")), "orthogonal"),
    ] {
        let model = sound(read(&format!("{declaration} sync Outer [] {{ component s : S }}")));
        assert!(model.library.components[model.top.unwrap()].refusals[0].reason.contains(reason));
    }
    assert_errors(read(&format!("@Asynchronus {}", statechart("", ""))), &["did you mean `Asynchronous`?"]);
}

#[test]
fn ill_wired_composites_are_errors() {
    let parts = format!("{} statechart T [ port link : provides Link ] {{}}", statechart("", ""));
    for (body, wanted) in [
        ("channel [t.link] -o)- [s.link, z.link]", "cannot broadcast"),
        ("channel [s.link] -o)- [z.link]", "expected a port that provides `Link`"),
        ("channel [t.link] -o)- [s.link] bind link -> s.link", "already connected"),
        ("bind link -> s.link bind link -> z.link", "already bound"),
        ("component f : Flat", "expected a synchronous component"),
        ("component l : Lamp", "takes 1 argument"),
        ("component c : C", "by way of itself"),
        ("execute s", "execution lists"),
    ] {
        let instances = "component s : S component z : S component t : T";
        assert_errors(
            read(&format!("{parts} sync C [ port link : requires Link ] {{ {instances} {body} }}")),
            &[wanted],
        );
    }
    assert_errors(read("async A [] {} scheduled-async B [] { component a : A }"), &["cannot be scheduled"]);
    let twice = "adapter A of component r : Room { queue p { button.any } queue q { button.press } }";
    assert_errors(read(twice), &["already in a queue"]);
}

#[test]
fn every_mistake_is_reported_once() {
    let syntax =
        "transition from A B transition from B to A when any / n := ; transition from A to A when any [n &&  n]";
    assert_errors(read(&statechart("stat C state D", syntax)), &["`state`?", "`to`", "an expression", "write `and`"]);
    let names = "statechart S [] { var a : Color var b : integer := a + 1 var c : boolean := b var d : integer := e }";
    assert_errors(read(names), &["did you mean `Colour`?", "found `integer`", "`e`"]);
}
