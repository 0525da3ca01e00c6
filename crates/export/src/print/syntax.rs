//! How each language writes things. In a pattern, `$1`, `$2` and so on stand for its parts.
//!
//! Patterns may call the helpers that the templates define.

use crate::translate::ir::Operator;
use evorover_gp::Spelling;

pub struct Syntax {
    pub comment: &'static str,
    /// What comes between two functions.
    pub gap: &'static str,

    // Statements. An empty pattern is one that the language has no need of.
    pub test: &'static str,
    pub otherwise: &'static str,
    pub otherwise_test: &'static str,
    /// A counter, its first value and the value at which it stops.
    pub count: &'static str,
    pub close: &'static str,
    pub declare: &'static str,
    /// A name, the value of every element, and the length.
    pub declare_array: &'static str,
    pub assign: &'static str,
    pub statement: &'static str,
    /// The body of a function that does nothing.
    pub nothing: &'static str,
    /// Tells the compiler that a parameter is not used.
    pub ignore: &'static str,

    // Expressions.
    pub truths: [&'static str; 2],
    /// The least 32-bit value, which C cannot write as a plain number.
    pub least_value: &'static str,
    /// Makes a literal 32 bits wide, where an `int` may have only 16.
    pub widen: &'static str,
    pub field: &'static str,
    pub element: &'static str,
    pub load_byte: &'static str,
    pub store_byte: &'static str,
    /// A table's name, an index, and the bits in each element.
    pub look_up: &'static str,
    pub not: &'static str,
    pub choose: &'static str,
    pub operator: fn(Operator) -> &'static str,
    /// The functions for `/` and `%`, where those operators would round the wrong way.
    pub division: Option<[&'static str; 2]>,
    /// The name of each [`Builtin`](crate::translate::ir::Builtin).
    pub builtins: [&'static str; 4],

    // The onboard code's definitions.
    pub function_prefix: &'static str,
    /// A name, the parameters and the result's type.
    pub function: &'static str,
    pub parameter: &'static str,
    /// The parameter of a function that reads the state, and of one that writes it.
    pub state_parameters: [&'static str; 2],
    /// The type of each [`Kind`](crate::translate::ir::Kind), and then that of no result.
    pub types: [&'static str; 4],
    /// A name, the values, the bits in each, and their count.
    pub table: &'static str,
    /// A name and a type, and for an array its length.
    pub plain_field: &'static str,
    pub array_field: &'static str,

    // Programs.
    pub arithmetic: fn(Spelling) -> &'static str,
    /// An action's identifier, its steps and the block to resume at.
    pub act: &'static str,
    /// Ends a step that has no named action. Its part is the block to resume at.
    pub pause: &'static str,
    /// An onboard function, and its arguments after the state with a comma before each.
    pub call_onboard: &'static str,
}

pub const C: &Syntax = &Syntax {
    comment: "/* $1 */",
    gap: "\n",

    test: "if ($1) {",
    otherwise: "} else {",
    otherwise_test: "} else if ($1) {",
    count: "for (int32_t $1 = $2; $1 < $3; $1++) {",
    close: "}",
    declare: "int32_t $1 = $2;",
    declare_array: "int32_t $1[$3]; fill_array($1, $3, $2);",
    assign: "$1 = $2;",
    statement: "$1;",
    nothing: "",
    ignore: "(void)$1;",

    truths: ["0", "1"],
    least_value: "INT32_MIN",
    widen: "(int32_t)$1",
    field: "state->$1",
    element: "$1[$2]",
    load_byte: "(int32_t)$1",
    store_byte: "(uint8_t)($1)",
    look_up: "LOOK_UP_$3(table_$1, $2)",
    not: "!$1",
    choose: "$1 ? $2 : $3",
    operator: Operator::symbol,
    division: None,
    builtins: ["LEAST", "GREATEST", "magnitude", "scale"],

    function_prefix: "onboard_",
    function: "static $3 $1($2) {",
    parameter: "$2 $1",
    state_parameters: [
        "const controller_onboard *state",
        "controller_onboard *state",
    ],
    types: ["int32_t", "uint8_t", "uint8_t", "void"],
    table: "static const int$3_t table_$1[$4] IN_FLASH = {$2};",
    plain_field: "$2 $1;",
    array_field: "$2 $1[$3];",

    arithmetic: |spelling| spelling.c,
    act: "return act(state, ACTION_$1, $2, $3);",
    pause: "return act(state, ACTION_NONE, 1, $1);",
    call_onboard: "onboard_$1(&state->onboard$2);",
};

pub const RUST: &Syntax = &Syntax {
    comment: "// $1",
    gap: "\n",

    test: "if $1 {",
    otherwise: "} else {",
    otherwise_test: "} else if $1 {",
    count: "for $1 in $2..$3 {",
    close: "}",
    declare: "let mut $1 = $2;",
    declare_array: "let mut $1 = [$2; $3];",
    assign: "$1 = $2;",
    statement: "$1;",
    nothing: "",
    ignore: "",

    truths: ["false", "true"],
    least_value: "i32::MIN",
    widen: "$1",
    field: "state.$1",
    element: "$1[at($2)]",
    load_byte: "i32::from($1)",
    store_byte: "($1) as u8",
    look_up: "i32::from(table_$1[at($2)])",
    not: "!$1",
    choose: "if $1 { $2 } else { $3 }",
    operator: Operator::symbol,
    division: None,
    builtins: ["i32::min", "i32::max", "i32::abs", "scale"],

    function_prefix: "",
    function: "pub fn $1($2) -> $3 {",
    parameter: "mut $1: $2",
    state_parameters: ["state: &Onboard", "state: &mut Onboard"],
    types: ["i32", "u8", "bool", "()"],
    table: "static table_$1: [i$3; $4] = [$2];",
    plain_field: "pub $1: $2,",
    array_field: "pub $1: [$2; $3],",

    arithmetic: |spelling| spelling.rust,
    act: "return state.act(Action::$1, $2, $3);",
    pause: "return state.pause($1);",
    call_onboard: "onboard::$1(&mut state.onboard$2);",
};

pub const PYTHON: &Syntax = &Syntax {
    comment: "# $1",
    gap: "\n\n",

    test: "if $1:",
    otherwise: "else:",
    otherwise_test: "elif $1:",
    count: "for $1 in range($2, $3):",
    close: "",
    declare: "$1 = $2",
    declare_array: "$1 = [$2] * $3",
    assign: "$1 = $2",
    statement: "$1",
    nothing: "pass",
    ignore: "",

    truths: ["False", "True"],
    least_value: "-2147483648",
    widen: "$1",
    field: "state.$1",
    element: "$1[$2]",
    load_byte: "$1",
    store_byte: "$1",
    look_up: "_table_$1[$2]",
    not: "not $1",
    choose: "$2 if $1 else $3",
    operator: Operator::word,
    division: Some(["_quotient", "_remainder"]),
    builtins: ["min", "max", "abs", "_scale"],

    function_prefix: "_onboard_",
    function: "def $1($2) -> $3:",
    parameter: "$1: $2",
    state_parameters: ["state: _Onboard", "state: _Onboard"],
    types: ["int", "int", "bool", "None"],
    table: "_table_$1 = ($2)",
    // Python's state is made by its template.
    plain_field: "",
    array_field: "",

    arithmetic: |spelling| spelling.python,
    act: "return _act(state, _$1, $2, $3)",
    pause: "return _act(state, 0, 1, $1)",
    call_onboard: "_onboard_$1(state.onboard$2)",
};

impl Syntax {
    pub fn number(&self, value: i32) -> String {
        if value == i32::MIN {
            self.least_value.into()
        } else {
            value.to_string()
        }
    }
}
