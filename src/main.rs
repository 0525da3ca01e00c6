fn main() -> std::process::ExitCode {
    evorover::cli::main(std::env::args_os(), None).into()
}
