//! Spatial indexes. Each gives the answer that testing every wall or body would, only sooner.
//!
//! | Index | Question |
//! |---|---|
//! | [`HeadingIndex`] | How far does a ray at a multiple of 15° go? |
//! | [`VisibleSets`] | How far does the shortest of a few neighbouring rays go? |
//! | [`RayGrid`] | How far does any one ray go? It takes what those two leave open |
//! | [`Clearance`] | Does a moving disc touch a wall? |
//! | [`BroadPhase`] | Which other robots are near? |
//!
//! Every ray index prolongs walls by the world's tolerance, so that no ray slips between two walls
//! that share an end.

mod broad_phase;
mod clearance;
mod heading_index;
mod packet_search;
mod ray_grid;
mod visible_sets;
mod wall_grid;

pub use broad_phase::{BroadPhase, Neighbours};
pub use clearance::Clearance;
pub use heading_index::{Aim, HEADING_STEP, HEADINGS, HeadingIndex};
pub use packet_search::{BETWEEN_RAYS, PacketCursor, PacketQueue};
pub use ray_grid::RayGrid;
pub use visible_sets::{RayLimits, VisibleSet, VisibleSets};
