//! From modules to a circuit.
//!
//! The hierarchy is instantiated first, so that every name is known. After that everything is worked out on demand
//! and remembered: types, definitions, and the present and next values of variables.

mod assignments;
mod constraints;
mod domain;
mod evaluate;
mod faults;
mod formula;
mod functions;
mod hierarchy;
mod integer;
mod memo;
mod operators;
mod order;
mod properties;
mod resolve;
mod sequence;
mod sets;
mod types;
mod value;
mod variables;

use std::sync::Arc;

use foldhash::HashMap;
use fusee_circuit::{Aig, Design, Lit, Role};
use fusee_core::{Diagnostic, Diagnostics, Span};

use crate::text::Texts;
use crate::tree::{Key, Module, Name, Names, Tree};
use crate::{Counts, Property};
use faults::{Fault, Faults};
use memo::{Memo, Reads};
use sets::Set;
use types::Declaration;
use value::Value;
use variables::Variable;

type ScopeId = usize;
type VariableId = usize;
type DefineId = usize;

const MAIN: ScopeId = 0;

/// More would not be read, and suggestions for each take time.
const MOST_ERRORS: usize = 100;

/// A module instance, an array, or the front part of a name with dots.
#[derive(Default)]
struct Scope {
    /// Its full name, which is empty for `main`.
    path: String,
    /// The first and the last index, if it has elements.
    bounds: Option<(i64, i64)>,
    /// The process that its assignments belong to. That of `main` is 0.
    process: usize,
}

/// What a name stands for.
#[derive(Clone, Copy)]
enum Entity {
    /// A variable or an array whose type may still have to be worked out.
    Declared(usize),
    Variable(VariableId),
    Define(DefineId),
    Scope(ScopeId),
    /// The `running` of a process.
    Running(usize),
}

#[derive(Clone)]
enum Place {
    Entity(Entity),
    Value(Value),
}

struct Define {
    owner: ScopeId,
    key: Key,
    body: Tree,
    /// Where the names in the body are looked up.
    scope: ScopeId,
    /// A parameter can be assigned through, and is neither checked if it is unused nor shown.
    is_parameter: bool,
}

/// Which values the variables have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Time {
    /// Placeholders, for finding constants, types and the targets of assignments.
    Static,
    /// The present ones, but each variable waits for its initial assignment, so that circles come to light.
    Start,
    Now,
    Next,
}

#[derive(Clone, Copy)]
struct At {
    scope: ScopeId,
    time: Time,
}

impl At {
    fn now(scope: ScopeId) -> Self {
        Self { scope, time: Time::Now }
    }

    fn statically(scope: ScopeId) -> Self {
        Self { scope, time: Time::Static }
    }
}

#[derive(Clone)]
enum Stop {
    Error(Arc<Diagnostic>),
    /// The equation that is being tried as a next-state function is none.
    NoFunction,
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Error(Arc::new(error))
    }
}

type Outcome<T> = Result<T, Stop>;

fn error(code: &'static str, message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error(code, message).at(span)
}

#[derive(Default)]
pub struct Lowering {
    pub design: Design,
    pub names: Names,
    pub texts: Texts,
    pub diagnostics: Diagnostics,
    pub counts: Counts,

    scopes: Vec<Scope>,
    members: HashMap<(ScopeId, Key), Entity>,
    /// A variable `v` may have namesakes such as `v[3]` and `v.w`, which are the members of this scope.
    namesakes: HashMap<VariableId, ScopeId>,
    symbols: HashMap<Name, Value>,
    has_dotted_symbols: bool,
    declarations: Vec<Declaration>,
    variables: Vec<Variable>,
    variable_bits: usize,
    defines: Vec<Define>,
    /// The input that picks the running process, if there are processes.
    selector: Option<VariableId>,

    sets: Vec<Set>,
    faults: Faults,
    /// Those of the defines that are listed as signals, by name.
    signal_faults: HashMap<String, Fault>,
    memo: Memo,
    /// What the expression at hand has read so far.
    reads: Reads,
    /// The replicators of PSL that enclose it.
    bindings: Vec<(Name, Value)>,
    formula_parts: usize,
    /// A limit has been reached, so nothing more is tried.
    exhausted: bool,
}

impl Lowering {
    /// Builds the design, and gives the properties of the file. `start` is where the file starts.
    pub fn model(&mut self, modules: &[Module], start: Span) -> Vec<Property> {
        let flat = self.flatten(modules, start);
        self.expand_declarations();
        if self.diagnostics.errors() > 0 {
            return Vec::new();
        }
        self.record_assignments(&flat.behaviour);
        let transitions = self.record_equations(&flat.behaviour);
        let order = self.lay_out_variables();
        self.list_variables(&order);
        self.list_defines();
        self.add_latches(&order);
        self.add_constraints(&flat.behaviour, &transitions);
        let properties = self.file_properties(flat.specifications);
        self.settle_hazards();
        properties
    }

    fn aig(&mut self) -> &mut Aig {
        &mut self.design.system.aig
    }

    /// Does one piece of work, and reports its error so that the next can go on.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Option<T> {
        if self.exhausted {
            return None;
        }
        let outcome = work(self);
        if let Err(Stop::Error(error)) = &outcome {
            self.diagnostics.push(Diagnostic::clone(error));
            self.exhausted |= error.code == "limit" || self.diagnostics.errors() >= MOST_ERRORS;
        }
        outcome.ok()
    }

    fn full_name(&self, owner: ScopeId, key: Key) -> String {
        let path = &self.scopes[owner].path;
        match key {
            Key::Name(name) => [path.as_str(), if path.is_empty() { "" } else { "." }, self.names.text(name)].concat(),
            Key::Index(index) => format!("{path}[{index}]"),
        }
    }

    /// Checks every definition, and lists those that have one value that can be shown.
    fn list_defines(&mut self) {
        for id in 0..self.defines.len() {
            let Define { owner, key, is_parameter: false, ref body, .. } = self.defines[id] else { continue };
            let span = body.span;
            let found = self.attempt(|this| this.apart(|this| this.follow(Entity::Define(id), Time::Now, span)));
            if let Some((Place::Value(value), fault)) = found
                && self.faults.occurs(fault) != Lit::TRUE
            {
                let name = self.full_name(owner, key);
                self.signal_faults.extend(fault.map(|_| (name.clone(), fault)));
                self.design.signals.extend(value.signal(name, Role::Defined, &self.names));
            }
        }
    }
}
