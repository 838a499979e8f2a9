//! What an editor needs to know of some files: their tokens, what they declare, and where each name can be seen.
//!
//! A language fills an [`Outline`] from its lexer and from what its parser could make of a text with errors. What a
//! name stands for is worked out here, and only when it is asked.

mod describing;
mod lookup;
mod pieces;

use std::cell::RefCell;

use foldhash::HashMap;
use fusee_core::{FileId, Span};

pub use pieces::{Piece, Pieces, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Variable,
    Constant,
    Parameter,
    Type,
    Function,
    /// A template, a module, a component or an interface.
    Module,
    Instance,
    /// A location, a state or a region.
    State,
    Port,
    Event,
    File,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId(usize);

#[derive(Clone, Copy)]
pub enum Reach {
    /// All other files, and its own from this offset on.
    From(u32),
    /// Of two that can be seen in one place, the one whose span starts later hides the other.
    Within(Span),
    /// Only as a member of this.
    Member(SymbolId),
    /// Only through [`Outline::link`].
    Linked,
}

pub struct Symbol {
    pub name: String,
    pub span: Span,
    pub sort: Sort,
    /// What the language calls such a thing.
    pub kind: &'static str,
    /// A part of its declaration that stands before the name.
    pub front: Option<Span>,
    /// It takes the place of a comment.
    pub remark: Option<String>,
    pub members: Vec<SymbolId>,
    /// Names whose members it has too, each with the place where it is written.
    pub likes: Vec<(String, Span)>,
    reach: Reach,
}

pub struct Vocabulary {
    /// Keywords that are never names.
    pub reserved: Vec<&'static str>,
    /// These and the types are names where such a name is declared.
    pub keywords: Vec<&'static str>,
    pub types: Vec<&'static str>,
    pub ignores_case: bool,
    /// The sorts that the grammar wants between two tokens, if it tells them from others of the same name.
    pub wanted: fn(&str, &str) -> &'static [Sort],
    /// Adds a text that stands alone, such as a property.
    pub read: fn(&mut Outline, &str, FileId),
}

pub struct Outline {
    pub vocabulary: Vocabulary,
    /// Words of these files that are reserved, but not worth offering.
    pub further_reserved: Vec<String>,
    /// Whose members a property can name.
    pub top: Option<SymbolId>,
    pieces: HashMap<FileId, Pieces>,
    symbols: Vec<Symbol>,
    named: HashMap<String, Vec<SymbolId>>,
    opened: Vec<(Span, SymbolId)>,
    links: HashMap<Span, SymbolId>,
    imports: Vec<[FileId; 2]>,
    /// A text that stands alone, and the place whose names it sees.
    guest: Option<(FileId, Span)>,
    /// The places whose meaning is being worked out. Declarations may form cycles.
    under_way: RefCell<Vec<Span>>,
}

impl Outline {
    pub fn new(vocabulary: Vocabulary) -> Self {
        let (further_reserved, pieces, symbols, named, opened, links, imports, under_way) = Default::default();
        Self {
            vocabulary,
            further_reserved,
            top: None,
            pieces,
            symbols,
            named,
            opened,
            links,
            imports,
            guest: None,
            under_way,
        }
    }

    pub fn add_file(&mut self, file: FileId, pieces: Pieces) {
        self.pieces.insert(file, pieces);
    }

    pub fn pieces(&self, file: FileId) -> &[Piece] {
        self.pieces.get(&file).map_or(&[], |pieces| pieces)
    }

    /// Adds a text that sees the names of a place, or else those that a property of `file` sees.
    pub fn add_guest(&mut self, text: &str, guest: FileId, file: FileId, place: Option<usize>) {
        (self.vocabulary.read)(self, text, guest);
        let place = place.map_or(u32::MAX, |place| place as u32);
        self.guest = Some((guest, Span { file, start: place, end: place }));
        if let Some(top) = self.top.filter(|_| place == u32::MAX) {
            self.open(Span::new(guest, 0..text.len()), top);
        }
    }

    pub fn declare(&mut self, name: &str, span: Span, (sort, kind): (Sort, &'static str), reach: Reach) -> SymbolId {
        let (id, (members, likes)) = (SymbolId(self.symbols.len()), Default::default());
        let name = name.to_owned();
        self.named.entry(name.clone()).or_default().push(id);
        self.symbols.push(Symbol { name, span, sort, kind, front: None, remark: None, members, likes, reach });
        self.links.entry(span).or_insert(id);
        if let Reach::Member(owner) = reach {
            self[owner].members.push(id);
        }
        id
    }

    pub fn is_linked(&self, span: Span) -> bool {
        self.links.contains_key(&span)
    }

    /// Notes what the token at `span` stands for.
    pub fn link(&mut self, span: Span, symbol: SymbolId) {
        self.links.insert(span, symbol);
    }

    /// Notes that the token at `span` names a file.
    pub fn import(&mut self, span: Span, name: &str, file: FileId) {
        let symbol = self.declare(name, Span::new(file, 0..0), (Sort::File, "file"), Reach::Linked);
        self.link(span, symbol);
        self.imports.push([span.file, file]);
    }

    /// The members of `owner` can be named in `region` without it.
    pub fn open(&mut self, region: Span, owner: SymbolId) {
        self.opened.push((region, owner));
    }
}

impl std::ops::Index<SymbolId> for Outline {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0]
    }
}

impl std::ops::IndexMut<SymbolId> for Outline {
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.symbols[id.0]
    }
}

/// The words of a table that is written as one text.
pub fn words(table: &'static str) -> Vec<&'static str> {
    table.split_whitespace().collect()
}
