//! Steps through the models of a corpus as a person would.

use std::path::Path;
use std::sync::Mutex;

use fusee::stepping::{Command, Focus, Order, Reply, Step, User, simulate};
use fusee::{Cancel, Disk, Event, Files, Request, Task};

const ENDINGS: [&str; 5] = ["xml", "xta", "gcd", "sct", "smv"];
const MOST_BYTES: u64 = 20_000;

#[derive(Default)]
struct Visitor(Mutex<Vec<Reply>>);

impl User for Visitor {
    /// Walks at random, follows the trace of that, and then takes the last option a few times.
    fn command(&self) -> Option<Command> {
        let replies = self.0.lock().unwrap();
        let outlook = replies.last()?.outlook.as_ref();
        let order = match replies.len() {
            1 => Order::Random(12),
            2 => Order::Follow { trace: replies[1].change.as_ref()?.rows.clone(), is_loose: false },
            3..8 => Order::Take(Step { option: outlook?.options.len().checked_sub(1)?, ..Step::default() }),
            _ => return None,
        };
        let focus = Focus { is_symbolic: true, explained: replies[0].cast.as_ref()?.members.last().cloned() };
        Some(Command { row: outlook.map_or(0, |outlook| outlook.row), order, focus })
    }

    fn reply(&self, reply: Reply) {
        self.0.lock().unwrap().push(reply);
    }
}

#[test]
#[ignore = "needs FUSEE_CORPUS"]
fn what_is_offered_can_be_taken_and_followed() {
    let corpus = std::env::var("FUSEE_CORPUS").expect("FUSEE_CORPUS names a folder");
    let mut models = Disk.list(Path::new(&corpus), usize::MAX).unwrap();
    models.retain(|path| ENDINGS.iter().any(|&ending| path.extension().is_some_and(|own| own == ending)));
    models.retain(|path| path.metadata().unwrap().len() <= MOST_BYTES);
    let (complaints, mut stepped) = (Mutex::new(Vec::new()), 0);
    for path in models {
        let complain = |text: &str| complaints.lock().unwrap().push(format!("{}: {text}", path.display()));
        let emit = |event| match event {
            Event::Diagnostic(located) if located.code == "internal" => complain(&located.message),
            _ => {}
        };
        let (request, visitor) = (Request::new(&path, Task::Simulate { script: Vec::new() }), Visitor::default());
        simulate(&request, &Disk, &Cancel::default(), &emit, &visitor);
        let replies = visitor.0.into_inner().unwrap();
        stepped += usize::from(!replies.is_empty());
        // Whether a cycle meets the invariants of statecharts is known only once it is tried.
        let refusals = replies.iter().filter_map(|reply| reply.refusal.as_deref());
        refusals
            .filter(|text| !text.starts_with("this cycle breaks") && !text.starts_with("no cycle"))
            .for_each(complain);
    }
    println!("{stepped} models were stepped through");
    assert_eq!(complaints.into_inner().unwrap().join("\n"), "");
}
