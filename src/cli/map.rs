//! `map`: reads a floor plan, and says what arena the simulator finds in it.

use super::{Context, parse};
use evorover_lab::{Error, Experiment, Origin, Request, Result, check_outputs, note_on_specks};
use evorover_maps::{Counts, ImageKind, Layer, Options};
use evorover_report::{Overlay, Scene};
use evorover_sim::{DVec2, Plan, World};
use serde::Serialize;
use std::path::PathBuf;

/// The length of the picture's longer side.
const IMAGE_PIXELS: u32 = 1400;

/// Say what the simulator makes of a floor plan
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    evorover map office.yaml --robot turtlebot3 --image seen.png\n  \
    evorover map drawing.png --resolution 0.02 --image seen.png\n  \
    evorover map flat.dxf --layers A-WALL,A-GLAZ")]
pub struct Map {
    /// A ROS map's YAML, an image, SVG, DXF, a Gazebo .world or .sdf, Valetudo or HouseExpo JSON,
    /// a MovingAI .map, or an experiment file with an outline
    file: PathBuf,
    /// Metres in one pixel, cell or drawing unit, for a map that does not state its scale
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    resolution: Option<f64>,
    #[command(flatten)]
    hints: MapHints,
    /// A point in the region to use, in metres [default: the largest region]
    #[arg(long, value_name = "X,Y", value_parser = parse::point, allow_hyphen_values = true)]
    start: Option<[f64; 2]>,
    /// Say how much of the arena this robot can reach
    #[arg(long, value_name = "NAME")]
    robot: Option<String>,
    /// Draw the walls over the original, as .png or .svg, with where the robot can go in green
    #[arg(long, value_name = "OUT.png")]
    image: Option<PathBuf>,
}

/// How to read a map, where its file leaves room for doubt.
#[derive(clap::Args, Default, PartialEq)]
pub struct MapHints {
    /// What an image is: scan, drawing or colours [default: told from the image]
    #[arg(long, value_name = "KIND")]
    pub read_as: Option<ImageKind>,
    /// The layers of a DXF file that hold its walls [default: told from their names]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub layers: Option<Vec<String>>,
    /// The height at which a Gazebo world is cut, in metres [default: 0.1]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    pub height: Option<f64>,
    /// Drop obstacles of 10 cm or less, such as a scan's stray pixels
    #[arg(long)]
    pub despeckle: bool,
}

impl MapHints {
    /// The ids of its options.
    pub const NAMES: [&str; 4] = ["read_as", "layers", "height", "despeckle"];
}

/// What the command found, in metres. It is also what `--json` prints.
#[derive(Serialize)]
struct Summary {
    /// What the file was taken for.
    read_as: String,
    arena_area: f64,
    /// The width and height of the arena's bounding box.
    size: DVec2,
    /// `None` for a plan that is not made of cells.
    cells: Option<Counts>,
    walls: usize,
    /// Those of a DXF file.
    layers: Vec<Layer>,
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
            read_as: map.reading,
            arena_area: map.plan.area(),
            size: (high - low) * map.plan.unit,
            cells: map.grid.map(|grid| grid.counts()),
            walls: map.plan.walls.len(),
            layers: map.layers,
            reachable: None,
            notes: map.notes,
        };

        // Building a world is slow for a large map, so it is done only if it is needed.
        if self.robot.is_some() || self.image.is_some() {
            let world = self.build_world(&map.plan)?;
            if self.robot.is_some() {
                summary.reachable = Some((world.reachable_area() / summary.arena_area).min(1.0));
                summary.notes.extend(note_on_specks(&map.plan, &world));
            }
            match (&self.image, &map.original) {
                (Some(path), Some(original)) => {
                    Overlay::new(&world, &map.plan, original, IMAGE_PIXELS).save(path)?;
                }
                (Some(path), None) => Scene::of_world(&world, IMAGE_PIXELS).save(path)?,
                (None, _) => {}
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
            read_as: self.hints.read_as,
            layers: self.hints.layers.clone(),
            height: self.hints.height,
            despeckle: self.hints.despeckle,
            keep_original: self.image.is_some(),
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
        if self.hints != MapHints::default() {
            let message = "an experiment file says how to read its own maps; \
                           put `read_as`, `layers`, `height` or `despeckle` in its `world.maps`";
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
                let reading = source.reading.as_deref().unwrap_or("an outline");
                return Ok(evorover_maps::Map {
                    files: map_files.chain([&self.file]).cloned().collect(),
                    notes: source.notes.clone(),
                    ..evorover_maps::Map::new(plan.clone(), reading)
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
        let mut text = format!("read as {}\n", summary.read_as);
        for (used, heading) in [(true, "wall layers"), (false, "other layers")] {
            let layers = summary.layers.iter().filter(|layer| layer.used == used);
            let names: Vec<&str> = layers.map(|layer| layer.name.as_str()).collect();
            if !names.is_empty() {
                text += &format!("{heading}: {}\n", names.join(", "));
            }
        }
        text += &format!(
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
