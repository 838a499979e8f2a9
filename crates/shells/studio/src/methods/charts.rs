//! Methods `charts.*`.

use serde_json::Value;

use crate::call::{Call, Outcome};

pub fn dispatch(_: &Call, method: &str, _: Value) -> Outcome<String> {
    Err(super::unknown(method))
}
