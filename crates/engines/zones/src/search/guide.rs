//! A guess at how far a state is from a goal, to steer a dive.

use std::collections::{BTreeMap, VecDeque};

use foldhash::HashSet;
use fusee_program::{Expr, Fold, FoldKind, Operator, Routine};
use fusee_timed::Predicate;

use crate::explorer::Explorer;
use crate::tables::Tables;
use crate::zone::Bound;

const FAR: u32 = 1 << 16;

pub(crate) enum Guide {
    /// The fewest edges from each location of the process whose cell this is.
    Edges(usize, Vec<u32>),
    /// The value of a routine, or 0 if that is negative.
    Gap(Routine),
    Sum(Vec<Guide>),
    Least(Vec<Guide>),
}

impl Guide {
    pub fn to_predicate(tables: &mut Tables, predicate: &Predicate) -> Self {
        match predicate {
            Predicate::Data(expr) => Self::to(tables, expr, true),
            Predicate::All(parts) => Guide::Sum(parts.iter().map(|part| Self::to_predicate(tables, part)).collect()),
            Predicate::Any(parts) => Guide::Least(parts.iter().map(|part| Self::to_predicate(tables, part)).collect()),
            Predicate::Clock(_) | Predicate::Deadlock(_) => Guide::Sum(Vec::new()),
        }
    }

    fn to(tables: &mut Tables, expr: &Expr, truth: bool) -> Self {
        if let Some((process, location)) = tables.location_tested(expr).filter(|_| truth) {
            return Self::to_locations(tables, process, &[location]);
        }
        let gap = match expr {
            Expr::Not(operand) => return Self::to(tables, operand, !truth),
            Expr::All(parts) | Expr::Any(parts) => {
                return match matches!(expr, Expr::All(_)) == truth {
                    true => Guide::Sum(parts.iter().map(|part| Self::to(tables, part, truth)).collect()),
                    false => Self::to_any(tables, parts, truth),
                };
            }
            Expr::Binary(binary) if binary.operator.is_comparison() && tables.location_tested(expr).is_none() => {
                let apply = |operator, left, right| Expr::binary(operator, left, right, binary.span);
                let over = apply(Operator::Subtract, binary.left.clone(), binary.right.clone());
                let under = apply(Operator::Subtract, binary.right.clone(), binary.left.clone());
                let beyond = |gap| apply(Operator::Add, gap, Expr::Int(1));
                match (binary.operator, truth) {
                    (Operator::Equal, true) | (Operator::Unequal, false) => Some(apply(Operator::Max, over, under)),
                    (Operator::AtMost, true) | (Operator::Greater, false) => Some(over),
                    (Operator::AtLeast, true) | (Operator::Less, false) => Some(under),
                    (Operator::Less, true) | (Operator::AtLeast, false) => Some(beyond(over)),
                    (Operator::Greater, true) | (Operator::AtMost, false) => Some(beyond(under)),
                    _ => None,
                }
            }
            Expr::Fold(fold) if fold.kind == if truth { FoldKind::All } else { FoldKind::Any } => {
                let missing = if truth { fold.body.clone().negated() } else { fold.body.clone().negated().negated() };
                Some(Expr::Fold(Box::new(Fold { kind: FoldKind::Sum, body: missing, ..**fold })))
            }
            _ => None,
        };
        Guide::Gap(
            tables.routines.add(
                gap.unwrap_or_else(|| if truth { expr.clone().negated() } else { expr.clone().negated().negated() }),
            ),
        )
    }

    /// The locations of a process share one table.
    fn to_any(tables: &mut Tables, parts: &[Expr], truth: bool) -> Self {
        let (mut locations, mut guides) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for mut part in parts {
            while let Expr::All(inner) | Expr::Any(inner) = part
                && let [only] = &inner[..]
            {
                part = only;
            }
            match tables.location_tested(part).filter(|_| truth) {
                Some((process, location)) => locations.entry(process).or_default().push(location),
                None => guides.push(Self::to(tables, part, truth)),
            }
        }
        guides.extend(locations.iter().map(|(&process, locations)| Self::to_locations(tables, process, locations)));
        Guide::Least(guides)
    }

    fn to_locations(tables: &Tables, process: usize, locations: &[usize]) -> Self {
        let incoming = tables.incoming(process);
        let (mut edges, mut pending) =
            (vec![FAR; incoming.len()], locations.iter().map(|&location| (location, 0)).collect::<VecDeque<_>>());
        while let Some((location, distance)) = pending.pop_front() {
            if edges[location] == FAR {
                edges[location] = distance.min(FAR - 1);
                pending.extend(incoming[location].iter().map(|action| (action.source, distance + 1)));
            }
        }
        Guide::Edges(tables.processes[process].cell, edges)
    }

    pub fn distance<B: Bound>(&self, explorer: &mut Explorer<B>) -> u32 {
        match self {
            Guide::Edges(cell, edges) => edges[explorer.cells()[*cell] as usize],
            Guide::Gap(routine) => explorer.run(*routine).map_or(FAR, |gap| gap.clamp(0, FAR as i32) as u32),
            Guide::Sum(parts) => parts.iter().fold(0, |sum, part| part.distance(explorer).saturating_add(sum)),
            Guide::Least(parts) => parts.iter().map(|part| part.distance(explorer)).min().unwrap_or(FAR),
        }
    }
}

/// Remembers which values each cell has had at each distance. Where the guide sees no progress, a state with a new value
/// is the best bet, and there are only few of those (best-first width search, after Lipovetzky and Geffner).
#[derive(Default)]
pub(super) struct Novelty(HashSet<(u32, u32, i32)>);

impl Novelty {
    /// Puts the states that show nothing new after all others.
    pub fn rank(&mut self, distance: u32, cells: &[i32]) -> u32 {
        let known = self.0.len();
        self.0.extend((0..).zip(cells).map(|(cell, &value)| (distance, cell, value)));
        if self.0.len() > known { distance } else { distance | 1 << 31 }
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<(u32, u32, i32)>()
    }
}
