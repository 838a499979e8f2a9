//! One struct for each instance, with its fields and its queues.

use fusee_machine::procedural::{Expr, FieldId, Queue, Role};

use crate::names::Scope;
use crate::printer::{Item, Lines, Printer, braced};
use crate::types::list;

#[derive(Default)]
pub struct Instance {
    /// Of its variable, and the beginning of those of its functions.
    pub name: String,
    /// It has no variable if it has no state.
    pub ty: Option<String>,
    /// Their full names. Parameters are constants, and have none.
    pub fields: Vec<Option<String>>,
    pub queues: Vec<QueueNames>,
}

#[derive(Clone)]
pub struct QueueNames {
    /// The full names of the array and of the number of its slots that are used.
    pub slots: String,
    pub length: String,
    /// The type of a slot, and the constant that fills unused ones.
    pub ty: String,
    pub blank: String,
    /// The field of a slot that tells its message.
    pub tag: String,
    /// For each message, the constant in that field and the fields of its arguments.
    pub messages: Vec<(String, Vec<String>)>,
}

impl Printer<'_> {
    pub fn declare_state(&mut self) {
        let mut order: Vec<_> = (0..self.machine.instances.len()).collect();
        self.instances.resize_with(order.len(), Instance::default);
        // An adapter may have the path of its statechart, which then gets the better name.
        order.sort_by_key(|&instance| self.chart(self.layout(instance).component).is_none());
        for &instance in &order {
            let path = &self.layout(instance).path;
            let words = if path.is_empty() { self.machine.top().name.text.to_lowercase() } else { path.clone() };
            self.instances[instance].name = self.names.global(&words);
        }
        order.into_iter().for_each(|instance| self.declare_instance(instance));
    }

    fn declare_instance(&mut self, instance: usize) {
        let (class, owner) = (self.class(instance), self.instances[instance].name.clone());
        for region in &self.layout(instance).regions {
            region.states.iter().for_each(|&state| _ = self.state_constant(self.layout(instance).component, state));
        }
        let (mut scope, mut lines) = (Scope::default(), Lines::new());
        // The designer's own names are the first to be given out.
        let mut order: Vec<_> =
            (0..class.fields.len()).filter(|&id| class.fields[id].role != Role::Parameter).collect();
        order.sort_by_key(|&id| !matches!(class.fields[id].role, Role::Region(_) | Role::Variable(_)));
        self.instances[instance].fields = vec![None; class.fields.len()];
        for id in order {
            let field = &class.fields[id];
            let ty = match &field.role {
                Role::Timeout(durations) if self.has_clocks => self.timeout_type(instance, durations),
                _ => self.type_name(&field.ty),
            };
            let name = self.names.inner(&field.name, &mut scope);
            lines.push(format!("{ty} {name};"));
            self.instances[instance].fields[id] = Some(format!("{owner}.{name}"));
        }
        for queue in &class.queues {
            let capacity = self.known(&queue.capacity, instance, "the capacity of a queue");
            let [slots, length] =
                ["", " length"].map(|end| self.names.inner(&format!("{}{end}", queue.name), &mut scope));
            let names = self.declare_queue(&owner, queue, [&slots, &length].map(|name| format!("{owner}.{name}")));
            lines.extend([format!("{} {slots}[{capacity}];", names.ty), format!("int[0, {capacity}] {length};")]);
            self.instances[instance].queues.push(names);
        }
        if !lines.is_empty() {
            let ty = self.declare_struct(&format!("{owner} t"), lines);
            self.declare(format!("{ty} {owner};"));
            self.instances[instance].ty = Some(ty);
        }
    }

    fn declare_queue(&mut self, owner: &str, queue: &Queue, [slots, length]: [String; 2]) -> QueueNames {
        let mut scope = Scope::default();
        let tag = self.names.inner("message", &mut scope);
        let (mut lines, mut zeros) = (vec![format!("int[0, {}] {tag};", queue.messages.len())], vec!["0".to_string()]);
        let mut messages = Vec::new();
        for (number, message) in (1..).zip(&queue.messages) {
            let mut arguments = Vec::new();
            for parameter in &message.parameters {
                let ty = self.type_name(&parameter.ty);
                let name = self.names.inner(&format!("{} {}", message.name, parameter.name), &mut scope);
                lines.push(format!("{ty} {name};"));
                zeros.push(self.zeros(&parameter.ty));
                arguments.push(name);
            }
            let words = format!("{owner} {}", message.name);
            messages.push((self.declare_constant("int", &words, &format!("{number}")), arguments));
        }
        let ty = self.declare_struct(&format!("{owner} {} t", queue.name), lines);
        let blank = self.declare_constant(&ty, &format!("{owner} {} none", queue.name), &list(zeros));
        QueueNames { slots, length, ty, blank, tag, messages }
    }

    pub fn field(&mut self, instance: usize, field: FieldId) -> String {
        self.instances[instance].fields[field].clone().unwrap_or_else(|| self.parameter(instance, field))
    }

    /// The fields of all instances that have a wanted role.
    pub fn fields_with(&self, is_wanted: impl Fn(&Role) -> bool) -> Vec<(usize, FieldId)> {
        let all = (0..self.instances.len()).flat_map(|one| (0..self.class(one).fields.len()).map(move |id| (one, id)));
        all.filter(|&(instance, field)| is_wanted(&self.class(instance).fields[field].role)).collect()
    }

    pub fn queue(&self, queue: usize) -> QueueNames {
        self.instances[self.frame.instance].queues[queue].clone()
    }

    pub fn push(&mut self, queue: usize, message: usize, arguments: &[Expr]) {
        let QueueNames { slots, length, tag, messages, .. } = self.queue(queue);
        let (number, fields) = &messages[message];
        self.emit(format!("{slots}[{length}].{tag} = {number};"));
        for (field, argument) in fields.iter().zip(arguments) {
            self.assign(&format!("{slots}[{length}].{field}"), argument);
        }
        self.emit(format!("{length}++;"));
    }

    /// The statement that does so.
    pub fn drop_oldest(&mut self, queue: usize) -> String {
        let QueueNames { slots, length, blank, .. } = self.queue(queue);
        let function = self.once(Item::DropOldest(self.frame.instance, queue), |this| {
            let name = this.names.global(&format!("{slots} drop oldest"));
            let i = this.names.inner("i", &mut Scope::default());
            let body = vec![
                format!("integer {i};"),
                format!("{length}--;"),
                format!("for ({i} = 0; {i} < {length}; {i}++) {slots}[{i}] = {slots}[{i} + 1];"),
                format!("{slots}[{length}] = {blank};"),
            ];
            this.declare(braced(&format!("void {name}()"), body).join("\n"));
            name
        });
        format!("{function}();")
    }
}
