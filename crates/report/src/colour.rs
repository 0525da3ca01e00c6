//! The colours that pictures, charts and the replay share.

/// Red, green and blue.
pub type Colour = [u8; 3];

/// Obstacles, and everything outside the arena.
pub const SOLID: Colour = [0xdf, 0xe3, 0xe8];
/// Free space.
pub const FLOOR: Colour = [0xff, 0xff, 0xff];
/// Text, axes and walls.
pub const INK: Colour = [0x1f, 0x29, 0x37];
/// Walls in a mapping task, where ink marks the parts that have been mapped.
pub const WALL: Colour = [0x8b, 0x95, 0xa3];
/// Targets that a robot has reached.
pub const REACHED: Colour = [0xc9, 0xec, 0xd5];
/// Tiles that no robot has reached.
pub const MISSED: Colour = [0xfb, 0xd9, 0xd3];

pub const BLUE: Colour = [0x00, 0x72, 0xb2];
pub const VERMILION: Colour = [0xd5, 0x5e, 0x00];

/// Okabe and Ito's palette, which people with most kinds of colour blindness can tell apart.
pub const SERIES: [Colour; 7] = [
    BLUE,
    VERMILION,
    [0x00, 0x9e, 0x73],
    [0xcc, 0x79, 0xa7],
    [0xe6, 0x9f, 0x00],
    [0x56, 0xb4, 0xe9],
    [0x55, 0x55, 0x55],
];

/// The colour of a robot or of a chart's series. The palette repeats when it runs out.
pub fn series_colour(index: usize) -> Colour {
    SERIES[index % SERIES.len()]
}

/// A colour as SVG and CSS write it.
pub fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
