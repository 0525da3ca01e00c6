//! Collects the lines of a DXF drawing, with each inserted block written out.

use super::curves::{Curve, curve_of, flat, object_frame, unit_at, vertex_count};
use super::layers::names_no_wall;
use dxf::entities::{Entity, EntityType, Insert};
use dxf::{Block, Drawing};
use glam::{DAffine2, DVec2};
use std::collections::HashMap;

/// The deepest that blocks may be inserted in one another.
const MAX_DEPTH: usize = 32;

/// The most points and entities, with every block written out.
const MAX_SIZE: usize = 4_000_000;

/// The most vertices of one entity.
const MAX_VERTICES: usize = 100_000;

/// An entity on this layer within a block takes the layer of the block's insertion.
const INHERITING_LAYER: &str = "0";

/// One line of the drawing.
pub(super) struct Line<'a> {
    pub curve: Curve,
    pub layer: &'a str,
    /// Whether it is in a block that was inserted on a layer with no walls, such as that of doors.
    pub is_in_symbol: bool,
}

#[derive(Default)]
pub(super) struct Contents<'a> {
    pub lines: Vec<Line<'a>>,
    /// The layer and the kind of each entity that may be a wall, but cannot be read.
    pub unread: Vec<(&'a str, &'static str)>,
}

/// What an entity takes from the insertions that it lies within.
#[derive(Clone, Copy)]
struct Context<'a> {
    transform: DAffine2,
    layer: &'a str,
    is_in_symbol: bool,
    depth: usize,
}

struct Collector<'a> {
    /// By their names in lower case.
    blocks: HashMap<String, &'a Block>,
    contents: Contents<'a>,
    size: usize,
}

/// What is in the drawing's model space.
pub(super) fn contents_of(drawing: &Drawing) -> Result<Contents<'_>, String> {
    let blocks = drawing
        .blocks()
        .map(|block| (block.name.to_lowercase(), block));
    let mut collector = Collector {
        blocks: blocks.collect(),
        contents: Contents::default(),
        size: 0,
    };
    let context = Context {
        transform: DAffine2::IDENTITY,
        layer: INHERITING_LAYER,
        is_in_symbol: false,
        depth: 0,
    };
    for entity in drawing
        .entities()
        .filter(|entity| !entity.common.is_in_paper_space)
    {
        collector.add(entity, context)?;
    }
    Ok(collector.contents)
}

impl<'a> Collector<'a> {
    fn add(&mut self, entity: &'a Entity, mut context: Context<'a>) -> Result<(), String> {
        let vertices = vertex_count(&entity.specific);
        if vertices > MAX_VERTICES {
            return Err(format!(
                "a line is past the limit of {MAX_VERTICES} vertices"
            ));
        }
        self.count(1 + vertices)?;
        if !entity.common.is_visible {
            return Ok(());
        }
        if entity.common.layer != INHERITING_LAYER {
            context.layer = &entity.common.layer;
        }

        if let EntityType::Insert(insert) = &entity.specific {
            return self.insert(insert, context);
        }
        if let Some(curve) = curve_of(&entity.specific) {
            return self.add_curve(curve, context);
        }
        if let Some(kind) = unread_kind(&entity.specific) {
            self.contents.unread.push((context.layer, kind));
        }
        Ok(())
    }

    fn add_curve(&mut self, mut curve: Curve, context: Context<'a>) -> Result<(), String> {
        self.count(curve.points.len())?;
        for point in &mut curve.points {
            *point = context.transform.transform_point2(*point);
        }
        curve.width *= context.transform.matrix2.determinant().abs().sqrt();

        if !curve.points.iter().all(|point| point.is_finite()) || !curve.width.is_finite() {
            let layer = context.layer;
            return Err(format!(
                "a line on layer {layer} has a coordinate that is not finite"
            ));
        }
        if curve.points.len() > 1 {
            self.contents.lines.push(Line {
                curve,
                layer: context.layer,
                is_in_symbol: context.is_in_symbol,
            });
        }
        Ok(())
    }

    fn insert(&mut self, insert: &'a Insert, outer: Context<'a>) -> Result<(), String> {
        let name = &insert.name;
        self.count(name.len() / 16)?;
        let Some(&block) = self.blocks.get(&name.to_lowercase()) else {
            self.contents.unread.push((outer.layer, "missing block"));
            return Ok(());
        };
        if !block.xref_path_name.is_empty() {
            self.contents
                .unread
                .push((outer.layer, "external reference"));
        }
        if outer.depth == MAX_DEPTH {
            return Err(format!(
                "block {name} is inserted in itself, or past the limit of {MAX_DEPTH} deep"
            ));
        }

        // A door is often inserted on the walls' layer. Its block's name then serves as its layer.
        let is_on_other_layer = names_no_wall(outer.layer);
        let is_named_symbol = !is_on_other_layer && names_no_wall(name);
        let inner = Context {
            layer: if is_named_symbol {
                &block.name
            } else {
                outer.layer
            },
            is_in_symbol: outer.is_in_symbol || is_on_other_layer,
            depth: outer.depth + 1,
            ..outer
        };
        for row in 0..insert.row_count.max(1) {
            for column in 0..insert.column_count.max(1) {
                self.count(1)?;
                let context = Context {
                    transform: outer.transform * placement(insert, block, column, row),
                    ..inner
                };
                block
                    .entities
                    .iter()
                    .try_for_each(|entity| self.add(entity, context))?;
            }
        }
        Ok(())
    }

    fn count(&mut self, size: usize) -> Result<(), String> {
        self.size += size;
        if self.size > MAX_SIZE {
            return Err(format!(
                "with its blocks written out, the drawing is past the limit of {MAX_SIZE} points"
            ));
        }
        Ok(())
    }
}

/// Where one copy of a block goes. An insertion may make an array of them.
fn placement(insert: &Insert, block: &Block, column: i16, row: i16) -> DAffine2 {
    let x_axis = unit_at(insert.rotation.to_radians());
    let spacing = DVec2::new(insert.column_spacing, insert.row_spacing);
    object_frame(&insert.extrusion_direction)
        * DAffine2::from_cols(x_axis, x_axis.perp(), flat(&insert.location))
        * DAffine2::from_translation(DVec2::new(column.into(), row.into()) * spacing)
        * DAffine2::from_scale(DVec2::new(insert.x_scale_factor, insert.y_scale_factor))
        * DAffine2::from_translation(-flat(&block.base_point))
}

fn unread_kind(entity: &EntityType) -> Option<&'static str> {
    match entity {
        EntityType::MLine(_) => Some("multiline"),
        EntityType::Region(_) => Some("region"),
        EntityType::Trace(_) => Some("trace"),
        EntityType::ProxyEntity(_) => Some("proxy object"),
        EntityType::Polyline(_) | EntityType::Face3D(_) => Some("mesh"),
        EntityType::Solid3D(_) | EntityType::Body(_) => Some("3-D solid"),
        _ => None,
    }
}
