//! Small random models that use most of the language.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub const INTERFACES: &str = "package interfaces
    type Colour : enum { RED, GREEN, BLUE }
    interface Link { out event a  out event paint(c : Colour) }
    interface Level { out persistent event high(b : boolean) }";

pub struct Draw {
    random: Xoshiro256PlusPlus,
    /// Whether it draws what can go wrong.
    is_risky: bool,
    has_level: bool,
    names: usize,
    transitions: Vec<String>,
    /// How many of those have a variable that tells that they fired.
    watched: usize,
}

impl Draw {
    pub fn new(seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self {
            is_risky: random.random_ratio(1, 3),
            random,
            has_level: false,
            names: 0,
            transitions: Vec::new(),
            watched: 0,
        }
    }

    fn one_of(&mut self, options: &[&str]) -> String {
        options.choose(&mut self.random).unwrap().to_string()
    }

    fn sometimes(&mut self, one_in: u32, text: impl FnOnce(&mut Self) -> String) -> String {
        if self.random.random_ratio(1, one_in) { text(self) } else { String::new() }
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn integer(&mut self, depth: u32) -> String {
        match self.random.random_range(0..if depth == 0 { 2 } else { 7 }) {
            0 => self.one_of(&["0", "1", "2", "(-1)", "(-3)"]),
            1 => self.one_of(&["x", "x", "cells[0]", "cells[1]"]),
            2 | 3 => {
                format!("({} {} {})", self.integer(depth - 1), self.one_of(&["+", "-", "*"]), self.integer(depth - 1))
            }
            4 => format!(
                "({} {} {})",
                self.integer(depth - 1),
                self.one_of(&["div", "mod"]),
                self.one_of(&["2", "(-2)", "3"])
            ),
            5 if self.is_risky => {
                self.one_of(&["(4 div (x + 1))", "cells[x]", "(x * 1073741824)", "(5 mod (cells[0] - 1))"])
            }
            _ => format!("({} ? {} : {})", self.condition(depth - 1), self.integer(depth - 1), self.integer(depth - 1)),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.random.random_range(0..if depth == 0 { 3 } else { 6 }) {
            0 if self.has_level => "l.high::b".into(),
            0 | 1 => {
                self.one_of(&["flag", "(not flag)", "(i.paint::c = Colour::GREEN)", "(i.paint::c != Colour::BLUE)"])
            }
            2..=4 => format!(
                "({} {} {})",
                self.integer(depth),
                self.one_of(&["<", "<=", "=", "!=", ">", ">="]),
                self.integer(0)
            ),
            _ => format!(
                "({} {} {})",
                self.condition(depth - 1),
                self.one_of(&["and", "or", "xor", "imply"]),
                self.condition(0)
            ),
        }
    }

    fn action(&mut self, depth: u32) -> String {
        match self.random.random_range(0..if depth == 0 { 8 } else { 14 }) {
            0 | 1 => format!("x := {} mod 3;", self.integer(2)),
            2 => format!("cells[flag ? 0 : 1] := {} mod 2;", self.integer(1)),
            3 => format!("flag := {};", self.condition(1)),
            4 => self.one_of(&["set t := 2 ms;", "set u := 1 ms;"]),
            5 | 6 => self.one_of(&["raise o.a;", "raise o.paint(Colour::GREEN);", "raise o.paint(i.paint::c);"]),
            7 => format!("x := search({});", self.integer(0)),
            8 | 9 => format!("if ({}) {{ {} }} else {{ {} }}", self.condition(1), self.action(0), self.action(0)),
            10 => format!("for ({} : integer in <+ 0 .. x +>) {{ {} }}", self.name("n"), self.action(0)),
            11 => {
                let last = if self.is_risky { self.condition(0) } else { "true".into() };
                format!(
                    "choice {{ branch [{}] {{ {} }} branch [{last}] {{ {} }} }}",
                    self.condition(0),
                    self.action(0),
                    self.action(0)
                )
            }
            12 if self.is_risky => format!("assert({} or {});", self.condition(0), self.condition(0)),
            _ => self.one_of(&["havoc flag;", "havoc flag constraint flag or x = 0;"]),
        }
    }

    fn transition(&mut self, from: &str, to: &str, trigger: &str, guard: &str) {
        let effect = self.sometimes(2, |this| this.action(1));
        self.transitions.push(format!(
            "transition from {from} to {to} {trigger} {guard} / fired{} := true; {effect}",
            self.watched
        ));
        self.watched += 1;
    }

    /// Its text, and its states with those inside them.
    fn region(&mut self, depth: u32) -> (String, Vec<String>) {
        let (name, entry) = (self.name("r"), self.name("e"));
        let own: Vec<String> = (0..self.random.random_range(2..=3)).map(|_| self.name("S")).collect();
        let (mut all, mut text) = (
            own.clone(),
            format!("{} {entry}\n", self.one_of(&["initial", "initial", "shallow history", "deep history"])),
        );
        self.transitions.push(format!("transition from {entry} to {}", own[0]));
        let mut has_subregion = depth == 0;
        for state in &own {
            text += &format!(
                "state {state} {{ {}",
                self.sometimes(14, |this| format!("invariant {}", this.one_of(&["x != 2", "flag or x < 1"])))
            );
            text += &self.sometimes(2, |this| format!(" entry / {}", this.action(1)));
            text += &self.sometimes(5, |this| format!(" exit / {}", this.action(0)));
            if !has_subregion && self.random.random_ratio(1, 3) {
                let (inner, states) = self.region(depth - 1);
                (has_subregion, text, all) = (true, text + &inner, [all, states].concat());
            }
            text += "}\n";
        }
        for position in 0..own.len() + 1 {
            let (from, to) = match own.get(position + 1) {
                Some(next) => (own[position].clone(), next.clone()),
                None => (all.choose(&mut self.random).unwrap().clone(), all.choose(&mut self.random).unwrap().clone()),
            };
            let trigger = self.one_of(&[
                "when i.a",
                "when i.paint",
                "when cycle",
                "when timeout t",
                "when timeout u",
                "when i.a && timeout t",
                "when !(i.any)",
            ]);
            let guard = self.sometimes(2, |this| format!("[{}]", this.condition(1)));
            if self.random.random_ratio(1, 5) {
                let (choice, test) = (self.name("c"), format!("[{}]", self.condition(1)));
                let other = if self.is_risky { format!("[{}]", self.condition(0)) } else { "[else]".into() };
                text += &format!("choice {choice}\n");
                self.transition(&from, &choice, &trigger, &guard);
                self.transition(&choice, &to, "", &test);
                self.transition(&choice, &own[0], "", &other);
            } else {
                self.transition(&from, &to, &trigger, &guard);
            }
        }
        (format!(" region {name} {{\n{text}}}\n"), all)
    }

    fn statechart(&mut self, name: &str, is_alone: bool) -> String {
        (self.has_level, self.watched) = (is_alone, 0);
        let annotations = [
            "@RegionSchedule = bottom-up",
            "@TransitionPriority = order-based",
            "@GuardEvaluation = beginning-of-step",
            "@OrthogonalRegionSchedule = unordered",
            "@RunUponExternalEventOrInternalTimeout",
        ];
        let annotations = annotations.map(|one| self.sometimes(4, |_| one.into())).join(" ");
        let regions = self.region(is_alone.into()).0
            + &if is_alone { self.sometimes(2, |this| this.region(0).0) } else { String::new() };
        let watchers: String =
            (0..self.watched).map(|number| format!("@Resettable var fired{number} : boolean ")).collect();
        format!(
            "{annotations} statechart {name} [ port i : requires Link  port o : provides Link {} ] {{
                var x : integer  var flag : boolean  var cells : [2] integer  {watchers}  timeout t  timeout u
                {regions}{}
                procedure search(wanted : integer) : integer {{
                    for (at : integer in <+ 0 .. 1 +>) {{ if (cells[at] = wanted) {{ return at; }} flag := not flag; }}
                    return -1;
                }}
            }}\n",
            if is_alone { "port l : requires Level" } else { "" },
            std::mem::take(&mut self.transitions).join("\n")
        )
    }

    fn adapter(&mut self, name: &str) -> String {
        let (capacity, discard) = (self.one_of(&["1", "2"]), self.one_of(&["incoming", "oldest"]));
        let (clock, ticks) = match self.random.random_ratio(1, 4) {
            true => (
                "clock k (rate = 2 ms)",
                format!("queue ticks (priority = {}, capacity = 1) {{ k }}", self.one_of(&["1", "2"])),
            ),
            false => Default::default(),
        };
        format!(
            "adapter {name}Adapter of component inner : {name} {{ {clock} when any / run
                queue q (priority = 1, capacity = {capacity}, discard = {discard}) {{ i.any }} {ticks} }}\n"
        )
    }

    pub fn model(&mut self) -> String {
        let head = "package model import \"Interfaces\"\n";
        let kind = self.one_of(&["", "", "", "sync", "cascade", "async", "scheduled-async"]);
        if kind.is_empty() {
            return head.to_owned() + &self.statechart("Top", true);
        }
        let (mut parts, mut suffix) = (self.statechart("First", false) + &self.statechart("Second", false), "");
        if kind.contains("async") {
            (parts, suffix) = (parts + &self.adapter("First") + &self.adapter("Second"), "Adapter");
        }
        format!(
            "{head}{parts}{kind} Top [ port i : requires Link ] {{
                component first : First{suffix}  component second : Second{suffix}
                bind i -> first.i  channel [first.o] -o)- [second.i] }}"
        )
    }

    /// As `--period` takes it, and its least and most milliseconds.
    pub fn period(&mut self) -> Option<(i32, i32)> {
        *[None, Some((1, 1)), Some((2, 2)), Some((1, 2))].choose(&mut self.random).unwrap()
    }
}
