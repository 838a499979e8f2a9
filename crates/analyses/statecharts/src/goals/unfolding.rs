//! Gives each instance a component of its own, so that each can be marked in its own way.

use std::collections::BTreeMap;

use fusee_machine::model::*;

use super::Leaf;
use super::rewriting::{each_action, each_body, each_part};

/// The library with the copies, the copy of the top component, and the statecharts in it.
pub(super) fn unfold(original: &Library, top: ComponentId) -> (Library, ComponentId, Vec<Leaf>) {
    let (mut library, mut leaves) = (original.clone(), Vec::new());
    let top = copy(&mut library, top, Vec::new(), String::new(), &mut leaves);
    (library, top, leaves)
}

fn copy(
    library: &mut Library,
    original: ComponentId,
    path: InstancePath,
    prefix: String,
    leaves: &mut Vec<Leaf>,
) -> ComponentId {
    let mut component = library.components[original].clone();
    let (children, is_unnamed) = match &mut component.body {
        Body::Statechart(_) => (&mut [][..], false),
        Body::Composite(composite) => (&mut composite.instances[..], false),
        Body::Adapter(adapter) => (std::slice::from_mut(&mut adapter.wrapped), adapter.is_implicit),
    };
    for (position, child) in children.iter_mut().enumerate() {
        let prefix = if is_unnamed { prefix.clone() } else { format!("{prefix}{}.", child.name.text) };
        child.component = copy(library, child.component, [&path[..], &[position]].concat(), prefix, leaves);
    }
    let (copy, is_leaf) = (library.components.len(), matches!(component.body, Body::Statechart(_)));
    library.components.push(component);
    if is_leaf {
        copy_functions(library, original, copy);
        leaves.push(Leaf { path, prefix, original, copy });
    }
    copy
}

fn copy_functions(library: &mut Library, original: ComponentId, copy: ComponentId) {
    let owned = (0..library.functions.len()).filter(|&id| library.functions[id].owner == Some(original));
    let copies: BTreeMap<FunctionId, FunctionId> = owned.zip(library.functions.len()..).collect();
    for &id in copies.keys() {
        library.functions.push(Function { owner: Some(copy), ..library.functions[id].clone() });
    }
    let redirect = |expression: &mut Expression| {
        each_part(expression, &mut |part| {
            if let ExpressionKind::Call(function, _) = &mut part.kind {
                *function = copies.get(function).copied().unwrap_or(*function);
            }
        });
    };
    each_body(library, copy, &mut |_, body| {
        each_action(body, &mut |action| {
            action.expressions_mut().into_iter().for_each(redirect);
            Default::default()
        });
    });
    let Component { ports, body: Body::Statechart(chart), .. } = &mut library.components[copy] else {
        unreachable!("it is a leaf")
    };
    ports.iter_mut().flat_map(|port| &mut port.invariants).chain(&mut chart.invariants).for_each(redirect);
    chart.variables.iter_mut().for_each(|variable| redirect(&mut variable.initial));
    for node in &mut chart.nodes {
        if let NodeKind::State(state) = &mut node.kind {
            state.invariants.iter_mut().for_each(redirect);
        }
    }
    for transition in &mut chart.transitions {
        if let Guard::When(guard) = &mut transition.guard {
            redirect(guard);
        }
    }
}
