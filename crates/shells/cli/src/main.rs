//! The `fusee` command: a thin shell over the library.

mod arguments;
mod console;
mod interactive;
mod saving;
mod serving;

use std::process::ExitCode;
use std::sync::Mutex;

use clap::Parser;
use fusee::{Cancel, Disk, Task};
use fusee_report::Detail;

use crate::arguments::Arguments;
use crate::console::Console;
use crate::saving::Saver;

/// What a shell reports for a process that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return usage(&error),
    };
    if let Some(service) = arguments.service() {
        return service.serve();
    }
    let mut request = arguments.request();
    if arguments.is_interactive() {
        request.task = Task::Simulate { script: interactive::converse(&request, arguments.json) };
    }
    let cancel = Cancel::default();
    let on_interrupt = cancel.clone();
    // Without a handler Ctrl-C still ends the process, so failing to set one is no reason to stop.
    let _ = ctrlc::set_handler(move || {
        if on_interrupt.cancel() {
            std::process::exit(INTERRUPTED);
        }
    });
    let saver = arguments.save_trace().map(|path| Saver::new(path, &request));
    let console = Mutex::new(Console::new(arguments.json, arguments.detail(), saver, cancel.clone()));
    let lock = || console.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    fusee::run(&request, &Disk, &cancel, &|event| lock().show(event));
    if let Some(path) = arguments.report() {
        lock().write_page(path, &request.model.unwrap_or_default().display().to_string());
    }
    lock().finish()
}

/// Shows help, or a mistake in the arguments. A script that asked for JSON gets its object all the same.
fn usage(error: &clap::Error) -> ExitCode {
    if !error.use_stderr() || !std::env::args_os().any(|argument| argument == "--json") {
        error.exit();
    }
    let text = error.to_string();
    let message: Vec<&str> = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
    let mut console = Console::new(true, Detail::default(), None, Cancel::default());
    console.complain("usage", message.join(" ").trim_start_matches("error: "));
    console.finish()
}
