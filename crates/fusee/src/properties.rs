//! Choosing properties and seeing that each gets an answer, in any language.

use std::path::PathBuf;

use fusee_core::{Answer, Diagnostic, FileId, Sources, Verdict};

use crate::call::{Call, contain_panic, extension};
use crate::cluster::Role;

/// A question, and its answer with all but the outcome filled in. That is an error unless an engine gives a verdict.
pub struct Posed<Q> {
    pub question: Q,
    pub answer: Answer,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    File,
    Argument,
}

/// The properties in the files, and then those given as text.
pub fn given<P>(
    call: &mut Call,
    files: &[PathBuf],
    texts: &[String],
    mut parse: impl FnMut(&mut Sources, FileId, Origin) -> Vec<P>,
) -> Result<Vec<P>, Diagnostic> {
    let mut properties = Vec::new();
    for path in files {
        if ["xml", "xta", "aig", "aag", "conf", "sct"].contains(&extension(path).as_str()) {
            let message = format!("{} is a model, and no file of properties", path.display());
            return Err(Diagnostic::error("usage", message).hint("check several models with --each"));
        }
        let file = call.sources.load(call.files, path)?;
        properties.extend(parse(&mut call.sources, file, Origin::File));
    }
    for text in texts {
        let file = call.sources.add(format!("<query {}>", properties.len() + 1), text);
        properties.extend(parse(&mut call.sources, file, Origin::Argument));
    }
    Ok(properties)
}

/// Numbers the properties, and keeps those in `only`, or all if that is empty. A blank one is `None`.
pub fn select<P>(
    call: &Call,
    properties: Vec<Option<P>>,
    only: &[usize],
    how_to_give_one: &str,
) -> Result<Vec<(usize, P)>, Diagnostic> {
    for &number in only {
        match properties.get(number.wrapping_sub(1)) {
            Some(None) => {
                call.report(Diagnostic::warning("no-property", format!("property {number} is blank or a heading")));
            }
            Some(Some(_)) => {}
            None => {
                let message = format!("there is no property {number}, since there are {}", properties.len());
                call.report(Diagnostic::error("no-property", message).hint("`fusee info` lists a model's properties"));
            }
        }
    }
    let wanted = (1..).zip(properties).filter(|(number, _)| only.is_empty() || only.contains(number));
    let selected: Vec<_> = wanted.filter_map(|(number, property)| Some((number, property?))).collect();
    if selected.is_empty() && !only.is_empty() {
        return Err(Diagnostic::error("no-property", "--only leaves nothing to check"));
    } else if selected.is_empty() {
        return Err(Diagnostic::error("no-property", "there is no property to check").hint(how_to_give_one));
    }
    Ok(selected)
}

/// Puts the questions to an engine, and gives each outcome to `conclude`. Those that are left without one get an
/// answer that says why.
pub fn decide<Q, O>(
    call: &Call,
    posed: &[&Posed<Q>],
    engine: &impl Fn(&[&Q], &mut dyn FnMut(usize, O)),
    conclude: &impl Fn(&Posed<Q>, O),
) {
    if let Role::Leader(cluster) = call.role {
        return cluster.decide(call, &posed.iter().map(|posed| &posed.answer).collect::<Vec<_>>());
    }
    let questions: Vec<&Q> = posed.iter().map(|posed| &posed.question).collect();
    let mut open: Vec<Option<&Posed<Q>>> = posed.iter().copied().map(Some).collect();
    let searched = contain_panic(|| {
        engine(&questions, &mut |position, outcome| {
            if let Some(posed) = open[position] {
                conclude(posed, outcome);
                open[position] = None;
            }
        });
    });
    for left in open.into_iter().flatten() {
        let answer = left.answer.clone();
        match (&searched, call.scheduler.start().proceed()) {
            // The question that broke a shared search must not take the others with it.
            (Err(_), _) if posed.len() > 1 => decide(call, &[left], engine, conclude),
            (Err(reason), _) => call.answer(answer.because(reason)),
            (Ok(()), Ok(())) => call.answer(answer.because("internal error: the engine gave no answer")),
            (Ok(()), Err(stop)) => {
                call.answer(Answer { verdict: Verdict::Unknown, ..answer.because(stop.to_string()) })
            }
        }
    }
}
