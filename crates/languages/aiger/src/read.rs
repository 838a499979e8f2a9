//! From bytes to the lists of an AIGER file.

use std::io::Read;

use flussab_aiger::aig::{Aig, Symbol, SymbolTarget};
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
    let (gates, names) = body.split_at(end_of_gates(format, &counts, body).unwrap_or(body.len()));
    let circuit = if format == "aig" {
        let parser = binary::Parser::<u32>::from_read(header.as_bytes().chain(gates), Default::default());
        parser.and_then(binary::Parser::parse).map(Circuit::from)
    } else {
        let text = header + &String::from_utf8_lossy(gates).replace("\r\n", "\n");
        let parser = ascii::Parser::<u32>::from_read(text.as_bytes(), Default::default());
        parser.and_then(ascii::Parser::parse)
    };
    let first_line = gates.iter().filter(|&&byte| byte == b'\n').count() + 1;
    Ok(Circuit { symbols: symbols(names, first_line)?, ..circuit.map_err(syntax_error)? })
}

/// Where the symbols start in the text after the header. Nothing if the file is malformed before that.
fn end_of_gates(format: &str, counts: &[u64], body: &[u8]) -> Option<usize> {
    let count = |position: usize| counts.get(position).map_or(0, |&count| count as usize);
    let (text_inputs, text_gates, binary_gates) =
        if format == "aig" { (0, 0, count(4)) } else { (count(1), count(4), 0) };
    let mut lines = body.split_inclusive(|&byte| byte == b'\n');
    let mut end: usize =
        lines.by_ref().take(1 + text_inputs + count(2) + count(3) + count(5) + count(6)).map(<[u8]>::len).sum();
    let mut later_lines = count(8) + text_gates;
    for size in lines.by_ref().take(count(7)) {
        end += size.len();
        later_lines = later_lines.checked_add(str::from_utf8(size).ok()?.trim().parse().ok()?)?;
    }
    end += lines.take(later_lines).map(<[u8]>::len).sum::<usize>();
    // A gate is two numbers, each ending with a byte whose top bit is clear.
    for _ in 0..2 * binary_gates {
        end += body[end..].iter().position(|&byte| byte < 0x80)? + 1;
    }
    Some(end)
}

/// The parser cannot be given these: it checks the position of a property against the number of latches.
fn symbols(table: &[u8], first_line: usize) -> Result<Vec<Symbol<'static>>, Diagnostic> {
    let symbol = |line: &str| {
        let (position, name) = line.get(1..)?.split_once(' ')?;
        let target = match line.as_bytes()[0] {
            b'i' => SymbolTarget::Input,
            b'l' => SymbolTarget::Latch,
            b'o' => SymbolTarget::Output,
            b'b' => SymbolTarget::BadStateProperty,
            b'c' => SymbolTarget::InvariantConstraint,
            b'j' => SymbolTarget::JusticeProperty,
            b'f' => SymbolTarget::FairnessConstraint,
            _ => return None,
        };
        Some(Symbol { target: target(position.parse().ok()?), name: name.to_owned().into() })
    };
    let malformed =
        |number| Diagnostic::error("syntax", format!("line {number}: expected a symbol such as `i0 name`, or `c`"));
    let starts_comment = |line: &str| line.starts_with('c') && symbol(line).is_none();
    let text = String::from_utf8_lossy(table);
    let lines = text.lines().zip(first_line..).take_while(|(line, _)| !starts_comment(line));
    lines
        .filter(|(line, _)| !line.is_empty())
        .map(|(line, number)| symbol(line).ok_or_else(|| malformed(number)))
        .collect()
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
