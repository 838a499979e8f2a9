//! What holds right after a send. A copy of the network notes each send until the next transition.

use fusee_core::Span;
use fusee_program::{Address, ClockTest, Expr, Extent, Operator, Shape, Storage};
use fusee_timed::{Clock, Network, Predicate, Process, Synchronisation};
use fusee_zones::Outcome;

use crate::notes::{Note, binary, either, prepend};
use crate::{Linter, Report, Slip, does_not_replay, edge_name, witness};

/// A channel, or an array of them.
#[derive(Clone, Copy)]
pub struct Channels {
    named: Extent,
    /// The whole variable that they are part of.
    family: Extent,
}

impl Channels {
    /// Such as `go`, `go[2]` or `P.go`.
    pub fn named(network: &Network, name: &str) -> Option<Self> {
        let is_named = |&address: &Address| {
            let full = network.program.name_of(address).unwrap_or_default();
            full.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
        };
        let is_channel = |leaf: &Shape| matches!(leaf, Shape::Channel { .. });
        let variables = network.program.variables().filter(|variable| variable.storage == Storage::Constant);
        variables.filter(|variable| variable.shape.has(&is_channel)).find_map(|variable| {
            let (cells, mut named) = (variable.cells(), variable.cells().filter(is_named));
            let first = named.next()?;
            let named = Extent { first, last: named.next_back().unwrap_or(first) };
            Some(Self { named, family: Extent { first: cells.start, last: cells.end - 1 } })
        })
    }
}

/// An address as an integer.
fn number(address: &Expr) -> Option<Expr> {
    Some(match address {
        Expr::Address(address) => Expr::Int(*address),
        Expr::Field(record, offset) => binary(Operator::Add, number(record)?, Expr::Int(*offset)),
        Expr::Element(element) => {
            let position = binary(Operator::Subtract, element.index.clone(), Expr::Int(element.indices.low));
            binary(
                Operator::Add,
                number(&element.array)?,
                binary(Operator::Multiply, position, Expr::Int(element.stride)),
            )
        }
        Expr::If(parts) => either(parts[0].clone(), number(&parts[1])?, number(&parts[2])?),
        _ => return None,
    })
}

/// Whether the channel is one of `these`, for the start of the sender's update. Nothing if that is too late to tell.
fn is_among(network: &Network, sync: &Synchronisation, these: Extent) -> Option<Expr> {
    let possible = Extent::of(&sync.channel);
    if !possible.overlaps(these) || (these.contains(possible.first) && these.contains(possible.last)) {
        return Some(Expr::Int(possible.overlaps(these).into()));
    }
    let (read, written) =
        (network.program.effects(&sync.channel).reads, network.program.effects(&network.before_update).writes);
    let sent = number(&sync.channel).filter(|_| !read.iter().any(|cells| written.overlaps(cells)))?;
    let from = binary(Operator::AtLeast, sent.clone(), Expr::Int(these.first));
    Some(Expr::all([from, binary(Operator::AtMost, sent, Expr::Int(these.last))]))
}

impl Linter<'_> {
    /// Whether the condition holds once the updates of each send have run.
    pub fn sync_post(&self, channels: Channels, condition: &Predicate) -> Report {
        let copy = self.noting_sends(channels, |_, _| Some(Expr::Int(1)));
        self.after_sends(copy, condition, "the condition can be false right after")
    }

    /// Whether every other process of the template receives each send, unless `ignored` holds right after it.
    pub fn receives(&self, channels: Channels, template: &str, ignored: &Predicate) -> Report {
        let instances: Vec<_> = self.network.processes.iter().filter(|process| process.template == template).collect();
        let mut copy = self.noting_sends(channels, |sender, sync| self.addressed(&instances, channels, sender, sync));
        if let Some(Noting { network, owed, .. }) = &mut copy {
            let fewer = binary(Operator::Max, binary(Operator::Subtract, owed.value(), Expr::Int(1)), Expr::Int(0));
            let receivers = network.processes.iter_mut().filter(|process| process.template == template);
            for edge in receivers.flat_map(|process| &mut process.edges).filter(|edge| edge.receives()) {
                prepend(owed.set(fewer.clone()), &mut edge.update);
            }
        }
        self.after_sends(copy, ignored, &format!("a process of {template} can miss"))
    }

    /// How many instances a send is meant for: all, but for those that listen only on other elements of its array.
    fn addressed(
        &self,
        instances: &[&Process],
        channels: Channels,
        sender: &Process,
        sync: &Synchronisation,
    ) -> Option<Expr> {
        let heard_by = |process: &Process| -> Vec<Extent> {
            let receptions = process.edges.iter().flat_map(|edge| &edge.sync).filter(|sync| !sync.sends);
            receptions.map(|sync| Extent::of(&sync.channel)).filter(|heard| heard.overlaps(channels.family)).collect()
        };
        let (mut listeners, mut others, mut is_heard) = (Expr::Int(0), 0, Vec::new());
        for process in instances {
            let heard = heard_by(process).into_iter().map(|heard| is_among(self.network, sync, heard));
            let heard: Vec<Expr> = heard.collect::<Option<_>>()?;
            is_heard.extend(heard.iter().cloned());
            if process.cell != sender.cell {
                listeners = match if heard.is_empty() { Expr::Int(1) } else { Expr::any(heard) } {
                    Expr::Int(0) => listeners,
                    listens => binary(Operator::Add, listeners, listens),
                };
                others += 1;
            }
        }
        Some(either(Expr::any(is_heard), listeners, Expr::Int(others)))
    }

    fn noting_sends(
        &self,
        channels: Channels,
        owes: impl Fn(&Process, &Synchronisation) -> Option<Expr>,
    ) -> Option<Noting> {
        let mut network = self.network.clone();
        let owed = Note::new(&mut network, self.network.processes.len() as i32);
        let since = network.program.declare("#since".into(), Shape::Clock { hybrid: false }, Storage::Constant);
        network.clocks.push(Clock { name: "#since".into(), address: since, initial: 0 });
        prepend(owed.set(Expr::Int(0)), &mut network.before_update);
        for (process, original) in network.processes.iter_mut().zip(&self.network.processes) {
            for edge in &mut process.edges {
                let Some(sync) = edge.sync.as_ref().filter(|sync| sync.sends) else { continue };
                let is_watched = is_among(self.network, sync, channels.named)?;
                if is_watched != Expr::Int(0) {
                    let reset = Expr::SetClock(Box::new([Expr::Address(since), Expr::Int(0)]), sync.span);
                    let note = owed.set(either(is_watched, owes(original, sync)?, Expr::Int(0)));
                    prepend(Expr::Sequence(vec![note, reset]), &mut edge.update);
                }
            }
        }
        Some(Noting { network, owed, since })
    }

    /// Seeks a send that leaves something owed, and after which `excuse` is false.
    fn after_sends(&self, copy: Option<Noting>, excuse: &Predicate, complaint: &str) -> Report {
        let Some(Noting { network, owed, since }) = copy else {
            return Report::unknown("the channel of a send cannot be told once the updates have begun");
        };
        let (left, span) = (Some(Expr::Address(since)), Span::default());
        let at_once = Predicate::Clock(ClockTest { left, right: None, bound: Expr::Int(0), strict: false, span });
        let unwanted = Predicate::All(vec![Predicate::Data(owed.is(0).negated()), at_once, excuse.negated()]);
        let outcome = self.avoids(&network, &unwanted);
        let Some(run) = witness(&outcome) else { return outcome.into() };
        let send = run.iter().rev().find_map(|step| step.transition.as_ref()?.moves.first());
        match (send, self.replayed(run, &excuse.negated())) {
            (Some(send), Ok(evidence)) => {
                let process = &self.network.processes[send.process];
                let edge = &process.edges[send.edge];
                let message = format!("{complaint} the send on {} of {}", edge_name(process, edge), process.name);
                let slips = vec![Slip { message, span: edge.sync.as_ref().map_or(edge.span, |sync| sync.span) }];
                Report { outcome: Outcome { evidence: Some(evidence), ..outcome }, slips }
            }
            (None, _) => does_not_replay("it has no send".into()),
            (_, Err(why)) => does_not_replay(why),
        }
    }
}

/// A copy of a network with the same edges.
struct Noting {
    network: Network,
    /// Not 0 if the last transition was a send that is to be looked at.
    owed: Note,
    /// The clock that the last such send has reset.
    since: Address,
}
