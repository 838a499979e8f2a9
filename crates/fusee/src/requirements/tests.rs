//! Makes traces that satisfy and violate requirements.

use std::path::Path;

use fusee_core::Diagnostic;
use fusee_requirements::Project;

use crate::Destination;
use crate::call::Call;

pub fn generate(
    _call: &mut Call,
    _source: &Path,
    _project: &Project,
    _destination: &Destination,
) -> Result<(), Diagnostic> {
    todo!()
}
