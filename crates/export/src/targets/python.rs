//! The targets that run the Python module: alone, in a ROS 2 node, and in a Crazyflie's script.

use super::{Package, Refusal, check_inputs};
use crate::controller::Controller;
use crate::size::{Size, data_bytes};
use evorover_gp::thousandths;
use evorover_sim::{Model, Sensor};

pub fn module(controller: &Controller) -> Result<Package, Refusal> {
    Ok(with_module(controller, None))
}

/// The module and its self-test. The module may be inside a Python package.
fn with_module(controller: &Controller, package: Option<&str>) -> Package {
    let source = render!("python/controller.py.txt", controller);
    let size = Size {
        flash: source.len(),
        ram: data_bytes(controller),
    };
    let (path, import) = match package {
        Some(name) => (
            format!("{name}/controller.py"),
            format!("from {name} import controller"),
        ),
        None => ("controller.py".into(), "import controller".into()),
    };
    let files = [
        (path.as_str(), source),
        (
            "test_controller.py",
            render!("python/test_controller.py.txt", controller, import: String = import),
        ),
        ("recording.csv", controller.recording.csv()),
    ];
    Package::new(size, files)
}

pub fn ros2(controller: &Controller) -> Result<Package, Refusal> {
    // The packages of a team may share a workspace.
    let name = match controller.number {
        Some(number) => format!("evorover_controller_{number}"),
        None => "evorover_controller".into(),
    };
    let scanner = scanner_offset(controller.model);

    let mut package = with_module(controller, Some(&name));
    package.files.extend([
        (
            "package.xml".into(),
            render!("ros2/package.xml.txt", controller, name: String = name.clone()),
        ),
        (
            "setup.py".into(),
            render!("ros2/setup.py.txt", controller, name: String = name.clone()),
        ),
        (
            "setup.cfg".into(),
            render!("ros2/setup.cfg.txt", controller, name: String = name.clone()),
        ),
        (
            format!("{name}/driver.py"),
            render!("ros2/driver.py.txt", controller, scanner: [i32; 2] = scanner),
        ),
        (
            format!("{name}/node.py"),
            render!("ros2/node.py.txt", controller, name: String = name.clone()),
        ),
        (format!("{name}/__init__.py"), String::new()),
        (format!("resource/{name}"), String::new()),
    ]);
    Ok(package)
}

/// The first lidar sector's place, or that of all the sensors if they share one, or else the centre.
fn scanner_offset(model: &Model) -> [i32; 2] {
    let share_a_place = model
        .sensors
        .iter()
        .all(|sensor| sensor.offset == model.sensors[0].offset);
    let scanner = model
        .sensors
        .iter()
        .find(|sensor| sensor.lidar || share_a_place);
    scanner.map_or([0; 2], |sensor| sensor.offset.map(thousandths))
}

pub fn crazyflie(controller: &Controller) -> Result<Package, Refusal> {
    /// The firmware levels the drone when setpoints are half a second apart.
    const PERIODS: std::ops::RangeInclusive<f64> = 0.01..=0.4;

    let sensors = controller.model.sensors.iter();
    let variables = sensors.map(log_variable).collect::<Result<Vec<_>, _>>()?;
    if !PERIODS.contains(&controller.model.period) {
        return Err(format!(
            "the robot's `period` must be from {} to {} s",
            PERIODS.start(),
            PERIODS.end()
        ));
    }
    let is_evidence = |id: &str| {
        controller
            .variables
            .evidence
            .iter()
            .any(|entry| entry.0 == id)
    };
    // A drone that bumps has crashed, so in flight these are 0.
    check_inputs(controller, |id| {
        ["heading", "id", "bump", "bump_left", "bump_right"].contains(&id) || is_evidence(id)
    })?;

    let mut package = with_module(controller, None);
    let script =
        render!("crazyflie/fly.py.txt", controller, variables: Vec<&'static str> = variables);
    package.files.push(("fly.py".into(), script));
    Ok(package)
}

/// The name under which the Multi-ranger logs the sensor that faces this way.
fn log_variable(sensor: &Sensor) -> Result<&'static str, Refusal> {
    match sensor.angle.rem_euclid(360.0) {
        0.0 => Ok("range.front"),
        90.0 => Ok("range.left"),
        180.0 => Ok("range.back"),
        270.0 => Ok("range.right"),
        _ => Err(format!(
            "the Multi-ranger has no sensor at {}°, where `{}` is; use --robot crazyflie",
            sensor.angle, sensor.name
        )),
    }
}
