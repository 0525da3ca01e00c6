//! Translates statements. A branch or loop that cannot run is checked, and then left out.

use super::ir::{Expr, Kind, Operator, Stmt};
use super::items::{Fault, outside, text_of};
use super::scope::Binding;
use super::{Translator, fold};
use syn::Pat;

impl Translator<'_> {
    /// If it `gives_result`, the block's last expression is what its function returns.
    pub fn block(&mut self, block: &syn::Block, gives_result: bool) -> Result<Vec<Stmt>, Fault> {
        let mark = self.scope.enter();
        let mut statements = Vec::new();
        for (place, statement) in block.stmts.iter().enumerate() {
            let is_last = place + 1 == block.stmts.len();
            statements.extend(match statement {
                syn::Stmt::Local(local) => self.declaration(local)?,
                syn::Stmt::Expr(value, None) => self.statement(value, gives_result && is_last)?,
                syn::Stmt::Expr(effect, Some(_)) => self.statement(effect, false)?,
                other => return outside(other),
            });
        }
        self.scope.leave(mark);

        let is_return = |statement: &Stmt| matches!(statement, Stmt::Return(_));
        if let Some(end) = statements.iter().position(is_return) {
            statements.truncate(end + 1);
        }
        Ok(statements)
    }

    fn declaration(&mut self, local: &syn::Local) -> Result<Vec<Stmt>, Fault> {
        let pattern = match &local.pat {
            Pat::Type(typed) => &typed.pat,
            plain => plain,
        };
        let (Pat::Ident(variable), Some(start @ syn::LocalInit { diverge: None, .. })) =
            (pattern, &local.init)
        else {
            return outside(local);
        };
        let name = variable.ident.to_string();

        let (value, length) = match &*start.expr {
            syn::Expr::Repeat(array) => (
                self.expression(&array.expr)?,
                Some(self.length(&array.len)?),
            ),
            plain => (self.expression(plain)?, None),
        };
        let is_known = matches!(value, Expr::Number(_) | Expr::Truth(_));
        if is_known && length.is_none() && variable.mutability.is_none() {
            let constant = self.constant_name(&start.expr);
            self.scope.bind(&name, Binding::Constant(value, constant));
            return Ok(Vec::new());
        }
        let kind = if value.is_truth() {
            Kind::Truth
        } else {
            Kind::Number
        };
        let name = self.scope.declare(&name, kind);
        Ok(vec![Stmt::Let {
            name,
            length,
            value,
        }])
    }

    fn statement(&mut self, code: &syn::Expr, is_result: bool) -> Result<Vec<Stmt>, Fault> {
        let statement = match code {
            syn::Expr::If(choice) => return self.choice(choice, is_result),
            syn::Expr::Block(inner) if inner.label.is_none() => {
                return self.block(&inner.block, is_result);
            }
            syn::Expr::ForLoop(repeat) => return self.repetition(repeat),
            syn::Expr::Return(exit) => {
                let value = exit.expr.as_ref().map(|value| self.expression(value));
                Stmt::Return(value.transpose()?)
            }
            _ if is_result => Stmt::Return(Some(self.expression(code)?)),
            syn::Expr::Assign(assignment) => Stmt::Assign(
                self.place(&assignment.left)?,
                self.expression(&assignment.right)?,
            ),
            syn::Expr::Binary(update) => self.update(update)?,
            syn::Expr::Call(call) => Stmt::Call(self.call(call)?.0),
            _ => return outside(code),
        };
        Ok(vec![statement])
    }

    /// An assignment such as `a += b`.
    fn update(&mut self, update: &syn::ExprBinary) -> Result<Stmt, Fault> {
        let symbol = text_of(update.op);
        let Some(operator) = symbol.strip_suffix('=').and_then(Operator::with_symbol) else {
            return outside(update);
        };
        let place = self.place(&update.left)?;
        let change = self.expression(&update.right)?;
        let value = fold::binary(operator, self.expression(&update.left)?, change);
        Ok(Stmt::Assign(place, value))
    }

    fn choice(&mut self, choice: &syn::ExprIf, is_result: bool) -> Result<Vec<Stmt>, Fault> {
        let condition = self.expression(&choice.cond)?;
        let then = self.block(&choice.then_branch, is_result)?;
        let otherwise = match &choice.else_branch {
            Some((_, branch)) => self.statement(branch, is_result)?,
            None => Vec::new(),
        };
        Ok(match condition {
            Expr::Truth(true) => then,
            Expr::Truth(false) => otherwise,
            _ => vec![Stmt::If(condition, [then, otherwise])],
        })
    }

    fn repetition(&mut self, repeat: &syn::ExprForLoop) -> Result<Vec<Stmt>, Fault> {
        let syn::Expr::Range(syn::ExprRange {
            start: Some(start),
            end: Some(end),
            limits,
            ..
        }) = &*repeat.expr
        else {
            return outside(&repeat.expr);
        };
        let name = match &*repeat.pat {
            Pat::Ident(variable) if variable.mutability.is_none() => variable.ident.to_string(),
            Pat::Wild(_) => "round".into(),
            other => return outside(other),
        };
        let is_closed = matches!(limits, syn::RangeLimits::Closed(_));
        let start = self.expression(start)?;
        let end = fold::binary(
            Operator::Add,
            self.expression(end)?,
            Expr::Number(is_closed.into()),
        );

        let mark = self.scope.enter();
        let counter = self.scope.declare(&name, Kind::Number);
        let body = self.block(&repeat.body, false)?;
        self.scope.release(&counter);
        self.scope.leave(mark);

        Ok(match (&start, &end) {
            (Expr::Number(start), Expr::Number(end)) if start >= end => Vec::new(),
            (_, Expr::Number(_)) => vec![Stmt::For {
                counter,
                bounds: [start, end],
                body,
            }],
            _ => {
                // Rust works the end out once, where C would do so in every round.
                let name = self.scope.declare("loop_end", Kind::Number);
                let bounds = [start, self.named("loop_end")?];
                vec![
                    Stmt::Let {
                        name,
                        length: None,
                        value: end,
                    },
                    Stmt::For {
                        counter,
                        bounds,
                        body,
                    },
                ]
            }
        })
    }
}
