//! Feeds one reader, named by `READER`, and uses whatever it accepts. `fuzz/run` starts it in a folder of its own.

#![no_main]

use evorover_gp::{Individual, parse, parse_layers, print, simplify};
use evorover_lab::{
    Checkpoint, Compiled, Experiment, Extension, NamedProgram, Request, Result, Run, Stored,
    Threads, View, baselines,
};
use std::path::Path;
use std::sync::LazyLock;

static KOZA: LazyLock<Experiment> =
    LazyLock::new(|| Experiment::load(&Request::new("koza").set("task.steps=20")).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    // A refusal is as good as an answer. A panic, a hang or a flood of memory is a find.
    let _ = match std::env::var("READER").unwrap().as_str() {
        "programs" => parse(&text, &KOZA.vocabulary).map_or(Ok(()), program),
        "layers" => parse_layers(&text, &KOZA.vocabulary).map_or(Ok(()), program),
        "movingai" => map(bytes),
        "experiments" => experiment(bytes),
        "checkpoints" => checkpoint(bytes),
        other => panic!("there is no reader `{other}`"),
    };
});

fn drive(experiment: &Experiment, team: &Individual) -> Result<()> {
    let case = experiment.case(experiment.evaluation_cases(Some(1))?[0])?;
    let score = case
        .run(
            experiment,
            &Compiled::new(team, experiment),
            case.steps.min(20),
            true,
        )
        .score();
    assert!((0.0..=1.0).contains(&score));
    Ok(())
}

fn program(team: Individual) -> Result<()> {
    let vocabulary = &KOZA.vocabulary;
    assert_eq!(
        parse(&print(&team, vocabulary), vocabulary).as_ref(),
        Ok(&team)
    );
    assert!(
        team.iter()
            .all(|tree| simplify(tree, vocabulary).size() <= tree.size())
    );
    drive(&KOZA, &team)?;
    let program = NamedProgram::new("p", team[..1].to_vec());
    View::NAMES
        .iter()
        .try_for_each(|name| View::named(name)?.render(&program, &KOZA).map(drop))
}

fn map(bytes: &[u8]) -> Result<()> {
    std::fs::write("input.map", bytes).unwrap();
    evorover_maps::read(Path::new("input.map"), Default::default())?;
    bounce(&Request {
        maps: vec!["input.map".into()],
        ..Request::new("koza")
    })
}

fn experiment(bytes: &[u8]) -> Result<()> {
    std::fs::write("input.toml", bytes).unwrap();
    bounce(&Request::new("input.toml"))
}

fn bounce(request: &Request) -> Result<()> {
    let experiment = Experiment::load(request)?;
    let untuned = baselines::BASELINES
        .iter()
        .filter_map(|baseline| baseline.program(&experiment, Default::default()));
    untuned
        .take(2)
        .try_for_each(|team| drive(&experiment, &team))
}

/// The input is tried as a whole file, and as the body of one whose checksums are right.
fn checkpoint(bytes: &[u8]) -> Result<()> {
    static FINGERPRINTS: LazyLock<Vec<u32>> = LazyLock::new(|| {
        let _ = std::fs::remove_dir_all("run");
        let small = Request::new("wall")
            .set("search.population=4")
            .set("search.validation=1")
            .set("task.steps=5");
        let small = small
            .set("world.kinds=koza")
            .set("search.rounds=[{keep=1,episodes=1,length=1}]");
        let run = Run::create(
            Experiment::load(&small).unwrap(),
            Some(Path::new("run")),
            None,
        )
        .unwrap();
        std::fs::copy("run/experiment.toml", "experiment.toml").unwrap();
        run.stored.checkpoint.fingerprints
    });
    let _ = Checkpoint::decode(bytes);
    let Ok(checkpoint) = serde_json::from_slice::<Checkpoint>(bytes) else {
        return Ok(());
    };
    let generations = Some(checkpoint.findings.history.len() + 1);
    let checkpoint = Checkpoint {
        fingerprints: FINGERPRINTS.clone(),
        ..checkpoint
    }
    .encode();
    std::fs::write("run/checkpoint", checkpoint).unwrap();
    std::fs::copy("experiment.toml", "run/experiment.toml").unwrap();
    Stored::read(Path::new("run"))?.status().json();
    let run = Run::open(
        Path::new("run"),
        Extension {
            seconds: None,
            generations,
        },
    )?;
    run.complete(&Threads::default(), &(), std::time::Instant::now())?
        .status()
        .json();
    Ok(())
}
