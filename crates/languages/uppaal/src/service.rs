//! What an editor needs to know of a model and its queries.

use std::path::Path;

use fusee_core::{FileId, Sources, Span};
use fusee_syntax::Fragment;
use fusee_syntax::outline::{Outline, Pieces, Reach, Shape, Sort, SymbolId, Vocabulary, words};

use crate::tree::{Automaton, Base, Declaration, Header, Item, Name, Parameter, Statement, TypeTerm, Variables};
use crate::{document, lexer, parser};

const TYPES: &str = "int bool clock chan void double string scalar";
const KEYWORDS: &str = "urgent broadcast meta hybrid priority default forall exists sum xor assert system import \
    before_update after_update dynamic spawn progress gantt";
const OF_TEMPLATES: &str = "process state branchpoint commit init trans select guard sync assign probability query";
const OF_QUERIES: &str = "A E U R X Pr sup inf bounds simulate min max";

/// `model` is the file of a model with its path, and `queries` a file of queries about it.
pub fn outline(sources: &Sources, model: Option<(FileId, &Path)>, queries: Option<FileId>) -> Outline {
    let is_drawn = model.is_some_and(|(_, path)| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("xml")));
    let mut keywords = [words(KEYWORDS), words(OF_QUERIES)].concat();
    keywords.extend(words(OF_TEMPLATES).into_iter().filter(|_| !is_drawn && queries.is_none()));
    let (reserved, types) = (parser::RESERVED.to_vec(), words(TYPES));
    let mut outline = Outline::new(Vocabulary { reserved, keywords, types, ignores_case: false, wanted, read });
    if let Some((file, path)) = model {
        let text = sources.text(file);
        let pieces = if is_drawn { document::pieces(text, file) } else { pieces(text, file) };
        if let Ok((document, _)) = document::parse(text, file, path) {
            let mut reader = Reader { outline: &mut outline, pieces: &pieces, is_drawn };
            document.items.iter().for_each(|item| reader.item(item));
        }
        add_file(&mut outline, file, pieces, false);
    }
    if let Some(file) = queries {
        add_file(&mut outline, file, pieces(sources.text(file), file), true);
    }
    outline
}

fn wanted(before: &str, after: &str) -> &'static [Sort] {
    if matches!(before, "->" | "-u->" | "init" | "commit" | "trans") || matches!(after, "->" | "-u->") {
        &[Sort::State]
    } else {
        &[]
    }
}

fn pieces(text: &str, file: FileId) -> Pieces {
    let (fragment, mut pieces) = (Fragment::new(text, Span::new(file, 0..text.len())), Pieces::default());
    pieces.read(&fragment, lexer::tokens(&fragment));
    pieces
}

fn read(outline: &mut Outline, text: &str, file: FileId) {
    add_file(outline, file, pieces(text, file), false);
}

/// Declares what quantifiers and loops bind. That is read off the tokens, since a term that is being typed has no tree.
fn add_file(outline: &mut Outline, file: FileId, pieces: Pieces, has_query_on_each_line: bool) {
    for window in pieces.windows(5) {
        let [keyword, open, name, colon, domain] = window else { continue };
        let ends: &[_] = match &*keyword.text {
            _ if open.text != "(" || colon.text != ":" || name.shape != Shape::Word => continue,
            "for" => &[";", "}"],
            "forall" | "exists" | "sum" => &[";", ",", "-->"],
            _ => continue,
        };
        let start = pieces.end_of(domain.span.start, &[]).saturating_add(1);
        let mut end = pieces.end_of(start, ends);
        if has_query_on_each_line {
            let next_line = pieces.after(start).iter().find(|piece| piece.breaks > 0);
            end = next_line.map_or(end, |next| end.min(next.span.start - 1));
        }
        let reach = Reach::Within(Span { file, start, end });
        outline.declare(&name.text, name.span, (Sort::Parameter, "bound variable"), reach);
    }
    outline.add_file(file, pieces);
}

struct Reader<'a> {
    outline: &'a mut Outline,
    pieces: &'a Pieces,
    is_drawn: bool,
}

impl Reader<'_> {
    /// From `start` to the end of the block around the name.
    fn reach(&self, name: &Name, start: u32) -> Reach {
        self.pieces.block_around(name.span).map_or(Reach::From(start), |block| Reach::Within(Span { start, ..block }))
    }

    fn declare(&mut self, name: &Name, what: (Sort, &'static str), reach: Reach) -> SymbolId {
        self.outline.declare(&name.text, name.span, what, reach)
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Declaration(declaration) => drop(self.declaration(declaration)),
            Item::Import(headers) => {
                for header in headers {
                    self.function(header, Reach::From(header.name.span.start));
                }
            }
            Item::Template(automaton) => self.template(automaton),
            Item::Instantiation(made) => {
                let end = self.pieces.end_of(made.name.span.end, &[";"]);
                let id = self.declare(&made.name, (Sort::Instance, "process"), Reach::From(end));
                self.outline[id].likes.push((made.template.text.clone(), made.template.span));
                self.parameters(&made.parameters, end);
            }
            _ => {}
        }
    }

    fn template(&mut self, automaton: &Automaton) {
        let Automaton { name, parameters, declarations, locations, branchpoints, edges, .. } = automaton;
        let id = self.declare(name, (Sort::Module, "template"), Reach::From(0));
        let body = if self.is_drawn { self.pieces.block_around(name.span) } else { self.body_after(name) };
        let body = body.unwrap_or(name.span);
        let mut members = Vec::new();
        let reach = if self.is_drawn { Reach::Linked } else { Reach::Within(body) };
        for name in locations.iter().filter_map(|location| location.name.as_ref()) {
            members.push(self.declare(name, (Sort::State, "location"), reach));
        }
        for name in branchpoints {
            self.declare(name, (Sort::State, "branchpoint"), reach);
        }
        members.extend(declarations.iter().flat_map(|declaration| self.declaration(declaration)));
        members.extend(self.parameters(parameters, body.end));
        self.outline[id].members = members;
        for binder in edges.iter().flat_map(|edge| &edge.labels.selects) {
            let reach = self.pieces.block_around(binder.name.span).map_or(Reach::Linked, Reach::Within);
            self.declare(&binder.name, (Sort::Parameter, "selected value"), reach);
        }
    }

    /// The block that follows a name and its parameters.
    fn body_after(&self, name: &Name) -> Option<Span> {
        let has_parameters = self.pieces.after(name.span.end).first().is_some_and(|next| next.text == "(");
        let end = if has_parameters { self.pieces.end_of(name.span.end, &[")"]) } else { name.span.end };
        self.pieces.block_after(Span { end, ..name.span })
    }

    fn parameters(&mut self, parameters: &[Parameter], end: u32) -> Vec<SymbolId> {
        let declare = |Parameter { front, name, .. }: &Parameter| {
            let id = self.declare(name, (Sort::Parameter, "parameter"), Reach::Within(Span { end, ..name.span }));
            self.give_type(id, front);
            // With its `&`.
            self.outline[id].front = Some(Span { end: name.span.start, ..front.span });
            id
        };
        parameters.iter().map(declare).collect()
    }

    fn function(&mut self, header: &Header, reach: Reach) -> SymbolId {
        let id = self.declare(&header.name, (Sort::Function, "function"), reach);
        self.give_type(id, &header.result);
        id
    }

    fn declaration(&mut self, declaration: &Declaration) -> Vec<SymbolId> {
        match declaration {
            Declaration::Types(types) => self.variables(types, (Sort::Type, "type"), None),
            Declaration::Variables(variables) => {
                let what = match variables.front.base {
                    Base::Clock => (Sort::Variable, "clock"),
                    Base::Channel => (Sort::Event, "channel"),
                    _ if variables.front.prefixes.constant => (Sort::Constant, "constant"),
                    _ => (Sort::Variable, "variable"),
                };
                self.variables(variables, what, None)
            }
            Declaration::Function(header, body) => {
                let name = &header.name;
                self.parameters(&header.parameters, self.body_after(name).unwrap_or(name.span).end);
                body.iter().for_each(|statement| self.statement(statement));
                vec![self.function(header, self.reach(name, name.span.start))]
            }
        }
    }

    fn variables(&mut self, all: &Variables, what: (Sort, &'static str), record: Option<SymbolId>) -> Vec<SymbolId> {
        let mut declared: Vec<SymbolId> = Vec::new();
        for name in all.declarators.iter().map(|declarator| &declarator.name) {
            // Its initialiser still sees what it will hide.
            let start = self.pieces.end_of(name.span.end, &[",", ";"]);
            let id = self.declare(name, what, record.map_or_else(|| self.reach(name, start), Reach::Member));
            match declared.first() {
                Some(&first) => {
                    let first = &self.outline[first];
                    let shared = (first.front, first.members.clone(), first.likes.clone());
                    let symbol = &mut self.outline[id];
                    (symbol.front, symbol.members, symbol.likes) = shared;
                }
                None => self.give_type(id, &all.front),
            }
            declared.push(id);
        }
        declared
    }

    fn give_type(&mut self, id: SymbolId, front: &TypeTerm) {
        self.outline[id].front = Some(front.span);
        match &front.base {
            Base::Named(name) => self.outline[id].likes.push((name.text.clone(), name.span)),
            Base::Record(fields) => {
                for field in fields {
                    self.variables(field, (Sort::Variable, "field"), Some(id));
                }
            }
            _ => {}
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Declaration(declaration) => drop(self.declaration(declaration)),
            Statement::Block(inner) => inner.iter().for_each(|statement| self.statement(statement)),
            Statement::If(_, branches) => branches.iter().for_each(|statement| self.statement(statement)),
            Statement::Loop { body, .. } | Statement::Each(_, body) => self.statement(body),
            Statement::Term(_) | Statement::Return(..) | Statement::Assert(_) => {}
        }
    }
}
