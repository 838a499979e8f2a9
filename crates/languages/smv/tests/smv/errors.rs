use crate::harness::{errors, file, graph, open};

#[test]
fn mistakes_are_explained_once() {
    let cases = [
        ("INIT x-1 = 0", "write `x - 1`"),
        ("INIT a->a", "put a space"),
        ("VAR count_up : boolean; INIT countup", "did you mean `count_up`"),
        ("ASSIGN init(a) := 0;", "write `FALSE`"),
        ("LTLSPEC a R a", "release is written `V`"),
        ("VAR y : boolean\n z : boolean;", "add `;`"),
        ("VAR X : boolean;", "reserved"),
        ("VAR y : integer;", "unbounded"),
        ("VAR y : array 0..1 of main;", "cannot be modules"),
        ("VAR m : main;", "contains itself"),
        ("VAR y : 0..x;", "depends on a variable"),
        ("DEFINE p := q; q := !p; r := p & q; INIT r", "in terms of itself"),
        ("VAR b : boolean; ASSIGN init(a) := b; init(b) := a;", "initial value of"),
        ("VAR b : boolean; ASSIGN next(a) := next(b); next(b) := next(a);", "next value of"),
        ("VAR m : sub(m.p); TRANS m.p MODULE sub(p)", "in terms of itself"),
        ("ASSIGN a := TRUE; next(a) := a;", "already assigned"),
        ("VAR v : array 0..1 of boolean; ASSIGN v[x] := a;", "expected a variable"),
        ("VAR v : array 0..1 of boolean; ASSIGN v[2] := a;", "expected a variable"),
        ("VAR v : array 1..2 of boolean; ASSIGN v := [a, a];", "expected an array 1..2"),
        ("FROZENVAR f : boolean; ASSIGN next(f) := a;", "frozen"),
        ("IVAR i : boolean; DEFINE d := i; INVAR d", "input `i`"),
        ("IVAR i : boolean; TRANS next(i)", "no next value"),
        ("IVAR i : boolean; ASSIGN a := i;", "input `i`"),
        ("IVAR i : boolean; SPEC AG i", "in CTL"),
        ("TRANS next(next(a))", "inside another"),
        ("TRANS next(x) = {0, 1}", "with `in`"),
        ("TRANS next(x) = a", "expected an integer"),
        ("LTLSPEC G EF a", "operators of CTL"),
        ("LTLSPEC F[2,1] a", "smaller one first"),
        ("INIT 0ud2_4 = 0ud2_0", "does not fit"),
        ("INIT 0ud2_1 = 0ud3_1", "resize"),
        ("INIT case a : a;", "no `esac`"),
        ("/-- open", "never closed"),
    ];
    for (text, expected) in cases {
        let found = errors(&format!("VAR a : boolean; x : 0..3; {text}"));
        let said = format!("{} {:?}", found[0].message, found[0].hints);
        assert!(found.len() == 1 && found[0].line.is_some() && said.contains(expected), "{text}: {found:?}");
    }
}

#[test]
fn independent_mistakes_are_all_reported() {
    let lines = |text| errors(text).iter().map(|error| error.line.unwrap()).collect::<Vec<_>>();
    assert_eq!(
        lines("VAR a : ;\nb : boolean;\nASSIGN b := case b : ; TRUE : b; esac;\nINIT (b\nSPEC b b"),
        [1, 3, 5, 5]
    );
    assert_eq!(lines("DEFINE d := p;\nINIT q\nINVAR d\nSPEC 1"), [1, 2, 4]);
}

#[test]
fn foreign_encodings_are_read() {
    let bytes =
        b"\xef\xbb\xbfMODULE main -- caf\xe9\r\nVAR \"a b\" : boolean;\r\n/-- \xff --/ ASSIGN \"a b\" := TRUE;\r\n";
    assert_eq!(graph(&open(&file(*bytes), &[]).unwrap().0.design), "*1>1");
}

#[test]
fn damaged_models_never_panic() {
    let text = "#define N(k) k ## 1\n#if 1 ? 2 : 0\nMODULE main -- é\nVAR a : array 0..N(0) of signed word[4]; \
        p : process m(a[0], {1, 2}); e : {on, 3};\n#endif\nDEFINE t := [[1], [2]]; /-- é --/ TRANS next(e) = on \
        COMPUTE MIN[e = 3, E[TRUE BU 0..1 e = on]] LTLSPEC G[0,1] a[t[0][0]][3:3] = 0ub1_1 \
        PSLSPEC forall i in {0:1} : {e = on; [*2]} |=> {a[i] < -0sd4_1}!; \
        MODULE m(w, s) VAR \"x\" : 0..2; ASSIGN next(w) := w >> \"x\"; \"x\" := case TRUE : s; esac; FAIRNESS running";
    assert_eq!(open(&file(text), &[]).err(), None);
    let bytes = text.as_bytes();
    for cut in 0..bytes.len() {
        for kept in [&[][..], &bytes[cut + 1..], &bytes[bytes.len().min(cut + 5)..]] {
            if let Err(errors) = open(&file([&bytes[..cut], kept].concat()), &[]) {
                assert!(errors[0].line.is_some());
            }
        }
    }
}
