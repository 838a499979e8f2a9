//! The properties of a model and the checks that it stores.

use std::path::{Path, PathBuf};

use fusee::queries::{self, Change, Sheet, Vocabulary};
use fusee::{CheckEntry, Event, Located, Request, Spec};
use serde::{Deserialize, Serialize};

use super::library::{Examined, Problems};
use crate::call::{Call, Outcome};

#[derive(Serialize)]
pub struct Listed {
    #[serde(flatten)]
    sheet: Sheet,
    fingerprint: String,
    #[serde(skip)]
    problems: Vec<Located>,
}

pub fn list(call: &Call, Examined { path, settings }: Examined) -> Outcome<Listed> {
    let sheet = Sheet::of(&path, &settings, &call.files, &call.cancel)?;
    // Reading the model tells which files it depends on.
    let examined = Examined { path, settings: settings.clone() };
    let Problems { problems, read } = super::library::problems(call, examined)?;
    let fingerprint = sheet.fingerprint(read.iter().map(Path::new), &settings, &call.files);
    Ok(Listed { sheet, fingerprint, problems })
}

#[derive(Deserialize)]
pub struct Checked {
    /// Its task is replaced.
    request: Request,
    keys: Vec<String>,
}

/// First sends the list that the numbers in its events refer to.
pub fn check(call: &Call, Checked { request, keys }: Checked) -> Outcome<()> {
    let path = request.model.clone().ok_or("no model is named")?;
    let listed = list(call, Examined { path: path.clone(), settings: request.settings.clone() })?;
    call.emit(&serde_json::json!({ "listed": listed }));
    let wanted = listed.sheet.queries.iter().filter(|query| keys.contains(&query.key));
    let only: Vec<usize> = wanted.filter_map(|query| query.index).collect();
    if only.is_empty() {
        // A model with an error may have no properties to number.
        listed.problems.into_iter().for_each(|problem| call.emit(&Event::Diagnostic(problem)));
        return Ok(());
    }
    super::library::run(call, Request { task: listed.sheet.task(&path, only), ..request })
}

#[derive(Deserialize)]
pub struct Edited {
    file: PathBuf,
    text: String,
    change: Change,
    /// The positions that the change is about, with the formulas that the user saw there.
    seen: Vec<(usize, String)>,
}

pub fn edit(_: &Call, Edited { file, text, change, seen }: Edited) -> Outcome<String> {
    queries::confirm(&file, &text, &seen)?;
    Ok(queries::edit(&file, &text, &change)?)
}

pub fn vocabulary(call: &Call, Examined { path, settings }: Examined) -> Outcome<Vocabulary> {
    Ok(queries::vocabulary(&path, &settings, &call.files)?)
}

pub fn checks(_: &Call, (): ()) -> Outcome<Vec<CheckEntry>> {
    Ok(fusee::timed_checks().collect())
}

pub fn stored_spec(_: &Call, text: String) -> Outcome<Spec> {
    Ok(queries::stored_spec(&text)?)
}

pub fn store_spec(_: &Call, (text, spec): (String, Spec)) -> Outcome<String> {
    Ok(queries::store_spec(&text, &spec)?)
}
