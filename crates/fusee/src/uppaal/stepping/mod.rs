//! Steps through a network of timed automata.
//!
//! The run always has exact delays. In symbolic time they are chosen anew whenever a transition needs other ones.

mod constraints;

use fusee_core::{Choice, ColumnKind, Diagnostic, Trace, Value};
use fusee_timed::{Network, Opening, Replay, Simulator, Transition};
use fusee_zones::Tracker;

use crate::TraceFormat;
use crate::call::Call;
use crate::stepping::{self, Cast, Disabled, Focus, Outlook, Possibility, Stage, Step, User, locate, parse_delay};
use crate::trace_file::Subject;

pub fn step(call: &mut Call, subject: &Subject, user: &dyn User) -> Result<(), Diagnostic> {
    let Some(model) = super::open(call, subject) else { return Ok(()) };
    let (call, network) = (&*call, &model.network);
    super::timed(call, subject, &model).require_runnable()?;
    let simulator = Simulator::start(network, call.request.seed).map_err(|why| Diagnostic::error("simulation", why))?;
    fusee_zones::track(network, call.scheduler.start(), |tracker| {
        stepping::converse(&mut Automata { call, network, simulator, tracker, menu: None }, subject, user);
    });
    Ok(())
}

struct Automata<'a, 'z> {
    call: &'a Call<'a>,
    network: &'a Network,
    simulator: Simulator<'a>,
    tracker: &'a mut Tracker<'z>,
    /// That of the row that was last looked at.
    menu: Option<Menu>,
}

/// The options of a row: first the openings, and then the others.
struct Menu {
    row: usize,
    is_symbolic: bool,
    openings: Vec<Opening>,
    /// They need other delays before this row.
    others: Vec<Transition>,
    zones: Vec<Vec<String>>,
}

impl Automata<'_, '_> {
    fn menu(&mut self, row: usize, is_symbolic: bool) -> Result<Menu, String> {
        if let Some(menu) = self.menu.take().filter(|menu| (menu.row, menu.is_symbolic) == (row, is_symbolic)) {
            return Ok(menu);
        }
        let openings = self.simulator.openings(row);
        let (mut others, mut zones) = (Vec::new(), Vec::new());
        if is_symbolic && self.simulator.fault(row).is_none() {
            let view = self.tracker.view(&self.simulator.replay.run()[..row]).map_err(|stop| stop.to_string())?;
            zones = view.zones.iter().map(|zone| constraints::describe(&self.network.clocks, zone)).collect();
            others = view.transitions;
            others.retain(|other| openings.iter().all(|opening| opening.transition != *other));
        }
        Ok(Menu { row, is_symbolic, openings, others, zones })
    }

    fn forget_after(&mut self, row: usize) {
        self.tracker.rewind(row);
        self.menu = None;
    }

    /// Takes the transitions up to a row and one more, with delays that allow them all.
    fn reschedule(&mut self, row: usize, next: Transition) -> Result<(), String> {
        let past = self.simulator.replay.run()[..row].iter().filter_map(|step| step.transition.clone());
        let run = fusee_zones::schedule(self.network, &past.chain([next]).collect::<Vec<_>>());
        let run = run.map_err(|position| format!("internal error: no delays allow step {}", position + 1))?;
        let mut replay = Replay::start(self.network)?;
        run.iter().try_for_each(|step| replay.push(step)).map_err(|reason| format!("internal error: {reason}"))?;
        self.restart(&[])?;
        self.simulator.replay = replay;
        Ok(())
    }

    fn disabled(&mut self, menu: &Menu, name: &str) -> Vec<Disabled> {
        let Some(position) = self.network.processes.iter().position(|process| process.name == name) else {
            return Vec::new();
        };
        let process = &self.network.processes[position];
        let transitions = menu.openings.iter().map(|opening| &opening.transition).chain(&menu.others);
        let moves = transitions.flat_map(|transition| &transition.moves).filter(|step| step.process == position);
        let enabled: Vec<usize> = moves.map(|step| step.edge).collect();
        let edges: Vec<usize> = (0..process.edges.len()).filter(|edge| !enabled.contains(edge)).collect();
        let reasons = self.simulator.replay.why_disabled(menu.row, position, &edges);
        let here = self.simulator.replay.states()[menu.row].cells[process.cell as usize] as usize;
        let explained = |(index, reasons): (usize, _)| {
            let edge = &process.edges[index];
            Disabled {
                arrow: format!("{} → {}", process.locations[edge.source].name, process.locations[edge.target].name),
                edge: Some(index),
                is_near: edge.source == here,
                reasons,
                place: locate(self.call, "", edge.span),
            }
        };
        edges.into_iter().zip(reasons).map(explained).collect()
    }
}

impl Stage for Automata<'_, '_> {
    fn cast(&self) -> Cast {
        Cast {
            members: self.network.processes.iter().map(|process| process.name.clone()).collect(),
            fields: Vec::new(),
            formats: vec![TraceFormat::Json, TraceFormat::Xtr, TraceFormat::Csv, TraceFormat::Vcd],
        }
    }

    fn last_row(&self) -> usize {
        self.simulator.replay.run().len()
    }

    fn row_bytes(&self) -> usize {
        crate::timed::row_bytes(self.network)
    }

    /// Every clock changes in nearly every row, so their values come with the outlook instead.
    fn rows(&mut self, from: usize) -> Trace {
        self.simulator.replay.rows(from, |kind| kind != ColumnKind::Clock)
    }

    fn whole(&mut self) -> Trace {
        self.simulator.replay.rows(0, |_| true)
    }

    fn look(&mut self, row: usize, focus: &Focus) -> Result<Outlook, String> {
        let menu = self.menu(row, focus.is_symbolic)?;
        let mut options: Vec<Choice> = menu.openings.iter().map(|one| self.simulator.describe(row, one)).collect();
        options.extend(menu.others.iter().map(|transition| Choice {
            action: self.simulator.replay.action(row, transition),
            delay: Value::Int(0),
            window: "with other delays before".into(),
        }));
        let fault = self.simulator.fault(row);
        let fault = fault.map(|fault| locate(self.call, self.network.program.describe(fault.kind), fault.span));
        let values = self.simulator.replay.states()[row].clocks.iter().map(Value::from);
        let clocks = self.network.clocks.iter().map(|clock| clock.name.clone()).zip(values).collect();
        let explained = focus.explained.as_ref().filter(|_| fault.is_none());
        let outlook = Outlook {
            row,
            ending: if options.is_empty() { self.simulator.ending(row) } else { Vec::new() },
            options: options.into_iter().map(Possibility::Timed).collect(),
            clocks,
            zones: menu.zones.clone(),
            disabled: explained.map(|name| self.disabled(&menu, name)).unwrap_or_default(),
            fault,
        };
        self.menu = Some(menu);
        Ok(outlook)
    }

    fn take(&mut self, row: usize, step: &Step, focus: &Focus) -> Result<usize, String> {
        let Menu { openings, others, .. } = self.menu(row, focus.is_symbolic)?;
        if let Some(opening) = openings.get(step.option) {
            self.simulator.branch(row, opening.clone(), step.delay.as_deref().map(parse_delay).transpose()?)?;
            self.forget_after(row);
            return Ok(row);
        }
        let other = others.into_iter().nth(step.option - openings.len()).ok_or("there is no such step")?;
        self.reschedule(row, other).map(|()| 0)
    }

    fn wait(&mut self, row: usize, delay: &str) -> Result<(), String> {
        self.simulator.wait_from(row, parse_delay(delay)?)?;
        self.forget_after(row);
        Ok(())
    }

    fn step_at_random(&mut self, row: usize) -> Result<bool, String> {
        if row < self.last_row() && self.simulator.openings(row).is_empty() {
            return Ok(false);
        }
        self.simulator.rewind(row);
        self.forget_after(row);
        self.simulator.step_at_random()
    }

    fn restart(&mut self, _: &[(String, String)]) -> Result<(), String> {
        self.simulator.rewind(0);
        self.forget_after(0);
        Ok(())
    }

    fn follow(&mut self, mut trace: Trace, is_loose: bool) -> Result<(), String> {
        self.restart(&[])?;
        if is_loose {
            trace.columns.clear();
        }
        fusee_timed::replay_trace(&mut self.simulator.replay, &trace).map_err(|divergence| divergence.to_string())
    }

    fn native(&self) -> Result<String, String> {
        super::xtr::write(self.network, self.simulator.replay.run(), None)
    }
}
