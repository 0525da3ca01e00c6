// Plays the recorded episode that src/replay.rs packed into the page.
//
// Positions and lengths are in quanta, with y up, unless a name says pixels. A list of points is
// flat: x, y, x, y and so on. A frame is a step that was recorded.

/**
 * @typedef {object} Trace
 * @property {number} quantum The length of a quantum, in the robot's unit.
 * @property {[width: number, height: number]} extent
 * @property {[x: number, y: number, yaw: number]} frame The world's place in the user's map.
 * @property {string} unit
 * @property {number} period The seconds in a step.
 * @property {number} radius
 * @property {number} every The steps in a frame.
 * @property {number} steps
 * @property {number} score
 * @property {boolean} dots Whether the targets are points on the walls, and not areas of floor.
 * @property {number} targetSize
 * @property {Sensor[]} sensors
 * @property {[name: string, unit: string, meaning: string][]} inputs The sensors come first.
 * @property {string[]} actions
 * @property {Colours} colours
 * @property {number[][]} outlines
 * @property {number[][]} obstacles
 * @property {number[][]} loose The walls with no thickness.
 * @property {number[]} tiles
 * @property {number[]} gains The x, y and step of each target reached, in order of time.
 * @property {number[][]} robots Each robot's x, y and tenths of a degree in each frame.
 * @property {Decisions[]} minds For the first few robots only.
 * @property {number[][]} paths Each path taken through a program, as the indexes of its lines.
 */

/**
 * One robot's program, and what it read and did in each frame.
 * @typedef {object} Decisions
 * @property {[text: string, note: string][]} rules
 * @property {number[]} inputs In thousandths, frame after frame.
 * @property {number[]} motions Indexes into the trace's actions, or -1 for none.
 * @property {number[]} paths Indexes into the trace's paths.
 */

/** @typedef {[ahead: number, left: number, angle: number, cone: number]} Sensor */
/** @typedef {"solid" | "floor" | "ink" | "wall" | "reached" | "missed"} ColourName */
/** @typedef {Record<ColourName, string> & { series: string[] }} Colours */
/** @typedef {{ x: number, y: number, heading: number }} Pose The heading is in radians. */
/** @typedef {CanvasRenderingContext2D} Layer */

const LONGER_SIDE_PIXELS = 1400;
const MARGIN_PIXELS = 14;
/** A length that is far beyond the edges of any world. */
const FAR = 1e7;
/** Multiples of real time. */
const SPEEDS = [1, 3, 10, 30, 100, 300, 1000, 3000, 10000];

/**
 * Finds an element that the page must have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) {
    throw new TypeError(`the page has no ${selector}`);
  }
  return element;
}

const canvas = find("#replay canvas", HTMLCanvasElement);
const playButton = find("#play", HTMLButtonElement);
const scrubber = find("#scrub", HTMLInputElement);
const speedMenu = find("#speed", HTMLSelectElement);
const robotMenu = find("#robot", HTMLSelectElement);
const clockText = find("#clock", HTMLElement);
const poseText = find("#pose", HTMLElement);
const ruleList = find("#rules", HTMLElement);
const readingList = find("#readings", HTMLElement);

// ---- Reading the trace ----

/** @type {Trace} */
const trace = JSON.parse(find("#trace", HTMLScriptElement).text);
const colours = trace.colours;
const lastFrame = Math.max(...trace.robots.map((poses) => poses.length / 3)) - 1;
const gainCount = trace.gains.length / 3;
/** Whether there are so many robots that, drawn in full, they would hide everything else. */
const isCrowd = trace.robots.length > 20;

/** @param {number} frame */
function stepAt(frame) {
  return Math.min(frame * trace.every, trace.steps);
}

/**
 * A robot that has halted keeps its last pose.
 * @param {number} robot
 * @param {number} frame
 * @returns {Pose}
 */
function poseAt(robot, frame) {
  const poses = trace.robots[robot];
  const start = Math.min(3 * frame, poses.length - 3);
  return { x: poses[start], y: poses[start + 1], heading: (poses[start + 2] * Math.PI) / 1800 };
}

/**
 * Whether a robot sensed and acted in a frame. It does neither once its episode is over.
 * @param {number} robot
 * @param {number} frame
 */
function isActive(robot, frame) {
  return frame < trace.minds[robot].motions.length;
}

/**
 * What a robot read, in the input's own unit.
 * @param {number} robot
 * @param {number} frame
 * @param {number} input
 */
function readingAt(robot, frame, input) {
  return trace.minds[robot].inputs[frame * trace.inputs.length + input] / 1000;
}

/** @param {number} robot */
function colourOf(robot) {
  return colours.series[robot % colours.series.length];
}

// ---- Drawing ----

const pixelsPerQuantum = (LONGER_SIDE_PIXELS - 2 * MARGIN_PIXELS) / Math.max(...trace.extent);

/**
 * Sizes a canvas to the world, and sets it to be drawn on in the trace's coordinates.
 * @param {HTMLCanvasElement} target
 * @returns {Layer}
 */
function makeLayer(target = document.createElement("canvas")) {
  const [width, height] = trace.extent;
  target.width = Math.round(width * pixelsPerQuantum + 2 * MARGIN_PIXELS);
  target.height = Math.round(height * pixelsPerQuantum + 2 * MARGIN_PIXELS);

  const layer = /** @type {Layer} */ (target.getContext("2d"));
  const bottom = target.height - MARGIN_PIXELS;
  layer.setTransform(pixelsPerQuantum, 0, 0, -pixelsPerQuantum, MARGIN_PIXELS, bottom);
  layer.lineCap = "round";
  layer.lineJoin = "round";
  return layer;
}

// Only the view is on the page. The other layers are kept between frames and copied onto it.
const view = makeLayer(canvas);
const groundLayer = makeLayer();
const wallLayer = makeLayer();
const gainLayer = makeLayer();
const trailLayer = makeLayer();

/** How far the trail and gain layers have been drawn. */
const drawn = { frame: 0, gains: 0 };

/**
 * @param {Layer} layer
 * @param {number[][]} polylines
 */
function buildPath(layer, polylines) {
  layer.beginPath();
  for (const points of polylines) {
    layer.moveTo(points[0], points[1]);
    for (let index = 2; index < points.length; index += 2) {
      layer.lineTo(points[index], points[index + 1]);
    }
  }
}

/**
 * @param {Layer} layer
 * @param {number[][]} polygons
 * @param {string} colour
 */
function fill(layer, polygons, colour) {
  buildPath(layer, polygons);
  layer.fillStyle = colour;
  layer.fill();
}

/**
 * @param {Layer} layer
 * @param {number[][]} polylines
 * @param {string} colour
 * @param {number} widthPixels
 */
function stroke(layer, polylines, colour, widthPixels) {
  buildPath(layer, polylines);
  layer.strokeStyle = colour;
  layer.lineWidth = widthPixels / pixelsPerQuantum;
  layer.stroke();
}

/**
 * @param {Layer} layer
 * @param {number} x
 * @param {number} y
 * @param {string} colour
 */
function drawTarget(layer, x, y, colour) {
  const dotPixels = Math.min(6, Math.max(3, trace.targetSize * pixelsPerQuantum));
  const side = trace.dots ? dotPixels / pixelsPerQuantum : trace.targetSize;
  layer.fillStyle = colour;
  layer.fillRect(x - side / 2, y - side / 2, side, side);
}

/** Draws the layers that never change. */
function drawWorld() {
  groundLayer.fillStyle = colours.solid;
  groundLayer.fillRect(-FAR, -FAR, 2 * FAR, 2 * FAR);
  fill(groundLayer, trace.outlines, colours.floor);
  fill(groundLayer, trace.obstacles, colours.solid);
  for (let index = 0; index < trace.tiles.length; index += 2) {
    drawTarget(groundLayer, trace.tiles[index], trace.tiles[index + 1], colours.missed);
  }

  const walls = [...trace.outlines, ...trace.obstacles, ...trace.loose];
  stroke(wallLayer, walls, trace.dots ? colours.wall : colours.ink, 2);
}

function clearTrailsAndGains() {
  trailLayer.clearRect(-FAR, -FAR, 2 * FAR, 2 * FAR);
  gainLayer.clearRect(-FAR, -FAR, 2 * FAR, 2 * FAR);
  drawn.frame = 0;
  drawn.gains = 0;
}

/** @param {number} untilFrame */
function extendTrails(untilFrame) {
  const trailCount = isCrowd ? trace.minds.length : trace.robots.length;
  const widthPixels = trace.steps > 1500 ? 1.3 : 3;
  for (let robot = 0; robot < trailCount; robot++) {
    const points = [];
    for (let frame = drawn.frame; frame <= untilFrame; frame++) {
      const { x, y } = poseAt(robot, frame);
      points.push(x, y);
    }
    stroke(trailLayer, [points], colourOf(robot), widthPixels);
  }
  drawn.frame = untilFrame;
}

/** @param {number} untilFrame */
function extendGains(untilFrame) {
  while (drawn.gains < gainCount) {
    const [x, y, step] = trace.gains.slice(3 * drawn.gains, 3 * drawn.gains + 3);
    if (step > stepAt(untilFrame)) {
      break;
    }
    drawTarget(gainLayer, x, y, trace.dots ? colours.ink : colours.reached);
    drawn.gains++;
  }
}

function copyLayersToView() {
  // Points on the walls go over everything, and areas of floor go under.
  const layers = trace.dots
    ? [groundLayer, wallLayer, trailLayer, gainLayer]
    : [groundLayer, gainLayer, wallLayer, trailLayer];

  view.save();
  view.resetTransform();
  for (const layer of layers) {
    view.drawImage(layer.canvas, 0, 0);
  }
  view.restore();
}

/**
 * Draws one range reading, as a ray or, if the sensor has a cone, as a wedge.
 * @param {Pose} pose
 * @param {Sensor} sensor
 * @param {number} range
 * @param {string} colour
 */
function drawBeam(pose, [ahead, left, angle, cone], range, colour) {
  const x = pose.x + ahead * Math.cos(pose.heading) - left * Math.sin(pose.heading);
  const y = pose.y + ahead * Math.sin(pose.heading) + left * Math.cos(pose.heading);

  /** @param {number} shareOfCone How far round from the middle of the beam. */
  function endPoint(shareOfCone) {
    const direction = pose.heading + angle + shareOfCone * cone;
    return [x + range * Math.cos(direction), y + range * Math.sin(direction)];
  }

  if (cone === 0) {
    view.globalAlpha = 0.6;
    stroke(view, [[x, y, ...endPoint(0)]], colour, 2);
  } else {
    const arc = [-0.5, -0.25, 0, 0.25, 0.5].flatMap(endPoint);
    view.globalAlpha = 0.16;
    fill(view, [[x, y, ...arc]], colour);
  }
  view.globalAlpha = 1;
}

/**
 * @param {number} robot
 * @param {number} frame
 */
function drawBeams(robot, frame) {
  const pose = poseAt(robot, frame);
  for (const [input, sensor] of trace.sensors.entries()) {
    const range = readingAt(robot, frame, input) / trace.quantum;
    drawBeam(pose, sensor, range, colourOf(robot));
  }
}

/**
 * Draws a disc in the robot's colour, with a line that shows its heading.
 * @param {number} robot
 * @param {number} frame
 */
function drawRobot(robot, frame) {
  const { x, y, heading } = poseAt(robot, frame);
  const minRadiusPixels = isCrowd ? 4 : 9;
  const radius = Math.max(trace.radius, minRadiusPixels / pixelsPerQuantum);

  view.beginPath();
  view.arc(x, y, radius, 0, 2 * Math.PI);
  view.fillStyle = colourOf(robot);
  view.fill();

  const nose = [x + 1.6 * radius * Math.cos(heading), y + 1.6 * radius * Math.sin(heading)];
  stroke(view, [[x, y, ...nose]], colours.ink, 3);
}

/** @param {number} frame */
function drawFrame(frame) {
  // Trails and gains only grow, so they are drawn again from the start only on going back.
  if (frame < drawn.frame) {
    clearTrailsAndGains();
  }
  extendTrails(frame);
  extendGains(frame);
  copyLayersToView();

  for (const robot of trace.minds.keys()) {
    if (isActive(robot, frame)) {
      drawBeams(robot, frame);
    }
  }
  for (const robot of trace.robots.keys()) {
    drawRobot(robot, frame);
  }
}

// ---- The text beside the picture ----

/**
 * @param {HTMLElement} parent
 * @param {string} tag
 * @param {string} text
 */
function appendElement(parent, tag, text = "") {
  const element = document.createElement(tag);
  element.textContent = text;
  parent.append(element);
  return element;
}

/**
 * Adds an entry to the list of readings, and returns the element for its value.
 * @param {string} name
 * @param {string} meaning
 */
function addReading(name, meaning) {
  const entry = appendElement(readingList, "div");
  entry.title = meaning;
  appendElement(entry, "dt", name);
  return appendElement(entry, "dd");
}

const inputValues = trace.inputs.map(([name, , meaning]) => addReading(name, meaning));
const actionValue = addReading("action", "what the robot does in this step");

/** @param {number} robot */
function listRules(robot) {
  ruleList.replaceChildren();
  for (const [text, note] of trace.minds[robot].rules) {
    const line = appendElement(ruleList, "li", text);
    line.title = note;
  }
}

/** @param {HTMLElement} line */
function scrollRulesTo(line) {
  const isAbove = line.offsetTop < ruleList.scrollTop;
  const isBelow = line.offsetTop > ruleList.scrollTop + ruleList.clientHeight - 30;
  if (isAbove || isBelow) {
    ruleList.scrollTop = line.offsetTop - ruleList.clientHeight / 2;
  }
}

/**
 * Lights the lines of the program that chose the current action.
 * @param {number} robot
 * @param {number} frame
 */
function lightRules(robot, frame) {
  const path = isActive(robot, frame) ? trace.paths[trace.minds[robot].paths[frame]] : [];
  const lines = ruleList.querySelectorAll("li");
  for (const [index, line] of lines.entries()) {
    line.classList.toggle("lit", path.includes(index));
  }

  const lastLit = path.at(-1);
  if (lastLit !== undefined) {
    scrollRulesTo(lines[lastLit]);
  }
}

/**
 * @param {number} robot
 * @param {number} frame
 */
function showReadings(robot, frame) {
  if (!isActive(robot, frame)) {
    for (const value of [...inputValues, actionValue]) {
      value.textContent = "–";
    }
    return;
  }

  for (const [input, [, unit]] of trace.inputs.entries()) {
    const reading = readingAt(robot, frame, input);
    const rounded = reading >= 100 ? Math.round(reading) : Number(reading.toPrecision(3));
    inputValues[input].textContent = `${rounded} ${unit}`;
  }
  actionValue.textContent = trace.actions[trace.minds[robot].motions[frame]] ?? "none";
}

/**
 * Shows a pose in the coordinates of the user's map.
 * @param {Pose} pose
 */
function showPose({ x, y, heading }) {
  const [originX, originY, yaw] = trace.frame;
  const mapX = originX + trace.quantum * (x * Math.cos(yaw) - y * Math.sin(yaw));
  const mapY = originY + trace.quantum * (x * Math.sin(yaw) + y * Math.cos(yaw));
  const signedDegrees = Math.round(((heading + yaw) * 180) / Math.PI) % 360;
  const degrees = (signedDegrees + 360) % 360;

  const place = `x ${mapX.toFixed(2)}, y ${mapY.toFixed(2)} ${trace.unit}`;
  poseText.textContent = `${place}, heading ${degrees}°`;
}

/**
 * Shows the time and score. The frame must have been drawn, since that counts its gains.
 * @param {number} frame
 */
function showClock(frame) {
  const step = stepAt(frame);
  const seconds = (step * trace.period).toFixed(1);
  const score = ((drawn.gains / Math.max(1, gainCount)) * trace.score).toFixed(3);
  clockText.textContent = `step ${step} of ${trace.steps} · ${seconds} s · score ${score}`;
}

// ---- Playback ----

const playback = {
  /** In frames. It has a fraction, so that slow playback still advances. */
  position: 0,
  /** The pending call of `requestAnimationFrame`. */
  request: 0,
};

function chosenRobot() {
  return Number(robotMenu.value);
}

function isAtEnd() {
  return playback.position >= lastFrame;
}

/** @param {number} position */
function seek(position) {
  playback.position = Math.min(position, lastFrame);
  const frame = Math.floor(playback.position);
  const robot = chosenRobot();

  drawFrame(frame);
  lightRules(robot, frame);
  showReadings(robot, frame);
  showPose(poseAt(robot, frame));
  showClock(frame);
  scrubber.value = String(frame);
}

/**
 * Advances by the time between two of the browser's repaints, given in milliseconds.
 * @param {number} before
 * @param {number} now
 */
function advance(before, now) {
  const simulatedSeconds = ((now - before) / 1000) * Number(speedMenu.value);
  seek(playback.position + simulatedSeconds / trace.period / trace.every);
  if (isAtEnd()) {
    pause();
  } else {
    playback.request = requestAnimationFrame((next) => advance(now, next));
  }
}

function play() {
  // page.js does not reload a live page while the body has this attribute.
  document.body.toggleAttribute("data-playing", true);
  playButton.textContent = "Pause";
  playback.request = requestAnimationFrame((now) => advance(now, now));
}

function pause() {
  cancelAnimationFrame(playback.request);
  document.body.toggleAttribute("data-playing", false);
  playButton.textContent = "Play";
}

function togglePlaying() {
  if (isAtEnd()) {
    seek(0);
  }
  if (document.body.hasAttribute("data-playing")) {
    pause();
  } else {
    play();
  }
}

/** Offers the speeds that suit the episode's length, and picks one that is not too fast to see. */
function fillSpeedMenu() {
  const speedForFortySeconds = (trace.steps * trace.period) / 40;
  const offered = SPEEDS.filter((speed) => speed <= 10 || speed < 12 * speedForFortySeconds);
  for (const speed of offered) {
    speedMenu.add(new Option(`${speed}×`, String(speed)));
  }
  speedMenu.value = String(offered.findLast((speed) => speed <= speedForFortySeconds) ?? 1);
}

function fillRobotMenu() {
  for (const robot of trace.minds.keys()) {
    robotMenu.add(new Option(String(robot + 1), String(robot)));
  }
  robotMenu.closest("label")?.toggleAttribute("hidden", trace.robots.length === 1);
}

function showChosenRobot() {
  listRules(chosenRobot());
  seek(playback.position);
}

fillSpeedMenu();
fillRobotMenu();
scrubber.max = String(lastFrame);
drawWorld();
showChosenRobot();

playButton.addEventListener("click", togglePlaying);
robotMenu.addEventListener("change", showChosenRobot);
scrubber.addEventListener("input", () => seek(Number(scrubber.value)));
