//! Changes as few values of a trace as it takes to satisfy a sentence.
//!
//! That is a shortest path through the states of the sentence's circuit, step by step. A number counts only by how it
//! compares with the constants, so each variable has few values to try.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use fusee_circuit::{Lit, Player, System};
use fusee_core::{Budget, Diagnostic, Rational};
use fusee_requirements::circuit::Lowering;
use fusee_requirements::{Clock, Kind, Sort, Sorts};

use crate::Demand;
use crate::numbers::{Arithmetic, Wire};
use crate::samples::{Grid, each_part, is_only_compared};

/// Of the combinations of values in one step.
const MOST_CHOICES: usize = 1 << 12;
/// Of the pairs of a step and a state that are remembered, and of a state and a choice.
const MOST_NODES: usize = 20_000_000;

/// A step, a variable and its new value. Booleans are 0 and 1.
pub type Mending = (usize, Arc<str>, Rational);

struct Knob {
    name: Arc<str>,
    bits: Vec<Lit>,
    denominator: i64,
    /// In steps of the grid.
    values: Vec<i64>,
    /// For each step, the position of the value that is as good as the one it has.
    given: Vec<usize>,
}

fn refused(why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("unsupported", format!("it cannot be repaired: {why}"))
}

impl Knob {
    fn new(name: Arc<str>, wire: &Wire, constants: &[Rational], given: Vec<Rational>) -> Result<Self, Diagnostic> {
        let (bits, denominator, marks) = match wire {
            Wire::Truth(lit) => (vec![*lit], 1, &[Rational::ZERO][..]),
            Wire::Number(number) => (number.bits.clone(), number.denominator, constants),
        };
        let class = |value: &Rational| (marks.partition_point(|mark| mark < value), marks.binary_search(value).is_ok());
        let mut classes = BTreeMap::new();
        for mark in marks {
            let near = i64::try_from((mark * Rational::from(denominator)).floor())
                .map_err(|_| refused("a constant is too large"))?;
            let around = if matches!(wire, Wire::Truth(_)) { &[0, 1][..] } else { &[0, 1, -1] };
            for value in around.iter().map(|offset| near.saturating_add(*offset)) {
                classes.entry(class(&(Rational::from(value) / Rational::from(denominator)))).or_insert(value);
            }
        }
        let position = |value: &Rational| classes.keys().position(|known| *known == class(value));
        let given = given.iter().map(position).collect::<Option<_>>();
        let given = given.ok_or_else(|| refused(format!("`{name}` has a value that its type has not")))?;
        Ok(Self { name, bits, denominator, values: classes.into_values().collect(), given })
    }
}

/// `values_of` gives the whole run of a variable. Gives nothing if no trace of that length satisfies the sentence.
pub fn repair(
    demand: &Demand,
    mut sorts: Sorts,
    clock: Clock,
    length: usize,
    values_of: impl Fn(&str) -> Vec<Rational>,
    budget: Budget,
) -> Result<Option<Vec<Mending>>, Diagnostic> {
    let sentence = demand.requirement.sentence().ok_or_else(|| refused("it is no sentence"))?;
    sorts.infer(demand.requirement.expressions(), &demand.definitions)?;
    let names: Vec<_> = demand.names().into_iter().map(|(name, _)| name).collect();
    names.iter().for_each(|name| _ = sorts.0.entry(name.clone()).or_insert(Sort::Boolean));
    if names.iter().any(|name| sorts.0[name] != Sort::Boolean) && !is_only_compared([demand].into_iter()) {
        return Err(refused("it does more with numbers than to compare them with constants"));
    }
    let mut constants = vec![Rational::ZERO];
    each_part([demand].into_iter(), &mut |part| {
        if let Kind::Number(value, _) = part.kind() {
            constants.extend([value.clone(), -value]);
        }
    });
    constants.sort();
    constants.dedup();

    let (mut system, grid) = (System::default(), Grid::of([demand].into_iter()));
    let mut lowering = Lowering::new(&mut system, &demand.definitions, &sorts);
    let wires: BTreeMap<_, _> =
        names.iter().map(|name| (name.clone(), grid.input(&mut lowering, sorts.0[name]))).collect();
    let holds = lowering.lower(&sentence.past(clock)?.formula(), &mut Arithmetic::new(&wires))?;
    let knobs = wires.iter().map(|(name, wire)| Knob::new(name.clone(), wire, &constants, values_of(name)));
    let knobs = knobs.collect::<Result<Vec<_>, _>>()?;
    let mut choices = vec![Vec::new()];
    for knob in &knobs {
        if choices.len() * knob.values.len() > MOST_CHOICES {
            return Err(refused("it has too many variables"));
        }
        choices = choices
            .iter()
            .flat_map(|others| (0..knob.values.len()).map(move |one| [&others[..], &[one]].concat()))
            .collect();
    }
    let Some(path) = cheapest(&Moves::new(&system, holds, &knobs, &choices), length, budget)? else { return Ok(None) };
    let mut mendings = Vec::new();
    for (step, choice) in path.into_iter().enumerate() {
        for (knob, &chosen) in knobs.iter().zip(&choices[choice]).filter(|(knob, chosen)| knob.given[step] != **chosen)
        {
            mendings.push((
                step,
                knob.name.clone(),
                Rational::from(knob.values[chosen]) / Rational::from(knob.denominator),
            ));
        }
    }
    Ok(Some(mendings))
}

struct Moves<'a> {
    system: &'a System,
    holds: Lit,
    knobs: &'a [Knob],
    choices: &'a [Vec<usize>],
    /// Those of the circuit, for each choice.
    inputs: Vec<Vec<bool>>,
}

impl<'a> Moves<'a> {
    fn new(system: &'a System, holds: Lit, knobs: &'a [Knob], choices: &'a [Vec<usize>]) -> Self {
        let inputs = |choice: &Vec<usize>| {
            let bits = knobs.iter().zip(choice).flat_map(|(knob, &chosen)| {
                knob.bits
                    .iter()
                    .enumerate()
                    .map(move |(place, bit)| (bit.node(), knob.values[chosen] >> place.min(63) & 1 == 1))
            });
            let bits: HashMap<_, _> = bits.collect();
            system.inputs.iter().map(|input| bits.get(&input.lit.node()) == Some(&true)).collect()
        };
        Self { system, holds, knobs, choices, inputs: choices.iter().map(inputs).collect() }
    }

    /// The next state, and whether the trace could end with this step.
    fn take(&self, state: &[bool], choice: usize) -> (Vec<bool>, bool) {
        let mut player = Player::new(self.system, state);
        player.apply(&self.inputs[choice]);
        let holds = player.value(self.holds);
        player.advance();
        (player.state(), holds)
    }

    /// Among repairs with as few changes, the one that moves numbers least is best.
    fn cost(&self, step: usize, choice: usize) -> u64 {
        let distances =
            self.knobs.iter().zip(&self.choices[choice]).map(|(knob, &chosen)| knob.given[step].abs_diff(chosen));
        distances.filter(|&distance| distance > 0).map(|distance| (1 << 36) + distance as u64).sum()
    }
}

/// A state after some steps, with the cheapest way there.
#[derive(Clone, Copy)]
struct Node {
    state: usize,
    cost: u64,
    /// Its position among the nodes of the step before.
    parent: usize,
    choice: usize,
}

/// The choice of each step.
fn cheapest(moves: &Moves, length: usize, budget: Budget) -> Result<Option<Vec<usize>>, Diagnostic> {
    let mut states = vec![moves.system.latches.iter().map(|latch| latch.initial == Some(true)).collect::<Vec<_>>()];
    let (mut numbers, mut successors) =
        (HashMap::from([(states[0].clone(), 0)]), HashMap::<usize, Vec<(usize, bool)>>::new());
    let (mut layers, mut size) = (vec![vec![Node { state: 0, cost: 0, parent: 0, choice: 0 }]], 0);
    for step in 0..length {
        let costs: Vec<_> = (0..moves.choices.len()).map(|choice| moves.cost(step, choice)).collect();
        let mut best = BTreeMap::<usize, Node>::new();
        for (parent, node) in layers[step].iter().enumerate() {
            budget.proceed().map_err(refused)?;
            let known = successors.entry(node.state).or_insert_with(|| {
                size += costs.len();
                let numbered = |choice| {
                    let (next, holds) = moves.take(&states[node.state], choice);
                    (
                        *numbers.entry(next).or_insert_with_key(|next| {
                            states.push(next.clone());
                            states.len() - 1
                        }),
                        holds,
                    )
                };
                (0..costs.len()).map(numbered).collect()
            });
            for (choice, &(state, _)) in known.iter().enumerate().filter(|(_, (_, holds))| *holds || step + 1 < length)
            {
                let reached = Node { state, cost: node.cost + costs[choice], parent, choice };
                best.entry(state)
                    .and_modify(|old| *old = if reached.cost < old.cost { reached } else { *old })
                    .or_insert(reached);
            }
            if size + best.len() > MOST_NODES {
                return Err(refused("the trace or its deadlines are too long"));
            }
        }
        size += best.len();
        layers.push(best.into_values().collect());
    }
    let Some(mut node) = layers[length].iter().min_by_key(|node| node.cost).copied() else { return Ok(None) };
    let mut path = vec![0; length];
    for step in (0..length).rev() {
        (path[step], node) = (node.choice, layers[step][node.parent]);
    }
    Ok(Some(path))
}
