//! Variables, their initial values, and constant expressions.

use fusee_core::{Diagnostic, Span};
use fusee_program::{Address, Expr, FaultKind, Halt, Interval, Record, Shape, Storage};
use fusee_syntax::suggest;
use fusee_timed::{Clock, RealStart};

use super::types::{Form, Type, describe, is_identity};
use super::value::{Place, Value, sequence};
use super::{Elaborator, Symbol, every, type_error};
use crate::document::Setting;
use crate::limits;
use crate::tree::{Declaration, Declarator, Initialiser, Name, Term, Variables};

/// The value that an initialiser gives to one part of a variable.
pub struct Part {
    pub offset: usize,
    pub shape: Shape,
    pub value: Value,
    pub span: Span,
}

type Items = [(Option<Name>, Initialiser)];

fn not_constant(span: Span) -> Diagnostic {
    Diagnostic::error("not-constant", "expected a value that is known when the model is loaded")
        .at(span)
        .hint("it may use constants, `const` parameters that are not references, and functions of those")
}

impl Elaborator<'_> {
    /// Gives what has to run where it stands, which outside a function is nothing.
    pub(super) fn declaration(&mut self, declaration: &Declaration, settings: &[Setting]) -> Option<Expr> {
        match declaration {
            Declaration::Variables(variables) => return self.variables(variables, settings),
            Declaration::Types(definitions) => self.type_definitions(definitions),
            Declaration::Function(header, body) => self.function(header, body),
        }
        Some(Expr::NOTHING)
    }

    fn variables(&mut self, variables: &Variables, settings: &[Setting]) -> Option<Expr> {
        let front = self.front_type(&variables.front);
        let code = variables.declarators.iter().map(|Declarator { name, dimensions, initialiser }| {
            let setting = settings.iter().rfind(|setting| setting.name == name.text);
            let declared = self.full_type(front.clone(), dimensions, name.span);
            let made = declared.and_then(|declared| {
                if let Some(setting) = setting.filter(|_| !declared.constant) {
                    let message = format!("`{}` is a variable, and only a constant can be set", name.text);
                    let error = Diagnostic::error("setting", message).at(setting.value.span());
                    self.diagnostics.push(error.hint("give it its initial value from a constant, and set that"));
                }
                let setting = setting.filter(|_| declared.constant).map(|setting| &setting.value);
                self.variable(name, &declared, setting.or(initialiser.as_ref()))
            });
            let (value, code) = made.unzip();
            self.declare(name, value.map(Symbol::Value));
            code
        });
        every(code).map(sequence)
    }

    fn variable(&mut self, name: &Name, declared: &Type, initialiser: Option<&Initialiser>) -> Option<(Value, Expr)> {
        if declared.constant && initialiser.is_none() {
            let error = type_error(name.span, format!("the constant `{}` needs a value", name.text));
            return self.fail(error.hint(format!("write `{} = ...`", name.text)));
        }
        if let (Form::Text, true, Some(Initialiser::Term(term))) = (&declared.form, declared.constant, initialiser) {
            return match self.value(term)? {
                Value::Text => Some((Value::Text, Expr::NOTHING)),
                other => self.mismatch("a string", &other, term.span),
            };
        }
        let shape = self.shape_of(declared, name.span)?;
        let mut parts = Vec::new();
        let complete = initialiser.is_none_or(|initialiser| self.parts(&shape, 0, initialiser, &mut parts).is_some());
        let made = match self.function {
            Some(_) => self.local_variable(name, declared, shape.clone(), parts),
            None => self.lasting_variable(name, declared, shape.clone(), parts).map(|value| (value, Expr::NOTHING)),
        };
        let excludes_zero = |leaf: &Shape| leaf.range().is_some_and(|range| !range.contains(0));
        if initialiser.is_none() && self.function.is_none() && shape.has(&excludes_zero) {
            self.warn("range", name.span, format!("`{}` starts at 0, which is outside its range", name.text));
        }
        // The value of a constant with a bad initialiser would only lead to more errors.
        made.filter(|_| complete || !declared.constant)
    }

    /// Reserves memory under the name of the present process.
    pub(super) fn allocate(&mut self, name: String, shape: Shape, storage: Storage, span: Span) -> Option<Address> {
        let fits = self.program().memory.addresses().len() + shape.size() <= limits::CELLS;
        self.require(fits, || limits::exceeded("variables and array elements", limits::CELLS, span))?;
        let name = if self.prefix.is_empty() { name } else { format!("{}{name}", self.prefix) };
        Some(self.program().declare(name, shape, storage))
    }

    /// A constant, or a variable that is part of the state.
    pub(super) fn lasting_variable(&mut self, name: &Name, of: &Type, shape: Shape, parts: Vec<Part>) -> Option<Value> {
        if of.constant && !shape.is_aggregate() {
            let Part { value, span, .. } = parts.into_iter().next()?;
            return Some(Value::of_shape(self.literal(value, &shape, span)?, &shape));
        }
        let storage = match of.meta {
            _ if of.constant || !shape.has(&|leaf| !is_identity(leaf)) => Storage::Constant,
            true => Storage::Meta,
            false => Storage::State,
        };
        let address = self.allocate(name.text.clone(), shape.clone(), storage, name.span)?;
        self.add_clocks(address, &shape, name.span)?;
        let complete = every(parts.into_iter().map(|part| self.set_up(address, part))).is_some();
        (complete || !of.constant).then(|| Value::at(address, shape, !of.constant))
    }

    fn add_clocks(&mut self, start: Address, shape: &Shape, span: Span) -> Option<()> {
        let is_clock = |leaf: &Shape| *leaf == Shape::Clock { hybrid: false };
        let mut addresses = Vec::new();
        if shape.has(&is_clock) {
            shape.leaves(0, &mut |offset, leaf| addresses.extend(is_clock(leaf).then_some(start + offset as Address)));
        }
        let fits = self.network.clocks.len() + addresses.len() <= limits::CLOCKS;
        self.require(fits, || limits::exceeded("clocks", limits::CLOCKS, span))?;
        for address in addresses {
            let name = self.program().name_of(address)?;
            self.network.clocks.push(Clock { name, address, initial: 0 });
        }
        Some(())
    }

    fn set_up(&mut self, start: Address, Part { offset, shape, value, span }: Part) -> Option<()> {
        let address = start + offset as Address;
        match shape {
            Shape::Clock { .. } => {
                let Expr::Real(value) = self.literal(value, &Shape::Real, span)? else { unreachable!("it is a real") };
                let clock = self.network.clocks.iter_mut().rfind(|clock| clock.address == address);
                match (Value::Real(Expr::Real(value)).made_whole(), clock) {
                    (Value::Int(Expr::Int(whole @ 0..)), Some(clock)) => clock.initial = whole,
                    _ => self.network.real_starts.push(RealStart { clock: address, value, span }),
                }
            }
            Shape::Array(_) | Shape::Record(_) => {
                let from = self.aggregate(value, &shape, span)?;
                let reads = Expr::Same(Box::new([from.address.clone(), from.address.clone()]), shape.size());
                self.constant(&reads, span)?;
                let copy = self.copy(Expr::Address(address), &shape, from, span)?;
                self.run(&copy, span)?;
            }
            _ => match self.literal(value, &shape, span)? {
                Expr::Real(number) => self.program().memory.set_real(address, number),
                whole => self.program().memory[address] = self.constant(&whole, span)? as i32,
            },
        }
        Some(())
    }

    fn local_variable(&mut self, name: &Name, of: &Type, shape: Shape, parts: Vec<Part>) -> Option<(Value, Expr)> {
        let lasting = || type_error(name.span, "a clock or a channel cannot be declared inside a function");
        self.require(!shape.has(&is_identity), lasting)?;
        let parts: Vec<Part> = parts.into_iter().map(|part| Part { value: self.read(part.value), ..part }).collect();
        let is_literal = |part: &Part| matches!(&part.value, Value::Int(expr) | Value::Real(expr) if expr.is_literal());
        if of.constant && parts.iter().all(is_literal) {
            return Some((self.lasting_variable(name, of, shape, parts)?, Expr::NOTHING));
        }
        let address = self.allocate(name.text.clone(), shape.clone(), Storage::Scratch, name.span)?;
        let covered: usize = parts.iter().map(|part| part.shape.size()).sum();
        let clear = match shape.range() {
            _ if covered == shape.size() => Expr::NOTHING,
            Some(_) => Expr::store(Expr::Address(address), Expr::Int(0), Interval::ALL, name.span),
            None => Expr::Clear(address, shape.size()),
        };
        let stores = every(parts.into_iter().map(|Part { offset, shape, value, span }| {
            let target = Place { address: Expr::Address(address + offset as Address), shape, writable: true };
            self.store(target, value, span)
        }))?;
        Some((Value::at(address, shape, !of.constant), sequence([clear].into_iter().chain(stores))))
    }

    fn parts(&mut self, shape: &Shape, offset: usize, initialiser: &Initialiser, parts: &mut Vec<Part>) -> Option<()> {
        match (initialiser, shape) {
            (Initialiser::Term(term), _) => {
                let value = if self.function.is_some() { self.value(term) } else { self.fixed_value(term) }?;
                parts.push(Part { offset, shape: shape.clone(), value, span: term.span });
                Some(())
            }
            (Initialiser::Braces(items, span), Shape::Array(array)) => {
                let (wanted, found) = (array.indices.count() as usize, items.len());
                let message = || format!("expected {wanted} elements, found {found}");
                self.require(found <= wanted, || type_error(*span, message()))?;
                if found < wanted {
                    self.warn("short-initialiser", *span, message() + "; the others start at 0");
                }
                let elements = items.iter().enumerate().map(|(position, (name, item))| match name {
                    Some(name) => self.fail(type_error(name.span, "the elements of an array have no names")),
                    None => self.parts(&array.element, offset + position * array.element.size(), item, parts),
                });
                every(elements).map(drop)
            }
            (Initialiser::Braces(items, span), Shape::Record(record)) => {
                let fields = self.match_fields(record, items, *span)?.into_iter().zip(&record.fields);
                every(fields.map(|(item, field)| self.parts(&field.shape, offset + field.offset, item, parts)))
                    .map(drop)
            }
            (Initialiser::Braces(_, span), _) => {
                self.fail(type_error(*span, format!("expected {}, found a list in braces", describe(shape))))
            }
        }
    }

    /// The initialiser of each field. An item without a name follows the item before it.
    fn match_fields<'i>(&mut self, record: &Record, items: &'i Items, span: Span) -> Option<Vec<&'i Initialiser>> {
        let mut matched = vec![None; record.fields.len()];
        let mut position = 0;
        for (name, item) in items {
            if let Some(name) = name {
                position = self.field_position(record, name)?;
            }
            match matched.get_mut(position).map(|slot| slot.replace(item)) {
                Some(None) => position += 1,
                Some(Some(_)) => return self.fail(type_error(item.span(), "this field already has a value")),
                None => return self.fail(type_error(item.span(), "the struct has no more fields")),
            }
        }
        match matched.iter().position(Option::is_none) {
            Some(missing) => {
                self.fail(type_error(span, format!("expected a value for `{}`", record.fields[missing].name)))
            }
            None => every(matched),
        }
    }

    pub(super) fn field_position(&mut self, record: &Record, name: &Name) -> Option<usize> {
        let names = || record.fields.iter().map(|field| field.name.as_str());
        names().position(|field| field == name.text).or_else(|| {
            let error = Diagnostic::error("unknown-name", format!("the struct has no field `{}`", name.text));
            self.fail(suggest(error.at(name.span), &name.text, names()))
        })
    }

    /// A term that has to be constant. This rules out reference parameters; the rest shows when it is worked out.
    pub(super) fn fixed_value(&mut self, term: &Term) -> Option<Value> {
        let before = self.references_named;
        let value = self.value(term)?;
        self.require(self.references_named == before, || not_constant(term.span))?;
        Some(value)
    }

    pub(super) fn constant_int(&mut self, term: &Term) -> Option<i32> {
        let value = self.fixed_value(term)?;
        let expr = self.as_int(value, term.span)?;
        self.constant(&expr, term.span).map(|word| word as i32)
    }

    /// Works out a constant for a variable of `shape`, which holds one number.
    pub(super) fn literal(&mut self, value: Value, shape: &Shape, span: Span) -> Option<Expr> {
        let expr = self.converted(value, shape, span)?;
        let word = self.constant(&expr, span)?;
        let Some(range) = shape.range() else { return Some(Expr::Real(f64::from_bits(word as u64))) };
        let outside = || Diagnostic::error("range", format!("the value {word} is outside the range {range}")).at(span);
        self.require(range.contains(word as i32), outside)?;
        Some(Expr::Int(word as i32))
    }

    pub(super) fn constant(&mut self, expr: &Expr, span: Span) -> Option<i64> {
        match *expr {
            Expr::Int(value) | Expr::Address(value) => Some(value.into()),
            _ if self.program().is_constant(expr) => self.run(expr, span),
            _ => self.fail(not_constant(span)),
        }
    }

    fn run(&mut self, expr: &Expr, span: Span) -> Option<i64> {
        self.shallow(expr, span)?;
        match self.program().evaluate(expr) {
            Ok(word) => Some(word),
            Err(Halt::Fault(fault)) => {
                let message = self.program().describe(fault.kind);
                // Another such evaluation could take as long again.
                if fault.kind == FaultKind::Endless {
                    self.parts = limits::PARTS + 1;
                }
                self.fail(Diagnostic::error("evaluation", message).at(fault.span))
            }
            Err(Halt::Blocked) => self.fail(not_constant(span)),
        }
    }
}
