//! Builds generated code with every warning as an error, and runs its example and its tests.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fusee_codegen::{Language, Options};
use fusee_core::OutputFile;
use heck::ToSnakeCase;
use tempfile::TempDir;

use crate::projects::Project;

pub const LANGUAGES: [Language; 3] = [Language::Java, Language::Rust, Language::C];
const JUNIT: &str = "/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar";
const C_FLAGS: &str =
    "CFLAGS=-std=c99 -Wall -Wextra -pedantic -Werror -fsanitize=undefined -fsanitize-undefined-trap-on-error";

/// The generated files of some projects, each in its own folder.
pub struct Workshop {
    folder: TempDir,
    language: Language,
    projects: Vec<String>,
}

/// What a program prints, whether or not it succeeds.
fn output(command: &mut Command) -> (bool, String) {
    let output =
        command.output().unwrap_or_else(|error| panic!("cannot run {command:?}, which ./test installs: {error}"));
    (
        output.status.success(),
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).concat(),
    )
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let (has_succeeded, text) = output(command);
    assert!(has_succeeded, "{command:?}\n{text}");
    text
}

fn files_in(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let found = paths.flat_map(|path| if path.is_dir() { files_in(&path, ending) } else { vec![path] });
    found.filter(|path| path.extension().is_some_and(|own| own == ending)).collect()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_string_lossy().into()
}

impl Workshop {
    /// With `FUSEE_KEEP` set, the folder stays for a look.
    pub fn new(language: Language, projects: &[Project]) -> Self {
        let mut folder = tempfile::Builder::new().prefix(&format!("fusee-{language:?}-")).tempdir().unwrap();
        folder.disable_cleanup(std::env::var_os("FUSEE_KEEP").is_some());
        let workshop =
            Self { folder, language, projects: projects.iter().map(|project| project.name.clone()).collect() };
        for project @ Project { name, library, top, suites } in projects {
            let arguments = suites.iter().flatten().next().map_or(&[][..], |scenario| &scenario.arguments);
            workshop.add(
                name,
                fusee_codegen::code(library, *top, arguments, language, &Options { package: name.clone() }).unwrap(),
            );
            workshop.add_tests(name, project);
        }
        workshop
    }

    /// Puts the tests of a project beside the code of the one with this name.
    pub fn add_tests(&self, name: &str, project: &Project) {
        for suite in &project.suites {
            self.add(
                name,
                fusee_codegen::tests(&project.library, suite, self.language, &Options { package: name.into() })
                    .unwrap(),
            );
        }
    }

    pub fn add(&self, project: &str, files: Vec<OutputFile>) {
        for OutputFile { path, contents } in files {
            let path = self.folder.path().join(project).join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, contents).unwrap();
        }
    }

    /// The tests that pass, each as `project/scenario` in lower case with underscores.
    pub fn passing(&self) -> BTreeSet<String> {
        let in_project = |project: &String| {
            let folder = self.folder.path().join(project);
            let passing = if self.language == Language::Rust { rust(&folder) } else { c(&folder) };
            passing.into_iter().map(|name| format!("{project}/{name}")).collect::<Vec<_>>()
        };
        if self.language == Language::Java { self.java() } else { self.projects.iter().flat_map(in_project).collect() }
    }

    /// All projects at once, since the tools are slow to start.
    fn java(&self) -> BTreeSet<String> {
        let (root, sources) = (self.folder.path(), files_in(self.folder.path(), "java"));
        let tool = |name| {
            let mut command = Command::new(name);
            command.current_dir(root).args(["-cp", &format!("classes:{JUNIT}")]);
            command
        };
        fs::create_dir(root.join("classes")).unwrap();
        let quick = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];
        // Debian's jars name others that need not be there, which is no warning about the code.
        succeed(
            tool("javac")
                .args(quick.map(|flag| format!("-J{flag}")))
                .args(["-Xlint:all,-path", "-Werror", "-d", "classes"])
                .args(&sources),
        );
        let test = |path: &PathBuf| {
            let parts: Vec<_> = path
                .strip_prefix(root)
                .unwrap()
                .with_extension("")
                .iter()
                .map(|part| part.to_string_lossy().into_owned())
                .collect();
            Some((parts[1..].join("."), format!("{}/{}", parts[0], comparable(stem(path).strip_suffix("Test")?))))
        };
        let is_test = |path: &&PathBuf| fs::read_to_string(path).unwrap().contains("org.junit");
        let tests: Vec<_> = sources.iter().filter(is_test).filter_map(test).collect();
        let (_, report) = output(
            tool("java").args(quick).arg("org.junit.runner.JUnitCore").args(tests.iter().map(|(class, _)| class)),
        );
        assert!(
            report.contains("\nOK (") || report.contains("\nTests run: ") && !report.contains("initializationError"),
            "{report}"
        );
        println!(
            "{}",
            report
                .lines()
                .filter(|line| !line.contains("at org.junit") && !line.contains("at java.base"))
                .collect::<Vec<_>>()
                .join("\n")
        );
        tests.into_iter().filter(|(class, _)| !report.contains(&format!("({class})"))).map(|(_, name)| name).collect()
    }
}

/// A scenario's name, whatever a language has made of it.
pub fn comparable(name: &str) -> String {
    let words = name.to_snake_case();
    let is_before_digit = |at: usize| words[at + 1..].starts_with(|next: char| next.is_ascii_digit());
    words
        .char_indices()
        .filter(|&(at, letter)| letter != '_' || !is_before_digit(at))
        .map(|(_, letter)| letter)
        .collect()
}

/// Runs the example, and gives the names that the test programs report as passing.
fn run_programs(folder: &Path, tests: &[PathBuf], passed: fn(&str) -> Option<&str>) -> Vec<String> {
    let (has_ended, text) = output(&mut Command::new(folder.join("examples/main_loop")));
    assert!(has_ended || text.contains("panicked") || text.contains(".c:") || text.contains(".h:"), "{text}");
    let reports: Vec<_> = tests.iter().map(|test| output(&mut Command::new(test.with_extension(""))).1).collect();
    reports
        .iter()
        .filter(|report| report.contains("FAILED"))
        .for_each(|report| println!("{}: {report}", folder.display()));
    reports.iter().flat_map(|report| report.lines()).filter_map(passed).map(comparable).collect()
}

fn rust(folder: &Path) -> Vec<String> {
    let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
    let (name, tests) = (manifest.split('"').nth(1).unwrap(), files_in(&folder.join("tests"), "rs"));
    let compile = |source: &Path, options: &[&str]| {
        // Without overflow checks, as in a release build.
        let common = ["--edition", "2021", "-D", "warnings", "-C", "overflow-checks=off", "-C", "debug-assertions=off"];
        succeed(Command::new("clippy-driver").current_dir(folder).arg(source).args(common).args(options));
    };
    let library = format!("{name}=lib{name}.rlib");
    compile("src/lib.rs".as_ref(), &["--crate-type", "lib", "--crate-name", name]);
    compile("examples/main_loop.rs".as_ref(), &["--extern", &library, "--out-dir", "examples"]);
    tests.iter().for_each(|test| compile(test, &["--test", "--extern", &library, "--out-dir", "tests"]));
    run_programs(folder, &tests, |line| line.strip_prefix("test ")?.strip_suffix(" ... ok")?.split("::").next())
}

fn c(folder: &Path) -> Vec<String> {
    let tests = files_in(&folder.join("tests"), "c");
    let targets = tests.iter().map(|test| format!("tests/{}", stem(test)));
    succeed(Command::new("make").current_dir(folder).args(["--silent", C_FLAGS, "examples/main_loop"]).args(targets));
    run_programs(folder, &tests, |line| line.strip_prefix("ok "))
}

/// The scenarios that do not pass.
pub fn failing(language: Language, projects: &[Project]) -> Vec<String> {
    let passing = Workshop::new(language, projects).passing();
    let all = projects.iter().flat_map(|project| {
        project.suites.iter().flatten().map(|scenario| format!("{}/{}", project.name, comparable(&scenario.name.text)))
    });
    all.filter(|name| !passing.contains(name)).collect()
}
