//! The export to UPPAAL, on the zone engine.

use fusee::{Bundle, Cancel, Event, ExportFormat, Request, Task, Verdict};

use crate::{MODEL, Trial, answers};

impl Trial<'_> {
    /// The comment of each query is the property that it stands for.
    pub fn export(&self, properties: &[String], expected: &[Verdict]) {
        let files = self.files.clone().with("Model.gpd", properties.join("\n"));
        let task = Task::Export { format: ExportFormat::Uppaal, out: None };
        let request = Request { period: self.period.clone(), ..Request::new(MODEL, task) };
        let written = |event| if let Event::Files(files) = event { Some(files) } else { None };
        let written = fusee::collect(&request, &files, &Cancel::default()).into_iter().find_map(written).unwrap();
        let comments = written[1].contents.split("/*\n").skip(1).map(|rest| rest.lines().next().unwrap());
        let verdict_of = |comment| Some(expected[properties.iter().position(|property| property == comment)?]);
        let (only, wanted): (Vec<usize>, Vec<_>) =
            (1..).zip(comments).filter_map(|(number, comment)| Some((number, (comment, verdict_of(comment)?)))).unzip();
        let check = Request::new("Model.xml", Task::Check { property_files: Vec::new(), properties: Vec::new(), only });
        let events =
            fusee::collect(&check, &Bundle::default().with("Model.xml", &*written[0].contents), &Cancel::default());
        let found = wanted.iter().zip(answers(&events)).map(|(&(comment, wanted), answer)| {
            // These searches stop where the state is entered, and so meet no fault beyond it.
            let has_stopped = [("must eventually", Verdict::Holds), ("might always", Verdict::Fails)]
                .iter()
                .any(|&(pattern, verdict)| comment.starts_with(pattern) && answer.verdict == verdict);
            (comment, if has_stopped && wanted == Verdict::Error { wanted } else { answer.verdict })
        });
        self.expect("the export", found.collect(), wanted);
    }
}
