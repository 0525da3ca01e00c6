//! The report of one run: its best program, and how the search came to it.

use super::scores::Scores;
use super::{EpisodePicture, add_program, draw_episodes, start_page};
use crate::chart::{Series, SeriesStyle, histograms, plot};
use crate::page::{Content, Figure, Page};
use crate::sections::fitness;
use evorover_lab::{
    Assessment, CaseId, Generation, NamedProgram, Policy, Result, ScoredProgram, Status, Threads,
    baselines,
};

/// The report of a run as far as it has come, or `None` before its first generation.
///
/// An unfinished run's report leaves out what is slow to make, since it is written again and again.
pub fn run_report(status: &Status) -> Result<Option<Page>> {
    let Some(best) = status.best() else {
        return Ok(None);
    };
    let experiment = status.experiment;
    let is_finished = status.champion.is_some();
    let name = if is_finished {
        "champion"
    } else {
        "best so far"
    };
    let program = NamedProgram::new(name, best.team(experiment)?);
    let first_case = experiment.evaluation_cases(Some(1))?[0];

    let title = folder_name(status).unwrap_or("A run".into());
    let mut page = start_page(title, lede(status, name, best), experiment);
    add_facts(&mut page, status);

    if is_finished {
        let scores = scores_beside_baselines(status, &program)?;
        scores.add_to(&mut page, experiment);
        page.replay(experiment, first_case, &program)?;
        add_early_to_late(&mut page, status, &program, first_case, scores.worst_case())?;
        add_search(&mut page, status);
        add_program(&mut page, experiment, &program);
    } else {
        page.replay(experiment, first_case, &program)?;
        add_search(&mut page, status);
    }
    Ok(Some(page))
}

fn folder_name(status: &Status) -> Option<String> {
    let path = status.path?.canonicalize().ok()?;
    Some(path.file_name()?.to_string_lossy().into_owned())
}

fn lede(status: &Status, name: &str, best: &ScoredProgram) -> String {
    let verdict = status
        .champion
        .and_then(|champion| champion.verdict(status.experiment))
        .or(best.contact())
        .unwrap_or_default();
    format!(
        "The {name} has {} nodes and scores {:.3} {}. {verdict}",
        best.size,
        best.score,
        status.measured_on()
    )
}

fn add_facts(page: &mut Page, status: &Status) {
    let settings = &status.experiment.settings;
    let origin = if status.is_seeded() {
        "seed programs"
    } else {
        "nothing"
    };
    let generations = format!(
        "{}, of {} programs each",
        status.findings.history.len(),
        settings.search.population
    );
    page.facts.extend([
        ("seed", settings.seed.to_string()),
        ("started from", origin.into()),
        ("generations", generations),
        ("time", format!("{:.1} s", status.seconds)),
    ]);
}

/// The run's own test results if it has any, or else those of a short assessment made now.
fn scores_beside_baselines(status: &Status, best: &NamedProgram) -> Result<Scores> {
    let experiment = status.experiment;
    if let Some(champion) = status.champion
        && let Some(scores) = Scores::of_test(champion, experiment)
    {
        return Ok(scores);
    }

    let mut programs = vec![best.clone()];
    programs.extend(baselines::programs(experiment)?);

    // The report should cost no more than a fiftieth of the episodes that the search did.
    let budget = status.findings.work.episodes as usize / 50;
    let affordable = budget / programs.len() / experiment.sources.len();
    let episodes = affordable.max(2).min(experiment.usual_episodes());

    let cases = experiment.evaluation_cases(Some(episodes))?;
    let assessment = Assessment::new(experiment, programs, cases, &Threads::default())?;
    Ok(Scores::of_assessment(&assessment))
}

/// Adds pictures of the first, middle and last generations' best, and of the champion's worst case.
fn add_early_to_late(
    page: &mut Page,
    status: &Status,
    champion: &NamedProgram,
    first_case: CaseId,
    worst_case: CaseId,
) -> Result<()> {
    let history = &status.findings.history;
    let last = history.len() - 1;
    let mut generations = vec![0, last / 2, last];
    generations.dedup();

    let mut pictures = Vec::new();
    for generation in generations {
        let trees = history[generation].champion.team(status.experiment)?;
        pictures.push(EpisodePicture {
            case: first_case,
            policy: Policy::Trees(trees),
            caption: format!("Best of generation {generation}"),
        });
    }
    pictures.push(EpisodePicture {
        case: worst_case,
        policy: champion.policy.clone(),
        caption: "The champion's worst episode".into(),
    });

    page.section(
        "Early to late",
        "The best of early, middle and late generations on one episode, \
         and the champion at its worst.",
        [draw_episodes(status.experiment, &pictures)?],
    );
    Ok(())
}

fn add_search(page: &mut Page, status: &Status) {
    let history = &status.findings.history;
    let fitness_caption = "Best, mean and worst fitness, on each generation's own worlds.";
    let figures = vec![
        fitness(status.findings, fitness_caption),
        size_chart(history),
        hits_chart(history),
        score_against_size_chart(status),
    ];
    page.section(
        "Search",
        "Fitness is what the search selects on. The score is the task's plain measure.",
        [Content::Figures(figures)],
    );
}

fn size_chart(history: &[Generation]) -> Figure {
    let means = history.iter().map(|generation| generation.mean_size);
    let bests = history
        .iter()
        .map(|generation| generation.champion.size as f64);
    let series = [
        Series::line("mean", means),
        Series::line("best of generation", bests),
    ];
    plot("Program size.", ["generation", "nodes"], &series)
}

fn hits_chart(history: &[Generation]) -> Figure {
    let columns: Vec<&[u32]> = history
        .iter()
        .map(|generation| generation.histogram.as_slice())
        .collect();
    let caption = "The hits histogram by generation. Darker is more of the population.";
    histograms(caption, &columns)
}

fn score_against_size_chart(status: &Status) -> Figure {
    let point = |program: &ScoredProgram| [program.size as f64, program.score];
    let history = &status.findings.history;
    let bests = history.iter().map(|generation| point(&generation.champion));
    let front = match status.champion {
        Some(champion) => &champion.front,
        None => &status.findings.front,
    };
    let series = [
        Series::new("best of each generation", SeriesStyle::Dots, bests),
        Series::new(
            "best at each size",
            SeriesStyle::Steps,
            front.iter().map(point),
        ),
    ];

    let y_label = match status.experiment.settings.search.validation {
        0 => "training score",
        _ => "validation score",
    };
    plot("Score against size.", ["nodes", y_label], &series)
}
