//! Translates expressions to Cranelift's intermediate form.

use std::ops::Range;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{AbiParam, Block, BlockArg, InstBuilder, MemFlagsData, Signature, Type, Value};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module};
use foldhash::HashMap;

use super::{BLOCKED, ENDLESS, FAULT, Helper, NO_CLOCK};
use crate::{Address, Expr, Fold, FoldKind, Function, FunctionId, Interval, Loop, Operator, Program, Shape, Store};

/// Larger blocks are copied, cleared and compared by the C library.
const MOST_UNROLLED_CELLS: usize = 16;

pub(super) struct Compiler {
    module: JITModule,
    builder: FunctionBuilderContext,
    /// Each with whether it returns a real.
    functions: HashMap<FunctionId, (FuncId, bool)>,
}

impl Compiler {
    pub(super) fn for_this_machine() -> Option<Self> {
        if !cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) {
            return None;
        }
        let mut flags = settings::builder();
        let verify = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in [("opt_level", "speed"), ("enable_verifier", verify), ("unwind_info", "false")] {
            flags.set(name, value).ok()?;
        }
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let module = JITModule::new(JITBuilder::with_isa(isa, cranelift_module::default_libcall_names()));
        Some(Self { module, builder: FunctionBuilderContext::new(), functions: HashMap::default() })
    }

    pub(super) fn into_module(self) -> JITModule {
        self.module
    }

    pub(super) fn routine(&mut self, program: &Program, body: &Expr) -> Option<*const u8> {
        let mut callees = Vec::new();
        program.walk([body], &mut |expr| callees.extend(if let Expr::Call(id, _) = expr { Some(*id) } else { None }));
        // A function can only call those defined before it.
        callees.sort_by_key(|id| id.index());
        for id in callees {
            if !self.functions.contains_key(&id) {
                let function = program.function(id);
                let compiled = self.define(program, &function.body, Some(function))?;
                self.functions.insert(id, compiled);
            }
        }
        let (routine, _) = self.define(program, body, None)?;
        self.module.finalize_definitions().ok()?;
        Some(self.module.get_finalized_function(routine))
    }

    fn define(&mut self, program: &Program, body: &Expr, function: Option<&Function>) -> Option<(FuncId, bool)> {
        let parameters = function.map_or(&[][..], |function| &function.parameters);
        let (mut context, target) = (self.module.make_context(), self.module.target_config());
        context.func.signature =
            signature(&self.module, 2, parameters.iter().map(|one| if one.real { F64 } else { I32 }));
        let id = self.module.declare_anonymous_function(&context.func.signature).ok()?;
        let mut builder = FunctionBuilder::new(&mut context.func, &mut self.builder);
        let (entry, exit) = (builder.create_block(), builder.create_block());
        builder.append_block_params_for_function_params(entry);
        let word = builder.append_block_param(exit, I64);
        builder.switch_to_block(entry);
        let arguments = builder.block_params(entry).to_vec();
        let cells = function.map(|function| private_cells(program, function)).unwrap_or_default();
        let registers = cells.into_iter().map(|cell| (cell, builder.declare_var(I32))).collect();
        let mut translator = Translator {
            builder,
            module: &mut self.module,
            functions: &self.functions,
            addresses: program.memory.addresses(),
            memory: arguments[0],
            context: arguments[1],
            registers,
            returns_real: false,
            exit,
        };
        for (parameter, &argument) in parameters.iter().zip(&arguments[2..]) {
            if parameter.real {
                translator.store_real(&Expr::Address(parameter.cell), |_| argument);
            } else {
                let place = translator.place(&Expr::Address(parameter.cell));
                translator.write(place, argument);
            }
        }
        let mut value = translator.value(body);
        if function.is_some() {
            value = translator.int(0);
        }
        translator.leave_with(value);
        let (mut builder, returns_real) = (translator.builder, translator.returns_real);
        builder.switch_to_block(exit);
        builder.ins().return_(&[word]);
        builder.seal_all_blocks();
        builder.finalize(target);
        let defined = self.module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok().map(|()| (id, returns_real))
    }
}

pub(super) fn signature(module: &JITModule, pointers: usize, numbers: impl IntoIterator<Item = Type>) -> Signature {
    let mut signature = module.make_signature();
    signature.params.extend(std::iter::repeat_n(AbiParam::new(I64), pointers));
    signature.params.extend(numbers.into_iter().map(AbiParam::new));
    signature.returns.push(AbiParam::new(I64));
    signature
}

/// The integers of a frame whose address is never passed on, which can therefore live in registers.
fn private_cells(program: &Program, function: &Function) -> Vec<Address> {
    let mut escapes: HashMap<Address, i32> = HashMap::default();
    function.body.walk(&mut |expr| match expr {
        Expr::Address(address) | Expr::Clear(address, _) => *escapes.entry(*address).or_default() += 1,
        Expr::Load(address) if let Expr::Address(address) = **address => *escapes.entry(address).or_default() -= 1,
        Expr::Store(store) if let Expr::Address(address) = store.address => *escapes.entry(address).or_default() -= 1,
        Expr::Fold(fold) => _ = escapes.entry(fold.cell).or_default(),
        Expr::Reference { cell, .. } => _ = escapes.entry(*cell).or_default(),
        _ => {}
    });
    let single =
        |cell| program.variable_at(cell).is_none_or(|variable| matches!(variable.shape, Shape::Int(_) | Shape::Bool));
    let declared = |cell| program.variable_at(cell).is_some() || function.parameters.iter().any(|p| p.cell == cell);
    let private = |&(cell, count): &(Address, i32)| {
        count == 0 && function.frame.contains(&cell) && declared(cell) && single(cell)
    };
    escapes.into_iter().filter(private).map(|(cell, _)| cell).collect()
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Register(Variable),
    /// A pointer and an offset in bytes.
    Memory(Value, i32),
}

pub(super) struct Translator<'a> {
    pub(super) builder: FunctionBuilder<'a>,
    pub(super) module: &'a mut JITModule,
    functions: &'a HashMap<FunctionId, (FuncId, bool)>,
    addresses: Range<Address>,
    memory: Value,
    pub(super) context: Value,
    returns_real: bool,
    registers: HashMap<Address, Variable>,
    /// Returns the word that it is given.
    exit: Block,
}

impl Translator<'_> {
    pub(super) fn int(&mut self, value: i32) -> Value {
        self.builder.ins().iconst(I32, i64::from(value as u32))
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Value {
        match expr {
            Expr::Int(value) | Expr::Address(value) => self.int(*value),
            Expr::Reference { cell, .. } => self.value(&Expr::load(*cell)),
            Expr::Element(element) => {
                let (array, index) = (self.value(&element.array), self.value(&element.index));
                let position = self.within(index, element.indices);
                let stride = self.int(element.stride);
                let offset = self.builder.ins().imul(position, stride);
                self.builder.ins().iadd(array, offset)
            }
            Expr::Field(record, offset) => {
                let (record, offset) = (self.value(record), self.int(*offset));
                self.builder.ins().iadd(record, offset)
            }
            Expr::Load(address) => {
                let place = self.place(address);
                self.read(place)
            }
            Expr::Store(store) => self.store(store),
            Expr::Copy(copy) => {
                let (to, from) = (self.value(&copy.to), self.value(&copy.from));
                let (target, source) = (self.pointer(to, copy.size), self.pointer(from, copy.size));
                for &(offset, range) in &copy.checks {
                    assert!((0..copy.size as i32).contains(&offset));
                    let value = self.read(Place::Memory(source, 4 * offset));
                    self.within(value, range);
                }
                self.copy(target, source, copy.size);
                to
            }
            Expr::Clear(address, size) => self.clear(*address, *size),
            Expr::Same(operands, size) => {
                let (left, right) = (self.value(&operands[0]), self.value(&operands[1]));
                let (left, right, bytes) = (self.pointer(left, *size), self.pointer(right, *size), self.bytes(*size));
                let order = self.builder.call_memcmp(self.module.target_config(), left, right, bytes);
                self.compare_with(IntCC::Equal, order, 0)
            }
            Expr::Not(operand) => {
                let operand = self.value(operand);
                self.compare_with(IntCC::Equal, operand, 0)
            }
            Expr::Binary(binary) => {
                let (left, right) = (self.value(&binary.left), self.value(&binary.right));
                self.operate(binary.operator, left, right)
            }
            Expr::All(parts) => self.junction(parts, true),
            Expr::Any(parts) => self.junction(parts, false),
            Expr::Checked(value, range, _) => {
                let value = self.value(value);
                self.within(value, *range);
                value
            }
            Expr::If(parts) => {
                let condition = self.value(&parts[0]);
                let [then, otherwise, join] = [(); 3].map(|()| self.builder.create_block());
                self.builder.ins().brif(condition, then, &[], otherwise, &[]);
                let (mut is_real, [integer, real]) = (true, [I32, F64].map(|ty| self.builder.declare_var(ty)));
                for (block, part) in [then, otherwise].into_iter().zip(&parts[1..]) {
                    self.builder.switch_to_block(block);
                    let value = self.value(part);
                    // The branches of a statement may differ in type, and then its value is not used.
                    is_real &= self.is_real(value);
                    self.builder.def_var(if self.is_real(value) { real } else { integer }, value);
                    self.builder.ins().jump(join, &[]);
                }
                self.builder.switch_to_block(join);
                self.builder.use_var(if is_real { real } else { integer })
            }
            Expr::Sequence(parts) => {
                let zero = self.int(0);
                parts.iter().fold(zero, |_, part| self.value(part))
            }
            Expr::Fold(fold) => self.fold(fold),
            Expr::Loop(repeat) => self.repeat(repeat),
            Expr::Call(id, arguments) => {
                self.burn_fuel();
                let mut values = vec![self.memory, self.context];
                values.extend(arguments.iter().map(|argument| self.value(argument)));
                let (function, returns_real) = self.functions[id];
                let callee = self.module.declare_func_in_func(function, self.builder.func);
                let call = self.builder.ins().call(callee, &values);
                let integer = self.unwrap(self.builder.inst_results(call)[0]);
                if returns_real { self.handed_back() } else { integer }
            }
            Expr::Return(value) => {
                let value = self.value(value);
                self.leave_with(value);
                let unreachable = self.builder.create_block();
                self.builder.switch_to_block(unreachable);
                self.int(0)
            }
            Expr::Assert(condition, _) => self.insist(condition, FAULT),
            Expr::Assume(condition) => self.insist(condition, BLOCKED),
            Expr::NoReturn(_) | Expr::Unsupported(..) => self.insist(&Expr::Int(0), FAULT),
            Expr::Choose(range) => {
                let ends = [self.int(range.low), self.int(range.high)];
                self.help(super::choose, &ends)
            }
            Expr::ClockTest(test) => {
                let [left, right] =
                    [&test.left, &test.right].map(|side| self.value(side.as_ref().unwrap_or(&Expr::Int(NO_CLOCK))));
                let (bound, strict) = (self.value(&test.bound), self.int(test.strict.into()));
                self.help(super::test_clocks, &[left, right, bound, strict])
            }
            Expr::SetClock(operands, _) => self.set(super::set_clock, operands),
            Expr::SetRate(operands, _) => self.set(super::set_rate, operands),
            Expr::Real(value) => self.builder.ins().f64const(*value),
            Expr::LoadReal(address) => self.load_real(address),
            Expr::StoreReal(operands) => self.store_real(&operands[0], |this| this.value(&operands[1])),
            Expr::Math(math, operands, _) => self.math(*math, operands),
            Expr::ClockValue(clock) => {
                let clock = self.value(clock);
                self.help_with_reals(super::clock_value, clock, &[])
            }
            Expr::Flow(flow) => {
                let (clock, value) = (self.value(&flow.clock), self.value(&flow.value));
                self.help_with_reals(
                    if flow.is_rate { super::set_real_rate } else { super::set_real_clock },
                    clock,
                    &[value],
                );
                self.int(1)
            }
        }
    }

    fn leave_with(&mut self, mut value: Value) {
        if self.is_real(value) {
            self.hand_back(value);
            (self.returns_real, value) = (true, self.int(0));
        }
        let word = self.builder.ins().uextend(I64, value);
        self.builder.ins().jump(self.exit, &[word.into()]);
    }

    /// Leaves the function with `status` unless `condition` holds.
    fn require(&mut self, condition: Value, status: u64) {
        let (next, failure) = (self.builder.create_block(), self.builder.create_block());
        self.builder.set_cold_block(failure);
        self.builder.ins().brif(condition, next, &[], failure, &[]);
        self.builder.switch_to_block(failure);
        let status = self.builder.ins().iconst(I64, status as i64);
        self.builder.ins().jump(self.exit, &[status.into()]);
        self.builder.switch_to_block(next);
    }

    fn insist(&mut self, condition: &Expr, status: u64) -> Value {
        let condition = self.value(condition);
        self.require(condition, status);
        self.int(1)
    }

    /// Faults unless `value` lies in `range`, and gives its distance from the low end.
    fn within(&mut self, value: Value, range: Interval) -> Value {
        let (low, width) = (self.int(range.low), self.int(range.high.wrapping_sub(range.low)));
        let position = self.builder.ins().isub(value, low);
        if range != Interval::ALL {
            let inside = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, position, width);
            self.require(inside, FAULT);
        }
        position
    }

    /// Passes on a callee's status, or gives its value.
    fn unwrap(&mut self, word: Value) -> Value {
        let (next, limit) = (self.builder.create_block(), self.builder.ins().iconst(I64, BLOCKED as i64));
        let fine = self.builder.ins().icmp(IntCC::UnsignedLessThan, word, limit);
        self.builder.ins().brif(fine, next, &[], self.exit, &[word.into()]);
        self.builder.switch_to_block(next);
        self.builder.ins().ireduce(I32, word)
    }

    fn help(&mut self, helper: Helper, operands: &[Value]) -> Value {
        let mut values = vec![self.context];
        values.extend(operands);
        values.resize(5, self.int(0));
        let signature = self.builder.import_signature(signature(self.module, 1, [I32; 4]));
        let callee = self.builder.ins().iconst(I64, helper as usize as i64);
        let call = self.builder.ins().call_indirect(signature, callee, &values);
        self.unwrap(self.builder.inst_results(call)[0])
    }

    fn set(&mut self, helper: Helper, operands: &[Expr; 2]) -> Value {
        let (clock, value) = (self.value(&operands[0]), self.value(&operands[1]));
        self.help(helper, &[clock, value])
    }

    fn bytes(&mut self, cells: usize) -> Value {
        self.builder.ins().iconst(I64, 4 * cells as i64)
    }

    /// Points at `size` cells, after checking that they exist.
    pub(super) fn pointer(&mut self, address: Value, size: usize) -> Value {
        assert!(size <= self.addresses.len());
        self.within(address, Interval::new(self.addresses.start, self.addresses.end - size as Address));
        let (wide, cell) = (self.builder.ins().sextend(I64, address), self.bytes(1));
        let offset = self.builder.ins().imul(wide, cell);
        self.builder.ins().iadd(self.memory, offset)
    }

    fn place(&mut self, address: &Expr) -> Place {
        match *address {
            Expr::Address(cell) if let Some(&register) = self.registers.get(&cell) => Place::Register(register),
            Expr::Address(cell)
                if self.addresses.contains(&cell)
                    && let Some(offset) = cell.checked_mul(4) =>
            {
                Place::Memory(self.memory, offset)
            }
            _ => {
                let address = self.value(address);
                Place::Memory(self.pointer(address, 1), 0)
            }
        }
    }

    fn read(&mut self, place: Place) -> Value {
        match place {
            Place::Register(register) => self.builder.use_var(register),
            Place::Memory(pointer, offset) => self.builder.ins().load(I32, MemFlagsData::trusted(), pointer, offset),
        }
    }

    fn write(&mut self, place: Place, value: Value) {
        match place {
            Place::Register(register) => self.builder.def_var(register, value),
            Place::Memory(pointer, offset) => {
                _ = self.builder.ins().store(MemFlagsData::trusted(), value, pointer, offset)
            }
        }
    }

    fn store(&mut self, store: &Store) -> Value {
        let place = self.place(&store.address);
        let mut value = self.value(&store.value);
        let old = self.read(place);
        if let Some(operator) = store.operator {
            value = self.operate(operator, old, value);
        }
        if store.boolean {
            value = self.compare_with(IntCC::NotEqual, value, 0);
        }
        self.within(value, store.range);
        self.write(place, value);
        if store.yields_old { old } else { value }
    }

    fn copy(&mut self, target: Value, source: Value, size: usize) {
        if size > MOST_UNROLLED_CELLS {
            let bytes = self.bytes(size);
            return self.builder.call_memmove(self.module.target_config(), target, source, bytes);
        }
        let values: Vec<_> = (0..size as i32).map(|cell| self.read(Place::Memory(source, 4 * cell))).collect();
        (0..).zip(values).for_each(|(cell, value)| self.write(Place::Memory(target, 4 * cell), value));
    }

    fn clear(&mut self, address: Address, size: usize) -> Value {
        let (address, zero) = (self.int(address), self.int(0));
        let pointer = self.pointer(address, size);
        if size > MOST_UNROLLED_CELLS {
            let (byte, bytes) = (self.builder.ins().ireduce(cranelift_codegen::ir::types::I8, zero), self.bytes(size));
            self.builder.call_memset(self.module.target_config(), pointer, byte, bytes);
        } else {
            (0..size as i32).for_each(|cell| self.write(Place::Memory(pointer, 4 * cell), zero));
        }
        zero
    }

    fn compare(&mut self, condition: IntCC, left: Value, right: Value) -> Value {
        let truth = self.builder.ins().icmp(condition, left, right);
        self.builder.ins().uextend(I32, truth)
    }

    fn compare_with(&mut self, condition: IntCC, left: Value, right: i32) -> Value {
        let right = self.int(right);
        self.compare(condition, left, right)
    }

    fn operate(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        if matches!(operator, Operator::ShiftLeft | Operator::ShiftRight) {
            self.within(right, Interval::new(0, 31));
        }
        match operator {
            Operator::Add => self.builder.ins().iadd(left, right),
            Operator::Subtract => self.builder.ins().isub(left, right),
            Operator::Multiply => self.builder.ins().imul(left, right),
            Operator::Divide | Operator::Remainder => {
                self.require(right, FAULT);
                // In 64 bits the least integer divided by -1 wraps afterwards, instead of trapping.
                let (left, right) = (self.builder.ins().sextend(I64, left), self.builder.ins().sextend(I64, right));
                let wide = match operator {
                    Operator::Divide => self.builder.ins().sdiv(left, right),
                    _ => self.builder.ins().srem(left, right),
                };
                self.builder.ins().ireduce(I32, wide)
            }
            Operator::Power => self.help(super::power, &[left, right]),
            Operator::Min => self.builder.ins().smin(left, right),
            Operator::Max => self.builder.ins().smax(left, right),
            Operator::ShiftLeft => self.builder.ins().ishl(left, right),
            Operator::ShiftRight => self.builder.ins().sshr(left, right),
            Operator::BitAnd => self.builder.ins().band(left, right),
            Operator::BitOr => self.builder.ins().bor(left, right),
            Operator::BitXor => self.builder.ins().bxor(left, right),
            Operator::Less => self.compare(IntCC::SignedLessThan, left, right),
            Operator::AtMost => self.compare(IntCC::SignedLessThanOrEqual, left, right),
            Operator::Equal => self.compare(IntCC::Equal, left, right),
            Operator::Unequal => self.compare(IntCC::NotEqual, left, right),
            Operator::AtLeast => self.compare(IntCC::SignedGreaterThanOrEqual, left, right),
            Operator::Greater => self.compare(IntCC::SignedGreaterThan, left, right),
            Operator::SumFits | Operator::DifferenceFits | Operator::ProductFits => {
                let (left, right) = (self.builder.ins().sextend(I64, left), self.builder.ins().sextend(I64, right));
                let exact = self.operate(operator.tested().expect("it is such a test"), left, right);
                let wrapped = self.builder.ins().ireduce(I32, exact);
                let wrapped = self.builder.ins().sextend(I64, wrapped);
                self.compare(IntCC::Equal, exact, wrapped)
            }
        }
    }

    /// A block where branches meet, each bringing an integer.
    fn join(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.append_block_param(block, I32);
        block
    }

    fn resume_at(&mut self, join: Block) -> Value {
        self.builder.switch_to_block(join);
        self.builder.block_params(join)[0]
    }

    /// Goes on if `value` has the truth value `all`, and otherwise brings the opposite to `join`.
    fn short_circuit(&mut self, value: Value, all: bool, join: Block) {
        let (next, decided) = (self.builder.create_block(), [BlockArg::from(self.int((!all).into()))]);
        match all {
            true => self.builder.ins().brif(value, next, &[], join, &decided),
            false => self.builder.ins().brif(value, join, &decided, next, &[]),
        };
        self.builder.switch_to_block(next);
    }

    fn junction(&mut self, parts: &[Expr], all: bool) -> Value {
        let join = self.join();
        for part in parts {
            let value = self.value(part);
            self.short_circuit(value, all, join);
        }
        let undecided = self.int(all.into());
        self.builder.ins().jump(join, &[undecided.into()]);
        self.resume_at(join)
    }

    fn burn_fuel(&mut self) {
        let tank = Place::Memory(self.context, 0);
        let (fuel, one) = (self.read(tank), self.int(1));
        self.require(fuel, ENDLESS);
        let rest = self.builder.ins().isub(fuel, one);
        self.write(tank, rest);
    }

    fn fold(&mut self, fold: &Fold) -> Value {
        let start = self.int((fold.kind == FoldKind::All).into());
        if fold.range.count() == 0 {
            return start;
        }
        let (round, join, first) = (self.join(), self.join(), self.int(fold.range.low));
        let mut total = self.builder.append_block_param(round, I32);
        self.builder.ins().jump(round, &[first.into(), start.into()]);
        let index = self.resume_at(round);
        self.burn_fuel();
        let place = self.place(&Expr::Address(fold.cell));
        self.write(place, index);
        let value = self.value(&fold.body);
        match fold.kind {
            FoldKind::All | FoldKind::Any => self.short_circuit(value, fold.kind == FoldKind::All, join),
            FoldKind::Sum => total = self.builder.ins().iadd(total, value),
            FoldKind::Each => {}
        }
        let (more, one) = (self.compare_with(IntCC::NotEqual, index, fold.range.high), self.int(1));
        let next = self.builder.ins().iadd(index, one);
        self.builder.ins().brif(more, round, &[next.into(), total.into()], join, &[total.into()]);
        self.resume_at(join)
    }

    fn repeat(&mut self, repeat: &Loop) -> Value {
        let [test, body, end] = [(); 3].map(|()| self.builder.create_block());
        self.builder.ins().jump(if repeat.tests_first { test } else { body }, &[]);
        self.builder.switch_to_block(test);
        let condition = self.value(&repeat.condition);
        self.builder.ins().brif(condition, body, &[], end, &[]);
        self.builder.switch_to_block(body);
        self.burn_fuel();
        self.value(&repeat.body);
        self.builder.ins().jump(test, &[]);
        self.builder.switch_to_block(end);
        self.int(0)
    }
}
