//! The declaration of a variable in a `.fretish` file.

use fusee_core::Diagnostic;
use fusee_requirements::{Expr, Kind, Role, Sort, Variable};
use fusee_syntax::{Fragment, Parsed};

use super::{Dialect, Parser};

pub const ROLES: [(&str, Option<Role>); 6] = [
    ("input", Some(Role::Input)),
    ("output", Some(Role::Output)),
    ("internal", Some(Role::Internal)),
    ("mode", Some(Role::Mode)),
    ("function", Some(Role::Function)),
    ("variable", None),
];

/// In the order of [`Sort`].
pub const SORTS: [(&str, Sort); 3] = [("boolean", Sort::Boolean), ("integer", Sort::Integer), ("real", Sort::Real)];

/// It belongs to no component yet.
pub fn declaration(text: &Fragment) -> Result<Variable, Diagnostic> {
    Parser::whole(text, Dialect::Fretish, |parser| {
        let role = parser.choose(&ROLES).flatten();
        let span = parser.cursor.peek().span;
        let name = parser.name("the name of a variable")?.into();
        let sort = if parser.eat(":") { Some(parser.sort()?) } else { None };
        let definition = if parser.at("=") { Some(Ok(parser.definition(role)?)) } else { None };
        if definition.is_none() && !parser.cursor.at_end() {
            return parser.expected(if sort.is_none() { "`:` and a type" } else { "the end of the line" });
        }
        let [project, component, description] = Default::default();
        Ok(Variable { name, project, component, role, sort, definition, description, span })
    })
}

impl Parser<'_> {
    fn sort(&mut self) -> Parsed<Sort> {
        self.choose(&SORTS).map_or_else(|| self.expected("`boolean`, `integer` or `real`"), Ok)
    }

    fn definition(&mut self, role: Option<Role>) -> Parsed<Expr> {
        let sign = self.cursor.advance().span;
        if !matches!(role, Some(Role::Internal | Role::Mode)) {
            return self.refuse(sign, "only an `internal` variable or a `mode` has a definition");
        }
        let (expr, mut predicate) = (self.expression()?, None);
        expr.walk(&mut |part| {
            predicate = predicate.or(part.span().filter(|_| matches!(part.kind(), Kind::Predicate(_))))
        });
        predicate.map_or(Ok(()), |span| self.refuse_predicate(span))?;
        Ok(expr)
    }
}
