//! The targets that are compiled: C, Rust, and the C as an Arduino library.

use super::{Package, Refusal, check_fit};
use crate::controller::Controller;
use crate::size::{AVR, CORTEX_M0, Size};

/// An ATmega328P less its boot loader, as in the `boards.txt` of Arduino's AVR core.
const UNO: Size = Size {
    flash: 32_256,
    ram: 2048,
};

/// What the example sketch and the core add to the library.
const SKETCH: Size = Size {
    flash: 2500,
    ram: 100,
};

/// What a self-test takes beside its recording, `printf` included.
const SELF_TEST: Size = Size {
    flash: 4000,
    ram: SKETCH.ram,
};

/// An Uno has the pins for this many HC-SR04 sonars, beside its motors.
const MOST_SONARS: usize = 3;

pub fn c(controller: &Controller) -> Result<Package, Refusal> {
    let files = [
        ("controller.h", header(controller)),
        ("controller.c", source(controller)),
        ("test.c", self_test(controller)),
        ("Makefile", makefile(controller, ".")),
    ];
    Ok(Package::new(CORTEX_M0.size_of(controller), files))
}

pub fn rust(controller: &Controller) -> Result<Package, Refusal> {
    let files = [
        ("Cargo.toml", render!("rust/Cargo.toml.txt", controller)),
        ("src/lib.rs", render!("rust/lib.rs.txt", controller)),
        ("src/onboard.rs", render!("rust/onboard.rs.txt", controller)),
        (
            "src/self_test.rs",
            render!("rust/self_test.rs.txt", controller),
        ),
        ("recording.csv", controller.recording.csv()),
    ];
    Ok(Package::new(CORTEX_M0.size_of(controller), files))
}

pub fn arduino(controller: &Controller) -> Result<Package, Refusal> {
    if controller.model.wheels().is_none() {
        return Err(
            "it gives wheel speeds, and the robot has no `wheel_base` and `max_wheel_speed`; \
            add them to its file, or use --to c"
                .into(),
        );
    }
    let library = AVR.size_of(controller);
    let size = Size {
        flash: library.flash + SKETCH.flash,
        ram: library.ram + SKETCH.ram,
    };
    let advice = if controller.keeps("cells") {
        "breed it with a smaller visit memory, such as --set robot.memory.cells=16, or use --to c for a larger board"
    } else {
        "use --to c for a larger board"
    };
    check_fit(size, UNO, "an Uno", advice)?;

    let name = format!(
        "EvoroverController{}",
        controller
            .number
            .map(|number| number.to_string())
            .unwrap_or_default()
    );
    let sensors = &controller.model.sensors;
    let has_sonars = controller.model.in_turn && sensors.len() <= MOST_SONARS;
    let sketch = render!("arduino/Drive.ino.txt", controller, name: String = name.clone(), has_sonars: bool = has_sonars);
    let files = [
        (
            "library.properties",
            render!("arduino/library.properties.txt", controller, name: String = name.clone()),
        ),
        (
            &format!("src/{name}.h"),
            render!("arduino/library.h.txt", controller),
        ),
        ("src/controller.h", header(controller)),
        ("src/controller.c", source(controller)),
        ("examples/Drive/Drive.ino", sketch),
        // Arduino's tools compile nothing in `extras`.
        ("extras/test.c", self_test(controller)),
        ("extras/Makefile", makefile(controller, "../src")),
    ];
    Ok(Package::new(size, files))
}

fn header(controller: &Controller) -> String {
    render!("c/controller.h.txt", controller)
}

fn source(controller: &Controller) -> String {
    render!("c/controller.c.txt", controller)
}

fn self_test(controller: &Controller) -> String {
    let size = AVR.size_of(controller);
    let fits_avr = size.ram + SELF_TEST.ram <= UNO.ram;
    let spare_flash = UNO.flash.saturating_sub(size.flash + SELF_TEST.flash);
    let avr_steps = controller.recording.steps_within(spare_flash);
    render!("c/test.c.txt", controller, avr_steps: usize = avr_steps, fits_avr: bool = fits_avr)
}

/// `sources` is the way from the makefile to the controller.
fn makefile(controller: &Controller, sources: &'static str) -> String {
    render!("c/Makefile.txt", controller, sources: &'static str = sources)
}
