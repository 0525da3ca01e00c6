//! Ito's mapping team: his Figures 2 to 5, his lone robot in the hall, and his team modes.

use super::{Paper, Reproduction, Row, Runner, champion};
use evorover_lab::stats::{Estimate, holm, rank_test};
use evorover_lab::study::Study;
use evorover_lab::{
    Assessment, CaseId, Experiment, NamedProgram, Result, Stored, load_program, mean,
};
use evorover_report::chart::{Series, SeriesStyle, intervals, plot};
use evorover_report::sections::{episode, time_course};
use evorover_report::{Content, Figure, Page, Scene};
use evorover_sim::StepRecord;

/// One long run, and a study for each of three team modes.
pub const PAPER: Paper = Paper {
    name: "ito",
    run_count: 1 + 3 * SEEDS as usize,
    redraw,
};

/// The runs in each study.
const SEEDS: u64 = 6;
const LONG_RUN: &[&str] = &["search.population=100", "task.steps=15000"];
const BRIEF_RUN: &[&str] = &[
    "search.population=90",
    "search.generations=25",
    "task.steps=4000",
    "search.stop_at=false",
];

fn redraw(runner: &Runner) -> Result<Reproduction> {
    let run = runner.run("figure-3", "ito", LONG_RUN)?;
    let vary = "team.mode=shared,per-robot,coevolved";
    let studies = runner.studies("team-modes", "ito", BRIEF_RUN, SEEDS, vary)?;
    let modes = test_team_modes(runner, &studies)?;

    let worlds = Worlds::new(runner.experiment("ito", &[])?)?;
    let hall = runner.experiment("ito", &["world.kinds=hall", "team.size=1"])?;
    let itos_best = load_program("ito-best", &worlds.experiment)?;
    let wall_follower = load_program("wall-follower", &worlds.experiment)?;
    let programs = vec![champion(&run)?, itos_best.clone(), wall_follower];
    let assessment = runner.assess(&worlds.experiment, programs, 50)?;

    let mut page = Page {
        title: "Simple robots in a complex world, reproduced".into(),
        lede: "Ito's mapping team, rerun. His world generators and wall follower are not \
               published, so ours stand in. On our mazes a competent wall follower beats both his \
               printed program and the one that his search finds here."
            .into(),
        ..Page::default()
    };
    add_worlds(&mut page, &worlds)?;
    add_run(&mut page, &run);
    add_against_wall_follower(&mut page, &worlds, &assessment)?;
    page.replay(&worlds.experiment, worlds.maze, &itos_best)?;
    add_alone_in_hall(&mut page, &hall, &itos_best)?;
    add_team_modes(&mut page, &modes);

    let mut rows = Vec::from(run_rows(&run));
    rows.extend(share_mapped_rows(&assessment));
    rows.push(hall_row(&hall, &itos_best)?);
    rows.extend(team_mode_rows(&modes));
    Ok(Reproduction { page, rows })
}

/// The paper's experiment, with the one maze and the one room that the figures show.
struct Worlds {
    experiment: Experiment,
    maze: CaseId,
    room: CaseId,
}

impl Worlds {
    fn new(experiment: Experiment) -> Result<Self> {
        let cases = experiment.evaluation_cases(Some(1))?;
        Ok(Self {
            experiment,
            maze: cases[0],
            room: cases[cases.len() - 1],
        })
    }

    fn draw_walls(&self, case: CaseId, caption: &str) -> Result<Figure> {
        let case = self.experiment.case(case)?;
        Ok(Scene::of_walls(&case.instance.world, 640).figure(caption))
    }
}

/// How the champions bred in one team mode do on unseen worlds.
struct TeamMode {
    name: String,
    /// The mean score of each run's champion.
    scores: Vec<f64>,
}

fn test_team_modes(runner: &Runner, studies: &[Study]) -> Result<Vec<TeamMode>> {
    let mut modes = Vec::new();
    for study in studies {
        let (_, name) = &study.varied[0];
        let champions = study.runs.iter().map(champion).collect::<Result<_>>()?;
        let assessment = runner.assess(&study.runs[0].experiment, champions, 20)?;
        let scores = (0..study.runs.len()).map(|run| mean(assessment.scores(run).into_iter()));
        modes.push(TeamMode {
            name: name.clone(),
            scores: scores.collect(),
        });
    }
    Ok(modes)
}

fn add_worlds(page: &mut Page, worlds: &Worlds) -> Result<()> {
    let figures = vec![
        worlds.draw_walls(worlds.room, "Figure 2. A room of 90 obstacles.")?,
        worlds.draw_walls(worlds.maze, "Figure 2. A maze of 160 walls.")?,
    ];
    page.section(
        "The worlds",
        "Both kinds are drawn afresh in each generation.",
        [Content::Figures(figures)],
    );
    Ok(())
}

fn add_run(page: &mut Page, run: &Stored) {
    let history = &run.checkpoint.findings.history;
    let scores = history.iter().map(|generation| generation.score);
    let bests: Vec<f64> = scores.clone().map(|[best, _, _]| best).collect();
    let means: Vec<f64> = scores.map(|[_, mean, _]| mean).collect();

    let chart = plot(
        "Figure 3. The best and mean score, with least-squares fits.",
        ["generation", "share mapped"],
        &[
            Series::line("best", bests.clone()),
            Series::line("mean", means.clone()),
            least_squares_line("best, fitted", &bests),
            least_squares_line("mean, fitted", &means),
        ],
    );
    page.section(
        "The run",
        "Seed 1, with 100 programs and 15,000 steps. The worlds change, so the curves are noisy.",
        [Content::Figures(vec![chart])],
    );
}

/// The line that best fits values at x = 0, 1, 2 and so on.
fn least_squares_line(name: &str, values: &[f64]) -> Series {
    let last_x = (values.len() - 1) as f64;
    let mean_x = last_x / 2.0;
    let mean_y = mean(values.iter().copied());

    let points = values.iter().enumerate().map(|(x, &y)| [x as f64, y]);
    let covariance: f64 = points.clone().map(|[x, y]| (x - mean_x) * y).sum();
    let variance: f64 = points.map(|[x, _]| (x - mean_x) * x).sum();
    let slope = covariance / variance.max(1e-9);

    let ends = [0.0, last_x].map(|x| [x, mean_y + slope * (x - mean_x)]);
    Series::new(name, SeriesStyle::Line, ends)
}

fn add_against_wall_follower(
    page: &mut Page,
    worlds: &Worlds,
    assessment: &Assessment,
) -> Result<()> {
    let experiment = &worlds.experiment;
    let programs = &assessment.programs;

    let mut maps = vec![worlds.draw_walls(worlds.maze, "Figure 4. The true map.")?];
    for program in programs {
        let caption = format!("Figure 4. Mapped by {}", program.name);
        maps.push(episode(experiment, worlds.maze, &program.policy, &caption)?);
    }

    let mut charts = Vec::new();
    for (case, kind) in [(worlds.maze, "maze"), (worlds.room, "room")] {
        let caption = format!("Figure 5. Through time, on a {kind}.");
        charts.push(time_course(experiment, case, programs, &caption)?);
    }

    page.section(
        "Against a wall follower",
        "Dark dots are mapped wall. \
         The pictures are of one unseen world, and the table of 50 of each kind.",
        [
            Content::Figures(maps),
            Content::Figures(charts),
            Content::Table(assessment.table().trimmed()),
        ],
    );
    Ok(())
}

fn add_alone_in_hall(page: &mut Page, hall: &Experiment, itos_best: &NamedProgram) -> Result<()> {
    let case = hall.evaluation_cases(Some(1))?[0];
    let programs = std::slice::from_ref(itos_best);
    let figures = vec![
        episode(hall, case, &itos_best.policy, "ito-best, from the centre")?,
        time_course(hall, case, programs, "Its score through time.")?,
    ];
    page.section(
        "Alone in the hall",
        "The paper says that its winner circles for thousands of steps before it escapes.",
        [Content::Figures(figures)],
    );
    Ok(())
}

fn add_team_modes(page: &mut Page, modes: &[TeamMode]) {
    let estimates: Vec<_> = modes
        .iter()
        .map(|mode| (mode.name.clone(), Estimate::of(&mode.scores)))
        .collect();
    let caption = "The champions' mean score on unseen worlds, with 95% intervals over runs.";
    let chart = intervals(caption, &estimates);

    let intro = format!(
        "Brief runs at equal budgets, as in the paper: \
         {SEEDS} seeds of 90 programs, 25 generations and 4,000 steps."
    );
    page.section("Team modes", intro, [Content::Figures(vec![chart])]);
}

fn run_rows(run: &Stored) -> [Row; 2] {
    let generations = run.checkpoint.findings.history.len();
    let best = run.status().best().map(|best| {
        format!(
            "{:.3} in generation {} of {generations}",
            best.score, best.generation
        )
    });
    [
        Row {
            measure: "Best of the Figure 3 run".into(),
            paper: "0.90 in generation 37",
            ours: best.unwrap_or_default(),
        },
        Row {
            measure: "Time for that run".into(),
            paper: "10 to 25 hours",
            ours: format!("{:.0} s", run.checkpoint.seconds),
        },
    ]
}

/// `assessment` is of our champion, Ito's and the wall follower, in that order.
fn share_mapped_rows(assessment: &Assessment) -> Vec<Row> {
    let papers_scores = ["-", "0.963 on one map", "0.386 on one map (his own)"];

    let mut rows = Vec::new();
    for (program, paper) in papers_scores.into_iter().enumerate() {
        let [mazes, rooms] = ["maze", "room"].map(|world| {
            let scores: Vec<f64> = assessment.results[program]
                .iter()
                .filter(|result| result.world == world)
                .map(|result| result.score)
                .collect();
            mean(scores.into_iter())
        });
        rows.push(Row {
            measure: format!("Share mapped by {}", assessment.programs[program].name),
            paper,
            ours: format!("{mazes:.3} of mazes, {rooms:.3} of rooms"),
        });
    }
    rows
}

fn hall_row(hall: &Experiment, itos_best: &NamedProgram) -> Result<Row> {
    let case = hall.case(hall.evaluation_cases(Some(1))?[0])?;
    let centre = case.starts[0].at;

    let mut furthest = 0.0_f32;
    let mut on_step = |step: StepRecord| {
        furthest = furthest.max(step.truth.pose.at.distance(centre));
    };
    case.watch(hall, &itos_best.policy, &mut on_step);

    let steps = case.steps;
    Ok(Row {
        measure: "How far ito-best gets from the hall's centre".into(),
        paper: "to the wall after several thousand steps",
        ours: format!("at most {furthest:.0} units of the 400 to a wall in {steps} steps"),
    })
}

/// Compares each mode with the first, in which all the robots share one program.
fn team_mode_rows(modes: &[TeamMode]) -> Vec<Row> {
    let shared = &modes[0];
    let others = &modes[1..];
    let p_values: Vec<f64> = others
        .iter()
        .map(|mode| rank_test(&mode.scores, &shared.scores).p)
        .collect();

    let mut rows = Vec::new();
    for (mode, p) in others.iter().zip(holm(&p_values)) {
        let gain = Estimate::of(&mode.scores).mean - Estimate::of(&shared.scores).mean;
        rows.push(Row {
            measure: format!("Gain of {} over shared", mode.name),
            paper: "none significant",
            ours: format!("{gain:+.3}, Holm's p = {p:.3}"),
        });
    }
    rows
}
