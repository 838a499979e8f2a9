//! The export to UPPAAL, checked on the zone engine, gives the verdicts of its source.

use fusee::{Bundle, Cancel, Event, ExportFormat, Request, Severity, Task, Verdict};

const INTERFACES: &str = "package interfaces
    type Colour : enum { RED, GREEN, BLUE }
    type Pair : record { colour : Colour, flags : [2] boolean }
    interface Link { out event a  out event b }
    interface Paint { out event coat(pair : Pair, thick : boolean) }
    interface Meter { out event level(value : integer) }";

/// `b` must come 3 ms after `a` at the earliest, and before 5 ms.
const WINDOW: &str = "statechart Window(early : integer) [ port i : requires Link  port o : provides Link ] {
    timeout opens  timeout closes
    region main { initial start  state Idle  state Armed  state Early  state Hit  state Late }
    transition from start to Idle
    transition from Idle to Armed when i.a / set opens := early ms; set closes := 5 ms;
    transition from Armed to Early when i.b && !(timeout opens)
    transition from Armed to Hit when i.b && timeout opens && !(timeout closes) / raise o.a;
    transition from Armed to Late when timeout closes / raise o.b;
    transition from Late to Idle when cycle
}
statechart Relay [ port i : requires Link  port o : provides Link ] {
    region main { initial start  state Idle  state Both  state One }
    transition from start to Idle
    transition (1) from Idle to Both when i.a && i.b
    transition from Idle to One when i.any / raise o.a;
    transition from One to Idle when cycle / raise o.b;
}
adapter Windowed of component window : Window(3) {
    clock tick (rate = 2 ms)  clock tock (rate = 3 ms)
    when any / run
    queue inputs (priority = 1, capacity = 2, discard = oldest) { i.any }
    queue ticks (priority = 1, capacity = 1) { tick, tock }
}
adapter Relayed of component relay : Relay { when any / run  queue inputs (capacity = 1) { i.any } }";

fn events(files: &Bundle, model: &str, task: Task, period: Option<&str>) -> Result<Vec<Event>, String> {
    let request = Request { period: period.map(String::from), ..Request::new(model, task) };
    let events = fusee::collect(&request, files, &Cancel::default());
    let error = events.iter().find_map(|event| match event {
        Event::Diagnostic(found) if found.severity == Severity::Error => Some(format!("{found:?}")),
        _ => None,
    });
    error.map_or(Ok(events), Err)
}

fn verdicts(files: &Bundle, model: &str, task: Task, period: Option<&str>) -> Vec<Verdict> {
    let answer = |event| if let Event::Answer(answer) = event { Some((answer.index, answer.verdict)) } else { None };
    let mut answers: Vec<_> = events(files, model, task, period).unwrap().into_iter().filter_map(answer).collect();
    answers.sort_by_key(|&(index, _)| index);
    answers.into_iter().map(|(_, verdict)| verdict).collect()
}

fn source(model: &str, properties: &str) -> Bundle {
    let model = format!("package model import \"Interfaces\" {model}");
    Bundle::default().with("Interfaces.gcd", INTERFACES).with("Model.gcd", model).with("Model.gpd", properties)
}

/// The `.xml` and the `.q` file.
fn export(files: &Bundle, model: &str, period: Option<&str>) -> Result<[String; 2], String> {
    let events = events(files, model, Task::Export { format: ExportFormat::Uppaal, out: None }, period)?;
    let files = events.into_iter().find_map(|event| if let Event::Files(files) = event { Some(files) } else { None });
    Ok([0, 1].map(|index| files.as_ref().unwrap()[index].contents.clone()))
}

/// Gives the properties that do not hold. The comment of each query is the property that it stands for.
#[track_caller]
fn compare(files: &Bundle, model: &str, period: Option<&str>) -> Vec<String> {
    let [xml, queries] = export(files, model, period).unwrap();
    let properties: Vec<_> =
        queries.split("/*\n").skip(1).map(|rest| rest.lines().next().unwrap().to_string()).collect();
    let exported = Bundle::default().with("Model.xml", xml).with("Model.q", queries);
    let check = |property_files, properties| Task::Check { property_files, properties, only: Vec::new() };
    let found = verdicts(&exported, "Model.xml", check(vec!["Model.q".into()], Vec::new()), None);
    let wanted = verdicts(files, model, check(Vec::new(), properties.clone()), period);
    assert_eq!(found, wanted, "{properties:#?} with the period {period:?}");
    assert!(wanted.len() == properties.len() && !wanted.contains(&Verdict::Unknown), "{wanted:?}");
    let unmet = properties.into_iter().zip(wanted).filter(|(_, verdict)| *verdict != Verdict::Holds);
    unmet.map(|(property, _)| property.replace("might eventually ", "")).collect()
}

#[test]
fn time_passes_in_whole_ticks_within_the_period() {
    let properties = "w.Armed leads to not w.Armed\nmight always w.Idle\nmust eventually w.Late\nAG not w.Hit";
    let top = "sync Top [ port i : requires Link ] { component w : Window(3) bind i -> w.i }";
    let files = source(&format!("{WINDOW} {top}"), properties);
    let unmet = |period| compare(&files, "Model.gcd", period);
    assert_eq!(unmet(None), ["w.Armed leads to not w.Armed", "must eventually w.Late", "AG not w.Hit"]);
    assert_eq!(unmet(Some("1..2")), ["must eventually w.Late", "AG not w.Hit"]);
    assert_eq!(unmet(Some("3")), ["w.main.Early", "must eventually w.Late", "AG not w.Hit"]);
    assert_eq!(unmet(Some("5..9")), ["w.main.Early", "w.main.Hit", "must eventually w.Late"]);
}

#[test]
fn each_kind_of_composite_agrees() {
    for (kind, first, second) in [
        ("sync", "Relay", "Window(2)"),
        ("cascade", "Relay", "Window(2)"),
        ("scheduled-async", "Relayed", "Windowed"),
        ("async", "Relayed", "Windowed"),
    ] {
        let top = format!(
            "{kind} Top [ port i : requires Link ] {{ component r : {first}  component w : {second}
                bind i -> r.i  channel [r.o] -o)- [w.i] }}"
        );
        let files =
            source(&format!("{WINDOW} {top}"), "EF (r.One and w.Armed)\nEF (w.o.a and r.o.a)\nw.Armed --> w.Late");
        for period in [None, Some("1"), Some("2..3")] {
            let unmet = compare(&files, "Model.gcd", period);
            assert_eq!(unmet.iter().any(|one| one.ends_with("Both")), first == "Relayed", "{kind} {unmet:?}");
        }
    }
}

#[test]
fn instances_keep_their_own_periods() {
    let top = "async Top [ port i : requires Link ] { component r : Relayed  component w : Windowed
        bind i -> r.i  channel [r.o] -o)- [w.i] }";
    let period = |ms| format!("{{ minimum-orchestrating-period : {ms} ms maximum-orchestrating-period : {ms} ms }}");
    let unmet = |r, w| {
        let tasks = format!(
            "import \"Model\" analysis {{ component : Top constraint : {{ r : {} w : {} }} }}",
            period(r),
            period(w)
        );
        compare(&source(&format!("{WINDOW} {top}"), "").with("Tasks.ggen", tasks), "Tasks.ggen", None)
    };
    assert!(unmet(1, 1).len() < unmet(1, 7).len());
}

#[test]
fn choices_assumptions_and_aggregates_agree() {
    let model = "const FIRST : Pair := #Pair { colour := Colour::BLUE, flags := #[true, false] }
    lambda swapped(pair : Pair) : Pair := #Pair { colour := pair.colour, flags := #[pair.flags[1], pair.flags[0]] }
    @OrthogonalRegionSchedule = unordered
    statechart system [ port paint : requires Paint
        port meter : requires Meter { invariant meter.level::value >= -1 and meter.level::value < 2 } ] {
        var clock : integer  var int : Pair  var first : integer  var last : integer
        invariant clock != 4
        region chan { initial s  state urgent  state Inactive  state Stable  choice c }
        region other { initial t  state A  state E }
        transition from s to urgent
        transition from urgent to c when paint.coat [paint.coat::thick] / int := swapped(paint.coat::pair); note(1);
        transition from urgent to Stable when paint.any / havoc clock constraint clock > 2 and clock <= 5;
        transition from c to Inactive [int = swapped(FIRST)] / clock := meter.level::value * 7;
        transition from c to Stable [else] / choice { branch [true] clock := 8; branch [int.flags[0]] clock := 9; }
        transition from t to A
        transition from A to E when paint.coat / for (i : integer in <+ 2 .. 3 +>) note(i);
        procedure note(digit : integer) : void { if (first = 0) first := digit; last := digit; }
    }";
    let values = [-14, -7, 2, 3, 4, 5, 6, 7, 9].map(|value| format!("EF clock = {value}\n")).concat();
    let others = "EF last = 1\nEF first = 2\nEF last = 2\nAG (Inactive -> int = swapped(FIRST))\nAF true\nEG A";
    let unmet = compare(&source(model, &(values + others)), "Model.gcd", None);
    assert_eq!(unmet, ["EF clock = -14", "EF clock = 2", "EF clock = 4", "EF clock = 6", "EF last = 2"]);
}

#[test]
fn a_fault_is_an_error_and_hides_no_other_choice() {
    for fault in ["assert(x = 0);", "x := x + 2147483647;", "x := x * -2147483647 - 1;", "x := 1 / (x - 2);"] {
        let model = format!(
            "statechart Top [] {{ var x : integer := 2  region main {{ initial s  state A  state B  state C }}
                transition from s to A  transition from A to B when cycle / {fault}  transition from A to C when cycle }}"
        );
        assert_eq!(compare(&source(&model, ""), "Model.gcd", None), ["main.B"], "{fault}");
    }
}

#[test]
fn a_computed_duration_can_be_of_any_length() {
    let model = "statechart Top [ port i : requires Link ] { var wait : integer := 4  timeout t
        region main { initial s  state A { entry / set t := wait ms; }  state B  state C }
        transition from s to A  transition from A to B when timeout t  transition from A to C when !(timeout t) }";
    assert!(compare(&source(model, ""), "Model.gcd", None).is_empty());
    assert_eq!(compare(&source(model, ""), "Model.gcd", Some("4..6")), ["main.C"]);
}

#[test]
fn what_uppaal_cannot_do_is_refused() {
    for (ports, effect, words) in [
        ("port m : requires Meter", "", "the input `m.level`"),
        ("", "havoc x constraint x > 0;", "this `havoc`"),
        ("", "x := f(3);", "the recursive function `f`"),
    ] {
        let model = format!(
            "lambda f(n : integer) : integer := n = 0 ? 0 : f(n - 1)
            statechart Top [{ports}] {{ var x : integer  region main {{ initial s  state A }}
                transition from s to A  transition from A to A when cycle / x := 0; {effect} }}"
        );
        let error = export(&source(&model, ""), "Model.gcd", None).unwrap_err();
        assert!(error.contains(words) && error.contains("line: Some("), "{error}");
    }
}
