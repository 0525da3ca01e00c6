//! Draws an L-shaped house of three rooms, in many styles.

use evorover_sim::{DVec2, direction};
use image::{ImageFormat, RgbImage, codecs::jpeg::JpegEncoder};
use tiny_skia::{Color, FillRule, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

pub type Colour = [u8; 3];

/// The left, top, right and bottom of a rectangle, in metres from the inside of the top left corner.
type Sides = [f32; 4];

pub const BLACK: Colour = [0; 3];
pub const WHITE: Colour = [255; 3];

const ROOMS: [Sides; 3] = [
    [0.0, 0.0, 4.0, 3.0],
    [4.0, 0.0, 8.0, 3.0],
    [0.0, 3.0, 4.0, 6.0],
];

/// The side of the square page, in metres.
const PAGE: f32 = 12.0;

/// Points in the two doorways, and under a table and a word.
pub const FREE_POINTS: [[f32; 2]; 4] = [[4.05, 1.45], [2.45, 3.05], [6.0, 1.0], [1.0, 1.6]];

/// Points in a window, in the front door and on the porch.
pub const BLOCKED_POINTS: [[f32; 2]; 3] = [[2.0, -0.1], [4.1, 4.5], [5.0, 4.0]];

#[derive(Clone, Copy, Debug)]
pub struct House {
    pub resolution: f32,
    pub degrees: f32,
    /// The thickness of the outer walls and of the partitions, in metres.
    pub outer: f32,
    pub inner: f32,
    pub paper: Colour,
    pub wall: Colour,
    /// The colour of the windows, dimensions and lettering, if there are any.
    pub ink: Option<Colour>,
    pub has_furniture_and_doors: bool,
    /// The width of the window in the right-hand wall.
    pub glazing: f32,
    pub is_outlined: bool,
    /// The thickness of a frame round the page.
    pub frame: Option<f32>,
    pub tints: Option<[Colour; 3]>,
}

pub const PLAN: House = House {
    resolution: 0.02,
    degrees: 0.0,
    outer: 0.25,
    inner: 0.1,
    paper: WHITE,
    wall: BLACK,
    ink: Some(BLACK),
    has_furniture_and_doors: true,
    glazing: 1.2,
    is_outlined: false,
    frame: None,
    tints: None,
};

impl House {
    /// In square metres.
    pub fn area(self) -> f64 {
        f64::from(36.0 - 5.2 * self.inner)
    }

    /// Where a point of the house is in the map's frame.
    pub fn in_map(self, [x, y]: [f32; 2]) -> DVec2 {
        let mut point = tiny_skia::Point::from_xy(x, y);
        self.to_page().map_point(&mut point);
        DVec2::new(point.x.into(), (PAGE - point.y).into())
    }

    fn to_page(self) -> Transform {
        let turn = direction(self.degrees.into());
        Transform::from_row(turn.x, turn.y, -turn.y, turn.x, PAGE / 2.0, PAGE / 2.0)
            .pre_translate(-4.0, -3.0)
    }

    pub fn draw(self) -> RgbImage {
        let side = (PAGE / self.resolution).round() as u32;
        let to_pixels = Transform::from_scale(1.0 / self.resolution, 1.0 / self.resolution);
        let mut pen = Pen {
            pixmap: Pixmap::new(side, side).unwrap(),
            transform: to_pixels,
            width: self.resolution.max(0.015),
        };
        pen.fill([0.0, 0.0, PAGE, PAGE], self.paper);
        if let Some(width) = self.frame {
            pen.stroke(&rectangle([0.2, 0.2, PAGE - 0.2, PAGE - 0.2]), BLACK, width);
        }

        pen.transform = to_pixels.pre_concat(self.to_page());
        for (room, tint) in ROOMS.into_iter().zip(self.tints.into_iter().flatten()) {
            pen.fill(room, tint);
        }
        self.draw_walls(&mut pen);
        if let Some(ink) = self.ink {
            self.draw_thin_lines(&mut pen, ink);
        }

        let pixels = pen.pixmap.pixels().iter();
        let rgb = pixels.flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]);
        RgbImage::from_raw(side, side, rgb.collect()).unwrap()
    }

    /// The ends of the window in the right-hand wall.
    fn window(self) -> (f32, f32) {
        (1.5 - self.glazing / 2.0, 1.5 + self.glazing / 2.0)
    }

    fn draw_walls(self, pen: &mut Pen) {
        let Self { outer, inner, .. } = self;
        let (window_top, window_bottom) = self.window();
        let walls = [
            [-outer, -outer, 1.0, 0.0],
            [3.0, -outer, 8.0 + outer, 0.0],
            [8.0, -outer, 8.0 + outer, window_top],
            [8.0, window_bottom, 8.0 + outer, 3.0 + outer],
            [4.0, 3.0, 8.0 + outer, 3.0 + outer],
            [4.0, 3.0, 4.0 + outer, 4.0],
            [4.0, 5.0, 4.0 + outer, 6.0 + outer],
            [-outer, 6.0, 4.0 + outer, 6.0 + outer],
            [-outer, -outer, 0.0, 6.0 + outer],
            [4.0, 0.0, 4.0 + inner, 1.0],
            [4.0, 1.9, 4.0 + inner, 3.0],
            [0.0, 3.0, 2.0, 3.0 + inner],
            [2.9, 3.0, 4.0, 3.0 + inner],
        ];
        for wall in walls {
            match self.is_outlined {
                true => pen.line(&rectangle(wall), self.wall),
                false => pen.fill(wall, self.wall),
            }
        }
    }

    fn draw_thin_lines(self, pen: &mut Pen, ink: Colour) {
        let (window_top, window_bottom) = self.window();
        let glass = 8.0 + self.outer / 2.0;
        pen.line(&rectangle([1.0, -self.outer, 3.0, 0.0]), ink);
        pen.line(
            &polyline(&[[glass, window_top], [glass, window_bottom]]),
            ink,
        );
        pen.line(&polyline(&[[0.0, -1.0], [8.0, -1.0]]), ink);

        // A word of five letters N.
        for left in [0.7, 0.95, 1.2, 1.45, 1.7] {
            let right = left + 0.18;
            pen.line(
                &polyline(&[[left, 1.8], [left, 1.5], [right, 1.8], [right, 1.5]]),
                ink,
            );
        }

        if self.has_furniture_and_doors {
            pen.line(&rectangle([5.5, 0.6, 7.0, 1.6]), ink);
            pen.line(&rectangle([0.0, 3.8, 2.0, 5.4]), ink);
            let mut swing = PathBuilder::new();
            swing.move_to(4.05, 1.0);
            swing.line_to(4.95, 1.0);
            swing.quad_to(4.95, 1.9, 4.05, 1.9);
            pen.line(&swing.finish().unwrap(), ink);
        }
    }
}

struct Pen {
    pixmap: Pixmap,
    transform: Transform,
    /// The width of a thin line.
    width: f32,
}

impl Pen {
    fn fill(&mut self, sides: Sides, colour: Colour) {
        let path = rectangle(sides);
        self.pixmap.fill_path(
            &path,
            &paint(colour),
            FillRule::Winding,
            self.transform,
            None,
        );
    }

    fn line(&mut self, path: &Path, colour: Colour) {
        self.stroke(path, colour, self.width);
    }

    fn stroke(&mut self, path: &Path, colour: Colour, width: f32) {
        let stroke = Stroke {
            width,
            ..Stroke::default()
        };
        self.pixmap
            .stroke_path(path, &paint(colour), &stroke, self.transform, None);
    }
}

fn paint([red, green, blue]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(Color::from_rgba8(red, green, blue, u8::MAX));
    paint
}

fn rectangle([left, top, right, bottom]: Sides) -> Path {
    PathBuilder::from_rect(Rect::from_ltrb(left, top, right, bottom).unwrap())
}

fn polyline(points: &[[f32; 2]]) -> Path {
    let mut builder = PathBuilder::new();
    builder.move_to(points[0][0], points[0][1]);
    for &[x, y] in &points[1..] {
        builder.line_to(x, y);
    }
    builder.finish().unwrap()
}

pub fn png(image: &RgbImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn jpeg(image: &RgbImage, quality: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, quality)
        .encode_image(image)
        .unwrap();
    bytes
}
