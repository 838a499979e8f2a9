//! Logs as people save them give the same values, or a message that names the cause.

use fusee_exchange::log::{Log, Options, decoded};
use fusee_signals::Input;

/// The rows of a boolean `p`, a number `x` and the time in nanoseconds, or else the first error with its line.
fn read_with(bytes: &[u8], options: Options) -> Result<Vec<String>, String> {
    let inputs = [("p", true), ("x", false)].map(|(name, is_boolean)| Input { name: name.into(), is_boolean });
    let read = || {
        let mut log = Log::open(Box::new(decoded(bytes)), &inputs, options)?;
        while log.read(1000)? {}
        [log.fault(0), log.fault(1), log.time_fault()].into_iter().flatten().next().map_or(Ok(log.table), Err)
    };
    let table = read().map_err(|fault| format!("{}: {}", fault.line.unwrap_or(0), fault.diagnostic.message))?;
    let row = |row| {
        let values = table.signals.iter().map(|signal| signal.at(row).to_string());
        values.chain(table.times.get(row).map(u64::to_string)).collect::<Vec<_>>().join(" ")
    };
    Ok((0..table.rows).map(row).collect())
}

fn read(text: &str) -> Result<Vec<String>, String> {
    read_with(text.as_bytes(), Options::default())
}

#[test]
fn dialects_give_the_same_values() {
    let plain = "p,x\n1,1.5\n0,-20\n";
    let texts = [
        plain,
        "p;x\r\nTRUE;1,5\r\nFALSE;-20",
        "\u{feff}x\tp\n1,50\ttrue\n-2e1\tFalse\n",
        "p,x\r1,1.5\r0,-20\r",
        "Flight 7, second try\n\n p , x [m/s] ,\n\n yes , +1.5 ,\n,,\n no , -20.0 ,\n\n",
        "sep=;\nnote;\"p\";\"x\"\n\"one; \"\"two\"\"\nthree\";\"1\";\"1,5\"\n5\" nail;0;-20\n",
        "p,x,note\n1,1.5,\"5\\\" wide\"\n0,-20,\"7\\\" wide\"\n",
        "Trigger,p\nLevel,1\nnote,p,x\n\"a \\\"b\\\", c\",1,1.5\n\"C:\\\",0,-20\n",
        ",p,x\n0,1,1.5\n1,0,-20\n",
        "p,x\n1.0,\"1,5\"\n0.0,-20\n",
    ];
    let wide: Vec<u8> = [0xfeff].into_iter().chain(plain.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in texts.map(str::as_bytes).into_iter().chain([&wide[..]]) {
        assert_eq!(read_with(bytes, Options::default()).unwrap(), ["1 1.5", "0 -20"], "{}", bytes.escape_ascii());
    }
}

#[test]
fn numbers_keep_every_digit() {
    let numbers =
        ["9007199254740993", "-123456789012345678901234567890.5", "0.30000000000000004", "0.000000000000000000012"];
    let rows: String = numbers.iter().map(|number| format!("1,{number}\n")).collect();
    assert_eq!(read(&format!("p,x\n{rows}")).unwrap(), numbers.map(|number| format!("1 {number}")));
    assert_eq!(read("p,x\n1,1.2E-20\n1,9e19").unwrap(), ["1 0.000000000000000000012", "1 90000000000000000000"]);
}

#[test]
fn times_count_from_the_first_row() {
    let stamps = [
        ("time", "0.05", "0.30000000000000004"),
        ("t [ms]", "1700000000000", "1700000000250"),
        ("Time_us", "-250000", "0"),
        ("timestamp", "2024-02-29T23:59:59.9Z", "2024-03-01 01:00:00.15+01:00"),
        ("times", "1", "1.25"),
        ("t,timestamp (UTC)", "20,12:00:00", "21,12:00:00.25"),
        ("time", "09:15:00", "09:15:00.250"),
    ];
    for (name, first, second) in stamps {
        assert_eq!(read(&format!("{name},p,x\n{first},1,2\n{second},0,3")).unwrap(), ["1 2 0", "0 3 250000000"]);
    }
    assert_eq!(read_with(b"time [\xb5s],p,x\n0,1,2\n7,0,3", Options::default()).unwrap()[1], "0 3 7000");
    assert_eq!(read("T,timer,t_min,p,x\n1,1,1,1,2").unwrap(), ["1 2"]);
    assert_eq!(read("LAST,time,p,x\n1,1,1,2").unwrap(), ["1 2"]);
}

#[test]
fn what_cannot_be_read_is_named() {
    let cases = [
        ("", "0: there is no row of names"),
        ("p,x\n", "0: there are names, but no steps"),
        ("p,y\n1,2", "0: there is no column `x`"),
        ("p,x,p\n1,2,0", "0: there are two columns `p`"),
        ("p,x\n1,2\n\n,3", "4: `p` is empty at step 1"),
        ("p,x\n2,2", "2: `p` is `2` at step 0, which is no boolean"),
        ("p,x\n1,NaN", "2: `x` is `NaN` at step 0, which is no number"),
        ("p,x\n1,1/2", "2: `x` is `1/2` at step 0, which is no number"),
        ("p,x\n1,2,5", "2: this row has 3 cells, but the row of names has 2"),
        ("p,x,y\n1,2,3\n1,2", "3: this row has 2 cells, but the row of names has 3"),
        ("p,x,note\n1,2,\"open\n0,3,\n", "2: this row never ends; a quote may be left open"),
        ("p,x\n1,\"1,250\"", "2: `1,250` in `x` could be a decimal fraction or grouped thousands"),
        ("p,x,note\n1,2,\"open\n0,3,\"two\"\n", "2: this row never ends; a quote may be left open"),
        ("p,x\n1,7\n1,F", "3: `x` is `F` at step 1, which is no number"),
        ("p,x\n-,m\n0,1\np,x,y\n1,1,1", "1: this row has names with steps below them, and so has row 4"),
        ("elapsed [ms],time [ms],p,x\n1,0,1,1", "0: the time could be `elapsed [ms]` or `time [ms]`"),
        ("p;x\n1;1.250\n1;2,5", "3: `x` has both `1.250` and `2,5`"),
        ("time,p,x\n2,1,1\n1,1,1", "3: `time` is `1` at step 1, which is earlier than the row above"),
        ("time [days],p,x\n2,1,1", "2: `time [days]` is `2` at step 0, but its unit is not known"),
        ("time,p,x\n1700000000000,1,1", "2: `time` is `1700000000000` at step 0, which is too large for seconds"),
        ("step,loop,p,x\n0,start,1,1\n1,,0,1", "0: `p` is not the same in the last row as where the loop starts"),
    ];
    for (text, message) in cases {
        assert_eq!(read(text).unwrap_err(), message);
    }
}

#[test]
fn held_values_start_undefined() {
    let rows = read_with(b"p,x\n1,\n,2.5\n0,\n", Options { hold: true, ..Options::default() });
    assert_eq!(rows.unwrap(), ["1 undefined", "1 2.5", "0 2.5"]);
}

#[test]
fn rows_cross_the_ends_of_buffers() {
    let rows: String = (0..60_000).map(|step| format!("{},\"a\r\nb\",{step}\r\n", step % 2)).collect();
    let expected: Vec<String> = (0..60_000).map(|step| format!("{} {step}", step % 2)).collect();
    assert!(read(&format!("p,note,x\r\n{rows}")).unwrap() == expected);
    assert_eq!(read(&format!("p,note,x\r\n{rows},,1")).unwrap_err(), "120002: `p` is empty at step 60000");
}
