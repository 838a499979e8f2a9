use crate::*;

const MAIN: &str = "work/model/parts/Main.gcd";

fn importing(import: &str) -> Bundle {
    project().with(MAIN, format!("package main import \"{import}\" const c : Colour := Colour::RED"))
}

#[test]
fn an_import_is_a_path_or_the_name_of_a_package() {
    let paths = ["/work/model/Interfaces", "/model/Interfaces.gcd", "../Interfaces", "/renamed/model/Interfaces"];
    for import in paths.into_iter().chain(["interfaces", "INTERFACES", "lamp"]) {
        sound(open(&importing(import), MAIN));
    }
    assert_errors(open(&importing("interface"), MAIN), &["did you mean `interfaces`?"]);
}

#[test]
fn the_outermost_path_wins_with_a_warning() {
    let (model, warnings) =
        open(&importing("Interfaces").with("work/model/parts/Interfaces.gcd", "package other"), MAIN);
    assert!(model.is_some());
    assert_eq!(warnings[0].code, "ambiguous-import");
}

#[test]
fn the_nearest_package_of_a_name_wins() {
    let files = importing("shades").with("work/model/Far.gcd", "package shades");
    sound(open(&files.with("work/model/parts/Near.gcd", "package shades type Colour : enum { RED }"), MAIN));
}

#[test]
fn imports_may_form_a_cycle() {
    let files = Bundle::default()
        .with("A.gcd", "package a import \"B\" const a : integer := b const c : integer := 1")
        .with("B.gcd", "import a package b const b : integer := c");
    assert_eq!(sound(open(&files, "A.gcd")).library.constants.len(), 3);
}

#[test]
fn a_name_from_two_imports_is_ambiguous() {
    let files = project()
        .with("work/model/Other.gcd", "package other type Colour : boolean")
        .with(MAIN, "package main import \"Interfaces\" import \"Other\" type T : Colour");
    assert_errors(open(&files, MAIN), &["declared in both"]);
}

#[test]
fn an_import_falls_back_on_the_chart_of_that_name() {
    assert_errors(open(&importing("Chart.gcd").with("work/model/Chart.sct", ""), MAIN), &["XML"]);
}
