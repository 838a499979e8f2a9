//! Functions and their calls. Each instance has its own, which come before those that call them.

use fusee_core::Span;
use fusee_machine::procedural::{Call, Method, MethodId, Operator, Ty};

use crate::names::Scope;
use crate::printer::{Frame, Item, Printer, TOP, braced};

#[derive(Clone)]
pub struct Function {
    pub name: String,
    /// Whether it may set `halted`, after which its caller must return at once.
    pub can_halt: bool,
}

/// The operands are `$a` and `$b`. The condition tells an overflow without causing one.
fn checked(operator: Operator) -> (&'static str, &'static str, &'static str) {
    match operator {
        Operator::Add => ("add", "$b > 0 ? $a > 2147483647 - $b : $a < -2147483647 - 1 - $b", "$a + $b"),
        Operator::Subtract => ("subtract", "$b < 0 ? $a > 2147483647 + $b : $a < -2147483647 - 1 + $b", "$a - $b"),
        Operator::Multiply => (
            "multiply",
            "$a > 0 ? ($b > 0 ? $a > 2147483647 / $b : $b < (-2147483647 - 1) / $a)\n        \
             : ($b > 0 ? $a < (-2147483647 - 1) / $b : $a != 0 && $b < 2147483647 / $a)",
            "$a * $b",
        ),
        Operator::Divide => ("divide", "$b == -1 && $a < -2147483647", "$a / $b"),
        _ => ("remainder", "", "$b == -1 ? 0 : $a % $b"),
    }
}

impl Printer<'_> {
    /// The function of a method of an instance, or else of one that belongs to none.
    pub fn function(&mut self, instance: Option<usize>, id: &MethodId, span: Span) -> Function {
        let key = (instance, id.clone());
        let method = match (instance, id) {
            (None, MethodId::Function(id)) => &self.design.functions[id],
            _ => &self.class(instance.unwrap_or(TOP)).methods[id],
        };
        match self.functions.get(&key) {
            Some(Some(known)) => return known.clone(),
            Some(None) => {
                let reason = format!("the recursive function `{}` cannot be exported, as UPPAAL has none", method.name);
                return Function { name: self.refuse(reason, span), can_halt: false };
            }
            None => self.functions.insert(key.clone(), None),
        };
        let owner = instance.map_or("", |instance| &self.instances[instance].name);
        let function = self.define(&format!("{owner} {}", method.name), instance.unwrap_or(TOP), method);
        self.functions.insert(key, Some(function.clone()));
        function
    }

    pub fn define(&mut self, words: &str, instance: usize, method: &Method) -> Function {
        let (frame, (result, parameters)) = self.in_frame(instance, |this| {
            let signature = this.signature(method);
            this.frame.lines = this.block(&method.body);
            signature
        });
        let (name, can_halt) = (self.names.global(words), frame.can_halt);
        self.declare_function(&format!("{result} {name}({})", parameters.join(", ")), frame);
        Function { name, can_halt }
    }

    /// UPPAAL cannot return arrays, so records and arrays are returned through a reference.
    fn signature(&mut self, method: &Method) -> (String, Vec<String>) {
        let mut parameters = Vec::new();
        for parameter in &method.parameters {
            let ty = self.type_name(&parameter.ty);
            let name = self.names.inner(&parameter.name, &mut self.frame.scope);
            parameters.push(format!("{ty} {name}"));
            self.frame.locals.insert(parameter.id, name);
        }
        let Some(result) = &method.result else { return ("void".into(), parameters) };
        let ty = self.type_name(result);
        if !result.is_aggregate() {
            self.frame.exit = if *result == Ty::Boolean { "return false;" } else { "return 0;" };
            return (ty, parameters);
        }
        let name = self.names.inner("result", &mut self.frame.scope);
        parameters.push(format!("{ty} &{name}"));
        self.frame.result = Some(name);
        ("void".into(), parameters)
    }

    pub fn declare_function(&mut self, head: &str, Frame { declarations, mut lines, exit, .. }: Frame) {
        if exit == "return;" {
            lines.pop_if(|last| matches!(last.as_str(), "return;" | "if (halted) return;"));
        } else if !lines.last().is_some_and(|last| last.starts_with("return ")) {
            lines.push(exit.into());
        }
        self.declare(braced(head, [declarations, lines].concat()).join("\n"));
    }

    fn callee(&mut self, call: &Call, span: Span) -> (Function, Vec<String>) {
        let instance = call.receiver.as_ref().map(|path| self.descendant(self.frame.instance, path));
        (self.function(instance, &call.method, span), call.arguments.iter().map(|one| self.value(one)).collect())
    }

    pub fn call_for_effect(&mut self, call: &Call, span: Span) {
        let method = self.design.callee(self.layout(self.frame.instance).component, call);
        match method.and_then(|method| method.result.as_ref()).filter(|ty| ty.is_aggregate()) {
            Some(ty) => drop(self.call_for_value(call, ty, span)),
            None => {
                let (function, arguments) = self.callee(call, span);
                self.emit(format!("{}({});", function.name, arguments.join(", ")));
                self.return_if_halted(function.can_halt);
            }
        }
    }

    pub fn call_for_value(&mut self, call: &Call, ty: &Ty, span: Span) -> String {
        let (Function { name, can_halt }, mut arguments) = self.callee(call, span);
        if !can_halt && !ty.is_aggregate() {
            return format!("{name}({})", arguments.join(", "));
        }
        let result = self.typed_temporary("result", ty);
        arguments.extend(ty.is_aggregate().then(|| result.clone()));
        let receiver = if ty.is_aggregate() { String::new() } else { format!("{result} = ") };
        self.emit(format!("{receiver}{name}({});", arguments.join(", ")));
        self.return_if_halted(can_halt);
        result
    }

    /// A function that is an error in every version of UPPAAL. The name of its variable says what is wrong.
    pub fn failure(&mut self, message: &'static str) -> String {
        self.once(Item::Support(message), |this| {
            let name = this.names.global(&format!("fail as {message}"));
            let variable = this.names.inner(message, &mut Scope::default());
            let body = vec![format!("int[0, 0] {variable};"), format!("{variable}++;")];
            this.declare(braced(&format!("void {name}()"), body).join("\n"));
            name
        })
    }

    /// UPPAAL's own operators do not report an overflow.
    pub fn arithmetic(&mut self, operator: Operator) -> String {
        let (name, overflows, result) = checked(operator);
        self.once(Item::Support(name), |this| {
            let check =
                (!overflows.is_empty()).then(|| format!("if ({overflows}) {}();", this.failure("it overflows")));
            let body = check.into_iter().chain([format!("return {result};")]).collect();
            let text = braced(&format!("integer {name}(integer $a, integer $b)"), body).join("\n");
            let mut scope = Scope::default();
            let [a, b] = ["a", "b"].map(|name| this.names.inner(name, &mut scope));
            this.declare(text.replace("$a", &a).replace("$b", &b));
            name.into()
        })
    }
}
