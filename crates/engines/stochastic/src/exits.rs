//! The edges that leave a location, prepared for many runs.

use std::ops::Range;
use std::sync::Arc;

use fusee_core::Span;
use fusee_program::{Address, Expr, Routine};
use fusee_timed::{Edge, Obstacle, Process, Select};

use crate::compiler::Compiler;
use crate::conditions::{Condition, Real, Whole};
use crate::readers::written;

/// An edge that leaves a location, with one value for each of its selections.
pub struct Exit<'a> {
    pub edge: &'a Edge,
    pub selected: Selection,
    pub guard: Condition,
    pub channel: Option<Whole>,
    pub is_urgent: bool,
    pub way: Arc<Way>,
    /// If its branches send different messages, what stands in for it once each of them is drawn.
    pub forks: Vec<Exit<'a>>,
}

/// Cells with their values.
pub type Selection = Box<[(Address, i32)]>;

/// There is one for each value that an edge after a branchpoint selects.
pub struct Branch {
    pub selected: Selection,
    pub weight: Real,
    pub way: Arc<Way>,
}

pub struct Way {
    pub action: Option<Action>,
    pub end: End,
}

pub enum End {
    Location(usize),
    Branches(Vec<Branch>),
}

pub struct Action {
    pub routine: Routine,
    /// The variables that it may change.
    pub writes: Box<[Range<Address>]>,
}

pub fn refusal<T>(reason: &str, span: Span) -> Result<T, Obstacle> {
    Err(Obstacle { reason: reason.into(), span })
}

pub fn conjunction(conditions: &[fusee_timed::Condition]) -> Expr {
    Expr::all(conditions.iter().map(|condition| condition.expr.clone()))
}

/// Each way to give values to what is selected at one stage of some paths. Each path has its own cells for those.
fn selections(paths: &[Edge], stage: usize) -> Vec<Selection> {
    let selects = |path: &Edge| path.selects.iter().filter(|select| select.stage == stage).cloned().collect::<Vec<_>>();
    let combinations = selects(&paths[0]).iter().fold(vec![Vec::new()], |all: Vec<Vec<i32>>, Select { range, .. }| {
        all.iter().flat_map(|earlier| range.values().map(move |value| [&earlier[..], &[value]].concat())).collect()
    });
    let cells: Vec<Address> = paths.iter().flat_map(selects).map(|select| select.cell).collect();
    combinations.into_iter().map(|values| cells.iter().copied().zip(values.into_iter().cycle()).collect()).collect()
}

pub fn action(compiler: &mut Compiler, update: &Expr) -> Option<Action> {
    Some(Action { routine: compiler.effect(update)?, writes: written(compiler.program, update).collect() })
}

pub fn exits<'a>(
    compiler: &mut Compiler,
    process: &'a Process,
    source: usize,
    receives: bool,
) -> Result<Vec<Exit<'a>>, Obstacle> {
    let mut exits = Vec::new();
    for paths in
        process.edges.chunk_by(|one, other| one.drawn[0] == other.drawn[0]).filter(|paths| paths[0].source == source)
    {
        let edge = &paths[0];
        let forks = sends_by_branch(paths)?;
        if edge.receives() != receives {
            continue;
        }
        let whole = Arc::new(way(compiler, paths, 0));
        for selected in selections(paths, 0) {
            compiler.bindings = selected.to_vec();
            let mut exit = Exit::new(compiler, edge, selected, whole.clone());
            for path in paths.iter().filter(|_| forks) {
                let rest = Arc::new(way(compiler, std::slice::from_ref(path), 1));
                exit.forks.push(Exit::new(compiler, path, Selection::default(), rest));
                exit.channel = None;
            }
            exits.push(exit);
        }
        compiler.bindings.clear();
    }
    Ok(exits)
}

impl<'a> Exit<'a> {
    fn new(compiler: &mut Compiler, edge: &'a Edge, selected: Selection, way: Arc<Way>) -> Self {
        Self {
            edge,
            selected,
            guard: compiler.condition(&conjunction(&edge.guard)),
            channel: edge.sync.as_ref().map(|sync| compiler.whole(&sync.channel)),
            is_urgent: edge.sync.as_ref().is_some_and(|sync| sync.urgent),
            way,
            forks: Vec::new(),
        }
    }
}

/// Whether the paths that begin with one edge differ in their messages. Fails unless a branch can be drawn first.
fn sends_by_branch(paths: &[Edge]) -> Result<bool, Obstacle> {
    let guards = |path: &Edge| path.guard.iter().map(|condition| condition.span).collect::<Vec<_>>();
    let sync = |path: &Edge| path.sync.as_ref().map(|sync| sync.span);
    let is_plain = |path: &Edge| {
        path.drawn.len() == 2
            && path.selects.is_empty()
            && path.stages.first() == Some(&Expr::NOTHING)
            && path.sync.as_ref().is_none_or(|sync| sync.sends && !sync.urgent)
    };
    let reads_later_choice = |path: &Edge| {
        let is_chosen_later =
            |part: &Expr| path.selects.iter().any(|select| select.stage > 0 && *part == Expr::Address(select.cell));
        let mut labels = path.guard.iter().map(|one| &one.expr).chain(path.sync.iter().map(|sync| &sync.channel));
        labels.any(|label| label.contains(is_chosen_later))
    };
    let (first, differ) = (&paths[0], paths.iter().any(|path| sync(path) != sync(&paths[0])));
    if paths.iter().any(|path| guards(path) != guards(first)) {
        refusal("in a random run, an edge after a branchpoint can have no guard", first.span)
    } else if paths.iter().any(reads_later_choice) {
        refusal("in a random run, no guard or channel can read what is selected after a branchpoint", first.span)
    } else if differ && !paths.iter().all(is_plain) {
        let reason = "in a random run, an edge after a branchpoint can only send, on a channel that is not urgent, \
                      with no selection on its way and no update or other branchpoint before it";
        refusal(reason, first.span)
    } else {
        Ok(differ)
    }
}

/// The paths agree up to the drawn edge at this depth.
fn way(compiler: &mut Compiler, paths: &[Edge], depth: usize) -> Way {
    let action = action(compiler, paths[0].stages.get(depth).unwrap_or(&paths[0].update));
    if paths[0].drawn.len() == depth + 1 {
        return Way { action, end: End::Location(paths[0].target) };
    }
    let branch = |same: &[Edge]| {
        let (weight, way) = (compiler.real(&same[0].weights[depth]), Arc::new(way(compiler, same, depth + 1)));
        selections(same, depth + 1).into_iter().map(move |selected| Branch { selected, weight, way: way.clone() })
    };
    let branches = paths.chunk_by(|one, other| one.drawn[depth + 1] == other.drawn[depth + 1]);
    Way { action, end: End::Branches(branches.flat_map(branch).collect()) }
}
