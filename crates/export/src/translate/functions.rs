//! Translates functions and the calls between them.
//!
//! A function is translated once for each set of named constants that it is called with. So
//! `look_along(FINE)` becomes `look_along_fine`, in which the choice of grid is folded away.

use super::Translator;
use super::ir::{Access, Call, Expr, Function, Home, Kind, Place};
use super::items::{Fault, kind_of, outside, summary, text_of};
use super::scope::{Binding, Scope};
use syn::{FnArg, ReturnType, Type};

/// An argument that is a named constant: its parameter, its value and its name.
type Known = (String, Expr, String);

impl Translator<'_> {
    /// Translates a function unless that has been done, and returns its new name.
    pub fn function(&mut self, name: &str, known: &[Known]) -> Result<String, Fault> {
        let mut new_name = name.to_string();
        for (_, _, constant) in known {
            new_name += &format!("_{}", constant.to_lowercase());
        }
        if self.module.function(&new_name).is_some() {
            return Ok(new_name);
        }
        if self.callers.iter().any(|caller| caller == name) {
            return Err(format!("`{name}` calls itself"));
        }

        self.callers.push(name.into());
        let callers_scope = std::mem::take(&mut self.scope);
        let function = self.definition(name, &new_name, known);
        self.scope = callers_scope;
        self.callers.pop();

        let function = function.map_err(|fault| format!("in `{name}`: {fault}"))?;
        self.module.functions.push(function);
        Ok(new_name)
    }

    fn definition(
        &mut self,
        name: &str,
        new_name: &str,
        known: &[Known],
    ) -> Result<Function, Fault> {
        let source = self.items.functions.get(name).ok_or("it is not defined")?;
        let mut function = Function {
            name: new_name.into(),
            note: summary(&source.attrs),
            access: Access::None,
            parameters: Vec::new(),
            result: result_of(&source.sig)?,
            body: Vec::new(),
        };
        for parameter in &source.sig.inputs {
            add_parameter(&mut function, &mut self.scope, parameter, known)?;
        }
        if function.result.is_some() && function.access == Access::Write {
            return Err("a function with a result must not change the state".into());
        }
        function.body = self.block(&source.block, function.result.is_some())?;
        Ok(function)
    }

    /// A call of one of the sources' functions, and the kind of its result.
    pub fn call(&mut self, call: &syn::ExprCall) -> Result<(Call, Option<Kind>), Fault> {
        let name = text_of(&call.func);
        let Some(callee) = self.items.functions.get(&name) else {
            return outside(call);
        };

        let mut arguments = Vec::new();
        let mut known = Vec::new();
        for (parameter, argument) in callee.sig.inputs.iter().zip(&call.args) {
            let (parameter, parameter_type) = name_and_type(parameter)?;
            if let Type::Reference(reference) = parameter_type {
                // A slice is a part of the state, so it must have one name throughout.
                if matches!(*reference.elem, Type::Slice(_)) && text_of(argument) != parameter {
                    return outside(call);
                }
            } else if let Some(constant) = self.constant_name(argument) {
                known.push((parameter, self.expression(argument)?, constant));
            } else {
                arguments.push(self.expression(argument)?);
            }
        }
        let function = self.function(&name, &known)?;
        Ok((
            Call {
                function,
                arguments,
            },
            result_of(&callee.sig)?,
        ))
    }

    /// The name of the `const` that an expression stands for, if it stands for one.
    pub fn constant_name(&self, expression: &syn::Expr) -> Option<String> {
        let name = text_of(expression);
        match self.scope.find(&name) {
            Some(Binding::Constant(_, constant)) => constant.clone(),
            Some(_) => None,
            None => self.items.constants.contains_key(&name).then_some(name),
        }
    }
}

fn add_parameter(
    function: &mut Function,
    scope: &mut Scope,
    parameter: &FnArg,
    known: &[Known],
) -> Result<(), Fault> {
    let (name, parameter_type) = name_and_type(parameter)?;
    if let Some((_, value, constant)) = known.iter().find(|entry| entry.0 == name) {
        scope.bind(
            &name,
            Binding::Constant(value.clone(), Some(constant.clone())),
        );
        return Ok(());
    }
    let Type::Reference(reference) = parameter_type else {
        let kind = kind_of(parameter_type)?;
        function.parameters.push((scope.declare(&name, kind), kind));
        return Ok(());
    };

    let binding = match &*reference.elem {
        Type::Slice(_) => Binding::Variable(Place::number(Home::State, &name)),
        Type::Path(path) if text_of(path) == "Config" => Binding::Config,
        Type::Path(_) if kind_of(&reference.elem).is_err() => Binding::State,
        _ => return outside(parameter),
    };
    if !matches!(binding, Binding::Config) {
        let access = if reference.mutability.is_some() {
            Access::Write
        } else {
            Access::Read
        };
        function.access = function.access.max(access);
    }
    scope.bind(&name, binding);
    Ok(())
}

fn name_and_type(parameter: &FnArg) -> Result<(String, &Type), Fault> {
    match parameter {
        FnArg::Typed(typed) if let syn::Pat::Ident(name) = &*typed.pat => {
            Ok((name.ident.to_string(), &typed.ty))
        }
        _ => outside(parameter),
    }
}

fn result_of(signature: &syn::Signature) -> Result<Option<Kind>, Fault> {
    match &signature.output {
        ReturnType::Default => Ok(None),
        ReturnType::Type(_, result) => kind_of(result).map(Some),
    }
}
