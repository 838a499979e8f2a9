//! Execution traces.

use fusee_machine::model::Name;
use fusee_syntax::{Grammar, Kind, Parsed};

use super::Parser;
use crate::tree::{Act, ExpressionKind, Step, Trace};

const ACTS: &[&str] = &["reset", "raise", "elapse", "schedule", "assign"];

impl Parser<'_> {
    pub(super) fn trace(&mut self) -> Parsed<Trace> {
        self.is_trace = true;
        let mut trace = Trace { import: self.optional("import", Self::import_path)?, ..Trace::default() };
        while self.cursor.eat("@") {
            self.trace_annotation(&mut trace)?;
        }
        if self.keyword(&[("trace", true), ("component", false)])? {
            trace.name = self.name()?;
            trace.component = self.after("of", Self::name)?;
        } else {
            trace.component = self.name()?;
            trace.name = Name { text: format!("{}Trace", trace.component.text), span: trace.component.span };
        }
        trace.arguments = self.parenthesised(Self::expression)?;
        while self.cursor.at("var") {
            trace.variables.push(self.variable()?);
        }
        while self.cursor.at("step") {
            trace.steps.push(self.step()?);
        }
        if self.cursor.eat("cycle") {
            self.braced(&["step"], |this| this.step().map(|step| trace.cycle.push(step)))?;
        } else if trace.steps.is_empty() || !self.cursor.at_end() {
            return self.expected_one_of(&["step", "cycle"]);
        }
        Ok(trace)
    }

    fn trace_annotation(&mut self, trace: &mut Trace) -> Parsed<()> {
        // A comment.
        if self.cursor.at("(") && self.cursor.ahead(1).kind == Kind::Text {
            return self.between("(", ")", Self::import_path).map(drop);
        }
        let name = self.name()?;
        self.cursor.eat("=");
        match name.text.as_str() {
            "NegativeTest" => trace.is_negative = true,
            "TimeUnit" => trace.time_unit = self.time_unit()?,
            "AllowedWaiting" => trace.allowed_waiting = Some([self.expression()?, self.after("..", Self::expression)?]),
            _ => return self.unknown_annotation(&name, &["NegativeTest", "TimeUnit", "AllowedWaiting"]),
        }
        Ok(())
    }

    fn step(&mut self) -> Parsed<Step> {
        let mut step = Step { span: self.here(), ..Step::default() };
        self.cursor.expect("step")?;
        let mut has_asserted = false;
        self.braced(&["assert"], |this| {
            let parts = [("assert", true), ("act", false)];
            has_asserted = this.keyword(if has_asserted { &parts[..1] } else { &parts })?;
            if has_asserted {
                return this.assertions(&mut step);
            }
            this.braced(ACTS, |this| {
                let start = this.here();
                step.acts.push((this.act()?, this.cursor.span_from(start)));
                this.cursor.eat(";");
                Ok(())
            })
        })?;
        Ok(step)
    }

    fn act(&mut self) -> Parsed<Act> {
        Ok(if self.cursor.at("raise") {
            Act::Raise(self.raise()?)
        } else if self.cursor.eat("reset") {
            Act::Reset
        } else if self.cursor.eat("elapse") {
            Act::Elapse(self.expression()?)
        } else if self.cursor.eat("schedule") {
            Act::Schedule(if self.cursor.eat("component") { Vec::new() } else { self.names("->")? })
        } else if self.cursor.eat("assign") {
            self.assignment().map(|(name, value)| Act::Assign(name, value))?
        } else {
            return self.expected_one_of(ACTS);
        })
    }

    fn assertions(&mut self, step: &mut Step) -> Parsed<()> {
        self.braced(&[";", ","], |this| {
            if this.cursor.at_all(&["states", "{"]) {
                this.after("states", |this| this.assertions(step))
            } else if this.cursor.eat(";") || this.cursor.eat(",") {
                Ok(())
            } else {
                this.expression().map(|assertion| step.assertions.push(assertion))
            }
        })
    }

    /// One of the atoms that only traces have, if one comes next.
    pub(super) fn trace_atom(&mut self) -> Parsed<Option<ExpressionKind>> {
        if !self.is_trace {
            return Ok(None);
        }
        let is_keyword = self.cursor.ahead(1).kind == Kind::Word;
        Ok(Some(match self.cursor.peek().text {
            "{" => self.between("{", "}", Self::expression)?.kind,
            "raise" if is_keyword => ExpressionKind::Raised(self.raise()?),
            "state" if is_keyword => {
                ExpressionKind::StateOf(self.instance_path("state")?, self.after(".", |this| this.names("."))?)
            }
            "variable" if is_keyword => {
                ExpressionKind::VariableOf(self.instance_path("variable")?, self.after(".", Self::name)?)
            }
            "parameter" if is_keyword => self.after("parameter", Self::operand)?.kind,
            _ => return Ok(None),
        }))
    }

    fn instance_path(&mut self, keyword: &str) -> Parsed<Vec<Name>> {
        self.after(keyword, |this| this.names("->"))
    }
}
