//! Reads models and traces from memory, and looks at what comes out.

mod components;
mod expressions;
mod generators;
mod imports;
mod limits;
mod properties;
mod traces;

use fusee_core::{Bundle, Diagnostics, Located, Severity, Sources};
use fusee_gamma::{Inquiry, Model, Purpose, Study, TestLanguage};
use fusee_machine::model::{Body, Statechart};

const INTERFACES: &str = "package interfaces
    type Colour : enum { RED, GREEN }
    type Reading : record { level : integer, colour : Colour }
    interface Button { out event press }
    interface Display { out event show(reading : Reading) }
    interface Link { out event ask in event answer(value : integer) }";

const LAMP: &str = r#"package lamp
    import "Interfaces"
    @TransitionPriority = order-based
    statechart Lamp(delay : integer) [ port button : requires Button, port display : provides Display ] {
        var presses : integer := 0
        timeout fade
        region main {
            initial Start
            state Off
            state On { entry / set fade := delay s; raise display.show(#Reading { colour := ::GREEN, level := 1 }); }
        }
        transition from Start to Off
        @(lit) transition from Off to On when button.press [presses < 3] / presses := presses + 1;
        transition from On to Off when timeout fade || button.press
    }
    cascade Room [ port button : requires Button port display : provides Display ] {
        component lamp : Lamp(2)
        bind button -> lamp.button
        bind display -> lamp.display
        execute lamp, lamp
    }
    adapter Flat of component room : Room {
        clock tick (rate = 100 ms)
        when any / run
        queue inbox (priority = 2, capacity = 3, discard = oldest) { button.any, tick }
    }"#;

fn project() -> Bundle {
    Bundle::default().with("work/model/Interfaces.gcd", INTERFACES).with("work/model/Lamp.gcd", LAMP)
}

fn located<T>(read: impl FnOnce(&mut Sources, &mut Diagnostics) -> Option<T>) -> (Option<T>, Vec<Located>) {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let result = read(&mut sources, &mut diagnostics);
    assert_eq!(result.is_none(), diagnostics.errors() > 0);
    (result, diagnostics.into_sorted().into_iter().map(|one| sources.locate(one)).collect())
}

fn open(files: &Bundle, path: &str) -> (Option<Model>, Vec<Located>) {
    located(|sources, diagnostics| fusee_gamma::open(files, sources, path.as_ref(), &[], diagnostics))
}

fn inquiry(model: &str, purpose: Purpose) -> Inquiry<'_> {
    let (settings, component, period, property_files, properties) = Default::default();
    Inquiry { model: model.as_ref(), purpose, settings, component, period, property_files, properties, watched: &[] }
}

fn study(files: &Bundle, inquiry: Inquiry) -> (Option<Study<TestLanguage>>, Vec<Located>) {
    located(|sources, diagnostics| fusee_gamma::study(files, sources, inquiry, diagnostics))
}

/// Opens declarations that can use the project's.
fn read(declarations: &str) -> (Option<Model>, Vec<Located>) {
    let text = format!("package main import \"Interfaces\" import \"Lamp\" {declarations}");
    open(&project().with("work/model/Main.gcd", text), "work/model/Main.gcd")
}

#[track_caller]
fn sound<T>((result, diagnostics): (Option<T>, Vec<Located>)) -> T {
    result.unwrap_or_else(|| panic!("{diagnostics:#?}"))
}

/// Each error has the words at its place in `wanted`, in its message or in a hint.
#[track_caller]
fn assert_errors<T>((_, diagnostics): (Option<T>, Vec<Located>), wanted: &[&str]) {
    let errors = diagnostics.iter().filter(|one| one.severity == Severity::Error);
    let errors: Vec<_> = errors.map(|one| format!("{} {}", one.message, one.hints.join(" "))).collect();
    let agree = errors.len() == wanted.len() && errors.iter().zip(wanted).all(|(error, words)| error.contains(words));
    assert!(agree, "wanted {wanted:?}, found {errors:#?}");
}

fn chart<'a>(model: &'a Model, name: &str) -> &'a Statechart {
    match &model.library.components.iter().find(|component| component.name.text == name).unwrap().body {
        Body::Statechart(chart) => chart,
        _ => panic!("{name} is not a statechart"),
    }
}
