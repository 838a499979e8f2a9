//! Results go to standard output as they come; diagnostics and progress go to standard error.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::Instant;

use fusee::{Cancel, Event, Located, Progress};
use fusee_report::{Detail, Status, Text, Transcript};
use indicatif::ProgressBar;

use crate::saving::Saver;

pub struct Console {
    json: bool,
    detail: Detail,
    text: Text,
    transcript: Transcript,
    saver: Option<Saver>,
    spinner: Option<ProgressBar>,
    /// Used when nobody reads the results any more.
    cancel: Cancel,
    output_is_lost: bool,
    started: Instant,
}

/// If standard error cannot be written, there is nowhere left to say so.
pub fn tell(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn print(text: &str) -> io::Result<()> {
    let mut output = anstream::stdout().lock();
    output.write_all(text.as_bytes()).and_then(|()| output.flush())
}

impl Console {
    pub fn new(json: bool, detail: Detail, saver: Option<Saver>, cancel: Cancel) -> Self {
        let (text, transcript) = (Text::new(detail), Transcript::default());
        Self {
            json,
            detail,
            text,
            transcript,
            saver,
            spinner: None,
            cancel,
            output_is_lost: false,
            started: Instant::now(),
        }
    }

    pub fn show(&mut self, mut event: Event) {
        if let Event::Progress(progress) = &event {
            return self.spin(progress);
        }
        self.clear_spinner();
        if let Some(Err(message)) = self.saver.as_mut().map(|saver| saver.handle(&event)) {
            self.complain("unwritable", &message);
        }
        if let Event::Files(files) = &event
            && let Err(messages) = fusee::writing::write_all(files)
        {
            return messages.iter().for_each(|message| self.complain("unwritable", message));
        }
        if let Event::Obsolete(paths) = &mut event {
            paths.retain(|path| self.transcript.status() != Status::BadInput && fusee::writing::remove(path));
        }
        if let Event::Diagnostic(diagnostic) = &event {
            tell(&fusee_report::diagnostic(diagnostic));
        } else if let (Event::Illustration(trace), false) = (&event, self.json) {
            tell(&fusee_report::illustration(trace, self.detail));
        } else if !self.json {
            let lines = self.text.render(&event);
            self.write(&lines);
        }
        self.transcript.record(event);
    }

    /// Reports an error that belongs to no file.
    pub fn complain(&mut self, code: &str, message: &str) {
        self.show(Event::Diagnostic(Located { code: code.into(), message: message.into(), ..Located::default() }));
    }

    pub fn transcript(&self) -> &Transcript {
        &self.transcript
    }

    pub fn is_unread(&self) -> bool {
        self.output_is_lost
    }

    pub fn finish(&mut self) -> u8 {
        self.clear_spinner();
        let seconds = self.started.elapsed().as_secs_f64();
        self.write(&if self.json { self.transcript.to_json() } else { self.text.tally(seconds) });
        self.transcript.status() as u8
    }

    fn write(&mut self, text: &str) {
        if self.output_is_lost {
            return;
        }
        if let Err(error) = print(text) {
            self.output_is_lost = true;
            self.cancel.cancel();
            if error.kind() != ErrorKind::BrokenPipe {
                self.complain("unwritable", &format!("cannot write the results: {error}"));
            }
        }
    }

    fn spin(&mut self, progress: &Progress) {
        if io::stderr().is_terminal() {
            let spinner = self.spinner.get_or_insert_with(ProgressBar::new_spinner);
            spinner.set_message(fusee_report::progress(progress));
            spinner.tick();
        }
    }

    fn clear_spinner(&mut self) {
        if let Some(spinner) = self.spinner.take() {
            spinner.finish_and_clear();
        }
    }
}
