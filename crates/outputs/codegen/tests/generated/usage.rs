//! Programs written by hand against the generated interfaces.

use fusee_codegen::{Language, Options};
use fusee_core::OutputFile;

use crate::projects::{Project, example, in_crate, own_model};
use crate::toolchains::Workshop;

fn passing(language: Language, projects: &[Project], program: &str, folder: &str) -> Vec<String> {
    let workshop = Workshop::new(language, projects);
    let contents = std::fs::read_to_string(in_crate(&format!("tests/programs/{program}"))).unwrap();
    workshop.add(&projects[0].name, vec![OutputFile { path: format!("{folder}{program}").into(), contents }]);
    workshop.passing().into_iter().collect()
}

#[test]
fn java_has_the_interface_of_gamma() {
    let projects = [
        Project::of("roads", &example("Crossroads.gcd"), None),
        Project::of("network", &own_model("Asynchronous"), None),
    ];
    assert_eq!(passing(Language::Java, &projects, "HandWrittenTest.java", ""), ["roads/hand_written"]);
}

#[test]
fn rust_and_c_tell_listeners_of_messages() {
    let relay = [Project::of("relay", &own_model("Asynchronous"), Some("Relay"))];
    for (language, program) in [(Language::Rust, "messages.rs"), (Language::C, "messages.c")] {
        assert_eq!(passing(language, &relay, program, "tests/"), ["relay/each_message_is_heard_once"]);
    }
}

#[test]
fn a_flat_transition_reads_as_exit_effect_state_and_entry() {
    let Project { library, top, .. } = Project::of("charts", &own_model("Names"), Some("Object"));
    let files = fusee_codegen::code(&library, top, &[], Language::Rust, &Options::default()).unwrap();
    let code = &files.iter().find(|file| file.path.ends_with("object.rs")).unwrap().contents;
    let reaction: Vec<_> =
        code.lines().map(str::trim).skip_while(|line| !line.starts_with("fn react_in_self")).take(9).collect();
    assert_eq!(reaction[1], "if self.elapse == 0 {");
    assert_eq!(reaction[6..], ["self.match_ = Match::Inactive2;", "self.enter_inactive();", "}"]);
}
