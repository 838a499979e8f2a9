//! What is said about a requirement of a redundant system in one scenario.

use serde::{Deserialize, Serialize};

use crate::{Quantity, Trace, Verdict};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScenarioAnswer {
    /// Such as `PS=2 SAS=all`, and empty if nothing fails.
    pub failing: String,
    /// Whether the failures may end for good.
    pub vanishing: bool,
    /// The division that the requirement speaks of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewpoint: Option<u32>,
    /// A fault-free scenario that is not asked is there for comparison, and does not count for the verdict.
    #[serde(rename = "asked")]
    pub is_asked: bool,
    /// None in a summary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Quantity>,
    /// The position of a scenario that differs only in names, and so has the same answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub isomorphic_to: Option<usize>,
    /// The position of one that has all its behaviours, so that what holds there holds here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dominated_by: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub explanation: Vec<String>,
    /// With only the signals that matter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
}

impl ScenarioAnswer {
    /// Its column in a matrix.
    pub fn heading(&self) -> &str {
        if self.failing.is_empty() { "fault-free" } else { &self.failing }
    }

    /// Such as `PS=2, seen from division 1`.
    pub fn title(&self) -> String {
        let viewpoint = self.viewpoint.map(|division| format!(", seen from division {division}"));
        self.heading().to_owned() + &viewpoint.unwrap_or_default()
    }
}
