use crate::support::{declaring, marked, with_edge, xml, xml_text, xta};

#[test]
fn positions_inside_labels_survive_escapes() {
    for (guard, line, column) in [
        ("n &lt; 1 &amp;&amp; oops", 6, 41),
        ("n &#60; 1 &#x26;&#x26; oops", 6, 44),
        ("<![CDATA[n < 1 && /* &lt; */ oops]]>", 6, 50),
        ("n <![CDATA[<]]> 1 <!-- > --> + oops", 6, 52),
        ("n &gt; 1 /* é &#xe9; */\r\n\r\n  and oops", 8, 7),
    ] {
        let opened = xml(&xml_text("int n;", &format!("<label kind=\"guard\">{guard}</label>"), ""));
        opened.fails_at("oops", "not declared");
        assert_eq!((opened.diagnostics[0].line, opened.diagnostics[0].column), (Some(line), Some(column)), "{guard}");
    }
}

#[test]
fn one_run_reports_each_error_once() {
    let opened = xta("int a = ;
        int b[0];
        missing_t c;
        void f() { a = 1 +; b[0] = c; for (a = 0; a < ; a++) { a--; } nope = 1; }
        process P(const int[0, 3] id) { state s, t; init s;
            trans s -> t { guard a > 0 && b[1] == c; sync a b; assign f(), id = 2; }, t -> u { }; }
        system P;");
    let places: Vec<&str> = opened.errors().into_iter().map(marked).collect();
    assert_eq!(places, [";", "0", "missing_t", ";", ";", "nope", "b", "id", "u"]);
}

#[test]
fn declarations_are_checked() {
    for (declarations, place, words) in [
        ("int counter; int n = countre;", "countre", "did you mean `counter`?"),
        ("int a\nint b;", "a", "add `;`"),
        ("int a; bool a;", "a", "already declared"),
        ("int a; int b = a;", "a", "known when the model is loaded"),
        ("int[0, 3] a = 4;", "4", "outside the range 0 to 3"),
        ("int a = 40000;", "40000", "outside the range"),
        ("int a = 2147483648;", "2147483648", "32 bits"),
        ("const int a;", "a", "needs a value"),
        ("const int a = 1 / 0;", "1 / 0", "division by zero"),
        ("int[3, 1] a;", "int[3, 1]", "empty"),
        ("int a[1] = {1, 2};", "{1, 2}", "expected 1 elements"),
        ("struct { int a, b; } s = {1};", "{1}", "a value for `b`"),
        ("int a = 1.5;", "1.5", "fint"),
        ("urgent int a;", "urgent int", "only a channel"),
        ("int f() { return f(); }", "f", "cannot call itself"),
        ("void f() { return 1; }", "1", "void"),
        ("void f() { while (true) { break; } }", "break", "no `break`"),
        ("void f() { for (int i = 0; i < 2; i++) { } }", "int", "before the loop"),
        ("void f() { clock x; }", "x", "inside a function"),
        ("int f() { while (true) { } return 1; } const int a = f();", "while", "for ever"),
        ("int a; /* open", "/*", "never closed"),
    ] {
        declaring(declarations).fails_at(place, words);
    }
}

#[test]
fn labels_are_checked() {
    let declarations = "int n, a[2]; const int K = 1; chan c[2]; clock x[2], y[2]; int next() { return n++; }
        typedef scalar[2] S; S s; int by[S]; void set(int[0, 1] &b) { b = 1; }";
    for (labels, place, words) in [
        ("guard n = 1;", "n = 1", "write `==`"),
        ("guard next() > 0;", "next() > 0", "must not change"),
        ("guard deadlock;", "deadlock", "in a query"),
        ("guard a;", "a", "expected a condition"),
        ("guard x == y;", "x == y", "cannot be compared"),
        ("guard s < s;", "s", "a scalar can only"),
        ("guard by[0] == 0;", "0", "scalar"),
        ("sync c[n++]!;", "c[n++]", "must not change"),
        ("sync c!;", "c", "expected a channel"),
        ("assign K = 2;", "K", "can be assigned to"),
        ("assign x = y;", "y", "cannot be copied"),
        ("assign set(n);", "n", "type and range"),
        ("assign set(1);", "1", "expected a variable"),
        ("assign next(1);", "next(1)", "expected 0 arguments"),
        ("select i : S; assign i = s;", "i", "read-only"),
    ] {
        let opened = with_edge(declarations, labels);
        let found = opened.errors()[0];
        assert_eq!(marked(found), place, "{found:?}");
        assert!(format!("{} {:?}", found.message, found.hints).contains(words), "{found:?}");
    }
}

#[test]
fn instances_are_checked() {
    let model = |parameters: &str, inside: &str, rest: &str| {
        xta(&format!("const int K = 1; process T({parameters}) {{ {inside} state s; init s; }} {rest}"))
    };
    model("const int k", "", "system T;").fails_at("T", "has no argument");
    model("const int &k", "int n = k;", "Q = T(K); system Q;").fails_at("k", "not references");
    model("const int[0, 1] k", "", "Q = T(2); system Q;").fails_at("2", "outside the range");
    model("int k", "", "Q = T(); system Q;").fails_at("T", "expected 1 argument");
    model("", "int n = later;", "const int later = 1; system T;").fails_at("later", "not declared");
    model("", "int s;", "system T;").fails_at("s", "already declared");
    model("", "", "system T, T;").fails_at("T", "listed twice");
    model("", "", "").fails_at("", "expected a system line");
}

#[test]
fn a_misspelt_label_is_dropped_with_a_warning() {
    let mut opened = xml(&xml_text("chan c;", "<label kind=\"synchronization\">c!</label>", ""));
    assert!(opened.network().processes[0].edges[0].sync.is_none());
    assert_eq!(opened.diagnostics[0].hints, ["did you mean `synchronisation`?"]);
}

#[test]
fn the_structure_of_xml_is_checked() {
    let guard = "<label kind=\"guard\">true</label>";
    xml(&xml_text("", &guard.repeat(2), "")).fails_at("<label kind=\"guard\">", "already has");
    xml(&xml_text("", "", "").replace("target ref=\"id0", "target ref=\"id1")).fails_at("ref=\"id1\"", "no location");
    xml(&xml_text("", "", "").replace("<init ref=\"id0\"/>", "")).fails_at("P", "initial location");
    xml("<html/>").fails_at("<html/>", "<nta>");
    assert_eq!(xml(&xml_text("", "<label kind=\"guard\">1 < 2</label>", "")).errors()[0].line, Some(6));
}
