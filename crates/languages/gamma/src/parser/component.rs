//! The heads of components, and the bodies of composites and adapters.

use fusee_core::Diagnostic;
use fusee_machine::model::{Composition, ControlFunction, Name};
use fusee_syntax::{Grammar, Parsed};

use super::Parser;
use crate::tree::*;

impl Parser<'_> {
    pub(super) fn component(&mut self) -> Parsed<(Name, Component)> {
        use Composition::*;
        self.refusals.clear();
        let start = self.here();
        let is_annotated = self.cursor.at("@");
        let mut chart = Statechart::default();
        while self.cursor.eat("@") {
            let position = self.cursor.position();
            if self.statechart_annotation(&mut chart).is_err() {
                self.cursor.skip_to(position, &[super::COMPONENT_KEYWORDS, &["@"]].concat());
            }
        }
        let is_statechart = self.cursor.eat("statechart");
        let is_adapter = !is_statechart && self.cursor.eat("adapter");
        let compositions =
            [("sync", Sync), ("cascade", Cascade), ("async", Async), ("scheduled-async", ScheduledAsync)];
        let composition = (!is_statechart && !is_adapter).then(|| self.keyword(&compositions)).transpose()?;
        if is_annotated && !is_statechart {
            self.cursor.report(Diagnostic::error("unsupported", "only statecharts can have annotations").at(start));
        }
        let (name, parameters) = (self.name()?, self.parenthesised(Self::slot)?);
        if chart.is_asynchronous {
            chart.capacity = self.optional("capacity", Self::condition)?;
        }
        let wrapped = is_adapter.then(|| self.after("of", Self::instance)).transpose()?;
        let ports = self.optional("[", Self::ports)?.unwrap_or_default();
        let body = match (composition, wrapped) {
            (Some(composition), _) => Body::Composite(self.composite(composition)?),
            (_, Some(wrapped)) => Body::Adapter(self.adapter(wrapped)?),
            _ => Body::Statechart(self.statechart(chart)?),
        };
        Ok((name, Component { parameters, ports, body, refusals: std::mem::take(&mut self.refusals) }))
    }

    fn ports(&mut self) -> Parsed<Vec<Port>> {
        let mut ports = Vec::new();
        while self.keyword(&[("port", true), ("]", false)])? {
            let name = self.name()?;
            self.cursor.expect(":")?;
            let is_provided = self.keyword(&[("provides", true), ("requires", false)])?;
            let mut port = Port { name, is_provided, interface: self.name()?, invariants: Vec::new() };
            if self.cursor.at("{") {
                self.braced(&["invariant"], |this| {
                    this.after("invariant", Self::expression).map(|invariant| port.invariants.push(invariant))
                })?;
            }
            ports.push(port);
            self.cursor.eat(",");
        }
        Ok(ports)
    }

    fn instance(&mut self) -> Parsed<Instance> {
        Ok(Instance {
            name: self.after("component", Self::name)?,
            component: self.after(":", Self::name)?,
            arguments: self.parenthesised(Self::expression)?,
        })
    }

    fn composite(&mut self, composition: Composition) -> Parsed<Composite> {
        const STARTS: &[&str] = &["component", "bind", "channel", "initial", "execute"];
        let (mut instances, mut bindings, mut channels) = (Vec::new(), Vec::new(), Vec::new());
        let (mut initial_execution, mut execution) = (Vec::new(), Vec::new());
        self.braced(STARTS, |this| {
            match this.cursor.peek().text {
                "component" => instances.push(this.instance()?),
                "bind" => bindings.push((this.after("bind", Self::name)?, this.after("->", Self::dotted)?)),
                "channel" => channels.push(this.after("channel", Self::channel)?),
                "execute" => execution.extend(this.execution()?),
                "initial" => initial_execution.extend(this.after("initial", Self::execution)?),
                _ => return this.expected_one_of(STARTS),
            }
            Ok(())
        })?;
        Ok(Composite { composition, instances, bindings, channels, initial_execution, execution })
    }

    fn execution(&mut self) -> Parsed<Vec<Name>> {
        self.after("execute", |this| this.names(","))
    }

    fn channel(&mut self) -> Parsed<(Dotted, Vec<Dotted>)> {
        let provider = self.between("[", "]", Self::dotted)?;
        if !self.cursor.eat_all(&["-", "o", ")", "-"]) {
            return self.cursor.expected("`-o)-`");
        }
        Ok((provider, self.between("[", "]", |this| this.list(Self::dotted))?))
    }

    fn adapter(&mut self, wrapped: Instance) -> Parsed<Adapter> {
        use ControlFunction::*;
        const STARTS: &[&str] = &["clock", "when", "queue"];
        const FUNCTIONS: &[(&str, ControlFunction)] = &[
            ("run", Run),
            ("full-step", FullStep),
            ("reset", Reset),
            ("reset-queue", ResetQueue),
            ("reset-queues", ResetQueues),
            ("reset-other-queues", ResetOtherQueues),
        ];
        let mut adapter = Adapter { wrapped, clocks: Vec::new(), controls: Vec::new(), queues: Vec::new() };
        self.braced(STARTS, |this| {
            let start = this.here();
            if this.cursor.eat("clock") {
                let name = this.name()?;
                let rate = this.between("(", ")", |this| this.after("rate", |this| this.after("=", Self::duration)))?;
                adapter.clocks.push((name, rate));
            } else if this.cursor.eat("when") {
                let trigger = this.simple_trigger()?;
                let is_full_step = this.after("/", |this| Ok(this.cursor.eat_all(&["full", "step"])))?;
                let function = if is_full_step { FullStep } else { this.keyword(FUNCTIONS)? };
                adapter.controls.push((trigger, function, this.cursor.span_from(start)));
            } else if this.cursor.eat("queue") {
                adapter.queues.push(this.queue()?);
            } else {
                return this.expected_one_of(STARTS);
            }
            Ok(())
        })?;
        Ok(adapter)
    }

    fn queue(&mut self) -> Parsed<Queue> {
        let (name, mut priority, mut capacity, mut discards_oldest) = (self.name()?, None, None, false);
        self.parenthesised(|this| {
            if this.cursor.eat("priority") {
                priority = Some(this.after("=", Self::expression)?);
            } else if this.cursor.eat("capacity") {
                capacity = Some(this.after("=", Self::expression)?);
            } else if this.cursor.eat("discard") {
                discards_oldest = this.after("=", |this| this.keyword(&[("incoming", false), ("oldest", true)]))?;
            } else {
                return this.expected_one_of(&["priority", "capacity", "discard"]);
            }
            Ok(())
        })?;
        let messages = self.bracketed("{", "}", |this| {
            let start = this.here();
            let (source, target) = (this.simple_trigger()?, this.optional("->", Self::simple_trigger)?);
            Ok(Message { source, target, span: this.cursor.span_from(start) })
        })?;
        Ok(Queue { name, priority, capacity, discards_oldest, messages })
    }
}
