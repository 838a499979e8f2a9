//! Models of any size. The work that each calls for grows in proportion to that size.

pub type Texts = Vec<(&'static str, String)>;

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn joined(count: usize, joint: &str, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect::<Vec<_>>().join(joint)
}

/// One process that goes round a ring of locations, and many that pass a token.
pub fn timed(n: usize) -> Texts {
    let (last, next) = (n - 1, |at: usize| (at + 1) % n);
    let ring = format!(
        "clock x, total; int[0,{n}] at;\nprocess P() {{\nstate {};\ninit s0;\ntrans {};\n}}\nsystem P;\n",
        joined(n, ",\n", |at| format!("s{at} {{ x <= 3 }}")),
        joined(n, ",\n", |at| format!("s{at} -> s{} {{ guard x >= 1; assign x = 0, at = {at}; }}", next(at))),
    );
    let drawn = format!(
        "<nta><declaration>clock x;</declaration><template><name>P</name>\n{}<init ref=\"id0\"/>\n{}</template>\
         <system>system P;</system><queries><query><formula>E&lt;&gt; P.s{last}</formula><comment/></query></queries></nta>\n",
        each(n, |at| format!("<location id=\"id{at}\" x=\"{}\" y=\"0\"><name>s{at}</name></location>\n", 90 * at)),
        each(n, |at| format!(
            "<transition><source ref=\"id{at}\"/><target ref=\"id{}\"/><label kind=\"guard\">x &gt; 1</label></transition>\n",
            next(at)
        )),
    );
    let relay = format!(
        "const int N = {n}; chan pass[N]; clock x;\n\
         process Runner(const int[0,N-1] id) {{ state new, waiting, running {{ x <= 2 }}; init new; trans\n\
         new -> running {{ guard id == 0 && x == 0; }}, new -> running {{ guard id > 0; sync pass[id]?; }},\n\
         running -> waiting {{ guard x >= 1 && id < N - 1; sync pass[(id + 1) % N]!; assign x = 0; }}; }}\nsystem Runner;\n"
    );
    vec![
        ("ring.xta", ring),
        ("ring.xml", drawn),
        ("relay.xta", relay),
        ("relay.q", format!("E<> Runner({last}).running\n")),
        ("reach.q", format!("E<> P.s{last}\n")),
        ("deadlock.q", "A[] not deadlock\n".into()),
        ("live.q", format!("P.s1 --> P.s0\nE[] at < {n}\n")),
        ("sup.q", format!("sup: at\ninf{{P.s{last}}}: total\n")),
        ("many.q", each(n, |at| format!("// Query {at}\nA[] at != {}\n", n + at))),
    ]
}

pub fn statistical(n: usize) -> Texts {
    let model = "clock h = 10, v, x; int n; broadcast chan tick;\n\
        process Spring() { state s { h' == v && v' == -h }; init s; }\n\
        process Timer() { state t { x <= 2 }; init t; trans t -> t { guard x >= 1; sync tick!; assign x = 0, n = (n + 1) % 9; }; }\n\
        system Spring, Timer;\n";
    vec![
        ("spring.xta", model.into()),
        ("runs.q", format!("Pr[<=10; {n}](<> n == 7)\nE[<=10; {n}](max: n)\n")),
        ("ode.q", format!("Pr[<={n}; 10](<> h > 11)\n")),
        ("mitl.q", format!("Pr([][0,{}] (<>[0,20] n == 3))\n", n / 20 + 1)),
        ("curves.q", format!("simulate [<={n}; 2] {{ h, n }}\n")),
    ]
}

/// A shift register that a single one walks through, and a counter.
pub fn circuit(n: usize) -> Texts {
    let last = n - 1;
    let register = format!(
        "MODULE main\nIVAR go: boolean;\nVAR\n{}ASSIGN\n{}",
        each(n, |at| format!("  b{at}: boolean;\n")),
        each(n, |at| {
            let (first, before) = (if at == 0 { "TRUE" } else { "FALSE" }, (at + last) % n);
            format!("  init(b{at}) := {first}; next(b{at}) := go ? b{before} : b{at};\n")
        }),
    );
    let lanes = format!(
        "MODULE lane\nVAR s: {{idle, asking, busy}};\nASSIGN init(s) := idle;\n\
         next(s) := case s = idle: {{idle, asking}}; s = asking: busy; TRUE: idle; esac;\n\
         LTLSPEC G (s = asking -> F s = busy)\nMODULE main\nVAR\n{}",
        each(n, |at| format!("  l{at}: lane;\n"))
    );
    let latches = each(n, |at| format!("{} {}\n", 2 * at + 4, 2 * at + 2));
    let feeds = each(n, |at| format!("{}\n", 2 * at + 2));
    vec![
        ("register.smv", register),
        ("lanes.smv", lanes),
        ("counter.smv", format!("MODULE main\nVAR c: 0..{n};\nASSIGN init(c) := 0; next(c) := c < {n} ? c + 1 : 0;\n")),
        ("deep.txt", format!("INVARSPEC c < {n}\n")),
        ("ltl.txt", "LTLSPEC G F c = 0\n".into()),
        ("ctl.txt", "CTLSPEC AG EF c = 0\n".into()),
        ("counter.ord", "c.0\nc\n".into()),
        ("delay.aig", format!("aig {} 1 {n} 1 1\n{feeds}{}\n\u{2}\u{2}", n + 2, 2 * n + 4)),
        ("delay.aag", format!("aag {} 1 {n} 1 0\n2\n{latches}{}\n", n + 1, 2 * n + 2)),
    ]
}

/// A ring of states, in Gamma's language and in Yakindu's.
pub fn statechart(n: usize) -> Texts {
    let (last, next) = (n - 1, |at: usize| (at + 1) % n);
    let gamma = format!(
        "package ring\ninterface Button {{ out event press }}\nstatechart Ring [ port button : requires Button ] {{\n\
         region main {{\ninitial start\n{}}}\ntransition from start to S0\n{}}}\n",
        each(n, |at| format!("state S{at}\n")),
        each(n, |at| format!("transition from S{at} to S{} when button.press\n", next(at))),
    );
    let state = |at| {
        format!(
            "<vertices xsi:type=\"sgraph:State\" xmi:id=\"S{at}\" name=\"S{at}\">\
             <outgoingTransitions specification=\"press [n >= 0] / n = 1\" target=\"S{}\"/></vertices>\n",
            next(at)
        )
    };
    let yakindu = format!(
        "<xmi:XMI xmlns:xmi=\"http://www.omg.org/XMI\" xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\" \
         xmlns:sgraph=\"http://www.yakindu.org/sct/sgraph/2.0.0\">\n\
         <sgraph:Statechart name=\"Chart\" specification=\"interface: in event press var n : integer\"><regions name=\"main\">\n\
         <vertices xsi:type=\"sgraph:Entry\" xmi:id=\"start\"><outgoingTransitions target=\"S0\"/></vertices>\n\
         {}</regions></sgraph:Statechart></xmi:XMI>\n",
        each(n, state)
    );
    let steps = each(n, |at| format!("raise press\nproceed 1 cycle\nassert active(Chart.main.S{})\n", next(at)));
    vec![
        ("Ring.gcd", gamma),
        ("Ring.gpd", format!("import \"Ring\"\ncomponent Ring\nmight eventually main.S{last}\n")),
        ("Ring.ggen", "import \"Ring.gcd\"\nanalysis { component : Ring language : Theta state-coverage }\n".into()),
        ("Chart.sct", yakindu),
        (
            "Chart.sctunit",
            format!("testclass T for statechart Chart {{\n@Test operation round() {{\nenter\n{steps}}}\n}}\n"),
        ),
    ]
}

/// Signals that are each voted on by three divisions.
pub fn redundant(n: usize) -> Texts {
    let channel = |at| {
        format!(
            "input in=G name=IN{at}X nusmv_type=boolean\noutput in=G name=OUT{at}X\n\
             unit in=G name=U{at}X filename=units.smv nusmv_module_name=VOTE{at} max_delay=1 nusmv_outputs=Q:boolean single_division_to_retain=NA\n\
             all_to_all_connection from=input.IN{at}X to=G.U{at}X\nparallel_connection from=G.U{at}X.Q to=output.OUT{at}X\n"
        )
    };
    let inputs = joined(3, ", ", |at| format!("V{at}, V{at}_FAULT, V{at}_CONNECTED"));
    let requirement = |at| {
        format!(
            "[[REQ pattern=ltl viewpoint=VOTE{at} single_failures=G]] LTLSPEC G (G (IN{at}X_DIV1 & IN{at}X_DIV2 & IN{at}X_DIV3) -> F OUT{at}X[[viewpoint_division]])\n"
        )
    };
    vec![
        (
            "votes.conf",
            format!(
                "add_requirements filename=votes.txt\nunit_group name=G divisions=3 failing_division=NA\n{}",
                each(n, channel)
            ),
        ),
        (
            "units.smv",
            each(n, |at| format!("MODULE VOTE{at}({inputs})\nDEFINE Q := count(V0, V1, V2) >= 2; Q_FAULT := FALSE;\n")),
        ),
        ("votes.txt", each(n, requirement)),
    ]
}

/// Requirements on separate signals, some of which conflict in pairs, with a design and logs.
pub fn requirements(n: usize) -> Texts {
    let declared = each(n, |at| format!("input ask{at}: boolean\noutput give{at}: boolean\n"));
    let answered = each(n, |at| format!("R{at}: when ask{at} the unit shall within 3 ticks satisfy give{at}\n"));
    let refused = each(n / 10 + 1, |at| format!("N{at}: the unit shall never satisfy give{at}\n"));
    let entry = |at| {
        format!(
            "{{\"reqid\": \"R{at}\", \"project\": \"P\", \"fulltext\": \"in m unit shall until x{at} > 2.5 satisfy y\"}}"
        )
    };
    let lane = |at| format!("VAR ask{at}: boolean; give{at}: boolean;\nASSIGN next(give{at}) := ask{at};\n");
    let row = |step: usize| format!("{},{},{}\n", step / 3 % 2, step / 2 % 2, step % 17);
    let wide = joined(n, ",", |at| format!("ask{at},give{at}"))
        + "\n"
        + &each(20, |step| joined(n, ",", |_| format!("{},1", step % 2)) + "\n");
    vec![
        ("sound.fretish", format!("component unit\n{declared}{answered}")),
        ("clashing.fretish", format!("component unit\n{declared}{answered}{refused}")),
        ("project.json", format!("[{}]\n", joined(n, ",\n", entry))),
        ("sheet.csv", format!("id,text\n{}", each(n, |at| format!("R{at},the unit shall always satisfy x{at}\n")))),
        ("design.smv", format!("MODULE main\n{}", each(n, lane))),
        ("one.fretish", "R: when ask & level > 3 the unit shall within 9 ticks satisfy give\n".into()),
        ("long.csv", format!("ask,give,level\n{}", each(n * if n < 10 { 2 } else { 2000 }, row))),
        ("wide.csv", wide),
    ]
}
