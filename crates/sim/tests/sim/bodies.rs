use crate::*;
use parry2d_f64::query::PointQuery;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn no_robot_crosses_or_overlaps_anything(seed: u64, point: bool, noisy: bool, contact in 0..3usize, robots in 15..50usize) {
        let plan = any_plan(seed);
        let stride = plan.bounds().1.x / 100.0;
        let mut model = model(plan.unit, if point { 0.0 } else { 0.6 * stride }, stride, 30.0);
        (model.contact, model.slide) = [(Contact::Slide, Slide::AlongWall), (Contact::Slide, Slide::ByAxes), (Contact::Stop, Slide::ByAxes)][contact];
        model.motion_noise = if noisy { 0.2 } else { 0.0 };
        model.sensors.truncate(1);
        let (radius, world) = (model.radius, world(&plan, model));
        let starts = Starts::Together.place(&world, robots, &mut rng(seed)).unwrap();
        let (outcome, log) = run(&world, mapping(&world), &starts, 120, pushy);
        prop_assert!(outcome.collisions > 0);
        let walls = oracle_walls(&world);
        for (robot, steps) in log.iter().enumerate() {
            for (step, pair) in steps.windows(2).enumerate() {
                let [from, to] = [0, 1].map(|i| pair[i].0.pose.at);
                let nearest = walls.iter().map(|wall| wall.distance_to_local_point(oracle_point(to), true)).fold(f64::MAX, f64::min);
                prop_assert!(nearest > 0.0 && nearest >= radius - 2.0 * f64::from(world.tolerance));
                let crosses = |a: Vec2, b: Vec2| world.walls.iter().any(|wall| {
                    let side = |p: Vec2, q: Vec2, r: Vec2| (q.as_dvec2() - p.as_dvec2()).perp_dot(r.as_dvec2() - p.as_dvec2());
                    side(a, b, wall.a) * side(a, b, wall.b) < 0.0 && side(wall.a, wall.b, a) * side(wall.a, wall.b, b) < 0.0
                });
                let corner = Vec2::new(to.x, from.y);
                prop_assert!(!crosses(from, to) || (contact == 1 && !crosses(from, corner) && !crosses(corner, to)));
                prop_assert!(log[..robot].iter().all(|other| f64::from(other[step + 1].0.pose.at.distance(to)) >= 2.0 * radius));
            }
        }
    }
}

#[test]
fn each_contact_rule_ends_a_blocked_move_its_own_way() {
    let end = |contact| {
        let world = world(
            &square(10.0),
            Model {
                contact,
                ..model(1.0, 0.5, 1.0, 15.0)
            },
        );
        let outcome = run(
            &world,
            mapping(&world),
            &[pose(9.0, 2.0, 30.0)],
            3,
            |_, _| Some(0),
        )
        .0;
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
    let exact = world(&square(10.0), model.clone());
    assert!(
        run(
            &exact,
            mapping(&exact),
            &[pose(5.0, 5.0, 0.0)],
            36,
            |_, _| Some(0)
        )
        .0
        .last_poses[0]
            .at
            .distance(Vec2::splat(5.0))
            < 1e-4
    );

    let drifting = world(
        &square(10.0),
        Model {
            drift: 5.0,
            ..model
        },
    );
    let (sensed, inputs) = run(
        &drifting,
        mapping(&drifting),
        &[pose(5.0, 5.0, 0.0)],
        10,
        |_, _| Some(0),
    )
    .1[0]
        .pop()
        .unwrap();
    assert_eq!(inputs[inputs.len() - 2], 90_000);
    assert!((sensed.pose.heading - 90.0).abs() > 0.01);
}

#[test]
fn starts_that_cannot_be_are_refused_with_the_fix() {
    let world = world(&square(4.0), model(1.0, 0.5, 0.1, 15.0));
    let cause = |starts: Starts, robots| starts.place(&world, robots, &mut rng(1)).unwrap_err().0;
    assert!(cause(Starts::Random, 30).contains("lower `team.size`"));
    assert!(cause(Starts::Given(vec![[0.2, 2.0, 0.0]]), 1).contains("inside a wall"));
    assert!(cause(Starts::Given(vec![[9.0, 2.0, 0.0]]), 1).contains("outside"));
    assert!(cause(Starts::Given(vec![[2.0, 2.0, 0.0], [2.5, 2.0, 0.0]]), 2).contains("overlaps"));
    let giant = World::new(
        &square(4.0),
        Arc::new(Robot::new(model(1.0, 2.5, 0.1, 15.0))),
        &[],
    );
    assert!(giant.err().unwrap().0.contains("fits nowhere"));
}

#[test]
fn any_number_of_point_robots_may_share_a_start() {
    let world = world(&square(4.0), model(1.0, 0.0, 0.1, 15.0));
    assert_eq!(
        Starts::Given(vec![[2.0, 2.0, 0.0]; 300])
            .place(&world, 300, &mut rng(1))
            .unwrap()
            .len(),
        300
    );
}
