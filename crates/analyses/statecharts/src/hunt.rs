//! Looks for runs that meet the goals of a marked model.

use fusee_circuit::Lit;
use fusee_core::{Budget, Span};
use fusee_machine::circuit::{Circuit, Environment, Instant, Manner};
use fusee_machine::model::Expression;
use fusee_machine::{Stimulus, lower_with};
use fusee_program::{Address, Expr, Interval};
use fusee_symbolic::{Fate, Options, survey};

use crate::encoding::{Encoding, encode, halting};
use crate::goals::Marked;
use crate::{Design, Obstacle};

#[derive(Clone, Debug, PartialEq)]
pub enum Catch {
    /// In the reset (0) or in a cycle of this run.
    Met {
        run: usize,
        cycle: usize,
    },
    Unreachable,
    Unknown(String, Option<Span>),
}

pub struct Hunt {
    /// They fit the model without its marks too.
    pub runs: Vec<Stimulus>,
    /// For the goals of the marked model, and then for the extra ones.
    pub catches: Vec<Catch>,
    pub assumes: String,
    pub has_choices: bool,
    /// Whether it is not plain that no run has a fault.
    pub may_go_wrong: bool,
    /// Why, and where, some runs may have been left out.
    pub gap: Option<(String, Span)>,
}

/// `extra` gives further goals, as conditions on steps. Only those may be met by a step that goes wrong.
pub fn hunt(
    design: &Design,
    marked: &Marked,
    takes_first: bool,
    extra: impl FnOnce(&mut Circuit) -> Vec<Lit>,
    options: &Options,
    budget: Budget,
) -> Result<Hunt, Obstacle> {
    let conditions: Vec<&Expression> = marked.goals.iter().map(|goal| &goal.condition).collect();
    let (mut machine, codes) =
        lower_with(&marked.library, marked.top, design.arguments, design.timing.unit(), &conditions)?;
    if marked.has_senders {
        machine
            .inputs
            .iter_mut()
            .filter_map(|input| input.ranges.last_mut())
            .for_each(|sender| *sender = Interval::new(0, 0));
    }
    let codes: Vec<Expr> = codes.into_iter().collect::<Result<_, _>>()?;
    let cell =
        |(path, variable): &(Vec<usize>, usize)| machine.instances[machine.instance_at(path)].variables[*variable];
    let marks: Vec<Address> = marked.marks.iter().map(cell).collect();
    let environment = Environment::new(&machine, design.timing)?;
    let Encoding { mut circuit, gap } = encode(&environment, &marks, Manner { takes_first, ..Manner::new(budget) })?;

    let (all, begins_at_once) = (codes.iter().collect::<Vec<_>>(), circuit.has_begun().is_none());
    let at_start = circuit.conditions(&all, Instant::Start)?;
    let is_met_at_once =
        |goal: usize| begins_at_once && at_start.get(goal).is_some_and(|start| start.holds == Lit::TRUE);
    let (after, goes_wrong) = (circuit.conditions(&all, Instant::AfterStep)?, circuit.goes_wrong());
    let wanted = |(goal, condition): (usize, &fusee_machine::circuit::Condition)| {
        circuit.system_mut().aig.all([condition.holds, !goes_wrong, Lit::constant(!is_met_at_once(goal))])
    };
    let mut goals: Vec<Lit> = after.iter().enumerate().map(wanted).collect();
    goals.extend(extra(&mut circuit));
    let found = survey(&halting(&mut circuit), &goals, &circuit.tastes(), options, budget);

    let mut runs: Vec<Stimulus> = found.runs.iter().map(|run| circuit.stimulus(run)).collect();
    if runs.is_empty() && (0..goals.len()).any(is_met_at_once) {
        runs.push(Stimulus::default());
    }
    let catch = |(goal, fate): (usize, &Fate)| match (*fate, &gap) {
        _ if is_met_at_once(goal) => Catch::Met { run: 0, cycle: 0 },
        (Fate::Met { run, step }, _) => Catch::Met { run, cycle: step + usize::from(begins_at_once) },
        (Fate::Unknown(why), _) => Catch::Unknown(why.to_string(), None),
        (Fate::Unreachable, Some((reason, span))) => Catch::Unknown(reason.clone(), Some(*span)),
        (Fate::Unreachable, None) => Catch::Unreachable,
    };
    let catches: Vec<Catch> = found.fates.iter().enumerate().map(catch).collect();
    for (index, stimulus) in runs.iter().enumerate() {
        let due = catches.iter().zip(&codes).filter_map(|(catch, code)| match *catch {
            Catch::Met { run, cycle } if run == index => Some((cycle, code)),
            _ => None,
        });
        let read = machine.execute(stimulus.clone(), &marks).read(due);
        assert!(read.is_ok_and(|met| !met.contains(&false)), "a run does not meet its goals");
    }
    let (has_choices, may_go_wrong) = (circuit.has_choices(), goes_wrong != Lit::FALSE);
    Ok(Hunt { runs, catches, assumes: environment.describe(), has_choices, may_go_wrong, gap })
}
