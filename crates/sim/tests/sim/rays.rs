use crate::*;
use parry2d_f64::query::{Ray, RayCast};
use proptest::prelude::*;

/// The nearest point of any wall within `width` of a ray, tested against every wall.
fn brute_force(world: &World, from: Vec2, toward: Vec2, width: f64) -> f64 {
    let (from, toward) = (from.as_dvec2(), toward.as_dvec2().normalize());
    let hit = |wall: &Segment| {
        let [a, b] = [wall.a, wall.b]
            .map(|end| end.as_dvec2() - from)
            .map(|p| DVec2::new(toward.perp_dot(p), toward.dot(p)));
        let edges = [-width, width]
            .map(|u| (u - a.x) / (b.x - a.x))
            .into_iter()
            .filter(|share| (0.0..=1.0).contains(share));
        let ends = [a, b]
            .into_iter()
            .filter(|end| end.x.abs() <= width)
            .map(|end| end.y);
        edges
            .map(|share| a.y + share * (b.y - a.y))
            .chain(ends)
            .filter(|&along| along >= 0.0)
            .fold(f64::MAX, f64::min)
    };
    world.walls.iter().map(hit).fold(f64::MAX, f64::min)
}

/// A range is right if it is that of some ray within the tolerance of this one: no nearer than a slightly wide ray
/// reaches, and no farther than the thin rays beside it, by our brute force and by parry2d.
fn assert_right(world: &World, from: Vec2, toward: Vec2, range: f64) {
    let (width, walls) = (f64::from(world.tolerance), oracle_walls(world));
    let beside = [-1.5, 0.0, 1.5].map(|side| from + toward.perp() * side * world.tolerance);
    let by_parry = |from: Vec2| {
        let ray = Ray::new(oracle_point(from), oracle_point(toward).normalize());
        walls
            .iter()
            .filter_map(|wall| wall.cast_local_ray(&ray, f64::MAX, true))
            .fold(f64::MAX, f64::min)
    };
    let slack = 0.0006 + 4.0 * width;
    let nearest = brute_force(world, from, toward, 2.0 * width);
    for farthest in [
        beside.map(|from| brute_force(world, from, toward, 0.0)),
        beside.map(by_parry),
    ]
    .map(|ranges| ranges.into_iter().fold(0.0, f64::max))
    {
        assert!(
            nearest - slack <= range && range <= farthest + slack,
            "{from} {toward}: {range} is not in {nearest}..{farthest}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// A turn of 15° takes the compass index, and one of 7° the general grid.
    #[test]
    fn sensed_ranges_equal_brute_force_and_parry(seed: u64, on_compass: bool) {
        let plan = any_plan(seed);
        let stride = plan.bounds().1.x / 150.0;
        let world = world(&plan, model(plan.unit, 0.0, stride, if on_compass { 15.0 } else { 7.0 }));
        let starts = Starts::Random.place(&world, 12, &mut rng(seed)).unwrap();
        for (sensed, _) in run(&world, mapping(&world), &starts, 60, pushy).1.iter().flat_map(|steps| steps.iter().step_by(12)) {
            for (i, &reading) in sensed.readings.iter().enumerate() {
                assert_right(&world, sensed.pose.at, direction(f64::from(sensed.pose.heading) + 15.0 * i as f64), f64::from(reading) / 1000.0);
            }
        }
    }

    #[test]
    fn a_ray_aimed_at_a_corner_goes_no_farther(seed: u64) {
        let plan = any_plan(seed);
        let world = world(&plan, model(plan.unit, 0.0, plan.bounds().1.x / 150.0, 15.0));
        let from = Starts::Random.place(&world, 1, &mut rng(seed)).unwrap()[0].at;
        for corner in world.walls.iter().map(|wall| wall.b).take(300) {
            let range = world.cast(from, (corner - from).normalize(), f32::MAX);
            assert_right(&world, from, (corner - from).normalize(), range.into());
            prop_assert!(range <= 1.0001 * from.distance(corner) + 0.05);
        }
    }
}

#[test]
fn rays_through_touching_corners_and_along_walls_stop_there() {
    for (seed, turn) in (0..4).flat_map(|seed| [(seed, 15.0), (seed, 7.0)]) {
        let world = world(&speckled(seed, false), model(1.0, 0.0, 0.1, turn));
        let places = (0..48 * 48).map(|i| Vec2::new((i % 48) as f32, (i / 48) as f32) / 2.0);
        let clear = |at: &Vec2| {
            [0.2, -0.2].iter().all(|&d| {
                world.floor.reaches(*at + d) && world.floor.reaches(*at + Vec2::new(d, -d))
            })
        };
        let starts: Vec<Pose> = places
            .filter(|at| at.min_element() > 0.0)
            .filter(clear)
            .step_by(7)
            .map(|at| Pose { at, heading: 0.0 })
            .collect();
        assert!(starts.len() > 50);
        for (sensed, _) in run(&world, mapping(&world), &starts, 1, |_, _| None)
            .1
            .iter()
            .flatten()
        {
            for i in (0..24).step_by(3) {
                let exact = brute_force(&world, sensed.pose.at, direction(15.0 * i as f64), 1e-6);
                assert!(
                    (f64::from(sensed.readings[i]) / 1000.0 - exact).abs() < 0.002,
                    "{} at {}°",
                    sensed.pose.at,
                    15 * i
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
        let world = world(&plan, model(1.0, 0.0, 0.1, turn));
        assert_eq!(
            run(
                &world,
                mapping(&world),
                &[pose(2.0, 5.0, 0.0)],
                1,
                |_, _| None
            )
            .1[0][0]
                .0
                .readings[0],
            4000
        );
    }
}

#[test]
fn cones_offsets_limits_and_other_robots_shape_a_reading() {
    let mut model = model(1.0, 0.5, 0.1, 15.0);
    let cone = Sensor {
        cone: 90.0,
        rays: Some(3),
        ..sensor(45.0)
    };
    model.sensors = vec![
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
    ];
    model.sensors.extend([
        Sensor {
            max_range: Some(3.0),
            ..sensor(-90.0)
        },
        Sensor {
            min_range: 2.0,
            resolution: Some(0.5),
            ..sensor(90.0)
        },
    ]);
    let world = world(&square(10.0), model);
    let sensed = &run(
        &world,
        mapping(&world),
        &[pose(2.0, 9.0, 0.0), pose(6.0, 9.0, 0.0)],
        1,
        |_, _| None,
    )
    .1[0][0]
        .0;
    assert_eq!(sensed.readings, [3500, 1000, 1000, 1750, 3000, 2000]);
    assert_eq!(sensed.valid, [true, true, true, true, false, false]);
    assert!(
        sensed.points[1].distance(Vec2::new(2.707, 9.707)) < 0.001,
        "a cone's point is on its axis"
    );
    assert!(
        sensed.points[2].distance(Vec2::new(2.0, 10.0)) < 0.001,
        "a lidar's point is on its nearest beam"
    );
}

#[test]
fn noise_dropouts_and_lag_are_as_the_model_says() {
    let world_with = |change: fn(&mut Model)| {
        let mut model = model(1.0, 0.0, 0.1, 15.0);
        change(&mut model);
        world(&square(20.0), model)
    };
    let noisy = world_with(|model| (model.range_noise, model.dropout) = (0.02, 0.1));
    let log = run(
        &noisy,
        mapping(&noisy),
        &[pose(10.0, 10.0, 0.0)],
        8000,
        |_, _| None,
    )
    .1
    .remove(0);
    let errors: Vec<f64> = log
        .iter()
        .filter(|step| step.0.valid[0])
        .map(|step| f64::from(step.0.readings[0]) / 1000.0 - 10.0)
        .collect();
    assert!((errors.len() as f64 / 8000.0 - 0.9).abs() < 0.015);
    assert!(
        ((errors.iter().map(|e| e * e).sum::<f64>() / errors.len() as f64).sqrt() - 0.2).abs()
            < 0.01
    );

    let late = world_with(|model| model.lag = 2);
    let log = run(
        &late,
        mapping(&late),
        &[pose(10.0, 10.0, 0.0)],
        5,
        |_, _| Some(0),
    )
    .1
    .remove(0);
    assert_eq!(
        log.iter().map(|step| step.1[0]).collect::<Vec<_>>(),
        [10000, 10000, 10000, 9900, 9800]
    );
}

proptest! {
    #![proptest_config(seeded(18))]

    /// Each cone has a twin of thin rays from the same place, which are held to brute force above.
    #[test]
    fn a_cone_reads_the_least_of_its_rays_among_walls_and_robots(seed: u64, cone in 5.0..200.0f64, rays in 2..20usize, short: bool) {
        let plan = any_plan(seed);
        let stride = plan.bounds().1.x / 150.0;
        let mut model = model(plan.unit, stride, stride, 7.0);
        let place = Sensor { offset: [0.6 * stride, -0.5 * stride], max_range: short.then_some(20.0 * stride), ..sensor(-40.0) };
        let cone = Sensor { cone, rays: Some(rays), ..place.clone() };
        model.sensors = cone.ray_angles().into_iter().map(|angle| Sensor { angle, ..place.clone() }).collect();
        model.sensors.push(cone);
        let world = world(&plan, model);
        let starts = Starts::Together.place(&world, 12, &mut rng(seed)).unwrap();
        for (sensed, _) in run(&world, mapping(&world), &starts, 150, pushy).1.iter().flatten() {
            prop_assert_eq!(sensed.readings[rays], *sensed.readings[..rays].iter().min().unwrap());
        }
    }

    /// Each robot's walls are read by a team of one in its place.
    #[test]
    fn a_crowd_is_seen_as_by_testing_every_body(seed: u64, robots in 2..150usize, together: bool) {
        let plan = any_plan(seed);
        let stride = plan.bounds().1.x / 300.0;
        let world = world(&plan, model(plan.unit, stride, stride, 7.0));
        let starts = if together { Starts::Together } else { Starts::Random }.place(&world, robots, &mut rng(seed)).unwrap();
        let log = run(&world, mapping(&world), &starts, 20, pushy).1;
        let last: Vec<&GroundTruth> = log.iter().map(|steps| &steps[19].0).collect();
        for sensed in last.iter().step_by(7) {
            let alone = run(&world, mapping(&world), &[sensed.pose], 1, |_, _| None).1.remove(0).remove(0).0;
            for (i, (&reading, &walls)) in sensed.readings.iter().zip(&alone.readings).enumerate() {
                let toward = direction(f64::from(sensed.pose.heading) + 15.0 * i as f64).as_dvec2();
                let nearest = |radius: f64| {
                    let others = last.iter().map(|other| (other.pose.at - sensed.pose.at).as_dvec2());
                    let met = others.map(|to| toward.dot(to) - (radius * radius - toward.perp_dot(to) * toward.perp_dot(to)).sqrt());
                    met.filter(|&along| along > 0.0).fold(f64::from(walls) / 1000.0, f64::min)
                };
                let (range, slack) = (f64::from(reading) / 1000.0, 0.002 + 0.01 * stride);
                prop_assert!(nearest(1.001 * stride) - slack <= range && range <= nearest(0.999 * stride) + slack);
            }
        }
    }
}
