//! What an editor needs to know of a file in any of Gamma's languages, and of what it imports.

mod declarations;

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use fusee_core::{Diagnostics, FileId, Files, Sources, Span};
use fusee_machine::model::Name;
use fusee_syntax::outline::{Outline, Piece, Pieces, Shape, Sort, Vocabulary, words};
use fusee_syntax::{Fragment, Kind, Token};

use self::declarations::Reader;
use crate::charts::{Loader, is_chart};
use crate::search::Search;
use crate::{lexer, parser};

const MOST_FILES: usize = 1000;

const TYPES: &str = "boolean integer decimal rational void";
const EVERYWHERE: &str = "import component true false and or not xor imply mod div state raise var ms us ns s";
const OF_PACKAGES: &str = "package extends in out inout internal persistent transient event priority port provides \
    requires of bind channel initial execute clock rate when queue capacity discard run reset timeout invariant region \
    shallow deep history choice merge fork join entry exit transition from to any cycle set if then else elseif switch \
    case default break branch for havoc return assert enum record array range in-state time-elapsed";
const OF_PROPERTIES: &str = "A E G F X U R W B AG AF AX EG EF EX variable event parameter must might always \
    eventually leads to";
const OF_TRACES: &str = "trace of step cycle act assert reset elapse schedule assign";
const OF_GENERATORS: &str = "include exclude external trace";

pub fn outline(files: &dyn Files, sources: &mut Sources, path: &Path, file: FileId) -> Outline {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let own = match &*ending {
        "gpd" => words(OF_PROPERTIES),
        "get" => words(OF_TRACES),
        "ggen" => [words(OF_GENERATORS), parser::generator_words()].concat(),
        _ => [words(OF_PACKAGES), parser::DECLARATION_KEYWORDS.to_vec()].concat(),
    };
    let (reserved, keywords, types) = (Vec::new(), [words(EVERYWHERE), own].concat(), words(TYPES));
    let read = |outline: &mut Outline, text: &str, file| {
        outline.vocabulary.keywords.extend(words(OF_PROPERTIES));
        outline.add_file(file, pieces(text, file, false));
    };
    let outline = Outline::new(Vocabulary { reserved, keywords, types, ignores_case: false, wanted, read });
    let (search, diagnostics) = (Search::new(files), &mut Diagnostics::default());
    let path = search.absolute(path);
    let loader = Loader { search, sources, diagnostics };
    let mut project =
        Project { outline, loader, known: [(path.clone(), file)].into_iter().collect(), waiting: Vec::new() };
    match &*ending {
        "gpd" | "get" | "ggen" => project.companion(&path, file, &ending),
        _ => project.waiting.push((path, file)),
    }
    project.finish(file)
}

fn wanted(before: &str, after: &str) -> &'static [Sort] {
    match (before, after) {
        ("from" | "to" | "in-state", _) => &[Sort::State],
        (":" | "provides" | "requires" | "extends" | "of" | "component", _) | (_, "::") => &[Sort::Type, Sort::Module],
        ("bind" | "raise" | "when", _) => &[Sort::Port],
        ("execute" | "state" | "variable", _) | ("->" | "[" | ",", ".") => &[Sort::Instance],
        _ => &[],
    }
}

/// The keys of a generator have hyphens, which the lexer takes for signs.
fn pieces(text: &str, file: FileId, joins_hyphens: bool) -> Pieces {
    let (fragment, mut pieces) = (Fragment::new(text, Span::new(file, 0..text.len())), Pieces::default());
    let mut tokens: Vec<Token> = Vec::new();
    for token in lexer::tokens(fragment.text(), file) {
        let goes_on = |last: &&mut Token| {
            joins_hyphens && !token.spaced && last.kind == Kind::Word && (token.text == "-" || last.text.ends_with('-'))
        };
        match tokens.last_mut().filter(goes_on) {
            Some(last) => {
                last.span = last.span.to(token.span);
                last.text = &fragment.text()[last.span.bytes()];
            }
            None => tokens.push(token),
        }
    }
    pieces.read(&fragment, tokens);
    pieces
}

fn name(piece: &Piece) -> Name {
    Name { text: piece.text.trim_matches(['"', '\'', '^']).trim().into(), span: piece.span }
}

/// What follows each of these keywords.
fn following<'a>(pieces: &'a Pieces, keywords: &'a [&str]) -> impl Iterator<Item = &'a Piece> {
    pieces.windows(2).filter(|pair| keywords.contains(&&*pair[0].text)).map(|pair| &pair[1])
}

struct Project<'a> {
    outline: Outline,
    loader: Loader<'a>,
    known: HashMap<PathBuf, FileId>,
    /// Packages that are still to be read.
    waiting: Vec<(PathBuf, FileId)>,
}

impl Project<'_> {
    fn import(&mut self, span: Span, path: PathBuf) -> Option<()> {
        let Loader { search, sources, .. } = &mut self.loader;
        if !self.known.contains_key(&path) && self.known.len() < MOST_FILES {
            let file = sources.load(search.files, &path).ok()?;
            self.known.insert(path.clone(), file);
            self.waiting.push((path.clone(), file));
        }
        self.outline.import(span, &search.shown(&path).display().to_string(), *self.known.get(&path)?);
        Some(())
    }

    fn import_package(&mut self, from: &Path, import: &Name) -> Option<()> {
        let found = self.loader.search.package(from, import, self.loader.diagnostics).ok()?;
        self.import(import.span, found)
    }

    /// Properties, a trace or a generator. Their heads are read off the tokens, since one error spoils their trees.
    fn companion(&mut self, path: &Path, file: FileId, ending: &str) {
        let pieces = pieces(self.loader.sources.text(file), file, ending == "ggen");
        let is_path = |piece: &&Piece| piece.shape == Shape::Text || !words(OF_GENERATORS).contains(&&*piece.text);
        let imports: Vec<_> = following(&pieces, &["import"]).filter(is_path).map(name).collect();
        let subject = following(&pieces, &["component", "of"]).next().filter(|piece| piece.shape == Shape::Word);
        match subject.map(name) {
            Some(component) if ending == "get" => {
                let found = self.loader.search.model(path, imports.first(), &component, self.loader.diagnostics);
                let span = imports.first().map_or(Span::new(file, 0..0), |import| import.span);
                found.ok().and_then(|found| self.import(span, found));
            }
            _ if imports.is_empty() => {
                self.import(Span::new(file, 0..0), path.with_extension("gcd"));
            }
            _ => {
                for import in &imports {
                    self.import_package(path, import);
                }
            }
        }
        Reader { outline: &mut self.outline, pieces: &pieces }.locals();
        self.outline.add_file(file, pieces);
    }

    fn package(&mut self, path: &Path, file: FileId) {
        let text = self.loader.sources.text(file).clone();
        let (package, importer, pieces) = if is_chart(path) {
            let loaded = self.loader.load(path, path).unwrap_or_default();
            (loaded.package, loaded.importer, Pieces::default())
        } else {
            (parser::what_parses(&text, file), path.into(), pieces(&text, file, false))
        };
        Reader { outline: &mut self.outline, pieces: &pieces }.package(&package);
        self.outline.add_file(file, pieces);
        for import in &package.imports {
            self.import_package(&importer, import);
        }
    }

    /// The names in a companion are those of the component that it is about.
    fn finish(mut self, file: FileId) -> Outline {
        let is_companion = self.waiting.first().is_none_or(|(_, first)| *first != file);
        while !self.waiting.is_empty() {
            let (path, file) = self.waiting.remove(0);
            self.package(&path, file);
        }
        let mut outline = self.outline;
        if is_companion {
            let is_before_subject = |piece: &Piece| matches!(&*piece.text, "component" | "of");
            let subject = outline.pieces(file).iter().position(is_before_subject).map(|position| position + 1);
            let subject = subject.filter(|&position| position < outline.pieces(file).len());
            outline.top = subject.and_then(|position| outline.meaning(file, position)).or(outline.top);
            if let Some(top) = outline.top {
                outline.open(Span { file, start: 0, end: u32::MAX }, top);
            }
        }
        outline
    }
}
