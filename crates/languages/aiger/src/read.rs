//! From bytes to the lists of an AIGER file.

use std::io::Read;

use flussab_aiger::aig::Aig;
use flussab_aiger::{InnerParseError, ParseError, ascii, binary};
use fusee_core::{Diagnostic, MAX_FILE_BYTES};

pub type Circuit = Aig<u32>;

/// The inputs of a binary file take no room in it, so its size does not bound them.
const MAX_INPUTS: u64 = 1 << 22;
const MAX_VARIABLE: u64 = 1 << 30;

pub fn circuit(bytes: &[u8]) -> Result<Circuit, Diagnostic> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Diagnostic::error("limit", format!("the file is larger than {} MB", MAX_FILE_BYTES >> 20)));
    }
    let (header, body) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').unwrap_or(bytes.len()));
    let header = String::from_utf8_lossy(header);
    let mut words = header.split_ascii_whitespace();
    let format = words.next().unwrap_or_default();
    let counts: Vec<u64> = words.map(str::parse).collect::<Result<_, _>>().unwrap_or_default();
    if !matches!(format, "aig" | "aag") || !(5..=9).contains(&counts.len()) {
        return Err(Diagnostic::error("syntax", "line 1: expected `aig` or `aag` and five to nine numbers"));
    }
    check_counts(format, &counts, body.len() as u64)?;

    // The parser wants no more properties than there are spare variables, which the format does not ask for.
    let spare: u64 = counts[5..].iter().sum();
    let others: String = counts[1..].iter().map(|count| format!(" {count}")).collect();
    let header = format!("{format} {}{others}", counts[0] + spare);
    if format == "aig" {
        let parser = binary::Parser::<u32>::from_read(header.as_bytes().chain(body), Default::default());
        parser.and_then(binary::Parser::parse).map(Circuit::from).map_err(syntax_error)
    } else {
        let text = header + &String::from_utf8_lossy(body).replace("\r\n", "\n");
        let parser = ascii::Parser::<u32>::from_read(text.as_bytes(), Default::default());
        parser.and_then(ascii::Parser::parse).map_err(syntax_error)
    }
}

/// The parser reserves memory for whatever the header promises.
fn check_counts(format: &str, counts: &[u64], room: u64) -> Result<(), Diagnostic> {
    if counts[0] > MAX_VARIABLE || counts[1] > MAX_INPUTS {
        let message = format!("line 1: the limits are {MAX_VARIABLE} variables and {MAX_INPUTS} inputs");
        return Err(Diagnostic::error("limit", message));
    }
    let listed = &counts[if format == "aig" { 2 } else { 1 }..];
    if listed.iter().fold(0, |sum: u64, &count| sum.saturating_add(count)) > room / 2 {
        let message = "line 1: the header promises more than the file holds";
        return Err(Diagnostic::error("syntax", message).hint("the file may have been cut short"));
    }
    if counts[1] + counts[2] + counts[4] > counts[0] {
        return Err(Diagnostic::error("syntax", "line 1: there are more inputs, latches and gates than variables"));
    }
    Ok(())
}

#[expect(clippy::boxed_local, reason = "the parser gives its errors in a box")]
fn syntax_error(error: ParseError) -> Diagnostic {
    let message = match *error {
        InnerParseError::SyntaxError(error) => {
            format!("line {}, column {}: {}", error.location.line, error.location.column, error.msg)
        }
        InnerParseError::IoError(error) => error.to_string(),
    };
    Diagnostic::error("syntax", message)
}
