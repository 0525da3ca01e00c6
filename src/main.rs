//! The `evorover` program. The Python package installs the same command, with Dask added.

fn main() -> std::process::ExitCode {
    evorover::cli::main(std::env::args_os(), None).into()
}
