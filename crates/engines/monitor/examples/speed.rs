//! Measures the monitor, and leaves its logs in the folder that is named.
//!
//!     cargo run --profile profiling -p fusee-monitor --example speed -- FOLDER

use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Instant;

use fusee_core::Sources;
use fusee_exchange::log::{Log, Options, decoded};
use fusee_monitor::{Claim, Monitor};
use fusee_requirements::{Clock, Definitions, Sorts};
use fusee_signals::{Input, Table};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

const STEPS: usize = 1_000_000;

fn claim(text: &str) -> Claim {
    let mut sources = Sources::default();
    let file = sources.add("benchmark", text);
    Claim::new(fusee_fret::requirement(&sources, file), Definitions::new(), Sorts::default()).unwrap()
}

fn median_seconds(runs: usize, mut work: impl FnMut()) -> f64 {
    let timed = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    let mut times: Vec<f64> = (0..runs).map(timed).collect();
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}

fn open(path: &Path, inputs: &[Input]) -> Log<'static> {
    Log::open(Box::new(decoded(File::open(path).unwrap())), inputs, Options::default()).unwrap()
}

fn load(path: &Path, inputs: &[Input], rows: usize) -> Table {
    let mut log = open(path, inputs);
    log.read(rows).unwrap();
    log.table
}

/// From the file to the verdict, as `fusee monitor` does it.
fn megabytes_a_second(path: &Path, claim: &Claim) -> f64 {
    let seconds = median_seconds(5, || {
        let mut log = open(path, &claim.variables);
        let clock = if log.times.is_some() { Clock::Stamps } else { Clock::Absent };
        let (mut monitor, mut goes_on) = (Monitor::new(claim, clock, &log.table).unwrap(), true);
        while goes_on {
            goes_on = log.read(1 << 13).unwrap();
            monitor.feed(&log.table, 0..log.table.rows);
            log.table.truncate(0);
        }
        assert_eq!(monitor.outcome().unwrap().verdict, Some(true));
    });
    fs::metadata(path).unwrap().len() as f64 / 1e6 / seconds
}

/// Episodes of random length, each of which satisfies the pattern. A row has `p`, `q`, `r` and `s`.
fn episodes(pattern: &str, low: usize, high: usize, random: &mut Random) -> String {
    let mut rows: Vec<[bool; 4]> = Vec::new();
    while rows.len() < STEPS {
        let length = random.random_range(low + 1..high);
        rows.extend((0..=2 * high).map(|step| match pattern {
            "AbsentAQ" => [step > high && random.random(), step == 0, false, false],
            "AlwaysBQR" => [step <= length || random.random(), step == 0, step == length, false],
            _ => [step % high == 0 && step < 2 * high, false, false, step % high == length],
        }));
    }
    let line = |row: &[bool; 4]| row.map(|value| if value { "1" } else { "0" }).join(",") + "\n";
    ["p,q,r,s\n".into()].into_iter().chain(rows[..STEPS].iter().map(line)).collect()
}

/// 100 Hz, with a request in every 50 rows that is acknowledged 7 rows later.
fn flight_log(random: &mut Random) -> String {
    let mut text = String::from("time [s],mode,request,ack,speed,altitude,pitch\n");
    for step in 0..STEPS {
        let [mode, request, ack] = [step % 1000 < 900, step % 50 == 0, step % 50 == 7];
        let [speed, altitude, pitch] = [250.0, 9000.0, 40.0].map(|range| range * random.random::<f64>());
        let time = step as f64 / 100.0;
        writeln!(text, "{time:.2},{mode},{request},{ack},{speed:.3},{altitude:.1},{:.4}", pitch - 20.0).unwrap();
    }
    text
}

fn main() {
    let folder = PathBuf::from(std::env::args_os().nth(1).expect("name a folder for the logs"));
    fs::create_dir_all(&folder).unwrap();
    let mut random = Random::seed_from_u64(0);
    for pattern in ["AbsentAQ", "AlwaysBQR", "RespondGLB"] {
        for (a, b) in [(3, 10), (30, 100), (300, 1000)] {
            let claim = claim(&match pattern {
                "AbsentAQ" => format!("H ((O[0,{b}] q) -> (!p S q))"),
                "AlwaysBQR" => format!("H ((r & !q & O q) -> (p S[{a},{b}] q))"),
                _ => format!("H ((s -> O[{a},{b}] p) & !(!s S[{b},inf] p))"),
            });
            let path = folder.join(format!("{pattern}-{b}.csv"));
            fs::write(&path, episodes(pattern, a, b, &mut random)).unwrap();
            let table = load(&path, &claim.variables, STEPS);
            let mut monitor = Monitor::new(&claim, Clock::Absent, &table).unwrap();
            let seconds = median_seconds(21, || assert_eq!(monitor.judge(&table).unwrap().verdict, Some(true)));
            let (rate, reading) = (STEPS as f64 / 1e6 / seconds, megabytes_a_second(&path, &claim));
            println!("{pattern:10} b = {b:4}  {rate:6.0} M steps/s in memory  {reading:4.0} MB/s from the file");
        }
    }

    let path = folder.join("flight.csv");
    fs::write(&path, flight_log(&mut random)).unwrap();
    let all =
        claim("in mode when request & altitude > 10 it shall within 1 second satisfy ack & speed < 300 & pitch < 30");
    println!("a log with times and numbers, all columns read  {:4.0} MB/s", megabytes_a_second(&path, &all));

    let sentence = |number: usize| {
        let scope = ["", "in mode", "after mode", "only in mode", "before ack"][number % 5];
        let timing =
            ["within 10 ticks", "always", "for 200 ticks", "eventually", "until ack", "after 6 ticks", "never"];
        let response = ["ack", "speed < 240.5", "ack | pitch + 1 <= speed"][number % 3];
        claim(&format!("{scope} when request & altitude > {number} it shall {} satisfy {response}", timing[number % 7]))
    };
    let table = load(&path, &all.variables, 1000);
    let mut monitors: Vec<_> =
        (0..50).map(|one| Monitor::new(&sentence(one), Clock::Absent, &table).unwrap()).collect();
    let judge_all =
        || monitors.iter_mut().for_each(|monitor| assert!(monitor.judge(&table).unwrap().verdict.is_some()));
    println!("50 requirements on 1,000 steps  {:.3} ms", 1000.0 * median_seconds(101, judge_all));
}
