//! The limits on a robot's settings.

use super::model::{Action, LONGEST_RANGE, Model, Sensor};

/// A setting's key, and what its value must be.
pub type Fault = (String, String);

/// Checks that a setting is from `low` to `high`.
pub fn within(key: &str, value: f64, low: f64, high: f64) -> Result<(), Fault> {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    let limit = if value > high && high > 1.0 {
        "the limit of "
    } else {
        ""
    };
    Err((
        key.to_string(),
        format!("must be from {low} to {limit}{high}, not {value}"),
    ))
}

pub fn check(model: &Model) -> Result<(), Fault> {
    check_numbers(model)?;
    check_counts(model)?;
    check_drive(model)?;
    check_steering(model)?;
    for (name, &value) in &model.constants {
        within(
            &format!("constants.{name}"),
            value,
            -LONGEST_RANGE,
            LONGEST_RANGE,
        )?;
    }
    for (place, sensor) in model.sensors.iter().enumerate() {
        check_sensor(model, sensor)
            .map_err(|(key, cause)| (format!("sensors[{place}].{key}"), cause))?;
    }
    for (place, action) in model.actions.iter().enumerate() {
        check_action(model, action)
            .map_err(|(key, cause)| (format!("actions[{place}].{key}"), cause))?;
    }
    check_minima(model)?;
    if !model.actions.iter().any(Action::moves) {
        return Err((
            "actions".into(),
            "must include one that moves the robot".into(),
        ));
    }
    Ok(())
}

fn check_numbers(model: &Model) -> Result<(), Fault> {
    within("unit", model.unit, 1e-4, 1e3)?;
    within("period", model.period, 1e-4, 1e4)?;
    within("max_speed", model.max_speed.unwrap_or(1.0), 1e-6, 1e6)?;
    within(
        "max_turn_rate",
        model.max_turn_rate.unwrap_or(1.0),
        1e-3,
        1e6,
    )?;
    within("start_heading_step", model.start_heading_step, 0.0, 360.0)?;
    within("lag", model.lag as f64, 0.0, 100.0)?;
    within("evidence_cells", model.evidence_cells as f64, 1.0, 1024.0)?;
    within("drift", model.drift, 0.0, 1000.0)?;
    within("radius", model.radius, 0.0, 1e4)?;
    within("noise_floor", model.noise_floor, 0.0, 1e4)?;
    within("position_noise", model.position_noise, 0.0, 1e4)?;
    within("range_noise", model.range_noise, 0.0, 1.0)?;
    within("dropout", model.dropout, 0.0, 1.0)?;
    within("motion_noise", model.motion_noise, 0.0, 1.0)
}

fn check_drive(model: &Model) -> Result<(), Fault> {
    let limits = [
        ("wheel_base", model.wheel_base),
        ("max_wheel_speed", model.max_wheel_speed),
        ("max_acceleration", model.max_acceleration),
        ("max_turn_acceleration", model.max_turn_acceleration),
        ("response_time", model.response_time),
    ];
    for (key, limit) in limits {
        within(key, limit.unwrap_or(1.0), 1e-3, 1e6)?;
    }
    if model.max_wheel_speed.is_some() && model.wheel_base.is_none() {
        return Err(("max_wheel_speed".into(), "needs `wheel_base` too".into()));
    }
    if model.wheel_base.is_some() && model.can_sidestep() {
        return Err((
            "wheel_base".into(),
            "is for two wheels, which cannot make an action with `left`".into(),
        ));
    }
    if model.guard && model.radius == 0.0 {
        return Err((
            "guard".into(),
            "needs a body; give the robot a `radius`".into(),
        ));
    }
    within("guard_margin", model.guard_margin.unwrap_or(0.0), 0.0, 1e4)?;
    within("variation", model.variation, 0.0, 0.3)?;
    within("mismatch.lag", model.mismatch.lag as f64, 0.0, 100.0)?;
    within("mismatch.speed", model.mismatch.speed, 0.1, 3.0)?;
    within("mismatch.slip", model.mismatch.slip, 0.0, 0.5)?;
    within("mismatch.drift", model.mismatch.drift, 0.0, 100.0)
}

fn check_steering(model: &Model) -> Result<(), Fault> {
    within(
        "steering.gain",
        model.steering.gain.unwrap_or(1.0),
        1e-3,
        1e4,
    )?;
    within(
        "steering.spin_angle",
        model.steering.spin_angle.unwrap_or(90.0),
        1.0,
        180.0,
    )?;

    let memory = model.memory;
    let lengths = [
        ("memory.fine", memory.fine),
        ("memory.coarse", memory.coarse),
        ("memory.fine_step", memory.fine_step),
        ("memory.coarse_step", memory.coarse_step),
    ];
    for (key, length) in lengths {
        within(key, length.unwrap_or(1.0), 1e-3, 1e4)?;
    }
    within("memory.swath", memory.swath.unwrap_or(0.0), 0.0, 1e4)?;
    match memory.cells {
        Some(cells) if !cells.is_power_of_two() || !(8..=1024).contains(&cells) => Err((
            "memory.cells".into(),
            format!("must be a power of two from 8 to 1024, not {cells}"),
        )),
        _ => Ok(()),
    }
}

fn check_counts(model: &Model) -> Result<(), Fault> {
    let counts = [
        ("sensors", model.sensors.len()),
        ("actions", model.actions.len()),
        ("minima", model.minima.len().max(1)),
    ];
    for (key, count) in counts {
        if !(1..=360).contains(&count) {
            return Err((key.into(), format!("must list 1 to 360, not {count}")));
        }
    }
    Ok(())
}

fn check_sensor(model: &Model, sensor: &Sensor) -> Result<(), Fault> {
    within("angle", sensor.angle, -360.0, 360.0)?;
    within("cone", sensor.cone, 0.0, 360.0)?;
    within("rays", sensor.rays.unwrap_or(1) as f64, 1.0, 360.0)?;
    within("max_range", sensor.reach(), 0.001, LONGEST_RANGE)?;
    within("min_range", sensor.min_range, 0.0, sensor.reach())?;
    within(
        "resolution",
        sensor.resolution.unwrap_or(0.001),
        0.001,
        sensor.reach().min(1e4),
    )?;
    within("noise", sensor.noise.unwrap_or(0.0), 0.0, 1.0)?;
    within("dropout", sensor.dropout.unwrap_or(0.0), 0.0, 1.0)?;

    within("false_readings", sensor.false_readings, 0.0, 1.0)?;
    if let Some([peak, offset, curve]) = sensor.intensity
        && !((1.0..=1e9).contains(&peak)
            && offset >= 0.0
            && (offset * offset + 1e-9..=1e9).contains(&curve))
    {
        return Err((
            "intensity".into(),
            "must be [m, x0, c], with m at least 1 and c above x0²".into(),
        ));
    }

    // A little is allowed for the rounding of a place on the rim.
    let from_centre = libm::hypot(sensor.offset[0], sensor.offset[1]);
    within("offset", from_centre, 0.0, model.radius * 1.02).map_err(|(key, _)| {
        (
            key,
            format!("must lie within the body's radius of {}", model.radius),
        )
    })
}

fn check_action(model: &Model, action: &Action) -> Result<(), Fault> {
    within("forward", action.forward, -1e4, 1e4)?;
    within("left", action.left, -1e4, 1e4)?;
    within("turn", action.turn, -360.0, 360.0)?;
    within("noise", action.noise.unwrap_or(0.0), 0.0, 1.0)?;
    within(
        "steps",
        model.steps_of(action).into(),
        model.least_steps(action),
        65_535.0,
    )
    .map_err(|(key, cause)| (key, format!("{cause}, to stay within the robot's speeds")))
}

fn check_minima(model: &Model) -> Result<(), Fault> {
    for (place, minimum) in model.minima.iter().enumerate() {
        let names_sensors = minimum
            .of
            .iter()
            .all(|name| model.sensor_named(name).is_some());
        if minimum.of.is_empty() || !names_sensors {
            return Err((
                format!("minima[{place}].of"),
                "must list some of the robot's sensors".into(),
            ));
        }
    }
    if let Some(name) = &model.actions_return
        && !model
            .minima
            .iter()
            .any(|minimum| minimum.name.eq_ignore_ascii_case(name))
    {
        return Err(("actions_return".into(), "must name one of `minima`".into()));
    }
    Ok(())
}
