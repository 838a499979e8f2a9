//! Runs commands on files of which one is mutated.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;
use fusee::{Bundle, Cancel, Disk, Event, Files, Limits, Recorder, Request, service};
use fusee_studio::EXAMPLE_FILES;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::cases::{FAMILIES, LAYOUT, words};
use crate::mutation::mutated;

const LIMITS: Limits = Limits { timeout: Some(0.02), memory: Some(200 << 20), threads: Some(1) };
/// A case is cancelled after the first of these, and hangs if it has not ended after the second.
const PATIENCE: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(15)];
const MOST_BYTES: u64 = 3 << 30;
const LARGEST_SAMPLE: usize = 40_000;
const ON_EXAMPLES: [&str; 11] = [
    "check traffic-lights.xml",
    "lint fischer.xml",
    "check bouncing.xta",
    "check arbiter.smv",
    "check crossroads/Crossroads.gcd",
    "generate c crossroads/Monitored.gcd",
    "replay crossroads/BothGreen.get",
    "check voting/voting.conf --set DELAY=1",
    "check tank/tank.smv tank/tank.fretish",
    "realize tank/tank.fretish",
    "monitor tank/tank.fretish --trace tank/run.csv",
];

#[derive(Args)]
pub struct Options {
    /// For each kind of file
    #[arg(long, default_value_t = 600.0)]
    seconds: f64,
    /// Only the files with these endings, such as smv,q
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// A folder with more files to start from
    #[arg(long)]
    samples: Option<PathBuf>,
    /// Where the finds go. After a crash, `running` has its cause
    #[arg(long, default_value = "target/fuzz")]
    out: PathBuf,
}

#[derive(Clone)]
struct Target {
    command: String,
    request: Request,
    files: Bundle,
    path: PathBuf,
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().into()
}

/// Each command with each file that it reads, by the ending of that file.
fn targets() -> Result<BTreeMap<String, Vec<Target>>> {
    let examples = EXAMPLE_FILES.iter().fold(Bundle::default(), |files, (name, bytes)| files.with(name, *bytes));
    let generated = FAMILIES.iter().map(|family| {
        (
            (family.inputs)(3).into_iter().fold(Bundle::default(), |files, (name, text)| files.with(name, text)),
            family.commands,
        )
    });
    let mut targets = BTreeMap::<_, Vec<_>>::new();
    for (mut files, commands) in generated.chain([(examples, &ON_EXAMPLES[..])]) {
        for command in commands.iter().filter(|command| !command.starts_with(LAYOUT)) {
            let (words, recorder) = (words(command, 3), Recorder::new(&files));
            let request = fusee_cli::request(&words)?;
            let events = fusee::collect(&request, &recorder, &Cancel::default());
            for path in recorder.hashes().into_keys() {
                let request = Request { limits: LIMITS, ..request.clone() };
                let target = Target { command: words.join(" "), request, files: files.clone(), path };
                targets.entry(ending(&target.path)).or_default().push(target);
            }
            drop(recorder);
            for event in events {
                match event {
                    Event::TraceFile { contents, .. } => files = files.with(&words[words.len() - 1], contents),
                    Event::Diagnostic(found) => {
                        ensure!(found.severity != fusee::Severity::Error, "{command}: {}", found.message)
                    }
                    _ => {}
                }
            }
        }
    }
    Ok(targets)
}

/// Runs the command, and what an editor would. Gives the first internal error.
fn attempt(Target { request, files, path, .. }: &Target, cancel: &Cancel) -> Option<String> {
    let found = Mutex::new(Vec::new());
    fusee::run(request, files, cancel, &|event| {
        let message = match event {
            Event::Diagnostic(one) if one.code == "internal" => Some(format!("internal error: {}", one.message)),
            Event::Diagnostic(one) => Some(one.message),
            Event::Answer(one) => one.reason,
            _ => None,
        };
        found.lock().expect("storing does not panic").extend(message);
    });
    let edited = fusee::contain_panic(|| {
        let (subject, bytes) =
            (service::Subject { path: path.clone(), ..Default::default() }, files.read(path).unwrap_or_default());
        let text = String::from_utf8_lossy(&bytes);
        service::highlight(&subject, 0..text.len(), files);
        service::complete(&subject, text.floor_char_boundary(text.len() / 2), files);
        drop((ending(path) == "xml").then(|| fusee::drawing::read(&text)));
    });
    let messages = found.into_inner().expect("storing does not panic");
    edited.err().or(messages.into_iter().find(|message| message.contains("internal error")))
}

fn memory() -> u64 {
    let (Ok(mut system), Ok(own)) = (sysinfo::System::new(), sysinfo::get_current_pid()) else { return 0 };
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[own]), false);
    system.process(own).map_or(0, sysinfo::Process::memory)
}

/// A case that hangs or grows cannot be stopped, so that is an error.
fn watched(target: Target) -> Result<Option<String>> {
    let ((finished, result), cancel, started) = (mpsc::channel(), Cancel::default(), Instant::now());
    let (thread, stop) = (std::thread::Builder::new().stack_size(fusee::STACK_BYTES), cancel.clone());
    let thread = thread.spawn(move || finished.send(attempt(&target, &stop)).is_ok())?;
    loop {
        if let Ok(found) = result.recv_timeout(PATIENCE[0]) {
            return Ok(thread.join().ok().and(found));
        }
        cancel.cancel();
        ensure!(started.elapsed() < PATIENCE[1], "it hangs");
        ensure!(memory() < MOST_BYTES, "it takes more than {} GB", MOST_BYTES >> 30);
    }
}

pub fn run(options: &Options) -> Result<()> {
    let samples = options.samples.iter().flat_map(|folder| Disk.list(folder, usize::MAX)).flatten().collect::<Vec<_>>();
    let (mut random, mut seen) = (Xoshiro256PlusPlus::seed_from_u64(options.seed), BTreeSet::new());
    fs::create_dir_all(&options.out)?;
    for (kind, targets) in
        targets()?.into_iter().filter(|(kind, _)| options.only.is_empty() || options.only.contains(kind))
    {
        let own = targets.iter().filter_map(|target| target.files.read(&target.path).ok());
        let more = samples.iter().filter(|path| ending(path) == kind).filter_map(|path| fs::read(path).ok());
        let pool: Vec<_> = own.chain(more.filter(|bytes| bytes.len() < LARGEST_SAMPLE)).collect();
        let (started, mut cases) = (Instant::now(), 0);
        while cases == 0 || started.elapsed().as_secs_f64() < options.seconds {
            let mut target = targets[random.random_range(0..targets.len())].clone();
            let [sample, donor] = [0, 1].map(|_| &pool[random.random_range(0..pool.len())]);
            let original = if random.random_bool(0.5) { sample.clone() } else { target.files.read(&target.path)? };
            let (bytes, command, path) =
                (mutated(&original, donor, &mut random), target.command.clone(), target.path.clone());
            fs::write(options.out.join("running"), &bytes)?;
            target.files = target.files.with(&path, bytes.clone());
            let (outcome, name) = (watched(target), options.out.join(format!("{}-{cases}.{kind}", options.seed)));
            let find = outcome.as_ref().map_or_else(|error| Some(error.to_string()), Clone::clone);
            if let Some(find) = find.filter(|find| seen.insert(find.replace(char::is_numeric, ""))) {
                fs::write(&name, bytes)?;
                println!("{} as {} in `{command}`: {find}", name.display(), path.display());
            }
            cases += outcome.map(|_| 1)?;
        }
        println!(".{kind}: {cases} cases");
    }
    ensure!(seen.is_empty(), "there are {} finds", seen.len());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inputs_are_sound_and_outlast_a_mutation() {
        let out = tempfile::tempdir().unwrap();
        run(&Options { seconds: 0.0, only: Vec::new(), seed: 0, samples: None, out: out.path().into() }).unwrap();
    }
}
