//! Which files the verbs for code and unit tests yield. `fusee-codegen` tests what is in them.

use fusee::{Bundle, Cancel, CodeLanguage, Destination, Event, Request, Severity, Task, is_sealed};

const LAMP: &str =
    "package Lamps statechart Lamp(delay : integer) [] { region r { initial i state S } transition from i to S }";
const TRACE: &str = "import \"Lamp\" trace T of Lamp(3) step { assert { state self.r.S; } }";

/// The paths of the files, or else the first error.
fn generated(model: &str, task: Task) -> Result<Vec<String>, String> {
    let files =
        Bundle::default().with("shop/Lamp.gcd", LAMP).with("shop/Lit.get", TRACE).with("shop/old/Lit.get", TRACE);
    let conclusion = |event| match event {
        Event::Files(files) => {
            assert!(files.iter().all(|file| is_sealed(&file.path, &file.contents)));
            Some(Ok(files.iter().map(|file| file.path.display().to_string()).collect()))
        }
        Event::Diagnostic(found) if found.severity == Severity::Error => Some(Err(found.message)),
        _ => None,
    };
    fusee::collect(&Request::new(model, task), &files, &Cancel::default()).into_iter().find_map(conclusion).unwrap()
}

fn tests(language: Option<CodeLanguage>, traces: &[&str]) -> Task {
    let traces = traces.iter().map(Into::into).collect();
    Task::GenerateTests { language, traces, criteria: Vec::new(), destination: Destination::default() }
}

#[test]
fn each_language_has_a_folder_that_its_tests_fit() {
    let cases = [
        (CodeLanguage::Java, "src-gen/shop/lamps/Lamp.java", "test-gen/shop/lamps/LitTest.java"),
        (CodeLanguage::Rust, "rust-gen/src/lamp.rs", "rust-gen/tests/lit_test.rs"),
        (CodeLanguage::C, "c-gen/lamp.c", "c-gen/tests/lit_test.c"),
    ];
    for (language, code, test) in cases {
        let files = generated("shop/Lamp.gcd", Task::GenerateCode { language, destination: Destination::default() });
        assert!(files.unwrap().contains(&code.into()), "{code}");
        assert_eq!(generated("shop/Lamp.gcd", tests(Some(language), &["shop/Lit.get"])).unwrap(), [test]);
        assert_eq!(generated("shop/Lit.get", tests(Some(language), &[])).unwrap(), [test]);
    }
}

#[test]
fn a_package_is_escaped_and_is_only_for_java() {
    let code = |language, package: &str| {
        let destination = Destination { out: Some("out".into()), package: Some(package.into()) };
        generated("shop/Lamp.gcd", Task::GenerateCode { language, destination })
    };
    assert!(code(CodeLanguage::Java, "org.new").unwrap().contains(&"out/org/new_/lamps/Lamp.java".into()));
    assert!(code(CodeLanguage::Java, "org.3d/x").unwrap_err().contains("not the name of a Java package"));
    assert!(code(CodeLanguage::C, "org").unwrap_err().contains("--package"));
}

#[test]
fn one_test_does_not_replace_another() {
    let error = generated("shop/Lamp.gcd", tests(None, &["shop/Lit.get", "shop/old/Lit.get"])).unwrap_err();
    assert!(error.contains("would both become"), "{error}");
}
