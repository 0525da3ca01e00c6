//! What each task scores, and the evidence grid.

use crate::*;
use proptest::prelude::*;

fn check_mapping(seed: u64, is_crowded: bool) {
    const STEPS: usize = 70;
    let plan = Plan {
        either_side: true,
        ..any_plan(seed)
    };
    let size = width(&plan);
    let radius = size as f32 / if is_crowded { 30.0 } else { 200.0 };
    let model = Model {
        position_noise: size / 400.0,
        ..model(plan.unit, 0.0, size / 150.0, 15.0)
    };
    let arena = instance(
        Task::Mapping {
            spacing: size as f32 / 100.0,
            radius,
        },
        world(&plan, model),
    );
    let starts = Starts::Random
        .place(&arena.world, 2, &mut rng(seed))
        .unwrap();
    let recording = record(&arena, &starts, STEPS as u32, pushy);

    let is_mapped = |sample: Vec2, step: usize| {
        let mut points = recording
            .robots
            .iter()
            .flat_map(|steps| &steps[step].truth.points);
        points.any(|point| point.distance_squared(sample) <= radius * radius)
    };
    let mut expected = Vec::new();
    for (target, &sample) in (0..).zip(arena.targets.positions()) {
        if let Some(step) = (0..STEPS).find(|&step| is_mapped(sample, step)) {
            expected.push((target, step as u32 + 1));
        }
    }
    let mut gained: Vec<_> = recording
        .outcome
        .gains
        .iter()
        .map(|gain| (gain.target, gain.step))
        .collect();
    gained.sort();
    assert_eq!(gained, expected);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn mapped_samples_are_those_with_a_point_near_them(seed: u64, is_crowded: bool) {
        check_mapping(seed, is_crowded);
    }
}

fn divided_room(task: Task) -> Arc<TaskInstance> {
    let mut plan = square(10.0);
    plan.walls.push(Wall(
        DVec2::new(5.0, 0.0),
        DVec2::new(5.0, 9.0),
        WallKind::Loose,
    ));
    instance(task, world(&plan, model(1.0, 0.1, 0.1, 15.0)))
}

#[test]
fn a_point_counts_only_for_the_face_that_was_seen() {
    let room = divided_room(Task::Mapping {
        spacing: 0.2,
        radius: 0.1,
    });
    let samples = room.targets.positions();
    let is_on_divider = |sample: &Vec2| sample.x == 5.0 && (2.0..4.0).contains(&sample.y);
    let gains = record(&room, &[pose(4.0, 1.0, 90.0)], 40, |_, _| FORWARD)
        .outcome
        .gains;
    assert_eq!(
        samples
            .iter()
            .filter(|sample| is_on_divider(sample))
            .count(),
        20
    );
    assert_eq!(
        gains
            .iter()
            .filter(|gain| is_on_divider(&samples[gain.target as usize]))
            .count(),
        10
    );
}

#[test]
fn a_sweep_covers_its_swath_and_not_through_walls() {
    let room = divided_room(Task::Sweep { radius: 0.3 });
    let square_metres = |x| {
        100.0
            * record(&room, &[pose(x, 1.0, 90.0)], 70, |_, _| FORWARD)
                .outcome
                .score()
    };
    assert!((square_metres(2.0) - (7.0 * 0.6 + 0.28)).abs() < 0.4);
    assert!((square_metres(4.88) - (7.0 * 0.42 + 0.2)).abs() < 0.4);
}

#[test]
fn kozas_room_has_56_tiles() {
    let world = world(&generate::koza_room(), model(0.3048, 0.5, 1.0, 30.0));
    assert_eq!(
        instance(Task::WallFollowing { tile: 2.3 }, world)
            .targets
            .positions()
            .len(),
        56
    );
}

#[test]
fn evidence_is_read_after_all_of_a_robots_points_are_counted() {
    let sensors = vec![
        sensor(0.0),
        Sensor {
            name: "twin".into(),
            ..sensor(0.0)
        },
        sensor(90.0),
    ];
    let arena = arena(
        &square(10.0),
        Model {
            sensors,
            ..model(1.0, 0.0, 0.1, 15.0)
        },
    );
    let recording = record(&arena, &[pose(5.1, 5.1, 0.0); 2], 1, |_, _| Command::Stop);
    assert_eq!(recording.robots[0][0].inputs[4..7], [2000, 2000, 1000]);
    assert_eq!(recording.robots[1][0].inputs[4..7], [4000, 4000, 2000]);
}

#[test]
fn evidence_stops_at_the_greatest_value_that_a_program_can_read() {
    let arena = arena(
        &square(10.0),
        Model {
            evidence_cells: 1,
            ..model(1.0, 0.0, 0.1, 15.0)
        },
    );
    let recording = record(&arena, &[pose(5.1, 5.1, 0.0); 3], 30_000, |_, _| {
        Command::Stop
    });
    let counts: Vec<i32> = recording.robots[2]
        .iter()
        .map(|seen| seen.inputs[25])
        .collect();
    assert!(counts[0] == 72_000 && counts.is_sorted() && counts.last() == Some(&i32::MAX));
}
