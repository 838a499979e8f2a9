//! The language service. In a text, `‸` is the cursor and `†` stands before the declaration that is expected.

use fusee::Bundle;
use fusee::service::{self, Subject};

fn offset(text: &str, mark: char) -> Option<usize> {
    Some(text[..text.find(mark)?].replace(['‸', '†'], "").encode_utf16().count())
}

/// The cursor is in the first file.
fn open(texts: &[(&str, &str)]) -> (Subject, usize, Bundle) {
    let add = |files: Bundle, &(path, text): &(&str, &str)| files.with(path, text.replace(['‸', '†'], ""));
    let subject = Subject { path: texts[0].0.into(), ..Subject::default() };
    (subject, offset(texts[0].1, '‸').unwrap(), texts.iter().fold(Bundle::default(), add))
}

#[track_caller]
fn leads(texts: &[(&str, &str)]) {
    let (subject, cursor, files) = open(texts);
    let found = service::declaration(&subject, cursor, &files).map(|it| (it.place.path.unwrap(), it.place.from));
    assert_eq!(found, texts.iter().find_map(|&(path, text)| Some((path.into(), offset(text, '†')?))));
}

fn offered(texts: &[(&str, &str)]) -> Vec<String> {
    let (subject, cursor, files) = open(texts);
    service::complete(&subject, cursor, &files).items.into_iter().map(|item| item.label).collect()
}

#[test]
fn inner_names_hide_outer_ones() {
    leads(&[("a.xta", "/* 😀 */ int x; void f(int †x) { { int x; } ‸x = ; }")]);
    leads(&[("a.xta", "int †x; void f() { int x = ‸x; }")]);
    leads(&[("a.xta", "int †i; void f() { for (i : int[0,1]) i++; ‸i++; }")]);
    leads(&[("a.xta", "int i; bool b = forall (†i : int[0,1]) ‸i >")]);
    leads(&[("a.xta", "int e; process P() { state A; init A; trans A -> A { select †e : int[0,1]; guard ‸e; }; }")]);
    leads(&[("a.smv", "MODULE m VAR x : boolean; MODULE main VAR †x : boolean; INIT ‸x &")]);
}

#[test]
fn a_label_sees_its_own_template() {
    let model = "<nta><declaration>int x;</declaration><template><name>P</name><declaration>clock x;</declaration>\
        </template><template><name>Q</name><declaration>clock †x;</declaration><location id='a'>\
        <label kind='invariant'>1 &lt; ‸x &amp;&amp;</label></location></template></nta>";
    leads(&[("a.xml", model)]);
}

#[test]
fn members_are_offered_after_a_dot() {
    let model = ("a.xta", "process P(int n) { clock x; state A, B; init A; } Q = P(1); system Q;");
    assert_eq!(offered(&[("a.q", "E<> Q.‸"), model]), ["A", "B", "x", "n"]);
    assert_eq!(offered(&[("a.xta", "typedef struct { int a; } t; t v[2]; void f() { v[0].‸ }")]), ["a"]);
    assert_eq!(offered(&[("a.smv", "MODULE m VAR x : boolean; MODULE main VAR i : m; INIT i.‸")]), ["x"]);
}

#[test]
fn gamma_follows_imports() {
    let signals = ("I.gcd", "package i interface I { out event †go }");
    let chart = "package a import \"I\" statechart A [ port p : requires I ] { region r { state S } \
        transition from S to S when p.‸go [ }";
    leads(&[("A.gcd", chart), signals]);
    let chart = ("A.gcd", "package a statechart A { region r { state †S } } sync C { component a : A }");
    leads(&[("A.gpd", "import \"A\" component C E F [ { state a.r.‸S"), chart]);
    leads(&[("T.get", "import \"A\" trace T of C step { assert { state a.r.‸S"), chart]);
}

#[test]
fn configurations_and_sentences_have_declarations() {
    leads(&[("a.conf", "unit_group name=G\nunit in=G name=U nusmv_outputs=†O:boolean\nsingle_connection from=G.U.‸O")]);
    leads(&[("a.fretish", "component a\ninput †x: real\ncomponent b\ninput x: real\nR: the a shall satisfy ‸x >")]);
}

#[test]
fn a_declaration_comes_with_its_comment() {
    let (subject, cursor, files) =
        open(&[("a.xta", "int a; // other\n// The most.\nconst int M = 1, N = 2;\nint b = ‸N;")]);
    let found = service::declaration(&subject, cursor, &files).unwrap();
    assert_eq!((found.kind, &*found.signature), ("constant", "const int N = 2"));
    assert_eq!(found.comment.as_deref(), Some("The most."));
}
