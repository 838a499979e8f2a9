//! The commands of NuSMV's shell.

use std::fs::{self, File};
use std::io;

use fusee::foreign::SpecificationKind as Kind;

use super::options::{Options, Outcome, number};
use super::session::{Session, Wanted};
use crate::{say, warn};

/// These only prepare NuSMV's own engines.
const PREPARATIONS: &str = "go go_bmc go_msat flatten_hierarchy encode_variables build_model build_flat_model \
    build_boolean_model bmc_setup compute_reachable dynamic_var_ordering";
/// Setting any other variable could change an answer or a line of output.
const TUNING: &str = "cone_of_influence dynamic_reorder enable_reorder reorder_method forward_search partition_method \
    image_cluster_size conj_part_threshold affinity iwls95preorder sat_solver verbose_level ltl_tableau_forward_search \
    check_invar_strategy bmc_inc_invar_alg bmc_invar_alg sexp_inlining rbc_inlining bdd_static_order_heuristics \
    vars_order_type shown_states use_coi_size_sorting ag_only_search daggifier_enabled enable_sexp2bdd_caching";

enum Flow {
    Next,
    Quit,
}

/// Runs the script, and then the lines of the standard input. The status is 1 if any command has failed.
pub fn converse(session: &mut Session, script: Option<&str>) -> u8 {
    let mut has_failed = false;
    let mut has_quit = |session: &mut Session, text: Outcome<String>| {
        let flow = text.and_then(|text| {
            text.lines().map(|line| line_of(session, line)).find(|flow| !matches!(flow, Ok(Flow::Next))).transpose()
        });
        has_failed |= flow.as_ref().inspect_err(|reason| warn(&format!("{reason}\n"))).is_err();
        flow.map_or(session.quits_on_failure, |flow| flow.is_some())
    };
    let read = |path| fs::read_to_string(path).map_err(|error| format!("cannot read {path}: {error}"));
    if !script.is_some_and(|path| has_quit(session, read(path))) {
        say("NuSMV > ");
        for line in io::stdin().lines().map_while(Result::ok) {
            if has_quit(session, Ok(line)) {
                break;
            }
            say("NuSMV > ");
        }
    }
    has_failed.into()
}

/// Semicolons outside quotes separate commands.
fn line_of(session: &mut Session, line: &str) -> Outcome<Flow> {
    let (mut quote, mut is_comment) = (None, false);
    let ends = |sign: char| {
        quote = if quote == Some(sign) { None } else { quote.or(Some(sign).filter(|sign| "\"'".contains(*sign))) };
        is_comment |= quote.is_none() && sign == '#';
        sign == ';' && quote.is_none() && !is_comment
    };
    for command in line.split(ends) {
        let words =
            shlex::split(&command.replace('\\', "\\\\")).ok_or_else(|| format!("a quote is not closed: {command}"))?;
        let Some((name, words)) = words.split_first() else { continue };
        if matches!(name.as_str(), "quit" | "exit") {
            return Ok(Flow::Quit);
        }
        let outcome = carry_out(session, name, words);
        session.file = None;
        outcome.map_err(|reason| format!("{name}: {reason}"))?;
    }
    Ok(Flow::Next)
}

fn carry_out(session: &mut Session, name: &str, words: &[String]) -> Outcome {
    let mut options = |known: &str| -> Outcome<Options> {
        let options = Options::parse(words, known)?;
        let create = |path: &str| {
            crate::spare_models(path.as_ref())?;
            File::options()
                .write(true)
                .create(true)
                .append(options.has("a") && name == "echo")
                .truncate(!options.has("a") || name != "echo")
                .open(path)
                .map_err(|error| format!("cannot write {path}: {error}"))
        };
        session.file = options.text("o").map(create).transpose()?;
        Ok(options)
    };
    match name {
        "read_model" => {
            session.model = options("i:")?.text("i").map(Into::into).or(session.model.take());
            (session.files, session.inventory, session.results) = Default::default();
            session.inventory().map(drop)
        }
        "reset" => {
            (session.files, session.inventory, session.results, session.traces, session.simulation) =
                Default::default();
            Ok(())
        }
        "echo" => {
            let options = options("n a o:")?;
            session.print(&(options.others.join(" ") + if options.has("n") { "" } else { "\n" }))
        }
        "set" | "unset" => set(session, words, name == "set"),
        "check_fsm" => options("o: m").and_then(|_| session.check_totality()),
        "print_reachable_states" => {
            let rule = options("o:").map(|_| "#".repeat(70) + "\n")?;
            session.print(&rule).and_then(|()| session.count_states()).and_then(|()| session.print(&rule))
        }
        "show_vars" => options("o: m").and_then(|_| session.show_variables()),
        "show_property" => {
            let wanted = wanted(&options("o: m n: P: c l i s q")?, None)?;
            session.show_properties(&wanted)
        }
        "pick_state" | "simulate" => {
            let options = options("r v p k:")?;
            let steps = options.text("k").or(options.others.first().map(String::as_str)).map_or(Ok(10), number)?;
            let trace = if name == "simulate" { session.simulate(steps) } else { session.pick_state() }?;
            if options.has("v") || options.has("p") {
                session.show_trace(trace, options.has("v").into())
            } else {
                Ok(())
            }
        }
        "read_trace" => {
            let options = options("i:")?;
            session.read_trace(
                options.text("i").or(options.others.first().map(String::as_str)).ok_or("name a file")?.into(),
            )
        }
        "show_traces" | "execute_traces" => {
            let (options, count) = (options("o: m v t a p: e:")?, session.traces.len());
            let plugin = options.number("p")?.unwrap_or(if options.has("v") { 1 } else { session.plugin });
            let one = options.others.first().map_or(Ok(count), |text| number(text))?;
            match (if options.has("a") { 1 } else { one })..=(if options.has("a") { count } else { one }) {
                _ if count == 0 => session.print("There are no traces currently available.\n"),
                _ if options.has("t") && count == 1 => session.print("There is 1 trace currently available.\n"),
                _ if options.has("t") => session.print(&format!("There are {count} traces currently available.\n")),
                mut all if name == "show_traces" => all.try_for_each(|trace| session.show_trace(trace, plugin)),
                mut all => all.try_for_each(|trace| session.execute_trace(trace)),
            }
        }
        "print_usage" | "time" => Ok(()),
        _ if PREPARATIONS.split(' ').any(|known| known == name) => session.inventory().map(drop),
        _ => {
            let (subject, engine) =
                name.strip_prefix("check_").map(|rest| rest.split_once('_').unwrap_or((rest, ""))).unwrap_or_default();
            let kind = match subject {
                _ if !["", "bmc", "bmc_inc", "sbmc", "sbmc_inc", "ic3", "klive"].contains(&engine) => None,
                "ctlspec" | "spec" => Some(Some((Kind::Ctl, "CTLSPEC"))),
                "compute" => Some(Some((Kind::Compute, "COMPUTE"))),
                "ltlspec" => Some(Some((Kind::Ltl, "LTLSPEC"))),
                "pslspec" => Some(Some((Kind::Psl, "PSLSPEC"))),
                "invar" => Some(Some((Kind::Invariant, "INVARSPEC"))),
                "property" => Some(None),
                _ => None,
            };
            let kind = kind.ok_or("this command is not supported")?;
            let options = options(if kind.is_some() { "o: m p: n: P: k: a: s: d" } else { "o: m p: n: P: c l i s q" })?;
            let bound = options.number("k")?.unwrap_or(session.bound);
            session.check(&wanted(&options, kind)?, engine.contains("bmc").then_some(bound))
        }
    }
}

/// The kind, with its keyword, is that of the command or else that of an option.
fn wanted(options: &Options, kind: Option<(Kind, &str)>) -> Outcome<Wanted> {
    let flags = [
        ("c", Kind::Ctl, "CTLSPEC"),
        ("q", Kind::Compute, "COMPUTE"),
        ("l", Kind::Ltl, "LTLSPEC"),
        ("s", Kind::Psl, "PSLSPEC"),
        ("i", Kind::Invariant, "INVARSPEC"),
    ];
    let given = |names: &[&str]| names.iter().filter(|name| options.has(name)).count();
    if given(&["p", "n", "P"]) > 1 || kind.is_none() && given(&flags.map(|(flag, ..)| flag)) > 1 {
        return Err("these options exclude each other".into());
    }
    let kind =
        kind.or(flags.into_iter().find(|(flag, ..)| options.has(flag)).map(|(_, kind, keyword)| (kind, keyword)));
    Ok(match (options.text("p"), options.number("n")?, options.text("P")) {
        _ if !options.others.is_empty() => {
            return Err(format!("\"{}\" is no option; give a formula with -p", options.others[0]));
        }
        (Some(formula), ..) => Wanted::Text(format!("{} {formula}", kind.map_or("", |(_, keyword)| keyword))),
        (_, Some(number), _) => Wanted::Number(number),
        (.., Some(name)) => Wanted::Named(name.into()),
        _ => kind.map_or(Wanted::All, |(kind, _)| Wanted::Kinds(vec![kind])),
    })
}

fn set(session: &mut Session, words: &[String], is_set: bool) -> Outcome {
    let Some((name, values)) = words.split_first() else { return Ok(()) };
    let value = values.first().map(String::as_str).filter(|_| is_set);
    let is_on = is_set && !matches!(value, Some("0" | "false" | "FALSE"));
    match name.as_str() {
        "input_file" => {
            (session.model, session.inventory, session.results) = (value.map(Into::into), None, Default::default())
        }
        "input_order_file" => session.order = value.map(Into::into),
        "counter_examples" => session.has_traces = is_on,
        "on_failure_script_quits" => session.quits_on_failure = is_on,
        "bmc_length" => session.bound = value.map_or(Ok(Session::default().bound), number)?,
        "default_trace_plugin" => session.plugin = value.map_or(Ok(0), number)?,
        "pp_list" if value.is_none_or(|list| list == "cpp") => {}
        _ if TUNING.split(' ').any(|known| known == name) => {}
        _ => return Err(format!("the variable {name} is not supported")),
    }
    Ok(())
}
