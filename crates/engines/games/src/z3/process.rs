//! The z3 on the path, started when it is first needed.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use fusee_core::Turn;

use crate::stop::{Attempt, Stop};

const END: &str = "end-of-answer";
const PATIENCE: Duration = Duration::from_millis(20);
const ADVICE: &str = "install it with `apt install z3` or `brew install z3`, or from github.com/Z3Prover/z3/releases";

pub struct Solver<'a> {
    turn: &'a Turn<'a>,
    process: Option<io::Result<Process>>,
    pub has_answered: bool,
}

/// Threads do the writing and the reading, since both can block past the timeout.
struct Process {
    child: Child,
    questions: Sender<String>,
    lines: Receiver<String>,
}

impl Process {
    fn start() -> io::Result<Self> {
        let mut command = Command::new("z3");
        let mut child =
            command.arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let ((questions, asked), (answered, lines)) = (mpsc::channel::<String>(), mpsc::channel());
        std::thread::spawn(move || asked.iter().try_for_each(|question| input.write_all(question.as_bytes())));
        std::thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| answered.send(line))
        });
        Ok(Self { child, questions, lines })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl<'a> Solver<'a> {
    pub fn new(turn: &'a Turn<'a>) -> Self {
        Self { turn, process: None, has_answered: false }
    }

    /// Ends the process until it is needed again.
    pub fn rest(&mut self) {
        self.process = None;
    }

    pub fn is_installed(&mut self) -> bool {
        self.process.get_or_insert_with(Process::start).is_ok()
    }

    /// Runs commands in a scope of their own, and gives all that they print.
    pub fn ask(&mut self, commands: &str) -> Attempt<String> {
        // One that is left in the middle of an answer is dropped.
        let process = self.process.take().unwrap_or_else(Process::start).map_err(|error| {
            let cause = if error.kind() == io::ErrorKind::NotFound {
                "is not on the path".into()
            } else {
                format!("does not start ({error})")
            };
            Stop::Undecided(format!("this arithmetic needs z3, which {cause}; {ADVICE}"))
        })?;
        let ended = || Stop::Undecided("z3 ended without an answer".into());
        process.questions.send(format!("(push)\n{commands}\n(pop)\n(echo \"{END}\")\n")).map_err(|_| ended())?;
        let mut answer = String::new();
        loop {
            self.turn.proceed()?;
            match process.lines.recv_timeout(PATIENCE) {
                Ok(line) if line.contains(END) => break,
                Ok(line) => answer += &(line + "\n"),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(ended()),
            }
        }
        (self.process, self.has_answered) = (Some(Ok(process)), true);
        Ok(answer)
    }
}
