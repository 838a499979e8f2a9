//! The random models as SMV text.

use std::fmt::{Display, Formatter, Result};

use crate::tree::{Choice, Expr, Formula, Model, Property, Role, Type, WORD_BITS};

fn listed(parts: impl IntoIterator<Item = impl ToString>) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match *self {
            Type::Boolean => write!(f, "boolean"),
            Type::Range(low, high) => write!(f, "{low}..{high}"),
            Type::Symbols(..) => write!(f, "{{{}}}", listed(self.values().map(|value| Expr::Constant(*self, value)))),
            Type::Word { signed } => write!(f, "{}signed word[{WORD_BITS}]", if signed { "" } else { "un" }),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Expr::Constant(Type::Boolean, value) => write!(f, "{}", ["FALSE", "TRUE"][*value as usize]),
            Expr::Constant(Type::Range(..), value) => write!(f, "{value}"),
            Expr::Constant(Type::Symbols(..), value) => write!(f, "s{value}"),
            Expr::Constant(Type::Word { signed: false }, value) => write!(f, "0ud{WORD_BITS}_{value}"),
            Expr::Constant(Type::Word { signed: true }, value) => {
                write!(f, "0sb{WORD_BITS}_{:b}", value.rem_euclid(1 << WORD_BITS))
            }
            Expr::Now(variable) => write!(f, "v{variable}"),
            Expr::Next(variable) => write!(f, "next(v{variable})"),
            Expr::Define(define) => write!(f, "d{define}"),
            Expr::Running(process) => write!(f, "p{process}.running"),
            Expr::Not(operand) => write!(f, "!{operand}"),
            Expr::Binary(_, operator, two) => write!(f, "({} {operator} {})", two[0], two[1]),
            Expr::If(three) => write!(f, "({} ? {} : {})", three[0], three[1], three[2]),
            Expr::In(element, set) => write!(f, "({element} in {{{}}})", listed(set)),
        }
    }
}

impl Display for Choice {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Choice::Among(options) if options.len() == 1 => write!(f, "{}", options[0]),
            Choice::Among(options) => write!(f, "{{{}}}", listed(options)),
            Choice::Case(arms) => {
                write!(f, "case ")?;
                arms.iter().try_for_each(|(guard, choice)| write!(f, "{guard} : {choice}; "))?;
                write!(f, "esac")
            }
        }
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Formula::Atom(expr) => write!(f, "{expr}"),
            Formula::Unary(operator, None, operand) => write!(f, "({operator} {operand})"),
            Formula::Unary(operator, Some((low, high)), operand) => match operator.len() {
                1 => write!(f, "({operator} [{low}, {high}] {operand})"),
                _ => write!(f, "({operator} {low}..{high} {operand})"),
            },
            Formula::Binary(quantifier @ ("E" | "A"), window, two) => {
                let until = window.map_or("U".into(), |(low, high)| format!("BU {low}..{high}"));
                write!(f, "{quantifier} [{} {until} {}]", two[0], two[1])
            }
            Formula::Binary(operator, _, two) => write!(f, "({} {operator} {})", two[0], two[1]),
        }
    }
}

impl Display for Property {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Property::Ctl(formula) => write!(f, "CTLSPEC {formula}"),
            Property::Compute { longest, from, to } => {
                write!(f, "COMPUTE {} [{from}, {to}]", if *longest { "MAX" } else { "MIN" })
            }
            Property::Ltl(formula) => write!(f, "LTLSPEC {formula}"),
            Property::Invariant(expr) => write!(f, "INVARSPEC {expr}"),
        }
    }
}

impl Model {
    fn write_steps(&self, f: &mut Formatter, process: usize) -> Result {
        for (at, variable) in self.variables.iter().enumerate() {
            for (_, choice) in variable.next.iter().filter(|(owner, _)| *owner == process) {
                writeln!(f, "ASSIGN next(v{at}) := {choice};")?;
            }
        }
        Ok(())
    }
}

impl Display for Model {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let names = (0..self.variables.len()).map(Expr::Now).chain((0..self.defines.len()).map(Expr::Define));
        let parameters = listed(names);
        writeln!(f, "MODULE main")?;
        for (at, variable) in self.variables.iter().enumerate() {
            let section = match variable.role {
                Role::State => "VAR",
                Role::Frozen => "FROZENVAR",
                Role::Input => "IVAR",
            };
            writeln!(f, "{section} v{at} : {};", variable.of)?;
            variable.always.iter().try_for_each(|choice| writeln!(f, "ASSIGN v{at} := {choice};"))?;
            variable.initial.iter().try_for_each(|choice| writeln!(f, "ASSIGN init(v{at}) := {choice};"))?;
        }
        (1..=self.processes).try_for_each(|at| writeln!(f, "VAR p{at} : process part{at}({parameters});"))?;
        self.defines.iter().enumerate().try_for_each(|(at, body)| writeln!(f, "DEFINE d{at} := {body};"))?;
        self.write_steps(f, 0)?;
        for (section, conditions) in
            [("INIT", &self.init), ("INVAR", &self.invar), ("TRANS", &self.trans), ("JUSTICE", &self.justice)]
        {
            conditions.iter().try_for_each(|condition| writeln!(f, "{section} {condition}"))?;
        }
        self.compassion.iter().try_for_each(|pair| writeln!(f, "COMPASSION ({})", listed(pair)))?;
        self.properties.iter().try_for_each(|property| writeln!(f, "{property}"))?;
        for process in 1..=self.processes {
            writeln!(f, "MODULE part{process}({parameters})")?;
            self.write_steps(f, process)?;
        }
        Ok(())
    }
}
