//! The form that onboard code takes between the Rust that it is written in and a target's language.
//!
//! There is one integer type, of 32 bits, and one state that all functions share.

/// What a variable holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    /// A number that is stored in eight bits.
    Byte,
    Truth,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    Local,
    State,
    Table,
}

/// A variable, or one element of an array.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub home: Home,
    pub name: String,
    pub kind: Kind,
    pub index: Option<Box<Expr>>,
}

impl Place {
    /// A plain number.
    pub fn number(home: Home, name: &str) -> Self {
        Self {
            home,
            name: name.into(),
            kind: Kind::Number,
            index: None,
        }
    }

    pub fn at(self, index: Expr) -> Self {
        Self {
            index: Some(Box::new(index)),
            ..self
        }
    }
}

/// An operator with Rust's meaning: `/` and `%` round toward zero, and `>>` keeps the sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    And,
    Or,
}

/// Operators that bind alike, from the loosest to the tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Logic,
    Comparison,
    /// Languages disagree about these, so they always get brackets.
    Bits,
    Sum,
    Product,
}

/// Each operator, with its symbol in Rust and C.
const OPERATORS: [(Operator, &str, Tier); 18] = [
    (Operator::Add, "+", Tier::Sum),
    (Operator::Subtract, "-", Tier::Sum),
    (Operator::Multiply, "*", Tier::Product),
    (Operator::Divide, "/", Tier::Product),
    (Operator::Remainder, "%", Tier::Product),
    (Operator::ShiftLeft, "<<", Tier::Bits),
    (Operator::ShiftRight, ">>", Tier::Bits),
    (Operator::BitAnd, "&", Tier::Bits),
    (Operator::BitOr, "|", Tier::Bits),
    (Operator::BitXor, "^", Tier::Bits),
    (Operator::Equal, "==", Tier::Comparison),
    (Operator::Unequal, "!=", Tier::Comparison),
    (Operator::Less, "<", Tier::Comparison),
    (Operator::AtMost, "<=", Tier::Comparison),
    (Operator::Greater, ">", Tier::Comparison),
    (Operator::AtLeast, ">=", Tier::Comparison),
    (Operator::And, "&&", Tier::Logic),
    (Operator::Or, "||", Tier::Logic),
];

impl Operator {
    pub fn with_symbol(symbol: &str) -> Option<Self> {
        let entry = OPERATORS.iter().find(|entry| entry.1 == symbol);
        entry.map(|entry| entry.0)
    }

    pub fn symbol(self) -> &'static str {
        OPERATORS[self as usize].1
    }

    /// Its symbol in a language that writes `and` and `or`.
    pub fn word(self) -> &'static str {
        match self {
            Self::And => "and",
            Self::Or => "or",
            _ => self.symbol(),
        }
    }

    pub fn tier(self) -> Tier {
        OPERATORS[self as usize].2
    }

    /// Whether an operand that is itself an operation needs brackets.
    pub fn brackets(self, inner: Self, is_left: bool) -> bool {
        match (self.tier(), inner.tier()) {
            (Tier::Bits, _) | (_, Tier::Bits) => true,
            (Tier::Logic, Tier::Logic) => self != inner,
            (Tier::Comparison, Tier::Comparison) => true,
            (outer, inner) => inner < outer || (inner == outer && !is_left),
        }
    }
}

/// A function that each target supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Min,
    Max,
    Abs,
    /// [`evorover_sim::onboard::scale`]
    Scale,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub function: String,
    pub arguments: Vec<Expr>,
}

/// No expression has a side effect.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(i32),
    Truth(bool),
    Read(Place),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    /// A condition, the value if it holds, and the value if not.
    Choose(Box<[Expr; 3]>),
    Builtin(Builtin, Vec<Expr>),
    Call(Call, Kind),
}

impl Expr {
    pub fn is_truth(&self) -> bool {
        match self {
            Self::Truth(_) | Self::Not(_) => true,
            Self::Number(_) | Self::Negate(_) | Self::Builtin(..) => false,
            Self::Read(Place { kind, .. }) | Self::Call(_, kind) => *kind == Kind::Truth,
            Self::Binary(operator, _) => operator.tier() <= Tier::Comparison,
            Self::Choose(parts) => parts[1].is_truth(),
        }
    }

    /// Shows `see` this expression and all that are inside it.
    pub fn visit(&self, see: &mut dyn FnMut(&Expr)) {
        see(self);
        let parts: &[Expr] = match self {
            Self::Number(_) | Self::Truth(_) => &[],
            Self::Read(place) => place.index.as_deref().map_or(&[], std::slice::from_ref),
            Self::Not(inner) | Self::Negate(inner) => std::slice::from_ref(inner),
            Self::Binary(_, parts) => &parts[..],
            Self::Choose(parts) => &parts[..],
            Self::Builtin(_, arguments) | Self::Call(Call { arguments, .. }, _) => arguments,
        };
        for part in parts {
            part.visit(see);
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    /// Makes a local variable. With a `length` it is an array, whose elements all start as `value`.
    Let {
        name: String,
        length: Option<usize>,
        value: Expr,
    },
    Assign(Place, Expr),
    If(Expr, [Vec<Stmt>; 2]),
    /// Counts from the first bound up to the second, which it leaves out.
    For {
        counter: String,
        bounds: [Expr; 2],
        body: Vec<Stmt>,
    },
    Call(Call),
    Return(Option<Expr>),
}

impl Stmt {
    /// Shows `see` this statement and all that are inside it.
    pub fn visit(&self, see: &mut dyn FnMut(&Stmt)) {
        see(self);
        let blocks: &[Vec<Stmt>] = match self {
            Self::If(_, branches) => branches,
            Self::For { body, .. } => std::slice::from_ref(body),
            _ => &[],
        };
        for inner in blocks.iter().flatten() {
            inner.visit(see);
        }
    }

    /// The expressions that it works out itself.
    fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Let { value, .. } | Self::If(value, _) => vec![value],
            Self::Assign(place, value) => {
                place.index.as_deref().into_iter().chain([value]).collect()
            }
            Self::For { bounds, .. } => bounds.iter().collect(),
            Self::Call(call) => call.arguments.iter().collect(),
            Self::Return(value) => value.iter().collect(),
        }
    }
}

/// What a function may do with the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    None,
    Read,
    Write,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub note: String,
    pub access: Access,
    pub parameters: Vec<(String, Kind)>,
    pub result: Option<Kind>,
    pub body: Vec<Stmt>,
}

impl Function {
    pub fn visit_statements(&self, mut see: impl FnMut(&Stmt)) {
        for statement in &self.body {
            statement.visit(&mut see);
        }
    }

    pub fn visit_expressions(&self, mut see: impl FnMut(&Expr)) {
        self.visit_statements(|statement| {
            for expression in statement.expressions() {
                expression.visit(&mut see);
            }
        });
    }

    /// The variables that it reads.
    pub fn reads(&self) -> Vec<(Home, String)> {
        let mut reads = Vec::new();
        self.visit_expressions(|expression| {
            if let Expr::Read(place) = expression {
                reads.push((place.home, place.name.clone()));
            }
        });
        reads
    }

    /// The fields that it sets to anything but zero.
    pub fn fields_changed(&self) -> Vec<String> {
        let mut fields = Vec::new();
        self.visit_statements(|statement| match statement {
            Stmt::Assign(_, Expr::Number(0) | Expr::Truth(false)) => {}
            Stmt::Assign(place, _) if place.home == Home::State => fields.push(place.name.clone()),
            _ => {}
        });
        fields
    }

    /// The names of the functions that it calls.
    pub fn callees(&self) -> Vec<String> {
        let mut callees = Vec::new();
        self.visit_statements(|statement| {
            if let Stmt::Call(call) = statement {
                callees.push(call.function.clone());
            }
        });
        self.visit_expressions(|expression| {
            if let Expr::Call(call, _) = expression {
                callees.push(call.function.clone());
            }
        });
        callees
    }
}

/// A part of the state. It starts as zeros.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
    pub length: Option<usize>,
}

impl Field {
    pub fn bytes(&self) -> usize {
        let each = if self.kind == Kind::Number { 4 } else { 1 };
        each * self.length.unwrap_or(1)
    }
}

/// An array of constants.
#[derive(Clone, Debug)]
pub struct Table {
    pub name: String,
    pub values: Vec<i32>,
}

impl Table {
    /// The width of the narrowest signed integer that holds every value.
    pub fn bits(&self) -> usize {
        bits_for(self.values.iter().copied())
    }
}

/// The width of the narrowest signed integer that holds all of `values`.
pub fn bits_for(values: impl Iterator<Item = i32>) -> usize {
    let bits = |value: i32| match value {
        -0x80..0x80 => 8,
        -0x8000..0x8000 => 16,
        _ => 32,
    };
    values.map(bits).max().unwrap_or(8)
}

/// Onboard code, fitted to one robot and program.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub fields: Vec<Field>,
    pub tables: Vec<Table>,
    /// Each comes after all that it calls.
    pub functions: Vec<Function>,
}

impl Module {
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.name == name)
    }

    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.name == name)
    }

    /// The bytes of the state in C and Rust, on a target that aligns to four.
    pub fn state_size(&self) -> usize {
        let bytes: usize = self.fields.iter().map(Field::bytes).sum();
        bytes.next_multiple_of(4)
    }
}
