//! Random expressions, guards, updates and queries over the names in scope. Every integer ranges from 0 to 2.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    SharedVariables,
    LocalVariables,
    SharedClocks,
    ClockArrays,
    Arrays,
    Structs,
    Meta,
    Functions,
    Hooks,
    Parameters,
    Replicas,
    Scalars,
    NearSymmetry,
    Select,
    UrgentLocations,
    CommittedLocations,
    BinaryChannels,
    UrgentChannels,
    Broadcast,
    ChannelArrays,
    ChannelPriorities,
    ProcessPriorities,
    Diagonals,
    VariableBounds,
    NonZeroResets,
    StrictBounds,
    /// Nearly every location has an invariant, so that idling does not settle the liveness queries.
    Deadlines,
    Branchpoints,
    Faults,
    Stopwatches,
}
use Feature::*;

/// How often each is used, relative to the others.
const FEATURES: [(f64, &[Feature]); 5] = [
    (2.0, &[SharedVariables, LocalVariables, BinaryChannels, StrictBounds, Deadlines]),
    (1.2, &[Replicas, Scalars, NearSymmetry, Broadcast, Functions, CommittedLocations, Select, Parameters]),
    (
        0.8,
        &[
            SharedClocks,
            Arrays,
            Structs,
            Meta,
            UrgentLocations,
            UrgentChannels,
            ChannelArrays,
            ChannelPriorities,
            ProcessPriorities,
            Diagonals,
            VariableBounds,
            NonZeroResets,
            Branchpoints,
        ],
    ),
    (0.5, &[ClockArrays, Hooks, Faults]),
    (0.25, &[Stopwatches]),
];

/// In a name, this stands for an index from 0 to 1.
const INDEX: &str = "#";

#[derive(Clone)]
pub struct Channel {
    pub name: String,
    pub urgent: bool,
    pub broadcast: bool,
}

#[derive(Clone, Default)]
pub struct Scope {
    pub integers: Vec<String>,
    /// Integers that cannot be assigned.
    pub constants: Vec<String>,
    pub booleans: Vec<String>,
    pub clocks: Vec<String>,
    pub channels: Vec<Channel>,
    /// Ready-made conditions on data.
    pub conditions: Vec<String>,
    /// Ready-made updates.
    pub updates: Vec<String>,
}

/// The largest constants that have been used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Constants {
    pub bound: usize,
    pub diagonal: Option<usize>,
    pub reset: usize,
}

pub struct Writer {
    random: Xoshiro256PlusPlus,
    features: Vec<Feature>,
    /// The largest literal that a clock is compared with.
    top: usize,
    pub used: Constants,
}

impl Writer {
    /// The attempts of one seed have the same features.
    pub fn new(seed: u64, attempt: usize) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let richness = [0.1, 0.2, 0.3, 0.45][random.random_range(0..4)];
        let all = FEATURES.iter().flat_map(|&(weight, features)| features.iter().map(move |&one| (weight, one)));
        let features = all.filter(|(weight, _)| random.random_bool(weight * richness)).map(|(_, one)| one).collect();
        (0..attempt).for_each(|_| random.jump());
        Self { top: random.random_range(1..=3), random, features, used: Constants::default() }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.random.random_ratio(percent, 100)
    }

    /// True this often, if the network has the feature.
    pub fn uses(&mut self, feature: Feature, percent: u32) -> bool {
        self.has(feature) && self.chance(percent)
    }

    pub fn between(&mut self, low: usize, high: usize) -> usize {
        self.random.random_range(low..=high)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.between(0, items.len() - 1)].clone()
    }

    /// One of the names, with an index filled in where it takes one.
    pub fn name(&mut self, names: &[String], scope: &Scope) -> String {
        let name = self.pick(names);
        if !name.contains(INDEX) {
            return name;
        }
        let plain = scope.integers.iter().chain(&scope.constants).filter(|name| !name.contains(INDEX));
        let plain: Vec<&String> = plain.collect();
        let index = match plain.is_empty() || self.chance(40) {
            true => self.between(0, 1).to_string(),
            false if self.uses(Faults, 20) => self.pick(&plain).clone(),
            false => format!("{} % 2", self.pick(&plain)),
        };
        name.replace(INDEX, &index)
    }

    pub fn operand(&mut self, scope: &Scope) -> String {
        let names = [&scope.integers[..], &scope.constants].concat();
        if names.is_empty() { self.between(0, 2).to_string() } else { self.name(&names, scope) }
    }

    fn integer(&mut self, scope: &Scope) -> String {
        let (one, other) = (self.operand(scope), self.operand(scope));
        match self.between(0, 9) {
            _ if self.uses(Faults, 15) => self.pick(&[format!("{one} + 1"), format!("2 / {one}")]),
            0 | 1 => one,
            2 if self.has(Functions) => format!("next({one})"),
            2 | 3 => format!("({one} + 1) % 3"),
            4 => self.pick(&[format!("({one} + {other}) % 3"), format!("2 - {one}"), format!("({one} <? {other})")]),
            5 => format!("({} ? {one} : 0)", self.condition(scope)),
            _ => self.between(0, 2).to_string(),
        }
    }

    pub fn condition(&mut self, scope: &Scope) -> String {
        if !scope.conditions.is_empty() && self.chance(40) {
            return self.pick(&scope.conditions);
        }
        if !scope.booleans.is_empty() && self.chance(30) {
            return format!("{}{}", self.pick(&["", "!"]), self.name(&scope.booleans, scope));
        }
        let left = if self.uses(Faults, 10) { format!("2 / {}", self.operand(scope)) } else { self.operand(scope) };
        let right = if self.chance(25) { self.operand(scope) } else { self.between(0, 2).to_string() };
        format!("{left} {} {right}", self.pick(&["==", "!=", "!=", "<=", ">="]))
    }

    /// Compares a clock, or a difference, by one of the weak `operators` or its strict form.
    fn clock_test(&mut self, scope: &Scope, operators: &[&str], lowest: usize) -> String {
        let (clock, other) = (self.name(&scope.clocks, scope), self.name(&scope.clocks, scope));
        let mut operator = self.pick(operators);
        if matches!(operator, "<=" | ">=") && self.uses(StrictBounds, 40) {
            operator = &operator[..1];
        }
        let (bound, largest) = match self.uses(VariableBounds, 35) {
            true => (self.operand(scope), 2),
            false => {
                let literal = self.between(lowest, self.top);
                (literal.to_string(), literal)
            }
        };
        if clock != other && largest <= 2 && self.uses(Diagonals, 50) {
            self.used.diagonal = self.used.diagonal.max(Some(largest));
            return format!("{clock} - {other} {operator} {bound}");
        }
        self.used.bound = self.used.bound.max(largest);
        format!("{clock} {operator} {bound}")
    }

    pub fn guard(&mut self, scope: &Scope, timed: bool) -> Vec<String> {
        let has_data = !(scope.integers.is_empty() && scope.constants.is_empty() && scope.conditions.is_empty());
        let mut parts = Vec::new();
        for percent in [55, 15] {
            if timed && !scope.clocks.is_empty() && self.chance(percent) {
                let test = self.clock_test(scope, &["<=", ">=", ">=", "=="], 0);
                let optional = has_data && self.chance(8);
                parts.push(if optional { format!("({} || {test})", self.condition(scope)) } else { test });
            }
        }
        if has_data && self.chance(30) {
            let position = self.between(0, parts.len());
            parts.insert(position, self.condition(scope));
        }
        parts
    }

    pub fn invariant(&mut self, scope: &Scope) -> Vec<String> {
        let mut parts = Vec::new();
        if !scope.clocks.is_empty() && (self.chance(45) || self.uses(Deadlines, 90)) {
            let lowest = usize::from(self.chance(92));
            let test = self.clock_test(scope, &["<="], lowest);
            parts.push(if self.chance(10) { format!("({} imply {test})", self.condition(scope)) } else { test });
        }
        if !scope.integers.is_empty() && self.chance(6) {
            parts.push(format!("{} != 2", self.operand(scope)));
        }
        if !scope.clocks.is_empty() && self.uses(Stopwatches, 35) {
            let rate = if self.chance(70) { "0".into() } else { format!("{} % 2", self.operand(scope)) };
            parts.push(format!("{}' == {rate}", self.name(&scope.clocks, scope)));
        }
        parts
    }

    pub fn updates(&mut self, scope: &Scope) -> Vec<String> {
        let mut parts = Vec::new();
        if !scope.integers.is_empty() && self.chance(50) {
            let target = self.name(&scope.integers, scope);
            parts.push(match self.uses(Functions, 35) {
                true => format!("{}({target}, {})", self.pick(&["mark", "clear", "spin"]), self.condition(scope)),
                false => format!("{target} = {}", self.integer(scope)),
            });
        }
        if !scope.booleans.is_empty() && self.chance(25) {
            parts.push(format!("{} = {}", self.name(&scope.booleans, scope), self.condition(scope)));
        }
        if !scope.updates.is_empty() && self.chance(35) {
            parts.push(self.pick(&scope.updates));
        }
        for percent in [55, 12] {
            if !scope.clocks.is_empty() && self.chance(percent) {
                let position = self.between(0, parts.len());
                parts.insert(position, self.reset(scope));
            }
        }
        parts
    }

    fn reset(&mut self, scope: &Scope) -> String {
        let clock = self.name(&scope.clocks, scope);
        if self.uses(NonZeroResets, 40) {
            self.used.reset = 2;
            return format!("{clock} = {}", if self.chance(60) { "1".into() } else { self.operand(scope) });
        }
        match self.uses(Functions, 30) {
            true => format!("restart({clock}, {})", self.condition(scope)),
            false => format!("{clock} = 0"),
        }
    }

    /// `places` are conditions on locations.
    fn predicate(&mut self, scope: &Scope, places: &[String], depth: usize) -> String {
        match self.between(if depth == 0 { 5 } else { 0 }, 11) {
            0..=3 => {
                let (left, right) =
                    (self.predicate(scope, places, depth - 1), self.predicate(scope, places, depth - 1));
                format!("({left} {} {right})", self.pick(&["&&", "&&", "||", "imply"]))
            }
            4 => format!("!({})", self.predicate(scope, places, depth - 1)),
            5 if !scope.clocks.is_empty() => self.clock_test(scope, &["<=", ">=", "==", "!="], 0),
            6 if !scope.integers.is_empty() => self.condition(scope),
            7 if self.chance(35) => "deadlock".into(),
            _ => self.pick(places),
        }
    }

    /// A predicate that the initial state seldom satisfies, so that there is something to search for.
    fn goal(&mut self, scope: &Scope, places: &[String]) -> String {
        let away: Vec<&String> = places.iter().filter(|place| !place.contains("L0")).collect();
        let (place, other) = (self.pick(&away), self.pick(&away));
        match self.between(0, 5) {
            0 => format!("({})", self.predicate(scope, places, 2)),
            1 => format!("({place} {} {other})", self.pick(&["&&", "||"])),
            2 | 3 if !scope.clocks.is_empty() => {
                let tests = [(); 2].map(|()| self.clock_test(scope, &["<=", ">=", ">=", "=="], 0));
                format!("({place} {} {})", self.pick(&["&&", "&&", "||"]), tests[..self.between(1, 2)].join(" && "))
            }
            _ => format!("({place} && {})", self.predicate(scope, places, 1)),
        }
    }

    /// One of every kind.
    pub fn queries(&mut self, scope: &Scope, places: &[String]) -> Vec<String> {
        let mut queries = vec![
            format!("E<> {}", self.goal(scope, places)),
            format!("A[] not {}", self.goal(scope, places)),
            format!("E[] not {}", self.goal(scope, places)),
            format!("A<> {}", self.goal(scope, places)),
            format!("{} --> {}", self.goal(scope, places), self.predicate(scope, places, 1)),
        ];
        queries.push(match self.chance(50) {
            true => "A[] not deadlock".into(),
            false => format!("E<> {} && {} && {}", self.pick(places), self.pick(places), self.pick(places)),
        });
        let among = if self.chance(70) { format!("{{{}}}", self.predicate(scope, places, 1)) } else { String::new() };
        let clocks: Vec<&String> = scope.clocks.iter().filter(|clock| !clock.contains(INDEX)).collect();
        let item = if !clocks.is_empty() && self.chance(65) { self.pick(&clocks).clone() } else { self.integer(scope) };
        queries.push(format!("{}{among}: {item}", self.pick(&["sup", "sup", "inf", "bounds"])));
        queries
    }
}
