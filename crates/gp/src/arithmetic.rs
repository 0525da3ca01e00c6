//! The functions of two values with no side effect. Each is one entry here, which the notation, the interpreter, the
//! views and every export work from. Each must be monotonic in each argument, since the simplifier bounds a value by
//! its corners; a test holds them to that.

use crate::op::{ONE, Value};

/// How a function is written. In a pattern, `$1` and `$2` stand for its arguments.
pub struct Spelling {
    pub name: &'static str,
    /// Whether its value is in the unit of its arguments.
    pub keeps_unit: bool,
    /// For people.
    pub plain: &'static str,
    /// These may use the helpers in the exports' templates.
    pub c: &'static str,
    pub rust: &'static str,
    pub python: &'static str,
}

macro_rules! functions {
    ($($variant:ident($a:ident, $b:ident) = $value:expr, { $($spelling:tt)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Arithmetic { $($variant),* }

        impl Arithmetic {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            #[inline(always)]
            pub fn apply(self, a: Value, b: Value) -> Value {
                match (self, a, b) { $((Self::$variant, $a, $b) => $value),* }
            }

            pub fn spelling(self) -> Spelling {
                match self { $(Self::$variant => Spelling { $($spelling)* }),* }
            }
        }
    };
}

functions! {
    Add(a, b) = a.saturating_add(b), {
        name: "PROG2", keeps_unit: true, plain: "($1 + $2)",
        c: "SUM($1, $2)", rust: "i32::saturating_add($1, $2)", python: "_fit($1 + $2)"
    }
    Sub(a, b) = a.saturating_sub(b), {
        name: "SUB", keeps_unit: true, plain: "($1 - $2)",
        c: "DIFFERENCE($1, $2)", rust: "i32::saturating_sub($1, $2)", python: "_fit($1 - $2)"
    }
    Mul(a, b) = (i64::from(a) * i64::from(b) / i64::from(ONE)).clamp(Value::MIN.into(), Value::MAX.into()) as Value, {
        name: "MUL", keeps_unit: false, plain: "($1 * $2)",
        c: "PRODUCT($1, $2)", rust: "product($1, $2)", python: "_product($1, $2)"
    }
    Min(a, b) = a.min(b), {
        name: "MIN", keeps_unit: true, plain: "min($1, $2)",
        c: "LEAST($1, $2)", rust: "i32::min($1, $2)", python: "min($1, $2)"
    }
    Max(a, b) = a.max(b), {
        name: "MAX", keeps_unit: true, plain: "max($1, $2)",
        c: "GREATEST($1, $2)", rust: "i32::max($1, $2)", python: "max($1, $2)"
    }
}

/// A pattern with `$1`, `$2` and so on replaced by `parts`. A `$` within a part stays as it is.
pub fn fill(pattern: &str, parts: &[&str]) -> String {
    let mut pieces = pattern.split('$');
    let first = pieces.next().unwrap_or_default().to_string();
    pieces.fold(first, |text, piece| {
        text + parts[usize::from(piece.as_bytes()[0] - b'1')] + &piece[1..]
    })
}
