//! Joins the command line and a specification into checks, each with the model that it is about.

use fusee_core::{Diagnostic, Diagnostics, Span};
use fusee_uppaal::{Fragment, Model, QueryText, arguments};

use super::further::Reading;
use super::jobs::Job;
use super::orders::{self, CONDITION, IGNORED, Order, TIME, usage};
use super::spec::Written;
use crate::call::Call;
use crate::trace_file::Subject;

/// The model with one choice of constants, and its checks.
pub struct Batch {
    pub subject: Subject,
    pub model: Model,
    pub reading: Reading,
    pub jobs: Vec<Job>,
}

impl Batch {
    fn of(call: &mut Call, subject: &Subject, mut model: Model) -> Result<Self, Diagnostic> {
        let subject = Subject { model: subject.model.clone(), settings: subject.settings.clone(), saved: None };
        Ok(Self { reading: Reading::of(call, &mut model, &subject.model)?, subject, model, jobs: Vec::new() })
    }

    /// With the constants of a specification, as far as `--set` leaves them open. Nothing if that is no change.
    fn varied(&self, call: &mut Call, written: &Written) -> Result<Option<Self>, Diagnostic> {
        let given = &self.subject.settings;
        let open = written.spec.constants.iter().filter(|&(name, _)| given.iter().all(|(set, _)| set != name));
        let mut settings: Vec<_> = open.map(|(name, value)| (name.clone(), written.placed(name, value))).collect();
        if settings.is_empty() {
            return Ok(None);
        }
        settings.extend(arguments(&mut call.sources, "--set", given));
        let (path, mut found) = (self.subject.model.clone(), Diagnostics::default());
        let model = fusee_uppaal::open_with(call.files, &mut call.sources, &path, &settings, &mut found);
        // The warnings have been shown for the model as it is.
        found.into_sorted().into_iter().filter(Diagnostic::is_error).for_each(|error| call.report(error));
        let model = model.ok_or_else(|| usage("the constants of the specification do not fit the model".into()))?;
        let settings = settings.into_iter().map(|(name, value)| (name, value.text().into())).collect();
        Self::of(call, &Subject { model: path, settings, saved: None }, model).map(Some)
    }

    fn add(&mut self, call: &Call, order: &Order) -> Result<(), Diagnostic> {
        self.jobs.push(Job::of(call, &mut self.model, order)?);
        Ok(())
    }

    fn mention(&mut self, orders: &[Order]) {
        let conditions = orders.iter().flat_map(|order| [CONDITION, IGNORED].map(|key| order.param(key)));
        self.reading.conditions.extend(conditions.flatten().map(QueryText::always));
    }
}

pub fn plan(
    call: &mut Call,
    subject: &Subject,
    model: Model,
    names: &[String],
    params: &[(String, String)],
) -> Result<Vec<Batch>, Diagnostic> {
    let (batch, params) = (Batch::of(call, subject, model)?, arguments(&mut call.sources, "--param", params));
    let Some(path) = &call.request.spec else { return beside_stored(call, batch, names, &params) };
    let file = call.sources.load(call.files, path)?;
    let text = call.sources.text(file);
    let written = Written::read(Fragment::new(&**text, Span::new(file, 0..text.len())))?;
    let mut batch = batch.varied(call, &written)?.unwrap_or(batch);
    let has_own = !names.is_empty() || written.spec.checks.is_empty();
    let mut orders = if has_own { orders::named(names, &batch.reading)? } else { Vec::new() };
    orders.extend(orders::specified(call, &written));
    if orders.is_empty() {
        return Err(usage("the specification has no check that is known".into()));
    }
    orders::limit_time(&mut orders, &written);
    orders::give_params(&mut Vec::from_iter(&mut orders), &params)?;
    batch.mention(&orders);
    orders.iter().try_for_each(|order| batch.add(call, order))?;
    Ok(vec![batch])
}

/// What the model stores joins the default checks. Its constants, its limit and its errors leave those alone.
fn beside_stored(
    call: &mut Call,
    mut batch: Batch,
    names: &[String],
    params: &[(String, Fragment)],
) -> Result<Vec<Batch>, Diagnostic> {
    let stored = batch.model.specification().filter(|_| names.is_empty()).cloned();
    let stored = stored.and_then(|text| Written::read(text).map_err(|error| call.report(error)).ok());
    let (mut own, mut further) = (orders::named(names, &batch.reading)?, Vec::new());
    if let Some(written) = &stored {
        further = orders::specified(call, written);
        orders::limit_time(&mut further, written);
    }
    orders::give_params(&mut Vec::from_iter(own.iter_mut().chain(&mut further)), params)?;
    batch.mention(&own);
    batch.mention(&further);
    own.iter().try_for_each(|order| batch.add(call, order))?;
    let varied = stored.filter(|_| !further.is_empty()).map_or(Ok(None), |written| batch.varied(call, &written));
    let mut batches = vec![batch];
    match varied {
        Ok(Some(varied)) => batches.push(varied),
        Ok(None) => further.retain(|order| !own.iter().any(|earlier| is_repeated(earlier, order))),
        Err(error) => {
            call.report(error);
            further.clear();
        }
    }
    let last = batches.len() - 1;
    further.iter().for_each(|order| batches[last].add(call, order).unwrap_or_else(|error| call.report(error)));
    Ok(batches)
}

/// For a default check, whose only parameter is the time.
fn is_repeated(default: &Order, other: &Order) -> bool {
    default.entry.name == other.entry.name
        && default.param(TIME).map(Fragment::text) == other.param(TIME).map(Fragment::text)
}
