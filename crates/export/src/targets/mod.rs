//! The files that each target gets, the templates that they come from, and what each refuses.

/// The text of one template. Its variables are listed with their types, and `c` is the controller.
macro_rules! render {
    ($template:literal, $controller:expr $(, $name:ident: $type:ty = $value:expr)*) => {{
        #[derive(askama::Template)]
        #[template(path = $template, escape = "none")]
        struct File<'a> {
            #[allow(dead_code, reason = "some files are the same for every controller")]
            c: &'a Controller<'a>,
            $($name: $type),*
        }
        let file = File { c: $controller, $($name: $value),* };
        askama::Template::render(&file).expect("the templates only format text") + "\n"
    }};
}

mod compiled;
mod python;
mod thymio;

use crate::controller::Controller;
use crate::size::Size;
use crate::text::list;
use evorover_lab::Error;

/// Why a controller does not suit a target. It follows the word "because".
pub(crate) type Refusal = String;

/// One controller, as one target has it.
pub(crate) struct Package {
    /// Each file's path and text.
    pub files: Vec<(String, String)>,
    pub size: Size,
}

impl Package {
    fn new<const N: usize>(size: Size, files: [(&str, String); N]) -> Self {
        let files = files.map(|(path, text)| (path.into(), text));
        Self {
            files: files.into(),
            size,
        }
    }
}

pub struct Target {
    pub name: &'static str,
    /// The command that runs its self-test.
    pub test_command: &'static str,
    /// What its sizes are measured on.
    pub sized_for: &'static str,
    pub(crate) package: fn(&Controller) -> Result<Package, Refusal>,
}

const C: Target = Target {
    name: "c",
    test_command: "make test",
    sized_for: "on a Cortex-M0",
    package: compiled::c,
};

const PYTHON: Target = Target {
    name: "python",
    test_command: "python test_controller.py",
    sized_for: "for the source and its data, without the interpreter",
    package: python::module,
};

pub const TARGETS: &[Target] = &[
    C,
    Target {
        name: "rust",
        test_command: "cargo test",
        package: compiled::rust,
        ..C
    },
    PYTHON,
    Target {
        name: "ros2",
        package: python::ros2,
        ..PYTHON
    },
    Target {
        name: "arduino",
        test_command: "make -C extras test",
        sized_for: "on an Uno, with the example sketch",
        package: compiled::arduino,
    },
    Target {
        name: "crazyflie",
        package: python::crazyflie,
        ..PYTHON
    },
    Target {
        name: "aseba",
        sized_for: "in a Thymio's virtual machine",
        package: thymio::aseba,
        ..PYTHON
    },
];

impl Target {
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        TARGETS
            .iter()
            .find(|target| target.name == name)
            .ok_or_else(|| {
                let choices = list(TARGETS.iter().map(|target| target.name));
                Error::Input(format!(
                    "there is no target `{name}`; the choices are {choices}"
                ))
            })
    }
}

/// Refuses a size that is over a board's budget. `advice` says what to do then.
fn check_fit(size: Size, budget: Size, board: &str, advice: &str) -> Result<(), Refusal> {
    for (needed, available, memory) in [
        (size.ram, budget.ram, "RAM"),
        (size.flash, budget.flash, "flash"),
    ] {
        if needed > available {
            return Err(format!(
                "it needs up to {needed} bytes of {memory}, and {board} has {available}; {advice}"
            ));
        }
    }
    Ok(())
}

/// Refuses a program that reads an input which the target's own code cannot supply.
fn check_inputs(controller: &Controller, supplied: impl Fn(&str) -> bool) -> Result<(), Refusal> {
    match controller
        .variables
        .given
        .iter()
        .find(|field| !supplied(&field.id))
    {
        Some(field) => Err(format!(
            "it reads `{}`, which that target cannot supply",
            field.id.to_uppercase()
        )),
        None => Ok(()),
    }
}
