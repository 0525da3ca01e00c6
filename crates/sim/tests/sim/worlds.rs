use crate::*;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn every_place_in_a_maze_can_be_reached(seed: u64) {
        let plan = generate::maze(160, &mut rng(seed)).unwrap();
        prop_assert_eq!(plan.walls.len(), 164);
        prop_assert!(world(&plan, model(0.05, 10.0, 2.0, 30.0)).reachable_area() > 0.97 * plan.area());
    }

    #[test]
    fn offices_and_irregular_rooms_are_mostly_reachable(seed: u64) {
        for plan in [generate::office(20.0, 1.0, &mut rng(seed)), generate::irregular(0.7, 1.0, &mut rng(seed))] {
            prop_assert!(plan.area() > 20.0);
            prop_assert!(world(&plan, model(1.0, 0.11, 0.05, 30.0)).reachable_area() > 0.8 * plan.area());
        }
    }

    #[test]
    fn smoothing_keeps_the_area_and_the_obstacles(seed: u64) {
        let [blocky, smooth] = [false, true].map(|smooth| speckled(seed, smooth));
        let rings = |plan: &Plan| 1 + plan.walls.windows(2).filter(|pair| pair[0].1 != pair[1].0).count();
        prop_assert!((smooth.area() / blocky.area() - 1.0).abs() < 0.03);
        prop_assert_eq!(rings(&smooth), rings(&blocky));
        let side = |p: DVec2, q: DVec2, r: DVec2| (q - p).perp_dot(r - p);
        let straddles = |a: &Wall, b: &Wall| side(a.0, a.1, b.0) * side(a.0, a.1, b.1) < 0.0;
        prop_assert!(!smooth.walls.iter().any(|a| smooth.walls.iter().any(|b| straddles(a, b) && straddles(b, a))));
    }
}

#[test]
fn a_staircase_becomes_one_slanted_wall() {
    let mut grid = Occupancy::new(
        22,
        (0..22 * 22)
            .map(|i| (i % 22, i / 22))
            .map(|(x, y)| x > 0 && y > 0 && x + y < 21),
    );
    assert!(grid.trace((1, 1), 1.0, true).unwrap().walls.len() <= 5);
}

#[test]
fn a_maze_that_cannot_fit_is_an_error() {
    assert!(
        generate::maze(5000, &mut rng(1))
            .unwrap_err()
            .0
            .contains("cannot fit")
    );
}
