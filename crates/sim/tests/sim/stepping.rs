//! A simulation that its caller steps, with velocities of its own.

use crate::*;

#[test]
fn stepping_by_hand_equals_running_the_episode() {
    for turn in [15.0, 7.0] {
        let arena = arena(
            &any_plan(2),
            Model {
                range_noise: 0.05,
                lag: 1,
                ..model(0.3048, 0.0, 0.3, turn)
            },
        );
        let starts = Starts::Random.place(&arena.world, 3, &mut rng(1)).unwrap();
        let mut avoid =
            |seen: Observation| Command::Action(if seen.ranges()[0] < 2000 { 2 } else { 0 });

        let mut simulation = Simulation::new(&arena, &starts, 300, 9);
        while !simulation.is_over() {
            let commands: Vec<Command> = simulation.observe().map(avoid).collect();
            simulation.step(&commands);
            // Neither looking again nor asking for the score changes anything.
            assert_eq!(simulation.observe().len(), 3);
            assert!(simulation.score() > 0.0);
        }
        let episode = Episode {
            instance: &arena,
            starts: &starts,
            steps: 300,
            seed: 9,
            mismatch: Default::default(),
            measure_overlap: false,
            level: Level::new(),
        };
        assert_eq!(simulation.outcome(), episode.run(&mut avoid));
    }
}

#[test]
fn a_velocity_takes_a_robot_off_its_discrete_headings() {
    let arena = arena(&square(10.0), model(1.0, 0.1, 0.5, 15.0));
    let script = |_, step: u32| {
        [
            Command::Action(2),
            Command::drive(0.0, 30.0),
            Command::drive(0.25, 0.0),
            Command::Stop,
        ][step as usize]
    };
    let recording = record(&arena, &[pose(5.0, 5.0, 0.0)], 4, script);
    let last = &recording.robots[0][3].truth;
    assert!(
        last.pose
            .at
            .distance(Vec2::splat(5.0) + 0.25 * direction(45.0))
            < 1e-5
    );
    assert_eq!((last.pose.heading, last.readings[0]), (45.0, 6821));
}

#[test]
fn a_velocity_is_cut_to_what_the_robot_can_do() {
    let arena = arena(
        &square(10.0),
        Model {
            max_turn_rate: Some(20.0),
            ..model(1.0, 0.1, 0.5, 15.0)
        },
    );
    let after = |command: Command| {
        record(&arena, &[pose(5.0, 5.0, 0.0)], 1, |_, _| command)
            .outcome
            .last_poses[0]
    };
    assert_eq!(after(Command::drive(1e9, 0.0)), pose(5.5, 5.0, 0.0));
    assert_eq!(after(Command::drive(f32::NAN, 500.0)), pose(5.0, 5.0, 20.0));
    assert_eq!(
        after(Command::Velocity(Velocity {
            left: 1.0,
            ..Velocity::default()
        })),
        pose(5.0, 5.0, 0.0)
    );
}
