//! Spells translated code in Aseba.
//!
//! Each parameter, result and local variable becomes a global that is named after its function,
//! which is safe since nothing recurses. Aseba has no calls or choices inside an expression, so
//! those are worked out first, into temporaries.

use super::tighten::tighten;
use crate::text::{comment, list};
use crate::translate::ir::{
    Builtin, Call, Expr, Function, Home, Module, Operator, Place, Stmt, Tier,
};
use std::collections::BTreeSet;

/// A module in Aseba, where all declarations must come before any code.
#[derive(Default)]
pub struct Spelt {
    pub declarations: String,
    /// What must run once, at the start.
    pub start: String,
    pub subroutines: String,
}

/// Whether Aseba has a function of its own for this one, which is much faster.
pub fn is_native(function: &str) -> bool {
    function == "square_root"
}

pub fn spell(module: &Module) -> Spelt {
    let mut spelt = Spelt::default();
    for table in &module.tables {
        spelt.declarations += &format!(
            "var table.{}[{}] = [{}]\n",
            table.name,
            table.values.len(),
            list(&table.values)
        );
    }
    for field in &module.fields {
        let name = format!("state.{}", field.name);
        spelt.declarations += &format!("var {}\n", declarator(&name, field.length));
        spelt.start += &format!("{}\n", initialiser(&name, field.length, "0"));
    }
    for function in module
        .functions
        .iter()
        .filter(|function| !is_native(&function.name))
    {
        let mut writer = Writer {
            module,
            function,
            variables: BTreeSet::new(),
            text: String::new(),
            depth: 1,
            temporaries: 0,
        };
        writer.subroutine();
        spelt.declarations.extend(
            writer
                .variables
                .iter()
                .map(|variable| format!("var {variable}\n")),
        );
        spelt.subroutines += &writer.text;
    }
    spelt
}

fn declarator(name: &str, length: Option<usize>) -> String {
    length.map_or(name.into(), |length| format!("{name}[{length}]"))
}

fn initialiser(name: &str, length: Option<usize>, value: &str) -> String {
    match length {
        Some(_) => format!("call math.fill({name}, {value})"),
        None => format!("{name} = {value}"),
    }
}

/// Writes one subroutine.
struct Writer<'a> {
    module: &'a Module,
    function: &'a Function,
    /// The globals that it needs.
    variables: BTreeSet<String>,
    text: String,
    depth: usize,
    /// How many temporaries the statement in hand has taken.
    temporaries: usize,
}

impl Writer<'_> {
    fn subroutine(&mut self) {
        let function = self.function;
        self.text += "\n";
        if !function.note.is_empty() {
            self.text += &format!("# {}\n", comment(&function.note));
        }
        self.text += &format!("sub {}\n", function.name);
        for (parameter, _) in &function.parameters {
            self.declare(parameter, None);
        }
        let mut body = tighten(function);
        // A subroutine returns at its end without being told to.
        let result = body.pop_if(|last| matches!(last, Stmt::Return(Some(_))));
        self.block(&body);
        if let Some(Stmt::Return(Some(value))) = result {
            self.give_result(&value);
        } else if matches!(body.last(), Some(Stmt::If(..))) {
            // If a branch ends with `return`, the compiler adds none after it, and the other
            // branch would run on into the next subroutine.
            self.line("return");
        }
    }

    fn line(&mut self, code: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "\t".repeat(self.depth), code.as_ref());
    }

    /// The global that stands for a local variable. A name with a dot is global already.
    fn local(&self, name: &str) -> String {
        if name.contains('.') {
            name.into()
        } else {
            format!("{}.{name}", self.function.name)
        }
    }

    fn declare(&mut self, name: &str, length: Option<usize>) -> String {
        let name = self.local(name);
        self.variables.insert(declarator(&name, length));
        name
    }

    fn temporary(&mut self) -> String {
        self.temporaries += 1;
        self.declare(&format!("_{}", self.temporaries), None)
    }

    fn block(&mut self, statements: &[Stmt]) {
        for statement in statements {
            self.temporaries = 0;
            self.statement(statement);
        }
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Let {
                name,
                length: None,
                value,
            } => {
                let name = self.declare(name, None);
                self.assign(&name, value);
            }
            Stmt::Let {
                name,
                length,
                value,
            } => {
                let name = self.declare(name, *length);
                let value = self.argument(value);
                self.line(initialiser(&name, *length, &value));
            }
            Stmt::Assign(place, value) if place.index.is_none() => {
                let name = self.place(place);
                self.assign(&name, value);
            }
            Stmt::Assign(element, value) => {
                let line = format!("{} = {}", self.place(element), self.value(value));
                self.line(line);
            }
            Stmt::If(condition, [then, otherwise]) => {
                let condition = self.condition(condition);
                self.line(format!("if {condition} then"));
                self.indented(|writer| writer.block(then));
                if !otherwise.is_empty() {
                    self.line("else");
                    self.indented(|writer| writer.block(otherwise));
                }
                self.line("end");
            }
            Stmt::For {
                counter,
                bounds,
                body,
            } => self.count(counter, bounds, body),
            Stmt::Call(call) => self.call(call),
            Stmt::Return(value) => {
                if let Some(value) = value {
                    self.give_result(value);
                }
                self.line("return");
            }
        }
    }

    fn give_result(&mut self, value: &Expr) {
        let result = self.declare("result", None);
        self.assign(&result, value);
    }

    /// Aseba's own `for` takes only constant bounds.
    fn count(&mut self, counter: &str, [start, end]: &[Expr; 2], body: &[Stmt]) {
        let counter = self.declare(counter, None);
        self.assign(&counter, start);
        let end = self.value(end);
        self.line(format!("while {counter} < {end} do"));
        self.indented(|writer| {
            writer.block(body);
            writer.line(format!("{counter} = {counter} + 1"));
        });
        self.line("end");
    }

    fn call(&mut self, call: &Call) {
        // An argument may call the same function, so all are worked out before any is passed.
        let values: Vec<String> = call
            .arguments
            .iter()
            .map(|argument| self.value(argument))
            .collect();
        let callee = self
            .module
            .function(&call.function)
            .expect("pruning keeps what is called");
        for ((parameter, _), value) in callee.parameters.iter().zip(values) {
            self.line(format!("{}.{parameter} = {value}", callee.name));
        }
        self.line(format!("callsub {}", callee.name));
    }

    /// Writes a value to a plain variable, which the value may depend on.
    fn assign(&mut self, name: &str, value: &Expr) {
        match value {
            Expr::Builtin(Builtin::Min, arguments) => self.native("min", name, arguments),
            Expr::Builtin(Builtin::Max, arguments) => self.native("max", name, arguments),
            Expr::Builtin(Builtin::Scale, arguments) => self.native("muldiv", name, arguments),
            // Aseba's compiler turns some divisions into shifts, which round a negative number down.
            Expr::Binary(Operator::Divide, operands) => {
                let [value, divisor] = (**operands).clone();
                self.native("muldiv", name, &[value, Expr::Number(1), divisor]);
            }
            Expr::Call(call, _) if is_native(&call.function) => {
                self.native("sqrt", name, &call.arguments)
            }
            Expr::Call(call, _) => {
                self.call(call);
                self.line(format!("{name} = {}.result", call.function));
            }
            Expr::Choose(parts) => self.choose(name, parts),
            // Aseba works out both sides of `and` and `or`.
            Expr::Binary(operator @ (Operator::And | Operator::Or), operands)
                if can_fail(&operands[1]) =>
            {
                let [left, right] = (**operands).clone();
                let (then, otherwise) = match operator {
                    Operator::And => (right, Expr::Truth(false)),
                    _ => (Expr::Truth(true), right),
                };
                self.choose(name, &[left, then, otherwise]);
            }
            // Only a number can be stored.
            _ if is_test(value) => self.choose(
                name,
                &[value.clone(), Expr::Truth(true), Expr::Truth(false)],
            ),
            _ => {
                let value = self.value(value);
                self.line(format!("{name} = {value}"));
            }
        }
    }

    fn choose(&mut self, name: &str, [condition, then, otherwise]: &[Expr; 3]) {
        let condition = self.condition(condition);
        self.line(format!("if {condition} then"));
        self.indented(|writer| writer.assign(name, then));
        self.line("else");
        self.indented(|writer| writer.assign(name, otherwise));
        self.line("end");
    }

    fn native(&mut self, function: &str, name: &str, arguments: &[Expr]) {
        let arguments: Vec<String> = arguments
            .iter()
            .map(|argument| self.argument(argument))
            .collect();
        self.line(format!("call math.{function}({name}, {})", list(arguments)));
    }

    /// A number or a plain variable, for a native function.
    fn argument(&mut self, value: &Expr) -> String {
        match value {
            Expr::Number(_) | Expr::Read(Place { index: None, .. }) => self.value(value),
            _ => self.in_temporary(value),
        }
    }

    fn in_temporary(&mut self, value: &Expr) -> String {
        let temporary = self.temporary();
        self.assign(&temporary, value);
        temporary
    }

    fn condition(&mut self, condition: &Expr) -> String {
        match condition {
            Expr::Binary(operator, operands) if operator.tier() == Tier::Comparison => {
                self.operation(*operator, operands)
            }
            Expr::Binary(operator @ (Operator::And | Operator::Or), operands)
                if !can_fail(&operands[1]) =>
            {
                let [left, right] = operands.each_ref().map(|operand| self.condition(operand));
                format!("({left}) {} ({right})", operator.word())
            }
            Expr::Not(inner) => format!("{} == 0", self.operand(inner)),
            _ => format!("{} != 0", self.operand(condition)),
        }
    }

    /// An expression that gives a number. A truth is 1 or 0.
    fn value(&mut self, value: &Expr) -> String {
        match value {
            Expr::Number(number) => number.to_string(),
            Expr::Truth(truth) => i32::from(*truth).to_string(),
            Expr::Read(place) => self.place(place),
            Expr::Negate(inner) => format!("-{}", self.operand(inner)),
            Expr::Builtin(Builtin::Abs, arguments) => {
                format!("abs {}", self.operand(&arguments[0]))
            }
            Expr::Binary(operator, operands)
                if !is_test(value) && *operator != Operator::Divide =>
            {
                self.operation(*operator, operands)
            }
            _ => self.in_temporary(value),
        }
    }

    fn operation(&mut self, operator: Operator, [left, right]: &[Expr; 2]) -> String {
        format!(
            "{} {} {}",
            self.operand(left),
            operator.word(),
            self.operand(right)
        )
    }

    fn operand(&mut self, value: &Expr) -> String {
        let text = self.value(value);
        let is_whole = matches!(value, Expr::Read(_)) || !text.contains([' ', '-']);
        if is_whole { text } else { format!("({text})") }
    }

    fn place(&mut self, place: &Place) -> String {
        let name = match place.home {
            Home::Local => self.local(&place.name),
            Home::State => format!("state.{}", place.name),
            Home::Table => format!("table.{}", place.name),
        };
        match &place.index {
            Some(index) => format!("{name}[{}]", self.value(index)),
            None => name,
        }
    }
}

/// Whether it is a truth that is worked out, and not one that is stored.
fn is_test(value: &Expr) -> bool {
    matches!(value, Expr::Binary(..) | Expr::Not(_)) && value.is_truth()
}

/// Whether working it out could stop the machine, by an index out of bounds or a division by zero.
fn can_fail(value: &Expr) -> bool {
    let mut can_fail = false;
    value.visit(&mut |part| {
        can_fail |= matches!(
            part,
            Expr::Read(Place { index: Some(_), .. })
                | Expr::Call(..)
                | Expr::Builtin(Builtin::Scale, _)
                | Expr::Binary(Operator::Divide | Operator::Remainder, _)
        );
    });
    can_fail
}
