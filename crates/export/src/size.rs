//! What a controller takes of a robot's flash and RAM.
//!
//! No compiler is at hand, so code is measured by counting its parts. The rates err on the large
//! side, and a test checks them against GCC.

use crate::controller::Controller;
use crate::translate::ir::{Function, Module, Stmt};

/// The bytes that an export needs, at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub flash: usize,
    pub ram: usize,
}

/// What compiled code takes on one kind of processor, in bytes.
pub struct Processor {
    /// The templates' own code, and the compiler's routines for wide arithmetic.
    fixed: usize,
    /// Each statement, operator and operand of the onboard code.
    per_part: usize,
    /// Each instruction of the program, and each step of a score.
    per_instruction: usize,
}

pub const CORTEX_M0: Processor = Processor {
    fixed: 1500,
    per_part: 3,
    per_instruction: 16,
};
pub const AVR: Processor = Processor {
    fixed: 2500,
    per_part: 10,
    per_instruction: 50,
};

/// The stack that a call takes beside its variables, and that the templates' own calls take.
const CALL_BYTES: usize = 24;
const TEMPLATE_STACK: usize = 128;

impl Processor {
    pub fn size_of(&self, controller: &Controller) -> Size {
        let module = &controller.module;
        let parts: usize = module.functions.iter().map(parts_of).sum();
        let tables = module
            .tables
            .iter()
            .map(|table| table.values.len() * table.bits() / 8);
        let instructions = controller.instruction_count();
        let grid_code = if controller.has_grid() { self.fixed } else { 0 };
        let code =
            self.fixed + grid_code + self.per_part * parts + self.per_instruction * instructions;
        Size {
            flash: code + tables.sum::<usize>() + controller.sensor_table_bytes(),
            ram: data_bytes(controller),
        }
    }
}

/// The state, the evidence grid, one step's input and the stack.
pub fn data_bytes(controller: &Controller) -> usize {
    let module = &controller.module;
    let stacks = module
        .functions
        .iter()
        .map(|function| stack_of(module, function));
    let stack = TEMPLATE_STACK + 4 * controller.variables.ranges.len() + stacks.max().unwrap_or(0);
    controller.state_size() + controller.grid_bytes() + 4 * controller.sensors.len() + stack
}

fn parts_of(function: &Function) -> usize {
    let mut parts = 0;
    function.visit_statements(|_| parts += 1);
    function.visit_expressions(|_| parts += 1);
    parts
}

/// The stack that a function takes, with the deepest of its calls.
fn stack_of(module: &Module, function: &Function) -> usize {
    let mut numbers = function.parameters.len();
    function.visit_statements(|statement| {
        if let Stmt::Let { length, .. } = statement {
            numbers += length.unwrap_or(1);
        }
    });
    let callees = function.callees();
    let callees = callees.iter().filter_map(|name| module.function(name));
    let deepest = callees.map(|callee| stack_of(module, callee)).max();
    CALL_BYTES + 4 * numbers + deepest.unwrap_or(0)
}
