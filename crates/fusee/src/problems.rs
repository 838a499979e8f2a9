//! What is wrong with a file, as far as that can be told while it is typed.

use std::path::Path;
use std::sync::Mutex;

use fusee_core::{Cancel, Event, Files, Located, Severity};

use crate::call::extension;
use crate::language::Language;
use crate::{Request, Task};

/// Whether its name is that of a model or of requirements.
pub fn is_model(path: &Path) -> bool {
    Language::of(path).is_ok()
}

/// Some endings are shared with files that have nothing to do with us.
fn is_foreign(path: &Path, files: &dyn Files) -> bool {
    let mark = match extension(path).as_str() {
        "xml" => "<nta",
        "json" => "\"fulltext\"",
        "conf" => "unit_group",
        "csv" => return true,
        _ => return false,
    };
    let mut sources = fusee_core::Sources::default();
    sources.load(files, path).is_ok_and(|file| !sources.text(file).contains(mark))
}

/// The errors and warnings of a model and of what it imports, and the findings of the checks that need no search.
pub fn problems(path: &Path, settings: &[(String, String)], files: &dyn Files, cancel: &Cancel) -> Vec<Located> {
    let beside = |ending| Some(path.with_extension(ending)).filter(|model| files.exists(model));
    let model =
        if extension(path) == "q" { ["xml", "xta", "ta"].into_iter().find_map(beside) } else { Some(path.into()) };
    let Some(model) = model.filter(|model| is_model(model) && !is_foreign(model, files)) else { return Vec::new() };
    let task = Task::Info { count_states: false, property_files: Vec::new() };
    let (request, found) =
        (Request { settings: settings.to_vec(), ..Request::new(model, task) }, Mutex::new(Vec::new()));
    crate::carry_out(&request, files, cancel, true, &|event| {
        if let Event::Diagnostic(located) = event {
            found.lock().expect("pushing does not panic").push(located);
        }
    });
    let mut found = found.into_inner().expect("pushing does not panic");
    // A file of modules is a part of other models, and a placeholder is filled when a check is asked for.
    found.retain(|located| located.code != "no-main");
    found
        .iter_mut()
        .filter(|located| located.code == "placeholder")
        .for_each(|located| located.severity = Severity::Warning);
    found
}
