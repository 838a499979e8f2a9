//! Owns machine code and calls it.
//!
//! This module is `unsafe` because running generated code cannot be anything else. That code touches only the
//! [`Context`] it is given and the addresses of the program's memory: `translate` checks every constant address while
//! compiling and every computed one at run time.
#![allow(unsafe_code)]

mod reals;
mod translate;

use std::marker::PhantomData;
use std::sync::Mutex;

use self::translate::Compiler;
use crate::math::UNTRACKED;
use crate::runner::Log;
use crate::{Address, Environment, Expr, Interval, LOOP_LIMIT, Math, Memory, Operator, Program, Stop, Test};

/// What compiled code gets beside the memory.
#[repr(C)]
struct Context<'a> {
    /// At offset 0, where compiled code expects it.
    fuel: u32,
    /// What a function or a routine has returned, if that is a real.
    result: f64,
    log: &'a mut Log,
}

const RESULT_OFFSET: i32 = std::mem::offset_of!(Context, result) as i32;

/// Compiled code returns its value in the lower half of a word, or one of these in the upper half.
const BLOCKED: u64 = 1 << 32;
const FAULT: u64 = 2 << 32;
const ENDLESS: u64 = 3 << 32;
/// Stands for the missing side of a clock test.
const NO_CLOCK: Address = Address::MIN;

type Code = unsafe extern "C" fn(memory: *mut i32, context: &mut Context) -> u64;

/// A compiled routine, which cannot outlive its code.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    code: Code,
    owner: PhantomData<&'a Native>,
}

impl Entry<'_> {
    /// `memory` is a copy of that of the program that was compiled. Also returns the fuel that is left.
    #[inline]
    pub(crate) fn call(self, memory: &mut Memory, log: &mut Log) -> (Result<(i32, f64), Stop>, u32) {
        let mut context = Context { fuel: LOOP_LIMIT, result: 0.0, log };
        // SAFETY: the lifetime keeps the code mapped. The only caller, `Runner`, cloned its memory from the program
        // and lets nobody resize it, so every address that the code may touch is valid.
        let word = unsafe { (self.code)(memory.origin_pointer(), &mut context) };
        let result = match word {
            ..BLOCKED => Ok((word as i32, context.result)),
            BLOCKED => Err(Stop::Blocked),
            ENDLESS => Err(Stop::Endless),
            _ => Err(Stop::Fault),
        };
        (result, context.fuel)
    }
}

#[derive(Default)]
pub(crate) struct Native(Mutex<State>);

#[derive(Default)]
struct State {
    compiler: Option<Compiler>,
    compiled: foldhash::HashMap<usize, Option<Code>>,
}

impl Native {
    /// Whether another thread is compiling, so that this one had better go on interpreting.
    pub(crate) fn is_busy(&self) -> bool {
        self.0.try_lock().is_err()
    }

    /// Gives nothing where only the interpreter can serve: on other processors.
    pub(crate) fn compile(&self, program: &Program, key: usize, body: &Expr) -> Option<Entry<'_>> {
        let State { compiler, compiled } = &mut *self.0.lock().ok()?;
        let code = compiled.entry(key).or_insert_with(|| {
            if compiler.is_none() {
                *compiler = Compiler::for_this_machine();
            }
            let pointer = compiler.as_mut()?.routine(program, body)?;
            // SAFETY: the routine was compiled with this signature in the platform's C calling convention.
            Some(unsafe { std::mem::transmute::<*const u8, Code>(pointer) })
        });
        code.map(|code| Entry { code, owner: PhantomData })
    }
}

impl Drop for State {
    fn drop(&mut self) {
        if let Some(compiler) = self.compiler.take() {
            // SAFETY: every `Entry` borrows the `Native` that is being dropped, so none is left.
            unsafe { compiler.into_module().free_memory() };
        }
    }
}

/// What compiled code calls back. All take the context and four integers, and return a word as routines do.
type Helper = extern "C" fn(&mut Context, i32, i32, i32, i32) -> u64;

extern "C" fn test_clocks(context: &mut Context, left: Address, right: Address, bound: i32, strict: i32) -> u64 {
    let side = |clock| (clock != NO_CLOCK).then_some(clock);
    context.log.test_clocks(Test { left: side(left), right: side(right), bound, strict: strict != 0 }).into()
}

extern "C" fn set_clock(context: &mut Context, clock: Address, value: i32, _: i32, _: i32) -> u64 {
    match &mut context.log.world {
        Some(world) => world.set(clock, value.into()),
        None if value < 0 => return FAULT,
        None => context.log.set_clock(clock, value),
    }
    (value as u32).into()
}

extern "C" fn set_rate(context: &mut Context, clock: Address, rate: i32, _: i32, _: i32) -> u64 {
    match (&mut context.log.world, rate) {
        (Some(world), _) => world.stated.push((clock, rate.into())),
        (None, 0) => context.log.stop_clock(clock),
        (None, 1) => {}
        (None, _) => return FAULT,
    }
    1
}

extern "C" fn choose(context: &mut Context, low: i32, high: i32, _: i32, _: i32) -> u64 {
    (context.log.choose(Interval::new(low, high)) as u32).into()
}

/// These take an integer and three reals, and cannot fail.
type RealHelper = extern "C" fn(&mut Context, i32, f64, f64, f64) -> f64;

extern "C" fn calculate(context: &mut Context, operation: i32, first: f64, second: f64, third: f64) -> f64 {
    Math::numbered(operation).of_reals([first, second, third], context.log.world())
}

extern "C" fn clock_value(context: &mut Context, clock: Address, _: f64, _: f64, _: f64) -> f64 {
    context.log.world().map_or(UNTRACKED, |world| world.reading(clock))
}

extern "C" fn set_real_clock(context: &mut Context, clock: Address, value: f64, _: f64, _: f64) -> f64 {
    context.log.world().into_iter().for_each(|world| world.set(clock, value));
    value
}

extern "C" fn set_real_rate(context: &mut Context, clock: Address, rate: f64, _: f64, _: f64) -> f64 {
    context.log.world().into_iter().for_each(|world| world.stated.push((clock, rate)));
    rate
}

extern "C" fn power(_: &mut Context, base: i32, exponent: i32, _: i32, _: i32) -> u64 {
    Operator::Power.apply(base, exponent).map_or(FAULT, |value| (value as u32).into())
}
