//! Koza's Figures 5 to 17.

use super::{Bench, champion};
use evorover_lab::stats::{effort, quantile};
use evorover_lab::study::summary_table;
use evorover_lab::{Detail, Error, Policy, Result, Stored, Trace, load_program};
use evorover_report::chart::{Series, SeriesStyle, plot};
use evorover_report::sections::{episode, performance};
use evorover_report::{Content, Figure, Page, Scene};

const SEEDS: u64 = 30;
pub const RUNS: usize = 2 + 3 * SEEDS as usize;
const TILES: f64 = 56.0;

fn standardized_fitness(run: &Stored, caption: &str) -> Figure {
    let line = |(i, name)| {
        Series::line(
            name,
            run.checkpoint
                .findings
                .history
                .iter()
                .map(|generation| TILES * (1.0 - generation.score[i])),
        )
    };
    plot(
        caption,
        ["generation", "standardized fitness (tiles missed)"],
        &[(0, "best"), (1, "mean"), (2, "worst")].map(line),
    )
}

pub fn redraw(bench: &Bench) -> Result<(Page, Vec<[String; 3]>)> {
    let (first, second) = (
        bench.run("example-1", "koza", &[])?,
        bench.run("example-2", "koza-2", &[])?,
    );
    let studies = bench.studies(
        "contact-rules",
        "koza",
        &["search.population=2000", "search.generations=51"],
        SEEDS,
        "robot.contact=slide,stop,halt",
    )?;
    let (koza, history) = (&first.experiment, &first.checkpoint.findings.history);
    let id = koza.evaluation_cases(Some(1))?[0];
    let lede = "Koza's wall follower (1992), rerun. The room and the contact rule are reconstructions, and no one contact rule gives both \
                the printed programs' scores and the paper's difficulty, so all three are shown.";
    let mut page = Page {
        title: "Evolution of subsumption, reproduced".into(),
        lede: lede.into(),
        ..Page::default()
    };

    let start = Trace::record(
        koza,
        koza.case(id)?,
        &load_program("TL", koza)?.policy,
        Detail::ALL,
    );
    let room = vec![
        Scene::of_readings(&start, 640).figure("Figure 5. The robot and its twelve sonars."),
        Scene::of_trace(&start, 0, 640).figure("Figure 6. The 56 tiles."),
    ];
    page.section(
        "The room",
        "Red tiles are still to be touched, and green ones have been.",
        [Content::Figures(room)],
    );

    // The paper's run ended at generation 57; ours are taken at the same shares of our run.
    let ours = |theirs: usize| (theirs * (history.len() - 1) + 28) / 57;
    let path = |(figure, theirs): (usize, usize)| {
        let (number, best) = (ours(theirs), &history[ours(theirs)].champion);
        episode(
            koza,
            id,
            &Policy::Trees(best.team(koza)?),
            &format!(
                "Figure {figure}. Best of generation {number} (the paper's {theirs}), {} nodes",
                best.size
            ),
        )
    };
    let paths = [(7, 0), (8, 2), (9, 9), (10, 14), (11, 49), (12, 57)]
        .into_iter()
        .map(path)
        .collect::<Result<_>>()?;
    let histogram = |theirs: usize| {
        let bars = history[ours(theirs)]
            .histogram
            .iter()
            .enumerate()
            .map(|(hits, &count)| [hits as f64, count.into()]);
        plot(
            &format!(
                "Figure 14. Hits in generation {} (the paper's {theirs}).",
                ours(theirs)
            ),
            ["hits", "programs"],
            &[Series::new("programs", SeriesStyle::Bars, bars)],
        )
    };
    let charts = [standardized_fitness(
        &first,
        "Figure 13. Standardized fitness.",
    )]
    .into_iter()
    .chain([0, 6, 18, 30, 57].map(histogram));
    let intro = format!(
        "Seed 1 took {} generations, where the paper's run took 58, so some pictures repeat.",
        history.len()
    );
    page.section(
        "Example 1",
        intro,
        [Content::Figures(paths), Content::Figures(charts.collect())],
    );
    page.replay(koza, id, &champion(&first)?)?;

    let blocks = [
        Content::Figures(performance(&studies, "Figure 15. ")),
        Content::Table(summary_table(&studies)),
    ];
    page.section(
        "Performance curves",
        format!("{SEEDS} seeds of 2,000 programs and 51 generations under each contact rule."),
        blocks,
    );
    let example = vec![
        standardized_fitness(&second, "Figure 16. Standardized fitness."),
        episode(
            &second.experiment,
            id,
            &champion(&second)?.policy,
            "Figure 17. The best of the run",
        )?,
    ];
    page.section(
        "Example 2",
        "Without SS, and with actions that return 0.",
        [Content::Figures(example)],
    );

    let mataric = load_program("mataric", koza)?
        .layers
        .expect("mataric is written as layers")
        .remove(0);
    let subset = |(without, caption): (&[&str], &str)| {
        let tree = mataric
            .clone()
            .without(without)
            .to_program(false)
            .map_err(Error::Failure)?
            .0;
        episode(koza, id, &Policy::Trees(vec![tree]), caption)
    };
    let subsets: [(&[&str], &str); 3] = [
        (&["align", "correct"], "Stroll and avoid"),
        (&["correct"], "With align"),
        (&[], "With correct, all four"),
    ];
    let layers = subsets.into_iter().map(subset).collect::<Result<_>>()?;
    page.section(
        "Mataric's layers",
        "Our own four layers in her style, added one at a time.",
        [Content::Figures(layers)],
    );

    let share = |hits: std::ops::RangeInclusive<usize>| {
        let counts = &history[0].histogram;
        format!(
            "{:.0}%",
            100.0 * f64::from(hits.filter_map(|i| counts.get(i)).sum::<u32>())
                / f64::from(counts.iter().sum::<u32>())
        )
    };
    let mut rows = vec![[
        "Generation 0 with 0, 1, 2, 3-10 hits".into(),
        "57%, 20%, 7%, 15%".into(),
        [0..=0, 1..=1, 2..=2, 3..=10].map(share).join(", "),
    ]];
    for (name, run, paper) in [
        ("Example 1", &first, "56 hits in generation 57, 145 nodes"),
        ("Example 2", &second, "56 hits in generation 102, 237 nodes"),
    ] {
        let found = run.status().best().map(|best| {
            format!(
                "{:.0} hits in generation {}, {} nodes",
                TILES * best.score,
                best.generation,
                best.size
            )
        });
        rows.push([
            format!("{name}: best of run"),
            paper.into(),
            found.unwrap_or_default(),
        ]);
    }
    for (name, paper) in [
        ("koza-gen0", "17 hits"),
        ("koza-best", "56 hits at step 395"),
        ("koza-2-best", "56 hits"),
        ("mataric", "56 hits at step 203 (her own)"),
    ] {
        let result = bench
            .assess(koza, vec![load_program(name, koza)?], 1)?
            .results
            .remove(0)
            .remove(0);
        rows.push([
            name.into(),
            paper.into(),
            format!(
                "{:.0} hits at step {}",
                TILES * result.score,
                result.last_gain
            ),
        ]);
    }
    for study in &studies {
        let (curve, rule) = (study.performance(), &study.varied[0].1);
        rows.push([
            format!("Solved by generation 27, {rule}"),
            "20%".into(),
            format!("{:.0}%", 100.0 * curve[27.min(curve.len() - 1)].probability),
        ]);
        let least = effort(&curve).and_then(|least| {
            Some(format!(
                "{} at generation {}",
                least.individuals?, least.generation
            ))
        });
        rows.push([
            format!("Effort, {rule}"),
            "1176000 at generation 27".into(),
            least.unwrap_or("no run succeeded".into()),
        ]);
    }
    let seconds: Vec<f64> = studies[0]
        .runs
        .iter()
        .map(|run| run.checkpoint.seconds)
        .collect();
    rows.push([
        "Time for one run of the study".into(),
        "about 4 hours".into(),
        format!("{:.1} s (median, slide)", quantile(&seconds, 0.5)),
    ]);
    Ok((page, rows))
}
