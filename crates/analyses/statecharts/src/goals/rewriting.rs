//! Walks and changes the actions of a statechart.

use fusee_core::Span;
use fusee_machine::model::*;

/// What a list of actions belongs to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Transition(usize),
    State(NodeId),
    Function(FunctionId),
}

impl Owner {
    /// The state that it belongs to, or the node that it leaves.
    pub fn node(self, chart: &Statechart) -> Option<NodeId> {
        match self {
            Self::Transition(id) => Some(chart.transitions[id].source),
            Self::State(node) => Some(node),
            Self::Function(_) => None,
        }
    }

    pub fn members(self, chart: &Statechart) -> Vec<Member> {
        let states = self.node(chart).into_iter().flat_map(|node| chart.ancestry(node)).map(Member::State);
        states.chain(if let Self::Transition(id) = self { Some(Member::Transition(id)) } else { None }).collect()
    }

    pub fn describe(self, library: &Library, chart: &Statechart) -> String {
        match self {
            Self::Transition(id) => chart.arrow(id),
            Self::State(node) => chart.nodes[node].name.text.clone(),
            Self::Function(id) => format!("{}()", library.functions[id].name.text),
        }
    }
}

pub fn each_body(library: &mut Library, component: ComponentId, visit: &mut dyn FnMut(Owner, &mut Vec<Action>)) {
    let Body::Statechart(chart) = &mut library.components[component].body else {
        unreachable!("only charts have actions")
    };
    for (id, node) in chart.nodes.iter_mut().enumerate() {
        if let NodeKind::State(state) = &mut node.kind {
            [&mut state.entry, &mut state.exit].into_iter().for_each(|body| visit(Owner::State(id), body));
        }
    }
    chart
        .transitions
        .iter_mut()
        .enumerate()
        .for_each(|(id, transition)| visit(Owner::Transition(id), &mut transition.effects));
    let functions = library.functions.iter_mut().enumerate().filter(|(_, function)| function.owner == Some(component));
    functions.for_each(|(id, function)| visit(Owner::Function(id), &mut function.body));
}

/// `visit` gives the actions to put before each action, and those to put after it.
pub fn each_action(body: &mut Vec<Action>, visit: &mut dyn FnMut(&mut Action) -> [Vec<Action>; 2]) {
    for mut action in std::mem::take(body) {
        let [before, after] = visit(&mut action);
        action.bodies_mut().into_iter().for_each(|inner| each_action(inner, visit));
        body.extend(before.into_iter().chain([action]).chain(after));
    }
}

pub fn each_part(expression: &mut Expression, visit: &mut dyn FnMut(&mut Expression)) {
    visit(expression);
    expression.operands_mut().into_iter().for_each(|operand| each_part(operand, visit));
}

pub fn variable(index: usize, ty: Type) -> Expression {
    Expression::made(ExpressionKind::Variable(index), ty)
}

pub fn action(kind: ActionKind) -> Action {
    Action { kind, span: Span::default() }
}

pub fn assign(target: Expression, value: Expression) -> Action {
    action(ActionKind::Assign { target, value })
}

pub fn when(guard: Expression, body: Vec<Action>) -> Action {
    action(ActionKind::If { branches: vec![Branch { guard, body }], otherwise: Vec::new() })
}

pub fn when_it_is(subject: &Expression, value: usize, then: Action) -> Action {
    when(subject.clone().joined(Binary::Equal, Expression::integer(value as i32)), vec![then])
}
