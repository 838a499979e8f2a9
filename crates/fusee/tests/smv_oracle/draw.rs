//! Draws models in which no expression can go wrong.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::tableau::Tableau;
use crate::tree::{Choice, Expr, Formula, Model, Property, Role, Type, Variable};

const MOST_STATES: usize = 72;
const MOST_TABLEAU_BITS: usize = 6;
const INTEGER: Type = Type::Range(-2, 4);
const CONNECTIVES: [&str; 5] = ["&", "|", "->", "<->", "xor"];

/// What an expression may read.
#[derive(Clone, Copy)]
struct Scope {
    /// The variables before this one. Defines read them all.
    now: usize,
    next: usize,
    inputs: bool,
}

const STATE: Scope = Scope { now: usize::MAX, next: 0, inputs: false };
const LABEL: Scope = Scope { inputs: true, ..STATE };
const STEP: Scope = Scope { next: usize::MAX, ..LABEL };

struct Drawer {
    random: Xoshiro256PlusPlus,
    model: Model,
}

pub fn model(seed: u64) -> Model {
    let mut drawer = Drawer { random: Xoshiro256PlusPlus::seed_from_u64(seed), model: Model::default() };
    drawer.declare();
    (0..drawer.model.variables.len()).for_each(|variable| drawer.assign(variable));
    drawer.constrain();
    drawer.specify();
    drawer.model
}

fn binary(of: Type, operator: &'static str, left: Expr, right: Expr) -> Expr {
    Expr::Binary(of, operator, Box::new([left, right]))
}

fn unary(operator: &'static str, operand: Formula) -> Formula {
    Formula::Unary(operator, None, Box::new(operand))
}

fn implies(premise: Formula, conclusion: Formula) -> Formula {
    Formula::Binary("->", None, Box::new([premise, conclusion]))
}

impl Drawer {
    fn chance(&mut self, percent: u32) -> bool {
        self.random.random_ratio(percent, 100)
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        *options.choose(&mut self.random).unwrap()
    }

    /// Up to `most` things, each further one with this chance.
    fn some<T>(&mut self, most: usize, percent: u32, draw: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..most).map_while(|_| self.chance(percent).then(|| draw(self))).collect()
    }

    fn declare(&mut self) {
        let mut states = 1;
        for position in 0..self.random.random_range(2..7) {
            let (low, signed) = (self.random.random_range(-2..2), self.chance(40));
            let range = Type::Range(low, low + self.random.random_range(1..6));
            let symbols = Type::Symbols(low & 1, self.random.random_range(2..4));
            let of = self.pick(&[Type::Boolean, Type::Boolean, range, range, symbols, Type::Word { signed }]);
            let has_input = self.model.variables.iter().any(|variable| variable.role == Role::Input);
            let role = match self.random.random_range(0..10) {
                0..3 if position > 0 && !has_input => Role::Input,
                3 if position > 0 => Role::Frozen,
                _ => Role::State,
            };
            let size = if role == Role::Input { 1 } else { of.values().count() };
            if states * size <= MOST_STATES {
                states *= size;
                self.model.variables.push(Variable { role, of, always: None, initial: None, next: Vec::new() });
            }
        }
        self.model.defines = self.some(2, 40, |drawer| drawer.condition(STATE, 1));
        self.model.processes = self.pick(&[0, 0, 0, 0, 0, 1, 2, 2]);
    }

    fn assign(&mut self, at: usize) {
        let Variable { role, of, .. } = self.model.variables[at];
        let earlier = Scope { now: at, ..STATE };
        if role == Role::State && at > 0 && self.chance(12) {
            self.model.variables[at].always = Some(self.choice(of, earlier, 1));
            return;
        }
        if role != Role::Input && self.chance(if role == Role::State { 85 } else { 40 }) {
            let depth = usize::from(self.chance(20));
            self.model.variables[at].initial = Some(self.choice(of, earlier, depth));
        }
        for process in 0..=self.model.processes {
            let is_alone = self.model.processes == 0;
            if role == Role::State && self.chance(if is_alone { 85 } else { 50 }) {
                let scope = Scope { next: if is_alone && self.chance(20) { at } else { 0 }, ..LABEL };
                let choice = if self.chance(35) { self.counter(at, scope) } else { self.choice(of, scope, 2) };
                self.model.variables[at].next.push((process, choice));
            }
        }
    }

    /// Goes through its values in turn, which makes for long runs.
    fn counter(&mut self, at: usize, scope: Scope) -> Choice {
        let (of, only) = (self.model.variables[at].of, |expr| Choice::Among(vec![expr]));
        let mut arms = vec![(self.condition(scope, 0), only(Expr::Now(at)))];
        for value in *of.values().start()..*of.values().end() {
            let is_here = binary(Type::Boolean, "=", Expr::Now(at), Expr::Constant(of, value));
            arms.push((is_here, only(Expr::Constant(of, value + 1))));
        }
        arms.push((Expr::Constant(Type::Boolean, 1), self.choice(of, scope, 0)));
        Choice::Case(arms.split_off(usize::from(self.chance(40))))
    }

    fn constrain(&mut self) {
        let lenient = |scope| {
            move |drawer: &mut Self| binary(Type::Boolean, "|", drawer.condition(scope, 1), drawer.condition(scope, 0))
        };
        self.model.init = self.some(1, 20, lenient(STATE));
        self.model.invar = self.some(1, 20, lenient(STATE));
        self.model.trans = self.some(2, 35, lenient(STEP));
        self.model.justice = self.some(3, 35, |drawer| {
            let scope = drawer.pick(&[STATE, STATE, LABEL]);
            drawer.condition(scope, 0)
        });
        for process in 1..=self.model.processes {
            if self.chance(60) {
                self.model.justice.push(Expr::Running(process));
            }
        }
        self.model.compassion = self.some(2, 20, |drawer| [(); 2].map(|()| drawer.condition(STATE, 0)));
    }

    fn constant(&mut self, of: Type) -> Expr {
        Expr::Constant(of, self.random.random_range(of.values()))
    }

    /// A variable of a type that fits, with that type.
    fn reading(&mut self, scope: Scope, fits: impl Fn(Type) -> bool) -> Option<(Expr, Type)> {
        let mut options = Vec::new();
        for (at, variable) in self.model.variables.iter().enumerate().filter(|(_, variable)| fits(variable.of)) {
            let is_input = variable.role == Role::Input;
            options.extend((at < scope.now && (scope.inputs || !is_input)).then_some((Expr::Now(at), variable.of)));
            options.extend((at < scope.next && !is_input).then_some((Expr::Next(at), variable.of)));
        }
        options.choose(&mut self.random).cloned()
    }

    fn condition(&mut self, scope: Scope, depth: usize) -> Expr {
        if depth > 0 && self.chance(60) {
            let operator = self.pick(&CONNECTIVES);
            return binary(Type::Boolean, operator, self.condition(scope, depth - 1), self.condition(scope, depth - 1));
        }
        if scope.now == usize::MAX && !self.model.defines.is_empty() && self.chance(10) {
            return Expr::Define(self.random.random_range(0..self.model.defines.len()));
        }
        let Some((left, of)) = self.reading(scope, |_| true) else { return self.constant(Type::Boolean) };
        let operator = match of {
            Type::Boolean => return if self.chance(50) { left } else { Expr::Not(Box::new(left)) },
            Type::Range(..) | Type::Symbols(..) if self.chance(15) => {
                return Expr::In(Box::new(left), vec![self.constant(of), self.constant(of)]);
            }
            Type::Symbols(..) => self.pick(&["=", "!="]),
            Type::Range(..) | Type::Word { .. } => self.pick(&["=", "=", "!=", "<", "<=", ">", ">="]),
        };
        let right = if self.chance(70) { self.constant(of) } else { self.term(of, scope, 1) };
        binary(Type::Boolean, operator, left, right)
    }

    /// If the type is a range, the value may lie outside it.
    fn term(&mut self, of: Type, scope: Scope, depth: usize) -> Expr {
        if depth == 0 || self.chance(30) {
            let fits = |other| other == of || matches!((other, of), (Type::Range(..), Type::Range(..)));
            let reading = self.reading(scope, fits).filter(|_| self.chance(65));
            return reading.map_or_else(|| self.constant(of), |(expr, _)| expr);
        }
        let [left, right] = [(); 2].map(|()| self.term(of, scope, depth - 1));
        match of {
            Type::Boolean => self.condition(scope, depth),
            Type::Range(..) if self.chance(25) => {
                binary(INTEGER, self.pick(&["/", "mod"]), left, Expr::Constant(INTEGER, self.pick(&[2, 3, -2])))
            }
            Type::Range(..) if self.chance(85) => binary(INTEGER, self.pick(&["+", "+", "-", "*"]), left, right),
            Type::Word { .. } if self.chance(85) => {
                binary(of, self.pick(&["+", "-", "*", "&", "|", "xor"]), left, right)
            }
            _ => Expr::If(Box::new([self.condition(scope, 0), left, right])),
        }
    }

    /// Every value of it has the type.
    fn choice(&mut self, of: Type, scope: Scope, depth: usize) -> Choice {
        if depth > 0 && self.chance(60) {
            let mut guards = vec![self.condition(scope, 1)];
            guards.extend(self.some(1, 40, |drawer| drawer.condition(scope, 0)));
            guards.push(Expr::Constant(Type::Boolean, 1));
            return Choice::Case(guards.into_iter().map(|guard| (guard, self.choice(of, scope, depth - 1))).collect());
        }
        let count = if matches!(of, Type::Word { .. }) { 1 } else { self.pick(&[1, 1, 1, 2, 2, 3]) };
        let option = |_| match (self.term(of, scope, depth.min(1)), of) {
            (term @ Expr::Constant(..), _) => term,
            (term, Type::Range(low, high)) => {
                let bound = |operator, end| binary(Type::Boolean, operator, term.clone(), Expr::Constant(of, end));
                let is_inside = binary(Type::Boolean, "&", bound(">=", low), bound("<=", high));
                Expr::If(Box::new([is_inside, term, self.constant(of)]))
            }
            (term, _) => term,
        };
        Choice::Among((0..count).map(option).collect())
    }

    fn atom(&mut self, scope: Scope) -> Formula {
        let depth = usize::from(self.chance(25));
        Formula::Atom(self.condition(scope, depth))
    }

    fn window(&mut self) -> Option<(u32, u32)> {
        let low = self.random.random_range(0..3);
        Some((low, low + self.random.random_range(0..3)))
    }

    fn formula(&mut self, is_linear: bool, depth: usize) -> Formula {
        if depth == 0 || self.chance(10) {
            let scope = if is_linear { self.pick(&[STATE, STATE, STATE, STATE, LABEL, STEP]) } else { STATE };
            return self.atom(scope);
        }
        let [one, other] = [(); 2].map(|()| self.formula(is_linear, depth - 1));
        let (operators, window): (&[&str], _) = match (self.random.random_range(0..10), is_linear) {
            (0..2, _) => return Formula::Binary(self.pick(&CONNECTIVES), None, Box::new([one, other])),
            (2..4, true) => {
                return Formula::Binary(self.pick(&["U", "U", "V", "S", "T"]), None, Box::new([one, other]));
            }
            (2..4, false) => {
                let window = self.window().filter(|_| self.chance(30));
                return Formula::Binary(self.pick(&["E", "A"]), window, Box::new([one, other]));
            }
            (4, true) => (&["F", "G", "O", "H"], self.window()),
            (4, false) => (&["EBF", "ABF", "EBG", "ABG"], self.window()),
            (_, true) => (&["!", "X", "X", "F", "F", "G", "G", "Y", "Z", "O", "H"], None),
            (_, false) => (&["!", "EX", "AX", "EF", "AF", "EG", "AG"], None),
        };
        Formula::Unary(self.pick(operators), window, Box::new(one))
    }

    fn branching(&mut self) -> Formula {
        let [premise, goal] = [(); 2].map(|()| self.atom(STATE));
        match self.random.random_range(0..10) {
            0..2 => unary("AG", unary("EF", goal)),
            2 => unary("AG", goal),
            3 | 4 => unary("AG", implies(premise, unary(self.pick(&["AF", "EF", "AX"]), goal))),
            depth => self.formula(false, depth / 3),
        }
    }

    fn linear(&mut self) -> Formula {
        let [premise, goal] = [(); 2].map(|()| self.formula(true, 0));
        let formula = match self.random.random_range(0..12) {
            0 => unary("G", goal),
            1 | 2 => unary("G", implies(premise, unary(self.pick(&["X", "Y", "O", "G"]), goal))),
            3 => unary("G", implies(premise, Formula::Unary("F", self.window(), Box::new(goal)))),
            4 => unary("G", implies(premise, unary("F", goal))),
            5 => unary("F", unary("G", goal)),
            6 => unary("G", self.formula(true, 2)),
            depth => self.formula(true, depth / 3),
        };
        if Tableau::of(&formula).bits() <= MOST_TABLEAU_BITS { formula } else { self.linear() }
    }

    fn specify(&mut self) {
        let mut properties: Vec<Property> = (0..4).map(|_| Property::Ctl(self.branching())).collect();
        for longest in [false, true] {
            let depth = usize::from(self.chance(15));
            properties.push(Property::Compute { longest, from: self.atom(STATE), to: self.formula(false, depth) });
        }
        properties.extend((0..4).map(|_| Property::Ltl(self.linear())));
        for scope in [STATE, STATE, self.pick(&[LABEL, STEP])] {
            let [one, other] = [(); 2].map(|()| self.condition(scope, 1));
            properties.push(Property::Invariant(binary(Type::Boolean, "|", one, other)));
        }
        self.model.properties = properties;
    }
}
