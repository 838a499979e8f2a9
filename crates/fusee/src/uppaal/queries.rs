//! Which queries are asked, and what they mean.

use std::path::{Path, PathBuf};

use fusee_core::Diagnostic;
use fusee_timed::obstacle_in;
use fusee_uppaal::{Asked, Meaning, Model, QueryText, query_argument, query_file};

use crate::call::Call;
use crate::properties::{self, Origin};
use crate::timed::refusal;

/// A query that is not blank, with its number.
pub type Numbered = (usize, QueryText);

/// Those in the model, or else in the `.q` file of the same name.
pub fn own(call: &mut Call, model: &Model, path: &Path) -> Result<Vec<QueryText>, Diagnostic> {
    let (embedded, beside) = (model.embedded_queries(), path.with_extension("q"));
    match embedded.iter().all(|query| query.blank) && call.files.exists(&beside) {
        true => given(call, &[beside], &[]),
        false => Ok(embedded),
    }
}

pub fn given(call: &mut Call, files: &[PathBuf], texts: &[String]) -> Result<Vec<QueryText>, Diagnostic> {
    properties::given(call, files, texts, |sources, file, origin| match origin {
        Origin::File => query_file(sources, file),
        Origin::Argument => vec![query_argument(sources, file)],
    })
}

pub fn numbered(queries: Vec<QueryText>) -> Vec<Numbered> {
    (1..).zip(queries).filter(|(_, query)| !query.blank).collect()
}

/// Keeps the queries with these numbers, or all if there are no numbers.
pub fn select(call: &Call, queries: Vec<QueryText>, only: &[usize]) -> Result<Vec<Numbered>, Diagnostic> {
    let queries = queries.into_iter().map(|query| (!query.blank).then_some(query)).collect();
    let how_to_give_one = "give one, such as -q 'A[] not deadlock', or name a .q file after the model";
    properties::select(call, queries, only, how_to_give_one)
}

/// The question that an engine can answer, or the reason why there is none. Problems go to `report`.
pub fn question(model: &mut Model, query: &QueryText, report: impl Fn(Diagnostic)) -> Result<Meaning, String> {
    let Asked { meaning, mut diagnostics } = model.question(query);
    let obstacle = match &meaning {
        Meaning::Exact(question) => obstacle_in(&model.network, question),

        Meaning::Unsupported(obstacle) => Some(obstacle.clone()),
        Meaning::Statistical(_) | Meaning::Invalid => None,
    };
    diagnostics.extend(obstacle.map(refusal));
    let error = diagnostics.iter().find(|diagnostic| diagnostic.is_error()).map(|error| error.message.clone());
    diagnostics.into_iter().for_each(report);
    match (meaning, error) {
        (meaning @ (Meaning::Exact(_) | Meaning::Statistical(_)), None) => Ok(meaning),
        (_, error) => Err(error.unwrap_or_else(|| "the query is not valid".into())),
    }
}
