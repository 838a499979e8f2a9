//! CTL and distances, on sets of states. Compassion does not count here.

use crate::graph::{Edge, fair_nodes, reaching};
use crate::space::Space;
use crate::tree::{Formula, apply};

type Set = Vec<bool>;

fn not(set: &Set) -> Set {
    set.iter().map(|member| !member).collect()
}

fn join(one: &Set, connective: &str, other: &Set) -> Set {
    one.iter().zip(other).map(|(&one, &other)| apply(connective, one.into(), other.into()) == 1).collect()
}

pub struct Branching<'a> {
    space: &'a Space<'a>,
    fair: Set,
    /// Those between fair states.
    edges: Vec<Edge>,
}

impl<'a> Branching<'a> {
    pub fn of(space: &'a Space) -> Self {
        let mut edges: Vec<Edge> = space.steps.iter().map(|step| Edge { requests: 0, ..step.edge }).collect();
        let fair = fair_nodes(space.states.len(), &edges, space.model.justice.len());
        edges.retain(|edge| fair[edge.to]);
        Self { space, fair, edges }
    }

    pub fn holds(&self, formula: &Formula) -> bool {
        let starts = join(&self.space.initial, "&", &self.fair);
        !join(&starts, "->", &self.states(formula)).contains(&false)
    }

    fn leaving(&self, set: &Set) -> Vec<Edge> {
        self.edges.iter().copied().filter(|edge| set[edge.from]).collect()
    }

    fn before(&self, set: &Set) -> Set {
        let mut before = vec![false; set.len()];
        self.edges.iter().for_each(|edge| before[edge.from] |= set[edge.to]);
        before
    }

    fn until(&self, on_all: bool, hold: &Set, goal: &Set, window: Option<(u32, u32)>) -> Set {
        if let Some((low, high)) = window {
            return (0..high).rev().fold(goal.clone(), |later, distance| {
                let next = if on_all { not(&self.before(&not(&later))) } else { self.before(&later) };
                let goes_on = join(hold, "&", &next);
                if distance < low { goes_on } else { join(goal, "|", &goes_on) }
            });
        }
        if !on_all {
            return reaching(goal.clone(), &self.leaving(hold));
        }
        let waiting = self.leaving(&not(goal));
        let starved = fair_nodes(goal.len(), &waiting, self.space.model.justice.len());
        not(&join(&starved, "|", &reaching(not(&join(hold, "|", goal)), &waiting)))
    }

    /// Only what it says of fair states has a meaning.
    fn states(&self, formula: &Formula) -> Set {
        match formula {
            Formula::Atom(condition) => self.space.satisfying(condition),
            Formula::Unary("!", _, operand) => not(&self.states(operand)),
            Formula::Unary(operator, window, operand) => {
                let (on_all, operand, any) = (operator.starts_with('A'), self.states(operand), &self.fair);
                match operator.chars().last() {
                    Some('X') => self.until(on_all, any, &operand, Some((1, 1))),
                    Some('F') => self.until(on_all, any, &operand, *window),
                    _ => not(&self.until(!on_all, any, &not(&operand), *window)),
                }
            }
            Formula::Binary(operator, window, two) => {
                let [left, right] = two.each_ref().map(|one| self.states(one));
                match *operator {
                    "E" | "A" => self.until(*operator == "A", &left, &right, *window),
                    _ => join(&left, operator, &right),
                }
            }
        }
    }

    pub fn distance(&self, longest: bool, from: &Formula, to: &Formula) -> String {
        let [from, to] = [from, to].map(|formula| join(&self.states(formula), "&", &self.fair));
        if longest && !(from.contains(&true) && to.contains(&true)) {
            return "undefined".into();
        }
        // The states that can reach the goal, or can avoid it, for as many steps as have been counted.
        let mut set = if longest { not(&to) } else { to };
        for steps in 0..=set.len() {
            if join(&from, "&", &set).contains(&true) != longest {
                return steps.to_string();
            }
            set = join(&set, if longest { "&" } else { "|" }, &self.before(&set));
        }
        "infinity".into()
    }
}
