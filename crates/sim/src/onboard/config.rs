//! The numbers and tables that fit the onboard code to one robot. Exports write them as constants.

use super::guard::SPEED_LEVELS;
use super::memory::{CELL_BITS, SAMPLES, VISITED};
use super::room_tables::{
    angle_between, blind_neighbour, contact_reading, in_way_within, sensor_toward,
    sighted_turn_rate,
};
use super::steering::UNIT_BITS;
use super::{DIRECTIONS, State, Steering};
use crate::geometry::unit_at;
use crate::robot::{InputGroup, Model, Sensor};
use serde::Serialize;

/// The directions in degrees, anticlockwise. They are closest together where the robot is going.
const BEARINGS: [f64; DIRECTIONS] = [
    0.0, 10.0, 22.0, 40.0, 60.0, 90.0, 120.0, 150.0, 180.0, -150.0, -120.0, -90.0, -60.0, -40.0,
    -22.0, -10.0,
];

/// No length or speed in a table is greater, so that a few can be added without overflow.
const GREATEST: f64 = 2.5e8;

/// All in the units of the [module](super).
#[derive(Clone, Debug, Default, Serialize)]
pub struct Config {
    // The robot's limits.
    pub top_speed: i32,
    /// 0 for a robot that cannot go sideways.
    pub top_sideways: i32,
    pub top_turn: i32,
    pub has_wheels: bool,
    pub top_wheel_speed: i32,
    /// The turn rate on the spot with the wheels at their top speed.
    pub spin_rate: i32,
    /// The most that the turn rate can change in a step.
    pub turn_change: i32,
    /// The thousandths of its surplus speed that the body is taken to keep after a step.
    pub momentum: i32,
    pub step_milliseconds: i32,
    pub lag_milliseconds: i32,

    // The sensors.
    pub sensors: usize,
    /// Each one's least reading, and the reading that means that nothing is in range.
    pub nearest: Vec<i32>,
    pub farthest: Vec<i32>,
    pub has_bumper: bool,
    pub has_blind_zones: bool,
    /// A reading under this may soon be in the blind zone. It is 0 for a sensor that has none.
    pub near: Vec<i32>,
    pub left_neighbour: Vec<usize>,
    pub right_neighbour: Vec<usize>,
    /// The doubt that a step at top speed takes away, and a step at the top turn rate.
    pub fade_by_travel: i32,
    pub fade_by_turning: i32,

    // The guard.
    pub has_guard: bool,
    pub angle: [i32; DIRECTIONS],
    /// Half of the angle to the neighbouring directions.
    pub half_gap: [i32; DIRECTIONS],
    /// For each sensor, the reading at which the body has no room left.
    pub contact: Vec<i32>,
    /// For each sensor and direction, the reading under which the body's path may be blocked.
    pub in_way_within: Vec<[i32; DIRECTIONS]>,
    /// The free distance where nothing is in the way, and the part of it that sensors can vouch for.
    pub far: i32,
    pub sight: i32,
    /// What a body at top speed is bound to travel, whatever it is told next.
    pub coasting_distance: i32,
    /// The further room that each speed needs, from the lowest up.
    pub stopping_distance: [i32; SPEED_LEVELS],

    // The gaps between the sensors of a robot that goes sideways.
    pub minds_gaps: bool,
    /// The two edges of each sensor's cone, as unit vectors.
    pub edge_x: Vec<i32>,
    pub edge_y: Vec<i32>,
    /// The rise in a reading that shows that something has left its cone.
    pub least_jump: i32,
    /// How much nearer than its last reading a point is put. That reading was late, and was of a
    /// wall that slants away from its corner.
    pub point_shortfall: i32,
    /// How far off a point is worth remembering, for how many steps, and how wide a berth it gets.
    pub farthest_point: i32,
    pub point_lifetime: i32,
    pub point_radius: i32,
    /// The thousandths of the way to its command that the velocity goes in a step.
    pub response: i32,

    // Steering.
    /// The sine of each whole degree up to 90, as a part of a unit vector.
    pub sines: Vec<i32>,
    /// Each direction as a unit vector, and in thousandths of a half turn.
    pub unit_x: [i32; DIRECTIONS],
    pub unit_y: [i32; DIRECTIONS],
    pub half_turns: [i32; DIRECTIONS],
    /// The directions from the least turn to the greatest.
    pub by_turn: [usize; DIRECTIONS],
    /// The sensor for each direction, and for a quarter turn to its right. `sensors` means none.
    pub sensor_toward: [usize; DIRECTIONS],
    pub sensor_abeam: [usize; DIRECTIONS],
    /// The body can take a direction that has this much room.
    pub least_free: i32,
    /// The direction along which the robot sets off for each, and the steps that it keeps to that.
    pub axis: [usize; DIRECTIONS],
    pub least_axis_steps: i32,
    /// The command for each direction.
    pub steer_speed: [i32; DIRECTIONS],
    pub steer_left: [i32; DIRECTIONS],
    pub steer_turn: [i32; DIRECTIONS],
    /// The sign of the turn for a direction that needs a sharp one, and otherwise 0.
    pub spin: [i32; DIRECTIONS],
    /// The steps of travel for which the way into a bump stays shut.
    pub bump_steps: i32,

    // The visit memory. Strides, offsets and distances are in places.
    /// Cells along each side, which is a power of two.
    pub memory_side: i32,
    pub fine_size: i32,
    pub coarse_size: i32,
    /// From one sample along a direction to the next.
    pub fine_stride: i32,
    pub coarse_stride: i32,
    /// No sample lies farther than this length.
    pub horizon: i32,
    /// A length that is shifted right by `length_bits`, times these, is 1,024 times its places.
    pub length_bits: i32,
    pub fine_per_length: i32,
    pub coarse_per_length: i32,
    pub beside_offset: i32,
    /// The marks to each side of the robot.
    pub swath_marks: usize,
    pub swath_offset: Vec<i32>,
    pub swath_level: Vec<i32>,
    /// The patch that a bump marks: how far off it starts, and its half cells deep and to each side.
    pub wall_distance: i32,
    pub wall_rows: i32,
    pub wall_cols: i32,
}

fn thousandths(length: f64) -> i32 {
    (1000.0 * length).round().clamp(-GREATEST, GREATEST) as i32
}

fn tenths(degrees: f64) -> i32 {
    (10.0 * degrees).round().clamp(-GREATEST, GREATEST) as i32
}

fn unit_part(part: f64) -> i32 {
    (part * f64::from(1 << UNIT_BITS)).round() as i32
}

impl Config {
    /// `reading_limits` has each sensor's least and greatest reading.
    pub fn new(model: &Model, reading_limits: Vec<(i32, i32)>) -> Self {
        let mut config = Self::default();
        (config.nearest, config.farthest) = reading_limits.into_iter().unzip();
        config.fit_limits(model);
        config.fit_sensors(model);
        config.fit_guard(model);
        config.fit_gaps(model);
        config.fit_directions(model);
        config.fit_steering(model);
        config.fit_memory(model);
        config
    }

    /// What a robot starts with.
    pub fn new_state(&self) -> State {
        State {
            doubt: vec![0; self.sensors],
            earlier_readings: vec![0; self.sensors],
            ..State::default()
        }
    }

    /// What a robot that steers starts with.
    pub fn new_steering(&self, has_memory: bool) -> Steering {
        let cells = if has_memory {
            self.memory_side.pow(2)
        } else {
            0
        };
        Steering {
            cells: vec![0; cells as usize],
            ..Steering::default()
        }
    }

    /// A velocity in the robot's units and degrees, as [`drive`](super::drive) takes it.
    pub fn command(velocity: [f64; 3]) -> [i32; 3] {
        let [forward, left, turn] = velocity;
        [thousandths(forward), thousandths(left), tenths(turn)]
    }

    fn fit_limits(&mut self, model: &Model) {
        self.top_speed = thousandths(model.top_speed()).max(1);
        self.top_sideways = if model.can_sidestep() {
            self.top_speed
        } else {
            0
        };
        self.top_turn = tenths(model.top_turn_rate()).max(1);

        self.has_wheels = model.wheels().is_some();
        let wheels = model.wheels();
        self.top_wheel_speed = wheels.map_or(1, |wheels| thousandths(wheels.top_speed).max(1));
        self.spin_rate = wheels.map_or(1, |wheels| tenths(wheels.spin_rate()).max(1));

        let turn_change = model.max_turn_acceleration.map(|rate| rate * model.period);
        self.turn_change = turn_change
            .map_or(i32::MAX, tenths)
            .clamp(1, 2 * self.top_turn);

        let stopping_time = model.response_time.unwrap_or(0.0) + model.braking_time() / 2.0;
        self.momentum = thousandths(libm::exp(-model.period / stopping_time).clamp(0.5, 0.95));
        self.step_milliseconds = thousandths(model.period);
        self.lag_milliseconds = thousandths(model.reading_age());
    }

    fn fit_sensors(&mut self, model: &Model) {
        let pace = model.top_speed() * model.period;
        let near = |sensor: &Sensor| {
            let range = sensor.min_range + sensor.min_range.max(2.0 * pace);
            if sensor.blind_zone {
                thousandths(range)
            } else {
                0
            }
        };
        let neighbours = |side| {
            let places = 0..model.sensors.len();
            places
                .map(|place| blind_neighbour(model, place, side))
                .collect()
        };

        self.sensors = model.sensors.len();
        self.has_bumper = [InputGroup::Bump, InputGroup::BumpSides]
            .iter()
            .any(|group| model.inputs.contains(group));
        self.has_blind_zones = model.sensors.iter().any(|sensor| sensor.blind_zone);
        self.near = model.sensors.iter().map(near).collect();
        self.left_neighbour = neighbours(1.0);
        self.right_neighbour = neighbours(-1.0);
        // Doubt is gone after a body's length of travel, or half a turn.
        self.fade_by_travel = thousandths(pace / pace.max(2.0 * model.radius));
        self.fade_by_turning = thousandths((model.top_turn_rate() * model.period / 180.0).min(1.0));
    }

    fn fit_guard(&mut self, model: &Model) {
        let radius = model.radius + model.margin();
        self.has_guard = model.guard;
        for (sensor, &farthest) in model.sensors.iter().zip(&self.farthest) {
            let limit = |bearing| thousandths(in_way_within(sensor, radius, bearing)).min(farthest);
            self.contact
                .push(thousandths(contact_reading(sensor, radius)));
            self.in_way_within.push(BEARINGS.map(limit));
        }
        let sights = self.farthest.iter().zip(&self.contact);
        self.sight = sights
            .map(|(farthest, contact)| farthest - contact)
            .fold(0, i32::max);
        self.far = thousandths(model.reach().max(8.0 * model.radius));

        // Half of the way to a stop is put down to the speed that the body has, and half to the
        // speed that it is about to be given.
        let top_speed = model.top_speed();
        let half_of_braking = |speed: f64| {
            let braking_time = model.braking_time() * speed / top_speed;
            speed * (model.response_time.unwrap_or(0.0) + braking_time / 2.0) / 2.0
        };
        self.coasting_distance =
            thousandths(top_speed * model.reading_age() + half_of_braking(top_speed));
        self.stopping_distance = std::array::from_fn(|level| {
            let speed = top_speed * (level + 1) as f64 / SPEED_LEVELS as f64;
            thousandths(speed * model.period + half_of_braking(speed)).max(1)
        });
    }

    fn fit_gaps(&mut self, model: &Model) {
        /// Thousandths. The product of a greater length and a unit vector could overflow.
        const FARTHEST: i32 = 1 << 19;
        const LIFETIME_SECONDS: f64 = 10.0;

        self.minds_gaps = model.guard && model.can_sidestep();
        for sensor in &model.sensors {
            for side in [-0.5, 0.5] {
                let edge = unit_at((sensor.angle + side * sensor.cone).to_radians());
                self.edge_x.push(unit_part(edge.x));
                self.edge_y.push(unit_part(edge.y));
            }
        }
        self.least_jump = thousandths(3.0 * model.top_speed() * model.period);
        self.farthest_point = thousandths(8.0 * (model.radius + model.margin())).min(FARTHEST);
        self.point_shortfall =
            thousandths(model.top_speed() * model.reading_age() + 0.25 * model.margin());
        self.point_lifetime = (LIFETIME_SECONDS / model.period) as i32;
        self.point_radius = thousandths(model.radius + 0.6 * model.margin());
        self.response = thousandths(model.response());
    }

    fn fit_directions(&mut self, model: &Model) {
        let sensor_at = |bearing| sensor_toward(model, bearing).unwrap_or(model.sensors.len());
        self.angle = BEARINGS.map(tenths);
        self.half_gap = std::array::from_fn(|direction| {
            let before = BEARINGS[(direction + DIRECTIONS - 1) % DIRECTIONS];
            let after = BEARINGS[(direction + 1) % DIRECTIONS];
            tenths(angle_between(before, after) / 4.0)
        });
        self.sines = (0..=90)
            .map(|degrees| unit_part(libm::sin(f64::from(degrees).to_radians())))
            .collect();
        self.unit_x = BEARINGS.map(|bearing| unit_part(unit_at(bearing.to_radians()).x));
        self.unit_y = BEARINGS.map(|bearing| unit_part(unit_at(bearing.to_radians()).y));
        self.half_turns = BEARINGS.map(|bearing| thousandths(bearing / 180.0));
        self.by_turn = std::array::from_fn(|direction| direction);
        self.by_turn
            .sort_by_key(|&direction| tenths(BEARINGS[direction].abs()));
        self.sensor_toward = BEARINGS.map(sensor_at);
        self.sensor_abeam = BEARINGS.map(|bearing| sensor_at(bearing - 90.0));
    }

    /// The robot goes along one of its axes, and turns that axis toward the direction.
    fn fit_steering(&mut self, model: &Model) {
        /// Degrees. A turn this sharp is finished before one the other way begins.
        const SHARP: f64 = 85.0;
        /// The degrees to turn at which a robot with gaps between its sensors turns its fastest.
        const GENTLE: f64 = 22.0;

        // A higher gain than one over the robot's delays would make it weave.
        let top_turn_rate = model.top_turn_rate();
        let spin_up_time = model
            .max_turn_acceleration
            .map_or(0.0, |rate| top_turn_rate / rate);
        let delays = (model.lag + 1).max(2) as f64 * model.period + spin_up_time / 2.0;
        let gain = model.steering.gain.unwrap_or(1.0 / delays);
        let spin_angle = model.steering.spin_angle.unwrap_or(110.0);

        for (direction, bearing) in BEARINGS.into_iter().enumerate() {
            let nearest_axis = 90.0 * (bearing / 90.0).round();
            let goes_that_way =
                model.can_sidestep() && sensor_toward(model, nearest_axis).is_some();
            let axis = if goes_that_way { nearest_axis } else { 0.0 };
            let to_turn = bearing - axis;

            let mut turn = (gain * to_turn).clamp(-top_turn_rate, top_turn_rate);
            let mut slowing = (to_turn * to_turn / (spin_angle * spin_angle)).min(1.0);
            if self.minds_gaps {
                // Some axis is always near, so it need not slow down. It turns only as fast as it can see.
                turn = sighted_turn_rate(model, axis).min(top_turn_rate)
                    * (to_turn / GENTLE).clamp(-1.0, 1.0);
                slowing = 0.0;
            }
            let for_wheels = model
                .wheels()
                .map_or(f64::MAX, |wheels| wheels.speed_left_at(turn));
            let speed = (model.top_speed() * (1.0 - slowing)).min(for_wheels);
            let velocity = unit_at(axis.to_radians()) * speed;

            let is_axis = |&other: &f64| angle_between(other, axis) == 0.0;
            self.axis[direction] = BEARINGS.iter().position(is_axis).unwrap_or(0);
            self.steer_speed[direction] = thousandths(velocity.x);
            self.steer_left[direction] = thousandths(velocity.y);
            self.steer_turn[direction] = tenths(turn);
            self.spin[direction] = if slowing == 1.0 || to_turn.abs() >= SHARP {
                to_turn.signum() as i32
            } else {
                0
            };
        }

        let pace = model.top_speed() * model.period;
        self.least_free = self.stopping_distance[SPEED_LEVELS / 2];
        self.least_axis_steps = (f64::from(self.farthest_point) / 1000.0 / pace) as i32;
        self.bump_steps = (model.radius / pace).clamp(1.0, 1000.0) as i32;
    }

    fn fit_memory(&mut self, model: &Model) {
        let memory = model.memory;
        let swath = memory.swath.unwrap_or(0.0);
        let usual_size = (5.0 * model.radius).max(2.0 * model.top_speed() * model.period);
        let fine = memory.fine.unwrap_or(usual_size).max(0.001);
        let coarse = memory.coarse.unwrap_or(5.0 * usual_size).max(0.001);
        let fine_step = memory.fine_step.unwrap_or(fine.max(2.0 * swath));
        let coarse_step = memory.coarse_step.unwrap_or(coarse / 2.0);
        let places = |length: f64, size: f64| {
            (length / size * f64::from(1 << CELL_BITS)).clamp(1.0, 16_384.0) as i32
        };

        self.memory_side = memory.side() as i32;
        self.fine_size = thousandths(fine);
        self.coarse_size = thousandths(coarse);
        self.fine_stride = places(fine_step, fine);
        self.coarse_stride = places(coarse_step, coarse);
        self.beside_offset = places(if swath > 0.0 { swath } else { fine }, fine);

        // Lengths are cut to 12 bits, so that no product with them overflows.
        self.horizon = thousandths(f64::from(SAMPLES) * fine_step.max(coarse_step)).max(1);
        self.length_bits = (self.horizon.ilog2() as i32 - 11).max(0);
        let per_length = |size: i32| {
            let factor = (1i64 << (CELL_BITS + UNIT_BITS + self.length_bits)) / i64::from(size);
            factor.min(1 << 18) as i32
        };
        self.fine_per_length = per_length(self.fine_size);
        self.coarse_per_length = per_length(self.coarse_size);

        // A pass that is a whole tool's width to one side would sweep nothing twice.
        let marks = (2.0 * swath / fine / 0.7).ceil().min(16.0);
        for mark in 1..marks as i32 {
            let share = f64::from(mark) / marks;
            self.swath_offset.push(places(2.0 * swath * share, fine));
            self.swath_level
                .push((f64::from(VISITED) * (1.0 - share)).round() as i32);
        }
        self.swath_marks = self.swath_offset.len();

        let half_cells = |length: f64| (2.0 * length / fine).clamp(1.0, 12.0) as i32;
        self.wall_distance = places(0.5 * model.radius.max(fine), fine);
        self.wall_rows = half_cells(fine_step);
        self.wall_cols = half_cells(1.5 * model.radius);
    }
}
