//! Tells whether the requirements of each component can be implemented.

use fusee_core::Diagnostic;
use fusee_requirements::Project;

use crate::call::Call;

pub fn realize(_call: &mut Call, _project: &Project) -> Result<(), Diagnostic> {
    todo!()
}
