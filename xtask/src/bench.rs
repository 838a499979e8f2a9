//! Times each command through the command line, Python and the studio's socket.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::{Value, json};
use wait4::Wait4;

use crate::cases::{FAMILIES, LAYOUT, words};

const SCALES: [usize; 3] = [1, 10, 100];
/// For each property.
const TIMEOUT: &str = "20";
/// It goes as far as the objects that a user gets.
const PYTHON: &str = "import sys, time, fusee
started = time.perf_counter()
results = fusee.Results(fusee._native.run(sys.argv[1], [], [], None))
list(results)
print(time.perf_counter() - started)";

#[derive(Args)]
pub struct Options {
    /// Only the commands with this text
    #[arg(long = "match", default_value = "")]
    matching: String,
    /// The program [default: a release build, which is made]
    #[arg(long)]
    fusee: Option<PathBuf>,
    /// An interpreter that has the wheel [default: Python is left out]
    #[arg(long)]
    python: Option<PathBuf>,
    /// Leave the studio out
    #[arg(long)]
    no_studio: bool,
    /// Write the inputs here, and keep them
    #[arg(long)]
    keep: Option<PathBuf>,
}

struct Measure {
    seconds: f64,
    bytes: u64,
    /// The exit status, if something was bad or undecided.
    trouble: Option<i32>,
}

fn finish(mut child: Child, seconds: impl FnOnce() -> f64) -> Result<Measure> {
    let usage = child.wait4()?;
    Ok(Measure {
        seconds: seconds(),
        bytes: usage.rusage.maxrss,
        trouble: usage.status.code().filter(|&code| code > 1),
    })
}

fn by_command(program: &Path, folder: &Path, words: &[String]) -> Result<Measure> {
    let (mut command, started) = (Command::new(program), Instant::now());
    command.args(words).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    finish(command.spawn()?, || started.elapsed().as_secs_f64())
}

fn by_python(python: &Path, folder: &Path, request: &Value) -> Result<Measure> {
    let mut command = Command::new(python);
    let mut child =
        command.args(["-c", PYTHON, &request.to_string()]).current_dir(folder).stdout(Stdio::piped()).spawn()?;
    let mut printed = String::new();
    child.stdout.take().context("no output")?.read_to_string(&mut printed)?;
    let seconds = printed.trim().parse().context("Python has failed")?;
    finish(child, || seconds)
}

fn by_studio(program: &Path, folder: &Path, method: &str, params: &Value) -> Result<Measure> {
    let mut command = Command::new(program);
    let mut child =
        command.args(["studio", "--no-browser", "--port", "0"]).current_dir(folder).stdout(Stdio::piped()).spawn()?;
    let url = BufReader::new(child.stdout.take().context("no output")?).lines().next().context("no address")??;
    let call = || -> Result<f64> {
        let address = url.split(['#', '?']).next().unwrap_or_default().replace("http:", "ws:") + "socket";
        let config = tungstenite::protocol::WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let (mut socket, _) = tungstenite::client::connect_with_config(address, Some(config), 0)?;
        let started = Instant::now();
        socket.send(json!({"id": 1, "method": method, "params": params}).to_string().into())?;
        loop {
            let message = socket.read()?.into_text()?;
            if !message.starts_with("{\"id\":1,\"event\"") {
                ensure!(message.starts_with("{\"id\":1,\"result\""), "{message}");
                return Ok(started.elapsed().as_secs_f64());
            }
        }
    };
    let seconds = call();
    child.kill()?;
    finish(child, || 0.0).and_then(|measure| Ok(Measure { seconds: seconds?, ..measure }))
}

/// Through each interface that has the command.
fn measure(options: &Options, program: &Path, folder: &Path, mut words: Vec<String>) -> Result<[Option<Measure>; 3]> {
    if words[0] == LAYOUT.trim() {
        let (method, params) = match words[1].ends_with(".xml") {
            true => ("automata.read", json!(fs::read_to_string(folder.join(&words[1]))?)),
            false => ("charts.draw", json!({"path": words[1], "settings": []})),
        };
        return Ok([None, None, Some(by_studio(program, folder, method, &params)?)]);
    }
    words.extend(["--timeout", TIMEOUT].map(String::from));
    let (request, writes) = (json!(fusee_cli::request(&words)?), words.iter().any(|word| word == "--out"));
    Ok([
        Some(by_command(program, folder, &words)?),
        options.python.as_ref().filter(|_| !writes).map(|python| by_python(python, folder, &request)).transpose()?,
        (!options.no_studio).then(|| by_studio(program, folder, "library.run", &request)).transpose()?,
    ])
}

fn release_build() -> Result<PathBuf> {
    let built = Command::new(env!("CARGO")).args(["build", "--release", "--package", "fusee-cli"]).status()?;
    ensure!(built.success(), "the build has failed");
    let target = env::current_exe()?.ancestors().nth(3).context("no target folder")?.to_owned();
    Ok(target.join(format!("release/fusee{}", env::consts::EXE_SUFFIX)))
}

pub fn run(options: &Options) -> Result<()> {
    let (program, scratch) =
        (options.fusee.clone().map_or_else(release_build, Ok)?.canonicalize()?, tempfile::tempdir()?);
    println!(
        "Milliseconds at 1, 10 and 100 times the size; megabytes at the largest; growth from 10 to 100, which should be 10 at most.\n"
    );
    println!("| Command | Command line | MB | Growth | Python | MB | Studio | MB |\n|---|---|---|---|---|---|---|---|");
    for (number, family) in FAMILIES.iter().enumerate() {
        let folder = |scale: usize| options.keep.as_deref().unwrap_or(scratch.path()).join(format!("{number}-{scale}"));
        for scale in SCALES {
            fs::create_dir_all(folder(scale))?;
            (family.inputs)(family.size * scale)
                .iter()
                .try_for_each(|(name, text)| fs::write(folder(scale).join(name), text))?;
        }
        // On Linux a child's peak of memory starts from that of its parent, which this resets.
        fs::write("/proc/self/clear_refs", "5").ok();
        let wants_trace = options.matching.contains("replay") || options.matching.contains("told");
        for command in family
            .commands
            .iter()
            .filter(|one| one.contains(&options.matching) || wants_trace && one.contains("--save"))
        {
            let measured =
                SCALES.map(|scale| measure(options, &program, &folder(scale), words(command, family.size * scale)));
            let measured = measured.into_iter().collect::<Result<Vec<_>>>().context(*command)?;
            let cells = [0, 1, 2].map(|interface| {
                let all: Vec<&Measure> = measured.iter().filter_map(|each| each[interface].as_ref()).collect();
                let time = |one: &&Measure| {
                    format!(
                        "{:.1}{}",
                        one.seconds * 1000.0,
                        one.trouble.map(|status| format!(" (exit {status})")).unwrap_or_default()
                    )
                };
                let [.., middle, large] = all[..] else { return ("– | –".into(), None) };
                let times = all.iter().map(time).collect::<Vec<_>>().join(", ");
                (format!("{times} | {}", large.bytes >> 20), Some(large.seconds / middle.seconds))
            });
            let growth = cells.iter().find_map(|(_, growth)| *growth).unwrap_or_default();
            let name = command.split(" --save").next().unwrap_or(command).split(" --out").next().unwrap_or(command);
            println!("| `{name}` | {} | {growth:.0} | {} | {} |", cells[0].0, cells[1].0, cells[2].0);
        }
    }
    Ok(())
}
