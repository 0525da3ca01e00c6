//! `map`.

use super::Context;
use super::options::point;
use evorover_lab::{Error, Experiment, Request, Result};
use evorover_maps::Options;
use evorover_report::Scene;
use evorover_sim::World;
use serde_json::json;
use std::path::PathBuf;

/// Say what the simulator makes of a floor plan
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evorover map office.yaml --robot turtlebot3 --image seen.png\n  evorover map drawing.png --resolution 0.02"
)]
pub struct Map {
    /// A ROS map's YAML, an image, a MovingAI .map, HouseExpo JSON, or an experiment file with an outline
    file: PathBuf,
    /// Metres in one pixel or cell, for a map that does not state its scale
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    resolution: Option<f64>,
    /// A point in the region to use, in metres [default: the largest region]
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    start: Option<[f64; 2]>,
    /// Say how much of the arena this robot can reach
    #[arg(long, value_name = "NAME")]
    robot: Option<String>,
    /// Draw the walls as .png or .svg, with where the robot can go in green
    #[arg(long, value_name = "OUT.png")]
    image: Option<PathBuf>,
}

impl Map {
    fn read(&self) -> Result<evorover_maps::Map> {
        if !self
            .file
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        {
            return Ok(evorover_maps::read(
                &self.file,
                Options {
                    resolution: self.resolution,
                    start: self.start.map(Into::into),
                },
            )?);
        }
        if self.resolution.is_some() {
            return Err(Error::Input(
                "an experiment file gives its own maps' `resolution`; leave out --resolution"
                    .into(),
            ));
        }
        let experiment = Experiment::load(&Request {
            start: self.start,
            ..Request::new(self.file.to_string_lossy())
        })?;
        let maps = experiment
            .sources
            .iter()
            .filter_map(|source| match &source.origin {
                evorover_lab::Origin::Map(plan) => Some(evorover_maps::Map {
                    plan: plan.clone(),
                    grid: None,
                    files: experiment
                        .sources
                        .iter()
                        .flat_map(|source| source.files.clone())
                        .chain([self.file.clone()])
                        .collect(),
                    notes: source.notes.clone(),
                }),
                evorover_lab::Origin::Kind(_) => None,
            });
        maps.into_iter().next().ok_or_else(|| {
            Error::Input(format!(
                "{}: the experiment has no outline or map",
                self.file.display()
            ))
        })
    }

    pub fn execute(self, context: &Context) -> Result<String> {
        let evorover_maps::Map {
            plan,
            grid,
            notes,
            files,
        } = self.read()?;
        evorover_lab::check_outputs(self.image.as_deref().as_slice(), None, &files)?;
        let (cells, (low, high)) = (grid.map(|grid| grid.counts()), plan.bounds());
        let (size, area, mut reach) = ((high - low) * plan.unit, plan.area(), None);
        if self.robot.is_some() || self.image.is_some() {
            // With no robot named, a point shows the whole arena.
            let request = Request {
                robot: self.robot.clone(),
                ..Request::new("explore")
            };
            let world = World::new(&plan, Experiment::load(&request)?.robot, &[])?;
            reach = self
                .robot
                .as_ref()
                .map(|_| (world.reachable_area() / area).min(1.0));
            self.image
                .iter()
                .try_for_each(|path| Scene::of_world(&world, 1400).save(path))?;
        }
        let mut lines = vec![format!(
            "arena: {area:.2} m² within {:.2} x {:.2} m, with {} walls",
            size.x,
            size.y,
            plan.walls.len()
        )];
        lines.extend(cells.map(|cells| {
            format!(
                "cells: {} free, {} occupied, {} unknown",
                cells.free, cells.occupied, cells.unknown
            )
        }));
        lines.extend(
            self.robot.iter().zip(reach).map(|(robot, share)| {
                format!("{robot} can reach {:.0}% of the arena", 100.0 * share)
            }),
        );
        lines.extend(notes.iter().map(|note| format!("note: {note}")));
        let json = || json!({"arena_area": area, "size": size, "cells": cells, "walls": plan.walls.len(), "reachable": reach, "notes": notes});
        context.answer(json, || lines.join("\n") + "\n")
    }
}
