//! Draws systems that are nearly symmetric, and compares each scenario with a check of its own exported model.

use fusee::{Bundle, ExportFormat, Optimisation, Options, Request, Task, Verdict};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::{ask, check, pairs};

fn pick(random: &mut Xoshiro256PlusPlus, options: &[&'static str]) -> &'static str {
    options.choose(random).unwrap()
}

fn system(random: &mut Xoshiro256PlusPlus) -> Bundle {
    let [first, second, third] = [(); 3].map(|()| pick(random, &["0", "0", "0", "1"]));
    let helpers = [(); 3].map(|()| random.random_range(1..=2));
    let configuration = format!(
        "unit_group name=G divisions=3
        unit_group name=H divisions=2
        input in=G name=LEVEL nusmv_type=0..2
        input in=H name=KEY nusmv_type=boolean
        output in=G name=TRIP
        unit in=G name=S filename=u.smv nusmv_module_name=SENSOR max_delay={first} nusmv_outputs=HIGH:boolean
        unit in=H name=K filename=u.smv nusmv_module_name=KEEPER max_delay={second} nusmv_outputs=ON:boolean
        unit in=G name=V filename=u.smv nusmv_module_name=VOTER max_delay={third} nusmv_outputs=OUT:boolean
        parallel_connection from=input.LEVEL to=G.S
        parallel_connection from=input.KEY to=H.K
        all_to_all_connection from=G.S.HIGH to=G.V
        single_connection from=H.K.ON.{} to=G.V.1
        single_connection from=H.K.ON.{} to=G.V.2
        single_connection from=H.K.ON.{} to=G.V.3
        parallel_connection from=G.V.OUT to=output.TRIP",
        helpers[0], helpers[1], helpers[2]
    );
    let sensing = pick(random, &["P > 1", "P > 0 & !P_FAULT", "P > 1 & last", "P > 1 | last & P > 0", "FALSE"]);
    let vote = pick(
        random,
        &[
            "count(VA, VB, VC) >= 2",
            "count(VA, VB, VC) >= 2",
            "VA | VB | VC",
            "VA & VB | VC",
            "count(VA & !VAF, VB & !VBF, VC) >= 2",
            "VA & VB & VC",
        ],
    );
    let memory =
        pick(random, &["vote", "vote | kept", "vote | kept & !K", "vote & K", "kept xor vote", "kept", "coming"]);
    let constraint = pick(
        random,
        &[
            "",
            "",
            "",
            "",
            "",
            "FAIRNESS !kept",
            "INIT !VA",
            "INIT VBF",
            "INIT VB",
            "INIT VA != VC",
            "INVAR VA -> K",
            "TRANS kept -> next(VB)",
            "TRANS next(VA) | next(VC) | !K",
            "TRANS VB & !VBF -> next(VB)",
            "FAIRNESS VB != VA",
            "VAR soon: boolean; ASSIGN init(soon) := FALSE; next(soon) := next(VA) & !VA; INVAR soon -> VC",
        ],
    );
    let units = format!(
        "MODULE SENSOR(P, P_FAULT, XC) VAR last: boolean; ASSIGN init(last) := FALSE; next(last) := P > 1;
        DEFINE HIGH := {sensing}; HIGH_FAULT := P_FAULT;
        MODULE KEEPER(P, XF, XC) VAR ON: boolean; ASSIGN init(ON) := FALSE; next(ON) := P; DEFINE ON_FAULT := FALSE;
        MODULE VOTER(VA, VAF, VAC, VB, VBF, VBC, VC, VCF, VCC, K, KF, KC) VAR kept: boolean; ASSIGN init(kept) := FALSE; next(kept) := OUT;
        VAR coming: boolean; ASSIGN init(coming) := FALSE; next(coming) := next(VC);
        DEFINE vote := {vote}; OUT := {memory}; OUT_FAULT := FALSE; {constraint}"
    );
    Bundle::default().with("s.conf", configuration).with("u.smv", units)
}

/// The annotation and the body.
fn requirement(random: &mut Xoshiro256PlusPlus) -> (String, String) {
    let conditions = [
        "count(LEVEL_DIV1 > 1, LEVEL_DIV2 > 1, LEVEL_DIV3 > 1) >= 2",
        "LEVEL_DIV1 > 1 & LEVEL_DIV2 > 1 & LEVEL_DIV3 > 1",
        "LEVEL_DIV1 > 0 | LEVEL_DIV2 > 0 | LEVEL_DIV3 > 0",
        "LEVEL_DIV1 > 1 & LEVEL_DIV2 > 1",
        "LEVEL@ > 1",
        "VOTER@.VA & VOTER@.VC",
        "!KEY_DIV1",
        "!VOTER@.FAILURE",
    ];
    let forms = [
        "G (%p -> TRIP@)",
        "G (TRIP@ -> O %p)",
        "G (G %p -> F TRIP@)",
        "G (%p -> X (%q -> VOTER@.OUT))",
        "G !TRIP@ | F %p | F %q",
        "AG EF !TRIP@",
        "AG EF (TRIP@ & !%p)",
        "EF (%p & !TRIP@)",
        "EX (%p & AX !TRIP@) | EG %q",
    ];
    let [form, p, q] = [&forms[..], &conditions, &conditions].map(|options| pick(random, options));
    let body = form.replace("%p", &format!("({p})")).replace("%q", &format!("({q})"));
    let pattern = if body.starts_with("AG") { "ag_ef" } else { pick(random, &["ltl", "ltl", "ltl", "isolated"]) };
    let failures = pick(
        random,
        &["single_failures=G", "single_failures=G,H", "single_failures=G all_failures=H", "single_failures=H"],
    );
    (format!("[[REQ pattern={pattern} viewpoint=VOTER {failures}]]"), body)
}

#[test]
fn skipped_scenarios_have_the_verdicts_of_their_own_models() {
    let (mut isomorphic, mut dominated, mut mixed) = (0, 0, 0);
    for seed in crate::seeds::seeds(0..40) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (files, (annotation, body)) = (system(&mut random), requirement(&mut random));
        let request = check("", &[&format!("{annotation} {}", body.replace('@', "[[viewpoint_division]]"))]);
        let each = Request {
            search: Options { without: [Optimisation::Symmetry].into(), ..Options::default() },
            ..request.clone()
        };
        let [skipping, each] = [&request, &each].map(|request| ask(&files, request).answers.remove(0));
        assert_eq!((skipping.verdict, skipping.scenarios.len()), (each.verdict, each.scenarios.len()), "seed {seed}");
        for (scenario, direct) in skipping.scenarios.iter().zip(&each.scenarios) {
            let export = Request {
                failures: pairs(&scenario.failing),
                settings: pairs(&format!("VANISHING_FAILURES={}", scenario.vanishing)),
                ..Request::new("s.conf", Task::Export { format: ExportFormat::Smv, out: None })
            };
            let model = Bundle::default().with("s.smv", ask(&files, &export).written());
            let seen = body.replace('@', &format!("_DIV{}", scenario.viewpoint.unwrap()));
            let verdict = ask(&model, &Request { model: Some("s.smv".into()), ..check("", &[&seen]) }).verdicts()[0];
            assert!(
                matches!(verdict, Verdict::Holds | Verdict::Fails)
                    && direct.isomorphic_to.or(direct.dominated_by).is_none()
            );
            assert_eq!(
                [scenario.verdict, direct.verdict],
                [Some(verdict); 2],
                "seed {seed}: {seen} in {}",
                scenario.title()
            );
            isomorphic += usize::from(scenario.isomorphic_to.is_some());
            dominated += usize::from(scenario.dominated_by.is_some());
            mixed += usize::from(verdict != skipping.verdict);
        }
    }
    assert!(isomorphic > 0 && dominated > 0 && mixed > 0);
}
