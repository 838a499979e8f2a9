//! Joins AIGER files to the engines.

use fusee_core::{Diagnostic, Summary};

use crate::call::Call;
use crate::circuit::{Circuit, Property};
use crate::trace_file::Subject;

pub fn run(call: &mut Call, subject: &Subject) -> Result<(), Diagnostic> {
    let (design, questions) = fusee_aiger::open(call.files, &subject.model)?;
    let properties = questions
        .into_iter()
        .map(|(text, question)| Property { text, span: None, meaning: Ok(question), hazards: 0..0 })
        .collect();
    let summary = Summary { language: "AIGER".into(), ..Summary::default() };
    let how_to_give_one = "add a bad state, an output or a justice property to the circuit";
    Circuit { call, subject, design: &design }.run(properties, summary, how_to_give_one)
}
