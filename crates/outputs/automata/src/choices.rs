//! What a design leaves open.
//!
//! UPPAAL's functions are deterministic. So a cycle halts at the first choice that has not been decided, and is undone.
//! An edge of the environment then decides it, and the cycle is attempted again. A broken assumption halts it too.

use fusee_core::Span;
use fusee_machine::procedural::{Alternative, Block, Expr, Local, Statement, Ty};

use crate::bounds::{MOST_VALUES, count};
use crate::names::Scope;
use crate::printer::{Item, Lines, Printer, braced};

const MOST_DECISIONS: usize = 64;

const CHOOSE: &str = "int[0, MOST_VALUES] ways;  // Of the choice at which the cycle has halted.
int[0, MOST_VALUES] decisions[MOST_DECISIONS];
int[0, MOST_DECISIONS] decided;
int[0, MOST_DECISIONS] used;

// One of this many ways, counted from 0. If that has not been decided yet, the cycle halts.
int choose(int $count) {
    if ($count <= 1) return 0;
    if (used < decided) return decisions[used++];
    ways = $count;
    halted = true;
    return 0;
}

void decide(int $way) {
    decisions[decided++] = $way;
    used = 0;
    ways = 0;
    halted = false;
}";

impl Printer<'_> {
    pub fn return_if_halted(&mut self, can_halt: bool) {
        if can_halt {
            self.frame.can_halt = true;
            self.emit(format!("if (halted) {}", self.frame.exit));
        }
    }

    fn declare_halted(&mut self) {
        self.once(Item::Support("halted"), |this| {
            this.declare("bool halted;  // The cycle has met an open choice, or has broken an invariant.");
            "halted".into()
        });
    }

    /// Emits a choice among `ways`, of which there are `most` at most, and gives the variable that holds it.
    fn decision(&mut self, ways: &str, most: u64) -> String {
        self.declare_halted();
        self.once(Item::Support("choose"), |this| {
            let mut scope = Scope::default();
            let [count, way] = ["count", "way"].map(|name| this.names.inner(name, &mut scope));
            let text = CHOOSE.replace("MOST_VALUES", &MOST_VALUES.to_string()).replace("$count", &count);
            this.declare(text.replace("MOST_DECISIONS", &MOST_DECISIONS.to_string()).replace("$way", &way));
            "choose".into()
        });
        self.most_ways = self.most_ways.max(most);
        let way = self.temporary("way", "integer");
        self.emit(format!("{way} = choose({ways});"));
        self.return_if_halted(true);
        way
    }

    /// Runs any one body whose flag is set.
    fn one_of_enabled(&mut self, options: Vec<(String, Lines)>, otherwise: Lines) {
        let flags: Vec<_> = options.iter().map(|(flag, _)| flag.as_str()).collect();
        let way = self.decision(&flags.join(" + "), flags.len() as u64);
        let branches = options.into_iter().map(|(flag, body)| (format!("{flag} && {way}-- == 0"), body));
        self.emit_branches(branches.collect(), otherwise);
    }

    fn flag(&mut self, words: &str, value: &Expr) -> String {
        let flag = self.temporary(words, "bool");
        self.assign(&flag, value);
        flag
    }

    pub fn choose(&mut self, alternatives: &[Alternative], otherwise: &Block) {
        let option = |(number, one): (usize, &Alternative)| {
            (self.flag(&format!("enabled {number}"), &one.guard), self.block(&one.body))
        };
        let (options, otherwise) = ((1..).zip(alternatives).map(option).collect(), self.block(otherwise));
        self.one_of_enabled(options, otherwise);
    }

    pub fn any_order(&mut self, blocks: &[Block]) {
        let option = |(number, block): (usize, &Block)| {
            let flag = self.flag(&format!("waiting {number}"), &Expr::boolean(true));
            (flag.clone(), [vec![format!("{flag} = false;")], self.block(block)].concat())
        };
        let options: Vec<_> = (1..).zip(blocks).map(option).collect();
        let waiting = options.iter().map(|(flag, _)| flag.as_str()).collect::<Vec<_>>().join(" || ");
        let (round, ()) = self.captured(|this| this.one_of_enabled(options, Lines::new()));
        self.emit_block(&format!("while ({waiting})"), round);
    }

    pub fn any_one(&mut self, blocks: &[Block]) {
        let way = self.decision(&blocks.len().to_string(), blocks.len() as u64);
        let branches = blocks.iter().enumerate().map(|(index, block)| (format!("{way} == {index}"), self.block(block)));
        let branches = branches.collect();
        self.emit_branches(branches, Lines::new());
    }

    pub fn havoc(&mut self, target: &Expr, constraint: Option<&Expr>, span: Span) {
        let mut values = 1_u64;
        let value = self.any_value(target, constraint.as_slice(), &mut |this, ty, range| {
            values = values.saturating_mul(count(range));
            let way = this.decision(&count(range).to_string(), count(range));
            if range.0 != 0 {
                let low = this.value(&Expr::integer(range.0));
                this.emit(format!("{way} += {low};"));
            }
            this.alias(way, ty).read()
        });
        if values > MOST_VALUES {
            let reason = format!("this `havoc` has more than {MOST_VALUES} values, which is too many for UPPAAL");
            self.refuse(reason + ": bound it with numbers in its constraint", span);
        }
        self.statement(&Statement::Assign(target.clone(), value));
        constraint.into_iter().for_each(|constraint| self.assume(constraint));
    }

    /// A local that stands for this text. Its id is one that no design uses.
    pub fn alias(&mut self, name: String, ty: &Ty) -> Local {
        let id = usize::MAX - self.frame.locals.len();
        self.frame.locals.insert(id, name.clone());
        Local { id, name, ty: ty.clone() }
    }

    pub fn assume(&mut self, condition: &Expr) {
        self.declare_halted();
        let is_broken = self.value(&condition.clone().negated());
        self.frame.can_halt = true;
        self.emit_block(&format!("if ({is_broken})"), vec!["halted = true;".into(), self.frame.exit.into()]);
    }

    /// Wraps the statements of a cycle, so that they are undone if they halt at a choice.
    pub fn undoable(&mut self, cycle: Lines) -> Lines {
        let (mut saving, mut undoing) = (Lines::new(), Lines::new());
        let stateful = self.instances.iter().filter_map(|one| Some((one.name.clone(), one.ty.clone()?)));
        for (name, ty) in stateful.filter(|_| self.most_ways > 0).collect::<Vec<_>>() {
            let copy = self.temporary(&format!("{name} before"), &ty);
            saving.push(format!("{copy} = {name};"));
            undoing.push(format!("{name} = {copy};"));
        }
        let undoing = if undoing.is_empty() { undoing } else { braced("if (ways > 0)", undoing) };
        [saving, cycle, undoing].concat()
    }

    pub fn forget_decisions(&mut self) {
        if self.most_ways > 0 {
            self.frame.lines.extend(["while (decided > 0) decisions[--decided] = 0;".into(), "used = 0;".into()]);
        }
    }
}
