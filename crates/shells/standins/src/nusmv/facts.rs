//! What NuSMV tells about a model as a whole.

use std::collections::BTreeMap;

use fusee::foreign::{self, Census, Declared};
use fusee::{Column, ColumnKind};
use fusee_exchange::nusmv::constant;

use super::options::Outcome;
use super::session::{Session, reworded};
use crate::general;

impl Session {
    pub fn count_states(&mut self) -> Outcome {
        let Census { reachable, diameter } =
            foreign::census(&self.asking(Vec::new(), Vec::new())?, &self.files).map_err(reworded)?;
        let all = self.inventory()?.variables.iter().filter(|one| !one.is_input).map(|one| one.size).product();
        let [reachable, all] = [reachable.parse().unwrap_or(f64::INFINITY), all]
            .map(|count: f64| format!("{} (2^{})", general(count), general(count.log2())));
        self.print(&format!("system diameter: {diameter}\nreachable states: {reachable} out of {all}\n"))
    }

    /// Of the reachable states, as in NuSMV unless it is given `-df`.
    pub fn check_totality(&mut self) -> Outcome {
        let found = match foreign::deadlock(&self.asking(Vec::new(), Vec::new())?, &self.files).map_err(reworded)? {
            None => "The transition relation is total: No deadlock state exists\n".into(),
            Some(trace) => {
                let line = |column: &Column| {
                    Some(format!("{} = {}\n", column.name, constant(column.at(trace.steps())?, column.word)))
                };
                let state: String =
                    trace.columns.iter().filter(|one| one.kind == ColumnKind::Variable).filter_map(line).collect();
                format!(
                    "The transition relation is not total. A state without\nsuccessors is:\n{state}\
                     The transition relation is not deadlock-free.\nA deadlock state is:\n{state}"
                )
            }
        };
        self.print(&format!("\n{0}\n{found}{0}\n", "#".repeat(58)))
    }

    pub fn show_variables(&mut self) -> Outcome {
        let (variables, mut text) = (&self.inventory()?.variables, String::new());
        let class = |one: &Declared| if one.is_input { 0 } else { 1 + usize::from(one.is_frozen) };
        let classes = [0, 1, 2].map(|wanted| variables.iter().filter(|one| class(one) == wanted).collect::<Vec<_>>());
        for (title, members) in ["Input", "State", "Frozen"].iter().zip(&classes) {
            let mut types = BTreeMap::<&str, usize>::new();
            members.iter().for_each(|one| *types.entry(&one.domain).or_default() += 1);
            text += &format!("Number of {title} Variables: {}\n", members.len());
            text.extend(types.iter().map(|(domain, count)| format!("{count:5}: {domain}\n")));
        }
        text.extend(classes.iter().flatten().map(|one| format!("  {} : {}\n", one.name, one.domain)));
        let [input, state, frozen] = classes.map(|members| members.iter().map(|one| one.bits).sum::<usize>());
        text +=
            &format!("Number of bits: {} ({frozen} frozen, {input} input, {state} state)\n", input + state + frozen);
        self.print(&text)
    }
}
