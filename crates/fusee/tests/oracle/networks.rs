//! Small random networks as XTA text. Each uses a random part of the language, so that simple ones are common.

use crate::phrases::Feature::*;
use crate::phrases::{Channel, Constants, Scope, Writer};

const FUNCTIONS: &str = "\
int next(int[0,2] n) { return (n + 1) % 3; }
void mark(int[0,2] &n, bool wanted) { if (wanted) { n = 1; return; } }
void clear(int[0,2] &n, bool kept) { if (kept) return; n = 0; }
void spin(int[0,2] &n, bool far) { int rounds = far ? 2 : 1; while (rounds > 0) { n = next(n); rounds--; } }
void restart(clock &c, bool wanted) { if (wanted) c = 0; }";

pub struct Case {
    pub model: String,
    pub queries: Vec<String>,
    pub constants: Constants,
    pub has_stopwatches: bool,
}

struct Builder {
    writer: Writer,
    text: String,
    globals: Scope,
    /// What queries can name.
    visible: Scope,
    places: Vec<String>,
    spare_clocks: usize,
}

pub fn generate(seed: u64, attempt: usize) -> Case {
    let mut writer = Writer::new(seed, attempt);
    let spare_clocks = writer.pick(&[1, 2, 2, 3, 3, 3, 4]);
    let (text, globals, visible, places) = Default::default();
    let mut builder = Builder { writer, text, globals, visible, places, spare_clocks };
    builder.data();
    builder.channels();
    builder.visible = builder.globals.clone();
    builder.system();
    let Builder { mut writer, text, visible, places, .. } = builder;
    let queries = writer.queries(&visible, &places);
    Case { has_stopwatches: text.contains('\''), model: text, queries, constants: writer.used }
}

fn extend(list: &mut Vec<String>, names: &[&str]) {
    list.extend(names.iter().map(|name| name.to_string()));
}

/// Such as `guard a && b; `, or nothing.
fn label(keyword: &str, parts: &[String], joint: &str) -> String {
    if parts.is_empty() { String::new() } else { format!("{keyword} {}; ", parts.join(joint)) }
}

impl Builder {
    fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    fn take_clocks(&mut self, count: usize) -> bool {
        self.spare_clocks.checked_sub(count).inspect(|&left| self.spare_clocks = left).is_some()
    }

    fn data(&mut self) {
        if self.writer.has(Functions) {
            self.line(FUNCTIONS);
        }
        if self.writer.has(SharedVariables) {
            let initial = self.writer.between(0, 1);
            self.line(&format!("int[0,2] a, b = {initial}; bool f;"));
            extend(&mut self.globals.integers, &["a", "a", "b"]);
            extend(&mut self.globals.booleans, &["f"]);
            if self.writer.has(Hooks) {
                let hook = self.writer.pick(&["before_update { f = false }", "after_update { b = a }"]);
                self.line(hook);
            }
        }
        if self.writer.has(Arrays) {
            self.line("int[0,2] v[2] = {0, 1};");
            extend(&mut self.globals.integers, &["v[#]"]);
            extend(&mut self.globals.conditions, &["(forall (i : int[0,1]) v[i] < 2)"]);
        }
        if self.writer.has(Structs) {
            self.line("typedef struct { int[0,2] n; bool on; } pair_t; pair_t s, t = {1, true};");
            extend(&mut self.globals.integers, &["s.n"]);
            extend(&mut self.globals.booleans, &["s.on"]);
            extend(&mut self.globals.conditions, &["s != t"]);
            extend(&mut self.globals.updates, &["s = t", "t = s"]);
        }
        if self.writer.has(Meta) {
            self.line("meta int[0,2] m;");
            extend(&mut self.globals.integers, &["m"]);
        }
        if self.writer.has(ClockArrays) && self.take_clocks(2) {
            self.line("clock k[2];");
            extend(&mut self.globals.clocks, &["k[#]", "k[0]"]);
        }
        if self.writer.has(SharedClocks) && self.take_clocks(1) {
            self.line("clock g;");
            extend(&mut self.globals.clocks, &["g"]);
        }
    }

    fn channels(&mut self) {
        let kinds = [
            ("c", self.writer.has(BinaryChannels), false, false),
            ("d", self.writer.uses(BinaryChannels, 30), false, false),
            ("u", self.writer.has(UrgentChannels), true, false),
            ("all", self.writer.has(Broadcast), false, true),
            ("now", self.writer.has(Broadcast) && self.writer.uses(UrgentChannels, 60), true, true),
        ];
        let mut ranked = vec!["default".to_string()];
        for (name, _, urgent, broadcast) in kinds.into_iter().filter(|&(_, wanted, ..)| wanted) {
            let prefix = [if urgent { "urgent " } else { "" }, if broadcast { "broadcast " } else { "" }].concat();
            let [size, index, first] =
                if self.writer.uses(ChannelArrays, 60) { ["[2]", "[#]", "[0]"] } else { [""; 3] };
            self.line(&format!("{prefix}chan {name}{size};"));
            self.globals.channels.push(Channel { name: format!("{name}{index}"), urgent, broadcast });
            ranked.insert(self.writer.between(0, ranked.len()), format!("{name}{first}"));
        }
        if self.writer.has(ChannelPriorities) && ranked.len() > 1 {
            let ranking = self.ranking(&ranked, 70);
            self.line(&format!("chan priority {ranking};"));
        }
    }

    /// Joins the names by `<` this often, and otherwise by commas.
    fn ranking(&mut self, names: &[String], percent: u32) -> String {
        let join = |list, name| format!("{list}{}{name}", if self.writer.chance(percent) { " < " } else { ", " });
        names.iter().cloned().reduce(join).unwrap_or_default()
    }

    fn system(&mut self) {
        let mut listed = Vec::new();
        let singles = match self.writer.has(Replicas) {
            true => {
                listed.push(self.replicas());
                self.writer.between(0, 1)
            }
            false => self.writer.pick(&[1, 2, 2, 3, 3, 3]),
        };
        for number in 0..singles {
            let process = self.single(number);
            listed.insert(self.writer.between(0, listed.len()), process);
        }
        let ranking = self.ranking(&listed, if self.writer.has(ProcessPriorities) { 60 } else { 0 });
        self.line(&format!("system {ranking};"));
    }

    /// Declares a template that stands for several processes, which are interchangeable or nearly so.
    fn replicas(&mut self) -> String {
        let (count, scalar) = (self.writer.between(2, 3), self.writer.has(Scalars));
        let range = if scalar { format!("scalar[{count}]") } else { format!("int[0,{}]", count - 1) };
        self.line(&format!("typedef {range} id_t;"));
        let mut scope = self.globals.clone();
        if self.writer.chance(50) {
            self.line("id_t owner;");
            extend(&mut scope.conditions, &["owner == id", "owner != id"]);
            extend(&mut scope.updates, &["owner = id"]);
        }
        if self.writer.chance(40) {
            self.line("bool flag[id_t];");
            extend(&mut scope.booleans, &["flag[id]"]);
            let quantified = ["(forall (j : id_t) j == id || !flag[j])", "(exists (j : id_t) flag[j])"];
            extend(&mut scope.conditions, &quantified);
            extend(&mut self.globals.conditions, &quantified[1..]);
        }
        if self.writer.uses(ChannelArrays, 60) {
            self.line("chan to[id_t];");
            let channel = |name: &str| Channel { name: name.into(), urgent: false, broadcast: false };
            scope.channels.extend([channel("to[id]"), channel("to[peer]")]);
            self.globals.channels.push(channel("to[peer]"));
        }
        let named = !scalar && self.writer.has(NearSymmetry);
        if named && self.writer.chance(60) {
            extend(&mut scope.constants, &["id"]);
        }
        let instances: Vec<String> = (0..count).filter(|_| named).map(|id| format!("R({id})")).collect();
        for location in 0..self.template("R", "const id_t id", scope, count, &instances) {
            self.places.extend([
                format!("(exists (i : id_t) R(i).L{location})"),
                format!("(forall (i : id_t) R(i).L{location})"),
                format!("(exists (i : id_t) exists (j : id_t) i != j && R(i).L{location} && R(j).L1)"),
            ]);
        }
        if self.text.contains("clock x;") {
            self.writer.used.bound = self.writer.used.bound.max(1);
            self.places.push("(exists (i : id_t) R(i).L1 && R(i).x > 1)".into());
        }
        "R".into()
    }

    fn single(&mut self, number: usize) -> String {
        let (process, mut scope) = (format!("P{number}"), self.globals.clone());
        let instances = [process.clone()];
        if !self.writer.uses(Parameters, 70) {
            self.template(&process, "", scope, 1, &instances);
            return process;
        }
        let mut parameters =
            vec![("const int[0,2] p", self.writer.between(0, 2).to_string()), ("int[0,2] w", "1".into())];
        extend(&mut scope.constants, &["p"]);
        extend(&mut scope.integers, &["w"]);
        if self.writer.has(SharedVariables) {
            parameters.push(("int[0,2] &r", self.writer.pick(&["a", "b"]).into()));
            extend(&mut scope.integers, &["r"]);
        }
        if let Some(clock) = self.globals.clocks.last() {
            parameters.push(("clock &z", clock.clone()));
            extend(&mut scope.clocks, &["z"]);
        }
        let (formal, actual): (Vec<_>, Vec<_>) = parameters.into_iter().unzip();
        self.template(&format!("T{number}"), &formal.join(", "), scope, 1, &instances);
        self.line(&format!("{process} = T{number}({});", actual.join(", ")));
        process
    }

    /// Declares a template of `copies` processes, of which queries may name the `instances`. Gives its size.
    fn template(
        &mut self,
        name: &str,
        parameters: &str,
        mut scope: Scope,
        copies: usize,
        instances: &[String],
    ) -> usize {
        self.line(&format!("process {name}({parameters}) {{"));
        let qualified =
            |local: &str| instances.iter().map(|instance| format!("{instance}.{local}")).collect::<Vec<_>>();
        for (clock, percent) in [("x", 90), ("y", if self.writer.has(Diagonals) { 60 } else { 20 })] {
            if self.writer.chance(percent) && self.take_clocks(copies) {
                self.line(&format!("  clock {clock};"));
                extend(&mut scope.clocks, &[clock, clock]);
                self.visible.clocks.extend(qualified(clock));
            }
        }
        if self.writer.uses(LocalVariables, 70) {
            self.line("  int[0,2] n;");
            extend(&mut scope.integers, &["n", "n"]);
            self.visible.integers.extend(qualified("n"));
        }
        if self.writer.uses(Functions, 40) {
            let (condition, updates) = (self.writer.condition(&scope), self.writer.updates(&scope));
            self.line(&format!("  void act() {{ if ({condition}) {{{}}} }}", label("", &updates, "; ")));
            extend(&mut scope.updates, &["act()"]);
        }
        let size = self.writer.between(2, if copies > 2 { 3 } else { 4 });
        (0..size).for_each(|location| self.places.extend(qualified(&format!("L{location}"))));
        let has_branchpoint = self.writer.uses(Branchpoints, 60);
        self.locations(&scope, size, has_branchpoint);
        self.edges(&scope, size, has_branchpoint);
        self.line("}");
        size
    }

    fn locations(&mut self, scope: &Scope, size: usize, has_branchpoint: bool) {
        let (mut states, mut committed, mut urgent) = (Vec::new(), Vec::new(), Vec::new());
        for name in (0..size).map(|location| format!("L{location}")) {
            let invariant = self.writer.invariant(scope);
            states.push(if invariant.is_empty() {
                name.clone()
            } else {
                format!("{name} {{{}}}", invariant.join(" && "))
            });
            if self.writer.uses(CommittedLocations, 22) {
                committed.push(name);
            } else if self.writer.uses(UrgentLocations, 22) {
                urgent.push(name);
            }
        }
        let branchpoint = if has_branchpoint { "branchpoint B; " } else { "" };
        let kinds = [label("commit", &committed, ", "), label("urgent", &urgent, ", ")].concat();
        self.line(&format!("  {}{branchpoint}{kinds}init L0;", label("state", &states, ", ")));
    }

    fn edges(&mut self, scope: &Scope, size: usize, has_branchpoint: bool) {
        let anywhere = |writer: &mut Writer| format!("L{}", writer.between(0, size - 1));
        let ring = if self.writer.chance(85) { size } else { size - 1 };
        let mut ends: Vec<_> = (0..ring).map(|from| format!("L{from} -> L{}", (from + 1) % size)).collect();
        for _ in 0..self.writer.between(0, 3) {
            ends.push(format!("{} -> {}", anywhere(&mut self.writer), anywhere(&mut self.writer)));
        }
        ends.extend(has_branchpoint.then(|| format!("{} -> B", anywhere(&mut self.writer))));
        let mut edges: Vec<_> = ends.iter().map(|ends| format!("{ends} {{ {}}}", self.labels(scope.clone()))).collect();
        for weight in (0..2).filter(|_| has_branchpoint) {
            let update = label("assign", &self.writer.updates(scope), ", ");
            edges.push(format!("B -> {} {{ {update}probability {weight}; }}", anywhere(&mut self.writer)));
        }
        self.line(&format!("  trans\n    {};", edges.join(",\n    ")));
    }

    fn labels(&mut self, mut scope: Scope) -> String {
        let (mut selects, mut sync, mut timed) = (Vec::new(), Vec::new(), true);
        if self.writer.uses(Select, 30) {
            selects.push(format!("e : int[0,{}]", self.writer.between(1, 2)));
            extend(&mut scope.constants, &["e", "e", "e"]);
        }
        if !scope.channels.is_empty() && self.writer.chance(45) {
            let (Channel { name, urgent, broadcast }, sends) =
                (self.writer.pick(&scope.channels), self.writer.chance(50));
            selects.extend(name.contains("peer").then(|| "peer : id_t".into()));
            sync.push(self.writer.name(&[name], &scope) + if sends { "!" } else { "?" });
            timed = !urgent || (broadcast && !sends);
        }
        let (guard, updates) = (self.writer.guard(&scope, timed), self.writer.updates(&scope));
        let labels =
            [("select", selects, ", "), ("guard", guard, " && "), ("sync", sync, ""), ("assign", updates, ", ")];
        labels.map(|(keyword, parts, joint)| label(keyword, &parts, joint)).concat()
    }
}
