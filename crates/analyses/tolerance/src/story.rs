//! Tells how failures and delays lead to a violation, by comparing a run with its healthy twin.

use foldhash::HashSet;
use fusee_circuit::{Design, Question, Run};
use fusee_core::{Column, Relevance, Trace, Value};
use fusee_divisions::{Division, Link, Pair, Scenario};

use crate::Study;
use crate::trimming::{Free, Trimmed};

const MOST_LINES: usize = 12;
const MOST_STRETCHES: usize = 4;

/// A value, and whether it is marked as faulty.
type Reading<'a> = (Option<&'a Value>, bool);

fn reading(columns: &[Column], [value, status]: Pair, step: usize) -> Reading<'_> {
    (columns[value].at(step), columns[status].at(step) == Some(&Value::Bool(true)))
}

fn spelled((value, is_faulty): Reading) -> String {
    value.map(Value::to_string).unwrap_or_default() + if is_faulty { " (marked faulty)" } else { "" }
}

/// The first step at which two signals differ, and how they do, as in `FALSE instead of TRUE at steps 1 to 3`.
fn differences(found: (&Trace, Pair), expected: (&Trace, Pair)) -> Option<(usize, String)> {
    let readings = |step| (step, [found, expected].map(|(trace, pair)| reading(&trace.columns, pair, step)));
    let steps: Vec<_> = (0..found.0.times.len()).map(readings).filter(|(_, [one, other])| one != other).collect();
    let describe = |stretch: &[(usize, [Reading; 2])]| {
        let ((first, [one, other]), last) = (stretch[0], stretch[stretch.len() - 1].0);
        let when = if first == last { format!("step {first}") } else { format!("steps {first} to {last}") };
        format!("{} instead of {} at {when}", spelled(one), spelled(other))
    };
    let stretches = steps.chunk_by(|one, other| one.0 + 1 == other.0 && one.1 == other.1).map(describe);
    Some((steps.first()?.0, at_most(MOST_STRETCHES, stretches.collect()).join(", ")))
}

fn at_most(most: usize, mut items: Vec<String>) -> Vec<String> {
    if items.len() > most {
        let more = format!("and {} more", items.len() - most + 1);
        items.splice(most - 1.., [more]);
    }
    items
}

impl Study<'_> {
    /// The same inputs, without any failure or delay.
    fn healthy_twin(&self, run: &Run) -> Run {
        let mut twin = Run { loop_start: None, ..run.clone() };
        for control in Free::all(&self.design.system, self.controls()).concat() {
            (0..=run.steps.len()).for_each(|step| *control.at(&mut twin, step) = false);
        }
        twin
    }

    /// The positions of the signals that a question names.
    fn named_in(&self, question: &Question) -> Vec<usize> {
        let mut words = HashSet::default();
        let is_between = |letter: char| !letter.is_alphanumeric() && !"_.$#-".contains(letter);
        question.map(&mut |atom| words.extend(atom.text.split(is_between).map(String::from)));
        let is_named = |name: &str| words.contains(name.split('[').next().unwrap_or(name));
        (0..self.design.signals.len()).filter(|&signal| is_named(&self.design.signals[signal].name)).collect()
    }

    /// The links that lead to the instances and outputs of these signals, directly or not. A define of the user's
    /// may stand for any of them.
    fn upstream(&self, signals: &[usize]) -> Vec<&Link> {
        let owner = |signal: usize| self.design.signals[signal].name.split('.').next().unwrap_or_default();
        let mut pending: Vec<&str> =
            signals.iter().filter(|signal| !self.wiring.inputs.contains(signal)).map(|&signal| owner(signal)).collect();
        let mut left: Vec<&Link> = self.wiring.links.iter().collect();
        if pending.iter().any(|name| left.iter().all(|link| link.receiver != *name)) {
            return left;
        }
        let mut found = Vec::new();
        while let Some(receiver) = pending.pop() {
            for link in left.extract_if(.., |link| link.receiver == receiver) {
                pending.push(owner(link.sent[0]));
                found.push(link);
            }
        }
        found
    }

    /// The story line by line, and the trace, in which only what belongs to the story is relevant.
    pub(crate) fn story(
        &self,
        scenario: &Scenario,
        question: &Question,
        Trimmed { run, cell }: &Trimmed,
    ) -> (Vec<String>, Trace) {
        let (mut trace, twin) = (self.design.trace(run), self.design.trace(&self.healthy_twin(run)));
        let named = self.named_in(question);
        let upstream = self.upstream(&named);
        let name = |[value, _]: Pair| &self.design.signals[value].name;
        let matters = |signal: usize| self.design.signals[signal].bits.iter().any(|&bit| self.keeps(cell, bit));
        let (mut causes, mut liars) = (Vec::new(), Vec::new());
        for link @ Link { receiver, sent, delayed, received, .. } in
            self.wiring.links.iter().filter(|link| link.received.into_iter().any(matters))
        {
            if let Some((step, how)) = differences((&trace, *delayed), (&trace, *sent)) {
                causes.push((step, format!("delay: {} reaches {receiver} as {how}", name(*sent))));
            }
            if let Some((step, how)) = differences((&trace, *received), (&trace, *delayed)) {
                causes.push((step, format!("injected: {} reaches {receiver} as {how}", name(*sent))));
                liars.push(link);
            }
        }
        let is_on_the_way = |pair: &&Pair| {
            pair.iter().any(|signal| named.contains(signal))
                || pair.iter().any(|&signal| matters(signal)) && upstream.iter().any(|link| link.sent == **pair)
        };
        let mut effects: Vec<_> = (self.wiring.outputs.iter().filter(is_on_the_way))
            .filter_map(|&pair| Some((differences((&trace, pair), (&twin, pair))?, pair)))
            .collect();
        // A gate comes after those that it reads.
        effects.sort_by_key(|((step, _), [value, _])| {
            (*step, self.design.signals[*value].bits.iter().max().map(|bit| bit.node()))
        });
        causes.sort_by_key(|(step, _)| *step);

        let mut lines = match (question.needs_one_run(), causes.is_empty()) {
            (true, true) => vec!["this run needs no failure and no delay".into()],
            (true, false) => self.failures(scenario, |division| liars.iter().any(|link| link.ends.contains(division))),
            // Other runs than this one have a part in it.
            (false, _) => self.failures(scenario, |_| true),
        };
        lines.extend(at_most(MOST_LINES, causes.into_iter().map(|(_, line)| line).collect()));
        lines.extend(at_most(
            MOST_LINES,
            effects.iter().map(|((_, how), pair)| format!("so {} is {how}", name(*pair))).collect(),
        ));
        for (position, column) in trace.columns.iter_mut().enumerate() {
            let is_free =
                self.wiring.inputs.contains(&position) || self.design.signals[position].bits == [self.wiring.vanished];
            column.relevance =
                match named.contains(&position) || effects.iter().any(|(_, [value, _])| *value == position) {
                    true => Relevance::Named,
                    false if is_free && matters(position) => Relevance::Cone,
                    false => Relevance::Aside,
                };
        }
        // What lies behind the names of the requirement has been told, in better terms than its latches.
        let signals = named.iter().map(|&signal| self.design.signals[signal].clone()).collect();
        trace.ending =
            Design { system: self.design.system.clone(), signals, ..Design::default() }.evidence(run, question).ending;
        (lines, trace)
    }

    /// Which of the failing divisions the run makes use of.
    fn failures(&self, scenario: &Scenario, is_used: impl Fn(&Division) -> bool) -> Vec<String> {
        let (used, unused) = scenario.failing.iter().partition(|division| is_used(division));
        let words = |failing| {
            let part = |(group, numbers): (&str, Vec<String>)| match numbers.len() {
                0 => format!("all divisions of {group}"),
                1 => format!("division {} of {group}", numbers[0]),
                _ => format!("divisions {} of {group}", numbers.join(", ")),
            };
            Scenario { failing, vanishing: false }
                .by_group(&self.wiring.groups)
                .into_iter()
                .map(part)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let lines = [("failed:", words(used)), ("not needed: the failure of", words(unused))];
        lines
            .into_iter()
            .filter(|(_, which)| !which.is_empty())
            .map(|(what, which)| format!("{what} {which}"))
            .collect()
    }
}
