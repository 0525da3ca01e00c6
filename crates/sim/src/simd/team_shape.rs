//! Lets the simulation be compiled for a team whose size is known.
//!
//! The papers' robots have such cheap steps that loop counters, pointers and checks of bounds
//! would be a quarter of their instructions. So the same code is compiled three times: for Ito's
//! team, for Koza's robot, and for any team. With a fixed shape, lists lie inside the simulation
//! and loops are unrolled. The results are the same, and a test holds them to that.

use super::{LANES, Lanes, load, slide, splat, store_unaligned};
use fearless_simd::prelude::*;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

/// What is known of a team when the simulation is compiled.
///
/// A fixed shape also promises that the robots keep to discrete headings and do not meet.
pub trait TeamShape {
    /// Each robot's range sensors, and the robots. Both are 0 if the shape is not fixed.
    const SENSORS: usize = 0;
    const ROBOTS: usize = 0;
    /// For a fixed shape, whether the task is mapping.
    const IS_MAPPING: bool = false;
    const IS_FIXED: bool = Self::ROBOTS > 0;

    /// The count of sensors, as a constant if it is known.
    #[inline(always)]
    fn sensors(actual: usize) -> usize {
        if Self::IS_FIXED {
            Self::SENSORS
        } else {
            actual
        }
    }

    /// The count of robots, as a constant if it is known.
    #[inline(always)]
    fn robots(actual: usize) -> usize {
        if Self::IS_FIXED { Self::ROBOTS } else { actual }
    }
}

/// Any robots, on any task.
pub struct AnyTeam;

impl TeamShape for AnyTeam {}

/// Three robots of five sensors, mapping.
pub struct ItoTeam;

impl TeamShape for ItoTeam {
    const SENSORS: usize = 5;
    const ROBOTS: usize = 3;
    const IS_MAPPING: bool = true;
}

/// One robot of twelve sensors, on any task but mapping.
pub struct KozaRobot;

impl TeamShape for KozaRobot {
    const SENSORS: usize = 12;
    const ROBOTS: usize = 1;
}

/// The most items that a fixed shape needs: three robots, or two chunks of sensors and a spare.
const MOST_FIXED: usize = 3;

/// A list that lies inline for a fixed shape, and on the heap otherwise.
///
/// The alignment keeps a vector from straddling two pages, which makes a write very slow.
#[repr(C, align(128))]
pub struct TeamVec<Item, T> {
    inline: [Item; MOST_FIXED],
    heap: Vec<Item>,
    shape: PhantomData<T>,
}

/// One value for each sensor of a team, robot after robot, in chunks of eight.
///
/// Packed like this, sensors fill the lanes however few each robot has.
pub type SensorLanes<Value, T> = TeamVec<[Value; LANES], T>;

impl<Item: Copy, T: TeamShape> TeamVec<Item, T> {
    /// A list of at least `len` copies of `item`.
    #[inline(always)]
    pub fn new(item: Item, len: usize) -> Self {
        assert!(!T::IS_FIXED || len <= MOST_FIXED);
        let heap = if T::IS_FIXED {
            Vec::new()
        } else {
            vec![item; len]
        };
        Self {
            inline: [item; MOST_FIXED],
            heap,
            shape: PhantomData,
        }
    }
}

impl<Item, T: TeamShape> Deref for TeamVec<Item, T> {
    type Target = [Item];

    #[inline(always)]
    fn deref(&self) -> &[Item] {
        if T::IS_FIXED {
            &self.inline
        } else {
            &self.heap
        }
    }
}

impl<Item, T: TeamShape> DerefMut for TeamVec<Item, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Item] {
        if T::IS_FIXED {
            &mut self.inline
        } else {
            &mut self.heap
        }
    }
}

/// Calls `work` with 0 up to `count`. For a fixed shape the loop is unrolled, however long its body.
///
/// No fixed shape has more than three robots, or three chunks of sensors.
#[inline(always)]
pub fn for_each<T: TeamShape>(count: usize, mut work: impl FnMut(usize)) {
    if !T::IS_FIXED {
        for index in 0..count {
            work(index);
        }
        return;
    }
    debug_assert!((1..=3).contains(&count));
    work(0);
    if count > 1 {
        work(1);
    }
    if count > 2 {
        work(2);
    }
}

/// Packs each robot's values into some [`SensorLanes`].
///
/// A robot's own values come in banks of eight, and its last bank may be part empty.
/// `bank(robot, number)` gives one bank for each of `targets`.
#[inline(always)]
pub fn pack<S: Simd, T: TeamShape, const TARGETS: usize>(
    simd: S,
    mut targets: [&mut SensorLanes<f32, T>; TARGETS],
    robots: usize,
    sensors: usize,
    bank: impl Fn(usize, usize) -> [Lanes; TARGETS],
) {
    let banks = sensors.div_ceil(LANES);
    if !T::IS_FIXED {
        // Each robot overwrites the empty lanes of the one before.
        let mut targets = targets.map(|target| &mut target[..=(robots * sensors).div_ceil(LANES)]);
        for robot in 0..robots {
            for number in 0..banks {
                for (target, values) in targets.iter_mut().zip(bank(robot, number)) {
                    store_unaligned(target, robot * sensors + number * LANES, values);
                }
            }
        }
        return;
    }

    // The processor cannot forward two overlapping writes to one later load, which must then wait
    // until both have reached the cache. With a fixed
    // shape the offsets are constants, so whole chunks can be put together by shuffles instead.
    // `latest` holds the last eight values that were packed.
    let mut latest = [splat(simd, 0.0); TARGETS];
    let mut filled = 0;
    for_each::<T>(
        robots * banks,
        #[inline(always)]
        |index| {
            let count = (sensors - index % banks * LANES).min(LANES);
            let room_in_chunk = LANES - filled % LANES;
            let all_values = bank(index / banks, index % banks);
            for ((target, latest), values) in targets.iter_mut().zip(&mut latest).zip(all_values) {
                let values = load(simd, &values);
                target[filled / LANES] = slide(*latest, values, room_in_chunk).to_array();
                if count > room_in_chunk {
                    target[filled / LANES + 1] = slide(values, values, room_in_chunk).to_array();
                }
                *latest = slide(*latest, values, count);
            }
            filled += count;
        },
    );
}
