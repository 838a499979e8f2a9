//! The commands that the manual and `--help` give for the examples work, and give the verdicts that are printed there.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::desk::{Desk, assert_has};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../..");
/// These pages are followed inside the folder of their example.
const TUTORIALS: [(&str, &str); 1] = [("voting.md", "examples/voting")];

/// Runs, in order, those that name only files that are there. Gives their number.
fn follow(text: &str, folder: &str) -> usize {
    let desk = Desk(tempfile::tempdir().unwrap());
    assert_eq!(desk.run("examples", &[]).status, 0);
    let (folder, mut lines, mut count) = (desk.0.path().join(folder), text.lines().peekable(), 0);
    while let Some(line) = lines.next() {
        let Some(command) = line.trim_start().trim_start_matches("$ ").strip_prefix("fusee ") else { continue };
        let words = shlex::split(command).unwrap_or_default();
        let is_input = |word: &String| word.starts_with("examples/") || folder.join(word).is_file();
        if !words.iter().any(is_input) || words[0] == "studio" {
            continue;
        }
        let output = Command::new(env!("CARGO_BIN_EXE_fusee")).args(&words).current_dir(&folder).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        while let Some(shown) = lines.next_if(|next| line.starts_with('$') && !next.starts_with(['`', '$'])) {
            // Engines race, so the length of a trace can differ.
            if let Some(verdict) = shown.split(" after ").next().filter(|_| shown.starts_with(['✓', '✗', '='])) {
                assert_has(squeezed(&String::from_utf8_lossy(&output.stdout)), &squeezed(verdict));
            }
        }
        count += 1;
    }
    count
}

#[test]
fn the_commands_in_the_manual_work() {
    let page = |entry: fs::DirEntry| {
        let folder = TUTORIALS.iter().find(|(name, _)| entry.file_name() == *name).map_or("", |(_, folder)| folder);
        Some(follow(&fs::read_to_string(entry.path()).ok()?, folder))
    };
    assert!(fs::read_dir(Path::new(ROOT).join("docs")).unwrap().flatten().filter_map(page).sum::<usize>() > 40);
}

#[test]
fn each_verb_has_examples_that_work() {
    for verb in ["", "check", "info", "simulate", "replay", "lint", "monitor", "realize", "generate", "export"] {
        assert!(follow(&Desk::new().run(&format!("{verb} --help"), &[]).out, "") > 0, "{verb}");
    }
}

#[test]
fn the_links_in_the_manual_lead_somewhere() {
    let pages = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages.filter(|path| path.is_file()).chain([Path::new(ROOT).join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        for link in
            text.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| link.contains(".md"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = fs::read_to_string(page.with_file_name(file)).unwrap_or_else(|_| panic!("{link} in {page:?}"));
            let slug = |line: &str| {
                line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-").replace(['`', '\'', ',', ':'], "")
            };
            assert!(
                anchor.is_empty() || target.lines().any(|line| line.starts_with('#') && slug(line) == anchor),
                "{link} in {page:?}"
            );
        }
    }
}
