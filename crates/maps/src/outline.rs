//! Makes a map from polygons: an outline, obstacles within it, and thin walls.

use crate::{MAX_REGION_NOTES, Map, NOTABLE_SHARE, other_region_note, start_option};
use evorover_sim::{DVec2, MAX_WALLS, Plan};
use geo::orient::Direction;
use geo::{
    Area, BooleanOps, BoundingRect, Contains, CoordsIter, InteriorPoint, Intersects, LineString,
    LinesIter, MultiPolygon, Orient, Point, Polygon,
};

/// The corners of a polygon or the points of a path, as `[x, y]` in metres.
type Points = Vec<[f64; 2]>;

/// Every coordinate must be nearer to zero than this, in metres.
const COORDINATE_LIMIT: f64 = 1e8;

/// A thin wall is a millimetre thick, so that it has an area and can close a region off.
const HALF_WALL_THICKNESS: f64 = 0.0005;

/// The map of what is inside `outline` and outside `obstacles`, with thin `walls` along open paths.
///
/// Coordinates are in metres. Polygons may run either way round, overlap, or cross themselves. If
/// they leave several regions, the arena is the one that holds `start`, or else the largest.
pub fn from_outline(
    outline: &[[f64; 2]],
    obstacles: &[Points],
    walls: &[Points],
    start: Option<DVec2>,
) -> Result<Map, String> {
    check_shapes(outline, obstacles, walls)?;
    let mut map = map_of_regions(free_regions(outline, obstacles, walls), start)?;
    map.notes
        .extend(outside_shapes_note(outline, "obstacle", obstacles));
    map.notes
        .extend(outside_shapes_note(outline, "wall", walls));
    Ok(map)
}

/// The map whose arena is the one of `regions` that holds `start`, or else the largest.
pub(crate) fn map_of_regions(
    mut regions: Vec<Polygon>,
    start: Option<DVec2>,
) -> Result<Map, String> {
    regions.sort_by(|a, b| b.unsigned_area().total_cmp(&a.unsigned_area()));
    let arena_index = choose_arena(&regions, start)?;
    let arena = regions.remove(arena_index).orient(Direction::Default);

    let arena_area = arena.unsigned_area();
    let notes = regions
        .iter()
        .filter(|region| region.unsigned_area() > NOTABLE_SHARE * arena_area)
        .take(MAX_REGION_NOTES)
        .map(|region| other_region_note(region.unsigned_area(), point_in(region)));
    Ok(Map {
        notes: notes.collect(),
        ..Map::new(plan_of(&arena, start), "an outline")
    })
}

fn check_shapes(
    outline: &[[f64; 2]],
    obstacles: &[Points],
    walls: &[Points],
) -> Result<(), String> {
    let points = || obstacles.iter().chain(walls).flatten().chain(outline);
    let is_finite = |coordinate: &f64| coordinate.abs() < COORDINATE_LIMIT;
    if !points().flatten().all(is_finite) {
        return Err("every coordinate must be a finite number of metres".into());
    }
    if points().count() > MAX_WALLS {
        return Err(format!("the plan is past the limit of {MAX_WALLS} walls"));
    }

    let has_too_few_points = outline.len() < 3
        || obstacles.iter().any(|ring| ring.len() < 3)
        || walls.iter().any(|path| path.len() < 2);
    if has_too_few_points {
        return Err("an outline or obstacle needs at least three points, and a wall two".into());
    }
    Ok(())
}

/// The connected regions of free space.
fn free_regions(outline: &[[f64; 2]], obstacles: &[Points], walls: &[Points]) -> Vec<Polygon> {
    let mut blocked: Vec<MultiPolygon> = obstacles.iter().map(|ring| filled(ring)).collect();
    for path in walls {
        for &[from, to] in path.array_windows() {
            blocked.push(filled(&thicken(from.into(), to.into())));
        }
    }

    filled(outline).difference(&geo::unary_union(&blocked)).0
}

/// The area within a ring. A union with nothing mends its winding and its self-crossings.
fn filled(ring: &[[f64; 2]]) -> MultiPolygon {
    let polygon = Polygon::new(LineString::from(ring.to_vec()), Vec::new());
    polygon.union(&MultiPolygon::empty())
}

/// The corners of a thin rectangle round one segment of a wall.
fn thicken(from: DVec2, to: DVec2) -> [[f64; 2]; 4] {
    let along = HALF_WALL_THICKNESS * (to - from).normalize_or(DVec2::X);
    let across = along.perp();
    let corners = [
        from - along - across,
        to + along - across,
        to + along + across,
        from - along + across,
    ];
    corners.map(Into::into)
}

/// The index of the region that holds `start`, or else of the first, which is the largest.
fn choose_arena(regions: &[Polygon], start: Option<DVec2>) -> Result<usize, String> {
    let Some(largest) = regions.first() else {
        return Err("the outline encloses no free space".into());
    };
    let Some(start) = start else {
        return Ok(0);
    };

    let start = Point::new(start.x, start.y);
    let index = regions.iter().position(|region| region.contains(&start));
    index.ok_or_else(|| {
        format!(
            "the start is inside a wall or outside the plan; use a free point, such as {}",
            start_option(point_in(largest))
        )
    })
}

fn point_in(region: &Polygon) -> DVec2 {
    match region.interior_point() {
        Some(point) => DVec2::new(point.x(), point.y()),
        None => DVec2::ZERO,
    }
}

/// The plan whose walls are the boundary of `arena` and of its holes.
pub(crate) fn plan_of(arena: &Polygon, start: Option<DVec2>) -> Plan {
    let mut plan = Plan {
        inside: start,
        ..Plan::new(1.0)
    };
    for ring in std::iter::once(arena.exterior()).chain(arena.interiors()) {
        let corners: Vec<DVec2> = ring
            .coords()
            .map(|corner| DVec2::new(corner.x, corner.y))
            .collect();
        plan.add_ring(&corners);
    }
    plan
}

/// A note on the shapes of one `kind` that lie clear of the outline's bounding box, if any do.
/// That usually comes from a slip in units or axes.
fn outside_shapes_note(outline: &[[f64; 2]], kind: &str, shapes: &[Points]) -> Option<String> {
    let bounding_box = |points: &[[f64; 2]]| LineString::from(points.to_vec()).bounding_rect();
    let outline_box = bounding_box(outline)?;
    let is_outside = |shape| bounding_box(shape).is_some_and(|rect| !rect.intersects(&outline_box));

    let mut outside = (1..).zip(shapes).filter(|(_, shape)| is_outside(shape));
    let (first_number, _) = outside.next()?;
    let others = match outside.count() {
        0 => String::new(),
        count => format!(" (like {count} more)"),
    };
    Some(format!(
        "{kind} {first_number}{others} lies outside the outline, and has no effect; \
         coordinates are in metres"
    ))
}

/// Refuses shapes whose sides may cross so often that combining them would take too long.
///
/// It lays a coarse grid over them, and counts the pairs of sides that pass through each square.
pub(crate) fn check_crossings(shapes: &MultiPolygon) -> Result<(), String> {
    const SQUARES: usize = 256;
    const MAX_PAIRS: u64 = 5_000_000;

    let side_count = shapes.coords_count() as u64;
    let may_be_too_many = side_count * side_count / 2 > MAX_PAIRS / 10;
    let Some(bounds) = shapes.bounding_rect().filter(|_| may_be_too_many) else {
        return Ok(());
    };
    let scale = (SQUARES - 1) as f64 / bounds.width().max(bounds.height());
    let in_squares = |point: geo::Coord| DVec2::from((point - bounds.min()).x_y()) * scale;

    let mut counts = vec![0_u64; SQUARES * SQUARES];
    let mut pairs = 0;
    for side in shapes.lines_iter() {
        let from = in_squares(side.start);
        let to = in_squares(side.end);
        let steps = (to - from).abs().max_element() as u32 + 1;
        for step in 0..steps {
            let square = from.lerp(to, f64::from(step) / f64::from(steps));
            let count = &mut counts[square.y as usize * SQUARES + square.x as usize];
            pairs += *count;
            *count += 1;
        }
        if pairs > MAX_PAIRS {
            return Err("too many of its shapes lie across one another".into());
        }
    }
    Ok(())
}
