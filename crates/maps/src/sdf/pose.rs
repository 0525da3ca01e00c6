//! Poses, which may be given relative to any named frame of the same model or world.

use super::element::Element;
use crate::MapError;
use glam::{DAffine3, DQuat, DVec3};
use std::collections::HashMap;

/// The longest chain of frames that are each given relative to the next.
const MAX_CHAIN: usize = 100;

/// The elements that are frames.
const FRAME_TAGS: [&str; 5] = ["frame", "link", "joint", "model", "include"];

/// The named frames of one model or world.
pub(super) struct Frames<'a> {
    by_name: HashMap<&'a str, Element<'a>>,
    /// The poses that have been worked out.
    known: HashMap<&'a str, DAffine3>,
}

impl<'a> Frames<'a> {
    pub fn of(scope: Element<'a>) -> Self {
        let frames = scope
            .children()
            .filter(|child| FRAME_TAGS.iter().any(|tag| child.is(tag)));
        Self {
            by_name: frames
                .filter_map(|frame| Some((frame.name()?, frame)))
                .collect(),
            known: HashMap::new(),
        }
    }

    /// An element's pose in the model or world. It is relative to `parent` unless it names a frame.
    pub fn pose_of(
        &mut self,
        element: Element<'a>,
        parent: DAffine3,
    ) -> Result<DAffine3, MapError> {
        self.resolve(element, parent, 0)
    }

    fn resolve(
        &mut self,
        element: Element<'a>,
        parent: DAffine3,
        depth: usize,
    ) -> Result<DAffine3, MapError> {
        let base = match base_frame(element) {
            None => parent,
            Some(name) => self.frame(name, element, depth)?,
        };
        Ok(base * own_pose(element)?.unwrap_or_default())
    }

    fn frame(&mut self, name: &'a str, user: Element, depth: usize) -> Result<DAffine3, MapError> {
        if matches!(name, "__model__" | "world") {
            return Ok(DAffine3::IDENTITY);
        }
        if let Some(&pose) = self.known.get(name) {
            return Ok(pose);
        }
        let Some(&frame) = self.by_name.get(name) else {
            return Err(user.error(format!(
                "this pose is relative to `{name}`, which is no frame of the same model or world"
            )));
        };
        if depth == MAX_CHAIN {
            return Err(user.error(format!(
                "frame `{name}` is relative to itself, or to over {MAX_CHAIN} others in a chain"
            )));
        }

        let pose = self.resolve(frame, DAffine3::IDENTITY, depth + 1)?;
        self.known.insert(name, pose);
        Ok(pose)
    }
}

/// The frame that an element's pose is relative to, if that is not its parent's.
fn base_frame(element: Element<'_>) -> Option<&str> {
    let named = element
        .child("pose")
        .and_then(|pose| pose.attribute("relative_to"));
    let joints_child = || {
        Some(
            element
                .child("child")
                .filter(|_| element.is("joint"))?
                .text(),
        )
    };
    named
        .or(element.attribute("attached_to"))
        .or_else(joints_child)
}

/// What an element's `pose` holds, if it has one.
pub(super) fn own_pose(element: Element) -> Result<Option<DAffine3>, MapError> {
    let Some(pose) = element.child("pose") else {
        return Ok(None);
    };
    if pose.text().is_empty() {
        return Ok(Some(DAffine3::IDENTITY));
    }
    let is_set_to = |name, value: &str| {
        pose.attribute(name)
            .is_some_and(|own| own.eq_ignore_ascii_case(value))
    };

    let (position, rotation) = if is_set_to("rotation_format", "quat_xyzw") {
        let [x, y, z, quaternion @ ..] = pose.numbers::<7>()?;
        let unit = glam::DVec4::from(quaternion).normalize_or(glam::DVec4::W);
        (DVec3::new(x, y, z), DQuat::from_vec4(unit))
    } else {
        let [x, y, z, mut angles @ ..] = pose.numbers::<6>()?;
        if is_set_to("degrees", "true") || is_set_to("degrees", "1") {
            angles = angles.map(f64::to_radians);
        }
        let [roll, pitch, yaw] = angles;
        let rotation = turn(DVec3::Z, yaw) * turn(DVec3::Y, pitch) * turn(DVec3::X, roll);
        (DVec3::new(x, y, z), rotation)
    };
    Ok(Some(DAffine3::from_rotation_translation(
        rotation, position,
    )))
}

/// As `DQuat::from_axis_angle`, but the same on every machine.
fn turn(axis: DVec3, radians: f64) -> DQuat {
    let (sin, cos) = libm::sincos(radians / 2.0);
    DQuat::from_vec4((axis * sin).extend(cos))
}
