//! Checks that consist of many others, and end in a table.

mod models;
mod sweep;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use fusee_core::{Answer, Cell, Event, Quantity, digits, on_threads};

pub use self::models::check_each;
pub use self::sweep::Sweep;
use crate::Request;
use crate::call::Call;
use crate::cluster::Role;

/// Gives the events of each request, one request after the other, even if a cluster has them all at once.
fn run(call: &Call, requests: &[Request], emit: &(dyn Fn(usize, Event) + Sync)) {
    let Role::Leader(cluster) = call.role else {
        for (row, request) in requests.iter().enumerate() {
            crate::run(request, call.files, call.cancel, &|event| emit(row, event));
        }
        return;
    };
    let (next, finished) = (AtomicUsize::new(0), Mutex::new((0, BTreeMap::new())));
    // While one is being read here, a worker has another.
    on_threads(0..(2 * cluster.slots()).min(requests.len()), |_| {
        while let row = next.fetch_add(1, Ordering::Relaxed)
            && let Some(request) = requests.get(row)
        {
            let events = Mutex::new(Vec::new());
            let keep = |event| match event {
                Event::Progress(_) => {}
                other => events.lock().expect("pushing does not panic").push(other),
            };
            crate::run_on(cluster.workers, request, cluster.recorder.files, call.cancel, &keep);
            let (due, waiting) = &mut *finished.lock().expect("no thread has panicked");
            waiting.insert(row, events.into_inner().expect("pushing does not panic"));
            while let Some(events) = waiting.remove(due) {
                events.into_iter().for_each(|event| emit(*due, event));
                *due += 1;
            }
        }
    });
}

fn cell(answer: &Answer) -> Cell {
    let mut text = answer.value.as_ref().map_or(answer.verdict.word().into(), Quantity::to_string);
    text.extend(answer.interval.map(|[low, high]| format!(" in [{}, {}]", digits(low), digits(high))));
    text += answer.surprise().unwrap_or_default();
    Cell { verdict: answer.standing(), text }
}
