//! The findings of a call in SARIF 2.1.0, which code hosts show beside the lines that they are about.

use std::collections::BTreeSet;
use std::path::Path;

use fusee_core::{Answer, Located, Severity, Verdict};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::text::{evidence, verdict};
use crate::words::plain;
use crate::{Detail, Status, Transcript};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn uri(file: &str) -> String {
    let path = file.replace(std::path::MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(path.trim_start_matches("./"), ENCODED).to_string();
    if Path::new(file).is_absolute() { format!("file:///{}", encoded.trim_start_matches('/')) } else { encoded }
}

/// In a message, braces are placeholders and `[text](target)` is a link.
fn message(text: &str) -> Value {
    json!({"text": plain(text).replace('{', "{{").replace('}', "}}").replace("](", "] (")})
}

/// A text from the command line has no file, so its findings go to the first line of the subject.
fn result(rule: &str, level: &str, text: &str, place: Option<(&str, usize, usize)>, subject: &str) -> Value {
    let is_file = |(file, ..): &(&str, _, _)| !file.starts_with('<') && !file.starts_with("--");
    let (file, line, column) = place.filter(is_file).unwrap_or((subject, 1, 1));
    let region = json!({"startLine": line, "startColumn": column});
    let location = json!({"physicalLocation": {"artifactLocation": {"uri": uri(file)}, "region": region}});
    json!({"ruleId": rule, "level": level, "message": message(text), "locations": [location]})
}

fn place_of(found: &Located) -> Option<(&str, usize, usize)> {
    Some((found.file.as_deref()?, found.line.unwrap_or(1), found.column.unwrap_or(1)))
}

fn finding(answer: &Answer, subject: &str) -> Option<Value> {
    let (rule, level) = match answer.standing() {
        // The diagnostics tell why a model cannot be read.
        _ if answer.index == 0 => return None,
        Verdict::Holds | Verdict::Value => return None,
        Verdict::Fails => ("property-fails", "error"),
        Verdict::Error => ("property-error", "error"),
        Verdict::Unknown => ("property-undecided", "warning"),
    };
    let about = answer.model.as_ref().map(|model| format!(" in {model}")).unwrap_or_default();
    let headline = format!("{}{about}: {}", answer.property, verdict(answer));
    let text = [vec![headline], evidence(answer, Detail::default())].concat().join("\n");
    let written = answer.place.as_ref().map(|place| (&*place.file, place.line, 1));
    let place = answer.fault.as_ref().and_then(place_of).or(written);
    Some(result(rule, level, &text, place, answer.model.as_deref().unwrap_or(subject)))
}

impl Transcript {
    /// It has the diagnostics, and the answers that are not as they should be.
    pub fn to_sarif(&self, subject: &str) -> String {
        let diagnostics = self.diagnostics().map(|found| {
            let level = if found.severity == Severity::Error { "error" } else { "warning" };
            let text = [std::slice::from_ref(&found.message), &found.hints].concat().join("\n");
            result(&found.code, level, &text, place_of(found), subject)
        });
        let results: Vec<Value> =
            diagnostics.chain(self.results.iter().filter_map(|one| finding(one, subject))).collect();
        let rules: BTreeSet<&str> = results.iter().filter_map(|result| result["ruleId"].as_str()).collect();
        let rules: Vec<Value> = rules.into_iter().map(|id| json!({"id": id})).collect();
        let run = json!({
            "tool": {"driver": {"name": "Fusee", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": self.status() != Status::BadInput}],
            "columnKind": "unicodeCodePoints",
            "results": results,
        });
        format!("{:#}\n", json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
    }
}
