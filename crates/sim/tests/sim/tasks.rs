use crate::*;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn mapped_samples_are_those_with_a_point_near_them(seed: u64, crowded: bool) {
        let plan = Plan { either_side: true, ..any_plan(seed) };
        let size = plan.bounds().1.x as f32;
        let world = world(&plan, Model { position_noise: f64::from(size) / 400.0, ..model(plan.unit, 0.0, f64::from(size) / 150.0, 15.0) });
        let radius = size / if crowded { 30.0 } else { 200.0 };
        let task = Task::Mapping { spacing: size / 100.0, radius };
        let (outcome, log) = run(&world, task.clone(), &Starts::Random.place(&world, 2, &mut rng(seed)).unwrap(), 70, pushy);
        let near = |sample: Vec2, step: usize| log.iter().flat_map(|steps| &steps[step].0.points).any(|p| p.distance_squared(sample) <= radius * radius);
        let course = Targets::new(&task, &world).unwrap();
        let expected: Vec<_> = (0..).zip(course.positions()).filter_map(|(i, &at)| Some((i, (0..70).find(|&step| near(at, step))? as u32 + 1))).collect();
        let mut gained: Vec<_> = outcome.gains.iter().map(|gain| (gain.target, gain.step)).collect();
        gained.sort();
        prop_assert_eq!(gained, expected);
    }
}

fn divided_room() -> World {
    let mut plan = square(10.0);
    plan.walls.push(Wall(
        DVec2::new(5.0, 0.0),
        DVec2::new(5.0, 9.0),
        WallKind::Loose,
    ));
    world(&plan, model(1.0, 0.1, 0.1, 15.0))
}

#[test]
fn a_point_counts_only_for_the_face_that_was_seen() {
    let (world, task) = (
        divided_room(),
        Task::Mapping {
            spacing: 0.2,
            radius: 0.1,
        },
    );
    let course = Targets::new(&task, &world).unwrap();
    let on_wall = |at: &Vec2| at.x == 5.0 && (2.0..4.0).contains(&at.y);
    let outcome = run(&world, task, &[pose(4.0, 1.0, 90.0)], 40, |_, _| Some(0)).0;
    assert_eq!(
        course.positions().iter().filter(|at| on_wall(at)).count(),
        20
    );
    assert_eq!(
        outcome
            .gains
            .iter()
            .filter(|gain| on_wall(&course.positions()[gain.target as usize]))
            .count(),
        10
    );
}

#[test]
fn a_sweep_covers_its_swath_and_not_through_walls() {
    let swept = |x| {
        100.0
            * run(
                &divided_room(),
                Task::Sweep { radius: 0.3 },
                &[pose(x, 1.0, 90.0)],
                70,
                |_, _| Some(0),
            )
            .0
            .score()
    };
    assert!(
        (swept(2.0) - (7.0 * 0.6 + 0.28)).abs() < 0.4,
        "{}",
        swept(2.0)
    );
    assert!(
        (swept(4.88) - (7.0 * 0.42 + 0.2)).abs() < 0.4,
        "{}",
        swept(4.88)
    );
}

#[test]
fn kozas_room_has_56_tiles() {
    let world = world(&generate::koza_room(), model(0.3048, 0.5, 1.0, 30.0));
    assert_eq!(
        Targets::new(&Task::WallFollowing { tile: 2.3 }, &world)
            .unwrap()
            .positions()
            .len(),
        56
    );
}

#[test]
fn evidence_is_read_after_all_of_a_robots_points_are_counted() {
    let mut model = model(1.0, 0.0, 0.1, 15.0);
    model.sensors = vec![
        sensor(0.0),
        Sensor {
            name: "twin".into(),
            ..sensor(0.0)
        },
        sensor(90.0),
    ];
    let world = world(&square(10.0), model);
    let log = run(
        &world,
        mapping(&world),
        &[pose(5.1, 5.1, 0.0); 2],
        1,
        |_, _| None,
    )
    .1;
    assert_eq!(
        (&log[0][0].1[4..7], &log[1][0].1[4..7]),
        (&[2000, 2000, 1000][..], &[4000, 4000, 2000][..])
    );
}

#[test]
fn evidence_stops_at_the_greatest_value_that_a_program_can_read() {
    let world = world(
        &square(10.0),
        Model {
            evidence_cells: 1,
            ..model(1.0, 0.0, 0.1, 15.0)
        },
    );
    let log = run(
        &world,
        mapping(&world),
        &[pose(5.1, 5.1, 0.0); 3],
        30_000,
        |_, _| None,
    )
    .1;
    let counts: Vec<i32> = log[2].iter().map(|step| step.1[25]).collect();
    assert!(counts[0] == 72_000 && counts.is_sorted() && counts.last() == Some(&i32::MAX));
}
