//! How bodies move, collide and start.

use crate::oracle::{crosses_a_wall, distance_to_walls};
use crate::*;
use proptest::prelude::*;

const CONTACT_RULES: [(Contact, Slide); 3] = [
    (Contact::Slide, Slide::AlongWall),
    (Contact::Slide, Slide::ByAxes),
    (Contact::Stop, Slide::ByAxes),
];

fn check_no_overlaps(seed: u64, is_point: bool, is_noisy: bool, rule: usize, robots: usize) {
    let plan = any_plan(seed);
    let stride = width(&plan) / 100.0;
    let radius = if is_point { 0.0 } else { 0.6 * stride };
    let (contact, slide) = CONTACT_RULES[rule];
    let motion_noise = if is_noisy { 0.2 } else { 0.0 };
    let model = Model {
        contact,
        slide,
        motion_noise,
        sensors: vec![sensor(0.0)],
        ..model(plan.unit, radius, stride, 30.0)
    };
    let arena = arena(&plan, model);
    let world = &arena.world;
    let starts = Starts::Together
        .place(world, robots, &mut rng(seed))
        .unwrap();

    let recording = record(&arena, &starts, 120, pushy);
    assert!(recording.outcome.collisions > 0);
    let position = |robot: usize, step: usize| recording.robots[robot][step].truth.pose.at;
    for (robot, step) in (0..robots).flat_map(|robot| (1..120).map(move |step| (robot, step))) {
        let from = position(robot, step - 1);
        let to = position(robot, step);
        let gap = distance_to_walls(world, to);
        assert!(gap > 0.0 && gap >= radius - 2.0 * f64::from(world.tolerance));

        let corner = Vec2::new(to.x, from.y);
        let slid_by_axes = (contact, slide) == (Contact::Slide, Slide::ByAxes)
            && !crosses_a_wall(world, from, corner)
            && !crosses_a_wall(world, corner, to);
        assert!(slid_by_axes || !crosses_a_wall(world, from, to));
        assert!(
            (0..robot).all(|other| f64::from(position(other, step).distance(to)) >= 2.0 * radius)
        );
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn no_robot_crosses_or_overlaps_anything(
        seed: u64, is_point: bool, is_noisy: bool, rule in 0..3usize, robots in 15..50usize
    ) {
        check_no_overlaps(seed, is_point, is_noisy, rule, robots);
    }
}

#[test]
fn each_contact_rule_ends_a_blocked_move_its_own_way() {
    let end = |contact| {
        let arena = arena(
            &square(10.0),
            Model {
                contact,
                ..model(1.0, 0.5, 1.0, 15.0)
            },
        );
        let outcome = record(&arena, &[pose(9.0, 2.0, 30.0)], 3, |_, _| FORWARD).outcome;
        (outcome.last_poses[0].at, outcome.collisions, outcome.steps)
    };
    assert_eq!(end(Contact::Slide), (Vec2::new(9.0, 3.5), 3, 3));
    assert_eq!(end(Contact::Stop), (Vec2::new(9.0, 2.0), 3, 3));
    assert_eq!(end(Contact::Halt), (Vec2::new(9.0, 2.0), 1, 1));
}

#[test]
fn arcs_close_into_a_circle_and_odometry_misses_drift() {
    let mut model = model(1.0, 0.1, 0.1, 10.0);
    model.actions[0].turn = 10.0;
    let start = [pose(5.0, 5.0, 0.0)];

    let circle = record(&arena(&square(10.0), model.clone()), &start, 36, |_, _| {
        FORWARD
    });
    assert!(circle.outcome.last_poses[0].at.distance(Vec2::splat(5.0)) < 1e-4);

    let drifting = record(
        &arena(
            &square(10.0),
            Model {
                drift: 5.0,
                ..model
            },
        ),
        &start,
        10,
        |_, _| FORWARD,
    );
    let Seen { truth, inputs } = &drifting.robots[0][9];
    let own_inputs = evorover_sim::PROPRIOCEPTIVE_INPUTS;
    let from_end = own_inputs
        .iter()
        .rev()
        .position(|input| input.name == "HEADING")
        .unwrap();
    assert_eq!(inputs[inputs.len() - 1 - from_end], 90_000);
    assert!((truth.pose.heading - 90.0).abs() > 0.01);
}

#[test]
fn starts_that_cannot_be_are_refused_with_the_fix() {
    let world = world(&square(4.0), model(1.0, 0.5, 0.1, 15.0));
    let cause = |starts: Starts, robots| {
        starts
            .place(&world, robots, &mut rng(1))
            .unwrap_err()
            .to_string()
    };
    assert!(cause(Starts::Random, 30).contains("lower `team.size`"));
    assert!(cause(Starts::Given(vec![[0.2, 2.0, 0.0]]), 1).contains("inside a wall"));
    assert!(cause(Starts::Given(vec![[9.0, 2.0, 0.0]]), 1).contains("outside"));
    assert!(cause(Starts::Given(vec![[2.0, 2.0, 0.0], [2.5, 2.0, 0.0]]), 2).contains("overlaps"));

    let giant = Arc::new(Robot::new(model(1.0, 2.5, 0.1, 15.0)));
    let error = World::new(&square(4.0), giant, &[]).err().unwrap();
    assert!(error.to_string().contains("fits nowhere"));
}

#[test]
fn any_number_of_point_robots_may_share_a_start() {
    let world = world(&square(4.0), model(1.0, 0.0, 0.1, 15.0));
    let starts = Starts::Given(vec![[2.0, 2.0, 0.0]; 300]);
    assert_eq!(starts.place(&world, 300, &mut rng(1)).unwrap().len(), 300);
}
