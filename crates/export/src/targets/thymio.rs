//! The target `aseba`: a program that runs on a Thymio II itself.

use super::{Package, Refusal, check_fit, check_inputs};
use crate::aseba::{
    add_program, bytecode_words, check_onboard, check_program, spell, variable_words,
};
use crate::controller::Controller;
use crate::size::Size;
use evorover_sim::Model;

/// The firmware's `VM_BYTECODE_SIZE` and `VM_VARIABLES_FREE_SPACE`, which count words of two bytes.
const THYMIO: Size = Size {
    flash: 2 * 1534,
    ram: 2 * 512,
};

/// The angles of `prox.horizontal`, which is read ten times a second.
const SENSOR_ANGLES: [f64; 7] = [40.0, 20.0, 0.0, -20.0, -40.0, 180.0, 180.0];
const PERIOD: f64 = 0.1;

pub fn aseba(controller: &Controller) -> Result<Package, Refusal> {
    check_robot(controller.model)?;
    if controller.onboard.steers {
        return Err("`STEER` needs 32 bits and more memory than a Thymio has; \
            breed with --set 'search.functions=[IFLTE,PROGN2]' --set 'search.seed_programs=[bounce]', or use --to python".into());
    }
    check_inputs(controller, |_| false)?;
    check_program(&controller.code, &controller.experiment.vocabulary)?;

    let mut entries = vec!["sense", "finish", "wheel_speed", "reading_from_intensity"];
    entries.extend(controller.onboard.drives.then_some("command"));
    let mut module = controller
        .onboard
        .translate(&entries)
        .map_err(|error| error.to_string())?;
    check_onboard(&module)?;
    add_program(&mut module, controller)?;

    let source = |is_test| render!("aseba/controller.txt", controller, code: crate::aseba::Spelt = spell(&module), is_test: bool = is_test);
    let program = source(false);
    let size = Size {
        flash: 2 * bytecode_words(&program),
        ram: 2 * variable_words(&program),
    };
    let advice = "breed a smaller program with a lower `search.max_size`";
    check_fit(size, THYMIO, "a Thymio", advice)?;

    let document = |source, is_test| render!("aseba/document.aesl.txt", controller, source: String = source, is_test: bool = is_test);
    let files = [
        ("controller.aesl", document(program, false)),
        ("self_test.aesl", document(source(true), true)),
        (
            "test_controller.py",
            render!("aseba/test_controller.py.txt", controller),
        ),
        ("recording.csv", controller.recording.csv()),
    ];
    Ok(Package::new(size, files))
}

fn check_robot(model: &Model) -> Result<(), Refusal> {
    let angles = model
        .sensors
        .iter()
        .map(|sensor| sensor.angle.rem_euclid(360.0));
    let has_its_sensors = angles.eq(SENSOR_ANGLES.map(|angle| angle.rem_euclid(360.0)))
        && model
            .sensors
            .iter()
            .all(|sensor| sensor.intensity.is_some() && sensor.resolution.is_none());
    if has_its_sensors && model.wheels().is_some() && model.period == PERIOD && model.unit == 1.0 {
        return Ok(());
    }
    Err(format!(
        "the robot is not a Thymio, with its wheels, its seven `intensity` sensors, a `period` of {PERIOD} s \
         and lengths in metres; use --robot thymio"
    ))
}
