//! The report of an `eval`: how some programs score on the same episodes.

use super::scores::Scores;
use super::{EpisodePicture, add_program, draw_episodes, start_page};
use crate::page::{Content, Page};
use crate::sections::time_course;
use evorover_lab::{Assessment, CaseId, EpisodeResult, Experiment, Result, mean};

/// The most programs whose episodes are drawn.
const MAX_PROGRAMS_DRAWN: usize = 7;

/// The report of an assessment. It is about the first program, with the others for comparison.
pub fn eval_report(experiment: &Experiment, assessment: &Assessment) -> Result<Page> {
    let subject = &assessment.programs[0];
    let scores = Scores::of_assessment(assessment);
    let lede = lede(&assessment.results[0]);

    let mut page = start_page(subject.name.clone(), lede, experiment);
    scores.add_to(&mut page, experiment);
    page.replay(experiment, assessment.cases[0], subject)?;
    add_episodes(&mut page, experiment, assessment, scores.worst_case())?;
    add_program(&mut page, experiment, subject);
    Ok(page)
}

fn lede(episodes: &[EpisodeResult]) -> String {
    let score = mean(episodes.iter().map(|episode| episode.score));
    let collisions = mean(episodes.iter().map(|episode| episode.collisions as f64));
    let crashes = mean(episodes.iter().map(|episode| episode.crashes as f64));
    format!(
        "It scores {score:.3} on average, with {collisions:.2} collisions and {crashes:.2} \
         crashes an episode."
    )
}

/// Adds pictures of each program's first episode, and of the first program's worst.
fn add_episodes(
    page: &mut Page,
    experiment: &Experiment,
    assessment: &Assessment,
    worst_case: CaseId,
) -> Result<()> {
    let programs = &assessment.programs[..assessment.programs.len().min(MAX_PROGRAMS_DRAWN)];
    let first_case = assessment.cases[0];

    let mut pictures = Vec::new();
    for program in programs {
        pictures.push(EpisodePicture {
            case: first_case,
            policy: program.policy.clone(),
            caption: program.name.clone(),
        });
    }
    if assessment.cases.len() > 1 {
        pictures.push(EpisodePicture {
            case: worst_case,
            policy: programs[0].policy.clone(),
            caption: format!("The worst episode of {}", programs[0].name),
        });
    }

    let caption = "The score through the first episode.";
    let chart = time_course(experiment, first_case, programs, caption)?;
    let blocks = [
        draw_episodes(experiment, &pictures)?,
        Content::Figures(vec![chart]),
    ];
    page.section("Episodes", "Each program's first episode.", blocks);
    Ok(())
}
