//! Gamma's statechart languages.
