//! LTL by an explicit product with a tableau.

use crate::graph::{Edge, fair_nodes};
use crate::space::Space;
use crate::tree::{Expr, Formula, Type, apply};

/// Operands are positions of earlier parts. A temporal part has a bit in the state of the tableau.
enum Part {
    Atom(Expr),
    Connective(&'static str, usize, usize),
    /// The operand one step ahead, or one step back.
    Shift {
        bit: usize,
        is_past: bool,
        operand: usize,
    },
    /// Until, or since.
    Span {
        bit: usize,
        is_past: bool,
        hold: usize,
        goal: usize,
    },
}

pub struct Tableau {
    parts: Vec<Part>,
    bits: usize,
    root: usize,
}

const FALSE: usize = 0;
const TRUE: usize = 1;

impl Tableau {
    pub fn of(formula: &Formula) -> Self {
        let parts = [0, 1].map(|value| Part::Atom(Expr::Constant(Type::Boolean, value))).into();
        let mut tableau = Self { parts, bits: 0, root: 0 };
        tableau.root = tableau.lower(formula);
        tableau
    }

    pub fn bits(&self) -> usize {
        self.bits
    }

    fn add(&mut self, part: Part) -> usize {
        self.bits += usize::from(matches!(part, Part::Shift { .. } | Part::Span { .. }));
        self.parts.push(part);
        self.parts.len() - 1
    }

    fn negated_if(&mut self, condition: bool, part: usize) -> usize {
        if condition { self.add(Part::Connective("->", part, FALSE)) } else { part }
    }

    fn lower(&mut self, formula: &Formula) -> usize {
        let (operator, window, operands) = match formula {
            Formula::Atom(expr) => return self.add(Part::Atom(expr.clone())),
            Formula::Unary(operator, window, one) => (*operator, *window, [TRUE, self.lower(one)]),
            Formula::Binary(operator, _, two) => (*operator, None, two.each_ref().map(|one| self.lower(one))),
        };
        let (is_past, is_dual) = ("YZOHST".contains(operator), "GHZVT".contains(operator));
        let hold = self.negated_if("VT".contains(operator), operands[0]);
        let goal = self.negated_if(is_dual, operands[1]);
        let part = match (operator, window) {
            ("!", _) => self.negated_if(true, goal),
            ("X" | "Y" | "Z", _) => self.add(Part::Shift { bit: self.bits, is_past, operand: goal }),
            (_, Some((low, high))) => (0..high).rev().fold(goal, |operand, distance| {
                let further = self.add(Part::Shift { bit: self.bits, is_past, operand });
                if distance < low { further } else { self.add(Part::Connective("|", goal, further)) }
            }),
            _ if "FGOHUVST".contains(operator) => self.add(Part::Span { bit: self.bits, is_past, hold, goal }),
            _ => self.add(Part::Connective(operator, hold, goal)),
        };
        self.negated_if(is_dual, part)
    }

    /// A state of the tableau remembers values of the step before, and promises values for the step that leaves it.
    pub fn holds_in(&self, space: &Space) -> bool {
        let node = |state: usize, bits: usize| state << self.bits | bits;
        let (mut edges, mut refuting, mut conditions) = (Vec::new(), Vec::new(), space.model.justice.len());
        for step in &space.steps {
            // The bits of the past are those before the step, and the others are those after it.
            for given in 0..1usize << self.bits {
                let (mut values, mut edge) = (Vec::<bool>::new(), step.edge);
                let (mut before, mut after, mut remembered) = (0, 0, 0);
                conditions = space.model.justice.len();
                for part in &self.parts {
                    let is_set = |bit: usize| given >> bit & 1 == 1;
                    let (value, kept) = match *part {
                        Part::Atom(ref expr) => (space.moment(step).holds(expr), None),
                        Part::Connective(operator, left, right) => {
                            (apply(operator, values[left].into(), values[right].into()) == 1, None)
                        }
                        Part::Shift { bit, is_past, operand } => (is_set(bit), Some((bit, is_past, values[operand]))),
                        Part::Span { bit, is_past, hold, goal } => {
                            let value = values[goal] || values[hold] && is_set(bit);
                            edge.justice |= u32::from(is_past || !value || values[goal]) << conditions;
                            conditions += 1;
                            (value, Some((bit, is_past, value)))
                        }
                    };
                    values.push(value);
                    if let Some((bit, is_past, present)) = kept {
                        let (other, present) = (given & 1 << bit, usize::from(present) << bit);
                        before |= if is_past { other } else { present };
                        after |= if is_past { present } else { other };
                        remembered |= if is_past { other } else { 0 };
                    }
                }
                edges.push(Edge { from: node(edge.from, before), to: node(edge.to, after), ..edge });
                if space.initial[edge.from] && remembered == 0 && !values[self.root] {
                    refuting.push(node(edge.to, after));
                }
            }
        }
        let fair = fair_nodes(space.states.len() << self.bits, &edges, conditions);
        !refuting.into_iter().any(|node| fair[node])
    }
}
