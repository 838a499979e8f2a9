//! Decides whether requirements can be implemented, and which of them conflict.
