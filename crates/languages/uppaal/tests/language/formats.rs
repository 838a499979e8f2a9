use fusee_core::{Sources, Verdict};

use crate::support::{IDLE, open_with, xml, xml_text, xta};

const OLD: &str = "const N 2, M[2] {3, 4}; int v; clock x; chan c;
    process T(int shared; const low, high) { state a { x <= high, v =< N }, b; init a;
        trans a -> b { guard x => low, v == 0; sync c!; assign shared := M[1]; }; }
    process E { state a; init a; }
    Q := T(v, 1, 2);
    system Q, E;";

#[test]
fn the_old_syntax_is_read_whatever_the_extension() {
    for (name, warnings) in [("old.ta", &[][..]), ("OLD.XTA", &["dialect"])] {
        let mut opened = open_with(name, OLD, &[]);
        assert_eq!(opened.network().processes[0].edges[0].guard.len(), 2);
        assert_eq!(opened.warnings(), warnings);
        opened.update().unwrap();
        opened.assert_true("v == 4");
    }
    let mut opened = xml(&xml_text("const N 2;", "<label kind=\"guard\">N == 2, N == 3</label>", ""));
    assert_eq!(opened.network().processes[0].edges[0].guard.len(), 1);
    open_with("new.ta", format!("const int N = 2; {IDLE}"), &[]).assert_true("N == 2");
}

#[test]
fn errors_are_those_of_the_likelier_syntax() {
    xta(&OLD.replace("sync c!", "sync c!!")).fails_at("!", "expected `;`");
    assert!(xta(&OLD.replace("int v;", "typedef int t; t v;")).model.is_none());
    assert!(open_with("model.txt", IDLE, &[]).model.is_some());
}

#[test]
fn byte_order_marks_and_line_ends_do_not_matter() {
    let text = xml_text("int n = 1; // é\nint m = 2;", "", "").replace('\n', "\r\n");
    let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
    let encodings: [Vec<u8>; 4] = [
        format!("\u{feff}{text}").into(),
        text.replace("\r\n", "\r").into(),
        units().flat_map(u16::to_le_bytes).collect(),
        units().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in encodings {
        open_with("model.xml", bytes, &[]).assert_true("n + m == 3");
    }
}

#[test]
fn every_truncation_is_a_located_error() {
    let labels = "<label kind=\"guard\"><![CDATA[n < 1]]> &amp;&amp; true</label><!-- é -->";
    let textual = "typedef struct { int a[2]; } T; /* é */ T t = {{1, 2}}; chan c; clock x;
        int f(T &v) { for (i : int[0, 1]) if (v.a[i] > 1) return i; else { do v.a[0]++; while (false); } return 0; }
        process P(const int[0, 1] id) { state a { x <= 2 }, b; commit b; init a;
            trans a -> b { select i : int[0, 1]; guard x > 1.0; sync c?; assign f(t); }, -> a { }; }
        Q = P(1); system Q;";
    for (name, text) in [("m.xml", xml_text("int n;", labels, "").as_str()), ("m.xta", textual), ("m.ta", OLD)] {
        open_with(name, text, &[]).network();
        for length in 0..text.len() {
            let opened = open_with(name, &text.as_bytes()[..length], &[]);
            let errors = opened.errors();
            assert!(opened.model.is_none() && !errors.is_empty(), "{name} cut at {length}");
            assert!(errors.iter().all(|error| error.line.is_some() && error.code != "internal"), "{errors:?}");
        }
    }
}

#[test]
fn every_embedded_query_counts() {
    let queries = "<query><formula>// nothing</formula></query><query/>
        <query><formula>==== Safety ====</formula></query>
        <query><formula>E&lt;&gt; P.a /* c */\n and true</formula><expect outcome=\"failure\"/></query>";
    let queries = xml(&xml_text("", "", queries)).model.unwrap().embedded_queries();
    assert_eq!(queries.iter().map(|query| query.blank).collect::<Vec<_>>(), [true, true, true, false]);
    assert_eq!((queries[3].text.as_str(), queries[3].expected), ("E<> P.a and true", Some(Verdict::Fails)));
    let model = xta(&format!("{IDLE} progress {{ 1; }} query {{ sup{{P.a}}: 1 }}")).model.unwrap();
    assert_eq!(model.embedded_queries()[0].text, "sup{P.a}: 1");
}

#[test]
fn a_query_file_has_one_query_on_each_line() {
    let mut sources = Sources::default();
    let file = sources.add("m.q", "// head\r\n\r\n/* two\nlines */\nE<> a \\\r\n  and b // why\nA[] /* \n */ c");
    let texts: Vec<String> = fusee_uppaal::query_file(&sources, file).into_iter().map(|query| query.text).collect();
    assert_eq!(texts, ["E<> a and b", "A[] c"]);
}
