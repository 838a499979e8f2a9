//! Traces with the names that an `.xtr` file lacks: as `verifyta` prints them, as XML, and the table of those names.

use std::fmt::Write;

use fusee_core::{Rational, exact_decimal, xml_attribute, xml_text};
use fusee_program::Address;
use fusee_timed::{Edge, Network, Replay, Run, Step, Transition, Urgency};

use super::{Bound, Clock, State, Trace, variables};

const ZERO_CLOCK: &str = "t(0)";

/// Its guard, its synchronisation and its update.
fn labels(edge: &Edge) -> [String; 3] {
    let guard = edge.guard.iter().map(|condition| &*condition.text).collect::<Vec<_>>().join(" && ");
    let sync = edge.sync.as_ref().map_or("tau", |sync| &sync.text);
    [&guard, sync, &edge.update_text].map(|text| if text.is_empty() { "1" } else { text }.into())
}

/// The readers of these formats split at spaces.
fn word(name: &str) -> String {
    name.replace(' ', "")
}

fn variable(network: &Network, address: Address) -> String {
    word(&network.program.name_of(address).unwrap_or_default())
}

fn clock(network: &Network, clock: Clock) -> String {
    match clock {
        Clock::Zero => ZERO_CLOCK.into(),
        Clock::Time => "#time".into(),
        Clock::Model(index) => word(&network.clocks[index].name),
    }
}

fn clocks(network: &Network) -> impl Iterator<Item = Clock> + Clone {
    [Clock::Zero].into_iter().chain((0..network.clocks.len()).map(Clock::Model))
}

fn location(network: &Network, process: usize, location: usize) -> String {
    let process = &network.processes[process];
    word(&format!("{}.{}", process.name, process.locations[location].name))
}

fn locations(network: &Network, state: &State) -> String {
    state.locations.iter().enumerate().map(|(process, &at)| location(network, process, at) + " ").collect()
}

fn state_text(network: &Network, state: &State, clocks: impl Iterator<Item = String>, depth: usize) -> String {
    let values = state.values.iter().map(|&(address, value)| format!("{}={value}", variable(network, address)));
    let words: String = clocks.chain(values).map(|word| word + " ").collect();
    format!("\nState:\n( {})\n{words}#depth={depth}\n", locations(network, state))
}

fn transition_text(network: &Network, transition: &Transition) -> String {
    let mut text = String::from("\nTransitions:\n");
    for part in &transition.moves {
        let edge = &network.processes[part.process].edges[part.edge];
        let [source, target] = [edge.source, edge.target].map(|end| location(network, part.process, end));
        let _ = writeln!(text, "  {source}->{target} {{ {} }}", labels(edge).join(", "));
    }
    text
}

/// With a value for each clock. The trace has the states of the run that follow transitions.
pub fn concrete_text(network: &Network, trace: &Trace, run: &Run) -> Result<String, String> {
    let decimal = |number: &Rational| exact_decimal(number).unwrap_or_else(|| number.to_f64().value().to_string());
    let state = |replay: &Replay, depth: usize| {
        let values = network.clocks.iter().zip(replay.states().last().map_or(&[][..], |state| &state.clocks));
        let values = values.map(|(clock, value)| format!("{}={}", word(&clock.name), decimal(value)));
        state_text(network, &trace.states[depth], values, depth)
    };
    let (mut replay, mut depth) = (Replay::start(network)?, 0);
    let mut text = state(&replay, depth);
    for Step { delay, transition } in run {
        if !delay.is_zero() {
            replay.push(&Step { delay: delay.clone(), transition: None })?;
            text += &format!("\nDelay: {}\n{}", decimal(delay), state(&replay, depth));
        }
        if let Some(taken) = transition {
            replay.push(&Step { delay: Rational::ZERO, transition: transition.clone() })?;
            depth += 1;
            text += &(transition_text(network, taken) + &state(&replay, depth));
        }
    }
    Ok(text)
}

/// With the zone of each state.
pub fn symbolic_text(network: &Network, trace: &Trace) -> String {
    let constraint = |&Bound { left, right, bound, strict }: &Bound| {
        let (names, or_equal) = ([left, right].map(|one| clock(network, one)), if strict { "" } else { "=" });
        match (left, right) {
            (Clock::Zero, _) => format!("{}>{or_equal}{},", names[1], -bound),
            (_, Clock::Zero) => format!("{}<{or_equal}{bound},", names[0]),
            _ => format!("{}-{}<{or_equal}{bound},", names[0], names[1]),
        }
    };
    let step = |(depth, state): (usize, &State)| {
        let taken = depth.checked_sub(1).map(|earlier| transition_text(network, &trace.transitions[earlier]));
        taken.unwrap_or_default() + &state_text(network, state, state.bounds.iter().map(constraint), depth)
    };
    trace.states.iter().enumerate().map(step).collect()
}

/// As `verifyta -X` writes it. The ids of global clocks and variables start with `sys.`.
pub fn xml(network: &Network, trace: &Trace) -> String {
    let processes: Vec<String> = network.processes.iter().map(|process| word(&process.name)).collect();
    let owner = |name: &str| name.split_once('.').and_then(|(owner, _)| processes.iter().position(|one| one == owner));
    let id = |name: String| xml_attribute(&if owner(&name).is_some() { name } else { format!("sys.{name}") });
    let edge_id = |process: usize, edge: usize| format!("{}.Edge{}", processes[process], edge + 1);
    let declarations = |process: Option<usize>| -> String {
        let all = clocks(network).map(|one| ("clock", clock(network, one)));
        let all = all.chain(variables(network).into_iter().map(|address| ("variable", variable(network, address))));
        let declaration = |(tag, name): (&str, String)| {
            let own = &name[process.map_or(0, |process| processes[process].len() + 1)..];
            format!("<{tag} name={} id={}/>\n", xml_attribute(own), id(name.clone()))
        };
        all.filter(|(_, name)| owner(name) == process).map(declaration).collect()
    };
    let mut text =
        String::from("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<trace initial_node=\"State1\">\n<system>\n");
    text += &declarations(None);
    for (position, process) in network.processes.iter().enumerate() {
        let name = xml_attribute(&processes[position]);
        text += &format!("<process id={name} name={name}>\n{}", declarations(Some(position)));
        let end = |at: usize| xml_attribute(&location(network, position, at));
        for (at, one) in process.locations.iter().enumerate() {
            let _ = writeln!(text, "<location id={} name={}/>", end(at), xml_attribute(&one.name));
        }
        for (at, edge) in process.edges.iter().enumerate() {
            let ([guard, sync, update], id) =
                (labels(edge).map(|label| xml_text(&label)), xml_attribute(&edge_id(position, at)));
            let _ = write!(text, "<edge id={id} from={} to={}>", end(edge.source), end(edge.target));
            let _ = writeln!(text, "<guard>{guard}</guard><sync>{sync}</sync><update>{update}</update></edge>");
        }
        text += "</process>\n";
    }
    text += "</system>\n";
    for (number, state) in (1..).zip(&trace.states) {
        let _ = writeln!(
            text,
            "<location_vector id=\"LocVec{number}\" locations={}/>",
            xml_attribute(&locations(network, state))
        );
        let _ = writeln!(text, "<variable_vector id=\"VarVec{number}\">");
        for &(address, value) in &state.values {
            let _ = writeln!(text, "<variable_state variable={} value=\"{value}\"/>", id(variable(network, address)));
        }
        let _ = writeln!(text, "</variable_vector>\n<dbm_instance id=\"DBM{number}\">");
        for &Bound { left, right, bound, strict } in &state.bounds {
            let ([one, other], or_equal) =
                ([left, right].map(|end| id(clock(network, end))), if strict { "" } else { "=" });
            let _ =
                writeln!(text, "<clockbound clock1={one} clock2={other} bound=\"{bound}\" comp=\"&lt;{or_equal}\"/>");
        }
        let _ = write!(text, "</dbm_instance>\n<node id=\"State{number}\" location_vector=\"LocVec{number}\" ");
        let _ = writeln!(text, "dbm_instance=\"DBM{number}\" variable_vector=\"VarVec{number}\"/>");
    }
    for (number, transition) in (1..).zip(&trace.transitions) {
        let edges: String = transition.moves.iter().map(|part| edge_id(part.process, part.edge) + " ").collect();
        let _ = writeln!(
            text,
            "<transition from=\"State{number}\" to=\"State{}\" edges={}/>",
            number + 1,
            xml_attribute(&edges)
        );
    }
    text + "</trace>\n"
}

/// The parts of UPPAAL's intermediate format that decode an `.xtr` file. It has no instructions.
pub fn layout(network: &Network) -> String {
    let mut cells: Vec<String> =
        clocks(network).enumerate().map(|(number, one)| format!("clock:{number}:{}", clock(network, one))).collect();
    for (number, address) in variables(network).into_iter().enumerate() {
        let (mut range, initial) = (None, network.program.memory[address]);
        network.program.variable_at(address).into_iter().for_each(|whole| {
            whole.shape.leaves(whole.address as usize, &mut |cell, leaf| {
                range = range.or(leaf.range().filter(|_| cell as Address == address));
            });
        });
        let (low, high) = range.map_or((i32::MIN, i32::MAX), |range| (range.low, range.high));
        cells.push(format!("var:{low}:{high}:{initial}:{number}:{}", variable(network, address)));
    }
    let [mut processes, mut places, mut edges] = <[String; 3]>::default();
    let mut expressions = vec!["1".to_string()];
    for (position, process) in network.processes.iter().enumerate() {
        let first = cells.len();
        let initial = first + network.program.memory[process.cell] as usize;
        let _ = writeln!(processes, "{position}:{initial}:{}", word(&process.name));
        for one in &process.locations {
            let _ = writeln!(places, "{}:{position}:0", cells.len());
            let flag = match one.urgency {
                Urgency::Ordinary => "",
                Urgency::Urgent => "urgent",
                Urgency::Committed => "committed",
            };
            cells.push(format!("location:{flag}:{}", word(&one.name)));
        }
        // A trace counts the edges as they are drawn, so each part of a path through branchpoints stands for it all.
        let count = process.edges.iter().flat_map(|edge| &edge.drawn).max().map_or(0, |last| last + 1);
        for drawn in 0..count {
            let edge = process.edges.iter().find(|edge| edge.drawn.contains(&drawn)).unwrap_or(&process.edges[0]);
            let (source, target, label) = (first + edge.source, first + edge.target, expressions.len());
            let _ = writeln!(edges, "{position}:{source}:{target}:{label}:{}:{}", label + 1, label + 2);
            expressions.extend(labels(edge).map(|text| if text == "tau" { "0".into() } else { text }));
        }
    }
    let numbered = |lines: Vec<String>, joint: &str| -> String {
        lines.iter().enumerate().map(|(number, line)| format!("{number}{joint}{line}\n")).collect()
    };
    let (cells, expressions) = (numbered(cells, ":"), numbered(expressions, ":::"));
    format!(
        "layout\n{cells}\ninstructions\n\nprocesses\n{processes}\nlocations\n{places}\nedges\n{edges}\nexpressions\n{expressions}"
    )
}
