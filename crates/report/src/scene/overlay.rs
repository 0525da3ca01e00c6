//! The walls that the simulator found in a map, laid over the picture that it found them in.

use super::{MARGIN, Scene};
use crate::colour::{Colour, FLOOR, SOLID};
use crate::outline::Rings;
use crate::picture;
use evorover_lab::Result;
use evorover_maps::Original;
use evorover_sim::{DVec2, Plan, World};
use std::path::Path;
use tiny_skia::{FilterQuality, IntSize, Pixmap, PixmapPaint, Transform};

/// Few plans have magenta in them, so the walls stand out from any original.
const FOUND_WALL: Colour = [0xe0, 0x00, 0x8a];

/// Where the robot's centre can go. It is strong, since it is seen through the original.
const REACHABLE: Colour = [0x6c, 0xd9, 0x92];

/// What is not in the arena, likewise.
const LEFT_OUT: Colour = [0xaa, 0xb1, 0xbb];

/// How much of the picture is the original, and not the tints under it.
const ORIGINAL_OPACITY: f32 = 0.55;

/// A map's original, tinted to show the arena, with the simulated walls on top.
pub struct Overlay {
    backdrop: Pixmap,
    walls: Scene,
}

impl Overlay {
    /// `world` is `plan` laid out for a robot. `pixels` is the length of the longer side.
    pub fn new(world: &World, plan: &Plan, original: &Original, pixels: u32) -> Self {
        let (plan_low, _) = plan.bounds();
        let in_world =
            |point: DVec2| ((point - plan_low) * plan.unit / world.robot.model.unit).as_vec2();
        let low = in_world(original.low);
        let high = in_world(original.high);
        let blank = || Scene::of_box(low, high, pixels);

        let mut tints = blank();
        let rings = Rings::of(world);
        let page = vec![low, low.with_x(high.x), high, low.with_y(high.y)];
        tints.fill(vec![page], LEFT_OUT);
        tints.fill(rings.outlines, FLOOR);
        tints.fill(rings.obstacles, SOLID);
        tints.fill_reachable(world, REACHABLE);

        let mut backdrop = picture::to_pixmap(&tints);
        let size = (high - low) * tints.scale;
        draw_original(&mut backdrop, original, size.x, size.y);

        let mut walls = blank();
        walls.draw_walls(world, FOUND_WALL);
        for shape in &mut walls.shapes {
            shape.width = shape.width.map(|width| 1.7 * width);
        }
        Self { backdrop, walls }
    }

    /// Writes it as SVG or PNG, according to the file's extension.
    pub fn save(&self, path: &Path) -> Result<()> {
        picture::save_still(&self.walls, Some(&self.backdrop), path)
    }
}

/// Draws the original within the margins, at a `width` and `height` in pixels.
fn draw_original(backdrop: &mut Pixmap, original: &Original, width: f32, height: f32) {
    let (colours, _) = original.rgb.as_chunks();
    let rgba = colours
        .iter()
        .flat_map(|&[red, green, blue]| [red, green, blue, u8::MAX]);
    let rows = colours.len() as u32 / original.cols;
    let size = IntSize::from_wh(original.cols, rows).expect("an original has pixels");
    let image = Pixmap::from_vec(rgba.collect(), size).expect("there is a colour for each pixel");

    let zoom = width / original.cols as f32;
    let paint = PixmapPaint {
        opacity: ORIGINAL_OPACITY,
        // A small map's cells are shown as the squares that they are.
        quality: if zoom > 2.0 {
            FilterQuality::Nearest
        } else {
            FilterQuality::Bilinear
        },
        ..PixmapPaint::default()
    };
    let transform =
        Transform::from_scale(zoom, height / rows as f32).post_translate(MARGIN, MARGIN);
    backdrop.draw_pixmap(0, 0, image.as_ref(), &paint, transform, None);
}
