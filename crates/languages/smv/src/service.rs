//! What an editor needs to know of a model and the files that it includes.

use foldhash::{HashMap, HashSet};
use fusee_core::{Diagnostics, FileId, Files, Sources, Span};
use fusee_syntax::outline::{Outline, Piece, Pieces, Reach, Shape, Sort, SymbolId, Vocabulary, words};
use fusee_syntax::{Fragment, Kind, Token};

use crate::text::Text;
use crate::tree::{Constant, Form, Key, Module, Name, Names, Nature, Path, Statement, Tree, Type};
use crate::{Macros, lexer, parser, preprocess};

/// Those to offer. The parser says which others are reserved.
const KEYWORDS: &str = "MODULE VAR IVAR FROZENVAR DEFINE CONSTANTS ASSIGN INIT INVAR TRANS FAIRNESS JUSTICE COMPASSION \
    ISA CTLSPEC SPEC LTLSPEC PSLSPEC INVARSPEC COMPUTE NAME TRUE FALSE case esac init next process self of mod union in \
    xor xnor";
const TYPES: &str = "boolean word array signed unsigned";

pub fn outline(files: &dyn Files, sources: &mut Sources, file: FileId) -> Outline {
    let (reserved, keywords, types) = (words(KEYWORDS), Vec::new(), words(TYPES));
    let wanted = |_: &str, _: &str| &[][..];
    let mut outline = Outline::new(Vocabulary { reserved, keywords, types, ignores_case: false, wanted, read });
    let text = preprocess::run(files, sources, file, &mut Macros::default(), &mut []);
    let text = text.unwrap_or_else(|_| Text { file, content: sources.text(file).clone(), origins: Default::default() });
    let included: HashSet<_> = text.origins.iter().map(|origin| origin.span.file).chain([file]).collect();
    for file in included {
        read(&mut outline, sources.text(file), file);
    }
    let mut names = Names::default();
    let modules = parser::modules(&text, &mut names, &mut Diagnostics::default());
    let (declared, symbols, passed) = Default::default();
    Reader { outline: &mut outline, text: &text, names: &names, declared, symbols, passed }.modules(&modules);
    outline
}

fn read(outline: &mut Outline, text: &str, file: FileId) {
    let (fragment, mut pieces) = (Fragment::new(text, Span::new(file, 0..text.len())), Pieces::default());
    let as_number = |token: Token<'_>| if token.kind == Kind::Text { Kind::Integer } else { token.kind };
    pieces.read(&fragment, lexer::tokens(fragment.text(), file).map(|token| Token { kind: as_number(token), ..token }));
    let words: HashSet<_> =
        pieces.iter().filter(|piece| piece.shape == Shape::Word).map(|piece| &*piece.text).collect();
    outline.further_reserved.extend(words.into_iter().filter(|word| parser::is_reserved(word)).map(String::from));
    for window in pieces.windows(3).filter(|window| window[0].text == "#" && window[1].text == "define") {
        outline.declare(&window[2].text, window[2].span, (Sort::Constant, "macro"), Reach::From(0));
    }
    outline.add_file(file, pieces);
}

struct Reader<'a> {
    outline: &'a mut Outline,
    text: &'a Text,
    names: &'a Names,
    /// Each module with its parameters.
    declared: HashMap<Name, (SymbolId, Vec<SymbolId>)>,
    symbols: HashSet<Name>,
    /// The modules whose parameters have the members of the arguments of their first instance.
    passed: HashSet<Name>,
}

impl Reader<'_> {
    fn declare(&mut self, name: Name, span: Span, what: (Sort, &'static str), reach: Reach) -> SymbolId {
        let (name, span) = (self.names.text(name), self.text.original(span));
        self.outline.declare(name, span, what, reach)
    }

    /// The pieces from a place in a file on.
    fn after(&self, place: Span) -> &[Piece] {
        let pieces = self.outline.pieces(place.file);
        &pieces[pieces.partition_point(|piece| piece.span.start < place.start)..]
    }

    fn modules(&mut self, modules: &[Module]) {
        let mut ids = Vec::new();
        for module in modules {
            let id = self.declare(module.name, module.span, (Sort::Module, "module"), Reach::From(0));
            let declare = |&(name, span)| self.declare(name, span, (Sort::Parameter, "parameter"), Reach::Member(id));
            let parameters = module.parameters.iter().map(declare).collect();
            self.declared.entry(module.name).or_insert((id, parameters));
            let start = self.outline[id].span;
            let next = self.after(start).iter().find(|piece| piece.text == "MODULE");
            self.outline.open(Span { end: next.map_or(u32::MAX - 1, |next| next.span.start), ..start }, id);
            self.outline.top = self.outline.top.or((self.names.text(module.name) == "main").then_some(id));
            ids.push(id);
        }
        for (module, id) in modules.iter().zip(ids) {
            for statement in &module.statements {
                self.statement(statement, id);
            }
        }
    }

    fn statement(&mut self, statement: &Statement, module: SymbolId) -> Option<()> {
        match statement {
            Statement::Variable(path, nature, declared) => {
                let kind = match nature {
                    Nature::State => "variable",
                    Nature::Frozen => "frozen variable",
                    Nature::Input => "input variable",
                };
                self.member(path, (Sort::Variable, kind), module);
                let mut element = &**declared;
                while let Type::Array(_, _, inner) | Type::Memory(_, inner) = element {
                    element = inner;
                }
                let Type::Enumeration(constants) = element else { return None };
                for constant in constants {
                    if let Constant::Symbol(name) = constant {
                        self.symbol(*name, self.text.original(path.span));
                    }
                }
            }
            Statement::Symbols(names) => {
                for &name in names {
                    self.symbol(name, self.outline[module].span);
                }
            }
            Statement::Define(path, body) => {
                let id = self.member(path, (Sort::Constant, "define"), module)?;
                self.alias(id, body, module);
            }
            Statement::Isa(name, span) => self.give_module(module, *name, *span)?,
            Statement::Instance(made) => {
                let id = self.member(&made.path, (Sort::Instance, "instance"), module)?;
                let (name, span) = made.module;
                self.give_module(id, name, span)?;
                if self.passed.insert(name) {
                    for (parameter, argument) in self.declared[&name].1.clone().into_iter().zip(&made.arguments) {
                        self.alias(parameter, argument, module);
                    }
                }
            }
            _ => {}
        }
        Some(())
    }

    /// Gives nothing for what is declared inside another instance.
    fn member(&mut self, path: &Path, what: (Sort, &'static str), module: SymbolId) -> Option<SymbolId> {
        let mut keys = path.owners.iter().chain([&path.last]);
        let &Key::Name(name) = keys.next()? else { return None };
        let span = Span { end: path.span.start + self.names.text(name).len() as u32, ..path.span };
        keys.all(|key| matches!(key, Key::Index(_))).then(|| self.declare(name, span, what, Reach::Member(module)))
    }

    /// A symbol belongs to no module, and is declared where it is first listed. That is somewhere after `start`.
    fn symbol(&mut self, name: Name, start: Span) {
        let text = self.names.text(name);
        let listed = self.symbols.insert(name).then(|| self.after(start).iter().find(|piece| piece.text == text));
        if let Some(span) = listed.flatten().map(|piece| piece.span) {
            self.outline.declare(text, span, (Sort::Constant, "symbol"), Reach::From(0));
        }
    }

    fn give_module(&mut self, id: SymbolId, name: Name, span: Span) -> Option<()> {
        let span = self.text.original(span);
        self.outline.link(span, self.declared.get(&name)?.0);
        self.outline[id].likes.push((self.names.text(name).into(), span));
        Some(())
    }

    /// If an expression is the name of an instance, then `id` has its members.
    fn alias(&mut self, id: SymbolId, expression: &Tree, module: SymbolId) {
        let like = match &expression.form {
            Form::Name(name) | Form::Member(_, name) => {
                let (name, span) = (self.names.text(*name), expression.span);
                (name.into(), self.text.original(Span { start: span.end.saturating_sub(name.len() as u32), ..span }))
            }
            Form::SelfInstance => (self.outline[module].name.clone(), self.outline[module].span),
            _ => return,
        };
        self.outline[id].likes.push(like);
    }
}
