//! `fusee verifyta`.

mod flags;
mod values;

use std::ffi::OsString;
use std::path::Path;

use clap::Parser;
use fusee::{Answer, Disk, Located, Place, Severity, Verdict};

use self::flags::Flags;
use crate::{VERSION, save, say, warn};

/// UPPAAL 5 words some lines differently, and clients choose by the version.
#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Four,
    Five,
}

pub fn main(words: &[OsString]) -> u8 {
    let flags = match Flags::try_parse_from(words) {
        Ok(flags) => flags,
        Err(error) => return error.print().map_or(1, |()| error.use_stderr().into()),
    };
    let is_five = std::env::var("FUSEE_VERIFYTA").is_ok_and(|version| version.starts_with('5'));
    let dialect = if is_five { Dialect::Five } else { Dialect::Four };
    if flags.version {
        say(&format!(
            "Fusee {VERSION}, standing in for UPPAAL {} (verifyta)\n",
            if is_five { "5.0.0" } else { "4.1.26" }
        ));
        return 0;
    }
    let request = flags.request();
    if std::env::var_os("UPPAAL_COMPILE_ONLY").is_some_and(|value| !value.is_empty()) {
        let compiled = fusee::foreign::intermediate_format(&request, &Disk);
        return compiled.map(|text| say(&text)).map_err(|error| warn(&format!("{error}\n"))).is_err().into();
    }
    if !flags.quiet {
        let trace = flags.diagnostic.map_or("no", |kind| ["some", "shortest", "fastest"][usize::from(kind)]);
        say(&format!("Options for the verification:\n  Generating {trace} trace\n  Seed is {}\n", flags.seed));
    }
    let (model, mut has_erred) = (request.model.clone().unwrap_or_default(), false);
    let is_sound = crate::check(&request, &Disk, &[], &report, |answer, file| {
        say(&verdict(&answer, &model, dialect));
        let shown = file.map_or(Ok(()), |file| show_trace(&flags, &answer, &file, dialect));
        if let Some(reason) = shown.err().or(answer.reason.clone().filter(|_| answer.verdict == Verdict::Error)) {
            has_erred = true;
            warn(&format!("The verification was aborted due to an error: {reason}\n"));
        }
        if flags.summary {
            say(&summary(&answer));
        }
    });
    (has_erred || !is_sound).into()
}

/// Clients take any text on the standard error for a failure, so warnings go with the results.
fn report(found: &Located) {
    let place = found.file.as_ref().map(|file| format!("{file}:{}: ", found.line.unwrap_or(1))).unwrap_or_default();
    match (found.severity, found.code.as_str()) {
        (_, "trace") => {}
        (Severity::Error, _) => warn(&format!("{place}[error] {}.\n", found.message)),
        (Severity::Warning, _) => say(&format!("{place}[warning] {}.\n", found.message)),
    }
}

fn verdict(answer: &Answer, model: &Path, dialect: Dialect) -> String {
    let index = answer.index;
    let place = match &answer.place {
        Some(Place { file, line }) if Path::new(file) != model => format!("{file}:{line}"),
        _ => format!("/nta/queries/query[{index}]/formula"),
    };
    let verdict = match answer.verdict {
        Verdict::Holds | Verdict::Value => " -- Formula is satisfied.\n",
        Verdict::Fails => " -- Formula is NOT satisfied.\n",
        Verdict::Unknown => " -- Formula MAY be satisfied.\n",
        Verdict::Error => "",
    };
    let doubt = answer.reason.iter().filter(|_| answer.verdict == Verdict::Unknown);
    let notes: String = doubt.chain(&answer.notes).map(|note| format!("Note: {note}.\n")).collect();
    format!("\nVerifying formula {index} at {place}\n{verdict}{}{notes}", values::lines(answer, dialect))
}

fn show_trace(flags: &Flags, answer: &Answer, file: &str, dialect: Dialect) -> Result<(), String> {
    let (index, is_witness) = (answer.index, answer.verdict == Verdict::Holds);
    let kind = match dialect {
        _ if !is_witness => "counter example",
        Dialect::Four => "example trace",
        Dialect::Five => "witness trace",
    };
    let path = match (&flags.save_trace, &flags.xml_trace) {
        (Some(prefix), _) => format!("{prefix}-{index}{}", if dialect == Dialect::Four { ".xtr" } else { "" }),
        (_, Some(prefix)) => format!("{prefix}{index}.xml"),
        _ => {
            say(&format!("Showing {kind}.\n"));
            warn(file);
            return Ok(());
        }
    };
    save(Path::new(&path), file)?;
    let tell = if dialect == Dialect::Four { warn } else { say };
    tell(&format!("Writing {kind} to {path}\n"));
    Ok(())
}

/// The memory is that of the search.
fn summary(Answer { stats, .. }: &Answer) -> String {
    let (milliseconds, memory) = ((stats.seconds * 1000.0).round(), stats.bytes / 1024);
    format!(
        " -- States stored : {} states\n -- States explored : {} states\n -- CPU user time used : {milliseconds} ms\n \
         -- Virtual memory used : {memory} KiB\n -- Resident memory used : {memory} KiB\n",
        stats.states,
        if stats.runs > 0 { stats.transitions } else { stats.explored },
    )
}
