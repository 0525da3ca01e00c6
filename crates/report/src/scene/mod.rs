//! A picture of a world or an episode as a list of shapes, which can become SVG or pixels.

mod episode;
mod overlay;
mod squares;

pub use overlay::Overlay;

use crate::colour::{Colour, FLOOR, INK, REACHED, SOLID, VERMILION, series_colour};
use crate::outline::{Polyline, Rings, closed_walls, loose_walls};
use crate::page::Figure;
use crate::picture;
use evorover_lab::{Result, Trace};
use evorover_sim::{Pose, Vec2, World, direction};
use std::path::Path;

/// The pixels left clear around the world.
const MARGIN: f32 = 8.0;

/// Paths of one colour. They are in pixels, with y down.
pub struct Shape {
    pub paths: Vec<Polyline>,
    pub colour: Colour,
    /// The width of the stroke in pixels, or `None` to fill the paths.
    pub width: Option<f32>,
}

/// A picture of a world. Its constructors take `pixels`, the length of its longer side.
pub struct Scene {
    /// The width and height in pixels.
    pub size: [u32; 2],
    /// In the order that they are drawn.
    pub shapes: Vec<Shape>,
    /// Pixels to one unit of the world.
    scale: f32,
    /// The point of the world that is at the top left of the picture.
    top_left: Vec2,
}

impl Scene {
    /// A world's floor and walls.
    pub fn of_walls(world: &World, pixels: u32) -> Self {
        let mut scene = Self::of_floor(world, pixels);
        scene.draw_walls(world, INK);
        scene
    }

    /// What the simulator makes of a map. Green is where the robot's centre can go.
    pub fn of_world(world: &World, pixels: u32) -> Self {
        let mut scene = Self::of_floor(world, pixels);
        scene.fill_reachable(world, REACHED);
        scene.draw_walls(world, INK);
        scene
    }

    /// The first robot of an episode at its start, with a ray for each range reading.
    pub fn of_readings(trace: &Trace, pixels: u32) -> Self {
        let world = &trace.case.instance.world;
        let sensed = &trace.moments[0][0].truth;
        let rays = sensed.points.iter().map(|&end| vec![sensed.pose.at, end]);

        let mut scene = Self::of_walls(world, pixels);
        scene.stroke(rays.collect(), VERMILION, 1.5);
        scene.draw_robot(0, sensed.pose, world.robot.model.radius as f32);
        scene
    }

    /// An episode after `step` steps: the targets reached, the trails and the robots.
    pub fn of_trace(trace: &Trace, step: u32, pixels: u32) -> Self {
        let mut scene = Self::of_floor(&trace.case.instance.world, pixels);
        episode::draw(&mut scene, trace, step);
        scene
    }

    /// The scene as a standalone SVG document.
    pub fn svg(&self) -> String {
        picture::to_svg(self, None)
    }

    /// The scene as a figure for a page.
    pub fn figure(&self, caption: impl Into<String>) -> Figure {
        Figure {
            caption: caption.into(),
            svg: self.svg(),
            csv: None,
        }
    }

    /// Writes the scene as SVG or PNG, according to the file's extension.
    pub fn save(&self, path: &Path) -> Result<()> {
        picture::save_still(self, None, path)
    }

    /// An empty picture of the box between two corners.
    fn of_box(low: Vec2, high: Vec2, pixels: u32) -> Self {
        let scale = (pixels as f32 - 2.0 * MARGIN) / (high - low).max_element();
        let size = ((high - low) * scale + 2.0 * MARGIN).round();
        Self {
            size: size.to_array().map(|side| side as u32),
            shapes: Vec::new(),
            scale,
            top_left: Vec2::new(low.x, high.y),
        }
    }

    fn of_floor(world: &World, pixels: u32) -> Self {
        let mut scene = Self::of_box(Vec2::ZERO, world.extent, pixels);
        let rings = Rings::of(world);
        scene.fill(rings.outlines, FLOOR);
        scene.fill(rings.obstacles, SOLID);
        scene
    }

    /// Fills where the robot's centre can go.
    fn fill_reachable(&mut self, world: &World, colour: Colour) {
        let cell_size = world.floor.grid.size.max(1.0 / self.scale);
        let counts = (world.extent / cell_size).to_array();
        let [columns, rows] = counts.map(|count| count as usize + 1);
        let reachable = (0..columns * rows)
            .map(|cell| Vec2::new((cell % columns) as f32, (cell / columns) as f32))
            .map(|corner| (corner + 0.5) * cell_size)
            .filter(|&centre| world.floor.reaches(centre));
        self.fill(squares::merged(reachable, cell_size), colour);
    }

    fn draw_walls(&mut self, world: &World, colour: Colour) {
        let is_intricate = world.walls.len() > 3000;
        let width = if is_intricate { 0.7 } else { 1.3 };
        let walls = [closed_walls(world), loose_walls(world)].concat();
        self.stroke(walls, colour, width);
    }

    /// Draws a disc in the robot's colour, with a line that shows its heading.
    fn draw_robot(&mut self, robot: usize, pose: Pose, radius: f32) {
        const SIDES: u32 = 16;

        let disc = (0..=SIDES)
            .map(|corner| 360.0 / f64::from(SIDES) * f64::from(corner))
            .map(|degrees| pose.at + direction(degrees) * radius);
        self.fill(vec![disc.collect()], series_colour(robot));

        let nose = pose.at + direction(pose.heading.into()) * 1.6 * radius;
        self.stroke(vec![vec![pose.at, nose]], INK, 1.5);
    }

    fn fill(&mut self, paths: Vec<Polyline>, colour: Colour) {
        self.add(paths, colour, None);
    }

    fn stroke(&mut self, paths: Vec<Polyline>, colour: Colour, width: f32) {
        self.add(paths, colour, Some(width));
    }

    /// Adds a shape whose paths are in the world's coordinates.
    fn add(&mut self, mut paths: Vec<Polyline>, colour: Colour, width: Option<f32>) {
        for path in &mut paths {
            for point in path.iter_mut() {
                let offset = *point - self.top_left;
                *point = Vec2::new(offset.x, -offset.y) * self.scale + MARGIN;
            }
            drop_invisible_detail(path);
        }
        self.shapes.push(Shape {
            paths,
            colour,
            width,
        });
    }
}

/// Drops the points of a long path that are too close together to see, and keeps its ends.
fn drop_invisible_detail(path: &mut Polyline) {
    const MIN_PIXELS_APART: f32 = 0.7;

    if path.len() > 8 {
        let end = path[path.len() - 1];
        path.dedup_by(|next, kept| next.distance(*kept) < MIN_PIXELS_APART);
        path.push(end);
    }
}
