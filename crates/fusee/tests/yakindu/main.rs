//! Yakindu's charts and tests, through the library.

mod importing;
mod meaning;
mod models;
mod reading;
mod support;
mod testing;
