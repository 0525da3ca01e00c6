//! The functions of two values that have no side effect.
//!
//! Each function is one entry in the `functions!` table below. The notation, the interpreter, the
//! views and every export work from that entry.
//!
//! A function must be monotonic in each argument, because the simplifier finds its bounds by
//! trying only the bounds of its arguments. A test checks this.

use super::{ONE, Value};

/// How a function is written. In each pattern, `$1` and `$2` stand for its arguments.
///
/// The patterns for C, Rust and Python may call the helpers in the exports' templates.
pub struct Spelling {
    /// Its name in an S-expression.
    pub name: &'static str,
    /// Whether its value is in the same unit as its arguments.
    pub keeps_unit: bool,
    /// Its sign or name in the rules view.
    pub plain: &'static str,
    /// The pattern for C.
    pub c: &'static str,
    /// The pattern for Rust.
    pub rust: &'static str,
    /// The pattern for Python.
    pub python: &'static str,
}

/// Defines [`Arithmetic`] from entries of the form `Variant(a, b) = value, { spelling }`.
macro_rules! functions {
    ($(
        $(#[$doc:meta])*
        $variant:ident($a:ident, $b:ident) = $value:expr, { $($spelling:tt)* }
    )*) => {
        /// A function of two values that has no side effect.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Arithmetic {
            $($(#[$doc])* $variant),*
        }

        impl Arithmetic {
            /// Every function.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The function's value for these arguments. It saturates on overflow.
            #[inline(always)]
            pub fn apply(self, a: Value, b: Value) -> Value {
                match (self, a, b) {
                    $((Self::$variant, $a, $b) => $value),*
                }
            }

            /// Replaces each of `firsts` by the function of it and the same one of `seconds`.
            #[inline(always)]
            pub fn apply_each<const N: usize>(self, firsts: &mut [Value; N], seconds: [Value; N]) {
                // The choice is made outside the loop, so that the loop can use SIMD.
                match self {
                    $(Self::$variant => {
                        for (first, second) in firsts.iter_mut().zip(seconds) {
                            *first = Self::$variant.apply(*first, second);
                        }
                    })*
                }
            }

            /// How the function is written in each language.
            pub fn spelling(self) -> Spelling {
                match self {
                    $(Self::$variant => Spelling { $($spelling)* }),*
                }
            }
        }
    };
}

functions! {
    /// The sum. Its name is that of Ito's `PROG2`.
    Add(a, b) = a.saturating_add(b), {
        name: "PROG2",
        keeps_unit: true,
        plain: "+",
        c: "SUM($1, $2)",
        rust: "i32::saturating_add($1, $2)",
        python: "_fit($1 + $2)",
    }

    /// The sum, under its usual name.
    Sum(a, b) = a.saturating_add(b), {
        name: "ADD",
        ..Self::Add.spelling()
    }

    /// The first less the second.
    Sub(a, b) = a.saturating_sub(b), {
        name: "SUB",
        keeps_unit: true,
        plain: "-",
        c: "DIFFERENCE($1, $2)",
        rust: "i32::saturating_sub($1, $2)",
        python: "_fit($1 - $2)",
    }

    /// The product, rounded towards zero.
    Mul(a, b) = saturating_product(a, b), {
        name: "MUL",
        keeps_unit: false,
        plain: "*",
        c: "PRODUCT($1, $2)",
        rust: "product($1, $2)",
        python: "_product($1, $2)",
    }

    /// The lesser of the two.
    Min(a, b) = a.min(b), {
        name: "MIN",
        keeps_unit: true,
        plain: "min",
        c: "LEAST($1, $2)",
        rust: "i32::min($1, $2)",
        python: "min($1, $2)",
    }

    /// The greater of the two.
    Max(a, b) = a.max(b), {
        name: "MAX",
        keeps_unit: true,
        plain: "max",
        c: "GREATEST($1, $2)",
        rust: "i32::max($1, $2)",
        python: "max($1, $2)",
    }
}

#[inline(always)]
fn saturating_product(a: Value, b: Value) -> Value {
    let product = i64::from(a) * i64::from(b) / i64::from(ONE);
    product.clamp(Value::MIN.into(), Value::MAX.into()) as Value
}

/// `pattern` with `$1`, `$2` and so on replaced by `parts`. A `$` within a part stays as it is.
pub fn fill(pattern: &str, parts: &[&str]) -> String {
    let mut pieces = pattern.split('$');
    let mut text = pieces.next().unwrap_or_default().to_string();

    // Every later piece starts with the digit that followed its `$`.
    for piece in pieces {
        let index = usize::from(piece.as_bytes()[0] - b'1');
        text.push_str(parts[index]);
        text.push_str(&piece[1..]);
    }
    text
}
