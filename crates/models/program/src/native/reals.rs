//! Translates what has to do with real numbers.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{AbiParam, InstBuilder, MemFlagsData, Value};

use super::translate::{Place, Translator, signature};
use super::{RESULT_OFFSET, RealHelper};
use crate::{Expr, Math, Operator};

impl Translator<'_> {
    pub(super) fn is_real(&self, value: Value) -> bool {
        self.builder.func.dfg.value_type(value) == F64
    }

    /// A real lies in two cells, so it need not be aligned.
    pub(super) fn load_real(&mut self, address: &Expr) -> Value {
        let Place::Memory(pointer, offset) = self.wide_place(address) else { unreachable!("it is no register") };
        self.builder.ins().load(F64, MemFlagsData::new().with_notrap(), pointer, offset)
    }

    pub(super) fn store_real(&mut self, address: &Expr, value: impl FnOnce(&mut Self) -> Value) -> Value {
        let Place::Memory(pointer, offset) = self.wide_place(address) else { unreachable!("it is no register") };
        let value = value(self);
        self.builder.ins().store(MemFlagsData::new().with_notrap(), value, pointer, offset);
        value
    }

    fn wide_place(&mut self, address: &Expr) -> Place {
        let address = self.value(address);
        Place::Memory(self.pointer(address, 2), 0)
    }

    /// A real result goes back through the context.
    pub(super) fn hand_back(&mut self, value: Value) {
        self.builder.ins().store(MemFlagsData::trusted(), value, self.context, RESULT_OFFSET);
    }

    pub(super) fn handed_back(&mut self) -> Value {
        self.builder.ins().load(F64, MemFlagsData::trusted(), self.context, RESULT_OFFSET)
    }

    pub(super) fn math(&mut self, math: Math, operands: &[Expr]) -> Value {
        let values: Vec<Value> = operands.iter().map(|operand| self.value(operand)).collect();
        let (left, right, ins) = (values[0], values[values.len() - 1], self.builder.ins());
        let condition = match math {
            Math::Widen => return ins.fcvt_from_sint(F64, left),
            Math::Truncate => return ins.fcvt_to_sint_sat(I32, left),
            Math::Operator(Operator::Add) => return ins.fadd(left, right),
            Math::Operator(Operator::Subtract) => return ins.fsub(left, right),
            Math::Operator(Operator::Multiply) => return ins.fmul(left, right),
            Math::Operator(Operator::Divide) => return ins.fdiv(left, right),
            Math::Operator(Operator::Less) => FloatCC::LessThan,
            Math::Operator(Operator::AtMost) => FloatCC::LessThanOrEqual,
            Math::Operator(Operator::Equal) => FloatCC::Equal,
            Math::Operator(Operator::Unequal) => FloatCC::NotEqual,
            Math::Operator(Operator::AtLeast) => FloatCC::GreaterThanOrEqual,
            Math::Operator(Operator::Greater) => FloatCC::GreaterThan,
            _ => {
                let position = self.int(math.number());
                return self.help_with_reals(super::calculate, position, &values);
            }
        };
        let truth = ins.fcmp(condition, left, right);
        self.builder.ins().uextend(I32, truth)
    }

    pub(super) fn help_with_reals(&mut self, helper: RealHelper, integer: Value, reals: &[Value]) -> Value {
        let mut values = [&[self.context, integer], reals].concat();
        values.resize(5, self.builder.ins().f64const(0.0));
        let mut signature = signature(self.module, 1, [I32, F64, F64, F64]);
        signature.returns = vec![AbiParam::new(F64)];
        let signature = self.builder.import_signature(signature);
        let callee = self.builder.ins().iconst(I64, helper as usize as i64);
        let call = self.builder.ins().call_indirect(signature, callee, &values);
        self.builder.inst_results(call)[0]
    }
}
