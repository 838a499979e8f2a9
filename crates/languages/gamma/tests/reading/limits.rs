use crate::*;

#[test]
fn a_truncated_file_never_panics() {
    for text in [LAMP, "package p /* μ */ \"μ\\μ\" 'μ μs ^ é"] {
        for (end, _) in text.char_indices() {
            open(&project().with("work/model/Cut.gcd", &text[..end]), "work/model/Cut.gcd");
        }
    }
    for (end, _) in traces::NEW.char_indices() {
        traces::read_trace(&traces::NEW[..end]);
    }
}

#[test]
fn what_is_too_large_is_refused() {
    let chain = |length: usize, link: fn(usize) -> String| (0..length).map(link).collect::<String>();
    let check = move || {
        for text in [
            format!("const c : integer := {}1", "(".repeat(100_000)),
            format!("const c : integer := 1{}", " + 1".repeat(100_000)),
            format!("procedure p() : void {}", "{".repeat(100_000)),
            format!("statechart S [] {{ {}", "region r { state s { ".repeat(100_000)),
            format!("statechart S [] {{ transition from a to b when {}", "!".repeat(100_000)),
            format!("type T : {} integer", "[1]".repeat(100_000)),
            "type T : [1000] [1000] integer".into(),
            chain(3000, |n| format!("const c{n} : integer := c{} ", n + 1)) + "const c3000 : integer := 0",
            chain(200, |n| format!("sync C{n} [] {{ component c : C{} }}", n + 1)) + "sync C200 [] {}",
        ] {
            assert_errors(read(&text), &["the limit is"]);
        }
    };
    std::thread::Builder::new().stack_size(256 << 20).spawn(check).unwrap().join().unwrap();
}
