//! Generated worlds, and the tracing of grids.

use crate::oracle::cross;
use crate::*;
use proptest::prelude::*;

fn count_rings(plan: &Plan) -> usize {
    1 + plan
        .walls
        .array_windows()
        .filter(|[Wall(_, end, _), Wall(start, ..)]| end != start)
        .count()
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn every_place_in_a_maze_can_be_reached(seed: u64) {
        let plan = generate::maze(160, &mut rng(seed)).unwrap();
        prop_assert_eq!(plan.walls.len(), 164);
        let world = world(&plan, model(0.05, 10.0, 2.0, 30.0));
        prop_assert!(world.reachable_area() > 0.97 * plan.area());
    }

    #[test]
    fn offices_and_irregular_rooms_are_mostly_reachable(seed: u64) {
        let office = generate::office(20.0, 1.0, &mut rng(seed));
        let room = generate::irregular(0.7, 1.0, &mut rng(seed));
        for plan in [office, room] {
            let world = world(&plan, model(1.0, 0.11, 0.05, 30.0));
            prop_assert!(plan.area() > 20.0);
            prop_assert!(world.reachable_area() > 0.8 * plan.area());
        }
    }

    #[test]
    fn smoothing_keeps_the_area_and_the_obstacles(seed: u64) {
        let blocky = speckled(seed, false);
        let smooth = speckled(seed, true);
        prop_assert!((smooth.area() / blocky.area() - 1.0).abs() < 0.03);
        prop_assert_eq!(count_rings(&smooth), count_rings(&blocky));

        let sides = || smooth.walls.iter().map(|&Wall(a, b, _)| [a, b]);
        prop_assert!(!sides().any(|side| sides().any(|other| cross(side, other))));
    }
}

#[test]
fn a_staircase_becomes_one_slanted_wall() {
    let triangle = (0..22).flat_map(|y| (0..22).map(move |x| x > 0 && y > 0 && x + y < 21));
    let plan = Occupancy::new(22, triangle)
        .trace((1, 1), 1.0, true)
        .unwrap();
    assert!(plan.walls.len() <= 5);
}

#[test]
fn a_maze_that_cannot_fit_is_an_error() {
    let error = generate::maze(5000, &mut rng(1)).unwrap_err();
    assert!(error.to_string().contains("cannot fit"));
}
