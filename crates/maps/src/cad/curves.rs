//! Turns one DXF entity into points along it.

use dxf::entities::{Ellipse, EntityType, LwPolyline, Polyline, Spline};
use dxf::{Point, Vector};
use glam::{DAffine2, DVec2, DVec3};
use std::f64::consts::TAU;

/// A whole circle is drawn with this many sides.
const SIDES: f64 = 96.0;

/// The points on each span of a spline.
const SPLINE_STEPS: usize = 12;

/// The highest degree of a spline, as in AutoCAD.
const MAX_DEGREE: usize = 11;

/// A line through some points, in the drawing's unit.
pub(super) struct Curve {
    pub points: Vec<DVec2>,
    /// Zero for a hairline.
    pub width: f64,
}

/// The curve of an entity, or `None` if it is of a kind that is no line.
pub(super) fn curve_of(entity: &EntityType) -> Option<Curve> {
    let hairline = |points| Curve { points, width: 0.0 };
    let (mut curve, normal) = match entity {
        EntityType::Line(line) => (hairline(vec![flat(&line.p1), flat(&line.p2)]), None),
        EntityType::Circle(circle) => {
            let points = arc(flat(&circle.center), circle.radius, 0.0, TAU);
            (hairline(points), Some(&circle.normal))
        }
        EntityType::Arc(part) => {
            let start = part.start_angle.to_radians();
            let sweep = sweep_between(start, part.end_angle.to_radians());
            let points = arc(flat(&part.center), part.radius, start, sweep);
            (hairline(points), Some(&part.normal))
        }
        EntityType::Solid(solid) => {
            // The third and fourth corners are given crosswise.
            let first = &solid.first_corner;
            let corners = [
                first,
                &solid.second_corner,
                &solid.fourth_corner,
                &solid.third_corner,
                first,
            ];
            (
                hairline(corners.map(flat).into()),
                Some(&solid.extrusion_direction),
            )
        }
        EntityType::LwPolyline(line) => (light_polyline(line), Some(&line.extrusion_direction)),
        EntityType::Polyline(line) if line.is_polyface_mesh() || line.is_3d_polygon_mesh() => {
            return None;
        }
        EntityType::Polyline(line) => (
            polyline(line),
            (!line.is_3d_polyline()).then_some(&line.normal),
        ),
        EntityType::Ellipse(shape) => (hairline(ellipse(shape)), None),
        EntityType::Spline(shape) => (hairline(spline(shape)), None),
        _ => return None,
    };

    if let Some(normal) = normal {
        let to_world = object_frame(normal);
        for point in &mut curve.points {
            *point = to_world.transform_point2(*point);
        }
    }
    Some(curve)
}

/// How many vertices or control points an entity lists. Its curve may have a hundred times as many.
pub(super) fn vertex_count(entity: &EntityType) -> usize {
    match entity {
        EntityType::LwPolyline(line) => line.vertices.len(),
        EntityType::Polyline(line) => line.vertices().count(),
        EntityType::Spline(shape) => shape.control_points.len(),
        _ => 0,
    }
}

pub(super) fn flat(point: &Point) -> DVec2 {
    DVec2::new(point.x, point.y)
}

/// An entity's own frame as seen from above, by DXF's arbitrary axis algorithm. A mirrored entity has
/// a normal that points down.
pub(super) fn object_frame(normal: &Vector) -> DAffine2 {
    let normal = DVec3::new(normal.x, normal.y, normal.z).normalize_or(DVec3::Z);
    let is_upright = normal.truncate().abs().max_element() < 1.0 / 64.0;
    let reference = if is_upright { DVec3::Y } else { DVec3::Z };
    let x_axis = reference.cross(normal).normalize();
    let y_axis = normal.cross(x_axis);
    DAffine2::from_cols(x_axis.truncate(), y_axis.truncate(), DVec2::ZERO)
}

pub(super) fn unit_at(radians: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(radians);
    DVec2::new(cos, sin)
}

/// The anticlockwise turn from one angle to another. Equal angles make a whole turn.
fn sweep_between(start: f64, end: f64) -> f64 {
    let sweep = (end - start).rem_euclid(TAU);
    if sweep < 1e-9 { TAU } else { sweep }
}

fn arc(centre: DVec2, radius: f64, start: f64, sweep: f64) -> Vec<DVec2> {
    let steps = (SIDES * sweep.abs() / TAU).ceil().max(1.0);
    let angles = (0..=steps as u32).map(|step| start + sweep * f64::from(step) / steps);
    angles
        .map(|angle| centre + radius * unit_at(angle))
        .collect()
}

fn ellipse(shape: &Ellipse) -> Vec<DVec2> {
    let major = DVec2::new(shape.major_axis.x, shape.major_axis.y);
    let minor = major.perp() * shape.minor_axis_ratio * shape.normal.z;
    let sweep = sweep_between(shape.start_parameter, shape.end_parameter);
    let on_circle = arc(DVec2::ZERO, 1.0, shape.start_parameter, sweep);
    let stretch = |point: DVec2| flat(&shape.center) + point.x * major + point.y * minor;
    on_circle.into_iter().map(stretch).collect()
}

fn light_polyline(line: &LwPolyline) -> Curve {
    let vertices = line.vertices.iter();
    let corners = vertices.map(|vertex| (DVec2::new(vertex.x, vertex.y), vertex.bulge));
    let first_width = line
        .vertices
        .first()
        .map_or(0.0, |vertex| vertex.starting_width);
    Curve {
        points: with_bulges(corners.collect(), line.is_closed()),
        width: line.constant_width.max(first_width),
    }
}

fn polyline(line: &Polyline) -> Curve {
    let vertices = line
        .vertices()
        .filter(|vertex| !vertex.is_spline_frame_control_point());
    let corners = vertices.map(|vertex| (flat(&vertex.location), vertex.bulge));
    let first_width = line
        .vertices()
        .next()
        .map_or(0.0, |vertex| vertex.starting_width);
    Curve {
        points: with_bulges(corners.collect(), line.is_closed()),
        width: line.default_starting_width.max(first_width),
    }
}

/// A corner's bulge bends the side after it. It is the tangent of a quarter of that side's turn.
fn with_bulges(mut corners: Vec<(DVec2, f64)>, is_closed: bool) -> Vec<DVec2> {
    if is_closed && !corners.is_empty() {
        corners.push(corners[0]);
    }
    let mut points: Vec<DVec2> = corners
        .first()
        .map(|&(first, _)| first)
        .into_iter()
        .collect();
    for &[(from, bulge), (to, _)] in corners.array_windows() {
        if bulge.abs() > 1e-6 {
            let sideways = (1.0 - bulge * bulge) / (4.0 * bulge);
            let centre = from.midpoint(to) + (to - from).perp() * sideways;
            let spoke = from - centre;
            let start = libm::atan2(spoke.y, spoke.x);
            let bend = arc(centre, spoke.length(), start, 4.0 * libm::atan(bulge));
            points.extend(&bend[1..bend.len() - 1]);
        }
        points.push(to);
    }
    points
}

/// A spline with no sound knots is drawn straight through the points that it was fitted to.
fn spline(shape: &Spline) -> Vec<DVec2> {
    let degree = shape.degree_of_curve as usize;
    let knots = &shape.knot_values;
    let count = shape.control_points.len();
    if !(1..=MAX_DEGREE).contains(&degree) || count <= degree || knots.len() != count + degree + 1 {
        return shape.fit_points.iter().map(flat).collect();
    }

    let weight = |index: usize| shape.weight_values.get(index).copied().unwrap_or(1.0);
    let weighted = |index: usize| flat(&shape.control_points[index]).extend(1.0) * weight(index);
    let mut points = Vec::new();
    for span in (degree..count).filter(|&span| knots[span] < knots[span + 1]) {
        for step in 0..=SPLINE_STEPS {
            let share = step as f64 / SPLINE_STEPS as f64;
            let at = knots[span] + share * (knots[span + 1] - knots[span]);

            // De Boor's algorithm, in homogeneous coordinates.
            let mut blend: Vec<DVec3> = (span - degree..=span).map(weighted).collect();
            for round in 1..=degree {
                for slot in (round..=degree).rev() {
                    let left = knots[slot + span - degree];
                    let right = knots[slot + 1 + span - round];
                    blend[slot] = blend[slot - 1].lerp(blend[slot], (at - left) / (right - left));
                }
            }
            points.push(blend[degree].truncate() / blend[degree].z);
        }
    }
    points
}
