//! How the goals of a test suite have fared.

use fusee_core::{GoalReport, GoalStatus, SuiteReport};

use crate::words::{DIM, counted, duration, printable};

/// The goals that are not covered, and then the totals.
pub(crate) fn lines(suite: &SuiteReport) -> Vec<String> {
    let missed = |GoalReport { goal, places, status, .. }: &GoalReport| {
        let status = match status {
            GoalStatus::Covered { .. } => return None,
            GoalStatus::Unreachable => "unreachable".into(),
            GoalStatus::Unknown { reason } => format!("unknown ({reason})"),
        };
        let places: Vec<&str> = places.iter().filter_map(|place| place.rsplit(['/', '\\']).next()).collect();
        Some(format!("{}  {DIM}{}{DIM:#}", printable(&format!("{status}  {goal}")), printable(&places.join(", "))))
    };
    let total = |criterion: &String| {
        let goals: Vec<_> = suite.goals.iter().filter(|goal| goal.criterion == *criterion).collect();
        let count = |is_so: fn(&GoalStatus) -> bool| goals.iter().filter(|goal| is_so(&goal.status)).count();
        let unknown = Some(count(|status| matches!(status, GoalStatus::Unknown { .. }))).filter(|&count| count > 0);
        format!(
            "{criterion}: {}, {} covered, {} unreachable{}",
            counted(goals.len() as u64, "goal"),
            count(|status| matches!(status, GoalStatus::Covered { .. })),
            count(|status| *status == GoalStatus::Unreachable),
            unknown.map(|count| format!(", {count} unknown")).unwrap_or_default()
        )
    };
    let (tests, cycles) = (counted(suite.tests as u64, "test"), counted(suite.cycles as u64, "cycle"));
    let size = printable(&format!("{tests} of {cycles} in all, {}, in {}", suite.assumes, duration(suite.seconds)));
    suite.goals.iter().filter_map(missed).chain(suite.criteria.iter().map(total)).chain([size]).collect()
}
