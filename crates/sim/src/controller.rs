//! What drives the robots, and what watches them.

use crate::world::Pose;
use glam::Vec2;

/// What a robot does in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    /// A place in the model's list of actions, or `None` to stand still.
    pub motion: Option<u16>,
    /// Whether the controller began its program afresh in this step.
    pub new_pass: bool,
}

/// Gives each robot's next motion from that robot's inputs.
pub trait Controller {
    /// Whether it ever reads each of [`Robot::inputs`](crate::Robot::inputs). The others are left unwritten.
    fn reads(&self) -> &[bool];
    /// Where one robot's inputs go.
    fn inputs(&mut self, robot: usize) -> &mut [i32];
    /// Whether the robot's next decision is already made, so that sensing can be skipped.
    fn is_holding(&self, robot: usize) -> bool;
    fn decide(&mut self, robot: usize) -> Decision;
    /// Called when a lone robot begins a pass as it began the one before. Whether the controller is sure to go on
    /// repeating that pass. `again` says that the previous pass was such a one too.
    fn repeats(&mut self, again: bool) -> bool;
    /// The truth, before each decision of a watched episode. Only a reference planner may use it.
    fn reveal(&mut self, _robot: usize, _sensed: &GroundTruth) {}
}

/// One robot in one step.
#[derive(Clone, Debug)]
pub struct GroundTruth {
    pub pose: Pose,
    /// For each sensor, its reading in thousandths, where that ends, and whether that point was recorded.
    pub readings: Vec<i32>,
    pub points: Vec<Vec2>,
    pub valid: Vec<bool>,
}

/// Is shown an episode step by step.
pub trait Watcher {
    /// `false` compiles the watching away.
    const WATCHES: bool = true;
    /// `inputs` are as the controller saw them.
    fn step(
        &mut self,
        step: u32,
        robot: usize,
        sensed: &GroundTruth,
        inputs: &[i32],
        decision: Decision,
    );
}

/// Watches nothing.
impl Watcher for () {
    const WATCHES: bool = false;
    fn step(&mut self, _: u32, _: usize, _: &GroundTruth, _: &[i32], _: Decision) {}
}

/// A function that takes what [`Watcher::step`] does.
pub type Watch<'a> = dyn FnMut(u32, usize, &GroundTruth, &[i32], Decision) + 'a;

impl Watcher for &mut Watch<'_> {
    fn step(
        &mut self,
        step: u32,
        robot: usize,
        sensed: &GroundTruth,
        inputs: &[i32],
        decision: Decision,
    ) {
        self(step, robot, sensed, inputs, decision);
    }
}
