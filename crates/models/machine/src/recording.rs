//! Writes a run down as a scenario, which asserts all that can be seen of it.

use fusee_core::Span;

use crate::execution::{Cycle, Execution};
use crate::machine::Machine;
use crate::model::{
    Act, ActKind, Binary, Body, Direction, Expression, ExpressionKind, InstancePath, Library, Name, Scenario, Slot,
    Step, Type, Unary,
};

impl Expression {
    /// One that stands in no file.
    pub fn made(kind: ExpressionKind, ty: Type) -> Self {
        Self { kind, ty, span: Span::default() }
    }

    pub fn integer(value: i32) -> Self {
        Self::made(ExpressionKind::Integer(value), Type::Integer)
    }

    /// The operator yields a boolean.
    pub fn joined(self, operator: Binary, right: Self) -> Self {
        Self::made(ExpressionKind::Binary(operator, self.into(), right.into()), Type::Boolean)
    }

    pub fn within(self, path: &[usize]) -> Self {
        let ty = self.ty.clone();
        Self::made(ExpressionKind::Within(path.to_vec(), self.into()), ty)
    }
}

impl Execution<'_> {
    pub fn scenario(&self, name: &str) -> Scenario {
        let (machine, states, loop_start) = (self.machine, self.states(), self.stimulus.loop_start);
        let acts =
            [vec![ActKind::Reset]].into_iter().chain(self.stimulus.cycles.iter().map(|cycle| machine.acts(cycle)));
        // What a loop does not bring back differs from round to round.
        let certain = loop_start.filter(|_| !self.closes()).map_or(states.len(), |start| start + 1);
        let step = |(row, acts): (usize, Vec<ActKind>)| Step {
            acts: acts.into_iter().map(|kind| Act { kind, span: Span::default() }).collect(),
            assertions: if row < certain { machine.assertions(states[row]) } else { Vec::new() },
            span: Span::default(),
        };
        let mut steps: Vec<Step> = acts.enumerate().map(step).collect();
        let cycle = steps.split_off(loop_start.map_or(steps.len(), |start| start + 1));
        let (name, component) = (Name { text: name.into(), span: Span::default() }, machine.instances[0].component);
        Scenario {
            name,
            component,
            arguments: machine.arguments(),
            steps,
            cycle,
            time_unit: machine.tick,
            ..Scenario::default()
        }
    }
}

impl Machine<'_> {
    pub fn path_to(&self, instance: usize) -> InstancePath {
        let Some(parent) = self.instances[instance].parent else { return Vec::new() };
        let position = self.instances[parent].children.iter().position(|&child| child == instance);
        self.path_to(parent).into_iter().chain(position).collect()
    }

    pub fn instance_at(&self, path: &[usize]) -> usize {
        path.iter().fold(0, |parent, &child| self.instances[parent].children[child])
    }

    /// Whether an assertion in this place says that a choice has a true branch.
    pub fn is_choice(&self, span: Span) -> bool {
        self.complaints.get(&span) == Some(&crate::procedural::NO_BRANCH)
    }

    /// Those of the top component, as values.
    fn arguments(&self) -> Vec<Expression> {
        let value = |(slot, &first): (&Slot, &i32)| {
            self.library.literal(&slot.ty, &mut (first..).map(|cell| self.program.memory[cell]))
        };
        self.top().parameters.iter().zip(&self.instances[0].parameters).map(value).collect()
    }

    fn acts(&self, cycle: &Cycle) -> Vec<ActKind> {
        let raise = |(input, cells): &(usize, Vec<i32>)| {
            let event = self.inputs[*input].event;
            let parameters = &self.library.event(self.top(), event).parameters;
            ActKind::Raise { event, arguments: self.library.literals(parameters, &mut cells.iter().copied()) }
        };
        let elapse = (cycle.ticks > 0).then(|| ActKind::Elapse(Expression::integer(cycle.ticks)));
        let schedule = ActKind::Schedule(self.path_to(cycle.instance));
        elapse.into_iter().chain(cycle.inputs.iter().map(raise)).chain([schedule]).collect()
    }

    fn assertions(&self, state: &[i32]) -> Vec<Expression> {
        let (library, mut assertions) = (self.library, Vec::new());
        let from = |cell: i32| state[cell as usize..].iter().copied();
        for (&event, signal) in &self.instances[0].outputs {
            let declared = library.event(self.top(), event);
            let mut raised = Expression::made(ExpressionKind::Present(event), Type::Boolean);
            if state[signal.flag as usize] == 0 {
                raised = Expression::made(ExpressionKind::Unary(Unary::Not, raised.into()), Type::Boolean);
            } else {
                for (index, value) in
                    library.literals(&declared.parameters, &mut from(signal.arguments())).into_iter().enumerate()
                {
                    let argument = Expression::made(ExpressionKind::Argument(event, index), value.ty.clone());
                    raised = raised.joined(Binary::And, argument.joined(Binary::Equal, value));
                }
            }
            assertions.extend((declared.direction != Direction::Internal).then_some(raised));
        }
        for (instance, layout) in self.instances.iter().enumerate() {
            let Body::Statechart(chart) = &library.components[layout.component].body else { continue };
            let path = self.path_to(instance);
            for region in &layout.regions {
                let active = region.active_state(state);
                assertions.extend(
                    active.map(|node| Expression::made(ExpressionKind::InState(node), Type::Boolean).within(&path)),
                );
            }
            for (index, (variable, &cell)) in chart.variables.iter().zip(&layout.variables).enumerate() {
                if !variable.is_transient {
                    let read = Expression::made(ExpressionKind::Variable(index), variable.ty.clone()).within(&path);
                    assertions.push(read.joined(Binary::Equal, library.literal(&variable.ty, &mut from(cell))));
                }
            }
        }
        assertions
    }
}

impl Library {
    fn literals(&self, slots: &[Slot], cells: &mut dyn Iterator<Item = i32>) -> Vec<Expression> {
        slots.iter().map(|slot| self.literal(&slot.ty, cells)).collect()
    }

    pub(crate) fn literal(&self, ty: &Type, cells: &mut dyn Iterator<Item = i32>) -> Expression {
        let mut next = || cells.next().expect("a value has all its cells");
        let kind = match ty {
            Type::Void | Type::Boolean => ExpressionKind::Boolean(next() != 0),
            Type::Integer => ExpressionKind::Integer(next()),
            Type::Real => ExpressionKind::Real(next().into()),
            Type::Range => {
                ExpressionKind::Range(Expression::integer(next()).into(), Expression::integer(next()).into())
            }
            Type::Enum(_) => ExpressionKind::Literal(next() as usize),
            Type::Record(id) => ExpressionKind::Record(self.literals(&self.records[*id].fields, cells)),
            Type::Array(element, length) => {
                ExpressionKind::Array((0..*length).map(|_| self.literal(element, cells)).collect())
            }
        };
        Expression::made(kind, ty.clone())
    }
}
