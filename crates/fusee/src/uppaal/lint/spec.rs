//! Specifications: checks with their parameters, in the JSON of the plugin that brought them to UPPAAL.

use std::collections::BTreeMap;

use fusee_core::{Diagnostic, Span};
use fusee_uppaal::Fragment;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spec {
    /// New initialisers for global constants.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub constants: BTreeMap<String, String>,
    /// The limit on model time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// It has no effect, and is kept for the plugin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit_clock: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<SpecCheck>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpecCheck {
    #[serde(rename = "type")]
    pub name: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub params: BTreeMap<String, String>,
}

/// A specification, with the text that it was read from.
pub struct Written {
    pub spec: Spec,
    text: Fragment,
}

impl Written {
    pub fn read(text: Fragment) -> Result<Self, Diagnostic> {
        let spec = serde_json::from_str(text.text()).map_err(|error| {
            let line: usize =
                text.text().split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let (at, said) = (line + error.column().saturating_sub(1), error.to_string());
            let what = said.rsplit_once(" at line ").map_or(&*said, |(what, _)| what);
            Diagnostic::error("spec", format!("the specification cannot be read: {what}")).at(text.span_of(at..at + 1))
        })?;
        Ok(Self { spec, text })
    }

    /// A value with the place where it first follows its key, or else with that of the whole text.
    pub fn placed(&self, key: &str, value: &str) -> Fragment {
        Fragment::new(value, self.find(key, value).unwrap_or(self.text.span()))
    }

    fn find(&self, key: &str, value: &str) -> Option<Span> {
        let (text, key, value) =
            (self.text.text(), serde_json::to_string(key).ok()?, serde_json::to_string(value).ok()?);
        let rest = text.match_indices(&key).find_map(|(at, _)| {
            let rest = text[at + key.len()..].trim_start().strip_prefix(':')?.trim_start();
            rest.starts_with(&value).then_some(rest)
        })?;
        let start = text.len() - rest.len();
        Some(self.text.span_of(start + 1..start + value.len() - 1))
    }
}
