//! The template that runs the cycles. It zigzags down the page, with one band of edges for each stage.

use fusee_machine::procedural::{MethodId, Role};

use crate::drawing::{Edge, Labels, Location, Pace, Point, Template};
use crate::names::Scope;
use crate::printer::{Lines, Printer, TOP};

pub const STABLE: &str = "Environment.Stable";
pub const EXCLUDED: &str = "Environment.Excluded";

const WIDTH: i32 = 900;
const ROW: i32 = 72;
const MARGIN: i32 = 60;
/// How far outside the bands the long edges run.
const RAIL: i32 = 300;

/// A location, and the edges that lead on from it.
pub struct Stage {
    pub name: String,
    pub options: Vec<Labels>,
    /// They lead to the location where runs end that do not count.
    pub excluded: Vec<Labels>,
}

impl Printer<'_> {
    pub fn environment_template(&mut self) -> Template {
        let can_halt = self.declare_attempt();
        let inputs = self.input_stages();
        let time = self.timekeeping();
        self.declare_finish(time.after_cycle);
        self.declare("broadcast chan settled;  // Tells the regions to follow their variables.");

        let start = |(number, labels): (usize, Labels)| labels.then(format!("runner = {number}"));
        let options = (1..).zip(time.starts).map(start).collect();
        let mut stages = vec![Stage { name: "Stable".into(), options, excluded: time.excluded }];
        stages.extend(time.stages.into_iter().chain(inputs));
        let running = stages.len();
        let has_choices = self.most_ways > 0;
        let broken = Labels::when(["halted".to_string()].into_iter().chain(has_choices.then(|| "ways == 0".into())));
        let settled = |labels| Labels { synchronisation: Some("settled!"), ..labels };
        let finish = settled(Labels::when(can_halt.then(|| "!halted".to_string())).then("finish()"));
        stages.extend([
            Stage { name: "Running".into(), options: vec![Labels::default().then("attempt()")], excluded: Vec::new() },
            Stage {
                name: "Attempted".into(),
                options: vec![finish],
                excluded: can_halt.then_some(broken).into_iter().collect(),
            },
            Stage { name: "Settling".into(), options: Vec::new(), excluded: Vec::new() },
        ]);
        let mut template = self.zigzag(stages);
        template.initial = running;
        template.locations[0].pace = if self.has_clocks { Pace::Waiting(time.invariants) } else { Pace::Urgent };

        let [running_at, attempted_at, settling_at] = [0, 1, 2].map(|step| template.locations[running + step].at);
        if has_choices {
            let way = self.names.inner("way", &mut Scope::default());
            let labels = Labels::when([format!("{way} < ways")]).then(format!("decide({way})"));
            let labels = Labels { selects: vec![format!("{way} : int[0, {}]", self.most_ways - 1)], ..labels };
            template.edges.push(row(running + 1, running, attempted_at.0, running_at.1 + 2 * ROW, labels));
        }
        for (tick, height) in time.ticks.into_iter().zip((1..).map(|row| -2 * row * ROW)) {
            let nails = vec![(MARGIN, height), (WIDTH, height), (WIDTH, height + ROW / 2)];
            template.edges.push(Edge { from: 0, to: 0, nails, labels_end: (2 * MARGIN, height), labels: tick });
        }
        let (bottom, rail) = (settling_at.1 + ROW, -RAIL - MARGIN);
        let nails = vec![(settling_at.0, bottom), (rail, bottom), (rail, 0)];
        let labels = settled(Labels::default());
        template.edges.push(Edge { from: running + 2, to: 0, nails, labels_end: (-RAIL, 0), labels });
        template
    }

    /// The location of excluded runs comes after those of the stages.
    fn zigzag(&mut self, stages: Vec<Stage>) -> Template {
        let (mut template, mut scope) =
            (Template { name: "Environment".into(), ..Template::default() }, Scope::default());
        let rows = |stage: &Stage| (stage.options.len() + stage.excluded.len()).max(2) as i32 + 1;
        let (sink, bottom) = (stages.len(), stages.iter().map(|stage| rows(stage) * ROW).sum());
        let mut top = 0;
        for (index, stage) in stages.into_iter().enumerate() {
            let (side, height) = (if index % 2 == 0 { 0 } else { WIDTH }, rows(&stage) * ROW);
            // Queries name the first.
            let name = if index == 0 { stage.name } else { self.names.inner(&stage.name, &mut scope) };
            template.locations.push(Location { name, at: (side, top), pace: Pace::Committed });
            let mut heights = (1..).map(|row| top + row * ROW);
            for (labels, y) in stage.options.into_iter().zip(&mut heights) {
                template.edges.push(row(index, index + 1, side, y, labels));
            }
            for (labels, y) in stage.excluded.into_iter().zip(heights) {
                let (mut edge, rail) =
                    (row(index, sink, side, y, labels), if side == 0 { WIDTH + RAIL } else { -RAIL });
                edge.nails.splice(1.., [(rail, y), (rail, bottom)]);
                template.edges.push(edge);
            }
            top += height;
        }
        template.locations.push(Location {
            name: "Excluded".into(),
            at: (WIDTH / 2, bottom),
            pace: Pace::Waiting(Vec::new()),
        });
        template
    }

    /// Tells whether it can halt.
    fn declare_attempt(&mut self) -> bool {
        let steps = self.environment.runners.iter().map(|&runner| MethodId::Step(self.path_to(runner)));
        let methods: Vec<_> = [MethodId::Reset].into_iter().chain(steps).collect();
        let span = self.machine.top().name.span;
        let functions: Vec<_> = methods.iter().map(|method| self.function(Some(TOP), method, span)).collect();
        self.declare(format!("int[0, {}] runner;  // What runs next. It is 0 for the reset.", functions.len() - 1));
        let (frame, ()) = self.in_frame(TOP, |this| {
            let call = |(number, name)| (format!("runner == {number}"), vec![format!("{name}();")]);
            let branches = functions.iter().map(|function| &function.name).enumerate().map(call).collect();
            let (cycle, ()) = this.captured(|this| this.emit_branches(branches, Lines::new()));
            this.frame.lines = this.undoable(cycle);
        });
        self.declare_function("void attempt()", frame);
        functions.iter().any(|function| function.can_halt)
    }

    /// It clears what matters only during a cycle, so that equal stable states are equal for UPPAAL too.
    fn declare_finish(&mut self, timekeeping: Lines) {
        let (frame, ()) = self.in_frame(TOP, |this| {
            this.emit("runner = 0;");
            this.forget_decisions();
            for (instance, field) in this.fields_with(|role| *role == Role::Scratch) {
                let (name, default) =
                    (this.field(instance, field), this.default_value(&this.class(instance).fields[field].ty));
                this.emit(format!("{name} = {default};"));
            }
            if this.has_rivals() {
                let i = this.names.inner("i", &mut this.frame.scope);
                this.emit(format!("for ({i} : int[0, {}]) raised[{i}] = false;", this.machine.inputs.len() - 1));
            }
            this.frame.lines.extend(timekeeping);
        });
        self.declare_function("void finish()", frame);
    }

    fn path_to(&self, instance: usize) -> Vec<usize> {
        let Some(parent) = self.layout(instance).parent else { return Vec::new() };
        [self.path_to(parent), vec![self.position(parent, instance)]].concat()
    }
}

/// An edge that crosses the page from one side, with its labels above it.
fn row(from: usize, to: usize, side: i32, y: i32, labels: Labels) -> Edge {
    let mut nails: Vec<Point> = vec![(MARGIN, y), (WIDTH - MARGIN, y)];
    if side != 0 {
        nails.reverse();
    }
    Edge { from, to, nails, labels_end: (2 * MARGIN, y), labels }
}
