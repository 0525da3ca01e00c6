//! Tells which kind a bare image is, by its colours and by which reading finds a building in it.

use super::survey::{Survey, WHITE};
use super::{Bare, colours, scan};
use crate::Map;
use crate::drawing::{Drawing, Ink, WallStyle};
use crate::floor::Floor;
use crate::mask::Part;
use crate::sheet::Sheet;

/// An image with fewer pixels than this on a side is a grid of cells, not a picture.
const SMALLEST_PICTURE: u32 = 48;

/// Robots seldom map in pixels as small as this many metres, and drawings seldom have larger ones.
const FINE_RESOLUTION: f64 = 0.03;

/// A building covers at least this share of its page. Anything less is an obstacle in a field.
const LEAST_OF_PAGE: f64 = 0.04;

/// The most of its outline that is open, if a building has nothing but walls to show that it is one.
const NEARLY_CLOSED: f64 = 0.1;

const ASK_FOR_KIND: &str = "say which it is with --read-as scan, drawing or colours";

/// Reads the image as the kind that it seems to be, or refuses if that is in doubt.
pub(super) fn read_any(bare: &Bare) -> Result<Map, String> {
    if bare.image.width().min(bare.image.height()) < SMALLEST_PICTURE {
        return scan::read(bare, None);
    }

    let survey = Survey::of(&bare.image);
    if survey.has_coloured_rooms {
        read_tinted(bare, &survey)
    } else if !survey.is_flat || survey.white_share == 0.0 {
        read_shaded(bare, &survey)
    } else if survey.surround_shade() >= WHITE {
        read_white_page(bare, &survey)
    } else {
        read_surrounded(bare, &survey)
    }
}

/// An image in colours is a vacuum's map, or else a drawing with tinted rooms or walls.
fn read_tinted(bare: &Bare, survey: &Survey) -> Result<Map, String> {
    let sheet = bare.colours_sheet();
    let floor = colours::find_floor(&sheet, survey.surround)?;
    let as_colours = match colours::fills_rooms(&floor) {
        true => bare.map_of_colours(&floor, &sheet),
        false => Err(format!(
            "this is in colours, but they do not fill its rooms; {ASK_FOR_KIND}"
        )),
    };
    if as_colours.is_ok() && survey.surround_shade() < WHITE {
        return as_colours;
    }

    // An agent's plan is on white paper, and has thin lines among its thick walls.
    let sheet = bare.drawing_sheet();
    let is_better = |drawing: &Drawing| {
        let has_every_room = drawing.building.floor.area() > 0.95 * floor.area();
        has_every_room && (as_colours.is_err() || is_drafted(drawing))
    };
    match Drawing::on(&sheet) {
        Ok(drawing) if is_better(&drawing) => accept(bare, &drawing, &sheet).or(as_colours),
        _ => as_colours,
    }
}

/// An image with no flat white floor is a drawing or a photo of one, or else a scan in many greys.
fn read_shaded(bare: &Bare, survey: &Survey) -> Result<Map, String> {
    if survey.surround_shade() == scan::LIGHTEST_UNKNOWN && survey.white_share > 0.05 {
        return scan::read(bare, None);
    }
    let sheet = bare.drawing_sheet();
    let drawing = Drawing::on(&sheet).map_err(|cause| {
        format!(
            "this has no flat white floor as a scan has, and as a drawing {cause}; \
             check --resolution, or {ASK_FOR_KIND}"
        )
    })?;
    accept(bare, &drawing, &sheet)
}

/// White that reaches the edge is the page round a building, or else an open field.
fn read_white_page(bare: &Bare, survey: &Survey) -> Result<Map, String> {
    if is_scanned(bare, survey) {
        let map = scan::read(bare, None)?;
        let has_other_rooms = !map.notes.is_empty();
        return check_field(bare, map, has_other_rooms);
    }
    let sheet = bare.drawing_sheet();
    let Ok(ink) = Ink::of(&sheet) else {
        return check_field(bare, scan::read(bare, None)?, false);
    };
    let marks = ink.lines.strokes();
    let is_cropped = marks.iter().any(|mark| mark.touches_edge(sheet.size()));

    let is_fine = bare.resolution <= FINE_RESOLUTION;
    let is_building = |drawing: &Drawing| {
        let page_share = drawing.building.floor.page_share();
        let is_nearly_closed = drawing.building.open_share < NEARLY_CLOSED;
        if is_fine && is_drafted(drawing) {
            true
        } else if is_cropped {
            // Walls that run to the edge divide a field, unless they close on themselves.
            page_share >= 0.3 && is_nearly_closed
        } else {
            page_share >= LEAST_OF_PAGE && (is_fine || is_nearly_closed || is_drafted(drawing))
        }
    };
    if let Some(drawing) = Drawing::find(&ink)
        && is_building(&drawing)
        && holds_start(bare, &drawing.building.floor)
    {
        return accept(bare, &drawing, &sheet);
    }

    let page = sheet.size().as_dvec2().element_product();
    let is_large_outline = |mark: &Part| mark.hull_area() > (page / 5.0).max(4.0 * mark.area());
    let may_be_building = !is_cropped && marks.iter().any(is_large_outline);
    check_field(bare, scan::read(bare, None)?, may_be_building)
}

/// Does not let a scan whose floor reaches the edge pass in silence.
fn check_field(bare: &Bare, mut map: Map, may_be_building: bool) -> Result<Map, String> {
    if bare.options.start.is_some() || scan::edge_share(bare, &map.plan) < 0.5 {
        return Ok(map);
    }

    if may_be_building {
        return Err(
            "the largest free region is the page round the walls, which make no clear building; \
             pick a region with --start X,Y, close the outer walls and use --read-as drawing, \
             or use --read-as scan to drive on the whole page"
                .into(),
        );
    }
    let is_blank = map.plan.walls.len() == 4;
    if !is_blank {
        map.notes.push(
            "the arena runs out to the image's edge; if that is the page round a building, \
             use --read-as drawing, and if not, --read-as scan"
                .into(),
        );
    }
    Ok(map)
}

/// White within grey or black is a scan's floor, unless the image has a drawing's marks.
fn read_surrounded(bare: &Bare, survey: &Survey) -> Result<Map, String> {
    let shade = survey.surround_shade();
    let as_scan = scan::read(bare, (shade > scan::LIGHTEST_UNKNOWN).then_some(shade));
    let is_robots = shade == scan::LIGHTEST_UNKNOWN || is_scanned(bare, survey);
    if is_robots && as_scan.is_ok() {
        return as_scan;
    }

    let sheet = bare.drawing_sheet();
    let Ok(ink) = Ink::of(&sheet) else {
        return as_scan;
    };
    let spills_to_edge = as_scan
        .as_ref()
        .is_ok_and(|map| scan::edge_share(bare, &map.plan) > 0.1);
    match Drawing::find(&ink) {
        Some(drawing)
            if is_more_than_scan(bare, survey, &ink, &drawing, spills_to_edge)
                && holds_start(bare, &drawing.building.floor) =>
        {
            accept(bare, &drawing, &sheet)
        }
        _ => as_scan,
    }
}

/// Whether a drawing explains an image with a dark surround better than a scan does.
fn is_more_than_scan(
    bare: &Bare,
    survey: &Survey,
    ink: &Ink,
    drawing: &Drawing,
    spills_to_edge: bool,
) -> bool {
    let building = &drawing.building;
    let floor_share = building.floor.page_share();
    if ink.is_light {
        // The white is walls on a dark page if it is narrow, and corridors if it is not.
        let broad = ink.strong.eroded(ink.scale.radius(0.6));
        return survey.white_share < floor_share / 2.0 && broad.count() * 50 < ink.strong.count();
    }

    let is_detailed = bare.resolution <= FINE_RESOLUTION && is_drafted(drawing);
    let is_on_grey_paper = survey.white_share < floor_share / 10.0;
    let is_page_on_table = survey.surround_shade() > 64 && survey.white_share > 1.3 * floor_share;
    let is_cropped_close = spills_to_edge
        && !building.had_frame
        && building.open_share < NEARLY_CLOSED
        && (0.5..survey.white_share / 1.1).contains(&floor_share);
    is_detailed || is_on_grey_paper || is_page_on_table || is_cropped_close
}

/// Whether it is as coarse and as ragged as a robot's map.
fn is_scanned(bare: &Bare, survey: &Survey) -> bool {
    survey.is_ragged && bare.resolution > FINE_RESOLUTION
}

/// Whether it has thin lines as well as thicker walls.
fn is_drafted(drawing: &Drawing) -> bool {
    drawing.style != WallStyle::Thin && drawing.has_thin_lines
}

/// Whether the start, if there is one, is in the building. If not, the user means the space round it.
fn holds_start(bare: &Bare, floor: &Floor) -> bool {
    bare.options.start.is_none_or(|start| floor.holds(start))
}

/// The drawing's map, unless most of its rooms seem to have been taken for the outside.
fn accept(bare: &Bare, drawing: &Drawing, sheet: &Sheet) -> Result<Map, String> {
    let building = &drawing.building;
    match building.lost_room_note(sheet.origin) {
        Some(note) if building.is_mostly_lost() => Err(format!(
            "most of this drawing would be left out: {note}, and if not, use --read-as drawing"
        )),
        _ => bare.map_of_drawing(drawing, sheet),
    }
}
