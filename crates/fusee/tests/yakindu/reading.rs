//! Charts that are malformed, and diagrams.

use fusee::Severity;
use fusee_core::{Diagnostics, Sources};
use fusee_yakindu::diagram::Bounds;

use crate::support::*;

#[test]
fn errors_point_at_the_text_in_the_file() {
    let cases = [
        (lone("interface: var x : integer", "always [x < 1 && x < 2] /\n x = y"), "`y` is not declared", "y"),
        (lone("interface: var x : integer", "always / x = true"), "expected a value of type `integer`", "true"),
        (lone("interface: const K : integer = 1", "always / K = 2"), "`K` is not a variable", "K"),
        (lone("interface:\n var x integer", ""), "expected `:` and a type", "integer"),
        (lone("interface: operation beep()", "entry / beep()"), "operations outside tests", "beep"),
        (lone("@SuperSteps(yes)", ""), "`@SuperSteps`", "SuperSteps"),
        (lone("", &format!("entry / {}", "(".repeat(5000))), "nested too deeply", "("),
        (lone("", "").replace("target=\"A\"", "target=\"B\""), "leads to no vertex", "<outgoing"),
        (lone("", "").replace("</xmi:XMI>", ""), "ends before", ""),
    ];
    for (chart, message, marked) in cases {
        let error = ask(&alone(&chart), checking("Chart.sct", &["must always true"])).1.remove(0);
        let excerpt = error.excerpt.as_ref().unwrap();
        assert!(error.severity == Severity::Error && error.message.contains(message), "{error:?}");
        assert!(excerpt.text[excerpt.start..excerpt.end].starts_with(marked), "{error:?}");
    }
}

#[test]
fn info_only_warns_of_a_chart_that_cannot_run() {
    let found = findings(&alone(&lone("interface: var r : real", "")), "Chart.sct");
    assert!(
        matches!(&found[..], [one] if one.severity == Severity::Warning && one.message.contains("real")),
        "{found:?}"
    );
}

#[test]
fn the_layout_is_kept() {
    let diagram = "<Diagram><children element=\"A\"><layoutConstraint x=\"10\" y=\"20\" width=\"80\"/></children>\
        <edges element=\"t\"><bendpoints points=\"[0, 1, 2, 3]$[4, 5, 6, -7]\"/></edges></Diagram></xmi:XMI>";
    let text = lone("", "").replace("</xmi:XMI>", diagram).replace("target=", "xmi:id=\"t\" target=");
    let mut sources = Sources::default();
    let file = sources.add("Chart.sct", &text);
    let chart = fusee_yakindu::read(&sources, file, &mut Diagnostics::default()).unwrap();
    assert_eq!(chart.vertices[1].bounds, Some(Bounds { x: 10, y: 20, width: Some(80), height: None }));
    assert_eq!(chart.transitions[0].route.as_ref().unwrap().points, [[0, 1, 2, 3], [4, 5, 6, -7]]);
}
