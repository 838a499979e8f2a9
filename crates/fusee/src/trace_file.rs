//! Fusee's own trace files, and finding the model that a trace belongs to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fusee_core::{Diagnostic, Span, Trace};
use serde::{Deserialize, Serialize};

use crate::call::Call;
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
    /// The trace to replay, if it is in our own format.
    pub saved: Option<Trace>,
}

impl Subject {
    pub fn of(call: &mut Call) -> Result<Self, Diagnostic> {
        let (mut model, mut settings, mut saved) = (call.request.model.clone(), call.request.settings.clone(), None);
        if let Task::Replay { trace: path } = &call.request.task {
            let guesses = match TraceFormat::of(path) {
                Some(TraceFormat::Xtr) => namesakes(path),
                Some(TraceFormat::Json) => {
                    let mut file = read(call, path)?;
                    file.settings.extend(settings);
                    (settings, saved) = (file.settings.into_iter().collect(), Some(file.trace));
                    let beside = path.with_file_name(file.model.file_name().unwrap_or_default());
                    vec![file.model.clone(), path.with_file_name("").join(file.model), beside]
                }
                None => {
                    let message = format!("cannot tell the format of the trace {}", path.display());
                    return Err(Diagnostic::error("language", message).hint("its name ends in .json or .xtr"));
                }
            };
            model = model.or_else(|| guesses.into_iter().find(|guess| call.files.exists(guess)));
        }
        let missing = || Diagnostic::error("usage", "cannot find the model").hint("name the model after the trace");
        Ok(Self { model: model.ok_or_else(missing)?, settings, saved })
    }

    /// The text of a file that holds a trace of this model.
    pub fn write(&self, property: Option<&str>, trace: &Trace) -> String {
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
fn namesakes(trace: &Path) -> Vec<PathBuf> {
    let stem = trace.file_stem().unwrap_or_default().to_string_lossy();
    let stems = [&*stem].into_iter().chain(stem.rsplit_once('-').map(|(model, _)| model));
    stems.flat_map(|stem| ["xml", "xta", "ta"].map(|ending| trace.with_file_name(format!("{stem}.{ending}")))).collect()
}

fn read(call: &mut Call, path: &Path) -> Result<TraceFile, Diagnostic> {
    let file = call.sources.load(call.files, path)?;
    let text = call.sources.text(file);
    let malformed = |error: serde_json::Error| {
        let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = (line + error.column().saturating_sub(1)).min(text.len());
        Diagnostic::error("trace", format!("this is not a Fusee trace: {error}")).at(Span::new(file, offset..offset))
    };
    match serde_json::from_str::<Header>(text).map_err(malformed)?.fusee_trace {
        VERSION => serde_json::from_str(text).map_err(malformed),
        other => {
            Err(Diagnostic::error("trace", format!("this trace has version {other}, and only {VERSION} is known")))
        }
    }
}
