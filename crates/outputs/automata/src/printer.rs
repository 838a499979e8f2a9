//! The global declarations, each of which is written when it is first needed.

use std::mem::{replace, take};

use foldhash::HashMap;
use fusee_core::Span;
use fusee_machine::circuit::Environment;
use fusee_machine::model::{ComponentId, ConstantId, EnumId, Expression, Refusal, RegionId};
use fusee_machine::procedural::{Class, Design, Expr, FieldId, MethodId, Ty};
use fusee_machine::{Layout, Machine};

use crate::functions::Function;
use crate::names::{Names, Scope};
use crate::state::Instance;

pub const TOP: usize = 0;

pub type Lines = Vec<String>;

/// Something that is declared once.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Item {
    Type(Ty),
    Default(Ty),
    Literal(EnumId, usize),
    State(ComponentId, RegionId, usize),
    Constant(ConstantId),
    Parameter(usize, FieldId),
    DropOldest(usize, usize),
    Support(&'static str),
}

pub struct Printer<'a> {
    pub design: &'a Design<'a>,
    pub environment: &'a Environment<'a>,
    pub machine: &'a Machine<'a>,
    pub top_arguments: Vec<Expr>,
    /// Whether clocks measure time, rather than counters.
    pub has_clocks: bool,
    pub names: Names,
    /// In the order of [`Machine::instances`].
    pub instances: Vec<Instance>,
    /// The names of the fields of records.
    pub members: HashMap<Ty, Vec<String>>,
    /// A function is missing while it is being written.
    pub functions: HashMap<(Option<usize>, MethodId), Option<Function>>,
    /// The most alternatives of any choice.
    pub most_ways: u64,
    pub frame: Frame,
    pub refusal: Option<Refusal>,
    items: HashMap<Item, String>,
    text: String,
}

/// The function that is being written.
#[derive(Default)]
pub struct Frame {
    pub instance: usize,
    pub scope: Scope,
    pub locals: HashMap<usize, String>,
    /// UPPAAL wants them before the first statement.
    pub declarations: Lines,
    pub lines: Lines,
    /// The statement that leaves it early.
    pub exit: &'static str,
    /// The reference through which it returns a record or an array.
    pub result: Option<String>,
    pub can_halt: bool,
}

impl<'a> Printer<'a> {
    pub fn new(design: &'a Design, environment: &'a Environment, arguments: &[Expression], has_clocks: bool) -> Self {
        let mut printer = Self {
            design,
            environment,
            machine: environment.machine,
            top_arguments: arguments.iter().map(|argument| design.condition(argument)).collect(),
            has_clocks,
            names: Names::default(),
            instances: Vec::new(),
            members: HashMap::default(),
            functions: HashMap::default(),
            most_ways: 0,
            frame: Frame::default(),
            refusal: None,
            items: HashMap::default(),
            text: String::new(),
        };
        printer.declare(format!("// {}, {}.", printer.machine.top().name.text, environment.describe()));
        printer.declare("typedef int[-2147483647 - 1, 2147483647] integer;");
        printer
    }

    pub fn finish(self) -> Result<String, Refusal> {
        self.refusal.map_or(Ok(self.text), Err)
    }

    pub fn layout(&self, instance: usize) -> &'a Layout {
        &self.machine.instances[instance]
    }

    pub fn class(&self, instance: usize) -> &'a Class {
        &self.design.classes[&self.layout(instance).component]
    }

    pub fn descendant(&self, instance: usize, path: &[usize]) -> usize {
        path.iter().fold(instance, |parent, &child| self.layout(parent).children[child])
    }

    pub fn position(&self, parent: usize, child: usize) -> usize {
        self.layout(parent).children.iter().position(|&other| other == child).expect("a parent knows its children")
    }

    /// Longer declarations get blank lines around them.
    pub fn declare(&mut self, declaration: impl AsRef<str>) {
        let is_long = declaration.as_ref().contains('\n');
        if is_long && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
        self.text.extend([declaration.as_ref(), if is_long { "\n\n" } else { "\n" }]);
    }

    /// The name of an item. `write` declares it and gives that name.
    pub fn once(&mut self, item: Item, write: impl FnOnce(&mut Self) -> String) -> String {
        if let Some(name) = self.items.get(&item) {
            return name.clone();
        }
        let name = write(self);
        self.items.insert(item, name.clone());
        name
    }

    /// Writes code that is no part of the present function.
    pub fn in_frame<T>(&mut self, instance: usize, write: impl FnOnce(&mut Self) -> T) -> (Frame, T) {
        let outer = replace(&mut self.frame, Frame { instance, exit: "return;", ..Frame::default() });
        let result = write(self);
        (replace(&mut self.frame, outer), result)
    }

    pub fn emit(&mut self, line: impl Into<String>) {
        self.frame.lines.push(line.into());
    }

    /// Gives the statements that `write` emits, instead of emitting them.
    pub fn captured<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Lines, T) {
        let outer = take(&mut self.frame.lines);
        let result = write(self);
        (replace(&mut self.frame.lines, outer), result)
    }

    pub fn emit_block(&mut self, head: &str, body: Lines) {
        self.frame.lines.extend(braced(head, body));
    }

    /// Declares a variable of the present function.
    pub fn temporary(&mut self, words: &str, ty: &str) -> String {
        let name = self.names.inner(words, &mut self.frame.scope);
        self.frame.declarations.push(format!("{ty} {name};"));
        name
    }

    /// Gives a stand-in, so that the printing can come to its end.
    pub fn refuse(&mut self, reason: impl Into<String>, span: Span) -> String {
        self.refusal.get_or_insert(Refusal { reason: reason.into(), span });
        "0".into()
    }
}

pub fn indented(lines: Lines) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("    {line}"))
}

pub fn braced(head: &str, body: Lines) -> Lines {
    [format!("{head} {{")].into_iter().chain(indented(body)).chain(["}".into()]).collect()
}
