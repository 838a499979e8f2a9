//! Types.

use fusee_core::Span;
use fusee_program::{Interval, Shape};
use fusee_syntax::{MAX_DEPTH, too_deep};

use super::{Elaborator, Symbol, declared_twice, every, type_error};
use crate::limits;
use crate::tree::{Base, Dimension, Term, TermKind, TypeTerm, Variables};

pub const INT: Interval = Interval::new(-32768, 32767);

#[derive(Clone, Debug)]
pub struct Type {
    pub form: Form,
    pub constant: bool,
    pub meta: bool,
    /// How many arrays and structs lie within each other.
    depth: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Data(Shape),
    Void,
    Text,
}

impl Type {
    pub fn of(form: Form) -> Self {
        Self { form, constant: false, meta: false, depth: 0 }
    }
}

pub fn describe(shape: &Shape) -> String {
    let spelled = spell(shape);
    format!("{} `{spelled}`", if spelled.starts_with(['i', 'u']) { "an" } else { "a" })
}

fn spell(mut shape: &Shape) -> String {
    let mut dimensions = String::new();
    while let Shape::Array(array) = shape {
        dimensions += &match array.index {
            Shape::Int(Interval { low: 0, .. }) => format!("[{}]", array.indices.count()),
            ref index => format!("[{}]", spell(index)),
        };
        shape = &array.element;
    }
    let front = match *shape {
        Shape::Bool => "bool".into(),
        Shape::Int(INT | Interval::ALL) => "int".into(),
        Shape::Int(Interval { low, high }) => format!("int[{low},{high}]"),
        Shape::Scalar { size, .. } => format!("scalar[{size}]"),
        Shape::Real => "double".into(),
        Shape::Clock { hybrid } => format!("{}clock", if hybrid { "hybrid " } else { "" }),
        Shape::Channel { urgent, broadcast } => {
            format!("{}{}chan", if urgent { "urgent " } else { "" }, if broadcast { "broadcast " } else { "" })
        }
        Shape::Record(ref record) => {
            let names: Vec<&str> = record.fields.iter().map(|field| field.name.as_str()).collect();
            format!("struct {{ {} }}", names.join(", "))
        }
        Shape::Array(_) => unreachable!("the dimensions have been taken off"),
    };
    if dimensions.is_empty() { front } else { format!("{front} {dimensions}") }
}

/// Whether this is a clock or a channel, which is known by its address and has no value to copy.
pub fn is_identity(leaf: &Shape) -> bool {
    matches!(leaf, Shape::Clock { .. } | Shape::Channel { .. })
}

/// Whether the two have the same arrays and structs, and each pair of leaves passes `test`.
pub fn matches(one: &Shape, other: &Shape, test: &impl Fn(&Shape, &Shape) -> bool) -> bool {
    match (one, other) {
        (Shape::Array(one), Shape::Array(other)) => {
            one.index == other.index && matches(&one.element, &other.element, test)
        }
        (Shape::Record(one), Shape::Record(other)) => {
            let mut pairs = one.fields.iter().zip(&other.fields);
            one.fields.len() == other.fields.len()
                && pairs.all(|(one, other)| one.name == other.name && matches(&one.shape, &other.shape, test))
        }
        _ => !one.is_aggregate() && !other.is_aggregate() && test(one, other),
    }
}

/// Whether the two leaves differ in nothing but their ranges.
pub fn alike(one: &Shape, other: &Shape) -> bool {
    matches!((one, other), (Shape::Int(_), Shape::Int(_))) || one == other
}

/// Whether the first leaf can hold every value of the second.
pub fn includes(wide: &Shape, narrow: &Shape) -> bool {
    matches!((wide, narrow), (Shape::Int(wide), Shape::Int(narrow)) if wide.includes(*narrow)) || wide == narrow
}

impl Elaborator<'_> {
    pub(super) fn front_type(&mut self, term: &TypeTerm) -> Option<Type> {
        let (prefixes, span) = (term.prefixes, term.span);
        let data = |shape| Type::of(Form::Data(shape));
        let mut found = match &term.base {
            Base::Int => data(Shape::Int(if prefixes.constant { Interval::ALL } else { INT })),
            Base::Range(ends) => {
                let (low, high) = (self.constant_int(&ends[0]), self.constant_int(&ends[1]));
                let range = Interval::new(low?, high?);
                self.require(range.count() > 0, || type_error(span, format!("the range {range} is empty")))?;
                data(Shape::Int(range))
            }
            Base::Bool => data(Shape::Bool),
            Base::Clock => data(Shape::Clock { hybrid: prefixes.hybrid }),
            Base::Channel => data(Shape::Channel { urgent: false, broadcast: false }),
            Base::Void => Type::of(Form::Void),
            Base::Scalar(size) => {
                self.names.scalar_sets += 1;
                data(Shape::Scalar { set: self.names.scalar_sets, size: self.size(size)? })
            }
            Base::Record(fields) => self.record(fields, span)?,
            Base::Named(name) => match self.resolve(name)? {
                Symbol::Type(named) => named,
                other => return self.wrong_symbol(name, "a type", &other),
            },
        };
        found.constant |= prefixes.constant;
        found.meta |= prefixes.meta;
        if let Form::Data(Shape::Channel { urgent, broadcast }) = &mut found.form {
            *urgent |= prefixes.urgent;
            *broadcast |= prefixes.broadcast;
        } else if prefixes.urgent || prefixes.broadcast {
            return self.fail(type_error(span, "only a channel can be `urgent` or `broadcast`"));
        }
        if (found.constant || found.meta) && matches!(&found.form, Form::Data(shape) if shape.has(&is_identity)) {
            return self.fail(type_error(span, "a clock or a channel cannot be `const` or `meta`"));
        }
        Some(found)
    }

    /// Wraps the front part of a type in the dimensions that follow the name.
    pub(super) fn full_type(&mut self, front: Option<Type>, dimensions: &[Dimension], span: Span) -> Option<Type> {
        if dimensions.is_empty() {
            return front;
        }
        let indices = every(dimensions.iter().map(|dimension| self.dimension(dimension)));
        let (front, indices) = (front?, indices?);
        let depth = front.depth + indices.len();
        self.require(depth <= MAX_DEPTH, || too_deep(span))?;
        let element = self.shape_of(&front, span)?;
        let shape = indices.into_iter().rfold(element, |element, index| Shape::array(index, element));
        Some(Type { form: self.sized(shape, span)?, depth, ..front })
    }

    pub(super) fn shape_of(&mut self, found: &Type, span: Span) -> Option<Shape> {
        match &found.form {
            Form::Data(shape) => Some(shape.clone()),
            Form::Void => self.fail(type_error(span, "only the result of a function can be `void`")),
            Form::Text => self.fail(type_error(span, "a string can only be a constant, or go to an imported function")),
        }
    }

    /// The type of something that runs through all its values.
    pub(super) fn domain(&mut self, term: &TypeTerm) -> Option<(Shape, Interval)> {
        let found = self.front_type(term)?;
        let shape = self.shape_of(&found, term.span)?;
        self.enumerable(shape, term.span)
    }

    fn enumerable(&mut self, shape: Shape, span: Span) -> Option<(Shape, Interval)> {
        match shape.range() {
            Some(range) => Some((shape, range)),
            None => {
                let message = format!("expected a range of integers or a scalar set, found {}", describe(&shape));
                self.fail(type_error(span, message))
            }
        }
    }

    pub(super) fn type_definitions(&mut self, definitions: &Variables) {
        let front = self.front_type(&definitions.front);
        for declarator in &definitions.declarators {
            let defined = self.full_type(front.clone(), &declarator.dimensions, declarator.name.span);
            self.declare(&declarator.name, defined.map(Symbol::Type));
        }
    }

    fn sized(&mut self, shape: Shape, span: Span) -> Option<Form> {
        self.require(shape.size() <= limits::CELLS, || limits::exceeded("elements", limits::CELLS, span))?;
        Some(Form::Data(shape))
    }

    fn size(&mut self, term: &Term) -> Option<i32> {
        let size = self.constant_int(term)?;
        self.require(size > 0, || type_error(term.span, format!("expected a size of at least 1, found {size}")))?;
        Some(size)
    }

    fn dimension(&mut self, dimension: &Dimension) -> Option<Shape> {
        let (index, range) = match dimension {
            Dimension::Indices(term) => self.domain(term)?,
            Dimension::Size(Term { kind: TermKind::Name(name), span })
                if let Some(Symbol::Type(named)) = self.find(&name.text).cloned() =>
            {
                let shape = self.shape_of(&named, *span)?;
                self.enumerable(shape, *span)?
            }
            Dimension::Size(term) => return Some(Shape::Int(Interval::new(0, self.size(term)? - 1))),
        };
        Some(if index == Shape::Bool { Shape::Int(range) } else { index })
    }

    fn record(&mut self, groups: &[Variables], span: Span) -> Option<Type> {
        let (mut fields, mut depth) = (Vec::new(), 0);
        let mut seen = foldhash::HashSet::default();
        for group in groups {
            let front = self.front_type(&group.front);
            for declarator in &group.declarators {
                let name = &declarator.name;
                self.require(seen.insert(&name.text), || declared_twice(name));
                fields.push(self.full_type(front.clone(), &declarator.dimensions, name.span).and_then(|field| {
                    let qualified = || type_error(name.span, "a field cannot be `const`; its struct can");
                    self.require(!field.constant, qualified)?;
                    depth = depth.max(field.depth + 1);
                    Some((name.text.clone(), self.shape_of(&field, name.span)?))
                }));
            }
        }
        self.require(depth <= MAX_DEPTH, || too_deep(span))?;
        Some(Type { depth, ..Type::of(self.sized(Shape::record(every(fields)?), span)?) })
    }
}
