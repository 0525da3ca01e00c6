//! Bare images of each kind, which the tests draw.

use crate::house::{BLACK, BLOCKED_POINTS, Colour, FREE_POINTS, House, PLAN, WHITE, jpeg, png};
use crate::{assert_area, assert_refused, at_resolution, is_free, load_with};
use evorover_maps::{ImageKind, Map, MapError, Options};
use image::{Rgb, RgbImage};
use rand::{RngExt, SeedableRng, rngs::SmallRng};

const VIVID: [Colour; 3] = [[240, 176, 64], [79, 148, 200], [70, 200, 170]];

const HAIRLINES: House = House {
    outer: 0.025,
    inner: 0.025,
    has_furniture_and_doors: false,
    ..PLAN
};

const VACUUM_MAP: House = House {
    outer: 0.05,
    inner: 0.05,
    paper: [19, 86, 148],
    wall: [50; 3],
    ink: None,
    tints: Some(VIVID),
    ..PLAN
};

fn read_file(file: &[u8], resolution: f32) -> Result<Map, MapError> {
    load_with(&[("plan.png", file)], at_resolution(resolution.into()))
}

/// Checks that a picture of the house gives its floor, and that the reading starts with `kind`.
#[track_caller]
fn assert_shows(file: &[u8], house: House, kind: &str) {
    let map =
        read_file(file, house.resolution).unwrap_or_else(|error| panic!("{house:?}: {error}"));
    assert!(map.reading.starts_with(kind), "{house:?}: {}", map.reading);
    assert_area(&map, house.area(), 0.025);
    assert!(map.notes.is_empty(), "{house:?}: {:?}", map.notes);

    for (points, expected) in [(&FREE_POINTS[..], true), (&BLOCKED_POINTS[..], false)] {
        for &point in points {
            let place = house.in_map(point);
            assert_eq!(
                is_free(&map, place.x, place.y),
                expected,
                "{house:?} at {point:?}"
            );
        }
    }
}

#[track_caller]
fn assert_reads(house: House, kind: &str) {
    assert_shows(&png(&house.draw()), house, kind);
}

/// Paints over the rectangle between two corners, which are given in pixels.
fn paint(image: &mut RgbImage, [left, top, right, bottom]: [u32; 4], colour: Colour) {
    for y in top..bottom {
        for x in left..right {
            image.put_pixel(x, y, Rgb(colour));
        }
    }
}

#[test]
fn a_drawing_reads_at_any_slant_and_size() {
    let mut rng = SmallRng::seed_from_u64(1);
    for resolution in [0.006, 0.01, 0.02, 0.03, 0.04, 0.05] {
        let degrees = rng.random_range(0.0..360.0);
        assert_reads(
            House {
                resolution,
                degrees,
                ..PLAN
            },
            "a drawing, with its thick lines",
        );
    }
}

#[test]
fn a_slanted_wall_is_a_few_straight_walls() {
    let house = House {
        degrees: 17.0,
        ..PLAN
    };
    let map = read_file(&png(&house.draw()), 0.02).unwrap();
    assert!(map.plan.walls.len() < 200, "{}", map.plan.walls.len());
}

#[test]
fn a_drawing_reads_in_any_colours() {
    for (paper, wall, ink) in [
        ([20, 20, 24], WHITE, [200; 3]),
        ([20, 60, 140], WHITE, WHITE),
        (WHITE, [190; 3], BLACK),
        (WHITE, [170, 40, 40], BLACK),
        ([245, 238, 215], BLACK, BLACK),
    ] {
        assert_reads(
            House {
                paper,
                wall,
                ink: Some(ink),
                ..PLAN
            },
            "a drawing",
        );
    }
    let tints = Some([[250, 225, 190], [200, 225, 245], WHITE]);
    assert_reads(House { tints, ..PLAN }, "a drawing");
}

#[test]
fn walls_may_be_hairlines_or_outlines() {
    assert_reads(HAIRLINES, "a drawing, with all its lines");
    assert_reads(
        House {
            degrees: 25.0,
            ..HAIRLINES
        },
        "a drawing, with all its lines",
    );
    let outlined = House {
        is_outlined: true,
        inner: 0.14,
        ..PLAN
    };
    assert_reads(outlined, "a drawing, with its pairs of lines");
}

#[test]
fn a_frame_is_no_wall_however_thick() {
    assert_reads(
        House {
            frame: Some(0.12),
            ..PLAN
        },
        "a drawing",
    );
    assert_reads(
        House {
            frame: Some(0.025),
            ..HAIRLINES
        },
        "a drawing",
    );
}

#[test]
fn thin_walls_may_have_wide_glazing() {
    let house = House {
        outer: 0.1,
        glazing: 2.8,
        degrees: 33.0,
        ..PLAN
    };
    assert_reads(house, "a drawing");

    // At half as large again, the glazing is wider than any gap that is closed unseen.
    let map = read_file(&png(&house.draw()), 0.03).unwrap();
    assert_area(&map, 2.25 * house.area(), 0.025);
}

#[test]
fn bad_compression_does_no_harm() {
    assert_shows(&jpeg(&PLAN.draw(), 10), PLAN, "a drawing");
    assert_shows(&jpeg(&HAIRLINES.draw(), 25), HAIRLINES, "a drawing");
    assert_shows(&jpeg(&VACUUM_MAP.draw(), 30), VACUUM_MAP, "colours");
}

#[test]
fn a_photo_may_be_dim_grainy_unevenly_lit_and_show_the_table() {
    let house = House {
        degrees: 3.0,
        ..PLAN
    };
    let mut rng = SmallRng::seed_from_u64(2);
    for brightness in [0.95, 0.4] {
        let mut photo = house.draw();
        paint(&mut photo, [0, 0, 20, 600], [110, 70, 40]);
        for (x, _, Rgb(colour)) in photo.enumerate_pixels_mut() {
            let light = brightness * (0.5 + f64::from(x) / 1200.0);
            let grain = rng.random_range(-8.0..8.0) * brightness;
            for (value, cast) in colour.iter_mut().zip([1.0, 0.92, 0.75]) {
                *value = ((25.0 + 0.88 * f64::from(*value)) * light * cast + grain) as u8;
            }
        }
        assert_shows(&jpeg(&photo, 70), house, "a drawing");
    }
}

#[test]
fn a_column_is_kept_and_a_scale_bar_is_not() {
    let mut image = PLAN.draw();
    paint(&mut image, [240, 380, 255, 395], BLACK);
    paint(&mut image, [100, 520, 350, 527], BLACK);
    assert_shows(&png(&image), PLAN, "a drawing");
    assert!(!is_free(
        &read_file(&png(&image), 0.02).unwrap(),
        4.95,
        4.25
    ));
}

#[test]
fn a_drawing_may_be_cropped_to_its_walls() {
    let image = image::imageops::crop_imm(&PLAN.draw(), 88, 138, 424, 324).to_image();
    assert_area(&read_file(&png(&image), 0.02).unwrap(), PLAN.area(), 0.025);
}

#[test]
fn a_model_on_a_table_is_read_as_a_building_is() {
    let map = read_file(&png(&PLAN.draw()), 0.002).unwrap();
    assert_area(&map, PLAN.area() / 100.0, 0.025);
}

#[test]
fn a_vacuums_map_reads_on_any_background() {
    for (paper, degrees) in [([19, 86, 148], 20.0), (WHITE, 0.0), ([20; 3], 0.0)] {
        assert_reads(
            House {
                paper,
                degrees,
                ..VACUUM_MAP
            },
            "colours",
        );
    }
    assert_reads(
        House {
            resolution: 0.05,
            ..VACUUM_MAP
        },
        "colours",
    );
}

#[test]
fn a_vacuums_path_is_no_wall_and_a_shut_door_is_opened() {
    let house = House {
        inner: 0.3,
        ..VACUUM_MAP
    };
    let mut image = house.draw();
    paint(&mut image, [100, 200, 500, 201], BLACK);
    paint(&mut image, [200, 300, 245, 302], BLACK);
    assert_shows(
        &png(&image),
        house,
        "colours, with the coloured rooms as floor and a shut door",
    );
}

#[test]
fn a_scans_unknown_may_be_any_grey_and_its_thin_walls_stay() {
    for grey in [0, 128, 205, 230] {
        let mut scan = RgbImage::from_pixel(200, 160, Rgb([grey; 3]));
        paint(&mut scan, [17, 17, 183, 143], BLACK);
        paint(&mut scan, [20, 20, 180, 140], [254; 3]);
        paint(&mut scan, [100, 20, 101, 120], BLACK);

        let map = read_file(&png(&scan), 0.05).unwrap();
        assert!(map.reading.starts_with("a scan"), "{grey}: {}", map.reading);
        assert_area(&map, 47.75, 1e-6);
    }
}

#[test]
fn an_open_field_is_a_scan_with_a_note() {
    let mut field = RgbImage::from_pixel(200, 200, Rgb(WHITE));
    paint(&mut field, [40, 40, 70, 60], BLACK);
    paint(&mut field, [110, 90, 130, 150], BLACK);

    let map = read_file(&png(&field), 0.05).unwrap();
    assert_area(&map, 95.5, 1e-6);
    assert!(
        map.notes[0].contains("--read-as drawing"),
        "{:?}",
        map.notes
    );
}

#[test]
fn rooms_that_are_cut_off_are_refused_with_a_start_that_works() {
    let mut image = PLAN.draw();
    paint(&mut image, [200, 300, 245, 305], BLACK);
    paint(&mut image, [300, 200, 305, 245], BLACK);
    let MapError(message) = read_file(&png(&image), 0.02).err().unwrap();
    assert!(message.contains("not all joined"), "{message}");

    let (x, y) = message
        .split_once("--start ")
        .unwrap()
        .1
        .split_once(',')
        .unwrap();
    let options = Options {
        start: Some([x.parse().unwrap(), y.parse().unwrap()].into()),
        ..at_resolution(0.02)
    };
    assert_area(
        &load_with(&[("a.png", &png(&image))], options).unwrap(),
        12.0,
        0.025,
    );
}

#[test]
fn a_room_that_lies_open_is_not_lost_in_silence() {
    let mut image = House { ink: None, ..PLAN }.draw();
    paint(&mut image, [330, 130, 520, 290], WHITE);
    paint(&mut image, [290, 300, 520, 312], BLACK);
    let map = read_file(&png(&image), 0.02).unwrap();
    assert!(
        map.notes[0].contains("counts as outside"),
        "{:?}",
        map.notes
    );
}

#[test]
fn what_is_no_building_is_refused() {
    let mut open = RgbImage::from_pixel(600, 600, Rgb(WHITE));
    paint(&mut open, [100, 100, 500, 500], BLACK);
    paint(&mut open, [110, 110, 600, 490], WHITE);
    assert_refused(read_file(&png(&open), 0.02), "--read-as scan");

    let mut rng = SmallRng::seed_from_u64(3);
    let noise = RgbImage::from_fn(300, 300, |_, _| Rgb([rng.random(); 3]));
    assert_refused(read_file(&png(&noise), 0.02), "--read-as");

    let blank = png(&RgbImage::from_pixel(1, 1, Rgb(WHITE)));
    for (kind, cause) in [
        (ImageKind::Drawing, "no building"),
        (ImageKind::Colours, "no rooms"),
    ] {
        let options = Options {
            read_as: Some(kind),
            ..at_resolution(0.02)
        };
        assert_refused(load_with(&[("a.png", &blank)], options), cause);
    }
}
