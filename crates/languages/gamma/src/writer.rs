//! Writes a scenario as the text of a `.get` file.

use std::path::Path;

use fusee_core::Files;
use fusee_machine::model::*;

use crate::search::Search;

/// The words that Gamma does not take as names in a trace, unless they are escaped.
const KEYWORDS: &str = "act and assert assign boolean component const cycle decimal div elapse else enum exists false \
    forall h if imply import integer mod ms not ns of or parameter raise range rational record reset s schedule self \
    state states step time to trace true type var variable void xor";

struct Writer<'a> {
    library: &'a Library,
    scenario: &'a Scenario,
}

/// `import` is the path of the component's file, as the trace is to import it.
pub fn write_trace(library: &Library, scenario: &Scenario, import: &str) -> String {
    let writer = Writer { library, scenario };
    let mut lines = vec![format!("import \"{import}\""), String::new()];
    lines.extend(writer.head());
    lines.extend(scenario.steps.iter().flat_map(|step| writer.step(step)));
    lines.extend(block("cycle", scenario.cycle.iter().flat_map(|step| writer.step(step)).collect()));
    lines.join("\n") + "\n"
}

/// The shortest import by which a file in the folder finds the model, which is looked for from the outside in.
pub fn import_of(files: &dyn Files, model: &Path, folder: &Path) -> String {
    let search = Search::new(files);
    let (model, folder) = (search.absolute(model), search.absolute(folder));
    let is_clear = |base: &Path, rest: &Path| base.ancestors().skip(1).all(|outer| !files.exists(&outer.join(rest)));
    let mut ways =
        folder.ancestors().filter_map(|base| model.strip_prefix(base).ok().filter(|rest| is_clear(base, rest)));
    let parts: Vec<_> = ways.next().unwrap_or(&model).iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

fn escaped(name: &Name) -> String {
    let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == name.text);
    format!("{}{}", if is_keyword { "^" } else { "" }, name.text)
}

fn braced(keyword: &str, lines: Vec<String>) -> Vec<String> {
    let inner = lines.into_iter().map(|line| format!("\t{line}"));
    [format!("{keyword} {{")].into_iter().chain(inner).chain(["}".into()]).collect()
}

/// An empty block is left out.
fn block(keyword: &str, lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() { lines } else { braced(keyword, lines) }
}

fn symbol(operator: Binary) -> &'static str {
    match operator {
        Binary::Imply => "imply",
        Binary::Or => "or",
        Binary::Xor => "xor",
        Binary::And => "and",
        Binary::Equal => "=",
        Binary::NotEqual => "!=",
        Binary::Less => "<",
        Binary::LessOrEqual => "<=",
        Binary::Greater => ">",
        Binary::GreaterOrEqual => ">=",
        Binary::Add => "+",
        Binary::Subtract => "-",
        Binary::Multiply => "*",
        Binary::Divide => "/",
        Binary::Remainder => "mod",
    }
}

/// The event and the values, if this says that an event is present and what its first arguments are.
fn as_raised(expression: &Expression) -> Option<(EventRef, Vec<&Expression>)> {
    let (earlier, last) = match &expression.kind {
        ExpressionKind::Present(event) => return Some((*event, Vec::new())),
        ExpressionKind::Binary(Binary::And, earlier, last) => (earlier, last),
        _ => return None,
    };
    let ExpressionKind::Binary(Binary::Equal, argument, value) = &last.kind else { return None };
    let (event, mut values) = as_raised(earlier)?;
    (argument.kind == ExpressionKind::Argument(event, values.len())).then(|| {
        values.push(value);
        (event, values)
    })
}

impl Writer<'_> {
    fn tested(&self) -> &Component {
        &self.library.components[self.scenario.component]
    }

    fn head(&self) -> Vec<String> {
        let scenario = self.scenario;
        let mut lines = Vec::new();
        lines.extend(scenario.is_negative.then(|| "@NegativeTest".into()));
        lines.extend(scenario.allowed_waiting.map(|(least, most)| format!("@AllowedWaiting {least} .. {most}")));
        let unit = match scenario.time_unit {
            TimeUnit::Nanosecond => Some("ns"),
            TimeUnit::Microsecond => Some("μs"),
            TimeUnit::Millisecond => None,
            TimeUnit::Second => Some("s"),
            TimeUnit::Hour => Some("h"),
        };
        lines.extend(unit.map(|unit| format!("@TimeUnit {unit}")));
        let mut title = format!("trace {} of {}", escaped(&scenario.name), escaped(&self.tested().name));
        if !scenario.arguments.is_empty() {
            title += &format!("({})", self.list(&scenario.arguments));
        }
        lines.extend([title, String::new()]);
        lines.extend(scenario.variables.iter().map(|Variable { name, ty, initial, .. }| {
            format!("var {} : {} := {}", escaped(name), self.library.type_name(ty), self.expression(initial))
        }));
        lines
    }

    fn step(&self, step: &Step) -> Vec<String> {
        let acts = step.acts.iter().map(|act| self.act(&act.kind)).collect();
        let assertions = step.assertions.iter().map(|assertion| self.expression(assertion) + ";").collect();
        braced("step", [block("act", acts), braced("assert", assertions)].concat())
    }

    fn act(&self, act: &ActKind) -> String {
        match act {
            ActKind::Reset => "reset".into(),
            ActKind::Raise { event, arguments } => self.raise(*event, arguments),
            ActKind::Elapse(amount) => format!("elapse {}", self.expression(amount)),
            ActKind::Schedule(path) => format!("schedule {}", self.instance(path, "component").0),
            ActKind::Assign { variable, value } => {
                format!("assign {} := {}", escaped(&self.scenario.variables[*variable].name), self.expression(value))
            }
        }
    }

    fn event(&self, event: EventRef) -> (String, &Event) {
        let port = &self.tested().ports[event.port];
        let event = &port.events(self.library)[event.event];
        (format!("{}.{}", escaped(&port.name), escaped(&event.name)), event)
    }

    fn raise<'e>(&self, event: EventRef, arguments: impl IntoIterator<Item = &'e Expression>) -> String {
        format!("raise {}({})", self.event(event).0, self.list(arguments))
    }

    /// The name of an instance, which is `top` for the whole, and its component.
    fn instance(&self, path: &[usize], top: &str) -> (String, &Component) {
        let (mut component, mut names) = (self.tested(), Vec::new());
        for &index in path {
            let instance = &component.instances()[index];
            if !matches!(component.body, Body::Adapter(Adapter { is_implicit: true, .. })) {
                names.push(escaped(&instance.name));
            }
            component = &self.library.components[instance.component];
        }
        (if names.is_empty() { top.into() } else { names.join(" -> ") }, component)
    }

    fn list<'e>(&self, expressions: impl IntoIterator<Item = &'e Expression>) -> String {
        expressions.into_iter().map(|one| self.expression(one)).collect::<Vec<_>>().join(", ")
    }

    fn expression(&self, expression: &Expression) -> String {
        self.text(expression).0
    }

    fn operand(&self, expression: &Expression) -> String {
        let (text, is_atom) = self.text(expression);
        if is_atom { text } else { format!("({text})") }
    }

    /// The text, and whether it needs no parentheses.
    fn text(&self, expression: &Expression) -> (String, bool) {
        use ExpressionKind as Kind;
        let is_complete = |(event, values): &(EventRef, Vec<_>)| {
            values.is_empty() || values.len() == self.event(*event).1.parameters.len()
        };
        if let Some((event, values)) = as_raised(expression).filter(is_complete) {
            return (self.raise(event, values), true);
        }
        let operand = |operand| self.operand(operand);
        let compound = match &expression.kind {
            Kind::Unary(Unary::Not, inner) => format!("not {}", operand(inner)),
            Kind::Unary(Unary::Negate, inner) => format!("-{}", operand(inner)),
            Kind::Unary(Unary::ToReal, inner) => format!("1.0 * {}", operand(inner)),
            Kind::Binary(operator, left, right) => {
                format!("{} {} {}", operand(left), symbol(*operator), operand(right))
            }
            Kind::Conditional(test, then, other) => {
                format!("{} ? {} : {}", operand(test), operand(then), operand(other))
            }
            Kind::Within(path, inner) => return (self.inside(path, inner), true),
            _ => return (self.atom(expression), true),
        };
        (compound, false)
    }

    fn atom(&self, expression: &Expression) -> String {
        use ExpressionKind as Kind;
        let (library, operand) = (self.library, |operand| self.operand(operand));
        let field = |ty: &Type, index: usize| match ty {
            Type::Record(id) => escaped(&library.records[*id].fields[index].name),
            _ => unreachable!("only records have fields"),
        };
        match (&expression.kind, &expression.ty) {
            (Kind::Boolean(value), _) => value.to_string(),
            (Kind::Integer(value), _) => value.to_string(),
            (Kind::Real(value), _) if value.fract() == 0.0 => format!("{value:.1}"),
            (Kind::Real(value), _) => value.to_string(),
            (Kind::Literal(index), Type::Enum(id)) => {
                format!("{}::{}", escaped(&library.enums[*id].name), escaped(&library.enums[*id].literals[*index]))
            }
            (Kind::Record(values), ty @ Type::Record(id)) => {
                let values =
                    values.iter().enumerate().map(|(at, one)| format!("{} := {}", field(ty, at), operand(one)));
                format!("#{} {{ {} }}", escaped(&library.records[*id].name), values.collect::<Vec<_>>().join(", "))
            }
            (Kind::Array(values), _) => format!("#[{}]", self.list(values)),
            (Kind::Range(first, last), _) => format!("<+ {} .. {} +>", operand(first), operand(last)),
            (Kind::Default, _) => self.expression(&self.spelled_out(expression.clone())),
            (Kind::Constant(id), _) => escaped(&library.constants[*id].name),
            (Kind::Variable(index), _) => escaped(&self.scenario.variables[*index].name),
            (Kind::Argument(event, index), _) => {
                let (name, event) = self.event(*event);
                format!("parameter {name}::{}", escaped(&event.parameters[*index].name))
            }
            (Kind::Field(record, index), _) => format!("{}.{}", operand(record), field(&record.ty, *index)),
            (Kind::Index(array, index), _) => format!("{}[{}]", operand(array), operand(index)),
            (Kind::Call(id, values), _) => format!("{}({})", escaped(&library.functions[*id].name), self.list(values)),
            (kind, _) => unreachable!("a scenario cannot hold {kind:?} here"),
        }
    }

    /// A default value, with its outermost level as a literal.
    fn spelled_out(&self, default: Expression) -> Expression {
        let part = |ty: &Type| Expression { ty: ty.clone(), ..default.clone() };
        let kind = match &default.ty {
            Type::Void | Type::Boolean => ExpressionKind::Boolean(false),
            Type::Integer => ExpressionKind::Integer(0),
            Type::Real => ExpressionKind::Real(0.0),
            Type::Range => ExpressionKind::Range(part(&Type::Integer).into(), part(&Type::Integer).into()),
            Type::Enum(_) => ExpressionKind::Literal(0),
            Type::Record(id) => {
                ExpressionKind::Record(self.library.records[*id].fields.iter().map(|field| part(&field.ty)).collect())
            }
            Type::Array(element, length) => ExpressionKind::Array(vec![part(element); *length]),
        };
        Expression { kind, ..default }
    }

    fn inside(&self, path: &[usize], inner: &Expression) -> String {
        let (instance, component) = self.instance(path, "self");
        match (&inner.kind, &component.body) {
            (ExpressionKind::Variable(index), Body::Statechart(chart)) => {
                format!("variable {instance}.{}", escaped(&chart.variables[*index].name))
            }
            (ExpressionKind::InState(state), Body::Statechart(chart)) => {
                let name = |node: NodeId| {
                    let node = &chart.nodes[node];
                    format!("{}.{}", escaped(&chart.regions[node.region].name), escaped(&node.name))
                };
                let is_namesake = |other: NodeId| chart.nodes[other].name.text == chart.nodes[*state].name.text;
                let is_ambiguous = (0..chart.nodes.len())
                    .any(|other| other != *state && is_namesake(other) && name(other) == name(*state));
                let mut names: Vec<_> =
                    chart.ancestry(*state).take(if is_ambiguous { usize::MAX } else { 1 }).map(name).collect();
                names.reverse();
                format!("state {instance}.{}", names.join("."))
            }
            (kind, _) => unreachable!("a scenario cannot read {kind:?} of an instance"),
        }
    }
}
