//! Finds what keeps a network or a question from being run exactly.

use fusee_core::Span;
use fusee_program::{Expr, Extent, Math, Program, Shape};

use crate::{Edge, Network, Obstacle, Question};

/// The first construct of the network that exact semantics cannot run.
pub fn obstacle(network: &Network) -> Option<Obstacle> {
    let refusal = network.refusals.first().cloned();
    let start =
        network.real_starts.iter().find(|start| network.clocks.iter().any(|clock| clock.address == start.clock));
    let reason = "a clock that starts at a fraction or below zero is not supported";
    refusal
        .or(start.map(|start| Obstacle { reason: reason.into(), span: start.span }))
        .or_else(|| obstacle_among(network, network.expressions()))
        .or_else(|| network.edges().find_map(timed_urgency))
}

/// The first such construct in the question itself.
pub fn obstacle_in(network: &Network, question: &Question) -> Option<Obstacle> {
    obstacle_among(network, &question.expressions())
}

fn obstacle_among<'a>(network: &'a Network, roots: impl IntoIterator<Item = &'a Expr>) -> Option<Obstacle> {
    let mut found = None;
    // Not every expression has a place, so the latest one that was passed stands in.
    let mut nearby = Span::default();
    network.program.walk(roots, &mut |expr| {
        nearby = span_of(expr).unwrap_or(nearby);
        if found.is_none() {
            found = objection(network, expr).map(|reason| Obstacle { reason, span: nearby });
        }
    });
    found
}

fn span_of(expr: &Expr) -> Option<Span> {
    match expr {
        Expr::Unsupported(_, span) | Expr::Math(_, _, span) => Some(*span),
        Expr::Flow(flow) => Some(flow.span),
        Expr::ClockTest(test) => Some(test.span),
        Expr::Binary(binary) => Some(binary.span),
        Expr::Store(store) => Some(store.span),
        _ => None,
    }
}

fn objection(network: &Network, expr: &Expr) -> Option<String> {
    const STEERS: &str = "a real value (a double, the value of a clock or a random draw) steers the model";
    let program = &network.program;
    let is_hybrid = |clock: &Expr| {
        holds(program, clock, &Shape::Clock { hybrid: true })
            && network.clocks.iter().all(|known| known.address != Extent::of(clock).first)
    };
    let construct = match expr {
        Expr::Unsupported(what, _) => return Some(format!("{what} cannot be run")),
        Expr::Math(math, ..) if math.yields_integer() && reads_reals(program, expr) => STEERS,
        Expr::Same(sides, _) if sides.iter().any(|side| holds(program, side, &Shape::Real)) => STEERS,
        Expr::Flow(flow) if !flow.hybrid && flow.is_rate => "a clock that is not hybrid has a rate other than 0 or 1",
        Expr::Flow(flow) if !flow.hybrid => "a clock that is not hybrid is set to a real value",
        Expr::ClockTest(test) if test.left.iter().chain(&test.right).any(is_hybrid) => "a hybrid clock is tested",
        _ => return None,
    };
    Some(format!("{construct}, which exact semantics do not support"))
}

/// Whether the variable at an address has a leaf of this shape.
fn holds(program: &Program, address: &Expr, wanted: &Shape) -> bool {
    program.variable_at(Extent::of(address).first).is_some_and(|variable| variable.shape.has(&|leaf| leaf == wanted))
}

/// Whether the value depends on reals that exact semantics do not track.
fn reads_reals(program: &Program, expr: &Expr) -> bool {
    let mut found = false;
    program.walk([expr], &mut |part| {
        found |= match part {
            Expr::ClockValue(_) | Expr::Math(Math::Random(_), ..) => true,
            Expr::LoadReal(_) => !program.is_constant(part),
            _ => false,
        };
    });
    found && !program.is_constant(expr)
}

/// With a clock guard, whether time may pass would change during a delay.
fn timed_urgency(edge: &Edge) -> Option<Obstacle> {
    edge.sync.as_ref().filter(|sync| sync.urgent && (sync.sends || !sync.broadcast))?;
    let timed =
        edge.guard.iter().find(|condition| condition.expr.contains(|part| matches!(part, Expr::ClockTest(_))))?;
    Some(Obstacle {
        reason: "a clock guard on an edge with an urgent channel is not supported".into(),
        span: timed.span,
    })
}
