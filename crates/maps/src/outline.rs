//! Plans given as coordinates.

use crate::{Map, NOTABLE, other_region_note};
use evorover_sim::{DVec2, MAX_WALLS, Plan};
use geo::orient::Direction;
use geo::{
    Area, BooleanOps, BoundingRect, Contains, InteriorPoint, Intersects, LineString, MultiPolygon,
    Orient, Point, Polygon,
};

type Points = Vec<[f64; 2]>;

/// A wall as an obstacle a millimetre thick, so that it can close a region off.
fn sliver(a: DVec2, b: DVec2) -> Points {
    let along = 0.0005 * (b - a).normalize_or(DVec2::X);
    [
        a - along - along.perp(),
        b + along - along.perp(),
        b + along + along.perp(),
        a - along + along.perp(),
    ]
    .map(Into::into)
    .to_vec()
}

/// The inside of `outline` less `obstacles`, with thin `walls` along open paths. All are in metres, and may
/// run either way round or cross themselves.
pub fn from_outline(
    outline: &[[f64; 2]],
    obstacles: &[Points],
    walls: &[Points],
    start: Option<DVec2>,
) -> Result<Map, String> {
    let all = || obstacles.iter().chain(walls).flatten().chain(outline);
    if !all().flatten().all(|value| value.abs() < 1e8) {
        return Err("every coordinate must be a finite number of metres".into());
    }
    if all().count() > MAX_WALLS {
        return Err(format!("the plan is past the limit of {MAX_WALLS} walls"));
    }
    if outline.len() < 3
        || obstacles.iter().any(|ring| ring.len() < 3)
        || walls.iter().any(|path| path.len() < 2)
    {
        return Err("an outline or obstacle needs at least three points, and a wall two".into());
    }
    let filled = |ring: &[[f64; 2]]| {
        Polygon::new(LineString::from(ring.to_vec()), vec![]).union(&MultiPolygon::empty())
    };
    let sides = walls
        .iter()
        .flat_map(|path| path.windows(2))
        .map(|ends| sliver(ends[0].into(), ends[1].into()));
    let blocked: Vec<MultiPolygon> = obstacles
        .iter()
        .cloned()
        .chain(sides)
        .map(|ring| filled(&ring))
        .collect();
    let mut regions = filled(outline).difference(&geo::unary_union(&blocked)).0;
    regions.sort_by(|a, b| b.unsigned_area().total_cmp(&a.unsigned_area()));
    let inside = |region: &Polygon| {
        region
            .interior_point()
            .map_or(DVec2::ZERO, |point| DVec2::new(point.x(), point.y()))
    };
    let somewhere = inside(
        regions
            .first()
            .ok_or("the outline encloses no free space")?,
    );
    let chosen = start.map_or(Some(0), |start| {
        regions
            .iter()
            .position(|region| region.contains(&Point::new(start.x, start.y)))
    });
    let no_start = || {
        format!(
            "the start is inside a wall or outside the plan; use a free point, such as --start {:.3},{:.3}",
            somewhere.x, somewhere.y
        )
    };
    let arena = regions
        .remove(chosen.ok_or_else(no_start)?)
        .orient(Direction::Default);

    let mut plan = Plan {
        inside: start,
        ..Plan::new(1.0)
    };
    for ring in [arena.exterior()].into_iter().chain(arena.interiors()) {
        plan.add_ring(
            &ring
                .coords()
                .map(|point| DVec2::new(point.x, point.y))
                .collect::<Vec<_>>(),
        );
    }
    let large = regions
        .iter()
        .filter(|region| region.unsigned_area() > NOTABLE * arena.unsigned_area())
        .take(10);
    let others = large.map(|region| other_region_note(region.unsigned_area(), inside(region)));
    let notes = others
        .chain(strays(outline, "obstacle", obstacles))
        .chain(strays(outline, "wall", walls))
        .collect();
    Ok(Map {
        plan,
        grid: None,
        files: Vec::new(),
        notes,
    })
}

/// A note on the shapes that lie clear of the box round the outline, as they do after a slip in units or axes.
fn strays(outline: &[[f64; 2]], kind: &str, shapes: &[Points]) -> Option<String> {
    let bounds = |points: &[[f64; 2]]| LineString::from(points.to_vec()).bounding_rect();
    let arena = bounds(outline)?;
    let mut outside = (1..)
        .zip(shapes)
        .filter(|(_, shape)| bounds(shape).is_some_and(|own| !own.intersects(&arena)));
    let (first, more) = (outside.next()?.0, outside.count());
    let others = if more > 0 {
        format!(" (like {more} more)")
    } else {
        String::new()
    };
    Some(format!(
        "{kind} {first}{others} lies outside the outline, and has no effect; coordinates are in metres"
    ))
}
