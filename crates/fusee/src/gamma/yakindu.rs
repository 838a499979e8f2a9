//! What is done with Yakindu's charts as such: summaries, and exports to Gamma's files.

use std::path::{Path, PathBuf};

use fusee_core::{Diagnostic, Diagnostics, Event, OutputFile, Summary};
use fusee_yakindu::tree::MemberKind;

use crate::ExportFormat;
use crate::call::{Call, extension};
use crate::trace_file::Subject;

/// A chart that can be read, but not run, gets warnings.
pub fn info(call: &mut Call, subject: &Subject) -> Result<(), Diagnostic> {
    let mut diagnostics = Diagnostics::default();
    let Some(chart) = fusee_gamma::read_chart(call.files, &mut call.sources, &subject.model, &mut diagnostics) else {
        call.report_all(diagnostics);
        return Ok(());
    };
    fusee_gamma::open(call.files, &mut call.sources, &subject.model, &subject.settings, &mut diagnostics);
    for diagnostic in diagnostics.into_sorted() {
        call.report(if diagnostic.span.is_some() { diagnostic.into_warning() } else { diagnostic });
    }
    let members = || chart.definitions.scopes.iter().flat_map(|scope| &scope.members);
    let counts = [
        ("regions", chart.regions.len()),
        ("states", chart.vertices.iter().filter(|vertex| vertex.is_state()).count()),
        ("transitions", chart.transitions.len()),
        ("events", members().filter(|member| matches!(member.kind, MemberKind::Event(_))).count()),
        ("variables", members().filter(|member| matches!(member.kind, MemberKind::Variable { .. })).count()),
    ];
    let counts = counts.map(|(kind, count)| (kind.into(), count)).into();
    (call.emit)(Event::Summary(Summary { language: "Yakindu".into(), counts, ..Summary::default() }));
    Ok(())
}

/// Writes a `.gcd` or a `.ggen` file, by default beside the chart.
pub fn export(call: &mut Call, model: &Path, format: ExportFormat, out: Option<&Path>) -> Result<(), Diagnostic> {
    let ending = if format == ExportFormat::Gcd { "gcd" } else { "ggen" };
    if !fusee_gamma::is_chart(model) && (extension(model) != "ggen" || format != ExportFormat::Gcd) {
        let error = Diagnostic::error("usage", format!("only a Yakindu statechart can be exported as .{ending}"));
        return Err(error.hint("name an .sct or .ysc file"));
    } else if let Some((name, _)) = call.request.settings.first() {
        return Err(Diagnostic::error("usage", format!("--set {name} does not apply to an export as .{ending}")));
    }
    let mut diagnostics = Diagnostics::default();
    let exported = exported(call, model, ending, out, &mut diagnostics);
    call.report_all(diagnostics);
    exported.into_iter().for_each(|file| call.deliver(Path::new(""), vec![file]));
    Ok(())
}

fn exported(
    call: &mut Call,
    model: &Path,
    ending: &str,
    out: Option<&Path>,
    diagnostics: &mut Diagnostics,
) -> Option<OutputFile> {
    let (files, sources) = (call.files, &mut call.sources);
    let chart: PathBuf = match fusee_gamma::is_chart(model) {
        true => model.into(),
        false => fusee_gamma::chart_of_generator(files, sources, model, diagnostics)?,
    };
    let beside = chart.with_extension(ending);
    let path = match out {
        Some(folder) if files.is_folder(folder) => folder.join(beside.file_name()?),
        out => out.map_or(beside, Path::to_path_buf),
    };
    let folder = path.parent().unwrap_or(Path::new(""));
    let contents = if ending == "gcd" {
        let mut findings = Diagnostics::default();
        let model = fusee_gamma::open(files, sources, &chart, &[], &mut findings);
        // That an earlier export is out of date is what this one mends.
        diagnostics.extend(findings.into_sorted().into_iter().filter(|finding| finding.code != "stale"));
        model.and_then(|_| fusee_gamma::chart_as_text(files, sources, &chart, folder, diagnostics))?
    } else {
        fusee_gamma::draft_generator(files, sources, &chart, folder, diagnostics)?
    };
    Some(OutputFile { path, contents })
}
