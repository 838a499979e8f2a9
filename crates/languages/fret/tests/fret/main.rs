//! Reading and writing requirements.

mod corpus;
mod exports;
mod files;
mod sentences;
mod support;
