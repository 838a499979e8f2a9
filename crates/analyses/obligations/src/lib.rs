//! Puts requirements to the circuit engines: proofs on a design, and tests.
