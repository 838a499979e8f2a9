//! Reads `.xtr` files, and checks that their numbers fit the model.

use fusee_core::{Diagnostic, FileId, Sources, Span};
use fusee_program::Address;
use fusee_timed::{Move, Network, Transition};
use logos::Logos;

use super::{Bound, Clock, State, Trace};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[ \t\r]+")]
enum Item {
    #[regex(r"-?[0-9]+", |lexer| lexer.slice().parse().ok())]
    Number(i64),
    #[token(";")]
    Semicolon,
    #[token("\n")]
    LineEnd,
    #[token(".")]
    Stop,
}

/// What stands before a full stop.
struct Group {
    items: Vec<(Item, Span)>,
    span: Span,
}

type Number = (i64, Span);
type Read<T> = Result<T, Diagnostic>;

struct Reader<'a> {
    network: &'a Network,
    variables: Vec<Address>,
    groups: std::iter::Peekable<std::vec::IntoIter<Group>>,
    end: Span,
    /// Whether the file counts one clock more than the model has.
    tracks_time: bool,
}

fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("trace", message).at(span)
}

fn misfit(span: Span, message: impl Into<String>) -> Diagnostic {
    error(span, message).hint("the trace may belong to another model, or to an earlier version of this one")
}

pub fn read(sources: &Sources, file: FileId, network: &Network) -> Result<Trace, Diagnostic> {
    let text = sources.text(file);
    let end = Span::new(file, text.trim_end().len()..text.trim_end().len());
    let groups = groups(text, file)?.into_iter().peekable();
    let mut reader = Reader { network, variables: super::variables(network), groups, end, tracks_time: false };
    let mut trace = Trace { states: vec![reader.state()?], transitions: Vec::new() };
    while !reader.passes_empty_group() {
        trace.states.push(reader.state()?);
        trace.transitions.push(reader.transition()?);
    }
    if let Some(extra) = reader.groups.next() {
        return Err(error(extra.span, "expected nothing after the full stop that ends the trace"));
    }
    if reader.tracks_time {
        for bound in trace.states.iter_mut().flat_map(|state| &mut state.bounds) {
            (bound.left, bound.right) = (after_time(bound.left), after_time(bound.right));
        }
    }
    Ok(trace)
}

/// What a clock turns out to be once it is known that the first one is the time.
fn after_time(clock: Clock) -> Clock {
    match clock {
        Clock::Model(index) => index.checked_sub(1).map_or(Clock::Time, Clock::Model),
        other => other,
    }
}

fn groups(text: &str, file: FileId) -> Read<Vec<Group>> {
    let (mut groups, mut items) = (Vec::new(), Vec::<(Item, Span)>::new());
    for (item, bytes) in Item::lexer(text).spanned() {
        let span = Span::new(file, bytes);
        match item.map_err(|()| error(span, "expected a number, `;` or `.`"))? {
            Item::Stop => {
                let span = items.first().map_or(span, |(_, first)| first.to(span));
                groups.push(Group { items: std::mem::take(&mut items), span });
            }
            Item::LineEnd if items.is_empty() => {}
            item => items.push((item, span)),
        }
    }
    match items.first() {
        Some(&(_, span)) => Err(error(span, "expected a full stop after this, found the end of the file")),
        None => Ok(groups),
    }
}

fn numbers(items: &[(Item, Span)]) -> Vec<Number> {
    items.iter().filter_map(|&(item, span)| if let Item::Number(it) = item { Some((it, span)) } else { None }).collect()
}

fn index((number, span): Number, count: usize, what: &str) -> Read<usize> {
    let index = usize::try_from(number).ok().filter(|&index| index < count);
    index.ok_or_else(|| misfit(span, format!("the model has no such {what}")))
}

fn integer((number, span): Number) -> Read<i32> {
    i32::try_from(number).map_err(|_| error(span, "expected a number that fits in 32 bits"))
}

impl Reader<'_> {
    fn passes_empty_group(&mut self) -> bool {
        self.groups.next_if(|group| group.items.is_empty()).is_some()
    }

    fn group(&mut self, what: &str) -> Read<Group> {
        self.groups.next().ok_or_else(|| error(self.end, format!("expected {what}, found the end of the file")))
    }

    fn exactly(&mut self, count: usize, what: &str) -> Read<Vec<Number>> {
        let group = self.group(what)?;
        let found = numbers(&group.items);
        if found.len() != count {
            return Err(misfit(group.span, format!("expected {count} {what}, found {}", found.len())));
        }
        Ok(found)
    }

    fn state(&mut self) -> Read<State> {
        let mut state = State::default();
        for (number, process) in
            self.exactly(self.network.processes.len(), "locations")?.into_iter().zip(&self.network.processes)
        {
            state.locations.push(index(number, process.locations.len(), "location")?);
        }
        while !self.passes_empty_group() {
            let triple = self.exactly(3, "numbers of a clock bound")?;
            let (left, right, (code, span)) = (self.clock(triple[0])?, self.clock(triple[1])?, triple[2]);
            state.bounds.push(Bound { left, right, bound: integer((code >> 1, span))?, strict: code & 1 == 1 });
        }
        for (number, &address) in self.exactly(self.variables.len(), "values")?.into_iter().zip(&self.variables) {
            state.values.push((address, integer(number)?));
        }
        Ok(state)
    }

    fn clock(&mut self, number: Number) -> Read<Clock> {
        let clocks = self.network.clocks.len();
        let index = index(number, clocks + 2, "clock")?;
        self.tracks_time |= index > clocks;
        Ok(index.checked_sub(1).map_or(Clock::Zero, Clock::Model))
    }

    fn transition(&mut self) -> Read<Transition> {
        let group = self.group("a transition")?;
        // The old form has a line for each entry, and counts edges from 1.
        let is_new = group.items.iter().any(|(item, _)| *item == Item::Semicolon);
        let (separator, first_edge) = if is_new { (Item::Semicolon, 0) } else { (Item::LineEnd, 1) };
        let entries = group.items.split(|(item, _)| *item == separator).map(numbers).filter(|entry| !entry.is_empty());
        let entries: Vec<Vec<Number>> = entries.collect();
        let paths = entries.chunk_by(|one, other| one[0].0 == other[0].0);
        let mut moves = paths.map(|path| self.one_move(path, first_edge)).collect::<Read<Vec<Move>>>()?;
        if moves.is_empty() {
            return Err(error(group.span, "expected a transition"));
        }
        moves.sort_by_key(|part| (self.network.processes[part.process].edges[part.edge].receives(), part.process));
        Ok(Transition { moves, choices: Vec::new() })
    }

    /// `entries` are the drawn edges of one process, from the last to the first.
    fn one_move(&self, entries: &[Vec<Number>], first_edge: i64) -> Read<Move> {
        let span = entries[0][0].1;
        let process = index(entries[0][0], self.network.processes.len(), "process")?;
        let (mut drawn, mut selected) = (Vec::new(), Vec::new());
        for entry in entries.iter().rev() {
            let &(number, span) =
                entry.get(1).ok_or_else(|| error(entry[0].1, "expected an edge after the process"))?;
            drawn.push(index((number.saturating_sub(first_edge), span), usize::MAX, "edge")?);
            selected.extend(entry[2..].iter().copied());
        }
        let edges = &self.network.processes[process].edges;
        let edge = edges.iter().position(|edge| edge.drawn == drawn);
        let edge = edge.ok_or_else(|| misfit(span, "the model has no such edge"))?;
        let selects = &edges[edge].selects;
        let selected = selected.into_iter().map(integer).collect::<Read<Vec<i32>>>()?;
        if selects.len() != selected.len()
            || selects.iter().zip(&selected).any(|(it, &value)| !it.range.contains(value))
        {
            return Err(misfit(span, "the selected values do not fit the edge"));
        }
        Ok(Move { process, edge, selected })
    }
}
