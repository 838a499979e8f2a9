//! A simulation that a person steers. Each command changes a script, which the library runs afresh.

use fusee::{Cancel, Choice, Disk, Event, Instruction, Located, Request, Severity, Task, Trace, Value};

use crate::console::{print, tell};

const HELP: &str = "N: take step N    N DELAY: take it after DELAY    w DELAY: wait    r [COUNT]: random steps    \
u: undo    q: finish";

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
    say(&[vec![HELP.into()], situation(&trace, 0, &next)].concat());
    loop {
        tell("> ");
        let Some(Ok(line)) = std::io::stdin().lines().next() else { return script };
        let mut changed = script.clone();
        match command(&line) {
            Some(Command::Add(instruction)) => changed.push(instruction),
            Some(Command::Undo) => drop(changed.pop()),
            Some(Command::Finish) => return script,
            None => {
                say(&[HELP.into()]);
                continue;
            }
        }
        match simulate(request, &changed) {
            Ok((longer, next)) => {
                say(&situation(&longer, shared_rows(&trace, &longer), &next));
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
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["q" | "quit"] => Some(Command::Finish),
        ["u" | "undo"] => Some(Command::Undo),
        ["r" | "random"] => Some(Command::Add(Instruction::Random(1))),
        ["r" | "random", count] => Some(Command::Add(Instruction::Random(count.parse().ok()?))),
        ["w" | "wait", time] => Some(Command::Add(Instruction::Wait(delay(time)))),
        [number] => take(number, None),
        [number, time] => take(number, Some(delay(time))),
        _ => None,
    }
}

fn simulate(request: &Request, script: &[Instruction]) -> Result<(Trace, Vec<Choice>), Vec<Located>> {
    let request = Request { task: Task::Simulate { script: script.into() }, trace_files: None, ..request.clone() };
    let mut errors = Vec::new();
    for event in fusee::collect(&request, &Disk, &Cancel::default()) {
        match event {
            Event::Run { trace, next } => return Ok((trace, next)),
            Event::Diagnostic(diagnostic) if diagnostic.severity == Severity::Error => errors.push(diagnostic),
            _ => {}
        }
    }
    Err(errors)
}

fn shared_rows(one: &Trace, other: &Trace) -> usize {
    let rows = one.times.iter().zip(&one.actions).zip(other.times.iter().zip(&other.actions));
    rows.take_while(|(one, other)| one == other).count()
}

/// The rows that are new, where they lead, and what can come next.
fn situation(trace: &Trace, seen: usize, next: &[Choice]) -> Vec<String> {
    let state = fusee_report::last_state(trace);
    [fusee_report::rows(trace, seen..trace.times.len()), state, fusee_report::choices(next)].concat()
}
