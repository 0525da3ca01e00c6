//! Translates expressions.

use super::ir::{Builtin, Expr, Kind, Operator};
use super::items::{Fault, kind_of, outside, text_of};
use super::scope::Binding;
use super::{Translator, fold};
use syn::{Lit, UnOp};

impl Translator<'_> {
    pub fn expression(&mut self, code: &syn::Expr) -> Result<Expr, Fault> {
        match code {
            syn::Expr::Lit(literal) => match &literal.lit {
                Lit::Int(number) => number.base10_parse().map(Expr::Number).or(outside(code)),
                Lit::Bool(truth) => Ok(Expr::Truth(truth.value)),
                _ => outside(code),
            },
            syn::Expr::Path(path) => self.named(&text_of(path)),
            syn::Expr::Field(_) | syn::Expr::Index(_) => self.stored_value(code),
            syn::Expr::Paren(inner) => self.expression(&inner.expr),
            syn::Expr::Block(inner) => self.value_of(&inner.block),
            syn::Expr::Unary(unary) => self.unary(unary),
            syn::Expr::Binary(binary)
                if let Some(operator) = Operator::with_symbol(&text_of(binary.op)) =>
            {
                let left = self.expression(&binary.left)?;
                Ok(fold::binary(
                    operator,
                    left,
                    self.expression(&binary.right)?,
                ))
            }
            syn::Expr::If(choice) if let Some((_, otherwise)) = &choice.else_branch => {
                let condition = self.expression(&choice.cond)?;
                let then = self.value_of(&choice.then_branch)?;
                Ok(fold::choose(condition, then, self.expression(otherwise)?))
            }
            syn::Expr::Cast(cast) => Ok(convert(self.expression(&cast.expr)?, kind_of(&cast.ty)?)),
            syn::Expr::MethodCall(call) => self.method(call),
            syn::Expr::Call(call) => self.function_value(call),
            _ => outside(code),
        }
    }

    /// The length of an array, which must be known.
    pub fn length(&mut self, code: &syn::Expr) -> Result<usize, Fault> {
        match self.expression(code)? {
            Expr::Number(length @ 0..) => Ok(length as usize),
            _ => outside(code),
        }
    }

    /// The value of a local variable or a constant.
    pub fn named(&mut self, name: &str) -> Result<Expr, Fault> {
        match (self.scope.find(name), name) {
            (Some(Binding::Constant(value, _)), _) => Ok(value.clone()),
            (Some(Binding::Variable(place)), _) => Ok(Expr::Read(place.clone())),
            (None, "i32::MAX") => Ok(Expr::Number(i32::MAX)),
            (None, "i32::MIN") => Ok(Expr::Number(i32::MIN)),
            (None, _) if let Some(value) = self.items.constants.get(name) => self.expression(value),
            _ => Err(format!("`{name}` is not a value that the sources define")),
        }
    }

    /// The value of a block that is one expression.
    fn value_of(&mut self, block: &syn::Block) -> Result<Expr, Fault> {
        match &block.stmts[..] {
            [syn::Stmt::Expr(value, None)] => self.expression(value),
            _ => outside(block),
        }
    }

    fn unary(&mut self, unary: &syn::ExprUnary) -> Result<Expr, Fault> {
        let inner = self.expression(&unary.expr)?;
        match unary.op {
            UnOp::Neg(_) => Ok(fold::negate(inner)),
            UnOp::Not(_) if inner.is_truth() => Ok(fold::not(inner)),
            _ => outside(unary),
        }
    }

    fn method(&mut self, call: &syn::ExprMethodCall) -> Result<Expr, Fault> {
        let arguments = self.all([&*call.receiver].into_iter().chain(&call.args))?;
        match (call.method.to_string().as_str(), &arguments[..]) {
            ("min", [_, _]) => Ok(fold::builtin(Builtin::Min, arguments)),
            ("max", [_, _]) => Ok(fold::builtin(Builtin::Max, arguments)),
            ("abs", [_]) => Ok(fold::builtin(Builtin::Abs, arguments)),
            ("clamp", [value, low, high]) => {
                Ok(fold::clamp(value.clone(), low.clone(), high.clone()))
            }
            ("signum", [value]) => Ok(fold::clamp(
                value.clone(),
                Expr::Number(-1),
                Expr::Number(1),
            )),
            _ => outside(call),
        }
    }

    fn function_value(&mut self, call: &syn::ExprCall) -> Result<Expr, Fault> {
        match (text_of(&call.func).as_str(), call.args.len()) {
            ("scale", 3) => Ok(fold::builtin(Builtin::Scale, self.all(&call.args)?)),
            ("i32::from" | "usize::from", 1) => {
                Ok(convert(self.expression(&call.args[0])?, Kind::Number))
            }
            _ => match self.call(call)? {
                (call, Some(kind)) => Ok(Expr::Call(call, kind)),
                (_, None) => outside(call),
            },
        }
    }

    fn all<'a>(
        &mut self,
        codes: impl IntoIterator<Item = &'a syn::Expr>,
    ) -> Result<Vec<Expr>, Fault> {
        codes
            .into_iter()
            .map(|code| self.expression(code))
            .collect()
    }
}

/// What `as` does. An index is never negative, so it is the same as any other number.
fn convert(value: Expr, to: Kind) -> Expr {
    if value.is_truth() {
        fold::choose(value, Expr::Number(1), Expr::Number(0))
    } else if to == Kind::Byte {
        fold::binary(Operator::BitAnd, value, Expr::Number(255))
    } else {
        value
    }
}
