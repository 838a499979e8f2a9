//! `fusee nusmv`.

mod checking;
mod commands;
mod facts;
mod options;
mod session;
mod traces;

use std::ffi::OsString;

use fusee::foreign::SpecificationKind as Kind;

use self::options::{Options, Outcome};
use self::session::{Session, Wanted};
use crate::{VERSION, say, warn};

const FLAGS: &str = "h help int source: load: r ctt lp n: dcx bmc bmc_length: is ils ips ii ic i: o: quiet";
/// These steer only NuSMV's own engines. The C preprocessor is always applied.
const TUNING: &str = "dynamic reorder m: df f flt coi mono thresh: cp: iwls95: iwl95preorder noaffinity t: bdd_soh: ojeba: \
    sat_solver: sin: rin: v: s AG cpp pre: disable_daggifier disable_sexp2bdd_caching disable_syntactic_checks \
    keep_single_value_vars boolean_conversion_uses_predicate_normalization";

pub fn main(words: &[OsString]) -> u8 {
    let words: Vec<String> = words[1..].iter().map(|word| word.to_string_lossy().into()).collect();
    if words.iter().all(|word| word != "-quiet") {
        say(&format!("*** This is Fusee {VERSION}, standing in for NuSMV 2.7.0\n\n"));
    }
    match run(&words) {
        Ok(status) => status,
        Err(reason) => {
            warn(&format!("\n{reason}\n\nAborting batch mode\n"));
            1
        }
    }
}

fn run(words: &[String]) -> Outcome<u8> {
    let options = Options::parse(words, &format!("{FLAGS} {TUNING}"))?;
    if options.has("h") || options.has("help") {
        let listed = |names: &str| format!("-{}", names.replace(' ', " -").replace(':', " VALUE"));
        say(&format!(
            "Usage: NuSMV [options] [input_file]\n\n{}\n\nWithout effect: {}\n",
            listed(FLAGS),
            listed(TUNING)
        ));
        return Ok(0);
    }
    if options.text("pre").is_some_and(|list| list.trim() != "cpp") {
        return Err("cpp is the only preprocessor that is supported".into());
    }
    let model = match &options.others[..] {
        [] => None,
        [model] => Some(model.into()),
        _ => return Err("there is more than one input file".into()),
    };
    let (order, has_traces) = (options.text("i").map(Into::into), !options.has("dcx"));
    let mut session = Session { model, order, has_traces, ..Session::default() };
    session.bound = options.number("bmc_length")?.unwrap_or(session.bound);
    let script = options.text("source").or(options.text("load"));
    if script.is_some() || options.has("int") {
        return Ok(commands::converse(&mut session, script));
    }
    if let Some(path) = options.text("o") {
        let names = session.inventory()?.variables.iter().map(|one| format!("{}\n", one.name));
        crate::save(path.as_ref(), &names.collect::<String>())?;
    }
    if options.has("lp") {
        return session.show_properties(&Wanted::All).map(|()| 0);
    }
    if options.has("ctt") {
        session.check_totality()?;
    }
    let is_bounded = options.has("bmc");
    let kinds =
        [("is", Kind::Ctl), ("ic", Kind::Compute), ("ils", Kind::Ltl), ("ips", Kind::Psl), ("ii", Kind::Invariant)];
    // With -bmc, NuSMV passes over what only its diagrams can decide.
    let kinds = kinds.into_iter().filter(|&(flag, kind)| !options.has(flag) && (!is_bounded || kind > Kind::Compute));
    let wanted =
        options.number("n")?.map_or_else(|| Wanted::Kinds(kinds.map(|(_, kind)| kind).collect()), Wanted::Number);
    session.check(&wanted, is_bounded.then_some(session.bound))?;
    if options.has("r") {
        session.count_states()?;
    }
    Ok(0)
}
