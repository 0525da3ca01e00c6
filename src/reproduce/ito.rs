//! Ito's Figures 2 to 5, his lone robot in the hall, and his team modes.

use super::{Bench, champion};
use evorover_lab::stats::{Estimate, holm, rank_test};
use evorover_lab::study::Study;
use evorover_lab::{NamedProgram, Result, load_program, mean};
use evorover_report::chart::{Series, SeriesStyle, intervals, plot};
use evorover_report::sections::{episode, time_course};
use evorover_report::{Content, Page, Scene};

const SEEDS: u64 = 6;
pub const RUNS: usize = 1 + 3 * SEEDS as usize;

/// The least-squares line through values at 0, 1, 2 and so on.
fn trend(name: &str, values: &[f64]) -> Series {
    let (middle, level) = (
        (values.len() - 1) as f64 / 2.0,
        mean(values.iter().copied()),
    );
    let moment = |of: &dyn Fn(usize) -> f64| {
        (0..values.len())
            .map(|i| (i as f64 - middle) * of(i))
            .sum::<f64>()
    };
    let slope = moment(&|i| values[i]) / moment(&|i| i as f64).max(1e-9);
    Series::new(
        format!("{name}, fitted"),
        SeriesStyle::Line,
        [0.0, 2.0 * middle].map(|x| [x, level + slope * (x - middle)]),
    )
}

pub fn redraw(bench: &Bench) -> Result<(Page, Vec<[String; 3]>)> {
    let run = bench.run(
        "figure-3",
        "ito",
        &["search.population=100", "task.steps=15000"],
    )?;
    let brief = [
        "search.population=90",
        "search.generations=25",
        "task.steps=4000",
        "search.stop_at=false",
    ];
    let modes = bench.studies(
        "team-modes",
        "ito",
        &brief,
        SEEDS,
        "team.mode=shared,per-robot,coevolved",
    )?;
    let (ito, history) = (
        &bench.experiment("ito", &[])?,
        &run.checkpoint.findings.history,
    );
    let cases = ito.evaluation_cases(Some(1))?;
    let (maze, room) = (cases[0], cases[cases.len() - 1]);
    let lede = "Ito's mapping team, rerun. His world generators and wall follower are not published, so ours stand in. On our mazes a \
                competent wall follower beats both his printed program and the one that his search finds here.";
    let mut page = Page {
        title: "Simple robots in a complex world, reproduced".into(),
        lede: lede.into(),
        ..Page::default()
    };

    let plan =
        |id, caption: &str| Ok(Scene::of_walls(&ito.case(id)?.instance.world, 640).figure(caption));
    let worlds: Result<_> = [
        (room, "Figure 2. A room of 90 obstacles."),
        (maze, "Figure 2. A maze of 160 walls."),
    ]
    .into_iter()
    .map(|(id, caption)| plan(id, caption))
    .collect();
    page.section(
        "The worlds",
        "Both kinds are drawn afresh in each generation.",
        [Content::Figures(worlds?)],
    );

    let [best, average] = [0, 1].map(|i| {
        history
            .iter()
            .map(|generation| generation.score[i])
            .collect::<Vec<_>>()
    });
    let series = [
        Series::line("best", best.clone()),
        Series::line("mean", average.clone()),
        trend("best", &best),
        trend("mean", &average),
    ];
    let curve = plot(
        "Figure 3. The best and mean score, with least-squares fits.",
        ["generation", "share mapped"],
        &series,
    );
    page.section(
        "The run",
        "Seed 1, with 100 programs and 15,000 steps. The worlds change, so the curves are noisy.",
        [Content::Figures(vec![curve])],
    );

    let programs = vec![
        champion(&run)?,
        load_program("ito-best", ito)?,
        load_program("wall-follower", ito)?,
    ];
    let mut maps = vec![plan(maze, "Figure 4. The true map.")?];
    for program in &programs {
        maps.push(episode(
            ito,
            maze,
            &program.policy,
            &format!("Figure 4. Mapped by {}", program.name),
        )?);
    }
    let courses = vec![
        time_course(ito, maze, &programs, "Figure 5. Through time, on a maze.")?,
        time_course(ito, room, &programs, "Figure 5. Through time, on a room.")?,
    ];
    let many = bench.assess(ito, programs.clone(), 50)?;
    let blocks = [
        Content::Figures(maps),
        Content::Figures(courses),
        Content::Table(many.table().trimmed()),
    ];
    page.section(
        "Against a wall follower",
        "Dark dots are mapped wall. The pictures are of one unseen world, and the table of 50 of each kind.",
        blocks,
    );
    page.replay(ito, maze, &programs[1])?;

    let hall = bench.experiment("ito", &["world.kinds=hall", "team.size=1"])?;
    let centre = hall.evaluation_cases(Some(1))?[0];
    let (case, mut escape) = (hall.case(centre)?, 0.0f32);
    let mut watch = |record: evorover_sim::StepRecord| {
        let sensed = record.truth;
        escape = escape.max(sensed.pose.at.distance(case.starts[0].at));
    };
    case.watch(&hall, &programs[1].policy, &mut watch);
    let alone = vec![
        episode(
            &hall,
            centre,
            &programs[1].policy,
            "ito-best, from the centre",
        )?,
        time_course(&hall, centre, &programs[1..2], "Its score through time.")?,
    ];
    page.section(
        "Alone in the hall",
        "The paper says that its winner circles for thousands of steps before it escapes.",
        [Content::Figures(alone)],
    );

    let tested = |study: &Study| {
        let champions: Vec<NamedProgram> =
            study.runs.iter().map(champion).collect::<Result<_>>()?;
        let assessment = bench.assess(&study.runs[0].experiment, champions, 20)?;
        Ok((
            study.varied[0].1.clone(),
            (0..study.runs.len())
                .map(|i| mean(assessment.scores(i).into_iter()))
                .collect::<Vec<f64>>(),
        ))
    };
    let tested: Vec<(String, Vec<f64>)> = modes.iter().map(tested).collect::<Result<_>>()?;
    let estimates: Vec<_> = tested
        .iter()
        .map(|(mode, scores)| (mode.clone(), Estimate::of(scores)))
        .collect();
    let figure = intervals(
        "The champions' mean score on unseen worlds, with 95% intervals over runs.",
        &estimates,
    );
    page.section("Team modes", format!("Brief runs at equal budgets, as in the paper: {SEEDS} seeds of 90 programs, 25 generations and 4,000 steps."), [Content::Figures(vec![figure])]);

    let found = run.status().best().map(|best| {
        format!(
            "{:.3} in generation {} of {}",
            best.score,
            best.generation,
            history.len()
        )
    });
    let mut rows = vec![
        [
            "Best of the Figure 3 run".into(),
            "0.90 in generation 37".into(),
            found.unwrap_or_default(),
        ],
        [
            "Time for that run".into(),
            "10 to 25 hours".into(),
            format!("{:.0} s", run.checkpoint.seconds),
        ],
    ];
    for (i, paper) in ["-", "0.963 on one map", "0.386 on one map (his own)"]
        .into_iter()
        .enumerate()
    {
        let on = |world: &str| {
            mean(
                many.results[i]
                    .iter()
                    .filter(|episode| episode.world == world)
                    .map(|episode| episode.score)
                    .collect::<Vec<_>>()
                    .into_iter(),
            )
        };
        rows.push([
            format!("Share mapped by {}", programs[i].name),
            paper.into(),
            format!("{:.3} of mazes, {:.3} of rooms", on("maze"), on("room")),
        ]);
    }
    let escaped = format!(
        "at most {escape:.0} units of the 400 to a wall in {} steps",
        case.steps
    );
    rows.push([
        "How far ito-best gets from the hall's centre".into(),
        "to the wall after several thousand steps".into(),
        escaped,
    ]);
    let p = holm(
        &tested[1..]
            .iter()
            .map(|mode| rank_test(&mode.1, &tested[0].1).p)
            .collect::<Vec<_>>(),
    );
    for ((mode, estimate), p) in estimates[1..].iter().zip(p) {
        rows.push([
            format!("Gain of {mode} over shared"),
            "none significant".into(),
            format!(
                "{:+.3}, Holm's p = {p:.3}",
                estimate.mean - estimates[0].1.mean
            ),
        ]);
    }
    Ok((page, rows))
}
