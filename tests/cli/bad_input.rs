//! Bad input is refused with its place and cause, and no output replaces a user's file.

use crate::*;

/// Experiment files, each with a part of the message that refuses it.
const BAD_EXPERIMENTS: &[(&str, &str)] = &[
    (
        "extends = 'koza'\n[search]\npopulaton = 5",
        "e.toml:3: unknown key `search.populaton`; did you mean `population`?",
    ),
    (
        "extends = 'koza'\n\n[search]\npopulation = 0",
        "e.toml:4: `search.population` must be from 1",
    ),
    (
        "extends = 'koza'\n[search]\npopulation = 'many'",
        "e.toml:3: `search.population`",
    ),
    (
        "extends = 'ito'\n[robot]\nrange_noise = nan",
        "e.toml:3: `robot.range_noise`",
    ),
    (
        "extends = 'ito'\n[robot]\ncontact = 'slid'",
        "e.toml:3: `robot.contact` cannot be `slid`; did you mean `slide`?",
    ),
    (
        "extends = 'ito'\n[robot]\nmodel = 'turtlebot'",
        "e.toml:3: `turtlebot` is neither",
    ),
    ("extends = 'ito'\n[team\nsize = 1", "e.toml:2:"),
    ("\nextends = 'kosa'", "e.toml:2: `kosa` is not a preset"),
    ("extends = 'e.toml'", "circle"),
    (
        "extends = 'ito'\n[task]\nkind = 'maping'",
        "e.toml:3: `task.kind` cannot be `maping`; did you mean `mapping`?",
    ),
    (
        "extends = 'ito'\n[robot]\nsensors = [\n\
         {name = 'A', angle = 0},\n{name = 'a', angle = 9}]",
        "e.toml:5: the name `A` is given twice",
    ),
    ("extends = 'ito'\n[world]\nmaze_walls = 1000", "cannot fit"),
    (
        "extends = 'koza'\n[team]\nstarts = [[11, 3, 0]]",
        "inside a wall",
    ),
    ("extends = 'koza'\n[team]\nsize = 1000", "lower `team.size`"),
];

#[test]
fn bad_settings_give_their_place_and_cause() {
    let desk = Desk::new();
    for &(text, expected) in BAD_EXPERIMENTS {
        desk.write("e.toml", text);
        desk.fails("run e.toml", 2, expected);
    }
    assert!(
        !desk.path("runs").exists(),
        "a refused run leaves no folder"
    );
}

#[test]
fn each_limit_is_refused_just_past_its_edge() {
    let desk = Desk::new();
    for (setting, limit) in [
        ("search.population=1000001", "1000000"),
        ("team.size=1025", "1024"),
        ("task.steps=10000001", "10000000"),
    ] {
        let line = format!("run ito --set {setting}");
        desk.fails(&line, 2, &format!("limit of {limit}"));
    }

    desk.write("deep.lisp", "(PROGN2 MF ".repeat(100_000));
    desk.fails("eval deep.lisp --on koza", 2, "depth 1000");
    desk.fails("eval koza-best --on koza --episodes 0", 2, "episodes");
    desk.fails("run koza --seeds 1..999999999", 2, "limit");
}

#[test]
fn bad_programs_give_their_place_and_cause() {
    let desk = Desk::new();
    desk.write("p.lisp", "; mine\n(IFLTE S00 S99 MF TL)");
    desk.fails(
        "eval p.lisp --on koza",
        2,
        "p.lisp:2:12: this robot has no `S99`",
    );
    desk.fails("eval p.lisp", 2, "--on");
    desk.fails(
        "eval '(IFLTE S00 2,5 MF TL)' --on koza",
        2,
        "point, not a comma",
    );
    desk.fails("eval koza-bets --on koza", 2, "did you mean `koza-best`?");
    desk.fails("eval '(TEAM MF TL)' --on ito", 2, "2 trees");

    desk.write("p.layers", "layer a\n  when (MF) <= 2\n  do TL");
    desk.fails(
        "eval p.layers --on koza",
        2,
        "p.layers:2:8: a predicate cannot act",
    );
}

#[test]
fn nothing_is_overwritten() {
    let desk = Desk::new();
    desk.write("used/notes.txt", "mine");
    desk.fails("run koza --out used", 2, "never overwritten");
    desk.fails("run koza --seeds 1..2 --out used", 2, "never overwritten");
    desk.fails("new used/notes.txt --from koza", 2, "never overwritten");
    assert_eq!(desk.read("used/notes.txt"), "mine");
    assert_eq!(std::fs::read_dir(desk.path("used")).unwrap().count(), 1);

    desk.ok("run koza --out run");
    desk.fails("run koza --out run", 2, "evorover resume");
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let desk = Desk::new();
    desk.write("cr.map", ROOM_MAP.replace('\n', "\r"));
    desk.write("lf.map", ROOM_MAP);
    assert_eq!(desk.json("map cr.map"), desk.json("map lf.map"));

    let clean = "extends = \"koza\"\n[robot]\ncontact = \"stop\"\n";
    let odd = "\u{feff}\r\n Extends=\"KOZA\" \r\n\r\n[ Robot ]\r\n\tContact =  'Stop' # café\r\n";
    desk.write("clean.toml", clean);
    desk.write("é odd.toml", odd);
    desk.write("é.lisp", "\u{feff}; é\r\n(iflte s02 2\r\n (tl) mf)\r\n");
    assert_eq!(
        desk.means("eval é.lisp koza-gen0 --on 'é odd.toml'"),
        desk.means("eval '(IFLTE S02 2 TL MF)' koza-gen0 --on clean.toml")
    );
}

/// Uncomments a line of a file from `new`, if it shows a default and not just an example.
fn uncomment_default(line: &str) -> &str {
    let is_setting = line.contains(" = ");
    let is_example = ["# maps", "# outline", "# steps"]
        .iter()
        .any(|start| line.starts_with(start));
    if is_setting && !is_example {
        line.trim_start_matches("# ")
    } else {
        line
    }
}

#[test]
fn a_new_file_is_its_preset_even_with_every_default_uncommented() {
    let desk = Desk::new();
    let means = |experiment: &str| {
        let line = format!("eval bounce --on {experiment} --episodes 1 --set task.steps=300");
        desk.means(&line)
    };

    for preset in list(&desk.json("list")["presets"]) {
        let preset = preset["name"].as_str().unwrap();
        let file = format!("{preset}.toml");
        desk.ok(&format!("new {file} --from {preset}"));

        let text = desk.read(&file);
        let lines: Vec<&str> = text.lines().map(uncomment_default).collect();
        desk.write("open.toml", lines.join("\n"));

        assert_eq!(means(&file), means(preset));
        assert_eq!(means("open.toml"), means(preset));
    }
}

#[test]
fn no_output_replaces_an_input() {
    let desk = Desk::new();
    let image = "P2 3 3 255 254 254 254 254 0 254 254 254 254 ";
    desk.write("m.png", image);
    desk.write("m.pgm", image);
    desk.write(
        "m.yaml",
        "image: m.png\nresolution: 2\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.2",
    );

    let eval = "eval bounce --on sweep --map m.yaml --episodes 1 --set task.steps=9";
    desk.fails("map m.yaml --image m.png", 2, "inputs");
    desk.fails(&format!("{eval} --image ./m.png"), 2, "inputs");
    desk.fails(
        &format!("{eval} --save-map m.yml"),
        2,
        "would replace m.pgm",
    );
    assert_eq!(desk.read("m.png"), image);
    assert_eq!(desk.read("m.pgm"), image);

    // A map that evorover itself saved may be replaced.
    for _ in 0..2 {
        desk.ok(&format!("{eval} --save-map built.yaml"));
    }
}

#[test]
fn a_file_that_names_no_task_is_refused() {
    let desk = Desk::new();
    desk.write("e.toml", "");
    desk.fails("run e.toml", 2, "e.toml: the experiment names no task");
    desk.fails("run koza --seeds 1..2 --vary seed=5,6", 2, "use --seeds");
    desk.fails(
        "run koza --vary robot.contact=stop,halt,stop",
        2,
        "`stop` is given twice",
    );
    desk.fails(
        "run koza --vary robot.contact=stop,halt --vary Robot.Contact=slide",
        2,
        "all its values in one",
    );
}

#[test]
fn no_output_replaces_a_part_of_a_run_or_an_extended_file() {
    let desk = Desk::new();
    desk.ok("run koza --out run");
    desk.write("base.toml", "extends = 'koza'");
    desk.write("e.toml", "extends = 'base.toml'");
    for line in [
        "run --trace run/best.lisp",
        "run --report run/experiment.toml",
        "MF --on e.toml --trace base.toml",
    ] {
        desk.fails(&format!("eval {line}"), 2, "inputs");
    }
}

#[test]
fn a_run_named_like_a_preset_keeps_its_own_experiment() {
    let desk = Desk::new();
    desk.ok("run koza --set robot.contact=halt --set search.generations=2 --out koza");
    let mean = |line: &str| desk.means(&format!("eval koza-best {line}"))[0];
    assert_eq!(mean("koza"), mean("./koza"));
    assert!(mean("koza") < mean("--on koza"));
}

#[test]
fn common_slips_are_named() {
    let desk = Desk::new();
    desk.write(
        "windows.toml",
        "extends = 'sweep'\n[world]\nmaps = [\"C:\\Users\\plan.png\"]",
    );
    desk.write(
        "escape.toml",
        "extends = 'sweep'\n[world]\nmaps = [\"maps\\floor.png\"]",
    );
    desk.write("robot.toml", "[robot]\nradius = 1");
    desk.write("m.yaml", "image: m.pgm");
    desk.write("mine.layers.txt", "layer a when always do MF");
    for (line, expected) in [
        ("run windows.toml", "single quotes"),
        ("run escape.toml", "single quotes"),
        ("run sweep --robot robot.toml", "no [robot]"),
        ("run m.yaml", "--map m.yaml"),
        ("run koza --set generations=3", "search.generations"),
        ("eval mine.layers.txt --on koza", "end in .layers"),
        ("eval '(IFLTE S2 1 MF TL)' --on koza", "did you mean `S02`"),
    ] {
        desk.fails(line, 2, expected);
    }

    desk.write(
        "margin.map",
        "height 5\nwidth 6\nmap\n......\n.@@@@.\n.@..@.\n.@@@@.\n......",
    );
    assert_contains(&desk.ok("map margin.map"), "OUTSIDE");
}
