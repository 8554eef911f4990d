// Starts the parts for which the page has a place.

import { Link } from "./link.js";

const participant = document.getElementById("participant");
const observer = document.getElementById("observer");
if (participant) (await import("./participant.js")).start(participant);
if (observer) {
  const { draw } = (await import("./observer/observer.js")).observer(observer);
  const link = new Link(`/observer/feed${location.search}`, (news) => draw(link, news));
}
