//! Walks a world's models and their links, and collects the sections of their collisions.

use super::element::Element;
use super::include::{is_scenery, model_files};
use super::pose::{Frames, own_pose};
use super::solids::{Cut, section};
use crate::file::MAX_MEGABYTES;
use crate::{MapError, xml};
use geo::{CoordsIter, MultiPolygon};
use glam::{DAffine3, DVec3};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// The deepest that models may nest or include one another.
const MAX_DEPTH: usize = 32;

/// The most corners in all the sections.
const MAX_CORNERS: usize = 400_000;

/// The most collisions, whether or not the cut goes through them.
const MAX_COLLISIONS: usize = 50_000;

/// An included file counts as at least this many bytes, for the cost of opening it.
const LEAST_FILE_SIZE: u64 = 4096;

/// What a cut through a world meets.
pub(super) struct Sections {
    pub shapes: Vec<MultiPolygon>,
    /// The files that the world includes.
    pub files: BTreeSet<PathBuf>,
}

/// Where a saved `state` puts a model in the world, and how it scales the model's shapes.
#[derive(Clone, Copy)]
struct Saved {
    pose: Option<DAffine3>,
    scale: DVec3,
}

/// Where in a world the walk is.
#[derive(Clone)]
struct Place {
    pose: DAffine3,
    /// The names of the models that lead here, each followed by `::`.
    scope: String,
    depth: usize,
}

struct Walk {
    cut: Cut,
    /// The world's folder, as a canonical path.
    folder: PathBuf,
    /// By the model's scope.
    state: HashMap<String, Saved>,
    sections: Sections,
    corner_count: usize,
    collision_count: usize,
    included_bytes: u64,
}

/// The sections of the world, or of the lone model, in the file at `path`.
pub(super) fn cut_through(path: &Path, cut: Cut) -> Result<Sections, MapError> {
    with_root(path, |root| {
        let file = path
            .canonicalize()
            .map_err(|error| MapError::in_file(path, error))?;
        let mut walk = Walk {
            cut,
            folder: file.parent().unwrap_or(&file).into(),
            state: HashMap::new(),
            sections: Sections {
                shapes: Vec::new(),
                files: BTreeSet::new(),
            },
            corner_count: 0,
            collision_count: 0,
            included_bytes: 0,
        };

        let world = root.child("world").unwrap_or(root);
        for state in world.all("state") {
            walk.read_state(state, "")?;
        }
        let origin = Place {
            pose: DAffine3::IDENTITY,
            scope: String::new(),
            depth: 0,
        };
        walk.add_contents(world, &origin)?;
        Ok(walk.sections)
    })
}

/// Parses a file, and passes on its `sdf` element.
fn with_root<T>(
    path: &Path,
    use_root: impl FnOnce(Element) -> Result<T, MapError>,
) -> Result<T, MapError> {
    // Gazebo takes its own prefixes without their being declared, and its examples rely on that.
    let mut text = xml::read(path)?;
    for prefix in ["gz", "ignition"] {
        if !text.contains(&format!("xmlns:{prefix}")) {
            text = text.replacen("<sdf ", &format!("<sdf xmlns:{prefix}='{prefix}' "), 1);
        }
    }

    let document = xml::parse(path, &text)?;
    let root = Element::new(document.root_element(), path);
    if !root.is("sdf") && !root.is("gazebo") {
        return Err(root.error(format!("this starts with <{}>, not <sdf>", root.tag())));
    }
    use_root(root)
}

fn scope_within(outer: &str, name: Option<&str>) -> String {
    // No real name is cut short, and hostile ones cannot fill the memory.
    format!("{outer:.1000}{:.1000}::", name.unwrap_or_default())
}

impl Walk {
    fn read_state(&mut self, state: Element, outer: &str) -> Result<(), MapError> {
        for model in state.all("model").chain(state.all("model_state")) {
            let scale = match model.child("scale") {
                Some(_) => model.lengths("scale")?.into(),
                None => DVec3::ONE,
            };
            let pose = own_pose(model)?;
            let scope = scope_within(outer, model.name());
            self.count_collision(model)?;
            self.read_state(model, &scope)?;
            self.state.insert(scope, Saved { pose, scale });
        }
        Ok(())
    }

    /// Adds what is in a world or a model.
    fn add_contents(&mut self, parent: Element, place: &Place) -> Result<(), MapError> {
        if place.depth > MAX_DEPTH {
            return Err(parent.error(format!(
                "this model includes itself, or nests past the limit of {MAX_DEPTH} deep"
            )));
        }
        let mut frames = Frames::of(parent);
        for child in parent.children() {
            match child.tag().as_str() {
                "link" => self.add_link(child, &mut frames, place)?,
                "model" => {
                    let pose = frames.pose_of(child, DAffine3::IDENTITY)?;
                    self.add_model(child, child.name(), pose, place)?;
                }
                "include" => self.add_included(child, &mut frames, place)?,
                "population" => {
                    return Err(child.error("cannot read a <population>; list its models instead"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// `pose` is the model's pose in `outer`.
    fn add_model(
        &mut self,
        model: Element,
        name: Option<&str>,
        pose: DAffine3,
        outer: &Place,
    ) -> Result<(), MapError> {
        if model.attribute("placement_frame").is_some() {
            return Err(model.error("cannot read `placement_frame`; give the model's own pose"));
        }
        let scope = scope_within(&outer.scope, name);
        let saved_pose = self.state.get(&scope).and_then(|saved| saved.pose);
        let place = Place {
            pose: saved_pose.unwrap_or(outer.pose * pose),
            scope,
            depth: outer.depth + 1,
        };
        self.add_contents(model, &place)
    }

    fn add_included<'a>(
        &mut self,
        include: Element<'a>,
        frames: &mut Frames<'a>,
        outer: &Place,
    ) -> Result<(), MapError> {
        let uri = include
            .child("uri")
            .ok_or_else(|| include.error("<include> needs a <uri>"))?;
        if is_scenery(uri.text()) {
            return Ok(());
        }
        if let Some(frame) = include.child("placement_frame") {
            return Err(frame.error("cannot read <placement_frame>; give the model's own pose"));
        }

        let files = model_files(uri, &self.folder)?;
        self.count_files(&files, include)?;
        let given_pose = match include.child("pose") {
            Some(_) => Some(frames.pose_of(include, DAffine3::IDENTITY)?),
            None => None,
        };
        with_root(&files[files.len() - 1], |root| {
            // A file may hold a light or an actor instead, and neither is an obstacle.
            let Some(model) = root.child("model") else {
                return Ok(());
            };
            let pose = given_pose.or(own_pose(model)?).unwrap_or_default();
            self.add_model(model, include.name().or(model.name()), pose, outer)
        })
    }

    fn add_link<'a>(
        &mut self,
        link: Element<'a>,
        frames: &mut Frames<'a>,
        model: &Place,
    ) -> Result<(), MapError> {
        let link_pose = frames.pose_of(link, DAffine3::IDENTITY)?;
        let scale = self
            .state
            .get(&model.scope)
            .map_or(DVec3::ONE, |saved| saved.scale);

        for collision in link.all("collision") {
            self.count_collision(collision)?;
            let Some(geometry) = collision.child("geometry") else {
                return Err(collision.error("<collision> needs a <geometry>"));
            };
            let pose =
                model.pose * frames.pose_of(collision, link_pose)? * DAffine3::from_scale(scale);
            let shape = section(geometry, pose, self.cut)?;

            self.corner_count += shape.coords_count();
            if self.corner_count > MAX_CORNERS {
                return Err(collision.error(format!(
                    "the world is past the limit of {MAX_CORNERS} corners"
                )));
            }
            if !shape.0.is_empty() {
                self.sections.shapes.push(shape);
            }
        }
        Ok(())
    }

    fn count_collision(&mut self, element: Element) -> Result<(), MapError> {
        self.collision_count += 1;
        if self.collision_count > MAX_COLLISIONS {
            return Err(element.error(format!(
                "the world is past the limit of {MAX_COLLISIONS} collisions and saved poses"
            )));
        }
        Ok(())
    }

    fn count_files(&mut self, files: &[PathBuf], include: Element) -> Result<(), MapError> {
        for file in files {
            let size = file.metadata().map_or(0, |metadata| metadata.len());
            self.included_bytes += size.max(LEAST_FILE_SIZE);
            self.sections.files.insert(file.clone());
        }
        if self.included_bytes > MAX_MEGABYTES << 20 {
            return Err(include.error(format!(
                "with its models included, the world is past the limit of {MAX_MEGABYTES} MB"
            )));
        }
        Ok(())
    }
}
