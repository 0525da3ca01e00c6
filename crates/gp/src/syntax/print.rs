//! Prints trees as S-expressions, which parse back to the same trees.

use crate::tree::{Op, Program, Tree, Vocabulary};

/// The most nodes that [`print_indented`] keeps together on one line.
const NODES_ON_A_LINE: usize = 9;

/// The spaces by which an argument is indented from its function.
const INDENT: usize = 2;

/// An individual on one line. Several trees are printed as `(TEAM a b c)`.
pub fn print(individual: &[Program], vocabulary: &Vocabulary) -> String {
    if let [only] = individual {
        return print_tree(only.root(), vocabulary);
    }

    let trees: Vec<String> = individual
        .iter()
        .map(|program| print_tree(program.root(), vocabulary))
        .collect();
    format!("(TEAM {})", trees.join(" "))
}

/// An individual over several indented lines.
pub fn print_indented(individual: &[Program], vocabulary: &Vocabulary) -> String {
    let mut text = String::new();
    if let [only] = individual {
        write_indented(only.root(), vocabulary, 0, &mut text);
        return text;
    }

    text.push_str("(TEAM");
    for program in individual {
        start_line(INDENT, &mut text);
        write_indented(program.root(), vocabulary, INDENT, &mut text);
    }
    text.push(')');
    text
}

/// One tree on one line.
pub(crate) fn print_tree(tree: Tree, vocabulary: &Vocabulary) -> String {
    let mut text = String::new();
    write_flat(tree, vocabulary, &mut text);
    text
}

fn write_flat(tree: Tree, vocabulary: &Vocabulary, text: &mut String) {
    if tree.size() == 1 {
        text.push_str(&vocabulary.name(tree.op()));
        return;
    }

    text.push('(');
    text.push_str(&vocabulary.name(tree.op()));
    for arg in tree.args() {
        text.push(' ');
        write_flat(arg, vocabulary, text);
    }
    text.push(')');
}

/// Writes a tree whose first line is already indented by `indent` spaces.
fn write_indented(tree: Tree, vocabulary: &Vocabulary, indent: usize, text: &mut String) {
    if tree.size() <= NODES_ON_A_LINE {
        write_flat(tree, vocabulary, text);
        return;
    }

    // The two sides of a short test stay on the line of their `IFLTE`.
    let test_size = || tree.args().take(2).map(Tree::size).sum::<usize>();
    let has_short_test = tree.op() == Op::IfLte && test_size() <= NODES_ON_A_LINE;

    text.push('(');
    text.push_str(&vocabulary.name(tree.op()));
    for (index, arg) in tree.args().enumerate() {
        if has_short_test && index < 2 {
            text.push(' ');
        } else {
            start_line(indent + INDENT, text);
        }
        write_indented(arg, vocabulary, indent + INDENT, text);
    }
    text.push(')');
}

fn start_line(indent: usize, text: &mut String) {
    text.push('\n');
    text.extend(std::iter::repeat_n(' ', indent));
}
