//! From the lists of an AIGER file to a design and its questions.

use flussab_aiger::aig::SymbolTarget;
use foldhash::HashMap;
use fusee_circuit::{Atom, Design, Label, Lit, Question, Role, Signal, Sort, System};
use fusee_core::Diagnostic;
use fusee_logic::{Ltl, Window};

use crate::read::Circuit;

#[derive(Clone, Copy)]
enum Variable {
    Gate([u32; 2]),
    /// A gate whose operands are being built.
    Open([u32; 2]),
    Built(Lit),
}

struct Builder {
    system: System,
    variables: HashMap<u32, Variable>,
}

fn malformed(literal: u32, problem: &str) -> Diagnostic {
    Diagnostic::error("circuit", format!("literal {literal} {problem}"))
}

impl Builder {
    fn define(&mut self, literal: u32, variable: Variable) -> Result<(), Diagnostic> {
        if literal & 1 != 0 {
            return Err(malformed(literal, "is odd, so it cannot be defined"));
        }
        self.variables.insert(literal >> 1, variable).map_or(Ok(()), |_| Err(malformed(literal, "is defined twice")))
    }

    fn built(&self, literal: u32) -> Option<Lit> {
        let Some(Variable::Built(lit)) = self.variables.get(&(literal >> 1)) else { return None };
        Some(lit.negated_if(literal & 1 != 0))
    }

    /// The gates of a text file may come in any order.
    fn lit(&mut self, root: u32) -> Result<Lit, Diagnostic> {
        let mut path = Vec::new();
        loop {
            if let Some(lit) = self.built(root) {
                return Ok(lit);
            }
            let literal = path.pop().unwrap_or(root);
            let Some(&(Variable::Gate(operands) | Variable::Open(operands))) = self.variables.get(&(literal >> 1))
            else {
                return Err(malformed(literal, "is used but not defined"));
            };
            let missing = match operands.map(|operand| self.built(operand)) {
                [Some(left), Some(right)] => {
                    self.variables.insert(literal >> 1, Variable::Built(self.system.aig.and(left, right)));
                    continue;
                }
                [left, _] => operands[usize::from(left.is_some())],
            };
            self.variables.insert(literal >> 1, Variable::Open(operands));
            if let Some(Variable::Open(_)) = self.variables.get(&(missing >> 1)) {
                return Err(malformed(missing, "depends on itself"));
            }
            path.extend([literal, missing]);
        }
    }

    fn lits(&mut self, literals: &[u32]) -> Result<Vec<Lit>, Diagnostic> {
        literals.iter().map(|&literal| self.lit(literal)).collect()
    }
}

pub fn design(circuit: &Circuit) -> Result<(Design, Vec<(String, Question)>), Diagnostic> {
    let symbols: HashMap<_, _> = circuit.symbols.iter().map(|symbol| (symbol.target, &symbol.name)).collect();
    let name = |target: fn(usize) -> SymbolTarget, letter: char, position: usize| {
        symbols.get(&target(position)).map_or_else(|| format!("{letter}{position}"), |name| name.to_string())
    };
    let signal = |name, role, lit| Signal { name, role, sort: Sort::Boolean, bits: vec![lit] };
    let label = |variable: usize| Label { variable: Some(variable as u32), ..Label::default() };

    let mut builder = Builder { system: System::default(), variables: HashMap::default() };
    let mut signals = Vec::new();
    builder.define(0, Variable::Built(Lit::FALSE))?;
    for (position, &literal) in circuit.inputs.iter().enumerate() {
        let lit = builder.system.add_input(label(signals.len()));
        builder.define(literal, Variable::Built(lit))?;
        signals.push(signal(name(SymbolTarget::Input, 'i', position), Role::Input, lit));
    }
    for latch in &circuit.latches {
        let (position, lit) = builder.system.add_latch(latch.initialization, label(signals.len()));
        builder.define(latch.state, Variable::Built(lit))?;
        signals.push(signal(name(SymbolTarget::Latch, 'l', position), Role::State, lit));
    }
    for gate in &circuit.and_gates {
        builder.define(gate.output, Variable::Gate(gate.inputs))?;
    }
    for gate in &circuit.and_gates {
        builder.lit(gate.output)?;
    }
    for (position, latch) in circuit.latches.iter().enumerate() {
        builder.system.latches[position].next = builder.lit(latch.next_state)?;
    }
    builder.system.step_constraints = builder.lits(&circuit.invariant_constraints)?;
    builder.system.step_constraints.retain(|&lit| lit != Lit::TRUE);
    builder.system.justice = builder.lits(&circuit.fairness_constraints)?;

    let mut named = |literals: &[u32], target, letter| -> Result<Vec<_>, Diagnostic> {
        let lits = builder.lits(literals)?.into_iter().enumerate();
        Ok(lits.map(|(position, lit)| Atom { lit, text: name(target, letter, position) }).collect())
    };
    let outputs = named(&circuit.outputs, SymbolTarget::Output, 'o')?;
    let bad = named(&circuit.bad_state_properties, SymbolTarget::BadStateProperty, 'b')?;
    signals.extend(outputs.iter().chain(&bad).map(|atom| signal(atom.text.clone(), Role::Defined, atom.lit)));

    let never =
        |atom: Atom| (atom.text.clone(), Question::Invariant { holds: Ltl::Atom(atom).negated(), on_steps: true });
    let mut questions: Vec<_> = if bad.is_empty() { outputs } else { bad }.into_iter().map(never).collect();
    for (position, literals) in circuit.justice_properties.iter().enumerate() {
        let name = name(SymbolTarget::JusticeProperty, 'j', position);
        let recurring = builder.lits(literals)?.into_iter().enumerate().map(|(part, lit)| {
            Ltl::Atom(Atom { lit, text: format!("{name}[{part}]") }).eventually(Window::ALL).always(Window::ALL)
        });
        let question = Question::Ltl(Ltl::All(recurring.collect()).negated());
        questions.push((name, question));
    }
    Ok((Design { system: builder.system, signals, ..Design::default() }, questions))
}
