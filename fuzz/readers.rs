//! Fuzzes one of the readers of users' files, and then uses whatever that reader accepts.
//!
//! The environment variable `READER` names the reader. This writes files in the current folder, so
//! `fuzz/run` starts it in a folder of its own.

#![no_main]

use evorover_gp::{Individual, SyntaxError, parse, parse_layers, parse_rules, print, simplify};
use evorover_lab::{
    Checkpoint, Compiled, Experiment, Extension, NamedProgram, Request, Result, Run, Stored,
    Threads, View, baselines,
};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Instant;

/// The folder of the run whose checkpoint is fuzzed.
const RUN_FOLDER: &str = "run";
const RUN_EXPERIMENT: &str = "run/experiment.toml";

/// A copy of the run's experiment file, which resuming the run may change.
const ORIGINAL_EXPERIMENT: &str = "experiment.toml";

/// The experiment in which programs are parsed and run.
static KOZA: LazyLock<Experiment> =
    LazyLock::new(|| Experiment::load(&Request::new("koza").set("task.steps=20")).unwrap());

/// The fingerprints that a checkpoint needs to belong to the run, which is made on first use.
static FINGERPRINTS: LazyLock<Vec<u32>> =
    LazyLock::new(|| create_small_run().stored.checkpoint.fingerprints);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);

    // An error is a fine answer to bad input. Only a panic, a hang or a flood of memory is a bug.
    let _ = match std::env::var("READER").unwrap().as_str() {
        "programs" => use_program(parse(&text, &KOZA.vocabulary)),
        "layers" => use_program(parse_layers(&text, &KOZA.vocabulary)),
        "rules" => use_program(parse_rules(&text, &KOZA.vocabulary)),
        "movingai" => use_movingai_map(bytes),
        "images" => use_floor_plan("input.png", bytes, Some(0.05)),
        "svg" => use_floor_plan("input.svg", bytes, Some(0.01)),
        "dxf" => use_floor_plan("input.dxf", bytes, None),
        "sdf" => use_floor_plan("input.world", bytes, None),
        "valetudo" => use_floor_plan("input.json", bytes, None),
        "experiments" => use_experiment(bytes),
        "checkpoints" => use_checkpoint(bytes),
        other => panic!("there is no reader `{other}`"),
    };
});

/// Prints, simplifies, runs and shows an individual, if it parsed.
fn use_program(parsed: std::result::Result<Individual, SyntaxError>) -> Result<()> {
    let Ok(individual) = parsed else {
        return Ok(());
    };
    let vocabulary = &KOZA.vocabulary;

    let read_back = parse(&print(&individual, vocabulary), vocabulary);
    assert_eq!(read_back.as_ref(), Ok(&individual));
    for tree in &individual {
        assert!(simplify(tree, vocabulary).size() <= tree.size());
    }
    run_briefly(&KOZA, &individual)?;

    let first_tree = NamedProgram::new("p", individual[..1].to_vec());
    for name in View::NAMES {
        View::named(name)?.render(&first_tree, &KOZA)?;
    }
    Ok(())
}

fn use_movingai_map(bytes: &[u8]) -> Result<()> {
    let file = "input.map";
    fs::write(file, bytes).unwrap();
    evorover_maps::read(Path::new(file), Default::default())?;

    run_baselines(&Request {
        maps: vec![file.into()],
        ..Request::new("koza")
    })
}

/// Reads a map, and checks that its arena is sound.
fn use_floor_plan(file: &str, bytes: &[u8], resolution: Option<f64>) -> Result<()> {
    fs::write(file, bytes).unwrap();
    let options = evorover_maps::Options {
        resolution,
        despeckle: true,
        keep_original: true,
        ..Default::default()
    };

    let area = evorover_maps::read(Path::new(file), options)?.plan.area();
    assert!(area.is_finite() && area > 0.0, "the area is {area}");
    Ok(())
}

fn use_experiment(bytes: &[u8]) -> Result<()> {
    let file = "input.toml";
    fs::write(file, bytes).unwrap();
    run_baselines(&Request::new(file))
}

/// Loads an experiment, and runs the first two baselines that suit it.
fn run_baselines(request: &Request) -> Result<()> {
    let experiment = Experiment::load(request)?;
    let untuned = baselines::BASELINES
        .iter()
        .filter_map(|baseline| baseline.program(&experiment, Default::default()));

    for individual in untuned.take(2) {
        run_briefly(&experiment, &individual)?;
    }
    Ok(())
}

/// Runs the first steps of one episode, and checks that the score is in range.
fn run_briefly(experiment: &Experiment, individual: &Individual) -> Result<()> {
    let case = experiment.case(experiment.evaluation_cases(Some(1))?[0])?;
    let compiled = Compiled::new(individual, experiment);

    let outcome = case.run(experiment, &compiled, case.steps.min(20), true);
    assert!((0.0..=1.0).contains(&outcome.score()));
    Ok(())
}

/// Tries the input as a whole checkpoint file. Random bytes almost never pass its checksum, so they
/// are also tried as the body of a valid file, from which the run is resumed for one generation.
fn use_checkpoint(bytes: &[u8]) -> Result<()> {
    let _ = Checkpoint::decode(bytes);

    let Ok(mut checkpoint) = serde_json::from_slice::<Checkpoint>(bytes) else {
        return Ok(());
    };
    checkpoint.fingerprints = FINGERPRINTS.clone();
    let one_more_generation = Extension {
        seconds: None,
        generations: Some(checkpoint.findings.history.len() + 1),
    };

    let folder = Path::new(RUN_FOLDER);
    fs::write(folder.join("checkpoint"), checkpoint.encode()).unwrap();
    fs::copy(ORIGINAL_EXPERIMENT, RUN_EXPERIMENT).unwrap();
    Stored::read(folder)?.status().json();

    let run = Run::open(folder, one_more_generation)?;
    let finished = run.complete(&Threads::default(), &(), Instant::now())?;
    finished.status().json();
    Ok(())
}

/// Creates a run that is quick to resume, in place of any that an earlier process left.
fn create_small_run() -> Run {
    let _ = fs::remove_dir_all(RUN_FOLDER);
    let request = Request::new("wall")
        .set("search.population=4")
        .set("search.validation=1")
        .set("task.steps=5")
        .set("world.kinds=koza")
        .set("search.rounds=[{keep=1,episodes=1,length=1}]");
    let experiment = Experiment::load(&request).unwrap();

    let run = Run::create(experiment, Some(Path::new(RUN_FOLDER)), None).unwrap();
    fs::copy(RUN_EXPERIMENT, ORIGINAL_EXPERIMENT).unwrap();
    run
}
