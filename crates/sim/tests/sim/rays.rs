//! What range sensors read.

use crate::oracle::{assert_right_range, brute_force};
use crate::*;
use proptest::prelude::*;

/// The direction of one of the test robot's sensors.
fn ray_of(sensor: usize, pose: Pose) -> Vec2 {
    direction(f64::from(pose.heading) + 15.0 * sensor as f64)
}

/// A turn of 15° takes the discrete-heading index, and one of 7° the potentially visible sets.
fn check_ranges(seed: u64, turn: f64) {
    let plan = any_plan(seed);
    let arena = arena(&plan, model(plan.unit, 0.0, width(&plan) / 150.0, turn));
    let starts = Starts::Random
        .place(&arena.world, 12, &mut rng(seed))
        .unwrap();
    let recording = record(&arena, &starts, 60, pushy);
    for Seen { truth, .. } in recording
        .robots
        .iter()
        .flat_map(|steps| steps.iter().step_by(12))
    {
        for (sensor, &reading) in truth.readings.iter().enumerate() {
            assert_right_range(
                &arena.world,
                truth.pose.at,
                ray_of(sensor, truth.pose),
                f64::from(reading) / 1000.0,
            );
        }
    }
}

fn check_corners(seed: u64) {
    let plan = any_plan(seed);
    let world = world(&plan, model(plan.unit, 0.0, width(&plan) / 150.0, 15.0));
    let from = Starts::Random.place(&world, 1, &mut rng(seed)).unwrap()[0].at;
    for corner in world.walls.iter().map(|wall| wall.b).take(300) {
        let toward = (corner - from).normalize();
        let range = world.cast(from, toward, f32::MAX);
        assert_right_range(&world, from, toward, range.into());
        assert!(range <= 1.0001 * from.distance(corner) + 0.05);
    }
}

/// The cone has a twin of thin rays from the same place, and those are held to brute force above.
fn check_cone(seed: u64, cone: f64, rays: usize, is_short: bool) {
    let plan = any_plan(seed);
    let stride = width(&plan) / 150.0;
    let mount = Sensor {
        offset: [0.6 * stride, -0.5 * stride],
        max_range: is_short.then_some(20.0 * stride),
        ..sensor(-40.0)
    };
    let cone = Sensor {
        cone,
        rays: Some(rays),
        ..mount.clone()
    };
    let mut sensors: Vec<Sensor> = cone
        .ray_angles()
        .into_iter()
        .map(|angle| Sensor {
            angle,
            ..mount.clone()
        })
        .collect();
    sensors.push(cone);

    let arena = arena(
        &plan,
        Model {
            sensors,
            ..model(plan.unit, stride, stride, 7.0)
        },
    );
    let starts = Starts::Together
        .place(&arena.world, 12, &mut rng(seed))
        .unwrap();
    for Seen { truth, .. } in record(&arena, &starts, 150, pushy).robots.iter().flatten() {
        assert_eq!(
            Some(&truth.readings[rays]),
            truth.readings[..rays].iter().min()
        );
    }
}

/// Each robot's walls are read by a team of one in its place.
fn check_crowd(seed: u64, robots: usize, starts: Starts) {
    let plan = any_plan(seed);
    let radius = width(&plan) / 300.0;
    let arena = arena(&plan, model(plan.unit, radius, radius, 7.0));
    let starts = starts.place(&arena.world, robots, &mut rng(seed)).unwrap();
    let recording = record(&arena, &starts, 20, pushy);
    let team: Vec<&GroundTruth> = recording
        .robots
        .iter()
        .map(|steps| &steps[19].truth)
        .collect();

    for truth in team.iter().step_by(7) {
        let alone = first_look(&arena, &[truth.pose]);
        for (sensor, (&reading, &to_walls)) in
            truth.readings.iter().zip(&alone.readings).enumerate()
        {
            let toward = ray_of(sensor, truth.pose).as_dvec2();
            let nearest = |radius: f64| {
                let distances = team.iter().map(|other| {
                    let offset = (other.pose.at - truth.pose.at).as_dvec2();
                    let across = toward.perp_dot(offset);
                    toward.dot(offset) - (radius * radius - across * across).sqrt()
                });
                distances
                    .filter(|&along| along > 0.0)
                    .fold(f64::from(to_walls) / 1000.0, f64::min)
            };
            let slack = 0.002 + 0.01 * radius;
            let allowed = nearest(1.001 * radius) - slack..=nearest(0.999 * radius) + slack;
            assert!(allowed.contains(&(f64::from(reading) / 1000.0)));
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn sensed_ranges_equal_brute_force_and_parry(seed: u64, is_discrete: bool) {
        check_ranges(seed, if is_discrete { 15.0 } else { 7.0 });
    }

    #[test]
    fn a_ray_aimed_at_a_corner_goes_no_farther(seed: u64) {
        check_corners(seed);
    }

    #[test]
    fn a_cone_reads_the_least_of_its_rays_among_walls_and_robots(
        seed: u64, cone in 5.0..200.0f64, rays in 2..20usize, is_short: bool
    ) {
        check_cone(seed, cone, rays, is_short);
    }

    #[test]
    fn a_crowd_is_seen_as_by_testing_every_body(seed: u64, robots in 2..150usize, together: bool) {
        check_crowd(seed, robots, if together { Starts::Together } else { Starts::Random });
    }
}

#[test]
fn rays_through_touching_corners_and_along_walls_stop_there() {
    for (seed, turn) in (0..4).flat_map(|seed| [(seed, 15.0), (seed, 7.0)]) {
        let arena = arena(&speckled(seed, false), model(1.0, 0.0, 0.1, turn));
        let world = &arena.world;
        let corners = [(0.2, 0.2), (-0.2, -0.2), (0.2, -0.2), (-0.2, 0.2)].map(Vec2::from);
        let is_clear = |place: &Vec2| {
            corners
                .iter()
                .all(|&corner| world.floor.reaches(*place + corner))
        };
        let half_cells =
            (1..48).flat_map(|y| (1..48).map(move |x| Vec2::new(x as f32, y as f32) / 2.0));
        let starts: Vec<Pose> = half_cells
            .filter(is_clear)
            .step_by(7)
            .map(|at| Pose { at, heading: 0.0 })
            .collect();
        assert!(starts.len() > 50);

        for Seen { truth, .. } in record(&arena, &starts, 1, |_, _| Command::Stop)
            .robots
            .iter()
            .flatten()
        {
            for sensor in (0..24).step_by(3) {
                let exact = brute_force(world, truth.pose.at, ray_of(sensor, truth.pose), 1e-6);
                let read = f64::from(truth.readings[sensor]) / 1000.0;
                assert!(
                    (read - exact).abs() < 0.002,
                    "{} at {}°",
                    truth.pose.at,
                    15 * sensor
                );
            }
        }
    }
}

#[test]
fn a_loose_wall_seen_end_on_is_met_at_its_near_end() {
    let mut plan = square(10.0);
    plan.walls.push(Wall(
        DVec2::new(8.0, 5.0),
        DVec2::new(6.0, 5.0),
        WallKind::Loose,
    ));
    for turn in [15.0, 7.0] {
        let arena = arena(&plan, model(1.0, 0.0, 0.1, turn));
        assert_eq!(first_look(&arena, &[pose(2.0, 5.0, 0.0)]).readings[0], 4000);
    }
}

#[test]
fn cones_offsets_limits_and_other_robots_shape_a_reading() {
    let cone = Sensor {
        cone: 90.0,
        rays: Some(3),
        ..sensor(45.0)
    };
    let sensors = vec![
        sensor(0.0),
        cone.clone(),
        Sensor {
            lidar: true,
            cone: 135.0,
            ..cone
        },
        Sensor {
            offset: [-0.25, 0.0],
            ..sensor(180.0)
        },
        Sensor {
            max_range: Some(3.0),
            ..sensor(-90.0)
        },
        Sensor {
            min_range: 2.0,
            resolution: Some(0.5),
            ..sensor(90.0)
        },
    ];
    let arena = arena(
        &square(10.0),
        Model {
            sensors,
            ..model(1.0, 0.5, 0.1, 15.0)
        },
    );
    let truth = first_look(&arena, &[pose(2.0, 9.0, 0.0), pose(6.0, 9.0, 0.0)]);
    assert_eq!(truth.readings, [3500, 1000, 1000, 1750, 3000, 2000]);
    assert_eq!(truth.valid, [true, true, true, true, false, false]);
    assert!(
        truth.points[1].distance(Vec2::new(2.707, 9.707)) < 0.001,
        "a cone's point is on its axis"
    );
    assert!(
        truth.points[2].distance(Vec2::new(2.0, 10.0)) < 0.001,
        "a lidar's is on its nearest beam"
    );
}

#[test]
fn noise_and_dropouts_are_as_the_model_says() {
    let arena = arena(
        &square(20.0),
        Model {
            range_noise: 0.02,
            dropout: 0.1,
            ..model(1.0, 0.0, 0.1, 15.0)
        },
    );
    let recording = record(&arena, &[pose(10.0, 10.0, 0.0)], 8000, |_, _| Command::Stop);
    let valid = recording.robots[0]
        .iter()
        .filter(|seen| seen.truth.valid[0]);
    let errors: Vec<f64> = valid
        .map(|seen| f64::from(seen.truth.readings[0]) / 1000.0 - 10.0)
        .collect();
    let deviation =
        (errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64).sqrt();
    assert!((errors.len() as f64 / 8000.0 - 0.9).abs() < 0.015);
    assert!((deviation - 0.2).abs() < 0.01);
}

#[test]
fn lag_makes_readings_late() {
    let arena = arena(
        &square(20.0),
        Model {
            lag: 2,
            ..model(1.0, 0.0, 0.1, 15.0)
        },
    );
    let recording = record(&arena, &[pose(10.0, 10.0, 0.0)], 5, |_, _| FORWARD);
    let ahead: Vec<i32> = recording.robots[0]
        .iter()
        .map(|seen| seen.inputs[0])
        .collect();
    assert_eq!(ahead, [10000, 10000, 10000, 9900, 9800]);
}
