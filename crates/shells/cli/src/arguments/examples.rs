//! What `--help` ends with. The files are those of `fusee examples`.

pub const ALL: &str = "Examples:
  fusee examples
  fusee check examples/traffic-lights.xml

Exit status: 2 if any input is bad; else 1 if something fails or goes wrong at run time; else 3 if something is \
undecided; else 0.";

pub const CHECK: &str = "Examples:
  fusee check examples/traffic-lights.xml
  fusee check examples/fischer.xml -q 'A[] not deadlock' --set N=2..5
  fusee check examples/tank/tank.smv examples/tank/tank.fretish --report tank.html
  fusee check --each 'examples/traffic-*.xml' -q 'A[] not deadlock' --table marks.csv";

pub const INFO: &str = "Examples:
  fusee info examples/arbiter.smv --count-states";

pub const SIMULATE: &str = "Examples:
  fusee simulate examples/fischer.xml --steps 10 --seed 3 --save-trace run.json";

pub const REPLAY: &str = "Examples:
  fusee check examples/traffic-lights.xml --only 2 --save-trace stuck.json
  fusee replay stuck.json examples/traffic-lights-repaired.xml";

pub const LINT: &str = "Examples:
  fusee lint examples/traffic-lights.xml
  fusee lint examples/crossroads/Crossroads.gcd --sarif lint.sarif";

pub const MONITOR: &str = "Examples:
  fusee monitor examples/tank/tank.fretish --trace examples/tank/run.csv
  fusee monitor -q 'G (alarm -> !open)' --trace examples/tank/run.csv";

pub const REALIZE: &str = "Examples:
  fusee realize examples/tank/tank.fretish";

pub const GENERATE: &str = "Examples:
  fusee generate c examples/crossroads/Repaired.gcd --out crossroads-c
  fusee generate tests examples/tank/tank.fretish --out tank-tests";

pub const EXPORT: &str = "Examples:
  fusee export uppaal examples/crossroads/Repaired.gcd --out crossroads.xml";
