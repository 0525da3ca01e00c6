//! Spells translated onboard code.

use super::{Page, Syntax};
use crate::text::{comment, list, wrapped_list};
use crate::translate::ir::{
    Access, Call, Expr, Field, Function, Home, Kind, Module, Operator, Place, Stmt,
};
use evorover_gp::fill;

/// The declarations of the state's fields, indented to sit in a struct.
pub fn onboard_fields(syntax: &'static Syntax, module: &Module) -> String {
    let mut page = Page::new(syntax, 1);
    for field in &module.fields {
        let kind = syntax.types[field.kind as usize];
        match field.length {
            Some(length) => page.line(
                syntax.array_field,
                &[&field.name, kind, &length.to_string()],
            ),
            None => page.line(syntax.plain_field, &[&field.name, kind]),
        }
    }
    page.finish()
}

/// The value that a field starts with in Python.
pub fn python_zero(field: &Field) -> String {
    let zero = if field.kind == Kind::Truth {
        "False"
    } else {
        "0"
    };
    match field.length {
        Some(length) if field.kind == Kind::Byte => format!("bytearray({length})"),
        Some(length) => format!("[{zero}] * {length}"),
        None => zero.into(),
    }
}

/// The tables and the functions.
pub fn onboard_code(syntax: &'static Syntax, module: &Module) -> String {
    let mut page = Page::new(syntax, 0);
    for table in &module.tables {
        let values = wrapped_list(&table.values);
        let [bits, count] = [table.bits(), table.values.len()].map(|size| size.to_string());
        page.line(syntax.table, &[&table.name, &values, &bits, &count]);
    }
    let speller = Speller { syntax, module };
    for function in &module.functions {
        page.text += syntax.gap;
        speller.function(&mut page, function);
    }
    page.finish().trim_start().into()
}

struct Speller<'a> {
    syntax: &'static Syntax,
    module: &'a Module,
}

impl Speller<'_> {
    fn function(&self, page: &mut Page, function: &Function) {
        let syntax = self.syntax;
        let mut names = Vec::new();
        let mut parameters = Vec::new();
        if function.access != Access::None {
            names.push("state");
            parameters.push(
                syntax.state_parameters[usize::from(function.access == Access::Write)].into(),
            );
        }
        for (name, kind) in &function.parameters {
            names.push(name);
            parameters.push(fill(
                syntax.parameter,
                &[name, syntax.types[*kind as usize]],
            ));
        }

        let mut body = Page::new(syntax, 1);
        self.block(&mut body, &function.body);
        let is_used = |name: &str| {
            let mut words = body
                .text
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            let is_read = function.reads().contains(&(Home::Local, name.into()));
            is_read || (name == "state" && words.any(|word| word == name))
        };

        if !function.note.is_empty() {
            page.line(syntax.comment, &[&comment(&function.note)]);
        }
        let name = format!("{}{}", syntax.function_prefix, function.name);
        let result = syntax.types[function.result.map_or(3, |kind| kind as usize)];
        page.open(syntax.function, &[&name, &list(parameters), result], "");
        for name in names.into_iter().filter(|name| !is_used(name)) {
            page.line(syntax.ignore, &[name]);
        }
        page.text += &body.text;
        page.close();
    }

    fn block(&self, page: &mut Page, statements: &[Stmt]) {
        if statements.is_empty() {
            page.line(self.syntax.nothing, &[]);
        }
        for statement in statements {
            self.statement(page, statement);
        }
    }

    fn statement(&self, page: &mut Page, statement: &Stmt) {
        let syntax = self.syntax;
        match statement {
            Stmt::Let {
                name,
                length: None,
                value,
            } => page.line(syntax.declare, &[name, &self.value(value)]),
            Stmt::Let {
                name,
                length: Some(length),
                value,
            } => {
                page.line(
                    syntax.declare_array,
                    &[name, &self.value(value), &length.to_string()],
                );
            }
            Stmt::Assign(place, value) => {
                let pattern = if place.kind == Kind::Byte {
                    syntax.store_byte
                } else {
                    "$1"
                };
                page.line(
                    syntax.assign,
                    &[&self.place(place), &fill(pattern, &[&self.value(value)])],
                );
            }
            Stmt::If(condition, branches) => {
                page.open(syntax.test, &[&self.value(condition)], "");
                self.branches(page, branches);
                page.close();
            }
            Stmt::For {
                counter,
                bounds,
                body,
            } => {
                let [start, end] = bounds.each_ref().map(|bound| self.operand(bound));
                page.open(syntax.count, &[counter, &start, &end], "");
                self.block(page, body);
                page.close();
            }
            Stmt::Call(call) => page.line(syntax.statement, &[&self.call(call)]),
            Stmt::Return(None) => page.line(syntax.statement, &["return"]),
            Stmt::Return(Some(value)) => page.line(
                syntax.statement,
                &[&format!("return {}", self.value(value))],
            ),
        }
    }

    fn branches(&self, page: &mut Page, [then, otherwise]: &[Vec<Stmt>; 2]) {
        self.block(page, then);
        if let [Stmt::If(condition, branches)] = &otherwise[..] {
            page.reopen(self.syntax.otherwise_test, &[&self.value(condition)], "");
            self.branches(page, branches);
        } else if !otherwise.is_empty() {
            page.reopen(self.syntax.otherwise, &[], "");
            self.block(page, otherwise);
        }
    }

    fn value(&self, expression: &Expr) -> String {
        let syntax = self.syntax;
        match expression {
            Expr::Number(number) => syntax.number(*number),
            Expr::Truth(truth) => syntax.truths[usize::from(*truth)].into(),
            Expr::Read(place) if place.kind == Kind::Byte => {
                fill(syntax.load_byte, &[&self.place(place)])
            }
            Expr::Read(place) => self.place(place),
            Expr::Not(inner) => fill(syntax.not, &[&self.operand(inner)]),
            Expr::Negate(inner) => format!("-{}", self.operand(inner)),
            Expr::Binary(operator, operands) => self.operation(*operator, operands),
            Expr::Choose(parts) => {
                let [condition, then, otherwise] = &**parts;
                let parts = [
                    self.operand(condition),
                    self.wide(then),
                    self.operand(otherwise),
                ];
                fill(syntax.choose, &parts.each_ref().map(String::as_str))
            }
            Expr::Builtin(builtin, arguments) => {
                self.applied(syntax.builtins[*builtin as usize], arguments)
            }
            Expr::Call(call, _) => self.call(call),
        }
    }

    fn operation(&self, operator: Operator, operands: &[Expr; 2]) -> String {
        match (operator, self.syntax.division) {
            (Operator::Divide, Some([name, _])) | (Operator::Remainder, Some([_, name])) => {
                return self.applied(name, operands);
            }
            _ => {}
        }
        let side = |operand: &Expr, is_left| match operand {
            Expr::Binary(inner, _) if !operator.brackets(*inner, is_left) => self.value(operand),
            // A shift is only as wide as its left side.
            _ if is_left && matches!(operator, Operator::ShiftLeft | Operator::ShiftRight) => {
                self.wide(operand)
            }
            _ => self.operand(operand),
        };
        let symbol = (self.syntax.operator)(operator);
        format!(
            "{} {symbol} {}",
            side(&operands[0], true),
            side(&operands[1], false)
        )
    }

    /// An expression in a form that no neighbouring operator can split.
    fn operand(&self, expression: &Expr) -> String {
        match expression {
            Expr::Not(_) | Expr::Negate(_) | Expr::Binary(..) | Expr::Choose(_) => {
                format!("({})", self.value(expression))
            }
            _ => self.value(expression),
        }
    }

    /// An operand that has 32 bits even if it is a literal.
    fn wide(&self, expression: &Expr) -> String {
        let pattern = if matches!(expression, Expr::Number(_)) {
            self.syntax.widen
        } else {
            "$1"
        };
        fill(pattern, &[&self.operand(expression)])
    }

    fn place(&self, place: &Place) -> String {
        let variable = match place.home {
            Home::State => fill(self.syntax.field, &[&place.name]),
            Home::Local | Home::Table => place.name.clone(),
        };
        let Some(index) = place.index.as_deref().map(|index| self.value(index)) else {
            return variable;
        };
        match self
            .module
            .table(&place.name)
            .filter(|_| place.home == Home::Table)
        {
            Some(table) => fill(
                self.syntax.look_up,
                &[&variable, &index, &table.bits().to_string()],
            ),
            None => fill(self.syntax.element, &[&variable, &index]),
        }
    }

    fn call(&self, call: &Call) -> String {
        let callee = self.module.function(&call.function);
        let takes_state = callee.is_some_and(|callee| callee.access != Access::None);
        let state = takes_state.then(|| "state".to_string());
        let arguments = call.arguments.iter().map(|argument| self.value(argument));
        format!(
            "{}{}({})",
            self.syntax.function_prefix,
            call.function,
            list(state.into_iter().chain(arguments))
        )
    }

    fn applied(&self, name: &str, arguments: &[Expr]) -> String {
        format!(
            "{name}({})",
            list(arguments.iter().map(|argument| self.value(argument)))
        )
    }
}
