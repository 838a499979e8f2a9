//! How each process draws the time of its next output.

use fusee_timed::Urgency;
use rand::RngExt;
use rand_distr::Exp1;

use crate::conditions::{Moment, slack, tidied};
use crate::run::{Run, Trouble, trouble};

/// A time, with the distribution that it has been drawn from: uniform between two times, or exponential from the first.
#[derive(Clone, Copy)]
pub struct Plan {
    earliest: f64,
    latest: f64,
    rate: f64,
    drawn: f64,
    /// Whether it is due for an output, and not just because time cannot pass.
    pub fires: bool,
}

impl Plan {
    pub const NONE: Self =
        Self { earliest: f64::INFINITY, latest: f64::INFINITY, rate: 0.0, drawn: f64::INFINITY, fires: false };
}

impl Run<'_> {
    /// Brings the rates, the curves and the plans up to date.
    pub fn settle(&mut self) -> Result<(), Trouble> {
        if self.model.has_rates {
            self.restate_rates()?;
        }
        let has_curves = !self.lively.members.is_empty() || self.flow.is_active();
        if has_curves {
            self.survey()?;
            for position in 0..self.lively.members.len() {
                let process = self.lively.members[position];
                if self.place(process).is_restless {
                    self.stale.insert(process);
                }
            }
        }
        while let Some(clock) = self.runner.world().touched.pop() {
            if !self.runner.world().value(clock).is_finite() {
                let name = self.model.network.program.name_of(clock).unwrap_or_default();
                return trouble(format!("the clock {name} becomes {}", self.runner.world().value(clock)), None);
            }
            self.wake(self.model.readers.of(clock));
        }
        while let Some(racer) = self.stale.pop() {
            match racer.checked_sub(self.model.processes()) {
                None if let Some(intensity) = self.place(racer).intensity => {
                    let rate = intensity.value(&mut self.runner)?;
                    self.race_at(racer, rate)?;
                }
                None => self.plan(racer)?,
                Some(pool) => self.plan_pool(racer, pool)?,
            }
        }
        Ok(())
    }

    /// A clock that no process gives a rate has the rate 1.
    #[inline(never)]
    fn restate_rates(&mut self) -> Result<(), Trouble> {
        let processes = self.model.processes();
        let stale: Vec<usize> = self.stale.members.iter().copied().filter(|&racer| racer < processes).collect();
        let mut released: Vec<_> = stale.iter().flat_map(|&process| std::mem::take(&mut self.rated[process])).collect();
        for process in stale {
            let Some(rates) = self.place(process).rates else { continue };
            self.runner.run(rates)?;
            while let Some((clock, rate)) = self.runner.world().stated.pop() {
                let rival = (0..processes).find(|&other| other != process && self.rated[other].contains(&clock));
                if let Some(rival) = rival.filter(|_| self.runner.world().line(clock).rate != rate) {
                    let name = self.model.network.program.name_of(clock).unwrap_or_default();
                    let (one, other) = (self.whereabouts(process), self.whereabouts(rival));
                    return trouble(
                        format!("{one} and {other} give {name} different rates"),
                        Some(self.place(process).location.span),
                    );
                }
                self.runner.world().set_rate(clock, rate);
                self.rated[process].push(clock);
                released.retain(|&other| other != clock);
            }
        }
        released.retain(|clock| !self.rated.iter().any(|held| held.contains(clock)));
        released.into_iter().for_each(|clock| self.runner.world().set_rate(clock, 1.0));
        Ok(())
    }

    #[inline(never)]
    fn plan(&mut self, process: usize) -> Result<(), Trouble> {
        let (place, now) = (self.place(process), Moment::at(self.now));
        if place.pool.is_some() {
            return Ok(());
        }

        let mut latest =
            place.invariant.as_ref().map_or(Ok(Moment::NEVER), |invariant| self.first(invariant, false, now))?;
        // The integrator stops on a boundary, where a strict bound is already broken.
        if latest == now && !self.trends[place.invariant_curves.clone()].iter().any(|[sign, _]| *sign == 1) {
            return trouble(
                format!("the invariant of {} does not hold", self.whereabouts(process)),
                Some(place.location.span),
            );
        }
        if place.location.urgency != Urgency::Ordinary || latest == now {
            latest = Moment { is_after: true, ..now };
        }
        let [mut earliest, mut urgent] = [Moment::NEVER; 2];
        for exit in &place.outputs {
            let first = if exit.is_urgent { &mut urgent } else { &mut earliest };
            if *first != now {
                *first = first.earliest(self.opens(exit)?);
            }
        }
        if earliest.time.is_finite() && (earliest.time - latest.time).abs() <= slack(earliest.time) {
            earliest.time = latest.time;
        }
        let (urgent, drawn) = (urgent.time, &mut self.plans[process]);
        if earliest >= latest {
            *drawn = Plan::NONE;
        } else if latest.time.is_finite() {
            if drawn.earliest.max(now.time) != earliest.time || (drawn.latest - latest.time).abs() > slack(latest.time)
            {
                let time = earliest.time + (latest.time - earliest.time) * self.runner.world().random.random::<f64>();
                *drawn = Plan { earliest: earliest.time, latest: latest.time, drawn: time, ..Plan::NONE };
            }
        } else if let Some(rate) = place.exit_rate.filter(|_| place.invariant_curves.is_empty()) {
            let rate = rate.value(&mut self.runner)?;
            self.plans[process] = self.exponential(process, earliest.time, rate)?;
        } else if urgent <= earliest.time {
            *drawn = Plan::NONE;
        } else {
            let message = match (self.whereabouts(process), place.invariant_curves.is_empty()) {
                (name, true) => format!("{name} can be left after any delay, but has no rate"),
                (name, false) => format!("the delay in {name} cannot be drawn, since its bound is not linear in time"),
            };
            return trouble(message, Some(place.location.span));
        }
        let output = self.plans[process].drawn.min(urgent);
        self.plans[process].fires = output.is_finite() && output <= latest.time + slack(output);
        self.agenda.set(process, tidied(output.min(latest.time)));
        Ok(())
    }

    fn plan_pool(&mut self, racer: usize, pool: usize) -> Result<(), Trouble> {
        let members = self.pools[pool].members.len();
        let rate = if members == 0 { 0.0 } else { members as f64 * self.runner.run_real(self.model.pools[pool])? };
        self.race_at(racer, rate)
    }

    #[inline(always)]
    fn race_at(&mut self, racer: usize, rate: f64) -> Result<(), Trouble> {
        let plan = self.exponential(racer, self.now, rate)?;
        self.plans[racer] = Plan { fires: true, ..plan };
        self.agenda.set(racer, plan.drawn);
        Ok(())
    }

    /// A rate of 0 or less means never.
    #[cold]
    fn odd_rate(&mut self, racer: usize, rate: f64) -> Result<f64, Trouble> {
        let process = self.pools.get(racer.wrapping_sub(self.model.processes())).map_or(racer, |pool| pool.members[0]);
        if rate.is_nan() {
            return trouble(
                format!("the rate of {} is NaN", self.whereabouts(process)),
                Some(self.place(process).location.span),
            );
        }
        self.negative_rate.get_or_insert([process, self.locations[process] as usize]);
        Ok(f64::INFINITY)
    }

    /// What is left of a delay is stretched to a new rate, which saves a draw.
    #[inline(always)]
    fn exponential(&mut self, racer: usize, earliest: f64, rate: f64) -> Result<Plan, Trouble> {
        let old = self.plans[racer];
        let drawn = if rate.is_nan() || rate < 0.0 {
            self.odd_rate(racer, rate)?
        } else if rate == 0.0 {
            f64::INFINITY
        } else if old.rate > 0.0
            && old.rate < f64::INFINITY
            && (old.earliest == earliest || old.earliest < earliest && earliest == self.now)
        {
            if old.rate == rate { old.drawn } else { earliest + (old.drawn - earliest) * old.rate / rate }
        } else {
            earliest + self.runner.world().random.sample::<f64, _>(Exp1) / rate
        };
        Ok(Plan { earliest, rate, drawn, ..Plan::NONE })
    }
}
