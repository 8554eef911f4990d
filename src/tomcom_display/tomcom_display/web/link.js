// The connection to the display node, which keeps trying when it is lost.

const RETRY_MS = 500;

export class Link {
  /** The latest value of each subject. */
  known = {};
  connected = false;
  #socket;
  #lag = Infinity;

  /** `changed` gets the subjects that are new; after each connection that is all of them. */
  constructor(path, changed) {
    this.#connect(path, changed);
  }

  /** The node's clock, in seconds. */
  now() {
    return performance.now() / 1000 - this.#lag;
  }

  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #connect(path, changed) {
    this.#socket = new WebSocket(`ws://${location.host}${path}`);
    this.#socket.onmessage = (event) => {
      const news = JSON.parse(event.data);
      if (!this.connected) {
        // After a reconnection the node may serve another run.
        this.known = {};
        this.#lag = Infinity;
        this.connected = true;
      }
      // The message with the least delay gives the best estimate of the clocks' offset.
      this.#lag = Math.min(this.#lag, performance.now() / 1000 - news.clock);
      Object.assign(this.known, news);
      changed(news);
    };
    this.#socket.onclose = () => {
      this.connected = false;
      changed({});
      this.#reconnect(path, changed);
    };
  }

  // Each socket that fails to open makes Firefox delay the next, by up to a minute. A fetch does not.
  async #reconnect(path, changed) {
    let answer;
    do {
      await new Promise((done) => setTimeout(done, RETRY_MS));
      answer = await fetch(location.href, { method: "HEAD", cache: "no-store" }).catch(() => null);
    } while (!answer?.ok);
    this.#connect(path, changed);
  }
}
