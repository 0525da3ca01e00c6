use crate::*;

const HOSTILE: &str = "</script><b>x";

#[test]
fn the_report_works_in_a_browser() {
    if !available(
        "command -v chromium && python3 -c 'import playwright'",
        "the browser test",
    ) {
        return;
    }
    let desk = Desk::new();
    desk.write(
        &format!("{HOSTILE}.lisp"),
        desk.ok("show koza-best --on koza"),
    );
    desk.ok(&format!(
        "eval '{HOSTILE}.lisp' mataric --on koza --report eval.html --trace trace.json"
    ));
    desk.ok(&format!(
        "run explore {SMALL} --set search.generations=3 --out '<b>x'"
    ));
    desk.ok(
        "run koza --set search.population=200 --set search.generations=8 --seeds 1..3 --out study",
    );
    shell(
        desk.0.path(),
        &format!(
            "python3 '{}/tests/cli/browser.py'",
            env!("CARGO_MANIFEST_DIR")
        ),
    );
}

#[test]
fn a_report_can_be_written_again_and_stays_small_for_huge_episodes() {
    let desk = Desk::new();
    desk.ok("run koza --set search.generations=2 --out a");
    std::fs::remove_file(desk.path("a/report.html")).unwrap();
    desk.ok("report a");
    assert!(desk.read("a/report.html").contains("hits histogram"));
    for setting in [
        "--set task.steps=1000000 --set team.size=1",
        "--set team.size=1000 --set task.steps=1000",
    ] {
        desk.ok(&format!(
            "eval bounce --on ito --set world.kinds=maze --episodes 1 {setting} --report big.html"
        ));
        assert!(desk.read("big.html").len() < 25_000_000);
    }
}

#[test]
fn each_paper_is_redrawn_with_every_figure() {
    let desk = Desk::new();
    for (paper, figures) in [("koza", 5..=17), ("ito", 2..=5)] {
        let table = desk.ok(&format!(
            "reproduce {paper} --out {paper} --set search.population=9 --set search.generations=2 --set task.steps=100"
        ));
        let page = desk.read(&format!("{paper}/report.html"));
        assert!(
            table.contains("paper")
                && figures
                    .into_iter()
                    .all(|figure| page.contains(&format!("Figure {figure}."))),
            "{paper}"
        );
    }
}

/// The tutorial's commands, with each search cut short.
#[test]
fn the_tutorial_runs() {
    let (desk, text) = (Desk::new(), include_str!("../../docs/tutorial.md"));
    let blocks: Vec<&str> = text
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix("sh\n"))
        .collect();
    assert!(blocks.len() > 5);
    let binary = PathBuf::from(env!("CARGO_BIN_EXE_evorover"));
    let script = blocks
        .concat()
        .replace("--time 60s", "--time 1s --set search.population=8")
        .replace("--time 30s", "--time 1s")
        .replace("--episodes 50", "--episodes 2");
    shell(
        desk.0.path(),
        &format!(
            "PATH='{}':$PATH\n{script}",
            binary.parent().unwrap().display()
        ),
    );
}
