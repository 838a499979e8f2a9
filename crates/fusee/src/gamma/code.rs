//! Generates implementations, and unit tests that run against them.

use std::path::PathBuf;

use fusee_codegen::{Language, Options};
use fusee_core::{Diagnostic, OutputFile};
use fusee_machine::model::{Library, Scenario};

use super::opening::Opened;
use super::refusal;
use crate::call::Call;
use crate::{CodeLanguage, Destination};

/// For a model that lies in no project.
const DEFAULT_PACKAGE: &str = "model";

impl From<CodeLanguage> for Language {
    fn from(language: CodeLanguage) -> Self {
        match language {
            CodeLanguage::Java => Self::Java,
            CodeLanguage::Rust => Self::Rust,
            CodeLanguage::C => Self::C,
        }
    }
}

pub fn generate(
    call: &Call,
    opened: &Opened,
    language: CodeLanguage,
    destination: &Destination,
) -> Result<(), Diagnostic> {
    let ((top, arguments), options) = (opened.top.clone()?, options(opened, language, destination)?);
    let files = fusee_codegen::code(&opened.library, top, &arguments, language.into(), &options).map_err(refusal)?;
    call.deliver(&destination.out.clone().unwrap_or_else(|| code_folder(opened, language)), files);
    Ok(())
}

/// The paths are relative to [`test_folder`]. The scenarios are about `library`, which need not be that of `opened`.
pub fn unit_tests(
    opened: &Opened,
    library: &Library,
    scenarios: &[Scenario],
    language: CodeLanguage,
    destination: &Destination,
) -> Result<Vec<OutputFile>, Diagnostic> {
    fusee_codegen::tests(library, scenarios, language.into(), &options(opened, language, destination)?).map_err(refusal)
}

/// Tests in Rust and C are built with the code, so they go into its folder.
pub fn test_folder(opened: &Opened, language: CodeLanguage, destination: &Destination) -> PathBuf {
    destination.out.clone().unwrap_or_else(|| match language {
        CodeLanguage::Java => opened.outputs.test_folder.clone().unwrap_or("test-gen".into()),
        CodeLanguage::Rust | CodeLanguage::C => code_folder(opened, language),
    })
}

fn code_folder(opened: &Opened, language: CodeLanguage) -> PathBuf {
    let default = match language {
        CodeLanguage::Java => "src-gen",
        CodeLanguage::Rust => "rust-gen",
        CodeLanguage::C => "c-gen",
    };
    opened.outputs.code_folder.clone().unwrap_or(default.into())
}

fn options(opened: &Opened, language: CodeLanguage, destination: &Destination) -> Result<Options, Diagnostic> {
    if destination.package.is_some() && language != CodeLanguage::Java {
        return Err(Diagnostic::error("usage", "--package applies only to Java"));
    }
    let is_word = |word: &str| {
        word.starts_with(|first: char| !first.is_numeric())
            && word.chars().all(|one| one.is_alphanumeric() || one == '_')
    };
    if let Some(package) = destination.package.as_ref().filter(|package| !package.split('.').all(is_word)) {
        return Err(Diagnostic::error("usage", format!("`{package}` is not the name of a Java package"))
            .hint("write words with dots between them, such as org.example.lights"));
    }
    let package = destination.package.as_ref().or(opened.outputs.package.as_ref());
    Ok(Options { package: package.map_or(DEFAULT_PACKAGE, String::as_str).into() })
}
