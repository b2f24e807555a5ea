// Shows tree.json, and keeps what is open and ticked in step with a hub.
// docs/protocol.md has the rules that it follows.

/**
 * @typedef {{id: string, name: string, data?: object, children?: TreeNode[]}} TreeNode
 * @typedef {"open" | "selected"} Flag
 * @typedef {{node: string | null, flag: Flag, reach: "self" | "below", on: boolean}} Mark
 * @typedef {Mark & {kind: "mark", tree: string, stamp: string}} Change
 * @typedef {{changes: Change[], cursor: string, more: boolean, restarted: boolean}} SyncResponse
 * @typedef {{hub: string, user: string, token: string}} Account
 * @typedef {{changes: Change[], unsent: string[], cursor: string | null}} Saved
 */

const TREE = "main";
const BATCH = 200;

/** @type {(change: Pick<Change, "tree" | "node" | "flag" | "reach">) => string} */
const keyOf = change => JSON.stringify([change.tree, change.node, change.flag, change.reach]);

/**
 * The greater value wins. A stamp has up to 62 bits, which a Number would round.
 * @type {(change: Change | undefined) => bigint}
 */
const valueOf = change => (change ? BigInt(change.stamp) * 2n + (change.on ? 1n : 0n) : 0n);

/** @type {(left: bigint, right: bigint) => bigint} */
const greater = (left, right) => (left > right ? left : right);

/** @type {(limit: number) => bigint} */
const randomBelow = limit => BigInt(Math.floor(Math.random() * limit));

/**
 * The marks that open or close a branch.
 * @type {(id: string, on: boolean) => Mark[]}
 */
export const opening = (id, on) => [{ node: id, flag: "open", reach: "self", on }];

/**
 * The marks that tick or untick a node, with all that is under it.
 * @type {(id: string, on: boolean, ancestors: string[]) => Mark[]}
 */
export const ticking = (id, on, ancestors) => [
  ...(on ? [id] : [...ancestors, id]).map(
    node => /** @type {Mark} */ ({ node, flag: "selected", reach: "self", on })),
  { node: id, flag: "selected", reach: "below", on },
];

/** One user's marks, and how far the hub has them. */
export class Marks {
  /** @param {Saved} saved */
  constructor(saved = { changes: [], unsent: [], cursor: null }) {
    /** @type {Map<string, Change>} */
    this.changes = new Map();
    /** @type {{stamp: bigint, learnedAt: number}} */
    this.newest = { stamp: 0n, learnedAt: 0 };
    /** @type {Set<string>} */
    this.unsent = new Set();
    /** @type {string | null} */
    this.cursor = saved.cursor;
    saved.changes.forEach(change => this.merge(change));
    saved.unsent.forEach(key => this.unsent.add(key));
  }

  /** @returns {Saved} */
  toJSON() {
    return { changes: [...this.changes.values()], unsent: [...this.unsent], cursor: this.cursor };
  }

  /** @param {Change} change @returns {void} */
  merge(change) {
    const key = keyOf(change);
    if (valueOf(change) < valueOf(this.changes.get(key))) return;
    this.changes.set(key, change);
    this.unsent.delete(key);
    const stamp = BigInt(change.stamp);
    if (stamp > this.newest.stamp) this.newest = { stamp, learnedAt: Date.now() };
  }

  /** @param {SyncResponse} response @param {Change[]} offered @returns {void} */
  receive(response, offered) {
    // The hub may have lost anything.
    if (response.restarted) this.unsent = new Set(this.changes.keys());
    // To merge a change that the hub has taken counts it as sent, unless an action has replaced it.
    const taken = response.restarted || response.more ? [] : offered;
    for (const change of [...response.changes, ...taken]) this.merge(change);
    this.cursor = response.cursor;
  }

  /**
   * Writes an action's marks, with a stamp that beats all others, whatever the clocks say.
   * @param {Mark[]} marks @returns {void}
   */
  write(marks) {
    const { stamp: newest, learnedAt } = this.newest;
    const elapsed = newest ? BigInt(Math.max(Date.now() - learnedAt, 0)) : 0n;
    const time = greater(BigInt(Date.now()), (newest >> 19n) + elapsed);
    const stamp = greater((time << 19n) + randomBelow(2 ** 18), newest + 1n + randomBelow(1024));
    for (const mark of marks) {
      /** @type {Change} */
      const change = { kind: "mark", tree: TREE, ...mark, stamp: String(stamp) };
      this.merge(change);
      this.unsent.add(keyOf(change));
    }
  }

  /**
   * The ids of the nodes whose flag is on.
   * @param {Flag} flag @param {TreeNode[]} top @returns {Set<string>}
   */
  flagged(flag, top) {
    /** @type {(node: string | null, reach: Mark["reach"]) => bigint} */
    const value = (node, reach) => valueOf(this.changes.get(keyOf({ tree: TREE, node, flag, reach })));
    const ids = new Set();
    const queue = top.map(node => ({ node, inherited: value(null, "below") }));
    for (const { node, inherited } of queue) {
      if (greater(inherited, value(node.id, "self")) % 2n) ids.add(node.id);
      const below = greater(inherited, value(node.id, "below"));
      for (const child of node.children || []) queue.push({ node: child, inherited: below });
    }
    return ids;
  }
}

/**
 * The origin that a synced tree has if it started from these nodes, and they have under 512 KiB of text.
 * @param {TreeNode[]} top @returns {Promise<string>}
 */
async function originOf(top) {
  /** @type {(text: string) => Promise<string>} */
  const hash = async text => [...new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)))]
    .map(byte => byte.toString(16).padStart(2, "0")).join("");
  /** @type {(text: string) => string} */
  const field = text => text.replace(/\\/g, "\\\\").replace(/\t/g, "\\t").replace(/\n/g, "\\n");
  const stack = top.map(node => ({ node, parent: "" })).reverse();
  let lines = "";
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { id, name, data, children = [] } = next.node;
    lines += `${[id, next.parent, name].map(field).join("\t")}\t0\t${data ? JSON.stringify(data) : ""}\n`;
    for (const node of [...children].reverse()) stack.push({ node, parent: id });
  }
  return hash(`${await hash(lines)}\n`);
}

/** An answer other than 200. */
class Refusal extends Error {
  /** @param {Response} response @param {string} message */
  constructor(response, message) {
    super(message);
    /** @type {boolean} */
    this.isFinal = ![408, 429].includes(response.status) && (response.status < 500 || response.status === 507);
    /** @type {number} */
    this.retryAfter = Number(response.headers.get("Retry-After")) || 0;
  }
}

/** Keeps marks in step with a hub. */
class Link {
  /** @param {Account} account @param {Marks} marks @param {TreeNode[]} top @param {(status: string) => void} didChange */
  constructor(account, marks, top, didChange) {
    /** @type {TreeNode[]} */
    this.top = top;
    /** @type {Account} */
    this.account = account;
    /** @type {Marks} */
    this.marks = marks;
    /** @type {(status: string) => void} */
    this.didChange = didChange;
    /** @type {() => void} Ends a wait or a pause, so that an action is sent at once. */
    this.wake = () => {};
  }

  /** @returns {Promise<void>} */
  async run() {
    /** @type {Promise<unknown> | null} The one wait that is under way. */
    let wait = null;
    for (let pause = 250; ;) {
      try {
        await this.sync();
        pause = 250;
        const listing = await this.askAboutTrees("wait", { cursor: "", digest: "" });
        this.didChange(await this.hasOtherNodes(listing.trees)
          ? "The marks are synced, but the tree has changed on the hub, and this page has only the nodes of tree.json."
          : "In step with the hub.");
        // This waits for the marks and for the synced trees. Without "since", its answer could list them all.
        const news = { cursor: this.marks.cursor, digest: listing.digest, since: Number.MAX_SAFE_INTEGER };
        wait = wait || this.askAboutTrees("wait", news)
          .finally(() => (wait = null));
        await this.untilWoken(wait);
      } catch (error) {
        const cause = error instanceof Refusal ? error.message : "it is out of reach, or lacks --allow-origin";
        if (error instanceof Refusal && error.isFinal) return this.didChange(`The hub refused: ${cause}.`);
        this.didChange(`Trying the hub again: ${cause}.`);
        const delay = (error instanceof Refusal ? error.retryAfter * 1000 : 0) + pause * (1 + Math.random()) / 2;
        await this.untilWoken(new Promise(resolve => setTimeout(resolve, delay)));
        pause = Math.min(2 * pause, 30000);
      }
    }
  }

  /**
   * Whether the tree is a synced one whose nodes are no longer those of this page.
   * @param {{tree: string, cursor?: string}[]} trees @returns {Promise<boolean>}
   */
  async hasOtherNodes(trees) {
    const tree = trees.find(entry => entry.tree === TREE);
    if (!tree) return false;
    // A page that is not in a secure context can't hash, and so can't tell.
    if (tree.cursor !== "0-0" || !isSecureContext) return true;
    const { manifest } = await this.askAboutTrees("fetch", { tree: TREE });
    return manifest.origin !== await originOf(this.top);
  }

  /** @param {string} action @param {object} members @returns {Promise<any>} */
  askAboutTrees(action, members) {
    const request = { version: 1, format: 2, id: String(Math.random()), user: this.account.user, action };
    return this.call(`/v1/trees/${action}`, { ...request, ...members });
  }

  /** @param {Promise<unknown>} event @returns {Promise<unknown>} */
  untilWoken(event) {
    return Promise.race([event, new Promise(resolve => (this.wake = () => resolve(null)))]);
  }

  /** @returns {Promise<void>} */
  async sync() {
    const { marks } = this;
    for (let hasMore = true; hasMore || marks.unsent.size;) {
      const changes = [...marks.unsent].slice(0, BATCH).flatMap(key => marks.changes.get(key) || []);
      const response = await this.call("/v1/sync", {
        version: 1, id: String(Math.random()), user: this.account.user, kinds: ["mark"],
        cursor: marks.cursor, limit: 10000, changes,
      });
      marks.receive(response, changes);
      hasMore = response.more;
    }
  }

  /** @param {string} route @param {object} request @returns {Promise<SyncResponse>} */
  async call(route, request) {
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), 60000);
    try {
      const response = await fetch(this.account.hub.replace(/\/+$/, "") + route, {
        method: "POST",
        headers: { Authorization: `Bearer ${this.account.token}`, "Content-Type": "application/json" },
        body: JSON.stringify(request),
        redirect: "error",
        signal: limit.signal,
      });
      const answer = await response.json();
      if (!response.ok) throw new Refusal(response, answer.message);
      return answer;
    } finally {
      clearTimeout(timer);
    }
  }
}

/**
 * Draws a tree, and returns what brings it up to date with the marks. Names are set as text.
 * @param {TreeNode[]} top @param {Element} place @param {(marks: Mark[]) => void} act
 * @returns {(marks: Marks) => void}
 */
function draw(top, place, act) {
  /** @type {HTMLElement} */
  const topList = place.appendChild(document.createElement("ul"));
  const queue = top.map(node => ({ node, list: topList, ancestors: /** @type {string[]} */ ([]) }));
  /** @type {{node: TreeNode, box: HTMLInputElement, button: HTMLElement, children: HTMLElement}[]} */
  const rows = [];
  for (const { node, list, ancestors } of queue) {
    const [item, button, label, children] = ["li", "button", "label", "ul"].map(tag => document.createElement(tag));
    const box = Object.assign(document.createElement("input"), { type: "checkbox" });
    item.dataset.id = node.id;
    button.setAttribute("aria-label", node.name);
    button.onclick = () => act(opening(node.id, children.hidden));
    box.onchange = () => act(ticking(node.id, box.checked, ancestors));
    label.append(box, node.name);
    item.append(...(node.children ? [button, label, children] : [label]));
    list.append(item);
    rows.push({ node, box, button, children });
    const path = [...ancestors, node.id];
    for (const child of node.children || []) queue.push({ node: child, list: children, ancestors: path });
  }
  // From the bottom up, since a branch's box shows those of its children.
  rows.reverse();
  const boxes = new Map(rows.map(row => [row.node, row.box]));
  return marks => {
    const [open, selected] = [marks.flagged("open", top), marks.flagged("selected", top)];
    for (const { node, box, button, children } of rows) {
      children.hidden = !open.has(node.id);
      button.setAttribute("aria-expanded", String(open.has(node.id)));
      const below = (node.children || []).flatMap(child => boxes.get(child) || []);
      box.checked = below.length ? below.every(child => child.checked) : selected.has(node.id);
      box.indeterminate = !box.checked && below.some(child => child.checked || child.indeterminate);
    }
  };
}

/** @returns {Promise<void>} */
async function start() {
  const [form, status, main] = ["form", "[role=status]", "main"].map(name => document.querySelector(name));
  if (!(form instanceof HTMLFormElement) || !status || !main) return;
  form.onsubmit = event => {
    event.preventDefault();
    sessionStorage.setItem("account", JSON.stringify(Object.fromEntries(new FormData(form))));
    location.reload();
  };
  /** @type {Account | null} */
  const account = JSON.parse(sessionStorage.getItem("account") || "null");
  if (!account) return;
  for (const [name, value] of Object.entries(account)) form[name].value = value;
  const name = JSON.stringify([account.hub, account.user]);
  const marks = new Marks(JSON.parse(sessionStorage.getItem(name) || "null") || undefined);
  const top = await (await fetch("tree.json")).json();
  const update = draw(top, main, action => {
    marks.write(action);
    show();
    link.wake();
  });
  const show = () => {
    update(marks);
    try {
      sessionStorage.setItem(name, JSON.stringify(marks));
    } catch (error) {
      // It holds some tens of thousands of marks. Without it, a reload fetches them from the hub.
      console.warn("The marks are not saved in this tab:", error);
      sessionStorage.removeItem(name);
    }
  };
  const link = new Link(account, marks, top, text => {
    status.textContent = text;
    show();
  });
  // The marks that the hub lacks would go with the tab, so the browser asks first.
  addEventListener("beforeunload", event => {
    if (marks.unsent.size) event.preventDefault();
  });
  show();
  await link.run();
}

start();
