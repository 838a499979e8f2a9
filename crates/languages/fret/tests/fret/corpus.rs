//! Agreement with FRET's formaliser, whose answers are in the folder `$FUSEE_CORPUS`.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use fusee_core::Rational;
use fusee_fret::Format;
use fusee_requirements::reference::{Evaluator, Run};
use fusee_requirements::{Definitions, Meaning};
use serde_json::Value;

use crate::support::{Reading, contents, deeply, difference, formula, open, propositional, sentence, written};

fn read(name: &str) -> String {
    let folder = std::env::var("FUSEE_CORPUS").expect("FUSEE_CORPUS names a folder");
    std::fs::read_to_string(Path::new(&folder).join(name)).unwrap()
}

fn rows(name: &str) -> Vec<Value> {
    read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[derive(Default)]
struct Tally {
    counts: BTreeMap<&'static str, usize>,
    faults: Vec<String>,
}

impl Tally {
    fn count(&mut self, what: &'static str) {
        *self.counts.entry(what).or_default() += 1;
    }

    fn compare(&mut self, row: &Value, text: &str, meaning: &Meaning) {
        let message = row["message"].as_str().unwrap_or_default();
        let is_about = |words: &[&str]| words.iter().any(|word| message.to_lowercase().contains(word));
        match (row["result"].as_str().unwrap_or("ok"), meaning) {
            // One row has this defect without its mark.
            _ if row.get("defect").is_some() || text.contains("rainafter") => self.count("defects of FRET"),
            ("error", Meaning::Invalid(_)) => self.count("refused by both"),
            ("error", Meaning::Sentence(_)) if is_about(&["reserved", "input 'mode'"]) => {
                self.count("reserved in FRET")
            }
            ("error", Meaning::Sentence(_)) if is_about(&["input 'true'", "input 'false'"]) => {
                self.count("a boolean literal that FRET refuses")
            }
            ("freeform", Meaning::FreeForm) => self.count("free-form"),
            ("ok", Meaning::Sentence(sentence)) => {
                self.count("formalised by both");
                for (key, reading) in
                    [("ft_finite", Reading::Finite), ("ft_infinite", Reading::Infinite), ("pt", Reading::Past)]
                {
                    let Some(theirs) = row[key].as_str() else { continue };
                    if ["persisted(", "occurred(", "prevOcc(", "persists(", "occurs(", "nextOcc("]
                        .iter()
                        .any(|word| theirs.contains(word))
                    {
                        self.count("formulas that FRET leaves unexpanded");
                        continue;
                    }
                    let specials = [("_DQT_", "\""), ("_SPC_", " "), ("_DOT_", "."), ("_PRC_", "%")];
                    let theirs =
                        specials.iter().fold(theirs.to_string(), |text, (code, sign)| text.replace(code, sign));
                    let formulas = propositional([&reading.of(sentence), &formula(&theirs)]);
                    match difference(&formulas, &Definitions::new(), reading, 150) {
                        None => self.count("formulas that agree"),
                        Some(run) => self.faults.push(format!("{text}: {key} {theirs}\n  {run:?}")),
                    }
                }
            }
            (result, _) => self.faults.push(format!("{text}: FRET says {result} {message}, against {meaning:?}")),
        }
    }

    fn finish(self, name: &str) {
        println!("{name}: {:?}", self.counts);
        assert!(self.faults.is_empty(), "{} faults:\n{}", self.faults.len(), self.faults.join("\n"));
    }
}

fn compare_texts(name: &str) {
    let mut tally = Tally::default();
    for row in rows(name) {
        let text = row["text"].as_str().unwrap();
        tally.compare(&row, text, &open("one.fretish", &format!("R: {text}")).project.requirements[0].meaning);
    }
    tally.finish(name);
}

#[test]
#[ignore = "needs the corpus"]
fn probes_of_the_grammar() {
    compare_texts("sentences.jsonl");
}

#[test]
#[ignore = "needs the corpus"]
fn templates() {
    compare_texts("templates.jsonl");
}

#[test]
#[ignore = "needs the corpus"]
fn sentences_of_projects() {
    deeply(|| {
        let (mut tally, mut documents) = (Tally::default(), HashMap::new());
        for row in rows("recompiled.jsonl") {
            let name = row["file"].as_str().unwrap();
            let document = documents.entry(name.to_string()).or_insert_with(|| open(name, &read(name)));
            let requirement = &document.project.requirements[row["index"].as_u64().unwrap() as usize - 1];
            tally.compare(&row, &requirement.text, &requirement.meaning);
        }
        tally.finish("recompiled.jsonl");
    });
}

#[test]
#[ignore = "needs the corpus"]
fn projects_survive_each_change_of_format() {
    deeply(|| {
        for line in read("expected.tsv").lines().filter(|line| line.contains("\tloads")) {
            let name = line.split('\t').next().unwrap();
            let document = open(name, &read(name));
            let plain = open("saved.fretish", &written(&document, Format::Fretish));
            assert_eq!(contents(&plain), contents(&document), "{name}");
            assert_eq!(contents(&open("saved.json", &written(&plain, Format::Json))), contents(&document), "{name}");
        }
    });
}

#[test]
#[ignore = "needs the corpus"]
fn verdicts_of_the_oracle() {
    let formulas = |row: &Value| {
        let sentence = sentence(row["text"].as_str().unwrap());
        (
            row["key"].as_str().unwrap().to_string(),
            [Reading::Finite, Reading::Past].map(|reading| reading.of(&sentence)),
        )
    };
    let formulas: HashMap<_, _> = rows("templates.jsonl").iter().map(formulas).collect();
    let (table, definitions) = (read("template_traces.tsv"), Definitions::new());
    for line in table.lines().skip(1) {
        let cells: Vec<&str> = line.split('\t').collect();
        let bits = |cell: &str| cell.bytes().map(|digit| Rational::from(digit - b'0')).collect();
        let values = ["m", "c", "s", "r"].into_iter().zip(&cells[1..]).map(|(name, cell)| (name.into(), bits(cell)));
        let run = Run { length: cells[1].len(), values: values.collect(), ..Run::default() };
        for (formula, step) in formulas[cells[0]].iter().zip([0, run.length - 1]) {
            let verdict = Evaluator::new(&run, &definitions, formula).holds(formula, step);
            assert_eq!(verdict, Some(cells[5] == "holds"), "{line}");
        }
    }
    println!("template_traces.tsv: {} agree", table.lines().count() - 1);
}
