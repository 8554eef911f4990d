// FetchFruit's room through the observer's pinhole camera. Lengths are in metres.

const HORIZON = 0.06; // as a share of the picture's height
const ACTOR = { radius: 0.19, height: 0.3, nose: 0.33 };

function poseAt({ poses, seconds }, time) {
  const steps = Math.min(Math.max(time / seconds.step, 0), poses.length - 1);
  const [from, to] = [poses[Math.floor(steps)], poses[Math.ceil(steps)]];
  return from.map((value, i) => value + (to[i] - value) * (steps % 1));
}

export function paint(canvas, film, time) {
  const pen = canvas.getContext("2d");
  const { height, half, room } = film.camera;
  const focal = canvas.width / 2 / half;
  const at = (x, y, z = 0) => [canvas.width / 2 + (focal * x) / y, HORIZON * canvas.height + (focal * (height - z)) / y];

  function polygon(colour, points) {
    pen.fillStyle = colour;
    pen.beginPath();
    for (const point of points) pen.lineTo(...at(...point));
    pen.fill();
  }
  const ring = (x, y, z, radius) =>
    Array.from({ length: 40 }, (_, i) => [x + radius * Math.cos(i * 0.157), y + radius * Math.sin(i * 0.157), z]);
  function ball(colour, x, y, z, radius) {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(...at(x, y, z), (focal * radius) / y, 0, 2 * Math.PI);
    pen.fill();
  }

  function fruit(name, x, y) {
    polygon("#0002", ring(x, y, 0, 0.12));
    const top = name === "apple" ? 0.2 : 0.28;
    polygon("#5b4326", [[x - 0.008, y, top - 0.03], [x + 0.008, y, top - 0.03], [x + 0.02, y, top + 0.05], [x, y, top + 0.05]]);
    if (name === "apple") for (const side of [-0.02, 0.02]) ball("#d62828", x + side, y, 0.1, 0.1);
    else for (let i = 0; i <= 8; i++) ball("#a9c23f", x, y, 0.095 + i * 0.018, 0.095 - 0.052 * Math.sqrt(i / 8));
  }

  function actor(x, y, heading) {
    const ahead = (turn, reach, z) => [x + reach * Math.cos(heading + turn), y + reach * Math.sin(heading + turn), z];
    const { radius, height: top, nose } = ACTOR;
    polygon("#0002", ring(x, y, 0, radius + 0.04));
    for (let z = 0.02; z < top; z += 0.01) polygon("#3d6fa8", ring(x, y, z, radius));
    polygon("#7ba3d0", ring(x, y, top, radius));
    for (const turn of [-0.42, 0.42].filter((each) => Math.sin(heading + each) < 0)) {
      ball("#fff", ...ahead(turn, radius, 0.22), 0.04);
      ball("#222", ...ahead(turn * 0.9, radius + 0.03, 0.22), 0.02);
    }
    if (Math.sin(heading) < 0.3) for (let i = 0; i <= 12; i++) {
      ball("#f2a33a", ...ahead(0, radius + ((nose - radius) * i) / 12, 0.13), 0.04 - i * 0.002);
    }
  }

  pen.fillStyle = "#dde3ea";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  for (let y = 1; y < room; y++) {
    for (let x = -room / 2 - 0.5; x < room / 2; x++) {
      const colour = Math.abs(x + 0.5 + y) % 2 ? "#f4efe6" : "#e6ddcc";
      polygon(colour, [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]]);
    }
  }
  const pose = poseAt(film, time);
  const things = [...film.fruits.map((each) => [each[2], () => fruit(...each)]), [pose[1], () => actor(...pose)]];
  for (const [, draw] of things.sort(([a], [b]) => b - a)) draw();
}
