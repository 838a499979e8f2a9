//! The properties of a model as a list: to show, to edit, and to check in part.

mod editing;
mod patterns;
mod vocabulary;

use std::path::{Path, PathBuf};

use fusee_core::{Cancel, Diagnostics, Event, Files, Listed, Listing, Sources};
use fusee_gamma::PropertyListing;
use fusee_smv::Specifications;
use fusee_uppaal::{EmbeddedQueries, QueryFile, QueryText, SPECIFICATION};
use serde::Serialize;
use sha2::{Digest, Sha256};

pub use self::editing::{Change, confirm, edit, store_spec, stored_spec};
pub use self::patterns::{Dialect, Pattern};
pub use self::vocabulary::{Group, Vocabulary, vocabulary};
use crate::call::extension;
use crate::language::Language;
use crate::{Request, Task};

type Settings = [(String, String)];

#[derive(Debug, Default, Serialize)]
pub struct Sheet {
    /// Where the properties are kept, if they can be edited. It need not exist yet.
    pub file: Option<PathBuf>,
    pub queries: Vec<Query>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Query {
    /// It stays the same for as long as the question does, wherever that is moved.
    pub key: String,
    /// Among the entries of the file. Nothing if it stands elsewhere.
    pub position: Option<usize>,
    /// Its number in a check. Nothing if it is blank or a heading, or is not asked.
    pub index: Option<usize>,
    pub formula: String,
    pub comment: String,
    /// Tells apart the questions that one entry stands for.
    pub instance: Option<String>,
    /// Its first and last line in the file.
    pub lines: Option<[usize; 2]>,
}

fn listing(file: &Path) -> Option<&'static dyn Listing> {
    Some(match extension(file).as_str() {
        "xml" => &EmbeddedQueries,
        "q" => &QueryFile,
        "gpd" => &PropertyListing,
        "smv" => &Specifications,
        _ => return None,
    })
}

fn text_of(files: &dyn Files, path: &Path) -> Result<String, String> {
    let mut sources = Sources::default();
    let file = sources.load(files, path).map_err(|error| error.message)?;
    Ok(sources.text(file).to_string())
}

/// The file that `check` takes them from.
fn home(model: &Path, files: &dyn Files) -> Result<Option<PathBuf>, String> {
    let beside = model.with_extension("q");
    let has_own = || {
        let own = EmbeddedQueries.read(&text_of(files, model)?)?;
        Ok::<_, String>(own.iter().any(|one| !QueryText::is_blank(&one.formula)))
    };
    Ok(match extension(model).as_str() {
        "xml" if !files.exists(&beside) || has_own()? => Some(model.into()),
        "xml" | "xta" | "ta" => Some(beside),
        "smv" => Some(model.into()),
        "gcd" | "sct" | "ysc" => Some(model.with_extension("gpd")),
        _ => None,
    })
}

impl Sheet {
    pub fn of(model: &Path, settings: &Settings, files: &dyn Files, cancel: &Cancel) -> Result<Self, String> {
        let file = home(model, files)?;
        let (text, entries) = match file.as_deref().filter(|file| files.exists(file)) {
            Some(file) => text_of(files, file).and_then(|text| Ok((text.clone(), read(file, &text)?)))?,
            None => Default::default(),
        };
        let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
        let line = |offset| 1 + breaks.partition_point(|&at| at < offset);
        let listed = entries.iter().enumerate().map(|(position, entry)| Query {
            key: format!("{}\n{}", entry.formula, entry.options),
            position: Some(position),
            index: Some(position + 1),
            formula: entry.formula.clone(),
            comment: entry.comment.clone(),
            instance: None,
            lines: Some([line(entry.bytes.start), line(entry.bytes.end)]),
        });
        let queries = match Language::of(model).map_err(|error| error.message)? {
            Language::Uppaal => listed
                .filter(|query| query.formula != SPECIFICATION)
                .map(|query| Query { index: query.index.filter(|_| !QueryText::is_blank(&query.formula)), ..query })
                .collect(),
            Language::Smv => instantiated(listed.collect(), &entries, model, settings, files),
            _ if file.is_some() => listed.collect(),
            _ => summarised(model, settings, files, cancel),
        };
        Ok(Self { file, queries })
    }

    /// The task that decides the queries with these numbers.
    pub fn task(&self, model: &Path, only: Vec<usize>) -> Task {
        let property_files = self.file.iter().filter(|file| *file != model).cloned().collect();
        Task::Check { property_files, properties: Vec::new(), only }
    }

    /// Changes with anything in these files but the queries. An answer holds for as long as it stays the same.
    pub fn fingerprint<'a>(
        &self,
        read: impl IntoIterator<Item = &'a Path>,
        settings: &Settings,
        files: &dyn Files,
    ) -> String {
        let mut digest = Sha256::new_with_prefix(format!("{settings:?}"));
        for path in read {
            let Ok(text) = text_of(files, path) else { continue };
            let entries = Some(path)
                .filter(|&path| self.file.as_deref() == Some(path))
                .and_then(|path| self::read(path, &text).ok());
            let mut start = 0;
            for cut in entries.into_iter().flatten().map(|entry| entry.bytes).chain(Some(text.len()..text.len())) {
                digest.update(text[std::mem::replace(&mut start, cut.end)..cut.start].trim());
            }
        }
        format!("{:x?}", &digest.finalize()[..16])
    }
}

fn read(file: &Path, text: &str) -> Result<Vec<Listed>, String> {
    listing(file).ok_or("this file has no list of properties")?.read(text)
}

fn unlisted(index: usize, formula: String) -> Query {
    Query { key: formula.clone(), index: Some(index), formula, ..Query::default() }
}

/// NuSMV numbers properties by their kinds, and asks those of a module once for each instance.
fn instantiated(
    listed: Vec<Query>,
    entries: &[Listed],
    model: &Path,
    settings: &Settings,
    files: &dyn Files,
) -> Vec<Query> {
    let mut sources = Sources::default();
    let opened = fusee_smv::open(files, &mut sources, model, settings, &mut Diagnostics::default());
    let (mut asked, mut elsewhere) = (vec![Vec::new(); entries.len()], Vec::new());
    for (index, property) in (1..).zip(opened.iter().flat_map(fusee_smv::Model::properties)) {
        let position = entries.partition_point(|entry| entry.bytes.end <= property.span.start as usize);
        let is_here = Path::new(sources.name(property.span.file)) == model
            && entries.get(position).is_some_and(|entry| entry.bytes.start <= property.span.start as usize);
        if is_here {
            asked[position].push((index, property.title()))
        } else {
            elsewhere.push(unlisted(index, property.title()))
        }
    }
    let each = |(query, asked): (Query, Vec<(usize, String)>)| {
        let one = |(index, title): &(usize, String)| Query {
            key: format!("{}{title}", query.key),
            index: Some(*index),
            instance: (asked.len() > 1).then(|| title.clone()),
            ..query.clone()
        };
        if asked.is_empty() { vec![Query { index: None, ..query }] } else { asked.iter().map(one).collect() }
    };
    listed.into_iter().zip(asked).flat_map(each).chain(elsewhere).collect()
}

/// Their texts leave out their annotations, so only their numbers tell them apart.
fn summarised(model: &Path, settings: &Settings, files: &dyn Files, cancel: &Cancel) -> Vec<Query> {
    let task = Task::Info { count_states: false, property_files: Vec::new() };
    let events = crate::collect(&Request { settings: settings.to_vec(), ..Request::new(model, task) }, files, cancel);
    let summaries =
        events.into_iter().filter_map(|event| if let Event::Summary(one) = event { Some(one) } else { None });
    let properties = summaries.flat_map(|summary| summary.properties);
    properties.map(|(index, text)| Query { key: format!("{index} {text}"), ..unlisted(index, text) }).collect()
}
