//! Evaluates requirements on traces and logs.
