//! Parses the onboard sources, and lists their functions, constants and fields by name.

use super::ir::Kind;
use quote::ToTokens;
use std::collections::BTreeMap;
use syn::{Item, Type};

/// Why some code cannot be translated.
pub type Fault = String;

/// The fault of code that is not in the part of Rust that is translated.
pub fn outside<T>(code: impl ToTokens) -> Result<T, Fault> {
    Err(format!(
        "`{}` is outside the subset",
        code.to_token_stream()
    ))
}

#[derive(Default)]
pub struct Items {
    pub functions: BTreeMap<String, syn::ItemFn>,
    pub constants: BTreeMap<String, syn::Expr>,
    /// The fields of all the structs, which together are the state.
    pub fields: BTreeMap<String, Type>,
}

impl Items {
    /// `sources` has each file's name and text. The files share one namespace.
    pub fn parse(sources: &[(&str, &str)]) -> Result<Self, Fault> {
        let mut items = Self::default();
        for (name, text) in sources {
            let file = syn::parse_file(text).map_err(|error| format!("{name}: {error}"))?;
            for item in file.items {
                items
                    .add(item)
                    .map_err(|fault| format!("{name}: {fault}"))?;
            }
        }
        Ok(items)
    }

    fn add(&mut self, item: Item) -> Result<(), Fault> {
        match item {
            Item::Use(_) => Ok(()),
            Item::Mod(module) if module.ident == "tests" => Ok(()),
            Item::Fn(function) => insert(
                &mut self.functions,
                function.sig.ident.to_string(),
                function,
            ),
            Item::Const(constant) => insert(
                &mut self.constants,
                constant.ident.to_string(),
                *constant.expr,
            ),
            Item::Struct(structure) => {
                structure
                    .fields
                    .into_iter()
                    .try_for_each(|field| match &field.ident {
                        Some(name) => insert(&mut self.fields, name.to_string(), field.ty),
                        None => outside(field),
                    })
            }
            other => outside(other),
        }
    }
}

fn insert<T>(items: &mut BTreeMap<String, T>, name: String, item: T) -> Result<(), Fault> {
    match items.insert(name.clone(), item) {
        Some(_) => Err(format!("`{name}` is defined twice")),
        None => Ok(()),
    }
}

/// What a variable of a plain type holds.
pub fn kind_of(plain: &Type) -> Result<Kind, Fault> {
    match text_of(plain).as_str() {
        "i32" | "usize" => Ok(Kind::Number),
        "u8" => Ok(Kind::Byte),
        "bool" => Ok(Kind::Truth),
        _ => outside(plain),
    }
}

/// Code as text, with no spaces.
pub fn text_of(code: impl ToTokens) -> String {
    code.to_token_stream().to_string().replace(' ', "")
}

/// The first paragraph of a doc comment, as one line.
pub fn summary(attributes: &[syn::Attribute]) -> String {
    let line = |attribute: &syn::Attribute| match &attribute.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit {
            lit: syn::Lit::Str(text),
            ..
        }) => Some(text.value()),
        _ => None,
    };
    let lines = attributes.iter().filter_map(line);
    let paragraph: String = lines.take_while(|line| !line.is_empty()).collect();
    paragraph.trim().replace(['`', '[', ']'], "")
}
