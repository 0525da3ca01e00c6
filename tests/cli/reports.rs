//! The HTML reports, the redrawn papers and the tutorial.

use crate::*;

#[test]
fn the_report_works_in_a_browser() {
    let check = "command -v chromium && python3 -c 'import playwright'";
    if !available(check, "the browser test") {
        return;
    }

    // These names would break a page that did not escape them.
    let program = "</script><b>x.lisp";
    let folder = "<b>x";

    let desk = Desk::new();
    desk.write(program, desk.ok("show koza-best --on koza"));
    desk.ok(&format!(
        "eval '{program}' mataric --on koza --report eval.html --trace trace.json"
    ));
    desk.ok(&format!(
        "run explore {SMALL} --set search.generations=3 --out '{folder}'"
    ));
    desk.ok(
        "run koza --set search.population=200 --set search.generations=8 --seeds 1..3 --out study",
    );

    let script = format!("python3 '{REPOSITORY}/tests/cli/browser.py'");
    shell(desk.root(), &script);
}

#[test]
fn a_report_can_be_written_again_and_stays_small_for_huge_episodes() {
    let desk = Desk::new();
    desk.ok("run koza --set search.generations=2 --out a");
    std::fs::remove_file(desk.path("a/report.html")).unwrap();
    desk.ok("report a");
    assert!(desk.read("a/report.html").contains("hits histogram"));

    for huge in [
        "--set task.steps=1000000 --set team.size=1",
        "--set team.size=1000 --set task.steps=1000",
    ] {
        desk.ok(&format!(
            "eval bounce --on ito --set world.kinds=maze --episodes 1 {huge} --report big.html"
        ));
        assert!(desk.read("big.html").len() < 25_000_000);
    }
}

#[test]
fn each_paper_is_redrawn_with_every_figure() {
    let desk = Desk::new();
    let tiny = "--set search.population=9 --set search.generations=2 --set task.steps=100";
    for (paper, figures) in [("koza", 5..=17), ("ito", 2..=5)] {
        let table = desk.ok(&format!("reproduce {paper} --out {paper} {tiny}"));
        assert_contains(&table, "paper");

        let page = desk.read(&format!("{paper}/report.html"));
        for figure in figures {
            let caption = format!("Figure {figure}.");
            assert!(page.contains(&caption), "{paper} has no {caption}");
        }
    }
}

/// Runs the tutorial's commands, with each search cut short.
#[test]
fn the_tutorial_runs() {
    let tutorial = include_str!("../../docs/tutorial.md");
    let code_blocks = tutorial.split("```").skip(1).step_by(2);
    let shell_blocks: Vec<&str> = code_blocks
        .filter_map(|block| block.strip_prefix("sh\n"))
        .collect();
    assert!(shell_blocks.len() > 5);

    let commands = shell_blocks
        .concat()
        .replace(
            "--time 60s",
            "--set search.generations=1 --set search.population=8",
        )
        .replace("--time 30s", "--set search.generations=2")
        .replace("--episodes 50", "--episodes 2");
    let binaries = Path::new(BINARY).parent().unwrap().display();
    let script = format!("PATH='{binaries}':$PATH\n{commands}");
    shell(Desk::new().root(), &script);
}
