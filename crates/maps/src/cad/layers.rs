//! Chooses the layers of a DXF drawing that hold its walls.

use super::blocks::Line;
use crate::Layer;
use dxf::Drawing;
use std::collections::{BTreeMap, HashSet};

/// A name that has a word with one of these beginnings holds no walls. They cover the American
/// Institute of Architects' layer names, and plain words in English, German, French and Spanish.
const NO_WALL_PREFIXES: &[&str] = &[
    "door",
    "tür",
    "tuer",
    "porte",
    "puerta", // Doors
    "text",
    "txt",
    "anno",
    "note",
    "label",
    "iden",
    "symb",
    "beschrift", // Lettering
    "dimen",
    "bemass",
    "bemaß",
    "cota",
    "defpoints", // Dimensions
    "furn",
    "möbel",
    "moebel",
    "mobil",
    "mueble",
    "fixt",
    "pfix",
    "eqpm",
    "equip", // Furniture
    "grid",
    "axis",
    "axes",
    "achse",
    "hatch",
    "patt",
    "area", // Guides
    "title",
    "ttlb",
    "border",
    "viewport",
    "vport", // The sheet
    "elec",
    "light",
    "plumb",
    "hvac",
    "ceil",
    "clng",
    "roof", // Services, and what is overhead
];

/// These must be whole words, since they also begin others.
const NO_WALL_WORDS: &[&str] = &["dim", "dims", "cote", "cotes", "tag", "tags", "tur"];

/// Whether the name of a layer or a block says that it holds no walls.
pub(super) fn names_no_wall(name: &str) -> bool {
    // Real names are shorter, and a block's is tested at every insertion.
    let name: String = name
        .chars()
        .take(255)
        .flat_map(char::to_lowercase)
        .collect();
    name.split(|symbol: char| !symbol.is_alphabetic())
        .any(|word| {
            NO_WALL_WORDS.contains(&word)
                || NO_WALL_PREFIXES.iter().any(|start| word.starts_with(start))
        })
}

/// The layers that have lines on them, and which of those are walls.
pub(super) struct Choice {
    /// By their names in lower case, since DXF ignores case.
    layers: BTreeMap<String, Layer>,
    /// The names of the chosen layers, in each spelling that the lines use.
    spellings: HashSet<String>,
    is_users: bool,
}

impl Choice {
    /// The layers that are `named`, or else those that are on and whose names allow it.
    pub fn new(
        drawing: &Drawing,
        lines: &[Line],
        named: Option<&[String]>,
    ) -> Result<Self, String> {
        let hidden = drawing.layers().filter(|layer| !layer.is_layer_on);
        let hidden: HashSet<String> = hidden.map(|layer| layer.name.to_lowercase()).collect();
        let is_named = |names: &[String], key: &str| {
            names.iter().any(|name| name.trim().to_lowercase() == key)
        };

        let mut choice = Self {
            layers: BTreeMap::new(),
            spellings: HashSet::new(),
            is_users: named.is_some(),
        };
        let mut seen = HashSet::new();
        for name in lines
            .iter()
            .map(|line| line.layer)
            .filter(|&name| seen.insert(name))
        {
            let key = name.to_lowercase();
            let used = match named {
                Some(names) => is_named(names, &key),
                None => !hidden.contains(&key) && !names_no_wall(name),
            };
            let name = name.to_string();
            if used {
                choice.spellings.insert(name.clone());
            }
            choice.layers.entry(key).or_insert(Layer { name, used });
        }

        let is_missing = |name: &&String| !choice.layers.contains_key(&name.trim().to_lowercase());
        if let Some(name) = named.unwrap_or_default().iter().find(is_missing) {
            return Err(format!(
                "no layer `{name}` has any lines; {}",
                choice.advice()
            ));
        }
        Ok(choice)
    }

    pub fn is_wall(&self, line: &Line) -> bool {
        self.spellings.contains(line.layer) && (self.is_users || !line.is_in_symbol)
    }

    /// Whether an entity on this layer, which may have no lines, would have been a wall.
    pub fn would_use(&self, name: &str) -> bool {
        self.spellings.contains(name) || (!self.is_users && !names_no_wall(name))
    }

    /// How to choose others. It lists them all.
    pub fn advice(&self) -> String {
        let names: Vec<&str> = self.layers.values().map(|layer| &*layer.name).collect();
        format!(
            "choose the walls' layers with --layers, from {}",
            names.join(", ")
        )
    }

    pub fn into_layers(self) -> Vec<Layer> {
        self.layers.into_values().collect()
    }
}
