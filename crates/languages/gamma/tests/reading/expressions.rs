use fusee_machine::model::*;

use crate::*;

fn shape(expression: &Expression) -> String {
    let operands: Vec<_> = expression.operands().into_iter().map(shape).collect();
    match &expression.kind {
        ExpressionKind::Integer(value) => value.to_string(),
        ExpressionKind::Boolean(value) => value.to_string(),
        ExpressionKind::Unary(operator, _) => format!("{operator:?}({})", operands[0]),
        ExpressionKind::Binary(operator, ..) => format!("{operator:?}({})", operands.join(" ")),
        _ => format!("[{}]", operands.join(" ")),
    }
}

#[test]
fn operators_bind_as_in_gamma() {
    for (ty, text, wanted) in [
        ("boolean", "!1 = 2", "Not(Equal(1 2))"),
        ("boolean", "not true and false", "And(Not(true) false)"),
        ("boolean", "true imply false imply true", "Imply(true Imply(false true))"),
        ("boolean", "true or false xor true and false", "Or(true Xor(false And(true false)))"),
        ("boolean", "1 <-2 /= true", "NotEqual(Less(1 -2) true)"),
        ("integer", "5 -1 - 2 mod 3", "Subtract(Subtract(5 1) Remainder(2 3))"),
        ("integer", "-2147483648", "-2147483648"),
        ("integer", "true ? 1 : false ? 2 : 3", "[true 1 [false 2 3]]"),
        ("integer", "time 2 s", "Multiply(2 1000)"),
        ("decimal", "1 / 2", "ToReal(Divide(1 2))"),
        ("integer range", "<- 0..5 +>", "[Add(0 1) 5]"),
        ("Reading", "#Reading { colour := Colour::RED, level := 7 }", "[7 []]"),
    ] {
        let model = sound(read(&format!("const c : {ty} := {text}")));
        assert_eq!(shape(&model.library.constants[0].value), wanted);
    }
}

#[test]
fn every_kind_of_action_is_read() {
    sound(read(
        "lambda twice(n : integer) : integer := 2 * n
        procedure all(colour : Colour) : integer {
            var cells : [SIZE + 1] integer;
            for (i : integer in <+ 0 .. SIZE +>) cells[i] := twice(i);
            if (cells[0] = 0) no operation; elseif (else) { const n : integer := all(colour); }
            choice { branch [true] havoc cells[1] constraint cells[1] > 0; branch [false] assert(false); }
            switch (colour) { case Colour::RED : return 1; case ::GREEN : return 2; }
        }
        const SIZE : integer := 2",
    ));
}

#[test]
fn ill_typed_declarations_are_errors() {
    for (text, wanted) in [
        ("const c : integer := 2147483648", "32 bits"),
        ("const c : integer := 1.5", "found `decimal`"),
        ("const c : boolean := Colour::RED = 0", "`Colour`"),
        ("const c : [2] integer := #[1]", "found `[1] integer`"),
        ("const c : Reading := #Reading { level := 1 }", "`colour` is given no value"),
        ("const c : integer := c", "by way of itself"),
        ("lambda f() : integer := c const c : integer := f()", "by way of itself"),
        ("type T : record { inner : T }", "by way of itself"),
        ("type T : #[0 to 3]", "subrange"),
        ("interface I extends I {}", "by way of itself"),
        ("procedure p(n : integer) : void { n := 1; }", "only a variable"),
        ("procedure p() : integer { if (true) return 1; }", "without returning"),
        ("procedure p() : void { { var n : integer; } n := 1; }", "`n`"),
    ] {
        assert_errors(read(text), &[wanted]);
    }
}

#[test]
fn a_setting_replaces_a_constant() {
    let files = Bundle::default().with("M.gcd", "package m const SIZE : integer := 1");
    let set = |name: &str, value: &str| {
        let settings = [(name.into(), value.into())];
        located(|sources, diagnostics| fusee_gamma::open(&files, sources, "M.gcd".as_ref(), &settings, diagnostics))
    };
    assert_eq!(shape(&sound(set("SIZE", "4")).library.constants[0].value), "4");
    assert_errors(set("SIZ", "4"), &["did you mean `SIZE`?"]);
    assert_errors(set("SIZE", "true"), &["found `boolean`"]);
}
