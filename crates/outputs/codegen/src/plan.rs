//! What is to be printed: a design that leaves nothing open, and the definitions that go with it.

use std::collections::{BTreeMap, BTreeSet};

use fusee_core::Span;
use fusee_machine::model::{
    Body, ComponentId, ConstantId, Expression, FunctionId, Library, Name, Refusal, TimeUnit, Type,
};
use fusee_machine::procedural::{Design, Expr, Fault, Kind, Method, MethodId, Operator, Statement, Ty, walk};

use crate::Language;

pub struct Plan<'a> {
    pub design: Design<'a>,
    /// The values of the top component's parameters, if they have been given.
    pub arguments: Option<Vec<Expr>>,
    /// The library's constants that have a value, as literals.
    pub constants: BTreeMap<ConstantId, Expr>,
    /// The library's free functions that can be implemented. Tests may call those that the design does not.
    pub functions: BTreeSet<FunctionId>,
}

/// For each class, the number of messages that each queue needs room for.
pub type Storage = BTreeMap<ComponentId, Vec<i32>>;

pub fn refusal(reason: impl Into<String>, span: Span) -> Refusal {
    Refusal { reason: reason.into(), span }
}

impl<'a> Plan<'a> {
    pub fn new(
        library: &'a Library,
        top: ComponentId,
        arguments: &[Expression],
        language: Language,
    ) -> Result<Self, Refusal> {
        let mut design = Design::of(library, top, TimeUnit::Millisecond)?;
        let is_complete = arguments.len() == library.components[top].parameters.len();
        if is_complete {
            fusee_machine::lower(library, top, arguments)?;
        }
        design.decide();
        if language != Language::Java {
            publish_only_messages(&mut design);
            reject_negative_time(&mut design);
        }
        let values = library.constants.iter().zip(&design.constants).enumerate();
        let constants =
            values.filter_map(|(id, (declared, value))| Some((id, design.evaluate(value, &declared.value.ty).ok()?)));
        let mut plan = Self { constants: constants.collect(), arguments: None, functions: BTreeSet::new(), design };
        plan.arguments = is_complete.then(|| plan.literals(arguments)).transpose()?;
        let functions = plan.design.functions.iter();
        plan.functions =
            functions.filter(|(_, function)| plan.admit(&function.body).is_ok()).map(|(&id, _)| id).collect();
        for (&id, class) in &plan.design.classes {
            plan.admit_types(id)?;
            class.methods.values().try_for_each(|method| plan.admit(&method.body))?;
            class
                .children
                .iter()
                .flat_map(|child| &child.arguments)
                .try_for_each(|argument| plan.admit_value(argument))?;
        }
        Ok(plan)
    }

    pub fn library(&self) -> &'a Library {
        self.design.library
    }

    pub fn free_functions(&self) -> impl Iterator<Item = (FunctionId, &Method)> {
        self.functions.iter().map(|id| (*id, &self.design.functions[id]))
    }

    pub fn literals(&self, arguments: &[Expression]) -> Result<Vec<Expr>, Refusal> {
        arguments.iter().map(|argument| self.design.evaluate(&self.design.condition(argument), &argument.ty)).collect()
    }

    pub fn ticks_per_millisecond(&self) -> i64 {
        TimeUnit::Millisecond.nanoseconds() / self.design.tick.nanoseconds()
    }

    pub fn has_method(&self, class: ComponentId, method: MethodId) -> bool {
        self.design.classes[&class].methods.contains_key(&method)
    }

    /// Those that have been given, or else stand-ins that no period or capacity objects to.
    pub fn example_arguments(&self) -> Vec<Expr> {
        let stand_in = |ty: Ty| if ty == Ty::Integer { Expr::integer(1) } else { Expr::default_of(&ty) };
        let parameters = self.design.component(self.design.top).parameters.iter();
        self.arguments
            .clone()
            .unwrap_or_else(|| parameters.map(|parameter| stand_in(Ty::from(&parameter.ty))).collect())
    }

    pub fn admit_value(&self, value: &Expr) -> Result<(), Refusal> {
        self.admit(&[Statement::Return(Some(value.clone()))])
    }

    /// Refuses what an implementation cannot do, here or in a function that is called from here.
    fn admit(&self, block: &[Statement]) -> Result<(), Refusal> {
        let (mut pending, mut called, mut refusals) = (vec![block], BTreeSet::new(), Vec::new());
        while let Some(block) = pending.pop() {
            walk(block, &mut |statement| {
                if let Statement::Havoc { span, .. } = statement {
                    refusals.push(refusal("an implementation cannot decide a `havoc` with a constraint", *span));
                }
                for call in
                    statement.calls().into_iter().filter(|call| call.receiver.is_none() && called.insert(&call.method))
                {
                    pending.extend(self.design.callee(self.design.top, call).map(|function| &function.body[..]));
                }
                for expression in statement.expressions() {
                    expression.walk(&mut |expr| refusals.extend(self.objection(expr)));
                }
            });
        }
        refusals.into_iter().next().map_or(Ok(()), Err)
    }

    fn objection(&self, expr: &Expr) -> Option<Refusal> {
        match expr.kind {
            Kind::Unsupported(reason) => Some(refusal(reason, expr.span)),
            Kind::Constant(id) if !self.constants.contains_key(&id) => {
                self.design.evaluate(expr, &self.library().constants[id].value.ty).err()
            }
            _ => None,
        }
    }

    /// A design gives a real number a place, but an interface that offers one would mislead.
    fn admit_types(&self, class: ComponentId) -> Result<(), Refusal> {
        let (library, component) = (self.library(), self.design.component(class));
        let events = component.ports.iter().flat_map(|port| port.events(library));
        let slots = component.parameters.iter().chain(events.flat_map(|event| &event.parameters));
        let mut typed: Vec<(&Name, &Type)> = slots.map(|slot| (&slot.name, &slot.ty)).collect();
        if let Body::Statechart(chart) = &component.body {
            typed.extend(chart.variables.iter().map(|variable| (&variable.name, &variable.ty)));
        }
        let real = typed.into_iter().find(|(_, ty)| has_real(library, ty));
        real.map_or(Ok(()), |(name, _)| Err(refusal("decimal and rational numbers are not supported", name.span)))
    }

    /// The largest capacity that each queue has in any instance.
    pub fn storage(&self) -> Result<Storage, Refusal> {
        let design = &self.design;
        let parameters =
            (0..design.component(design.top).parameters.len()).map(|field| design.field(design.top, &[], field));
        let mut instances = vec![(design.top, self.arguments.clone().unwrap_or_else(|| parameters.collect()))];
        let (mut storage, mut next) = (Storage::new(), 0);
        while let Some((id, arguments)) = instances.get(next).cloned() {
            let class = &design.classes[&id];
            let sizes = storage.entry(id).or_insert_with(|| vec![1; class.queues.len()]);
            for (size, queue) in sizes.iter_mut().zip(&class.queues) {
                *size = self.capacity(with_parameters(&queue.capacity, &arguments))?.max(*size);
            }
            for child in &class.children {
                let instance =
                    (child.class, child.arguments.iter().map(|one| with_parameters(one, &arguments)).collect());
                if !instances.contains(&instance) && self.has_queues(child.class) {
                    instances.push(instance);
                }
            }
            next += 1;
        }
        Ok(storage)
    }

    fn has_queues(&self, class: ComponentId) -> bool {
        self.design.component(class).is_asynchronous()
    }

    fn capacity(&self, capacity: Expr) -> Result<i32, Refusal> {
        if capacity.contains(|kind| matches!(kind, Kind::Field(..))) {
            let reason = "code without a heap must know this capacity: give the parameters values with --component";
            return Err(refusal(reason, capacity.span));
        }
        match self.design.evaluate(&capacity, &Type::Integer)?.kind {
            Kind::Integer(size) if size > 0 => Ok(size),
            _ => Err(refusal(Fault::Capacity.message(), capacity.span)),
        }
    }
}

/// Puts values in the place of a class's parameters, which are all the fields that the expression reads.
pub fn with_parameters(expr: &Expr, values: &[Expr]) -> Expr {
    if let Kind::Field(_, parameter) = expr.kind {
        return values[parameter].clone().at(expr.span);
    }
    let mut copy = expr.clone();
    copy.operands_mut().into_iter().for_each(|operand| *operand = with_parameters(operand, values));
    copy
}

fn has_real(library: &Library, ty: &Type) -> bool {
    match ty {
        Type::Record(id) => library.records[*id].fields.iter().any(|field| has_real(library, &field.ty)),
        Type::Array(element, _) => has_real(library, element),
        _ => *ty == Type::Real,
    }
}

/// Synchronous outputs can be read after each cycle. Messages cannot, since one cycle may send several, or none.
fn publish_only_messages(design: &mut Design) {
    let library = design.library;
    design.rewrite(&mut |class, statement| match statement {
        Statement::Publish { sender, .. } if !sender.is_empty() || !library.components[class].is_asynchronous() => {
            Vec::new()
        }
        other => vec![other],
    });
}

fn reject_negative_time(design: &mut Design) {
    for elapse in design.classes.values_mut().filter_map(|class| class.methods.get_mut(&MethodId::Elapse)) {
        let is_negative = elapse.parameters[0].read().apply(Operator::Less, Expr::integer(0));
        elapse.body.insert(0, Statement::when(is_negative, vec![Statement::Fail(Fault::NegativeTime, elapse.span)]));
    }
}
