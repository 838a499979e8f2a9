//! Modules, their sections and their declarations.

use std::sync::Arc;

use fusee_core::{Diagnostic, Diagnostics};
use fusee_syntax::{Grammar, Kind, Parsed, Token};

use super::expression::ARITHMETIC;
use super::{Parser, nesting, properties, starts_section};
use crate::lexer;
use crate::text::Text;
use crate::tree::{
    Assigned, Constant, Constraint, Instantiation, Key, Module, Name, Names, Nature, Path, Statement, Tree, Type,
};

/// Tokens are large, so only about this many are held at a time.
const BATCH: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    /// A keyword must come next.
    Closed,
    /// After an error, everything up to the next keyword is passed over.
    Skipped,
    Variables(Nature),
    Defines,
    Assignments,
}

pub fn modules(text: &Text, names: &mut Names, diagnostics: &mut Diagnostics) -> Vec<Module> {
    let mut tokens = lexer::tokens(&text.content, text.file).peekable();
    let mut modules = Vec::new();
    let mut section = Section::Closed;
    while tokens.peek().is_some() {
        let mut parser = Parser::new(batch(&mut tokens), text.whole(), names);
        parser.statements(&mut modules, &mut section);
        let errors = parser.cursor.into_diagnostics();
        let gave_up = errors.iter().any(|error| error.code == "limit");
        diagnostics.extend(errors);
        if gave_up {
            break;
        }
    }
    modules
}

/// Some whole statements.
fn batch<'a>(tokens: &mut impl Iterator<Item = Token<'a>>) -> Vec<Token<'a>> {
    let (mut batch, mut open) = (Vec::new(), 0);
    for token in tokens {
        open += nesting(&token);
        batch.push(token);
        if batch.len() >= BATCH && open == 0 && token.text == ";" {
            break;
        }
    }
    batch
}

impl Parser<'_> {
    fn at_boundary(&self) -> bool {
        self.cursor.at_end() || starts_section(self.cursor.peek().text)
    }

    fn statements(&mut self, modules: &mut Vec<Module>, section: &mut Section) {
        while !self.cursor.at_end() {
            let start = self.cursor.position();
            let outcome = if self.cursor.eat("MODULE") {
                *section = Section::Closed;
                self.module_header(modules)
            } else if *section == Section::Skipped && (modules.is_empty() || !self.at_boundary()) {
                self.cursor.advance();
                Ok(())
            } else if let Some(module) = modules.last_mut() {
                self.statement(section).map(|statement| module.statements.extend(statement))
            } else {
                self.cursor.expected("`MODULE main`")
            };
            if outcome.is_err() {
                self.recover(start, section);
            }
        }
    }

    fn recover(&mut self, start: usize, section: &mut Section) {
        if *section == Section::Closed {
            *section = Section::Skipped;
            return;
        }
        let blocks = |token: &Token| isize::from(token.text == "case") - isize::from(token.text == "esac");
        let mut open: isize = self.cursor.since(start).iter().map(blocks).sum();
        while !self.at_boundary() {
            let token = self.cursor.advance();
            open += blocks(&token);
            if open <= 0 && token.text == ";" {
                break;
            }
        }
    }

    fn module_header(&mut self, modules: &mut Vec<Module>) -> Parsed<()> {
        let (name, span) = self.name()?;
        let parameters = self.optional_list(Self::name)?;
        modules.push(Module { name, span, parameters, statements: Vec::new() });
        Ok(())
    }

    fn statement(&mut self, section: &mut Section) -> Parsed<Option<Statement>> {
        if self.at_boundary() {
            return self.open_section(section);
        }
        let statement = match *section {
            Section::Variables(nature) => self.variable(nature)?,
            Section::Defines => {
                let path = self.nested(Self::path)?;
                self.cursor.expect(":=")?;
                Statement::Define(path, self.definition()?)
            }
            Section::Assignments => self.assignment()?,
            Section::Closed | Section::Skipped => return self.cursor.expected("a section such as `VAR` or `ASSIGN`"),
        };
        if !self.cursor.at(";") && !self.with_repair(self.cursor.unexpected("")).hints.is_empty() {
            return self.stray();
        }
        self.cursor.expect(";")?;
        Ok(Some(statement))
    }

    /// Gives the statement of a section that holds just one.
    fn open_section(&mut self, section: &mut Section) -> Parsed<Option<Statement>> {
        let keyword = self.cursor.advance();
        *section = match keyword.text {
            "VAR" => Section::Variables(Nature::State),
            "IVAR" => Section::Variables(Nature::Input),
            "FROZENVAR" => Section::Variables(Nature::Frozen),
            "DEFINE" | "MDEFINE" => Section::Defines,
            "ASSIGN" => Section::Assignments,
            _ => Section::Closed,
        };
        let statement = match keyword.text {
            _ if *section != Section::Closed => return Ok(None),
            "FUN" => {
                let error = Diagnostic::error("unsupported", "uninterpreted functions (`FUN`) are not supported");
                return Err(self.cursor.fail(error.at(keyword.span)));
            }
            "ISA" => self.name().map(|(name, span)| Statement::Isa(name, span))?,
            "CONSTANTS" if self.cursor.at(";") => Statement::Symbols(Vec::new()),
            "CONSTANTS" => Statement::Symbols(self.list(Self::symbol)?),
            "INIT" => Statement::Constraint(Constraint::Init, self.expression()?),
            "INVAR" => Statement::Constraint(Constraint::Invar, self.expression()?),
            "TRANS" => Statement::Constraint(Constraint::Trans, self.expression()?),
            "FAIRNESS" | "JUSTICE" => Statement::Constraint(Constraint::Justice, self.expression()?),
            "COMPASSION" => Statement::Compassion(self.between("(", ")", Self::pair)?),
            word => Statement::Specification(Box::new(self.specification(properties::kind_of(word))?)),
        };
        if self.cursor.eat(";") || self.at_boundary() { Ok(Some(statement)) } else { self.stray() }
    }

    fn path(&mut self) -> Parsed<Path> {
        let (first, start) = self.name()?;
        let (mut owners, mut last) = (Vec::new(), Key::Name(first));
        loop {
            let key = if self.cursor.eat(".") {
                Key::Name(self.member_name()?)
            } else if self.cursor.at("[") {
                Key::Index(self.between("[", "]", Self::integer)?)
            } else {
                return Ok(Path { owners: owners.into(), last, span: self.cursor.span_from(start) });
            };
            owners.push(std::mem::replace(&mut last, key));
            self.cursor.deepen()?;
        }
    }

    fn assignment(&mut self) -> Parsed<Statement> {
        let (assigned, target) = if matches!(self.cursor.peek().text, "init" | "next") {
            let assigned = if self.cursor.advance().text == "init" { Assigned::Initially } else { Assigned::Next };
            (assigned, self.between("(", ")", |this| this.nested(Self::selected))?)
        } else {
            (Assigned::Always, self.nested(Self::selected)?)
        };
        self.cursor.expect(":=")?;
        Ok(Statement::Assign(assigned, target, self.definition()?))
    }

    fn variable(&mut self, nature: Nature) -> Parsed<Statement> {
        let path = self.nested(Self::path)?;
        self.cursor.expect(":")?;
        let is_process = self.cursor.eat("process");
        if !is_process && !self.at_module() {
            return Ok(Statement::Variable(path, nature, Arc::new(self.data_type()?)));
        }
        if nature != Nature::State {
            return self.cursor.expected("a type, because modules are instantiated only under `VAR`");
        }
        let module = self.name()?;
        let arguments = self.optional_list(Self::expression)?;
        Ok(Statement::Instance(Box::new(Instantiation { path, module, arguments, is_process })))
    }

    fn at_module(&self) -> bool {
        let next = self.cursor.ahead(1);
        let ends_name = matches!(next.text, ";" | "(" | "") || next.kind == Kind::Word && next.text != "mod";
        self.at_name() && ends_name
    }

    fn data_type(&mut self) -> Parsed<Type> {
        let word = self.cursor.peek().text;
        let signed = self.cursor.eat_all(&["signed", "word"]);
        if signed || self.cursor.eat_all(&["unsigned", "word"]) || self.cursor.eat("word") {
            return Ok(Type::Word { width: self.between("[", "]", Self::expression)?, signed });
        }
        match word {
            "{" => self.enumeration(),
            _ if self.cursor.eat("boolean") => Ok(Type::Boolean),
            _ if self.cursor.eat_all(&["array", "word"]) => {
                Ok(Type::Memory(self.between("[", "]", Self::expression)?, self.element_type()?))
            }
            _ if self.cursor.at_all(&["array", "of"]) => self.refuse("arrays without bounds are not supported"),
            _ if self.cursor.eat("array") => {
                let (first, last) = self.bounds()?;
                Ok(Type::Array(first, last, self.element_type()?))
            }
            _ => self.bounds().map(|(low, high)| Type::Range(low, high)),
        }
    }

    fn element_type(&mut self) -> Parsed<Box<Type>> {
        self.cursor.expect("of")?;
        if self.at_module() {
            return self.refuse("the elements of an array cannot be modules or have an unbounded type");
        }
        self.nested(Self::data_type).map(Box::new)
    }

    fn bounds(&mut self) -> Parsed<(Tree, Tree)> {
        let low = self.tree(ARITHMETIC)?.tree;
        self.cursor.expect("..")?;
        Ok((low, self.tree(ARITHMETIC)?.tree))
    }

    fn enumeration(&mut self) -> Parsed<Type> {
        let truths = [["{", "TRUE", ",", "FALSE", "}"], ["{", "FALSE", ",", "TRUE", "}"]];
        if truths.iter().any(|texts| self.cursor.eat_all(texts)) {
            return Ok(Type::Boolean);
        }
        let constant = |this: &mut Self| match this.cursor.peek().text {
            "TRUE" | "FALSE" => this.refuse("`TRUE` and `FALSE` can be enumerated only together, with nothing else"),
            _ if this.at_integer() => this.integer().map(Constant::Integer),
            _ => this.symbol().map(Constant::Symbol),
        };
        self.between("{", "}", |this| this.list(constant)).map(Type::Enumeration)
    }

    /// A symbol may have dots in its name.
    fn symbol(&mut self) -> Parsed<Name> {
        let start = self.cursor.position();
        self.name()?;
        while self.cursor.eat(".") {
            self.name()?;
        }
        let text: String = self.cursor.since(start).iter().map(|token| token.text).collect();
        Ok(self.names.intern(&text))
    }
}
