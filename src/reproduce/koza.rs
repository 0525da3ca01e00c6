//! Koza's wall follower (1992): his Figures 5 to 17, and Mataric's layers that he compares with.

use super::{Paper, Reproduction, Row, Runner, champion};
use evorover_lab::stats::{effort, quantile};
use evorover_lab::study::{Study, summary_table};
use evorover_lab::{
    CaseId, Detail, Error, Experiment, Generation, Policy, Result, Stored, Trace, load_program,
};
use evorover_report::chart::{Series, SeriesStyle, plot};
use evorover_report::sections::{episode, performance};
use evorover_report::{Content, Figure, Page, Scene};

/// Two examples, and a study for each of three contact rules.
pub const PAPER: Paper = Paper {
    name: "koza",
    run_count: 2 + 3 * SEEDS as usize,
    redraw,
};

/// The runs in each study.
const SEEDS: u64 = 30;
/// The tiles along the walls. The paper calls each one that is touched a hit.
const TILES: f64 = 56.0;
/// The generation in which the paper's first example was solved.
const PAPERS_LAST_GENERATION: usize = 57;

fn redraw(runner: &Runner) -> Result<Reproduction> {
    let example_1 = runner.run("example-1", "koza", &[])?;
    let example_2 = runner.run("example-2", "koza-2", &[])?;
    let studies = runner.studies(
        "contact-rules",
        "koza",
        &["search.population=2000", "search.generations=51"],
        SEEDS,
        "robot.contact=slide,stop,halt",
    )?;
    let experiment = &example_1.experiment;
    let case = experiment.evaluation_cases(Some(1))?[0];

    let mut page = Page {
        title: "Evolution of subsumption, reproduced".into(),
        lede: "Koza's wall follower (1992), rerun. The room and the contact rule are \
               reconstructions, and no one contact rule gives both the printed programs' scores \
               and the paper's difficulty, so all three are shown."
            .into(),
        ..Page::default()
    };
    add_room(&mut page, experiment, case)?;
    add_example_1(&mut page, &example_1, case)?;
    page.replay(experiment, case, &champion(&example_1)?)?;
    add_performance_curves(&mut page, &studies);
    add_example_2(&mut page, &example_2, case)?;
    add_matarics_layers(&mut page, experiment, case)?;

    let mut rows = vec![
        first_generation_row(&example_1),
        best_of_run_row(
            "Example 1",
            &example_1,
            "56 hits in generation 57, 145 nodes",
        ),
        best_of_run_row(
            "Example 2",
            &example_2,
            "56 hits in generation 102, 237 nodes",
        ),
    ];
    rows.extend(printed_program_rows(runner, experiment)?);
    rows.extend(studies.iter().flat_map(difficulty_rows));
    rows.push(time_row(&studies[0]));
    Ok(Reproduction { page, rows })
}

fn add_room(page: &mut Page, experiment: &Experiment, case: CaseId) -> Result<()> {
    // Only the start of the episode is drawn, so any program would do.
    let policy = load_program("TL", experiment)?.policy;
    let trace = Trace::record(experiment, experiment.case(case)?, &policy, Detail::ALL);

    let figures = vec![
        Scene::of_readings(&trace, 640).figure("Figure 5. The robot and its twelve sonars."),
        Scene::of_trace(&trace, 0, 640).figure("Figure 6. The 56 tiles."),
    ];
    page.section(
        "The room",
        "Red tiles are still to be touched, and green ones have been.",
        [Content::Figures(figures)],
    );
    Ok(())
}

fn add_example_1(page: &mut Page, run: &Stored, case: CaseId) -> Result<()> {
    let history = &run.checkpoint.findings.history;

    let mut paths = Vec::new();
    for (figure, theirs) in (7..=12).zip([0, 2, 9, 14, 49, 57]) {
        let ours = matching_generation(history, theirs);
        let best = &history[ours].champion;
        let policy = Policy::Trees(best.team(&run.experiment)?);
        let caption = format!(
            "Figure {figure}. Best of generation {ours} (the paper's {theirs}), {} nodes",
            best.size
        );
        paths.push(episode(&run.experiment, case, &policy, &caption)?);
    }

    let mut charts = vec![standardized_fitness(
        run,
        "Figure 13. Standardized fitness.",
    )];
    charts.extend([0, 6, 18, 30, 57].map(|theirs| hits_histogram(history, theirs)));

    let intro = format!(
        "Seed 1 took {} generations, where the paper's run took 58, so some pictures repeat.",
        history.len()
    );
    let blocks = [Content::Figures(paths), Content::Figures(charts)];
    page.section("Example 1", intro, blocks);
    Ok(())
}

/// The generation that is as far through our run as `theirs` is through the paper's, rounded.
fn matching_generation(history: &[Generation], theirs: usize) -> usize {
    let our_last = history.len() - 1;
    (theirs * our_last + PAPERS_LAST_GENERATION / 2) / PAPERS_LAST_GENERATION
}

/// Plots Koza's standardized fitness, which is the number of tiles missed.
fn standardized_fitness(run: &Stored, caption: &str) -> Figure {
    let history = &run.checkpoint.findings.history;
    let missed = history
        .iter()
        .map(|generation| generation.score.map(|score| TILES * (1.0 - score)));
    let series = [
        Series::line("best", missed.clone().map(|[best, _, _]| best)),
        Series::line("mean", missed.clone().map(|[_, mean, _]| mean)),
        Series::line("worst", missed.map(|[_, _, worst]| worst)),
    ];
    let labels = ["generation", "standardized fitness (tiles missed)"];
    plot(caption, labels, &series)
}

/// Plots the hits in our generation that matches the paper's generation `theirs`.
fn hits_histogram(history: &[Generation], theirs: usize) -> Figure {
    let ours = matching_generation(history, theirs);
    let counts = history[ours].histogram.iter().enumerate();
    let bars = counts.map(|(hits, &count)| [hits as f64, count.into()]);

    let caption = format!("Figure 14. Hits in generation {ours} (the paper's {theirs}).");
    let series = [Series::new("programs", SeriesStyle::Bars, bars)];
    plot(&caption, ["hits", "programs"], &series)
}

fn add_performance_curves(page: &mut Page, studies: &[Study]) {
    page.section(
        "Performance curves",
        format!("{SEEDS} seeds of 2,000 programs and 51 generations under each contact rule."),
        [
            Content::Figures(performance(studies, "Figure 15. ")),
            Content::Table(summary_table(studies)),
        ],
    );
}

fn add_example_2(page: &mut Page, run: &Stored, case: CaseId) -> Result<()> {
    let best = champion(run)?.policy;
    let figures = vec![
        standardized_fitness(run, "Figure 16. Standardized fitness."),
        episode(
            &run.experiment,
            case,
            &best,
            "Figure 17. The best of the run",
        )?,
    ];
    page.section(
        "Example 2",
        "Without SS, and with actions that return 0.",
        [Content::Figures(figures)],
    );
    Ok(())
}

fn add_matarics_layers(page: &mut Page, experiment: &Experiment, case: CaseId) -> Result<()> {
    let mataric = load_program("mataric", experiment)?;
    let layers = &mataric.layers.expect("mataric is written as layers")[0];
    let draw_without = |left_out: &[&str], caption: &str| {
        let remaining = layers.clone().without(left_out);
        let (tree, _) = remaining.to_program(false).map_err(Error::Failure)?;
        episode(experiment, case, &Policy::Trees(vec![tree]), caption)
    };

    let figures = vec![
        draw_without(&["align", "correct"], "Stroll and avoid")?,
        draw_without(&["correct"], "With align")?,
        draw_without(&[], "With correct, all four")?,
    ];
    page.section(
        "Mataric's layers",
        "Our own four layers in her style, added one at a time.",
        [Content::Figures(figures)],
    );
    Ok(())
}

fn first_generation_row(run: &Stored) -> Row {
    let histogram = &run.checkpoint.findings.history[0].histogram;
    let population: u32 = histogram.iter().sum();
    let percentages = [0..=0, 1..=1, 2..=2, 3..=10].map(|range| {
        let count: u32 = range.filter_map(|hits: usize| histogram.get(hits)).sum();
        format!("{:.0}%", 100.0 * f64::from(count) / f64::from(population))
    });
    Row {
        measure: "Generation 0 with 0, 1, 2, 3-10 hits".into(),
        paper: "57%, 20%, 7%, 15%",
        ours: percentages.join(", "),
    }
}

fn best_of_run_row(example: &str, run: &Stored, paper: &'static str) -> Row {
    let ours = run.status().best().map(|best| {
        let hits = TILES * best.score;
        format!(
            "{hits:.0} hits in generation {}, {} nodes",
            best.generation, best.size
        )
    });
    Row {
        measure: format!("{example}: best of run"),
        paper,
        ours: ours.unwrap_or_default(),
    }
}

/// How the programs that the paper prints or describes do in our simulator.
fn printed_program_rows(runner: &Runner, experiment: &Experiment) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (name, paper) in [
        ("koza-gen0", "17 hits"),
        ("koza-best", "56 hits at step 395"),
        ("koza-2-best", "56 hits"),
        ("mataric", "56 hits at step 203 (her own)"),
    ] {
        let assessment = runner.assess(experiment, vec![load_program(name, experiment)?], 1)?;
        let result = &assessment.results[0][0];
        let hits = TILES * result.score;
        rows.push(Row {
            measure: name.into(),
            paper,
            ours: format!("{hits:.0} hits at step {}", result.last_gain),
        });
    }
    Ok(rows)
}

/// How hard the problem is under one study's contact rule.
fn difficulty_rows(study: &Study) -> [Row; 2] {
    let (_, rule) = &study.varied[0];
    let curve = study.performance();
    let share_solved = curve[27.min(curve.len() - 1)].probability;
    let least_effort = if let Some(least) = effort(&curve)
        && let Some(individuals) = least.individuals
    {
        format!("{individuals} at generation {}", least.generation)
    } else {
        "no run succeeded".into()
    };

    [
        Row {
            measure: format!("Solved by generation 27, {rule}"),
            paper: "20%",
            ours: format!("{:.0}%", 100.0 * share_solved),
        },
        Row {
            measure: format!("Effort, {rule}"),
            paper: "1176000 at generation 27",
            ours: least_effort,
        },
    ]
}

fn time_row(slide_study: &Study) -> Row {
    let runs = slide_study.runs.iter();
    let seconds: Vec<f64> = runs.map(|run| run.checkpoint.seconds).collect();
    Row {
        measure: "Time for one run of the study".into(),
        paper: "about 4 hours",
        ours: format!("{:.1} s (median, slide)", quantile(&seconds, 0.5)),
    }
}
