use fusee_machine::model::{Library, Scenario};

use crate::*;

/// In the form in which traces are written.
pub const NEW: &str = "import \"Lamp\"

@NegativeTest
@AllowedWaiting 0 .. 2
@TimeUnit s
trace Lit of Flat

var count : integer := 1
step {
\tact {
\t\treset
\t\traise button.press()
\t\telapse 2
\t\tassign count := count + 1
\t\tschedule component
\t}
\tassert {
\t\tnot raise display.show(#Reading { level := -1, colour := Colour::GREEN });
\t\tparameter display.show::reading.level > 0;
\t\tstate room -> lamp.main.On;
\t\tvariable room -> lamp.presses = (count - 1);
\t}
}
cycle {
\tstep {
\t\tassert {
\t\t}
\t}
}
";

pub fn read_trace(text: &str) -> (Option<(Library, Scenario)>, Vec<Located>) {
    let (files, path) = (project().with("work/trace/T.get", text), "work/trace/T.get".as_ref());
    located(|sources, diagnostics| fusee_gamma::open_trace(&files, sources, path, None, diagnostics))
}

fn rewritten(text: &str) -> String {
    let (library, scenario) = sound(read_trace(text));
    fusee_gamma::write_trace(&library, &scenario, "Lamp")
}

#[test]
fn a_trace_is_written_as_it_was_read() {
    assert_eq!(rewritten(NEW), NEW);
}

#[test]
fn old_traces_mean_the_same() {
    let new = "import \"Lamp\" trace FlatTrace of Flat step { assert {
        raise display.show(); state room -> lamp.main.On; variable room -> lamp.presses = 1; } }";
    for (import, assertions) in [
        ("lampView", "raise display.show states { room_lamp.On, room_lamp.presses = 1 }"),
        ("/work/model/out/.Flat-SMV.gsm", "raise display.show { lamp.On } room_lamp.presses = 1"),
    ] {
        let old = format!("import \"{import}\" component Flat step {{ assert {{ {assertions} }} }}");
        assert_eq!(rewritten(&old), rewritten(new));
    }
}

#[test]
fn a_lone_statechart_is_called_self() {
    let text = rewritten("import \"Lamp\" trace T of Lamp(3) step { assert { state self.Off; } }");
    assert!(text.contains("of Lamp(3)") && text.contains("state self.main.Off;"));
}

#[test]
fn a_given_model_replaces_the_import() {
    let files = project().with("T.get", "import \"gone\" trace T of Room step {}");
    let model = Some("work/model/Lamp.gcd".as_ref());
    sound(located(|sources, diagnostics| {
        fusee_gamma::open_trace(&files, sources, "T.get".as_ref(), model, diagnostics)
    }));
}

#[test]
fn mistakes_in_a_trace_are_all_reported() {
    let text = "import \"Lamp\" trace T of Room step {
        act { raise display.show() elapse -1 schedule lamp }
        assert { raise button.press(); state lamp.main.Of; state lamb.main.On; variable lamp.presses; } }";
    let wanted = ["as an input", "negative", "asynchronous", "as an output", "`Off`?", "`lamp`?", "`boolean`"];
    assert_errors(read_trace(text), &wanted);
}
