//! The Crazyflie's script, flown through the real `cflib` with a stand-in for the radio.

use crate::*;

const EXPERIMENT: &str = "--on explore --robot crazyflie";

/// Flies ahead, and turns left at a wall.
const PROGRAM: &str = "'(IFLTE FRONT 0.5 TL MF)'";

/// The report of a flight in which `event` happens.
fn fly(desk: &Desk, event: &str, seconds: u32) -> Value {
    let script = format!(
        "python3 '{REPOSITORY}/tests/cli/crazyflie_radio.py' {event} --seconds {seconds} 2>&1 | tail -n 1"
    );
    let printed = shell(&desk.path("drone"), &script);
    serde_json::from_str(&printed).unwrap_or_else(|_| panic!("{event}: {printed}"))
}

fn column(report: &Value, name: &str) -> Vec<f64> {
    list(&report["setpoints"])
        .iter()
        .map(|setpoint| number(&setpoint[name]))
        .collect()
}

#[track_caller]
fn assert_lands_gently(report: &Value) {
    let heights = column(report, "height");
    assert!(heights.iter().any(|&height| height > 0.39), "{report}");
    assert!(
        heights
            .windows(2)
            .all(|pair| (pair[0] - pair[1]).abs() < 0.05),
        "{report}"
    );
    assert_eq!(heights.last(), Some(&0.0), "{report}");
    assert!(
        report["armed"] == true && report["stopped"] == true,
        "{report}"
    );
}

#[test]
fn the_script_takes_off_flies_the_program_and_lands_whatever_happens() {
    if !available("python3 -c 'import cflib'", "the Crazyflie's flights") {
        return;
    }
    let desk = &Desk::new();
    desk.ok(&format!(
        "export {PROGRAM} {EXPERIMENT} --to crazyflie --out drone"
    ));
    assert_contains(
        &shell(&desk.path("drone"), "python3 test_controller.py"),
        "passed",
    );

    // The flights mostly sleep, so they all go at once.
    let flights = [
        ("nothing", 4),
        ("hand", 60),
        ("interrupt", 60),
        ("silence", 60),
        ("nan", 60),
        ("no-deck", 60),
    ];
    let [whole, hand, interrupt, silence, nan, no_deck] = std::thread::scope(|scope| {
        let threads =
            flights.map(|(event, seconds)| scope.spawn(move || fly(desk, event, seconds)));
        threads.map(|thread| thread.join().unwrap())
    });

    assert_lands_gently(&whole);
    assert!(column(&whole, "ahead").contains(&0.5), "{whole}");
    assert!(
        column(&whole, "turn").iter().any(|&degrees| degrees > 20.0),
        "{whole}"
    );
    assert!(
        column(&whole, "room").iter().all(|&metres| metres > 0.07),
        "{whole}"
    );

    for report in [&hand, &interrupt, &silence, &nan] {
        assert_lands_gently(report);
        assert!(
            list(&report["setpoints"]).len() < 300,
            "it flew on: {report}"
        );
    }
    assert!(
        [&whole, &hand, &interrupt]
            .iter()
            .all(|report| report["error"].is_null())
    );
    assert_contains(&silence["error"].to_string(), "log has stopped");
    assert_contains(&nan["error"].to_string(), "NaN");
    assert_contains(&no_deck["error"].to_string(), "no Multi-ranger");
    assert!(no_deck["armed"] == false && list(&no_deck["setpoints"]).is_empty());
}

#[test]
fn a_robot_with_other_sensors_is_refused() {
    Desk::new().fails(
        "export bounce --on sweep --to crazyflie --out drone",
        2,
        "no sensor at 30°",
    );
}
