//! Cuts the solids of a `geometry` element with a level plane.

use super::element::Element;
use crate::MapError;
use crate::outline::check_crossings;
use evorover_sim::direction;
use geo::{BooleanOps, ConvexHull, LineString, MultiPoint, MultiPolygon, Polygon};
use glam::{DAffine3, DVec2, DVec3};

/// A round solid is drawn with flat sides, which stand out from it by about this many metres.
const ROUNDING: f64 = 0.002;

/// The fewest and the most sides. Each count is a multiple of four, so that posts in a row touch.
const FEWEST_SIDES: f64 = 12.0;
const MOST_SIDES: f64 = 128.0;

/// The steps from a sphere's equator to its pole.
const LATITUDES: i32 = 12;

/// The most points in the polylines of one geometry.
const MAX_POLYLINE_POINTS: usize = 20_000;

/// Where and how a world is cut.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub height: f64,
    /// Each solid is grown by this many metres, so that those that touch leave no crack.
    pub growth: f64,
}

/// What the cut goes through. `pose` places the geometry in the world.
pub(super) fn section(
    geometry: Element,
    pose: DAffine3,
    cut: Cut,
) -> Result<MultiPolygon, MapError> {
    let Some(shape) = geometry.children().next() else {
        return Ok(MultiPolygon::empty());
    };
    let solid = match shape.tag().as_str() {
        "plane" | "empty" => return Ok(MultiPolygon::empty()),
        "polyline" => return extrusion(geometry, pose, cut.height),
        "box" => cuboid(DVec3::from(shape.lengths("size")?) / 2.0 + cut.growth),
        "cylinder" | "cone" | "capsule" | "sphere" | "ellipsoid" => round_solid(shape, cut.growth)?,
        other => {
            let uri = shape.child("uri").map(|uri| format!(" `{}`", uri.text()));
            return Err(shape.error(format!(
                "cannot read the {other}{}; give this collision as boxes, cylinders or polylines, \
                 or use a ROS map of the world",
                uri.unwrap_or_default()
            )));
        }
    };
    Ok(solid.section(pose, cut.height))
}

/// A convex solid, as level rings of corners from its bottom to its top.
struct Solid {
    rings: Vec<Vec<DVec3>>,
}

impl Solid {
    /// The convex hull of the points at which its edges cross the plane.
    fn section(mut self, pose: DAffine3, height: f64) -> MultiPolygon {
        for corner in self.rings.iter_mut().flatten() {
            *corner = pose.transform_point3(*corner);
        }
        let around = self
            .rings
            .iter()
            .flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
        let upward = self
            .rings
            .array_windows()
            .flat_map(|[lower, upper]| lower.iter().zip(upper));

        let crossings: Vec<[f64; 2]> = around
            .chain(upward)
            .filter(|(from, to)| (from.z > height) != (to.z > height))
            .map(|(from, to)| from.lerp(*to, (height - from.z) / (to.z - from.z)))
            .map(|crossing| crossing.truncate().into())
            .collect();
        if crossings.len() < 3 {
            return MultiPolygon::empty();
        }
        MultiPoint::from(crossings).convex_hull().into()
    }
}

fn cuboid(half: DVec3) -> Solid {
    let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
    let ring = |z| corners.map(|[x, y]| DVec3::new(x, y, z) * half).to_vec();
    Solid {
        rings: vec![ring(-1.0), ring(1.0)],
    }
}

/// A solid that is round about its z axis.
fn round_solid(shape: Element, growth: f64) -> Result<Solid, MapError> {
    let radii = match shape.is("ellipsoid") {
        true => DVec3::from(shape.lengths("radii")?),
        false => DVec3::splat(shape.lengths::<1>("radius")?[0]),
    } + growth;
    let half_length = match shape.is("ellipsoid") || shape.is("sphere") {
        true => 0.0,
        false => shape.lengths::<1>("length")?[0] / 2.0,
    };

    // The height of each ring, and its width as a share of the greatest.
    let profile: Vec<(f64, f64)> = if shape.is("cylinder") {
        vec![(-half_length, 1.0), (half_length, 1.0)]
    } else if shape.is("cone") {
        vec![(-half_length, 1.0), (half_length, 0.0)]
    } else {
        let dome = (0..=LATITUDES).map(|step| unit(90.0 * f64::from(step) / f64::from(LATITUDES)));
        let upper = dome.map(|spoke| (half_length + radii.z * spoke.y, spoke.x));
        let lower = upper.clone().rev().map(|(z, width)| (-z, width));
        lower.chain(upper).collect()
    };

    let outline = circle(radii.x.max(radii.y));
    let ring = |&(z, width): &(f64, f64)| {
        let corners = outline
            .iter()
            .map(|&corner| corner * radii.truncate() * width);
        corners.map(|corner| corner.extend(z)).collect()
    };
    Ok(Solid {
        rings: profile.iter().map(ring).collect(),
    })
}

fn unit(degrees: f64) -> DVec2 {
    direction(degrees).as_dvec2()
}

/// A polygon whose sides touch the unit circle, with enough of them for this radius.
fn circle(radius: f64) -> Vec<DVec2> {
    let needed = std::f64::consts::PI * (radius / (2.0 * ROUNDING)).sqrt();
    let sides = ((needed / 4.0).ceil() * 4.0).clamp(FEWEST_SIDES, MOST_SIDES);
    let half_step = 180.0 / sides;
    let corner = |side: u32| unit(half_step * f64::from(2 * side + 1)) / unit(half_step).x;
    (0..sides as u32).map(corner).collect()
}

/// Polylines rise from z = 0 to their `height`. One that lies within another is a hole in it.
fn extrusion(geometry: Element, pose: DAffine3, height: f64) -> Result<MultiPolygon, MapError> {
    let up = pose.transform_vector3(DVec3::Z);
    if up.truncate().length() > 1e-3 * up.z.abs() {
        return Err(geometry.error("a polyline can be read only if it stands upright"));
    }
    let points = geometry
        .all("polyline")
        .flat_map(|polyline| polyline.all("point"));
    if points.count() > MAX_POLYLINE_POINTS {
        return Err(geometry.error(format!(
            "this is past the limit of {MAX_POLYLINE_POINTS} points in one geometry"
        )));
    }

    let mut rings = Vec::new();
    for polyline in geometry.all("polyline") {
        let [rise] = polyline.lengths("height")?;
        let place = |point: Element| {
            let corner = DVec2::from(point.numbers()?).extend(0.0);
            Ok(pose.transform_point3(corner).truncate().into())
        };
        let ring: Vec<[f64; 2]> = polyline
            .all("point")
            .map(place)
            .collect::<Result<_, MapError>>()?;
        let is_cut = (0.0..rise).contains(&((height - pose.translation.z) / up.z));
        if is_cut && ring.len() >= 3 {
            rings.push(Polygon::new(LineString::from(ring), Vec::new()));
        }
    }

    // A union with nothing fills the rings by the even-odd rule.
    let rings = MultiPolygon::new(rings);
    check_crossings(&rings).map_err(|cause| geometry.error(cause))?;
    Ok(rings.union(&MultiPolygon::empty()))
}
