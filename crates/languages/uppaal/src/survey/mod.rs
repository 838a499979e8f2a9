//! What the text of a model does with its names. This reads the trees, so what is folded away or never run counts too.

mod numbers;
mod terms;
mod walk;

use fusee_core::Span;
use fusee_syntax::Kind;

use self::numbers::Sort;
use crate::document::Document;
use crate::tree::{Base, Name, Parameter, TypeTerm};
use crate::{QueryText, lexer};

/// Something in the text that is likely a slip.
pub struct Remark {
    pub message: String,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Variable,
    Constant,
    Clock,
    Channel,
    Type,
    Function,
    Template,
    Process,
    Selected,
    /// Also the variable of a quantifier or a loop.
    Parameter,
}

impl Role {
    fn noun(self) -> &'static str {
        match self {
            Role::Variable => "variable",
            Role::Constant => "constant",
            Role::Clock => "clock",
            Role::Channel => "channel",
            Role::Type => "type",
            Role::Function => "function",
            Role::Template => "template",
            Role::Process => "process",
            Role::Selected => "selected value",
            Role::Parameter => "parameter",
        }
    }
}

struct Declared<'d> {
    name: &'d Name,
    role: Role,
    template: Option<&'d str>,
    in_function: bool,
    /// That of the declaration of the same name further out.
    hides: Option<Role>,
    sort: Sort,
    /// Of an integer constant.
    value: Option<i32>,
    parameters: &'d [Parameter],
    is_read: bool,
    is_set: bool,
    /// From an initialiser, an assignment or a rate, or perhaps through a reference.
    gets_a_value: bool,
    /// Whether its type holds a clock or a channel.
    has_identity: bool,
}

impl Declared<'_> {
    fn remark(&self, what: &str) -> Remark {
        Remark { message: format!("the {} `{}` {what}", self.role.noun(), self.name.text), span: self.name.span }
    }
}

#[derive(Default)]
pub struct Survey<'d> {
    declared: Vec<Declared<'d>>,
    /// For each name, the declarations that are in scope, from the outermost.
    visible: foldhash::HashMap<&'d str, Vec<usize>>,
    /// The names in scope, in the order of their declarations.
    open: Vec<&'d str>,
    template: Option<&'d str>,
    /// Inside a function, what it returns.
    result: Option<Sort>,
    /// The divisions of integers whose results are used as reals.
    truncations: Vec<Span>,
    logarithms: Vec<Span>,
}

impl<'d> Survey<'d> {
    pub(crate) fn of(document: &'d Document) -> Self {
        let mut survey = Self::default();
        document.items.iter().for_each(|item| survey.item(item));
        document.system.iter().for_each(|listed| survey.read(&listed.entry));
        survey
    }

    /// A name that a query mentions counts as used, in whichever scope it is.
    pub fn unused(&self, queries: &[QueryText]) -> Vec<Remark> {
        let tokens = queries.iter().flat_map(|query| lexer::tokens(&query.fragment));
        let asked: foldhash::HashSet<&str> =
            tokens.filter(|token| token.kind == Kind::Word).map(|token| token.text).collect();
        let is_used_outside = |name: &str| asked.contains(name) || crate::elaborate::HOOKS.contains(&name);
        let idle = self.declared.iter().filter(|declared| !declared.is_read && !is_used_outside(&declared.name.text));
        // These may be there only to be counted or to fit a call.
        let idle = idle.filter(|declared| !matches!(declared.role, Role::Parameter | Role::Selected));
        idle.map(|idle| idle.remark(if idle.is_set { "is set but never read" } else { "is never used" })).collect()
    }

    pub fn unset_variables(&self) -> Vec<Remark> {
        let unset = self.unset(Role::Variable).filter(|it| !it.has_identity);
        unset.map(|it| it.remark("is read but never given a value, so it is always 0")).collect()
    }

    pub fn unset_clocks(&self) -> Vec<Remark> {
        self.unset(Role::Clock).map(|clock| clock.remark("is read but never reset")).collect()
    }

    fn unset(&self, role: Role) -> impl Iterator<Item = &Declared<'d>> {
        self.declared.iter().filter(move |declared| declared.role == role && declared.is_read && !declared.gets_a_value)
    }

    /// A parameter is often named after its argument, and the variables of a function are few and close at hand.
    pub fn shadows(&self) -> Vec<Remark> {
        let inner = self.declared.iter().filter(|declared| declared.role != Role::Parameter && !declared.in_function);
        inner.filter_map(|inner| Some(inner.remark(&format!("hides a {} of that name", inner.hides?.noun())))).collect()
    }

    pub fn surprising_arithmetic(&self) -> Vec<Remark> {
        let truncates = "this divides integers, so the fraction is lost before the result is used as a real number";
        let truncations = self.truncations.iter().map(|&span| Remark { message: truncates.into(), span });
        let is_decimal = "`log` has the base 10; write `ln` for the natural logarithm, or else `log10`";
        truncations.chain(self.logarithms.iter().map(|&span| Remark { message: is_decimal.into(), span })).collect()
    }

    /// Where a variable of a template, or a global one, is declared.
    pub fn place_of(&self, template: Option<&str>, name: &str) -> Option<Span> {
        let variables =
            self.declared.iter().filter(|declared| declared.role == Role::Variable && !declared.in_function);
        let mut named = variables.filter(|declared| declared.template == template && declared.name.text == name);
        named.next().map(|declared| declared.name.span)
    }

    fn declare(&mut self, name: &'d Name, role: Role) -> &mut Declared<'d> {
        let (index, hides) = (self.declared.len(), self.find(name).map(|hidden| hidden.role));
        self.visible.entry(&name.text).or_default().push(index);
        self.open.push(&name.text);
        let (sort, value, parameters, is_read, is_set, gets_a_value, has_identity) = Default::default();
        let (template, in_function) = (self.template, self.result.is_some());
        self.declared.push(Declared {
            name,
            role,
            template,
            in_function,
            hides,
            sort,
            value,
            parameters,
            is_read,
            is_set,
            gets_a_value,
            has_identity,
        });
        &mut self.declared[index]
    }

    fn declare_typed(&mut self, name: &'d Name, role: Role, front: &TypeTerm) -> &mut Declared<'d> {
        let (sort, has_identity) = (self.sort_of_type(front), self.has_identity(front));
        let declared = self.declare(name, role);
        (declared.sort, declared.has_identity) = (sort, has_identity);
        declared
    }

    fn has_identity(&self, front: &TypeTerm) -> bool {
        match &front.base {
            Base::Named(name) => self.find(name).is_some_and(|named| named.has_identity),
            Base::Record(fields) => fields.iter().any(|field| self.has_identity(&field.front)),
            base => matches!(base, Base::Clock | Base::Channel),
        }
    }

    fn position(&self, name: &Name) -> Option<usize> {
        self.visible.get(name.text.as_str())?.last().copied()
    }

    fn find(&self, name: &Name) -> Option<&Declared<'d>> {
        self.position(name).map(|position| &self.declared[position])
    }

    fn mark(&mut self, name: &Name, change: impl FnOnce(&mut Declared)) {
        if let Some(position) = self.position(name) {
            change(&mut self.declared[position]);
        }
    }

    fn read(&mut self, name: &Name) {
        self.mark(name, |declared| declared.is_read = true);
    }
}
