use fusee_core::{Bundle, Sources};

use crate::harness::{file, graph, open};

#[test]
fn directives_are_obeyed() {
    let cases = [
        ("#define N 3\nN-1 NN \"N\" -- N", "3-1 NN \"N\" -- N"),
        ("#define M -1\n2-M", "2- -1"),
        ("#define f(x, y) x ## _ ## y\n#define a b\nf(a, 1) f((a,a), ) f", "a_1 (b,b)_ f"),
        ("#define twice(g, x) g(g(x))\n#define z(x) Z(x)\ntwice(z,\n p)", "Z(Z(p))"),
        ("#define a a + b\n#define b a\na", "a + a"),
        ("#define long 1 \\\n + 2 -- why\nlong /* gone */ 3 // gone", "1 + 2 3"),
        ("#define q(x) #x\nq(a b)", "\"a b\""),
        ("#define N 2\n#if N > 2\na\n#elif defined(N) && !defined M && N * 2 == 4\nb\n#else\nc\n#endif", "b"),
        ("#if 0\n#if 1/0\n#bad\n#else\na\n#endif\n#endif\n#define X\n#undef X\n#ifndef X\nb\n#endif", "b"),
    ];
    for (text, expected) in cases {
        let mut sources = Sources::default();
        let file = sources.add("text", text);
        let expanded =
            fusee_smv::Text::preprocessed(&Bundle::default(), &mut sources, file, &mut Default::default()).unwrap();
        let expanded = expanded.content();
        assert_eq!(expanded.split_whitespace().collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn errors_point_into_the_file_that_has_them() {
    let main = "#include \"lib/a.smv\"\nMODULE main VAR m : sub;\nINIT BOTH(TRUE, wrong)\nINVAR BAD & TRUE\nINIT last";
    let files = file(main)
        .with("lib/a.smv", "#include \"b.smv\"\nMODULE sub\n INIT inner")
        .with("lib/b.smv", "#define BOTH(p, q) (p & q)\n#define BAD missing");
    let errors = open(&files, &[]).err().unwrap();
    let places: Vec<_> =
        errors.iter().map(|one| (one.file.as_deref().unwrap(), one.line.unwrap(), one.column.unwrap())).collect();
    assert_eq!(places, [("m.smv", 3, 17), ("m.smv", 4, 7), ("m.smv", 5, 6), ("lib/a.smv", 3, 7)]);
}

#[test]
fn settings_replace_macros_and_defines() {
    let files =
        file("#define N 1\nMODULE main DEFINE k := 0; FROZENVAR x : k..N;\n#ifdef ODD\nINIT x mod 2 = 1\n#endif");
    let states = |settings| open(&files, settings).map(|(model, _)| graph(&model.design));
    assert_eq!(states(&[]).unwrap(), "*0>0 *1>1");
    assert_eq!(states(&[("N", "5"), ("k", "N - 3"), ("ODD", "")]).unwrap(), "*3>3 *5>5");
    assert_eq!(states(&[("K", "1")]).unwrap_err()[0].code, "setting");
    assert_eq!(states(&[("k", "1 +")]).unwrap_err()[0].code, "syntax");
}

#[test]
fn bad_directives_are_refused() {
    let doubling: String = (0..40).map(|n| format!("#define m{} m{n} m{n}\n", n + 1)).collect();
    let cases = [
        ("#include \"m.smv\"", "limit"),
        ("#include \"none\"", "unreadable"),
        ("#if 1", "preprocessor"),
        ("#endif", "preprocessor"),
        ("# a comment", "preprocessor"),
        ("#define f(x) x\nf(1, 2)", "preprocessor"),
        (&format!("#define m0 {}\n{doubling}m40", "x".repeat(1 << 16)), "limit"),
    ];
    for (text, code) in cases {
        let errors = open(&file(text), &[]).err().unwrap();
        assert!(errors[0].code == code && errors[0].line.is_some(), "{errors:?}");
    }
}
