//! Trace files, and finding the model that a trace belongs to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fusee_core::{Diagnostic, Event, FileId, Sources, Trace, Value};
use fusee_exchange::{malformed_json, nusmv, spreadsheet, waveform};
use serde::{Deserialize, Serialize};

use crate::call::{Call, contain_panic};
use crate::language::Language;
use crate::{Task, TraceFormat};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    fusee_trace: u32,
}

#[derive(Serialize, Deserialize)]
struct TraceFile {
    #[serde(flatten)]
    header: Header,
    model: PathBuf,
    #[serde(default)]
    settings: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    property: Option<String>,
    trace: Trace,
}

/// The model that a request is about.
pub struct Subject {
    pub model: PathBuf,
    pub settings: Vec<(String, String)>,
    /// The trace to replay, unless it is an `.xtr` file, which cannot be read without its model.
    pub saved: Option<Trace>,
}

impl Subject {
    pub fn of(call: &mut Call) -> Result<Self, Diagnostic> {
        let (mut model, mut settings, mut saved) = (call.request.model.clone(), call.request.settings.clone(), None);
        if let Task::Replay { trace: path } = &call.request.task {
            let guesses = match TraceFormat::of(path) {
                Some(TraceFormat::Xtr) => namesakes(path, true),
                Some(format @ (TraceFormat::Csv | TraceFormat::Xml)) => {
                    let read = if format == TraceFormat::Csv { spreadsheet::read } else { nusmv::read };
                    let file = call.sources.load(call.files, path)?;
                    saved = Some(read(&call.sources, file)?);
                    namesakes(path, false)
                }
                Some(TraceFormat::Json) => {
                    let mut file = read(call, path)?;
                    if let Some(Value::Real(_)) = file.trace.times.first() {
                        return Err(Diagnostic::error(
                            "trace",
                            "the times of a random run are not exact, so its trace cannot be replayed",
                        )
                        .hint("the same check with the same --seed makes the same run"));
                    }
                    file.settings.extend(settings);
                    (settings, saved) = (file.settings.into_iter().collect(), Some(file.trace));
                    let beside = path.with_file_name(file.model.file_name().unwrap_or_default());
                    vec![file.model.clone(), path.with_file_name("").join(file.model), beside]
                }
                _ => {
                    let message = format!("cannot replay a trace in the format of {}", path.display());
                    return Err(Diagnostic::error("language", message)
                        .hint("the name of a trace ends in .json, .xtr, .xml, .csv, .get or .sctunit"));
                }
            };
            model = model.or_else(|| guesses.into_iter().find(|guess| call.files.exists(guess)));
        }
        let missing = || Diagnostic::error("usage", "cannot find the model").hint("name the model after the trace");
        Ok(Self { model: model.ok_or_else(missing)?, settings, saved })
    }

    /// Emits the trace as a file, if the request asks for one. Only the caller can write the formats of UPPAAL and Gamma.
    pub fn save(
        &self,
        call: &Call,
        index: usize,
        property: Option<&str>,
        trace: &Trace,
        write_native: impl FnOnce() -> Result<String, String>,
    ) {
        let Some(format) = call.request.trace_files else { return };
        match self.text(format, property, trace, write_native) {
            Ok(contents) => (call.emit)(Event::TraceFile { index, contents }),
            Err(reason) => call.report(Diagnostic::error("trace", format!("cannot write the trace: {reason}"))),
        }
    }

    pub fn text(
        &self,
        format: TraceFormat,
        property: Option<&str>,
        trace: &Trace,
        write_native: impl FnOnce() -> Result<String, String>,
    ) -> Result<String, String> {
        match format {
            TraceFormat::Json => Ok(self.write(property, trace)),
            TraceFormat::Xml if !trace.is_timed() => Ok(nusmv::write(trace, property)),
            TraceFormat::Xtr | TraceFormat::Get | TraceFormat::Xml | TraceFormat::Concrete | TraceFormat::Symbolic => {
                contain_panic(write_native).flatten()
            }
            TraceFormat::Csv => spreadsheet::write(trace),
            TraceFormat::Svg => Err("only the plots of statistical queries can be saved as .svg".into()),
            TraceFormat::Vcd => waveform::write(trace),
        }
    }

    /// The text of a file in our own format.
    fn write(&self, property: Option<&str>, trace: &Trace) -> String {
        let file = TraceFile {
            header: Header { fusee_trace: VERSION },
            model: self.model.to_string_lossy().into_owned().into(),
            settings: self.settings.iter().cloned().collect(),
            property: property.map(String::from),
            trace: trace.clone(),
        };
        serde_json::to_string(&file).expect("a trace is plain data") + "\n"
    }
}

/// The models after which a trace such as `gate-2.xtr` may be named.
fn namesakes(trace: &Path, is_timed: bool) -> Vec<PathBuf> {
    let stem = trace.file_stem().unwrap_or_default().to_string_lossy();
    let stems = [&*stem].into_iter().chain(stem.rsplit_once('-').map(|(model, _)| model));
    let endings = || {
        Language::ENDINGS
            .into_iter()
            .filter(|(_, language)| language.is_timed() == is_timed && *language != Language::Fret)
    };
    stems.flat_map(|stem| endings().map(move |(ending, _)| trace.with_file_name(format!("{stem}.{ending}")))).collect()
}

fn read(call: &mut Call, path: &Path) -> Result<TraceFile, Diagnostic> {
    let file = call.sources.load(call.files, path)?;
    parse(&call.sources, file)
}

/// That of a file in our own format.
pub fn trace_in(sources: &Sources, file: FileId) -> Result<Trace, Diagnostic> {
    parse(sources, file).map(|saved| saved.trace)
}

fn parse(sources: &Sources, file: FileId) -> Result<TraceFile, Diagnostic> {
    let (text, malformed) = (sources.text(file), |error| malformed_json(sources, file, "a Fusee trace", &error));
    match serde_json::from_str::<Header>(text).map_err(malformed)?.fusee_trace {
        VERSION => serde_json::from_str(text).map_err(malformed),
        other => {
            Err(Diagnostic::error("trace", format!("this trace has version {other}, and only {VERSION} is known")))
        }
    }
}
