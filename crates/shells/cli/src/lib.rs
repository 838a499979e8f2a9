//! The `fusee` command: a thin shell over the library.

mod arguments;
mod console;
mod interactive;
mod records;
mod saving;
mod serving;
mod watching;

use std::ffi::OsString;
use std::sync::Mutex;

use clap::Parser;
use fusee::{Cancel, Disk, Files, Recorder, Request, Task, Workers};
use fusee_report::Detail;

use crate::arguments::{Arguments, Check};
use crate::console::{Console, tell};
use crate::records::Occasion;
use crate::saving::Saver;

/// What a shell reports for a process that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// Gives the workers at an address.
pub type Connect<'a> = &'a dyn Fn(&str) -> Result<Box<dyn Workers>, String>;

/// Gives the exit status. The first word is the name of the program.
pub fn main(words: &[OsString], connect: Connect) -> u8 {
    if let Some(status) = fusee_standins::main(words) {
        return status;
    }
    let arguments = match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments,
        Err(error) if !error.use_stderr() || words.iter().all(|word| word != "--json") => error.exit(),
        Err(error) => {
            let text = error.to_string();
            let message: Vec<&str> = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
            return refuse(true, message.join(" ").trim_start_matches("error: "));
        }
    };
    if let Some(service) = arguments.service() {
        return service.serve();
    }
    let workers = match arguments.check().and_then(|check| check.cluster.as_deref()).map(connect).transpose() {
        Ok(workers) => workers,
        Err(reason) => return refuse(arguments.json, &reason),
    };
    let command = Command { words, arguments: &arguments, workers: workers.as_deref() };
    match arguments.check() {
        Some(check) if check.watch => command.watch(check),
        _ => command.once(),
    }
}

/// The request that some arguments stand for, for tools that put it to the library themselves.
pub fn request(arguments: &[String]) -> Result<Request, clap::Error> {
    Ok(Arguments::try_parse_from(["fusee"].into_iter().chain(arguments.iter().map(String::as_str)))?.request())
}

/// A script that asked for JSON gets its object all the same.
fn refuse(json: bool, message: &str) -> u8 {
    let mut console = Console::new(json, Detail::default(), None, Cancel::default());
    console.complain("usage", message);
    console.finish()
}

struct Command<'a> {
    words: &'a [OsString],
    arguments: &'a Arguments,
    workers: Option<&'a dyn Workers>,
}

impl Command<'_> {
    /// The first Ctrl-C ends the search, and keeps the answers so far.
    fn once(&self) -> u8 {
        let (mut request, cancel) = (self.arguments.request(), Cancel::default());
        if self.arguments.is_interactive() {
            request.task = Task::Simulate { script: interactive::converse(&request, self.arguments.json) };
        }
        let on_interrupt = cancel.clone();
        // Without a handler Ctrl-C still ends the process, so failing to set one is no reason to stop.
        let _ = ctrlc::set_handler(move || {
            if on_interrupt.cancel() {
                std::process::exit(INTERRUPTED);
            }
        });
        let recorder = self.arguments.records().filter(|records| records.are_wanted()).map(|_| Recorder::new(&Disk));
        self.carry_out(&request, recorder.as_ref(), &cancel).finish()
    }

    /// A change ends a check that is under way.
    fn watch(&self, check: &Check) -> u8 {
        loop {
            let (request, recorder, cancel) = (self.arguments.request(), Recorder::new(&Disk), Cancel::default());
            let lost = std::thread::scope(|scope| {
                scope.spawn(|| {
                    watching::wait(&recorder, || check.models() != request.each, &cancel);
                    cancel.cancel();
                });
                let mut console = self.carry_out(&request, Some(&recorder), &cancel);
                let status = console.finish();
                tell("Waiting for a file to change. Ctrl-C stops.\n");
                console.is_unread().then_some(status)
            });
            match lost {
                Some(status) => return status,
                None => tell("\n"),
            }
        }
    }

    fn carry_out(&self, request: &Request, recorder: Option<&Recorder>, cancel: &Cancel) -> Console {
        let arguments = self.arguments;
        let saver = arguments.save_trace().map(|path| Saver::new(path, request));
        let console = Mutex::new(Console::new(arguments.json, arguments.detail(), saver, cancel.clone()));
        let show = |event| console.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).show(event);
        let files = recorder.map_or(&Disk as &dyn Files, |recorder| recorder);
        match self.workers {
            Some(workers) => fusee::run_on(workers, request, files, cancel, &show),
            None => fusee::run(request, files, cancel, &show),
        }
        let mut console = console.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some((wanted, recorder)) = arguments.records().zip(recorder) {
            let first = request.model.clone().or_else(|| recorder.hashes().into_keys().next());
            let subject = arguments.check().and_then(Check::subject).or(first.map(|path| path.display().to_string()));
            let subject = subject.unwrap_or_else(|| "fusee".into());
            let occasion = Occasion { arguments: self.words, subject, seed: request.seed, recorder };
            for message in records::write(wanted, console.transcript(), &occasion) {
                console.complain("unwritable", &message);
            }
        }
        console
    }
}
