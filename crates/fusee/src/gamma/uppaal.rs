//! Exports statecharts to UPPAAL.

use std::path::Path;

use fusee_automata::{Export, Subject};
use fusee_core::{Diagnostic, OutputFile};

use super::opening::Opened;
use super::{Session, refusal, text_of};
use crate::call::extension;

impl Session<'_> {
    pub fn export_uppaal(&self, out: Option<&Path>) -> Result<(), Diagnostic> {
        let path = out.map_or_else(|| self.subject.model.with_extension("xml"), Path::to_path_buf);
        if extension(&path) != "xml" {
            return Err(Diagnostic::error("usage", format!("{} should end in .xml", path.display())));
        }
        let Opened { library, top, timing, properties, .. } = self.opened;
        let (top, arguments) = &top.clone()?;
        let sound = properties.iter().filter_map(|one| Some((one.text.as_str(), one.formula.as_ref().ok()?)));
        let (properties, quote) = (&sound.collect::<Vec<_>>(), &|span| text_of(self.call, span));
        let subject = Subject { library, top: *top, arguments, timing, properties, quote };
        let Export { model, queries, left_out } = fusee_automata::export(&subject).map_err(refusal)?;
        for (text, reason) in left_out {
            self.call.report(Diagnostic::warning("unsupported", format!("`{text}` is left out: {reason}")));
        }
        let queries = OutputFile { path: path.with_extension("q"), contents: queries };
        self.call.deliver(Path::new(""), vec![OutputFile { path, contents: model }, queries]);
        Ok(())
    }
}
