// The run that the page holds: its moments, and what was known at each.

const AWARENESS_POINTS = 120;

/** How many of the sorted items have a key of at most `limit`. */
export function upTo(items, key, limit) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export async function load(element) {
  const packed = await fetch(`data:application/gzip;base64,${element.textContent}`);
  const text = await new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).text();
  const lines = text.split("\n");
  const { subjects, hers, moments, gaze } = JSON.parse(lines.pop());
  const parsed = [];
  const value = ([, line]) => (parsed[line] ??= JSON.parse(lines[line]).value);

  function known(track, moment) {
    const entries = Object.entries(track).map(([subject, posts]) => {
      const count = upTo(posts, ([at]) => at, moment);
      if (subject !== "awareness") return [subject, count ? value(posts[count - 1]) : null];
      return [subject, posts.slice(Math.max(0, count - AWARENESS_POINTS), count).map(value)];
    });
    return Object.fromEntries(entries);
  }

  return {
    moments,
    gaze,
    known: (moment) => known(subjects, moment),
    knownToHer: (moment) => known(hers, moment),
    end: Math.max(moments.at(-1).time, 0.001),
  };
}
