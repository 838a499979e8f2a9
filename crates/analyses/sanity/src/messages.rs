//! What holds right after a send. A copy of the network notes each send until the next transition.

use fusee_program::{Address, Cells, Expr, Extent, Operator, Shape, Storage};
use fusee_timed::{Network, Obstacle, Predicate, Process, Synchronisation};

use crate::Linter;
use crate::notes::{Note, at_most, binary, either, new_clock, prepend, prepend_to};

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
    /// Notes each send.
    pub(crate) fn noting_sends(&self, channels: Channels) -> Result<Noting, Obstacle> {
        self.noting(channels, |_, _| Some(Expr::Int(1)))
    }

    /// Notes each send that some other process of the template does not receive.
    pub(crate) fn noting_misses(&self, channels: Channels, template: &str) -> Result<Noting, Obstacle> {
        let instances: Vec<_> = self.network.processes.iter().filter(|process| process.template == template).collect();
        let listeners = self.listeners(&instances, channels);
        let mut copy = self.noting(channels, |sender, sync| self.addressed(&listeners, sender, sync))?;
        let fewer = binary(Operator::Max, binary(Operator::Subtract, copy.owed.value(), Expr::Int(1)), Expr::Int(0));
        let receivers = copy.network.processes.iter_mut().filter(|process| process.template == template);
        for edge in receivers.flat_map(|process| &mut process.edges).filter(|edge| edge.receives()) {
            prepend_to(edge, copy.owed.set(fewer.clone()));
        }
        Ok(copy)
    }

    /// The cell of each process, with the channels of the family that it may receive on.
    fn listeners(&self, instances: &[&Process], channels: Channels) -> Vec<(Address, Vec<Extent>)> {
        let mut program = self.network.program.clone();
        let mut changing: Cells = self.network.expressions().flat_map(|expr| program.effects(expr).writes).collect();
        changing.extend(self.network.edges().flat_map(|edge| &edge.selects).map(|select| select.cell..select.cell + 1));
        // A parameter that is not `const` is a variable, though most often nothing sets it.
        let mut extent = |channel: &Expr| {
            let is_fixed = !program.effects(channel).reads.iter().any(|cells| changing.overlaps(cells));
            let fixed = is_fixed.then(|| program.evaluate(channel).ok()).flatten();
            fixed.map_or(Extent::of(channel), |address| Extent::of(&Expr::Address(address as Address)))
        };
        let heard_by = |process: &&Process| {
            let receptions = process.edges.iter().flat_map(|edge| &edge.sync).filter(|sync| !sync.sends);
            let heard = receptions.map(|sync| extent(&sync.channel)).filter(|heard| heard.overlaps(channels.family));
            (process.cell, heard.collect())
        };
        instances.iter().map(heard_by).collect()
    }

    /// How many instances a send is meant for: all, but for those that listen only on other elements of its array.
    fn addressed(
        &self,
        instances: &[(Address, Vec<Extent>)],
        sender: &Process,
        sync: &Synchronisation,
    ) -> Option<Expr> {
        let (mut listeners, mut others, mut is_heard) = (Expr::Int(0), 0, Vec::new());
        for (cell, heard) in instances {
            let heard = heard.iter().map(|&heard| is_among(self.network, sync, heard));
            let heard: Vec<Expr> = heard.collect::<Option<_>>()?;
            is_heard.extend(heard.iter().cloned());
            if *cell != sender.cell {
                listeners = match if heard.is_empty() { Expr::Int(1) } else { Expr::any(heard) } {
                    Expr::Int(0) => listeners,
                    listens => binary(Operator::Add, listeners, listens),
                };
                others += 1;
            }
        }
        Some(either(Expr::any(is_heard), listeners, Expr::Int(others)))
    }

    fn noting(
        &self,
        channels: Channels,
        owes: impl Fn(&Process, &Synchronisation) -> Option<Expr>,
    ) -> Result<Noting, Obstacle> {
        let mut network = self.network.clone();
        let owed = Note::new(&mut network, self.network.processes.len() as i32);
        let since = new_clock(&mut network, "#since");
        prepend(owed.set(Expr::Int(0)), &mut network.before_update);
        for (process, original) in network.processes.iter_mut().zip(&self.network.processes) {
            for edge in &mut process.edges {
                let Some(sync) = edge.sync.as_ref().filter(|sync| sync.sends) else { continue };
                let reason = "the channel of a send cannot be told once the updates have begun";
                let too_late = || Obstacle { reason: reason.into(), span: sync.span };
                let is_watched = is_among(self.network, sync, channels.named).ok_or_else(too_late)?;
                if is_watched != Expr::Int(0) {
                    let reset = Expr::SetClock(Box::new([Expr::Address(since), Expr::Int(0)]), sync.span);
                    let note = owed.set(either(is_watched, owes(original, sync).ok_or_else(too_late)?, Expr::Int(0)));
                    prepend_to(edge, Expr::Sequence(vec![note, reset]));
                }
            }
        }
        Ok(Noting { network, owed, since })
    }
}

/// A copy of a network with the same edges.
pub(crate) struct Noting {
    pub network: Network,
    /// Not 0 if the last transition was a send that is to be looked at.
    owed: Note,
    /// The clock that the last such send has reset.
    since: Address,
}

impl Noting {
    /// The states right after a send that is noted.
    pub fn has_just_sent(&self) -> Predicate {
        Predicate::All(vec![Predicate::Data(self.owed.is(0).negated()), Predicate::Clock(at_most(self.since, 0))])
    }
}
