//! States and inputs in the designer's words, both ways.

use fusee_core::Value;
use fusee_program::{Cells, Expr};

use crate::machine::{Content, Machine, Observable};
use crate::model::{Body, Library, Type};

impl Machine<'_> {
    /// What a state has in the places that some conditions read.
    pub fn readings<'c>(&self, conditions: impl IntoIterator<Item = &'c Expr>, state: &[i32]) -> String {
        let reads: Cells = conditions.into_iter().flat_map(|condition| self.program.effects(condition).reads).collect();
        let reading = |observable: &Observable| {
            let name = &observable.name;
            match (&observable.content, self.observe(observable, state)) {
                (Content::Region(_), Value::Text(state)) if state.is_empty() => format!("{name} is inactive"),
                (Content::Region(_), state) => format!("{name} is in {state}"),
                (Content::Variable(_), value) => format!("{name} is {value}"),
                (Content::Output(_), Value::Bool(false)) => format!("{name} is not raised"),
                (Content::Output(_), Value::Bool(true)) => format!("{name} is raised"),
                (Content::Output(_), arguments) => format!("{name} is raised with {arguments}"),
            }
        };
        let read = self.observables.iter().filter(|one| !one.cells.is_empty() && reads.overlaps(&one.cells));
        read.map(reading).collect::<Vec<_>>().join(", ")
    }

    /// A line for each statechart, such as `light is in Working, Red`.
    pub(crate) fn active_states(&self, state: &[i32]) -> impl Iterator<Item = String> {
        self.instances.iter().filter_map(move |layout| {
            let component = &self.library.components[layout.component];
            let Body::Statechart(chart) = &component.body else { return None };
            let active = layout.regions.iter().filter_map(|region| region.active_state(state));
            let names: Vec<&str> = active.map(|node| chart.nodes[node].name.text.as_str()).collect();
            let name = if layout.path.is_empty() { &component.name.text } else { &layout.path };
            (!names.is_empty()).then(|| format!("{name} is in {}", names.join(", ")))
        })
    }

    /// From a name such as `port.event`, and the plain values of the arguments in order, with commas between them.
    pub fn parse_input(&self, name: &str, values: &str) -> Result<(usize, Vec<i32>), String> {
        let names = || self.inputs.iter().map(|input| self.library.event_name(self.top(), input.event));
        let Some(input) = names().position(|known| known == name) else {
            return Err(format!("there is no input {name}, but there are {}", names().collect::<Vec<_>>().join(", ")));
        };
        let (mut texts, mut cells) = (values.split_terminator(',').map(str::trim), Vec::new());
        for parameter in &self.library.event(self.top(), self.inputs[input].event).parameters {
            let missing = || {
                format!("{} needs a value of the type {}", parameter.name.text, self.library.type_name(&parameter.ty))
            };
            self.library.parse(&parameter.ty, &mut texts, &mut cells).ok_or_else(missing)?;
        }
        texts.next().map_or(Ok((input, cells)), |extra| Err(format!("{name} has no parameter for {extra}")))
    }
}

impl Library {
    fn parse<'t>(&self, ty: &Type, texts: &mut impl Iterator<Item = &'t str>, cells: &mut Vec<i32>) -> Option<()> {
        let cell = match ty {
            Type::Record(id) => {
                return self.records[*id].fields.iter().try_for_each(|field| self.parse(&field.ty, texts, cells));
            }
            Type::Array(element, length) => return (0..*length).try_for_each(|_| self.parse(element, texts, cells)),
            Type::Range => return (0..2).try_for_each(|_| self.parse(&Type::Integer, texts, cells)),
            Type::Void | Type::Boolean => texts.next()?.parse::<bool>().ok()?.into(),
            Type::Integer | Type::Real => texts.next()?.parse().ok()?,
            Type::Enum(id) => {
                let text = texts.next()?;
                self.enums[*id].literals.iter().position(|literal| literal.text == text)? as i32
            }
        };
        cells.push(cell);
        Some(())
    }
}
