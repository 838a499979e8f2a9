//! Writes a system as one SMV text, each part of which points to the line of the configuration that it comes from.

use fusee_core::Span;
use fusee_divisions::Scenario;
use fusee_smv::{Composer, Text};

use crate::System;
use crate::configuration::{Source, divided};
use crate::links::{Link, stage};
use crate::types::Type;

/// The latch that lets failures vanish.
pub(crate) const MAY_VANISH: &str = "FAILURES_MAY_VANISH";
pub(crate) const VANISHED: &str = "FAILURE_VANISHED";
/// What a requirement can name that tells one way to deliver the right value from another.
pub(crate) const INNER_NAMES: [&str; 7] =
    ["_SUBS", "SUBSTITUTE", "OUT1_FAULT_", "_LIES", "_FAILS", "IS_INJECTED", MAY_VANISH];

const INJECTION: &str = "\
-- A failing link delivers any value and any status.
MODULE INJECT_FAILURE(IN1, IN1_FAULT, SUBSTITUTE, IS_INJECTED)
VAR
    OUT1_FAULT_: boolean;
DEFINE
    OUT1 := IS_INJECTED ? SUBSTITUTE : IN1;
    OUT1_FAULT := IS_INJECTED ? OUT1_FAULT_ : IN1_FAULT;
    FAILURE := IN1 != OUT1 | IN1_FAULT != OUT1_FAULT;

";

struct Writer<'a> {
    system: &'a System,
    scenario: &'a Scenario,
    /// Whether latches decide which of the scenario's failures happen.
    is_switched: bool,
    /// The types of each module for a stage of delay.
    delays: Vec<Vec<Type>>,
    text: Composer,
}

/// The `additions` are sections for `main`, and then further modules.
pub(crate) fn generate(system: &System, scenario: &Scenario, is_switched: bool, additions: &[Text]) -> Composer {
    let mut writer = Writer { system, scenario, is_switched, delays: Vec::new(), text: Composer::default() };
    let configuration = &system.configuration;
    writer.text.push(INJECTION, configuration.start);
    for (position, unit) in configuration.units.iter().enumerate() {
        unit.built().for_each(|division| writer.wrapper(position, division));
    }
    system.add_modules(&mut writer.text);
    writer.main();
    additions.iter().for_each(|addition| writer.text.append(addition));
    writer.text
}

fn triple(signal: &str) -> String {
    format!("{signal}, {signal}_FAULT, TRUE")
}

/// Each on a line of its own.
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| format!("\n        {item}")).collect();
    if items.is_empty() { String::new() } else { format!("({})", items.join(",")) }
}

fn any(conditions: Vec<String>) -> String {
    if conditions.is_empty() { "FALSE".into() } else { conditions.join(" | ") }
}

/// A stage lags by one step or by none, and catches up only while its signals are steady, so no value is lost.
fn delay_module(number: usize, kinds: &[Type]) -> String {
    let signals = kinds
        .iter()
        .enumerate()
        .flat_map(|(at, kind)| [(at.to_string(), kind), (format!("{at}_FAULT"), &Type::Boolean)]);
    let each =
        |line: fn(&str, &Type) -> String| signals.clone().map(|(name, kind)| line(&name, kind)).collect::<Vec<_>>();
    [
        format!("-- One stage of a delay. Once late, it stays so until its signals are steady.\nMODULE NONDET_DELAY_{number}({})", each(|name, _| format!("IN{name}")).join(", ")),
        "VAR\n    WOULD_DELAY: boolean;\n    WAS_DELAYING: boolean;".into(),
        each(|name, kind| format!("    LAST_IN{name}: {kind};")).join("\n"),
        "ASSIGN\n    init(WAS_DELAYING) := FALSE;\n    next(WAS_DELAYING) := delaying;".into(),
        each(|name, kind| format!("    init(LAST_IN{name}) := {};\n    next(LAST_IN{name}) := IN{name};", kind.first())).join("\n"),
        format!("DEFINE\n    delaying := WOULD_DELAY | WAS_DELAYING & ({});", each(|name, _| format!("IN{name} != LAST_IN{name}")).join(" | ")),
        each(|name, _| format!("    OUT{name} := WAS_DELAYING ? LAST_IN{name} : IN{name};")).join("\n") + "\n\n",
    ]
    .join("\n")
}

impl Writer<'_> {
    fn line(&mut self, text: String, span: Span) {
        self.text.push(&format!("    {text};\n"), span);
    }

    fn switches(&self, links: &[Link]) -> Vec<String> {
        let failing = self
            .scenario
            .failing
            .iter()
            .filter(|failing| self.is_switched && links.iter().any(|link| link.ends.contains(failing)));
        failing.map(|&division| self.system.configuration.switch(division)).collect()
    }

    /// What a wrapper gets after its signals.
    fn context(&self, links: &[Link]) -> String {
        [vec![VANISHED.into()], self.switches(links)].concat().join(", ")
    }

    fn received(&self, link: &Link) -> String {
        link.received(self.scenario.hits(&link.ends))
    }

    /// The variables and instances of the links that fail. Gives what says that they deliver something wrong.
    fn inject(&mut self, links: &[Link]) -> Vec<String> {
        let mut failures = Vec::new();
        for link @ Link { name, kind, span, delayed, substitute, .. } in
            links.iter().filter(|link| self.scenario.hits(&link.ends))
        {
            let mut is_injected = format!("!{VANISHED}");
            if self.is_switched {
                is_injected += &format!(" & ({}) & {name}_LIES", any(self.switches(std::slice::from_ref(link))));
                self.line(format!("{name}_LIES: boolean"), *span);
            }
            self.line(format!("{substitute}: {kind}"), *span);
            self.line(
                format!("{}: INJECT_FAILURE({delayed}, {delayed}_FAULT, {substitute}, {is_injected})", link.injector()),
                *span,
            );
            failures.push(format!("{}.FAILURE", link.injector()));
        }
        failures
    }

    fn define_fits(&mut self, links: &[Link]) {
        for Link { name, kind, span, delayed, ends, .. } in links {
            if self.is_switched && self.scenario.hits(ends) {
                self.line(format!("{name}_FITS := {}", kind.membership(delayed)), *span);
            }
        }
    }

    /// The instances for the stages of each channel. Their modules are written if they are new.
    fn stages(&mut self, links: &[Link], length: u32) -> Vec<(String, Span)> {
        let mut stages = Vec::new();
        for (position, Link { channel, span, .. }) in links.iter().enumerate() {
            let Some(stem) = channel.as_ref().filter(|_| links[..position].iter().all(|link| link.channel != *channel))
            else {
                continue;
            };
            let together = links.iter().filter(|link| link.channel == *channel);
            let kinds: Vec<Type> = together.clone().map(|link| link.kind.clone()).collect();
            let module = self.delays.iter().position(|known| *known == kinds).unwrap_or(self.delays.len());
            if module == self.delays.len() {
                self.text.push(&delay_module(module, &kinds), *span);
                self.delays.push(kinds);
            }
            let mut signals: Vec<String> = together.map(|link| link.sent.clone()).collect();
            for name in (1..=length).map(|number| stage(stem, number)) {
                let arguments: Vec<String> = signals.iter().map(|signal| format!("{signal}, {signal}_FAULT")).collect();
                stages.push((format!("{name}: NONDET_DELAY_{module}({})", arguments.join(", ")), *span));
                signals = (0..signals.len()).map(|at| format!("{name}.OUT{at}")).collect();
            }
        }
        stages
    }

    fn wrapper(&mut self, position: usize, division: u32) {
        let system = self.system;
        let (unit, links) =
            (&system.configuration.units[position], system.configuration.links_to_unit(position, division));
        let stages = self.stages(&links, unit.max_delay);
        let parameters = links.iter().map(|Link { name, .. }| format!("{name}, {name}_FAULT, {name}_CONNECTED"));
        let parameters = listed(parameters.chain([self.context(&links)]));
        self.text.push(&format!("MODULE WRAPPER_{}{parameters}\nVAR\n", unit.instance(division)), unit.span);
        stages.into_iter().for_each(|(stage, span)| self.line(stage, span));
        let failures = self.inject(&links);
        let arguments = unit.connections_of(division).iter().map(|connection| match &connection.source {
            Source::Constant(value) => format!("{value}, FALSE, FALSE"),
            source => {
                triple(&self.received(links.iter().find(|link| link.source == *source).expect("each signal has one")))
            }
        });
        self.line(format!("content: {}{}", unit.module, listed(arguments)), unit.span);
        self.text.push("DEFINE\n", unit.span);
        self.line(format!("FAILURE := {}", any(failures)), unit.span);
        self.define_fits(&links);
        let outputs = unit.outputs.iter().flat_map(|(name, _)| [name.clone(), format!("{name}_FAULT")]);
        let parameters = &system.parameters[position];
        for name in parameters.iter().cloned().chain(outputs.filter(|name| !parameters.contains(name))) {
            self.line(format!("{name} := content.{name}"), unit.span);
        }
        self.text.push("\n", unit.span);
    }

    fn vanishing(&mut self) {
        let start = self.system.configuration.start;
        let variable = format!("VAR\n    {VANISHED}: boolean;\nASSIGN\n");
        if self.is_switched {
            self.text.push("FROZENVAR\n", start);
            let switches = self.scenario.failing.iter().map(|&division| self.system.configuration.switch(division));
            for switch in switches.chain([MAY_VANISH.into()]).collect::<Vec<_>>() {
                self.line(format!("{switch}: boolean"), start);
            }
            self.text.push(&variable, start);
            self.line(format!("init({VANISHED}) := {{FALSE, {MAY_VANISH}}}"), start);
            self.line(format!("next({VANISHED}) := {{{VANISHED}, {MAY_VANISH}}}"), start);
        } else if self.scenario.vanishing {
            self.text.push(&variable, start);
            self.line(format!("next({VANISHED}) := {{{VANISHED}, TRUE}}"), start);
        } else {
            self.text.push(&format!("DEFINE\n    {VANISHED} := FALSE;\n"), start);
        }
    }

    fn main(&mut self) {
        let configuration = &self.system.configuration;
        let inputs = || {
            configuration
                .inputs
                .iter()
                .flat_map(|input| (1..=input.divisions).map(move |number| (divided(&input.name, number), input)))
        };
        self.text.push("MODULE main\n", configuration.start);
        self.vanishing();
        self.text.push("VAR\n", configuration.start);
        inputs().for_each(|(name, input)| self.line(format!("{name}: {}", input.kind), input.span));
        let mut failures = Vec::new();
        for (position, unit) in configuration.units.iter().enumerate() {
            for division in unit.built() {
                let (links, name) = (configuration.links_to_unit(position, division), unit.instance(division));
                let arguments = links.iter().map(|link| triple(&configuration.name_of(&link.source)));
                self.line(
                    format!("{name}: WRAPPER_{name}{}", listed(arguments.chain([self.context(&links)]))),
                    unit.span,
                );
                failures.push(format!("{name}.FAILURE"));
            }
        }
        let links = configuration.links_to_outputs();
        failures.extend(self.inject(&links));
        self.text.push("DEFINE\n", configuration.start);
        inputs().for_each(|(name, input)| self.line(format!("{name}_FAULT := FALSE"), input.span));
        for link in &links {
            for status in ["", "_FAULT"] {
                self.line(format!("{}{status} := {}{status}", link.name, self.received(link)), link.span);
            }
        }
        self.define_fits(&links);
        self.line(format!("FAILURE := {}", any(failures)), configuration.start);
    }
}
