//! The game, state by state, on the whole past formulas and on listed values.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use fusee_core::Rational;
use fusee_requirements::{Clock, Definitions, Expr, Kind, Project, Role};

type Choice = Vec<(Arc<str>, Rational)>;

/// For each `Previous` its value, and for each `Since` the ages of the starts that still hold. Empty at first.
type Memory = Vec<(Rational, BTreeSet<u64>)>;

/// The assumptions are met, the guarantees are met, and the next state.
type Step = (bool, bool, usize);

fn choices(project: &Project, role: Role, roots: &[Expr], values_of: &dyn Fn(&str) -> Vec<Rational>) -> Vec<Choice> {
    let read = Expr::variables(roots, &Definitions::new());
    let variables = project.variables.iter().filter(|variable| variable.role == Some(role));
    let names = variables.map(|variable| &variable.name).filter(|name| read.iter().any(|(other, _)| other == *name));
    names.fold(vec![Vec::new()], |choices, name| {
        let extended = |choice: &Choice| {
            Vec::from_iter(values_of(name).into_iter().map(|value| [&choice[..], &[(name.clone(), value)]].concat()))
        };
        choices.iter().flat_map(extended).collect()
    })
}

/// The values of the parts, which come operands first with the positions of those, and the memory after the step.
fn step(parts: &[(Kind, Vec<usize>)], memory: &Memory, choice: &Choice) -> (Vec<Rational>, Memory) {
    let (mut values, mut next) = (Vec::<Rational>::new(), Memory::new());
    for (kind, operands) in parts {
        let (value, is) = (|n: usize| values[operands[n]].clone(), |n: usize| !values[operands[n]].is_zero());
        let (truth, before) = (|holds: bool| Rational::from(u8::from(holds)), memory.get(next.len()));
        values.push(match kind {
            Kind::Bool(holds) => truth(*holds),
            Kind::Number(number, _) => number.clone(),
            Kind::Variable(name) => choice.iter().find(|(other, _)| other == name).unwrap().1.clone(),
            Kind::Not => truth(!is(0)),
            Kind::And => truth(is(0) && is(1)),
            Kind::Or => truth(is(0) || is(1)),
            Kind::Implies => truth(!is(0) || is(1)),
            Kind::Iff => truth(is(0) == is(1)),
            Kind::Compare(comparison) => truth(comparison.accepts(value(0).cmp(&value(1)))),
            Kind::If => value(if is(0) { 1 } else { 2 }),
            Kind::Previous => {
                next.push((value(1), BTreeSet::new()));
                before.map_or(value(0), |(earlier, _)| earlier.clone())
            }
            Kind::Since(window) => {
                let older = before.into_iter().filter(|_| is(0)).flat_map(|(_, ages)| ages).map(|age| age + 1);
                let kept = older.filter_map(|age| match window.last {
                    Some(last) => (age <= last).then_some(age),
                    None => Some(age.min(window.first)),
                });
                let ages: BTreeSet<u64> = kept.chain(is(1).then_some(0)).collect();
                let holds = ages.iter().any(|&age| window.contains(age));
                next.push((Rational::ZERO, ages));
                truth(holds)
            }
            arithmetic => arithmetic.apply(&Vec::from_iter((0..operands.len()).map(value))).unwrap(),
        });
    }
    (values, next)
}

pub fn is_realizable(project: &Project, guarantees: &[usize], values_of: &dyn Fn(&str) -> Vec<Rational>) -> bool {
    let formula =
        |position: usize| project.requirements[position].sentence().unwrap().past(Clock::Absent).unwrap().formula();
    let assumptions =
        Vec::from_iter((0..project.requirements.len()).filter(|&one| project.requirements[one].is_assumption));
    let roots =
        [&assumptions[..], guarantees].map(|set| set.iter().fold(Expr::truth(true), |all, &one| all & formula(one)));
    let (mut parts, mut positions) = (Vec::new(), HashMap::new());
    for root in &roots {
        root.walk(&mut |part| {
            positions.insert(part.clone(), parts.len());
            parts.push((part.kind().clone(), part.operands().iter().map(|operand| positions[operand]).collect()));
        });
    }
    let [inputs, outputs] = [Role::Input, Role::Output].map(|role| choices(project, role, &roots, values_of));
    let (mut states, mut numbers) = (vec![Memory::new()], HashMap::from([(Memory::new(), 0)]));
    let mut moves: Vec<Vec<Vec<Step>>> = Vec::new();
    while let Some(state) = states.get(moves.len()).cloned() {
        let mut follow = |input: &Choice, output: &Choice| {
            let (values, next) = step(&parts, &state, &[&input[..], output].concat());
            let [assumed, guaranteed] = roots.each_ref().map(|root| !values[positions[root]].is_zero());
            let next = if assumed && guaranteed { next } else { Memory::new() };
            let number = *numbers.entry(next).or_insert_with_key(|next| {
                states.push(next.clone());
                states.len() - 1
            });
            (assumed, guaranteed, number)
        };
        moves.push(inputs.iter().map(|input| outputs.iter().map(|output| follow(input, output)).collect()).collect());
    }
    let mut viable = vec![true; states.len()];
    loop {
        let wins = |&(assumed, guaranteed, next): &Step| !assumed || guaranteed && viable[next];
        let kept: Vec<bool> = moves.iter().map(|inputs| inputs.iter().all(|steps| steps.iter().any(wins))).collect();
        if kept == viable {
            return viable[0];
        }
        viable = kept;
    }
}
