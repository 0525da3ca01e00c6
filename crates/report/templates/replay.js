// Plays a recorded trace. Coordinates are whole multiples of `trace.quantum`, with y up.
(() => {
  const get = (id) => document.getElementById(id);
  const trace = JSON.parse(get("trace").textContent);
  const { colours, robots, every, quantum } = trace;
  const frames = Math.max(...robots.map((robot) => robot.length / 3));
  const canvas = document.querySelector("#replay canvas");
  const margin = 14, scale = (1400 - 2 * margin) / Math.max(...trace.extent);
  [canvas.width, canvas.height] = trace.extent.map((side) => Math.round(side * scale + 2 * margin));

  const layer = (target = document.createElement("canvas")) => {
    [target.width, target.height] = [canvas.width, canvas.height];
    const pen = target.getContext("2d");
    pen.setTransform(scale, 0, 0, -scale, margin, canvas.height - margin);
    pen.lineCap = pen.lineJoin = "round";
    return pen;
  };
  const paint = (pen, paths, colour, width) => {
    pen.beginPath();
    for (const path of paths) {
      pen.moveTo(path[0], path[1]);
      for (let i = 2; i < path.length; i += 2) pen.lineTo(path[i], path[i + 1]);
    }
    pen.fillStyle = pen.strokeStyle = colour;
    pen.lineWidth = width / scale;
    if (width) pen.stroke(); else pen.fill();
  };
  const mark = (pen, points, i, colour) => {
    const side = trace.dots ? Math.min(6, Math.max(3, trace.targetSize * scale)) / scale : trace.targetSize;
    pen.fillStyle = colour;
    pen.fillRect(points[i] - side / 2, points[i + 1] - side / 2, side, side);
  };
  const [view, ground, walls, marks, trails] = [layer(canvas), layer(), layer(), layer(), layer()];
  ground.fillStyle = colours.solid;
  ground.fillRect(-1e7, -1e7, 2e7, 2e7);
  paint(ground, trace.outlines, colours.floor);
  paint(ground, trace.obstacles, colours.solid);
  for (let i = 0; i < trace.tiles.length; i += 2) mark(ground, trace.tiles, i, colours.missed);
  paint(walls, [...trace.outlines, ...trace.obstacles, ...trace.loose], trace.dots ? colours.wall : colours.ink, 2);

  const colourOf = (robot) => colours.series[robot % colours.series.length];
  const poseAt = (robot, frame) => {
    const at = 3 * Math.min(frame, robots[robot].length / 3 - 1);
    return [robots[robot][at], robots[robot][at + 1], (robots[robot][at + 2] * Math.PI) / 1800];
  };
  const stepAt = (frame) => Math.min(frame * every, trace.steps);

  // Trails and marks only grow, so they are drawn again from the start only on going back.
  let drawn = 0, gained = 0;
  const catchUp = (frame) => {
    if (frame < drawn) {
      for (const pen of [marks, trails]) pen.clearRect(-1e7, -1e7, 2e7, 2e7);
      drawn = gained = 0;
    }
    (robots.length > 20 ? trace.minds : robots).forEach((_, robot) => {
      const path = [];
      for (let f = drawn; f <= frame; f++) path.push(...poseAt(robot, f).slice(0, 2));
      paint(trails, [path], colourOf(robot), trace.steps > 1500 ? 1.3 : 3);
    });
    for (; 3 * gained < trace.gains.length && trace.gains[3 * gained + 2] <= stepAt(frame); gained++) {
      mark(marks, trace.gains, 3 * gained, trace.dots ? colours.ink : colours.reached);
    }
    drawn = frame;
  };

  const drawRobots = (frame) => {
    trace.minds.forEach((mind, robot) => {
      const [x, y, heading] = poseAt(robot, frame), [cos, sin] = [Math.cos(heading), Math.sin(heading)];
      if (frame >= mind.motions.length) return;
      trace.sensors.forEach(([ahead, left, angle, cone], i) => {
        const from = [x + ahead * cos - left * sin, y + ahead * sin + left * cos];
        const range = mind.inputs[frame * trace.inputs.length + i] / 1000 / quantum;
        const end = (turn) => [from[0] + range * Math.cos(heading + angle + turn), from[1] + range * Math.sin(heading + angle + turn)];
        view.globalAlpha = cone ? 0.16 : 0.6;
        paint(view, [cone ? [...from, ...[-0.5, -0.25, 0, 0.25, 0.5].flatMap((part) => end(part * cone))] : [...from, ...end(0)]], colourOf(robot), cone ? 0 : 2);
      });
      view.globalAlpha = 1;
    });
    const radius = Math.max(trace.radius, (robots.length > 20 ? 4 : 9) / scale);
    robots.forEach((_, robot) => {
      const [x, y, heading] = poseAt(robot, frame);
      view.beginPath();
      view.arc(x, y, radius, 0, 2 * Math.PI);
      view.fillStyle = colourOf(robot);
      view.fill();
      paint(view, [[x, y, x + 1.6 * radius * Math.cos(heading), y + 1.6 * radius * Math.sin(heading)]], colours.ink, 3);
    });
  };

  const element = (tag, text, parent) => parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
  const values = [...trace.inputs, ["action", "", "what the robot does in this step"]].map(([name, , meaning]) => {
    const entry = Object.assign(element("div", "", get("readings")), { title: meaning });
    element("dt", name, entry);
    return element("dd", "", entry);
  });
  const chosen = () => Number(get("robot").value);
  const listRules = () => {
    get("rules").replaceChildren();
    for (const [text, note] of trace.minds[chosen()].rules) element("li", text, get("rules")).title = note;
  };
  const describe = (frame) => {
    const mind = trace.minds[chosen()], over = frame >= mind.motions.length;
    const lit = over ? [] : trace.paths[mind.paths[frame]], list = get("rules");
    [...list.children].forEach((line, i) => line.classList.toggle("lit", lit.includes(i)));
    const top = list.children[lit.at(-1)]?.offsetTop;
    if (top < list.scrollTop || top > list.scrollTop + list.clientHeight - 30) list.scrollTop = top - list.clientHeight / 2;
    trace.inputs.forEach(([, unit], i) => {
      const value = mind.inputs[frame * trace.inputs.length + i] / 1000;
      values[i].textContent = over ? "–" : `${value >= 100 ? Math.round(value) : Number(value.toPrecision(3))} ${unit}`;
    });
    values.at(-1).textContent = over ? "–" : trace.actions[mind.motions[frame]] ?? "none";
    const [x, y, heading] = poseAt(chosen(), frame), [left, bottom, yaw] = trace.frame;
    const at = [left + quantum * (x * Math.cos(yaw) - y * Math.sin(yaw)), bottom + quantum * (x * Math.sin(yaw) + y * Math.cos(yaw))];
    const degrees = ((Math.round(((heading + yaw) * 180) / Math.PI) % 360) + 360) % 360;
    get("pose").textContent = `x ${at[0].toFixed(2)}, y ${at[1].toFixed(2)} ${trace.unit}, heading ${degrees}°`;
    const score = (gained / Math.max(1, trace.gains.length / 3)) * trace.score;
    get("clock").textContent = `step ${stepAt(frame)} of ${trace.steps} · ${(stepAt(frame) * trace.period).toFixed(1)} s · score ${score.toFixed(3)}`;
  };

  let position = 0, request = null;
  const show = (to) => {
    position = Math.min(to, frames - 1);
    const frame = Math.floor(position);
    catchUp(frame);
    view.save();
    view.resetTransform();
    for (const pen of trace.dots ? [ground, walls, trails, marks] : [ground, marks, walls, trails]) view.drawImage(pen.canvas, 0, 0);
    view.restore();
    drawRobots(frame);
    describe(frame);
    get("scrub").value = frame;
  };
  const setPlaying = (playing) => {
    cancelAnimationFrame(request);
    document.body.toggleAttribute("data-playing", playing);
    get("play").textContent = playing ? "Pause" : "Play";
    let before = null;
    const tick = (now) => {
      show(position + (((now - (before ?? now)) / 1000) * Number(get("speed").value)) / trace.period / every);
      before = now;
      if (position >= frames - 1) setPlaying(false); else request = requestAnimationFrame(tick);
    };
    if (playing) request = requestAnimationFrame(tick);
  };

  const brisk = (trace.steps * trace.period) / 40;
  const speeds = [1, 3, 10, 30, 100, 300, 1000, 3000, 10000].filter((speed, i) => i < 3 || speed < 12 * brisk);
  for (const speed of speeds) get("speed").add(new Option(`${speed}×`, speed));
  get("speed").value = speeds.findLast((speed) => speed <= Math.max(1, brisk));
  trace.minds.forEach((_, robot) => get("robot").add(new Option(robot + 1, robot)));
  get("robot").parentElement.hidden = robots.length === 1;
  get("robot").onchange = () => { listRules(); show(position); };
  get("scrub").max = frames - 1;
  get("scrub").oninput = () => show(Number(get("scrub").value));
  get("play").onclick = () => {
    if (position >= frames - 1) show(0);
    setPlaying(!("playing" in document.body.dataset));
  };
  listRules();
  show(0);
})();
