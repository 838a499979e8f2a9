//! A simulation that a person steers. Each command changes a script, which the library runs afresh.

use fusee::{Cancel, Disk, Event, Instruction, Located, Request, Severity, Task, Trace, Value};

use crate::arguments::setting;
use crate::console::{print, tell};

const TIMED_HELP: &str = "N: take step N    N DELAY: take it after DELAY    w DELAY: wait    r [COUNT]: random steps    \
u: undo    q: finish";
const STATECHART_HELP: &str = "N: take step N    N MS: take it after MS milliseconds    \
PORT.EVENT=VALUE,... wait=MS: a cycle with these inputs    r [COUNT]: random steps    u: undo    q: finish";
const CIRCUIT_HELP: &str = "N: take step N    NAME=VALUE...: a step with these values    \
s NAME=VALUE...: start again from these    r [COUNT]: random steps    u: undo    q: finish";

enum Command {
    Add(Instruction),
    Undo,
    Finish,
}

/// Reads commands until the input ends, and gives the script that they add up to.
pub fn converse(request: &Request, json: bool) -> Vec<Instruction> {
    // With --json, standard output is kept for the one object.
    let say = |lines: &[String]| {
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        if json { tell(&text) } else { drop(print(&text)) }
    };
    let mut script = Vec::new();
    // Whatever is wrong with the model is reported by the run that follows the conversation.
    let Ok((mut trace, next)) = simulate(request, &script) else { return script };
    let help = match (trace.is_timed(), trace.beginning.is_empty()) {
        (false, _) => CIRCUIT_HELP,
        (true, true) => TIMED_HELP,
        (true, false) => STATECHART_HELP,
    };
    say(&[vec![help.into()], situation(&trace, 0, next)].concat());
    loop {
        tell("> ");
        let Some(Ok(line)) = std::io::stdin().lines().next() else { return script };
        let mut changed = script.clone();
        match command(&line) {
            Some(Command::Add(instruction)) => changed.push(instruction),
            Some(Command::Undo) => drop(changed.pop()),
            Some(Command::Finish) => return script,
            None => {
                say(&[help.into()]);
                continue;
            }
        }
        match simulate(request, &changed) {
            Ok((longer, next)) => {
                say(&situation(&longer, shared_rows(&trace, &longer), next));
                (script, trace) = (changed, longer);
            }
            Err(errors) => errors.iter().for_each(|error| tell(&fusee_report::diagnostic(error))),
        }
    }
}

fn command(line: &str) -> Option<Command> {
    let delay = |text: &str| Value::Text(text.into());
    let take = |number: &str, delay| {
        Some(Command::Add(Instruction::Take { choice: number.parse::<usize>().ok()?.checked_sub(1)?, delay }))
    };
    let values = |words: &[&str]| words.iter().map(|word| setting(word).ok()).collect::<Option<Vec<_>>>();
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["q" | "quit"] => Some(Command::Finish),
        ["u" | "undo"] => Some(Command::Undo),
        ["r" | "random"] => Some(Command::Add(Instruction::Random(1))),
        ["r" | "random", count] => Some(Command::Add(Instruction::Random(count.parse().ok()?))),
        ["w" | "wait", time] => Some(Command::Add(Instruction::Wait(delay(time)))),
        ["s" | "start", ref words @ ..] => Some(Command::Add(Instruction::Start(values(words)?))),
        ref words @ [first, ..] if first.contains('=') => Some(Command::Add(Instruction::Set(values(words)?))),
        [number] => take(number, None),
        [number, time] => take(number, Some(delay(time))),
        _ => None,
    }
}

/// The run, and a line for each step that can follow it.
fn simulate(request: &Request, script: &[Instruction]) -> Result<(Trace, Vec<String>), Vec<Located>> {
    let request = Request { task: Task::Simulate { script: script.into() }, trace_files: None, ..request.clone() };
    let mut errors = Vec::new();
    for event in fusee::collect(&request, &Disk, &Cancel::default()) {
        match event {
            Event::Run { trace, next, offers } => {
                return Ok((trace, [fusee_report::choices(&next), fusee_report::offers(&offers)].concat()));
            }
            Event::Diagnostic(diagnostic) if diagnostic.severity == Severity::Error => errors.push(diagnostic),
            _ => {}
        }
    }
    Err(errors)
}

fn shared_rows(one: &Trace, other: &Trace) -> usize {
    if !one.is_timed() {
        let agrees = |row: &usize| {
            one.columns.iter().zip(&other.columns).all(|(a, b)| one.value(a, *row) == other.value(b, *row))
        };
        // The last row is shown again, since it has gained or lost its inputs.
        return (0..one.steps().min(other.steps())).take_while(agrees).count();
    }
    let rows = one.times.iter().zip(&one.actions).zip(other.times.iter().zip(&other.actions));
    rows.take_while(|(one, other)| one == other).count()
}

/// The rows that are new, where they lead, and what can come next.
fn situation(trace: &Trace, seen: usize, next: Vec<String>) -> Vec<String> {
    let state = fusee_report::last_state(trace);
    [fusee_report::rows(trace, seen..trace.times.len()), state, next].concat()
}
