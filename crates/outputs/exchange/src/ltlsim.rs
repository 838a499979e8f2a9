//! The traces of FRET's simulator.

use fusee_core::Trace;

/// A trace of booleans and numbers, with a row for each step.
pub struct Story<'a> {
    pub id: String,
    pub description: String,
    /// The ids of the requirements that it is about.
    pub requirements: Vec<String>,
    pub project: String,
    pub trace: &'a Trace,
}

pub fn write_csv(_trace: &Trace) -> Result<String, String> {
    todo!()
}

pub fn write_json(_stories: &[Story]) -> Result<String, String> {
    todo!()
}
