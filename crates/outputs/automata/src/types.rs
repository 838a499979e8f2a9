//! Types and constants.

use fusee_machine::model::{Body, ComponentId, ConstantId, EnumId, NodeId, RegionId, Statechart};
use fusee_machine::procedural::{Expr, FieldId, Kind, Ty};

use crate::names::Scope;
use crate::printer::{Item, Lines, Printer, TOP, braced};

impl<'a> Printer<'a> {
    pub fn type_name(&mut self, ty: &Ty) -> String {
        let library = self.design.library;
        match ty {
            Ty::Boolean => "bool".into(),
            Ty::Integer => "integer".into(),
            Ty::State(class, region) => format!("int[0, {}]", self.states(*class, *region).len()),
            Ty::Enum(id) => self.once(Item::Type(ty.clone()), |this| {
                let name = this.names.global(&library.enums[*id].name.text);
                this.declare(format!("typedef int[0, {}] {name};", library.enums[*id].literals.len() - 1));
                name
            }),
            Ty::Array(element, length) => self.once(Item::Type(ty.clone()), |this| {
                let element = this.type_name(element);
                let name = this.names.global(&format!("{element} times {length}"));
                this.declare(format!("typedef {element} {name}[{length}];"));
                name
            }),
            Ty::Record(id) => self.once(Item::Type(ty.clone()), |this| {
                let (record, mut scope) = (&library.records[*id], Scope::default());
                let (mut members, mut lines) = (Vec::new(), Lines::new());
                for field in &record.fields {
                    let ty = this.type_name(&Ty::from(&field.ty));
                    members.push(this.names.inner(&field.name.text, &mut scope));
                    lines.push(format!("{ty} {};", members[members.len() - 1]));
                }
                this.members.insert(ty.clone(), members);
                this.declare_struct(&record.name.text, lines)
            }),
        }
    }

    /// Gives the name of the type.
    pub fn declare_struct(&mut self, words: &str, mut fields: Lines) -> String {
        if fields.is_empty() {
            fields.push(format!("bool {};", self.names.inner("unused", &mut Scope::default())));
        }
        let name = self.names.global(words);
        self.declare(format!("{} {name};", braced("typedef struct", fields).join("\n")));
        name
    }

    /// The types of the fields of a record, or of the elements of an array.
    pub fn part_types(&self, ty: &Ty) -> Vec<Ty> {
        match ty {
            Ty::Record(id) => self.design.library.records[*id].fields.iter().map(|field| Ty::from(&field.ty)).collect(),
            Ty::Array(element, length) => vec![(**element).clone(); *length],
            _ => Vec::new(),
        }
    }

    /// What follows a record or an array to select one of its parts.
    pub fn selector(&mut self, ty: &Ty, part: usize) -> String {
        self.type_name(ty);
        self.members.get(ty).map_or_else(|| format!("[{part}]"), |members| format!(".{}", members[part]))
    }

    pub fn literal(&mut self, id: EnumId, index: usize) -> String {
        self.once(Item::Literal(id, index), |this| {
            let ty = this.type_name(&Ty::Enum(id));
            let literal = &this.design.library.enums[id].literals[index].text;
            this.declare_constant(&ty, &format!("{ty} {literal}"), &index.to_string())
        })
    }

    pub fn chart(&self, class: ComponentId) -> Option<&'a Statechart> {
        match &self.design.component(class).body {
            Body::Statechart(chart) => Some(chart),
            _ => None,
        }
    }

    pub fn states(&self, class: ComponentId, region: RegionId) -> Vec<NodeId> {
        let chart = self.chart(class).expect("it has regions");
        chart.regions[region].nodes.iter().copied().filter(|&node| chart.nodes[node].kind.is_state()).collect()
    }

    /// States are counted from 1, and 0 stands for none.
    pub fn state_constant(&mut self, class: ComponentId, state: NodeId) -> String {
        let node = &self.chart(class).expect("it has states").nodes[state];
        let position = self.states(class, node.region).iter().position(|&other| other == state);
        let number = position.expect("a state is in its region") + 1;
        self.once(Item::State(class, node.region, number), |this| {
            let words = format!("{} {}", this.design.component(class).name.text, node.name.text);
            this.declare_constant("int", &words, &number.to_string())
        })
    }

    pub fn default_value(&mut self, ty: &Ty) -> String {
        if !ty.is_aggregate() {
            return self.zeros(ty);
        }
        self.once(Item::Default(ty.clone()), |this| {
            let name = this.type_name(ty);
            this.declare_constant(&name, &format!("default {name}"), &this.zeros(ty))
        })
    }

    pub fn zeros(&self, ty: &Ty) -> String {
        match ty {
            Ty::Boolean => "false".into(),
            _ if ty.is_aggregate() => list(self.part_types(ty).iter().map(|part| self.zeros(part)).collect()),
            _ => "0".into(),
        }
    }

    pub fn constant(&mut self, id: ConstantId) -> String {
        let (name, value) = (&self.design.library.constants[id].name.text, &self.design.constants[id]);
        self.once(Item::Constant(id), |this| this.computed_constant(name, value, TOP))
    }

    pub fn parameter(&mut self, instance: usize, field: FieldId) -> String {
        self.once(Item::Parameter(instance, field), |this| {
            let words = format!("{} {}", this.instances[instance].name, this.class(instance).fields[field].name);
            let (value, parent) = this.argument(instance, field);
            this.computed_constant(&words, &value, parent)
        })
    }

    /// What a parameter is given, and the instance whose names that uses.
    pub fn argument(&self, instance: usize, field: FieldId) -> (Expr, usize) {
        let Some(parent) = self.layout(instance).parent else { return (self.top_arguments[field].clone(), TOP) };
        (self.class(parent).children[self.position(parent, instance)].arguments[field].clone(), parent)
    }

    fn computed_constant(&mut self, words: &str, value: &Expr, instance: usize) -> String {
        let ty = self.type_name(&value.ty);
        let (frame, text) = self.in_frame(instance, |this| this.initialiser(value));
        if !frame.lines.is_empty() {
            self.refuse("a constant that is computed by way of records or arrays cannot be exported", value.span);
        }
        self.declare_constant(&ty, words, &text)
    }

    fn initialiser(&mut self, value: &Expr) -> String {
        match (&value.kind, self.fold(value, self.frame.instance)) {
            (_, Some(number)) => self.value(&Expr::integer(number)),
            (Kind::Parts(parts), _) => list(parts.iter().map(|part| self.initialiser(part)).collect()),
            (Kind::Default, _) => self.zeros(&value.ty),
            _ => self.value(value),
        }
    }

    pub fn declare_constant(&mut self, ty: &str, words: &str, value: &str) -> String {
        let name = self.names.global(words);
        self.declare(format!("const {ty} {name} = {value};"));
        name
    }
}

/// A record without fields has one in UPPAAL.
pub fn list(parts: Vec<String>) -> String {
    if parts.is_empty() { "{ false }".into() } else { format!("{{ {} }}", parts.join(", ")) }
}
