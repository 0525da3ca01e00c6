//! From poses to readings and map points. A team's sensors lie in one row, robot after robot, so that they fill the
//! lanes however few each robot has.

mod beams;
mod fans;
mod sightings;

use crate::body::Body;
use crate::index::Crowd;
use crate::lanes::{LANES, Lanes, load};
use crate::noise::{Draw, Noise};
use crate::robot::Bank;
use crate::row::Row;
use crate::world::{Compass, World};
use beams::Beams;
use fans::Fans;
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

/// What eight sensors of the row gave.
pub struct Scan<S: Simd> {
    /// Thousandths of the robot's unit.
    pub readings: i32x8<S>,
    /// Where each sensor is.
    pub from: [f32x8<S>; 2],
    /// Where the robot takes each reading to end. Only `valid` ones are recorded.
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub valid: mask32x8<S>,
    /// The place in the row of the first.
    pub first: usize,
}

/// The rays that the row's readings lie on, each ending at what it met. Every list has eight lanes to spare.
struct Echoes<const N: usize> {
    x: Row<Lanes, N>,
    y: Row<Lanes, N>,
    dx: Row<Lanes, N>,
    dy: Row<Lanes, N>,
    range: Row<Lanes, N>,
    /// -1 for the sensors of robots that are running, else 0.
    live: Row<[i32; LANES], N>,
}

#[allow(
    clippy::large_enum_variant,
    reason = "there is one an episode, and its rows belong on the stack"
)]
#[repr(u8)]
enum Caster<'a, const N: usize> {
    Beams(Beams<'a, N>),
    Fans(Fans<'a>),
}

pub struct Eyes<'a, const N: usize> {
    caster: Caster<'a, N>,
    echoes: Echoes<N>,
    noise: &'static Noise,
    noise_floor: f32,
    position_noise: f32,
    blurs: bool,
    drops: bool,
    strays: bool,
}

impl<'a, const N: usize> Eyes<'a, N> {
    /// Sensors that are not `wanted` may go uncast.
    pub fn new(
        world: &'a World,
        compass: Option<&'a Compass>,
        robots: usize,
        wanted: &[bool],
    ) -> Self {
        let (robot, row) = (&world.robot, robots * wanted.len());
        let chunks = row.div_ceil(LANES) + 1;
        let [x, y, dx, dy, range] = [(); 5].map(|()| Row::new([0.0; LANES], chunks));
        let mut live = Row::new([0; LANES], chunks);
        live.as_flattened_mut()[..row].fill(-1);
        Self {
            caster: match compass {
                Some(compass) => Caster::Beams(Beams::new(world, compass, chunks)),
                None => Caster::Fans(Fans::new(world, robots, wanted)),
            },
            echoes: Echoes {
                x,
                y,
                dx,
                dy,
                range,
                live,
            },
            noise: Noise::tables(),
            noise_floor: robot.model.noise_floor as f32,
            position_noise: robot.model.position_noise as f32,
            strays: robot.model.position_noise as f32 != 0.0,
            blurs: robot.banks.iter().any(|bank| bank.noise != [0.0; LANES]),
            drops: robot.banks.iter().any(|bank| bank.dropout != [0.0; LANES]),
        }
    }

    /// These places in the row record nothing from now on.
    pub fn shut(&mut self, places: std::ops::Range<usize>) {
        self.echoes.live.as_flattened_mut()[places].fill(0);
    }

    /// Casts the rays of every robot that `looks`, and perhaps of others.
    #[inline(always)]
    pub fn look<S: Simd>(
        &mut self,
        simd: S,
        bodies: &mut [Body],
        sensors: usize,
        crowd: Option<&Crowd>,
        looks: impl Fn(usize) -> bool,
    ) {
        match &mut self.caster {
            Caster::Beams(beams) => beams.cast(simd, bodies, sensors, &mut self.echoes),
            Caster::Fans(_) if N > 0 => unreachable!("a fixed shape is on the compass"),
            Caster::Fans(fans) => {
                for (r, body) in bodies.iter().enumerate() {
                    if !body.halted && looks(r) {
                        fans.cast(simd, r, body, crowd, &mut self.echoes);
                    }
                }
            }
        }
    }

    /// A reading that is lost or out of range reads as the sensor's limit, and is not valid.
    #[inline(always)]
    pub fn scan<S: Simd>(&self, simd: S, chunk: usize, bank: &Bank, draw: Draw) -> Scan<S> {
        let echoes = &self.echoes;
        let (exact, from) = (
            load(simd, &echoes.range[chunk]),
            [load(simd, &echoes.x[chunk]), load(simd, &echoes.y[chunk])],
        );
        let (min, max) = (load(simd, &bank.min), load(simd, &bank.max));
        let mut met =
            exact.simd_lt(max) & i32x8::load_array_ref(simd, &echoes.live[chunk]).simd_lt(0);
        if self.drops {
            met &= load(simd, self.noise.uniform(draw, 3)).simd_ge(load(simd, &bank.dropout));
        }
        let mut noisy = exact;
        if self.blurs {
            noisy += exact.max(self.noise_floor)
                * (load(simd, &bank.noise) * load(simd, self.noise.normal(draw, 0)));
        }
        let range = met.select(noisy.max(min).min(max), max);
        let (mut x, mut y) = (from[0], from[1]);
        if self.strays {
            x += load(simd, self.noise.normal(draw, 1)) * self.position_noise;
            y += load(simd, self.noise.normal(draw, 2)) * self.position_noise;
        }
        Scan {
            readings: (range * load(simd, &bank.per_unit) + 0.5).to_int::<i32x8<S>>()
                * i32x8::load_array_ref(simd, &bank.thousandths),
            x: x + load(simd, &echoes.dx[chunk]) * range,
            y: y + load(simd, &echoes.dy[chunk]) * range,
            valid: range.simd_lt(max) & noisy.simd_ge(min),
            first: chunk * LANES,
            from,
        }
    }
}
