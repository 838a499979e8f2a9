//! Lines of Gamma, each with the place in the user's file that it stands for.

use fusee_core::Span;

#[derive(Clone, Default)]
pub struct Code(Vec<Line>);

#[derive(Clone)]
struct Line {
    depth: usize,
    text: String,
    origin: Span,
}

/// The text of a `.gcd` file.
pub struct Package {
    pub text: String,
    /// The offset of each line, with its origin.
    origins: Vec<(usize, Span)>,
    pub drawing: Option<Drawing>,
}

/// What has become of a chart's own elements, if procedures take its steps.
#[derive(Clone)]
pub struct Drawing {
    /// The transitions, except those from entry nodes.
    pub firings: Vec<Firing>,
    /// Each state that can be left, with the procedure that does it.
    pub exits: Vec<(String, String)>,
}

#[derive(Clone)]
pub struct Firing {
    pub source: String,
    pub target: String,
    /// It fires when one of these runs.
    pub procedures: Vec<String>,
    pub span: Span,
}

impl Package {
    /// The place that the byte at this offset of the text stands for.
    pub fn origin(&self, offset: usize) -> Span {
        self.origins[self.origins.partition_point(|&(start, _)| start <= offset) - 1].1
    }
}

impl From<Code> for Package {
    fn from(code: Code) -> Self {
        let mut package = Package { text: String::new(), origins: Vec::new(), drawing: None };
        for Line { depth, text, origin } in code.0 {
            package.origins.push((package.text.len(), origin));
            package.text.extend(std::iter::repeat_n("    ", if text.is_empty() { 0 } else { depth }));
            package.text.extend([&text, "\n"]);
        }
        package
    }
}

impl Code {
    pub fn of(origin: Span, text: impl Into<String>) -> Self {
        Self(vec![Line { depth: 0, text: text.into(), origin }])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn line(&mut self, origin: Span, text: impl Into<String>) {
        self.append(Self::of(origin, text));
    }

    pub fn append(&mut self, more: Code) {
        self.0.extend(more.0);
    }

    /// Appends after an empty line.
    pub fn paragraph(&mut self, more: Code) {
        if let (Some(last), false) = (self.0.last(), more.is_empty()) {
            self.line(last.origin, "");
        }
        self.append(more);
    }

    pub fn under(&mut self, origin: Span, head: impl Into<String>, body: Code) {
        self.line(origin, head);
        self.0.extend(body.0.into_iter().map(|line| Line { depth: line.depth + 1, ..line }));
    }

    pub fn block(&mut self, origin: Span, head: impl std::fmt::Display, body: Code) {
        self.under(origin, format!("{head} {{"), body);
        self.line(origin, "}");
    }

    pub fn when(&mut self, origin: Span, condition: &str, body: Code) {
        match condition {
            _ if body.is_empty() => {}
            "true" => self.append(body),
            _ => self.block(origin, format!("if ({condition})"), body),
        }
    }

    /// Continues the `if` before it.
    pub fn otherwise(&mut self, origin: Span, body: Code) {
        if !body.is_empty() {
            self.0.pop();
            self.block(origin, "} else", body);
        }
    }
}

/// Gamma has no escapes in paths, but takes either kind of quotes.
pub fn quoted(path: &str) -> String {
    let path: String = path.split(['\r', '\n']).map(str::trim).collect();
    if path.contains('"') && !path.contains('\'') { format!("'{path}'") } else { format!("\"{path}\"") }
}
