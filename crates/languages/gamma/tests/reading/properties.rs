use fusee_core::{Bundle, Located};
use fusee_gamma::{Inquiry, Purpose};
use fusee_logic::{Ctl, Window};
use fusee_machine::model::Formula;

use crate::{inquiry, project, sound, study};

const HOUSE: &str = r#"package house import "Lamp" import "Interfaces"
    const LIMIT : integer := 2
    statechart Panel [ port display : requires Display ] {
        var last : Reading
        @Transient var fleeting : boolean
        var B : boolean
        region main { initial Start  state A  state On }
        transition from Start to A
        transition from A to On when display.show / last := display.show::reading; fleeting := B;
    }
    sync House [ port button : requires Button  port display : provides Display ] {
        component hall : Room
        component panel : Panel
        bind button -> hall.button
        bind display -> hall.display
        channel [hall.display] -o)- [panel.display]
    }"#;

fn files() -> Bundle {
    project().with("work/model/House.gcd", HOUSE)
}

/// Each property's text, with its formula over the texts of its atoms, or else its error.
fn properties(files: &Bundle, inquiry: Inquiry) -> Vec<(String, Result<Formula<String>, Located>)> {
    let mut sources = fusee_core::Sources::default();
    let study = fusee_gamma::study::<fusee_gamma::TestLanguage>(files, &mut sources, inquiry, &mut Default::default());
    let spell = |formula: Formula| formula.map(&mut |atom| sources.text(atom.span.file)[atom.span.bytes()].to_string());
    let shown = |one: fusee_gamma::Property| (one.text, one.formula.map(spell).map_err(|error| sources.locate(error)));
    study.unwrap().properties.into_iter().map(shown).collect()
}

fn formula(text: &str) -> Result<Formula<String>, Box<Located>> {
    let inquiry = Inquiry { properties: &[text.into()], ..inquiry("work/model/House.gcd", Purpose::Check) };
    properties(&files(), inquiry).remove(0).1.map_err(Box::new)
}

#[track_caller]
fn branching(text: &str) -> Ctl<String> {
    match formula(text) {
        Ok(Formula::Branching(formula)) => formula,
        other => panic!("{text}: {other:?}"),
    }
}

/// The typed atom without its places, so that two spellings can be compared.
#[track_caller]
fn meaning(model: &str, component: Option<&str>, text: &str) -> String {
    let inquiry = Inquiry { properties: &[format!("EF ({text})")], component, ..inquiry(model, Purpose::Check) };
    let formula = sound(study(&files(), inquiry)).properties.remove(0).formula.unwrap();
    let text = format!("{formula:?}");
    text.replace("Span {", "\n").lines().map(|line| line.split_once('}').map_or(line, |(_, rest)| rest)).collect()
}

#[test]
fn the_five_patterns_have_several_spellings() {
    let (p, q) = (|| Ctl::Atom("panel.A".to_string()), || Ctl::Atom("panel.On".to_string()));
    let patterns = [
        (p().invariantly(Window::ALL), ["must always panel.A", "AG panel.A", "A[] panel.A", "G panel.A"]),
        (p().possibly(Window::ALL), ["might eventually panel.A", "EF panel.A", "E<> panel.A", "E F panel.A"]),
        (p().inevitably(Window::ALL), ["must eventually panel.A", "AF panel.A", "A<> panel.A", "F panel.A"]),
        (p().potentially_always(Window::ALL), ["might always panel.A", "EG panel.A", "E[] panel.A", "E G panel.A"]),
        (
            Ctl::Any(vec![p().negated(), q().inevitably(Window::ALL)]).invariantly(Window::ALL),
            [
                "panel.A leads to panel.On",
                "AG (panel.A -> AF panel.On)",
                "panel.A --> panel.On",
                "G (panel.A -> F panel.On)",
            ],
        ),
    ];
    for (wanted, spellings) in patterns {
        spellings.into_iter().for_each(|text| assert_eq!(branching(text), wanted, "{text}"));
    }
}

#[test]
fn patterns_reach_to_the_end_and_letters_bind_tightly() {
    let atom = |text: &str| Ctl::Atom(text.to_string());
    assert_eq!(branching("must always panel.A or panel.On"), atom("panel.A or panel.On").invariantly(Window::ALL));
    assert_eq!(
        branching("AG panel.A or panel.On"),
        Ctl::Any(vec![atom("panel.A").invariantly(Window::ALL), atom("panel.On")])
    );
    assert_eq!(branching("E [A U B]"), Ctl::ExistsUntil([atom("A"), atom("B")].into(), Window::ALL));
    assert_eq!(branching("A G [ { A } ]"), atom("[ { A } ]").invariantly(Window::ALL));
    assert_eq!(branching("A G [ E X A ]"), atom("A").possibly(Window::NEXT).invariantly(Window::ALL));
}

#[test]
fn nested_operators_under_one_quantifier_are_linear() {
    assert!(matches!(formula("G F panel.A"), Ok(Formula::OnAllPaths(_))));
    assert!(matches!(
        formula("A (G [{state panel.main.A}] || [{variable panel.B}] WU [{false}])"),
        Ok(Formula::OnAllPaths(_))
    ));
    assert!(matches!(formula("E F (G [{state panel.main.A}])"), Ok(Formula::OnSomePath(_))));
    assert!(matches!(formula("not E F G panel.A"), Ok(Formula::OnAllPaths(_))));
}

#[test]
fn plain_names_mean_what_gamma_spells_out() {
    let same = [
        ["state hall -> lamp.main.On", "hall.lamp.On", "hall -> lamp.On", "lamp.On", "state hall_lamp.main.On"],
        [
            "variable hall -> lamp.presses < LIMIT",
            "hall.lamp.presses < LIMIT",
            "presses < LIMIT",
            "hall->lamp.presses<LIMIT",
            "{ presses < LIMIT }",
        ],
        ["self display.show::", "display.show", "event self.display.show", "display.show::", "event display.show"],
        [
            "variable panel.last.colour = Colour::GREEN",
            "panel.last.colour = GREEN",
            "last.colour == ::GREEN",
            "last.colour = Colour.GREEN",
            "House.panel.last.colour = GREEN",
        ],
    ];
    let all = same.map(|texts| texts.map(|text| meaning("work/model/House.gcd", None, text)));
    for (texts, meanings) in same.iter().zip(&all) {
        assert!(meanings.iter().all(|one| *one == meanings[0]), "{texts:?} {meanings:#?}");
    }
    assert_ne!(all[0][0], meaning("work/model/House.gcd", None, "lamp.Off"));
    assert_ne!(all[2][0], meaning("work/model/House.gcd", None, "hall.display.show"));
    let lamp = |component, text| meaning("work/model/Lamp.gcd", component, text);
    assert_eq!(lamp(None, "state room -> lamp.main.On"), lamp(None, "lamp.On"));
    assert_eq!(lamp(Some("Lamp(1)"), "state self.main.On"), lamp(Some("Lamp(1)"), "On"));
    assert_eq!(
        lamp(None, "parameter lamp.display.show::reading.level > 0"),
        lamp(None, "lamp.display.show.reading.level > 0")
    );
}

#[test]
fn a_bad_property_is_told_with_its_place() {
    for (text, column, words) in [
        ("AG On", 4, "`state panel.On` or `state hall.lamp.On`"),
        ("AG panel.Onn", 10, "did you mean `On`"),
        ("AG pannel.On", 4, "did you mean `panel`"),
        ("AG hall.lamp", 4, "this is an instance"),
        ("AG panel.Start", 10, "pseudostate"),
        ("AG display.shw", 12, "did you mean `show`"),
        ("AG presses", 4, "expected a value of type `boolean`"),
        ("EF button.press", 4, "cannot see the input"),
        ("EF event panel.display.show", 10, "cannot see the input"),
        ("EF fleeting", 4, "cannot see the transient variable"),
        ("EF A F G panel.On", 4, "CTL*"),
        ("A ([{A}] B [{B}])", 3, "`B` and `WB`"),
        ("must alway A", 6, "did you mean `always`"),
        ("AG ((AF A) ? 1 : 2) = 1", 5, "temporal formula"),
        ("AG panel.A panel.A", 12, "the end of the property"),
        ("", 1, "expected an expression"),
    ] {
        let error = formula(text).unwrap_err();
        let said = format!("{} {}", error.message, error.hints.join(" "));
        assert!(said.contains(words) && error.column == Some(column), "{text}: {said} at {:?}", error.column);
    }
}

#[test]
fn huge_formulas_are_refused() {
    fusee_core::on_threads([()], |()| {
        for text in ["G ".repeat(5000) + "A", "panel.A WU ".repeat(60) + "panel.On"] {
            assert_eq!(formula(&text).unwrap_err().code, "limit");
        }
    });
}

#[test]
fn a_file_is_cut_into_formulas_and_one_error_spoils_one() {
    let text = "import \"/work/model/.House-SMV.gsm\" component House\r
@ (\"a comment\") A G [ { !(state panel.main.A and // why\r
    state hall_lamp.main.On) } ] E F [ { true } ]\r
E F [ { state panel.main.A \r
A G (\r
[ { true } ] ->\r
    F [ { false } ])\r
AG A\r
AG panel.On\r
  or A; panel.A\r
  leads to panel.On";
    let files = files().with("work/model/Rules.GPD", text);
    let read = properties(&files, inquiry("work/model/Rules.GPD", Purpose::Check));
    let read: Vec<_> = read.iter().map(|(text, formula)| (text.as_str(), formula.is_ok())).collect();
    let wanted = [
        ("A G [ { !(state panel.main.A and state hall_lamp.main.On) } ]", true),
        ("E F [ { true } ]", true),
        ("E F [ { state panel.main.A", false),
        ("A G ( [ { true } ] -> F [ { false } ])", true),
        ("AG A", true),
        ("AG panel.On or A", true),
        ("panel.A leads to panel.On", true),
    ];
    assert_eq!(read, wanted);
}

#[test]
fn a_namesake_file_gives_the_properties_and_the_component() {
    let files = files().with("work/model/House.gpd", "import \"House\" component Panel\nEF On");
    let own = inquiry("work/model/House.gcd", Purpose::Check);
    let verdicts =
        |inquiry| properties(&files, inquiry).into_iter().map(|(text, one)| (text, one.is_ok())).collect::<Vec<_>>();
    assert_eq!(verdicts(own), [("EF On".into(), true)]);
    assert_eq!(verdicts(Inquiry { component: Some("House"), ..own }), [("EF On".into(), false)]);
    let given = ["EF lamp.On".to_string()];
    assert_eq!(verdicts(Inquiry { properties: &given, ..own }), [("EF lamp.On".into(), true)]);
}
