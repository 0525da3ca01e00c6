//! `map`: reads a floor plan, and says what arena the simulator finds in it.

use super::{Context, parse};
use evorover_lab::{Error, Experiment, Origin, Request, Result, check_outputs};
use evorover_maps::{Counts, Options};
use evorover_report::Scene;
use evorover_sim::{DVec2, Plan, World};
use serde::Serialize;
use std::path::PathBuf;

/// The length of the picture's longer side.
const IMAGE_PIXELS: u32 = 1400;

/// Say what the simulator makes of a floor plan
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    evorover map office.yaml --robot turtlebot3 --image seen.png\n  \
    evorover map drawing.png --resolution 0.02")]
pub struct Map {
    /// A ROS map's YAML, an image, a MovingAI .map, HouseExpo JSON, or an experiment file with an
    /// outline
    file: PathBuf,
    /// Metres in one pixel or cell, for a map that does not state its scale
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    resolution: Option<f64>,
    /// A point in the region to use, in metres [default: the largest region]
    #[arg(long, value_name = "X,Y", value_parser = parse::point, allow_hyphen_values = true)]
    start: Option<[f64; 2]>,
    /// Say how much of the arena this robot can reach
    #[arg(long, value_name = "NAME")]
    robot: Option<String>,
    /// Draw the walls as .png or .svg, with where the robot can go in green
    #[arg(long, value_name = "OUT.png")]
    image: Option<PathBuf>,
}

/// What the command found, in metres. It is also what `--json` prints.
#[derive(Serialize)]
struct Summary {
    arena_area: f64,
    /// The width and height of the arena's bounding box.
    size: DVec2,
    /// `None` for a plan that is not made of cells.
    cells: Option<Counts>,
    walls: usize,
    /// The share of the arena that the robot can reach, if one was named.
    reachable: Option<f64>,
    notes: Vec<String>,
}

impl Map {
    pub fn execute(self, context: &Context) -> Result<String> {
        let map = self.read()?;
        check_outputs(self.image.as_deref().as_slice(), None, &map.files)?;

        let (low, high) = map.plan.bounds();
        let mut summary = Summary {
            arena_area: map.plan.area(),
            size: (high - low) * map.plan.unit,
            cells: map.grid.map(|grid| grid.counts()),
            walls: map.plan.walls.len(),
            reachable: None,
            notes: map.notes,
        };

        // Building a world is slow for a large map, so it is done only if it is needed.
        if self.robot.is_some() || self.image.is_some() {
            let world = self.build_world(&map.plan)?;
            if self.robot.is_some() {
                summary.reachable = Some((world.reachable_area() / summary.arena_area).min(1.0));
            }
            if let Some(path) = &self.image {
                Scene::of_world(&world, IMAGE_PIXELS).save(path)?;
            }
        }
        Ok(context.answer(|| &summary, || self.describe(&summary)))
    }

    fn read(&self) -> Result<evorover_maps::Map> {
        let extension = self.file.extension().unwrap_or_default();
        if extension.eq_ignore_ascii_case("toml") {
            return self.read_from_experiment();
        }
        let options = Options {
            resolution: self.resolution,
            start: self.start.map(Into::into),
        };
        Ok(evorover_maps::read(&self.file, options)?)
    }

    /// Reads the first outline or map of an experiment file.
    fn read_from_experiment(&self) -> Result<evorover_maps::Map> {
        if self.resolution.is_some() {
            let message =
                "an experiment file gives its own maps' `resolution`; leave out --resolution";
            return Err(Error::Input(message.into()));
        }
        let experiment = Experiment::load(&Request {
            start: self.start,
            ..Request::new(self.file.to_string_lossy())
        })?;

        let sources = &experiment.sources;
        let map_files = sources.iter().flat_map(|source| &source.files);
        for source in sources.iter() {
            if let Origin::Map(plan) = &source.origin {
                return Ok(evorover_maps::Map {
                    plan: plan.clone(),
                    grid: None,
                    files: map_files.chain([&self.file]).cloned().collect(),
                    notes: source.notes.clone(),
                });
            }
        }
        Err(Error::Input(format!(
            "{}: the experiment has no outline or map",
            self.file.display()
        )))
    }

    fn build_world(&self, plan: &Plan) -> Result<World> {
        // This preset's own robot is a point, which reaches the whole arena.
        let experiment = Experiment::load(&Request {
            robot: self.robot.clone(),
            ..Request::new("explore")
        })?;
        Ok(World::new(plan, experiment.robot, &[])?)
    }

    fn describe(&self, summary: &Summary) -> String {
        let mut text = format!(
            "arena: {:.2} m² within {:.2} x {:.2} m, with {} walls\n",
            summary.arena_area, summary.size.x, summary.size.y, summary.walls
        );
        if let Some(cells) = &summary.cells {
            text += &format!(
                "cells: {} free, {} occupied, {} unknown\n",
                cells.free, cells.occupied, cells.unknown
            );
        }
        if let Some(robot) = &self.robot
            && let Some(share) = summary.reachable
        {
            text += &format!("{robot} can reach {:.0}% of the arena\n", 100.0 * share);
        }
        for note in &summary.notes {
            text += &format!("note: {note}\n");
        }
        text
    }
}
