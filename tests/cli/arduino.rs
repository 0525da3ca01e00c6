//! The Arduino library, built with Arduino's own tools for an Uno.

use crate::export::assert_is_fair_bound;
use crate::*;

const STEERING: &str = "'(STEER (SUB (ADD (MUL 2 NEW) KEEP) (MAX TURN VISITSFAR)))' --on sweep";

/// Compiles the example, and returns the bytes of flash and of static RAM that it takes.
fn build_example(desk: &Desk) -> [f64; 2] {
    // Debian's core expects a macro that its compiler gives only to C.
    let script = "mkdir build; arduino-builder -compile -fqbn arduino:avr:uno -warnings all \
        -hardware /usr/share/arduino/hardware -hardware /usr/share/arduino-builder -tools /usr/bin \
        -prefs compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__ \
        -libraries libraries -build-path \"$PWD/build\" libraries/robot/examples/Drive/Drive.ino";
    let printed = shell(desk.root(), script);
    assert!(!printed.contains("libraries/robot"), "it warns: {printed}");

    let sizes = shell(desk.root(), "avr-size build/Drive.ino.elf");
    let columns = sizes.lines().nth(1).unwrap().split_whitespace().take(3);
    let [code, data, zeros] = columns
        .map(|size| size.parse().unwrap())
        .collect::<Vec<f64>>()[..]
    else {
        panic!("{sizes}");
    };
    [code + data, data + zeros]
}

#[test]
fn the_example_compiles_for_an_uno_and_the_library_passes_on_an_emulated_one() {
    if !available(
        "command -v arduino-builder && command -v simavr",
        "the Arduino builds",
    ) {
        return;
    }
    let exports = [
        "'(IFLTE FRONT 0.3 TL (IFLTE HEADING 0 MF FL))' --on sweep --robot sonar-car".to_string(),
        format!("{STEERING} --robot sonar-car --set robot.memory.cells=16"),
        "'(IFLTE BUMP_LEFT 0 (DRIVE 0.2 (MUL RAND 20)) TR)' --on sweep --robot vacuum".to_string(),
    ];
    for export in exports {
        let desk = Desk::new();
        let stated = desk.json(&format!(
            "export {export} --to arduino --out libraries/robot --test-steps 200"
        ));
        let [flash, static_ram] = build_example(&desk);
        assert_is_fair_bound(&stated["flash_bytes"], flash);
        assert_is_fair_bound(&stated["ram_bytes"], static_ram);
        assert_contains(
            &shell(&desk.path("libraries/robot"), "make -s -C extras test-avr"),
            "passed: 200 steps",
        );
    }
}

#[test]
fn the_c_exports_self_test_does_not_replace_a_sketch() {
    if available("command -v gcc", "the self-test's symbols") {
        let desk = Desk::new();
        desk.ok("export MF --on sweep --to c --out c");
        let symbols = shell(&desk.path("c"), "gcc -DARDUINO -c test.c && nm test.o");
        assert!(!symbols.contains("main"), "{symbols}");
    }
}

#[test]
fn what_an_uno_cannot_run_is_refused() {
    let desk = Desk::new();
    let too_large = format!(
        "export {STEERING} --robot sonar-car --set robot.memory.cells=64 --to arduino --out a"
    );
    desk.fails(
        &too_large,
        2,
        "an Uno has 2048; breed it with a smaller visit memory",
    );
    desk.fails(
        "export MF --on explore --robot crazyflie --to arduino --out a",
        2,
        "no `wheel_base`",
    );
    assert!(!desk.path("a").exists());
}
